//! Colours each group's constraints, and deals them into the batches that the passes run.

use rayon::prelude::*;

use super::direct::{Direct, Mechanism, Search};
use super::group::Group;
use super::joints::{Connection, Dealer};
use super::ledger::Past;
use super::memory::Entries;
use super::{Context, Solved, Solver};
use crate::bodies::Store;
use crate::broad::BroadPhase;
use crate::colouring::{Palette, Strips};
use crate::joints::Joints;
use crate::math::{Scratch, ToScratch, with_best_simd};
use crate::narrow::NarrowPhase;
use crate::{buffer, parallel};

impl Solver {
    /// Deals this slice's contacts into batches. A group's batches stay if its pairs did.
    /// It takes the narrow phase's lists, and leaves the last slice's there to be filled again.
    pub fn pack(&mut self, broad: &BroadPhase, narrow: &mut NarrowPhase, context: &Context) {
        let afresh = broad.sorted || self.groups.is_empty();
        self.remember(afresh, broad, narrow);
        self.remember_rolling(afresh, broad);
        if context.slice.resumes {
            self.record_parted(afresh, broad);
        } else {
            self.ledger.clear();
            self.restored.clear();
        }
        self.strips = broad.strips;
        self.groups.resize_with(broad.groups.len(), Group::default);
        buffer::fit(&mut self.ids, self.strips.rows);
        let far = self.strips.groups() - self.strips.count();
        let ids = self
            .ids
            .par_chunks_mut(self.strips.length())
            .chain((0..far).into_par_iter().map(|_| &mut [][..]));
        let groups = (&mut self.groups, &broad.groups, &mut narrow.groups, ids).into_par_iter().enumerate();
        parallel::each_group(self.strips.count(), groups, |(index, (group, pairs, contacts, ids))| {
            let window = self.strips.window(index);
            if afresh || pairs.balls.changed {
                ids.copy_from_slice(&context.bodies.id[window.start..][..ids.len()]);
            }
            if afresh || pairs.balls.changed {
                let sources = (context.bodies, &self.ball_memory, &self.rolling_memory);
                Palette::lend(|palette| {
                    group.balls.pack(&pairs.balls.pairs, window.clone(), palette, sources)
                });
            }
            if !contacts.bodies.are_resumed {
                std::mem::swap(&mut group.shapes.gaps.shifts, &mut contacts.anchors.shifts);
            }
            let shifts = if contacts.anchors.ground.is_some() { &group.shapes.gaps.shifts[..] } else { &[] };
            shifts.clone_into(&mut group.obstacles.gaps.shifts);
            group.shapes.pack(
                (&mut contacts.bodies, false),
                window.clone(),
                (context, &self.manifold_memory),
            );
            group.obstacles.pack((&mut contacts.obstacles, true), window, (context, &self.manifold_memory));
        });
        self.ball_memory.unfiled.all.clear();
        self.rolling_memory.unfiled.all.clear();
        self.manifold_memory.unfiled.all.clear();
    }

    /// Chooses what is solved directly, and deals the other awake joints into batches, after [`pack`](Self::pack).
    /// It deals all of them after a sort, and otherwise those that share a group with a renewed row.
    /// Returns the rows whose contacts proved too many for the direct solve.
    pub fn pack_joints(
        &mut self,
        broad: &BroadPhase,
        joints: &mut Joints,
        store: &Store,
        context: &Context,
    ) -> Scratch<u32> {
        let strips = self.strips;
        let (mut found, too_wide) = Search::new(&self.groups, strips, store).run(joints);
        let renewed = self.switch_to(&found, &broad.renewed);
        Direct::pack_all(&mut self.direct, &mut found, strips, (joints, context));
        let dealer = Dealer { joints, store, strips, direct: &self.direct_joints };
        let changed = if broad.sorted || self.connections.is_empty() {
            dealer.deal(&mut self.connections);
            Scratch::filled(true, strips.groups())
        } else if renewed.is_empty() {
            return too_wide;
        } else {
            dealer.renew(&renewed, &mut self.connections)
        };
        let groups = self.groups.iter_mut().zip(&self.connections).enumerate();
        let outdated = groups.filter(|(index, (group, connections))| {
            changed[*index] && group.joints.len() + connections.len() > 0
        });
        parallel::each(&mut *outdated.scratch(), |(index, (group, connections))| {
            group.joints.pack(connections, strips.window(*index), (joints, context));
        });
        too_wide
    }

    /// Notes which joints are solved directly. Returns the `renewed` rows, and those of the joints that
    /// have come or gone, in order.
    fn switch_to(&mut self, mechanisms: &[Mechanism], renewed: &[u32]) -> Scratch<u32> {
        let before = self.direct_joints.drain(..).scratch();
        self.direct_joints.extend(mechanisms.iter().flat_map(|it| it.iter()).filter_map(|it| it.joint()));
        self.direct_joints.sort_unstable_by_key(|it| it.slot);
        let mut rows = renewed.iter().copied().scratch();
        for (one, other) in [(&*before, &self.direct_joints), (&self.direct_joints, &*before)] {
            let switched =
                one.iter().filter(|it| other.binary_search_by_key(&it.slot, |it| it.slot).is_err());
            rows.extend(switched.flat_map(Connection::rows).filter(|&row| (row as usize) < self.strips.rows));
        }
        rows.sort_unstable();
        rows.dedup();
        rows
    }

