//! The grids that a search uses. Classes with very different cutoffs are on different *levels*, so a
//! few far-sighted bodies do not coarsen the cells of all others.

use educe::Educe;

use super::matrix::Cutoffs;
use super::members::Members;
use super::tuning::{LEVEL_RATIO, SKIN};
use crate::broad::{Layout, crowd};
use crate::math::{Scratch, ToScratch, Wrap, sample_rows};

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Plan {
    /// How far beyond its cutoff a neighbour is listed. The lists hold until a body has moved half of it.
    pub skin: f32,
    /// One for each level.
    pub layouts: Vec<Layout>,
    /// One for each class.
    pub levels: Vec<u8>,
}

impl Plan {
    /// Becomes the plan for members at their anchors. It has a `skin` as near as is sensible.
    pub fn renew(&mut self, members: &Members, cutoffs: &Cutoffs, skin: f32, wrap: Wrap) {
        let class_of = |slot: usize| cutoffs.class_of(members.species[slot]);
        let counts = members.census(cutoffs);
        // A class's cells suit those that search the most area for it.
        let seen_from = |class: usize| {
            let seers = counts.iter().enumerate().map(|(on, &count)| (count as f32, cutoffs.get(on, class)));
            let areas =
                seers.filter(|it| it.1 > 0.0).map(|(count, cutoff)| (count * cutoff * cutoff, cutoff));
            areas.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(cutoffs.longest(), |(_, cutoff)| cutoff)
        };
        let present = || (0..cutoffs.classes).filter(|&class| counts[class] > 0);
        let shortest = present().map(seen_from).fold(cutoffs.longest(), f32::min);
        let mut sizes = present().map(seen_from).chain([shortest]).scratch();
        sizes.sort_unstable_by(|a, b| b.total_cmp(a));
        sizes.dedup_by(|smaller, larger| *smaller * LEVEL_RATIO >= *larger);
        let level_of =
            |class: usize| sizes.iter().rposition(|&size| size >= seen_from(class)).unwrap_or(0) as u8;
        self.levels.clear();
        self.levels.extend((0..cutoffs.classes).map(level_of));

        // Any further, and a body could be listed on both sides of a seam.
        let room = wrap.narrowest() * 0.5 - cutoffs.longest();
        let skin = skin.max(SKIN[0] * shortest).min(SKIN[1] * shortest).min(0.99 * room).max(0.0);
        let layout = |(level, size): (usize, &f32)| {
            let is_on_level = |class: &usize| usize::from(self.levels[*class]) == level;
            let slots = match sizes.len() {
                1 => sample_rows(members.len()).scratch(),
                _ => (0..members.len()).filter(|&slot| is_on_level(&class_of(slot))).scratch(),
            };
            let area = crowd(sample_rows(slots.len()).map(|index| members.anchor(slots[index])));
            let count = present().filter(is_on_level).map(|class| counts[class]).sum();
            let axis = self.layouts.get(level).map_or(1, |last| usize::from(!last.long_axis_is_x));
            Layout::keeping(size + skin, area, count, axis)
        };
        let layouts = sizes.iter().enumerate().map(layout).scratch();
        self.layouts.clone_from(&layouts);
        self.skin = skin;
    }

    /// How far each class searches each level: its number times theirs, plus the level. Nobody
    /// looks for a class that has no members.
    pub fn reaches(&self, members: &Members, cutoffs: &Cutoffs) -> Scratch<f32> {
        let counts = members.census(cutoffs);
        let mut reaches = Scratch::filled(0.0_f32, cutoffs.classes * self.layouts.len());
        for (on, reaches) in reaches.chunks_mut(self.layouts.len()).enumerate() {
            for from in (0..cutoffs.classes).filter(|&from| counts[from] > 0 && cutoffs.get(on, from) > 0.0) {
                let reach = &mut reaches[usize::from(self.levels[from])];
                *reach = reach.max(cutoffs.get(on, from) + self.skin);
            }
        }
        reaches
    }

    /// Whether one from a snapshot can be used for so many members.
    #[cfg(feature = "snapshots")]
    pub fn is_sound(&self, cutoffs: &Cutoffs, members: usize) -> bool {
        let is_grid = |layout: &Layout| {
            layout.cell > 0.0
                && layout.cells.is_power_of_two()
                && (256..=8 * members + 256).contains(&(layout.cells as usize))
                && (4..layout.cells / 4).contains(&layout.width)
        };
        (0.0..=cutoffs.longest()).contains(&self.skin)
            && self.layouts.len() <= cutoffs.classes
            && self.layouts.iter().all(is_grid)
            && self.levels.len() == cutoffs.classes
            && self.levels.iter().all(|&level| usize::from(level) < self.layouts.len())
    }
}
