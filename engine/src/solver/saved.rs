//! Impulses that leave a solver and come back: those of sleeping islands, of bodies that change
//! zone, and of snapshots.

use glam::Vec2;

use super::Solver;
use super::context::rescaling;
use super::manifolds::{OBSTACLE, Remembered};
use super::memory::{Key, key};
use crate::bodies::BodyId;
use crate::math::Record;

/// Impulses under the rows that their bodies last had, or under [resting rows](resting_row).
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Saved {
    balls: Vec<(Key, Vec2)>,
    manifolds: Vec<(Key, Remembered)>,
    /// The substep that they were given in.
    pub substep: f32,
}

/// What stands for the last row of a body that the solver did not have: a number that no row has.
pub fn resting_row(id: BodyId) -> u32 {
    OBSTACLE >> 1 | id.0.slot
}

impl Solver {
    /// The impulses within each of `count` sets of bodies. For a body's last row, `place` gives its
    /// set, if it is in one, and the row to save it under.
    pub fn save(&self, count: usize, place: impl Fn(u32) -> Option<(usize, u32)>) -> Vec<Saved> {
        let mut saved = vec![Saved { substep: self.substep, ..Saved::default() }; count];
        let place = |[a, b]: Key| {
            let (set, a) = place(a)?;
            let b = if b & OBSTACLE == 0 { place(b).filter(|&(other, _)| other == set)?.1 } else { b };
            Some((set, key(a, b)))
        };
        let balls = self.groups.iter().flat_map(|group| group.balls.loads());
        for (key, impulses) in self.ball_memory.strays.iter().copied().chain(balls) {
            place(key).into_iter().for_each(|(set, key)| saved[set].balls.push((key, impulses.linear)));
        }
        let manifolds = self.groups.iter().flat_map(|it| it.shapes.impulses().chain(it.obstacles.impulses()));
        for (key, impulses) in self.manifold_memory.strays.iter().copied().chain(manifolds) {
            place(key).into_iter().for_each(|(set, key)| saved[set].manifolds.push((key, impulses)));
        }
        saved
    }

    /// Takes back saved impulses, for the next slice to start from.
    pub fn restore(&mut self, saved: Saved) {
        if self.substep == 0.0 {
            self.substep = saved.substep;
        }
        let scale = rescaling(saved.substep, self.substep);
        let balls = saved.balls.into_iter().map(|(key, impulses)| (key, Record::new(impulses * scale, 0.0)));
        self.ball_memory.strays.extend(balls);
        self.manifold_memory.strays.extend(saved.manifolds.into_iter().map(|(key, it)| {
            let (normal, tangent) = (it.normal.map(|impulse| impulse * scale), it.tangent * scale);
            (key, Remembered { normal, tangent, rolling: it.rolling * scale, total: 0.0, ..it })
        }));
    }
}
