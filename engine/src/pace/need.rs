//! How finely something must be stepped, and by which rule.

use crate::stats::Rule;

impl Rule {
    /// Slices no longer than this. A length that is not a number asks for nothing.
    pub(crate) fn slices(self, slice: f32) -> Need {
        Need::NONE.and(Need { slice, rules: [self; 2], ..Need::NONE })
    }

    /// Substeps no longer than this, likewise.
    pub(crate) fn substeps(self, substep: f32) -> Need {
        Need::NONE.and(Need { substep, rules: [self; 2], ..Need::NONE })
    }
}

/// The longest slice and the longest substep that something can be simulated with.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Need {
    pub slice: f32,
    pub substep: f32,
    /// The rule that set each of the two.
    pub rules: [Rule; 2],
}

impl Need {
    pub const NONE: Self = Self { slice: f32::INFINITY, substep: f32::INFINITY, rules: [Rule::Step; 2] };

    /// Enough for both.
    pub fn and(self, other: Self) -> Self {
        let slice = if other.slice < self.slice { other } else { self };
        let substep = if other.substep < self.substep { other } else { self };
        Self { slice: slice.slice, substep: substep.substep, rules: [slice.rules[0], substep.rules[1]] }
    }
}

impl Default for Need {
    fn default() -> Self {
        Self::NONE
    }
}
