//! The parts of the window.

use shingle::Vec2;

use crate::Rect;

/// How the window is shared between the panels and the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    /// In pixels.
    pub size: [usize; 2],
    /// The pixels for each point.
    pub scale: f32,
    /// The dots of the screen for each pixel. Only painting knows of those.
    pub density: f32,
    /// Whether the world has all of the window.
    pub hidden: bool,
    pub has_profiler: bool,
}

impl Layout {
    /// The thickness of each panel, in points.
    pub const SIDEBAR: f32 = 224.0;
    pub const TOOLBAR: f32 = 40.0;
    pub const STRIP: f32 = 24.0;
    pub const STATUS: f32 = 84.0;

    /// Whether there is no room for the sidebar beside the world, as on a phone.
    pub fn is_narrow(&self) -> bool {
        (self.size[0] as f32) < 600.0 * self.scale
    }

    /// The size of the picture.
    pub fn dots(&self) -> [usize; 2] {
        self.size.map(|side| ((side as f32 * self.density).round() as usize).max(1))
    }

    /// The pixels that show the world.
    pub fn viewport(&self) -> Rect {
        let window = Rect::new(Vec2::ZERO, self.size.map(|side| side as f32));
        let min = Vec2::new(if self.is_narrow() { 0.0 } else { Self::SIDEBAR }, Self::TOOLBAR) * self.scale;
        let profiler = if self.has_profiler { Self::STATUS } else { 0.0 };
        let max = window.max - Vec2::Y * (profiler + 2.0 * Self::STRIP) * self.scale;
        if self.hidden { window } else { Rect { min, max: max.max(min + 1.0) } }
    }

    /// The same, in points.
    pub(super) fn stage(&self) -> egui::Rect {
        let [min, max] = self.viewport().corners().map(|corner| self.to_point(corner));
        egui::Rect { min, max }
    }

    pub(super) fn to_point(self, pixel: Vec2) -> egui::Pos2 {
        egui::pos2(pixel.x, pixel.y) / self.scale
    }

    pub fn to_pixels(self, rect: egui::Rect) -> Rect {
        [rect.min, rect.max].map(|corner| Vec2::new(corner.x, corner.y) * self.scale).into()
    }
}
