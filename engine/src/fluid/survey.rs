//! What the particles ask of the next step, measured before it.

use glam::{DVec2, Vec2};

use super::is_particle;
use super::tuning::HEAD_SAMPLE;
use crate::bodies::{Column, Table};
use crate::forces::Push;
use crate::math::{Aabb, ToScratch};
use crate::parallel;
use crate::tuning::CHUNK;

/// What kinds of particle there are. Each range is the least and the most.
#[derive(Clone, Copy, Debug)]
pub(super) struct Census {
    pub count: usize,
    pub spacings: [f32; 2],
    inverse_masses: [f32; 2],
    viscosities: [f32; 2],
    /// The largest viscosity over spacing², and the largest tension over spacing.
    pub viscous_rate: f64,
    pub tension: f64,
    pub least_density: f64,
}

impl Default for Census {
    fn default() -> Self {
        const NONE: [f32; 2] = [f32::INFINITY, 0.0];
        Self {
            count: 0,
            spacings: NONE,
            inverse_masses: NONE,
            viscosities: NONE,
            viscous_rate: 0.0,
            tension: 0.0,
            least_density: f64::INFINITY,
        }
    }
}

impl Census {
    pub fn least_mass(&self) -> f64 {
        1.0 / f64::from(self.inverse_masses[1])
    }

    pub fn has_one_spacing(&self) -> bool {
        self.spacings[0] == self.spacings[1]
    }

    /// Whether all have one spacing, one mass and one viscosity.
    pub fn has_one_kind(&self) -> bool {
        [self.spacings, self.inverse_masses, self.viscosities].iter().all(|[least, most]| least == most)
    }

    /// The kind of one particle, which it does not count.
    fn of(bodies: &Table, row: usize) -> Self {
        let (fluid, spacing) = (bodies.fluid[row].unwrap_or_default(), 2.0 * bodies.radius[row]);
        let area = f64::from(spacing) * f64::from(spacing);
        Self {
            count: 0,
            spacings: [spacing; 2],
            inverse_masses: [bodies.inverse_mass[row]; 2],
            viscosities: [fluid.viscosity; 2],
            viscous_rate: f64::from(fluid.viscosity) / area,
            tension: f64::from(fluid.surface_tension) / f64::from(spacing),
            least_density: 1.0 / (f64::from(bodies.inverse_mass[row]) * area),
        }
    }

    fn and(self, other: Self) -> Self {
        let both = |a: [f32; 2], b: [f32; 2]| [a[0].min(b[0]), a[1].max(b[1])];
        Self {
            count: self.count + other.count,
            spacings: both(self.spacings, other.spacings),
            inverse_masses: both(self.inverse_masses, other.inverse_masses),
            viscosities: both(self.viscosities, other.viscosities),
            viscous_rate: self.viscous_rate.max(other.viscous_rate),
            tension: self.tension.max(other.tension),
            least_density: self.least_density.min(other.least_density),
        }
    }
}

pub(super) struct Demand {
    pub census: Census,
    /// The mean pressure that forces would cause.
    pub weight_pressure: f64,
    /// Speed², and density times that, where the energy is: a jet counts in full, beside any still pool.
    pub squared_speed: f64,
    pub flow_pressure: f64,
    pub mean_strain: f64,
    pub mean_compression: f64,
}

/// What [`Demand`] is measured from.
pub(super) struct Survey<'a> {
    pub bodies: &'a Table,
    pub awake: usize,
    /// What forces add to each velocity in half of `substep`.
    pub pushes: &'a Column<Push>,
    pub substep: f32,
    /// The box around all obstacles, if there are any.
    pub obstacles: Option<Aabb>,
}

/// Sums over particles. The last three are of those in play, each weighted by its speed².
#[derive(Clone, Copy, Default)]
struct Sums {
    census: Census,
    density: f64,
    strain: f64,
    compression: f64,
    weight: f64,
    squared_speed: f64,
    flow_pressure: f64,
}

