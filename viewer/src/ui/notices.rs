//! What is written over the world: messages, warnings, the score and the keys that drive.

use egui::text::LayoutJob;
use egui::{Align2, Color32, FontId, Id, LayerId, Order, Painter, Pos2, StrokeKind, Ui, vec2};
use indicatif::HumanCount;

use super::Pass;
use super::theme::{self, FONT, QUIET, TEXT, WARNING};
use crate::sim::BALLS_IN_A_GAME;
use crate::{Message, Score, accuracy_warning};

const MOST_LINES: usize = 12;
const BEFORE_WORK: &str =
    "This is before some of your work. Play goes on without it, and Undo (U) brings it back";

impl Pass<'_> {
    pub(super) fn notices(&mut self, ui: &Ui) {
        let (report, stage) = (&self.frame.report, self.state.layout.stage());
        let painter = ui.ctx().layer_painter(LayerId::new(Order::Foreground, Id::unique("notices")));
        let width = (stage.width() - 56.0).max(56.0);
        let is_covered = self.state.dialog.is_some() || report.awaits_answer();
        let is_shown = |message: &&Message| self.state.shows_message && (message.is_error || !is_covered);
        if let Some(message) = report.message.as_ref().filter(is_shown) {
            let colour = if message.is_error { WARNING } else { TEXT };
            card(
                &painter,
                stage.center_top() + vec2(0.0, 20.0),
                Align2::CENTER_TOP,
                &message.text,
                colour,
                width,
            );
        }
        report.score.into_iter().for_each(|it| score(ui.painter(), stage.min + vec2(24.0, 72.0), it));
        let is_quiet = self.state.layout.hidden || is_covered;
        // What puts work at risk is always shown.
        let warnings = [
            accuracy_warning(&report.stats).filter(|_| !is_quiet),
            report.is_before_work.then(|| BEFORE_WORK.to_owned()),
            report.draft_failure.clone(),
        ];
        let warnings: Vec<_> = warnings.into_iter().flatten().collect();
        if !warnings.is_empty() {
            let place = stage.center_bottom() - vec2(0.0, 44.0);
            card(&painter, place, Align2::CENTER_BOTTOM, &warnings.join("\n"), WARNING, width);
        }
        if is_quiet {
            return;
        }
        if self.state.has_touch {
            self.pad(ui.painter());
        } else if !report.driving_keys.is_empty() {
            let keys: Vec<_> = report.driving_keys.iter().map(|key| key.to_uppercase()).collect();
            let text = format!("Drive with {}", keys.join(", "));
            card(ui.painter(), stage.min + vec2(16.0, 14.0), Align2::LEFT_TOP, &text, QUIET, width);
        }
        if let Some(warning) = report.slowness().filter(|_| !self.state.layout.has_profiler) {
            card(
                ui.painter(),
                stage.left_bottom() + vec2(16.0, -14.0),
                Align2::LEFT_BOTTOM,
                &warning,
                WARNING,
                width,
            );
        }
        if let Some(pictures) = report.recorded {
            let text = format!("• Recording: {pictures} pictures");
            card(
                &painter,
                stage.right_bottom() - vec2(16.0, 14.0),
                Align2::RIGHT_BOTTOM,
                &text,
                WARNING,
                width,
            );
        }
    }
}

/// Text on a card, in as many lines as it needs.
fn card(painter: &Painter, place: Pos2, anchor: Align2, text: &str, colour: Color32, width: f32) {
    let mut job = LayoutJob::simple(text.to_owned(), FONT, colour, width);
    job.wrap.max_rows = MOST_LINES;
    let galley = painter.layout_job(job);
    let rect = anchor.anchor_size(place, galley.size());
    painter.rect(rect.expand2(vec2(8.0, 6.0)), 8, theme::PANEL, theme::card().stroke, StrokeKind::Outside);
    painter.galley(rect.min, galley, colour);
}

fn score(painter: &Painter, corner: Pos2, score: Score) {
    let lines = [
        (0.0, "SCORE".to_owned(), FONT, QUIET),
        (18.0, HumanCount(score.points).to_string(), FontId::monospace(2.0 * FONT.size), WARNING),
        (
            56.0,
            format!("Ball {} of {BALLS_IN_A_GAME}\nBest {}", score.ball, HumanCount(score.best)),
            FONT,
            TEXT,
        ),
        (110.0, "Left, Right: flippers\nHold Down: plunger".to_owned(), FONT, QUIET),
    ];
    for (y, text, font, colour) in lines {
        painter.text(corner + vec2(0.0, y), Align2::LEFT_TOP, text, font, colour);
    }
}
