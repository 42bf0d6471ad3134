//! Fixed steps from frames of any length.

use glam::Vec2;
use rayon::prelude::*;

use super::Instance;
use crate::bodies::BodyId;
use crate::error::{Error, check};
use crate::math::{rotation, wrap_angle};
use crate::tuning::CHUNK;
use crate::world::World;

/// Steps a world at a fixed rate, whatever the frame rate, and gives smooth poses for drawing.
///
/// Drawn poses lie between the last two steps, so they trail the world by up to one step.
///
/// ```
/// # use shingle::*;
/// # let mut world = World::new(Settings::default())?;
/// let (mut driver, mut instances) = (FixedStep::new(1.0 / 60.0)?, Vec::new());
/// // In each frame:
/// let steps = driver.advance(&mut world, 0.04)?;
/// driver.instances(&world, &mut instances);
/// assert_eq!(steps, 2);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct FixedStep {
    dt: f32,
    max_steps: u32,
    /// The time that has passed and is not yet stepped.
    pending: f64,
    dropped: f64,
    /// By slot. Motions rather than old poses, so that a body moved by hand is drawn there at once.
    motions: Vec<Motion>,
}

/// How a body's centre of mass and angle changed in the last step.
#[derive(Clone, Copy, Debug, Default)]
struct Motion {
    id: BodyId,
    travel: Vec2,
    turn: f32,
}

impl FixedStep {
    /// A driver that takes steps of `dt`, and at most 4 for one frame.
    ///
    /// # Errors
    ///
    /// If `dt` is not between 1e-12 and 1e12.
    pub fn new(dt: f32) -> Result<Self, Error> {
        check::that((1e-12..=1e12).contains(&dt), "dt", dt, "between 1e-12 and 1e12")?;
        Ok(Self { dt, max_steps: 4, pending: 0.0, dropped: 0.0, motions: Vec::new() })
    }

    /// The most steps for one frame. The rest of a stall is dropped, so that the world slows down
    /// where it would fall ever further behind.
    #[must_use]
    pub fn max_steps(self, max_steps: u32) -> Self {
        Self { max_steps, ..self }
    }

    /// The length of a step.
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// How far the present lies from the last step to the next, from 0 to 1.
    pub fn alpha(&self) -> f32 {
        (self.pending / f64::from(self.dt)) as f32
    }

    /// All the time that was dropped after stalls.
    pub fn dropped_time(&self) -> f64 {
        self.dropped
    }

    /// Takes the steps that `elapsed` more time makes due, and says how many that was.
    ///
    /// # Errors
    ///
    /// If `elapsed` is negative or not finite, or the world refuses the step.
    pub fn advance(&mut self, world: &mut World, elapsed: f32) -> Result<u32, Error> {
        self.advance_with(world, elapsed, World::step)
    }

    /// As [`advance`](Self::advance), but `step` takes each step: it can apply forces before it
    /// calls [`World::step`], and read events after. An error drops the steps that are left.
    ///
    /// # Errors
    ///
    /// If `elapsed` is negative or not finite, or `step` fails.
    pub fn advance_with(
        &mut self,
        world: &mut World,
        elapsed: f32,
        mut step: impl FnMut(&mut World, f32) -> Result<(), Error>,
    ) -> Result<u32, Error> {
        check::non_negative("elapsed time", elapsed)?;
        let (dt, total) = (f64::from(self.dt), self.pending + f64::from(elapsed));
        self.pending = total % dt;
        let due = ((total - self.pending) / dt).round();
        let steps = (due as u32).min(self.max_steps);
        self.dropped += (due - f64::from(steps)) * dt;
        if steps > 0 {
            self.motions.clear();
            (1..steps).try_for_each(|_| step(world, self.dt))?;
            self.note_poses(world);
            let origin = world.origin;
            step(world, self.dt).inspect_err(|_| self.motions.clear())?;
            self.note_motions(world, (world.origin - origin).as_vec2());
        }
        Ok(steps)
    }

    fn note_poses(&mut self, world: &World) {
        self.motions.resize(world.store.slots.generations.len(), Motion::default());
        for table in [&world.store.dynamic, &world.store.obstacles] {
            for (row, &id) in table.id.iter().enumerate() {
                self.motions[id.index()] = Motion { id, travel: table.position(row), turn: table.angle[row] };
            }
        }
    }

    /// Turns the poses from before the step into the changes since. The origin has moved by `shift`.
    fn note_motions(&mut self, world: &World, shift: Vec2) {
        let (wrap, dt) = (world.settings.wrap(), self.dt);
        self.motions.par_iter_mut().with_min_len(CHUNK).for_each(|motion| {
            let Ok(body) = world.body(motion.id) else { return *motion = Motion::default() };
            // The spin tells how many whole turns the two angles hide.
            let expected = body.angular_velocity() * dt;
            motion.turn = expected + wrap_angle(body.angle() - motion.turn - expected);
            motion.travel = wrap.shortest(body.center_of_mass() - (motion.travel - shift));
        });
    }

    /// A body's position and angle, for drawing now.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn pose(&self, world: &World, id: BodyId) -> Result<(Vec2, f32), Error> {
        let body = world.body(id)?;
        Ok(self.rewound(id, body.position(), body.angle(), body.center_of_mass()))
    }

    /// As [`World::instances`], with each [`pose`](Self::pose) for drawing now.
    pub fn instances(&self, world: &World, buffer: &mut Vec<Instance>) {
        world.instances(buffer);
        let dynamic = &world.store.dynamic;
        buffer.par_iter_mut().enumerate().with_min_len(CHUNK).for_each(|(row, body)| {
            let pivot = if row < dynamic.len() { dynamic.position(row) } else { body.position };
            (body.position, body.angle) = self.rewound(body.id, body.position, body.angle, pivot);
        });
    }

    #[inline]
    fn rewound(&self, id: BodyId, position: Vec2, angle: f32, pivot: Vec2) -> (Vec2, f32) {
        let Some(motion) = self.motions.get(id.index()).filter(|motion| motion.id == id) else {
            return (position, angle);
        };
        let back = self.alpha() - 1.0;
        let arm = match position - pivot {
            Vec2::ZERO => Vec2::ZERO,
            arm => rotation(back * motion.turn).rotate(arm),
        };
        (pivot + back * motion.travel + arm, wrap_angle(angle + back * motion.turn))
    }
}
