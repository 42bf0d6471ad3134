//! Joints and springs: what they are, and which bodies they hold. The solver has their kernels.

mod drive;
mod joint;
mod kind;

use std::collections::BTreeSet;

use educe::Educe;
use fixedbitset::FixedBitSet;
use glam::Vec2;
use rustc_hash::FxHashSet;

pub use drive::{Motor, Stiffness};
pub use joint::{Anchor, Joint};
pub use kind::JointKind;

use crate::bodies::{BodyId, Home, Stale, Store};
use crate::buffer::Steady;
use crate::handle::{Arena, handle};
use crate::math::ToScratch;
use crate::tuning::{HEAVY_STRAIN, MAX_MECHANISM_WIDTH};

handle! {
    /// Names a joint of a [`World`](crate::World).
    JointId
}

/// A joint in a world. Its anchors are local, and its length or reference angle is known.
#[derive(Clone, Debug)]
pub(crate) struct Attached {
    pub first: BodyId,
    /// `None` if the joint is pinned to the world.
    pub second: Option<BodyId>,
    pub joint: Joint,
}

impl Attached {
    pub fn bodies(&self) -> impl Iterator<Item = BodyId> + use<> {
        std::iter::once(self.first).chain(self.second)
    }
}

/// What a joint did in the last substep that it was awake for.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Reaction {
    /// Those of its spring, its limits and its motor. Then, for a block, the whole in x and y, and its
    /// turning impulse on the second body and on the first.
    pub impulses: [f32; 7],
    /// The substep that they were given in.
    pub substep: f32,
    /// On the first body.
    pub force: Vec2,
    pub torque: f32,
    /// How far a gear or a rack is from where its teeth meshed, or a ratchet from its last click.
    pub slip: f32,
    /// Only if it can break.
    pub load: Load,
    /// How stiff it was in lanes, and the most that it may be next. They are zero if it is new to lanes.
    pub stiffness: [f32; 2],
    /// Whether the pace knows how fast it turns. It does not if it is new, or a body of it has been edited.
    pub is_known: bool,
    /// From 1 on, its load calls for a direct solve.
    pub strain: f32,
    /// How many times stiffer it was for being solved directly, or zero.
    pub firmness: f32,
    /// Whether a search has found it among too many joints for one.
    pub is_in_mesh: bool,
}

/// The sizes of a joint's force and torque, as means over about one `step`.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Load {
    pub sizes: [f32; 2],
    pub step: f32,
}

impl Reaction {
    /// A joint that can break starts in the direct solve. In lanes its load would first fall, and to catch that
    /// could break it.
    pub fn of_new(joint: &Joint) -> Self {
        Self { strain: if joint.can_break() { HEAVY_STRAIN } else { 0.0 }, ..Self::default() }
    }

    /// Whether its joint belongs in [`Joints::strained`], and in [`Joints::unknown`].
    #[inline]
    pub fn lists(&self) -> [bool; 2] {
        [self.strain >= 1.0 && !self.is_in_mesh, !self.is_known]
    }

    /// Whether its limits hold a load.
    pub fn is_taut(&self) -> bool {
        self.impulses[1] != 0.0
    }
}

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub(crate) struct Joints {
    pub arena: Arena<Attached>,
    /// For each slot of the arena.
    pub reactions: Vec<Reaction>,
    pub by_body: Steady<BTreeSet<(BodyId, JointId)>>,
    /// The slots whose reactions call for a direct solve.
    pub strained: FixedBitSet,
    /// Those of the joints that are not [known](Reaction::is_known).
    pub unknown: FixedBitSet,
    /// The bodies whose joints or masses have changed since the [pace](crate::pace::springs) last looked.
    pub reweighed: FxHashSet<BodyId>,
}

impl Joints {
    pub fn insert(&mut self, attached: Attached, store: &mut Store) -> JointId {
        let id = JointId(self.arena.insert(attached.clone()));
        self.reactions.resize(self.arena.values.len(), Reaction::default());
        self.set_reaction(id.index(), Reaction::of_new(&attached.joint));
        self.register(id, &attached, store);
        id
    }

