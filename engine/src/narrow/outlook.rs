//! How long the contacts that were just found stay true, and so how long their slice may be.
//!
//! They foresee straight paths. A hit changes a path, and turning bends one. So a slice ends soon
//! after its first hit, and before any bend matters.

use std::ops::Range;

use bytemuck::cast;
use glam::Vec2;

use super::Inputs;
use super::contact::PartContact;
use crate::bodies::{Table, Tangle};
use crate::broad::Pair;
use crate::math::{LaneOps, Lanes, Lookup, Vec2s, WIDTH, pick};
use crate::pace::{Need, Rule};
use crate::tuning::{DEEP_OVERLAP, FOLLOW_THROUGH, MAX_BEND, MAX_FALL, SINKING, STOUT_BEND, SUBSTEP_TRAVEL};

/// The slices and the substeps that hits between these pairs of plain balls call for.
pub fn need_of_balls(pairs: &[Pair], Inputs { store, wrap, step, .. }: Inputs) -> Need {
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
    // Two balls that close by less than that in a whole step need no substeps, as those of the grid have none.
    let need = hits.need();
    if need.substep * FOLLOW_THROUGH > SUBSTEP_TRAVEL * step {
        Need { substep: f32::INFINITY, ..need }
    } else {
        need
    }
}

/// The same for contacts between dynamic bodies, or for those with obstacles.
pub fn need_of_parts(contacts: &[PartContact], with_obstacles: bool, inputs: Inputs) -> Need {
    let (bodies, mut hits, mut turning_rate) = (&inputs.store.dynamic, Hits::default(), 0.0_f32);
    let mut brisk = contacts.iter().filter(|contact| contact.is_brisk).peekable();
    while brisk.peek().is_some() {
        let [mut gaps, mut approaches, mut thicknesses] = [[[1.0; 2]; 4], [[0.0; 2]; 4], [[f32::MAX; 2]; 4]];
        for (index, contact) in brisk.by_ref().take(WIDTH / 2).enumerate() {
            let (touch, rows) =
                (&contact.touch, [contact.rows[0], contact.rows[usize::from(!with_obstacles)]]);
            // No pace would keep apart what was put inside each other.
            if touch.gap() < -DEEP_OVERLAP * touch.thickness && !with_obstacles && is_tangled(bodies, rows) {
                continue;
            }
            let motion = Motion::of(contact, with_obstacles, inputs);
            (gaps[index], thicknesses[index]) = (touch.gaps, [touch.thickness; 2]);
            approaches[index] = if is_wet(bodies, rows) { [0.0; 2] } else { motion.approaches };
            // Most contacts are far from mattering.
            if motion.bending * inputs.dt * inputs.dt > 1.0 {
                turning_rate = turning_rate.max(motion.turning_rate(touch.gap()));
            }
        }
        hits.add(cast(gaps), cast(approaches), cast(thicknesses));
    }
    hits.need().and(Rule::Turning.slices(1.0 / turning_rate))
}

/// Slices in which a body of this `thickness` falls little at this `acceleration`. What rests on an obstacle stands
/// still, and no contact foresees that its neighbours fall.
pub fn need_of_fall(acceleration: f32, thickness: f32) -> Need {
    Rule::Fall.slices((2.0 * MAX_FALL * thickness / acceleration).sqrt())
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

/// The highest rates of slices and of substeps that hits call for, lane by lane. As rates, those of contacts at rest
/// need no care.
#[derive(Default)]
struct Hits {
    slice_rate: Lanes,
    substep_rate: Lanes,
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
    }

    fn need(&self) -> Need {
        Rule::Hit
            .slices(1.0 / self.slice_rate.largest())
            .and(Rule::Hit.substeps(1.0 / self.substep_rate.largest()))
    }
}

/// How the two sides of a contact move against each other.
struct Motion {
    /// Of each point, along the normal.
    approaches: [f32; 2],
    /// The fastest that any of their points can approach.
    most_approach: f32,
    /// The most acceleration that turning gives each side as the other sees it, over how far that may bend the path.
    bending: f32,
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
        let turning = |arm: Vec2| {
            spin_a * arm.perp_dot(touch.normal) - spin_b * (arm - touch.offset).perp_dot(touch.normal)
        };
        let (spins, closing) = ([spin_a.abs(), spin_b.abs()], relative.dot(touch.normal));
        let rims = [spins[0] * bodies.radius[a], spins[1] * lever_b];
        let bending = |side: usize, lever: f32| {
            spins[side] * (rims[side] + 2.0 * relative.abs().max_element())
                / most_bend(touch.thickness, lever)
        };
        Self {
            approaches: [closing + turning(touch.arms[0]), closing + turning(touch.arms[1])],
            most_approach: closing.max(0.0) + rims[0] + rims[1],
            bending: bending(0, bodies.radius[a]) + bending(1, lever_b),
        }
    }

    /// The slice may last until the bend matters, or for as long as nothing could touch.
    fn turning_rate(&self, gap: f32) -> f32 {
        (0.5 * self.bending).sqrt().min(self.most_approach / gap.max(0.0))
    }
}

/// How far a side with this `lever` may bend a contact's path. A stout shape that is nearer than was foreseen only
/// overlaps for a moment, where a slender one may cross.
#[inline(always)]
fn most_bend(thickness: f32, lever: f32) -> f32 {
    thickness * (STOUT_BEND * thickness / lever).max(MAX_BEND)
}
