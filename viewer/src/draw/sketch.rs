//! A list of anti-aliased figures, in pixels, that every band paints its share of.

use std::ops::Range;

use rayon::prelude::*;
use shingle::Vec2;
use wide::{f32x8, u32x8};

use super::canvas::{Band, LANES, centres, cover, length, saturate};
use super::{Canvas, Colour};
use crate::Rect;

#[derive(Clone, Debug)]
enum Figure {
    Disc,
    Ring { half_width: f32 },
    Panel { rounding: f32 },
    Path { points: Range<usize>, radius: f32, filled: bool },
}

#[derive(Clone, Debug)]
struct Mark {
    bounds: Rect,
    colour: Colour,
    figure: Figure,
}

/// Figures in the order that they are painted. Those outside its clip rectangle are dropped.
#[derive(Clone, Debug)]
pub struct Sketch {
    /// The dots that are painted for each of its pixels.
    pub(super) density: f32,
    clip: Rect,
    marks: Vec<Mark>,
    points: Vec<Vec2>,
}

impl Default for Sketch {
    fn default() -> Self {
        Self { density: 1.0, clip: Rect::default(), marks: Vec::new(), points: Vec::new() }
    }
}

impl Sketch {
    /// Empties it, for figures that can be seen in `clip`.
    pub fn restart(&mut self, clip: Rect) {
        self.clip = clip;
        self.marks.clear();
        self.points.clear();
    }

    /// A filled circle.
    pub fn disc(&mut self, centre: Vec2, radius: f32, colour: Colour) {
        self.push(Rect::around(centre, radius), colour, Figure::Disc);
    }

    /// The outline of a circle.
    pub fn ring(&mut self, centre: Vec2, radius: f32, width: f32, colour: Colour) {
        let half_width = 0.5 * width;
        self.push(Rect::around(centre, radius + half_width), colour, Figure::Ring { half_width });
    }

    /// A filled rectangle with round corners.
    pub fn panel(&mut self, rect: Rect, rounding: f32, colour: Colour) {
        self.push(rect, colour, Figure::Panel { rounding });
    }

    /// A line through some points, with round ends.
    pub fn line(&mut self, points: impl IntoIterator<Item = Vec2>, width: f32, colour: Colour) {
        self.path(points, 0.5 * width, false, colour);
    }

    /// A filled polygon, convex or not, grown or shrunk by `radius`. It may have just one or two points.
    pub fn polygon(&mut self, points: impl IntoIterator<Item = Vec2>, radius: f32, colour: Colour) {
        self.path(points, radius, true, colour);
    }

    /// A picture of it alone, as large as its clip rectangle.
    pub fn render(&self, background: Colour) -> Canvas {
        let mut canvas = Canvas::new(self.clip.max.to_array().map(|side| side as usize));
        canvas.bands().for_each(|mut band| {
            band.clear(background);
            self.paint(&mut band);
        });
        canvas
    }

    fn path(&mut self, points: impl IntoIterator<Item = Vec2>, radius: f32, filled: bool, colour: Colour) {
        let start = self.points.len();
        self.points.extend(points);
        let Some(bounds) = Rect::holding(self.points[start..].iter().copied()) else { return };
        if filled || self.points.len() == start + 1 {
            self.points.push(self.points[start]);
        }
        self.push(
            bounds.grown(radius.max(0.0)),
            colour,
            Figure::Path { points: start..self.points.len(), radius, filled },
        );
    }

    fn push(&mut self, bounds: Rect, colour: Colour, mut figure: Figure) {
        if !bounds.meets(self.clip) {
            return;
        }
        match &mut figure {
            Figure::Disc => {}
            Figure::Ring { half_width: size } | Figure::Panel { rounding: size } => *size *= self.density,
            Figure::Path { points, radius, .. } => {
                *radius *= self.density;
                self.points[points.clone()].iter_mut().for_each(|point| *point *= self.density);
            }
        }
        self.marks.push(Mark { bounds: bounds.corners().map(|it| it * self.density).into(), colour, figure });
    }

