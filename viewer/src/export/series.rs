//! A table with a row for each step.

use std::path::Path;

use anyhow::Result;
use shingle::{BodyId, World};

use super::Output;
use crate::Session;
use crate::measures::{self, Probe};

/// Where the centre starts among a body's quantities. The centres of all bodies close the row, so that
/// the other columns stay where programs that count them expect them.
const CENTRE: usize = measures::BODY.len() - 2;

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
    /// Starts a table, before the first step. Each of `tracked` [names a body](Session::find_body).
    pub fn create(path: &Path, tracked: &[String], session: &Session) -> Result<Self> {
        let world = session.world();
        let mut header: Vec<String> = ["time"].iter().chain(&measures::TOTALS).map(|&it| it.into()).collect();
        let (mut tracks, mut centres) = (Vec::new(), Vec::new());
        for name in tracked {
            let body = world.body(session.find_body(name)?)?;
            let (track, quantities) =
                match body.is_sensor() || body.shape().parts().any(|it| it.surface().sensor) {
                    true => (Track::Sensor { id: body.id(), entered: 0 }, &["inside", "entered"][..]),
                    false => (Track::Body(Probe::new(body, world)), &measures::BODY[..]),
                };
            // The name comes last, where no spreadsheet takes it for a formula.
            let mut columns = quantities.iter().map(|quantity| format!("{quantity}[{name}]"));
            header.extend(columns.by_ref().take(CENTRE));
            centres.extend(columns);
            tracks.push(track);
        }
        let mut table = csv::Writer::from_writer(Output::create(path)?);
        table.write_record(header.iter().chain(&centres))?;
        Ok(Self { table, tracks })
    }

    /// Adds a row, after a step. A body that is gone has empty cells.
    pub fn record(&mut self, world: &World) -> Result<()> {
        let (mut cells, mut centres) = (measures::totals(world).map(Some).to_vec(), Vec::new());
        for track in &mut self.tracks {
            match track {
                Track::Body(probe) => {
                    let values = probe.read(world).map_or([None; _], |values| values.map(Some));
                    cells.extend_from_slice(&values[..CENTRE]);
                    centres.extend_from_slice(&values[CENTRE..]);
                }
                Track::Sensor { id, entered } => {
                    let events = world.events().sensor_entered().iter().chain(world.events().sensor_spent());
                    *entered += events.filter(|event| event.sensor == *id).count();
                    cells.extend([count_inside(*id, world), Some(*entered)].map(|it| Some(it? as f32)));
                }
            }
        }
        let cells = cells.into_iter().chain(centres).map(|cell| cell.map(measures::cell).unwrap_or_default());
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
