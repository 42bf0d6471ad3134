//! How often the forces must be evaluated: for the bodies' speed, their acceleration, and their
//! fastest vibration.

use glam::Vec2;
use rayon::prelude::*;
use wide::u32x8;

use super::matrix::Matrix;
use super::members::Members;
use super::sites::{Sites, dynamic_eight};
use super::strays::{Stray, keep_closing_speeds};
use super::tuning::*;
use crate::broad::crowd;
use crate::math::{
    Aabb, LaneOps, Lanes, Record, Records, Vec2s, WIDTH, lanes_of, sample_rows, with_best_simd,
};
use crate::neighbours::{List, Lists};
use crate::pace::{Need, Rule};
use crate::parallel;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Pace {
    /// The longest time between evaluations, or zero before the first.
    interval: f32,
    /// The longest slice for the sake of contacts.
    slice: f32,
    /// The speed of the fastest member against the others.
    pub speed: f32,
}

impl Pace {
    pub fn need(&self) -> Need {
        let slice = self.slice.min(EVALUATIONS_PER_SLICE * self.interval);
        if self.interval > 0.0 {
            Need { slice, substep: self.interval, rules: [Rule::PairForce; 2] }
        } else {
            Need::NONE
        }
    }

    /// Follows what the members ask for now. A `step` is as long as any interval can be.
    pub fn follow(&mut self, survey: Survey, step: f32) {
        let rates = survey.rates();
        let mean = |[sum, weight]: [f64; 2]| if weight > 0.0 { (sum / weight) as f32 } else { 0.0 };
        let squares = [
            rates.travel,
            mean(rates.typical_travel) / (TYPICAL_TRAVEL * TYPICAL_TRAVEL),
            rates.acceleration / ACCELERATED_TRAVEL,
            rates.vibration / (PHASE[1] * PHASE[1]),
            mean(rates.typical_vibration).max(rates.foreseen_vibration) / (PHASE[0] * PHASE[0]),
            (rates.damping / DAMPING) * (rates.damping / DAMPING),
        ];
        let wanted = (1.0 / squares.into_iter().fold(0.0, f32::max).sqrt()).clamp(1e-9 * step, SPARE * step);
        self.interval = match self.interval {
            interval if interval == 0.0 || wanted < interval => wanted,
            interval => (wanted / SPARE).min(interval * EASING).max(interval).max(wanted / (SPARE * SPARE)),
        };
        self.slice = (2.0 * UNFORESEEN_TRAVEL / rates.solid_acceleration).sqrt().max(self.interval);
        self.speed = rates.speed.sqrt();
    }
}

/// The largest of each among some members, or a sum and its weight. Rates are squared.
#[derive(Clone, Copy, Default)]
struct Rates<Most = f32, Sum = f64> {
    speed: Most,
    /// Speed, and acceleration, over the most travel.
    travel: Most,
    acceleration: Most,
    /// The travel of those that [leave](Survey::are_leaving), which is in no other rate.
    leaving: Most,
    /// Weighted by itself.
    typical_travel: [Sum; 2],
    /// Angular frequencies, from the stiffness that there is and from that of the laws.
    vibration: Most,
    foreseen_vibration: Most,
    typical_vibration: [Sum; 2],
    /// Not squared.
    damping: Most,
    /// Over the radius.
    solid_acceleration: Most,
}

impl<Most: Copy, Sum: Copy> Rates<Most, Sum> {
    #[inline(always)]
    fn with<A: Copy, B: Copy>(
        self,
        other: Rates<A, B>,
        most: impl Fn(Most, A) -> Most,
        sum: impl Fn(Sum, B) -> Sum,
    ) -> Self {
        let both = |own: [Sum; 2], other: [B; 2]| [sum(own[0], other[0]), sum(own[1], other[1])];
        Self {
            speed: most(self.speed, other.speed),
            travel: most(self.travel, other.travel),
            acceleration: most(self.acceleration, other.acceleration),
            leaving: most(self.leaving, other.leaving),
            typical_travel: both(self.typical_travel, other.typical_travel),
            vibration: most(self.vibration, other.vibration),
            foreseen_vibration: most(self.foreseen_vibration, other.foreseen_vibration),
            typical_vibration: both(self.typical_vibration, other.typical_vibration),
            damping: most(self.damping, other.damping),
            solid_acceleration: most(self.solid_acceleration, other.solid_acceleration),
        }
    }
}

/// What the pace is measured from.
#[derive(Clone, Copy)]
pub(super) struct Survey<'a> {
    pub sites: Sites<'a>,
    pub matrix: &'a Matrix,
    pub members: &'a Members,
    pub patches: &'a [Lists],
    /// Force, stiffness and damping, by slot.
    pub forces: &'a [Record],
}

