//! The properties of a shape, and of each of its pieces.

use shingle::{Form, Properties, Shape, Surface, Vec2};

use super::declared::Rows;
use super::sheet::Sheet;
use crate::sim::piece::Piece;
use crate::units::Unit;

/// The pieces, and the points of each, that get rows.
const MOST_LISTED: usize = 64;
const FORMS: [&str; 8] = ["Point", "Ball", "Box", "Capsule", "Polygon", "Chain", "Agitator", "Ring"];

/// Returns whether it changed the shape. `size` is that of a new form in place of a point.
pub fn walk(sheet: &mut Sheet, title: &str, shape: &mut Shape, size: f32, has_surfaces: bool) -> bool {
    let mut pieces = Piece::all_of(shape);
    let (count, mut is_changed) = (pieces.len(), false);
    sheet.section(title, count == 1);
    sheet.reading("Area", shape.area(), Unit::AREA);
    note_unlisted(sheet, count);
    for (number, piece) in (1..=MOST_LISTED).zip(&mut pieces) {
        let title = if count == 1 { title.to_owned() } else { format!("{title}, piece {number}") };
        sheet.section(&title, false);
        if count > 1 || piece.position != Vec2::ZERO || piece.angle != 0.0 {
            is_changed |= sheet.point("Offset", &mut piece.position) | sheet.angle("Turn", &mut piece.angle);
        }
        is_changed |= kind(sheet, &mut piece.form, size) | sizes(sheet, &mut piece.form);
        is_changed |= has_surfaces && own_surface(sheet, &mut piece.surface, count > 1);
        if let Form::Polygon { points, .. } | Form::Chain { points, .. } = &mut piece.form {
            sheet.section(&format!("{title}: points"), false);
            note_unlisted(sheet, points.len());
            for (number, point) in (1..=MOST_LISTED).zip(points) {
                is_changed |= sheet.point(&format!("Point {number}"), point);
            }
        }
    }
    if is_changed {
        *shape = Piece::assemble(pieces);
    }
    is_changed
}

fn note_unlisted(sheet: &mut Sheet, count: usize) {
    if count > MOST_LISTED {
        sheet.fact("Listed here", || format!("{MOST_LISTED} of {count}"));
    }
}

fn kind(sheet: &mut Sheet, form: &mut Form, size: f32) -> bool {
    let (mut index, size) = match form {
        Form::Point => (0, size),
        Form::Ball { radius } => (1, *radius),
        Form::Rect { width, height, .. } => (2, 0.5 * width.max(*height)),
        Form::Capsule { length, radius } => (3, 0.5 * *length + *radius),
        Form::Polygon { points, .. } => (4, reach(points)),
        Form::Chain { points, .. } => (5, reach(points)),
        Form::Agitator { length, .. } => (6, *length),
        Form::Ring { outer, .. } => (7, *outer),
        _ => return false,
    };
    let is_changed = sheet.choice("Form", &mut index, &[0, 1, 2, 3, 4, 5, 6, 7], &FORMS);
    if is_changed {
        let shapes = [
            Shape::point(),
            Shape::ball(size),
            Shape::rect(2.0 * size, 1.4 * size),
            Shape::capsule(size, 0.5 * size),
            Shape::regular(6, size),
            Shape::chain([[-size, size], [0.0, 0.0], [size, size]]).rounded(0.1 * size),
            Shape::agitator(4, size, 0.05 * size),
            Shape::ring(0.8 * size, size),
        ];
        *form = shapes[index].form();
    }
    is_changed
}

fn reach(points: &[Vec2]) -> f32 {
    points.iter().map(|point| point.length()).fold(0.0, f32::max)
}

fn sizes(sheet: &mut Sheet, form: &mut Form) -> bool {
    let scale = |sheet: &mut Sheet, points: &mut [Vec2]| {
        let (old, mut new) = (reach(points), reach(points));
        sheet.length("Size", &mut new).then(|| points.iter_mut().for_each(|it| *it *= new / old)).is_some()
    };
    match form {
        Form::Ball { radius } => sheet.length("Radius", radius),
        Form::Rect { width, height, rounding } => {
            sheet.length("Width", width) | sheet.length("Height", height) | sheet.length("Rounding", rounding)
        }
        Form::Capsule { length, radius } => sheet.length("Length", length) | sheet.length("Radius", radius),
        Form::Polygon { points, rounding } => scale(sheet, points) | sheet.length("Rounding", rounding),
        Form::Chain { points, closed, rounding } => {
            scale(sheet, points) | sheet.flag("Closed", closed) | sheet.length("Rounding", rounding)
        }
        Form::Agitator { vanes, length, radius } => {
            sheet.count("Vanes", vanes) | sheet.length("Length", length) | sheet.length("Radius", radius)
        }
        Form::Ring { inner, outer, rounding } => {
            sheet.length("Inner radius", inner)
                | sheet.length("Outer radius", outer)
                | sheet.length("Rounding", rounding)
        }
        Form::Tile(tile) => {
            sheet.reading("Terrain's cells", tile.cell(), Unit::LENGTH);
            false
        }
        _ => false,
    }
}

/// A lone piece has its body's surface, so it shows only what it already has of its own.
fn own_surface(sheet: &mut Sheet, own: &mut Surface, is_one_of_many: bool) -> bool {
    let before = *own;
    let is_own = |name: &str| before.property(name) != Surface::default().property(name);
    Rows::of(&|name| is_one_of_many || name == "one_way" || is_own(name)).walk(sheet, own)
}
