//! Pairs of parts that may touch, queued by the kernel that they need and run one in each lane.

use bytemuck::Zeroable;

use super::contact::{PartContact, Touch};
use super::kernels;
use super::placed::Placed;
use super::time_of_impact::Horizon;
use crate::math::{Level, MOST_LANES, Vector, prefetch, set_bits, with_widest_simd};

/// The most steps of Newton's method. Nearly all pairs take none or one.
const MAX_TRIES: u32 = 16;

/// Two parts, by their places in a list.
pub type Candidate = [u32; 2];

/// A look at two parts, after a `share` of their way.
#[derive(Clone, Copy)]
struct Attempt {
    places: Candidate,
    share: f32,
    tries: u32,
}

#[derive(Default)]
pub struct Candidates {
    /// By whether one part is a ball, and by whether one has more than four corners.
    queues: [[Vec<Attempt>; 2]; 2],
    /// How many have been collided.
    pub count: usize,
}

impl Candidates {
    #[inline(always)]
    pub fn push(&mut self, parts: &[Placed], places: Candidate) {
        let (a, b) = (parts[places[0] as usize].stance.corners, parts[places[1] as usize].stance.corners);
        let queue =
            &mut self.queues[usize::from((a == 1.0) | (b == 1.0))][usize::from((a > 4.0) | (b > 4.0))];
        queue.push(Attempt { places, share: 0.0, tries: 0 });
    }

    /// Adds the contacts of those that may touch to `found`.
    pub fn collide(&mut self, parts: &[Placed], horizon: Horizon, found: &mut Vec<PartContact>) {
        let kernels = [drain::<4, false>, drain::<8, false>, drain::<4, true>, drain::<8, true>];
        for (queue, kernel) in self.queues.as_flattened_mut().iter_mut().zip(kernels) {
            if !queue.is_empty() {
                self.count += queue.len();
                kernel(queue, parts, horizon, found);
            }
        }
    }
}

/// Empties a queue through its kernel, and adds the pairs that may touch to `found`.
fn drain<const N: usize, const WITH_BALL: bool>(
    queue: &mut Vec<Attempt>,
    parts: &[Placed],
    horizon: Horizon,
    found: &mut Vec<PartContact>,
) {
    with_widest_simd!(
        level,
        [queue, found],
        in_lanes::<N, WITH_BALL, _>(level, queue, parts, horizon, found)
    );
}

/// A pair that needs another look goes to the back of the queue, so that no other lane waits for it.
#[inline(always)]
fn in_lanes<const N: usize, const WITH_BALL: bool, L: Vector>(
    level: Level<L>,
    queue: &mut Vec<Attempt>,
    parts: &[Placed],
    horizon: Horizon,
    contacts: &mut Vec<PartContact>,
) {
    let (mut sides, mut touches) = ([[&parts[0]; MOST_LANES]; 2], [Touch::zeroed(); MOST_LANES]);
    let (mut shares, mut first) = ([0.0; MOST_LANES], 0);
    while first < queue.len() {
        // The list was last written a slice ago, and has left the cache.
        prefetch(contacts, contacts.len(), L::LANES * size_of::<PartContact>());
        let count = L::LANES.min(queue.len() - first);
        for lane in 0..L::LANES {
            let Attempt { places: [a, b], share, .. } = queue[first + lane.min(count - 1)];
            (sides[0][lane], sides[1][lane], shares[lane]) = (&parts[a as usize], &parts[b as usize], share);
        }
        let mut verdicts =
            kernels::collide::<N, WITH_BALL, L>(level, &sides, horizon, &mut shares, &mut touches);
        let live = (1 << count) - 1;
        for lane in set_bits(verdicts.are_early & live) {
            let Attempt { places, tries, .. } = queue[first + lane];
            if tries < MAX_TRIES {
                verdicts.may_touch &= !(1 << lane);
                queue.push(Attempt { places, share: shares[lane], tries: tries + 1 });
            }
        }
        contacts.reserve((verdicts.may_touch & live).count_ones() as usize);
        for lane in set_bits(verdicts.may_touch & live) {
            let (a, b) = (sides[0][lane], sides[1][lane]);
            contacts.push(PartContact {
                rows: [a.row, b.row],
                ids: [a.id, b.id],
                parts: [a.index, b.index],
                places: queue[first + lane].places,
                amendment: 0,
                is_brisk: verdicts.are_brisk >> lane & 1 == 1,
                touch: touches[lane],
            });
        }
        first += count;
    }
    queue.clear();
}
