//! Packs the narrow phase's contacts into batches, and runs their kernel.

use std::ops::Range;

use super::batches::Paired;
use super::cohesion::Cohesion;
use super::context::{Context, Pass, Softness};
use super::gauge::{Gauge, Stiffnesses, Tallies};
use super::manifold_batch::{Batch, Batches};
use super::memory::{Key, Memory, key};
use super::packer::Packer;
use super::recall::{OBSTACLE, Recall, Remembered};
use super::report::{Impulses, Solved};
use super::sides::{Both, velocities};
use super::window::Window;
use crate::bodies::{BodyId, Table};
use crate::buffer;
use crate::colouring::{Colours, Palette};
use crate::math::{LaneOps, Lanes, Level, Record, Records, Vector, lanes_of, with_widest_simd};
use crate::narrow::{ContactGroup, PartContact};
use crate::pace::{Reading, Tally};
use crate::tuning::{CONTACT_DAMPING, FLUSH, OBSTACLE_FREQUENCY, SHAPE_DAMPING, SHAPE_FREQUENCY, SKIN};

/// Runs a kernel on each batch, in the registers `$L` wherever a colour has enough like batches to fill one.
macro_rules! for_batches {
    ($contacts:ident, $L:ty, |$first:pat_param, $batches:pat_param, $driven:pat_param| $kernel:expr) => {{
        let (all, eights) = ($contacts.batches.as_mut_slice(), <$L>::EIGHTS);
        for Range { start: mut index, end } in $contacts.colours.ranges() {
            while index < end {
                if const { <$L>::EIGHTS > 1 }
                    && index + eights <= end
                    && all[index].runs_like(&all[index + 1])
                {
                    let ($first, $batches, $driven) =
                        (index, Batches::<$L>::at(all, index), driven_at::<$L>(&$contacts.driven, index));
                    $kernel;
                    index += eights;
                } else {
                    let ($first, $batches) = (index, Batches::<<$L as Vector>::Eight>::at(all, index));
                    let $driven = driven_at::<<$L as Vector>::Eight>(&$contacts.driven, index);
                    $kernel;
                    index += 1;
                }
            }
        }
    }};
}

/// The contacts of one group: those between bodies, or those with obstacles.
#[derive(Clone, Debug, Default)]
pub struct ManifoldContacts {
    pub contacts: Vec<PartContact>,
    pub(super) batches: Vec<Batch>,
    /// Beside each batch.
    pub gauges: Vec<Gauge>,
    /// Beside each batch, the obstacles' velocities at the bodies' centres. Empty between bodies.
    pub(super) driven: Vec<Records>,
    /// The batches in which any contact coheres, each by its index.
    pub(super) cohesions: Vec<(usize, Cohesion<2>)>,
    pub colours: Colours,
    pub can_bounce: bool,
    pub tally: Tally,
}

impl ManifoldContacts {
    /// Whether `contacts` are between the same edges as these, so that the batches can stay.
    pub fn matches(&self, contacts: &[PartContact]) -> bool {
        let name = |it: &PartContact| (it.rows, it.ids, it.parts, it.touch.feature);
        self.contacts.iter().map(name).eq(contacts.iter().map(name))
    }

    /// Colours `contacts` into batches, which start from the impulses that they last had.
    pub fn pack(
        &mut self,
        against_obstacles: bool,
        window: Range<usize>,
        palette: &mut Palette,
        (context, memory): (&Context, &Memory<Remembered>),
    ) {
        let second = usize::from(!against_obstacles);
        let ends =
            self.contacts.iter().map(|it| [it.rows[0], it.rows[second]].map(|row| row - window.start as u32));
        let mut recall = Recall::new(context.bodies, memory);
        let dealt = palette.batches(window.len(), ends);
        buffer::fit(&mut self.batches, dealt.len());
        buffer::fit(&mut self.gauges, dealt.len());
        buffer::fit(&mut self.driven, if against_obstacles { dealt.len() } else { 0 });
        for (batch, members) in self.batches.iter_mut().zip(dealt) {
            batch.members = *members;
            recall.fill(batch, members.map(|member| &self.contacts[member as usize]), against_obstacles);
        }
        palette.note_colours(&mut self.colours);
    }

