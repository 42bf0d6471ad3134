//! Finds the mechanisms that strained joints are part of.

use rustc_hash::FxHashSet;

use crate::bodies::Store;
use crate::joints::{JointKind, Joints, Reaction};
use crate::solver::joints::connections::Connection;
use crate::tuning::{FEW_DIRECT, HEAVY_STRAIN, MAX_MECHANISM_WIDTH};

/// Rigid joints that share bodies, in reverse Cuthill–McKee order, which keeps the envelope narrow.
pub type Mechanism = Vec<Connection>;

/// The mechanisms of the awake joints that are strained, the worst first, for as long as solving them
/// is cheaper than more substeps. The joints of one that is too wide are marked as a mesh, and start
/// no other search.
pub fn find_mechanisms(joints: &mut Joints, store: &Store) -> Vec<Mechanism> {
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    let awake = joints.strained.ones().filter(|&slot| Connection::of(slot as u32, joints, store).is_some());
    let mut seeds: Vec<_> = awake.map(|slot| (slot, joints.reactions[slot].strain)).collect();
    let few = FEW_DIRECT.0 + store.awake / FEW_DIRECT.1;
    let worse = |a: &(usize, f32), b: &(usize, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
    let wanted = few + seeds.iter().filter(|seed| seed.1 >= HEAVY_STRAIN).count();
    if seeds.len() > wanted {
        seeds.select_nth_unstable_by(wanted, worse);
        seeds.truncate(wanted);
    }
    seeds.sort_unstable_by(worse);
    for (slot, strain) in seeds {
        if strain < HEAVY_STRAIN && seen.len() >= few {
            break;
        }
        let is_new = joints.strained.contains(slot) && !seen.contains(&(slot as u32));
        let Some(seed) = is_new.then(|| rigid(slot as u32, joints, store)).flatten() else { continue };
        match spread(seed, joints, store) {
            Ok(mut mechanism) => {
                seen.extend(mechanism.iter().map(|it| it.slot));
                // From its far end, a chain is half as wide.
                if let Some(&last) = mechanism.last().filter(|_| mechanism.len() > MAX_MECHANISM_WIDTH) {
                    mechanism = spread(last, joints, store).unwrap_or(mechanism);
                }
                mechanism.reverse();
                found.push(mechanism);
            }
            Err(mesh) => mesh.iter().map(|it| it.slot as usize).for_each(|slot| {
                joints.set_reaction(slot, Reaction { is_in_mesh: true, ..joints.reactions[slot] });
            }),
        }
    }
    found
}

/// The joint in a slot, if it is awake and holds rigidly.
fn rigid(slot: u32, joints: &Joints, store: &Store) -> Option<Connection> {
    Connection::of(slot, joints, store).filter(|connection| match connection.kind {
        JointKind::Spring | JointKind::Grab => false,
        JointKind::Rope => joints.reactions[slot as usize].is_taut(),
        _ => true,
    })
}

/// All that hangs together with a joint, breadth first. Fails with those so far, if the front grows too wide.
fn spread(seed: Connection, joints: &Joints, store: &Store) -> Result<Mechanism, Mechanism> {
    let (mut found, mut visited, mut next) = (vec![seed], FxHashSet::default(), 0);
    while let Some(&connection) = found.get(next) {
        for row in connection.rows().into_iter().filter(|&row| visited.insert(row)) {
            for id in joints.of(store.dynamic.id[row as usize]) {
                // A joint that is found twice is still in the front.
                if found[next..].iter().all(|it| it.slot != id.0.slot) {
                    found.extend(rigid(id.0.slot, joints, store));
                }
                if found.len() - next > MAX_MECHANISM_WIDTH {
                    return Err(found);
                }
            }
        }
        next += 1;
    }
    Ok(found)
}
