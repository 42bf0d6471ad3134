//! The tools, and the geometry of a stroke, which the preview and the edit share.

use std::f32::consts::FRAC_PI_2;

use shingle::{BodyKind, Shape, Vec2};

/// What dragging in the world does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "`Tool::hint` describes each")]
pub enum Tool {
    Ball,
    Grab,
    Pour,
    Box,
    Polygon,
    Circle,
    Triangle,
    Wall,
    Spring,
    Agitator,
    Attractor,
    Explosion,
    Water,
    Blob,
    Rope,
    Cut,
    Eraser,
}

impl Tool {
    /// In the order of the palette.
    pub const ALL: [Self; 17] = {
        use Tool::*;
        [
            Ball, Grab, Pour, Box, Polygon, Circle, Triangle, Wall, Spring, Agitator, Attractor, Explosion,
            Water, Blob, Rope, Cut, Eraser,
        ]
    };

    fn describe(self) -> (char, &'static str, &'static str) {
        match self {
            Self::Ball => {
                ('b', "Ball", "Drag back and let go to shoot a ball. Pull an old ball to shoot it again")
            }
            Self::Grab => ('g', "Grab", "Drag anything, and let go to throw it"),
            Self::Pour => ('p', "Pour", "Hold to pour many small balls"),
            Self::Box => ('x', "Box", "Drag to size and turn a loose box. With Shift it is fixed"),
            Self::Polygon => {
                ('n', "Polygon", "Drag to size and turn a loose polygon. With Shift it is fixed")
            }
            Self::Circle => ('o', "Circle", "Drag to size a fixed circle. With Shift it is loose"),
            Self::Triangle => {
                ('t', "Triangle", "Drag to size and turn a fixed triangle. With Shift it is loose")
            }
            Self::Wall => {
                ('w', "Wall", "Drag from one end of a wall to the other. With Shift it is a loose plank")
            }
            Self::Spring => {
                ('s', "Spring", "Drag between two bodies to join them, or in the open to hang a ball")
            }
            Self::Agitator => {
                ('a', "Agitator", "Drag to size a wheel that stirs. With Shift it turns the other way")
            }
            Self::Attractor => ('m', "Attractor", "Drag out the reach of an attractor. With Shift it repels"),
            Self::Explosion => ('e', "Explosion", "Click to blow things apart"),
            Self::Water => ('q', "Water", "Hold to pour water. With Shift it is oil, which floats"),
            Self::Blob => ('j', "Blob", "Drag to size a wobbly blob"),
            Self::Rope => {
                ('l', "Rope", "Drag out a rope. It is pinned at its start, and tied to any body at its ends")
            }
            Self::Cut => ('k', "Cut", "Slash through ropes, springs, cloth and jelly"),
            Self::Eraser => ('d', "Eraser", "Rub out bodies, obstacles, attractors and emitters"),
        }
    }

    /// The letter that picks it.
    pub fn key(self) -> char {
        self.describe().0
    }

    /// Its name.
    pub fn name(self) -> &'static str {
        self.describe().1
    }

    /// One line on how to use it.
    pub fn hint(self) -> &'static str {
        self.describe().2
    }
}

/// One use of a tool, from the press to where the pointer is now, in the world's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    /// The tool.
    pub tool: Tool,
    /// Where the button went down.
    pub from: Vec2,
    /// Where the pointer is.
    pub to: Vec2,
    /// Whether Shift is down, which picks the tool's other form.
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
            Tool::Spring => Vec2::NEG_Y * 8.0 * ball,
            Tool::Rope => Vec2::NEG_Y * 16.0 * ball,
            Tool::Attractor => Vec2::X * 16.0 * ball,
            Tool::Agitator | Tool::Wall => Vec2::X * 8.0 * ball,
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
