//! Pairs of parts that may touch, queued by the kernel that they need and run eight at a time.

use std::array::from_fn;

use glam::Vec2;

use super::contact::{PartContact, Touch, Touches};
use super::hulls::Hulls;
use super::manifold::Manifolds;
use super::passage::Passages;
use super::placed::{Placed, Stances};
use crate::math::{Lanes, Pose, Vec2s, WIDTH, Wrap, from_lanes, into_lanes, lanes_of, set_bits};
use crate::shape::Convex;

/// Two parts, by their places in a list.
type Candidate = [u32; 2];

/// One side of eight pairs.
type Side<'a> = [&'a Placed<'a>; WIDTH];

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

#[inline(always)]
fn stances(side: &Side) -> Stances {
    into_lanes(from_fn(|lane| &side[lane].stance))
}

#[inline(always)]
fn hulls<const N: usize>(side: &Side, stances: &Stances) -> Hulls<N> {
    Hulls::new(from_fn(|lane| side[lane].core), stances)
}

fn of_polygons<const N: usize>(a: &Side, b: &Side, wrap: Wrap, dt: f32) -> (Touches, u32) {
    let (of_a, of_b) = (stances(a), stances(b));
    let (a, b, passages) = (hulls::<N>(a, &of_a), hulls(b, &of_b), Passages::new(&of_a, &of_b, wrap, dt));
    passages.touches(
        #[inline(always)]
        |offset| Manifolds::of_polygons(&a, &b.moved(offset), passages.flush(), passages.far()),
    )
}

/// Works with the ball second, and turns the contacts round where it was first.
fn with_ball<const N: usize>(a: &Side, b: &Side, wrap: Wrap, dt: f32) -> (Touches, u32) {
    let pick = |lane: usize, yes, no| std::hint::select_unpredictable(b[lane].stance.corners == 1.0, yes, no);
    let (part, ball): (Side, Side) =
        (from_fn(|lane| pick(lane, a[lane], b[lane])), from_fn(|lane| pick(lane, b[lane], a[lane])));
    let (of_part, ball) = (stances(&part), stances(&ball));
    let part = hulls::<N>(&part, &of_part);
    let (seen, mask) = Passages::new(&of_part, &ball, wrap, dt).touches(
        #[inline(always)]
        |offset| Manifolds::of_ball(&part, ball.origin + offset, ball.radius),
    );
    let in_order = lanes_of(|lane| b[lane].stance.corners).simd_eq(Lanes::ONE);
    let touches = Touches {
        normal: Vec2s::select(in_order, seen.normal, -seen.normal),
        arms: [Vec2s::select(in_order, seen.arms[0], seen.arms[0] - seen.offset); 2],
        offset: Vec2s::select(in_order, seen.offset, -seen.offset),
        ..seen
    };
    (touches, mask)
}

/// Where two parts overlap most, with the normal from the first to the second, if they touch.
pub fn overlap(a: &Convex, b: &Convex) -> Option<(Vec2, Vec2)> {
    let mut placed = [a, b].map(|part| Placed::new(part, Pose::IDENTITY));
    // With no thickness, no tolerance applies.
    placed[0].stance.thickness = 0.0;
    let kernel = if a.count.min(b.count) == 1 { with_ball::<8> } else { of_polygons::<8> };
    let (touches, _) = kernel(&[&placed[0]; WIDTH], &[&placed[1]; WIDTH], Wrap::default(), 0.0);
    let [touch, ..]: [Touch; WIDTH] = from_lanes(&touches);
    (touch.gap() <= 0.0).then(|| (touch.arms[usize::from(touch.gaps[1] < touch.gaps[0])], touch.normal))
}
