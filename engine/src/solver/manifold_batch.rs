//! Eight contacts of one or two points, as they are stored.

use super::batches::{self, Paired};
use super::sides::{Axis, Inertias, Sides};
use crate::colouring::live_mask;
use crate::math::{LaneOps, Lanes, Lookup, Rows, Vec2s, Vector, bundle, set_bits};

#[derive(Clone, Copy, Debug, Default)]
pub struct Point {
    pub lever_a: Lanes,
    pub lever_b: Lanes,
    /// When the manifold was found.
    pub found_gap: Lanes,
    /// The part of the overlap that [does not push](super::gauge::Stiffnesses) in this slice.
    pub slack: Lanes,
    /// Without that, at the start of the slice and now.
    pub start_gap: Lanes,
    pub gap: Lanes,
    pub impulse: Lanes,
}

impl Point {
    #[inline(always)]
    pub fn true_gap(&self) -> Lanes {
        self.gap - self.slack
    }
}

/// The speed at each point for a unit impulse at each: a symmetric matrix.
#[derive(Clone, Copy, Debug, Default)]
pub struct Block<L = Lanes> {
    pub own: [L; 2],
    pub shared: L,
    /// The inverses of `own`.
    pub per_own: [L; 2],
}

bundle!(Block { own, shared, per_own });

/// Eight contacts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Batch {
    pub sides: Sides,
    pub normal: Vec2s,
    pub points: [Point; 2],
    pub block: Block,
    /// Both points lie on one tangent, so one friction impulse serves them.
    pub tangent_levers: [Lanes; 2],
    pub tangent_mass: Lanes,
    pub tangent_impulse: Lanes,
    pub friction: Lanes,
    /// How fast the surfaces slide past each other when the bodies are still.
    pub surface_speed: Lanes,
    /// The most torque against rolling for a unit of normal force.
    pub rolling_arm: Lanes,
    pub rolling_impulse: Lanes,
    /// The normal and the tangent impulse of the step so far.
    pub total_impulse: Lanes,
    pub total_tangent: Lanes,
    pub restitution: Lanes,
    pub bounce_threshold: Lanes,
    pub thickness: Lanes,
    /// How far the surfaces have slid since the manifold was found, or since the last slice that did not resume it.
    pub slide: Lanes,
    /// The fastest approach that bounced in this step.
    pub bounce_speed: Lanes,
    /// Whether no contact has a second point, as with balls. Half the work is then left out.
    pub is_single: bool,
    /// Whether any contact resists rolling.
    pub resists_rolling: bool,
    /// Whether it may share a register with the next batch.
    pub joins_next: bool,
    /// Which contact each lane is.
    pub members: Rows,
    /// What each is remembered by: its second row or [obstacle](super::recall::OBSTACLE), its
    /// [name](super::recall::name_of), and the edges that touch.
    pub partners: Rows,
    pub names: Rows,
    pub feature: Lanes,
}

impl Batch {
    /// The lanes of a mask that are not spare.
    #[inline(always)]
    pub fn live(&self, mask: Lanes) -> impl Iterator<Item = usize> + Clone + use<> {
        set_bits(self.live_mask(mask))
    }

    /// The same as a bitmask.
    #[inline(always)]
    pub fn live_mask(&self, mask: Lanes) -> u32 {
        mask.to_bitmask() & live_mask(self.members.into())
    }

    /// Keeps the overlaps in a `mask` from pushing, since they are parted instead.
    #[inline(always)]
    pub fn slacken(&mut self, mask: Lanes) {
        for point in &mut self.points {
            let depth = mask & (-point.gap).greater(Lanes::ZERO);
            (point.slack, point.start_gap, point.gap) =
                (point.slack + depth, point.gap + depth, point.gap + depth);
        }
    }

    /// On the second side, in a substep.
    #[inline(always)]
    pub fn impulse(&self) -> Vec2s {
        self.normal * (self.points[0].impulse + self.points[1].impulse)
            + self.normal.perp() * self.tangent_impulse
    }

    /// From the first centre of mass to the second, as the levers have it.
    #[inline(always)]
    pub fn offset(&self) -> Vec2s {
        let ([along_a, along_b], point) = (self.tangent_levers, &self.points[0]);
        self.normal * (along_a - along_b) - self.normal.perp() * (point.lever_a - point.lever_b)
    }

    /// The normal, through each point.
    #[inline(always)]
    pub fn axes(&self) -> [Axis; 2] {
        let axis =
            |point: &Point| Axis { direction: self.normal, lever_a: point.lever_a, lever_b: point.lever_b };
        [axis(&self.points[0]), axis(&self.points[1])]
    }

    /// Whether the two take the same path through the kernel, and so may share a register.
    #[inline(always)]
    pub fn runs_like(&self, other: &Self) -> bool {
        (self.is_single, self.resists_rolling) == (other.is_single, other.resists_rolling)
    }
}

impl Paired for Batch {
    #[inline(always)]
    fn rows(&self) -> [&Lookup; 2] {
        [&self.sides.a, &self.sides.b]
    }
}

pub type Batches<'a, L> = batches::Batches<'a, Batch, L>;

impl<L: Vector> Batches<'_, L> {
    #[inline(always)]
    pub fn inertias(&self) -> Inertias<L> {
        Inertias { a: self.get(|it| it.sides.inertias.a), b: self.get(|it| it.sides.inertias.b) }
    }

    /// The normal, through one of the points.
    #[inline(always)]
    pub fn axis(&self, point: usize) -> Axis<L> {
        Axis {
            direction: self.get(|it| it.normal),
            lever_a: self.get(|it| it.points[point].lever_a),
            lever_b: self.get(|it| it.points[point].lever_b),
        }
    }

    #[inline(always)]
    pub fn tangent(&self) -> Axis<L> {
        Axis {
            direction: self.get(|it| it.normal).perp(),
            lever_a: self.get(|it| it.tangent_levers[0]),
            lever_b: self.get(|it| it.tangent_levers[1]),
        }
    }

    #[inline(always)]
    pub fn of_points(&self, field: impl Fn(&Point) -> Lanes) -> [L; 2] {
        [self.get(|it| field(&it.points[0])), self.get(|it| field(&it.points[1]))]
    }
}