    pub(super) fn paint(&self, band: &mut Band) {
        let mut edges = Vec::new();
        let (top, bottom) = (band.rows.start as f32 - 1.0, band.rows.end as f32 + 1.0);
        for mark in self.marks.iter().filter(|mark| mark.bounds.max.y > top && mark.bounds.min.y < bottom) {
            let Mark { bounds, colour, .. } = *mark;
            let (centre, half) = (bounds.centre(), 0.5 * bounds.size());
            match mark.figure {
                Figure::Disc => band.disc(centre, half.x, colour),
                Figure::Ring { half_width } => band.fill(bounds, colour, |x, y| {
                    (length(x - centre.x, y - centre.y) - (half.x - half_width)).abs() - half_width
                }),
                Figure::Panel { rounding } => band.fill(bounds, colour, |x, y| {
                    let x = (x - centre.x).abs() - (half.x - rounding);
                    let y = (y - centre.y).abs() - (half.y - rounding);
                    let outside = length(x.fast_max(f32x8::ZERO), y.fast_max(f32x8::ZERO));
                    outside + x.fast_max(y).fast_min(f32x8::ZERO) - rounding
                }),
                Figure::Path { ref points, radius, filled } => {
                    let points = &self.points[points.clone()];
                    for y in band.rows_between(bounds.min.y - 0.5, bounds.max.y + 0.5) {
                        edges.clear();
                        edges.extend(
                            points.windows(2).filter_map(|ends| Edge::near(ends, y, radius.abs() + 0.5)),
                        );
                        paint_row(band, y, &edges, radius, filled, colour);
                    }
                }
            }
        }
    }
}

/// An edge of a path, as one row of pixels sees it.
struct Edge {
    /// Its start, with y counted from the row.
    from: Vec2,
    along: Vec2,
    /// The x between which it can cover pixels.
    span: [f32; 2],
    /// The x at which it crosses the row, or infinity.
    crossing: f32,
}

impl Edge {
    fn near(ends: &[Vec2], row: usize, reach: f32) -> Option<Self> {
        let [from, to] = [ends[0], ends[1]].map(|end| end - Vec2::Y * (row as f32 + 0.5));
        if from.y.min(to.y) > reach || from.y.max(to.y) < -reach {
            return None;
        }
        let along = to - from;
        let x_at = |y: f32| from.x + along.x * ((y - from.y) / along.y).clamp(0.0, 1.0);
        let [a, b] = if along.y == 0.0 { [from.x, to.x] } else { [x_at(-reach), x_at(reach)] };
        let crossing = if (from.y > 0.0) == (to.y > 0.0) { f32::INFINITY } else { x_at(0.0) };
        Some(Self { from, along, span: [a.min(b) - reach, a.max(b) + reach], crossing })
    }

    fn distance_squared(&self, x: f32x8) -> f32x8 {
        let (x, y) = (x - self.from.x, -self.from.y);
        let share = saturate((x * self.along.x + y * self.along.y) / self.along.length_squared().max(1e-12));
        let (x, y) = (x - share * self.along.x, y - share * self.along.y);
        x * x + y * y
    }
}

fn paint_row(band: &mut Band, y: usize, edges: &[Edge], radius: f32, filled: bool, colour: Colour) {
    let left = edges.iter().fold(f32::INFINITY, |left, edge| left.min(edge.span[0]));
    let right = edges.iter().fold(f32::NEG_INFINITY, |right, edge| right.max(edge.span[1]));
    for column in band.columns_between(left, right).step_by(LANES) {
        let (x, mut nearest, mut side) = (centres(column), f32x8::splat(1e30), f32x8::ONE);
        for edge in edges {
            if edge.span[0] < (column + LANES) as f32 && edge.span[1] > column as f32 {
                nearest = nearest.fast_min(edge.distance_squared(x));
            }
            if filled {
                side = x.simd_gt(f32x8::splat(edge.crossing)).select(-side, side);
            }
        }
        band.blend(
            column,
            y,
            u32x8::splat(colour.0),
            cover(side * nearest.sqrt() - radius) * colour.opacity(),
        );
    }
}
