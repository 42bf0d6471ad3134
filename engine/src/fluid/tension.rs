//! Surface tension, as the energy of particles that lack company of their own fluid.
//!
//! Only those at a surface pull, as in the embedded-atom model of metals. A pull between all pairs
//! would squeeze the inside until it set like a solid, and a force along an estimated surface has
//! no energy, so it can boil. Solids count as company, so that fluid wets them.

use glam::Vec2;
use rayon::prelude::*;

use super::kernel::{Link, OWN_COMPANY};
use super::neighbours::Block;
use super::tuning::{FULL_COMPANY, PATCH, STIFFNESS_OVER_TENSION, SURFACE_LACK, SURFACE_PULL, WALL_COMPANY};
use super::{Substep, is_particle};
use crate::bodies::Table;
use crate::buffer;
use crate::math::{LaneOps, Lanes, Lookup, Record, Records, Vec2s, WIDTH, Wrap};
use crate::parallel;

/// A record for every row, or none if no fluid has tension.
#[derive(Clone, Debug, Default)]
pub(super) struct Tension {
    /// Density, viscosity and tension over stiffness. Particles are of one fluid if the first two agree.
    fluids: Vec<Record>,
    /// The same, with each particle's pull in place of its tension: a negative pressure.
    pulls: Vec<Record>,
}

impl Tension {
    pub fn is_on(&self) -> bool {
        !self.fluids.is_empty()
    }

    pub fn load(&mut self, bodies: &Table, awake: usize, stiffness: f64) {
        self.fluids.clear();
        if bodies.fluid.values().iter().flatten().any(|fluid| fluid.surface_tension > 0.0) {
            self.fluids.extend((0..awake.next_multiple_of(WIDTH)).map(|row| {
                let fluid = (row < awake && is_particle(bodies, row)).then(|| bodies.fluid[row]).flatten();
                fluid.map_or_else(Record::default, |fluid| {
                    // Past the most substeps, tension gives way with the stiffness.
                    let limit = 2.0 * f64::from(bodies.radius[row]) / STIFFNESS_OVER_TENSION;
                    let tension = (f64::from(fluid.surface_tension) / stiffness).min(limit);
                    Record::new(Vec2::new(fluid.density, fluid.viscosity), tension as f32)
                })
            }));
        }
        buffer::fit(&mut self.pulls, self.fluids.len());
    }

    /// Finds how hard the particles at `places` pull.
    pub fn find_surfaces(&mut self, places: &[Record], substep: Substep) {
        let patches = self.pulls.par_chunks_mut(PATCH).zip(substep.patches).enumerate();
        parallel::each(patches, |(index, (pulls, patch))| {
            for (pulls, (block, slots)) in pulls.as_chunks_mut().0.iter_mut().zip(patch.blocks(index)) {
                let (own, fluid) = (block.of(places), block.of(&self.fluids));
                let mut company = own.inverse * WALL_COMPANY + OWN_COMPANY;
                for rows in slots {
                    let link = Link::between(&own, &Records::gather(places, rows), substep.wrap);
                    company += alike(&fluid, &Records::gather(&self.fluids, rows)) & link.company();
                }
                let lack = ((Lanes::splat(FULL_COMPANY) - company) * (1.0 / SURFACE_LACK))
                    .within(Lanes::ZERO, Lanes::ONE);
                let pull = fluid.angular * own.angular.inverse_or_zero() * lack * SURFACE_PULL;
                *pulls = Records { angular: pull, ..fluid }.to_array();
            }
        });
    }

    /// What holds one block of particles to their neighbours.
    #[inline(always)]
    pub fn pull(&self, block: Block, slots: &[Lookup], places: &[Record], wrap: Wrap) -> Vec2s {
        let (own, own_pull, mut sum) = (block.of(places), block.of(&self.pulls), Vec2s::default());
        for rows in slots {
            let link = Link::between(&own, &Records::gather(places, rows), wrap);
            let pull = Records::gather(&self.pulls, rows);
            sum -= link
                .apart(alike(&own_pull, &pull) & ((own_pull.angular + pull.angular) * link.company_slope()));
        }
        sum
    }

    /// The negative pressure with which a row holds on to walls.
    #[inline]
    pub fn pull_on_walls(&self, row: usize) -> f32 {
        self.pulls.get(row).map_or(0.0, |pull| pull.angular * WALL_COMPANY)
    }
}

/// The mask of the pairs that are of one fluid.
#[inline(always)]
fn alike(a: &Records, b: &Records) -> Lanes {
    a.linear.x.simd_eq(b.linear.x) & a.linear.y.simd_eq(b.linear.y)
}
