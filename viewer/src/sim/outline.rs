//! Making a simple polygon of what a hand has drawn.

use anyhow::{Result, ensure};
use shingle::Vec2;

/// How far a side may stray from the drawn line, in pixels.
const TOLERANCE: f32 = 1.5;
/// The least area, in square pixels.
const LEAST_AREA: f32 = 16.0;

/// The corners of the largest loop of a closed line.
pub(super) fn tidied(points: &[Vec2], pixel: f32) -> Result<Vec<Vec2>> {
    let mut corners = simplified(points, TOLERANCE * pixel);
    corners.pop_if(|last| last.distance(points[0]) < TOLERANCE * pixel);
    while let Some(loops) = split_at_crossing(&corners) {
        corners = loops.into_iter().max_by(|a, b| area(a).total_cmp(&area(b))).unwrap_or_default();
    }
    corners.dedup_by(|a, b| a.distance(*b) < 0.1 * pixel);
    ensure!(area(&corners) > LEAST_AREA * pixel * pixel, "That outline holds no area: draw around something");
    Ok(corners)
}

/// Douglas and Peucker's method: keeps the point that is furthest from each side, until all are near.
fn simplified(points: &[Vec2], tolerance: f32) -> Vec<Vec2> {
    let Some(last) = points.len().checked_sub(1) else { return Vec::new() };
    let (mut corners, mut sides) = (vec![points[0]], vec![(0, last)]);
    while let Some((from, to)) = sides.pop() {
        let strays = (from + 1..to).map(|at| (at, distance_to([points[from], points[to]], points[at])));
        match strays.max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((at, distance)) if distance > tolerance => sides.extend([(at, to), (from, at)]),
            _ => corners.push(points[to]),
        }
    }
    corners
}

/// From a segment to a point.
pub(super) fn distance_to([from, to]: [Vec2; 2], point: Vec2) -> f32 {
    let share = (point - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}

/// The two loops that meet where the polygon first crosses itself. Each has fewer corners.
fn split_at_crossing(corners: &[Vec2]) -> Option<[Vec<Vec2>; 2]> {
    let count = corners.len();
    let side = |at: usize| (corners[at], corners[(at + 1) % count] - corners[at]);
    let mut pairs = (0..count).flat_map(|a| (a + 2..count - usize::from(a == 0)).map(move |b| (a, b)));
    pairs.find_map(|(a, b)| {
        let ((start, along), (other, across)) = (side(a), side(b));
        let shares = [across, along].map(|it| (other - start).perp_dot(it) / along.perp_dot(across));
        let crossing = [start + shares[0] * along];
        shares.iter().all(|share| (0.0..=1.0).contains(share)).then(|| {
            [
                [&crossing, &corners[a + 1..=b]].concat(),
                [&corners[..=a], &crossing, &corners[b + 1..]].concat(),
            ]
        })
    })
}

fn area(corners: &[Vec2]) -> f32 {
    let triangles = corners.windows(2).map(|side| (side[0] - corners[0]).perp_dot(side[1] - corners[0]));
    0.5 * triangles.sum::<f32>().abs()
}
