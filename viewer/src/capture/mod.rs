//! Copying a world into a frame.

mod points;

use std::collections::{BTreeSet, HashMap};
use std::f32::consts::TAU;

use rayon::prelude::*;
use shingle::scenes::Tag;
use shingle::{BodyId, BodyRef, JointKind, JointRef, Region, SoftBodyRef, Totals, Vec2, World};

use crate::draw::Colour;
use crate::extent::encloses;
use crate::frame::{Frame, Link, Skin, Solid};
use crate::{Colouring, Lens, Overlay, Rect};

/// Beyond this many, contacts are far smaller than pixels.
const MOST_CONTACTS: usize = 400_000;

/// What a scene is like as a whole, which sets the scales of its colours.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scales {
    /// What is worth showing of it.
    pub view: Rect,
    /// The size of its usual gravity.
    pub gravity: f32,
    /// How many bodies it started with.
    pub population: usize,
}

/// The speed and the pressure that count as much. They follow the world slowly, as a camera's
/// exposure does, so that colours do not flicker.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Exposure {
    speed: f32,
    pressure: f32,
    /// The world's time at the last frame.
    time: f64,
}

fn follow(level: &mut f32, target: f32, share: f32) -> f32 {
    *level = if *level > 0.0 && level.is_finite() { *level + share * (target - *level) } else { target };
    *level
}

impl Exposure {
    /// Overwrites the world's part of a frame, as it was [`Frame::lag`] ago. Returns the totals, which it needed.
    pub fn capture(&mut self, world: &World, lens: &Lens, scales: Scales, frame: &mut Frame) -> Totals {
        let Scales { view, gravity, population } = scales;
        // After a long gap between frames, as in a headless run, the old exposure means nothing.
        let gap = (world.time() - std::mem::replace(&mut self.time, world.time())).abs();
        let share = (3.0 * gap as f32).clamp(0.05, 1.0);
        world.instances(&mut frame.bodies);
        points::dress(world, &mut frame.bodies);
        frame.solids.clear();
        frame.solids.par_extend(frame.bodies.par_iter().filter(|body| body.is(Frame::SOLID)).filter_map(
            |&body| {
                let found = world.body(body.id).ok()?;
                Some(Solid { body, shape: found.shape(), encloses: encloses(world, view, found) })
            },
        ));
        let wheels: BTreeSet<_> = world.joints().filter_map(|joint| wheel_of(world, joint)).collect();
        frame.wheels.clear();
        if !wheels.is_empty() {
            frame.wheels.extend(frame.bodies.iter().filter(|body| wheels.contains(&body.id)));
        }
        refill(&mut frame.skins, world.soft_bodies().flat_map(|soft| skins(world, soft, frame.lag)));
        refill(&mut frame.links, visible_joints(world).filter_map(|joint| link(world, joint, frame.lag)));
        refill(&mut frame.fields, world.fields().map(|(_, field)| field));
        refill(&mut frame.emitters, world.emitters().map(|(_, emitter)| emitter.region.clone()));
        refill(&mut frame.sinks, world.sinks().map(|(_, sink)| (sink.region.clone(), sink.outside)));
        frame.ghosts.clear();
        if world.len() > frame.bodies.len() {
            frame.ghosts.extend(world.bodies().filter(|body| !body.is_enabled()).map(region_of));
        }

        frame.contacts.clear();
        if lens.shows(Overlay::Contacts) {
            let seen = world.contacts().filter(|it| lens.visible.is_none_or(|view| view.contains(it.point)));
            frame.contacts.extend(seen.take(MOST_CONTACTS));
        }
        frame.pressures.clear();
        if let Colouring::Pressure | Colouring::Stress = lens.colouring {
            frame
                .pressures
                .resize(frame.bodies.iter().map(|body| body.id.index() + 1).max().unwrap_or(0), 0.0);
            match lens.colouring {
                Colouring::Stress => measure_stresses(world, &mut frame.pressures),
                _ => measure_pressures(world, &mut frame.pressures),
            }
            expose(world, &mut frame.pressures, &mut self.pressure, share);
        }

        let totals = world.totals();
        let typical_speed = (2.0 * totals.kinetic_energy / totals.mass.max(f32::MIN_POSITIVE)).sqrt();
        // The floor keeps the trembling of a pile at rest from looking like a storm.
        let least_speed = 0.4 * (gravity * view.size().min_element()).sqrt();
        frame.top_speed = follow(&mut self.speed, (2.2 * typical_speed).max(least_speed), share);
        frame.colour_period = 1.1 * population.max(12) as f32;
        (frame.view, frame.cell_size) = (view, world.stats().cell_size);
        totals
    }
}

pub(crate) fn region_of(body: BodyRef) -> Region {
    Region::new(body.shape(), body.position(), body.angle())
}

fn refill<T>(buffer: &mut Vec<T>, items: impl Iterator<Item = T>) {
    buffer.clear();
    buffer.extend(items);
}

