//! Pictures of a bare world, with no session around it.

use shingle::World;

use crate::capture::{Exposure, Scales};
use crate::{Camera, Canvas, Frame, Lens, Painter, Rect};

/// Takes pictures of one part of a world, and keeps its buffers and the scales of its colours between them.
#[derive(Debug)]
pub struct Renderer {
    lens: Lens,
    camera: Camera,
    scales: Scales,
    exposure: Exposure,
    frame: Frame,
    painter: Painter,
    canvas: Canvas,
}

impl Renderer {
    /// Shows all of a `view` in so many pixels. Where the two differ in shape, it shows more.
    pub fn new(world: &World, size: [usize; 2], view: Rect, lens: Lens) -> Self {
        let canvas = Canvas::new(size);
        let scale = (canvas.rect().size() / view.size()).min_element();
        let camera = Camera { viewport: canvas.rect(), centre: view.centre(), scale };
        Self {
            lens: Lens { visible: Some(camera.visible()), ..lens },
            scales: Scales { view, gravity: world.gravity().length(), population: world.columns().len() },
            exposure: Exposure::default(),
            frame: Frame::default(),
            painter: Painter::default(),
            camera,
            canvas,
        }
    }

    /// The world as it is now.
    pub fn render(&mut self, world: &World) -> &Canvas {
        self.exposure.capture(world, &self.lens, self.scales, &mut self.frame);
        self.painter.paint(&self.frame, &self.lens, &self.camera, &mut self.canvas);
        &self.canvas
    }
}
