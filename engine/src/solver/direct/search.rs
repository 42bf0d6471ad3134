//! Finds the mechanisms: what hangs together with the joints and the contacts that lanes cannot carry.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use wide::u32x8;

use super::lane::Lane;
use crate::bodies::{Build, Store, Tangle};
use crate::colouring::{Strips, live_lanes};
use crate::joints::{JointKind, Joints, Reaction};
use crate::math::{LaneOps, Scratch, ToScratch, extremes, pick, set_bits};
use crate::solver::group::Group;
use crate::solver::joints::{Connection, Form};
use crate::tuning::{FEW_DIRECT, HEAVY_STRAIN, MAX_MECHANISM_WIDTH, OUTSTANDING_STRAIN, UNEQUAL_MASSES};

/// A joint or a contact.
#[derive(Clone, Copy, Debug)]
pub enum Constraint {
    Joint(Connection),
    /// With its rows. If the second side is an obstacle, it has the first's.
    Contact(Lane, [u32; 2]),
}

impl Constraint {
    pub fn rows(&self) -> [u32; 2] {
        match self {
            Self::Joint(connection) => connection.rows(),
            Self::Contact(_, rows) => *rows,
        }
    }

    pub fn joint(&self) -> Option<Connection> {
        if let Self::Joint(connection) = self { Some(*connection) } else { None }
    }
}

/// Constraints that share bodies, in reverse Cuthill–McKee order, which keeps the envelope narrow.
pub type Mechanism = Scratch<Constraint>;

/// What the search knows of a row.
#[derive(Clone, Copy, Default)]
struct Mark {
    /// The number of the last spread that visited it.
    visit: u32,
    is_taken: bool,
    /// Whether its contacts have proved too many.
    is_too_wide: bool,
}

pub struct Search<'a> {
    groups: &'a [Group],
    strips: Strips,
    store: &'a Store,
    found: Scratch<Mechanism>,
    /// One for each row, once there is anything to search from.
    marks: Scratch<Mark>,
    spreads: u32,
    too_wide: Scratch<u32>,
}

impl<'a> Search<'a> {
    pub fn new(groups: &'a [Group], strips: Strips, store: &'a Store) -> Self {
        Self {
            groups,
            strips,
            store,
            found: Scratch::new(),
            marks: Scratch::new(),
            spreads: 0,
            too_wide: Scratch::new(),
        }
    }

    /// Returns the mechanisms, and the rows whose contacts proved too many for one.
    pub fn run(mut self, joints: &mut Joints) -> (Scratch<Mechanism>, Scratch<u32>) {
        for &row in &*self.overloaded_rows() {
            self.take_with_contacts(row, joints);
        }
        // Strains are not negative, so their bits sort as they do.
        let rank = |slot: usize| (joints.reactions[slot].strain.to_bits(), Reverse(slot as u32));
        let mut ranks = joints.strained.ones().map(rank).scratch();
        let mut seeds = BinaryHeap::from(std::mem::take(&mut *ranks));
        self.take_strained(&mut seeds, joints);
        *ranks = seeds.into_vec();
        (self.found, self.too_wide)
    }

    fn mark(&self, row: u32) -> Mark {
        self.marks.get(row as usize).copied().unwrap_or_default()
    }

