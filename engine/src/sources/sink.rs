//! Sinks: regions that remove bodies.

use super::Region;
use super::region::bounds_of;
use crate::bodies::{BodyId, Table};
use crate::handle::handle;
use crate::math::{Lanes, Vec2s, WIDTH, Wrap, set_bits};
use crate::properties::properties;
use crate::shape::Convex;

handle! {
    /// Names a [`Sink`] of a [`World`](crate::World).
    SinkId
}

properties! {
    /// Removes dynamic bodies at the end of each step. It spares sensors.
    #[derive(Clone, Debug, PartialEq)]
    #[must_use]
    pub struct Sink {
        /// Whether it removes what is [outside](Self::outside()) its region, and not what touches it.
        pub outside: bool = false;
        /// Limits it to the bodies on any of these [layers](crate::Filter::layers).
        pub layers: u32 => on_layers;
    }
    others {
        /// Where it acts.
        pub region: Region,
        pub(crate) removed: u64,
    }
}

impl Sink {
    /// Removes the bodies that touch a region.
    pub fn new(region: Region) -> Self {
        Self::with_defaults(region, 0)
    }

    /// Removes the bodies whose centres of mass are outside a region. No speed escapes it.
    pub fn outside(region: Region) -> Self {
        Self { outside: true, ..Self::new(region) }
    }

    /// With another [`region`](field@Self::region).
    pub fn region(self, region: Region) -> Self {
        Self { region, ..self }
    }

    /// How many bodies it has removed.
    pub fn removed(&self) -> u64 {
        self.removed
    }

    /// The bodies that are outside its region, in the order of handles.
    pub(crate) fn strays(&self, bodies: &Table, wrap: Wrap) -> Vec<BodyId> {
        let (parts, origin): (Vec<Convex>, _) = (self.region.parts().collect(), self.region.position());
        let copies: Vec<_> =
            wrap.shifts_of(bounds_of(&parts).moved(origin)).map(|shift| origin + shift).collect();
        let placed = || copies.iter().flat_map(|&origin| parts.iter().map(move |part| (part, origin)));
        let mut strays = Vec::new();
        for start in (0..bodies.len()).step_by(WIDTH) {
            let points = bodies.positions(start);
            let doubtful = placed().fold(0xff, |lanes, (part, origin)| {
                lanes & !well_inside(part, points - Vec2s::splat(origin))
            });
            for lane in set_bits(doubtful).filter(|lane| start + lane < bodies.len()) {
                let row = start + lane;
                if placed().all(|(part, origin)| part.nearest(points.lane(lane) - origin).distance > 0.0)
                    && self.layers.is_none_or(|mask| bodies.filter[row].layers & mask != 0)
                    && !bodies.traits[row].sensor
                {
                    strays.push(bodies.id[row]);
                }
            }
        }
        strays.sort_unstable();
        strays
    }
}

/// The bitmask of the points in a polygon's core, or in the largest disc of a thinner part.
#[inline]
fn well_inside(part: &Convex, points: Vec2s) -> u32 {
    if part.count < 3 {
        return (points - Vec2s::splat(part.center))
            .length_squared()
            .simd_lt(part.radius * part.radius)
            .to_bitmask();
    }
    (0..part.count).fold(0xff, |lanes, edge| {
        let height =
            (points - Vec2s::splat(part.points.lane(edge))).dot(Vec2s::splat(part.normals.lane(edge)));
        lanes & height.simd_le(Lanes::ZERO).to_bitmask()
    })
}
