//! Which contacts count? Not those of a piece that is a sensor or is filtered out, those that pass a one-way
//! piece, or those that a user's hook vetoes.
//!
//! The last two are *waived*, and the list of those lasts until the next slice. It keeps a body that is half
//! way through a platform from being lifted onto it, and tells the guards and the fluid what is no wall.

use std::collections::{BTreeMap, BTreeSet};

use educe::Educe;
use glam::Vec2;

use super::Inputs;
use super::contact::{PartContact, thickness_of};
use super::hook::{Amendment, Hook, PendingContact};
use crate::bodies::{BodyId, PartName, PartRef, Store, Table};
use crate::panics::Panics;
use crate::tuning::{ONE_WAY_COSINE, ONE_WAY_DEPTH};

/// A drop has become an ordinary passing once the body is this far in, in its thickness.
const DROP_DEPTH: f32 = 2.5 * ONE_WAY_DEPTH;

/// Why two parts that touch are no contact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The user has just sent one through the solid side of the other.
    Dropping,
    /// They met on the open side.
    Passing,
    Vetoed,
}

/// Two parts, the lower first.
pub type Waiver = ([PartName; 2], Cause);

#[derive(Educe, Default)]
#[educe(Clone)]
pub struct Screen {
    pub hook: Option<Hook>,
    pub panics: Panics,
    waivers: BTreeMap<[PartName; 2], Cause>,
    /// The bodies that are named in a drop.
    dropping: BTreeSet<BodyId>,
}

/// What the screen made of one group's contacts.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Screened {
    pub waivers: Vec<Waiver>,
    pub amendments: Vec<Amendment>,
    /// Whether any verdict may differ in the next slice, though nothing moves.
    pub is_fleeting: bool,
}

impl Screened {
    pub fn clear(&mut self) {
        self.waivers.clear();
        self.amendments.clear();
        self.is_fleeting = false;
    }
}

fn pair([a, b]: [PartRef; 2]) -> [PartName; 2] {
    [a.name().min(b.name()), a.name().max(b.name())]
}

/// Whether each one-way part is met on its solid side, by a normal from the first part to the second.
fn face_each_other([a, b]: [PartRef; 2], normal: impl Fn() -> Vec2) -> bool {
    a.one_way().is_none_or(|side| side.dot(normal()) >= ONE_WAY_COSINE)
        && b.one_way().is_none_or(|side| side.dot(-normal()) >= ONE_WAY_COSINE)
}

impl Screen {
    /// Whether any contact could fail it.
    #[inline]
    pub fn is_needed(store: &Store) -> bool {
        store.hooked_layers != 0 || store.dynamic.has_surfaces() || store.obstacles.has_surfaces()
    }

    /// Whether a contact is to be solved. `others` is the table of its second body.
    pub(super) fn admits(
        &self,
        contact: &mut PartContact,
        others: &Table,
        inputs: Inputs,
        log: &mut Screened,
    ) -> bool {
        let sides @ [a, b] = contact.sides(&inputs.store.dynamic, others);
        if !a.meets(&b) {
            return false;
        }
        let waiver =
            self.lets_pass(contact, sides, inputs).or_else(|| self.ask_hook(contact, sides, inputs, log));
        log.waivers.extend(waiver.map(|cause| (pair(sides), cause)));
        log.is_fleeting |= waiver.is_some();
        waiver.is_none()
    }

    fn lets_pass(&self, contact: &PartContact, sides: [PartRef; 2], inputs: Inputs) -> Option<Cause> {
        let touch = &contact.touch;
        sides[0].one_way().or(sides[1].one_way())?;
        let (before, is_facing) = (self.waiver(sides), face_each_other(sides, || touch.normal));
        let is_dropping = before == Some(Cause::Dropping) && is_facing || self.joins_drop(sides);
        if is_dropping && touch.gap() > -DROP_DEPTH * touch.thickness {
            return Some(Cause::Dropping);
        } else if is_dropping || !is_facing {
            return Some(Cause::Passing);
        }
        before.filter(|&cause| match cause {
            Cause::Passing => {
                let falls = sides.iter().filter(|side| std::ptr::eq(side.table, &inputs.store.dynamic));
                let fall = falls.map(|side| inputs.pushes[side.row].speed_per_step).fold(0.0, f32::max);
                let is_rising = contact.relative_velocity(sides, inputs.wrap).dot(touch.normal) > fall;
                touch.gap() < if is_rising { 0.0 } else { -ONE_WAY_DEPTH * touch.thickness }
            }
            Cause::Dropping | Cause::Vetoed => false,
        })
    }

