//! How long the contacts that were just found stay true, and so how long their slice may be.
//!
//! They foresee straight paths. A hit changes a path, and turning bends one. So a slice ends soon
//! after its first hit, and before any bend matters.

use std::ops::Range;

use glam::Vec2;

use super::Inputs;
use super::contact::PartContact;
use super::placed::Placed;
use crate::bodies::{Table, Tangle};
use crate::broad::Pair;
use crate::math::{LaneOps, Lanes, Lookup, Vec2s, WIDTH, pick};
use crate::pace::Need;
use crate::tuning::{DEEP_OVERLAP, FOLLOW_THROUGH, MAX_BEND, MAX_FALL, MAX_TURN, SINKING, SUBSTEP_TRAVEL};

/// The haste of the hastiest contacts. Each is in 1 / time, so that contacts at rest need no care.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outlook {
    slice_rate: f32,
    substep_rate: f32,
    /// The inverse of the least thickness.
    thinness: f32,
    /// The most speed that acceleration gives a body in a step, against an obstacle that it meets.
    speed_per_step: f32,
}

impl Outlook {
    pub fn and(self, other: Self) -> Self {
        Self {
            slice_rate: self.slice_rate.max(other.slice_rate),
            substep_rate: self.substep_rate.max(other.substep_rate),
            thinness: self.thinness.max(other.thinness),
            speed_per_step: self.speed_per_step.max(other.speed_per_step),
        }
    }

    pub fn need(&self, step: f32) -> Need {
        // What rests on an obstacle stands still, while its neighbours fall.
        let falling = (self.speed_per_step / step * self.thinness / (2.0 * MAX_FALL)).sqrt();
        Need { slice: 1.0 / self.slice_rate.max(falling), substep: 1.0 / self.substep_rate }
    }

    /// Of contacts too slow to matter, between bodies this thick.
    pub fn of_still(thickness: f32) -> Self {
        Self { thinness: 1.0 / thickness, ..Self::default() }
    }

    /// Of pairs of plain balls.
    pub fn of_balls(pairs: &[Pair], Inputs { store, wrap, .. }: Inputs) -> Self {
        let (bodies, mut hits) = (&store.dynamic, Hits::default());
        for eight in pairs.chunks(WIDTH) {
            let pair = |lane: usize| eight[lane.min(eight.len() - 1)];
            let [a, b] = [0, 1].map(|side| Lookup::new(std::array::from_fn(|lane| pair(lane)[side])));
            let between = |x, y| Vec2s::pick(x, y, &b) - Vec2s::pick(x, y, &a);
            let offset = wrap.shortest_lanes(between(&bodies.x, &bodies.y));
            let (distance, radii) = (offset.length(), [pick(&bodies.radius, &a), pick(&bodies.radius, &b)]);
            let mut approach = -offset.dot(between(&bodies.velocity_x, &bodies.velocity_y)) / distance;
            if bodies.fluid.uniform() != Some(&None) {
                approach *= crate::math::lanes_of(|lane| f32::from(!is_wet(bodies, pair(lane))));
            }
            hits.add(distance - radii[0] - radii[1], approach, radii[0].lesser(radii[1]));
        }
        hits.outlook()
    }

    /// Of contacts between dynamic bodies, or of those with obstacles.
    pub fn of_parts(contacts: &[PartContact], with_obstacles: bool, inputs: Inputs) -> Self {
        let (bodies, mut hits, mut outlook) = (&inputs.store.dynamic, Hits::default(), Self::default());
        for eight in contacts.chunks(WIDTH) {
            let [mut gaps, mut approaches, mut thicknesses] = [[1.0; WIDTH], [0.0; WIDTH], [f32::MAX; WIDTH]];
            for (lane, contact) in eight.iter().enumerate() {
                let motion = Motion::of(contact, with_obstacles, inputs);
                let rows = [contact.rows[0], contact.rows[usize::from(!with_obstacles)]];
                (gaps[lane], thicknesses[lane]) = (contact.touch.gap(), contact.touch.thickness);
                // No pace would keep apart what was put inside each other.
                if gaps[lane] < -DEEP_OVERLAP * thicknesses[lane]
                    && !with_obstacles
                    && is_tangled(bodies, rows)
                {
                    continue;
                }
                approaches[lane] = if is_wet(bodies, rows) { 0.0 } else { motion.approach };
                // Most contacts are far from mattering.
                if motion.bend * inputs.dt * inputs.dt > 0.5 * MAX_BEND * thicknesses[lane] {
                    let rate = motion.turning_rate(gaps[lane], thicknesses[lane]);
                    outlook.slice_rate = outlook.slice_rate.max(rate);
                }
                if with_obstacles {
                    let push = &inputs.pushes[rows[0] as usize];
                    outlook.speed_per_step = outlook.speed_per_step.max(push.speed_per_step);
                }
            }
            hits.add(gaps.into(), approaches.into(), thicknesses.into());
        }
        outlook.and(hits.outlook())
    }
}

/// Bounds on how some parts move. Where they are low, no contact between those needs a look.
#[derive(Clone, Copy, Default)]
pub struct Extremes {
    /// Of any outline.
    spin: f32,
    /// Of any point.
    speed: f32,
    thinness: f32,
}

impl Extremes {
    pub fn of(parts: &[Placed], bodies: &Table) -> Self {
        let greater = |a: f32, b: f32| if a > b { a } else { b };
        let (mut most, mut thickness) = (Self::default(), f32::INFINITY);
        for Placed { stance, row, .. } in parts {
            // A part that has no margin does not turn, or is a plain ball.
            let is_turning = stance.margin > 0.0;
            let spin = std::hint::select_unpredictable(is_turning, bodies.spin[*row as usize].abs(), 0.0);
            let speed = stance.velocity.abs().element_sum() + spin * bodies.radius[*row as usize];
            (most.spin, most.speed) = (greater(spin, most.spin), greater(speed, most.speed));
            thickness = -greater(-stance.thickness, -thickness);
        }
        Self { thinness: 1.0 / thickness, ..most }
    }

