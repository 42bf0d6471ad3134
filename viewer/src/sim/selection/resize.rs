//! The handles that resize a lone body.

use anyhow::Result;
use shingle::{Anchor, BodyId, BodyKind, BodyRef, Form, JointId, Shape, Vec2, World};

use crate::extent::shape_bounds;
use crate::sim::piece::Piece;

/// A body as it was when one of its handles was taken. Each drag starts from there, so no error adds up.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Resizing {
    pub id: BodyId,
    shape: Shape,
    position: Vec2,
    angle: f32,
    /// How far the last drag has moved its origin.
    shift: Vec2,
    /// In the body's coordinates.
    grip: Vec2,
    /// The ends of its joints, which stay where they are.
    anchors: Vec<(JointId, usize, Vec2)>,
}

/// The handles of a shape, in its own coordinates.
pub(super) fn grips(shape: &Shape) -> Vec<Vec2> {
    match shape.form() {
        Form::Point | Form::Tile(_) => Vec::new(),
        Form::Ball { radius } => vec![radius * Vec2::X, radius * Vec2::NEG_X, radius * Vec2::NEG_Y],
        Form::Capsule { length, radius } => {
            let tip = (0.5 * length + radius) * Vec2::X;
            vec![tip, -tip, Vec2::new(0.25 * length, -radius)]
        }
        _ => Vec::from_iter(
            shape_bounds(shape, |point| point)
                .into_iter()
                .flat_map(|it| [it.min, it.max, it.min.with_x(it.max.x), it.max.with_x(it.min.x)]),
        ),
    }
}

impl Resizing {
    pub fn start(body: BodyRef, grip: Vec2, world: &World) -> Self {
        let ends = world.joints_of(body.id()).filter_map(|id| world.joint(id).ok()).map(|joint| {
            let side = usize::from(joint.bodies().0 != body.id());
            (joint.id(), side, joint.anchors()[side])
        });
        let (position, angle) = (body.position(), body.angle());
        Self {
            id: body.id(),
            shape: body.shape(),
            position,
            angle,
            shift: Vec2::ZERO,
            grip,
            anchors: ends.collect(),
        }
    }

    /// Keeps a loose body where it is while time runs.
    pub fn hold(&self, world: &mut World) -> Result<()> {
        if let Some(mut body) = world.body_mut(self.id).ok().filter(|it| it.get().kind() == BodyKind::Dynamic)
        {
            body.set_pose(self.position + self.shift, self.angle)?;
            body.set_velocity(Vec2::ZERO)?;
            body.set_angular_velocity(0.0)?;
        }
        Ok(())
    }

    /// Puts the handle so far from where it was. No size gets under `least`.
    ///
    /// The far corner of a box stays in place, and the far end of a plank. Other shapes grow about their origins.
    pub fn drag(&mut self, offset: Vec2, least: f32, world: &mut World) -> Result<()> {
        let turn = Vec2::from_angle(self.angle);
        let (grip, moved) = (self.grip, Vec2::new(turn.dot(offset), turn.perp_dot(offset)));
        let outwards = moved * grip.signum();
        let (shape, shift) = match self.shape.form() {
            Form::Rect { width, height, rounding } => {
                let old = Vec2::new(width, height);
                let new = (old + outwards).max(Vec2::splat(least));
                (
                    Form::Rect { width: new.x, height: new.y, rounding }.into(),
                    0.5 * (new - old) * grip.signum(),
                )
            }
            Form::Capsule { length, radius } if grip.y == 0.0 => {
                let new = (length + outwards.x).max(least);
                (Shape::capsule(new, radius), 0.5 * (new - length) * grip.normalize())
            }
            Form::Capsule { length, radius } => {
                (Shape::capsule(length, (radius + outwards.y).max(0.5 * least)), Vec2::ZERO)
            }
            _ => {
                let (reach, mut pieces) = (grip.length().max(least), Piece::all_of(&self.shape));
                let factor = (reach + moved.dot(grip) / reach).max(least) / reach;
                pieces.iter_mut().for_each(|piece| piece.scale(factor));
                (Piece::assemble(pieces), Vec2::ZERO)
            }
        };
        let Ok(mut body) = world.body_mut(self.id) else { return Ok(()) };
        body.set_shape(shape)?;
        self.shift = turn.rotate(shift);
        body.set_pose(self.position + self.shift, self.angle)?;
        for &(id, side, anchor) in &self.anchors {
            if world.joint(id).is_ok() {
                world.edit_joint(id, |joint| joint.anchors[side] = Anchor::World(anchor))?;
            }
        }
        Ok(())
    }
}
