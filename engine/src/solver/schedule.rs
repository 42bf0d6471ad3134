//! The order in which passes visit strips, and which visits run at once.
//!
//! A pass has two phases. The first visits strips 0–1, 2–3 and so on, and solves the even groups.
//! The second visits strips 0, 1–2, 3–4 and so on, and solves the odd groups and then the contacts
//! with obstacles, so that a wall has the final say. Either phase covers each body once, so the work
//! on bodies before and after a pass rides along.
//!
//! Far groups run between the phases, and the direct solve after both. Every visit waits only for those that it shares a strip with,
//! so all passes are one [graph](Graph). Every order that respects the waits gives the same bits.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::context::{Context, Pass};
use super::direct::Direct;
use super::group::Group;
use super::restraints::restrain;
use super::window::{Motions, Window};
use crate::colouring::Strips;
use crate::math::{Lender, Record, Scratch, ToScratch, WIDTH};
use crate::parallel::Graph;

/// Something done to each body.
pub type BodyPass = fn(&mut Window, &Context);

/// One pass, with the work on bodies around it.
#[derive(Clone, Copy)]
pub struct Sweep<'a> {
    pub before: BodyPass,
    pub pass: Pass,
    pub after: BodyPass,
    pub context: Context<'a>,
}

/// One task of a pass.
enum Visit {
    Even(Range<usize>),
    Far(usize),
    Odd(Range<usize>),
    Direct(usize),
}

/// The visits of a pass, and what each waits for.
pub struct Schedule {
    strips: Strips,
    visits: Scratch<Visit>,
    graph: Graph,
    /// For each strip, how many visits have bounced anything in it. Only the visit that has the strip reads it.
    bounces: Scratch<AtomicU32>,
}

thread_local! {
    /// Copies of the bodies of a far group, at their rows. Pages that none lies in are never touched.
    static FAR_BODIES: RefCell<[Vec<Record>; 3]> = RefCell::default();
}

impl Schedule {
    pub fn new(strips: Strips, groups: &[Group], direct: &[Direct]) -> Self {
        let (count, mut graph) = (strips.count(), Graph::new(strips.count()));
        let pairs =
            |first: usize| (first..=count).step_by(2).map(|seam| seam.saturating_sub(1)..count.min(seam + 1));
        let far = strips.far().filter(|&group| !groups[group].far_rows.is_empty()).map(Visit::Far);
        let in_lanes = pairs(1).map(Visit::Even).chain(far).chain(pairs(0).map(Visit::Odd));
        let visits = in_lanes.chain((0..direct.len()).map(Visit::Direct)).scratch();
        for visit in &*visits {
            match visit {
                Visit::Even(pair) | Visit::Odd(pair) => graph.add(pair.clone()),
                &Visit::Far(group) => graph.add(strips.runs(&groups[group].far_rows).map(|(strip, _)| strip)),
                &Visit::Direct(index) => graph.add(direct[index].claims(strips, groups).drain(..)),
            }
        }
        Self { strips, visits, graph, bounces: (0..count).map(|_| AtomicU32::new(0)).scratch() }
    }

    /// Runs the sweeps in turn.
    pub fn run(&self, sweeps: &[Sweep], groups: &mut [Group], direct: &mut [Direct], motions: &mut Motions) {
        let direct = Lender::new([direct], 1);
        let (groups, records) =
            (Lender::new([groups], 1), Lender::new(motions.columns(), self.strips.length()));
        self.graph.run(sweeps.len(), |sweep, visit| match &self.visits[visit] {
            visit @ (Visit::Even(pair) | Visit::Odd(pair)) => groups.lend(pair.clone(), |[groups]| {
                records.lend(pair.clone(), |records| {
                    let window = Window::new(self.strips.start(pair.start), records);
                    self.visit(&sweeps[sweep], matches!(visit, Visit::Odd(_)), groups, window);
                });
            }),
            &Visit::Far(index) => groups.lend(index..index + 1, |[group]| {
                self.visit_far(&sweeps[sweep], &mut group[0], self.strips.window(index).start, &records);
            }),
            &Visit::Direct(index) => direct.lend(index..index + 1, |[direct]| {
                let Sweep { pass, context, .. } = &sweeps[sweep];
                if direct[0].takes_part(*pass) {
                    let rows = std::mem::take(&mut direct[0].rows);
                    self.on_copies(direct[0].start, &rows, &records, |window| {
                        direct[0].run(*pass, window, &groups, context)
                    });
                    direct[0].rows = rows;
                }
            }),
        });
    }

