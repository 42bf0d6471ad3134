//! The geometry of a stroke, which the preview and the edit share.

use std::f32::consts::FRAC_PI_2;

use shingle::{BodyKind, Shape, Vec2};

use crate::{Rect, Tool};

/// One use of a tool, from the press to where the pointer is now, in the world's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    /// The tool.
    pub tool: Tool,
    /// Where the button went down.
    pub from: Vec2,
    /// Where the pointer is.
    pub to: Vec2,
    /// Whether the tool is in its second [form](Tool::forms). For Select, whether turns snap.
    pub shift: bool,
    /// The length that a pixel stands for. Brushes keep their size on the screen.
    pub pixel: f32,
}

/// A rigid body that a stroke describes.
pub(crate) struct Draft {
    pub kind: BodyKind,
    pub shape: Shape,
    pub position: Vec2,
    pub angle: f32,
}

impl Stroke {
    /// The slingshot's velocity for each length that it is pulled back, in 1/s.
    const SLING: f32 = 3.0;

    pub(crate) fn launch_velocity(&self) -> Vec2 {
        Self::SLING * (self.from - self.to)
    }

    /// The velocity of what a new emitter emits.
    pub(crate) fn jet_velocity(&self) -> Vec2 {
        if self.is_click() { Vec2::ZERO } else { -self.launch_velocity() }
    }

    /// The box of a new sink.
    pub(crate) fn rect(&self, ball: f32) -> Rect {
        let (centre, least) =
            (self.from.midpoint(self.to), if self.is_click() { 8.0 * ball } else { self.pixel });
        let size = (self.to - self.from).abs().max(Vec2::splat(least));
        Rect::new(centre - 0.5 * size, size)
    }

    /// Whether the pointer has hardly moved. A click makes a thing of a usual size.
    pub(crate) fn is_click(&self) -> bool {
        self.from.distance(self.to) < 5.0 * self.pixel
    }

    /// The radius that the tool acts within, if it is a brush.
    pub(crate) fn brush(&self) -> Option<f32> {
        match self.tool {
            Tool::Pour | Tool::Water => Some(28.0 * self.pixel),
            Tool::Eraser => Some(18.0 * self.pixel),
            Tool::Explosion => Some(130.0 * self.pixel),
            _ => None,
        }
    }

    /// From the start to the end of what is being made, given the radius of a ball.
    pub(crate) fn span(&self, ball: f32) -> Vec2 {
        match self.tool {
            _ if !self.is_click() => self.to - self.from,
            Tool::Spring | Tool::Rod => Vec2::NEG_Y * 8.0 * ball,
            Tool::Rope => Vec2::NEG_Y * 16.0 * ball,
            Tool::Attractor => Vec2::X * 16.0 * ball,
            Tool::Agitator | Tool::Wall | Tool::Slider => Vec2::X * 8.0 * ball,
            Tool::Wheel => Vec2::X * 2.5 * ball,
            Tool::Triangle => Vec2::from_angle(FRAC_PI_2) * 4.0 * ball,
            _ => Vec2::X * 3.0 * ball,
        }
    }

    /// The body that the stroke makes, if it makes just one of a dragged size.
    pub(crate) fn draft(&self, ball: f32) -> Option<Draft> {
        let (span, loose_if) =
            (self.span(ball), |loose| if loose { BodyKind::Dynamic } else { BodyKind::Fixed });
        let size = span.length();
        let (kind, shape) = match self.tool {
            Tool::Box => (loose_if(!self.shift), Shape::rect(2.0 * size, 1.4 * size)),
            Tool::Polygon => (loose_if(!self.shift), Shape::regular(6, size)),
            Tool::Circle => (loose_if(self.shift), Shape::ball(size)),
            Tool::Triangle => (loose_if(self.shift), Shape::regular(3, size)),
            Tool::Wall => (loose_if(self.shift), Shape::capsule(size, 0.4 * ball)),
            Tool::Agitator => (BodyKind::Kinematic, Shape::agitator(4, size, 0.05 * size)),
            _ => return None,
        };
        let position = if self.tool == Tool::Wall { self.from + 0.5 * span } else { self.from };
        Some(Draft { kind, shape, position, angle: span.to_angle() })
    }
}
