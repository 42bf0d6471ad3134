//! The constraints of one strip, or the far ones.

use super::balls::BallContacts;
use super::context::{Context, Pass};
use super::links::Links;
use super::manifolds::ManifoldContacts;
use super::mechanisms::Mechanisms;
use super::report::Solved;
use super::window::Window;
use crate::math::with_best_simd;
use crate::tuning::LOCAL_BOUNCE_PASSES;

#[derive(Clone, Debug, Default)]
pub struct Group {
    pub mechanisms: Mechanisms,
    pub links: Links,
    pub tethers: Links,
    pub balls: BallContacts,
    pub shapes: ManifoldContacts,
    pub obstacles: ManifoldContacts,
    /// Whether `shapes` and `obstacles` have the same contacts as in the last step.
    pub keeps_manifolds: bool,
    pub joint_count: usize,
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

    /// Runs all but the contacts with obstacles.
    pub fn run(&mut self, pass: Pass, window: &mut Window, context: &Context) {
        if self.joint_count > 0 {
            self.mechanisms.run(pass, window, context);
            self.links.run(pass, window, context);
            self.tethers.run(pass, window, context);
        }
        // One hit leads to the next. Follow them while the strip is in the cache.
        for _ in 0..LOCAL_BOUNCE_PASSES {
            let (balls, lent) = (&mut self.balls, &mut *window);
            let balls_bounced = with_best_simd!(level, [balls, lent], balls.run(level, pass, lent, context));
            if !(balls_bounced | self.shapes.run(pass, window, context)) {
                break;
            }
        }
    }
}
