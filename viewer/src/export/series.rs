//! A table with a row for each step.

use std::path::Path;

use anyhow::{Result, anyhow};
use shingle::{BodyId, SceneInfo, World};

use super::Output;
use crate::measures::{self, Probe};

/// How many names a message lists.
const LISTED: usize = 12;

/// Writes the time, the totals, and the state of some bodies.
pub struct Series {
    table: csv::Writer<Output>,
    tracks: Vec<Track>,
}

enum Track {
    Body(Probe),
    Sensor { id: BodyId, entered: usize },
}

impl Series {
    /// Starts a table, before the first step. Each of `tracked` is the name of a body, or its index.
    pub fn create(path: &Path, tracked: &[String], world: &World, info: &SceneInfo) -> Result<Self> {
        let mut header: Vec<String> = ["time"].iter().chain(&measures::TOTALS).map(|&it| it.into()).collect();
        let mut tracks = Vec::new();
        for name in tracked {
            let body = world.body(find(name, world, info)?)?;
            let (track, quantities) =
                match body.is_sensor() || body.shape().parts().any(|it| it.surface().sensor) {
                    true => (Track::Sensor { id: body.id(), entered: 0 }, &["inside", "entered"][..]),
                    false => (Track::Body(Probe::new(body, world)), &measures::BODY[..]),
                };
            // The name comes last, where no spreadsheet takes it for a formula.
            header.extend(quantities.iter().map(|quantity| format!("{quantity}[{name}]")));
            tracks.push(track);
        }
        let mut table = csv::Writer::from_writer(Output::create(path)?);
        table.write_record(header)?;
        Ok(Self { table, tracks })
    }

    /// Adds a row, after a step. A body that is gone has empty cells.
    pub fn record(&mut self, world: &World) -> Result<()> {
        let mut cells = measures::totals(world).map(Some).to_vec();
        for track in &mut self.tracks {
            match track {
                Track::Body(probe) => {
                    cells.extend(probe.read(world).map_or([None; _], |values| values.map(Some)));
                }
                Track::Sensor { id, entered } => {
                    let events = world.events().sensor_entered().iter().chain(world.events().sensor_spent());
                    *entered += events.filter(|event| event.sensor == *id).count();
                    cells.extend([count_inside(*id, world), Some(*entered)].map(|it| Some(it? as f32)));
                }
            }
        }
        let cells = cells.into_iter().map(|cell| cell.map(measures::cell).unwrap_or_default());
        Ok(self.table.write_record([measures::time_cell(world.time())].into_iter().chain(cells))?)
    }

    /// Puts the file in place.
    pub fn finish(self) -> Result<()> {
        self.table.into_inner().map_err(|error| error.into_error())?.finish(|_| Ok(()))
    }
}

fn count_inside(sensor: BodyId, world: &World) -> Option<usize> {
    let pieces = world.body(sensor).ok()?.shape().parts().last().map_or(0, |part| part.piece());
    let in_pieces =
        || (0..=pieces).filter_map(|piece| world.inside_piece(sensor, piece).ok()).map(<[_]>::len).sum();
    Some(world.inside_sensor(sensor).map_or_else(|_| in_pieces(), <[_]>::len))
}

fn find(name: &str, world: &World, info: &SceneInfo) -> Result<BodyId> {
    let by_index = || {
        let index: usize = name.parse().ok()?;
        world.bodies().map(|body| body.id()).find(|id| id.index() == index)
    };
    info.names.get(name).copied().filter(|&id| world.contains(id)).or_else(by_index).ok_or_else(|| {
        let names: Vec<&str> = info.names.keys().take(LISTED).map(String::as_str).collect();
        match info.names.len() {
            0 => anyhow!("no body is called `{name}`; this scene has no names, so give an id from --csv"),
            1..=LISTED => anyhow!("no body is called `{name}`; choose from {}", names.join(", ")),
            _ => anyhow!("no body is called `{name}`; the first names are {}", names.join(", ")),
        }
    })
}