    /// Readies the batches for a slice. Unless each `has_geometry` already, it takes that of `contacts`.
    /// The window has moved by `shifts`, if any, since those were found.
    pub fn refresh(
        &mut self,
        start: usize,
        has_geometry: bool,
        (found, shifts): (&ContactGroup, &[Record]),
        context: &Context,
    ) {
        let against_obstacles = !self.driven.is_empty();
        self.tally = Tally::default();
        if !has_geometry {
            self.cohesions.clear();
        }
        for (index, batch) in self.batches.iter_mut().enumerate() {
            if !has_geometry {
                let contacts = std::array::from_fn(|lane| &self.contacts[batch.members[lane] as usize]);
                let packer =
                    Packer { contacts, against_obstacles, amendments: &found.screened.amendments, context };
                packer.fill(batch, start);
                if found.may_cohere {
                    self.cohesions.extend(packer.cohesion(batch).map(|cohesion| (index, cohesion)));
                }
                if let Some(driven) = self.driven.get_mut(index) {
                    *driven = packer.obstacle_velocities();
                }
            }
            batch.restart(start, shifts, against_obstacles, context);
        }
        self.can_bounce = self.batches.iter().any(|batch| batch.restitution.simd_gt(Lanes::ZERO).any());
    }

    /// The impulses of the contacts that have any, batch by batch.
    #[inline(always)]
    pub fn impulses(&self) -> impl Iterator<Item: Iterator<Item = (Key, Remembered)>> + Clone {
        self.batches.iter().map(
            #[inline(always)]
            move |batch| {
                let totals = [batch.total_impulse, batch.total_tangent].map(|it| self.carried(batch) & it);
                let is_loaded =
                    (batch.points[0].impulse + batch.points[1].impulse + totals[0].abs() + totals[1].abs())
                        .simd_gt(Lanes::ZERO);
                batch.live(is_loaded).map(
                    #[inline(always)]
                    move |lane| {
                        let (contact, at) =
                            (&self.contacts[batch.members[lane] as usize], |lanes: &Lanes| {
                                lanes.as_array()[lane]
                            });
                        let partner = if self.driven.is_empty() {
                            contact.rows[1]
                        } else {
                            OBSTACLE | contact.ids[1].0.slot
                        };
                        let remembered = Remembered {
                            other: contact.ids[1],
                            parts: contact.parts,
                            feature: contact.touch.feature,
                            normal: [at(&batch.points[0].impulse), at(&batch.points[1].impulse)],
                            tangent: at(&batch.tangent_impulse),
                            rolling: at(&batch.rolling_impulse),
                            totals: [at(&totals[0]), at(&totals[1])],
                        };
                        (key(contact.rows[0], partner), remembered)
                    },
                )
            },
        )
    }

    /// The mask of the contacts that the next slice is sure to find again. One with an obstacle may
    /// be hidden at a seam, and one that slides may have left its face.
    #[inline(always)]
    fn carried(&self, batch: &Batch) -> Lanes {
        let is_closed = batch.points[0].true_gap().lesser(batch.points[1].true_gap()).simd_le(Lanes::ZERO);
        if self.driven.is_empty() {
            is_closed & batch.slide.simd_lt(batch.thickness * SKIN)
        } else {
            Lanes::ZERO
        }
    }

    /// The contacts in the mask that `choose` gives for each batch and its index.
    #[inline(always)]
    fn reports(&self, choose: impl Fn(usize, &Batch) -> Lanes) -> impl Iterator<Item = Solved> {
        self.batches.iter().enumerate().flat_map(move |(index, batch)| {
            batch.live(choose(index, batch)).map(move |lane| self.report(batch, index, lane))
        })
    }

