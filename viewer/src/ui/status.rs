//! The panel of counts, energy and step times, and the messages over the world.

use indicatif::HumanCount;
use shingle::{Stage, Vec2};

use super::{PANEL, Pen, QUIET, TEXT, shortened};
use crate::Rect;
use crate::draw::{Colour, Font};
use crate::frame::Report;

/// Below this share of the speed that was asked for, the panel says so.
const SLOW: f32 = 0.93;
const FIGURES_WIDTH: f32 = 490.0;
const LEGEND_WIDTH: f32 = 276.0;

impl Pen<'_> {
    pub fn status(&mut self, report: &Report, frame_rate: f32) {
        let panel = self.layout.status;
        self.sketch.panel(panel, 0.0, PANEL);
        let count = |count: usize| HumanCount(count as u64).to_string();
        let figures = [
            ("Bodies", count(report.bodies)),
            ("Awake", count(report.stats.awake)),
            ("Contacts", count(report.stats.contacts)),
            ("Joints", count(report.joints)),
            ("Kinetic", significant(report.kinetic_energy)),
            ("Potential", significant(report.potential_energy)),
            ("Time", format!("{:.1} s", report.time)),
            ("Step", format!("{:.2} ms", report.mean_time(|times| times.iter().sum()))),
            ("Frames", format!("{frame_rate:.0} /s")),
        ];
        for (index, (name, value)) in figures.iter().enumerate() {
            let left =
                panel.min + self.scaled(8.0 + 162.0 * (index / 3) as f32, 6.0 + 18.0 * (index % 3) as f32);
            self.text(left, [0.0; 2], name, QUIET);
            self.text(left + self.scaled(140.0, 0.0), [1.0, 0.0], value, TEXT);
        }
        let (pace, colour) = match report.pace {
            _ if report.paused => ("Paused".to_owned(), Colour::ACCENT),
            ..SLOW => {
                (format!("Slower than real time: {:.0}% of full speed", 100.0 * report.pace), Colour::WARNING)
            }
            _ => ("Keeping up with real time".to_owned(), QUIET),
        };
        self.text(panel.min + self.scaled(8.0, 60.0), [0.0; 2], &pace, colour);
        let effort = panel.min + self.scaled(332.0, 60.0);
        self.text(effort, [0.0; 2], "Substeps", QUIET);
        let colour = if report.stats.shortfall.is_some() { Colour::WARNING } else { TEXT };
        self.text(effort + self.scaled(140.0, 0.0), [1.0, 0.0], &report.stats.substeps.to_string(), colour);
        if let Some(warning) = crate::accuracy_warning(&report.stats) {
            let corner = panel.min + self.scaled(16.0, -32.0);
            self.card(Rect::new(corner, self.layout.font.measure(&warning)).grown(6.0 * self.layout.scale));
            self.text(corner, [0.0; 2], &warning, Colour::WARNING);
        }

        let mut graph =
            Rect { min: panel.min + self.scaled(FIGURES_WIDTH, 8.0), max: panel.max - self.scaled(8.0, 8.0) };
        if graph.size().x > (LEGEND_WIDTH + 100.0) * self.layout.scale {
            graph.max.x -= LEGEND_WIDTH * self.layout.scale;
            self.legend(Vec2::new(graph.max.x, panel.min.y) + self.scaled(16.0, 6.0), report);
        }
        if graph.size().x > 40.0 {
            self.graph(graph, report);
        }
    }

    fn legend(&mut self, corner: Vec2, report: &Report) {
        for (index, (stage, &colour)) in Stage::ALL.iter().zip(Colour::DISTINCT.iter().cycle()).enumerate() {
            let left = corner + self.scaled(136.0 * (index / 4) as f32, 18.0 * (index % 4) as f32);
            let time = report.mean_time(|times| times[index]);
            self.sketch.disc(left + self.scaled(0.0, 8.0), 3.5 * self.layout.scale, colour);
            self.text(left + self.scaled(9.0, 0.0), [0.0; 2], stage.name(), QUIET);
            self.text(left + self.scaled(118.0, 0.0), [1.0, 0.0], &format!("{time:.1}"), TEXT);
        }
    }

    /// A bar for each recent step, with its stages stacked.
    fn graph(&mut self, graph: Rect, report: &Report) {
        self.sketch.panel(graph, 3.0, Colour::BACKGROUND);
        let width = (graph.size().x / Report::HISTORY as f32).ceil();
        let bars = (graph.size().x / width) as usize;
        let ceiling = (1.4 * report.mean_time(|times| times.iter().sum())).max(0.25).log2().ceil().exp2();
        for (age, times) in report.history.iter().rev().take(bars).enumerate() {
            let mut foot = graph.max - Vec2::X * width * age as f32;
            for (time, &colour) in times.iter().zip(Colour::DISTINCT.iter().cycle()) {
                let top = (foot.y - time / ceiling * graph.size().y).max(graph.min.y);
                if foot.y - top > 0.3 {
                    self.sketch.panel(Rect { min: Vec2::new(foot.x - width, top), max: foot }, 0.0, colour);
                }
                foot.y = top;
            }
        }
        let label = format!("{ceiling} ms");
        let size = self.layout.font.measure(&label) + self.scaled(8.0, 0.0);
        self.sketch.panel(Rect::new(graph.min, size), 3.0, Colour::BACKGROUND.faded(0.8));
        self.text(graph.min + self.scaled(4.0, 0.0), [0.0; 2], &label, QUIET);
    }

    /// A message at the head of the world, in as many lines as it needs.
    pub fn message(&mut self, message: &str, is_error: bool) {
        let (viewport, font) = (self.layout.viewport, self.layout.font);
        let letters = self.letters_in(viewport.size().x).saturating_sub(8).max(8);
        let lines: Vec<_> = textwrap::wrap(message, letters).into_iter().take(12).collect();
        let width = lines.iter().map(|line| font.measure(line).x).fold(0.0, f32::max);
        let size = Vec2::new(width, lines.len() as f32 * font.measure("").y);
        let corner = Vec2::new(viewport.centre().x - 0.5 * width, viewport.min.y + 20.0 * self.layout.scale);
        self.card(Rect::new(corner.round(), size).grown(8.0 * self.layout.scale));
        for (row, line) in lines.iter().enumerate() {
            let colour = if is_error { Colour::WARNING } else { TEXT };
            self.text(corner, [0.0, -(row as f32)], &shortened(line, letters), colour);
        }
    }

    pub fn score(&mut self, report: &Report) {
        let Some(score) = report.score else { return };
        let corner = self.layout.viewport.min + self.scaled(24.0, 72.0);
        self.text(corner, [0.0; 2], "SCORE", QUIET);
        let points = HumanCount(score.points).to_string();
        self.sketch.text(corner + self.scaled(0.0, 18.0), &points, Font::of_height(32.0), Colour::WARNING);
        let lines = [
            (format!("Ball {} of {}", score.ball, crate::sim::BALLS_IN_A_GAME), TEXT),
            (format!("Best {}", HumanCount(score.best)), TEXT),
            (String::new(), TEXT),
            ("Left, Right: flippers".to_owned(), QUIET),
            ("Hold Down: plunger".to_owned(), QUIET),
        ];
        for (row, (line, colour)) in lines.iter().enumerate() {
            self.text(corner + self.scaled(0.0, 56.0 + 18.0 * row as f32), [0.0; 2], line, *colour);
        }
    }
}

/// Three significant digits, in few letters.
fn significant(value: f32) -> String {
    match value.abs() {
        0.0 => "0".to_owned(),
        0.1..100.0 => format!("{value:.2}"),
        100.0..1e6 => format!("{value:.0}"),
        _ => format!("{value:.2e}"),
    }
}
