//! The window of plots.

use egui::{Button, ComboBox, Context, Id, ScrollArea, Ui, Window, vec2};
use egui_plot::{AxisHints, Bar, BarChart, GridInput, GridMark, Line, Plot, VLine};

use super::{Browser, Dialog, Errand, Pass, inspector, theme};
use crate::Subject;
use crate::camera::round_up;
use crate::units::{Unit, rounded};

const SPANS: [(&str, f64); 3] = [("10 s", 10.0), ("60 s", 60.0), ("All", f64::INFINITY)];

impl Pass<'_> {
    pub(super) fn plots(&mut self, ctx: &Context) {
        let (stage, mut is_open, chart) =
            (self.state.layout.stage(), self.state.shows_plots, self.state.chart);
        let beside_inspector = (stage.width() - inspector::WIDTH - 18.0).clamp(300.0, 470.0);
        let size = if self.state.layout.is_narrow() {
            vec2(stage.width(), 270.0)
        } else {
            vec2(beside_inspector, 384.0)
        };
        let size = size.min(stage.size() - vec2(12.0, 12.0)).max(vec2(60.0, 60.0));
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
        self.state.mark.take_if(|_| self.state.chart != chart);
    }

    fn choices(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().button_padding.x = 4.0;
            for subject in Subject::ALL {
                if self.choice(ui, subject.name(), self.state.chart.subject == subject) {
                    self.state.chart.subject = subject;
                }
            }
            ui.add_space(2.0);
            for (name, span) in SPANS {
                if self.state.chart.subject != Subject::Speeds
                    && (span.is_finite() || self.state.chart.axes().across.is_none())
                    && self.choice(ui, name, self.state.chart.span == span)
                {
                    self.state.chart.span = span;
                }
            }
            ui.add_space(2.0);
            if self.choice(ui, "Save CSV", false) {
                let name = format!("{}.csv", self.state.chart.subject.name().to_lowercase());
                let beside = self.frame.report.file.clone().unwrap_or_default().with_file_name(name);
                self.state.dialog = Some(Dialog::Browser(Browser::new(Errand::Table, &beside, [0; 2])));
            }
        });
    }

    fn quantities(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            (ui.spacing_mut().button_padding, ui.spacing_mut().interact_size) =
                (vec2(3.0, 0.0), vec2(16.0, 16.0));
            let (quantities, axes) = (self.state.chart.subject.quantities(), self.state.chart.axes());
            for (index, (name, _)) in quantities.iter().enumerate() {
                let button =
                    Button::new(*name).selected(axes.shows(index)).frame_when_inactive(axes.shows(index));
                if self.labelled(name, &ui.add(button)) {
                    self.state.chart.axes_mut().up ^= 1 << index;
                }
            }
        });
        if self.state.chart.subject != Subject::Speeds {
            ui.horizontal(|ui| self.across(ui));
        }
    }

    /// The choice of the level axis, and a note on what the plot leaves out.
    fn across(&mut self, ui: &mut Ui) {
        let (chart, data) = (self.state.chart, &self.frame.plot);
        let name = |across: Option<usize>| {
            format!("against {}", across.map_or("time", |it| chart.subject.quantities()[it].0))
        };
        let list = ComboBox::from_id_salt("across")
            .height(400.0)
            .selected_text(name(chart.axes().across))
            .show_ui(ui, |ui| {
                for across in [None].into_iter().chain((0..chart.subject.quantities().len()).map(Some)) {
                    if self.labelled(
                        &name(across),
                        &ui.selectable_label(across == chart.axes().across, name(across)),
                    ) {
                        self.state.chart.axes_mut().across = across;
                    }
                }
            });
        self.labelled("Across", &list.response);
        let is_own_angle = chart.subject == Subject::Bodies
            && chart.subject.find("angle").is_some_and(|it| chart.axes().shows(it));
        if let [followed, selected] = data.followed
            && followed < selected
        {
            ui.label(theme::quiet(format!("The first {followed} of {selected}")));
        } else if is_own_angle && data.is_hanging {
            ui.label(theme::quiet("The angle that it hangs at is swing"));
        }
    }

    fn plot(&mut self, ui: &mut Ui, height: f32) {
        let (data, chart, report) = (&self.frame.plot, self.state.chart, &self.frame.report);
        let empty = match chart.subject {
            Subject::Speeds => None,
            Subject::Bodies if data.followed[0] == 0 => Some("Click a body with the Select tool (V)."),
            Subject::Joints if data.followed[0] == 0 => Some("Click a joint with the Select tool (V)."),
            _ if data.curves.is_empty() => Some("Choose a quantity."),
            _ if data.curves.iter().all(|it| it.points.is_empty()) => Some("The plot starts when time runs."),
            _ => None,
        };
        if let Some(note) = empty {
            ui.add_sized([ui.available_width(), height], egui::Label::new(theme::quiet(note)));
            return;
        }
        let (name, unit) = match data.curves.first() {
            Some(curve) => (
                chart
                    .axes()
                    .across
                    .and_then(|it| chart.subject.quantities().get(it))
                    .map_or("time", |it| it.0),
                curve.units[0],
            ),
            None => ("speed", Unit::SPEED),
        };
        let symbol = unit.symbol(&report.units);
        let across = if symbol.is_empty() { name.to_owned() } else { format!("{name}, {symbol}") };
        let (_, legend) =
            ui.allocate_space(vec2(ui.available_width(), self.legend_height(ui.available_width())));
        let height = (height - legend.height() - 3.0).max(80.0);
        let axis = |hints: AxisHints<'static>| {
            vec![hints.label_spacing(0.0..=1.0).formatter(|mark, _| rounded(mark.value, 6))]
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
        let shown = plot
            .show_x(false)
            .show_y(false)
            .grid_color(theme::HOVERED)
            .grid_spacing(8.0..=16.0)
            .show(ui, |plot| {
                for (index, curve) in data.curves.iter().enumerate() {
                    let line = Line::new(&curve.name, curve.points.clone()).allow_hover(false);
                    plot.line(line.color(theme::distinct(index)).width(1.0));
                }
                let is_past =
                    data.curves.iter().any(|it| it.points.last().is_some_and(|end| end[0] > report.time));
                if is_past && chart.axes().across.is_none() {
                    plot.vline(VLine::new("now", report.time).color(theme::QUIET));
                }
                if let Some(width) = data.bins.first().map(|bin| f64::from(bin.speeds[1])) {
                    let bars = data
                        .bins
                        .iter()
                        .map(|bin| Bar::new(f64::from(bin.speeds[0]) + 0.5 * width, bin.bodies as f64));
                    let bars = bars
                        .map(|bar| bar.width(0.85 * width).fill(theme::ACCENT).stroke(egui::Stroke::NONE));
                    plot.bar_chart(BarChart::new("bodies", bars.collect()).allow_hover(false));
                }
            });
        self.outcome.labelled.push(("Plot".into(), *shown.transform.frame()));
        match chart.subject {
            Subject::Speeds => self.read_bins(ui.painter(), legend, &shown),
            _ => self.read_curves(ui.painter(), legend, &shown),
        }
    }
}

/// From three to eight round values along an axis.
fn marks(GridInput { bounds: (low, high), .. }: GridInput) -> Vec<GridMark> {
    let step_size = f64::from(round_up(((high - low) / 8.0) as f32));
    let values = (0..=8).map(|step| ((low / step_size).ceil() + f64::from(step)) * step_size);
    values.filter(|&value| value <= high).map(|value| GridMark { value, step_size }).collect()
}