    /// The bodies of slender columns, those with a lock, and those that may meet a much heavier one.
    fn overloaded_rows(&self) -> Scratch<u32> {
        let (bodies, awake, mut rows) = (&self.store.dynamic, self.store.awake, Scratch::new());
        if bodies.build.values_in(0..awake).contains(&Build::Slender) {
            rows.extend((0..awake as u32).filter(|&row| bodies.build[row as usize] == Build::Slender));
        }
        if self.store.has_restraints {
            rows.extend((0..awake as u32).filter(|&row| self.is_locked(row)));
        }
        let may_be_unequal = |rows: std::ops::Range<usize>| {
            if !bodies.build.values_in(rows.clone()).contains(&Build::Small) {
                return false;
            }
            let [least, most] = extremes(&bodies.inverse_mass[rows]);
            most > UNEQUAL_MASSES * least
        };
        if !may_be_unequal(0..awake) {
            return rows;
        }
        for (index, group) in self.groups.iter().enumerate() {
            let window = self.strips.window(index);
            if group.contact_count() == 0 || index < self.strips.count() && !may_be_unequal(window.clone()) {
                continue;
            }
            group.each_batch(index, |_, sides| {
                let [a, b] = sides.map(|rows| pick(&bodies.inverse_mass[window.start..], rows));
                for lane in set_bits(a.greater(b).simd_gt(a.lesser(b) * UNEQUAL_MASSES).to_bitmask()) {
                    let pair = sides.map(|rows| window.start as u32 + rows.row(lane));
                    rows.extend(pair.iter().all(|&row| self.lends_contacts(row)).then_some(pair[0]));
                }
            });
        }
        rows
    }

    /// The mechanisms of the joints that are strained, the worst first, for as long as solving them is cheaper
    /// than more substeps. The joints of one that is too wide are marked as a mesh, and start no other search.
    /// If strained joints are left over, only the mechanisms that stand out from those are kept.
    fn take_strained(&mut self, seeds: &mut BinaryHeap<(u32, Reverse<u32>)>, joints: &mut Joints) {
        let (few, mut taken, mut strains) =
            (FEW_DIRECT.0 + self.store.awake / FEW_DIRECT.1, 0, Scratch::new());
        while let Some((bits, Reverse(slot))) = seeds.pop() {
            let seed = Connection::of(slot, joints, self.store).filter(|it| {
                !self.mark(it.rows()[0]).is_taken
                    && joints.strained.contains(slot as usize)
                    && is_rigid(it, joints)
            });
            let Some(seed) = seed else { continue };
            let (row, strain) = (seed.rows()[0], f32::from_bits(bits));
            if strain < HEAVY_STRAIN && taken >= few {
                let least = (OUTSTANDING_STRAIN * strain).min(HEAVY_STRAIN);
                let outstanding = self.found.len() - strains.iter().filter(|&&it| it < least).count();
                return self.found.truncate(outstanding);
            }
            let before = self.found.len();
            self.take_with_contacts(row, joints);
            if let Err(mesh) = if self.found.len() == before { self.take(row, false, joints) } else { Ok(()) }
            {
                for slot in mesh
                    .iter()
                    .filter_map(Constraint::joint)
                    .map(|it| it.slot as usize)
                    .chain([seed.slot as usize])
                {
                    joints.set_reaction(slot, Reaction { is_in_mesh: true, ..joints.reactions[slot] });
                }
            }
            strains.extend(self.found[before..].iter().map(|_| strain));
            taken += self.found[before..].iter().map(|it| it.len()).sum::<usize>();
        }
    }

    fn take_with_contacts(&mut self, row: u32, joints: &Joints) {
        if !self.mark(row).is_taken
            && self.lends_contacts(row)
            && let Err(front) = self.take(row, true, joints)
        {
            for row in front.iter().flat_map(Constraint::rows).chain([row]) {
                self.marks[row as usize].is_too_wide = true;
                self.too_wide.push(row);
            }
        }
    }

    /// Makes a mechanism of all that hangs together with a body. Fails with a part of that, if it is too wide.
    fn take(&mut self, row: u32, has_contacts: bool, joints: &Joints) -> Result<(), Mechanism> {
        let mut mechanism = self.spread(row, has_contacts, joints)?;
        // From its far end, a chain is half as wide.
        if let Some(last) = mechanism.last().filter(|_| mechanism.len() > MAX_MECHANISM_WIDTH) {
            mechanism = self.spread(last.rows()[0], has_contacts, joints).unwrap_or(mechanism);
        }
        mechanism.reverse();
        mechanism.iter().flat_map(Constraint::rows).for_each(|row| self.marks[row as usize].is_taken = true);
        // A contact on its own is solved exactly in its lane.
        let is_alone = matches!(mechanism[..], [Constraint::Contact(_, rows)] if !rows.iter().any(|&it| self.is_locked(it)));
        if !mechanism.is_empty() && !is_alone {
            self.found.push(mechanism);
        }
        Ok(())
    }

