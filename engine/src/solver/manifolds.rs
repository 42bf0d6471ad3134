//! Packs the narrow phase's contacts into batches, and runs their kernel.

use std::ops::Range;

use super::context::{Context, Pass, Softness};
use super::manifold_batch::{Batch, Batches, Point};
use super::memory::{Key, Memory, key};
use super::report::{Impulses, Solved};
use super::sides::{Inertias, Sides};
use super::tally::Tallies;
use super::window::Window;
use crate::bodies::{BodyId, Material, Table};
use crate::buffer;
use crate::colouring::{Colours, Palette, live_lanes};
use crate::math::{
    LaneOps, Lanes, Level, Lookup, Records, Rows, Vec2s, Vector, WIDTH, lanes_of, pick, with_widest_simd,
};
use crate::narrow::{PartContact, Touches};
use crate::pace::Tally;
use crate::tuning::{
    CONTACT_DAMPING, FLUSH, MAX_PUSH_DEPTH, OBSTACLE_FREQUENCY, SHAPE_DAMPING, SHAPE_FREQUENCY, SKIN,
};

/// Runs a kernel on each batch, in the registers `$L` wherever a colour has enough like batches to fill one.
macro_rules! for_batches {
    ($contacts:ident, $L:ty, |$batches:pat_param, $driven:pat_param| $kernel:expr) => {{
        let (all, eights) = ($contacts.batches.as_mut_slice(), <$L>::EIGHTS);
        for Range { start: mut index, end } in $contacts.colours.ranges() {
            while index < end {
                if const { <$L>::EIGHTS > 1 }
                    && index + eights <= end
                    && all[index].runs_like(&all[index + 1])
                {
                    let ($batches, $driven) =
                        (Batches::<$L>::at(all, index), driven_at::<$L>(&$contacts.driven, index));
                    $kernel;
                    index += eights;
                } else {
                    let $batches = Batches::<<$L as Vector>::Eight>::at(all, index);
                    let $driven = driven_at::<<$L as Vector>::Eight>(&$contacts.driven, index);
                    $kernel;
                    index += 1;
                }
            }
        }
    }};
}

/// Marks an obstacle's slot, where it stands in for a row in a [`Key`].
pub const OBSTACLE: u32 = 1 << 31;

/// A contact's impulses, and what tells it from others between the same rows.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Remembered {
    pub other: BodyId,
    pub parts: [u32; 2],
    pub feature: f32,
    pub normal: [f32; 2],
    pub tangent: f32,
    pub rolling: f32,
    /// The normal impulse of the step so far. It lasts no longer than the step.
    #[cfg_attr(feature = "snapshots", serde(skip))]
    pub total: f32,
}

