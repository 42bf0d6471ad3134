//! A stroke under way: the tools that act while the button is down.

use anyhow::Result;
use shingle::{Anchor, BodyId, BodyKind, BodyRef, Explosion, Joint, JointId, Region, Stiffness, Vec2, World};

use super::Session;
use super::pick::AIM;
use super::setup::Setup;
use crate::capture::visible_joints;
use crate::frame::Ripple;
use crate::{Stroke, Tool};

/// What the pointer has hold of.
#[derive(Clone, Copy, Debug)]
enum Grip {
    Nothing,
    /// A ball that waits in the slingshot, at this place.
    Slung(BodyId, Vec2),
    /// A dynamic body, on a grab joint.
    Tethered(JointId),
    /// An obstacle, which is kinematic while it is carried, so that it shoves what it meets.
    Carried {
        body: BodyId,
        offset: Vec2,
        kind: BodyKind,
        velocity: Vec2,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Hand {
    stroke: Stroke,
    grip: Grip,
    /// The body that a spring or a rope starts on, and the point in that body's coordinates.
    start: Option<(BodyId, Vec2)>,
}

impl Hand {
    pub fn press(stroke: Stroke, setup: &mut Setup) -> Result<Self> {
        let mut hand = Self { stroke, grip: Grip::Nothing, start: None };
        match stroke.tool {
            Tool::Ball => {
                let is_ball =
                    |body: &BodyRef| body.kind() == BodyKind::Dynamic && body.shape().as_ball().is_some();
                let ball = setup.target(stroke.from, stroke.pixel)?.filter(is_ball);
                hand.grip = ball.map_or(Grip::Nothing, |ball| Grip::Slung(ball.id(), ball.position()));
            }
            Tool::Grab => hand.grip = grab(&stroke, setup)?,
            Tool::Spring | Tool::Rod | Tool::Rope | Tool::Winch | Tool::Pulley => {
                hand.start = setup
                    .target(stroke.from, stroke.pixel)?
                    .map(|body| (body.id(), body.point_to_local(stroke.from)));
            }
            Tool::Explosion => explode(&stroke, setup)?,
            Tool::Eraser => erase(&stroke, stroke.from, setup)?,
            Tool::Dig => setup.dig(&stroke, stroke.from)?,
            _ => hand.hold(setup)?,
        }
        Ok(hand)
    }

    /// Whether it changes the world while the button is down, and not only when that comes up.
    pub fn acts_at_once(&self) -> bool {
        use Tool::*;
        !matches!(self.grip, Grip::Nothing)
            || matches!(self.stroke.tool, Pour | Water | Explosion | Cut | Eraser | Dig)
    }

    /// Whether it is building, which is worth saving, or only play.
    pub fn is_work(&self, paused: bool) -> bool {
        match (self.stroke.tool, self.grip) {
            (Tool::Explosion, _) | (Tool::Grab, Grip::Nothing) => false,
            (_, Grip::Slung(..) | Grip::Tethered(_)) => paused,
            _ => true,
        }
    }

    /// The centre and the radius of the ball in the slingshot.
    pub fn slung(&self, world: &World) -> Option<(Vec2, f32)> {
        let Grip::Slung(ball, place) = self.grip else { return None };
        Some((place, world.body(ball).ok()?.radius()))
    }

    pub fn drag(&mut self, stroke: Stroke, setup: &mut Setup, paused: bool) -> Result<()> {
        let last = std::mem::replace(&mut self.stroke, stroke).to;
        match stroke.tool {
            Tool::Eraser => erase(&stroke, last, setup),
            Tool::Dig => setup.dig(&stroke, last),
            Tool::Cut => cut([last, stroke.to], &mut setup.world),
            // With no steps to carry it there, it goes at once.
            Tool::Grab if paused => self.shift_by(stroke.to - last, &mut setup.world),
            _ if paused => self.hold(setup),
            _ => Ok(()),
        }
    }

    fn shift_by(&self, offset: Vec2, world: &mut World) -> Result<()> {
        let held = match self.grip {
            Grip::Tethered(joint) => world.joint(joint).ok().map(|joint| joint.bodies().0),
            Grip::Carried { body, .. } => Some(body),
            _ => None,
        };
        if let Some(mut body) = held.and_then(|id| world.body_mut(id).ok()) {
            body.set_position(body.get().position() + offset)?;
        }
        self.pull(world)
    }

    /// Acts before each step. What it holds may have been removed, by a sink for one.
    pub fn hold(&mut self, setup: &mut Setup) -> Result<()> {
        match self.stroke.tool {
            Tool::Pour => setup.pour_balls(&self.stroke),
            Tool::Water => setup.pour_water(&self.stroke),
            _ => self.pull(&mut setup.world),
        }
    }

    fn pull(&self, world: &mut World) -> Result<()> {
        match self.grip {
            Grip::Slung(ball, place) if world.contains(ball) => {
                let mut ball = world.body_mut(ball)?;
                ball.set_position(place)?;
                ball.set_velocity(Vec2::ZERO)?;
            }
            Grip::Tethered(joint) if world.joint(joint).is_ok() => {
                world.edit_joint(joint, |joint| joint.anchors[1] = Anchor::World(self.stroke.to))?;
            }
            Grip::Carried { body, offset, .. } if world.contains(body) => {
                let mut body = world.body_mut(body)?;
                // Half of the way in each step evens out the jumps of a pointer.
                body.set_velocity(0.5 * (self.stroke.to + offset - body.get().position()) / Session::STEP)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Ends the stroke, and makes what it describes.
    pub fn release(self, setup: &mut Setup) -> Result<()> {
        let stroke = self.stroke;
        match (stroke.tool, self.grip) {
            (Tool::Ball, Grip::Slung(ball, _)) if setup.world.contains(ball) => {
                self.pull(&mut setup.world)?;
                setup.world.body_mut(ball)?.set_velocity(stroke.launch_velocity())?;
            }
            (_, Grip::Carried { body, offset, .. }) if setup.world.contains(body) => {
                setup.world.body_mut(body)?.set_position(stroke.to + offset)?;
            }
            _ => setup.build(&stroke, self.start.filter(|start| setup.world.contains(start.0)))?,
        }
        self.let_go(setup)
    }

    /// Ends the stroke, and makes nothing.
    pub fn let_go(self, Setup { world, .. }: &mut Setup) -> Result<()> {
        match self.grip {
            Grip::Tethered(joint) if world.joint(joint).is_ok() => world.remove_joint(joint)?,
            Grip::Carried { body, kind, velocity, .. } if world.contains(body) => {
                let mut body = world.body_mut(body)?;
                body.set_velocity(velocity)?;
                body.set_kind(kind)?;
            }
            _ => {}
        }
        Ok(())
    }
}

fn grab(stroke: &Stroke, setup: &mut Setup) -> Result<Grip> {
    let found = setup.pick(stroke.from, AIM * stroke.pixel)?;
    let Some(body) = found.or_else(|| setup.pick_soft(stroke.from)) else { return Ok(Grip::Nothing) };
    let (id, kind, velocity, offset) =
        (body.id(), body.kind(), body.velocity(), body.position() - stroke.from);
    if kind != BodyKind::Dynamic {
        setup.world.body_mut(id)?.set_kind(BodyKind::Kinematic)?;
        return Ok(Grip::Carried { body: id, offset, kind, velocity });
    }
    // One knot of a net must drag all the others along.
    let frequency = if setup.world.joints_of(id).nth(1).is_some() { 40.0 } else { 6.0 };
    let strength = 500.0 * body.mass() * setup.knobs.usual_gravity();
    // A ball that was only nearly hit, or a point of a skin, is held by its centre.
    let hold = if offset.length() < body.radius() { stroke.from } else { body.position() };
    let joint = Joint::grab(hold, strength).stiffness(Stiffness::frequency(frequency, 0.8));
    Ok(Grip::Tethered(setup.world.pin(id, joint)?))
}

fn explode(stroke: &Stroke, setup: &mut Setup) -> Result<()> {
    let radius = stroke.brush().unwrap_or_default();
    // Enough to throw what is at the centre some four radii high.
    let speed = (8.0 * setup.knobs.usual_gravity() * radius).sqrt();
    setup.world.explode(Explosion::speed(stroke.from, radius, speed))?;
    setup.ripples.push(Ripple { centre: stroke.from, radii: [0.1 * radius, radius], age: 0.0 });
    Ok(())
}

/// Rubs out all along the way, as a fast pointer jumps far between two events.
fn erase(stroke: &Stroke, last: Vec2, setup: &mut Setup) -> Result<()> {
    let radius = stroke.brush().unwrap_or_default();
    let dabs = (last.distance(stroke.to) / (0.5 * radius)).ceil().clamp(1.0, 500.0);
    let (mut bodies, mut fields, mut emitters, mut sinks) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for dab in 1..=dabs as usize {
        let (centre, world) = (last.lerp(stroke.to, dab as f32 / dabs), &setup.world);
        bodies.extend(world.query().sensors(true).in_circle(centre, radius)?);
        let is_hit = |point: Vec2| point.distance(centre) < radius;
        let is_touched = |region: &Region| region.contains(centre) || is_hit(region.position());
        fields.extend(world.fields().filter(|(_, it)| is_hit(it.position())).map(|it| it.0));
        emitters.extend(world.emitters().filter(|(_, it)| is_touched(&it.region)).map(|it| it.0));
        // One that removes what is outside it lies under the whole scene.
        sinks.extend(world.sinks().filter(|(_, it)| !it.outside && is_touched(&it.region)).map(|it| it.0));
    }
    bodies.retain(|&id| setup.world.body(id).is_ok_and(|body| !setup.encloses(body)));
    // Dabs overlap, so a handle may be stale by its second turn.
    fields.into_iter().for_each(|id| drop(setup.world.remove_field(id)));
    emitters.into_iter().for_each(|id| drop(setup.world.remove_emitter(id)));
    sinks.into_iter().for_each(|id| drop(setup.world.remove_sink(id)));
    Ok(setup.world.remove_all(bodies)?)
}

fn cut(blade: [Vec2; 2], world: &mut World) -> Result<()> {
    let parts = |[from, to]: [Vec2; 2], [a, b]: [Vec2; 2]| {
        ((to - from).perp_dot(a - from) > 0.0) != ((to - from).perp_dot(b - from) > 0.0)
    };
    let crossed =
        visible_joints(world).filter(|joint| parts(blade, joint.anchors()) && parts(joint.anchors(), blade));
    for id in crossed.map(|joint| joint.id()).collect::<Vec<_>>() {
        world.remove_joint(id)?;
    }
    Ok(())
}
