//! How the springs and the stops of joints answer.

use crate::joints::Stiffness;
use crate::math::{LaneOps, Lanes, Vector, bundle};
use crate::pace::Slice;
use crate::solver::context::{Context, Softness};
use crate::tuning::{JOINT_DAMPING, MAX_SHARED_SPRING_PHASE, MAX_SPRING_PHASE};

/// A spring's impulse in one substep: `-pull * stretch - brake * speed`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spring<L = Lanes> {
    pub pull: L,
    pub brake: L,
}

bundle!(Spring { pull, brake });

/// A [`Stiffness`] in each lane.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stiffnesses {
    stiffness: Lanes,
    damping: Lanes,
    /// The mask of the lanes whose coefficients are for a unit of mass.
    per_mass: Lanes,
}

impl Stiffnesses {
    pub fn of(stiffness: impl Fn(usize) -> Option<Stiffness>) -> Self {
        let mut all = Self::default();
        for lane in 0..crate::math::WIDTH {
            let (stiffness, damping, per_mass) =
                stiffness(lane).map(Stiffness::coefficients).unwrap_or_default();
            all.stiffness.as_mut_array()[lane] = stiffness;
            all.damping.as_mut_array()[lane] = damping;
            all.per_mass.as_mut_array()[lane] = f32::from(per_mass);
        }
        Self { per_mass: all.per_mass.simd_gt(Lanes::ZERO), ..all }
    }

    /// With those that are for a unit of mass made for this much.
    pub fn for_mass(&self, mass: Lanes) -> Self {
        let mass = self.per_mass.select(mass, Lanes::ONE);
        Self { stiffness: self.stiffness * mass, damping: self.damping * mass, per_mass: Lanes::ZERO }
    }

    /// `compliance` is the speed that a unit impulse gives, and `shared_compliance` that if every joint on the
    /// two bodies gave one.
    ///
    /// A soft spring is stepped explicitly, which keeps its energy. As the bodies' springs together
    /// near what a substep can follow, it looks ahead, which damps it and keeps it stable. The
    /// [pace](crate::pace::springs) solves the same two limits for the substep, so they bind only in a shortfall.
    #[inline]
    pub fn spring(&self, compliance: Lanes, shared_compliance: Lanes, slice: &Slice) -> Spring {
        let (substep, per_tuned) =
            (slice.substep, slice.substep / slice.spring_substep / slice.spring_substep);
        let mass = self.per_mass.select(compliance.inverse_or_zero(), Lanes::ONE);
        let per_phase = shared_compliance.inverse_or_zero() * per_tuned;
        let beside_others = compliance.inverse_or_zero() * (MAX_SHARED_SPRING_PHASE * per_tuned);
        let most = shared_compliance
            .simd_gt(compliance)
            .select(beside_others, Lanes::splat(f32::MAX))
            .lesser(per_phase * MAX_SPRING_PHASE);
        let pull = (self.stiffness * mass * substep).lesser(most);
        let phase = pull * shared_compliance * substep;
        let look_ahead = phase * phase * 2.0 / (phase * phase + 2.0);
        let damping = (self.damping * mass * substep).lesser(compliance.inverse_or_zero() * 1e6);
        Spring { pull, brake: damping + pull * look_ahead * substep }
    }
}

impl<L: Vector> Spring<L> {
    /// `speed` is what it would be without this impulse.
    #[inline(always)]
    pub fn impulse(&self, stretch: L, speed: L, compliance: L) -> L {
        -(self.pull * stretch + self.brake * speed) / (self.brake * compliance + L::one())
    }
}

/// How the rigid parts of joints answer in one pass.
#[derive(Clone, Copy)]
pub struct Stop<L = f32> {
    /// As in a [`Softness`].
    pub rate: L,
    pub share: f32,
    pub per_substep: f32,
}

impl Stop {
    fn new(Softness { rate, share }: Softness, context: &Context) -> Self {
        Self { rate, share, per_substep: 1.0 / context.slice.substep }
    }

    /// Pushes errors out as stiffly as the substep allows.
    pub fn soft(frequency: f32, context: &Context) -> Self {
        Self::new(Softness::new(frequency, JOINT_DAMPING, context.slice.substep), context)
    }

    /// Only keeps errors from growing.
    pub fn relaxed(context: &Context) -> Self {
        Self::new(Softness::RIGID, context)
    }

    /// The same in each lane.
    #[inline(always)]
    pub fn to<L: Vector>(self) -> Stop<L> {
        Stop { rate: L::splat(self.rate), share: self.share, per_substep: self.per_substep }
    }

    /// With this share of its stiffness in each lane.
    #[inline(always)]
    pub fn weakened<L: Vector>(self, share: L) -> Stop<L> {
        Stop { rate: share * self.rate, ..self.to() }
    }
}

impl<L: Vector> Stop<L> {
    /// The least and the most speed that keep `value` between two limits, which may be equal. Then
    /// the mask of the lanes that are clear of both.
    #[inline(always)]
    pub fn allowed(&self, value: L, [low, high]: [L; 2]) -> ([L; 2], L) {
        let (loose, soft, fast) = (low.simd_lt(high), self.rate, L::splat(self.per_substep));
        let (above_low, below_high) = (loose & value.simd_gt(low), loose & value.simd_lt(high));
        let speeds =
            [(low - value) * above_low.select(fast, soft), (high - value) * below_high.select(fast, soft)];
        (speeds, above_low & below_high)
    }

    /// The change of `speed` that keeps `value` between the limits.
    #[inline(always)]
    pub fn correction(&self, value: L, limits: [L; 2], speed: L) -> L {
        let ([least, most], is_clear) = self.allowed(value, limits);
        (speed.within(least, most) - speed) * is_clear.select(L::one(), L::splat(self.share))
    }
}

/// The [load](super::report::Strain::load) of a joint whose impulse would change its speed by one unit.
#[inline(always)]
pub fn unit_load(frequency: f32, substep: f32) -> f32 {
    Softness::new(frequency, JOINT_DAMPING, substep).compliance() / (substep * substep)
}

/// How far a value is outside its limits.
#[inline(always)]
pub fn excess<L: Vector>(value: L, [low, high]: [L; 2]) -> L {
    (value - value.within(low, high)).abs()
}
