//! Cleans a user's outline and cuts it into convex pieces.
//!
//! Ears are clipped to give triangles, and neighbours are then merged while they stay convex
//! (Hertel and Mehlhorn). Tests of turning use `f64`, where products of `f32` differences hold.

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::{Convex, Shape};
use crate::error::ShapeFault;
use crate::tuning::MIN_SIZE;

/// A corner whose sine is below this is taken as straight.
const STRAIGHT: f64 = 1e-5;

/// The segments of a chain, without those of no length.
pub fn segments(points: &[Vec2], closed: bool) -> Result<Vec<[Vec2; 2]>, ShapeFault> {
    let mut points = distinct(points, closed);
    if points.len() < if closed { 3 } else { 2 } {
        return Err(ShapeFault::TooFewPoints);
    }
    if closed {
        points.push(points[0]);
    }
    Ok(points.windows(2).map(|ends| [ends[0], ends[1]]).collect())
}

/// Convex polygons that tile the outline, each small enough for one [`Convex`].
pub fn decompose(points: &[Vec2]) -> Result<Vec<Vec<Vec2>>, ShapeFault> {
    let mut ring = distinct(points, true);
    if ring.len() < 3 {
        return Err(ShapeFault::TooFewPoints);
    }
    drop_straight_corners(&mut ring);
    if ring.len() < 3 {
        return Err(ShapeFault::NoArea);
    }
    if crosses_itself(&ring) {
        return Err(ShapeFault::SelfCrossing);
    }
    if ring.windows(2).map(|edge| turn(ring[0], edge[0], edge[1])).sum::<f64>() < 0.0 {
        ring.reverse();
    }
    let pieces = merge(&ring, triangulate(&ring)?).into_iter().filter_map(|piece| {
        let mut corners = piece.iter().map(|&corner| ring[corner]).collect();
        drop_straight_corners(&mut corners);
        (corners.len() >= 3).then_some(corners)
    });
    Some(pieces.collect::<Vec<_>>()).filter(|pieces| !pieces.is_empty()).ok_or(ShapeFault::NoArea)
}

/// The corners of the convex hull, by Andrew's monotone chain. Points that no polygon may have are left for that to refuse.
pub fn hull(mut points: Vec<Vec2>) -> Vec<Vec2> {
    if points.len() < 3 || points.len() > Shape::MAX_PARTS || !points.iter().all(|it| it.is_finite()) {
        return points;
    }
    points.sort_unstable_by(|a, b| (a.x + 0.0).total_cmp(&(b.x + 0.0)).then(a.y.total_cmp(&b.y)));
    let half = |points: &mut dyn Iterator<Item = &Vec2>| {
        let mut corners = Vec::new();
        for &point in points {
            while matches!(corners[..], [.., a, b] if turn(a, b, point) <= 0.0) {
                corners.pop();
            }
            corners.push(point);
        }
        corners.pop();
        corners
    };
    [half(&mut points.iter()), half(&mut points.iter().rev())].concat()
}

fn distinct(points: &[Vec2], closed: bool) -> Vec<Vec2> {
    let same = |a: Vec2, b: Vec2| a.distance(b) < MIN_SIZE.max(1e-6 * a.abs().max_element());
    let mut points = points.to_vec();
    points.dedup_by(|a, b| same(*a, *b));
    while closed && points.len() > 1 && same(points[0], points[points.len() - 1]) {
        points.pop();
    }
    points
}

/// Twice the signed area of a triangle: positive where `a`, `b`, `c` turn from x towards y.
fn turn(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    (b.as_dvec2() - a.as_dvec2()).perp_dot(c.as_dvec2() - b.as_dvec2())
}

/// The item at `index` of a ring, between its two neighbours.
fn corner<T: Copy>(ring: &[T], index: usize) -> [T; 3] {
    [ring.len() - 1, 0, 1].map(|step| ring[(index + step) % ring.len()])
}

