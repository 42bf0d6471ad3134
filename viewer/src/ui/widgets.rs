//! The toolbar and the sidebar.

use shingle::Vec2;

use super::{BUTTON, CHOSEN, Control, HOVERED, PANEL, Pen, QUIET, TEXT, Widget, icons, shortened};
use crate::draw::Colour;
use crate::frame::Report;
use crate::{Knob, Rect};

/// How a control stands out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    Plain,
    Hovered,
    Chosen,
}

impl Look {
    pub(super) fn fill(self) -> Colour {
        match self {
            Self::Plain => BUTTON,
            Self::Hovered => HOVERED,
            Self::Chosen => CHOSEN,
        }
    }
}

impl Pen<'_> {
    pub fn controls(&mut self, report: &Report, look: impl Fn(Control) -> Look) {
        let layout = self.layout;
        self.sketch.panel(layout.sidebar, 0.0, PANEL);
        for &(heading, corner) in &layout.headings {
            self.text(corner, [0.0; 2], heading, QUIET);
        }
        layout.sidebar_widgets.iter().for_each(|&widget| self.widget(widget, look(widget.0), report));
        if layout.overflow > 0.0 {
            let height = layout.sidebar.size().y;
            let shown = height / (height + layout.overflow);
            let top = Vec2::new(layout.sidebar.max.x - 3.0, layout.sidebar.min.y + layout.scroll * shown);
            self.sketch.line([top, top + Vec2::Y * height * shown], 3.0, QUIET.faded(0.6));
        }
        self.sketch.panel(layout.toolbar, 0.0, PANEL);
        layout.toolbar_widgets.iter().for_each(|&widget| self.widget(widget, look(widget.0), report));
    }

    fn widget(&mut self, (control, rect): Widget, look: Look, report: &Report) {
        if let Control::Slider(knob) = control {
            return self.slider(knob, rect, look, report);
        }
        let (scale, (label, _)) = (self.layout.scale, control.describe());
        self.sketch.panel(rect, 5.0 * scale, look.fill());
        match control {
            Control::Tool(tool) => {
                let ink = if look == Look::Chosen { Colour::WHITE } else { TEXT };
                icons::draw(self.sketch, tool, rect.centre() - self.scaled(0.0, 8.0), scale);
                self.text(rect.centre() + self.scaled(0.0, 13.0), [0.5; 2], label, ink);
                let (corner, key) = (Vec2::new(rect.max.x, rect.min.y), tool.key().to_ascii_uppercase());
                self.text(corner + self.scaled(-4.0, 1.0), [1.0, 0.0], &key.to_string(), QUIET.faded(0.7));
            }
            Control::Scenes => {
                let left = Vec2::new(rect.min.x, rect.centre().y) + self.scaled(10.0, 0.0);
                let title = shortened(&report.title, self.letters_in(rect.size().x - 40.0 * scale));
                self.text(left, [0.0, 0.5], &title, Colour::WHITE);
                let tip = Vec2::new(rect.max.x - 15.0 * scale, rect.centre().y);
                let arrow = [(-4.0, -2.0), (0.0, 2.0), (4.0, -2.0)].map(|(x, y)| tip + self.scaled(x, y));
                self.sketch.line(arrow, 1.6 * scale, Colour::ACCENT);
            }
            Control::Pause if report.paused => self.text(rect.centre(), [0.5; 2], "Play", Colour::WHITE),
            Control::Undo if !report.can_undo => self.text(rect.centre(), [0.5; 2], label, QUIET.faded(0.6)),
            _ => self.text(rect.centre(), [0.5; 2], label, TEXT),
        }
    }

    fn slider(&mut self, knob: Knob, rect: Rect, look: Look, report: &Report) {
        let (scale, [from, to]) = (self.layout.scale, self.layout.track(rect));
        let thumb = from.lerp(to, report.knobs.share(knob));
        self.text(rect.min + self.scaled(2.0, 1.0), [0.0; 2], knob.name(), TEXT);
        let right = Vec2::new(rect.max.x, rect.min.y) + self.scaled(-2.0, 1.0);
        self.text(right, [1.0, 0.0], &report.knobs.label(knob), Colour::ACCENT);
        self.sketch.line([from, to], 4.0 * scale, HOVERED);
        self.sketch.line([from, thumb], 4.0 * scale, Colour::ACCENT);
        self.sketch.disc(thumb, if look == Look::Plain { 5.5 } else { 7.0 } * scale, Colour::WHITE);
    }

    /// One line under the world, on what a control does.
    pub fn hint(&mut self, control: Control) {
        let (strip, (_, hint)) = (self.layout.hint, control.describe());
        self.sketch.panel(strip, 0.0, BUTTON);
        self.text(strip.centre(), [0.5; 2], &shortened(hint, self.letters_in(strip.size().x)), Colour::WHITE);
    }
}
