//! The two kernels, for eight pairs of parts at a time: two polygons, and anything with a ball.
//!
//! Each gives the pairs' contacts, and the bitmask of those that may touch in the step.

use std::array::from_fn;

use glam::Vec2;

use super::contact::{Touch, Touches};
use super::hulls::Hulls;
use super::manifold::Manifolds;
use super::placed::{Placed, Stances};
use super::time_of_impact::Sweeps;
use crate::math::{Lanes, Pose, Vec2s, WIDTH, Wrap, from_lanes, into_lanes, lanes_of};
use crate::shape::Convex;

/// One side of eight pairs.
pub type Side<'a> = [&'a Placed<'a>; WIDTH];

#[inline(always)]
fn stances(side: &Side) -> Stances {
    into_lanes(from_fn(|lane| &side[lane].stance))
}

#[inline(always)]
fn hulls<const N: usize>(side: &Side, stances: &Stances) -> Hulls<N> {
    Hulls::new(from_fn(|lane| side[lane].core), stances)
}

pub fn of_polygons<const N: usize>(a: &Side, b: &Side, wrap: Wrap, dt: f32) -> (Touches, u32) {
    let (of_a, of_b) = (stances(a), stances(b));
    let (a, b, passages) = (hulls::<N>(a, &of_a), hulls(b, &of_b), Sweeps::new(&of_a, &of_b, wrap, dt));
    passages.touches(
        #[inline(always)]
        |offset| Manifolds::of_polygons(&a, &b.moved(offset), passages.flush(), passages.far()),
    )
}

/// Works with the ball second, and turns the contacts round where it was first.
pub fn with_ball<const N: usize>(a: &Side, b: &Side, wrap: Wrap, dt: f32) -> (Touches, u32) {
    let pick = |lane: usize, yes, no| std::hint::select_unpredictable(b[lane].stance.corners == 1.0, yes, no);
    let (part, ball): (Side, Side) =
        (from_fn(|lane| pick(lane, a[lane], b[lane])), from_fn(|lane| pick(lane, b[lane], a[lane])));
    let (of_part, ball) = (stances(&part), stances(&ball));
    let part = hulls::<N>(&part, &of_part);
    let (seen, mask) = Sweeps::new(&of_part, &ball, wrap, dt).touches(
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ball_meets_the_surface_that_a_single_part_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        for corners in (1..=8).cycle().take(800) {
            let corner =
                |index| crate::math::rotation(index as f32 * std::f32::consts::TAU / corners as f32 + 0.3);
            let part = Convex::new(&(0..corners).map(corner).collect::<Vec<_>>(), 0.1);
            let center = Vec2::new(random.f32(), random.f32()) * 4.0 - 2.0;
            let (_, normal) = overlap(&part, &Convex::ball(center, 9.0)).unwrap();
            assert!(normal.distance(part.nearest(center).normal) < 1e-4, "{corners} corners, {center}");
        }
    }
}