/// The contacts of one group: those between bodies, or those with obstacles.
#[derive(Clone, Debug, Default)]
pub struct ManifoldContacts {
    pub contacts: Vec<PartContact>,
    batches: Vec<Batch>,
    /// Beside each batch, the obstacles' velocities at the bodies' centres. Empty between bodies.
    driven: Vec<Records>,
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
        let dealt = palette.batches(window.len(), ends);
        buffer::fit(&mut self.batches, dealt.len());
        buffer::fit(&mut self.driven, if against_obstacles { dealt.len() } else { 0 });
        for (batch, members) in self.batches.iter_mut().zip(dealt) {
            batch.members = *members;
            for (lane, &member) in members.iter().enumerate() {
                let it = recall(&self.contacts[member as usize], against_obstacles, context.bodies, memory);
                let [first, second] = &mut batch.points;
                let impulses = [
                    &mut first.impulse,
                    &mut second.impulse,
                    &mut batch.tangent_impulse,
                    &mut batch.rolling_impulse,
                    &mut batch.total_impulse,
                ];
                for (lanes, impulse) in
                    impulses.into_iter().zip([it.normal[0], it.normal[1], it.tangent, it.rolling, it.total])
                {
                    lanes.as_mut_array()[lane] = impulse;
                }
            }
        }
        palette.note_colours(&mut self.colours);
    }

    /// Brings the batches' geometry and materials up to date with `contacts`.
    pub fn refresh(&mut self, start: usize, context: &Context) {
        let against_obstacles = !self.driven.is_empty();
        for (index, batch) in self.batches.iter_mut().enumerate() {
            let contacts = std::array::from_fn(|lane| &self.contacts[batch.members[lane] as usize]);
            let packer = Packer { contacts, against_obstacles, context };
            packer.fill(batch, start);
            if let Some(driven) = self.driven.get_mut(index) {
                *driven = packer.obstacle_velocities();
            }
        }
        self.can_bounce = self.batches.iter().any(|batch| batch.restitution.simd_gt(Lanes::ZERO).any());
    }

    /// Each contact, with its batch, that batch's index and its lane.
    fn lanes(&self) -> impl Iterator<Item = (&PartContact, &Batch, usize, usize)> + Clone {
        self.batches.iter().enumerate().flat_map(move |(index, batch)| {
            live_lanes(&batch.members)
                .map(move |lane| (&self.contacts[batch.members[lane] as usize], batch, index, lane))
        })
    }

    /// The impulses of the contacts.
    pub fn impulses(&self) -> impl Iterator<Item = (Key, Remembered)> + Clone {
        self.lanes().map(|(contact, batch, _, lane)| {
            let partner =
                if self.driven.is_empty() { contact.rows[1] } else { OBSTACLE | contact.ids[1].0.slot };
            let remembered = Remembered {
                other: contact.ids[1],
                parts: contact.parts,
                feature: contact.touch.feature,
                normal: [0, 1].map(|point| batch.points[point].impulse.as_array()[lane]),
                tangent: batch.tangent_impulse.as_array()[lane],
                rolling: batch.rolling_impulse.as_array()[lane],
                total: if self.is_carried(batch, lane) { batch.total_impulse.as_array()[lane] } else { 0.0 },
            };
            (key(contact.rows[0], partner), remembered)
        })
    }

    /// Whether the next slice is sure to find a contact again. One with an obstacle may be hidden
    /// at a seam, and one that slides may have left its face.
    fn is_carried(&self, batch: &Batch, lane: usize) -> bool {
        let at = |lanes: Lanes| lanes.as_array()[lane];
        self.driven.is_empty()
            && batch.points.iter().any(|point| at(point.gap) <= 0.0)
            && at(batch.slide) < SKIN * at(batch.thickness)
    }

    /// The contacts of the last slice.
    pub fn solved(&self) -> impl Iterator<Item = Solved> {
        self.lanes().map(|lane| self.report(lane))
    }

    /// Those that have pushed in this step, and whose totals are not remembered.
    pub fn parted(&self) -> impl Iterator<Item = Solved> {
        let has_parted = |&(_, batch, _, lane): &(_, &Batch, _, usize)| {
            batch.total_impulse.as_array()[lane] > 0.0 && !self.is_carried(batch, lane)
        };
        self.lanes().filter(has_parted).map(|lane| self.report(lane))
    }

    #[inline(always)]
    fn report(&self, (contact, batch, index, lane): (&PartContact, &Batch, usize, usize)) -> Solved {
        let (touch, at) = (&contact.touch, |lanes: &Lanes| lanes.as_array()[lane]);
        let loads = batch.points.each_ref().map(|point| at(&point.impulse));
        let gaps = batch.points.each_ref().map(|point| at(&point.gap));
        let unloaded = if (gaps[0] - gaps[1]).abs() < FLUSH * touch.thickness {
            0.5
        } else {
            f32::from(gaps[1] < gaps[0])
        };
        let towards_second =
            if loads[0] + loads[1] > 0.0 { loads[1] / (loads[0] + loads[1]) } else { unloaded };
        Solved {
            rows: contact.rows,
            parts: contact.parts,
            obstacle: (!self.driven.is_empty()).then_some(contact.ids[1]),
            normal: touch.normal,
            arm: touch.arms[0].lerp(touch.arms[1], towards_second),
            start_gap: touch.gap(),
            gap: gaps[0].min(gaps[1]),
            thickness: touch.thickness,
            impulses: Impulses {
                total_normal: at(&batch.total_impulse),
                last_tangent: at(&batch.tangent_impulse),
            },
            bounce_speed: at(&batch.bounce_speed),
            colour: self.colours.of(index),
        }
    }

    /// Returns whether the pass may have more to do.
    pub fn run(&mut self, pass: Pass, window: &mut Window, context: &Context) -> bool {
        if self.batches.is_empty() {
            self.tally = Tally::default();
            return false;
        }
        let contacts = self;
        with_widest_simd!(level, [contacts, window], contacts.run_in(level, pass, window, context))
    }

    #[inline(always)]
    fn run_in<L: Vector>(&mut self, _: Level<L>, pass: Pass, window: &mut Window, context: &Context) -> bool {
        let between_bodies = self.driven.is_empty();
        let softness = if between_bodies {
            Softness::new(SHAPE_FREQUENCY, SHAPE_DAMPING, context)
        } else {
            Softness::new(OBSTACLE_FREQUENCY, CONTACT_DAMPING, context)
        };
        let (is_parting, substep) = (between_bodies && self.tally.is_unloaded(), context.slice.substep);
        let mut any = false;
        match pass {
            Pass::Prepare => {
                let mut tallies = Tallies::<L::Eight>::new(softness.compliance(), context);
                for_batches!(self, L, |batches, driven| {
                    let reading = batches.warm_start(window, driven);
                    for set in 0..batches.0.len() {
                        tallies.add(reading.eight(set));
                    }
                });
                self.tally = tallies.total();
            }
            Pass::Bounce if self.can_bounce => {
                for_batches!(self, L::Eight, |mut batches, driven| any |=
                    batches.bounce(window, driven, substep));
            }
            Pass::Absorb | Pass::Arrest => {
                for_batches!(self, L::Eight, |mut batches, driven| any |=
                    batches.absorb(window, driven, pass, context));
            }
            Pass::Solve => {
                let softness = if is_parting { Softness::RIGID } else { softness };
                for_batches!(self, L, |mut batches, driven| match batches.0[0].is_single {
                    true => batches.solve::<1>(window, driven, softness, 1.0 / substep),
                    false => batches.solve::<2>(window, driven, softness, 1.0 / substep),
                });
            }
            Pass::Relax => for_batches!(self, L, |mut batches, driven| match batches.0[0].is_single {
                true => batches.relax::<1>(window, driven, context),
                false => batches.relax::<2>(window, driven, context),
            }),
            Pass::Part if is_parting => {
                for_batches!(self, L::Eight, |batches, _| batches
                    .part(window, context.slice.parting_share()));
                any = true;
            }
            Pass::Bounce | Pass::Part => {}
        }
        any
    }
}

