//! What each control does, whether it is clicked or typed.

use std::path::Path;

use shingle::scenes;

use super::{App, Request};
use crate::ui::{Browser, Dialog, Errand, Layout, Menu};
use crate::{Camera, Command, Control, Example, IN_BROWSER, Source, Substance, Tool};

impl App {
    /// Lays the window out anew, and keeps in view what was in view.
    pub(super) fn lay_out(&mut self, layout: Layout) {
        self.state.layout = layout;
        let fit = |viewport| Camera::opening(self.frame.report.view, viewport).scale;
        self.camera.scale *= fit(layout.viewport()) / fit(self.camera.viewport);
        self.camera.viewport = layout.viewport();
        self.gui.move_pointer(self.pointer, &layout);
    }

    pub(super) fn activate(&mut self, control: Control) {
        let was_open = self.state.dialog.take();
        let menu_at = if let Some(Dialog::Context(pixel)) = was_open { Some(pixel) } else { None };
        match control {
            Control::Tool(tool) => {
                (self.state.tool, self.state.ruler, self.state.shows_sidebar) = (tool, None, false);
                self.outline.clear();
            }
            Control::Form(place) => {
                self.state.forms.insert(self.state.tool, place % self.state.tool.forms().len());
                self.move_pointer(self.pointer);
            }
            Control::Slider(_) | Control::Value(_) | Control::Pad(_) | Control::Timeline => {}
            Control::Colouring(colouring) => self.state.lens.colouring = colouring,
            Control::Overlay(overlay) => self.state.lens.toggle(overlay),
            Control::Sidebar => self.state.shows_sidebar ^= true,
            Control::Fit => self.fit(),
            Control::Plots => {
                self.state.shows_plots = !self.state.shows_plots || menu_at.is_some();
                self.state.shows_plots.then(|| self.plot_selection());
            }
            Control::Profiler => self.show_profiler(!self.state.layout.has_profiler),

            Control::Scenes => self.open_dialog(Dialog::Menu(Menu::at(&self.frame.report.title))),
            Control::Help if matches!(was_open, Some(Dialog::Help)) => {}
            Control::Help => self.open_dialog(Dialog::Help),
            Control::Save => self.browse(Errand::Save, &self.file.clone()),
            Control::Link => self.requests.push(Request::Link),
            Control::Open if IN_BROWSER => self.requests.push(Request::PickFile),
            Control::Open => self.browse(Errand::Open, &self.file.clone()),
            Control::Record if self.frame.report.recorded.is_some() => {
                self.commands.push(Command::StopRecording)
            }
            Control::Record => self.browse(Errand::Gif, &self.file.with_extension("gif")),

            Control::Scene(place) => {
                let source = scenes::all().nth(place).map(Source::of_menu);
                self.commands.extend(source.map(Command::AskToOpen));
            }
            Control::Example(place) => {
                self.commands.extend(Example::ALL.get(place).map(Source::Example).map(Command::AskToOpen));
            }
            Control::Pause => self.commands.push(Command::TogglePause),
            Control::Step => self.commands.push(Command::Step),
            Control::Reset => self.commands.push(Command::Reset),
            Control::Clear => self.commands.push(Command::Clear),
            Control::Undo => self.commands.push(Command::Undo),
            Control::Redo => self.commands.push(Command::Redo),
            Control::Duplicate => self.commands.push(Command::Duplicate),
            Control::Copy => self.commands.push(Command::Copy),
            Control::Delete => self.commands.push(Command::Delete),
            Control::Substance(place) => {
                self.commands.extend(Substance::ALL.get(place).copied().map(Command::MakeOf))
            }
            Control::Fix(is_fixed) => self.commands.push(Command::Fix(is_fixed)),
            Control::Paste => {
                let pixel = if self.is_over_world() { self.pointer } else { self.camera.viewport.centre() };
                self.commands.push(Command::Paste(self.camera.to_world(menu_at.unwrap_or(pixel))));
                self.state.tool = Tool::Select;
            }
        }
    }

    fn browse(&mut self, errand: Errand, suggestion: &Path) {
        let size = self.camera.viewport.size().to_array().map(|side| side as usize);
        self.open_dialog(Dialog::Browser(Browser::new(errand, suggestion, size)));
    }

    /// A dialog finds its size in one pass, and takes keys from the next.
    pub(super) fn open_dialog(&mut self, dialog: Dialog) {
        self.abandon_stroke();
        self.state.dialog = Some(dialog);
        self.refresh();
    }
}
