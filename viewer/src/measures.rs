//! The quantities that plots and tables follow over time.

use shingle::{BodyId, BodyRef, Vec2, World};

/// The names of [`totals`].
pub const TOTALS: [&str; 13] = [
    "kinetic_energy",
    "potential_energy",
    "spring_energy",
    "pair_energy",
    "total_energy",
    "momentum_x",
    "momentum_y",
    "angular_momentum",
    "temperature",
    "pressure",
    "bodies",
    "awake",
    "contacts",
];

/// The names of what a [`Probe`] reads.
pub const BODY: [&str; 12] = [
    "x",
    "y",
    "angle",
    "velocity_x",
    "velocity_y",
    "angular_velocity",
    "speed",
    "kinetic_energy",
    "force_x",
    "force_y",
    "center_x",
    "center_y",
];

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
        Some([x, y, angle, velocity.x, velocity.y, spin, speed, energy, force.x, force.y, centre.x, centre.y])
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

/// Three or four significant digits, in few letters.
pub fn brief(value: f32) -> String {
    match value.abs() {
        0.0 => "0".to_owned(),
        0.001..1.0 => format!("{value:.4}"),
        1.0..100.0 => format!("{value:.2}"),
        100.0..1e6 => format!("{value:.0}"),
        _ => format!("{value:.2e}"),
    }
}
