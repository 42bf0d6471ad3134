//! The review: every few steps, each cluster is given the stiffness that its own load calls for.
//!
//! A *cluster* is a set of bodies that contacts and joints connect. The tolerance is a mean over it. Its
//! bodies drift towards the new stiffness at a speed that is lost in what they do anyway, since a pile
//! rises as it stiffens. The review also notes each cluster's build, and whether it is being stirred.

use glam::Vec2;

use super::cluster::{Cluster, Loads, Pacing};
use super::stiffness::stiffness_of;
use super::{Reading, Slice, Source, tangles};
use crate::bodies::{Build, Retuning, Store, Table, Tangle};
use crate::math::{Forest, Scratch, ToScratch};
use crate::settings::Settings;
use crate::tuning::{
    CALM_REVIEWS, CROWD, CRUSHED, FLUSH, PEAK_OVERLAP, RATTLE_STEPS, REVIEW_SUBSTEPS, TOLERANCE_AIM,
};

/// When a zone's next review is due.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct ReviewClock {
    /// The substeps since the last one, and those between two.
    waited: u32,
    interval: u32,
    /// The zone's summed sag at the last one.
    sag: f32,
    is_postponed: bool,
}

impl ReviewClock {
    /// Spares the next slice a review, as it has much else to do.
    pub fn postpone(&mut self) {
        self.is_postponed = true;
    }

    /// Reviews follow each other quickly while the load changes. After that, each waits twice as long as the last.
    /// A zone that `is_in_doubt` waits less: it may be jammed, or have new bodies in a column that is about to buckle.
    pub fn is_due(&mut self, slice: &Slice, sag: f32, is_in_doubt: bool, tolerance: f32) -> bool {
        self.waited = self.waited.saturating_add(slice.substeps);
        if is_in_doubt {
            self.interval = self.interval.min(REVIEW_SUBSTEPS / 4);
        }
        let has_changed = sag.max(self.sag) > 1.5 * sag.min(self.sag) + 4.0 * tolerance;
        let is_due = !std::mem::take(&mut self.is_postponed) && (has_changed || self.waited >= self.interval);
        if is_due {
            let interval =
                if has_changed { self.waited } else { self.interval.saturating_mul(2).max(slice.substeps) };
            *self = Self { waited: 0, interval: interval.min(REVIEW_SUBSTEPS), sag, is_postponed: false };
        }
        is_due
    }
}

/// What the review learns of one body.
#[derive(Clone, Copy, Debug, Default)]
struct Member {
    /// Sums over its contacts.
    overlap: f32,
    load: f32,
    /// The worst of its contacts and joints.
    crush: f32,
    /// Whether it touches anything, or has a joint.
    is_attached: bool,
}

impl Member {
    fn note(&mut self, reading: &Reading, loads: Loads) {
        self.crush = self.crush.max(reading.crush());
        self.is_attached = true;
        if reading.source == Source::Contact {
            (self.overlap, self.load) = (self.overlap + loads.error, self.load + loads.load);
        }
    }
}

/// What a cluster's bodies should do.
struct Verdict {
    /// A body below the least stiffness goes to the aim, and one above the most goes to that.
    least: f32,
    aim: f32,
    most: f32,
    /// The cluster's [mean](Loads::stiffness).
    stiffness: f32,
    /// A body that is stiffer than this stands out, and may soften at once, as one does that has landed last on a heap.
    outlier: f32,
    /// What keeps a rising load from pressing it further, or zero.
    holding: f32,
    pacing: Pacing,
    build: Build,
    is_mesh: bool,
}

/// What a review reads.
pub struct Review<'a> {
    /// What its acceleration gives a row in a step.
    pub speed_per_step: &'a dyn Fn(usize) -> f32,
    pub slice: &'a Slice,
    pub settings: &'a Settings,
}

