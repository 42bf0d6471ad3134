//! Pairs of parts that may touch, queued by the kernel that they need and run eight at a time.

use std::array::from_fn;

use super::contact::{PartContact, Touch};
use super::kernels::{Side, of_polygons, with_ball};
use super::placed::Placed;
use crate::math::{WIDTH, Wrap, from_lanes, set_bits};

/// Two parts, by their places in a list.
type Candidate = [u32; 2];

#[derive(Default)]
pub struct Candidates {
    /// By whether one part is a ball, and by whether one has more than four corners.
    queues: [[Vec<Candidate>; 2]; 2],
}

impl Candidates {
    #[inline(always)]
    pub fn push(&mut self, parts: &[Placed], candidate: Candidate) {
        let (a, b) =
            (parts[candidate[0] as usize].stance.corners, parts[candidate[1] as usize].stance.corners);
        self.queues[usize::from((a == 1.0) | (b == 1.0))][usize::from((a > 4.0) | (b > 4.0))].push(candidate);
    }

    /// Hands `found` the contacts of those that may touch, each with the place of its second part.
    pub fn collide(
        &mut self,
        parts: &[Placed],
        (wrap, dt): (Wrap, f32),
        mut found: impl FnMut(PartContact, u32),
    ) {
        let kernels = [of_polygons::<4>, of_polygons::<8>, with_ball::<4>, with_ball::<8>];
        for (queue, kernel) in self.queues.as_flattened_mut().iter_mut().zip(kernels) {
            for eight in queue.chunks(WIDTH) {
                let side =
                    |side: usize| from_fn(|lane| &parts[eight[lane.min(eight.len() - 1)][side] as usize]);
                let (a, b): (Side, Side) = (side(0), side(1));
                let (touches, mask) = kernel(&a, &b, wrap, dt);
                let touches: [Touch; WIDTH] = from_lanes(&touches);
                for lane in set_bits(mask & ((1 << eight.len()) - 1)) {
                    let (a, b, touch) = (a[lane], b[lane], touches[lane]);
                    let (rows, ids, parts) = ([a.row, b.row], [a.id, b.id], [a.index, b.index]);
                    found(PartContact { rows, ids, parts, touch }, eight[lane][1]);
                }
            }
            queue.clear();
        }
    }
}
