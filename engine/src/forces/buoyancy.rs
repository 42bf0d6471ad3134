//! A liquid with no particles: upthrust and drag, from the part of each body that lies in a region.

use std::f32::consts::{PI, TAU};

use glam::{DVec2, Vec2};

use super::batch::{Batch, MAX_DRAG};
use super::{Field, FieldKind, FieldRegion, Timing};
use crate::bodies::Table;
use crate::math::{Lanes, Pose, Scratch, ToScratch, Vec2s, WIDTH, Wrap, lanes_of, rotation, set_bits};
use crate::pace::{Need, Rule};
use crate::shape::{Convex, Moments};

/// The sides of a round region.
const SIDES: usize = 64;

/// The most that the phase of a bob may grow by in a slice, since the upthrust is found only once in each.
const BOB_PHASE: f32 = 0.5;

pub struct Liquid<'a> {
    field: &'a Field,
    density: f32,
    drag: f32,
    velocity: Vec2,
    gravity: Vec2,
}

/// A side of the region: its outward normal, and how far along that it lies.
type Side = (Vec2, f32);

/// What the liquid does to one body.
#[derive(Clone, Copy, Default)]
struct Effect {
    lift: Vec2,
    turning: f32,
    /// Of its drag on the motion, and on the turn.
    rates: [f32; 2],
}

impl<'a> Liquid<'a> {
    pub fn of(field: &'a Field, gravity: Vec2) -> Option<Self> {
        let FieldKind::Buoyancy { density, drag, velocity } = field.kind else { return None };
        Some(Self { field, density, drag, velocity, gravity })
    }

    pub fn immerse(&self, bodies: &Table, batches: &mut [Batch], timing: Timing) {
        let sides = self.sides();
        for batch in batches {
            let (offsets, mut effects) = (self.field.offset_of(batch), [Effect::default(); WIDTH]);
            for lane in set_bits(self.field.admits(bodies, batch, !Lanes::ZERO).to_bitmask()) {
                let effect = self.effect(bodies, batch.row(lane), offsets.lane(lane), &sides, timing);
                effects[lane] = effect.filter(Effect::is_finite).unwrap_or_default();
            }
            let of = |value: fn(&Effect) -> f32| lanes_of(|lane| value(&effects[lane]));
            batch.acceleration +=
                Vec2s::of(|lane| effects[lane].lift) + Vec2s::splat(self.velocity) * of(|it| it.rates[0]);
            batch.angular_acceleration += of(|it| it.turning);
            batch.immersion.rates[0] += of(|it| it.rates[0]);
            batch.immersion.rates[1] += of(|it| it.rates[1]);
            batch.immersion.lift += of(|it| it.lift.length());
        }
    }

    /// Slices that can follow the quickest bob among the `awake` bodies that may be at the surface in a `step`.
    pub fn need(&self, bodies: &Table, awake: usize, wrap: Wrap, step: f32) -> Need {
        let (sides, weight, mut quickest) = (self.sides(), self.density * self.gravity.length(), 0.0_f32);
        for row in
            (0..awake).filter(|&row| self.field.layers.is_none_or(|it| bodies.filter[row].layers & it != 0))
        {
            // The waterline is no longer than the body.
            let radius = bodies.radius[row];
            let bob = weight * 2.0 * radius * bodies.inverse_mass[row];
            let roll = weight * (2.0 / 3.0) * radius * radius * radius * bodies.inverse_inertia[row];
            if bob.max(roll) > quickest.max(BOB_PHASE * BOB_PHASE / (step * step)) {
                let travel = (bodies.velocity(row).length() + bob * radius * step) * step;
                let depth = depth_of(wrap.shortest(bodies.position(row) - self.field.position), &sides);
                quickest = if depth.abs() < radius + travel { bob.max(roll) } else { quickest };
            }
        }
        Rule::Buoyancy.slices(BOB_PHASE / quickest.sqrt())
    }

    fn sides(&self) -> Scratch<Side> {
        match self.field.region {
            FieldRegion::Everywhere => Scratch::new(),
            FieldRegion::Circle { radius } => {
                (0..SIDES).map(|side| (rotation(TAU * side as f32 / SIDES as f32), radius)).scratch()
            }
            FieldRegion::Rect { size } => [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y]
                .into_iter()
                .map(|it| (it, 0.5 * size.dot(it.abs())))
                .scratch(),
        }
    }

