//! Painting what egui has laid out, band by band.
//!
//! Nearly all of it is panels and glyphs, which are painted as whole runs of pixels. The rest is
//! egui's triangles.

mod panel;
mod texture;
mod triangle;

use std::collections::HashMap;
use std::ops::Range;

use egui::epaint::{ClippedShape, ImageDelta, Mesh, Primitive};
use egui::{ClippedPrimitive, Context, TextureId};

use super::canvas::{BAND_ROWS, Band, between};
use panel::Panel;
use texture::{Blit, Texture};
use triangle::Triangle;

/// The controls, ready to be painted.
#[derive(Debug, Default)]
pub(crate) struct Controls {
    textures: Vec<Texture>,
    /// The index of each.
    slots: HashMap<TextureId, usize>,
    items: Vec<Item>,
    /// For each band, the indices of the items that reach into it.
    bins: Vec<Vec<u32>>,
}

#[derive(Debug)]
struct Item {
    clip: Clip,
    figure: Figure,
}

#[derive(Debug)]
enum Figure {
    Panel(Panel),
    /// Each with the index of its texture.
    Blit(Blit, usize),
    Triangle(Triangle, usize),
}

/// A box of pixels.
#[derive(Clone, Debug)]
struct Clip {
    columns: Range<usize>,
    rows: Range<usize>,
}

impl Clip {
    /// The pixels whose centres are in a rectangle too.
    fn within(&self, rect: egui::Rect) -> Self {
        Self {
            columns: between(rect.min.x, rect.max.x, &self.columns),
            rows: between(rect.min.y, rect.max.y, &self.rows),
        }
    }
}

impl Controls {
    /// Makes a texture, or changes a part of one.
    pub fn set_texture(&mut self, id: TextureId, delta: &ImageDelta) {
        let slot = *self.slots.entry(id).or_insert(self.textures.len());
        self.textures.resize_with(self.textures.len().max(slot + 1), Texture::default);
        self.textures[slot].update(delta);
    }

    pub fn free_texture(&mut self, id: TextureId) {
        self.slots.remove(&id).into_iter().for_each(|slot| self.textures[slot] = Texture::default());
    }

    /// Takes the shapes of a pass, for a canvas of some size with so many pixels to a point.
    pub fn load(
        &mut self,
        context: &Context,
        mut shapes: Vec<ClippedShape>,
        [width, height]: [usize; 2],
        scale: f32,
    ) {
        self.items.clear();
        self.bins.resize(height.div_ceil(BAND_ROWS), Vec::new());
        self.bins.iter_mut().for_each(Vec::clear);
        shapes.iter_mut().for_each(|clipped| panel::claim(&mut clipped.shape, scale));
        for ClippedPrimitive { clip_rect, primitive } in context.tessellate(shapes, scale) {
            let clip = Clip { columns: 0..width, rows: 0..height }.within(clip_rect * scale);
            match primitive {
                Primitive::Mesh(mesh) => self.add_mesh(&mesh, &clip, scale),
                Primitive::Clear(_) => {}
                Primitive::Callback(claimed) => {
                    let panel = claimed.callback.downcast_ref::<Panel>();
                    panel
                        .into_iter()
                        .for_each(|&panel| self.add(clip.within(panel.rect), Figure::Panel(panel)));
                }
            }
        }
    }

    fn add_mesh(&mut self, mesh: &Mesh, clip: &Clip, scale: f32) {
        let Some(&slot) = self.slots.get(&mesh.texture_id) else { return };
        let (size, mut rest) = (self.textures[slot].size(), mesh.indices.as_chunks::<3>().0);
        let vertex = |index: u32| &mesh.vertices[index as usize];
        while let [first, others @ ..] = rest {
            // A rectangle is two triangles in a row, which share their second and third corners.
            let second = others.first().filter(|second| second[..2] == [first[2], first[1]]);
            match second.and_then(|second| {
                Blit::new([first[0], first[1], first[2], second[2]].map(vertex), scale, size)
            }) {
                Some((blit, rect)) => {
                    self.add(clip.within(rect), Figure::Blit(blit, slot));
                    rest = &others[1..];
                }
                None => {
                    if let Some((triangle, rect)) = Triangle::new(first.map(vertex), scale, size) {
                        self.add(clip.within(rect), Figure::Triangle(triangle, slot));
                    }
                    rest = others;
                }
            }
        }
    }

    fn add(&mut self, clip: Clip, figure: Figure) {
        if !clip.rows.is_empty() && !clip.columns.is_empty() {
            let bins = &mut self.bins[clip.rows.start / BAND_ROWS..clip.rows.end.div_ceil(BAND_ROWS)];
            bins.iter_mut().for_each(|bin| bin.push(self.items.len() as u32));
            self.items.push(Item { clip, figure });
        }
    }

    pub(super) fn paint(&self, band: &mut Band) {
        for &index in self.bins.get(band.index).into_iter().flatten() {
            let Item { clip, figure } = &self.items[index as usize];
            let rows = clip.rows.start.max(band.rows.start)..clip.rows.end.min(band.rows.end);
            let clip = Clip { rows, columns: clip.columns.clone() };
            match figure {
                Figure::Panel(panel) => panel.paint(band, clip),
                Figure::Blit(blit, slot) => blit.paint(band, clip, &self.textures[*slot]),
                Figure::Triangle(triangle, slot) => triangle.paint(band, clip, &self.textures[*slot]),
            }
        }
    }
}
