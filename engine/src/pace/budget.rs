//! Shares out the slices and the substeps that a step may take.

use super::Crowd;
use super::{Need, Rule};
use crate::settings::Settings;
use crate::stats::{Cap, Shortfall};
use crate::tuning::SEARCH_SLICES;

/// The budget rounds in its own favour, which can make a slice longer by this factor.
pub const ROUNDING: f32 = 1.002;

/// The length of the next slice, and its substeps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cut {
    pub length: f32,
    pub substeps: u32,
}

impl Cut {
    pub fn substep(&self) -> f32 {
        self.length / self.substeps as f32
    }
}

/// One zone's way through one step.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub step: f32,
    /// The time that is still to be simulated.
    pub left: f32,
    /// What has been spent.
    pub slices: u32,
    pub substeps: u32,
    pub shortfall: Option<Shortfall>,
    /// The fewest that this zone may take.
    pub least_substeps: u32,
    pub crowd: Crowd,
    max_substeps: u32,
    max_slices: u32,
}

impl Budget {
    pub fn new(settings: &Settings, crowd: Crowd, step: f32) -> Self {
        Self {
            step,
            left: step,
            slices: 0,
            substeps: 0,
            shortfall: None,
            least_substeps: crowd.least_substeps(settings),
            crowd,
            max_substeps: settings.max_substeps,
            max_slices: settings.max_slices,
        }
    }

    /// Raises the floor to the slices of an oscillation. Contacts that were any softer would ring with it.
    pub fn follow_shaking(&mut self, need: Need) {
        self.least_substeps = self.least_substeps.max(pieces(self.step, need.slice).min(self.max_substeps));
    }

    /// The next slice: what `need` asks for, if the rest of the step can still be paid. `firm` is the
    /// longest substep that the rest may have.
    pub fn cut(&self, need: Need, firm: f32) -> Cut {
        let firm = firm.min(self.step / self.least_substeps as f32);
        let [slices, substeps] = self.wanted(need, firm);
        let (slices_left, substeps_left) = (self.max_slices - self.slices, self.max_substeps - self.substeps);
        let spare = substeps_left.saturating_sub(pieces(self.left, firm));
        if substeps > substeps_left || slices > slices_left {
            // A sharp hit soon passes, so while plenty is left it gets what it needs.
            let (length, substep) = (need.slice.max(1e-6 * self.step), need.substep.min(firm));
            let brief = Cut { length, substeps: pieces(length, substep) };
            let has_plenty = slices_left > 8 + self.max_slices / 2 && spare > 32 + self.max_substeps / 4;
            if has_plenty && brief.substeps <= 8 && length < self.left {
                return brief;
            }
        }
        let substeps = substeps.min(substeps_left);
        let in_this = substeps.div_ceil(slices.min(slices_left).min(substeps));
        let length =
            if in_this == substeps { self.left } else { self.left * in_this as f32 / substeps as f32 };
        Cut { length, substeps: in_this }
    }

    /// A cut for what is now known of the need. It is no longer than the `guess` that the pairs were
    /// found for.
    pub fn revise(&self, guess: Cut, need: Need, firm: f32) -> Cut {
        let cuts = [need, need.and(Rule::Step.slices(guess.length))].map(|need| self.cut(need, firm));
        cuts.into_iter().find(|cut| cut.length <= ROUNDING * guess.length).unwrap_or(guess)
    }

    /// How far ahead to search, for a `slice` and those like it that follow. `need` limits a search, and not just a slice.
    pub fn ahead(&self, slice: Cut, need: Need, firm: f32) -> f32 {
        self.cut(need.and(Rule::Search.slices(SEARCH_SLICES * slice.length)), firm).length.max(slice.length)
    }

    /// The rules that set the next slice and its substeps. Those that ask for no more than the settings do not count.
    pub fn binding_rules(&self, need: Need, firm: f32) -> [Rule; 2] {
        let settings =
            Rule::Step.slices(self.left).and(Rule::Step.substeps(self.step / self.least_substeps as f32));
        // Rounding must not make the least stiffness seem more.
        settings.and(Rule::Stiffness.substeps(1.001 * firm)).and(need).rules
    }

