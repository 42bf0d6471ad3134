//! Bodies that were put inside each other, and that joints, parts or walls may hold there.
//!
//! The load in such a *tangle* comes from its own stiffness, so stiffening against it would never end.
//! Tangled bodies therefore keep the stiffness that they have, until they come apart.

use super::{Reading, Source};
use crate::bodies::{Store, Table, Tangle};
use crate::tuning::{CORE, DEEP_OVERLAP};

/// Finds which bodies are tangled, from the contacts that are at least [deep](DEEP_OVERLAP).
pub fn follow(store: &mut Store, deep: &[Reading]) {
    let (bodies, tangles) = (&store.dynamic, &store.dynamic.tangle);
    let is_tangle = |&&Reading { rows: [a, b], source, error, sag, is_hit }: &&Reading| {
        // An obstacle that is deep inside a body, with no load and no speed, was put there.
        let is_pierced =
            a == b && error > 1.0 - CORE && sag == 0.0 && !is_hit && can_last(bodies, a as usize);
        let states = [a, b].map(|row| tangles[row as usize]);
        let may_be_new = states.contains(&Tangle::Unknown) || !states.contains(&Tangle::Clear);
        source == Source::Contact && error > DEEP_OVERLAP && (is_pierced || may_be_new)
    };
    let tangled: Vec<u32> = deep.iter().filter(is_tangle).flat_map(|it| it.rows).collect();
    let tangles = &mut store.dynamic.tangle;
    tangles.change_first(store.awake, |it| if it >= Tangle::Near { Tangle::Near } else { Tangle::Clear });
    tangled.into_iter().for_each(|row| tangles.set(row as usize, Tangle::Tangled));
}

/// Whether a body has joints or several parts. Others part by themselves.
pub fn can_last(bodies: &Table, row: usize) -> bool {
    bodies.joint_count[row] > 0 || bodies.part_count(row) > 1
}

/// Whether any awake body is in a tangle that [can last](can_last).
pub fn any_may_last(store: &Store) -> bool {
    let bodies = &store.dynamic;
    bodies.tangle.values_in(0..store.awake).contains(&Tangle::Tangled)
        && (0..store.awake).any(|row| bodies.tangle[row] == Tangle::Tangled && can_last(bodies, row))
}
