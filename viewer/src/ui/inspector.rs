//! The window of the selection's properties.

use egui::{
    Align2, CollapsingHeader, ComboBox, Context, DragValue, Id, Label, ScrollArea, TextEdit, Ui, Window, vec2,
};
use indicatif::HumanCount;

use super::{Control, Pass, theme};
use crate::sheet::{Change, Page, Property, Value};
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
                let height = (stage.height() - 62.0).clamp(3.0 * ROW, 22.0 * ROW);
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
        ui.painter().text(
            rect.left_center() + vec2(2.0, 0.0),
            Align2::LEFT_CENTER,
            label,
            theme::FONT,
            theme::QUIET,
        );
        let layout = egui::Layout::left_to_right(egui::Align::Center);
        let mut ui = ui.new_child(egui::UiBuilder::new().id_salt(label).max_rect(cell).layout(layout));
        self.editor(&mut ui, value)
    }

    fn editor(&mut self, ui: &mut Ui, value: &Value) -> Option<Change> {
        // Near zero, a drag goes at a pace that suits the scene's units.
        let least = (4.0 * self.frame.report.knobs[Knob::BallSize]).min(1.0);
        match *value {
            Value::Number(value) => number(ui, value, VALUE_WIDTH, least, |it| it).map(Change::Number),
            Value::Amount(value) => {
                number(ui, value, VALUE_WIDTH, least, |it| it.range(0.0..=f32::MAX)).map(Change::Number)
            }
            Value::Degrees(value) => {
                number(ui, value, VALUE_WIDTH, 180.0, |it| it.suffix("°")).map(Change::Number)
            }
            Value::Vector(vector) => {
                let [x, y] = [0, 1].map(|axis| {
                    number(ui, vector[axis], 0.5 * VALUE_WIDTH - 2.0, 4.0 * least, |it| it)
                        .map(|it| Change::Component(axis, it))
                });
                x.or(y)
            }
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

/// A number to drag or to type. Dragging changes it by a share of its size, or of `least`.
fn number(
    ui: &mut Ui,
    old: f32,
    width: f32,
    least: f32,
    dress: impl Fn(DragValue) -> DragValue,
) -> Option<f32> {
    // egui drops what is being typed when the value changes, so a moving one is held still for that.
    let id = ui.next_auto_id().with("held");
    let old = ui.data_mut(|data| data.remove_temp(id)).unwrap_or(old);
    let mut value = old;
    let digits = if width < VALUE_WIDTH { 4 } else { 6 };
    let widget = DragValue::new(&mut value)
        .speed(0.005 * old.abs().max(least))
        .update_while_editing(false)
        .custom_formatter(move |value, _| rounded(value, digits))
        .custom_parser(|text| {
            text.trim().trim_end_matches('°').replace(',', ".").parse().ok().filter(|it: &f64| it.is_finite())
        });
    let response = ui.add_sized([width, ROW], dress(widget));
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, value));
    }
    // Leaving the field reads back its rounded text, which is no edit.
    (value != old && (response.dragged() || rounded(old.into(), digits).parse() != Ok(value)))
        .then_some(value)
}

/// To so many significant digits.
pub(super) fn rounded(value: f64, digits: usize) -> String {
    let short: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    if short == 0.0 || (1e-3..1e7).contains(&short.abs()) {
        short.to_string()
    } else {
        format!("{value:.*e}", digits - 3)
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
