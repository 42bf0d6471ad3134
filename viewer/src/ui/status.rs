//! The profiler: the panel of counts, energy and step times.

use egui::{Align2, Color32, Mesh, Painter, Pos2, Rect, ScrollArea, Ui, pos2, vec2};
use indicatif::HumanCount;
use shingle::Stage;

use super::theme::{self, FONT, QUIET, TEXT};
use super::{Layout, Pass};
use crate::Report;
use crate::units::Unit;

const FIGURES_WIDTH: f32 = 490.0;
const LEGEND_WIDTH: f32 = 276.0;
const LEAST_GRAPH_WIDTH: f32 = 100.0;

impl Pass<'_> {
    pub(super) fn status(&mut self, ui: &mut Ui) {
        let width = ui.available_width().max(FIGURES_WIDTH + LEAST_GRAPH_WIDTH + LEGEND_WIDTH);
        ui.style_mut().always_scroll_the_only_direction = true;
        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            let ((_, panel), report) = (ui.allocate_space(vec2(width, Layout::STATUS)), &self.frame.report);
            figures(ui.painter(), panel.min + vec2(8.0, 6.0), report, self.state.frame_rate);
            let (min, max) =
                (panel.min + vec2(FIGURES_WIDTH, 8.0), panel.max - vec2(LEGEND_WIDTH + 8.0, 8.0));
            graph(ui.painter(), Rect { min, max }, report);
            legend(ui.painter(), pos2(max.x + 16.0, panel.min.y + 6.0), report);
        });
    }
}

/// A name, and a value that ends `width` further right.
fn figure(painter: &Painter, corner: Pos2, width: f32, name: &str, value: String, colour: Color32) {
    painter.text(corner, Align2::LEFT_TOP, name, FONT, QUIET);
    painter.text(corner + vec2(width, 0.0), Align2::RIGHT_TOP, value, FONT, colour);
}

fn figures(painter: &Painter, corner: Pos2, report: &Report, frame_rate: f32) {
    let count = |count: usize| HumanCount(count as u64).to_string();
    let cell = |column: usize, row: usize| corner + vec2(162.0 * column as f32, 18.0 * row as f32);
    let figures = [
        ("Bodies", count(report.bodies)),
        ("Awake", count(report.awake)),
        ("Contacts", count(report.stats.contacts)),
        ("Joints", count(report.joints)),
        ("Kinetic", Unit::ENERGY.show(report.kinetic_energy, &report.units)),
        ("Potential", Unit::ENERGY.show(report.potential_energy, &report.units)),
        ("Time", format!("{:.1}{}", report.time, Unit::TIME.suffix(&report.units))),
        ("Step", format!("{:.2} ms", report.mean_time(|times| times.iter().sum()))),
        ("Frames", format!("{frame_rate:.0} /s")),
    ];
    for (index, (name, value)) in figures.into_iter().enumerate() {
        figure(painter, cell(index / 3, index % 3), 140.0, name, value, TEXT);
    }
    let (pace, colour) = match report.slowness() {
        _ if report.paused => ("Paused".to_owned(), theme::ACCENT),
        Some(warning) => (warning, theme::WARNING),
        None => ("Keeping up with real time".to_owned(), QUIET),
    };
    painter.text(cell(0, 3), Align2::LEFT_TOP, pace, FONT, colour);
    let colour = if report.stats.shortfall.is_some() { theme::WARNING } else { TEXT };
    figure(painter, cell(2, 3), 140.0, "Substeps", report.stats.substeps.to_string(), colour);
}

fn legend(painter: &Painter, corner: Pos2, report: &Report) {
    for (index, stage) in Stage::ALL.iter().enumerate() {
        let left = corner + vec2(136.0 * (index / 4) as f32, 18.0 * (index % 4) as f32);
        let time = report.mean_time(|times| times[index]);
        painter.circle_filled(left + vec2(0.0, 8.0), 3.5, theme::distinct(index));
        figure(painter, left + vec2(9.0, 0.0), 109.0, stage.name(), format!("{time:.1}"), TEXT);
    }
}

/// A bar for each recent step, with its stages stacked.
fn graph(painter: &Painter, graph: Rect, report: &Report) {
    painter.rect_filled(graph, 3, theme::BACKGROUND);
    let (width, mut bars) = ((graph.width() / Report::HISTORY as f32).ceil(), Mesh::default());
    let ceiling = (1.4 * report.mean_time(|times| times.iter().sum())).max(0.25).log2().ceil().exp2();
    for (age, times) in report.history.iter().rev().take((graph.width() / width) as usize).enumerate() {
        let mut foot = graph.max - vec2(width * age as f32, 0.0);
        for (stage, time) in times.iter().enumerate() {
            let top = (foot.y - time / ceiling * graph.height()).max(graph.min.y);
            if top.round() < foot.y.round() {
                bars.add_colored_rect(
                    Rect { min: pos2(foot.x - width, top), max: foot },
                    theme::distinct(stage),
                );
            }
            foot.y = top;
        }
    }
    painter.add(bars);
    let label = painter.layout_no_wrap(format!("{ceiling} ms"), FONT, QUIET);
    painter.rect_filled(
        Rect::from_min_size(graph.min, label.size() + vec2(8.0, 0.0)),
        3,
        theme::BACKGROUND.gamma_multiply(0.8),
    );
    painter.galley(graph.min + vec2(4.0, 0.0), label, QUIET);
}
