//! Where a contact lies in its group's batches, and how the direct solve borrows it for a slice.
//!
//! A borrowed contact stays in its lane with no impulse and an endless gap, so the kernels pass it by. It gets
//! its impulses back at the end, and is then reported and remembered as any other.

use wide::u32x8;

use super::contact::{Contact, Row};
use crate::math::{Lanes, Lookup, Record};
use crate::solver::batches::Paired;
use crate::solver::group::Group;
use crate::solver::manifolds::ManifoldContacts;

/// One of a group's lists of contacts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum List {
    #[default]
    Balls,
    Shapes,
    Obstacles,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lane {
    pub group: usize,
    pub list: List,
    pub batch: usize,
    pub lane: usize,
}

impl Group {
    /// Hands `visit` the rows of each batch whose contacts can be borrowed, with the place of its first lane.
    #[inline(always)]
    pub(super) fn each_batch(&self, group: usize, mut visit: impl FnMut(Lane, [&Lookup; 2])) {
        let lane = |list, batch| Lane { group, list, batch, lane: 0 };
        for (index, batch) in self.balls.batches.iter().enumerate() {
            if !self.balls.cohesions.get(index).is_some_and(|it| it.cohesion.pulls_any()) {
                visit(lane(List::Balls, index), batch.rows());
            }
        }
        for (list, contacts) in [(List::Shapes, &self.shapes), (List::Obstacles, &self.obstacles)] {
            for (index, batch) in contacts.batches.iter().enumerate() {
                if contacts.cohesions.binary_search_by_key(&index, |it| it.0).is_err() {
                    visit(lane(list, index), batch.rows());
                }
            }
        }
    }
}

impl Lane {
    fn manifolds(self, group: &mut Group) -> &mut ManifoldContacts {
        if self.list == List::Shapes { &mut group.shapes } else { &mut group.obstacles }
    }

    /// Sets this lane of a batch between these rows, and the spare lanes that repeat it.
    fn setter(self, [rows, _]: [&Lookup; 2]) -> impl Fn(&mut Lanes, f32) + use<> {
        let mask: Lanes = bytemuck::cast(rows.rows().simd_eq(u32x8::splat(rows.row(self.lane))));
        move |lanes, value| *lanes = mask.select(Lanes::splat(value), *lanes)
    }

    /// Reads the contact, once its batch has been prepared.
    pub fn read(self, group: &mut Group) -> Contact {
        let at = |lanes: &Lanes| lanes.as_array()[self.lane];
        if self.list == List::Balls {
            let balls = &group.balls;
            let (batch, rolling) = (&balls.batches[self.batch], balls.rollings.get(self.batch));
            let of_surface = |all: &[Lanes]| at(&all[self.batch.min(all.len() - 1)]);
            let normal = batch.normal.lane(self.lane);
            return Contact {
                rows: [
                    Row::new(normal, [0.0; 2], at(&batch.normal_impulse)),
                    Row::default(),
                    Row::new(
                        normal.perp(),
                        [at(&batch.radius_a), -at(&batch.radius_b)],
                        at(&batch.tangent_impulse),
                    ),
                    Row::turn(rolling.map_or(0.0, |it| at(&it.impulse))),
                ],
                start_gaps: [at(&balls.true_start_gaps(self.batch)), f32::INFINITY],
                frictions: [of_surface(&balls.frictions), rolling.map_or(0.0, |it| at(&it.arm))],
                surface_speed: of_surface(&balls.surface_speeds),
                is_elastic: balls.rebounds.get(self.batch).is_some_and(|it| at(&it.restitution) > 0.0),
                ..Contact::default()
            };
        }
        let contacts = self.manifolds(group);
        let batch = &contacts.batches[self.batch];
        let normal = batch.normal.lane(self.lane);
        let [first, second] = (batch.points.each_ref())
            .map(|point| Row::new(normal, [at(&point.lever_a), at(&point.lever_b)], at(&point.impulse)));
        let tangent =
            Row::new(normal.perp(), batch.tangent_levers.each_ref().map(at), at(&batch.tangent_impulse));
        Contact {
            rows: [first, second, tangent, Row::turn(at(&batch.rolling_impulse))],
            start_gaps: batch.points.each_ref().map(|point| at(&point.true_gap())),
            frictions: [at(&batch.friction), at(&batch.rolling_arm)],
            surface_speed: at(&batch.surface_speed),
            is_elastic: at(&batch.restitution) > 0.0,
            obstacle: contacts
                .driven
                .get(self.batch)
                .map_or(Record::default(), |it| it.to_array()[self.lane]),
            ..Contact::default()
        }
    }

    /// Sets the gaps that bounces go by.
    pub fn set_gaps(self, group: &mut Group, gaps: [f32; 2]) {
        if self.list == List::Balls {
            let batch = &mut group.balls.batches[self.batch];
            self.setter(batch.rows())(&mut batch.gap, gaps[0]);
        } else {
            let batch = &mut self.manifolds(group).batches[self.batch];
            let set = self.setter(batch.rows());
            batch.points.iter_mut().zip(gaps).for_each(|(point, gap)| set(&mut point.gap, gap));
        }
    }

    /// Gives the lane a contact's impulses and gaps, and adds to its totals.
    pub fn write(self, group: &mut Group, contact: &Contact) {
        let [first, second, tangent, rolling] = contact.rows.map(|row| row.impulse);
        self.set_gaps(group, contact.gaps);
        let (set, totals);
        if self.list == List::Balls {
            let batch = &mut group.balls.batches[self.batch];
            set = self.setter(batch.rows());
            set(&mut batch.normal_impulse, first);
            set(&mut batch.tangent_impulse, tangent);
            set(&mut batch.start_gap, contact.start_gaps[0]);
            group.balls.rollings.get_mut(self.batch).into_iter().for_each(|it| set(&mut it.impulse, rolling));
            totals = [&mut batch.total_impulse, &mut batch.total_tangent];
        } else {
            let batch = &mut self.manifolds(group).batches[self.batch];
            set = self.setter(batch.rows());
            for ((point, impulse), gap) in
                batch.points.iter_mut().zip([first, second]).zip(contact.start_gaps)
            {
                set(&mut point.impulse, impulse);
                set(&mut point.start_gap, gap);
                set(&mut point.slack, 0.0);
            }
            set(&mut batch.tangent_impulse, tangent);
            set(&mut batch.rolling_impulse, rolling);
            totals = [&mut batch.total_impulse, &mut batch.total_tangent];
        }
        for (total, added) in totals.into_iter().zip(contact.totals) {
            set(total, total.as_array()[self.lane] + added);
        }
    }
}