    /// The contacts of the last slice.
    pub fn solved(&self) -> impl Iterator<Item = Solved> {
        self.reports(|_, _| !Lanes::ZERO)
    }

    /// Those of one body.
    pub fn solved_on(&self, id: BodyId) -> impl Iterator<Item = Solved> {
        self.reports(move |_, batch| {
            let is_its = |lane: usize| self.contacts[batch.members[lane] as usize].ids.contains(&id);
            lanes_of(|lane| f32::from(is_its(lane))).simd_gt(Lanes::ZERO)
        })
    }

    /// Those that have pushed, and bounced or approached at `speed` or more. Their window starts at row `start`.
    pub fn struck(&self, speed: f32, start: usize, bodies: &Table) -> impl Iterator<Item = Solved> {
        self.reports(move |index, batch| {
            let b =
                self.driven.get(index).copied().unwrap_or_else(|| velocities(bodies, start, &batch.sides.b));
            let both = Both { a: velocities(bodies, start, &batch.sides.a), b };
            let fastest = batch
                .axes()
                .into_iter()
                .fold(batch.bounce_speed, |fastest, axis| (-both.along(axis)).greater(fastest));
            // Cohesion may outweigh a push in the total.
            let load = batch.points[0].impulse + batch.points[1].impulse;
            batch.total_impulse.greater(load).greater(batch.bounce_speed).simd_gt(Lanes::ZERO)
                & fastest.simd_ge(speed)
        })
    }

    /// Those that have acted in this step, and whose totals are not remembered.
    pub fn parted(&self) -> impl Iterator<Item = Solved> {
        self.reports(|_, batch| {
            (batch.total_impulse.abs() + batch.total_tangent.abs()).simd_gt(Lanes::ZERO)
                & !self.carried(batch)
        })
    }

    #[inline(always)]
    fn report(&self, batch: &Batch, index: usize, lane: usize) -> Solved {
        let contact = &self.contacts[batch.members[lane] as usize];
        let (touch, at) = (&contact.touch, |lanes: &Lanes| lanes.as_array()[lane]);
        let loads = batch.points.each_ref().map(|point| at(&point.impulse));
        let gaps = batch.points.each_ref().map(|point| at(&point.true_gap()));
        let unloaded = if (gaps[0] - gaps[1]).abs() < FLUSH * touch.thickness {
            0.5
        } else {
            f32::from(gaps[1] < gaps[0])
        };
        let towards_second =
            if loads[0] + loads[1] > 0.0 { loads[1] / (loads[0] + loads[1]) } else { unloaded };
        let arm = touch.arms[0].lerp(touch.arms[1], towards_second);
        Solved {
            rows: contact.rows,
            parts: contact.parts,
            obstacle: (!self.driven.is_empty()).then_some(contact.ids[1]),
            normal: touch.normal,
            arms: [arm, arm - touch.offset],
            start_gap: touch.gap(),
            gap: gaps[0].min(gaps[1]),
            thickness: touch.thickness,
            impulses: Impulses {
                total_normal: at(&batch.total_impulse),
                total_tangent: at(&batch.total_tangent),
            },
            bounce_speed: at(&batch.bounce_speed),
            colour: self.colours.of(index) as u32,
        }
    }

    /// Adds the contacts that overlap by more than `least`. Their window starts at row `start`.
    pub fn read_loads(&self, start: usize, least: f32, readings: &mut Vec<Reading>) {
        for (batch, gauge) in self.batches.iter().zip(&self.gauges).filter(|_| self.tally.deepest > least) {
            readings.extend(
                batch.live(gauge.deeper_than(least)).map(|lane| gauge.reading(lane, start, batch.rows())),
            );
        }
        for (batch, cohesion) in self.cohesions.iter().map(|(index, it)| (&self.batches[*index], it)) {
            let lanes = batch.live(cohesion.crush.simd_gt(least.max(0.0)));
            readings.extend(lanes.map(|lane| cohesion.reading(lane, start, batch.rows())));
        }
    }