/// The obstacles' velocities for the batches from `first` on, if those are with obstacles.
#[inline(always)]
fn driven_at<L: Vector>(driven: &[Records], first: usize) -> Option<Records<L>> {
    if driven.is_empty() { None } else { Some(Records::of_eights(|set| driven[first + set])) }
}

#[inline(always)]
fn recall(
    contact: &PartContact,
    against_obstacle: bool,
    bodies: &Table,
    memory: &Memory<Remembered>,
) -> Remembered {
    let last_row = |side: usize| bodies.last_row[contact.rows[side] as usize];
    let partner = if against_obstacle { OBSTACLE | contact.ids[1].0.slot } else { last_row(1) };
    let is_it = |it: &Remembered| it.other == contact.ids[1] && it.parts == contact.parts;
    let mut remembered = memory.recall(key(last_row(0), partner), is_it).copied().unwrap_or_default();
    if remembered.feature != contact.touch.feature {
        // Other edges touch now, and the deeper point takes over the load.
        let (load, [first, second]) = (remembered.normal[0] + remembered.normal[1], contact.touch.gaps);
        remembered.normal = if first <= second { [load, 0.0] } else { [0.0, load] };
    }
    remembered
}

/// Turns eight contacts into lanes.
struct Packer<'a> {
    contacts: [&'a PartContact; WIDTH],
    against_obstacles: bool,
    context: &'a Context<'a>,
}

