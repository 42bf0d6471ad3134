//! The order in which a pass visits constraints, and which of them run at once.

use rayon::prelude::*;

use super::balls::BallContacts;
use super::context::{Context, Pass};
use super::links::Links;
use super::manifolds::ManifoldContacts;
use super::mechanisms::Mechanisms;
use super::report::Solved;
use super::window::{Motions, Window};
use crate::colouring::{Palette, Strips};
use crate::tuning::LOCAL_BOUNCE_PASSES;

/// The constraints of one strip, or the far ones.
#[derive(Clone, Debug, Default)]
pub struct Group {
    pub mechanisms: Mechanisms,
    pub links: Links,
    pub tethers: Links,
    pub balls: BallContacts,
    pub shapes: ManifoldContacts,
    pub obstacles: ManifoldContacts,
    pub palette: Palette,
}

impl Group {
    pub fn solved(&self) -> impl Iterator<Item = Solved> {
        self.balls.solved().chain(self.shapes.solved()).chain(self.obstacles.solved())
    }

    /// Runs the constraints between bodies. Returns whether any bounced, or can.
    fn run(&mut self, pass: Pass, window: &mut Window, context: &Context) -> bool {
        self.mechanisms.run(pass, window, context);
        self.links.run(pass, window, context);
        self.tethers.run(pass, window, context);
        let mut once = || self.balls.run(pass, window, context) | self.shapes.run(pass, window, context);
        let bounced = once();
        if bounced && pass == Pass::Bounce {
            // One hit leads to the next. Follow them while the strip is in the cache.
            (1..LOCAL_BOUNCE_PASSES).all(|_| once());
        }
        bounced
    }
}

/// Something done to each body, on the way into a pass or out of it.
pub type BodyPass<'a> = &'a (dyn Fn(&mut Window, &Context) + Sync);

pub struct Schedule<'a> {
    pub strips: Strips,
    /// One for each strip, and then the far one.
    pub groups: &'a mut [Group],
    pub motions: &'a mut Motions,
}

impl Schedule<'_> {
    /// Visits the even strips, the far group, the odd strips and last the obstacles, so that a wall
    /// has the final say. Either phase covers every body once, so the work on bodies `before` and
    /// `after` rides along while they are in the cache. Returns whether anything bounced, or can.
    pub fn run(&mut self, before: BodyPass, pass: Pass, after: BodyPass, context: &Context) -> bool {
        let length = self.strips.length();
        let even = self.phase(2, |groups, mut window| {
            before(&mut window, context);
            groups[0].run(pass, &mut window, context)
        });
        let far = self.groups[self.strips.far()].run(pass, &mut self.motions.window(), context);
        let odd = self.phase(1, |groups, mut window| {
            let mut bounced = window.start > 0 && groups[0].run(pass, &mut window, context);
            let mut strips = window.reborrow();
            for group in groups {
                bounced |= group.obstacles.run(pass, &mut strips.split_off(length), context);
            }
            after(&mut window, context);
            bounced
        });
        even | far | odd
    }

    /// Runs a task for the `first` strips, and for each two after them, all in parallel.
    fn phase(&mut self, first: usize, task: impl Fn(&mut [Group], Window) -> bool + Sync) -> bool {
        let (head, tail) = self.groups[..self.strips.far()].split_at_mut(first.min(self.strips.far()));
        let (mut rest, length) = (self.motions.window(), self.strips.length());
        let groups = std::iter::once(head).chain(tail.chunks_mut(2));
        let tasks: Vec<_> = groups.map(|groups| (rest.split_off(groups.len() * length), groups)).collect();
        tasks.into_par_iter().map(|(window, groups)| task(groups, window)).reduce(|| false, |a, b| a | b)
    }
}
