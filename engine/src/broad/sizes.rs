//! Size classes. Each has a grid of its own, with cells that suit it.

use std::ops::Range;

use arrayvec::ArrayVec;
use glam::Vec2;

use super::levels::Paths;
use super::sample;
use crate::bodies::Table;
use crate::math::{Level, Simd, Vec2s, WIDTH, with_best_simd};
use crate::parallel;
use crate::tuning::{CELL_TRAVEL, CHUNK, GRID_SIZE_RATIO, SKIN};

/// The most classes. Each spans up to twelve to one.
pub const MOST_CLASSES: usize = 5;

/// One thing for each class.
pub type Classes<T = Class> = ArrayVec<T, MOST_CLASSES>;

/// The radii above `least`, and up to `most`.
#[derive(Clone, Copy, Debug)]
pub struct Class {
    least: f32,
    pub most: f32,
}

/// What the bodies of a class need of its grid.
#[derive(Clone, Copy)]
pub struct Sizes {
    pub smallest: f32,
    pub largest: f32,
    pub cell: f32,
    /// The furthest that one is from the middle of its path, seen from the drift.
    pub travel: f32,
}

impl Class {
    /// The classes for a sample of radii, largest first. There is always one. Sizes that are rare get
    /// none, and such bodies are loose.
    pub fn of_sample(radii: impl Iterator<Item = f32>) -> Classes {
        let (mut radii, mut classes) = (sample::sorted(radii), Classes::new());
        while classes.len() < MOST_CLASSES {
            // The sample may have missed slightly larger ones.
            let most = 1.3 * best_radius(&radii);
            let class = Self { least: most / (1.3 * GRID_SIZE_RATIO), most };
            let before = radii.len();
            radii.retain(|&radius| !class.holds(radius));
            if !classes.is_empty() && before - radii.len() < 2 {
                break;
            }
            classes.push(class);
        }
        // Where two overlap, the one that was chosen first has its way.
        for later in 1..classes.len() {
            for earlier in 0..later {
                let (first, second) = (classes[earlier], &mut classes[later]);
                if second.most > first.most {
                    second.least = second.least.max(first.most);
                } else {
                    second.most = second.most.min(first.least);
                }
            }
        }
        classes.sort_by(|a, b| b.most.total_cmp(&a.most));
        for index in 1..classes.len() {
            // The sample may have missed those in a narrow gap.
            let above = classes[index - 1].least;
            classes[index].most = if above < 2.0 * classes[index].most { above } else { classes[index].most };
        }
        classes
    }

    pub fn holds(&self, radius: f32) -> bool {
        radius > self.least && radius <= self.most
    }

    /// The mask of the radii that it holds.
    #[inline(always)]
    pub fn holds_lanes<L: Simd>(&self, radius: L) -> L {
        radius.simd_gt(L::splat(self.least)) & radius.simd_le(L::splat(self.most))
    }

    /// The sizes of its members among the first `count` bodies. The largest is [swollen](super::swell).
    pub fn measure(self, bodies: &Table, count: usize, paths: Paths, swell: f32) -> Sizes {
        let Paths { drift, half_time, most_travel } = paths;
        let measure_chunk = |chunk: usize| {
            with_best_simd!(
                level,
                [],
                self.extremes(level, bodies, chunk * CHUNK..count.min((chunk + 1) * CHUNK), drift)
            )
        };
        let [smallest, largest, fastest] = parallel::map(0..count.div_ceil(CHUNK), measure_chunk)
            .iter()
            .fold([-self.most, 0.0, 0.0], |a, b| std::array::from_fn(|index| a[index].max(b[index])));
        let largest = largest * swell;
        // In whole notches, since any change of the cell regroups the lines far from the origin.
        let (notch, travel) = (CELL_TRAVEL / 8.0, fastest.sqrt() * half_time);
        let reach = largest * (1.0 + SKIN + ((travel / largest).min(most_travel) / notch).ceil() * notch);
        Sizes { smallest: -smallest, largest, travel, cell: if reach > 0.0 { 2.0 * reach } else { 1.0 } }
    }

    /// Over its members among some rows: the most of minus the radius, of the radius, and of the squared speed.
    #[inline(always)]
    fn extremes<L: Simd>(self, _: Level<L>, bodies: &Table, rows: Range<usize>, drift: Vec2) -> [f32; 3] {
        let (mut smallest, mut largest, mut fastest) = (L::splat(self.most), L::zero(), L::zero());
        for start in rows.step_by(WIDTH) {
            let radius = L::from(bodies.solid_radii(start));
            let fits = self.holds_lanes(radius);
            smallest = fits.select(radius, smallest).lesser(smallest);
            largest = (fits & radius).greater(largest);
            fastest = (fits & (bodies.velocities(start).to() - Vec2s::all(drift)).length_squared())
                .greater(fastest);
        }
        [(-smallest).largest(), largest.largest(), fastest.largest()]
    }
}

/// The largest radius that one grid should hold, from a sorted sample.
///
/// Large cells make small bodies test many neighbours, and a body left out of the grid costs about
/// as much as the smallest one in it. This picks the radius with the least total.
fn best_radius(radii: &[f32]) -> f32 {
    let left_out = GRID_SIZE_RATIO * GRID_SIZE_RATIO;
    let (mut best, mut first, mut inverse_areas) = ((f64::INFINITY, 0.0), 0, 0.0);
    let inverse_area = |radius: f32| 1.0 / (f64::from(radius) * f64::from(radius));
    for (last, &radius) in radii.iter().enumerate() {
        inverse_areas += inverse_area(radius);
        while radii[first] * GRID_SIZE_RATIO < radius {
            inverse_areas -= inverse_area(radii[first]);
            first += 1;
        }
        let outside = radii.len() - (last + 1 - first);
        let cost = inverse_areas / inverse_area(radius) + outside as f64 * f64::from(left_out);
        if cost < best.0 {
            best = (cost, radius);
        }
    }
    best.1
}
