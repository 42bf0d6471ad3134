//! Flocks: clumps that are joined, or may meet within a step. Flocks of like needs form a group.

use super::clumps::{Clump, Stride};
use crate::bodies::Store;
use crate::joints::Joints;
use crate::math::{Forest, Tree};

/// A flock with this share of the awake bodies is a group of its own.
const LARGE_SHARE: f32 = 1.0 / 8.0;

/// A small flock is hasty if a body of it travels so many radii in a step.
const HASTY: f32 = 0.5;

/// How often a flock's speed is passed on to those that it reaches, and how many meetings a clump
/// may have on average. Past either, all is one flock.
const MAX_ROUNDS: usize = 4;
const MAX_MEETINGS: usize = 64;

/// The groups that any small flocks go to. Each large one comes after these.
const CALM_GROUP: u8 = 0;
const HASTY_GROUP: u8 = 1;
const WET_GROUP: u8 = 2;

/// The group of each awake row.
pub fn groups(clumps: &[Clump], store: &Store, joints: &Joints, stride: Stride) -> Vec<u8> {
    let mut forest = Forest::new(clumps.len());
    let clump_of = |row: usize| clumps.partition_point(|clump| clump.rows.end <= row) as u32;
    for (_, attached) in joints.arena.iter() {
        let mut places = attached.bodies().map(|id| store.place(id)).filter(|&place| store.is_awake(place));
        if let Some((one, other)) = places.next().zip(places.next()) {
            forest.unite([clump_of(one.row), clump_of(other.row)]);
        }
    }
    let Some(flocks) = unite_meeting(clumps, &mut forest, stride) else {
        return vec![CALM_GROUP; store.awake];
    };

    let is_large = |rows: usize| rows as f32 >= LARGE_SHARE * store.awake as f32;
    let (mut group_of, mut last_group, mut calm_rows) = (vec![CALM_GROUP; clumps.len()], WET_GROUP, 0);
    for (root, flock) in flocks.iter().enumerate().filter(|&(index, _)| forest.root(index as u32) == index) {
        if flock.is_wet {
            group_of[root] = WET_GROUP;
        } else if is_large(flock.rows.len()) {
            last_group += 1;
            group_of[root] = last_group;
        } else if flock.haste * stride.dt > HASTY {
            group_of[root] = HASTY_GROUP;
        } else {
            calm_rows += flock.rows.len();
        }
    }
    // A few strays are not worth a zone, and would keep leaving and joining a pile.
    let strays = if last_group > WET_GROUP && !is_large(calm_rows) { last_group } else { CALM_GROUP };
    let rows = clumps.iter().zip(0..).flat_map(|(clump, index)| {
        let group = group_of[forest.root(index)];
        std::iter::repeat_n(if group == CALM_GROUP { strays } else { group }, clump.rows.len())
    });
    rows.collect()
}

/// Unites the clumps that may meet. Returns each flock as one clump, at the index of its root.
fn unite_meeting(clumps: &[Clump], forest: &mut Forest, stride: Stride) -> Option<Vec<Clump>> {
    let (mut tree, mut speeds) = (Tree::default(), clumps.iter().map(|it| it.speed).collect::<Vec<_>>());
    for _ in 0..MAX_ROUNDS {
        let areas =
            || clumps.iter().zip(&speeds).map(|(clump, &speed)| clump.area.grown(stride.travel(speed)));
        tree.rebuild(areas());
        let mut room = MAX_MEETINGS * (clumps.len() + MAX_MEETINGS);
        for (area, index) in areas().zip(0..) {
            for other in stride.meeting(&tree, area) {
                room = room.checked_sub(1)?;
                forest.unite([index, other as u32]);
            }
        }
        let mut flocks = clumps.to_vec();
        let roots: Vec<usize> = (0..clumps.len() as u32).map(|index| forest.root(index)).collect();
        for (clump, (index, &root)) in clumps.iter().zip(roots.iter().enumerate()) {
            if root != index {
                flocks[root].absorb(clump);
            }
        }
        // A hit runs through all that touches, so any body may leave as fast as its flock's fastest.
        let passed_on: Vec<f32> = roots.iter().map(|&root| flocks[root].speed).collect();
        if passed_on == speeds || roots.iter().all(|&root| root == 0) {
            return Some(flocks);
        }
        speeds = passed_on;
    }
    None
}
