//! Drawing a [`Frame`] into pixels, on every core.
//!
//! First, chunks of bodies are dealt in parallel into bins, one for each band of rows. Then each band
//! is painted on its own, from back to front, eight pixels at a time. No two threads share a pixel,
//! and the picture is the same on any number of them.

mod balls;
mod canvas;
mod colour;
#[cfg(feature = "playground")]
mod controls;
mod marks;
mod scenery;
mod sketch;
mod tint;
mod water;

use rayon::prelude::*;
use shingle::Instance;

pub use canvas::Canvas;
pub(crate) use colour::{Colour, Ramp};
#[cfg(feature = "playground")]
pub(crate) use controls::Controls;
pub(crate) use marks::frame_around;
pub(crate) use scenery::{coil, shape};
pub(crate) use sketch::Sketch;

use crate::{Camera, Frame, Lens};
use balls::{Bins, Dot};
use scenery::Scenery;
use tint::Tint;
use water::Water;

/// The bodies that one task deals into bins.
const CHUNK: usize = 16_384;

/// Draws frames, and keeps its buffers from one to the next.
#[derive(Debug, Default)]
pub struct Painter {
    chunks: Vec<Chunk>,
    behind: Sketch,
    before: Sketch,
    /// What goes over the world: the tool's preview, and then the controls.
    pub(crate) preview: Sketch,
    #[cfg(feature = "playground")]
    pub(crate) controls: Controls,
}

/// The balls and the fluid among some of the bodies.
#[derive(Debug, Default)]
struct Chunk {
    balls: Bins,
    drops: Bins,
}

impl Painter {
    /// From now on, paints so many dots of the canvas for each of the camera's pixels.
    pub(crate) fn set_density(&mut self, density: f32) {
        [&mut self.behind, &mut self.before, &mut self.preview]
            .into_iter()
            .for_each(|it| it.density = density);
    }

    /// Paints every pixel of the canvas.
    pub fn paint(&mut self, frame: &Frame, lens: &Lens, camera: &Camera, canvas: &mut Canvas) {
        let (chunks, bands) = (&mut self.chunks, canvas.band_count());
        let (behind, before, preview) = (&mut self.behind, &mut self.before, &self.preview);
        let (viewport, scale) =
            (camera.viewport.corners().map(|it| it * before.density), camera.scale * before.density);
        let in_dots = Camera { viewport: viewport.into(), scale, ..*camera };
        let tint = Tint::new(frame, lens);
        chunks.resize_with(frame.bodies.len().div_ceil(CHUNK), Chunk::default);
        rayon::join(
            || Scenery { frame, lens, camera, tint: &tint }.sketch(behind, before),
            || {
                let work = chunks.par_iter_mut().zip(frame.bodies.par_chunks(CHUNK));
                work.for_each(|(chunk, bodies)| chunk.deal(bodies, frame.lag, &tint, in_dots, bands));
            },
        );
        canvas.bands().for_each_init(Water::default, |water, mut band| {
            let index = band.index;
            band.clear(Colour::BACKGROUND);
            behind.paint(&mut band);
            water.paint(&mut band, chunks.iter().flat_map(|chunk| &chunk.drops.0[index]));
            for chunk in chunks.iter() {
                chunk.balls.0[index].iter().for_each(|ball| balls::paint(&mut band, ball));
            }
            before.paint(&mut band);
            preview.paint(&mut band);
            #[cfg(feature = "playground")]
            self.controls.paint(&mut band);
        });
    }
}

impl Chunk {
    fn deal(&mut self, bodies: &[Instance], lag: f32, tint: &Tint, camera: Camera, bands: usize) {
        self.balls.restart(bands);
        self.drops.restart(bands);
        for body in bodies.iter().filter(|body| !body.is(Frame::SOLID)) {
            let (centre, radius) =
                (camera.to_screen(body.position - lag * body.velocity), body.radius * camera.scale);
            let (bins, reach) = match body.is(Instance::FLUID) {
                true => (&mut self.drops, water::reach(radius)),
                false => (&mut self.balls, radius + 1.0),
            };
            if camera.viewport.grown(reach).contains(centre) {
                let angle = body.angle - lag * body.angular_velocity;
                bins.push(Dot { centre, radius, angle, colour: tint.of(body) }, reach);
            }
        }
    }
}