    /// The slices and the substeps that the rest of the step would take.
    fn wanted(&self, need: Need, firm: f32) -> [u32; 2] {
        let slices = pieces(self.left, need.slice);
        let substeps = pieces(self.left, need.substep.min(firm));
        // A slice is a whole number of substeps, and none may be too long.
        let longest = (need.slice / self.left * substeps as f32 + 1e-3) as u32;
        match substeps.div_ceil(longest.max(1)) {
            more if longest > 0 && more <= slices + slices / 8 => [more, substeps],
            _ => [slices, substeps.div_ceil(slices).saturating_mul(slices)],
        }
    }

    /// Pays for a slice, and notes how far it falls short of `need`.
    pub fn spend(&mut self, cut: Cut, need: Need) {
        let slices = self.slices.saturating_add(pieces(self.left, need.slice));
        let substeps = self.substeps.saturating_add(pieces(self.left, need.substep.min(need.slice)));
        if cut.length > 1.02 * need.slice.min(need.substep * cut.substeps as f32) {
            self.fall_short(Cap::Slices, slices);
            // Slices are whole substeps, so rounding alone can use those up.
            let least = if slices > self.max_slices { 0 } else { self.max_substeps + 1 };
            self.fall_short(Cap::Substeps, substeps.max(least));
        }
        self.left -= cut.length;
        (self.slices, self.substeps) = (self.slices + 1, self.substeps + cut.substeps);
    }

    /// Notes that a load needs this stiffness, if that takes more substeps than the cap.
    pub fn note_load(&mut self, stiffness: f32) {
        self.fall_short(Cap::Substeps, (self.step * stiffness.sqrt() - 1e-2).ceil() as u32);
    }

    /// Notes that jammed bodies overlap by this much on average.
    pub fn note_jam(&mut self, overlap: f32, tolerance: f32) {
        let [needed, allowed] = [overlap, tolerance].map(|share| (1000.0 * share).round().max(1.0) as u32);
        self.shortfall =
            Shortfall::worse(self.shortfall, Some(Shortfall { cap: Cap::Room, needed, allowed }));
    }

    /// Notes that a step needed so much, if that is more than the cap.
    pub fn fall_short(&mut self, cap: Cap, needed: u32) {
        let allowed = if cap == Cap::Slices { self.max_slices } else { self.max_substeps };
        let shortfall = (needed > allowed).then_some(Shortfall { cap, needed, allowed });
        self.shortfall = Shortfall::worse(self.shortfall, shortfall);
    }
}

/// Into how many pieces of at most this length a time is cut. Rounding errors add none.
fn pieces(time: f32, longest: f32) -> u32 {
    ((time / longest - 1e-3).ceil() as u32).clamp(1, 1 << 30)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(2000) })]

        #[test]
        fn a_step_ends_within_its_caps_and_meets_each_need_or_says_so(
            (least, more, max_slices) in (1..9u32, 0..300u32, 1..200u32),
            powers in prop::collection::vec([-12.0..1.0f32, -9.0..1.0f32], 1..6),
        ) {
            let settings = Settings::default().substeps(least).max_substeps(least + more).max_slices(max_slices);
            let mut budget = Budget::new(&settings, Crowd::None, 1.0);
            let mut needs = powers.iter().cycle().map(|powers| powers.map(libm::exp2f));
            while budget.left > 0.0 {
                let [slice, substep] = needs.next().unwrap();
                let need = Need { slice, substep, ..Need::NONE };
                let cut = budget.cut(need, f32::INFINITY);
                budget.spend(cut, need);
                prop_assert!(cut.length > 0.0 && cut.length / cut.substeps as f32 <= 1.01 / least as f32);
                prop_assert!(cut.length <= 1.02 * slice || budget.shortfall.is_some());
                prop_assert!(budget.slices <= max_slices && budget.substeps <= least + more);
            }
            prop_assert!(budget.substeps >= least);
        }
    }
}
