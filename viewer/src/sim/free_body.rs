//! The free-body diagram: the forces on one body over a step, by name, which add up to the net force.

use std::collections::BTreeMap;

use shingle::{BodyId, BodyRef, Contact, Vec2, World};

use super::names::kind_of;
use crate::draw::Colour;

/// A body that touches more others than this gets one arrow for all of them.
const MOST_PARTNERS: usize = 4;

const NORMAL: Colour = Colour::DISTINCT[1];
const FLUID: Colour = Colour::DISTINCT[2];
const JOINT: Colour = Colour::DISTINCT[3];
const FIELD: Colour = Colour::DISTINCT[4];
const WEIGHT: Colour = Colour::DISTINCT[5];
const FRICTION: Colour = Colour::DISTINCT[6];

#[derive(Clone, Copy, Debug)]
pub(super) struct Force {
    pub name: &'static str,
    pub colour: Colour,
    /// Where it acts.
    pub at: Vec2,
    pub force: Vec2,
}

/// The forces that the engine tells as they are now, and not as a mean over the step.
pub(super) fn present(body: BodyRef, world: &World) -> Vec<Force> {
    let (id, at) = (body.id(), body.center_of_mass());
    let own = world.forces_on(id).unwrap_or_default();
    let own = [
        ("Weight", WEIGHT, own.weight),
        ("Buoyancy", FLUID, own.buoyancy),
        ("Drag", FRICTION, own.drag),
        ("Field", FIELD, own.fields),
        ("Applied", FIELD, own.applied),
    ];
    let joints = world.joints_of(id).filter_map(|joint| world.joint(joint).ok()).map(|joint| {
        let (side, described) = (usize::from(joint.bodies().0 != id), joint.joint());
        let force = match side {
            0 => joint.force(),
            // A pulley turns its rope, and so the pull on the second body.
            _ if described.kind == shingle::JointKind::Pulley => {
                let strand = (described.second_pulley - joint.anchors()[1]).normalize_or_zero();
                described.ratio * joint.force().length() * strand
            }
            _ => -joint.force(),
        };
        Force { name: kind_of(joint), colour: JOINT, at: joint.anchors()[side], force }
    });
    own.into_iter().map(|(name, colour, force)| Force { name, colour, at, force }).chain(joints).collect()
}

/// Every force, and the net one last. `step` has the [`present`] forces before the last step and the net force
/// over it, unless the world has been edited or rewound since.
pub(super) fn diagram(body: BodyRef, world: &World, step: Option<(&[Force], Vec2)>) -> Vec<Force> {
    let (id, centre) = (body.id(), body.center_of_mass());
    let mut forces = present(body, world);
    if let Some((before, _)) = step.filter(|(before, _)| before.len() == forces.len()) {
        forces.iter_mut().zip(before).for_each(|(now, then)| now.force = now.force.midpoint(then.force));
    }
    let is_fluid = |id: BodyId| world.body(id).is_ok_and(|it| it.fluid().is_some());
    let contacts = world.contacts_of(id).into_iter().flatten().map(|contact| contact.seen_from(id));
    let (wet, dry): (Vec<_>, Vec<_>) = contacts.partition(|contact| is_fluid(contact.bodies[1]));
    forces.extend(of_contacts(dry));

    // The engine does not list what fluid, pair forces and mutual gravity do, so they are what is left over.
    let known: Vec2 = forces.iter().map(|it| it.force).sum();
    let is_wet = || {
        let near = world.query().in_circle(centre, 1.1 * body.radius()).unwrap_or_default();
        !wet.is_empty() || near.into_iter().any(is_fluid)
    };
    let (name, colour, is_unlisted) = match () {
        () if world.fluid_stats().particles > 0 && is_wet() => ("Fluid", FLUID, true),
        () if world.mutual_gravity().is_some() || world.pair_forces().next().is_some() => {
            ("Other bodies", FIELD, true)
        }
        () => ("Other", Colour::FIXED, false),
    };
    // With no step to go by, those are not known, and nor is the net force.
    let net = step.map(|(_, net)| net).or((!is_unlisted).then_some(known));
    forces.extend(net.map(|net| Force { name, colour, at: centre, force: net - known }));
    let largest = forces.iter().map(|it| it.force.length()).fold(0.0, f32::max);
    forces.retain(|it| it.force.length() > 0.005 * largest);
    let net = net.map(|net| if net.length() > 0.001 * largest { net } else { Vec2::ZERO });
    forces.extend(net.map(|force| Force { name: "Net", colour: Colour::WHITE, at: centre, force }));
    forces
}

/// A normal force and a friction for each body that is touched.
fn of_contacts(contacts: Vec<Contact>) -> Vec<Force> {
    let mut partners = BTreeMap::<BodyId, Vec<Contact>>::new();
    contacts.iter().for_each(|&contact| partners.entry(contact.bodies[1]).or_default().push(contact));
    let sum = |name, colour, contacts: &[Contact], part: fn(&Contact) -> Vec2| {
        let weight = |it: &Contact| it.normal_force.abs().max(f32::EPSILON);
        let total: f32 = contacts.iter().map(weight).sum();
        let at = contacts.iter().map(|it| it.point * (weight(it) / total)).sum();
        Force { name, colour, at, force: -contacts.iter().map(part).sum::<Vec2>() }
    };
    if partners.len() > MOST_PARTNERS {
        return vec![sum("Contacts", NORMAL, &contacts, Contact::force)];
    }
    let both = |contacts: &Vec<Contact>| {
        [
            sum("Normal", NORMAL, contacts, |it| it.normal * it.normal_force),
            sum("Friction", FRICTION, contacts, |it| it.normal.perp() * it.friction_force),
        ]
    };
    partners.values().flat_map(both).collect()
}
