//! The broad phase's output: pairs of rows, by the group that will solve them.

use std::ops::Range;

use crate::bodies::Store;
use crate::buffer;
use crate::colouring::Strips;

/// Two rows of the dynamic table.
pub type Pair = [u32; 2];

/// Pairs kept since the last sort, followed by this step's pairs with loose bodies.
#[derive(Clone, Debug, Default)]
pub struct PairList {
    pub pairs: Vec<Pair>,
    /// How many of `pairs` are kept.
    pub kept: usize,
    /// Whether `pairs` differs from the last step's.
    pub changed: bool,
    incoming: Vec<Pair>,
}

impl PairList {
    pub(super) fn restart(&mut self) {
        self.pairs.clear();
        (self.kept, self.changed) = (0, true);
    }

    /// Drops the kept pairs of bodies that have come loose, which have a NaN radius or none.
    pub(super) fn evict(&mut self, radius: &[f32]) {
        let before = self.pairs.len();
        self.pairs.truncate(self.kept);
        self.pairs
            .retain(|pair| pair.iter().all(|&row| radius.get(row as usize).is_some_and(|it| !it.is_nan())));
        self.kept = self.pairs.len();
        self.changed |= self.kept != before;
    }

    pub(super) fn add_loose(&mut self, pair: Pair) {
        self.incoming.push(pair);
    }

    /// Replaces the last step's loose pairs with those added since.
    pub(super) fn finish_loose(&mut self) {
        if !self.pairs[self.kept..].iter().eq(&self.incoming) {
            self.pairs.truncate(self.kept);
            buffer::make_room(&mut self.pairs, self.kept + self.incoming.len());
            self.pairs.extend_from_slice(&self.incoming);
            self.changed = true;
        }
        self.incoming.clear();
    }
}

/// The pairs of one strip, or the far ones.
#[derive(Clone, Debug, Default)]
pub struct PairGroup {
    /// Two plain balls.
    pub balls: PairList,
    /// Any other two.
    pub shapes: PairList,
    /// Pairs found here that belong to another group.
    pub(super) foreign: Vec<Pair>,
    /// How many bodies here had their search cut short.
    pub(super) crowded: usize,
}

impl PairGroup {
    pub(super) fn lists(&mut self) -> [&mut PairList; 2] {
        [&mut self.balls, &mut self.shapes]
    }

    /// The list for a pair, unless its bodies must not collide.
    #[inline]
    pub(super) fn list_for(&mut self, pair: Pair, store: &Store) -> Option<&mut PairList> {
        let ([a, b], bodies) = (pair.map(|row| row as usize), &store.dynamic);
        let is_hooked = || (bodies.filter[a].layers | bodies.filter[b].layers) & store.hooked_layers != 0;
        let needs_manifold =
            bodies.is_shaped(a) || bodies.is_shaped(b) || store.hooked_layers != 0 && is_hooked();
        let list = if needs_manifold { &mut self.shapes } else { &mut self.balls };
        // Pressure keeps particles of fluid apart.
        let both_fluid = bodies.fluid[a].is_some() && bodies.fluid[b].is_some();
        (!both_fluid && store.may_collide(a, bodies, b)).then_some(list)
    }

    /// Keeps pairs whose first rows lie in `strip`. `is_plain` says that its window [is so](are_plain).
    #[inline]
    pub(super) fn keep(
        &mut self,
        found: &[Pair],
        (strip, strips): (usize, Strips),
        is_plain: bool,
        store: &Store,
    ) {
        let (start, span) = (strips.start(strip) as u32, 2 * strips.length() as u32);
        let is_local = |pair: &Pair| pair[1].wrapping_sub(start) < span;
        if is_plain && found.iter().fold(true, |all, pair| all & is_local(pair)) {
            let pairs = &mut self.balls.pairs;
            buffer::make_room(pairs, pairs.len() + found.len());
            pairs.extend_from_slice(found);
        } else {
            for pair in found {
                if !is_local(pair) {
                    self.foreign.push(*pair);
                } else if let Some(list) = self.list_for(*pair, store) {
                    list.pairs.push(*pair);
                }
            }
        }
    }
}

/// Whether some rows are known to be plain balls that all collide with each other.
pub(super) fn are_plain(store: &Store, rows: Range<usize>) -> bool {
    let bodies = &store.dynamic;
    let filters = bodies.filter.values_in(rows.clone());
    !bodies.has_shapes_in(rows.clone())
        && bodies.fluid.values_in(rows.clone()).iter().all(Option::is_none)
        && (store.apart.is_empty() || bodies.joint_count.values_in(rows).iter().all(|&count| count == 0))
        && filters.iter().all(|filter| *filter == filters[0] && filter.meets(*filter))
        && filters.first().is_none_or(|filter| filter.layers & store.hooked_layers == 0)
}
