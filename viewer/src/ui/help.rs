//! The list of tools and keys.

use egui::{Color32, Context, Grid, RichText, Ui};

use super::theme::{self, ACCENT};
use super::{Dialog, FONT_LICENCE, Pass};
use crate::{IN_BROWSER, Tool};

const KEYS: &[(&str, &str)] = &[
    ("Shift", "snap to a grid"),
    ("/", "the tool's next form"),
    ("Left Right", "drive"),
    ("Space", "pause"),
    (". ,", "a step on, a step back"),
    ("U Ctrl+Z", "undo"),
    ("Ctrl+Y", "redo"),
    ("Ctrl+A", "select all"),
    ("Ctrl+C X V", "copy, cut, paste"),
    ("Ctrl+D", "duplicate"),
    ("Delete", "delete the selection"),
    ("R", "reset the scene"),
    ("Tab", "scene menu"),
    ("Ctrl+S", "save"),
    ("Ctrl+O", "open"),
    ("Ctrl+R", "record"),
    ("Ctrl+P", "plots"),
    ("Right click", "menu"),
    ("Right/Alt drag", "pan"),
    ("Wheel + -", "zoom"),
    ("F", "fit to view"),
    ("C", "change colours"),
    ("; #", "ruler, grid"),
    ("1 2 3", "overlays"),
    ("[ ]", "interface size"),
    ("I", "hide interface"),
    ("Esc", "cancel, close, deselect"),
    ("Ctrl+Q", "quit"),
];

impl Pass<'_> {
    pub(super) fn help(&mut self, ctx: &Context) {
        let stays_open = self.dialog(ctx, "help", 860.0, |_, ui| {
            ui.spacing_mut().interact_size.y = 0.0;
            match ui.available_width() < 820.0 {
                true => ui.vertical(lists),
                false => ui.horizontal_top(lists),
            };
            ui.add_space(8.0);
            ui.collapsing(theme::quiet("The licence of the typeface"), |ui| {
                ui.label(theme::quiet(FONT_LICENCE))
            });
        });
        self.state.dialog = stays_open.then_some(Dialog::Help);
    }
}

fn lists(ui: &mut Ui) {
    ui.vertical(|ui| {
        ui.label(theme::quiet("TOOLS"));
        Grid::new("tools").min_col_width(0.0).spacing([12.0, 4.0]).show(ui, |ui| {
            for tool in Tool::ALL {
                ui.colored_label(ACCENT, tool.key().to_ascii_uppercase().to_string());
                ui.label(RichText::new(tool.name()).color(Color32::WHITE));
                ui.label(theme::quiet(tool.hint()));
                ui.end_row();
            }
        });
    });
    ui.add_space(20.0);
    ui.vertical(|ui| {
        ui.label(theme::quiet("KEYS"));
        Grid::new("keys").spacing([12.0, 4.0]).show(ui, |ui| {
            // A browser keeps these two for itself.
            for &(key, action) in
                KEYS.iter().filter(|it| !(IN_BROWSER && ["Ctrl+Q", "Ctrl+R"].contains(&it.0)))
            {
                ui.colored_label(
                    ACCENT,
                    key.replace("Ctrl", if cfg!(target_os = "macos") { "Cmd" } else { "Ctrl" }),
                );
                ui.label(action);
                ui.end_row();
            }
        });
    });
}
