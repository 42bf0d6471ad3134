//! The tools, with their keys and their hints.

/// What dragging in the world does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    Select,
    Draw,
    Wheel,
    Hinge,
    Motor,
    Rod,
    Weld,
    Slider,
    Emitter,
    Sink,
    Gear,
    Servo,
    Pulley,
    Winch,
    Dig,
    Pond,
    Ruler,
}

/// One of the things that a button of the palette can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Form {
    /// Its name.
    pub name: &'static str,
    /// The tool that does it, which may have no button of its own.
    pub tool: Tool,
    /// Whether that works in its [other way](crate::Stroke::is_other).
    pub is_other: bool,
}

impl Tool {
    /// In the order of the palette.
    pub const ALL: [Self; 27] = {
        use Tool::*;
        [
            Ball, Grab, Select, Box, Polygon, Draw, Circle, Triangle, Wall, Wheel, Hinge, Motor, Rod, Weld,
            Slider, Spring, Rope, Blob, Pour, Water, Emitter, Sink, Agitator, Attractor, Explosion, Cut,
            Eraser,
        ]
    };

    fn describe(self) -> (char, &'static str, &'static str) {
        match self {
            Self::Ball => ('b', "Ball", "Drag back and let go to shoot a ball, new or old"),
            Self::Grab => ('g', "Grab", "Drag anything, and let go to throw it"),
            Self::Select => ('v', "Select", "Click a thing to inspect it, or drag out a box. Ctrl adds"),
            Self::Box => ('x', "Box", "Drag from one corner of a box to the other"),
            Self::Polygon => ('n', "Polygon", "Drag to size and turn a hexagon"),
            Self::Draw => ('z', "Draw", "Draw an outline, or click its corners and then the first again"),
            Self::Circle => ('o', "Circle", "Drag to size a circle"),
            Self::Triangle => ('t', "Triangle", "Drag to size and turn a triangle"),
            Self::Wall => ('w', "Wall", "Drag from one end of a wall or a plank to the other"),
            Self::Wheel => ('y', "Wheel", "Click on a body to give it a wheel. Left and Right drive it"),
            Self::Hinge => ('4', "Hinge", "Click a body to hinge it to what is behind it"),
            Self::Motor => ('5', "Motor", "Click a body or a hinge to turn it. Left and Right drive it"),
            Self::Rod => ('6', "Rod", "Drag between two bodies, or in the open for a pendulum"),
            Self::Weld => ('7', "Weld", "Click where two bodies overlap, or drag from one to the other"),
            Self::Slider => ('8', "Slider", "Drag from a body along the rail that it is to slide on"),
            Self::Spring => ('s', "Spring", "Drag between two bodies, or in the open to hang a ball"),
            Self::Rope => ('l', "Rope", "Drag out a rope. It is tied to any body at its ends"),
            Self::Blob => ('j', "Blob", "Drag to size a wobbly blob"),
            Self::Pour => ('p', "Pour", "Hold to pour many small balls"),
            Self::Water => ('q', "Water", "Hold to pour water, or oil that floats on it"),
            Self::Emitter => ('9', "Emitter", "Drag to aim a jet that keeps running"),
            Self::Sink => ('0', "Sink", "Drag out a box that removes the bodies that touch it"),
            Self::Agitator => ('a', "Agitator", "Drag to size a wheel that stirs"),
            Self::Attractor => ('m', "Attractor", "Drag out the reach of an attractor"),
            Self::Explosion => ('e', "Explosion", "Click to blow things apart"),
            Self::Cut => ('k', "Cut", "Slash through ropes, rods, springs, cloth and jelly"),
            Self::Eraser => ('d', "Eraser", "Rub out bodies, attractors, emitters and sinks"),
            Self::Gear => ('4', "Gear", "Drag from one loose wheel to another to mesh them"),
            Self::Servo => ('5', "Servo", "Drag from a hinge, or a body, towards where its arm is to point"),
            Self::Pulley => ('l', "Pulley", "Drag from one loose body to another to hang them on one rope"),
            Self::Winch => ('l', "Winch", "Drag from a hook to a load. Up and Down wind it"),
            Self::Dig => ('d', "Dig", "Dig through terrain and fixed shapes"),
            Self::Pond => ('q', "Pond", "Drag out a box of still liquid, which bodies float in"),
            Self::Ruler => (';', "Ruler", "Drag to measure a length and an angle (;)"),
        }
    }

    /// What its button can do, with the usual form first.
    pub fn forms(self) -> Vec<Form> {
        let (ways, others): (&[_], &[_]) = match self {
            Self::Box | Self::Polygon | Self::Draw => (&["Loose", "Fixed"], &[]),
            Self::Circle | Self::Triangle | Self::Wall => (&["Fixed", "Loose"], &[]),
            Self::Wheel => (&["Driven", "Free"], &[]),
            Self::Hinge => (&["Hinge"], &[Self::Gear]),
            Self::Motor => (&["On keys", "Always on"], &[Self::Servo]),
            Self::Rope => (&["Rope"], &[Self::Pulley, Self::Winch]),
            Self::Water => (&["Water", "Oil"], &[Self::Pond]),
            Self::Emitter => (&["Balls", "Water"], &[]),
            Self::Agitator => (&["Clockwise", "Anticlockwise"], &[]),
            Self::Attractor => (&["Pulls", "Repels"], &[]),
            Self::Eraser => (&["Erase"], &[Self::Dig]),
            _ => (&[self.name()], &[]),
        };
        let own = ways.iter().zip([false, true]).map(|(&name, is_other)| Form { name, tool: self, is_other });
        own.chain(others.iter().map(|&tool| Form { name: tool.name(), tool, is_other: false })).collect()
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
