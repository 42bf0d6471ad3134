//! Rolling resistance between two plain balls.
//!
//! Its impulse is warm started and remembered, as friction's is. Found afresh, it would fall short in
//! every slice, and a heap would creep.

use wide::u32x8;

use super::ball_batch::{Batch, Batches};
use super::memory::{Entries, Memory, key};
use super::window::Window;
use crate::bodies::BodyId;
use crate::colouring::live_mask;
use crate::math::{Lanes, Lookup, Simd, Vector, lanes_of, set_bits};

/// What a batch needs to resist rolling.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rolling {
    /// The most torque for a unit of normal force.
    pub arm: Lanes,
    /// On the second ball.
    pub impulse: Lanes,
    /// -1 where that has the lower handle. Impulses are remembered for the higher, as rows change order.
    sign: Lanes,
}

impl Rolling {
    /// Starts from the impulses that the contacts last had. `ids` and `last_rows` are of the batch's window.
    #[inline(always)]
    pub fn recall(
        batch: &Batch,
        arm: Lanes,
        ids: &[BodyId],
        last_rows: &[u32],
        memory: &Memory<f32>,
    ) -> Self {
        let last_rows = |rows: &Lookup| u32x8::from_array(rows.read([last_rows])[0]);
        let (a, b) = (last_rows(&batch.a), last_rows(&batch.b));
        let mut impulse = Lanes::ZERO;
        memory.look_up_all(&[[a, b]], |_, entries, elsewhere| {
            impulse = lanes_of(|lane| *memory.value(entries.row(lane)));
            for lane in set_bits(elsewhere) {
                let found = memory.recall_among(usize::MAX, key(a.as_array()[lane], b.as_array()[lane]), 0);
                impulse.as_mut_array()[lane] = found.flatten().copied().unwrap_or_default();
            }
        });
        let slot = |rows: &Lookup, lane| ids[rows.row(lane) as usize].index();
        let sign = lanes_of(|lane| if slot(&batch.a, lane) < slot(&batch.b, lane) { 1.0 } else { -1.0 });
        Self { arm, impulse: impulse * sign, sign }
    }

    /// The impulses that are worth remembering, for a batch whose window starts at row `start`.
    #[inline(always)]
    pub fn impulses(&self, batch: &Batch, start: u32) -> Entries<f32> {
        let rows = [batch.a.rows() + u32x8::splat(start), batch.b.rows() + u32x8::splat(start)];
        let lanes = self.impulse.abs().is_positive().to_bitmask() & live_mask(rows[0]);
        Entries { rows, lanes, values: (self.impulse * self.sign).to_array() }
    }

    #[inline(always)]
    pub fn warm_start(&mut self, batch: &Batch, window: &mut Window, time_scale: f32) {
        let holds = (self.arm * batch.normal_impulse).is_positive() & self.impulse.abs().is_positive();
        self.impulse = holds & (self.impulse * time_scale);
        if holds.any() {
            let sides = batch.sides();
            let (inertias, mut gains) = (sides.gather(window.shifts, None), sides.gather(window.gains, None));
            gains.a.angular -= inertias.a.inverse * self.impulse;
            gains.b.angular += inertias.b.inverse * self.impulse;
            sides.scatter(gains, window.gains, false);
        }
    }

    #[inline(always)]
    pub fn resist<L: Simd>(&mut self, batch: Batches<L>, window: &mut Window) {
        let (old, limit) = (L::from(self.impulse), L::from(self.arm) * batch.get(|it| it.normal_impulse));
        if !(limit + old.abs()).is_positive().any() {
            return;
        }
        let (inertias, mut ends) = (batch.gather(window.shifts), batch.gather(window.velocities));
        let roll = ends.b.angular - ends.a.angular;
        let impulse = (old - roll * inertias.inverse_mass().inverse_or_zero()).within(-limit, limit);
        ends.a.angular -= inertias.a.inverse * (impulse - old);
        ends.b.angular += inertias.b.inverse * (impulse - old);
        self.impulse = impulse.into();
        batch.scatter(ends, window.velocities);
    }
}
