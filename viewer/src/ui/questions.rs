//! The two dialogs about unsaved work: whether to save it, and whether to restore that of an earlier run.

use egui::{Color32, Context, RichText, Ui, vec2};
use indicatif::HumanDuration;

use super::browser::row;
use super::{Control, Pass, State, theme};
use crate::{Command, Key, Offer};

const WIDTH: f32 = 440.0;

impl State {
    /// The offer that an answer is about.
    pub fn chosen_offer<'a>(&self, offers: &'a [Offer]) -> Option<&'a Offer> {
        offers.get(self.offer).or(offers.last())
    }

    /// Moves that choice by an arrow key.
    pub fn step_offer(&mut self, key: Key, offers: &[Offer]) {
        let last = offers.len().saturating_sub(1);
        self.offer = match key {
            Key::Up => self.offer.min(last).saturating_sub(1),
            _ => (self.offer + 1).min(last),
        };
        self.has_offer_moved = true;
    }
}

impl Pass<'_> {
    /// Shows what the session asks, if anything.
    pub(super) fn questions(&mut self, ctx: &Context) {
        let report = &self.frame.report;
        match &report.question {
            Some(question) => self.question(ctx, question),
            None => self.offers(ctx, &report.offers),
        }
    }

    fn question(&mut self, ctx: &Context, question: &str) {
        let stays_open = self.dialog(ctx, "question", WIDTH, |pass, ui| {
            for (number, line) in question.lines().enumerate() {
                ui.label(if number == 0 {
                    RichText::new(line).color(Color32::WHITE)
                } else {
                    theme::quiet(line)
                });
            }
            let [save, discard, cancel] =
                pass.answers(ui, ["Save (Enter)", "Discard (Ctrl+D)", "Cancel (Esc)"]);
            pass.outcome.clicked.extend(save.then_some(Control::Save));
            pass.outcome
                .commands
                .extend(discard.then_some(Command::Discard).or(cancel.then_some(Command::Stay)));
        });
        self.outcome.commands.extend((!stays_open).then_some(Command::Stay));
    }

    fn offers(&mut self, ctx: &Context, offers: &[Offer]) {
        let Some(chosen) = self.state.chosen_offer(offers).map(|offer| offer.key) else { return };
        let stays_open = self.dialog(ctx, "offers", WIDTH, |pass, ui| {
            ui.label(RichText::new("Unsaved work was kept from an earlier run.").color(Color32::WHITE));
            ui.label(theme::quiet("What you leave is offered again at the next start."));
            ui.add_space(8.0);
            for (place, offer) in offers.iter().enumerate() {
                let response = ui.add(row(RichText::new(describe(offer)), offer.key == chosen, ui));
                if pass.labelled(&format!("Offer {place}"), &response) {
                    pass.state.offer = place;
                }
                if offer.key == chosen && std::mem::take(&mut pass.state.has_offer_moved) {
                    response.scroll_to_me(None);
                }
            }
            let clicks = pass.answers(ui, ["Restore (Enter)", "Discard (Ctrl+D)", "Later (Esc)"]);
            let commands = [Command::Restore(chosen), Command::DiscardOffer(chosen), Command::PutOffOffers];
            pass.outcome.commands.extend(commands.into_iter().zip(clicks).filter(|it| it.1).map(|it| it.0));
        });
        self.outcome.commands.extend((!stays_open).then_some(Command::PutOffOffers));
    }

    /// A row of buttons, with the usual one first. Returns whether each was clicked.
    fn answers(&mut self, ui: &mut Ui, labels: [&str; 3]) -> [bool; 3] {
        ui.add_space(12.0);
        let buttons = ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().button_padding = vec2(12.0, 6.0);
            labels.map(|label| self.choice(ui, label, label == labels[0]))
        });
        buttons.inner
    }
}

fn describe(Offer { title, changes, age, .. }: &Offer) -> String {
    let changes = match changes {
        0 => String::new(),
        1 => "1 change, ".into(),
        _ => format!("{changes} changes, "),
    };
    format!("{title}: {changes}{} ago", HumanDuration(*age))
}
