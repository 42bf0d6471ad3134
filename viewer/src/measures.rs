//! The quantities that plots and tables follow over time.

use shingle::{BodyId, BodyRef, JointKind, JointRef, Vec2, World};

use crate::units::Unit;

/// The name of a column, and what it measures.
pub type Quantity = (&'static str, Unit);

/// Those of [`totals`].
pub const TOTALS: [Quantity; 13] = [
    ("kinetic_energy", Unit::ENERGY),
    ("potential_energy", Unit::ENERGY),
    ("spring_energy", Unit::ENERGY),
    ("pair_energy", Unit::ENERGY),
    ("total_energy", Unit::ENERGY),
    ("momentum_x", Unit::of(1, 1, -1)),
    ("momentum_y", Unit::of(1, 1, -1)),
    ("angular_momentum", Unit::of(1, 2, -1)),
    ("temperature", Unit::ENERGY),
    ("pressure", Unit::FORCE.per(Unit::LENGTH)),
    ("bodies", Unit::NONE),
    ("awake", Unit::NONE),
    ("contacts", Unit::NONE),
];

/// Those that a [`Probe`] reads.
pub const BODY: [Quantity; 13] = [
    ("x", Unit::LENGTH),
    ("y", Unit::LENGTH),
    ("angle", Unit::ANGLE),
    ("velocity_x", Unit::SPEED),
    ("velocity_y", Unit::SPEED),
    ("angular_velocity", Unit::SPIN),
    ("speed", Unit::SPEED),
    ("kinetic_energy", Unit::ENERGY),
    ("force_x", Unit::FORCE),
    ("force_y", Unit::FORCE),
    ("center_x", Unit::LENGTH),
    ("center_y", Unit::LENGTH),
    ("swing", Unit::ANGLE),
];

/// Those of a [`joint`] that moves along a line.
pub const JOINT: [Quantity; 5] = [
    ("angle", Unit::ANGLE),
    ("length", Unit::LENGTH),
    ("speed", Unit::SPEED),
    ("force", Unit::FORCE),
    ("torque", Unit::TORQUE),
];

/// Those of one that turns.
const TURNING_JOINT: [Quantity; JOINT.len()] =
    [JOINT[0], JOINT[1], ("speed", Unit::SPIN), JOINT[3], JOINT[4]];

pub fn joint_quantities(joint: JointRef) -> &'static [Quantity; JOINT.len()] {
    if joint.joint().kind.turns() || is_rod(joint) { &TURNING_JOINT } else { &JOINT }
}

/// A rod keeps its length, so the speed that it has is that of its swing.
fn is_rod(joint: JointRef) -> bool {
    joint.joint().kind == JointKind::Distance && joint.joint().limits.is_none()
}

/// The state of a joint. The angle of a rod, a rope or a spring is that of its line, from straight down.
pub fn joint(joint: JointRef, world: &World) -> [f32; JOINT.len()] {
    let (kind, [end, start], (first, second)) = (joint.joint().kind, joint.anchors(), joint.bodies());
    let angle = hangs_from(joint, first).map_or_else(|| joint.angle(), |pin| from_plumb(end - pin, world));
    let length = if kind.has_axis() { joint.travel() } else { joint.span() };
    let velocity =
        |id: Option<BodyId>, at| id.and_then(|id| world.body(id).ok()).map(|it| it.velocity_at(at));
    let [lead, lag] = [velocity(Some(first), end), velocity(second, start)].map(Option::unwrap_or_default);
    let speed = match is_rod(joint) && length > 0.0 {
        true => (end - start).perp_dot(lead - lag) / (length * length),
        false => joint.speed(),
    };
    [angle, length, speed, joint.force().length(), joint.torque()]
}

/// The far end of a rod, a rope or a spring, as one of its bodies sees it.
fn hangs_from(joint: JointRef, body: BodyId) -> Option<Vec2> {
    let (described, side) = (joint.joint(), usize::from(joint.bodies().0 != body));
    match described.kind {
        JointKind::Pulley => Some([described.first_pulley, described.second_pulley][side]),
        kind => kind.is_link().then(|| joint.anchors()[1 - side]),
    }
}

/// Anticlockwise from the way that gravity points.
fn from_plumb(line: Vec2, world: &World) -> f32 {
    let down = world.gravity().normalize_or(Vec2::NEG_Y);
    down.perp_dot(line).atan2(down.dot(line))
}

/// The angle by which a body hangs out from its first rod, rope, spring or hinge, if it has one.
///
/// A pendulum's bob does not turn as it swings, so its own angle does not show that.
pub fn swing(body: BodyRef, world: &World) -> Option<f32> {
    let (id, centre) = (body.id(), body.center_of_mass());
    let pivot = |joint: JointRef| {
        let hinge = (joint.joint().kind == JointKind::Revolute).then(|| joint.anchors()[0]);
        hangs_from(joint, id).or(hinge).filter(|pivot| pivot.distance(centre) > 0.05 * body.radius())
    };
    let pivot = world.joints_of(id).find_map(|joint| pivot(world.joint(joint).ok()?))?;
    Some(from_plumb(centre - pivot, world))
}

pub fn totals(world: &World) -> [f32; TOTALS.len()] {
    let (totals, bodies) = (world.totals(), world.columns());
    [
        totals.kinetic_energy,
        totals.potential_energy,
        totals.spring_energy,
        totals.pair_energy,
        totals.energy(),
        totals.momentum.x,
        totals.momentum.y,
        totals.angular_momentum,
        totals.temperature,
        totals.pressure,
        bodies.len() as f32,
        bodies.awake as f32,
        world.stats().contacts as f32,
    ]
}

/// Follows one body. The net force on it is what changed its momentum since the last reading.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    pub id: BodyId,
    pub force: Vec2,
    velocity: Vec2,
    time: f64,
}

impl Probe {
    pub fn new(body: BodyRef, world: &World) -> Self {
        Self { id: body.id(), force: Vec2::ZERO, velocity: body.velocity(), time: world.time() }
    }

    /// Takes the body's velocity as it is now, so that an edit or a jump in time is no force.
    pub fn zero(&mut self, world: &World) {
        *self = world.body(self.id).map_or(*self, |body| Self::new(body, world));
    }

    /// The state after a step, unless the body is gone.
    pub fn read(&mut self, world: &World) -> Option<[f32; BODY.len()]> {
        let body = world.body(self.id).ok()?;
        let (Vec2 { x, y }, centre) = (body.position(), body.center_of_mass());
        let (velocity, spin) = (body.velocity(), body.angular_velocity());
        let force = body.mass() * (velocity - self.velocity) / (world.time() - self.time) as f32;
        *self = Self { force, ..Self::new(body, world) };
        let (angle, speed, energy) = (body.angle(), velocity.length(), kinetic_energy(body));
        let ((vx, vy), swing) = (velocity.into(), swing(body, world).unwrap_or(0.0));
        Some([x, y, angle, vx, vy, spin, speed, energy, force.x, force.y, centre.x, centre.y, swing])
    }
}

/// Of a body's travel and its spin.
pub(crate) fn kinetic_energy(body: BodyRef) -> f32 {
    let spin = body.angular_velocity();
    0.5 * (body.mass() * body.velocity().length_squared() + body.inertia() * spin * spin)
}

/// The shortest text that reads back as the same number.
pub fn cell(value: f32) -> String {
    if value == 0.0 || (1e-4..1e9).contains(&value.abs()) { value.to_string() } else { format!("{value:e}") }
}

/// A step is a hair longer than 1/60 s, which further digits would show.
pub fn time_cell(time: f64) -> String {
    format!("{time:.6}")
}
