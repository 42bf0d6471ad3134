//! Locks on x or y, and caps on speed.
//!
//! Lanes know one inverse mass for each body. So a lock acts after them as a wall would, and is warm started through the
//! body's gain as they are. Only a bounce, which is over at once, and the direct solve allow for it beforehand.

use glam::Vec2;

use super::batches::{Batches, Paired};
use super::context::Context;
use super::sides::Both;
use super::window::Window;
use crate::bodies::Store;
use crate::math::{Scratch, ToScratch, Vec2s, Vector};

/// The awake rows that have a lock or a cap, in order.
pub fn restrained_rows(store: &Store) -> Scratch<u32> {
    let rows = 0..if store.has_restraints { store.awake as u32 } else { 0 };
    rows.filter(|&row| store.dynamic.motion[row as usize].is_restrained()).scratch()
}

/// Holds the bodies of a window to their locks and caps.
pub fn restrain(window: &mut Window, context: &Context) {
    let first = context.restrained.partition_point(|&row| (row as usize) < window.start);
    for &row in &context.restrained[first..] {
        let (motion, row) = (&context.bodies.motion[row as usize], row as usize - window.start);
        let Some(velocity) = window.velocities.get_mut(row) else { break };
        let (free, allowed) = (velocity.linear * motion.free_axes(), motion.allowed(velocity.linear));
        // What a cap takes is no constraint's doing. Repeated, it would brake a body that has slowed.
        window.gains[row].linear += allowed - free;
        window.shifts[row].linear *= motion.free_axes();
        velocity.linear = allowed;
    }
}

impl<Batch: Paired, L: Vector> Batches<'_, Batch, L> {
    /// One for each axis that each side is free along, in a window from row `start`.
    #[inline(always)]
    fn free_axes(&self, start: usize, context: &Context) -> [Vec2s<L>; 2] {
        self.get(|batch| {
            batch.rows().map(|rows| Vec2s::of(|lane| context.free_axes(start + rows.row(lane) as usize)))
        })
    }

    /// How many times the impulse along a `normal` must be, now that locks take a part of the pair's `compliance`.
    #[inline(always)]
    pub fn against_locks(
        &self,
        both: &Both<L>,
        normal: Vec2s<L>,
        compliance: L,
        window: &Window,
        context: &Context,
    ) -> L {
        let ([a, b], squares) =
            (self.free_axes(window.start, context), Vec2s { x: normal.x * normal.x, y: normal.y * normal.y });
        let whole = Vec2s::all(Vec2::ONE);
        let left =
            compliance - squares.dot(whole - a) * both.a.inverse - squares.dot(whole - b) * both.b.inverse;
        left.simd_gt(compliance * 1e-4) & (compliance / left)
    }

    /// Takes back what a bounce has given along the locked axes.
    #[inline(always)]
    pub fn relock(&self, window: &mut Window, context: &Context) {
        for row in self.0.iter().flat_map(Paired::rows).flat_map(|it| it.rows().to_array()) {
            window.velocities[row as usize].linear *= context.free_axes(window.start + row as usize);
        }
    }
}
