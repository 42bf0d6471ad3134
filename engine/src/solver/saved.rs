//! Impulses that leave the solver and come back: those of sleeping islands, and of snapshots.

use super::Solver;
use super::manifolds::{OBSTACLE, Remembered};
use super::memory::{Key, key};
use crate::bodies::BodyId;

/// The impulses of a sleeping island, under [resting rows](resting_row).
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Saved {
    pub balls: Vec<(Key, [f32; 2])>,
    pub manifolds: Vec<(Key, Remembered)>,
}

/// What stands for a sleeper's last row: a number that no awake body has.
pub fn resting_row(id: BodyId) -> u32 {
    OBSTACLE >> 1 | id.0.slot
}

impl Solver {
    /// The impulses of each of `count` islands, given the island of each row.
    pub fn save(&self, island_of: &[Option<usize>], count: usize) -> Vec<Saved> {
        let mut saved = vec![Saved::default(); count];
        let resting = |row: u32| if row & OBSTACLE == 0 { resting_row(self.ids[row as usize]) } else { row };
        let place = |[a, b]: Key| Some((island_of[a as usize]?, key(resting(a), resting(b))));
        for group in &self.groups {
            for (key, impulses) in group.balls.loads() {
                place(key).into_iter().for_each(|(island, key)| saved[island].balls.push((key, impulses)));
            }
            for (key, impulses) in group.shapes.impulses().chain(group.obstacles.impulses()) {
                place(key)
                    .into_iter()
                    .for_each(|(island, key)| saved[island].manifolds.push((key, impulses)));
            }
        }
        saved
    }

    /// Every impulse that the next step may start from.
    #[cfg(feature = "snapshots")]
    pub fn impulses(&self) -> Saved {
        let mut saved =
            Saved { balls: self.ball_memory.strays.clone(), manifolds: self.manifold_memory.strays.clone() };
        for group in &self.groups {
            saved.balls.extend(group.balls.loads());
            saved.manifolds.extend(group.shapes.impulses().chain(group.obstacles.impulses()));
        }
        saved
    }

    /// Takes back saved impulses, for the next step to start from.
    pub fn restore(&mut self, saved: Saved) {
        self.ball_memory.strays.extend(saved.balls);
        self.manifold_memory.strays.extend(saved.manifolds);
    }
}
