//! The file browser.

use std::fs;
use std::path::{Path, PathBuf};

use egui::text::{CCursor, CCursorRange};
use egui::{Button, Color32, Context, Id, Label, RichText, ScrollArea, TextEdit, Ui, vec2};

use super::{Dialog, Pass, theme};
use crate::export::ending;
use crate::{Command, IN_BROWSER, Key, Report, Source};

const ROW: f32 = 20.0;

/// What a file name is wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Errand {
    Save,
    Open,
    Table,
    Gif,
    Frames,
}

impl Errand {
    /// Its title, its button, a line of help, and the endings that it lists. A bare name gets the first.
    fn describe(self) -> (&'static str, &'static str, &'static str, &'static [&'static str]) {
        match self {
            Self::Save => (
                "Save as",
                "Save",
                "A bare name gets .toml. Or end it in .snapshot or .csv.",
                &["toml", "snapshot", "csv"],
            ),
            Self::Open => ("Open", "Open", "A scene file or a snapshot.", &["toml", "snapshot"]),
            Self::Table => ("Save the plot as", "Save", "A table with a header row.", &["csv"]),
            Self::Gif => ("Record", "Record", "An animation of the view, until Stop is pressed.", &["gif"]),
            Self::Frames => ("Record", "Record", "A folder of PNG files, until Stop is pressed.", &[]),
        }
    }
}

#[derive(Debug)]
pub struct Browser {
    errand: Errand,
    folder: PathBuf,
    /// Whether each is a file and not a folder, and its name. Or why the folder cannot be read.
    entries: Result<Vec<(bool, String)>, String>,
    name: String,
    /// Whether the name is still to be selected, so that typing replaces it.
    is_suggested: bool,
    /// The file that waits for leave to be replaced.
    replacing: Option<PathBuf>,
    /// Of a recording.
    size: [usize; 2],
}

impl Browser {
    pub fn new(errand: Errand, suggestion: &Path, size: [usize; 2]) -> Self {
        let name = suggestion.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let (folder, entries) = (PathBuf::new(), Ok(Vec::new()));
        let mut browser = Self { errand, folder, entries, name, is_suggested: true, replacing: None, size };
        (!IN_BROWSER).then(|| browser.enter(&suggestion.with_file_name(".")));
        browser
    }

    fn enter(&mut self, folder: &Path) {
        self.folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let entry = |path: PathBuf| {
            let name = path.file_name()?.to_str().filter(|name| !name.starts_with('.'))?.to_owned();
            let is_wanted = self.errand.describe().3.contains(&ending(&path).as_str());
            if path.is_dir() { Some((false, name)) } else { is_wanted.then_some((true, name)) }
        };
        let listing = fs::read_dir(&self.folder).map_err(|error| format!("Cannot read this folder: {error}"));
        self.entries = listing.map(|listing| {
            let mut entries: Vec<_> = listing.flatten().filter_map(|it| entry(it.path())).collect();
            entries.sort_by_cached_key(|(is_file, name)| (*is_file, name.to_lowercase()));
            entries
        });
    }

    fn suggest(&mut self, name: String) {
        (self.name, self.is_suggested, self.replacing) = (name, true, None);
    }

    /// Goes up or down the list, by an arrow key.
    pub fn step(&mut self, key: Key) {
        let entries = self.entries.as_deref().unwrap_or_default();
        let at = entries.iter().position(|entry| entry.1 == self.name);
        let next = if key == Key::Up {
            at.unwrap_or(entries.len()).checked_sub(1)
        } else {
            Some(at.map_or(0, |at| at + 1))
        };
        if let Some((_, name)) = next.and_then(|next| entries.get(next)) {
            self.suggest(name.clone());
        }
    }

    /// Takes back the question about replacing a file. Returns whether there was one.
    pub fn back_off(&mut self) -> bool {
        self.replacing.take().is_some()
    }

    /// What Enter does: goes into a folder, asks before a file is replaced, or gives the command.
    pub fn accept(&mut self, report: &Report) -> Option<Command> {
        let typed = Some(self.name.trim()).filter(|name| !name.is_empty())?;
        let at_home = typed.strip_prefix("~/").zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
        let mut path = at_home.unwrap_or_else(|| self.folder.join(typed));
        if path.is_dir() && self.errand != Errand::Frames {
            self.enter(&path);
            self.suggest(String::new());
            return None;
        }
        let endings = self.errand.describe().3;
        // A dot among digits, as in "car 1.5", starts no ending.
        let is_bare = !ending(&path).starts_with(char::is_alphabetic)
            || endings.len() == 1 && ending(&path) != endings[0];
        if is_bare && !(self.errand == Errand::Open && path.is_file()) {
            endings.first().map(|ending| path.add_extension(ending));
        }
        let is_own = report.owns_file && report.file.as_ref() == Some(&path);
        let is_taken = match self.errand {
            Errand::Open => false,
            Errand::Frames => path.read_dir().is_ok_and(|mut files| files.next().is_some()),
            _ => path.is_file() && !is_own,
        };
        if is_taken && self.replacing.replace(path.clone()).as_ref() != Some(&path) {
            return None;
        }
        Some(match self.errand {
            Errand::Save => Command::Save(path),
            Errand::Open => Command::AskToOpen(Source::File(path)),
            Errand::Table => Command::SavePlot(path),
            Errand::Gif | Errand::Frames => Command::Record(path, self.size),
        })
    }
}

impl Pass<'_> {
    pub(super) fn browser(&mut self, ctx: &Context, mut browser: Browser) {
        let (mut is_accepted, mut is_cancelled) = (false, false);
        let stays_open = self.dialog(ctx, "browser", 620.0, |pass, ui| {
            if IN_BROWSER {
                ui.label(RichText::new(browser.errand.describe().0).color(Color32::WHITE));
            } else {
                pass.heading(ui, &mut browser);
                is_accepted = pass.lists(ui, &mut browser);
            }
            ui.add_space(6.0);
            name_field(ui, &mut browser);
            let (_, verb, help, _) = browser.errand.describe();
            match browser.replacing.as_deref().and_then(Path::file_name) {
                Some(name) => ui
                    .colored_label(theme::WARNING, format!("{} exists already. Replace it?", name.display())),
                None => ui.label(theme::quiet(help)),
            };
            ui.add_space(6.0);
            ui.horizontal(|ui| {
                ui.spacing_mut().button_padding = vec2(12.0, 6.0);
                is_accepted |=
                    pass.choice(ui, if browser.replacing.is_some() { "Replace" } else { verb }, true);
                is_cancelled = pass.choice(ui, "Cancel", false) && !browser.back_off();
            });
        });
        let command = is_accepted.then(|| browser.accept(&self.frame.report)).flatten();
        self.state.dialog =
            (stays_open && !is_cancelled && command.is_none()).then_some(Dialog::Browser(browser));
        self.outcome.commands.extend(command);
    }

