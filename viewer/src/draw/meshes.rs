//! Painting egui's triangles, band by band.
//!
//! egui smooths edges by itself, with thin triangles that fade out, so a pixel is simply inside a
//! triangle or not. Colours have their alpha multiplied in, and are blended as they are stored.

use std::collections::HashMap;
use std::ops::Range;

use egui::epaint::{ImageDelta, Primitive, Vertex, WHITE_UV};
use egui::{ClippedPrimitive, Color32, ImageData, TextureId};
use shingle::Vec2;
use wide::f32x4;

use super::canvas::{BAND_ROWS, Band, first_centre_after};
use super::colour::scaled;

/// The controls, ready to be painted.
#[derive(Debug, Default)]
pub(crate) struct Meshes {
    textures: HashMap<TextureId, Texture>,
    batches: Vec<Batch>,
    triangles: Vec<Triangle>,
    /// For each band, the indices of the triangles that reach into it.
    bins: Vec<Vec<u32>>,
}

#[derive(Debug, Default)]
struct Texture {
    size: [usize; 2],
    /// As `0xAARRGGBB`.
    texels: Vec<u32>,
}

#[derive(Debug)]
struct Batch {
    columns: Range<usize>,
    texture: TextureId,
}

#[derive(Debug)]
struct Triangle {
    /// From the top.
    corners: [Vec2; 3],
    rows: Range<usize>,
    batch: usize,
    paint: Paint,
}

#[derive(Debug)]
enum Paint {
    Flat(u32),
    Shaded(Slope),
    /// The place in the texture, and the colour that it is multiplied by.
    Textured(Slope, u32),
}

/// Four values that vary evenly over a triangle, from those at its top corner.
#[derive(Debug)]
struct Slope {
    start: f32x4,
    along_x: f32x4,
    along_y: f32x4,
}

impl Meshes {
    /// Makes a texture, or changes a part of one.
    pub fn set_texture(&mut self, id: TextureId, delta: &ImageDelta) {
        let (ImageData::Color(image), texture) = (&delta.image, self.textures.entry(id).or_default());
        if delta.pos.is_none() {
            *texture = Texture { size: image.resolution(), texels: vec![0; image.pixels().len()] };
        }
        let [left, top] = delta.pos.unwrap_or_default();
        for (y, row) in (top..).zip(image.pixels().chunks(image.width().max(1))) {
            let texels = &mut texture.texels[y * texture.size[0] + left..];
            texels.iter_mut().zip(row).for_each(|(texel, &colour)| *texel = packed(colour));
        }
    }

    pub fn free_texture(&mut self, id: TextureId) {
        self.textures.remove(&id);
    }

    /// Takes the triangles for a canvas of some size, at so many pixels to a point.
    pub fn load(&mut self, primitives: &[ClippedPrimitive], [width, height]: [usize; 2], scale: f32) {
        self.batches.clear();
        self.triangles.clear();
        self.bins.resize(height.div_ceil(BAND_ROWS), Vec::new());
        self.bins.iter_mut().for_each(Vec::clear);
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            let Primitive::Mesh(mesh) = primitive else { continue };
            let Some(texture) = self.textures.get(&mesh.texture_id) else { continue };
            let clip = clip_rect.intersect(egui::Rect::from_x_y_ranges(0.0..=1e6, 0.0..=1e6)) * scale;
            let rows = between(clip.min.y, clip.max.y, &(0..height));
            for indices in mesh.indices.as_chunks::<3>().0 {
                let vertices = indices.map(|index| &mesh.vertices[index as usize]);
                let Some(triangle) = Triangle::new(vertices, scale, &rows, self.batches.len(), texture)
                else {
                    continue;
                };
                for bin in
                    &mut self.bins[triangle.rows.start / BAND_ROWS..triangle.rows.end.div_ceil(BAND_ROWS)]
                {
                    bin.push(self.triangles.len() as u32);
                }
                self.triangles.push(triangle);
            }
            self.batches.push(Batch {
                columns: between(clip.min.x, clip.max.x, &(0..width)),
                texture: mesh.texture_id,
            });
        }
    }

    pub(super) fn paint(&self, band: &mut Band) {
        let Some(bin) = self.bins.get(band.index) else { return };
        let triangle = |&index: &u32| &self.triangles[index as usize];
        for run in bin.chunk_by(|a, b| triangle(a).batch == triangle(b).batch) {
            let batch = &self.batches[triangle(&run[0]).batch];
            let texture = &self.textures[&batch.texture];
            run.iter().for_each(|index| triangle(index).paint(band, &batch.columns, texture));
        }
    }
}

