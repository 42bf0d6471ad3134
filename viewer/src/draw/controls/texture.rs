//! Textures, and egui's colours: `0xAARRGGBB` with the alpha multiplied in, blended as they are stored.

use egui::epaint::{ImageDelta, Vertex};
use egui::{Color32, ImageData, Rect, Vec2, pos2, vec2};

use super::Clip;
use crate::draw::canvas::Band;

#[derive(Debug, Default)]
pub(super) struct Texture {
    width: usize,
    texels: Vec<u32>,
}

impl Texture {
    pub fn update(&mut self, ImageDelta { image: ImageData::Color(image), pos, .. }: &ImageDelta) {
        if pos.is_none() {
            *self = Self { width: image.width(), texels: vec![0; image.pixels().len()] };
        }
        let [left, top] = pos.unwrap_or_default();
        for (y, row) in (top..).zip(image.pixels().chunks(image.width().max(1))) {
            let texels = &mut self.texels[y * self.width + left..];
            texels.iter_mut().zip(row).for_each(|(texel, &colour)| *texel = packed(colour));
        }
    }

    pub fn size(&self) -> Vec2 {
        vec2(self.width as f32, (self.texels.len() / self.width.max(1)) as f32)
    }

    /// The colour between the four texels around a place.
    #[inline]
    pub fn sample(&self, x: f32, y: f32) -> u32 {
        let [x, y] = [x, y].map(|it| ((it - 0.5) * 256.0) as usize);
        let at = |x: usize, y: usize| self.texels.get(y * self.width + x.min(self.width - 1)).copied();
        let mixed = |a: Option<u32>, b: Option<u32>, share: usize| {
            Some(scaled(a?, 256 - share as u32 % 256) + scaled(b.or(a)?, share as u32 % 256))
        };
        let [upper, lower] =
            [y / 256, y / 256 + 1].map(|row| mixed(at(x / 256, row), at(x / 256 + 1, row), x));
        mixed(upper, lower, y).unwrap_or(0)
    }
}

/// A part of a texture that is shown at its own size, as glyphs and icons are.
#[derive(Debug)]
pub(super) struct Blit {
    /// From a pixel to its texel.
    offset: [isize; 2],
    tint: u32,
}

impl Blit {
    /// With its pixels, if the corners are those of such a rectangle, row by row.
    pub fn new(corners: [&Vertex; 4], scale: f32, size: Vec2) -> Option<(Self, Rect)> {
        let [first, right, below, last] = corners;
        let (rect, source) = (Rect { min: first.pos, max: last.pos } * scale, (last.uv - first.uv) * size);
        let is_upright =
            right.pos == pos2(last.pos.x, first.pos.y) && below.pos == pos2(first.pos.x, last.pos.y);
        let is_plain = is_upright && corners.iter().all(|corner| corner.color == first.color);
        (is_plain && (source - rect.size()).abs().max_elem() < 0.05).then(|| {
            let corner = rect.min.round();
            let offset = (first.uv.to_vec2() * size - corner.to_vec2()).round();
            let blit = Self { offset: [offset.x as isize, offset.y as isize], tint: packed(first.color) };
            (blit, Rect::from_min_size(corner, source.round()))
        })
    }

    pub fn paint(&self, band: &mut Band, Clip { columns, rows }: Clip, texture: &Texture) {
        for y in rows {
            let start = y.saturating_add_signed(self.offset[1]) * texture.width
                + columns.start.saturating_add_signed(self.offset[0]);
            let pairs =
                band.row(y)[columns.clone()].iter_mut().zip(texture.texels.get(start..).unwrap_or_default());
            match self.tint {
                u32::MAX => pairs.for_each(|(pixel, &texel)| *pixel = over(texel, *pixel)),
                tint => pairs
                    .filter(|pair| *pair.1 != 0)
                    .for_each(|(pixel, &texel)| *pixel = over(tinted(texel, tint), *pixel)),
            }
        }
    }
}

pub fn packed(colour: Color32) -> u32 {
    u32::from_be_bytes([colour.a(), colour.r(), colour.g(), colour.b()])
}

/// All four channels, times a weight of up to 256.
#[inline(always)]
pub fn scaled(colour: u32, weight: u32) -> u32 {
    (((colour & 0xff00ff) * weight) >> 8) & 0xff00ff | (((colour >> 8) & 0xff00ff) * weight) & 0xff00_ff00
}

#[inline(always)]
pub fn tinted(texel: u32, tint: u32) -> u32 {
    // A glyph's texel is white, so one weight does for all channels.
    if texel == (texel >> 24) * 0x0101_0101 {
        return scaled(tint, (texel >> 24) + (texel >> 31));
    }
    let (texel, tint) = (texel.to_le_bytes(), tint.to_le_bytes());
    u32::from_le_bytes(std::array::from_fn(|at| {
        ((u16::from(texel[at]) * (u16::from(tint[at]) + 1)) >> 8) as u8
    }))
}

/// A colour on a pixel.
#[inline(always)]
pub fn over(colour: u32, under: u32) -> u32 {
    let rest = scaled(under, 256 - (colour >> 24));
    // A colour may be brighter than its alpha, to glow, so each sum stops at white.
    let sum = |mask: u32, carries: u32| {
        let sum = (colour & mask) + (rest & mask);
        (sum | ((sum & carries) - ((sum & carries) >> 8))) & mask
    };
    sum(0xff00ff, 0x100_0100) | sum(0xff00, 0x1_0000)
}

#[inline(always)]
pub fn fill(pixels: &mut [u32], colour: u32) {
    match colour {
        0xff00_0000.. => pixels.fill(colour & 0xff_ffff),
        // Black, as behind a dialog, only dims.
        _ if colour << 8 == 0 => {
            pixels.iter_mut().for_each(|pixel| *pixel = scaled(*pixel, 256 - (colour >> 24)))
        }
        _ => pixels.iter_mut().for_each(|pixel| *pixel = over(colour, *pixel)),
    }
}
