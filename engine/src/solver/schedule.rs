//! The order in which passes visit strips, and which visits run at once.
//!
//! A pass has two phases. The first visits strips 0–1, 2–3 and so on, and solves the even groups.
//! The second visits strips 0, 1–2, 3–4 and so on, and solves the odd groups and then the contacts
//! with obstacles, so that a wall has the final say. Either phase covers each body once, so the work
//! on bodies before and after a pass rides along.
//!
//! A visit waits only for the two that overlap it in the phase before. So a thread can take a
//! segment of strips through *all* phases as a slanted wave, and load each strip into its cache
//! once a step. The wave leaves a wedge at each end of the segment, which is filled in afterwards,
//! phase by phase. Every order that respects the waits gives the same bits.
//!
//! ```text
//! phase 3   w w w . . . . . . w w w      w  in a wave
//! phase 2    w w w . . . . . w w w       .  in a wedge
//! phase 1   w w w w . . . . w w w w
//! phase 0    w w w w w . w w w w w
//!           ---segment-|-segment---
//! ```

use std::ops::Range;

use super::context::{Context, Pass};
use super::group::Group;
use super::window::{Motions, Window};
use crate::colouring::Strips;
use crate::parallel;

/// Something done to each body.
pub type BodyPass = fn(&mut Window, &Context);

/// One pass, with the work on bodies around it.
#[derive(Clone, Copy)]
pub struct Sweep<'a> {
    pub before: BodyPass,
    pub pass: Pass,
    pub after: BodyPass,
    pub context: Context<'a>,
}

/// Runs the sweeps in turn. `groups` has one for each strip, and then the far one.
pub fn run(sweeps: &[Sweep], strips: Strips, groups: &mut [Group], motions: &mut Motions) {
    let Some((far, groups)) = groups.split_last_mut() else { return };
    let mut world = Stretch { first: 0, length: strips.length(), groups, window: motions.window() };
    // The far group needs every strip to be between the same two phases, which rules out waves.
    let has_far = far.contact_count() + far.joint_count > 0;
    let segments = if has_far { Vec::new() } else { Segment::cut(strips.count(), 2 * sweeps.len()) };

    let mut rest = world.reborrow();
    let waves: Vec<_> =
        segments.iter().map(|segment| (segment, rest.split_off(segment.strips.len()))).collect();
    parallel::each(waves, |(segment, mut stretch)| {
        for (phase, seam) in segment.wave(2 * sweeps.len()) {
            stretch.reborrow().split_around(seam).visit(phase, sweeps);
        }
    });

    for phase in 0..2 * sweeps.len() {
        let (mut rest, is_done) =
            (world.reborrow(), |seam| segments.iter().any(|segment| segment.reaches(phase, seam)));
        let seams = ((phase + 1) % 2..=strips.count()).step_by(2).filter(|&seam| !is_done(seam));
        let visits: Vec<_> = seams.map(|seam| rest.split_around(seam)).collect();
        parallel::each(visits, |stretch| stretch.visit(phase, sweeps));
        if has_far && phase % 2 == 0 {
            let Sweep { pass, context, .. } = &sweeps[phase / 2];
            far.run(*pass, &mut world.window, context);
        }
    }
}

/// The strips that one wave runs over. A visit is named by its *seam*, the second of its strips.
struct Segment {
    strips: Range<usize>,
    ends_the_world: bool,
}

impl Segment {
    /// A segment for each thread, or none if the wedges would be most of the work.
    fn cut(strips: usize, phases: usize) -> Vec<Self> {
        let threads = if strips <= 2 { 1 } else { rayon::current_num_threads() };
        // Spare segments let a thread that is ahead take more, where their wedges cost little.
        let count = match strips / (phases * threads) {
            _ if threads == 1 => 1,
            0 => 0,
            room => threads * (room / 8).clamp(1, 4),
        };
        let edge = |index: usize| index * strips / count;
        (0..count)
            .map(|index| Self { strips: edge(index)..edge(index + 1), ends_the_world: index + 1 == count })
            .collect()
    }

    /// Whether a visit, and all that it waits for, lies within the segment.
    fn reaches(&self, phase: usize, seam: usize) -> bool {
        let Range { start, end } = self.strips;
        (start == 0 || seam > start + phase)
            && if self.ends_the_world { seam <= end } else { seam + phase < end }
    }

    /// The phases and seams of the visits that it reaches, in the order of the wave.
    fn wave(&self, phases: usize) -> impl Iterator<Item = (usize, usize)> {
        let fronts = (self.strips.start | 1..=self.strips.end + phases).step_by(2);
        let visits =
            fronts.flat_map(move |front| (0..phases.min(front + 1)).map(move |phase| (phase, front - phase)));
        visits.filter(|&(phase, seam)| self.reaches(phase, seam))
    }
}

/// Some consecutive strips: their groups and their bodies.
struct Stretch<'a> {
    first: usize,
    /// The rows in a strip.
    length: usize,
    groups: &'a mut [Group],
    window: Window<'a>,
}

impl<'a> Stretch<'a> {
    fn reborrow(&mut self) -> Stretch<'_> {
        Stretch { groups: self.groups, window: self.window.reborrow(), ..*self }
    }

    /// Takes up to `count` strips off the front.
    fn split_off(&mut self, count: usize) -> Stretch<'a> {
        let (first, count) = (self.first, count.min(self.groups.len()));
        self.first += count;
        let groups = self.groups.split_off_mut(..count).unwrap_or_default();
        Stretch { first, length: self.length, groups, window: self.window.split_off(count * self.length) }
    }

    /// Takes the strips on both sides of a seam, and drops those before them.
    fn split_around(&mut self, seam: usize) -> Stretch<'a> {
        self.split_off(seam.saturating_sub(1) - self.first);
        self.split_off(seam.min(1) + 1)
    }

    fn visit(mut self, phase: usize, sweeps: &[Sweep]) {
        let Sweep { before, pass, after, context } = &sweeps[phase / 2];
        if phase.is_multiple_of(2) {
            before(&mut self.window, context);
        }
        if self.first % 2 == phase % 2 {
            self.groups[0].run(*pass, &mut self.window, context);
        }
        if phase % 2 == 1 {
            let mut strips = self.window.reborrow();
            for group in self.groups.iter_mut().filter(|_| !pass.absorbs()) {
                group.obstacles.run(*pass, &mut strips.split_off(self.length), context);
            }
            after(&mut self.window, context);
        }
    }
}