impl Triangle {
    /// Unless it covers no pixel's row.
    fn new(
        mut vertices: [&Vertex; 3],
        scale: f32,
        clip: &Range<usize>,
        batch: usize,
        texture: &Texture,
    ) -> Option<Self> {
        vertices.sort_unstable_by(|a, b| a.pos.y.total_cmp(&b.pos.y));
        let corners = vertices.map(|vertex| Vec2::new(vertex.pos.x, vertex.pos.y) * scale);
        let (rows, [one, other]) =
            (between(corners[0].y, corners[2].y, clip), [1, 2].map(|it| corners[it] - corners[0]));
        let per_area = one.perp_dot(other).recip();
        if rows.is_empty() || !per_area.is_finite() {
            return None;
        }
        let slope = |[start, second, third]: [f32x4; 3]| Slope {
            start,
            along_x: ((second - start) * other.y - (third - start) * one.y) * per_area,
            along_y: ((third - start) * one.x - (second - start) * other.x) * per_area,
        };
        let colours = vertices.map(|vertex| packed(vertex.color));
        let paint = if vertices.iter().any(|vertex| vertex.uv != WHITE_UV) {
            let [width, height] = texture.size.map(|side| side as f32);
            Paint::Textured(
                slope(vertices.map(|it| [it.uv.x * width, it.uv.y * height, 0.0, 0.0].into())),
                colours[0],
            )
        } else if colours == [colours[0]; 3] {
            Paint::Flat(colours[0])
        } else {
            Paint::Shaded(slope(colours.map(|colour| colour.to_le_bytes().map(f32::from).into())))
        };
        Some(Self { corners, rows, batch, paint })
    }

    fn paint(&self, band: &mut Band, clip: &Range<usize>, texture: &Texture) {
        let [top, middle, bottom] = self.corners;
        // Neighbours find the same x on the edge that they share, so no pixel is painted twice.
        let edge = |from: Vec2, to: Vec2| (from, (to.x - from.x) / (to.y - from.y));
        let (long, upper, lower) = (edge(top, bottom), edge(top, middle), edge(middle, bottom));
        for row in self.rows.start.max(band.rows.start)..self.rows.end.min(band.rows.end) {
            let y = row as f32 + 0.5;
            let [a, b] = [long, if y <= middle.y { upper } else { lower }]
                .map(|(from, lean)| from.x + lean * (y - from.y));
            let columns = between(a.min(b), a.max(b), clip);
            let offset = Vec2::new(columns.start as f32 + 0.5, y) - top;
            let Some(pixels) = band.row(row).get_mut(columns) else { continue };
            match self.paint {
                Paint::Flat(colour @ 0xff00_0000..) => pixels.fill(colour & 0xff_ffff),
                Paint::Flat(colour) => pixels.iter_mut().for_each(|pixel| *pixel = over(colour, *pixel)),
                Paint::Shaded(ref slope) => slope.paint(pixels, offset, |channels| {
                    u32::from_le_bytes(channels.fast_round_int().to_array().map(|it| it.clamp(0, 255) as u8))
                }),
                // Glyphs and icons are made at the size that they are shown in.
                Paint::Textured(ref slope, tint) if (slope.along_x.to_array()[0] - 1.0).abs() < 0.01 => {
                    slope.paint(pixels, offset, |place| tinted(texture.nearest(place), tint));
                }
                Paint::Textured(ref slope, tint) => {
                    slope.paint(pixels, offset, |place| tinted(texture.smooth(place), tint))
                }
            }
        }
    }
}

impl Slope {
    /// Blends colours into a run of pixels, whose first is at `offset` from the top corner.
    #[inline(always)]
    fn paint(&self, pixels: &mut [u32], offset: Vec2, colour: impl Fn(f32x4) -> u32) {
        let mut values = self.start + self.along_x * offset.x + self.along_y * offset.y;
        for pixel in pixels {
            *pixel = over(colour(values), *pixel);
            values += self.along_x;
        }
    }
}

impl Texture {
    #[inline(always)]
    fn at(&self, x: i32, y: i32) -> u32 {
        let [width, height] = self.size;
        self.texels[(y.max(0) as usize).min(height - 1) * width + (x.max(0) as usize).min(width - 1)]
    }

    #[inline(always)]
    fn nearest(&self, place: f32x4) -> u32 {
        let [x, y, ..] = place.fast_trunc_int().to_array();
        self.at(x, y)
    }

    fn smooth(&self, place: f32x4) -> u32 {
        let [x, y, ..] = ((place - 0.5) * 256.0).fast_round_int().to_array();
        let mixed = |a: u32, b: u32, share: i32| {
            scaled(a, 256 - (share & 255) as u32) + scaled(b, (share & 255) as u32)
        };
        let [upper, lower] =
            [y >> 8, (y >> 8) + 1].map(|row| mixed(self.at(x >> 8, row), self.at((x >> 8) + 1, row), x));
        mixed(upper, lower, y)
    }
}

/// The pixels of a clipped range whose centres lie between two coordinates.
#[inline(always)]
fn between(low: f32, high: f32, clip: &Range<usize>) -> Range<usize> {
    first_centre_after(low).max(clip.start)..first_centre_after(high).min(clip.end)
}

fn packed(colour: Color32) -> u32 {
    u32::from_be_bytes([colour.a(), colour.r(), colour.g(), colour.b()])
}

#[inline(always)]
fn tinted(texel: u32, tint: u32) -> u32 {
    let (texel, tint) = (texel.to_le_bytes(), tint.to_le_bytes());
    u32::from_le_bytes(std::array::from_fn(|at| {
        ((u16::from(texel[at]) * (u16::from(tint[at]) + 1)) >> 8) as u8
    }))
}

#[inline(always)]
fn over(colour: u32, under: u32) -> u32 {
    let rest = scaled(under, 256 - (colour >> 24));
    // A colour may be brighter than its alpha, to glow, so each sum stops at white.
    let sum = |mask: u32, carries: u32| {
        let sum = (colour & mask) + (rest & mask);
        (sum | ((sum & carries) - ((sum & carries) >> 8))) & mask
    };
    sum(0xff00ff, 0x100_0100) | sum(0xff00, 0x1_0000)
}
