//! A shape taken apart, so that it can be changed and put together again.

use shingle::{Form, Shape, Surface, Vec2};

pub(super) struct Piece {
    pub form: Form,
    pub position: Vec2,
    pub angle: f32,
    pub surface: Surface,
}

impl Piece {
    pub fn all_of(shape: &Shape) -> Vec<Self> {
        match shape.form() {
            Form::Compound(pieces) => Vec::from_iter(pieces.iter().map(|it| Self {
                form: it.form().clone(),
                position: it.position(),
                angle: it.angle(),
                surface: *it.surface(),
            })),
            form => vec![Self { form, position: Vec2::ZERO, angle: 0.0, surface: Surface::default() }],
        }
    }

    pub fn assemble(pieces: Vec<Self>) -> Shape {
        let (is_alone, mut shapes) =
            (pieces.len() == 1, Vec::from_iter(pieces.into_iter().map(Self::into_shape)));
        shapes.pop_if(|_| is_alone).unwrap_or_else(|| Shape::compound(shapes))
    }

    /// About the origin of the whole shape.
    pub fn scale(&mut self, factor: f32) {
        self.position *= factor;
        let sizes = match &mut self.form {
            Form::Ball { radius } => vec![radius],
            Form::Rect { width, height, rounding } => vec![width, height, rounding],
            Form::Capsule { length, radius } | Form::Agitator { length, radius, .. } => vec![length, radius],
            Form::Ring { inner, outer, rounding } => vec![inner, outer, rounding],
            Form::Polygon { points, rounding } | Form::Chain { points, rounding, .. } => {
                points.iter_mut().for_each(|point| *point *= factor);
                vec![rounding]
            }
            _ => Vec::new(),
        };
        sizes.into_iter().for_each(|size| *size *= factor);
    }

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
