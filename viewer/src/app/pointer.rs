//! What the pointer does in the world.

use shingle::Vec2;

use super::{App, Key};
use crate::ui::Dialog;
use crate::{Camera, Command, Stroke, Tool};

/// The magnification of one notch of the wheel.
const ZOOM: f32 = 1.2;
/// How far the camera may zoom out from the whole scene, and in. Beyond that, pixels outrun `f32`.
const ZOOM_LIMITS: [f32; 2] = [0.02, 1000.0];
/// A click within this many pixels of an outline's first corner, or of its last, closes it.
const CLOSING: f32 = 8.0;
/// A right click that moves further than this many pixels is a pan.
const CLICK: f32 = 4.0;

impl App {
    pub(super) fn is_over_world(&self) -> bool {
        !self.is_in_dialog() && self.camera.viewport.contains(self.pointer) && !self.gui.covers_pointer()
    }

    pub(super) fn is_in_dialog(&self) -> bool {
        self.state.dialog.is_some() || self.frame.report.awaits_answer()
    }

    pub(super) fn zoom(&mut self, notches: f32, pixel: Vec2) {
        notches.is_finite().then(|| self.magnify(ZOOM.powf(notches), pixel));
    }

    pub(super) fn magnify(&mut self, factor: f32, pixel: Vec2) {
        let whole = Camera::fitting(self.frame.report.view, self.camera.viewport).scale;
        let [least, most] = ZOOM_LIMITS.map(|limit| limit * whole);
        let scale = self.camera.scale;
        self.camera.zoom(factor.max((least / scale).min(1.0)).min((most / scale).max(1.0)), pixel);
    }

    /// The nearest point of the grid, while Shift is down.
    pub(super) fn snapped(&self, point: Vec2) -> Vec2 {
        let grid = self.camera.grid();
        if self.is_held(Key::Shift) { (point / grid).round() * grid } else { point }
    }

    /// Tools that take hold do so exactly where the pointer is, and snap how far they move.
    fn takes_hold(tool: Tool) -> bool {
        matches!(tool, Tool::Select | Tool::Grab)
    }

    fn is_other(&self, tool: Tool) -> bool {
        if tool == Tool::Select { self.is_held(Key::Shift) } else { self.state.form().is_other }
    }

    pub(super) fn new_stroke(&self) -> Stroke {
        let (tool, point) = (self.state.form().tool, self.camera.to_world(self.pointer));
        let point = if Self::takes_hold(tool) { point } else { self.snapped(point) };
        Stroke { tool, from: point, to: point, is_other: self.is_other(tool), pixel: 1.0 / self.camera.scale }
    }

    pub(super) fn move_pointer(&mut self, pixel: Vec2) {
        if self.panning {
            self.camera.pan(pixel - self.pointer);
        }
        self.pointer = pixel;
        self.menu_from.take_if(|from| from.distance(pixel) > CLICK);
        self.gui.move_pointer(pixel, &self.state.layout);
        let Some(stroke) = self.stroke else { return };
        let origin = if Self::takes_hold(stroke.tool) { stroke.from } else { Vec2::ZERO };
        let to = origin + self.snapped(self.camera.to_world(pixel) - origin);
        let stroke = *self.stroke.insert(Stroke { to, is_other: self.is_other(stroke.tool), ..stroke });
        match stroke.tool {
            Tool::Draw if self.outline.last().is_some_and(|last| last.distance(to) < 3.0 * stroke.pixel) => {}
            Tool::Draw => self.outline.push(to),
            Tool::Ruler => {}
            _ => self.commands.push(Command::Drag(stroke)),
        }
    }

    pub(super) fn menu_button(&mut self, down: bool) {
        if down && self.state.dialog.take_if(|it| matches!(it, Dialog::Context(_))).is_some() {
            // egui says what is under the pointer as of the pass before last.
            (0..2).for_each(|_| self.refresh());
        }
        self.panning = down && self.is_over_world();
        let clicked = std::mem::replace(&mut self.menu_from, self.panning.then_some(self.pointer));
        if let Some(pixel) = clicked.filter(|_| !down && self.stroke.is_none() && self.outline.is_empty()) {
            self.commands
                .push(Command::SelectAt(Stroke { from: self.camera.to_world(pixel), ..self.new_stroke() }));
            self.open_dialog(Dialog::Context(pixel));
        }
    }

    pub(super) fn press(&mut self) {
        self.message_since = None;
        let is_over_world = self.is_over_world();
        if is_over_world && std::mem::take(&mut self.state.shows_sidebar) && self.state.layout.is_narrow() {
            return;
        }
        if is_over_world && self.is_held(Key::Alt) {
            return self.panning = true;
        }
        // What was being typed goes to the old selection, before the click can change that.
        self.gui.button(true);
        self.refresh();
        self.refresh();
        if !is_over_world || self.gui.is_using_pointer() {
            return;
        }
        let stroke = *self.stroke.insert(self.new_stroke());
        let closes = |corner: &Vec2| corner.distance(stroke.from) < CLOSING * stroke.pixel;
        match stroke.tool {
            Tool::Draw
                if self.outline.len() > 2
                    && [self.outline.first(), self.outline.last()].into_iter().flatten().any(closes) =>
            {
                self.close_outline();
            }
            Tool::Draw => self.outline.push(stroke.from),
            Tool::Ruler => self.state.ruler = None,
            Tool::Select if self.is_held(Key::Control) => self.commands.push(Command::PressToAdd(stroke)),
            _ => self.commands.push(Command::Press(stroke)),
        }
    }

    pub(super) fn release(&mut self) {
        self.gui.button(false);
        let Some(stroke) = self.stroke.take() else { return self.panning = false };
        // An outline that is drawn in one go is finished. One of clicked corners waits for more.
        let is_freehand = || {
            let reach = self.outline.iter().map(|point| point.distance(stroke.from)).fold(0.0, f32::max);
            self.outline.len() > 2 && self.outline[0] == stroke.from && reach > CLOSING * stroke.pixel
        };
        match stroke.tool {
            Tool::Draw if is_freehand() => self.close_outline(),
            Tool::Draw => {}
            Tool::Ruler => self.state.ruler = (!stroke.is_click()).then_some(stroke),
            _ => self.commands.push(Command::Release),
        }
    }

    pub(super) fn close_outline(&mut self) {
        self.stroke = None;
        self.commands.push(Command::Draw(std::mem::take(&mut self.outline), self.new_stroke()));
    }

    /// Returns whether there was a stroke, an outline or a measurement to abandon.
    pub(super) fn abandon_stroke(&mut self) -> bool {
        self.commands.extend(self.stroke.map(|_| Command::Cancel));
        self.stroke.take().or(self.state.ruler.take()).is_some()
            | !std::mem::take(&mut self.outline).is_empty()
    }
}
