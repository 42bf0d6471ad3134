//! The controls around the world, built with egui.

mod art;
mod browser;
mod context_menu;
mod control;
mod field;
mod gui;
mod help;
mod icons;
mod inspector;
mod labels;
mod layout;
mod menu;
mod notices;
mod pad;
mod plots;
pub(crate) mod preview;
mod questions;
mod readout;
mod recent;
mod sidebar;
mod status;
mod strips;
mod theme;
mod toolbar;

use std::collections::HashMap;

use egui::{Button, Frame as Backdrop, Id, Modal, Panel, Response, ScrollArea, Ui, vec2};
use shingle::Vec2;

pub(crate) use browser::{Browser, Errand};
pub use control::Control;
pub(crate) use gui::Gui;
pub(crate) use layout::Layout;
pub(crate) use menu::Menu;
pub(crate) use recent::Recent;
pub use theme::FONT_LICENCE;

use crate::sheet::Sort;
use crate::{Camera, Chart, Command, Form, Frame, Knob, Lens, Stroke, Subject, Tool};
use art::Art;

/// What opens over everything else.
#[derive(Debug)]
pub(crate) enum Dialog {
    Menu(Menu),
    Help,
    Browser(Browser),
    /// The menu of a right click at this pixel.
    Context(Vec2),
}

/// What the controls show besides the frame, and keep from one pass to the next.
#[derive(Debug)]
pub(crate) struct State {
    pub layout: Layout,
    pub lens: Lens,
    pub tool: Tool,
    /// The place of the form that was last chosen for each tool.
    pub forms: HashMap<Tool, usize>,
    /// What the ruler measured last. It stays until Esc, or another tool.
    pub ruler: Option<Stroke>,
    pub dialog: Option<Dialog>,
    pub shows_plots: bool,
    /// Whether it is open over the world, in a narrow window.
    pub shows_sidebar: bool,
    /// Whether the screen has been touched, so that there may be no keyboard.
    pub has_touch: bool,
    pub chart: Chart,
    /// The point of the plot that was clicked, which the readout measures from.
    pub mark: Option<[f64; 2]>,
    pub shows_message: bool,
    pub frame_rate: f32,
    pub recent: Recent,
    /// The place of the chosen offer, and whether that is still to be scrolled to.
    offer: usize,
    has_offer_moved: bool,
    /// The inspector's page, where there are several.
    page: Sort,
    /// A slider in hand follows the pointer, and not a simulation that may lag behind.
    sliding: Option<(Knob, f32)>,
    scrubbing: Option<f64>,
    /// The number of the inspector's present drag. It changes while the button is up.
    gesture: u64,
}

impl State {
    pub fn new(layout: Layout, lens: Lens) -> Self {
        Self {
            layout,
            lens,
            tool: Tool::Ball,
            forms: HashMap::new(),
            ruler: None,
            mark: None,
            dialog: None,
            shows_plots: false,
            shows_sidebar: false,
            has_touch: false,
            chart: Chart::of(Subject::Totals),
            shows_message: false,
            frame_rate: 0.0,
            recent: Recent::default(),
            offer: 0,
            has_offer_moved: false,
            page: Sort::Body,
            sliding: None,
            scrubbing: None,
            gesture: 0,
        }
    }

    /// The form of the tool in hand.
    pub fn form(&self) -> Form {
        self.tool.forms()[self.forms.get(&self.tool).copied().unwrap_or(0)]
    }
}

/// What the user did in a pass, and where everything was.
#[derive(Debug, Default)]
pub(crate) struct Outcome {
    pub clicked: Vec<Control>,
    pub commands: Vec<Command>,
    pub controls: Vec<(Control, egui::Rect)>,
    /// The widgets of windows and dialogs, by their labels.
    pub labelled: Vec<(String, egui::Rect)>,
    hovered: Option<Control>,
}

