//! A table with a row for each step.

use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use shingle::{BodyId, JointId, World};

use super::Output;
use crate::Session;
use crate::measures::{self, Probe};

/// Where the centre lies among a body's quantities. The centres of all bodies come after their other columns, so
/// that those stay where programs that count them expect them.
const CENTRE: Range<usize> = 10..12;

/// Writes the time, the totals, and the state of some bodies and joints.
pub struct Series {
    table: csv::Writer<Output>,
    tracks: Vec<Track>,
    joints: Vec<JointId>,
}

enum Track {
    Body(Probe),
    Sensor { id: BodyId, entered: usize },
}

impl Series {
    /// Starts a table, before the first step. Each of `tracked` [names a body](Session::find_body), and each of
    /// `joints` [a joint](Session::find_joint).
    pub fn create(path: &Path, tracked: &[String], joints: &[String], session: &Session) -> Result<Self> {
        let world = session.world();
        let mut header =
            Vec::from_iter(["time"].into_iter().chain(measures::TOTALS.map(|it| it.0)).map(String::from));
        let of_body = measures::BODY.map(|it| it.0);
        let (mut tracks, mut centres) = (Vec::new(), Vec::new());
        for name in tracked {
            let body = world.body(session.find_body(name)?)?;
            let (track, quantities) =
                match body.is_sensor() || body.shape().parts().any(|it| it.surface().sensor) {
                    true => (Track::Sensor { id: body.id(), entered: 0 }, &["inside", "entered"][..]),
                    false => (Track::Body(Probe::new(body, world)), &of_body[..CENTRE.end]),
                };
            // The name comes last, where no spreadsheet takes it for a formula.
            let mut columns = quantities.iter().map(|quantity| format!("{quantity}[{name}]"));
            header.extend(columns.by_ref().take(CENTRE.start));
            centres.extend(columns);
            tracks.push(track);
        }
        header.append(&mut centres);
        header.extend(
            joints.iter().flat_map(|name| measures::JOINT.map(|it| format!("joint_{}[{name}]", it.0))),
        );
        let joints = joints.iter().map(|name| session.find_joint(name)).collect::<Result<_>>()?;
        let mut table = csv::Writer::from_writer(Output::create(path)?);
        table.write_record(header)?;
        Ok(Self { table, tracks, joints })
    }

    /// Adds a row, after a step. A body or a joint that is gone has empty cells.
    pub fn record(&mut self, world: &World) -> Result<()> {
        let (mut cells, mut centres) = (measures::totals(world).map(Some).to_vec(), Vec::new());
        for track in &mut self.tracks {
            match track {
                Track::Body(probe) => {
                    let values = probe.read(world).map_or([None; _], |values| values.map(Some));
                    cells.extend_from_slice(&values[..CENTRE.start]);
                    centres.extend_from_slice(&values[CENTRE]);
                }
                Track::Sensor { id, entered } => {
                    let events = world.events().sensor_entered().iter().chain(world.events().sensor_spent());
                    *entered += events.filter(|event| event.sensor == *id).count();
                    cells.extend([count_inside(*id, world), Some(*entered)].map(|it| Some(it? as f32)));
                }
            }
        }
        let joint = |&id| world.joint(id).map_or([None; _], |it| measures::joint(it, world).map(Some));
        let cells = cells.into_iter().chain(centres).chain(self.joints.iter().flat_map(joint));
        let cells = cells.map(|cell| cell.map(measures::cell).unwrap_or_default());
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