impl Survey<'_> {
    fn rates(&self) -> Rates {
        let sample = sample_rows(self.members.len());
        let drift = crowd(sample.clone().map(|slot| self.sites.velocity(self.members.rows[slot]))).center();
        let Aabb { min, max } = crowd(sample.map(|slot| self.members.anchor(slot)));
        let wraps = self.sites.wrap.period.cmpgt(Vec2::ZERO);
        let area =
            Aabb { min: Vec2::select(wraps, Vec2::MIN, min), max: Vec2::select(wraps, Vec2::MAX, max) };
        let patches = parallel::map(self.patches.par_iter().enumerate(), |(index, patch)| {
            with_best_simd!(_, [], {
                let mut rates = Rates::default();
                for (list, start) in patch.lists().zip((index * PATCH..).step_by(WIDTH)) {
                    let eight = self.of_block(start, &list, drift, area);
                    rates = rates.with(eight, |most: Lanes, it| it.greater(most), |sum: Lanes, it| sum + it);
                }
                rates
            })
        });
        let total = |sum: f64, lanes: Lanes| sum + lanes.to_array().map(f64::from).iter().sum::<f64>();
        let mut rates = patches
            .iter()
            .copied()
            .fold(Rates::default(), |all: Rates, it| all.with(it, |most, it| most.max(it.largest()), total));
        if rates.leaving > rates.travel {
            rates.travel = rates.travel.max(self.travel_of_strays(drift, area));
        }
        rates
    }

    fn travel_of_strays(&self, drift: Vec2, area: Aabb) -> f32 {
        let Self { sites, matrix, members, .. } = *self;
        let places = (0..members.len()).map(|slot| (slot, members.anchor(slot)));
        let mut strays: Vec<Stray> = places
            .filter(|&(_, place)| place.max(area.min).min(area.max) != place)
            .map(|(slot, place)| Stray { slot, place, velocity: sites.velocity(members.rows[slot]) - drift })
            .collect();
        keep_closing_speeds(&mut strays, area);
        let demand = |slot: usize| matrix.demands[matrix.cutoffs.class_of(members.species[slot])];
        strays
            .iter()
            .map(|it| (it.velocity * demand(it.slot).per_travel).length_squared())
            .fold(0.0, f32::max)
    }

    #[inline(always)]
    fn of_block(&self, start: usize, list: &List, drift: Vec2, area: Aabb) -> Rates<Lanes, Lanes> {
        let Self { sites: Sites { bodies, wrap, .. }, matrix, members, .. } = *self;
        let rows = &members.rows[start..members.len().min(start + WIDTH)];
        let [inverse_mass, radius] = match dynamic_eight(rows) {
            Some(rows) => rows.read([&bodies.inverse_mass, &bodies.radius]).map(Lanes::from_array),
            None => [&bodies.inverse_mass, &bodies.radius].map(|column| {
                lanes_of(|lane| {
                    rows.get(lane).and_then(|&row| column.get(row as usize)).map_or(0.0, |&it| it)
                })
            }),
        };
        let [per_travel, stiffness] = match matrix.demands[..] {
            [all] => [Lanes::splat(all.per_travel), Lanes::splat(all.stiffness)],
            _ => {
                let species = |lane: usize| members.species[start + lane.min(rows.len() - 1)];
                let demands: [_; WIDTH] =
                    std::array::from_fn(|lane| matrix.demands[matrix.cutoffs.class_of(species(lane))]);
                [lanes_of(|lane| demands[lane].per_travel), lanes_of(|lane| demands[lane].stiffness)]
            }
        };

        let is_live = lanes_of(|lane| f32::from(lane < rows.len()));
        let velocity = (self.sites.velocities(rows) - Vec2s::splat(drift)) * is_live;
        let can_leave = wrap.period.min_element() == 0.0;
        let are_leaving = if can_leave { self.are_leaving(start, list, velocity, area) } else { Lanes::ZERO };
        let speed = !are_leaving & velocity.length_squared();
        let sums = <Records>::from_array(self.forces.as_chunks().0[start / WIDTH]);
        let (travel, acceleration) = (speed * per_travel * per_travel, (sums.linear * inverse_mass).length());
        // A neighbour moves too, which doubles each of these.
        let twice = inverse_mass * 2.0;
        let vibration = sums.angular * twice;
        Rates {
            speed,
            travel,
            acceleration: acceleration * per_travel,
            leaving: are_leaving & (velocity.length_squared() * per_travel * per_travel),
            typical_travel: [travel * travel, travel],
            vibration,
            foreseen_vibration: stiffness * twice,
            typical_vibration: [vibration, vibration.simd_gt(Lanes::ZERO) & Lanes::ONE],
            damping: sums.inverse * twice,
            solid_acceleration: acceleration * radius.inverse_or_zero(),
        }
    }

    /// The mask of those with no neighbours that leave the crowd's `area` behind.
    #[inline(always)]
    fn are_leaving(&self, start: usize, list: &List, velocity: Vec2s, area: Aabb) -> Lanes {
        let own = u32x8::from_array(std::array::from_fn(|lane| (start + lane) as u32));
        let (places, are_alone) =
            (Vec2s::load(&self.members.x, &self.members.y, start), list.others[0].rows().simd_eq(own));
        let outwards = |at: Lanes, axis: usize| at - at.within(area.min[axis].into(), area.max[axis].into());
        let outwards = Vec2s { x: outwards(places.x, 0), y: outwards(places.y, 1) };
        outwards.dot(velocity).simd_gt(Lanes::ZERO) & bytemuck::cast::<_, Lanes>(are_alone)
    }
}
