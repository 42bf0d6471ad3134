//! Pairs of parts that may touch, queued by the kernel that they need and run one in each lane.

use bytemuck::Zeroable;

use super::contact::{PartContact, Touch};
use super::kernels;
use super::placed::Placed;
use super::time_of_impact::Horizon;
use crate::math::{Level, MOST_LANES, Vector, set_bits, with_widest_simd};

/// Two parts, by their places in a list.
pub type Candidate = [u32; 2];

/// Contacts, and the places of their parts.
type Found<'a> = (&'a mut Vec<PartContact>, &'a mut Vec<Candidate>);

#[derive(Default)]
pub struct Candidates {
    /// By whether one part is a ball, and by whether one has more than four corners.
    queues: [[Vec<Candidate>; 2]; 2],
    places: Vec<Candidate>,
    /// How many have been collided.
    pub count: usize,
}

impl Candidates {
    #[inline(always)]
    pub fn push(&mut self, parts: &[Placed], candidate: Candidate) {
        let (a, b) =
            (parts[candidate[0] as usize].stance.corners, parts[candidate[1] as usize].stance.corners);
        self.queues[usize::from((a == 1.0) | (b == 1.0))][usize::from((a > 4.0) | (b > 4.0))].push(candidate);
    }

    /// Adds the contacts of those that may touch to `found`. Returns the places of each one's parts.
    pub fn collide(
        &mut self,
        parts: &[Placed],
        horizon: Horizon,
        found: &mut Vec<PartContact>,
    ) -> &[Candidate] {
        self.places.clear();
        let kernels = [drain::<4, false>, drain::<8, false>, drain::<4, true>, drain::<8, true>];
        for (queue, kernel) in self.queues.as_flattened_mut().iter_mut().zip(kernels) {
            if !queue.is_empty() {
                self.count += queue.len();
                kernel(queue, parts, horizon, (found, &mut self.places));
            }
        }
        &self.places
    }
}

/// Empties a queue through its kernel, and adds the pairs that may touch to `found`.
fn drain<const N: usize, const WITH_BALL: bool>(
    queue: &mut Vec<Candidate>,
    parts: &[Placed],
    horizon: Horizon,
    found: Found,
) {
    with_widest_simd!(level, [found], in_lanes::<N, WITH_BALL, _>(level, queue, parts, horizon, found));
    queue.clear();
}

#[inline(always)]
fn in_lanes<const N: usize, const WITH_BALL: bool, L: Vector>(
    level: Level<L>,
    queue: &[Candidate],
    parts: &[Placed],
    horizon: Horizon,
    (contacts, places): Found,
) {
    let (mut sides, mut touches) = ([[&parts[0]; MOST_LANES]; 2], [Touch::zeroed(); MOST_LANES]);
    for candidates in queue.chunks(L::LANES) {
        for lane in 0..L::LANES {
            let [a, b] = candidates[lane.min(candidates.len() - 1)];
            (sides[0][lane], sides[1][lane]) = (&parts[a as usize], &parts[b as usize]);
        }
        let mask = kernels::collide::<N, WITH_BALL, L>(level, &sides, horizon, &mut touches);
        for lane in set_bits(mask & ((1 << candidates.len()) - 1)) {
            let (a, b, touch) = (sides[0][lane], sides[1][lane], touches[lane]);
            let (rows, ids, parts) = ([a.row, b.row], [a.id, b.id], [a.index, b.index]);
            contacts.push(PartContact { rows, ids, parts, amendment: 0, touch });
            places.push(candidates[lane]);
        }
    }
}
