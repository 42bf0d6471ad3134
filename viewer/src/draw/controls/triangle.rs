//! egui's triangles. It smooths edges by itself, with thin ones that fade out, so a pixel is simply
//! inside one or not.

use egui::epaint::{Vertex, WHITE_UV};
use egui::{Pos2, Rect, Vec2, pos2};
use wide::f32x4;

use super::texture::{Texture, fill, over, packed, tinted};
use super::{Clip, between};
use crate::draw::canvas::Band;

#[derive(Debug)]
pub(super) struct Triangle {
    /// From the top.
    corners: [Pos2; 3],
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

impl Triangle {
    /// With the box around it, unless it has no area. `size` is that of its texture.
    pub fn new(mut vertices: [&Vertex; 3], scale: f32, size: Vec2) -> Option<(Self, Rect)> {
        vertices.sort_unstable_by(|a, b| a.pos.y.total_cmp(&b.pos.y));
        let corners = vertices.map(|vertex| vertex.pos * scale);
        let [one, other] = [corners[1] - corners[0], corners[2] - corners[0]];
        let per_area = Some((one.x * other.y - one.y * other.x).recip()).filter(|it| it.is_finite())?;
        let slope = |[start, second, third]: [f32x4; 3]| Slope {
            start,
            along_x: ((second - start) * other.y - (third - start) * one.y) * per_area,
            along_y: ((third - start) * one.x - (second - start) * other.x) * per_area,
        };
        let colours = vertices.map(|vertex| packed(vertex.color));
        let paint = if vertices.iter().any(|vertex| vertex.uv != WHITE_UV) {
            Paint::Textured(
                slope(vertices.map(|it| [it.uv.x * size.x, it.uv.y * size.y, 0.0, 0.0].into())),
                colours[0],
            )
        } else if colours == [colours[0]; 3] {
            Paint::Flat(colours[0])
        } else {
            Paint::Shaded(slope(colours.map(|colour| colour.to_le_bytes().map(f32::from).into())))
        };
        Some((Self { corners, paint }, Rect::from_points(&corners)))
    }

    pub fn paint(&self, band: &mut Band, clip: Clip, texture: &Texture) {
        let [top, middle, bottom] = self.corners;
        // Neighbours find the same x on the edge that they share, so no pixel is painted twice.
        let edge = |from: Pos2, to: Pos2| (from, (to.x - from.x) / (to.y - from.y));
        let (long, upper, lower) = (edge(top, bottom), edge(top, middle), edge(middle, bottom));
        for row in clip.rows {
            let y = row as f32 + 0.5;
            let [a, b] = [long, if y <= middle.y { upper } else { lower }]
                .map(|(from, lean)| from.x + lean * (y - from.y));
            let columns = between(a.min(b), a.max(b), &clip.columns);
            let offset = pos2(columns.start as f32 + 0.5, y) - top;
            let Some(pixels) = band.row(row).get_mut(columns) else { continue };
            match self.paint {
                Paint::Flat(colour) => fill(pixels, colour),
                Paint::Shaded(ref slope) => slope.paint(pixels, offset, |channels| {
                    u32::from_le_bytes(channels.to_array().map(|channel| (channel + 0.5) as u8))
                }),
                Paint::Textured(ref slope, tint) => slope.paint(pixels, offset, |place| {
                    let [x, y, ..] = place.to_array();
                    tinted(texture.sample(x, y), tint)
                }),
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
