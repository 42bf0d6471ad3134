//! A number to drag or to type.

use std::cell::Cell;

use egui::{DragValue, Ui, Vec2};

use super::Pass;
use crate::Command;
use crate::units::{self, rounded};

/// How a number is shown, and what it may be.
pub(super) struct Field<'a> {
    /// What a message calls it.
    pub name: &'a str,
    pub size: Vec2,
    pub digits: usize,
    /// The number on the screen, over the value.
    pub factor: f32,
    pub suffix: &'a str,
    /// What a drag changes the number on the screen by, for each point.
    pub speed: f32,
    /// A drag stops at these values, and a typed one beyond them is refused.
    pub limits: [f32; 2],
    /// What is shown in place of the number.
    pub text: Option<String>,
}

impl<'a> Field<'a> {
    pub fn new(name: &'a str, size: Vec2) -> Self {
        Self {
            name,
            size,
            digits: 4,
            factor: 1.0,
            suffix: "",
            speed: 0.0,
            limits: [f32::MIN, f32::MAX],
            text: None,
        }
    }

    fn refusal(&self, typed: &str) -> String {
        let [least, most] = self.limits.map(|limit| rounded((limit * self.factor).into(), 4));
        let range = match self.limits {
            [f32::MIN, _] => String::new(),
            [_, f32::MAX] => format!(" of {least} or more"),
            _ => format!(" from {least} to {most}{}", self.suffix),
        };
        format!("{} takes a number{range}, and not `{typed:.40}`", self.name)
    }
}

impl Pass<'_> {
    /// Returns the new value, if there is one.
    pub(super) fn field(&mut self, ui: &mut Ui, value: f32, field: &Field) -> Option<f32> {
        let Field { digits, factor, suffix, limits: [least, most], .. } = *field;
        // egui drops what is being typed when the value changes, so a moving one is held still for that.
        let id = ui.next_auto_id().with("held");
        let old = ui.data_mut(|data| data.remove_temp(id)).unwrap_or(f64::from(value) * f64::from(factor));
        let (mut new, refused) = (old, Cell::new(None));
        let show = |number: f64| field.text.clone().unwrap_or_else(|| rounded(number, digits));
        let parse = |text: &str| {
            // Leaving the field reads back its rounded text, which is no edit.
            if text == show(old) || text.trim().is_empty() {
                return None;
            }
            let is_within = |&number: &f64| (least..=most).contains(&((number / f64::from(factor)) as f32));
            let number = units::parse(text, suffix).filter(is_within);
            refused.set(number.is_none().then(|| field.refusal(text)));
            number
        };
        let widget = DragValue::new(&mut new).speed(field.speed).suffix(suffix).update_while_editing(false);
        let response =
            ui.add_sized(field.size, widget.custom_formatter(|it, _| show(it)).custom_parser(parse));
        if response.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, new));
        }
        self.outcome.commands.extend(refused.take().map(Command::Refuse));
        let is_idle_drag = response.dragged() && field.speed == 0.0;
        (new != old && !is_idle_drag).then(|| ((new / f64::from(factor)) as f32).clamp(least, most))
    }
}
