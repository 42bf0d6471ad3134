//! The limits that a document can be held to before anything is read or built.

use super::SceneInfo;
use super::document::{Content, Value};
use super::error::{Fault, Under};
use crate::Shape;
use crate::error::check;

/// The most entries of each kind that takes far more memory than text. Release 0.1 could save almost 2 million sinks.
const MAX_SOURCES: usize = 1 << 21;

/// Cutting a polygon into parts costs the square of its corners. This is 3,072 of the largest, where
/// release 0.1 could save some 2,700.
const MAX_POLYGON_WORK: u64 = 3072 * (Shape::MAX_POLYGON_POINTS as u64).pow(2);

/// A few words can ask for a regular polygon or a soft solid, and no save holds either. They count so many times.
const SHORTHAND_WEIGHT: u64 = 6;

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
    check_shapes(root, &mut polygon_work).map(drop)
}

/// Returns the number of compounds' pieces within `value`.
fn check_shapes(value: Value, polygon_work: &mut u64) -> Result<usize, Fault> {
    let mut pieces = 0;
    for (index, item) in value.items().enumerate() {
        pieces += check_shapes(item, polygon_work).under_index(index)?;
    }
    for (key, member) in value.members() {
        let (corners, weight) = match (key, member.content()) {
            ("polygon" | "hull", _) => (member.items().count(), 1),
            ("outline", _) => (member.items().count(), SHORTHAND_WEIGHT),
            ("sides", Content::Integer(sides)) => (usize::try_from(sides).unwrap_or(0), SHORTHAND_WEIGHT),
            _ => (0, 0),
        };
        let corners = if key == "hull" { corners.min(Shape::MAX_POLYGON_POINTS) } else { corners };
        // One with more is refused when it is built, and says so better.
        if corners <= Shape::MAX_POLYGON_POINTS {
            *polygon_work += weight * (corners * corners) as u64;
            if *polygon_work > MAX_POLYGON_WORK {
                let message = "too many large polygons: share them through a template, or use fewer corners";
                return Err(Fault::at_key(key, message));
            }
        }
        let within = check_shapes(member, polygon_work).under(key)?;
        pieces += within;
        if key == "compound" {
            pieces += member.items().count();
            check::count("pieces in a compound", pieces, Shape::MAX_PARTS).under(key)?;
        }
    }
    Ok(pieces)
}
