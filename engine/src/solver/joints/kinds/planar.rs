//! Joints that hold no point: a spring or a brake acts between the anchors, alike in every direction.
//! The turn is locked, sprung or driven as in any other block.

use super::{Form, Frame, Freedom, Kind, x, y};
use crate::joints::Joint;
use crate::math::{LaneOps, Lanes, Vec2s, Vector, WIDTH, lanes_of};
use crate::pace::Slice;
use crate::solver::context::Pass;
use crate::solver::joints::response::{Spring, Stiffnesses};
use crate::solver::joints::{Applied, Block, Stop};
use crate::solver::sides::Both;

pub const KIND: Kind = Kind { locked: 0, limited: 0, driven: 0, turn: 0, ..Kind::new(Form::Planar) };
pub const UNTURNING: Kind = Kind { form: Form::Unturning, locked: 1, ..KIND };

#[inline(always)]
pub fn freedoms<L: Vector>(frame: &Frame<L>) -> [Freedom<L>; 3] {
    [frame.turn(), frame.sliding(x()), frame.sliding(y())]
}

#[derive(Clone, Debug)]
pub struct Planar {
    /// The mask of the lanes that have a brake, and no spring.
    brakes: Lanes,
    max_force: Lanes,
    velocity: Vec2s,
    stiffnesses: Stiffnesses,
    spring: Spring,
}

impl Planar {
    pub fn of(joints: [&Joint; WIDTH]) -> Self {
        Self {
            brakes: lanes_of(|lane| f32::from(joints[lane].max_force.is_some())).is_positive(),
            max_force: lanes_of(|lane| joints[lane].max_force.unwrap_or(0.0)),
            velocity: Vec2s::of(|lane| joints[lane].velocity),
            stiffnesses: Stiffnesses::of(|lane| joints[lane].stiffness),
            spring: Spring::default(),
        }
    }

    pub fn prepare(&mut self, block: &Block, slice: &Slice) {
        let ([of_a, of_b], inertias) = (block.inverse_masses, block.sides.inertias);
        // Each end yields most across its arm.
        let [first, second] = block.arms.map(Vec2s::length_squared);
        let ends = [of_b + inertias.b * first, of_a + inertias.a * second];
        let hookean = self.stiffnesses.for_mass((of_a + of_b).inverse_or_zero());
        self.spring = hookean.spring(ends[0] + ends[1], block.shared(ends), slice);
    }

    pub fn run(
        &self,
        block: &mut Block,
        both: &mut Both,
        pass: Pass,
        stop: Stop<Lanes>,
        slice: &Slice,
    ) -> bool {
        let old = block.applied.linear;
        if pass == Pass::Solve {
            block.alone().take_back(both);
            let repeated = along(&block.freedoms, old);
            block.alone().apply(both, &repeated);
            block.alone().solve(both, stop, slice.substep);
        } else if pass == Pass::Relax {
            block.alone().run(both, pass, stop, slice);
        } else {
            return block.alone().run(both, pass, stop, slice);
        }
        let speed = Vec2s { x: both.along(block.freedoms[1].axis), y: both.along(block.freedoms[2].axis) };
        let [xx, yy] = [block.compliances[1], block.compliances[2]];
        let [_, across, up] = block.basis;
        let response = Response { xx, yy, xy: block.alone().coupling(&across.axis, &up.axis) };
        let sprung = if pass == Pass::Solve { self.sprung(block, old, speed, response) } else { old };
        let braked =
            self.braked(old, speed - self.velocity.rotated(block.start.axis), response, slice.substep);
        let change = along(&block.basis, Vec2s::select(self.brakes, braked, sprung) - old);
        block.alone().apply(both, &change);
        false
    }

    /// The impulse of the spring, with its damping taken implicitly. `speed` has the `old` one in it.
    fn sprung(&self, block: &Block, old: Vec2s, speed: Vec2s, Response { xx, yy, xy }: Response) -> Vec2s {
        let Spring { pull, brake } = self.spring;
        let damped = Response { xx: xx * brake + 1.0, yy: yy * brake + 1.0, xy: xy * brake };
        old - damped.impulse_for(block.apart * pull + speed * brake + old)
    }

    /// The impulse that stops the anchors `sliding`, or else the most that there is against that.
    fn braked(&self, old: Vec2s, sliding: Vec2s, response: Response, substep: f32) -> Vec2s {
        let (most, sticking) = (self.max_force * substep, old - response.impulse_for(sliding));
        // To shorten the impulse that sticks would bend the force away from the slide.
        let slipping = old - sliding * (response.xx + response.yy).inverse_or_zero();
        let share = (most * slipping.length().inverse_or_zero()).lesser(Lanes::ONE);
        let is_beyond = (sticking.length_squared()).simd_gt(most * most);
        Vec2s::select(is_beyond, slipping * share, sticking)
    }
}

/// An impulse between the anchors.
fn along(freedoms: &[Freedom; 3], impulse: Vec2s) -> Applied {
    let mut applied = Applied::along(&freedoms[1].axis, impulse.x);
    applied.add(&freedoms[2].axis, impulse.y);
    applied
}

/// The velocity that an impulse gives the anchors, as a symmetric matrix.
#[derive(Clone, Copy)]
struct Response {
    xx: Lanes,
    yy: Lanes,
    xy: Lanes,
}

impl Response {
    fn impulse_for(self, Vec2s { x, y }: Vec2s) -> Vec2s {
        // Elimination forms no product of two compliances, which could overflow.
        let share = self.xy * self.xx.inverse_or_zero();
        let along_y = (y - x * share) * (self.yy - self.xy * share).greater(self.yy * 1e-6).inverse_or_zero();
        Vec2s { x: x * self.xx.inverse_or_zero() - along_y * share, y: along_y }
    }
}