impl Review<'_> {
    /// `read` hands over every contact and joint, and `held` are the rows beside sleepers.
    /// Returns the most stiffness that any cluster calls for, and the most that any is [squeezed](Cluster::squeeze).
    pub fn run(
        &self,
        store: &mut Store,
        read: impl Fn(&mut dyn FnMut(&[Reading])),
        held: impl Iterator<Item = u32>,
    ) -> (f32, f32) {
        let (bodies, awake) = (&mut store.dynamic, store.awake);
        let (mut forest, mut is_alone) = (Forest::new(awake), Scratch::filled(true, awake));
        read(&mut |readings| {
            for &Reading { rows, .. } in readings {
                forest.unite(rows);
                rows.into_iter().for_each(|row| is_alone[row as usize] = false);
            }
        });
        // Pressure connects the particles of fluid.
        let mut wet =
            (0..awake as u32).filter(|&row| !is_alone[row as usize] && bodies.fluid[row as usize].is_some());
        if let Some(first) = wet.next() {
            wet.for_each(|row| forest.unite([first, row]));
        }
        // Bodies on their own, as in a gas, all count as the first cluster, which has no load.
        let (cluster_of, count) = forest.numbered(&is_alone);
        let (mut clusters, mut members) =
            (Scratch::filled(Cluster::default(), count), Scratch::filled(Member::default(), awake));
        read(&mut |readings| {
            for reading in readings {
                let loads = Loads::of(*reading, bodies);
                if reading.source != Source::Cohesion {
                    clusters[cluster_of[reading.rows[0] as usize] as usize]
                        .add_constraint(reading, loads, bodies);
                }
                if reading.error > -FLUSH {
                    reading.rows.iter().for_each(|&row| members[row as usize].note(reading, loads));
                }
            }
        });
        held.for_each(|row| clusters[cluster_of[row as usize] as usize].is_held = true);
        for (row, &cluster) in cluster_of.iter().enumerate().filter(|it| *it.1 > 0) {
            clusters[cluster as usize].add_body(bodies, row, (self.speed_per_step)(row));
        }

        // What flies under a force keeps the usual substeps for the sake of its path.
        let (least, usual) = (self.slice.least_substeps, self.settings.usual_substeps());
        let is_in_heap = |row: usize| clusters[cluster_of[row] as usize].is_heap();
        let has_flight = (2..usual).contains(&least) && self.has_flight(bodies, awake, is_in_heap);
        let fewest = |cluster: &Cluster| if has_flight && !cluster.is_heap() { usual } else { least };
        let verdicts = clusters.iter().map(|cluster| self.judge(cluster, fewest(cluster))).scratch();
        for (row, (&index, member)) in cluster_of.iter().zip(&*members).enumerate() {
            let (cluster, verdict) = (&clusters[index as usize], &verdicts[index as usize]);
            let stirred = match member.is_attached {
                true if cluster.is_calm() => 0,
                true => bodies.stirred[row].saturating_add(u8::from(cluster.hits > 0)).min(CALM_REVIEWS),
                false if bodies.velocity(row) == Vec2::ZERO => 0,
                false => CALM_REVIEWS,
            };
            bodies.stirred.set(row, stirred);
            let can_buckle = verdict.build != Build::Slender || bodies.is_shaped(row);
            bodies.build.set(row, if can_buckle { verdict.build } else { Build::Small });
            if bodies.tangle[row] != Tangle::Tangled {
                let is_near = cluster.has_tangle() && tangles::can_last(bodies, row);
                bodies.tangle.set(row, if is_near { Tangle::Near } else { Tangle::Clear });
            }
            self.retune(verdict, member, bodies, row);
        }
        bodies.compact_bearings();
        (
            verdicts.iter().map(|it| it.least).fold(0.0, f32::max),
            clusters.iter().map(Cluster::squeeze).fold(0.0, f32::max),
        )
    }

    /// Whether the bodies outside the heaps are more than a few, or any is faster than one that rattles in a gap.
    fn has_flight(&self, bodies: &Table, awake: usize, is_in_heap: impl Fn(usize) -> bool) -> bool {
        let is_fast = |row: usize| bodies.velocity(row).length() > RATTLE_STEPS * (self.speed_per_step)(row);
        let mut outside = (0..awake).filter(|&row| !is_in_heap(row)).enumerate();
        outside.any(|(count, row)| count >= awake / CROWD || is_fast(row))
    }

    /// No body is made softer than the `fewest` substeps allow.
    fn judge(&self, cluster: &Cluster, fewest: u32) -> Verdict {
        let (tolerance, step, loads) = (self.settings.tolerance, self.slice.step, cluster.loads());
        // The mean of few contacts jumps as they open and close, and a hit among them soon passes.
        let doubt = 1.0 + 4.0 / (cluster.constraints as f32).max(16.0).sqrt();
        let passing = 1.0 + PEAK_OVERLAP * cluster.hits as f32 / cluster.constraints.max(1) as f32;
        let (needed, error) = (loads.lasting_load() / tolerance / passing, loads.mean_error());
        let needed = needed.max(cluster.uncrushing_stiffness().min(2.0 * needed));
        let held_error = error.max(PEAK_OVERLAP * tolerance);
        let rounded_up = |stiffness: f32| self.rounded_up(stiffness).max(stiffness_of(step / fewest as f32));
        Verdict {
            least: rounded_up(needed * 1.02),
            aim: rounded_up(needed / TOLERANCE_AIM),
            most: rounded_up((needed / TOLERANCE_AIM * doubt).max(if error > tolerance {
                loads.stiffness()
            } else {
                0.0
            })),
            stiffness: loads.stiffness(),
            outlier: loads.stiffness() * if cluster.is_still() { 1.6 } else { 1.2 },
            holding: if error > tolerance { loads.stiffness() * loads.mean_sag() / held_error } else { 0.0 },
            pacing: cluster.pacing(error > tolerance, step),
            build: cluster.build(step),
            is_mesh: cluster.is_mesh(),
        }
    }

    fn retune(&self, verdict: &Verdict, member: &Member, bodies: &mut Table, row: usize) {
        let mut now = bodies.stiffness[row];
        let is_settled = now == verdict.least && now == verdict.most && verdict.holding <= now;
        if is_settled || bodies.tangle[row] == Tangle::Tangled {
            return bodies.retuning.set(row, Retuning::default());
        }
        // A body may take at once the stiffness that carries its load at its present overlap: no force changes.
        let limit = stiffness_of(self.slice.step / self.settings.max_substeps as f32);
        if member.overlap > 0.0 {
            now = verdict.holding.min(member.load / member.overlap).min(limit).max(now);
        }
        let within_bounds = self
            .rounded_down(now)
            .max(if verdict.holding > 0.0 { now } else { 0.0 })
            .max(verdict.least)
            .min(verdict.most);
        let uncrushed = self.rounded_up(now * member.crush / (0.8 * CRUSHED)).min(now);
        let goal = if now < verdict.least { verdict.aim } else { within_bounds }.max(uncrushed).min(limit);
        // So may one that has no load. One whose crush has passed may fall to its neighbours', which lowers no pile.
        if !verdict.is_mesh && (verdict.stiffness == 0.0 || goal < now && now > verdict.outlier) {
            now = goal.max(verdict.stiffness);
        }
        let rate = verdict.pacing.rate(bodies.velocity(row).length(), goal > now);
        bodies.stiffness.set(row, now);
        bodies
            .retuning
            .set(row, if goal != now && rate > 0.0 { Retuning { goal, rate } } else { Retuning::default() });
    }

    /// The stiffness of the fewest substeps in a step that give at least this much. What is paid for is used.
    fn rounded_up(&self, stiffness: f32) -> f32 {
        let substeps = (self.slice.step * stiffness.sqrt() - 1e-3).ceil();
        stiffness_of(self.slice.step / substeps.max(self.slice.least_substeps as f32).min(1e6))
    }

    /// Likewise of the most that give no more. A stiffening that is under way is so called off, if it can be.
    fn rounded_down(&self, stiffness: f32) -> f32 {
        stiffness_of(self.slice.step / (self.slice.step * stiffness.sqrt() + 1e-3).floor())
    }
}
