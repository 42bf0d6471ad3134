//! A few bodies that stand for all when the grid is fitted, so that no outlier decides.

use glam::Vec2;

use crate::bodies::Store;
use crate::math::{Aabb, Scratch, ToScratch, sample_rows};

/// A sample of the awake rows that are solid.
pub fn solid_rows(store: &Store) -> Scratch<usize> {
    let (bodies, count) = (&store.dynamic, store.awake);
    let sampled = sample_rows(count).filter(|&row| bodies.is_solid(row)).scratch();
    if sampled.len() >= count.min(8) {
        return sampled;
    }
    let solid = (0..count).filter(|&row| bodies.is_solid(row)).scratch();
    sample_rows(solid.len()).map(|index| solid[index]).scratch()
}

/// The box that holds nearly all bodies, from a sample of their positions.
pub fn crowd(points: impl Iterator<Item = Vec2> + Clone) -> Aabb {
    let range = |axis: usize| {
        let values = sorted(points.clone().map(|point| point[axis]));
        let trim = values.len() / 30;
        values.get(trim).map_or([0.0; 2], |&low| [low, values[values.len() - 1 - trim]])
    };
    let ([left, right], [bottom, top]) = (range(0), range(1));
    let (min, max) = (Vec2::new(left, bottom), Vec2::new(right, top));
    let margin = 0.12 * max - 0.12 * min;
    Aabb { min: min - margin, max: max + margin }
}

/// The axis along which a sample of positions, in the order of their rows, rises more steadily.
pub fn sorted_axis(points: impl Iterator<Item = Vec2> + Clone) -> usize {
    let rises =
        |axis: usize| points.clone().zip(points.clone().skip(1)).filter(|(a, b)| a[axis] <= b[axis]).count();
    usize::from(rises(1) > rises(0))
}

pub fn sorted(values: impl Iterator<Item = f32>) -> Scratch<f32> {
    let mut values = values.scratch();
    values.sort_unstable_by(f32::total_cmp);
    values
}
