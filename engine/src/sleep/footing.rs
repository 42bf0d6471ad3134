//! Whether sleepers stand firmly enough to stay asleep beside awake bodies.
//!
//! A [hold](crate::solver::Hold) takes small changes of load, and the sleepers behind it are taken to pass those to
//! the ground. Sleepers on ice, on wheels, on ropes or on awake bodies could not, so they sleep and wake as a whole.

use glam::{DMat3, DVec3, Vec2};
use rustc_hash::FxHashMap;

use super::{Island, Sleep};
use crate::bodies::{BodyId, Home, Store};
use crate::events::Contact;
use crate::math::{Forest, Wrap};
use crate::tuning::LEAST_GRIP;

/// How firmly an island's contacts with obstacles resist each way in which it could slide or turn, less what its
/// weight calls for. It is a quadratic form on motions about the island's first member, so footings add up.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Footing(DMat3);

impl Default for Footing {
    fn default() -> Self {
        Self(DMat3::ZERO)
    }
}

impl Footing {
    /// That of an island whose members are still awake. `acceleration` is what forces give each row.
    pub fn of(
        Island { members, contacts, .. }: &Island,
        store: &Store,
        wrap: Wrap,
        acceleration: impl Fn(usize) -> f32,
    ) -> Self {
        let (bodies, mut footing) = (&store.dynamic, Self::default());
        let origin = bodies.position(store.place(members[0]).row);
        for row in members.iter().map(|&id| store.place(id).row) {
            let need = acceleration(row) / bodies.inverse_mass[row] * LEAST_GRIP * LEAST_GRIP;
            Vec2::AXES
                .into_iter()
                .for_each(|axis| footing.add(wrap.shortest(bodies.position(row) - origin), axis, -need));
        }
        let loaded = || contacts.iter().filter(|contact| contact.normal_force > 0.0);
        let mut counts = FxHashMap::<BodyId, u32>::default();
        loaded().flat_map(|contact| contact.bodies).for_each(|id| *counts.entry(id).or_default() += 1);
        for contact in loaded().filter(|contact| store.place(contact.bodies[1]).home == Home::Obstacles) {
            let (arm, load) = (wrap.shortest(contact.point - origin), contact.normal_force);
            let grip = grip(contact, counts[&contact.bodies[0]], store).min(1.0);
            footing.add(arm, contact.normal, load);
            footing.add(arm, contact.normal.perp(), load * grip * grip);
        }
        footing
    }

    fn add(&mut self, arm: Vec2, direction: Vec2, amount: f32) {
        let line = direction.extend(arm.perp_dot(direction)).as_dvec3();
        self.0 += DMat3::from_cols(line * line.x, line * line.y, line * line.z) * f64::from(amount);
    }

    /// Adds the footing of an island whose first member is at `arm`.
    fn merge(&mut self, other: Self, arm: Vec2) {
        let arm = arm.as_dvec2();
        let moved = DMat3::from_cols(DVec3::new(1.0, 0.0, -arm.y), DVec3::new(0.0, 1.0, arm.x), DVec3::Z);
        self.0 += moved * other.0 * moved.transpose();
    }

    /// Whether it resists every motion, by Sylvester's criterion.
    fn is_firm(&self) -> bool {
        let DMat3 { x_axis: x, y_axis: y, .. } = self.0;
        x.x > 0.0 && x.x * y.y > x.y * y.x && self.0.determinant() > 0.0
    }
}

/// The friction of a contact with an obstacle, whose body has so many loaded `contacts`. Wheels and rollers have
/// only their rolling resistance. A ball counts as one unless two more contacts wedge it.
fn grip(contact: &Contact, contacts: u32, store: &Store) -> f32 {
    let places = contact.bodies.map(|id| store.place(id));
    let [own, ground] = [0, 1].map(|side| {
        let (table, row) = (store.table(places[side].home), places[side].row);
        table
            .surfaces(row)
            .and_then(|it| it.material_of(contact.pieces[side]))
            .unwrap_or(&table.material[row])
    });
    let (bodies, row) = (&store.dynamic, places[0].row);
    let may_roll = bodies.joint_count[row] > 0 || !bodies.is_shaped(row) && contacts < 3;
    own.friction_with(ground).min(if may_roll { own.rolling_resistance_with(ground) } else { f32::INFINITY })
}

impl Sleep {
    /// The islands that must wake, as they touch awake bodies and are not firm together with those that they lean on.
    /// It looks at all of them, and so only if any has woken since the last time.
    pub fn unfooted(&mut self, store: &Store, wrap: Wrap) -> Vec<u32> {
        if std::mem::replace(&mut self.are_footed, true) || self.rim.is_empty() {
            return Vec::new();
        }
        let keys = self.islands.keys().zip(self.may_sleep(&[], store, wrap));
        keys.filter(|(_, may_sleep)| !may_sleep).map(|(&key, _)| key).collect()
    }

    /// Drops those of some new islands that would have to wake at once for that reason.
    pub fn keep_footed(&self, islands: &mut Vec<Island>, store: &Store, wrap: Wrap) {
        if !self.rim.is_empty() || islands.iter().any(|island| !island.border.is_empty()) {
            let mut verdicts = self.may_sleep(islands, store, wrap).into_iter().skip(self.islands.len());
            islands.retain(|_| verdicts.next() == Some(true));
        }
    }

    /// A verdict on each island, and then on each of the `new` ones, whose members are still awake.
    fn may_sleep(&self, new: &[Island], store: &Store, wrap: Wrap) -> Vec<bool> {
        let (keys, mut of_awake): (Vec<u32>, _) = (self.islands.keys().copied().collect(), Vec::new());
        for (island, index) in new.iter().zip(keys.len() as u32..) {
            of_awake.resize(store.awake, None);
            island.members.iter().for_each(|&id| of_awake[store.place(id).row] = Some(index));
        }
        let index_of = |id: BodyId| match store.place(id) {
            place if store.is_asleep(place) => {
                keys.binary_search(&self.island_of(id)).ok().map(|it| it as u32)
            }
            place => of_awake.get(place.row).copied().flatten(),
        };
        let islands: Vec<&Island> = self.islands.values().chain(new).collect();
        let (mut forest, mut exposed) = (Forest::new(islands.len()), Vec::new());
        for (island, index) in self.islands.values().zip(0..) {
            island.neighbours.iter().filter_map(|&id| index_of(id)).for_each(|it| forest.unite([index, it]));
        }
        let borders = new.iter().flat_map(|island| &island.border).chain(self.rim.touches());
        for touch in borders {
            match touch.bodies.map(index_of) {
                [Some(one), Some(other)] => forest.unite([one, other]),
                [one, other] => exposed.extend(one.or(other)),
            }
        }

        let origin = |index: usize| store.dynamic.position(store.place(islands[index].members[0]).row);
        let roots: Vec<usize> = (0..islands.len() as u32).map(|index| forest.root(index)).collect();
        let (mut footings, mut may_sleep) = (vec![Footing::default(); roots.len()], vec![true; roots.len()]);
        for (index, &root) in roots.iter().enumerate() {
            footings[root].merge(islands[index].footing, wrap.shortest(origin(index) - origin(root)));
        }
        exposed
            .iter()
            .map(|&it| roots[it as usize])
            .for_each(|root| may_sleep[root] = footings[root].is_firm());
        roots.into_iter().map(|root| may_sleep[root]).collect()
    }
}