    /// The rows of the contacts that are about to be struck hard, counted from the start of their window.
    pub fn hit_rows(&self) -> impl Iterator<Item = u32> {
        self.batches.iter().zip(&self.gauges).flat_map(|(batch, gauge)| gauge.hit_rows(batch.rows()))
    }

    /// Returns whether the pass may have more to do.
    pub fn run(&mut self, pass: Pass, window: &mut Window, context: &Context) -> bool {
        if self.batches.is_empty() {
            return false;
        }
        let contacts = self;
        with_widest_simd!(level, [contacts, window], contacts.run_in(level, pass, window, context))
    }

    #[inline(always)]
    fn run_in<L: Vector>(&mut self, _: Level<L>, pass: Pass, window: &mut Window, context: &Context) -> bool {
        let between_bodies = self.driven.is_empty();
        let softness = if between_bodies {
            Softness::new(SHAPE_FREQUENCY, SHAPE_DAMPING, context.slice.substep)
        } else {
            Softness::new(OBSTACLE_FREQUENCY, CONTACT_DAMPING, context.slice.substep)
        };
        let (is_parting, substep) = (between_bodies && self.tally.is_unloaded(), context.slice.substep);
        let mut any = false;
        match pass {
            Pass::Prepare => {
                let stiffnesses =
                    Stiffnesses::new(context.stiffnesses(window, self.contacts.len()), softness, context);
                for (index, cohesion) in &mut self.cohesions {
                    let (batch, driven) = (&mut self.batches[*index], self.driven.get(*index).copied());
                    cohesion.prepare(batch, window, driven, &stiffnesses, context);
                }
                let mut tallies = Tallies::<L::Eight>::new(context);
                for_batches!(self, L, |first, mut batches, driven| {
                    let start = batches.prepare(window, driven, &stiffnesses);
                    for set in 0..batches.0.len() {
                        self.gauges[first + set] = tallies.add(start.eight(set), batches.0[set].rows());
                    }
                });
                self.tally = tallies.total();
                if between_bodies && self.tally.is_unloaded() {
                    self.batches
                        .iter_mut()
                        .zip(&self.gauges)
                        .for_each(|(batch, it)| batch.slacken(it.unloaded()));
                }
            }
            Pass::Bounce if self.can_bounce => {
                for_batches!(self, L::Eight, |_, mut batches, driven| any |=
                    batches.bounce(window, driven, substep));
            }
            Pass::Absorb | Pass::Arrest => {
                for_batches!(self, L::Eight, |_, mut batches, driven| any |=
                    batches.absorb(window, driven, pass, context));
            }
            Pass::Solve => {
                for (index, cohesion) in &mut self.cohesions {
                    cohesion.solve(&mut self.batches[*index], window, self.driven.get(*index).copied());
                }
                for_batches!(self, L, |_, mut batches, driven| match batches.0[0].is_single {
                    true => batches.solve::<1>(window, driven, softness, 1.0 / substep),
                    false => batches.solve::<2>(window, driven, softness, 1.0 / substep),
                });
            }
            Pass::Relax => for_batches!(self, L, |_, mut batches, driven| match batches.0[0].is_single {
                true => batches.relax::<1>(window, driven, context),
                false => batches.relax::<2>(window, driven, context),
            }),
            Pass::Part if is_parting => {
                for_batches!(self, L::Eight, |index, batches, _| batches.part(
                    window,
                    self.gauges[index].unloaded().into(),
                    context.slice.parting_share()
                ));
                any = true;
            }
            Pass::Bounce | Pass::Part | Pass::Lead | Pass::Idle => {}
        }
        any
    }
}

/// The obstacles' velocities for the batches from `first` on, if those are with obstacles.
#[inline(always)]
fn driven_at<L: Vector>(driven: &[Records], first: usize) -> Option<Records<L>> {
    if driven.is_empty() { None } else { Some(Records::of_eights(|set| driven[first + set])) }
}