    /// Makes the next slice deal all joints again.
    pub fn forget_joints(&mut self) {
        self.connections.clear();
    }

    /// Lists the bodies of each far group, after [`pack_joints`](Self::pack_joints).
    pub fn list_far_rows(&mut self, broad: &BroadPhase) {
        let mut busy = Scratch::new();
        for (index, (group, pairs)) in self.groups.iter_mut().zip(&broad.groups).enumerate() {
            group.far_rows.clear();
            if index >= self.strips.count() && group.contact_count() + group.joints.len() > 0 {
                busy.push((
                    &mut group.far_rows,
                    (&pairs.balls.pairs, &group.shapes.contacts),
                    self.connections.get(index),
                ));
            }
        }
        parallel::each(&mut *busy, |(rows, (balls, shapes), connections)| {
            rows.extend(balls.iter().chain(shapes.iter().map(|contact| &contact.rows)).flatten());
            rows.extend(connections.iter().flat_map(|it| it.rows()));
            rows.sort_unstable();
            rows.dedup();
        });
    }

    /// Moves to the ledger what the batches that will be dealt again would forget of this step.
    fn record_parted(&mut self, afresh: bool, broad: &BroadPhase) {
        let Self { groups, ids, ledger, .. } = self;
        ledger.append(ids.len(), |entries| {
            let groups = groups.par_iter().enumerate();
            parallel::gather_groups(broad.strips.count(), groups, entries, |(index, group), parted| {
                let past = |contact: Solved| Past { bodies: contact.bodies(ids), contact };
                if afresh || broad.groups[index].balls.changed {
                    parted.extend(group.balls.parted().map(past));
                }
                for list in [&group.shapes, &group.obstacles].into_iter().filter(|list| !list.are_kept) {
                    parted.extend(list.parted().map(past));
                }
            });
        });
    }

    /// Stores the impulses of the batches that will be dealt again.
    fn remember(&mut self, afresh: bool, broad: &BroadPhase, narrow: &NarrowPhase) {
        let strips = self.strips;
        let groups = &mut self.groups[..strips.count()];
        let keep_if_alike = |index: usize, group: &mut Group| {
            let found = narrow.groups.get(index).filter(|_| !afresh);
            group.shapes.keep_if_alike(found.map(|it| &it.bodies));
            group.obstacles.keep_if_alike(found.map(|it| &it.obstacles));
        };
        let repacks = |index: usize| afresh || broad.groups[index].balls.changed;
        let ball_rooms =
            groups.iter().enumerate().map(|(index, it)| usize::from(repacks(index)) * it.balls.len);
        let manifold_rooms = groups.iter().map(|it| it.shapes.contacts.len() + it.obstacles.contacts.len());
        let (mut balls, mut manifolds) = (
            self.ball_memory.partitions(strips, ball_rooms),
            self.manifold_memory.partitions(strips, manifold_rooms),
        );
        parallel::each(
            (groups, &mut *balls, &mut *manifolds).into_par_iter().enumerate(),
            |(index, (group, balls, manifolds))| {
                with_best_simd!(_, [balls], balls.fill(group.balls.impulses()));
                keep_if_alike(index, group);
                let lists = [&group.shapes, &group.obstacles]
                    .map(|it| it.impulses().take(if it.are_kept { 0 } else { usize::MAX }));
                let [shapes, obstacles] = lists;
                with_best_simd!(_, [manifolds, shapes, obstacles], manifolds.fill(shapes.chain(obstacles)));
            },
        );
        drop((balls, manifolds));
        for (index, far) in self.groups.iter_mut().enumerate().skip(strips.count()) {
            keep_if_alike(index, far);
            self.ball_memory.unfiled.all.extend(far.balls.loads());
            if !far.shapes.are_kept {
                self.manifold_memory.unfiled.all.extend(far.shapes.impulses().flat_map(Entries::each));
            }
        }
        self.ball_memory.unfiled.index();
        self.manifold_memory.unfiled.index();
    }

    /// The same for the impulses against rolling between balls. They take no room unless there are any.
    fn remember_rolling(&mut self, afresh: bool, broad: &BroadPhase) {
        let (near, far) = self.groups.split_at(self.strips.count());
        let room = |(index, group): (usize, &Group)| {
            usize::from(group.balls.resists_rolling() && (afresh || broad.groups[index].balls.changed))
                * group.balls.len
        };
        let rooms = near.iter().enumerate().map(room);
        if rooms.clone().any(|room| room > 0) {
            let mut partitions = self.rolling_memory.partitions(self.strips, rooms);
            parallel::each((near, &mut *partitions).into_par_iter(), |(group, partition)| {
                partition.fill(group.balls.rolling_impulses());
            });
        } else {
            self.rolling_memory.partitions(Strips::default(), std::iter::empty());
        }
        self.rolling_memory
            .unfiled
            .all
            .extend(far.iter().flat_map(|it| it.balls.rolling_impulses()).flat_map(Entries::each));
        self.rolling_memory.unfiled.index();
    }
}
