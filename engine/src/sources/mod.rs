//! What makes and removes many bodies: fills, terrain, emitters and sinks.

mod effort;
mod emitter;
mod fill;
mod mixer;
mod region;
mod sink;
mod terrain;

pub(crate) use effort::Effort;
pub use emitter::{Emitter, EmitterId};
pub(crate) use fill::Planned;
pub use fill::{Fill, Lattice};
pub use region::Region;
pub use sink::{Sink, SinkId};
pub(crate) use terrain::Stamp;
pub use terrain::Terrain;

use educe::Educe;

use crate::bodies::Body;
use crate::error::{Error, check};
use crate::handle::Arena;
use crate::math::Random;
use crate::shape::Shape;

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub(crate) struct Sources {
    pub emitters: Arena<Emitter>,
    pub sinks: Arena<Sink>,
}

/// Checks a template, and its copies at both ends of a range of radii.
fn check_template(template: &Body, radii: Option<[f32; 2]>) -> Result<(), Error> {
    template.validate()?;
    let Some([smallest, largest]) = radii else { return Ok(()) };
    if template.shape.as_ball().is_none() {
        return Err(Error::Unsupported("only balls can have a range of radii"));
    }
    [smallest, largest]
        .into_iter()
        .try_for_each(|radius| template.clone().shape(Shape::ball(radius)).validate())?;
    check::that(largest >= smallest, "the largest radius", largest, "at least the smallest")
}

/// A copy of `template`, with a radius from the range if there is one.
fn copy_of(template: &Body, radii: Option<[f32; 2]>, random: &mut Random) -> Body {
    match radii {
        Some([low, high]) => {
            template.clone().shape(Shape::ball((low + (high - low) * random.fraction()).min(high)))
        }
        None => template.clone(),
    }
}
