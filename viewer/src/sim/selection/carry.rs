//! Moving and turning things as one rigid whole.

use anyhow::Result;
use shingle::{Anchor, BodyId, BodyKind, Joint, JointId, JointKind, Region, Vec2, World};

use super::{Selection, Thing, joints_on};
use crate::sim::inspect::template_velocity;

/// A turn about a pivot, and then a shift.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::sim) struct Motion {
    pub pivot: Vec2,
    pub angle: f32,
    pub offset: Vec2,
}

impl Motion {
    fn vector(self, vector: Vec2) -> Vec2 {
        Vec2::from_angle(self.angle).rotate(vector)
    }

    fn point(self, point: Vec2) -> Vec2 {
        point + (self.vector(point - self.pivot) - (point - self.pivot)) + self.offset
    }
}

/// Things as they were when they were lifted. Each motion starts from there, so no error adds up.
#[derive(Debug)]
pub(in crate::sim) struct Carried {
    poses: Vec<Pose>,
    ties: Vec<Tie>,
    is_at_rest: bool,
}

#[derive(Debug)]
struct Pose {
    thing: Thing,
    position: Vec2,
    angle: f32,
    velocity: Vec2,
}

/// A joint with an end on something that stays behind.
#[derive(Debug)]
struct Tie {
    id: JointId,
    joint: Joint,
    anchors: [Vec2; 2],
    moves: [bool; 2],
    /// Whether that end keeps its place, or slides along so that the joint is not torn.
    stays: bool,
}

impl Selection {
    pub fn lift(&self, world: &World) -> Carried {
        Carried::lift(&self.group, !self.leaves_joined, world)
    }
}

impl Carried {
    /// The things must be in order.
    pub fn lift(things: &[Thing], with_pins: bool, world: &World) -> Self {
        let holds = |thing: Thing| things.binary_search(&thing).is_ok();
        let pose = |&thing: &Thing| {
            let (position, angle, velocity) = match thing {
                Thing::Body(id) => {
                    world.body(id).map(|it| (it.position(), it.angle(), it.velocity())).ok()?
                }
                Thing::Field(id) => {
                    (world.field(id).ok().filter(|it| it.source().is_none())?.position(), 0.0, Vec2::ZERO)
                }
                Thing::Emitter(id) => {
                    let emitter = world.emitter(id).ok()?;
                    (emitter.region.position(), emitter.region.angle(), template_velocity(&emitter.template))
                }
                _ => thing.region(world).map(|it| (it.position(), it.angle(), Vec2::ZERO))?,
            };
            Some(Pose { thing, position, angle, velocity })
        };
        let tie = |id: JointId| {
            let found = world.joint(id).ok()?;
            let ((first, second), joint) = (found.bodies(), *found.joint());
            let moves =
                [Some(first), second].map(|end: Option<BodyId>| end.is_some_and(|id| holds(Thing::Body(id))));
            let stays = joint.kind.is_link() && !with_pins && !holds(Thing::Joint(id));
            (moves != [true; 2]).then(|| Tie { id, joint, anchors: found.anchors(), moves, stays })
        };
        let ties = joints_on(world, things).into_iter().filter_map(tie).collect();
        Self { poses: things.iter().filter_map(pose).collect(), ties, is_at_rest: false }
    }

    /// What is held while time runs is let go with no speed.
    pub fn bring_to_rest(&mut self) {
        self.is_at_rest = true;
    }

    /// What has gone meanwhile, into a sink for one, is passed over.
    pub fn put(&self, motion: Motion, world: &mut World) -> Result<()> {
        for pose in &self.poses {
            let (position, angle) = (motion.point(pose.position), pose.angle + motion.angle);
            let (moved, velocity) = (
                |it: &Region| Region::new(it.shape().clone(), position, angle),
                motion.vector(pose.velocity),
            );
            match pose.thing {
                thing if !thing.exists(world) => {}
                Thing::Body(id) => {
                    let mut body = world.body_mut(id)?;
                    body.set_pose(position, angle)?;
                    if self.is_at_rest && body.get().kind() == BodyKind::Dynamic {
                        body.set_velocity(Vec2::ZERO)?;
                        body.set_angular_velocity(0.0)?;
                    } else if velocity != Vec2::ZERO {
                        body.set_velocity(velocity)?;
                    }
                }
                Thing::Field(id) => world.move_field(id, position)?,
                Thing::Emitter(id) => world.edit_emitter(id, |emitter| {
                    emitter.region = moved(&emitter.region);
                    emitter.template = emitter.template.clone().velocity(velocity);
                })?,
                Thing::Sink(id) => world.edit_sink(id, |sink| sink.region = moved(&sink.region))?,
                Thing::Joint(_) => {}
            }
        }
        for tie in &self.ties {
            if world.joint(tie.id).is_ok() {
                world.edit_joint(tie.id, |joint| tie.follow(motion, joint))?;
            }
        }
        Ok(())
    }
}

impl Tie {
    fn follow(&self, motion: Motion, joint: &mut Joint) {
        if self.stays {
            // A spring stretches, but a rod or a rope takes its new length.
            joint.length.take_if(|_| joint.kind != JointKind::Spring);
            return;
        }
        for end in (0..2).filter(|&end| !self.moves[end]) {
            joint.anchors[end] = Anchor::World(motion.point(self.anchors[end]));
        }
        let turn = motion.angle * (f32::from(self.moves[0]) - f32::from(self.moves[1]));
        joint.reference_angle = self.joint.reference_angle.map(|angle| angle + turn);
        if !self.moves[1] && joint.kind.has_axis() {
            joint.axis = motion.vector(self.joint.axis);
        }
    }
}
