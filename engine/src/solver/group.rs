//! The constraints of one strip, or those between two distant blocks of strips.

use super::balls::BallContacts;
use super::context::{Context, Pass};
use super::holds::Hold;
use super::joints::JointGroup;
use super::manifolds::ManifoldContacts;
use super::report::Solved;
use super::window::Window;
use crate::colouring::Strips;
use crate::math::{WIDTH, with_widest_simd};
use crate::pace::Tally;
use crate::tuning::{ABSORB_BATCHES, ABSORB_PASSES, LOCAL_BOUNCE_PASSES, PARTING_PASSES};

#[derive(Clone, Debug, Default)]
pub struct Group {
    pub joints: JointGroup,
    pub balls: BallContacts,
    pub shapes: ManifoldContacts,
    pub obstacles: ManifoldContacts,
    pub holds: Vec<Hold>,
    /// Whether `shapes` and `obstacles` have the same contacts as in the last slice.
    pub keeps_manifolds: bool,
    /// Of a far group: the rows of its bodies, in order.
    pub far_rows: Vec<u32>,
}

impl Group {
    pub fn contact_count(&self) -> usize {
        self.balls.len + self.shapes.contacts.len() + self.obstacles.contacts.len()
    }

    /// The far rows in each strip that has any.
    pub fn far_rows_by(&self, strips: Strips) -> impl Iterator<Item = (usize, &[u32])> {
        self.far_rows
            .chunk_by(move |&a, &b| strips.of(a) == strips.of(b))
            .map(move |rows| (strips.of(rows[0]), rows))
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

    /// Runs all but the last word of the contacts with obstacles.
    pub fn run(&mut self, pass: Pass, window: &mut Window, context: &Context) {
        // One hit leads to the next. Follow them while the strip is in the cache.
        let repeats = match pass {
            Pass::Bounce => LOCAL_BOUNCE_PASSES,
            Pass::Absorb | Pass::Arrest if self.tally().hits == 0.0 => 0,
            Pass::Absorb | Pass::Arrest => {
                let batches = (self.contact_count() / WIDTH + self.joints.work()).max(1);
                (ABSORB_BATCHES / batches).clamp(ABSORB_PASSES[0], ABSORB_PASSES[1])
            }
            // In a crowd, each overlap waits for those outside it.
            Pass::Part => {
                let crowding =
                    (self.balls.tally + self.shapes.tally).overlapping / window.velocities.len() as f32;
                1 + (PARTING_PASSES * crowding.min(1.0)) as usize
            }
            _ => 1,
        };
        for _ in 0..repeats {
            let mut goes_on = self.joints.run_lanes(pass, window, context);
            let (balls, lent) = (&mut self.balls, &mut *window);
            goes_on |= balls.len > 0
                && with_widest_simd!(level, [balls, lent], balls.run(level, pass, lent, context));
            goes_on |= self.shapes.run(pass, window, context);
            goes_on |= self.joints.finish(pass, window, context);
            if pass.absorbs() || pass == Pass::Bounce && goes_on {
                goes_on |= self.obstacles.run(pass, window, context);
            }
            if !goes_on {
                break;
            }
        }
        if pass == Pass::Relax && context.is_last {
            self.run(Pass::Part, window, context);
        }
    }
}
