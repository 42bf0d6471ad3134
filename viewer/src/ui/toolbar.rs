//! The row of buttons at the top.

use egui::{Button, Color32, RichText, ScrollArea, Shape, Stroke, Ui, vec2};

use super::{Control, Layout, Pass, theme};
use crate::IN_BROWSER;

const HEIGHT: f32 = 28.0;

impl Pass<'_> {
    pub(super) fn toolbar(&mut self, ui: &mut Ui) {
        ui.style_mut().always_scroll_the_only_direction = true;
        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            ui.horizontal_centered(|ui| {
                ui.add_space(8.0);
                self.state.layout.is_narrow().then(|| self.action(ui, Control::Sidebar));
                self.title(ui);
                for group in Control::TOOLBAR {
                    ui.add_space(4.0);
                    let offered = group.iter().filter(|&&control| IN_BROWSER || control != Control::Link);
                    offered.for_each(|&control| self.action(ui, control));
                    ui.add_space(4.0);
                }
            });
        });
    }

    fn title(&mut self, ui: &mut Ui) {
        let report = &self.frame.report;
        let title = format!(
            "{}{}",
            if report.unsaved { "• " } else { "" },
            report.title.lines().next().unwrap_or("")
        );
        let button = Button::new(RichText::new(title).color(Color32::WHITE)).right_text("  ").truncate();
        let response = ui.add_sized(
            [if self.state.layout.is_narrow() { 96.0 } else { Layout::SIDEBAR - 16.0 }, HEIGHT],
            button,
        );
        let tip = response.rect.right_center() - vec2(15.0, 0.0);
        let arrow = [vec2(-4.0, -2.0), vec2(0.0, 2.0), vec2(4.0, -2.0)].map(|offset| tip + offset);
        ui.painter().add(Shape::line(arrow.to_vec(), Stroke::new(1.6, theme::ACCENT)));
        self.track(Control::Scenes, &response);
    }

    fn action(&mut self, ui: &mut Ui, control: Control) {
        let (report, label) = (&self.frame.report, control.describe().0);
        let (text, is_chosen) = match control {
            Control::Pause if report.paused => (RichText::new("Play"), true),
            Control::Record if report.recorded.is_some() => {
                (RichText::new("Stop").color(theme::WARNING), true)
            }
            Control::Undo if !report.can_undo => (theme::quiet(label), false),
            Control::Redo if !report.can_redo => (theme::quiet(label), false),
            Control::Sidebar => (RichText::new(label), self.state.shows_sidebar),
            Control::Tool(tool) => (RichText::new(label), tool == self.state.tool),
            Control::Overlay(overlay) => (RichText::new(label), self.state.lens.shows(overlay)),
            _ => (RichText::new(label), control == Control::Plots && self.state.shows_plots),
        };
        let response = ui.add_sized([54.0, HEIGHT], Button::new(text).selected(is_chosen));
        self.track(control, &response);
    }
}
