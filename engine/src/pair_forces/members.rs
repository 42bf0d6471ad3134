//! The bodies that take part, in an order of their own. An index into it is a *slot*.
//!
//! That order lasts from one search to the next, however the broad phase moves their rows.

use educe::Educe;
use glam::Vec2;
use rayon::prelude::*;

use super::matrix::Cutoffs;
use super::sites::OBSTACLE;
use crate::bodies::{BodyId, Home, NO_ROW, Store, Table};
use crate::math::Scratch;
use crate::tuning::CHUNK;
use crate::{buffer, parallel};

/// Which bodies take part.
#[derive(Clone, Copy)]
pub(super) struct Roll {
    /// A bit for each species.
    pub species: u64,
    /// Whether fixed and kinematic balls and points do.
    pub has_obstacles: bool,
}

impl Roll {
    fn has_species(&self, table: &Table, row: usize) -> bool {
        table.is_among(row, self.species)
    }

    fn dynamic(&self, bodies: &Table) -> impl Iterator<Item = usize> {
        (0..bodies.len()).filter(|&row| self.has_species(bodies, row))
    }

    fn is_source(&self, obstacles: &Table, row: usize) -> bool {
        self.has_species(obstacles, row) && !obstacles.is_shaped(row) && !obstacles.traits[row].sensor
    }

    fn obstacles(&self, obstacles: &Table) -> impl Iterator<Item = usize> {
        (0..if self.has_obstacles { obstacles.len() } else { 0 })
            .filter(|&row| self.is_source(obstacles, row))
    }

    fn count(&self, store: &Store) -> usize {
        let dynamic = match store.dynamic.species.uniform() {
            Some(species) => (self.species >> species & 1) as usize * store.dynamic.len(),
            None => store.dynamic.species.values().iter().filter(|&it| self.species >> it & 1 == 1).count(),
        };
        dynamic + self.obstacles(&store.obstacles).count()
    }
}

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Members {
    pub ids: Vec<BodyId>,
    pub species: Vec<u8>,
    /// Where each was at the last search.
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    /// Rows of dynamic bodies, and those of obstacles plus [`OBSTACLE`].
    pub rows: Vec<u32>,
    /// The slot of each dynamic row, or [`NO_ROW`].
    #[cfg_attr(feature = "snapshots", serde(skip))]
    pub slots: Vec<u32>,
}

impl Members {
    /// How many there are of each class.
    pub fn census(&self, cutoffs: &Cutoffs) -> Scratch<usize> {
        let mut counts = Scratch::filled(0, cutoffs.classes);
        match &mut counts[..] {
            [all] => *all = self.len(),
            counts => self.species.iter().for_each(|&species| counts[cutoffs.class_of(species)] += 1),
        }
        counts
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    #[inline]
    pub fn anchor(&self, slot: usize) -> Vec2 {
        Vec2::new(self.x[slot], self.y[slot])
    }

    /// Takes the bodies of a roll, in the order of their rows. Their anchors are yet to be set.
    pub fn enlist(&mut self, store: &Store, roll: Roll) {
        let Self { ids, species, rows, .. } = self;
        rows.clear();
        rows.extend(roll.dynamic(&store.dynamic).map(|row| row as u32));
        let dynamic = rows.len();
        rows.extend(roll.obstacles(&store.obstacles).map(|row| row as u32 + OBSTACLE));
        ids.clear();
        species.clear();
        for (table, rows) in [(&store.dynamic, &rows[..dynamic]), (&store.obstacles, &rows[dynamic..])] {
            ids.extend(rows.iter().map(|&row| table.id[(row % OBSTACLE) as usize]));
            species.extend(rows.iter().map(|&row| table.species[(row % OBSTACLE) as usize]));
        }
        [&mut self.x, &mut self.y].into_iter().for_each(|column| buffer::fit(column, rows.len()));
    }

    /// Finds the rows that they have now. Returns false if they are no longer the bodies of the roll.
    pub fn follow(&mut self, store: &Store, roll: Roll) -> bool {
        if roll.count(store) != self.len() {
            return false;
        }
        let bodies = &store.dynamic;
        let find = |id: BodyId, species: u8| {
            let place = store.find(id).ok().filter(|it| store.table(it.home).species[it.row] == species)?;
            match place.home {
                Home::Dynamic => Some(place.row as u32),
                Home::Obstacles if roll.is_source(&store.obstacles, place.row) => {
                    Some(place.row as u32 + OBSTACLE)
                }
                _ => None,
            }
        };
        let chunks =
            (self.rows.par_chunks_mut(CHUNK), self.ids.par_chunks(CHUNK), self.species.par_chunks(CHUNK));
        let moves = parallel::map(chunks, |(rows, ids, species)| {
            let mut has_moved = false;
            for ((row, &id), &species) in rows.iter_mut().zip(ids).zip(species) {
                if bodies.id.get(*row as usize) != Some(&id) || bodies.species[*row as usize] != species {
                    let found = find(id, species)?;
                    has_moved |= std::mem::replace(row, found) != found;
                }
            }
            Some(has_moved)
        });
        let has_moved = moves.iter().try_fold(false, |any, &it| Some(any | it?));
        if has_moved == Some(true) || has_moved.is_some() && self.slots.len() != bodies.len() {
            self.note_slots(bodies.len());
        }
        has_moved.is_some()
    }

    /// Makes slot `i` the one that was `order[i]`. `spare` is overwritten.
    pub fn permute(&mut self, order: &[u32], spare: &mut Self) {
        fn column<T: Copy + Default + Send + Sync>(values: &mut Vec<T>, spare: &mut Vec<T>, order: &[u32]) {
            buffer::fit(spare, order.len());
            parallel::each(
                spare.par_chunks_mut(4 * CHUNK).zip(order.par_chunks(4 * CHUNK)),
                |(sorted, order)| {
                    sorted.iter_mut().zip(order).for_each(|(value, &from)| *value = values[from as usize]);
                },
            );
            std::mem::swap(values, spare);
        }
        column(&mut self.ids, &mut spare.ids, order);
        column(&mut self.species, &mut spare.species, order);
        column(&mut self.rows, &mut spare.rows, order);
        column(&mut self.x, &mut spare.x, order);
        column(&mut self.y, &mut spare.x, order);
    }

    pub fn note_slots(&mut self, rows: usize) {
        self.slots.clear();
        self.slots.resize(rows, NO_ROW);
        for (&row, slot) in self.rows.iter().zip(0..) {
            self.slots.get_mut(row as usize).into_iter().for_each(|it| *it = slot);
        }
    }
}
