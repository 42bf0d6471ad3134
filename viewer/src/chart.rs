//! What a plot is asked to show, and what it then shows.

use crate::measures;

/// What a plot is of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// The body that was selected last, over time.
    Body,
    /// The sums over all bodies, over time.
    #[default]
    Totals,
    /// How many bodies have each speed.
    Speeds,
}

impl Subject {
    pub(crate) const ALL: [Self; 3] = [Self::Body, Self::Totals, Self::Speeds];

    /// The quantities that can be plotted over time.
    pub(crate) fn quantities(self) -> &'static [&'static str] {
        match self {
            Self::Body => &measures::BODY,
            Self::Totals => &measures::TOTALS,
            Self::Speeds => &[],
        }
    }
}

/// The choices in the window of plots.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chart {
    pub(crate) subject: Subject,
    /// For each subject, a bit for each quantity that is drawn.
    pub(crate) shown: [u32; Subject::ALL.len()],
    /// The seconds across the plot.
    pub(crate) span: f64,
}

impl Chart {
    /// The last ten seconds of a body's position or of the energy, or the speeds of now.
    pub fn of(subject: Subject) -> Self {
        Self { subject, shown: [0b11, 0b1_0011, 0], span: 10.0 }
    }

    pub(crate) fn shows(&self, quantity: usize) -> bool {
        self.shown[self.subject as usize] >> quantity & 1 == 1
    }
}

/// The numbers of a plot, thinned to what its pixels can show.
#[derive(Clone, Debug, Default)]
pub(crate) struct Plot {
    /// The name of the body that is followed.
    pub body: Option<String>,
    /// Each with the index of its quantity.
    pub lines: Vec<(usize, Vec<[f64; 2]>)>,
    pub bins: Vec<Bin>,
}

/// How many bodies have a speed in a range.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bin {
    pub speeds: [f32; 2],
    pub bodies: usize,
}
