//! The contacts of the last step.

use glam::Vec2;

use super::World;
use crate::bodies::BodyId;
use crate::solver::Past;

/// Two bodies that touched in the last step. Bodies of several parts can have several.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Contact {
    /// The two bodies. If one is an obstacle, it is the second.
    pub bodies: [BodyId; 2],
    /// Where the force acts.
    pub point: Vec2,
    /// The unit normal, from the first body to the second.
    pub normal: Vec2,
    /// The force along the normal, averaged over the step.
    pub normal_force: f32,
    /// The friction on the second body, along `normal.perp()`, at the end of the step.
    pub friction_force: f32,
    /// How deep the bodies overlap.
    pub overlap: f32,
    /// The graph colour that it was solved in, for debug drawing. Any version may colour differently.
    #[doc(alias = "color")]
    pub colour: usize,
}

impl Contact {
    /// The whole force on the second body. The first takes its opposite.
    pub fn force(&self) -> Vec2 {
        self.normal * self.normal_force + self.normal.perp() * self.friction_force
    }
}

impl World {
    /// The contacts of the last step, between bodies that are still there, and those of sleepers.
    /// A contact that lasted for any part of the step is there once.
    pub fn contacts(&self) -> impl Iterator<Item = Contact> {
        let solvers = self.zones.all.iter().map(|zone| &zone.solver);
        let awake = solvers
            .flat_map(|solver| solver.touched().filter_map(|past| self.contact(&past, solver.substep)));
        let asleep = self.sleep.islands.values().flat_map(|island| island.contacts.iter().copied());
        awake.filter(|contact| !self.store.is_asleep(self.store.place(contact.bodies[0]))).chain(asleep)
    }

    /// `substep` is the length of the last one.
    pub(crate) fn contact(&self, &Past { bodies, contact }: &Past, substep: f32) -> Option<Contact> {
        self.body(bodies[1]).ok()?;
        Some(Contact {
            bodies,
            point: self.body(bodies[0]).ok()?.center_of_mass() + contact.arm,
            normal: contact.normal,
            normal_force: contact.impulses.total_normal / self.last_dt,
            friction_force: contact.impulses.last_tangent / substep,
            overlap: (-contact.gap).max(0.0),
            colour: contact.colour,
        })
    }
}
