//! The controls around the world: where they are and how they look.

mod control;
mod dialogs;
mod icons;
mod layout;
mod preview;
mod status;
mod widgets;

use shingle::Vec2;

pub use control::Control;
pub(crate) use dialogs::{Dialog, Errand};
pub(crate) use layout::{Layout, Widget};
pub(crate) use preview::stroke as preview;
pub(crate) use widgets::Look;

use crate::Rect;
use crate::draw::{Colour, Sketch};

const PANEL: Colour = Colour::rgb(0x161c29);
const BUTTON: Colour = Colour::rgb(0x212939);
const HOVERED: Colour = Colour::rgb(0x2f3a52);
const CHOSEN: Colour = Colour::rgb(0x1b4a63);
const TEXT: Colour = Colour::rgb(0xdfe6f3);
const QUIET: Colour = Colour::rgb(0x8794ad);

/// Draws the interface into a sketch.
pub(crate) struct Pen<'a> {
    pub sketch: &'a mut Sketch,
    pub layout: &'a Layout,
}

impl Pen<'_> {
    /// A point or an offset, from pixels at a scale of 1.
    fn scaled(&self, x: f32, y: f32) -> Vec2 {
        Vec2::new(x, y) * self.layout.scale
    }

    /// Text whose `anchor`, a share of its width and height, lies at `point`.
    fn text(&mut self, point: Vec2, anchor: [f32; 2], text: &str, colour: Colour) {
        let font = self.layout.font;
        self.sketch.text(point - font.measure(text) * Vec2::from(anchor), text, font, colour);
    }

    /// How many letters fit into a width.
    fn letters_in(&self, width: f32) -> usize {
        (width / self.layout.font.measure("m").x) as usize
    }

    /// A panel that floats over the rest.
    fn card(&mut self, rect: Rect) {
        let rounding = 8.0 * self.layout.scale;
        self.sketch.panel(rect.grown(1.0), rounding + 1.0, HOVERED);
        self.sketch.panel(rect, rounding, PANEL);
    }
}

/// The start of a text, with dots if the rest does not fit.
fn shortened(text: &str, letters: usize) -> String {
    match text.chars().count() <= letters {
        true => text.to_owned(),
        false => text.chars().take(letters.saturating_sub(2)).chain(['.'; 2]).collect(),
    }
}