impl Packer<'_> {
    /// Fills in all of a batch but its members and impulses.
    #[inline(always)]
    fn fill(&self, batch: &mut Batch, start: usize) {
        let Context { bodies, time_scale, .. } = *self.context;
        let Touches { normal, arms, offset, gaps, thickness, feature } =
            Touches::<Lanes>::of(|lane| &self.contacts[lane].touch);
        let rows = |side: usize| -> Rows { std::array::from_fn(|lane| self.contacts[lane].rows[side]) };
        let (rows_a, rows_b) = (rows(0), rows(usize::from(!self.against_obstacles)));
        let [a, b] = [rows_a, rows_b].map(|rows| Lookup::new(rows.map(|row| row - start as u32)));
        let inverse_inertia = &bodies.inverse_inertia[start..];
        batch.sides = Sides {
            a,
            b,
            inertias: Inertias {
                a: pick(inverse_inertia, &a),
                b: if self.against_obstacles { Lanes::ZERO } else { pick(inverse_inertia, &b) },
            },
        };

        let mut middle = Vec2s::default();
        for (index, point) in batch.points.iter_mut().enumerate() {
            let (arm, gap) = (arms[index], gaps[index]);
            middle += arm * 0.5;
            let gap = gap.greater(thickness * -MAX_PUSH_DEPTH);
            let (lever_a, lever_b) = (arm.cross(normal), (arm - offset).cross(normal));
            *point = Point { lever_a, lever_b, start_gap: gap, gap, impulse: point.impulse * time_scale };
        }
        (batch.normal, batch.thickness, batch.least_gap) = (normal, thickness, gaps[1].lesser(gaps[0]));
        batch.tangent_levers = [middle.dot(normal), (middle - offset).dot(normal)];
        batch.tangent_impulse *= time_scale;
        batch.is_single = feature.simd_lt(Lanes::ZERO).all();

        let rolling_radius = batch.tangent_levers[0].abs().lesser(batch.tangent_levers[1].abs());
        batch.rolling_arm = self.mix(Material::rolling_resistance_with) * rolling_radius;
        batch.resists_rolling = batch.rolling_arm.simd_gt(Lanes::ZERO).any();
        batch.rolling_impulse = batch.rolling_arm.simd_gt(Lanes::ZERO) & (batch.rolling_impulse * time_scale);
        batch.friction = self.mix(Material::friction_with);
        batch.surface_speed = self.mix(|a, b| a.surface_speed + b.surface_speed);
        batch.restitution = self.mix(Material::restitution_with);
        batch.bounce_threshold =
            self.context.bounce_threshold(start, &a).greater(self.context.bounce_threshold(start, &b));
        batch.bounce_speed = Lanes::ZERO;
        if !self.context.slice.resumes {
            batch.total_impulse = Lanes::ZERO;
        }
    }

    #[inline(always)]
    fn mix(&self, combine: impl Fn(&Material, &Material) -> f32) -> Lanes {
        let Context { bodies, obstacles, .. } = self.context;
        let others = if self.against_obstacles { obstacles } else { bodies };
        if let (Some(a), Some(b)) = (bodies.material.uniform(), others.material.uniform()) {
            return Lanes::splat(combine(a, b));
        }
        lanes_of(|lane| {
            let [a, b] = self.contacts[lane].rows;
            combine(&bodies.material[a as usize], &others.material[b as usize])
        })
    }

    fn obstacle_velocities(&self) -> Records {
        let (Context { bodies, obstacles, .. }, rows) =
            (self.context, |lane: usize| self.contacts[lane].rows.map(|row| row as usize));
        let center = |lane| bodies.position(rows(lane)[0]) + self.contacts[lane].image(self.context.wrap);
        Records {
            linear: Vec2s::of(|lane| obstacles.velocity_at(rows(lane)[1], center(lane))),
            angular: lanes_of(|lane| obstacles.spin[rows(lane)[1]]),
            inverse: Lanes::ZERO,
        }
    }
}
