//! Packs the narrow phase's contacts into batches, and runs their kernel.

use std::ops::Range;

use super::context::{Context, Pass};
use super::manifold_batch::{Batch, Point};
use super::memory::{Key, Memory, key};
use super::report::{Impulses, Solved};
use super::sides::Sides;
use super::window::Window;
use crate::bodies::{BodyId, Material};
use crate::buffer;
use crate::colouring::{Colours, Palette, live_lanes};
use crate::math::{LaneOps, Lanes, Records, Rows, Vec2s, WIDTH, lanes_of, pick};
use crate::narrow::PartContact;
use crate::tuning::{FLUSH, MAX_PUSH_DEPTH, OBSTACLE_FREQUENCY, SHAPE_FREQUENCY};

/// Marks an obstacle's slot, where it stands in for a row in a [`Key`].
pub const OBSTACLE: u32 = 1 << 31;

/// A contact's impulses, and what tells it from others between the same rows.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Remembered {
    pub other: BodyId,
    pub parts: [u32; 2],
    pub feature: u32,
    pub normal: [f32; 2],
    pub tangent: f32,
    pub rolling: f32,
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
    /// At the start of the step, in thicknesses of the thinner body.
    pub deepest_overlap: f32,
}

impl ManifoldContacts {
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
        self.batches.clear();
        self.driven.clear();
        buffer::make_room(&mut self.batches, dealt.len());
        for members in dealt {
            let lanes = Packer {
                contacts: members.map(|member| &self.contacts[member as usize]),
                against_obstacles,
                context,
            };
            self.batches.push(lanes.batch(*members, window.start, memory));
            self.driven.extend(against_obstacles.then(|| lanes.obstacle_velocities()));
        }
        palette.note_colours(&mut self.colours);
        self.can_bounce = self.batches.iter().any(|batch| batch.restitution.simd_gt(Lanes::ZERO).any());
        self.deepest_overlap =
            self.contacts.iter().map(|it| -it.touch.gap() / it.touch.thickness).fold(0.0, f32::max);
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
            };
            (key(contact.rows[0], partner), remembered)
        })
    }

    /// The contacts of the last step.
    pub fn solved(&self) -> impl Iterator<Item = Solved> {
        self.lanes().map(|(contact, batch, index, lane)| {
            let (touch, at) = (&contact.touch, |lanes: &Lanes| lanes.as_array()[lane]);
            let loads = batch.points.each_ref().map(|point| at(&point.impulse));
            let gaps = batch.points.each_ref().map(|point| at(&point.gap));
            let unloaded =
                if (gaps[0] - gaps[1]).abs() < at(&batch.flush) { 0.5 } else { f32::from(gaps[1] < gaps[0]) };
            let towards_second =
                if loads[0] + loads[1] > 0.0 { loads[1] / (loads[0] + loads[1]) } else { unloaded };
            Solved {
                rows: contact.rows,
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
        })
    }

    /// Returns whether anything bounced.
    pub fn run(&mut self, pass: Pass, window: &mut Window, context: &Context) -> bool {
        if self.batches.is_empty() || pass == Pass::Bounce && !self.can_bounce {
            return false;
        }
        let frequency = if self.driven.is_empty() { SHAPE_FREQUENCY } else { OBSTACLE_FREQUENCY };
        let (softness, per_substep) = (context.softness(frequency), 1.0 / context.substep);
        let mut bounces = false;
        for (index, batch) in self.batches.iter_mut().enumerate() {
            let driven = self.driven.get(index).copied();
            match pass {
                Pass::Prepare => batch.warm_start(window, driven),
                Pass::Bounce => bounces |= batch.bounce(window, driven, context.substep),
                Pass::Solve => batch.solve(window, driven, softness, per_substep),
                Pass::Relax => batch.relax(window, driven, context),
            }
        }
        bounces
    }
}

/// Turns eight contacts into lanes.
struct Packer<'a> {
    contacts: [&'a PartContact; WIDTH],
    against_obstacles: bool,
    context: &'a Context<'a>,
}