    /// Whether one of two parts has begun a drop, and the other is one-way and level with where that began. So
    /// a body drops through a row of tiles, and lands on the next row.
    pub fn joins_drop(&self, [a, b]: [PartRef; 2]) -> bool {
        let (platform, side, own) = match [a.one_way(), b.one_way()] {
            [Some(side), None] => (a, side, b),
            [None, Some(side)] => (b, side, a),
            _ => return false,
        };
        self.dropping.contains(&own.name().0) && {
            let [platform, own] = [platform, own].map(|part| part.seen_from(own.table.position(own.row)));
            (-0.25 * ONE_WAY_DEPTH..=DROP_DEPTH)
                .contains(&((platform.extent(side) + own.extent(-side)) / thickness_of(&own)))
        }
    }

    fn ask_hook(
        &self,
        contact: &mut PartContact,
        sides: [PartRef; 2],
        inputs: Inputs,
        log: &mut Screened,
    ) -> Option<Cause> {
        let layers = sides[0].filter().layers | sides[1].filter().layers;
        let hook = self.hook.as_ref().filter(|_| layers & inputs.store.hooked_layers != 0)?;
        let before = PendingContact::new(contact, sides, inputs.wrap);
        let mut pending = before;
        self.panics.catch(|| hook(&mut pending));
        log.is_fleeting = true;
        if let Some(amendment) = pending.amendment(&before) {
            log.amendments.push(amendment);
            contact.amendment = log.amendments.len() as u32;
        }
        (!pending.enabled).then_some(Cause::Vetoed)
    }

    /// Why two parts passed through each other in the last slice, if they did.
    #[inline]
    pub fn waiver(&self, sides: [PartRef; 2]) -> Option<Cause> {
        (!self.waivers.is_empty()).then(|| self.waivers.get(&pair(sides)).copied())?
    }

    /// All of them, in order.
    #[cfg(feature = "snapshots")]
    pub fn waivers(&self) -> impl Iterator<Item = Waiver> {
        self.waivers.iter().map(|(&parts, &cause)| (parts, cause))
    }

    /// Whether two parts of bodies that may collide are walls to each other, if they meet with this normal
    /// from the first to the second.
    #[inline]
    pub fn blocks(&self, sides @ [a, b]: [PartRef; 2], normal: impl Fn() -> Vec2) -> bool {
        a.meets(&b) && face_each_other(sides, normal) && self.waiver(sides).is_none()
    }

    /// Lets two parts through each other, until they part.
    pub fn drop_through(&mut self, pairs: impl Iterator<Item = [PartName; 2]>) {
        self.add(pairs.map(|[a, b]| ([a.min(b), a.max(b)], Cause::Dropping)));
    }

    /// Takes a slice's waivers in place of the last ones of the awake bodies.
    pub fn renew(&mut self, waivers: impl Iterator<Item = Waiver>, store: &Store) {
        let is_dormant = |id: BodyId| store.find(id).is_ok_and(|place| !store.is_awake(place));
        let mut all = std::mem::take(&mut self.waivers);
        all.retain(|parts, _| parts.iter().all(|part| is_dormant(part.0)));
        self.dropping.clear();
        self.add(all.into_iter().chain(waivers));
    }

    pub fn add(&mut self, waivers: impl Iterator<Item = Waiver>) {
        for (parts, cause) in waivers {
            self.dropping.extend(parts.iter().filter(|_| cause == Cause::Dropping).map(|part| part.0));
            self.waivers.insert(parts, cause);
        }
    }
}
