//! One description of each property, which both shows it and changes it.

use anyhow::{Result, anyhow};
use shingle::Vec2;

use crate::sheet::{Change, Edit, Section, Value};
use crate::units::Unit;

/// Is walked through a thing's properties. It either lists them, or changes the one that an edit
/// names. Each method returns whether it has changed its value.
pub(super) struct Sheet<'a> {
    edit: Option<&'a Edit>,
    sections: Vec<Section>,
    /// The index of the section that rows go to.
    at: usize,
    fault: Option<anyhow::Error>,
}

impl<'a> Sheet<'a> {
    pub fn new(edit: Option<&'a Edit>) -> Self {
        Self { edit, sections: Vec::new(), at: 0, fault: None }
    }

    /// The sections that have rows, unless a typed value made no sense.
    pub fn finish(mut self) -> Result<Vec<Section>> {
        self.sections.retain(|section| !section.rows.is_empty());
        self.fault.map_or(Ok(self.sections), Err)
    }

    /// Starts a section, or goes on with it. Labels differ within one.
    pub fn section(&mut self, title: &str, starts_open: bool) {
        self.at = self.sections.iter().position(|it| it.title == title).unwrap_or_else(|| {
            self.sections.push(Section { title: title.to_owned(), starts_open, rows: Vec::new() });
            self.sections.len() - 1
        });
    }

    fn row(&mut self, label: &str, value: impl FnOnce() -> Value) -> Option<&'a Change> {
        let section = &mut self.sections[self.at];
        let Some(Edit { property, change, .. }) = self.edit else {
            section.rows.push((label.to_owned(), value()));
            return None;
        };
        (property.label == label && property.section == section.title).then_some(change)
    }

    /// Whether the engine took a value. If not, the edit fails with its reason.
    pub fn accept(&mut self, outcome: Result<(), shingle::Error>) -> bool {
        outcome.map_err(|error| self.fault = Some(error.into())).is_ok()
    }

    pub fn fact(&mut self, label: &str, text: impl FnOnce() -> String) {
        self.row(label, || Value::Fact(text()));
    }

    pub fn reading(&mut self, label: &str, value: f32, unit: Unit) {
        self.row(label, || Value::Reading(value, unit));
    }

    fn scalar(&mut self, label: &str, value: &mut f32, shown: Value) -> bool {
        let Some(&Change::Number(new)) = self.row(label, || shown) else { return false };
        *value = new;
        true
    }

    pub fn number(&mut self, label: &str, value: &mut f32, unit: Unit) -> bool {
        self.scalar(label, value, Value::Number(*value, unit))
    }

    /// A number that is never negative.
    pub fn amount(&mut self, label: &str, value: &mut f32, unit: Unit) -> bool {
        self.scalar(label, value, Value::Amount(*value, unit))
    }

    pub fn length(&mut self, label: &str, value: &mut f32) -> bool {
        self.amount(label, value, Unit::LENGTH)
    }

    pub fn angle(&mut self, label: &str, radians: &mut f32) -> bool {
        self.number(label, radians, Unit::ANGLE)
    }

    pub fn point(&mut self, label: &str, value: &mut Vec2) -> bool {
        self.vector(label, value, Unit::LENGTH)
    }

    pub fn vector(&mut self, label: &str, value: &mut Vec2, unit: Unit) -> bool {
        let Some(&Change::Component(axis, new)) = self.row(label, || Value::Vector(*value, unit)) else {
            return false;
        };
        value[axis] = new;
        true
    }

    pub fn flag(&mut self, label: &str, value: &mut bool) -> bool {
        let Some(&Change::Flag(new)) = self.row(label, || Value::Flag(*value)) else { return false };
        *value = new;
        true
    }

    fn whole(&mut self, label: &str, shown: Value) -> Option<u32> {
        if let &Change::Whole(new) = self.row(label, || shown)? { Some(new) } else { None }
    }

    pub fn count<T: Copy + TryInto<u32> + TryFrom<u32>>(&mut self, label: &str, value: &mut T) -> bool {
        let new = self.whole(label, Value::Count((*value).try_into().unwrap_or(u32::MAX)));
        new.and_then(|new| T::try_from(new).ok()).map(|new| *value = new).is_some()
    }

    pub fn colour(&mut self, label: &str, rgb: &mut u32) -> bool {
        self.whole(label, Value::Colour(*rgb)).map(|new| *rgb = new).is_some()
    }

    pub fn choice<T: Clone + PartialEq>(
        &mut self,
        label: &str,
        value: &mut T,
        of: &[T],
        names: &'static [&'static str],
    ) -> bool {
        let chosen = of.iter().position(|it| it == value).unwrap_or(of.len());
        let new = self.whole(label, Value::Choice(chosen as u32, names)).and_then(|new| of.get(new as usize));
        new.filter(|new| *new != value).map(|new| *value = new.clone()).is_some()
    }

    pub fn text(&mut self, label: &str, value: &mut String) -> bool {
        let Some(Change::Text(new)) = self.row(label, || Value::Text(value.clone())) else { return false };
        new.trim().clone_into(value);
        true
    }

    /// Shown in hexadecimal, and typed in that or in decimal.
    pub fn bits<T: Copy + Into<u64> + TryFrom<u64>>(&mut self, label: &str, value: &mut T) -> bool {
        let shown = || Value::Text(format!("{:#x}", (*value).into()));
        let Some(Change::Text(typed)) = self.row(label, shown) else { return false };
        let text = typed.trim().to_lowercase();
        let parsed =
            text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| u64::from_str_radix(digits, 16));
        let new = parsed.ok().and_then(|new| T::try_from(new).ok());
        if new.is_none() {
            self.fault = Some(anyhow!(
                "{label} takes a whole number of {} bits, such as 5 or 0xff",
                8 * size_of::<T>()
            ));
        }
        new.map(|new| *value = new).is_some()
    }

    /// A flag for whether there is a value, and then that value's own rows.
    pub fn option<T>(
        &mut self,
        label: &str,
        value: &mut Option<T>,
        default: T,
        rows: impl FnOnce(&mut Self, &mut T) -> bool,
    ) -> bool {
        let mut is_there = value.is_some();
        if self.flag(label, &mut is_there) {
            *value = is_there.then(|| value.take().unwrap_or(default));
            return true;
        }
        value.as_mut().is_some_and(|value| rows(self, value))
    }
}
