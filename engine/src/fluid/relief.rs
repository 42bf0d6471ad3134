//! Takes the shear stress out of pressure, so that still water is a liquid.
//!
//! Resting particles settle into a lattice. When that is sheared, a particle has its neighbours nearer along one
//! diagonal than along the other, and the same pressure pushes harder that way. So the lattice resists as a soft
//! solid does, and would hold up a body that is a tenth denser than the water.
//!
//! Once a slice, each particle measures that *skew* of its neighbours, and takes on the opposite stress. This is the
//! usual correction of a kernel's gradient, to first order and without its trace. The forces on two neighbours are
//! equal and opposite, and they last for the slice.
//!
//! A skew or a shear stress is a symmetric tensor with no trace. It is kept as a vector: its xx, and its xy.

use super::Substep;
use super::kernel::SLOPE;
use super::tuning::{MAX_SKEW, PATCH};
use crate::math::{Record, Records, Simd, Vec2s, WIDTH};

/// What a link with this `offset` and [slope](super::kernel::Link::slope) adds to the sums of x² − y² and of x y.
#[inline(always)]
pub(super) fn moments<L: Simd>(offset: Vec2s<L>, slope: L) -> Vec2s<L> {
    let push = offset * slope;
    Vec2s { x: push.x * offset.x - push.y * offset.y, y: push.x * offset.y }
}

/// Turns a patch's records of position and pressure into those of position and the stress that cancels its skew.
#[inline(always)]
pub(super) fn find_stresses<L: Simd>(
    patch: usize,
    moments: &[Vec2s<L>],
    pressures: &[Record],
    stresses: &mut [Record],
    substep: &Substep,
) {
    let [mut wall_x, mut wall_y] = [[0.0; PATCH]; 2];
    for wall in substep.walls.of_patch(patch) {
        let skew = wall.skew();
        wall_x[wall.row % PATCH] += skew.x;
        wall_y[wall.row % PATCH] += skew.y;
    }
    let blocks = stresses.as_chunks_mut().0.iter_mut().zip(pressures.as_chunks().0).zip(moments);
    for (at, ((stresses, &pressures), moments)) in blocks.enumerate() {
        let (own, walls) = (Records::<L>::from_array(pressures), Vec2s::load(&wall_x, &wall_y, at * WIDTH));
        let skew = Vec2s { x: moments.x * 0.5, y: moments.y } * SLOPE + walls.to();
        let excess = skew.length_squared() * (1.0 / (MAX_SKEW * MAX_SKEW));
        let stress = skew * (-own.angular / (L::one() + excess * excess));
        *stresses = Records { angular: stress.x, inverse: stress.y, ..own }.to_array();
    }
}

/// The push of a shear `stress` along a link, where a pressure would push along the `offset` itself.
#[inline(always)]
pub(super) fn traction<L: Simd>(stress: Vec2s<L>, offset: Vec2s<L>) -> Vec2s<L> {
    Vec2s { x: offset.dot(stress), y: offset.cross(stress) }
}
