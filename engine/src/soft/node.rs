//! A point of a skin, as the passes inside a step see it.

use glam::Vec2;

use crate::bodies::{BodyId, Home, NO_ROW, Store};
use crate::math::Wrap;
use crate::solver::Motions;

#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// Its row among the awake bodies, unless it is pinned, kinematic or asleep.
    pub row: u32,
    /// Where it was at the start of the step.
    pub start: Vec2,
    /// The velocity that it keeps if it has no row.
    drift: Vec2,
}

impl Node {
    /// The node of a body, unless that is removed or disabled.
    #[inline]
    pub fn find(store: &Store, id: BodyId) -> Option<Self> {
        let place = store.find(id).ok().filter(|place| place.home != Home::Aside)?;
        let table = store.table(place.home);
        Some(Self {
            row: if store.is_awake(place) { place.row as u32 } else { NO_ROW },
            start: table.position(place.row),
            drift: table.velocity(place.row),
        })
    }

    #[inline]
    pub fn awake(store: &Store, row: usize) -> Self {
        Self { row: row as u32, start: store.dynamic.position(row), drift: Vec2::ZERO }
    }

    /// The same node, at its copy across the seams that is nearest to a point.
    #[inline]
    pub fn near(self, point: Vec2, wrap: Wrap) -> Self {
        if wrap.is_on() {
            Self { start: self.start - wrap.laps_in(self.start - point), ..self }
        } else {
            self
        }
    }

    #[inline]
    pub fn yields(&self) -> bool {
        self.row != NO_ROW
    }

    /// How far it has moved, at `elapsed` into the step.
    #[inline]
    pub fn shift(&self, motions: &Motions, elapsed: f32) -> Vec2 {
        motions.shifts.get(self.row as usize).map_or(self.drift * elapsed, |shift| shift.linear)
    }

    #[inline]
    pub fn velocity(&self, motions: &Motions) -> Vec2 {
        motions.velocities.get(self.row as usize).map_or(self.drift, |velocity| velocity.linear)
    }

    #[inline]
    pub fn inverse_mass(&self, motions: &Motions) -> f32 {
        motions.velocities.get(self.row as usize).map_or(0.0, |velocity| velocity.inverse)
    }

    /// Changes its momentum.
    #[inline]
    pub fn kick(&self, motions: &mut Motions, impulse: Vec2) {
        if let Some(velocity) = motions.velocities.get_mut(self.row as usize) {
            velocity.linear += impulse * velocity.inverse;
        }
    }

    /// Moves it by `push` over its mass.
    #[inline]
    pub fn nudge(&self, motions: &mut Motions, push: Vec2) {
        let by = push * self.inverse_mass(motions);
        if let Some(shift) = motions.shifts.get_mut(self.row as usize) {
            shift.linear += by;
        }
    }

    /// Takes back its whole displacement.
    pub fn hold(&self, motions: &mut Motions) {
        if let Some(shift) = motions.shifts.get_mut(self.row as usize) {
            shift.linear = Vec2::ZERO;
        }
    }
}
