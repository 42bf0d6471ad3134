//! The bodies as the solver sees them, and the passes that touch each body once.

use std::ops::Range;

use bytemuck::cast;
use educe::Educe;
use glam::Vec2;

use super::context::Context;
use crate::forces::Push;
use crate::math::{self, LaneOps, Lanes, Level, Record, Records, Simd, Vec2s, WIDTH, with_best_simd};

/// Three records for each awake body, and spare ones up to a whole number of lanes.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Motions {
    pub velocities: Vec<Record>,
    /// The displacement since the start of the slice, which stays precise far from the origin.
    pub shifts: Vec<Record>,
    gains: Vec<Record>,
}

impl Motions {
    pub fn resize(&mut self, rows: usize) {
        for records in [&mut self.velocities, &mut self.shifts, &mut self.gains] {
            records.resize(rows.next_multiple_of(WIDTH), Record::default());
        }
    }

    pub fn window(&mut self) -> Window<'_> {
        Window::new(0, self.columns())
    }

    pub fn columns(&mut self) -> [&mut [Record]; 3] {
        [&mut self.velocities, &mut self.shifts, &mut self.gains]
    }
}

/// The records of the rows from `start` on, which one task has to itself.
#[derive(Default)]
pub struct Window<'a> {
    pub start: usize,
    pub velocities: &'a mut [Record],
    pub shifts: &'a mut [Record],
    /// Between substeps, the velocity that constraints gave each body in the last one. Adding it
    /// again warm starts them all, with no pass over them. Within a substep, the velocity before
    /// constraints, from which the next gain is found.
    pub gains: &'a mut [Record],
}

impl<'a> Window<'a> {
    pub fn new(start: usize, [velocities, shifts, gains]: [&'a mut [Record]; 3]) -> Self {
        Self { start, velocities, shifts, gains }
    }

    /// Takes up to `rows` rows off the front.
    pub fn split_off(&mut self, rows: usize) -> Window<'a> {
        let rows = rows.min(self.velocities.len());
        let front = |records: &mut &'a mut [Record]| records.split_off_mut(..rows).unwrap_or_default();
        self.start += rows;
        Window {
            start: self.start - rows,
            velocities: front(&mut self.velocities),
            shifts: front(&mut self.shifts),
            gains: front(&mut self.gains),
        }
    }

    /// The same rows, borrowed for a while.
    pub fn reborrow(&mut self) -> Window<'_> {
        Window { start: self.start, velocities: self.velocities, shifts: self.shifts, gains: self.gains }
    }

    fn rows(&self) -> Range<usize> {
        self.start..self.start + self.velocities.len()
    }

    /// Updates the velocities and gains, two bodies at a time.
    #[inline(always)]
    fn each<L: Simd>(
        &mut self,
        _: Level<L>,
        context: &Context,
        update: impl Fn([L; 2], Pushes<L>) -> [L; 2],
    ) {
        let records = in_twos(self.velocities).iter_mut().zip(in_twos(self.gains));
        if let Some(push) = context.pushes.uniform() {
            let pushes = Pushes::new(push, push);
            for (velocities, gains) in records {
                pushes.apply(velocities, gains, &update);
            }
        } else {
            for ((velocities, gains), two) in records.zip(context.pushes.values()[self.start..].chunks(2)) {
                Pushes::new(&two[0], &two[two.len() - 1]).apply(velocities, gains, &update);
            }
        }
    }
}

/// The pushes on two bodies, side by side.
#[derive(Clone, Copy)]
struct Pushes<L> {
    half_kick: L,
    keep: L,
}

impl<L: Simd> Pushes<L> {
    #[inline(always)]
    fn new(first: &Push, second: &Push) -> Self {
        Self { half_kick: L::join(first.half_kick, second.half_kick), keep: L::join(first.keep, second.keep) }
    }

    #[inline(always)]
    fn apply(
        self,
        velocities: &mut [Record; 2],
        gains: &mut [Record; 2],
        update: &impl Fn([L; 2], Self) -> [L; 2],
    ) {
        let [velocity, gain] = update([whole(velocities), whole(gains)], self);
        (*velocities, *gains) = (cast(velocity.into()), cast(gain.into()));
    }
}

#[inline(always)]
fn whole<L: Simd>(two: &[Record; 2]) -> L {
    cast::<_, Lanes>(*two).into()
}

#[inline(always)]
fn in_twos(records: &mut [Record]) -> &mut [[Record; 2]] {
    records.as_chunks_mut().0
}

