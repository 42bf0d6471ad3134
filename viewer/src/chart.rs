//! What a plot is asked to show, and what it then shows.

use crate::measures::{self, Quantity};
use crate::units::Unit;

/// What a plot is of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// The bodies that were selected last.
    Bodies,
    /// The joints that were selected last, or else those on the bodies.
    Joints,
    /// The sums over all bodies.
    #[default]
    Totals,
    /// How many bodies have each speed.
    Speeds,
}

impl Subject {
    pub(crate) const ALL: [Self; 4] = [Self::Bodies, Self::Joints, Self::Totals, Self::Speeds];

    pub(crate) fn name(self) -> &'static str {
        ["Bodies", "Joints", "Totals", "Speeds"][self as usize]
    }

    /// What can go on either axis, besides time.
    pub(crate) fn quantities(self) -> &'static [Quantity] {
        match self {
            Self::Bodies => &measures::BODY,
            Self::Joints => &measures::JOINT,
            Self::Totals => &measures::TOTALS,
            Self::Speeds => &[],
        }
    }

    /// The index of a quantity, whose name may be in any letter case.
    pub(crate) fn find(self, name: &str) -> Option<usize> {
        self.quantities().iter().position(|it| it.0.eq_ignore_ascii_case(name))
    }
}

/// The choices in the window of plots.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chart {
    pub(crate) subject: Subject,
    /// Each subject keeps its own.
    axes: [Axes; Subject::ALL.len()],
    /// The time that the plot looks back over.
    pub(crate) span: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Axes {
    /// The index of the quantity that goes across, unless that is time.
    pub across: Option<usize>,
    /// A bit for each quantity that goes up.
    pub up: u32,
}

impl Axes {
    /// Some quantities of a subject, over time.
    pub fn over_time(subject: Subject, names: &[&str]) -> Self {
        Self { across: None, up: names.iter().filter_map(|name| subject.find(name)).map(|it| 1 << it).sum() }
    }

    pub fn shows(self, quantity: usize) -> bool {
        self.up >> quantity & 1 == 1
    }
}

impl Chart {
    /// The last ten seconds of a position, an angle or the energy, or the speeds of now.
    pub fn of(subject: Subject) -> Self {
        let axes = [
            Axes::over_time(Subject::Bodies, &["x", "y"]),
            Axes::over_time(Subject::Joints, &["angle"]),
            Axes::over_time(Subject::Totals, &["kinetic_energy", "potential_energy", "total_energy"]),
            Axes::default(),
        ];
        Self { subject, axes, span: 10.0 }
    }

    pub(crate) fn axes(&self) -> Axes {
        self.axes[self.subject as usize]
    }

    pub(crate) fn axes_mut(&mut self) -> &mut Axes {
        &mut self.axes[self.subject as usize]
    }
}

/// The numbers of a plot, thinned to what its pixels can show.
#[derive(Clone, Debug, Default)]
pub(crate) struct Plot {
    /// How many bodies or joints are followed, and how many were selected.
    pub followed: [usize; 2],
    /// Whether one of the bodies that are followed has a [swing](measures::swing).
    pub is_hanging: bool,
    pub curves: Vec<Curve>,
    pub bins: Vec<Bin>,
}

/// One quantity of one thing.
#[derive(Clone, Debug)]
pub(crate) struct Curve {
    pub name: String,
    /// Across, and up.
    pub units: [Unit; 2],
    /// As the screen shows them, and so in degrees.
    pub points: Vec<[f64; 2]>,
}

/// How many bodies have a speed in a range.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bin {
    pub speeds: [f32; 2],
    pub bodies: usize,
}