    /// On a body whose centre of mass is at an `offset` from the field, unless it is dry.
    fn effect(
        &self,
        bodies: &Table,
        row: usize,
        offset: Vec2,
        sides: &[Side],
        timing: Timing,
    ) -> Option<Effect> {
        let radius = bodies.radius[row];
        let seen = || sides.iter().map(move |&(normal, reach)| (normal, reach - offset.dot(normal)));
        (radius > 0.0 && depth_of(offset, sides) > -radius).then_some(())?;
        let Moments { area, first, second } =
            wet_part(bodies, row, seen().filter(|side| side.1 < radius), timing.lead);
        (area > 0.0).then_some(())?;

        let (per_mass, per_inertia) =
            (self.density * bodies.inverse_mass[row], self.density * bodies.inverse_inertia[row]);
        let (lift, limit) = (-self.gravity * (area as f32 * per_mass), MAX_DRAG / timing.substep);
        let rates =
            [area as f32 * per_mass, second as f32 * per_inertia].map(|it| (it * self.drag).min(limit));
        Some(Effect { lift, turning: -first.as_vec2().perp_dot(self.gravity) * per_inertia, rates })
    }
}

impl Effect {
    fn is_finite(&self) -> bool {
        (self.lift.length() + self.turning + self.rates[0] + self.rates[1]).is_finite()
    }
}

/// How far a point is inside the nearest side.
fn depth_of(offset: Vec2, sides: &[Side]) -> f32 {
    sides.iter().map(|&(normal, reach)| reach - offset.dot(normal)).fold(f32::INFINITY, f32::min)
}

/// The moments, about its centre of mass, of what lies inside some `sides` of a body that has turned for a time.
fn wet_part(bodies: &Table, row: usize, sides: impl Iterator<Item = Side> + Clone, time: f32) -> Moments {
    let (radius, is_cut) = (bodies.radius[row], sides.clone().next().is_some());
    if !is_cut && !bodies.is_shaped(row) {
        let area = f64::from(PI * radius * radius);
        return Moments { area, first: DVec2::ZERO, second: 0.5 * area * f64::from(radius * radius) };
    }
    let turn = rotation(bodies.angle[row] + bodies.outline_spin(row) * time);
    let pose = Pose { position: -turn.rotate(bodies.local_pivot(row)), rotation: turn };
    let mut wet = Moments::default();
    for index in (0..bodies.part_count(row)).filter(|&index| !bodies.part_ref(row, index).is_sensor()) {
        wet.add(&clipped(&bodies.part(row, index, pose), sides.clone()), 1.0);
    }
    wet
}

/// The moments of what lies inside some sides of a part, by Sutherland and Hodgman's clipping.
fn clipped(part: &Convex, sides: impl Iterator<Item = Side>) -> Moments {
    let whole = Moments::of_part(part, DVec2::ZERO);
    let mut sides = sides.filter(|&(normal, reach)| part.center.dot(normal) + part.reach > reach).peekable();
    if sides.peek().is_none() {
        return whole;
    }
    let (mut corners, mut kept) = (part.outline().scratch(), Scratch::new());
    let drawn = of_polygon(&corners).area;
    for (normal, reach) in sides {
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let [depth, next] = [from, to].map(|corner| reach - corner.dot(normal));
            kept.extend((depth >= 0.0).then_some(from));
            kept.extend(
                ((depth >= 0.0) != (next >= 0.0)).then(|| from + (to - from) * (depth / (depth - next))),
            );
        }
        corners.clear();
        corners.append(&mut kept);
    }
    // A rounded part is a little larger than its outline.
    let mut wet = Moments::default();
    wet.add(&of_polygon(&corners), if drawn > 0.0 { whole.area / drawn } else { 0.0 });
    wet
}

fn of_polygon(corners: &[Vec2]) -> Moments {
    let mut moments = Moments::default();
    corners
        .windows(2)
        .for_each(|side| moments.add_triangle(corners[0].as_dvec2(), side[0].as_dvec2(), side[1].as_dvec2()));
    moments
}
