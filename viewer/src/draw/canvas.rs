//! The pixel buffer, and the bands of rows that threads paint on their own.

use std::ops::Range;

use rayon::prelude::*;
use shingle::Vec2;
use wide::{f32x8, u32x8};

use super::colour::{Colour, mix};
use crate::Rect;

/// The rows in a band: few enough to stay in the cache, and to keep many threads busy.
pub(super) const BAND_ROWS: usize = 32;
pub(super) const LANES: usize = 8;
const LANE_CENTRES: f32x8 = f32x8::from_array([0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5]);

/// A picture of `0x00RRGGBB` pixels, row by row from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Canvas {
    size: [usize; 2],
    pixels: Vec<u32>,
}

impl Canvas {
    /// A black picture, of at least one pixel.
    pub fn new(size: [usize; 2]) -> Self {
        let size = size.map(|side| side.max(1));
        Self { size, pixels: vec![0; size[0] * size[1]] }
    }

    /// Its width and height.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    /// All of it.
    pub fn rect(&self) -> Rect {
        Rect::new(Vec2::ZERO, self.size.map(|side| side as f32))
    }

    /// Its pixels.
    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    /// Red, green and blue bytes, as image files want them.
    pub fn to_rgb(&self) -> Vec<u8> {
        self.pixels.iter().flat_map(|&pixel| Colour(pixel).channels()).collect()
    }

    pub(super) fn band_count(&self) -> usize {
        self.size[1].div_ceil(BAND_ROWS)
    }

    pub(super) fn bands(&mut self) -> impl IndexedParallelIterator<Item = Band<'_>> {
        let width = self.size[0];
        self.pixels.par_chunks_mut(width * BAND_ROWS).enumerate().map(move |(index, pixels)| {
            let top = index * BAND_ROWS;
            Band { index, width, rows: top..top + pixels.len() / width, pixels }
        })
    }
}

/// Some whole rows of a canvas. Coordinates are the canvas's own.
pub(super) struct Band<'a> {
    pub index: usize,
    pub width: usize,
    pub rows: Range<usize>,
    pixels: &'a mut [u32],
}

impl Band<'_> {
    pub fn clear(&mut self, colour: Colour) {
        self.pixels.fill(colour.0 & 0xff_ffff);
    }

    /// The pixels of one of its rows.
    #[inline(always)]
    pub fn row(&mut self, y: usize) -> &mut [u32] {
        &mut self.pixels[(y - self.rows.start) * self.width..][..self.width]
    }

    /// The band's rows whose centres lie between two heights.
    #[inline(always)]
    pub fn rows_between(&self, top: f32, bottom: f32) -> Range<usize> {
        between(top, bottom, &self.rows)
    }

    /// The columns whose centres lie between two sides.
    #[inline(always)]
    pub fn columns_between(&self, left: f32, right: f32) -> Range<usize> {
        between(left, right, &(0..self.width))
    }

    /// Blends a colour into one pixel, by a weight of up to 256, unless that is outside the band.
    #[inline(always)]
    pub fn blend_pixel(&mut self, x: usize, y: usize, colour: Colour, weight: u32) {
        if x < self.width && self.rows.contains(&y) {
            let pixel = &mut self.pixels[(y - self.rows.start) * self.width + x];
            *pixel = mix(*pixel, colour.0, weight);
        }
    }

    /// Blends colours into the eight pixels from `x` on, each by its cover, from 0 to 1.
    #[inline(always)]
    pub fn blend(&mut self, x: usize, y: usize, colours: u32x8, cover: f32x8) {
        let weights: u32x8 = bytemuck::cast((cover * 256.0).fast_round_int());
        if x + LANES > self.width {
            return self.blend_at_edge(x, y, colours, weights);
        }
        let pixels = &mut self.pixels[(y - self.rows.start) * self.width + x..][..LANES];
        let under: u32x8 = bytemuck::pod_read_unaligned(bytemuck::cast_slice(pixels));
        let blend = |mask: u32| -> u32x8 {
            let (under, over) = (under & u32x8::splat(mask), colours & u32x8::splat(mask));
            (under + (((over - under) * weights) >> 8_u32)) & u32x8::splat(mask)
        };
        pixels.copy_from_slice(&(blend(0xff00ff) | blend(0xff00)).to_array());
    }

    #[cold]
    fn blend_at_edge(&mut self, x: usize, y: usize, colours: u32x8, weights: u32x8) {
        for (x, (colour, weight)) in (x..).zip(colours.to_array().into_iter().zip(weights.to_array())) {
            self.blend_pixel(x, y, Colour(colour), weight);
        }
    }

    /// Paints a figure inside `bounds`, given the signed distance to its edge from any x and y.
    #[inline(always)]
    pub fn fill(&mut self, bounds: Rect, colour: Colour, distance: impl Fn(f32x8, f32x8) -> f32x8) {
        let (colours, opacity) = (u32x8::splat(colour.0), colour.opacity());
        let columns = self.columns_between(bounds.min.x - 0.5, bounds.max.x + 0.5);
        let rows = self.rows_between(bounds.min.y - 0.5, bounds.max.y + 0.5);
        for x in columns.step_by(LANES) {
            for y in rows.clone() {
                let distance = distance(centres(x), f32x8::splat(y as f32 + 0.5));
                self.blend(x, y, colours, cover(distance) * opacity);
            }
        }
    }

    #[inline(always)]
    pub fn disc(&mut self, centre: Vec2, radius: f32, colour: Colour) {
        self.fill(Rect::around(centre, radius), colour, |x, y| length(x - centre.x, y - centre.y) - radius);
    }
}

/// The pixels of `clip` whose centres lie between two coordinates.
#[inline(always)]
pub(super) fn between(low: f32, high: f32, clip: &Range<usize>) -> Range<usize> {
    first_centre_after(low).max(clip.start)..first_centre_after(high).min(clip.end)
}

#[inline(always)]
fn first_centre_after(coordinate: f32) -> usize {
    ((coordinate + 0.5) as i32).max(0) as usize
}

/// The x of the centres of the eight pixels from `x` on.
#[inline(always)]
pub(super) fn centres(x: usize) -> f32x8 {
    LANE_CENTRES + x as i32 as f32
}

#[inline(always)]
pub(super) fn length(x: f32x8, y: f32x8) -> f32x8 {
    (x * x + y * y).sqrt()
}

#[inline(always)]
pub(super) fn saturate(value: f32x8) -> f32x8 {
    value.fast_max(f32x8::ZERO).fast_min(f32x8::ONE)
}

/// How much of a pixel a figure covers, when its edge is at this signed distance from the centre.
#[inline(always)]
pub(super) fn cover(distance: f32x8) -> f32x8 {
    saturate(0.5 - distance)
}
