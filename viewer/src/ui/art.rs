//! The pictures in the controls, as textures that are made when they are first seen.

use std::collections::HashMap;
use std::io::Cursor;

use egui::{Color32, ColorImage, Context, TextureHandle, TextureId, TextureOptions, Ui};
use shingle::Vec2;

use super::icons;
use crate::catalog::Entry;
use crate::draw::{Colour, Sketch};
use crate::{Rect, Tool};

/// In points.
pub const ICON: Vec2 = Vec2::new(28.0, 20.0);

#[derive(Default)]
pub struct Art {
    /// By tool, and by width in pixels.
    icons: HashMap<(Tool, u32), TextureHandle>,
    pictures: HashMap<&'static str, TextureHandle>,
}

impl Art {
    pub fn icon(&mut self, ctx: &Context, tool: Tool) -> TextureId {
        let scale = ctx.pixels_per_point();
        let make = || ctx.load_texture(tool.name(), icon(tool, scale), TextureOptions::LINEAR);
        self.icons.entry((tool, (ICON.x * scale) as u32)).or_insert_with(make).id()
    }

    pub fn picture(&mut self, ctx: &Context, entry: &Entry) -> TextureId {
        let blank = || ColorImage::filled([1, 1], Color32::BLACK);
        let make = || {
            ctx.load_texture(entry.name, decode(entry.picture).unwrap_or_else(blank), TextureOptions::LINEAR)
        };
        self.pictures.entry(entry.name).or_insert_with(make).id()
    }
}

/// Paints all of a texture.
pub fn show(ui: &Ui, texture: TextureId, rect: egui::Rect) {
    ui.painter().image(texture, rect, egui::Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0), Color32::WHITE);
}

/// The rasteriser knows no alpha, but how much of a white ground shows through gives it.
fn icon(tool: Tool, scale: f32) -> ColorImage {
    let (mut sketch, size) = (Sketch::default(), (ICON * scale).round());
    sketch.restart(Rect::new(Vec2::ZERO, size));
    icons::draw(&mut sketch, tool, 0.5 * size, scale);
    let [dark, light] = [Colour::BLACK, Colour::WHITE].map(|ground| sketch.render(ground));
    let pixels = dark.pixels().iter().zip(light.pixels()).map(|(&dark, &light)| {
        let ([red, green, blue], [shown, ..]) = (Colour(dark).channels(), Colour(light).channels());
        Color32::from_rgba_premultiplied(red, green, blue, 255 - shown.saturating_sub(red))
    });
    ColorImage::new(dark.size(), pixels.collect())
}

fn decode(file: &[u8]) -> Option<ColorImage> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().ok()?;
    let mut bytes = vec![0; reader.output_buffer_size()?];
    let info = reader.next_frame(&mut bytes).ok().filter(|info| info.color_type == png::ColorType::Rgb)?;
    Some(ColorImage::from_rgb([info.width as usize, info.height as usize], &bytes))
}
