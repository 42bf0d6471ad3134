//! The scene menu.

use egui::text::LayoutJob;
use egui::{Align2, Button, Color32, Context, Rect, Ui, Vec2, vec2};

use super::theme::{self, FONT};
use super::{Control, Dialog, Pass, art};
use crate::Key;
use crate::catalog::{Entry, GROUPS};

const PICTURE: Vec2 = vec2(176.0, 110.0);
const CARD: Vec2 = vec2(188.0, 186.0);
const GAP: f32 = 6.0;
const MOST_COLUMNS: f32 = 6.0;

#[derive(Debug)]
pub struct Menu {
    /// What Enter opens.
    pub chosen: Control,
    columns: usize,
    /// Whether the choice is still to be scrolled to.
    has_moved: bool,
}

impl Menu {
    /// With the scene of a title chosen, or else the first.
    pub fn at(title: &str) -> Self {
        let entries = || GROUPS.iter().flat_map(|group| group.1);
        let entry =
            entries().find(|it| it.name.eq_ignore_ascii_case(&title.replace(' ', "-"))).or(entries().next());
        Self { chosen: entry.map_or(Control::Scenes, Entry::control), columns: 1, has_moved: true }
    }

    /// Moves the choice by an arrow key.
    pub fn step(&mut self, key: Key) {
        let rows: Vec<_> = GROUPS.iter().flat_map(|group| group.1.chunks(self.columns)).collect();
        let column_in = |row: &[Entry]| row.iter().position(|entry| entry.control() == self.chosen);
        let (row, column) =
            (0..rows.len()).find_map(|row| Some((row, column_in(rows[row])?))).unwrap_or_default();
        let [above, below] = [rows.len() - 1, 1].map(|step| (row + step) % rows.len());
        let (row, column) = match key {
            Key::Up => (above, column),
            Key::Down => (below, column),
            Key::Left => column.checked_sub(1).map_or((above, usize::MAX), |column| (row, column)),
            Key::Right if column + 1 == rows[row].len() => (below, 0),
            Key::Right => (row, column + 1),
            _ => return,
        };
        (self.chosen, self.has_moved) = (rows[row][column.min(rows[row].len() - 1)].control(), true);
    }
}

impl Pass<'_> {
    pub(super) fn menu(&mut self, ctx: &Context, mut menu: Menu) {
        let columns = ((ctx.content_rect().width() - 56.0) / (CARD.x + GAP)).floor().clamp(1.0, MOST_COLUMNS);
        menu.columns = columns as usize;
        let stays_open = self.dialog(ctx, "menu", columns * (CARD.x + GAP) + 4.0, |pass, ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(GAP);
            for (title, entries) in GROUPS {
                ui.label(theme::quiet(*title));
                for row in entries.chunks(menu.columns) {
                    ui.horizontal(|ui| row.iter().for_each(|entry| pass.card(ui, entry, &menu)));
                }
                ui.add_space(GAP);
            }
            menu.has_moved &= ui.is_sizing_pass();
        });
        self.state.dialog = stays_open.then_some(Dialog::Menu(menu));
    }

    fn card(&mut self, ui: &mut Ui, entry: &Entry, menu: &Menu) {
        let is_chosen = entry.control() == menu.chosen;
        let response = ui.add(Button::new(()).min_size(CARD).selected(is_chosen));
        self.track(entry.control(), &response);
        if is_chosen && menu.has_moved && !ui.is_sizing_pass() {
            ui.scroll_to_rect(response.rect.expand2(vec2(0.0, 24.0)), None);
        }
        if !ui.is_rect_visible(response.rect) {
            return;
        }
        let picture = Rect::from_min_size(response.rect.min + Vec2::splat(GAP), PICTURE);
        art::show(ui, self.art.picture(ui.ctx(), entry), picture);
        let name = ui.painter().text(
            picture.left_bottom() + vec2(0.0, 2.0),
            Align2::LEFT_TOP,
            entry.name,
            FONT,
            Color32::WHITE,
        );
        let mut about = LayoutJob::simple(entry.about().to_owned(), FONT, theme::QUIET, PICTURE.x);
        about.wrap.max_rows = 3;
        ui.painter().galley(name.left_bottom(), ui.painter().layout_job(about), theme::QUIET);
    }
}