    pub fn thickness(&self) -> f32 {
        1.0 / self.thinness
    }

    pub fn note_spin(&mut self, spin: f32) {
        self.spin = self.spin.max(spin.abs());
    }

    /// Of the contacts between those parts.
    pub fn outlook(&self, contacts: &[PartContact], inputs: Inputs) -> Outlook {
        let turning = Outlook { slice_rate: self.spin / MAX_TURN, ..Outlook::default() };
        if 2.0 * self.speed * inputs.step * self.thinness < SUBSTEP_TRAVEL {
            Outlook { thinness: self.thinness, ..turning }
        } else {
            turning.and(Outlook::of_parts(contacts, false, inputs))
        }
    }
}

/// A bound on the speed of any of these rows against any other. It may count a few rows past them.
pub fn speed_spread(bodies: &Table, rows: Range<usize>) -> f32 {
    let [mut left, mut down, mut right, mut up] = [Lanes::splat(f32::NEG_INFINITY); 4];
    for velocity in rows.step_by(WIDTH).map(|start| bodies.velocities(start)) {
        (left, right) = ((-velocity.x).greater(left), velocity.x.greater(right));
        (down, up) = ((-velocity.y).greater(down), velocity.y.greater(up));
    }
    Vec2::new(left.largest() + right.largest(), down.largest() + up.largest()).length()
}

/// Whether either is fluid, whose own pace covers its hits.
#[inline(always)]
fn is_wet(bodies: &Table, rows: Pair) -> bool {
    rows.iter().any(|&row| bodies.fluid[row as usize].is_some())
}

/// Whether a deep contact between two bodies is part of a tangle.
#[inline(always)]
fn is_tangled(bodies: &Table, rows: Pair) -> bool {
    rows.iter().all(|&row| bodies.tangle[row as usize] >= Tangle::Near)
}

/// The rates that hits call for, with a greatest in each lane.
#[derive(Default)]
struct Hits {
    slice_rate: Lanes,
    substep_rate: Lanes,
    thinness: Lanes,
}

impl Hits {
    /// A slice runs a little past a hit that is near. It stops just short of one that is far, which
    /// then gets short substeps of its own.
    #[inline(always)]
    fn add(&mut self, gap: Lanes, approach: Lanes, thickness: Lanes) {
        let past = gap.within(Lanes::ZERO, thickness) + thickness * FOLLOW_THROUGH;
        let (short, thinness) = (gap - thickness * 0.5, Lanes::ONE / thickness);
        self.slice_rate = (approach / short.greater(past)).greater(self.slice_rate);
        let [depth, haste] = SINKING;
        let sunk = (-gap * thinness - depth).within(Lanes::ZERO, Lanes::ONE);
        let substep_rate = gap.simd_lt(past) & (approach * thinness * (sunk * haste + 1.0 / SUBSTEP_TRAVEL));
        self.substep_rate = substep_rate.greater(self.substep_rate);
        self.thinness = thinness.greater(self.thinness);
    }

    fn outlook(&self) -> Outlook {
        Outlook {
            slice_rate: self.slice_rate.largest(),
            substep_rate: self.substep_rate.largest(),
            thinness: self.thinness.largest(),
            speed_per_step: 0.0,
        }
    }
}

/// How the two sides of a contact move against each other.
struct Motion {
    /// Of the nearer point, along the normal.
    approach: f32,
    /// The fastest that any of their points can approach.
    most_approach: f32,
    /// The most acceleration that turning gives one side, as the other sees it.
    bend: f32,
}

impl Motion {
    #[inline(always)]
    fn of(contact: &PartContact, with_obstacle: bool, Inputs { store, wrap, .. }: Inputs) -> Self {
        let (bodies, touch, [a, b]) = (&store.dynamic, &contact.touch, contact.rows.map(|row| row as usize));
        let (spin_b, velocity_b, lever_b) = if with_obstacle {
            let (obstacles, center) = (&store.obstacles, bodies.position(a) + contact.image(wrap));
            let lever = if obstacles.spin[b] == 0.0 { 0.0 } else { center.distance(obstacles.position(b)) };
            (obstacles.outline_spin(b), obstacles.velocity_at(b, center), lever + bodies.radius[a])
        } else {
            (bodies.outline_spin(b), bodies.velocity(b), bodies.radius[b])
        };
        let (spin_a, relative) = (bodies.outline_spin(a), bodies.velocity(a) - velocity_b);
        let arm = touch.arms[usize::from(touch.gaps[1] < touch.gaps[0])];
        let turning =
            spin_a * arm.perp_dot(touch.normal) - spin_b * (arm - touch.offset).perp_dot(touch.normal);
        let (spins, closing) = ([spin_a.abs(), spin_b.abs()], relative.dot(touch.normal));
        let rims = [spins[0] * bodies.radius[a], spins[1] * lever_b];
        Self {
            approach: closing + turning,
            most_approach: closing.max(0.0) + rims[0] + rims[1],
            bend: spins[0] * rims[0]
                + spins[1] * rims[1]
                + 2.0 * (spins[0] + spins[1]) * relative.abs().max_element(),
        }
    }

    /// The slice may last until the bend matters, or for as long as nothing could touch.
    fn turning_rate(&self, gap: f32, thickness: f32) -> f32 {
        (self.bend / (2.0 * MAX_BEND * thickness)).sqrt().min(self.most_approach / gap.max(0.0))
    }
}
