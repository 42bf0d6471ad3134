//! Adding, changing and running sinks.

use crate::bodies::{BodyId, BodyKind};
use crate::error::Error;
use crate::sources::{Sink, SinkId};
use crate::world::World;

impl World {
    /// Adds a sink.
    ///
    /// # Errors
    ///
    /// If its region is invalid.
    pub fn add_sink(&mut self, sink: Sink) -> Result<SinkId, Error> {
        sink.region.validate()?;
        Ok(SinkId(self.sources.sinks.insert(sink)))
    }

    /// Removes a sink.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn remove_sink(&mut self, id: SinkId) -> Result<(), Error> {
        self.sources.sinks.remove(id.0).map(drop).ok_or(Error::StaleHandle("sink"))
    }

    /// A sink, to read.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn sink(&self, id: SinkId) -> Result<&Sink, Error> {
        self.sources.sinks.get(id.0).ok_or(Error::StaleHandle("sink"))
    }

    /// Changes a sink, as in `|sink| sink.layers = Some(2)`.
    ///
    /// # Errors
    ///
    /// If the handle is stale, or the new region is invalid.
    pub fn edit_sink(&mut self, id: SinkId, edit: impl FnOnce(&mut Sink)) -> Result<(), Error> {
        let sink = self.sources.sinks.get_mut(id.0).ok_or(Error::StaleHandle("sink"))?;
        let mut edited = sink.clone();
        edit(&mut edited);
        edited.region.validate().map(|()| *sink = edited)
    }

    /// Every sink, in the order of handles.
    pub fn sinks(&self) -> impl Iterator<Item = (SinkId, &Sink)> {
        self.sources.sinks.iter().map(|(handle, sink)| (SinkId(handle), sink))
    }

    pub(super) fn run_sink(&mut self, sink: &mut Sink, removed: &mut Vec<BodyId>) {
        let caught = if sink.outside {
            sink.strays(&self.store.dynamic, self.settings.wrap())
        } else {
            let query = self.query().kinds([BodyKind::Dynamic]);
            let query = sink.layers.map_or(query, |mask| query.on_layers(mask));
            query.touching(sink.region.parts(), sink.region.position())
        };
        self.retire(&caught);
        sink.removed = sink.removed.saturating_add(caught.len() as u64);
        removed.extend(caught);
    }
}
