//! Tells a true crowd on one spot, whose search may be cut short, from honest neighbours.

use glam::Vec2;

use crate::bodies::Table;

/// The least that any neighbour counts for, which keeps every search linear.
const LEAST_BULK: f32 = 1.0 / 256.0;

/// How much of the room around a body a neighbour takes, where one ball of the larger size takes 1.
/// Small and thin bodies take little, unless they lie right on top of it.
pub fn bulk(bodies: &Table, row: usize, neighbour: usize, offset: Vec2) -> f32 {
    let disc = |row: usize| std::f32::consts::PI * bodies.radius[row] * bodies.radius[row];
    let area = |row: usize| bodies.geometry(row).map_or(disc(row), |geometry| geometry.area);
    let sizes = (disc(neighbour) / disc(row)).min(1.0);
    let width = 0.25 * area(neighbour) / bodies.radius[neighbour];
    let fill = if offset.length_squared() < width * width { 1.0 } else { area(neighbour) / disc(neighbour) };
    (sizes * fill).clamp(LEAST_BULK, 1.0)
}
