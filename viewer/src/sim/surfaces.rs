//! The sliders of bounciness, air resistance and friction.
//!
//! A scene's bodies differ, as a car's tyres grip and its cargo slides. So a slider stands at a usual value, and moves
//! each body's own by as much as it moves itself.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use shingle::{Body, BodyRef, Properties, Value, World};

use super::selection::Thing;
use crate::{Knob, Knobs};

const KNOBS: [Knob; 3] = [Knob::Bounciness, Knob::AirResistance, Knob::Friction];
/// The property that each sets.
const NAMES: [&str; 3] = ["restitution", "linear_damping", "friction"];
/// The usual value is the median of at most this many different ones.
const SAMPLE: usize = 256;

#[derive(Clone, Debug)]
pub(super) struct Surfaces {
    /// What new bodies get: the sliders as they were loaded, or as the user last set them.
    pub fresh: [f32; 3],
    /// How far beyond its range a slider has pushed a value, so that sliding back restores the difference.
    excess: BTreeMap<(Thing, usize), f32>,
    /// Whether bodies may have changed since the sliders last looked.
    pub is_outdated: bool,
}

impl Surfaces {
    /// Also sets its sliders to the world's usual values.
    pub fn of(world: &World, knobs: &mut Knobs) -> Self {
        let mut samples = KNOBS.map(|_| BTreeSet::new());
        for (_, all) in values(world) {
            for (different, value) in samples.iter_mut().zip(all).filter(|it| it.0.len() < SAMPLE) {
                // No value is negative, so their bits are in their order.
                different.extend(value.map(|it| it.abs().to_bits()));
            }
        }
        for (knob, different) in KNOBS.into_iter().zip(samples) {
            // A few damped bodies are no sign of air.
            let place = if knob == Knob::AirResistance { 0 } else { different.len() / 2 };
            knobs[knob] = different.into_iter().nth(place).map_or(knobs[knob], f32::from_bits);
        }
        survey(world, knobs);
        Self { fresh: KNOBS.map(|knob| knobs[knob]), excess: BTreeMap::new(), is_outdated: false }
    }

    /// For another world.
    pub fn for_new_bodies(&self) -> Self {
        Self { fresh: self.fresh, excess: BTreeMap::new(), is_outdated: true }
    }

    /// A new dynamic body, as the sliders say.
    pub fn dress(&self, body: Body) -> Body {
        let [bounce, air, friction] = self.fresh;
        body.restitution(bounce).linear_damping(air).friction(friction)
    }

    /// Passes on the sliders that have moved since `before`, and makes all three tell the truth.
    pub fn obey(&mut self, world: &mut World, knobs: &mut Knobs, before: &Knobs) -> Result<()> {
        for (which, knob) in KNOBS.into_iter().enumerate().filter(|&(_, knob)| knobs[knob] != before[knob]) {
            (self.fresh[which], self.is_outdated) = (knobs[knob], true);
            let [least, most] = knobs.limits(knob);
            let owners: Vec<_> =
                values(world).filter_map(|(thing, all)| Some((thing, all[which]?))).collect();
            for (thing, own) in owners {
                let excess = self.excess.remove(&(thing, which)).filter(|_| own == least || own == most);
                let wanted = knobs[knob] + (own + excess.unwrap_or(0.0) - before[knob]);
                let value = wanted.clamp(least, most.max(own));
                self.excess.extend((wanted != value).then_some(((thing, which), wanted - value)));
                set(world, thing, which, value)?;
            }
        }
        if std::mem::take(&mut self.is_outdated) {
            survey(world, knobs);
        }
        Ok(())
    }
}

/// Gives each slider the range of its values, and brings it within that.
fn survey(world: &World, knobs: &mut Knobs) {
    let mut ranges = [None::<[f32; 2]>; 3];
    for (_, all) in values(world) {
        for (range, value) in ranges.iter_mut().zip(all) {
            let Some(value) = value else { continue };
            let [least, most] = range.unwrap_or([value; 2]);
            *range = Some([least.min(value), most.max(value)]);
        }
    }
    for (knob, range) in KNOBS.into_iter().zip(ranges) {
        knobs[knob] = range.map_or(knobs[knob], |[least, most]| knobs[knob].clamp(least, most));
        knobs.set_spread(knob, range.filter(|[least, most]| least < most));
    }
}

/// The three properties of every dynamic body and emitter. Fluid has no surface, and takes only the air.
fn values(world: &World) -> impl Iterator<Item = (Thing, [Option<f32>; 3])> {
    let of_body = |body: BodyRef| {
        let surface = body.fluid().is_none().then(|| body.material());
        let all =
            [surface.map(|it| it.restitution), Some(body.linear_damping()), surface.map(|it| it.friction)];
        (Thing::Body(body.id()), all)
    };
    let of_template = |body: &Body| {
        let [bounce, air, friction] = NAMES.map(|name| match body.property(name) {
            Ok(Value::Number(value)) => Some(value),
            _ => None,
        });
        if body.property("fluid") == Ok(Value::None) { [bounce, air, friction] } else { [None, air, None] }
    };
    let emitters = world.emitters().map(move |(id, it)| (Thing::Emitter(id), of_template(&it.template)));
    world.columns().id.iter().filter_map(|&id| world.body(id).ok()).map(of_body).chain(emitters)
}

fn set(world: &mut World, thing: Thing, which: usize, value: f32) -> Result<()> {
    match thing {
        Thing::Body(id) => {
            let mut body = world.body_mut(id)?;
            match KNOBS[which] {
                Knob::Bounciness => body.set_material(body.get().material().restitution(value))?,
                Knob::Friction => body.set_material(body.get().material().friction(value))?,
                _ => body.set_linear_damping(value)?,
            }
        }
        Thing::Emitter(id) => {
            let with = [Body::restitution, Body::linear_damping, Body::friction][which];
            world.edit_emitter(id, |emitter| emitter.template = with(emitter.template.clone(), value))?;
        }
        _ => {}
    }
    Ok(())
}
