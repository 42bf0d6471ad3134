//! Rows for the engine's declared properties, so that a new one needs no code here.

use shingle::{Properties, Property, Value, ValueKind, Vec2};

use super::sheet::Sheet;
use crate::units::Unit;

/// How some properties are shown.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    /// Which get a row.
    pub shows: &'a dyn Fn(&str) -> bool,
    /// What options start from when they are ticked, where that is not one.
    pub starts: &'a [(&'a str, Value)],
    /// Whether a joint's coordinate is an angle.
    pub turns: bool,
}

impl<'a> Rows<'a> {
    pub fn of(shows: &'a dyn Fn(&str) -> bool) -> Self {
        Self { shows, starts: &[], turns: false }
    }

    /// Walks a description. Returns whether it changed that.
    pub fn walk<T: Properties>(self, sheet: &mut Sheet, subject: &mut T) -> bool {
        let change = self.change(sheet, T::properties(), "", &|path| subject.property(path).ok());
        change.is_some_and(|(path, value)| sheet.accept(subject.set_property(&path, value)))
    }

    /// Walks the properties that `read` has a value for, and returns the one that is edited.
    pub fn change(
        self,
        sheet: &mut Sheet,
        properties: &[Property],
        prefix: &str,
        read: &dyn Fn(&str) -> Option<Value>,
    ) -> Option<(String, Value)> {
        let mut change = None;
        for property in properties.iter().filter(|it| !prefix.is_empty() || (self.shows)(it.name)) {
            let path = format!("{prefix}{}", property.name);
            let Some(value) = read(&path) else { continue };
            let (label, mut is_set) = (label(property.name), value != Value::None);
            if property.is_optional && sheet.flag(&format!("Has {}", label.to_lowercase()), &mut is_set) {
                change = Some((path, if is_set { self.start(property) } else { Value::None }));
            } else if let (ValueKind::Group(members), true) = (property.kind, is_set) {
                change = self.change(sheet, members(), &format!("{path}."), read).or(change);
            } else {
                change = self.row(sheet, property, &label, value).map(|value| (path, value)).or(change);
            }
        }
        change
    }

    fn start(self, Property { name, kind, range, .. }: &Property) -> Value {
        let (given, one) =
            (self.starts.iter().find(|it| it.0 == *name), 1_f32.clamp(range.least, range.most));
        given.map(|it| it.1.clone()).unwrap_or(match *kind {
            ValueKind::Whole(_) => Value::Whole(1),
            ValueKind::Pair => Value::Pair([range.least.max(0.0), one]),
            ValueKind::Word(words) => words[0].into(),
            ValueKind::Group(_) => Value::Group,
            _ => one.into(),
        })
    }

    fn row(self, sheet: &mut Sheet, property: &Property, label: &str, value: Value) -> Option<Value> {
        let unit = Unit::declared(property.dimension, self.turns);
        let number = |sheet: &mut Sheet, label: &str, number: &mut f32| match property.range.least {
            least if least >= 0.0 => sheet.amount(label, number, unit),
            _ => sheet.number(label, number, unit),
        };
        match (value, property.kind) {
            (Value::Flag(mut flag), _) => sheet.flag(label, &mut flag).then(|| flag.into()),
            (Value::Whole(mut whole), _) if matches!(property.name, "layers" | "mask" | "user_data") => {
                sheet.bits(label, &mut whole).then(|| whole.into())
            }
            (Value::Whole(mut whole), _) => sheet.count(label, &mut whole).then(|| whole.into()),
            (Value::Number(mut it), _) => number(sheet, label, &mut it).then(|| it.into()),
            (Value::Pair([mut least, mut most]), _) if matches!(property.name, "limits" | "radii") => {
                (number(sheet, "Least", &mut least) | number(sheet, "Most", &mut most))
                    .then(|| [least, most].into())
            }
            (Value::Pair(pair), _) => {
                let mut vector = Vec2::from(pair);
                sheet.vector(label, &mut vector, unit).then(|| vector.into())
            }
            (Value::Word(word), ValueKind::Word(words)) => {
                let mut word = *words.iter().find(|&&it| it == word)?;
                sheet.choice(label, &mut word, words, words).then(|| word.into())
            }
            _ => None,
        }
    }
}

/// A property's name as people write it.
fn label(name: &str) -> String {
    match name {
        "restitution" => "Bounciness".to_owned(),
        "mask" => "Meets layers".to_owned(),
        "angular_acceleration" => "Angular accel.".to_owned(),
        _ => name[..1].to_uppercase() + &name[1..].replace('_', " "),
    }
}
