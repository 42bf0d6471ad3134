//! Sources and sinks.

/// Emits bodies.
#[derive(Clone, Debug)]
pub struct Emitter;

/// Removes bodies.
#[derive(Clone, Debug)]
pub struct Sink;

#[derive(Clone, Debug, Default)]
pub(crate) struct Sources;

impl crate::World {
    /// Adds an emitter.
    pub fn add_emitter(&mut self, _: Emitter) -> Result<(), crate::Error> {
        Err(crate::Error::Unsupported("emitters are not built yet"))
    }

    /// Adds a sink.
    pub fn add_sink(&mut self, _: Sink) -> Result<(), crate::Error> {
        Err(crate::Error::Unsupported("sinks are not built yet"))
    }

    pub(crate) fn run_sources(&mut self, _dt: f32) {}
}
