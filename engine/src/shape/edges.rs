//! The outline of a shape as lines and discs, without the seams between its parts.

use glam::Vec2;

use super::form::ring_sides;
use super::{Form, Shape, Tile};
use crate::math::Pose;

#[derive(Debug, Default)]
pub struct Edges {
    pub lines: Vec<[Vec2; 2]>,
    /// Each a centre and a radius.
    pub discs: Vec<(Vec2, f32)>,
}

impl Edges {
    fn add(&mut self, form: &Form, pose: Pose) {
        let place = |side: [Vec2; 2]| side.map(|point| pose.to_world(point));
        match *form {
            Form::Ball { radius } => self.discs.push((pose.position, radius)),
            Form::Polygon { ref points, rounding: 0.0 } => self.lines.extend(sides(points).map(place)),
            Form::Ring { inner, outer, rounding } => {
                let circle = |radius: f32| ring_sides().map(move |side| side.map(|corner| corner * radius));
                self.lines
                    .extend(circle((inner - rounding).max(0.0)).chain(circle(outer + rounding)).map(place));
            }
            Form::Tile(ref tile @ Tile { rounding: 0.0, .. }) => self.lines.extend(tile.surface().map(place)),
            Form::Compound(ref pieces) => {
                pieces
                    .iter()
                    .for_each(|piece| self.add(piece.form(), Pose::new(piece.position(), piece.angle())));
            }
            _ => {
                for part in form.parts().unwrap_or_default() {
                    let points: Vec<Vec2> = part.outline().collect();
                    self.lines.extend(
                        sides(&points).take(if points.len() == 2 { 1 } else { usize::MAX }).map(place),
                    );
                }
            }
        }
    }
}

fn sides(points: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    points.iter().zip(points.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

impl Shape {
    /// Those of a valid shape that is no plain ball or point.
    pub(crate) fn edges(&self) -> Option<&Edges> {
        let built = self.built()?;
        Some(built.edges.get_or_init(|| {
            let mut edges = Box::<Edges>::default();
            edges.add(&built.form, Pose::new(Vec2::ZERO, 0.0));
            edges
        }))
    }
}
