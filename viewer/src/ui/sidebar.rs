//! The tools, the sliders and the ways to look, down the left side.

use egui::{
    Align2, Area, Button, Context, Id, Margin, Order, Rect, ScrollArea, Sense, Slider, Ui, UiBuilder, vec2,
};

use super::art::{self, ICON};
use super::field::Field;
use super::theme::{self, FONT};
use super::{Control, Layout, Pass};
use crate::units::rounded;
use crate::{Colouring, Command, Knob, Knobs, Overlay, Tool};

const WIDTH: f32 = Layout::SIDEBAR - 16.0;
const GAP: f32 = 2.0;
const TYPED_WIDTH: f32 = 100.0;

impl Pass<'_> {
    /// The sidebar, over the world.
    pub(super) fn drawer(&mut self, ctx: &Context) {
        let stage = self.state.layout.stage();
        Area::new(Id::unique("drawer")).order(Order::Foreground).fixed_pos(stage.min).show(ctx, |ui| {
            let size = vec2(Layout::SIDEBAR, stage.height());
            ui.painter().rect_filled(Rect::from_min_size(stage.min, size), 0, theme::PANEL);
            ui.set_min_size(size);
            ui.set_max_size(size);
            self.sidebar(ui);
        });
    }

    pub(super) fn sidebar(&mut self, ui: &mut Ui) {
        ui.style_mut().spacing.item_spacing = vec2(GAP, GAP);
        ui.style_mut().spacing.button_padding.x = 0.0;
        let margin = Margin { left: 8, right: 8, top: 4, bottom: 6 };
        ScrollArea::vertical().auto_shrink(false).content_margin(margin).show(ui, |ui| {
            self.rows(ui, 3, &Tool::ALL, |pass, ui, tool, width| pass.tool(ui, tool, width));
            let own: Vec<_> = self.frame.report.knobs.offered().collect();
            for (title, knobs) in [("THIS SCENE", &own[..]), ("PHYSICS", &Knob::ALL)] {
                if !knobs.is_empty() {
                    heading(ui, title);
                    ui.scope(|ui| {
                        theme::for_sliders(ui.style_mut(), WIDTH);
                        ui.spacing_mut().item_spacing.y = 0.0;
                        knobs.iter().for_each(|&knob| self.slider(ui, knob));
                    });
                }
            }
            heading(ui, "COLOUR BY");
            self.rows(ui, 2, &Colouring::ALL, |pass, ui, by, width| {
                pass.button(ui, Control::Colouring(by), [width, 22.0], pass.state.lens.colouring == by);
            });
            heading(ui, "SHOW");
            self.rows(ui, 3, &Overlay::ALL[..Overlay::Grid as usize], |pass, ui, overlay, width| {
                pass.button(ui, Control::Overlay(overlay), [width, 22.0], pass.state.lens.shows(overlay));
            });
        });
    }

    fn rows<T: Copy>(
        &mut self,
        ui: &mut Ui,
        columns: usize,
        items: &[T],
        cell: fn(&mut Self, &mut Ui, T, f32),
    ) {
        let width = (WIDTH + GAP) / columns as f32 - GAP;
        for row in items.chunks(columns) {
            ui.horizontal(|ui| row.iter().for_each(|&item| cell(self, ui, item, width)));
        }
    }

    fn tool(&mut self, ui: &mut Ui, tool: Tool, width: f32) {
        let response = ui.add(Button::new(()).min_size(vec2(width, 38.0)).selected(tool == self.state.tool));
        let (rect, painter) = (response.rect, ui.painter());
        let icon = Rect::from_min_size(rect.center_top() + vec2(-0.5 * ICON.x, 2.0), vec2(ICON.x, ICON.y));
        art::show(ui, self.art.icon(ui.ctx(), tool), icon);
        painter.text(
            rect.center_bottom() - vec2(0.0, 1.0),
            Align2::CENTER_BOTTOM,
            tool.name(),
            FONT,
            theme::TEXT,
        );
        let key = tool.key().to_ascii_uppercase();
        painter.text(
            rect.right_top() - vec2(4.0, 0.0),
            Align2::RIGHT_TOP,
            key,
            FONT,
            theme::QUIET.gamma_multiply(0.7),
        );
        self.track(Control::Tool(tool), &response);
    }

    /// A slider's value, or the range of its values, in a field that a click opens for typing.
    fn typed_knob(&mut self, ui: &mut Ui, place: Rect, knob: Knob, knobs: &Knobs) {
        let ui = &mut ui.new_child(UiBuilder::new().id_salt(knob as u8).max_rect(place));
        (ui.spacing_mut().interact_size, ui.spacing_mut().button_padding) = (place.size(), vec2(2.0, 0.0));
        ui.style_mut().override_font_id = Some(FONT);
        ui.visuals_mut().override_text_color = Some(theme::ACCENT);
        ui.visuals_mut().selection.bg_fill = theme::CHOSEN;
        let (factor, suffix) = knob.unit(&self.frame.report.units);
        let text = knobs.spread(knob).map(|ends| ends.map(|end| rounded(end.into(), 3)).join("–"));
        let field = Field {
            factor,
            suffix: &suffix,
            limits: knobs.limits(knob),
            text,
            ..Field::new(knob.name(), place.size())
        };
        self.outcome.controls.push((Control::Value(knob), place));
        if ui.rect_contains_pointer(place) {
            self.outcome.hovered = Some(Control::Value(knob));
        }
        if let Some(value) = self.field(ui, knobs[knob], &field) {
            let value = if knob.is_whole() { value.round() } else { value };
            self.outcome.commands.extend([Command::Checkpoint, Command::Set(knob, value)]);
        }
    }

    fn slider(&mut self, ui: &mut Ui, knob: Knob) {
        let (mut knobs, in_hand) = (self.frame.report.knobs, self.state.sliding.filter(|it| it.0 == knob));
        knobs[knob] = in_hand.map_or(knobs[knob], |(_, value)| value);
        let (_, caption) = ui.allocate_space(vec2(WIDTH - 2.0, 16.0));
        ui.painter().text(
            caption.left_top() + vec2(2.0, 1.0),
            Align2::LEFT_TOP,
            knob.name(),
            FONT,
            theme::TEXT,
        );
        self.typed_knob(ui, caption.with_min_x(caption.max.x - TYPED_WIDTH), knob, &knobs);
        let (mut share, before) = (knobs.share(knob), knobs[knob]);
        let response = ui.add(Slider::new(&mut share, 0.0..=1.0).show_value(false).smart_aim(false));
        self.track(Control::Slider(knob), &response);
        if response.interact_pointer_pos().is_some() {
            knobs.slide(knob, share);
            self.outcome.commands.extend(in_hand.is_none().then_some(Command::Checkpoint));
            self.outcome.commands.extend((knobs[knob] != before).then_some(Command::Set(knob, knobs[knob])));
            self.state.sliding = Some((knob, knobs[knob]));
        } else if in_hand.is_some() {
            self.state.sliding = None;
        }
    }
}

fn heading(ui: &mut Ui, title: &str) {
    let (rect, _) = ui.allocate_exact_size(vec2(WIDTH, 20.0), Sense::hover());
    ui.painter().text(rect.left_bottom() + vec2(2.0, 0.0), Align2::LEFT_BOTTOM, title, FONT, theme::QUIET);
}
