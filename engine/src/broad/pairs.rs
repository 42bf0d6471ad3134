//! The broad phase's output: pairs of rows, by the group that will solve them.

use std::ops::Range;

use educe::Educe;

use crate::bodies::Store;
use crate::buffer;
use crate::colouring::Strips;

/// Two rows of the dynamic table.
pub type Pair = [u32; 2];

/// Pairs kept since the last sort, followed by this step's pairs with loose bodies.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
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

    /// Drops every pair of the rows that are marked.
    pub(super) fn drop_pairs_of(&mut self, rows: &[bool]) {
        let (mut len, mut kept) = (0, 0);
        for index in 0..self.pairs.len() {
            let [a, b] = self.pairs[index];
            let stays = !(rows[a as usize] | rows[b as usize]);
            self.pairs[len] = [a, b];
            (len, kept) = (len + usize::from(stays), kept + usize::from(stays & (index < self.kept)));
        }
        (self.kept, self.changed) = (kept, self.changed | (len < self.pairs.len()));
        self.pairs.truncate(len);
    }

    /// Puts the loose pairs that have been added after those that are there.
    pub(super) fn append_loose(&mut self) {
        self.changed |= !self.incoming.is_empty();
        self.pairs.append(&mut self.incoming);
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
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct PairGroup {
    /// Two plain balls.
    pub balls: PairList,
    /// Any other two. A joint may yet [keep them apart](Store::are_kept_apart), which is cheaper to ask once most have proved too far.
    pub shapes: PairList,
    /// The [candidates](super::candidates) for `balls`, if the bodies have a leeway.
    pub(super) candidates: Vec<Pair>,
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
        let may_collide =
            store.filters_meet(a, bodies, b) && (needs_manifold || !store.are_kept_apart(a, bodies.id[b]));
        (!both_fluid && may_collide).then_some(list)
    }

    /// Keeps pairs whose first rows lie in `strip`. `sole` is the list for all of its window, if there is one.
    #[inline]
    pub(super) fn keep(
        &mut self,
        found: &[Pair],
        (strip, strips): (usize, Strips),
        sole: Option<Sole>,
        store: &Store,
    ) {
        let (start, span) = (strips.start(strip) as u32, 2 * strips.length() as u32);
        let is_local = |pair: &Pair| pair[1].wrapping_sub(start) < span;
        if let Some(sole) = sole.filter(|_| found.iter().fold(true, |all, pair| all & is_local(pair))) {
            let pairs = if sole.are_shapes { &mut self.shapes.pairs } else { &mut self.balls.pairs };
            let mut len = pairs.len();
            buffer::make_room(pairs, len + found.len());
            pairs.extend_from_slice(found);
            if !sole.all_meet {
                let filters = store.dynamic.filter.values();
                for &[a, b] in found {
                    pairs[len] = [a, b];
                    len += usize::from(filters.len() > 1 && filters[a as usize].meets(filters[b as usize]));
                }
                pairs.truncate(len);
            }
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

/// Of some rows whose pairs all belong in one list, if their filters meet.
#[derive(Clone, Copy)]
pub(super) struct Sole {
    are_shapes: bool,
    all_meet: bool,
}

impl Sole {
    /// `None` if their pairs must be looked at one by one.
    pub fn of(store: &Store, rows: Range<usize>) -> Option<Self> {
        let bodies = &store.dynamic;
        let (filters, are_shapes) =
            (bodies.filter.values_in(rows.clone()), bodies.has_shapes_in(rows.clone()));
        let is_one_list = bodies.fluid.values_in(rows.clone()).iter().all(Option::is_none)
            && if are_shapes {
                bodies.has_only_shapes_in(rows) && !bodies.has_surfaces()
            } else {
                (store.apart.is_empty() || bodies.joint_count.values_in(rows).iter().all(|&count| count == 0))
                    && (store.hooked_layers == 0
                        || filters.iter().all(|it| it.layers & store.hooked_layers == 0))
            };
        is_one_list.then(|| Self {
            are_shapes,
            all_meet: filters.iter().all(|it| *it == filters[0] && it.meets(*it)),
        })
    }
}