    /// All that hangs together with a body, breadth first. Fails with those so far, if the front grows too wide.
    fn spread(&mut self, seed: u32, has_contacts: bool, joints: &Joints) -> Result<Mechanism, Mechanism> {
        self.marks.resize(self.store.awake, Mark::default());
        self.spreads += 1;
        let (mut found, mut rows, mut next) = (Mechanism::new(), [seed; 2], 0);
        loop {
            for row in rows {
                if self.mark(row).visit == self.spreads {
                    continue;
                }
                // A constraint is found from the first of its bodies to be visited.
                let is_new = |rows: [u32; 2]| {
                    rows.map(|it| self.mark(it)).iter().all(|it| it.visit != self.spreads && !it.is_taken)
                };
                let held = joints.of(self.store.dynamic.id[row as usize]);
                let held = held.filter_map(|id| Connection::of(id.0.slot, joints, self.store));
                found.extend(
                    held.filter(|it| is_rigid(it, joints) && is_new(it.rows()))
                        .take(MAX_MECHANISM_WIDTH + 1)
                        .map(Constraint::Joint),
                );
                // A part of a heap would be held rigidly against the rest, which gives way.
                let mut meets_heap = has_contacts && self.is_in_heap(row);
                if has_contacts && self.lends_contacts(row) {
                    self.each_contact_of(row, |lane, rows| {
                        let is_taken = is_new(rows) && rows.iter().all(|&it| self.lends_contacts(it));
                        found.extend(is_taken.then_some(Constraint::Contact(lane, rows)));
                        meets_heap |= rows.iter().any(|&it| self.is_in_heap(it));
                    });
                }
                if meets_heap || found.len() - next > MAX_MECHANISM_WIDTH {
                    return Err(found);
                }
                self.marks[row as usize].visit = self.spreads;
            }
            let Some(constraint) = found.get(next) else { return Ok(found) };
            (rows, next) = (constraint.rows(), next + 1);
        }
    }

    fn lends_contacts(&self, row: u32) -> bool {
        let (bodies, index) = (&self.store.dynamic, row as usize);
        !self.is_in_heap(row) && bodies.fluid[index].is_none() && bodies.tangle[index] != Tangle::Tangled
    }

    fn is_locked(&self, row: u32) -> bool {
        let motion = &self.store.dynamic.motion[row as usize];
        motion.lock_x || motion.lock_y
    }

    fn is_in_heap(&self, row: u32) -> bool {
        self.store.dynamic.build[row as usize] == Build::Heap || self.mark(row).is_too_wide
    }

    fn each_contact_of(&self, row: u32, mut visit: impl FnMut(Lane, [u32; 2])) {
        for index in self.strips.groups_of(row) {
            let start = self.strips.window(index).start as u32;
            let own = u32x8::splat(row.wrapping_sub(start));
            self.groups[index].each_batch(index, |first, [a, b]| {
                // No row is twice in a batch, but for the spare lanes at its end.
                let lane =
                    (a.rows().simd_eq(own) | b.rows().simd_eq(own)).to_bitmask().trailing_zeros() as usize;
                if lane < crate::math::WIDTH && live_lanes(&a.rows().to_array()).contains(&lane) {
                    visit(Lane { lane, ..first }, [a, b].map(|rows| start + rows.row(lane)));
                }
            });
        }
    }
}

fn is_rigid(connection: &Connection, joints: &Joints) -> bool {
    match (connection.form, joints.in_slot(connection.slot).joint.kind) {
        (Form::Grab | Form::Planar | Form::Unturning, _) | (_, JointKind::Spring) => false,
        (_, JointKind::Rope | JointKind::Pulley) => joints.reactions[connection.slot as usize].is_taut(),
        _ => true,
    }
}
