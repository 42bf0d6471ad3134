//! Gears and racks: one row ties a turn to another turn, or to a travel.
//!
//! Wheels go round without end, so their angles cannot tell how far the teeth have slipped. That is summed from
//! each move instead.

use super::{Form, Freedom, Kind};
use crate::joints::{Joint, Reaction};
use crate::math::{LaneOps, Lanes, Records, Vector, WIDTH, lanes_of};
use crate::solver::joints::Block;
use crate::solver::sides::{Axis, Both};
use crate::tuning::COAXIAL;

/// The row has limits: both are zero, but for a ratchet's.
pub const RACK: Kind = Kind { locked: 0, limited: 0, ..Kind::new(Form::Rack) };
pub const GEAR: Kind = Kind { form: Form::Gear, turn: 0, ..RACK };

#[derive(Clone, Debug)]
pub struct Gearing {
    ratio: Lanes,
    /// Zero where there is no ratchet.
    tooth: Lanes,
    pub slip: Lanes,
    /// The row and the displacements, when the slip was last summed.
    last: (Axis, Both),
}

impl Gearing {
    pub fn of<'a>(joints: [&Joint; WIDTH], reaction: impl Fn(usize) -> &'a Reaction) -> Self {
        Self {
            ratio: lanes_of(|lane| joints[lane].ratio),
            tooth: lanes_of(|lane| joints[lane].ratchet.unwrap_or(0.0)),
            slip: lanes_of(|lane| reaction(lane).slip),
            last: Default::default(),
        }
    }

    pub fn prepare(&mut self) {
        self.last = Default::default();
    }

    pub fn follow(&mut self, block: &mut Block, shifts: &Both) {
        let axis = self.row(block);
        let (last_axis, last) = std::mem::replace(&mut self.last, (axis, *shifts));
        let since = |now: Records, then: Records| Records {
            linear: now.linear - then.linear,
            angular: now.angular - then.angular,
            ..now
        };
        let moved = Both { a: since(shifts.a, last.a), b: since(shifts.b, last.b) };
        self.slip += (moved.along(axis) + moved.along(last_axis)) * 0.5;
        let clicks = (self.slip / self.tooth).floor();
        self.slip -= (clicks.is_positive() & clicks.is_finite()) & (clicks * self.tooth);
        block.alone().set_freedom(0, Freedom { axis, value: self.slip }, true, true);
    }

    fn row(&self, block: &Block) -> Axis {
        // For a rack this is the travel. For a gear it is across the line of the hubs, and both turns count from that.
        let Axis { direction, lever_a, lever_b } = block.freedoms[1].axis;
        let (share, [turn_a, turn_b]) = if block.kind.form == Form::Rack {
            (Lanes::ONE, [self.ratio; 2])
        } else {
            let apart = block.apart.length();
            let has_line = (apart * block.per_size()).simd_gt(Lanes::splat(COAXIAL));
            (has_line & (-(self.ratio + 1.0) * apart.inverse_or_zero()), [-self.ratio, Lanes::ONE])
        };
        Axis {
            direction: direction * share,
            lever_a: lever_a * share + turn_a,
            lever_b: lever_b * share + turn_b,
        }
    }
}
