//! The constraints of one strip, or those between two distant blocks of strips.

use educe::Educe;

use super::balls::BallContacts;
use super::context::{Context, Pass};
use super::holds::Hold;
use super::joints::JointGroup;
use super::manifolds::ManifoldContacts;
use super::report::Solved;
use super::window::{Window, replay, rewind, swap_gains};
use crate::math::{WIDTH, with_widest_simd};
use crate::pace::{Reading, Tally};
use crate::tuning::{ABSORB_BATCHES, ABSORB_PASSES, CALM_REVIEWS, LOCAL_BOUNCE_PASSES, PARTING_PASSES};

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Group {
    pub joints: JointGroup,
    pub balls: BallContacts,
    pub shapes: ManifoldContacts,
    pub obstacles: ManifoldContacts,
    pub holds: Vec<Hold>,
    /// Of a far group: the rows of its bodies, in order.
    pub far_rows: Vec<u32>,
    /// Whether its hard hits are absorbed in this slice.
    absorbs: bool,
    /// How many visits had bounced anything in its strips, when its own last one ended with nothing left to bounce.
    pub bounces_seen: Option<u32>,
}

impl Group {
    pub fn contact_count(&self) -> usize {
        self.balls.len + self.shapes.contacts.len() + self.obstacles.contacts.len()
    }

    pub fn can_bounce(&self) -> bool {
        self.balls.can_bounce || self.shapes.can_bounce || self.obstacles.can_bounce
    }

    pub fn solved(&self) -> impl Iterator<Item = Solved> {
        self.balls.solved().chain(self.shapes.solved()).chain(self.obstacles.solved())
    }

    pub fn tally(&self) -> Tally {
        self.balls.tally + self.shapes.tally + self.obstacles.tally
    }

    /// Adds the contacts and joints whose error is more than `least`. Their window starts at row `start`.
    pub fn read_loads(&self, start: usize, least: f32, readings: &mut Vec<Reading>) {
        self.balls.read_loads(least, readings);
        self.shapes.read_loads(least, readings);
        self.obstacles.read_loads(least, readings);
        self.joints.read_loads(start, least, readings);
    }

    /// Runs one pass over this group. Its contacts with obstacles run later, so that walls win.
    pub fn run(&mut self, pass: Pass, window: &mut Window, context: &Context) {
        if pass == Pass::Solve && context.elapsed == 0.0 {
            self.absorbs = self.has_hit_on_calm_body(window, context);
        }
        if self.absorbs && pass == Pass::Solve {
            // What the warm start adds is no hit, and to cancel it for one substep would store it up.
            rewind(window, context);
            self.repeat(Pass::Absorb, self.affordable_passes(ABSORB_PASSES[0]), window, context);
            replay(window, context);
        } else if self.absorbs && pass == Pass::Relax {
            swap_gains(window, context);
            self.repeat(Pass::Arrest, self.affordable_passes(ABSORB_PASSES[0]), window, context);
            swap_gains(window, context);
        }
        self.visit(pass, window, context);
        if pass == Pass::Relax && context.is_last {
            // In a crowd, each overlap waits for those outside it.
            let crowding =
                (self.balls.tally + self.shapes.tally).overlapping / window.velocities.len() as f32;
            self.repeat(Pass::Part, 1 + (PARTING_PASSES * crowding.min(1.0)) as usize, window, context);
        }
    }

    /// Bounces what is about to hit, obstacles included. One hit leads to the next, so it follows them while the
    /// strip is in the cache. Returns whether anything bounced, and whether more may be left.
    pub fn bounce(&mut self, window: &mut Window, context: &Context) -> [bool; 2] {
        let most = self.affordable_passes(LOCAL_BOUNCE_PASSES);
        let busy = self.repeat(Pass::Bounce, most, window, context);
        [busy > 0, busy == most]
    }

    /// A small group can afford many passes, which a body between two much heavier ones needs.
    fn affordable_passes(&self, least: usize) -> usize {
        let batches = (self.contact_count() + self.joints.len()).div_ceil(WIDTH).max(1);
        (ABSORB_BATCHES / batches).clamp(least, ABSORB_PASSES[1])
    }

    fn has_hit_on_calm_body(&self, window: &Window, context: &Context) -> bool {
        let (stirred, end) = (&context.bodies.stirred, window.start + window.velocities.len());
        let is_calm = |stirred: &u8| *stirred < CALM_REVIEWS;
        let mut hit_rows =
            self.balls.hit_rows().chain(self.shapes.hit_rows()).chain(self.obstacles.hit_rows());
        let all = stirred.values_in(window.start..end.min(context.bodies.len()));
        // A look at all the bodies is quicker than one at the hits, unless the window is nearly empty.
        (all.len() > 64 * self.contact_count() || all.iter().copied().min().as_ref().is_some_and(is_calm))
            && hit_rows.any(|row| is_calm(&stirred[window.start + row as usize]))
    }

    /// Repeats a pass until it has no more to do. Returns how many of the `most` repeats had any.
    fn repeat(&mut self, pass: Pass, most: usize, window: &mut Window, context: &Context) -> usize {
        let mut goes_on = || {
            self.visit(pass, window, context)
                | (pass != Pass::Part && self.obstacles.run(pass, window, context))
        };
        (0..most).take_while(|_| goes_on()).count()
    }

    /// Returns whether the pass may have more to do.
    fn visit(&mut self, pass: Pass, window: &mut Window, context: &Context) -> bool {
        let goes_on = self.joints.run(pass, window, context);
        let (balls, lent) = (&mut self.balls, &mut *window);
        goes_on
            | (balls.len > 0
                && with_widest_simd!(level, [balls, lent], balls.run(level, pass, lent, context)))
            | self.shapes.run(pass, window, context)
    }
}
