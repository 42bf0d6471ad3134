//! Lets one search serve several steps of a thin crowd that moves, such as a gas.
//!
//! Each body is given a *leeway*, and the search lists as *candidates* all that could meet within their leeways. Each step
//! then only sifts those. In a dense crowd there would be too many.

use std::ops::Range;

use rayon::prelude::*;
use wide::u32x8;

use super::discs::Discs;
use super::pairs::{Pair, PairGroup};
use super::{BroadPhase, Traffic};
use crate::bodies::{Store, Table};
use crate::math::{Level, Lookup, Records, Scratch, Simd, WIDTH, set_bits, with_best_simd};
use crate::tuning::{LEEWAY_STEPS, MAX_LEEWAY, SKIN, THIN_CROWD};
use crate::{buffer, parallel};

impl BroadPhase {
    /// The leeway for a sort that is due, in each body's radii, if searches last `dt`. It is zero if candidates would not pay.
    pub(super) fn choose_leeway(&mut self, store: &Store, traffic: &Traffic, dt: f32) -> f32 {
        let (bodies, pairs) =
            (&store.dynamic, self.groups.iter().map(|it| it.balls.pairs.len()).sum::<usize>());
        let is_thin =
            !self.groups.is_empty() && self.crowded == 0 && (pairs as f32) < THIN_CROWD * store.awake as f32;
        if !is_thin {
            // A cloud that has settled into a pile would else keep their memory.
            self.groups.iter_mut().for_each(|group| group.candidates = Vec::new());
        }
        let are_balls = || {
            !bodies.has_shapes_in(0..store.awake)
                && bodies.fluid.uniform() == Some(&None)
                && store.hooked_layers == 0
        };
        let ([fewest, most], travel) = (LEEWAY_STEPS, traffic.brisk * dt);
        let leeway = (most * travel).min(MAX_LEEWAY);
        if is_thin && leeway > SKIN && leeway >= fewest * travel && are_balls() { leeway } else { 0.0 }
    }

    /// Trades the pairs of balls for the candidates, if there is a leeway.
    pub(super) fn swap_candidates(&mut self) {
        for PairGroup { balls, candidates, .. } in self.groups.iter_mut().filter(|_| self.leeway > 0.0) {
            std::mem::swap(&mut balls.pairs, candidates);
        }
    }

    /// Makes the kept pairs those candidates that meet within `dt`.
    pub(super) fn sift(&mut self, bodies: &Table, dt: f32) {
        let (discs, strips) = (Discs::new(bodies, &self.radius), self.strips);
        parallel::each_group(strips.count(), self.groups.par_iter_mut().enumerate(), |(index, group)| {
            let (PairGroup { balls, candidates, .. }, window) = (group, strips.window(index));
            let (had_any, pairs) = (!balls.pairs.is_empty(), &mut balls.pairs);
            pairs.clear();
            with_best_simd!(level, [pairs, window], sift(level, discs, window, candidates, dt, pairs));
            balls.kept = balls.pairs.len();
            balls.changed |= had_any || balls.kept > 0;
        });
    }
}

/// Adds the `candidates` that meet to `pairs`. Their rows lie in `window`.
#[inline(always)]
fn sift<L: Simd>(
    _: Level<L>,
    discs: Discs,
    window: Range<usize>,
    candidates: &[Pair],
    dt: f32,
    pairs: &mut Vec<Pair>,
) {
    let mut near = Scratch::new();
    // Most are ruled out by a disc around each path, which takes one read in place of five.
    let is_worth_packing = 2 * candidates.len() > window.len();
    if is_worth_packing {
        let (mut paths, start) = (Scratch::new(), u32x8::splat(window.start as u32));
        for first in window.step_by(WIDTH) {
            paths.extend_from_slice(&discs.lanes(first).to::<L>().around_path(dt).to_array());
        }
        keep_if(
            candidates,
            &mut near,
            #[inline(always)]
            |[a, b]| {
                let a = Records::<L>::gather(&paths, &Lookup::new((a - start).to_array()));
                let b = Records::<L>::gather(&paths, &Lookup::new((b - start).to_array()));
                let reach = a.angular + b.angular;
                (b.linear - a.linear).length_squared().simd_lt(reach * reach).to_bitmask()
            },
        );
    }
    keep_if(
        if is_worth_packing { &near } else { candidates },
        pairs,
        #[inline(always)]
        |[a, b]| {
            let [a, b] = [Lookup::new(a.to_array()), Lookup::new(b.to_array())];
            discs.pick::<L>(&a).may_meet(&discs.pick(&b), dt)
        },
    );
}

/// The pairs that are tested before any is copied.
const RUN: usize = 32 * WIDTH;

/// Adds those of some pairs to `kept` that pass a `test`, which takes the rows of eight and gives a bitmask.
#[inline(always)]
fn keep_if(pairs: &[Pair], kept: &mut Vec<Pair>, test: impl Fn([u32x8; 2]) -> u32) {
    for run in pairs.chunks(RUN) {
        let (mut masks, (eights, rest)) = ([0; RUN / WIDTH], run.as_chunks::<WIDTH>());
        let mut last = [run[0]; WIDTH];
        last[..rest.len()].copy_from_slice(rest);
        for (index, mask) in masks[..run.len().div_ceil(WIDTH)].iter_mut().enumerate() {
            let eight = eights.get(index).unwrap_or(&last);
            let side = |side: usize| u32x8::from_array(std::array::from_fn(|lane| eight[lane][side]));
            *mask = test([side(0), side(1)]) as u8;
        }
        // In long words, few of the branches on which have passed are mispredicted.
        for (&word, some) in masks.as_chunks().0.iter().zip(run.chunks(u32::BITS as usize)) {
            buffer::make_room(kept, kept.len() + some.len());
            kept.extend(set_bits(u32::from_le_bytes(word)).map_while(|lane| some.get(lane)));
        }
    }
}