impl Packer<'_> {
    #[inline(always)]
    fn batch(&self, members: Rows, start: usize, memory: &Memory<Remembered>) -> Batch {
        let (bodies, touch) = (self.context.bodies, |lane: usize| &self.contacts[lane].touch);
        let rows_a = self.contacts.map(|contact| contact.rows[0]);
        let rows_b =
            if self.against_obstacles { rows_a } else { self.contacts.map(|contact| contact.rows[1]) };
        let (normal, offset) = (Vec2s::of(|lane| touch(lane).normal), Vec2s::of(|lane| touch(lane).offset));
        let (arms, thickness) = (
            [0, 1].map(|point| Vec2s::of(|lane| touch(lane).arms[point])),
            lanes_of(|lane| touch(lane).thickness),
        );
        let remembered = self.contacts.map(|contact| self.recall(contact, memory));
        let recalled = |impulse: &dyn Fn(&Remembered) -> f32| {
            lanes_of(|lane| impulse(&remembered[lane])) * self.context.time_scale
        };
        let points = [0, 1].map(|point| {
            let gap = lanes_of(|lane| touch(lane).gaps[point]).greater(thickness * -MAX_PUSH_DEPTH);
            Point {
                lever_a: arms[point].cross(normal),
                lever_b: (arms[point] - offset).cross(normal),
                start_gap: gap,
                gap,
                impulse: recalled(&|it| it.normal[point]),
            }
        });
        let middle = (arms[0] + arms[1]) * 0.5;
        let tangent_levers = [middle.dot(normal), (middle - offset).dot(normal)];
        let rolling_radius = tangent_levers[0].abs().lesser(tangent_levers[1].abs());
        let rolling_arm = self.mix(|a, b| a.rolling_resistance.max(b.rolling_resistance)) * rolling_radius;
        let threshold = |rows| self.context.bounce_threshold(0, rows);
        Batch {
            sides: Sides {
                a: rows_a.map(|row| row - start as u32),
                b: rows_b.map(|row| row - start as u32),
                inverse_inertia_a: pick(&bodies.inverse_inertia, &rows_a),
                inverse_inertia_b: if self.against_obstacles {
                    Lanes::ZERO
                } else {
                    pick(&bodies.inverse_inertia, &rows_b)
                },
            },
            normal,
            points,
            tangent_levers,
            tangent_impulse: recalled(&|it| it.tangent),
            friction: self.mix(Material::friction_with),
            surface_speed: self.mix(|a, b| a.surface_speed + b.surface_speed),
            rolling_arm,
            rolling_impulse: rolling_arm.simd_gt(Lanes::ZERO) & recalled(&|it| it.rolling),
            total_impulse: Lanes::ZERO,
            restitution: self.mix(Material::restitution_with),
            bounce_threshold: threshold(&rows_a).greater(threshold(&rows_b)),
            flush: thickness * FLUSH,
            bounce_speed: Lanes::ZERO,
            members,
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

    #[inline(always)]
    fn recall(&self, contact: &PartContact, memory: &Memory<Remembered>) -> Remembered {
        let last_row = |side: usize| self.context.bodies.last_row[contact.rows[side] as usize];
        let partner = if self.against_obstacles { OBSTACLE | contact.ids[1].0.slot } else { last_row(1) };
        let is_it = |it: &Remembered| it.other == contact.ids[1] && it.parts == contact.parts;
        let mut remembered = memory.recall(key(last_row(0), partner), is_it).copied().unwrap_or_default();
        if remembered.feature != contact.touch.feature {
            // Other edges touch now, and the deeper point takes over the load.
            let (load, [first, second]) = (remembered.normal[0] + remembered.normal[1], contact.touch.gaps);
            remembered.normal = if first <= second { [load, 0.0] } else { [0.0, load] };
        }
        remembered
    }

    fn obstacle_velocities(&self) -> Records {
        let (Context { bodies, obstacles, .. }, rows) =
            (self.context, |lane: usize| self.contacts[lane].rows.map(|row| row as usize));
        Records {
            linear: Vec2s::of(|lane| obstacles.velocity_at(rows(lane)[1], bodies.position(rows(lane)[0]))),
            angular: lanes_of(|lane| obstacles.spin[rows(lane)[1]]),
            inverse: Lanes::ZERO,
        }
    }
}
