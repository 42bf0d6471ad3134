//! Where the joints of a block stand, and in which directions they hold.
//!
//! A joint's freedoms are made orthogonal to its locked ones, by Gram and Schmidt's method in the
//! metric of the masses. Solving them in turn is then exact, and keeps its digits at any lever arm.

use super::block::{Anchorage, Blocks};
use super::kinds::{Frame, Freedom, Kind, Rig};
use crate::math::{Bundle, Lanes, Record, Records, Vector, rotations, wrap_angles};
use crate::solver::context::Context;
use crate::solver::sides::{Axis, Both, Inertias, travelled};
use crate::solver::window::Window;

impl<L: Vector> Blocks<'_, L> {
    #[inline(always)]
    pub fn kind(&self) -> &'static Kind {
        self.0[0].kind
    }

    #[inline(always)]
    pub fn inertias(&self) -> Inertias<L> {
        self.get(|it| it.sides.inertias)
    }

    /// Each end's record, or its steady velocity times `time` if it is not dynamic.
    #[inline(always)]
    pub fn ends(&self, records: &[Record], time: f32) -> Both<L> {
        let Both { a, b } = self.gather(records);
        let Some(Anchorage { masks, velocities, .. }) = self.anchorage() else { return Both { a, b } };
        let (masks, velocities) = (Bundle::join::<L>([*masks; 2]), Bundle::join::<L>([*velocities; 2]));
        Both {
            a: Records::select(masks[1], travelled(velocities[1], time), a),
            b: Records::select(masks[0], travelled(velocities[0], time), b),
        }
    }

    /// An end that is not dynamic has the other's row, and writes the other's record.
    #[inline(always)]
    pub fn set_ends(&self, Both { mut a, mut b }: Both<L>, records: &mut [Record]) {
        if let Some(anchorage) = self.anchorage() {
            let masks = Bundle::join::<L>([anchorage.masks; 2]);
            (a, b) = (Records::select(masks[1], b, a), Records::select(masks[0], a, b));
        }
        self.scatter(Both { a, b }, records);
    }

    /// A block that has one runs alone.
    #[inline(always)]
    fn anchorage(&self) -> Option<&Anchorage> {
        if L::EIGHTS == 1 { self.0[0].anchorage.as_deref() } else { None }
    }

    /// So does one that has a rig.
    #[inline(always)]
    pub fn rig(&self) -> Option<&Rig> {
        if L::EIGHTS == 1 { self.0[0].rig.as_deref() } else { None }
    }

    /// How the bodies stand after these displacements.
    #[inline(always)]
    fn frame(&self, shifts: &Both<L>) -> Frame<L> {
        let (start, middle) = (self.get(|it| it.start), self.get(|it| it.middle));
        let turns = [rotations(shifts.b.angular), rotations(shifts.a.angular)];
        let arms = [start.arms[0].rotated(turns[0]), start.arms[1].rotated(turns[1])];
        Frame {
            arms,
            apart: start.apart + shifts.relative() + (arms[0] - arms[1]),
            angle: middle + wrap_angles(start.angle + (shifts.b.angular - shifts.a.angular) - middle),
            axis: start.axis.rotated(turns[1]),
        }
    }

    /// Finds how the anchors' paths curve, at these velocities.
    #[inline(always)]
    pub fn foresee(&mut self, both: &Both<L>) {
        if self.rig().is_some_and(Rig::sets_curving) {
            return self.0[0].foresee_rig(&Both::part(*both, 0));
        }
        let ([first, second], [own, other]) = (self.get(|it| it.arms), [both.b.angular, both.a.angular]);
        let sliding = both.relative() + (first * own - second * other).perp();
        let of_line = match self.kind().swing {
            Some(swing) => {
                let across = sliding.dot(self.get(|it| it.freedoms[swing].axis.direction));
                let line = self.get(|it| it.freedoms[0]);
                line.axis.direction * (across * across * line.value.inverse_or_zero())
            }
            None => -self.get(|it| it.apart) * (other * other) - sliding.perp() * (other * 2.0),
        };
        self.set(|it| &mut it.curving, second * (other * other) - first * (own * own) + of_line);
    }

    /// Follows the bodies to where they now are in the window, with their freedoms [whole](Self::measure) or not.
    #[inline(always)]
    pub fn follow(&mut self, window: &Window, whole: bool, context: &Context) {
        let shifts = self.ends(window.shifts, context.elapsed);
        self.measure(&shifts, whole);
        if self.rig().is_some() {
            self.0[0].follow_rig(&Both::part(shifts, 0), context);
        }
    }

    /// Finds the freedoms, after these displacements. Unless they are wanted `whole`, it stores only what the lanes need.
    #[inline(always)]
    pub fn measure(&mut self, shifts: &Both<L>, whole: bool) {
        let (frame, locked) = (self.frame(shifts), self.kind().locked);
        self.set(|it| &mut it.arms, frame.arms);
        self.set(|it| &mut it.apart, frame.apart);
        let [first, second, third] = self.kind().freedoms(&frame);
        let has_free = self.0[0].has_free;
        self.set_freedom(0, first, whole, has_free || locked > 0);
        self.set_freedom(1, second, whole, has_free || locked > 1);
        self.set_freedom(2, third, whole, has_free || locked > 2);
    }

    /// Stores a freedom. If it `acts`, its part that is orthogonal to the locked ones before it is stored too.
    #[inline(always)]
    pub fn set_freedom(&mut self, index: usize, freedom: Freedom<L>, whole: bool, acts: bool) {
        if whole || acts && index >= self.kind().locked {
            self.set(|it| &mut it.freedoms[index], freedom);
        }
        if !acts {
            return;
        }
        let Freedom { mut axis, mut value } = freedom;
        for earlier in 0..index.min(self.kind().locked) {
            let locked = self.get(|it| it.basis[earlier]);
            let share = self.coupling(&axis, &locked.axis) * self.get(|it| it.masses[earlier]);
            axis.direction -= locked.axis.direction * share;
            axis.lever_a -= locked.axis.lever_a * share;
            axis.lever_b -= locked.axis.lever_b * share;
            value -= locked.value * share;
        }
        let compliance = self.coupling(&axis, &axis);
        self.set(|it| &mut it.basis[index], Freedom { axis, value });
        self.set(|it| &mut it.compliances[index], compliance);
        self.set(|it| &mut it.masses[index], compliance.inverse_or_zero());
    }

    /// The speed along one axis that a unit impulse along the other gives.
    #[inline(always)]
    pub fn coupling(&self, one: &Axis<L>, other: &Axis<L>) -> L {
        let [of_a, of_b] = self.get(|it| it.inverse_masses);
        self.inertias().compliance((of_a + of_b) * one.direction.dot(other.direction), *one, *other)
    }
}

impl Blocks<'_, Lanes> {
    /// The speed that each freedom would gain over the next substep, only because paths curve.
    pub fn curvatures(&self, window: &Window, context: &Context) -> [Lanes; 3] {
        let (shifts, velocities) =
            (self.ends(window.shifts, context.elapsed), self.ends(window.velocities, 1.0));
        let (substep, block) = (context.slice.substep, &self.0[0]);
        if self.rig().is_some_and(Rig::sets_curving) {
            return block.freedoms.map(|it| block.curving.dot(it.axis.direction) * (0.5 * substep));
        }
        let ahead = |shift: Records, velocity: Records| Records {
            linear: shift.linear + velocity.linear * substep,
            angular: shift.angular + velocity.angular * substep,
            ..shift
        };
        let frame = self.frame(&Both { a: ahead(shifts.a, velocities.a), b: ahead(shifts.b, velocities.b) });
        let next = self.kind().freedoms(&frame);
        std::array::from_fn(|index| match self.0[0].freedoms[index] {
            _ if index == self.kind().turn => Lanes::ZERO,
            Freedom { axis, value } => (next[index].value - value) / substep - velocities.along(axis),
        })
    }
}