fn skins(world: &World, soft: SoftBodyRef, lag: f32) -> impl Iterator<Item = Skin> + use<> {
    let mut outlines = soft.outlines();
    if lag > 0.0 {
        // An outline names no bodies, but it runs through their centres.
        let key = |point: Vec2| point.to_array().map(f32::to_bits);
        let points = soft.points().filter_map(|id| world.body(id).ok());
        let velocities: HashMap<_, _> = points.map(|it| (key(it.position()), it.velocity())).collect();
        for point in outlines.iter_mut().flat_map(|outline| &mut outline.points) {
            *point -= lag * velocities.get(&key(*point)).copied().unwrap_or_default();
        }
    }
    let any_colour = Colour::DISTINCT[soft.id().index() % Colour::DISTINCT.len()];
    let colour = Tag::from(soft.user_data()).colour().map_or(any_colour, Colour::rgb);
    let (kind, radius) = (soft.kind(), soft.point_radius());
    outlines.into_iter().map(move |outline| Skin { kind, outline, radius, colour })
}

/// Every joint but the stays that keep long ropes from stretching, which cut across their curves.
pub(crate) fn visible_joints(world: &World) -> impl Iterator<Item = JointRef<'_>> {
    let stays: BTreeSet<_> = world.soft_bodies().flat_map(|soft| soft.stays()).collect();
    world.joints().filter(move |joint| !stays.contains(&joint.id()))
}

/// Whether its first body spins freely on it.
pub(crate) fn is_axle(joint: &JointRef) -> bool {
    matches!(joint.joint().kind, JointKind::Wheel | JointKind::Revolute)
}

fn wheel_of(world: &World, joint: JointRef) -> Option<BodyId> {
    let (first, second) = joint.bodies();
    let is_ball = |id| world.body(id).is_ok_and(|body| body.shape().as_ball().is_some());
    (is_axle(&joint) && is_ball(first) && !is_ball(second?)).then_some(first)
}

/// The radius of a round body, and about the thickness of a long one.
fn girth_of(body: BodyRef) -> f32 {
    let (radius, area) = (body.radius(), body.shape().area());
    if area > 0.0 { radius.min(0.5 * area / radius) } else { radius }
}

pub(crate) fn link(world: &World, joint: JointRef, lag: f32) -> Option<Link> {
    let ((first, second), mut anchors) = (joint.bodies(), joint.anchors());
    for (anchor, body) in anchors.iter_mut().zip([Some(first), second]).filter(|_| lag > 0.0) {
        *anchor -= lag
            * body.and_then(|id| world.body(id).ok()).map(|it| it.velocity_at(*anchor)).unwrap_or_default();
    }
    let bodies = [Some(first), second].map(|id| world.body(id?).ok());
    let bodies = || bodies.into_iter().flatten();
    let is_mesh = || {
        bodies().all(|it| it.shape().as_ball().is_some())
            && bodies().any(|it| world.joints_of(it.id()).nth(2).is_some())
    };
    let is_thread = joint.joint().kind.is_link() && (world.soft_body_of(first).is_some() || is_mesh());
    let girth = bodies().map(|it| if is_thread { it.radius() } else { girth_of(it) }).reduce(f32::min)?;
    let (kind, has_motor) = (joint.joint().kind, joint.joint().motor.is_some());
    let rail = matches!(kind, JointKind::Prismatic | JointKind::Rack).then(|| {
        let (axis, travel) = (joint.axis(), joint.travel());
        // An endless rail stays where it was laid, and grows when its body nears an end.
        let reach = world.body(first).map_or(girth, |it| it.radius());
        let endless = [(travel - 2.0 * reach).min(-6.0 * reach), (travel + 2.0 * reach).max(6.0 * reach)];
        joint.joint().limits.unwrap_or(endless).map(|end| anchors[1] + end * axis)
    });
    let pulleys =
        (kind == JointKind::Pulley).then(|| [joint.joint().first_pulley, joint.joint().second_pulley]);
    Some(Link {
        kind,
        anchors,
        pulleys,
        is_ram: kind == JointKind::Winch && !joint.joint().pull_only,
        pinned: second.is_none(),
        has_motor,
        rail,
        is_thread,
        girth,
    })
}

/// The force on each body for each length of its outline.
fn measure_pressures(world: &World, pressures: &mut [f32]) {
    for contact in world.contacts() {
        for id in contact.bodies {
            pressures.get_mut(id.index()).into_iter().for_each(|force| *force += contact.normal_force);
        }
    }
    let bodies = world.columns();
    for (id, radius) in bodies.id.iter().zip(bodies.radius).filter(|it| *it.1 > 0.0) {
        pressures[id.index()] /= TAU * radius;
    }
    world.particles().for_each(|particle| pressures[particle.id.index()] = particle.pressure);
}

/// The size of each body's larger principal stress, which is high along a force chain.
fn measure_stresses(world: &World, sizes: &mut [f32]) {
    let stresses = world.stresses();
    for (row, id) in world.columns().id.iter().enumerate() {
        let shear = Vec2::new(0.5 * (stresses.xx[row] - stresses.yy[row]), stresses.xy[row]).length();
        sizes[id.index()] = stresses.pressure(row).abs() + shear;
    }
    world.particles().for_each(|particle| sizes[particle.id.index()] = particle.pressure);
}

/// Makes each a share of what counts as much.
fn expose(world: &World, pressures: &mut [f32], exposure: &mut f32, share: f32) {
    let dynamic = world.columns().id;
    let total: f64 = dynamic.iter().map(|id| f64::from(pressures[id.index()])).sum();
    let much =
        follow(exposure, 3.0 * (total / dynamic.len().max(1) as f64) as f32, share).max(f32::MIN_POSITIVE);
    pressures.iter_mut().for_each(|pressure| *pressure /= much);
}
