//! The geometry of a stroke, which the preview and the edit share.

use std::f32::consts::FRAC_PI_2;

use shingle::{BodyKind, Form, Shape, Units, Vec2};

use crate::extent::shape_bounds;
use crate::units::Unit;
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
    /// Whether the tool works in the second of its two [ways](Tool::forms). For Select, whether turns snap.
    pub is_other: bool,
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

    /// The box from corner to corner, given the radius of a ball.
    pub(crate) fn rect(&self, ball: f32) -> Rect {
        let (centre, usual) =
            (self.from.midpoint(self.to), if self.tool == Tool::Box { [6.0, 4.2] } else { [8.0; 2] });
        let size = match self.is_click() {
            true => ball * Vec2::from(usual),
            false => (self.to - self.from).abs().max(Vec2::splat(3.0 * self.pixel)),
        };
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
            Tool::Eraser | Tool::Dig => Some(18.0 * self.pixel),
            Tool::Explosion => Some(130.0 * self.pixel),
            _ => None,
        }
    }

    /// From the start to the end of what is being made, given the radius of a ball.
    pub(crate) fn span(&self, ball: f32) -> Vec2 {
        match self.tool {
            _ if !self.is_click() => self.to - self.from,
            Tool::Spring | Tool::Rod | Tool::Winch => Vec2::NEG_Y * 8.0 * ball,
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
            Tool::Box => {
                let (kind, rect) = (loose_if(!self.is_other), self.rect(ball));
                let shape = Shape::rect(rect.size().x, rect.size().y);
                return Some(Draft { kind, shape, position: rect.centre(), angle: 0.0 });
            }
            Tool::Polygon => (loose_if(!self.is_other), Shape::regular(6, size)),
            Tool::Circle => (loose_if(self.is_other), Shape::ball(size)),
            Tool::Triangle => (loose_if(self.is_other), Shape::regular(3, size)),
            Tool::Wall => (loose_if(self.is_other), Shape::capsule(size, 0.4 * ball)),
            Tool::Agitator => (BodyKind::Kinematic, Shape::agitator(4, size, 0.05 * size)),
            _ => return None,
        };
        let position = if self.tool == Tool::Wall { self.from + 0.5 * span } else { self.from };
        Some(Draft { kind, shape, position, angle: span.to_angle() })
    }

    /// The size of what it makes or measures, in words.
    pub(crate) fn caption(&self, ball: f32, units: &Units) -> Option<String> {
        use Tool::*;
        let (span, length) = (self.span(ball), |it: f32| Unit::LENGTH.show(it, units));
        let line =
            |span: Vec2| format!("{} at {:.1}°", length(span.length()), span.to_angle().to_degrees() + 0.0);
        Some(match self.tool {
            Ruler => {
                let span = self.to - self.from;
                format!("{}\nx {}, y {}", line(span), length(span.x), length(span.y))
            }
            Ball => format!(
                "{} at {:.1}°",
                Unit::SPEED.show(self.launch_velocity().length(), units),
                self.launch_velocity().to_angle().to_degrees() + 0.0
            ),
            Emitter => Unit::SPEED.show(self.jet_velocity().length(), units),
            Box | Sink | Pond => {
                size_of(&Shape::rect(self.rect(ball).size().x, self.rect(ball).size().y), units)
            }
            Wall | Rod | Spring | Rope | Winch | Slider => line(span),
            Circle | Polygon | Triangle | Wheel | Blob | Agitator | Attractor => {
                format!("Radius {}", length(span.length()))
            }
            _ => return None,
        })
    }
}

/// The size of a shape, in words.
pub(crate) fn size_of(shape: &Shape, units: &Units) -> String {
    let length = |it: f32| Unit::LENGTH.show(it, units);
    let size = shape_bounds(shape, |point| point).unwrap_or_default().size();
    match shape.form() {
        Form::Ball { radius } => format!("Radius {}", length(radius)),
        _ => format!("{} × {}", length(size.x), length(size.y)),
    }
}
