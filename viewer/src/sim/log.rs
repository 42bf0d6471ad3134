//! The measurements behind the plots.

use std::collections::VecDeque;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use shingle::{BodyId, World};

use super::setup::{Setup, name_of};
use crate::camera::round_up;
use crate::chart::{Bin, Plot};
use crate::export::Output;
use crate::measures::{self, Probe};
use crate::{Chart, Subject};

/// An hour of steps. Older rows are dropped.
const MOST_ROWS: usize = 216_000;
/// A line keeps its lowest and its highest point in each of this many stretches.
const STRETCHES: usize = 150;
const BINS: usize = 40;

#[derive(Debug, Default)]
pub(super) struct Log {
    /// The totals cost a pass over the world, so they are measured only while there is one.
    pub chart: Option<Chart>,
    probe: Option<Probe>,
    body: Table<{ measures::BODY.len() }>,
    totals: Table<{ measures::TOTALS.len() }>,
}

#[derive(Debug, Default)]
struct Table<const COLUMNS: usize>(VecDeque<(f64, [f32; COLUMNS])>);

impl Log {
    /// Follows another body, if one is given. The last one stays while the user picks up other tools.
    pub fn watch(&mut self, body: Option<BodyId>, world: &World) {
        let other = body.filter(|&id| self.probe.is_none_or(|probe| probe.id != id));
        if let Some(body) = other.and_then(|id| world.body(id).ok()) {
            (self.probe, self.body) = (Some(Probe::new(body, world)), Table::default());
        }
    }

    pub fn clear(&mut self) {
        *self = Self { chart: self.chart, ..Self::default() };
    }

    /// A run that goes on from an earlier time writes over what came after.
    pub fn before_step(&mut self, world: &World) {
        self.body.cut(world.time());
        self.totals.cut(world.time());
        self.probe.iter_mut().for_each(|probe| probe.zero(world));
    }

    pub fn after_step(&mut self, world: &World) {
        if let Some(values) = self.probe.as_mut().and_then(|probe| probe.read(world)) {
            self.body.push(world.time(), values);
        }
        if self.chart.is_some() {
            self.totals.push(world.time(), measures::totals(world));
        }
    }

    pub fn plot(&self, Setup { world, info, .. }: &Setup) -> Plot {
        let Some(chart) = self.chart else { return Plot::default() };
        let name =
            |Probe { id, .. }: Probe| name_of(info, id).unwrap_or_else(|| format!("body {}", id.index()));
        let (lines, bins) = match chart.subject {
            Subject::Body => (self.body.lines(&chart, world.time()), Vec::new()),
            Subject::Totals => (self.totals.lines(&chart, world.time()), Vec::new()),
            Subject::Speeds => (Vec::new(), histogram(world)),
        };
        Plot { body: self.probe.map(name), lines, bins }
    }

    /// Writes every step of every quantity of the plot's subject, drawn or not.
    pub fn save(&self, world: &World, path: &Path) -> Result<()> {
        let subject = self.chart.context("No plot is open")?.subject;
        let bin =
            |it: Bin| vec![measures::cell(it.speeds[0]), measures::cell(it.speeds[1]), it.bodies.to_string()];
        let (first, rows): (&[&str], Vec<_>) = match subject {
            Subject::Body => (&["time"], self.body.rows().collect()),
            Subject::Totals => (&["time"], self.totals.rows().collect()),
            Subject::Speeds => {
                (&["speed_from", "speed_to", "bodies"], histogram(world).into_iter().map(bin).collect())
            }
        };
        ensure!(!rows.is_empty(), "Nothing has been measured yet");
        Output::create(path)?.finish(|output| {
            let mut table = csv::Writer::from_writer(output);
            table.write_record(first.iter().chain(subject.quantities()))?;
            rows.iter().try_for_each(|row| table.write_record(row))?;
            Ok(table.flush()?)
        })
    }
}

impl<const COLUMNS: usize> Table<COLUMNS> {
    fn count_until(&self, time: f64) -> usize {
        self.0.partition_point(|row| row.0 <= time)
    }

    fn cut(&mut self, time: f64) {
        self.0.truncate(self.count_until(time));
    }

    fn push(&mut self, time: f64, values: [f32; COLUMNS]) {
        if self.0.len() == MOST_ROWS {
            self.0.pop_front();
        }
        self.0.push_back((time, values));
    }

    fn rows(&self) -> impl Iterator<Item = Vec<String>> {
        let cells = |&(time, values): &(f64, [f32; COLUMNS])| {
            [measures::time_cell(time)].into_iter().chain(values.map(measures::cell)).collect()
        };
        self.0.iter().map(cells)
    }

    /// After a scrub the plot holds still, until the present nears its left edge.
    fn lines(&self, chart: &Chart, now: f64) -> Vec<(usize, Vec<[f64; 2]>)> {
        let end = self.0.back().map_or(now, |row| row.0).min(now + 0.8 * chart.span);
        let (first, last) = (self.count_until(end - chart.span), self.count_until(end));
        let stride = (last - first).div_ceil(STRETCHES).max(1);
        let line = |column: usize| {
            let point = |row: usize| [self.0[row].0, f64::from(self.0[row].1[column])];
            let by_value = |&a: &usize, &b: &usize| point(a)[1].total_cmp(&point(b)[1]);
            // Stretches start at fixed rows, or the line would shimmer as it scrolls.
            let mut rows: Vec<usize> = (first - first % stride..last)
                .step_by(stride)
                .map(|start| start.max(first)..last.min(start + stride))
                .flat_map(|stretch| [stretch.clone().min_by(by_value), stretch.max_by(by_value)])
                .flatten()
                .collect();
            rows.sort_unstable();
            rows.dedup();
            rows.into_iter().map(point).filter(|point| point[1].is_finite()).collect()
        };
        (0..COLUMNS).filter(|&column| chart.shows(column)).map(|column| (column, line(column))).collect()
    }
}

/// A few fast bodies would squeeze the rest into one bin, so the last holds all beyond three times the RMS.
fn histogram(world: &World) -> Vec<Bin> {
    let bodies = world.columns();
    // In single precision, the square of a wild speed would overflow.
    let velocities = || bodies.velocity_x.iter().zip(bodies.velocity_y);
    let squares = || velocities().map(|(&x, &y)| f64::from(x).powi(2) + f64::from(y).powi(2));
    let typical = (squares().sum::<f64>() / bodies.len().max(1) as f64).sqrt();
    let width = round_up((3.0 * typical).clamp(1e-6, 1e30) as f32 / BINS as f32);
    let mut bins: Vec<_> =
        (0..BINS).map(|bin| Bin { speeds: [bin, bin + 1].map(|it| it as f32 * width), bodies: 0 }).collect();
    for speed in squares().map(|square| square.sqrt() as f32) {
        let bin = &mut bins[((speed / width) as usize).min(BINS - 1)];
        (bin.bodies, bin.speeds[1]) = (bin.bodies + 1, bin.speeds[1].max(speed));
    }
    bins
}
