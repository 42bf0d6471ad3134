//! Cuts the bodies at rest into the islands that they sleep in.
//!
//! A *pile* is all that touches or is joined. A small one sleeps as a whole. A large one is cut along
//! a coarse grid into *patches*, and each sleeps once nothing near it moves.

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::rest::{Rest, Verdict};
use super::rim::{self, Rim};
use crate::bodies::{Home, Store, Table};
use crate::broad::{BroadPhase, Pair};
use crate::joints::Joints;
use crate::math::{Aabb, Forest, Tree};
use crate::solver::Solver;
use crate::tuning::{HEAP_CREEP, PATCH, PATCH_RESTITUTION, STEADY_DISTANCE, UNEQUAL_MASSES, WAKE_MARGIN};

/// When more small piles than this fall asleep at once, those in one cell share an island.
const MOST_SMALL_PILES: usize = 256;

/// What holds the awake bodies together and up.
#[derive(Clone, Copy)]
pub struct Bonds<'a> {
    pub store: &'a Store,
    pub broad: &'a BroadPhase,
    pub solver: &'a Solver,
    pub joints: &'a Joints,
    pub rim: &'a Rim,
    /// That of a typical body.
    pub radius: f32,
    pub dt: f32,
}

/// The islands that fall asleep.
#[derive(Default)]
pub struct Patches {
    /// For each awake row, the island that it is in, if any.
    pub island_of: Vec<Option<u32>>,
    pub count: usize,
}

/// What is known of a pile or a patch, at its root.
#[derive(Clone, Copy)]
struct Summary {
    size: u32,
    is_calm: bool,
    /// How much the squares of its speeds have grown. What gathers speed never sleeps.
    gain: f32,
    /// The sum of its bodies' [drifts](Verdict::drift). A grain that rolls in a gap is lost in the mean.
    drift: f32,
}

impl Summary {
    /// A heap creeps as its friction settles, so more is allowed of it than of one body.
    fn is_at_rest(&self) -> bool {
        let size = self.size as f32;
        self.is_calm && self.drift < STEADY_DISTANCE * size * size.sqrt().min(HEAP_CREEP)
    }
}

impl Patches {
    pub fn at_rest(verdicts: &[Verdict], bonds: Bonds) -> Self {
        let (count, bodies) = (verdicts.len(), &bonds.store.dynamic);
        let Supports { joined, supported, driven } = Supports::of(bonds);
        let piles = roots(count, bonds.pairs().chain(joined.iter().copied()));
        let mut is_supported = vec![false; count];
        supported.into_iter().for_each(|row| is_supported[piles[row as usize] as usize] = true);
        let least_rest = |pile: &u32| if is_supported[*pile as usize] { Rest::Calm } else { Rest::Stopped };
        let mut is_calm: Vec<bool> =
            verdicts.iter().zip(&piles).map(|(it, pile)| it.rest >= least_rest(pile)).collect();
        // No gap stops a part of a machine.
        let is_turning = |&row: &usize| bodies.joint_count[row] > 0 && verdicts[row].drift > STEADY_DISTANCE;
        (0..count).filter(is_turning).for_each(|row| is_calm[row] = false);
        driven.into_iter().for_each(|row| is_calm[row as usize] = false);
        let of_piles = summaries(&piles, &is_calm, verdicts);
        let pile = |row: usize| of_piles[piles[row] as usize];

        let cell = |row: usize| {
            (bodies.position(row) / (PATCH.1 * bonds.radius)).floor().to_array().map(|index| index as i32)
        };
        let stays_whole = |pair: &Pair| {
            let [a, b] = pair.map(|row| row as usize);
            pile(a).size as usize <= PATCH.0
                || cell(a) == cell(b)
                // A hold's limit goes by its body's weight, so only those like their neighbours may have one.
                || bodies.inverse_mass[a] > UNEQUAL_MASSES * bodies.inverse_mass[b]
                || bodies.inverse_mass[b] > UNEQUAL_MASSES * bodies.inverse_mass[a]
                || bodies.material[a].restitution_with(&bodies.material[b]) > PATCH_RESTITUTION
        };
        let patches = roots(count, bonds.pairs().filter(stays_whole).chain(joined));
        // A pile that is calm all over waits as a whole, since sleepers would only be woken by the rest.
        let may_sleep = |pile: Summary| !pile.is_calm || pile.gain <= 0.0 && pile.is_at_rest();
        let of_patches = summaries(&patches, &is_calm, verdicts).into_iter().enumerate();
        let mut sleeps: Vec<bool> =
            of_patches.map(|(root, patch)| patch.is_at_rest() && may_sleep(pile(root))).collect();
        let is_exposed = |row: usize| sleeps[patches[row] as usize] && !pile(row).is_calm;
        for patch in near_motion((0..count).filter(|&row| is_exposed(row)), &patches, &is_calm, bonds) {
            sleeps[patch as usize] = false;
        }

        let is_small = |row: usize| pile(row).size as usize <= PATCH.0;
        let are_many = (0..count).filter(|&row| sleeps[row] && is_small(row)).count() > MOST_SMALL_PILES;
        let (mut found, mut by_cell) = (Self::default(), FxHashMap::default());
        for (row, patch) in patches.iter().map(|&patch| patch as usize).enumerate() {
            let next = found.count as u32;
            let island = match sleeps[patch] {
                false => None,
                true if patch < row => found.island_of[patch],
                true if are_many && is_small(row) => Some(*by_cell.entry(cell(row)).or_insert(next)),
                true => Some(next),
            };
            found.count += usize::from(island == Some(next));
            found.island_of.push(island);
        }
        found
    }
}

