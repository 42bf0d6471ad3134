//! The two strips under the world: the hint, and the timeline.

use egui::{Button, Color32, Label, RichText, Slider, Ui};

use super::{Control, Pass, theme};
use crate::{Command, Past};

const MEGABYTE: f64 = 1e6;

impl Pass<'_> {
    /// The forms of the tool, and a line on what it does, or the control under the pointer.
    pub(super) fn hint(&mut self, ui: &mut Ui) {
        ui.horizontal_centered(|ui| {
            ui.add_space(8.0);
            let (tool, is_second) = (self.state.tool, self.state.second_forms.contains(&self.state.tool));
            ui.visuals_mut().widgets.inactive.weak_bg_fill = theme::PANEL;
            for (name, form) in tool.forms().into_iter().flatten().zip([false, true]) {
                let response = ui.add(Button::new(name).selected(form == is_second));
                self.track(Control::Form(form), &response);
            }
            ui.add_space(4.0);
            let (_, hint) = self.outcome.hovered.unwrap_or(Control::Tool(tool)).describe();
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
            let Some([start, end]) = span else {
                let note =
                    format!("No timeline: it needs room for two worlds, and has {most:.0} MB (--history)");
                ui.add(Label::new(theme::quiet(note)).truncate());
                return;
            };
            let mut time = self.state.scrubbing.unwrap_or(self.frame.report.time);
            ui.label(RichText::new(format!("{time:>6.2} s")).color(theme::ACCENT));
            let memory = (ui.available_width() > 420.0).then(|| format!("{used:>5.0} of {most:.0} MB"));
            let rest = format!("{end:>6.1} s{}", memory.unwrap_or_default());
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