/// One walk through all of the controls, which lays them out and answers the input.
struct Pass<'a> {
    state: &'a mut State,
    frame: &'a Frame,
    camera: Camera,
    /// The one under way.
    stroke: Option<Stroke>,
    art: &'a mut Art,
    outcome: &'a mut Outcome,
}

impl Pass<'_> {
    fn run(&mut self, ui: &mut Ui) {
        // egui repeats a pass in which a new window has found its size.
        self.outcome.controls.clear();
        self.outcome.labelled.clear();
        self.labels(ui);
        if !self.state.layout.hidden {
            let layout = self.state.layout;
            (layout.is_narrow() && self.state.shows_sidebar).then(|| self.drawer(ui.ctx()));
            self.inspector(ui.ctx());
            self.plots(ui.ctx());
            let mut panel = |panel: Panel, size: f32, fill, show: fn(&mut Self, &mut Ui)| {
                let panel = panel.exact_size(size).resizable(false).show_separator_line(false);
                panel.frame(Backdrop::NONE.fill(fill)).show(ui, |ui| show(self, ui));
            };
            panel(Panel::top("toolbar"), Layout::TOOLBAR, theme::PANEL, Self::toolbar);
            if !layout.is_narrow() {
                panel(Panel::left("sidebar"), Layout::SIDEBAR, theme::PANEL, Self::sidebar);
            }
            if layout.has_profiler {
                panel(Panel::bottom("status"), Layout::STATUS, theme::PANEL, Self::status);
            }
            panel(Panel::bottom("timeline"), Layout::STRIP, theme::PANEL, Self::timeline);
            panel(Panel::bottom("hint"), Layout::STRIP, theme::BUTTON, Self::hint);
        }
        self.notices(ui);
        match self.state.dialog.take() {
            Some(Dialog::Menu(menu)) => self.menu(ui.ctx(), menu),
            Some(Dialog::Help) => self.help(ui.ctx()),
            Some(Dialog::Browser(browser)) => self.browser(ui.ctx(), browser),
            Some(Dialog::Context(pixel)) => self.context_menu(ui.ctx(), pixel),
            None => self.questions(ui.ctx()),
        }
    }

    /// Notes where a control is, and what the pointer does with it.
    fn track(&mut self, control: Control, response: &Response) {
        self.outcome.controls.push((control, response.rect));
        self.outcome.clicked.extend(response.clicked().then_some(control));
        if response.contains_pointer() || response.dragged() {
            self.outcome.hovered = Some(control);
        }
    }

    fn button(&mut self, ui: &mut Ui, control: Control, size: [f32; 2], is_chosen: bool) {
        let response = ui.add_sized(size, Button::new(control.describe().0).selected(is_chosen));
        self.track(control, &response);
    }

    /// Notes where a widget is, and returns whether it was clicked.
    fn labelled(&mut self, label: &str, response: &Response) -> bool {
        self.outcome.labelled.push((label.to_owned(), response.rect));
        response.clicked()
    }

    fn choice(&mut self, ui: &mut Ui, label: &str, is_chosen: bool) -> bool {
        self.labelled(label, &ui.add(Button::new(label).selected(is_chosen)))
    }

    /// A dialog of some width, which scrolls in a window that is too small for it. Returns whether
    /// it stays open, as it does until a click beside it.
    fn dialog(
        &mut self,
        ctx: &egui::Context,
        name: &str,
        width: f32,
        show: impl FnOnce(&mut Self, &mut Ui),
    ) -> bool {
        let room = (ctx.content_rect().size() - vec2(48.0, 56.0)).max(vec2(1.0, 1.0));
        let modal = Modal::new(Id::unique(name)).frame(theme::card().inner_margin(16)).show(ctx, |ui| {
            ui.set_width(width.min(room.x));
            ScrollArea::both()
                .max_height(room.y)
                .min_scrolled_height(room.y)
                .auto_shrink([false, true])
                .show(ui, |ui| show(self, ui));
        });
        !modal.backdrop_response.clicked()
    }
}
