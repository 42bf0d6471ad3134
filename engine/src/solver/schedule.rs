//! The order in which passes visit strips, and which visits run at once.
//!
//! A pass has two phases. The first visits strips 0–1, 2–3 and so on, and solves the even groups.
//! The second visits strips 0, 1–2, 3–4 and so on, and solves the odd groups and then the contacts
//! with obstacles, so that a wall has the final say. Either phase covers each body once, so the work
//! on bodies before and after a pass rides along.
//!
//! Far groups run between the phases. Every visit waits only for those that it shares a strip with,
//! so all passes are one [graph](Graph). Every order that respects the waits gives the same bits.

use std::cell::RefCell;
use std::ops::Range;

use super::context::{Context, Pass};
use super::group::Group;
use super::window::{Motions, Window};
use crate::colouring::Strips;
use crate::math::{Lender, Record};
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
}

/// The visits of a pass, and what each waits for.
pub struct Schedule {
    strips: Strips,
    visits: Vec<Visit>,
    graph: Graph,
}

thread_local! {
    /// Copies of the bodies of a far group, at their rows. Pages that none lies in are never touched.
    static FAR_BODIES: RefCell<[Vec<Record>; 3]> = RefCell::default();
}

impl Schedule {
    pub fn new(strips: Strips, groups: &[Group]) -> Self {
        let (count, mut graph) = (strips.count(), Graph::new(strips.count()));
        let pairs =
            |first: usize| (first..=count).step_by(2).map(|seam| seam.saturating_sub(1)..count.min(seam + 1));
        let far = strips.far().filter(|&group| !groups[group].far_rows.is_empty()).map(Visit::Far);
        let visits: Vec<_> = pairs(1).map(Visit::Even).chain(far).chain(pairs(0).map(Visit::Odd)).collect();
        for visit in &visits {
            match visit {
                Visit::Even(pair) | Visit::Odd(pair) => graph.add(pair.clone()),
                &Visit::Far(group) => graph.add(groups[group].far_rows_by(strips).map(|(strip, _)| strip)),
            }
        }
        Self { strips, visits, graph }
    }

    /// Runs the sweeps in turn.
    pub fn run(&self, sweeps: &[Sweep], groups: &mut [Group], motions: &mut Motions) {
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
                self.visit_far(&sweeps[sweep], &mut group[0], self.strips.window(index), &records);
            }),
        });
    }

    fn visit(&self, sweep: &Sweep, is_odd: bool, groups: &mut [Group], mut window: Window) {
        let Sweep { before, pass, after, context } = sweep;
        if !is_odd {
            before(&mut window, context);
        }
        if self.strips.of(window.start as u32) % 2 == usize::from(is_odd) {
            groups[0].run(*pass, &mut window, context);
        }
        if is_odd {
            let mut rest = window.reborrow();
            for group in groups.iter_mut().filter(|_| !pass.absorbs()) {
                let mut strip = rest.split_off(self.strips.length());
                group.obstacles.run(*pass, &mut strip, context);
                group.holds.iter_mut().for_each(|hold| hold.run(*pass, &mut strip, context));
            }
            after(&mut window, context);
        }
    }

    /// A far group has only the strips that it touches, and no one slice holds just those. So it
    /// works on copies of its bodies.
    fn visit_far(&self, sweep: &Sweep, group: &mut Group, rows: Range<usize>, records: &Lender<Record, 3>) {
        let exchange = |group: &Group, copies: &mut [Vec<Record>; 3]| {
            for (strip, members) in group.far_rows_by(self.strips) {
                records.lend(strip..strip + 1, |columns| {
                    for (column, copies) in columns.into_iter().zip(&mut *copies) {
                        for row in members.iter().map(|&row| row as usize) {
                            std::mem::swap(
                                &mut column[row - self.strips.start(strip)],
                                &mut copies[row - rows.start],
                            );
                        }
                    }
                });
            }
        };
        FAR_BODIES.with_borrow_mut(|copies| {
            for column in copies.iter_mut().filter(|column| column.len() < rows.len()) {
                *column = bytemuck::zeroed_vec(rows.len());
            }
            exchange(group, copies);
            let mut window =
                Window::new(rows.start, copies.each_mut().map(|column| &mut column[..rows.len()]));
            group.run(sweep.pass, &mut window, &sweep.context);
            exchange(group, copies);
        });
    }
}
