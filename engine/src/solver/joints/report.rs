//! What joints tell after a slice: their reactions, their strain, and which of them broke.

use crate::joints::{Joints, Reaction};
use crate::math::{Lanes, WIDTH};
use crate::pace::{Slice, Stretch};
use crate::tuning::{DIRECT_SHARES, DIRECT_STEPS, LOADED_OVERLAP};

/// How far eight joints are from holding, as a share of their size or in radians.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strain {
    pub error: Lanes,
    /// The error that their loads explain.
    pub sag: Lanes,
}

pub fn sum(strains: impl Iterator<Item = Strain>) -> Stretch {
    let (mut count, mut sums) = (0.0, [Lanes::ZERO; 3]);
    for Strain { error, sag } in strains {
        count += WIDTH as f32;
        sums = [sums[0] + error, sums[1] + error * error, sums[2] + error * sag];
    }
    let [weight, error, sag] = sums.map(|lanes| lanes.to_array().into_iter().sum());
    Stretch { count, weight, error, sag }
}

pub struct Report<'a> {
    joints: &'a mut Joints,
    pub substep: f32,
    /// The inverse of the sag that calls for a direct solve.
    per_sag: f32,
    /// What is left of a strain after this slice.
    fading: f32,
    /// The slots of those that broke.
    pub broken: Vec<u32>,
    /// The largest error in a mesh that its load explains.
    pub widest: f32,
}

impl<'a> Report<'a> {
    pub fn new(joints: &'a mut Joints, slice: &Slice, tolerance: f32) -> Self {
        let (per_sag, fading) =
            (1.0 / (DIRECT_SHARES[0] * tolerance), 1.0 - slice.length / slice.step / DIRECT_STEPS);
        Self { joints, substep: slice.substep, per_sag, fading, broken: Vec::new(), widest: 0.0 }
    }

    /// `sag` is what the joint's load would cause in lanes.
    #[inline]
    pub fn note(&mut self, slot: u32, reaction: Reaction, [error, sag]: [f32; 2]) {
        let Reaction { strain: old, is_in_mesh, .. } = self.joints.reactions[slot as usize];
        if is_in_mesh {
            self.widest = self.widest.max(error.min(LOADED_OVERLAP * sag));
        }
        let mut strain = sag * self.per_sag;
        if reaction.firmness > 0.0 {
            let [enter, leave] = DIRECT_SHARES;
            strain = (strain * enter / leave).max(old * self.fading).min(f32::MAX);
        }
        self.joints
            .set_reaction(slot as usize, Reaction { substep: self.substep, strain, is_in_mesh, ..reaction });
    }
}
