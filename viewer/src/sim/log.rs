//! The measurements behind the plots.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use shingle::{BodyId, JointId, World};

use super::selection::{Thing, joints_on};
use super::setup::Setup;
use crate::camera::round_up;
use crate::chart::{Bin, Curve, Plot};
use crate::export::Output;
use crate::measures::{self, Probe, Quantity};
use crate::units::Unit;
use crate::{Chart, Subject};

/// An hour of steps. Older rows are dropped.
const MOST_ROWS: usize = 216_000;
/// As many bodies, and as many joints, as there are colours to tell apart.
const MOST_FOLLOWED: usize = 8;
/// A curve keeps its lowest and its highest point in each of this many stretches: every step of ten seconds.
const STRETCHES: usize = 301;
/// A curve against anything but time cannot be thinned so. It has every step, of at most so many seconds.
const LONGEST_PATH: f64 = 60.0;
const BINS: usize = 40;
/// No subject has more quantities.
const COLUMNS: usize = measures::BODY.len();

#[derive(Debug, Default)]
pub(super) struct Log {
    /// The totals cost a pass over the world, so they are measured only while there is one.
    pub chart: Option<Chart>,
    bodies: Vec<(Probe, Table)>,
    joints: Vec<(JointId, Table)>,
    totals: Table,
    /// How many bodies, and how many joints, were asked for.
    wanted: [usize; 2],
}

#[derive(Debug, Default)]
struct Table(VecDeque<(f64, [f32; COLUMNS])>);

/// A table, with the name of what it is about and the meaning of its columns.
struct Record<'a> {
    name: Option<String>,
    quantities: &'static [Quantity],
    table: &'a Table,
}

impl Log {
    /// Follows other bodies and joints, if there are any among some things in order. The last ones stay while the
    /// user picks up other tools, and what is followed already keeps its past.
    pub fn watch(&mut self, things: &[Thing], world: &World) {
        let (bodies, rest) = things.split_at(things.partition_point(|it| it.body().is_some()));
        let first = &bodies[..bodies.len().min(MOST_FOLLOWED)];
        let has_joints = matches!(rest, [Thing::Joint(_), ..]);
        let joints = joints_on(world, if has_joints { &rest[..rest.len().min(1024)] } else { first });
        if !first.is_empty() {
            let mut old = std::mem::take(&mut self.bodies);
            let follow = |id| {
                let kept = old.extract_if(.., |it| it.0.id == id).next();
                kept.or_else(|| Some((Probe::new(world.body(id).ok()?, world), Table::default())))
            };
            self.bodies = first.iter().filter_map(Thing::body).filter_map(follow).collect();
            self.wanted[0] = bodies.len();
        }
        if !joints.is_empty() {
            let mut old = std::mem::take(&mut self.joints);
            let follow = |id| old.extract_if(.., |it| it.0 == id).next().unwrap_or((id, Table::default()));
            self.wanted[1] = joints.len();
            self.joints = joints.into_iter().take(MOST_FOLLOWED).map(follow).collect();
        }
    }

    pub fn bodies(&self) -> impl Iterator<Item = BodyId> {
        self.bodies.iter().map(|it| it.0.id)
    }

    /// The first body of each joint that it follows.
    pub fn bodies_of_joints(&self, world: &World) -> impl Iterator<Item = BodyId> {
        self.joints.iter().filter_map(|it| Some(world.joint(it.0).ok()?.bodies().0))
    }

    /// Drops every measurement, and follows those of its things that another world has.
    pub fn restart(&mut self, world: &World) {
        self.bodies.retain(|it| world.contains(it.0.id));
        self.joints.retain(|it| world.joint(it.0).is_ok());
        self.wanted = [self.bodies.len(), self.joints.len()];
        self.tables().for_each(|table| table.0.clear());
    }

    /// Follows nothing.
    pub fn clear(&mut self) {
        *self = Self { chart: self.chart, ..Self::default() };
    }

    fn tables(&mut self) -> impl Iterator<Item = &mut Table> {
        let (bodies, joints) = (self.bodies.iter_mut(), self.joints.iter_mut());
        bodies.map(|it| &mut it.1).chain(joints.map(|it| &mut it.1)).chain([&mut self.totals])
    }

    /// A run that goes on from an earlier time writes over what came after.
    pub fn before_step(&mut self, world: &World) {
        self.tables().for_each(|table| table.0.truncate(table.count_until(world.time())));
        self.bodies.iter_mut().for_each(|(probe, _)| probe.zero(world));
    }

    pub fn after_step(&mut self, world: &World) {
        for (probe, table) in &mut self.bodies {
            probe.read(world).iter().for_each(|values| table.push(world.time(), values));
        }
        for (id, table) in &mut self.joints {
            world.joint(*id).into_iter().for_each(|it| table.push(world.time(), &measures::joint(it, world)));
        }
        if self.chart.is_some() {
            self.totals.push(world.time(), &measures::totals(world));
        }
    }

