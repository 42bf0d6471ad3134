//! Particles of fluid, drawn as one body of liquid.
//!
//! Each particle adds a smooth bump to a field, and the liquid is where the field passes a level.
//! So neighbours merge, a lone particle is a round drop, and the surface is as smooth as the field.

use wide::{f32x8, u32x8};

use super::balls::Dot;
use super::canvas::{BAND_ROWS, Band, LANES, centres, saturate};

/// The height of the field at the surface. One bump peaks at 1, and the bulk lies near 3.
const SURFACE: f32 = 0.62;

/// The width of a particle's bump. It spans the gaps to the particle's neighbours.
pub(super) fn reach(radius: f32) -> f32 {
    (3.4 * radius).max(1.3)
}

/// The field at eight pixels, and the sums of red, green and blue that it weighs.
#[derive(Clone, Copy, Default)]
struct Cell {
    height: f32x8,
    tint: [f32x8; 3],
}

/// The field over one band. It is empty between bands.
#[derive(Default)]
pub(super) struct Water(Vec<Cell>);

impl Water {
    pub fn paint<'a>(&mut self, band: &mut Band, drops: impl Iterator<Item = &'a Dot>) {
        let (stride, mut widest) = (band.width.div_ceil(LANES), 0.0_f32);
        for drop in drops {
            self.0.resize(stride * BAND_ROWS, Cell::default());
            widest = widest.max(self.add(band, drop));
        }
        if widest == 0.0 {
            return;
        }
        for (cells, y) in self.0.chunks_mut(stride).zip(band.rows.clone()) {
            for (cell, x) in cells.iter_mut().zip((0..).step_by(LANES)) {
                if cell.height.simd_gt(f32x8::ZERO).any() {
                    let (colours, cover) = std::mem::take(cell).shade(widest);
                    band.blend(x, y, colours, cover);
                }
            }
        }
    }

    /// Adds a particle's bump, and returns its reach.
    fn add(&mut self, band: &Band, drop: &Dot) -> f32 {
        let (centre, stride) = (drop.centre, band.width.div_ceil(LANES));
        let reach = reach(drop.radius);
        let (tint, falloff) = (drop.colour.channels().map(f32::from), reach.powi(-2));
        let columns = band.columns_between(centre.x - reach, centre.x + reach);
        for column in columns.start / LANES..columns.end.div_ceil(LANES) {
            let x = centres(column * LANES) - centre.x;
            let across = 1.0 - x * x * falloff;
            for y in band.rows_between(centre.y - reach, centre.y + reach) {
                let bump = (across - (y as f32 + 0.5 - centre.y).powi(2) * falloff).fast_max(f32x8::ZERO);
                let (cell, bump) = (&mut self.0[(y - band.rows.start) * stride + column], bump * bump);
                cell.height += bump;
                cell.tint.iter_mut().zip(tint).for_each(|(sum, channel)| *sum += bump * channel);
            }
        }
        reach
    }
}

impl Cell {
    /// Colour and cover. The field climbs by about 2 over a bump's reach, which sizes the soft edge.
    fn shade(self, reach: f32) -> (u32x8, f32x8) {
        let depth = self.height - SURFACE;
        let (gleam, weight) = (saturate(1.0 - depth * 1.1), 1.0 / self.height.fast_max(f32x8::splat(1e-9)));
        let [red, green, blue] = self.tint.map(|sum| {
            let channel = (sum * weight).fast_min(f32x8::splat(255.0));
            bytemuck::cast::<_, u32x8>((channel + (255.0 - channel) * gleam * gleam * 0.7).fast_round_int())
        });
        (red << 16 | green << 8 | blue, saturate(depth * (0.5 * reach).max(1.0) + 0.5) * 0.92)
    }
}
