//! Spatial queries.

use crate::BodyId;

#[derive(Clone, Debug, Default)]
pub(crate) struct QueryIndex;

impl QueryIndex {
    /// One body was spawned, moved or changed, or is about to be changed or removed.
    pub fn note_change(&mut self, _: BodyId) {}

    /// Any body may have moved.
    pub fn invalidate(&mut self) {}
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sensors;

impl crate::World {
    pub(crate) fn update_sensors(&mut self) {}
}
