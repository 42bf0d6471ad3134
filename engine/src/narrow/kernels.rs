//! The two kernels, for a pair of parts in each lane: two polygons, and anything with a ball.

use bytemuck::Zeroable;
use glam::Vec2;

use super::contact::{Touch, Touches};
use super::hulls::Hulls;
use super::manifold::Manifolds;
use super::placed::{Placed, Side, Stances};
use super::time_of_impact::{Horizon, Sweeps, Verdicts};
use crate::math::{Bundle, LaneOps, Lanes, Level, MOST_LANES, Pose, Vec2s, Vector, WIDTH, Wrap};
use crate::shape::Convex;

/// Looks at parts with up to `N` corners after these `shares` of their way, which it replaces with those to look
/// at next. If `WITH_BALL`, one of each pair is a ball.
#[inline(always)]
pub fn collide<const N: usize, const WITH_BALL: bool, L: Vector>(
    _: Level<L>,
    [a, b]: &[Side; 2],
    horizon: Horizon,
    shares: &mut [f32; MOST_LANES],
    contacts: &mut [Touch; MOST_LANES],
) -> Verdicts {
    let shares = shares.as_chunks_mut::<WIDTH>().0;
    let share = L::of_lanes(|set| shares[set].into());
    let (touches, next, verdicts) = if WITH_BALL {
        with_ball::<N, L>(a, b, horizon, share)
    } else {
        of_polygons::<N, L>(a, b, horizon, share)
    };
    touches.write(contacts);
    for (set, shares) in shares[..L::EIGHTS].iter_mut().enumerate() {
        *shares = Lanes::part(next, set).to_array();
    }
    verdicts
}

#[inline(always)]
fn of_polygons<const N: usize, L: Vector>(
    a: &Side,
    b: &Side,
    horizon: Horizon,
    share: L,
) -> (Touches<L>, L, Verdicts) {
    let (of_a, of_b) = (Stances::<L>::of(a), Stances::of(b));
    let sweeps = Sweeps::new(&of_a, &of_b, horizon);
    let most = most_corners(of_a.corners.greater(of_b.corners));
    let moved = Stances { origin: of_b.origin + sweeps.offset_after(share), ..of_b };
    let (a, b) = (Hulls::<N, L>::new(a, &of_a, most), Hulls::new(b, &moved, most));
    sweeps.touches(Manifolds::of_polygons(&a, &b, sweeps.flush(), sweeps.far()), share)
}

#[inline(always)]
fn most_corners<L: Vector>(corners: L) -> usize {
    Lanes::part(corners, 0).greater(Lanes::part(corners, L::EIGHTS - 1)).largest() as usize
}

/// Works with the ball second, and turns the contacts round where it was first.
#[inline(always)]
fn with_ball<const N: usize, L: Vector>(
    a: &Side,
    b: &Side,
    horizon: Horizon,
    share: L,
) -> (Touches<L>, L, Verdicts) {
    let (mut part, mut ball) = (*a, *b);
    for lane in 0..L::LANES {
        let is_second = b[lane].stance.corners == 1.0;
        part[lane] = std::hint::select_unpredictable(is_second, a[lane], b[lane]);
        ball[lane] = std::hint::select_unpredictable(is_second, b[lane], a[lane]);
    }
    let (of_part, ball) = (Stances::of(&part), Stances::of(&ball));
    let part = Hulls::<N, L>::new(&part, &of_part, most_corners(of_part.corners));
    let sweeps = Sweeps::new(&of_part, &ball, horizon);
    let manifolds = Manifolds::of_ball(&part, ball.origin + sweeps.offset_after(share), ball.radius);
    let (seen, next, verdicts) = sweeps.touches(manifolds, share);
    let in_order = Stances::<L>::of(b).corners.simd_le(L::one());
    let touches = Touches {
        normal: Vec2s::select(in_order, seen.normal, -seen.normal),
        arms: [Vec2s::select(in_order, seen.arms[0], seen.arms[0] - seen.offset); 2],
        offset: Vec2s::select(in_order, seen.offset, -seen.offset),
        ..seen
    };
    (touches, next, verdicts)
}

/// Where two parts overlap most, with the normal from the first to the second, if they touch.
pub fn overlap(a: &Convex, b: &Convex) -> Option<(Vec2, Vec2)> {
    let mut placed = [a, b].map(|part| Placed::new(part, Pose::IDENTITY));
    // With no thickness, no tolerance applies.
    placed[0].stance.thickness = 0.0;
    let kernel =
        if a.count.min(b.count) == 1 { collide::<8, true, Lanes> } else { collide::<8, false, Lanes> };
    let (sides, mut touches) = (placed.each_ref().map(|it| [it; MOST_LANES]), [Touch::zeroed(); MOST_LANES]);
    kernel(
        Level::PLAIN,
        &sides,
        Horizon::new(Wrap::default(), 0.0, 0.0),
        &mut [0.0; MOST_LANES],
        &mut touches,
    );
    let touch = touches[0];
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
