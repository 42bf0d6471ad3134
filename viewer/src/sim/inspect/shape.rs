//! The properties of a shape, and of each of its pieces.

use shingle::{Form, Properties, Shape, Surface, Vec2};

use super::declared::Rows;
use super::sheet::Sheet;
use crate::measures::brief;

/// The pieces, and the points of each, that get rows.
const MOST_LISTED: usize = 64;
const FORMS: [&str; 8] = ["Point", "Ball", "Box", "Capsule", "Polygon", "Chain", "Agitator", "Ring"];

struct Piece {
    form: Form,
    position: Vec2,
    angle: f32,
    surface: Surface,
}

/// Returns whether it changed the shape. `size` is that of a new form in place of a point.
pub fn walk(sheet: &mut Sheet, title: &str, shape: &mut Shape, size: f32, has_surfaces: bool) -> bool {
    let mut pieces = match shape.form() {
        Form::Compound(pieces) => Vec::from_iter(pieces.iter().map(|it| Piece {
            form: it.form().clone(),
            position: it.position(),
            angle: it.angle(),
            surface: *it.surface(),
        })),
        form => vec![Piece { form, position: Vec2::ZERO, angle: 0.0, surface: Surface::default() }],
    };
    let (count, mut is_changed) = (pieces.len(), false);
    sheet.section(title, count == 1);
    sheet.fact("Area", || brief(shape.area()));
    note_unlisted(sheet, count);
    for (number, piece) in (1..=MOST_LISTED).zip(&mut pieces) {
        let title = if count == 1 { title.to_owned() } else { format!("{title}, piece {number}") };
        sheet.section(&title, false);
        if count > 1 || piece.position != Vec2::ZERO || piece.angle != 0.0 {
            is_changed |= sheet.vector("Offset", &mut piece.position) | sheet.angle("Turn", &mut piece.angle);
        }
        is_changed |= kind(sheet, &mut piece.form, size) | sizes(sheet, &mut piece.form);
        is_changed |= has_surfaces && own_surface(sheet, &mut piece.surface, count > 1);
        if let Form::Polygon { points, .. } | Form::Chain { points, .. } = &mut piece.form {
            sheet.section(&format!("{title}: points"), false);
            note_unlisted(sheet, points.len());
            for (number, point) in (1..=MOST_LISTED).zip(points) {
                is_changed |= sheet.vector(&format!("Point {number}"), point);
            }
        }
    }
    if is_changed {
        let mut shapes: Vec<_> = pieces.into_iter().map(Piece::into_shape).collect();
        *shape = shapes.pop_if(|_| count == 1).unwrap_or_else(|| Shape::compound(shapes));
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
        sheet.amount("Size", &mut new).then(|| points.iter_mut().for_each(|it| *it *= new / old)).is_some()
    };
    match form {
        Form::Ball { radius } => sheet.amount("Radius", radius),
        Form::Rect { width, height, rounding } => {
            sheet.amount("Width", width) | sheet.amount("Height", height) | sheet.amount("Rounding", rounding)
        }
        Form::Capsule { length, radius } => sheet.amount("Length", length) | sheet.amount("Radius", radius),
        Form::Polygon { points, rounding } => scale(sheet, points) | sheet.amount("Rounding", rounding),
        Form::Chain { points, closed, rounding } => {
            scale(sheet, points) | sheet.flag("Closed", closed) | sheet.amount("Rounding", rounding)
        }
        Form::Agitator { vanes, length, radius } => {
            sheet.count("Vanes", vanes) | sheet.amount("Length", length) | sheet.amount("Radius", radius)
        }
        Form::Ring { inner, outer, rounding } => {
            sheet.amount("Inner radius", inner)
                | sheet.amount("Outer radius", outer)
                | sheet.amount("Rounding", rounding)
        }
        Form::Tile(tile) => {
            sheet.fact("Terrain, in cells of", || brief(tile.cell()));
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

impl Piece {
    fn into_shape(self) -> Shape {
        let Self { form, position, angle, surface } = self;
        let shape = Shape::from(form);
        // Each of these makes a compound, and a plain ball is far cheaper.
        let shape =
            if position == Vec2::ZERO && angle == 0.0 { shape } else { shape.placed(position, angle) };
        let shape = if surface.sensor { shape.sensor(true) } else { shape };
        let shape = surface.material.into_iter().fold(shape, Shape::material);
        let shape = surface.density.into_iter().fold(shape, Shape::density);
        let shape = surface.filter.into_iter().fold(shape, Shape::filter);
        surface.one_way.into_iter().fold(shape, Shape::one_way)
    }
}
