//! The two strips under the world: the hint, and the timeline.

use egui::{Button, Color32, Label, Rect, RichText, Slider, Ui, UiBuilder, vec2};

use super::field::Field;
use super::{Control, Pass, theme};
use crate::units::Unit;
use crate::{Command, Past};

const MEGABYTE: f64 = 1e6;
const PROFILER_WIDTH: f32 = 72.0;

impl Pass<'_> {
    /// The forms of the tool, and a line on what it does, or the control under the pointer.
    pub(super) fn hint(&mut self, ui: &mut Ui) {
        ui.horizontal_centered(|ui| {
            ui.add_space(8.0);
            let (forms, chosen) = (self.state.tool.forms(), self.state.form());
            ui.visuals_mut().widgets.inactive.weak_bg_fill = theme::PANEL;
            for (place, form) in forms.iter().enumerate().filter(|_| forms.len() > 1) {
                let response = ui.add(Button::new(form.name).selected(*form == chosen));
                self.track(Control::Form(place), &response);
            }
            ui.add_space(4.0);
            let (_, hint) = self.outcome.hovered.unwrap_or(Control::Tool(chosen.tool)).describe();
            ui.add(Label::new(RichText::new(hint).color(Color32::WHITE)).truncate());
            if self.outcome.hovered.is_none() && ui.available_width() > 170.0 {
                ui.add_space(ui.available_width() - 166.0);
                ui.label(theme::quiet("Shift snaps to a grid"));
            }
        });
    }

    pub(super) fn timeline(&mut self, ui: &mut Ui) {
        let Past { span, bytes, budget } = self.frame.report.past;
        let [used, most] = [bytes, budget].map(|bytes| bytes as f64 / MEGABYTE);
        ui.horizontal_centered(|ui| {
            ui.add_space(8.0);
            let place = ui.max_rect().with_min_x(ui.max_rect().max.x - PROFILER_WIDTH - 8.0);
            let corner = &mut ui.new_child(UiBuilder::new().max_rect(place));
            self.button(corner, Control::Profiler, [PROFILER_WIDTH, 20.0], self.state.layout.has_profiler);
            let ui = &mut ui.new_child(
                UiBuilder::new().max_rect(Rect::from_two_pos(ui.cursor().min, place.left_bottom())),
            );
            let Some([start, end]) = span else {
                let note =
                    format!("No timeline: it needs room for two worlds, and has {most:.0} MB (--history)");
                ui.add(Label::new(theme::quiet(note)).truncate());
                return;
            };
            let mut time = self.state.scrubbing.unwrap_or(self.frame.report.time);
            let (suffix, text) = (&Unit::TIME.suffix(&self.frame.report.units), Some(format!("{time:.2}")));
            let field =
                Field { suffix, text, limits: [0.0, f32::MAX], ..Field::new("Time", vec2(76.0, 20.0)) };
            self.outcome.labelled.push(("Time".into(), Rect::from_min_size(ui.cursor().min, field.size)));
            let typed = self.field(ui, time as f32, &field);
            self.outcome.commands.extend(typed.map(|time| Command::Scrub(time.into())));
            let memory = (ui.available_width() > 420.0).then(|| format!("{used:>5.0} of {most:.0} MB"));
            let rest = format!("{end:>6.1}{suffix}{}", memory.unwrap_or_default());
            let width = (ui.available_width() - 7.0 * rest.len() as f32 - 12.0).max(20.0);
            let slider = ui.scope(|ui| {
                theme::for_sliders(ui.style_mut(), width);
                ui.add(
                    Slider::new(&mut time, start..=end.max(start + 1e-9)).show_value(false).smart_aim(false),
                )
            });
            ui.label(theme::quiet(rest));
            self.track(Control::Timeline, &slider.inner);
            let scrubbing = slider.inner.interact_pointer_pos().map(|_| time);
            if std::mem::replace(&mut self.state.scrubbing, scrubbing) != scrubbing {
                self.outcome.commands.extend(scrubbing.map(Command::Scrub));
            }
        });
    }
}
