//! Which bodies come near which obstacles?
//!
//! Consecutive rows lie close together, so a tree is asked once for a whole run of them. The few
//! parts that it names are then tested against eight rows at a time.

use std::ops::Range;

use glam::Vec2;

use super::obstacles::{ObstaclePart, PartTree};
use crate::math::{
    Aabb, Aabbs, Lanes, Level, Scratch, Simd, Vec2s, WIDTH, lanes_of, set_bits, with_best_simd,
};

/// The longest run, in eights of rows: one for each bit of a mask.
const RUN: usize = u64::BITS as usize;

/// The most parts that a run is tested against. With more about, it is halved.
const SHORTLIST: usize = 8;

/// The centres and radii of eight discs, each of which holds a body all along its way.
type Reaches = (Vec2s, Lanes);

/// Hands `found` each of `rows` with each part that it may touch.
/// `paths` gives the positions, the radii and the travel of the eight rows from one on.
#[inline(always)]
pub fn parts_near<'a>(
    trees: &[&'a PartTree],
    rows: Range<usize>,
    paths: &impl Fn(usize) -> (Vec2s, Lanes, Vec2s),
    mut found: impl FnMut(usize, &'a ObstaclePart),
) {
    let trees = || trees.iter().filter(|tree| !tree.parts.is_empty());
    if trees().next().is_none() {
        return;
    }
    let mut discs = Scratch::filled(Reaches::default(), RUN.min(rows.len().div_ceil(WIDTH)));
    for first in rows.clone().step_by(RUN * WIDTH) {
        let count = (rows.end - first).min(RUN * WIDTH);
        let discs = &mut discs[..count.div_ceil(WIDTH)];
        let lent = &mut *discs;
        with_best_simd!(level, [lent], enclose(level, lent, first, paths));
        if let Some((_, radius)) = discs.get_mut(count / WIDTH) {
            *radius += lanes_of(|lane| if lane < count % WIDTH { 0.0 } else { f32::NAN });
        }
        let area = bounds(discs);
        trees().for_each(|tree| Search { tree, paths, found: &mut found }.run(area, first, discs));
    }
}

/// Finds the discs of the rows from `first`.
#[inline(always)]
fn enclose<L: Simd>(
    _: Level<L>,
    discs: &mut [Reaches],
    first: usize,
    paths: &impl Fn(usize) -> (Vec2s, Lanes, Vec2s),
) {
    for (discs, start) in discs.iter_mut().zip((first..).step_by(WIDTH)) {
        let (position, radius, travel) = (*paths)(start);
        let half = travel.to::<L>() * 0.5;
        *discs = ((position.to() + half).eight(0), (L::from(radius) + half.length()).into());
    }
}

struct Search<'a, 'b> {
    tree: &'a PartTree,
    paths: &'b dyn Fn(usize) -> (Vec2s, Lanes, Vec2s),
    found: &'b mut dyn FnMut(usize, &'a ObstaclePart),
}

impl Search<'_, '_> {
    /// Searches for the rows from `first`, whose discs lie in `area`.
    fn run(&mut self, area: Aabb, first: usize, discs: &[Reaches]) {
        if self.tree.tree.overlapping(area).nth(SHORTLIST).is_none() {
            self.test_shortlist(area, first, discs);
        } else if let [(center, reach)] = *discs {
            // These eight are far apart, or fast, or among fine detail, so each asks for itself.
            let (position, radius, travel) = (self.paths)(first);
            for (item, lanes) in
                self.tree.tree.overlapping_lanes(Aabbs::swept_discs(position, radius, travel))
            {
                let part = &self.tree.parts[item];
                set_bits(lanes & part.near(center, reach)).for_each(|lane| (self.found)(first + lane, part));
            }
        } else {
            let (front, back) = discs.split_at(discs.len() / 2);
            self.run(bounds(front), first, front);
            self.run(bounds(back), first + front.len() * WIDTH, back);
        }
    }

    fn test_shortlist(&mut self, area: Aabb, first: usize, discs: &[Reaches]) {
        let Self { tree, found, .. } = self;
        for part in tree.tree.overlapping(area).map(|item| &tree.parts[item]) {
            // Testing first, and looking after, keeps branches out of the long loop.
            let mut masks = [0; RUN];
            let lent = &mut masks;
            let hit = with_best_simd!(level, [lent], test(level, part, discs, lent));
            for index in set_bits(hit as u32).chain(set_bits((hit >> 32) as u32).map(|bit| bit + 32)) {
                set_bits(masks[index]).for_each(|lane| found(first + index * WIDTH + lane, part));
            }
        }
    }
}

/// Finds the bitmask of each eight discs that are near a part. Returns a bit for each of those that has any.
#[inline(always)]
fn test<L: Simd>(_: Level<L>, part: &ObstaclePart, discs: &[Reaches], masks: &mut [u32; RUN]) -> u64 {
    let mut hit = 0;
    for (index, (&(center, radius), mask)) in discs.iter().zip(masks).enumerate() {
        *mask = part.near(center.to::<L>(), radius.into());
        hit |= u64::from(*mask != 0) << index;
    }
    hit
}

/// The box around some discs. Those with a NaN count for nothing.
fn bounds(discs: &[Reaches]) -> Aabb {
    with_best_simd!(level, [], bounds_in(level, discs))
}

#[inline(always)]
fn bounds_in<L: Simd>(_: Level<L>, discs: &[Reaches]) -> Aabb {
    let [mut left, mut down, mut right, mut up] = [L::splat(f32::NEG_INFINITY); 4];
    for &(center, radius) in discs {
        let (center, radius) = (center.to::<L>(), L::from(radius));
        (left, right) = ((radius - center.x).greater(left), (radius + center.x).greater(right));
        (down, up) = ((radius - center.y).greater(down), (radius + center.y).greater(up));
    }
    Aabb { min: -Vec2::new(left.largest(), down.largest()), max: Vec2::new(right.largest(), up.largest()) }
}