impl Bonds<'_> {
    /// The pairs of rows that touch, or nearly.
    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        self.broad.groups.iter().flat_map(|it| it.balls.pairs.iter().chain(&it.shapes.pairs)).copied()
    }
}

/// For each of `count` rows, the lowest row that it is connected with.
fn roots(count: usize, pairs: impl Iterator<Item = Pair>) -> Vec<u32> {
    let mut forest = Forest::new(count);
    pairs.for_each(|pair| forest.unite(pair));
    (0..count as u32).map(|row| forest.root(row) as u32).collect()
}

fn summaries(roots: &[u32], is_calm: &[bool], verdicts: &[Verdict]) -> Vec<Summary> {
    let mut summaries = vec![Summary { size: 0, is_calm: true, gain: 0.0, drift: 0.0 }; roots.len()];
    for ((&root, &is_calm), verdict) in roots.iter().zip(is_calm).zip(verdicts) {
        let all = &mut summaries[root as usize];
        *all = Summary {
            size: all.size + 1,
            is_calm: all.is_calm && is_calm,
            gain: all.gain + verdict.gain,
            drift: all.drift + verdict.drift,
        };
    }
    summaries
}

/// The patches of some rows that have a body that is not calm within their margin.
fn near_motion(
    rows: impl Iterator<Item = usize>,
    patches: &[u32],
    is_calm: &[bool],
    bonds: Bonds,
) -> Vec<u32> {
    let (bodies, mut areas) = (&bonds.store.dynamic, FxHashMap::<u32, Aabb>::default());
    for row in rows {
        let area = areas.entry(patches[row]).or_insert(Aabb::EMPTY);
        *area = area
            .union(Aabb::around(bodies.position(row), bodies.radius[row] + WAKE_MARGIN[1] * bonds.radius));
    }
    let (mut tree, mut near) = (Tree::default(), Vec::new());
    let areas: Vec<(u32, Aabb)> = areas.into_iter().collect();
    tree.rebuild(areas.iter().map(|entry| entry.1));
    for row in (0..is_calm.len()).filter(|&row| !is_calm[row] && bodies.is_solid(row)) {
        let first = near.len();
        near.extend(tree.overlapping(rim::influence(bodies, row, bonds.dt)));
        near[first..].iter().for_each(|&item| tree.remove(item, areas[item].1));
    }
    near.into_iter().map(|item| areas[item].0).collect()
}

#[derive(Default)]
struct Supports {
    joined: Vec<Pair>,
    /// The rows that rest on something still or hang from it, and those that something moves.
    supported: Vec<u32>,
    driven: Vec<u32>,
}

impl Supports {
    fn of(Bonds { store, solver, joints, rim, .. }: Bonds) -> Self {
        let is_still = |obstacles: &Table, row: usize| {
            obstacles.velocity(row) == Vec2::ZERO
                && obstacles.spin[row] == 0.0
                && obstacles.oscillation(row).is_none_or(|it| it.travel(1.0, 1.0) == 0.0)
        };
        let mut all = Self { supported: rim.holds(store).map(|hold| hold.row).collect(), ..Self::default() };
        for contact in solver.obstacle_contacts() {
            let [_, part] = contact.sides(&store.dynamic, &store.obstacles);
            let is_support = is_still(part.table, part.row) && part.material().surface_speed == 0.0;
            if is_support { &mut all.supported } else { &mut all.driven }.push(contact.rows[0]);
        }
        for (_, attached) in joints.arena.iter() {
            let places = || attached.bodies().map(|id| store.place(id));
            let mut rows = places().filter(|&place| store.is_awake(place)).map(|place| place.row as u32);
            let (Some(row), other) = (rows.next(), rows.next()) else { continue };
            let is_driven = attached.joint.is_running()
                || places()
                    .any(|place| place.home == Home::Obstacles && !is_still(&store.obstacles, place.row));
            all.driven.extend(is_driven.then_some(row));
            other.map_or_else(|| all.supported.push(row), |other| all.joined.push([row, other]));
        }
        all
    }
}
