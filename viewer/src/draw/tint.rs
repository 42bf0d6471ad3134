//! The colour of each body.

use shingle::Instance;
use shingle::scenes::Tag;

use super::{Colour, Ramp};
use crate::{Colouring, Frame, Lens, Overlay};

const ASLEEP: Colour = Colour::rgb(0x4a5163);
const FOAM: Colour = Colour::rgb(0xf2fcff);

pub(super) struct Tint<'a> {
    colouring: Colouring,
    pressures: &'a [f32],
    glow: &'a [u8],
    per_speed: f32,
    per_body: f32,
    greys_sleepers: bool,
    /// Contacts would be lost among bodies in full colour.
    dims: bool,
}

impl<'a> Tint<'a> {
    pub fn new(frame: &'a Frame, lens: &Lens) -> Self {
        Self {
            colouring: lens.colouring,
            pressures: &frame.pressures,
            glow: &frame.highlights.glow,
            per_speed: frame.top_speed.recip(),
            per_body: frame.colour_period.recip(),
            greys_sleepers: lens.shows(Overlay::Sleepers),
            dims: lens.shows(Overlay::Contacts),
        }
    }

    #[inline(always)]
    pub fn of(&self, body: &Instance) -> Colour {
        let colour = match self.colouring {
            _ if body.is(Instance::FIXED) => tagged(body).unwrap_or(Colour::FIXED),
            _ if body.is(Instance::KINEMATIC) => tagged(body).unwrap_or(Colour::KINEMATIC),
            _ if self.greys_sleepers && body.is(Instance::ASLEEP) => ASLEEP,
            Colouring::Body if body.is(Instance::FLUID) => {
                // Even the fastest water stays a pale blue.
                let churn = 0.8 - 0.8 / (1.0 + self.speed(body).powi(2));
                tagged(body).map_or(Ramp::WATER.at(churn), |still| still.mixed(FOAM, churn.min(0.6)))
            }
            // Point masses are a speck each, and need the light.
            Colouring::Body if body.radius == 0.0 => self.own(body).mixed(Colour::WHITE, 0.65),
            Colouring::Body => self.own(body),
            Colouring::Speed => Ramp::HEAT.at(self.speed(body)),
            Colouring::Pressure => Ramp::HEAT.at(self.pressure(body)),
            Colouring::Stress => Ramp::STRESS.at(self.pressure(body)),
        };
        match self.glow.get(body.id.index()) {
            Some(&glow @ 1..) => colour.mixed(Colour::WHITE, f32::from(glow) / 256.0),
            _ if self.dims => colour.mixed(Colour::BACKGROUND, 0.7),
            _ => colour,
        }
    }

    #[inline(always)]
    fn speed(&self, body: &Instance) -> f32 {
        body.velocity.length() * self.per_speed
    }

    #[inline(always)]
    fn pressure(&self, body: &Instance) -> f32 {
        self.pressures.get(body.id.index()).map_or(0.0, |&share| share)
    }

    /// Untagged bodies that were made together share a hue, which shows how they mix.
    #[inline(always)]
    fn own(&self, body: &Instance) -> Colour {
        let index = body.id.index() as u32;
        let hue = tagged(body).unwrap_or_else(|| Ramp::BODIES.around(index as f32 * self.per_body));
        // Shades differ, so that a heap of one hue has a grain.
        let shade = (index.wrapping_mul(0x9e37_79b1) >> 24) as f32 / 256.0;
        hue.mixed(Colour::BACKGROUND, 0.2 * shade)
    }
}

#[inline(always)]
fn tagged(body: &Instance) -> Option<Colour> {
    Tag::from(body.user_data).colour().map(Colour::rgb)
}
