//! The inspector's rows, and the changes that it sends back.

use shingle::Vec2;

use crate::units::Unit;

/// The sorts of thing that can be selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    Body,
    Joint,
    Field,
    Emitter,
    Sink,
}

impl Sort {
    pub const ALL: [Self; 5] = [Self::Body, Self::Joint, Self::Field, Self::Emitter, Self::Sink];

    /// The word for one, and for several.
    pub fn names(self) -> [&'static str; 2] {
        match self {
            Self::Body => ["Body", "bodies"],
            Self::Joint => ["Joint", "joints"],
            Self::Field => ["Field", "fields"],
            Self::Emitter => ["Emitter", "emitters"],
            Self::Sink => ["Sink", "sinks"],
        }
    }
}

/// The properties of the first selected thing of one sort.
#[derive(Clone, Debug)]
pub(crate) struct Page {
    pub sort: Sort,
    /// How many things an edit goes to.
    pub count: usize,
    pub sections: Vec<Section>,
}

#[derive(Clone, Debug)]
pub(crate) struct Section {
    pub title: String,
    pub starts_open: bool,
    pub rows: Vec<(String, Value)>,
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Number(f32, Unit),
    /// A number that is never negative.
    Amount(f32, Unit),
    Vector(Vec2, Unit),
    Flag(bool),
    Count(u32),
    Choice(u32, &'static [&'static str]),
    Colour(u32),
    Text(String),
    /// What can only be read.
    Fact(String),
    Reading(f32, Unit),
}

/// A new value for one property of all that is selected of one sort.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub(crate) property: Property,
    pub(crate) change: Change,
    /// The edits of one drag share a number, and are undone together.
    pub(crate) gesture: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Property {
    pub sort: Sort,
    pub section: String,
    pub label: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Change {
    Number(f32),
    /// The x or the y of a vector. The other may have moved on since it was shown.
    Component(usize, f32),
    Flag(bool),
    Whole(u32),
    Text(String),
}
