//! egui's context: events go in, and shapes come out.

use egui::epaint::ClippedShape;
use egui::{
    Context, Modifiers, MouseWheelUnit, Order, PointerButton, Pos2, RawInput, TouchPhase, ViewportId, vec2,
};
use shingle::Vec2;
use web_time::Instant;

use super::art::Art;
use super::{Layout, Outcome, Pass, State, theme};
use crate::draw::Controls;
use crate::{Camera, Frame, Key, Stroke};

/// The points that a notch of the wheel scrolls by.
const NOTCH: f32 = 40.0;

pub struct Gui {
    context: Context,
    art: Art,
    started: Instant,
    events: Vec<egui::Event>,
    pointer: Pos2,
    modifiers: Modifiers,
    /// Of the last pass, unless they have been painted.
    shapes: Option<Vec<ClippedShape>>,
    /// Whether egui has asked for no further pass.
    pub is_settled: bool,
}

impl std::fmt::Debug for Gui {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Gui").finish_non_exhaustive()
    }
}

impl Gui {
    pub fn new() -> Self {
        Self {
            context: theme::context(),
            art: Art::default(),
            started: Instant::now(),
            events: Vec::new(),
            pointer: Pos2::new(-1.0, -1.0),
            modifiers: Modifiers::NONE,
            shapes: None,
            is_settled: false,
        }
    }

    pub fn move_pointer(&mut self, pixel: Vec2, layout: &Layout) {
        self.pointer = layout.to_point(pixel);
        self.events.push(egui::Event::PointerMoved(self.pointer));
    }

    pub fn button(&mut self, pressed: bool) {
        let (pos, button, modifiers) = (self.pointer, PointerButton::Primary, self.modifiers);
        self.events.push(egui::Event::PointerButton { pos, button, pressed, modifiers });
    }

    /// Tells egui that the pointer is a finger, so that a drag scrolls.
    pub fn note_finger(&mut self) {
        let (device_id, id, pos) = (egui::TouchDeviceId(0), egui::TouchId(0), self.pointer);
        let event = |phase| egui::Event::Touch { device_id, id, phase, pos, force: None };
        self.events.extend([TouchPhase::Start, TouchPhase::End].map(event));
    }

    /// It comes as a touch, which egui does not spread over later passes.
    pub fn scroll(&mut self, notches: f32) {
        for (phase, notches) in [(TouchPhase::Start, 0.0), (TouchPhase::Move, notches)] {
            let (unit, delta, source) =
                (MouseWheelUnit::Point, vec2(0.0, NOTCH * notches), egui::MouseWheelSource::Wheel);
            self.events.push(egui::Event::MouseWheel {
                unit,
                delta,
                phase,
                source,
                modifiers: Modifiers::NONE,
            });
        }
    }

    pub fn hold_shift(&mut self, shift: bool) {
        self.modifiers.shift = shift;
        self.events.push(egui::Event::ModifiersChanged(self.modifiers));
    }

    pub fn type_letter(&mut self, letter: char) {
        self.events.push(egui::Event::Text(letter.into()));
    }

    pub fn press(&mut self, key: Key) {
        let key = match key {
            Key::Left => egui::Key::ArrowLeft,
            Key::Right => egui::Key::ArrowRight,
            Key::Up => egui::Key::ArrowUp,
            Key::Down => egui::Key::ArrowDown,
            Key::Home => egui::Key::Home,
            Key::End => egui::Key::End,
            Key::Enter => egui::Key::Enter,
            Key::Escape => egui::Key::Escape,
            Key::Backspace => egui::Key::Backspace,
            Key::Delete => egui::Key::Delete,
            Key::Tab => egui::Key::Tab,
            Key::Shift | Key::Control | Key::Alt | Key::Letter(_) => return,
        };
        self.tap(key, self.modifiers);
    }

    /// A letter with Ctrl, for a field of text.
    pub fn shortcut(&mut self, letter: char) {
        let key = egui::Key::from_name(&letter.to_uppercase().to_string());
        key.into_iter().for_each(|key| self.tap(key, self.modifiers | Modifiers::COMMAND));
    }

    fn tap(&mut self, key: egui::Key, modifiers: Modifiers) {
        let event = |pressed| egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.events.extend([true, false].map(event));
    }

    /// Whether keys belong to a field of text, to an open list, or to what Tab has reached from a field.
    pub fn has_keyboard(&self) -> bool {
        self.context.memory(|memory| memory.focused().is_some()) || self.context.any_popup_open()
    }

    /// Whether the pointer is on a floating window, or a click would only close a list.
    pub fn covers_pointer(&self) -> bool {
        self.context.any_popup_open() || self.has_window_at(self.pointer)
    }

    /// Whether a floating window is at a pixel.
    pub fn covers(&self, pixel: Vec2, layout: &Layout) -> bool {
        self.has_window_at(layout.to_point(pixel))
    }

    fn has_window_at(&self, point: Pos2) -> bool {
        self.context.layer_id_at(point).is_some_and(|layer| layer.order != Order::Background)
    }

    pub fn is_using_pointer(&self) -> bool {
        self.context.egui_is_using_pointer()
    }

    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    pub fn is_stale(&self) -> bool {
        self.has_events() || self.shapes.is_none()
    }

    pub fn pass(
        &mut self,
        state: &mut State,
        frame: &Frame,
        (camera, stroke): (Camera, Option<Stroke>),
        controls: &mut Controls,
    ) -> Outcome {
        let Layout { size: [width, height], scale, density, .. } = state.layout;
        let mut input = RawInput {
            screen_rect: Some(egui::Rect::from_min_size(
                Pos2::ZERO,
                vec2(width as f32, height as f32) / scale,
            )),
            time: Some(self.started.elapsed().as_secs_f64()),
            events: std::mem::take(&mut self.events),
            ..RawInput::default()
        };
        input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale * density);
        let mut outcome = Outcome::default();
        let mut pass = Pass { state, frame, camera, stroke, art: &mut self.art, outcome: &mut outcome };
        let mut output = self.context.run_ui(input, |ui| pass.run(ui));
        for (id, deltas) in std::mem::take(&mut output.textures_delta.set) {
            deltas.iter().for_each(|delta| controls.set_texture(id, delta));
        }
        std::mem::take(&mut output.textures_delta.free).into_iter().for_each(|id| controls.free_texture(id));
        self.is_settled = output.viewport_output.values().all(|viewport| !viewport.repaint_delay.is_zero());
        self.shapes = Some(output.shapes);
        outcome
    }

    /// Hands the last pass over to be painted.
    pub fn deliver(&mut self, layout: &Layout, controls: &mut Controls) {
        controls.load(
            &self.context,
            self.shapes.take().unwrap_or_default(),
            layout.dots(),
            layout.scale * layout.density,
        );
    }
}