impl Survey<'_> {
    /// There must be a particle.
    pub fn demand(&self) -> Demand {
        // With nothing to run into, moving together asks for nothing.
        let drift = if self.obstacles.is_some() { DVec2::ZERO } else { self.mean_velocity() };
        let mut all = Sums { weight: f64::MIN_POSITIVE, ..Sums::default() };
        for sums in &*parallel::map(0..self.awake.div_ceil(CHUNK), |chunk| self.sums(chunk, drift)) {
            all.census = all.census.and(sums.census);
            all.density += sums.density;
            all.strain += sums.strain;
            all.compression += sums.compression;
            all.weight += sums.weight;
            all.squared_speed += sums.squared_speed;
            all.flow_pressure += sums.flow_pressure;
        }
        let share = 1.0 / all.census.count as f64;
        Demand {
            census: all.census,
            weight_pressure: all.density * share * self.head(all.census.count),
            squared_speed: all.squared_speed / all.weight,
            flow_pressure: all.flow_pressure / all.weight,
            mean_strain: all.strain * share,
            mean_compression: all.compression * share,
        }
    }

    fn sums(&self, chunk: usize, drift: DVec2) -> Sums {
        let (bodies, mut sums, mut last, mut density) = (self.bodies, Sums::default(), None, 0.0);
        for row in self.rows(chunk) {
            let kind = Some((bodies.radius[row], bodies.inverse_mass[row], bodies.fluid[row]));
            if std::mem::replace(&mut last, kind) != kind {
                let own = Census::of(bodies, row);
                (sums.census, density) = (sums.census.and(own), own.least_density);
            }
            sums.census.count += 1;
            sums.density += density;
            sums.strain += f64::from(bodies.squeeze[row].strain());
            sums.compression += f64::from(bodies.squeeze[row].compression);
            let squared_speed = (bodies.velocity(row).as_dvec2() - drift).length_squared();
            if self.is_in_play(row) && squared_speed.is_finite() {
                sums.weight += squared_speed;
                sums.squared_speed += squared_speed * squared_speed;
                sums.flow_pressure += density * squared_speed * squared_speed;
            }
        }
        sums
    }

    fn mean_velocity(&self) -> DVec2 {
        let add = |all: (DVec2, f64), it: (DVec2, f64)| (all.0 + it.0, all.1 + it.1);
        let sums = parallel::map(0..self.awake.div_ceil(CHUNK), |chunk| {
            let velocities = self.rows(chunk).map(|row| (self.bodies.velocity(row).as_dvec2(), 1.0));
            velocities.filter(|it| it.0.is_finite()).fold((DVec2::ZERO, 0.0), add)
        });
        let (sum, count) = sums.iter().copied().fold((DVec2::ZERO, 0.0), add);
        sum / count
    }

    /// The mean pressure over density that forces would cause: in a pool, gravity times half the
    /// depth. The middle half of the potentials spans that, wherever the spray has gone.
    fn head(&self, count: usize) -> f64 {
        let rows =
            sample(self.bodies, self.awake, count, HEAD_SAMPLE).filter(|&row| self.is_in_play(row)).scratch();
        let quartiles = |value: &dyn Fn(usize) -> f32| {
            let mut values = rows.iter().map(|&row| value(row)).scratch();
            move |quarter: usize| match values.len() {
                0 => 0.0,
                len => *values.select_nth_unstable_by(quarter * len / 4, f32::total_cmp).1,
            }
        };
        let middle =
            Vec2::from([&self.bodies.x, &self.bodies.y].map(|column| quartiles(&|row| column[row])(2)));
        let [low, high] = [1, 3]
            .map(quartiles(&|row| self.pushes[row].half_kick.linear.dot(self.bodies.position(row) - middle)));
        f64::from(high - low) / f64::from(0.5 * self.substep)
    }

    fn rows(&self, chunk: usize) -> impl Iterator<Item = usize> {
        (chunk * CHUNK..self.awake.min((chunk + 1) * CHUNK)).filter(|&row| is_particle(self.bodies, row))
    }

    /// False for those that have left the obstacles behind, and may fall for ever.
    #[inline]
    fn is_in_play(&self, row: usize) -> bool {
        let position = self.bodies.position(row);
        let outwards = |area: Aabb| position - position.max(area.min).min(area.max);
        self.obstacles.is_none_or(|area| outwards(area).dot(self.bodies.velocity(row)) <= 0.0)
    }
}

/// The rows of about `size` of the `count` particles, spread evenly and out of step with any lattice.
pub(super) fn sample(bodies: &Table, awake: usize, count: usize, size: usize) -> impl Iterator<Item = usize> {
    let stride = count.div_ceil(size).max(1);
    let within =
        move |index: usize| (u64::from((index as u32).wrapping_mul(0x9E37_79B9)) * stride as u64) >> 32;
    let rows = (0..awake.div_ceil(stride)).map(move |index| index * stride + within(index) as usize);
    rows.filter(move |&row| row < awake && is_particle(bodies, row))
}