    fn records(&self, subject: Subject, setup: &Setup) -> Vec<Record<'_>> {
        let record = |name, quantities, table| Record { name, quantities, table };
        match subject {
            Subject::Bodies => Vec::from_iter(
                self.bodies
                    .iter()
                    .filter(|(it, table)| setup.world.contains(it.id) || !table.0.is_empty())
                    .map(|(it, table)| record(Some(setup.name_of_body(it.id)), &measures::BODY, table)),
            ),
            Subject::Joints => Vec::from_iter(self.joints.iter().filter_map(|(id, table)| {
                let joint = setup.world.joint(*id).ok()?;
                Some(record(Some(setup.name_of_joint(joint)), measures::joint_quantities(joint), table))
            })),
            Subject::Totals => vec![record(None, &measures::TOTALS, &self.totals)],
            Subject::Speeds => Vec::new(),
        }
    }

    pub fn plot(&self, setup: &Setup) -> Plot {
        let is_hanging = self
            .bodies()
            .any(|id| setup.world.body(id).is_ok_and(|it| measures::swing(it, &setup.world).is_some()));
        let Some(chart) = self.chart else { return Plot { is_hanging, ..Plot::default() } };
        let records = self.records(chart.subject, setup);
        let wanted = self.wanted.get(chart.subject as usize).copied().unwrap_or(records.len());
        Plot {
            followed: [records.len(), wanted],
            is_hanging,
            curves: records.iter().flat_map(|it| it.curves(chart, setup.world.time())).collect(),
            bins: if chart.subject == Subject::Speeds { histogram(&setup.world) } else { Vec::new() },
        }
    }

    /// Writes every step of every quantity of the plot's subject, drawn or not.
    pub fn save(&self, setup: &Setup, path: &Path) -> Result<()> {
        let bin =
            |it: Bin| vec![measures::cell(it.speeds[0]), measures::cell(it.speeds[1]), it.bodies.to_string()];
        let (header, rows) = match self.chart.context("No plot is open")?.subject {
            Subject::Speeds => (
                ["speed_from", "speed_to", "bodies"].map(String::from).to_vec(),
                histogram(&setup.world).into_iter().map(bin).collect(),
            ),
            subject => side_by_side(&self.records(subject, setup)),
        };
        ensure!(!rows.is_empty(), "Nothing has been measured yet");
        Output::create(path)?.finish(|output| {
            let mut table = csv::Writer::from_writer(output);
            [header].iter().chain(&rows).try_for_each(|row| table.write_record(row))?;
            Ok(table.flush()?)
        })
    }
}

/// A header, and a row for each time. Cells from before a thing was followed are empty.
fn side_by_side(records: &[Record]) -> (Vec<String>, Vec<Vec<String>>) {
    let width = 1 + records.iter().map(|it| it.quantities.len()).sum::<usize>();
    // Times are never negative, so their bits are in their order.
    let (mut header, mut rows) = (vec!["time".to_owned()], BTreeMap::<u64, Vec<String>>::new());
    for Record { name, quantities, table } in records {
        for (time, values) in &table.0 {
            let row = rows.entry(time.to_bits()).or_insert_with(|| vec![String::new(); width]);
            row[0] = measures::time_cell(*time);
            let cells = row[header.len()..][..quantities.len()].iter_mut();
            cells.zip(values).for_each(|(cell, &value)| *cell = measures::cell(value));
        }
        // The name comes last, where no spreadsheet takes it for a formula.
        let name =
            name.as_ref().filter(|_| records.len() > 1).map(|it| format!("[{it}]")).unwrap_or_default();
        header.extend(quantities.iter().map(|(quantity, _)| format!("{quantity}{name}")));
    }
    (header, rows.into_values().collect())
}

impl Table {
    fn count_until(&self, time: f64) -> usize {
        self.0.partition_point(|row| row.0 <= time)
    }

    fn push(&mut self, time: f64, values: &[f32]) {
        if self.0.len() == MOST_ROWS {
            self.0.pop_front();
        }
        self.0.push_back((time, std::array::from_fn(|column| values.get(column).copied().unwrap_or(0.0))));
    }

    /// The rows of a span of time. After a scrub they hold still, until the present nears the first.
    fn within(&self, span: f64, now: f64) -> Range<usize> {
        let end = self.0.back().map_or(now, |row| row.0).min(now + 0.8 * span);
        self.count_until(end - span)..self.count_until(end)
    }

    /// Those of some rows that show the course of a column over time.
    fn thinned(&self, column: usize, Range { start: first, end: last }: Range<usize>) -> Vec<usize> {
        let stride = (last - first).div_ceil(STRETCHES).max(1);
        let by_value = |&a: &usize, &b: &usize| self.0[a].1[column].total_cmp(&self.0[b].1[column]);
        // Stretches start at fixed rows, or the curve would shimmer as it scrolls.
        let mut rows: Vec<usize> = (first - first % stride..last)
            .step_by(stride)
            .map(|start| start.max(first)..last.min(start + stride))
            .flat_map(|stretch| [stretch.clone().min_by(by_value), stretch.max_by(by_value)])
            .flatten()
            .collect();
        rows.sort_unstable();
        rows.dedup();
        rows
    }
}

impl Record<'_> {
    fn curves(&self, chart: Chart, now: f64) -> impl Iterator<Item = Curve> {
        let axes = chart.axes();
        let unit = |column: Option<usize>| column.map_or(Unit::TIME, |it| self.quantities[it].1);
        let value = move |row: usize, column: Option<usize>| {
            let (time, values) = &self.table.0[row];
            column.map_or(*time, |it| (values[it] * unit(column).factor()).into())
        };
        (0..self.quantities.len()).filter(move |&column| axes.shows(column)).map(move |column| {
            let (quantity, columns) = (self.quantities[column].0, [axes.across, Some(column)]);
            let rows = match axes.across {
                None => self.table.thinned(column, self.table.within(chart.span, now)),
                Some(_) => self.table.within(chart.span.min(LONGEST_PATH), now).collect(),
            };
            let points = rows.into_iter().map(|row| columns.map(|it| value(row, it)));
            Curve {
                name: self.name.as_ref().map_or_else(|| quantity.to_owned(), |it| format!("{it} {quantity}")),
                units: columns.map(unit),
                points: points.filter(|point| point.iter().all(|it| it.is_finite())).collect(),
            }
        })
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