fn drop_straight_corners(ring: &mut Vec<Vec2>) {
    let (mut index, mut since_drop) = (0, 0);
    while ring.len() >= 3 && since_drop < ring.len() {
        index %= ring.len();
        let [a, b, c] = corner(ring, index);
        if turn(a, b, c).abs() <= STRAIGHT * f64::from(a.distance(b)) * f64::from(b.distance(c)) {
            ring.remove(index);
            since_drop = 0;
        } else {
            (index, since_drop) = (index + 1, since_drop + 1);
        }
    }
}

fn crosses_itself(ring: &[Vec2]) -> bool {
    let count = ring.len();
    let edge = |index: usize| (ring[index], ring[(index + 1) % count]);
    let meet = |(a, b): (Vec2, Vec2), (c, d): (Vec2, Vec2)| {
        (a.min(b).cmple(c.max(d)) & c.min(d).cmple(a.max(b))).all()
            && turn(a, b, c) * turn(a, b, d) <= 0.0
            && turn(c, d, a) * turn(c, d, b) <= 0.0
    };
    (0..count).any(|i| (i + 2..count - usize::from(i == 0)).any(|j| meet(edge(i), edge(j))))
}

fn triangulate(ring: &[Vec2]) -> Result<Vec<Vec<usize>>, ShapeFault> {
    // The length of the cut that takes off the ear at `index`, or infinity if that is no ear.
    let cut = |left: &[usize], index: usize| {
        let ear = corner(left, index);
        let [a, b, c] = ear.map(|corner| ring[corner]);
        let inside = |p: Vec2| turn(a, b, p) >= 0.0 && turn(b, c, p) >= 0.0 && turn(c, a, p) >= 0.0;
        let clear =
            turn(a, b, c) > 0.0 && !left.iter().any(|other| !ear.contains(other) && inside(ring[*other]));
        if clear { a.distance(c) } else { f32::INFINITY }
    };
    let mut left: Vec<usize> = (0..ring.len()).collect();
    let mut cuts: Vec<f32> = (0..left.len()).map(|index| cut(&left, index)).collect();
    let mut triangles = Vec::new();
    while left.len() > 3 {
        // The shortest cut first, which avoids long slivers.
        let shortest = (0..left.len()).min_by(|&a, &b| cuts[a].total_cmp(&cuts[b]));
        let index = shortest.filter(|&index| cuts[index].is_finite()).ok_or(ShapeFault::SelfCrossing)?;
        triangles.push(corner(&left, index).to_vec());
        left.remove(index);
        cuts.remove(index);
        for neighbour in [index + left.len() - 1, index].map(|index| index % left.len()) {
            cuts[neighbour] = cut(&left, neighbour);
        }
    }
    triangles.push(left);
    Ok(triangles)
}

fn merge(ring: &[Vec2], mut pieces: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
    let edges =
        |piece: &[usize]| (0..piece.len()).map(|i| (piece[i], corner(piece, i)[2])).collect::<Vec<_>>();
    let mut owners = FxHashMap::default();
    for (index, piece) in pieces.iter().enumerate() {
        owners.extend(edges(piece).into_iter().map(|edge| (edge, index)));
    }
    // Each triangle but the last is an ear, cut off from its last corner to its first.
    let cuts: Vec<_> = pieces[..pieces.len() - 1].iter().map(|ear| (ear[2], ear[0])).collect();
    for (from, to) in cuts {
        let (Some(&first), Some(&second)) = (owners.get(&(from, to)), owners.get(&(to, from))) else {
            continue;
        };
        let starting_at = |piece: usize, start: usize| {
            pieces[piece]
                .iter()
                .copied()
                .cycle()
                .skip_while(move |&corner| corner != start)
                .take(pieces[piece].len() - 1)
        };
        let joined: Vec<usize> = starting_at(first, to).chain(starting_at(second, from)).collect();
        let convex = (0..joined.len()).all(|index| {
            let [a, b, c] = corner(&joined, index).map(|corner| ring[corner]);
            turn(a, b, c) >= 0.0
        });
        if convex && joined.len() <= Convex::MAX_POINTS {
            owners.extend(edges(&joined).into_iter().map(|edge| (edge, first)));
            pieces[first] = joined;
            pieces[second].clear();
        }
    }
    pieces.retain(|piece| !piece.is_empty());
    pieces
}