    /// Runs a group's bounces, unless nothing has bounced in its `strips` since it last did so in this substep.
    fn bounce(
        &self,
        group: &mut Group,
        strips: impl Iterator<Item = usize> + Clone,
        bounce: impl FnOnce(&mut Group) -> [bool; 2],
    ) {
        let count =
            || strips.clone().map(|strip| self.bounces[strip].load(Relaxed)).fold(0, u32::wrapping_add);
        if group.can_bounce() && group.bounces_seen != Some(count()) {
            let [has_bounced, is_unfinished] = bounce(group);
            strips.clone().for_each(|strip| _ = self.bounces[strip].fetch_add(has_bounced.into(), Relaxed));
            group.bounces_seen = (!is_unfinished).then(count);
        }
    }

    fn visit(&self, sweep: &Sweep, is_odd: bool, groups: &mut [Group], mut window: Window) {
        let Sweep { before, pass, after, context } = sweep;
        let is_restrained = matches!(pass, Pass::Lead | Pass::Solve | Pass::Relax | Pass::Idle)
            && !context.restrained.is_empty();
        if !is_odd {
            before(&mut window, context);
            is_restrained.then(|| restrain(&mut window, context));
        }
        let first = self.strips.of(window.start as u32);
        let has_own_group = first % 2 == usize::from(is_odd);
        match pass {
            Pass::Bounce if has_own_group => {
                let strips = first..first + groups.len();
                self.bounce(&mut groups[0], strips, |group| group.bounce(&mut window, context));
            }
            Pass::Prepare | Pass::Solve | Pass::Relax => {
                if has_own_group {
                    groups[0].bounces_seen = None;
                    groups[0].run(*pass, &mut window, context);
                }
                let mut rest = window.reborrow();
                for group in groups.iter_mut().filter(|_| is_odd) {
                    let mut strip = rest.split_off(self.strips.length());
                    group.obstacles.run(*pass, &mut strip, context);
                    group.holds.iter_mut().for_each(|hold| hold.run(*pass, &mut strip, context));
                }
            }
            _ => {}
        }
        if is_odd {
            is_restrained.then(|| restrain(&mut window, context));
            after(&mut window, context);
        }
    }

    fn visit_far(
        &self,
        Sweep { pass, context, .. }: &Sweep,
        group: &mut Group,
        start: usize,
        records: &Lender<Record, 3>,
    ) {
        let rows = std::mem::take(&mut group.far_rows);
        match pass {
            Pass::Bounce => self.bounce(group, self.strips.runs(&rows).map(|(strip, _)| strip), |group| {
                let mut outcome = [false; 2];
                self.on_copies(start, &rows, records, |window| outcome = group.bounce(window, context));
                outcome
            }),
            Pass::Prepare | Pass::Solve | Pass::Relax => {
                group.bounces_seen = None;
                self.on_copies(start, &rows, records, |window| group.run(*pass, window, context));
            }
            _ => {}
        }
        group.far_rows = rows;
    }

    /// A far group or a direct solve has only the strips that it touches, and no one slice holds just those. So it
    /// works on copies of its `rows`, in a window from row `start`.
    fn on_copies(
        &self,
        start: usize,
        rows: &[u32],
        records: &Lender<Record, 3>,
        work: impl FnOnce(&mut Window),
    ) {
        let exchange = |copies: &mut [Vec<Record>; 3]| {
            for (strip, members) in self.strips.runs(rows) {
                records.lend(strip..strip + 1, |columns| {
                    for (column, copies) in columns.into_iter().zip(&mut *copies) {
                        for row in members.iter().map(|&row| row as usize) {
                            std::mem::swap(
                                &mut column[row - self.strips.start(strip)],
                                &mut copies[row - start],
                            );
                        }
                    }
                });
            }
        };
        let len = rows.last().map_or(0, |&last| (last as usize + 1 - start).next_multiple_of(WIDTH));
        FAR_BODIES.with_borrow_mut(|copies| {
            for column in copies.iter_mut().filter(|column| column.len() < len) {
                *column = bytemuck::zeroed_vec(len.next_power_of_two());
            }
            exchange(copies);
            work(&mut Window::new(start, copies.each_mut().map(|column| &mut column[..len])));
            exchange(copies);
        });
    }
}
