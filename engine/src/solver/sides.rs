//! The two sides of a constraint: a body, and another body or an obstacle.

use crate::bodies::Table;
use crate::math::{Lanes, Lookup, Record, Records, Vec2s, Vector, bundle, pick};

/// Where a batch finds its bodies.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sides {
    /// Rows, counted from the start of the window.
    pub a: Lookup,
    pub b: Lookup,
    pub inertias: Inertias,
}

/// The inverse inertias of both sides.
#[derive(Clone, Copy, Debug, Default)]
pub struct Inertias<L = Lanes> {
    pub a: L,
    pub b: L,
}

/// The velocities or the displacements of both sides.
#[derive(Clone, Copy, Debug, Default)]
pub struct Both<L = Lanes> {
    pub a: Records<L>,
    pub b: Records<L>,
}

/// A direction in which a constraint acts, with the lever that it has on each side.
#[derive(Clone, Copy, Debug, Default)]
pub struct Axis<L = Lanes> {
    pub direction: Vec2s<L>,
    pub lever_a: L,
    pub lever_b: L,
}

bundle!(Inertias { a, b });
bundle!(Both { a, b });
bundle!(Axis { direction, lever_a, lever_b });

impl Sides {
    /// `driven` is the second side, where that is an obstacle.
    #[inline(always)]
    pub fn gather(&self, records: &[Record], driven: Option<Records>) -> Both {
        let a = Records::gather(records, &self.a);
        match driven {
            Some(b) => Both { a, b },
            None => Both { a, b: Records::gather(records, &self.b) },
        }
    }

    #[inline(always)]
    pub fn scatter(&self, both: Both, records: &mut [Record], is_driven: bool) {
        both.a.scatter(records, &self.a);
        if !is_driven {
            both.b.scatter(records, &self.b);
        }
    }

    /// Lets `push` act on the bodies' gains, as if those had the inverse masses of `masses`.
    #[inline(always)]
    pub fn add_to_gains(
        &self,
        gains: &mut [Record],
        masses: &Both,
        driven: Option<Records>,
        push: impl FnOnce(&mut Both),
    ) {
        let mut both = self.gather(gains, driven);
        (both.a.inverse, both.b.inverse) = (masses.a.inverse, masses.b.inverse);
        push(&mut both);
        (both.a.inverse, both.b.inverse) = (Lanes::ZERO, Lanes::ZERO);
        self.scatter(both, gains, driven.is_some());
    }
}

impl<L: Vector> Inertias<L> {
    /// The speed along one axis that a unit impulse along another gives, for parallel axes.
    #[inline(always)]
    pub fn compliance(&self, inverse_mass: L, one: Axis<L>, other: Axis<L>) -> L {
        inverse_mass + self.a * one.lever_a * other.lever_a + self.b * one.lever_b * other.lever_b
    }

    /// Gives the second side an impulse and a turning impulse, and the first their opposites.
    #[inline(always)]
    pub fn push(&self, both: &mut Both<L>, impulse: Vec2s<L>, [turn_a, turn_b]: [L; 2]) {
        both.push_linear(impulse);
        both.a.angular -= turn_a * self.a;
        both.b.angular += turn_b * self.b;
    }

    #[inline(always)]
    pub fn push_along(&self, both: &mut Both<L>, axis: Axis<L>, impulse: L) {
        self.push(both, axis.direction * impulse, [axis.lever_a * impulse, axis.lever_b * impulse]);
    }
}

impl<L: Vector> Both<L> {
    /// The second as the first sees it.
    #[inline(always)]
    pub fn relative(&self) -> Vec2s<L> {
        self.b.linear - self.a.linear
    }

    /// Gives the second an impulse at its centre, and the first its opposite.
    #[inline(always)]
    pub fn push_linear(&mut self, impulse: Vec2s<L>) {
        self.a.linear -= impulse * self.a.inverse;
        self.b.linear += impulse * self.b.inverse;
    }

    #[inline(always)]
    pub fn inverse_mass(&self) -> L {
        self.a.inverse + self.b.inverse
    }

    /// How fast, or how far, the sides part along an axis.
    #[inline(always)]
    pub fn along(&self, axis: Axis<L>) -> L {
        self.relative().dot(axis.direction) + self.b.angular * axis.lever_b - self.a.angular * axis.lever_a
    }
}

/// The velocities in the columns, for rows that count from `start`.
#[inline(always)]
pub fn velocities(bodies: &Table, start: usize, rows: &Lookup) -> Records {
    let linear = Vec2s::pick(&bodies.velocity_x[start..], &bodies.velocity_y[start..], rows);
    Records { linear, angular: pick(&bodies.spin[start..], rows), inverse: Lanes::ZERO }
}

/// How far obstacles at these velocities have moved after a time.
#[inline(always)]
pub fn travelled<L: Vector>(velocity: Records<L>, time: f32) -> Records<L> {
    Records { linear: velocity.linear * time, angular: velocity.angular * time, ..velocity }
}
