//! How stiff each body is, from slice to slice.
//!
//! A stiffness is 1 / h², where h is the longest substep that can carry it. A contact is as stiff as the
//! stiffer of its bodies, and its overlap under a load goes by h². Each body has its own, so the only
//! thing that a heavy load shares with the rest of its zone is a shorter substep.
//!
//! It changes in two ways. A [review](super::review) sets it drifting towards what the body's cluster
//! needs, and a contact or a joint that is crushed stiffens its own two bodies at once.

use super::{Reading, Slice};
use crate::bodies::{Retuning, Store, Table, Tangle};
use crate::math::{ToScratch, extremes};
use crate::settings::Settings;
use crate::tuning::{CRUSHED, DRIVEN_SUBSTEPS};

/// The most that a crush multiplies a stiffness by in one slice. A load far beyond that is a blow, and will pass.
const MAX_JUMP: f32 = 100.0;

/// The stiffness that a substep can just carry.
pub fn stiffness_of(substep: f32) -> f32 {
    1.0 / (substep * substep)
}

/// Gives new bodies the stiffness of a `substep`. Returns the longest that all awake bodies allow.
pub fn begin(store: &mut Store, substep: f32) -> f32 {
    let column = &mut store.dynamic.stiffness;
    let [least, most] = extremes(column.values_in(0..store.awake));
    if least == 0.0 {
        column.change_first(store.awake, |it| if it == 0.0 { stiffness_of(substep) } else { it });
    }
    let of_others = 1.0 / most.sqrt();
    if least == 0.0 { substep.min(of_others) } else { of_others }
}

/// Makes the contacts of fluid as stiff as the `substep` that its pressure takes anyway.
pub fn match_fluid(store: &mut Store, substep: f32) {
    let bodies = &mut store.dynamic;
    for row in (0..store.awake).filter(|&row| bodies.fluid[row].is_some()) {
        bodies.stiffness.update(row, |it| *it = it.max(stiffness_of(substep)));
    }
}

/// Softens the bodies that a cap has left with a `substep` that is too long for them.
pub fn give_way(store: &mut Store, substep: f32) {
    store.dynamic.stiffness.change_first(store.awake, |it| it.min(stiffness_of(substep)));
}

/// Takes the bodies that are being retuned through a slice.
pub fn drift(store: &mut Store, slice: &Slice) {
    let (bodies, is_idle) = (&mut store.dynamic, |it: &Retuning| it.rate == 0.0);
    let next = |now: f32, Retuning { goal, rate }: Retuning| {
        let change = 1.0 + rate * slice.length;
        goal.max(now / change).min(now * change)
    };
    match bodies.retuning.uniform() {
        Some(all) if is_idle(all) => {}
        Some(&all) => bodies.stiffness.change_first(store.awake, |now| next(now, all)),
        None => {
            let stiffnesses = &mut bodies.stiffness.spread()[..store.awake];
            stiffnesses.iter_mut().zip(bodies.retuning.values()).for_each(|(now, &it)| *now = next(*now, it));
        }
    }
}

/// Stiffens the bodies of the contacts and joints that are crushed. Returns the most stiffness that any calls for.
///
/// In a zone that `is_driven`, a moving obstacle may wedge a body with any force that it takes, and no stiffness
/// would end that. One crush then counts for no more than unequal masses can explain.
pub fn answer_crushes(
    store: &mut Store,
    deep: &[Reading],
    is_driven: bool,
    slice: &Slice,
    settings: &Settings,
) -> f32 {
    let bodies = &mut store.dynamic;
    let is_free = |bodies: &Table, row: u32| bodies.tangle[row as usize] != Tangle::Tangled;
    let crushed =
        deep.iter().filter(|it| it.crush() > CRUSHED && it.rows.iter().any(|&row| is_free(bodies, row)));
    let need = |it: &Reading| {
        let now = it.rows.map(|row| bodies.stiffness[row as usize]);
        (it.rows, now[0].max(now[1]) * (it.sag / (0.9 * CRUSHED)).min(MAX_JUMP))
    };
    let needs = crushed.map(need).scratch();
    let mut explained = f32::INFINITY;
    if is_driven && !needs.is_empty() {
        let [least, most] = extremes(&bodies.inverse_mass[..store.awake]);
        explained = stiffness_of(slice.base_substep / DRIVEN_SUBSTEPS) * most / least;
    }
    let limit = explained.min(stiffness_of(slice.step / settings.max_substeps as f32));
    for &(rows, need) in &*needs {
        for row in rows {
            if is_free(bodies, row) {
                bodies.stiffness.update(row as usize, |it| *it = it.max(need.min(limit)));
                bodies.retuning.set(row as usize, Retuning::default());
            }
        }
    }
    needs.iter().fold(0.0, |most, it| most.max(it.1.min(explained)))
}
