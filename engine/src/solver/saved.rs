//! Impulses that leave a solver and come back: those of sleeping islands, of bodies that change
//! zone, and of snapshots.

use std::collections::BTreeMap;

use glam::Vec2;

use super::Solver;
use super::context::rescaling;
use super::memory::{Entries, Key, key};
use super::recall::{OBSTACLE, Remembered};
use crate::bodies::BodyId;
use crate::math::Record;

/// Impulses under the rows that their bodies last had, or under [resting rows](resting_row).
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Saved {
    balls: Vec<(Key, Vec2)>,
    rollings: Vec<(Key, f32)>,
    manifolds: Vec<(Key, Remembered)>,
    /// The substep that they were given in.
    pub substep: f32,
}

/// What stands for the last row of a body that the solver did not have: a number that no row has.
pub fn resting_row(id: BodyId) -> u32 {
    OBSTACLE >> 1 | id.0.slot
}

/// The slot that a [resting row](resting_row) stands for.
pub fn resting_slot(row: u32) -> u32 {
    row & !(OBSTACLE >> 1)
}

impl Saved {
    /// Divides the impulses. For the rows of each, `place` gives its share and its new rows, or drops it.
    pub fn divide<Share: Ord>(self, place: impl Fn(Key) -> Option<(Share, Key)>) -> BTreeMap<Share, Self> {
        let (mut shares, empty) = (BTreeMap::new(), || Self { substep: self.substep, ..Self::default() });
        for ((share, [a, b]), it) in self.balls.iter().filter_map(|&(rows, it)| Some((place(rows)?, it))) {
            shares.entry(share).or_insert_with(empty).balls.push((key(a, b), it));
        }
        for ((share, [a, b]), it) in self.rollings.iter().filter_map(|&(rows, it)| Some((place(rows)?, it))) {
            shares.entry(share).or_insert_with(empty).rollings.push((key(a, b), it));
        }
        for ((share, [a, b]), it) in self.manifolds.iter().filter_map(|&(rows, it)| Some((place(rows)?, it)))
        {
            shares.entry(share).or_insert_with(empty).manifolds.push((key(a, b), it));
        }
        shares
    }

    pub fn append(&mut self, other: Self) {
        let mut other = other.rescaled(&mut self.substep);
        self.balls.append(&mut other.balls);
        self.rollings.append(&mut other.rollings);
        self.manifolds.append(&mut other.manifolds);
    }

    /// As if given in another substep. One of zero becomes that of these.
    fn rescaled(mut self, substep: &mut f32) -> Self {
        if *substep == 0.0 {
            *substep = self.substep;
        }
        let scale = rescaling(self.substep, *substep);
        self.balls.iter_mut().for_each(|(_, impulses)| *impulses *= scale);
        self.rollings.iter_mut().for_each(|(_, impulse)| *impulse *= scale);
        for (_, it) in &mut self.manifolds {
            let (normal, tangent) = (it.normal.map(|impulse| impulse * scale), it.tangent * scale);
            *it = Remembered { normal, tangent, rolling: it.rolling * scale, totals: [0.0; 2], ..*it };
        }
        Self { substep: *substep, ..self }
    }
}

impl Solver {
    /// The impulses within each of `count` sets of bodies. For a body's last row, `place` gives its
    /// set, if it is in one, and the row to save it under.
    pub fn save(&self, count: usize, place: impl Fn(u32) -> Option<(usize, u32)>) -> Vec<Saved> {
        self.save_pairs(count, |row, other| {
            let (set, row) = place(row)?;
            let other = other.map_or(Some(0), |other| Some(place(other).filter(|it| it.0 == set)?.1))?;
            Some((set, [row, other]))
        })
    }

    /// As [`save`](Self::save), where `place` sees both last rows. An obstacle has none, and the row
    /// that is given for it is ignored.
    pub fn save_pairs(
        &self,
        count: usize,
        place: impl Fn(u32, Option<u32>) -> Option<(usize, Key)>,
    ) -> Vec<Saved> {
        let mut saved = vec![Saved { substep: self.substep, ..Saved::default() }; count];
        let place = |[a, b]: Key| {
            let body = (b & OBSTACLE == 0).then_some(b);
            place(a, body).map(|(set, rows)| (set, key(rows[0], if body.is_some() { rows[1] } else { b })))
        };
        let balls = self.groups.iter().flat_map(|group| group.balls.loads());
        for (key, impulses) in self.ball_memory.unfiled.all.iter().copied().chain(balls) {
            place(key).into_iter().for_each(|(set, key)| saved[set].balls.push((key, impulses.linear)));
        }
        let rollings =
            self.groups.iter().flat_map(|group| group.balls.rolling_impulses()).flat_map(Entries::each);
        for (key, impulse) in self.rolling_memory.unfiled.all.iter().copied().chain(rollings) {
            place(key).into_iter().for_each(|(set, key)| saved[set].rollings.push((key, impulse)));
        }
        let manifolds = self
            .groups
            .iter()
            .flat_map(|it| it.shapes.impulses().chain(it.obstacles.impulses()))
            .flat_map(Entries::each);
        for (key, impulses) in self.manifold_memory.unfiled.all.iter().copied().chain(manifolds) {
            place(key).into_iter().for_each(|(set, key)| saved[set].manifolds.push((key, impulses)));
        }
        saved
    }

    /// Takes back saved impulses, for the next slice to start from.
    pub fn restore(&mut self, saved: Saved) {
        let Saved { balls, rollings, manifolds, .. } = saved.rescaled(&mut self.substep);
        let balls = balls.into_iter().map(|(key, impulses)| (key, Record::new(impulses, 0.0)));
        self.ball_memory.unfiled.all.extend(balls);
        self.rolling_memory.unfiled.all.extend(rollings);
        self.manifold_memory.unfiled.all.extend(manifolds);
    }
}
