//! The window of plots.

use egui::{Button, Context, Id, RichText, ScrollArea, Ui, Window, vec2};
use egui_plot::{AxisHints, Bar, BarChart, GridInput, GridMark, Line, Plot, VLine};

use super::{Browser, Dialog, Errand, Pass, inspector, theme};
use crate::camera::round_up;
use crate::{Chart, Subject};

const SUBJECTS: [&str; Subject::ALL.len()] = ["Selected body", "Totals", "Speeds"];
const SPANS: [(&str, f64); 3] = [("10 s", 10.0), ("60 s", 60.0), ("All", f64::INFINITY)];

impl Pass<'_> {
    pub(super) fn plots(&mut self, ctx: &Context) {
        let (stage, mut is_open) = (self.state.layout.stage(), self.state.shows_plots);
        let beside_inspector = (stage.width() - inspector::WIDTH - 18.0).clamp(300.0, 470.0);
        let size = vec2(beside_inspector, 320.0).min(stage.size() - vec2(12.0, 12.0)).max(vec2(60.0, 60.0));
        Window::new("Plots")
            .id(Id::unique(("plots", stage.width() as u32)))
            .frame(theme::card())
            .open(&mut is_open)
            .default_pos(stage.min + vec2(6.0, 6.0))
            .default_size(size)
            .constrain_to(stage)
            .show(ctx, |ui| {
                let height = ui.available_height();
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    self.choices(ui);
                    // In a small window, the plot comes first, and the rest is scrolled to.
                    let is_roomy = height > 250.0 && ui.available_width() > 400.0;
                    is_roomy.then(|| self.quantities(ui));
                    self.plot(
                        ui,
                        (height - ui.min_rect().height() - if is_roomy { 6.0 } else { 22.0 }).max(80.0),
                    );
                    (!is_roomy).then(|| self.quantities(ui));
                });
            });
        self.state.shows_plots = is_open;
    }

    fn choices(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            for (subject, name) in Subject::ALL.into_iter().zip(SUBJECTS) {
                if self.choice(ui, name, self.state.chart.subject == subject) {
                    self.state.chart.subject = subject;
                }
            }
            ui.add_space(8.0);
            for (name, span) in SPANS {
                if self.state.chart.subject != Subject::Speeds
                    && self.choice(ui, name, self.state.chart.span == span)
                {
                    self.state.chart.span = span;
                }
            }
            ui.add_space(8.0);
            if self.choice(ui, "Save CSV", false) {
                let name = format!("{}.csv", ["body", "totals", "speeds"][self.state.chart.subject as usize]);
                let beside = self.frame.report.file.clone().unwrap_or_default().with_file_name(name);
                self.state.dialog = Some(Dialog::Browser(Browser::new(Errand::Table, &beside, [0; 2])));
            }
        });
    }

    fn quantities(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            (ui.spacing_mut().button_padding, ui.spacing_mut().interact_size) =
                (vec2(3.0, 0.0), vec2(16.0, 16.0));
            let chart: Chart = self.state.chart;
            for (index, name) in chart.subject.quantities().iter().enumerate() {
                let colour = if chart.shows(index) { theme::distinct(index) } else { theme::QUIET };
                let button = Button::new(RichText::new(*name).color(colour));
                if self.labelled(name, &ui.add(button.frame_when_inactive(chart.shows(index)))) {
                    self.state.chart.shown[chart.subject as usize] ^= 1 << index;
                }
            }
        });
    }

    fn plot(&mut self, ui: &mut Ui, height: f32) {
        let (data, chart, now) = (&self.frame.plot, self.state.chart, self.frame.report.time);
        let (across, empty) = match (chart.subject, &data.body) {
            (Subject::Speeds, _) => ("speed".to_owned(), None),
            (Subject::Body, None) => (String::new(), Some("Click a body with the Select tool (V).")),
            _ if data.lines.is_empty() => (String::new(), Some("Choose a quantity above.")),
            _ if data.lines.iter().all(|line| line.1.is_empty()) => {
                (String::new(), Some("The plot starts when time runs."))
            }
            (Subject::Body, Some(name)) => (format!("{name}, over time in s"), None),
            _ => ("time, s".to_owned(), None),
        };
        if let Some(note) = empty {
            ui.add_sized([ui.available_width(), height], egui::Label::new(theme::quiet(note)));
            return;
        }
        let axis = |hints: AxisHints<'static>| {
            vec![hints.label_spacing(0.0..=1.0).formatter(|mark, _| tick(mark.value))]
        };
        let plot = Plot::new(chart.subject as u8)
            .height(height)
            .custom_x_axes(axis(AxisHints::new_x().label(theme::quiet(across))))
            .custom_y_axes(axis(AxisHints::new_y().min_thickness(44.0)))
            .x_grid_spacer(marks)
            .y_grid_spacer(marks);
        // It follows the run by itself.
        let plot = plot
            .allow_drag(false)
            .allow_zoom(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false)
            .allow_axis_zoom_drag(false);
        plot.grid_color(theme::HOVERED).grid_spacing(8.0..=16.0).show(ui, |plot| {
            for (index, points) in &data.lines {
                let name = chart.subject.quantities().get(*index).copied().unwrap_or_default();
                plot.line(Line::new(name, points.clone()).color(theme::distinct(*index)).width(1.0));
            }
            if data.lines.iter().any(|line| line.1.last().is_some_and(|end| end[0] > now)) {
                plot.vline(VLine::new("now", now).color(theme::QUIET));
            }
            if let Some(width) = data.bins.first().map(|bin| f64::from(bin.speeds[1])) {
                let bars = data
                    .bins
                    .iter()
                    .map(|bin| Bar::new(f64::from(bin.speeds[0]) + 0.5 * width, bin.bodies as f64));
                let bars =
                    bars.map(|bar| bar.width(0.85 * width).fill(theme::ACCENT).stroke(egui::Stroke::NONE));
                plot.bar_chart(BarChart::new("bodies", bars.collect()));
            }
        });
    }
}

/// From three to eight round values along an axis.
fn marks(GridInput { bounds: (low, high), .. }: GridInput) -> Vec<GridMark> {
    let step_size = f64::from(round_up(((high - low) / 8.0) as f32));
    let values = (0..=8).map(|step| ((low / step_size).ceil() + f64::from(step)) * step_size);
    values.filter(|&value| value <= high).map(|value| GridMark { value, step_size }).collect()
}

fn tick(value: f64) -> String {
    inspector::rounded(value, 6)
}