/// A bound on the speed of any of these bodies against any other.
#[inline(always)]
pub fn speed_spread<L: Simd>(velocities: &[Record]) -> f32 {
    let (mut lowest, mut highest) = ([L::splat(f32::INFINITY); 4], [L::splat(f32::NEG_INFINITY); 4]);
    for &eight in velocities.as_chunks::<WIDTH>().0 {
        for (index, two) in cast::<_, [Lanes; 4]>(eight).into_iter().enumerate() {
            let two = L::from(two);
            (lowest[index], highest[index]) = (two.lesser(lowest[index]), two.greater(highest[index]));
        }
    }
    let [lowest, highest] =
        [lowest, highest].map(|lanes| <Records>::from_array(cast(lanes.map(Into::<Lanes>::into))).linear);
    let spread = |lowest: Lanes, highest: Lanes| highest.largest() + (-lowest).largest();
    Vec2::new(spread(lowest.x, highest.x), spread(lowest.y, highest.y)).length()
}

/// Fills the records from the columns.
pub fn load(window: &mut Window, context: &Context) {
    with_best_simd!(level, [window], load_in(level, window, context));
}

#[inline(always)]
fn load_in<L: Simd>(_: Level<L>, window: &mut Window, context: &Context) {
    let (bodies, starts) = (context.bodies, window.rows().step_by(WIDTH));
    let records = window.velocities.as_chunks_mut().0.iter_mut().zip(window.shifts.as_chunks_mut().0);
    for ((velocities, shifts), start) in records.zip(starts) {
        let (angular, inverse) = (math::load(&bodies.spin, start), math::load(&bodies.inverse_mass, start));
        let linear = bodies.velocities(start).to::<L>();
        *velocities = Records { linear, angular: angular.into(), inverse: inverse.into() }.to_array();
        let inverse = L::from(math::load(&bodies.inverse_inertia, start));
        *shifts = Records { linear: Vec2s::zero(), angular: L::zero(), inverse }.to_array();
    }
    window.gains.fill(Record::default());
}

/// Runs [`Window::each`] at the best [`Level`]. A macro, as a closure cannot be generic over that.
macro_rules! each_body {
    ($window:ident, $context:ident, |$records:pat_param, $push:pat_param| $update:expr) => {
        with_best_simd!(
            level,
            [$window],
            $window.each(
                level,
                $context,
                #[inline(always)]
                |$records, $push| $update
            )
        )
    };
}

/// Gives the first half of a substep's acceleration.
pub fn kick(window: &mut Window, context: &Context) {
    each_body!(window, context, |[velocity, gain], push| [velocity + push.half_kick, gain]);
}

/// Gives the second half, damps, and repeats what constraints did in the last substep.
pub fn warm_start(window: &mut Window, context: &Context) {
    each_body!(window, context, |[velocity, gain], push| {
        let free = (velocity + push.half_kick) * push.keep;
        [free + gain, free]
    });
}

/// Takes a [warm start](warm_start) and a substep's acceleration back off, and keeps the gain in hand.
pub fn rewind(window: &mut Window, context: &Context) {
    each_body!(window, context, |[velocity, free], push| [
        free - push.half_kick - push.half_kick,
        velocity - free
    ]);
}

/// Gives them again. A pass between the two sees only what the bodies came with, and is not repeated.
pub fn replay(window: &mut Window, context: &Context) {
    each_body!(window, context, |[velocity, gain], push| {
        let free = velocity + push.half_kick + push.half_kick;
        [free + gain, free]
    });
}

/// Swaps the velocity before constraints for what they have added, or back. A pass between two
/// swaps counts as no constraint's doing, so it is not repeated.
pub fn swap_gains(window: &mut Window, context: &Context) {
    each_body!(window, context, |[velocity, gain], _| [velocity, velocity - gain]);
}

/// Moves each body for a substep.
pub fn drift(window: &mut Window, context: &Context) {
    #[inline(always)]
    fn by<L: Simd>(_: Level<L>, window: &mut Window, time: Record) {
        let time = L::join(time, time);
        for (shifts, velocities) in in_twos(window.shifts).iter_mut().zip(in_twos(window.velocities)) {
            *shifts = cast((whole::<L>(shifts) + whole::<L>(velocities) * time).into());
        }
    }
    with_best_simd!(
        level,
        [window],
        by(level, window, Record::new(Vec2::splat(context.slice.substep), context.slice.substep))
    );
}

/// Notes what constraints did in this substep, and [kicks](kick) off the next.
pub fn next_substep(window: &mut Window, context: &Context) {
    each_body!(window, context, |[velocity, gain], push| [velocity + push.half_kick, velocity - gain]);
}