    pub fn remove(&mut self, id: JointId, store: &mut Store) -> Option<Attached> {
        let attached = self.arena.remove(id.0)?;
        self.unregister(id, &attached, store);
        let was_in_mesh = self.reactions[id.index()].is_in_mesh;
        self.set_reaction(id.index(), Reaction { is_known: true, ..Reaction::default() });
        // What is left may be narrow enough.
        let beside = attached
            .bodies()
            .filter(|_| was_in_mesh)
            .flat_map(|body| self.of(body).take(MAX_MECHANISM_WIDTH));
        for slot in beside.map(JointId::index).collect::<Vec<_>>() {
            self.set_reaction(slot, Reaction { is_in_mesh: false, ..self.reactions[slot] });
        }
        Some(attached)
    }

    pub fn set_reaction(&mut self, slot: usize, reaction: Reaction) {
        self.reactions[slot] = reaction;
        self.list(slot);
    }

    /// Puts a slot in the lists that its reaction calls for.
    pub fn list(&mut self, slot: usize) {
        for (slots, is_member) in
            [&mut self.strained, &mut self.unknown].into_iter().zip(self.reactions[slot].lists())
        {
            slots.grow(slot + 1);
            slots.set(slot, is_member);
        }
    }

    /// Notes that a body may have been set in motion.
    #[inline]
    pub fn note_edit_of(&mut self, body: BodyId, store: &Store) {
        let place = store.place(body);
        if store.table(place.home).joint_count[place.row] > 0 {
            for &slot in &*self.of(body).take(MAX_MECHANISM_WIDTH).map(JointId::index).scratch() {
                self.set_reaction(slot, Reaction { is_known: false, ..self.reactions[slot] });
            }
        }
    }

    /// Notes that a body's mass or kind has changed, or whether it is enabled.
    #[inline]
    pub fn note_mass_of(&mut self, body: BodyId, store: &Store) {
        let place = store.place(body);
        self.reweighed.extend((store.table(place.home).joint_count[place.row] > 0).then_some(body));
    }

    /// Tells the bodies of a joint that is in the arena.
    pub fn register(&mut self, id: JointId, attached: &Attached, store: &mut Store) {
        self.by_body.extend(attached.bodies().map(|body| (body, id)));
        self.count(attached, 1, store);
    }

    pub fn unregister(&mut self, id: JointId, attached: &Attached, store: &mut Store) {
        for body in attached.bodies() {
            self.by_body.remove(&(body, id));
        }
        self.count(attached, -1, store);
    }

    fn count(&mut self, attached: &Attached, change: i32, store: &mut Store) {
        self.reweighed.extend(attached.bodies());
        let parts_pair = attached.second.is_some() && !attached.joint.collide;
        for body in attached.bodies() {
            let place = store.place(body);
            if place.home == Home::Dynamic {
                store.outdate(place, if parts_pair { Stale::All } else { Stale::Joints });
            }
            store
                .table_mut(place.home)
                .joint_count
                .update(place.row, |count| *count = count.wrapping_add_signed(change));
        }
        if let Some(second) = attached.second.filter(|_| parts_pair) {
            let pair = attached.first.pair_with(second);
            let count = store.apart.remove(&pair).unwrap_or(0).wrapping_add_signed(change);
            store.apart.extend((count > 0).then_some((pair, count)));
        }
    }

    /// The joints that hold a body.
    pub fn of(&self, body: BodyId) -> impl Iterator<Item = JointId> {
        self.by_body
            .range((body, JointId::default())..)
            .take_while(move |entry| entry.0 == body)
            .map(|entry| entry.1)
    }

    /// The joint in a slot that is known to be filled.
    #[inline]
    pub fn in_slot(&self, slot: u32) -> &Attached {
        self.arena.values[slot as usize].as_ref().expect("the solver's joints are alive")
    }
}
