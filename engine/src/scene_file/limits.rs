//! The limits that a document can be held to before anything is read or built.

use super::SceneInfo;
use super::document::{Content, Value};
use super::error::{Fault, Under};
use crate::Shape;
use crate::error::check;

/// The most entries of each kind that takes far more memory than text.
const MAX_SOURCES: usize = 1 << 20;

/// Cutting a polygon into parts costs the square of its corners. This is 512 of the largest.
const MAX_POLYGON_WORK: usize = 1 << 31;

/// Each of these makes a shape anew, and so cuts its polygons again.
const RECUTTING_KEYS: [&str; 8] =
    ["compound", "rounding", "position", "angle", "material", "filter", "sensor", "one_way"];

/// Refuses a document that plainly asks for too much.
pub fn check(root: Value) -> Result<(), Fault> {
    let crowds = root.items_of("crowd").map(|crowd| crowd.items_of("positions").count());
    let (singles, mut polygon_work) = (root.items_of("body").count(), 0);
    let key = if singles > SceneInfo::MAX_BODIES { "body" } else { "crowd" };
    check::count("bodies in a scene file", singles + crowds.sum::<usize>(), SceneInfo::MAX_BODIES)
        .under(key)?;
    for key in ["fill", "emitter", "sink", "pair_force"] {
        check::count("entries of this kind", root.items_of(key).count(), MAX_SOURCES).under(key)?;
    }
    check_shapes(root, 1, &mut polygon_work).map(drop)
}

/// Returns the number of compounds' pieces within `value`. A polygon there is cut up `cuts` times.
fn check_shapes(value: Value, cuts: usize, polygon_work: &mut usize) -> Result<usize, Fault> {
    let mut pieces = 0;
    let is_shape = value.members().any(|(key, _)| matches!(key, "polygon" | "regular" | "compound"));
    let changes = value.members().filter(|(key, _)| is_shape && RECUTTING_KEYS.contains(key));
    let cuts = cuts + changes.count();
    for (index, item) in value.items().enumerate() {
        pieces += check_shapes(item, cuts, polygon_work).under_index(index)?;
    }
    for (key, member) in value.members() {
        let corners = match (key, member.content()) {
            ("polygon" | "outline", _) => member.items().count(),
            ("sides", Content::Integer(sides)) => usize::try_from(sides).unwrap_or(0),
            _ => 0,
        };
        // One with more is refused when it is built, and says so better.
        if corners <= Shape::MAX_POLYGON_POINTS {
            *polygon_work = polygon_work.saturating_add(cuts * corners * corners);
            if *polygon_work > MAX_POLYGON_WORK {
                let message = "too many large polygons: share them through a template, or use fewer corners";
                return Err(Fault::at_key(key, message));
            }
        }
        let within = check_shapes(member, cuts, polygon_work).under(key)?;
        pieces += within;
        if key == "compound" {
            pieces += member.items().count();
            check::count("pieces in a compound", pieces, Shape::MAX_PARTS).under(key)?;
        }
    }
    Ok(pieces)
}
