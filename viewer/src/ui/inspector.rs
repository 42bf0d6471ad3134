//! The window of the selection's properties.

use egui::{
    Align2, CollapsingHeader, ComboBox, Context, DragValue, Id, Label, ScrollArea, TextEdit, Ui, Window, vec2,
};
use indicatif::HumanCount;

use super::field::Field;
use super::{Control, Pass, theme};
use crate::sheet::{Change, Page, Property, Value};
use crate::units::Unit;
use crate::{Command, Edit, Knob};

const LABEL_WIDTH: f32 = 114.0;
const VALUE_WIDTH: f32 = 148.0;
/// Of the whole window.
pub(super) const WIDTH: f32 = LABEL_WIDTH + VALUE_WIDTH + 30.0;
const ROW: f32 = 20.0;

impl Pass<'_> {
    pub(super) fn inspector(&mut self, ctx: &Context) {
        let (pages, stage) = (&self.frame.pages, self.state.layout.stage());
        let Some(page) = pages.iter().find(|page| page.sort == self.state.page).or(pages.first()) else {
            return self.state.page = crate::sheet::Sort::Body;
        };
        self.state.gesture +=
            u64::from(ctx.input(|input| !input.pointer.any_down() || input.pointer.any_pressed()));
        let mut is_open = true;
        Window::new("Selection")
            // In a window of another size, it starts from its corner again.
            .id(Id::unique(("inspector", stage.width() as u32)))
            .frame(theme::card())
            .open(&mut is_open)
            .resizable(false)
            .constrain_to(stage)
            .default_width(WIDTH)
            .pivot(Align2::RIGHT_TOP)
            .default_pos(stage.right_top() + vec2(-6.0, 6.0))
            .show(ctx, |ui| {
                let room = if self.state.layout.is_narrow() { 0.4 } else { 1.0 } * stage.height();
                let height = (room - 62.0).clamp(3.0 * ROW, 22.0 * ROW);
                ui.set_width(LABEL_WIDTH + VALUE_WIDTH + 12.0);
                ScrollArea::vertical()
                    .max_height(height)
                    .min_scrolled_height(height)
                    .auto_shrink([false, true])
                    .show(ui, |ui| {
                        self.selection_buttons(ui, page);
                        self.page(ui, page);
                    });
            });
        self.outcome.commands.extend((!is_open).then_some(Command::Deselect));
    }

    fn selection_buttons(&mut self, ui: &mut Ui, shown: &Page) {
        ui.horizontal(|ui| {
            for (control, width) in [
                (Control::Duplicate, 80.0),
                (Control::Copy, 56.0),
                (Control::Paste, 56.0),
                (Control::Delete, 62.0),
            ] {
                self.button(ui, control, [width, 22.0], false);
            }
        });
        let (mut with_joined, label) = (self.frame.highlights.with_joined, "Joined parts come along");
        if self.labelled(label, &ui.checkbox(&mut with_joined, label)) {
            self.outcome.commands.push(Command::BringJoined(with_joined));
        }
        ui.horizontal_wrapped(|ui| {
            for Page { sort, count, .. } in &self.frame.pages {
                let [one, several] = sort.names();
                let title = if *count == 1 {
                    one.to_owned()
                } else {
                    format!("{} {several}", HumanCount(*count as u64))
                };
                if self.choice(ui, &title, *sort == shown.sort) {
                    self.state.page = *sort;
                }
            }
        });
        if shown.count > 1 {
            ui.label(theme::quiet("The first is shown. Edits go to all."));
        }
    }

    fn page(&mut self, ui: &mut Ui, page: &Page) {
        for section in &page.sections {
            let header = CollapsingHeader::new(section.title.to_uppercase())
                .id_salt((page.sort as u8, &section.title));
            let shown = header.default_open(section.starts_open).show_unindented(ui, |ui| {
                for (label, value) in &section.rows {
                    let change = self.row(ui, label, value);
                    self.outcome.commands.extend(change.map(|change| {
                        let property = Property {
                            sort: page.sort,
                            section: section.title.clone(),
                            label: label.clone(),
                        };
                        Command::Edit(Edit { property, change, gesture: self.state.gesture })
                    }));
                }
            });
            self.labelled(&section.title.to_uppercase(), &shown.header_response);
        }
    }

    fn row(&mut self, ui: &mut Ui, label: &str, value: &Value) -> Option<Change> {
        let (_, rect) = ui.allocate_space(vec2(LABEL_WIDTH + VALUE_WIDTH + 4.0, ROW));
        let cell = rect.with_min_x(rect.max.x - VALUE_WIDTH);
        self.outcome.labelled.push((label.to_owned(), cell));
        if !ui.is_rect_visible(rect) {
            return None;
        }
        // Two numbers leave no room for a unit after each.
        let symbol = if let Value::Vector(_, unit) = value {
            unit.symbol(&self.frame.report.units)
        } else {
            String::new()
        };
        // A tick leaves room for a longer label.
        let end = if let Value::Flag(_) = value { cell.center().x } else { cell.min.x };
        ui.painter().with_clip_rect(rect.with_max_x(end)).text(
            rect.left_center() + vec2(2.0, 0.0),
            Align2::LEFT_CENTER,
            if symbol.is_empty() { label.to_owned() } else { format!("{label}, {symbol}") },
            theme::FONT,
            theme::QUIET,
        );
        let layout = egui::Layout::left_to_right(egui::Align::Center);
        let mut ui = ui.new_child(egui::UiBuilder::new().id_salt(label).max_rect(cell).layout(layout));
        self.editor(&mut ui, label, value)
    }

    /// Dragging changes a number by a share of its size. Near zero, it goes at a pace that suits the scene.
    fn number(&mut self, ui: &mut Ui, value: f32, unit: Unit, field: Field) -> Option<f32> {
        let least = if unit.factor() > 1.0 {
            180.0
        } else {
            (4.0 * self.frame.report.knobs[Knob::BallSize]).min(1.0) * unit.factor()
        };
        let speed = 0.005 * (value * unit.factor()).abs().max(least);
        self.field(ui, value, &Field { factor: unit.factor(), speed, ..field })
    }

    fn editor(&mut self, ui: &mut Ui, label: &str, value: &Value) -> Option<Change> {
        let units = &self.frame.report.units;
        match *value {
            Value::Number(number, unit) | Value::Amount(number, unit) => {
                let least = if matches!(value, Value::Amount(..)) { 0.0 } else { f32::MIN };
                let (suffix, plain) = (&unit.suffix(units), Field::new(label, vec2(VALUE_WIDTH, ROW)));
                self.number(ui, number, unit, Field { digits: 6, suffix, limits: [least, f32::MAX], ..plain })
                    .map(Change::Number)
            }
            Value::Vector(vector, unit) => {
                let [x, y] = [0, 1].map(|axis| {
                    let field = Field::new(label, vec2(0.5 * VALUE_WIDTH - 2.0, ROW));
                    self.number(ui, vector[axis], unit, field).map(|it| Change::Component(axis, it))
                });
                x.or(y)
            }
            Value::Reading(value, unit) => self.editor(ui, label, &Value::Fact(unit.show(value, units))),
            Value::Flag(mut flag) => {
                ui.spacing_mut().interact_size.x = VALUE_WIDTH;
                ui.add_sized([VALUE_WIDTH, ROW], egui::Checkbox::new(&mut flag, ""))
                    .changed()
                    .then_some(Change::Flag(flag))
            }
            Value::Count(old) => {
                let mut count = old;
                ui.add_sized(
                    [VALUE_WIDTH, ROW],
                    DragValue::new(&mut count).speed(0.1).update_while_editing(false),
                );
                (count != old).then_some(Change::Whole(count))
            }
            Value::Choice(chosen, names) => {
                let list = ComboBox::from_id_salt("choice").width(VALUE_WIDTH).truncate();
                let shown = list
                    .selected_text(names.get(chosen as usize).copied().unwrap_or("Other"))
                    .show_ui(ui, |ui| {
                        let clicked = (0..).zip(names).filter(|&(index, name)| {
                            self.labelled(name, &ui.selectable_label(index == chosen, *name))
                        });
                        clicked.fold(None, |_, (index, _)| Some(Change::Whole(index)))
                    });
                shown.inner.flatten()
            }
            Value::Colour(old) => {
                let [_, mut rgb @ ..] = old.to_be_bytes();
                ui.spacing_mut().interact_size.x = VALUE_WIDTH;
                let is_changed = ui.color_edit_button_srgb(&mut rgb).changed();
                is_changed.then_some(Change::Whole(u32::from_be_bytes([0, rgb[0], rgb[1], rgb[2]])))
            }
            Value::Text(ref old) => text(ui, old).map(Change::Text),
            Value::Fact(ref fact) => {
                ui.add_sized([VALUE_WIDTH, ROW], Label::new(fact).truncate());
                None
            }
        }
    }
}

/// What is typed counts once the field is left.
fn text(ui: &mut Ui, old: &str) -> Option<String> {
    let id = ui.make_persistent_id("draft");
    let mut draft: String = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| old.to_owned());
    let response = ui.add_sized([VALUE_WIDTH, ROW], TextEdit::singleline(&mut draft));
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, draft.clone()));
    }
    (response.lost_focus() && draft != old && !ui.input(|input| input.key_pressed(egui::Key::Escape)))
        .then_some(draft)
}
