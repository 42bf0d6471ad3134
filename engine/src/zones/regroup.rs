//! Moves bodies between zones. Those that stay notice nothing, and the others take their impulses.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{Zone, Zones, clumps};
use crate::bodies::{NO_ROW, Store};
use crate::solver::{Saved, resting_row};
use crate::tuning::MAX_LOOSE_SHARE;

impl Zones {
    /// Makes a zone of each group, given the group of each awake row, and the `species` that pair forces involve.
    pub(super) fn regroup(&mut self, store: &mut Store, groups: &[u8], species: u64) {
        let (bodies, old_count) = (&mut store.dynamic, self.all.len());
        // For each group: its rows, and how many of them each old zone has stepped.
        let mut census = vec![(0, vec![0; old_count]); usize::from(*groups.iter().max().unwrap_or(&0)) + 1];
        for (row, &group) in groups.iter().enumerate() {
            let (rows, votes) = &mut census[usize::from(group)];
            *rows += 1;
            votes[usize::from(bodies.zone[row])] += usize::from(bodies.last_row[row] != NO_ROW);
        }
        let mut by_size: Vec<usize> = (0..census.len()).filter(|&group| census[group].0 > 0).collect();
        by_size.sort_by_key(|&group| Reverse(census[group].0));
        by_size.resize(by_size.len().max(1), 0);

        // A group takes after the old zone that most of it was in. The largest to do so is its heir.
        let (mut zone_of, mut heirs, mut parents) =
            (vec![0; census.len()], vec![None; old_count], Vec::new());
        for (zone, &group) in by_size.iter().enumerate() {
            let votes = &census[group].1;
            let parent = (0..old_count).rev().max_by_key(|&old| votes[old]).filter(|&old| votes[old] > 0);
            parent.into_iter().for_each(|old| _ = heirs[old].get_or_insert(zone));
            zone_of[group] = zone;
            parents.push(parent);
        }

        let mut movers = vec![FxHashMap::default(); old_count];
        let (mut changed, mut is_wet) = (vec![false; parents.len()], vec![false; parents.len()]);
        for (row, &group) in groups.iter().enumerate() {
            let (old, new) = (usize::from(bodies.zone[row]), zone_of[usize::from(group)]);
            if heirs[old] != Some(new) {
                heirs[old].into_iter().chain([new]).for_each(|zone| changed[zone] = true);
                if bodies.last_row[row] != NO_ROW {
                    let resting = resting_row(bodies.id[row]);
                    movers[old].insert(std::mem::replace(&mut bodies.last_row[row], resting), (new, resting));
                }
            }
            bodies.zone.set(row, new as u8);
            is_wet[new] |= clumps::is_wet(bodies, row, species);
        }
        let luggage: Vec<Vec<Saved>> =
            (self.all.iter().zip(&movers).filter(|(_, movers)| !movers.is_empty()))
                .map(|(zone, movers)| zone.solver.save(parents.len(), |row| movers.get(&row).copied()))
                .collect();

        let mut old = std::mem::take(&mut self.all);
        let paces: Vec<_> = old.iter().map(|zone| zone.pace).collect();
        for (index, parent) in parents.into_iter().enumerate() {
            let mut zone = match parent {
                Some(parent) if heirs[parent] == Some(index) => std::mem::take(&mut old[parent]),
                _ => Zone { pace: parent.map(|parent| paces[parent]).unwrap_or_default(), ..Zone::default() },
            };
            zone.is_dry = by_size.len() > 1 && !is_wet[index];
            zone.rows_changed = changed[index];
            self.all.push(zone);
        }
        for (index, saved) in luggage.into_iter().flat_map(|saved| saved.into_iter().enumerate()) {
            self.all[index].solver.restore(saved);
        }
        self.order_rows(store);
    }

    /// Puts the awake rows in the order of their zones. If few are out of place, no others move.
    pub(super) fn order_rows(&mut self, store: &mut Store) {
        let mut rest = store.awake;
        for (zone, index) in self.all.iter_mut().zip(0..).skip(1) {
            let zones = store.dynamic.zone.values_in(0..store.awake);
            zone.rows = zones.iter().filter(|&&it| it == index).count() * (store.awake / zones.len().max(1));
            rest -= zone.rows;
        }
        self.all[0].rows = rest;
        let column = &store.dynamic.zone;
        if !column.values_in(0..store.awake).is_sorted() {
            let misplaced =
                |zone: usize| self.rows(zone, store).filter(move |&row| column[row] != zone as u8);
            let misplaced: Vec<usize> = (0..self.all.len()).flat_map(misplaced).collect();
            if misplaced.len() as f32 <= MAX_LOOSE_SHARE * store.awake as f32 {
                let mut sources = misplaced.clone();
                sources.sort_by_key(|&row| column[row]);
                let ids: Vec<_> = sources.into_iter().map(|row| store.dynamic.id[row]).collect();
                misplaced.into_iter().zip(ids).for_each(|(row, id)| store.move_to_row(id, row));
            } else {
                let mut order: Vec<u32> = (0..store.awake as u32).collect();
                order.sort_by_key(|&row| column[row as usize]);
                store.sort(&order);
            }
        }
        if !self.are_several() {
            store.dynamic.zone.reset(store.dynamic.len(), 0);
        }
    }
}