    fn heading(&mut self, ui: &mut Ui, browser: &mut Browser) {
        ui.horizontal(|ui| {
            ui.label(RichText::new(browser.errand.describe().0).color(Color32::WHITE));
            if matches!(browser.errand, Errand::Gif | Errand::Frames) {
                for (errand, label, ending) in [(Errand::Gif, "GIF", "gif"), (Errand::Frames, "Frames", "")] {
                    if self.choice(ui, label, browser.errand == errand) {
                        *browser = Browser::new(
                            errand,
                            &browser.folder.join(&browser.name).with_extension(ending),
                            browser.size,
                        );
                    }
                }
            }
        });
        ui.horizontal(|ui| {
            if self.choice(ui, "Up", false) {
                browser.enter(&browser.folder.join(".."));
            }
            ui.add(Label::new(theme::quiet(browser.folder.display().to_string())).truncate());
        });
    }

    /// The folder, and the recent files. Returns whether one was picked for good.
    fn lists(&mut self, ui: &mut Ui, browser: &mut Browser) -> bool {
        let height = (ui.ctx().content_rect().height() - 220.0).clamp(2.0 * ROW, 14.0 * ROW);
        let has_recent =
            matches!(browser.errand, Errand::Open | Errand::Save) && !self.state.recent.files.is_empty();
        ui.columns(1 + usize::from(has_recent), |columns| {
            self.listing(&mut columns[0], browser, height)
                | (has_recent && self.recent_files(&mut columns[1], browser, height))
        })
    }

    /// Returns whether a file was clicked twice.
    fn listing(&mut self, ui: &mut Ui, browser: &mut Browser, height: f32) -> bool {
        let mut picked = None;
        egui::Frame::NONE.fill(theme::BACKGROUND).corner_radius(5).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let entries = browser.entries.as_deref().unwrap_or_default();
            let area = ScrollArea::vertical()
                .id_salt(&browser.folder)
                .max_height(height)
                .min_scrolled_height(height);
            area.auto_shrink(false).show_rows(ui, ROW, entries.len(), |ui, rows| {
                browser.entries.as_ref().err().map(|error| ui.colored_label(theme::WARNING, error));
                for (is_file, name) in &entries[rows] {
                    let text = if *is_file {
                        RichText::new(name)
                    } else {
                        RichText::new(format!("{name}/")).color(theme::ACCENT)
                    };
                    let response = ui.add(row(text, *name == browser.name, ui));
                    if self.labelled(name, &response) {
                        picked = Some((*is_file, name.clone(), response.double_clicked()));
                    }
                }
            });
        });
        let Some((is_file, name, is_twice)) = picked else { return false };
        let is_again = name == browser.name;
        if is_file {
            browser.suggest(name)
        } else {
            browser.enter(&browser.folder.join(name))
        }
        is_file && is_again && is_twice
    }

    /// Returns whether one is to be opened.
    fn recent_files(&mut self, ui: &mut Ui, browser: &mut Browser, height: f32) -> bool {
        let mut is_picked = false;
        ScrollArea::vertical().id_salt("recent").max_height(height).show(ui, |ui| {
            ui.label(theme::quiet(" RECENT"));
            for path in self.state.recent.files.clone() {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                let response =
                    ui.add(row(RichText::new(&*name), false, ui)).on_hover_text(path.display().to_string());
                if self.labelled(&format!("Recent: {name}"), &response) {
                    *browser = Browser::new(browser.errand, &path, browser.size);
                    is_picked = browser.errand == Errand::Open;
                }
            }
        });
        is_picked
    }
}

pub(super) fn row(text: RichText, is_chosen: bool, ui: &Ui) -> Button<'static> {
    Button::selectable(is_chosen, text).right_text("").truncate().min_size(vec2(ui.available_width(), ROW))
}

/// It always has the keyboard.
fn name_field(ui: &mut Ui, browser: &mut Browser) {
    let id = Id::unique("file name");
    if std::mem::take(&mut browser.is_suggested) {
        let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::two(
            CCursor::new(0),
            CCursor::new(browser.name.chars().count()),
        )));
        state.store(ui.ctx(), id);
    }
    if !ui.memory(|memory| memory.has_focus(id)) {
        ui.memory_mut(|memory| memory.request_focus(id));
    }
    if ui.add(TextEdit::singleline(&mut browser.name).id(id).desired_width(f32::INFINITY).margin(8)).changed()
    {
        browser.replacing = None;
    }
}
