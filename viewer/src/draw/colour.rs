//! Colours, and the ramps that turn numbers into them.

/// A colour as `0xAARRGGBB`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Colour(pub u32);

impl Colour {
    /// Behind everything.
    pub const BACKGROUND: Self = Self::rgb(0x0d111a);
    /// Fixed bodies.
    pub const FIXED: Self = Self::rgb(0x66738f);
    /// Fixed bodies so large that they frame the scene.
    pub const FRAME: Self = Self::rgb(0x232b3c);
    /// Kinematic bodies.
    pub const KINEMATIC: Self = Self::rgb(0xe9eef7);
    /// Joints.
    pub const JOINT: Self = Self::rgb(0xc9d3e6);
    /// Whatever is chosen or under way.
    pub const ACCENT: Self = Self::rgb(0x4cc9f0);
    /// Whatever needs attention.
    pub const WARNING: Self = Self::rgb(0xffb454);
    /// White.
    pub const WHITE: Self = Self::rgb(0xffffff);
    /// Black.
    pub const BLACK: Self = Self::rgb(0);

    /// Colours that are easy to tell apart.
    pub const DISTINCT: [Self; 8] = [
        Self::rgb(0x4cc9f0),
        Self::rgb(0xff6b81),
        Self::rgb(0x4f7cff),
        Self::rgb(0x5fe0a0),
        Self::rgb(0xb98cff),
        Self::rgb(0xffc857),
        Self::rgb(0xff8f4d),
        Self::rgb(0xe8ecf4),
    ];

    /// The opaque colour `0xRRGGBB`.
    pub const fn rgb(rgb: u32) -> Self {
        Self(rgb | 0xff << 24)
    }

    /// With an opacity from 0 to 1.
    pub fn faded(self, opacity: f32) -> Self {
        Self(self.0 & 0xff_ffff | u32::from((opacity * 255.0) as u8) << 24)
    }

    /// From 0 to 1.
    #[inline]
    pub fn opacity(self) -> f32 {
        (self.0 >> 24) as f32 * (1.0 / 255.0)
    }

    /// Red, green and blue.
    #[inline]
    pub fn channels(self) -> [u8; 3] {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }

    /// A share of the way to another colour, at the same opacity.
    #[inline]
    pub fn mixed(self, other: Self, share: f32) -> Self {
        Self(self.0 & 0xff << 24 | mix(self.0, other.0, (share * 256.0) as u32))
    }
}

/// Blends two pixels by a weight of up to 256. Red and blue share one multiplication.
#[inline(always)]
pub(super) fn mix(under: u32, over: u32, weight: u32) -> u32 {
    let blend = |mask: u32| (((under & mask) * (256 - weight) + (over & mask) * weight) >> 8) & mask;
    blend(0xff00ff) | blend(0xff00)
}

/// A gradient, as a table.
#[derive(Clone, Debug)]
pub struct Ramp([Colour; 256]);

impl Ramp {
    /// For telling bodies apart. Its end meets its start.
    pub const BODIES: &Self =
        &Self::through(&[0x4f7cff, 0x35c4f0, 0x4fe0b0, 0xffd45e, 0xff8f4d, 0xff5c8a, 0xa970ff, 0x4f7cff]);
    /// From little to much.
    pub const HEAT: &Self = &Self::through(&[0x2f3f9e, 0x7a45c9, 0xe0508f, 0xff9147, 0xffe27a, 0xffffff]);
    /// Dark up to the mean, so that what carries more stands out.
    pub const STRESS: &Self =
        &Self::through(&[0x1c2440, 0x232c52, 0x3a3a80, 0xc8487f, 0xff9147, 0xffe27a, 0xffffff]);
    /// From still water to foam.
    pub const WATER: &Self = &Self::through(&[0x1668d0, 0x1f8be8, 0x45b8f5, 0xa5e4ff, 0xf2fcff]);

    const fn through(stops: &[u32]) -> Self {
        let (mut table, mut entry) = ([Colour::BLACK; 256], 0);
        while entry < 256 {
            let along = entry * (stops.len() - 1);
            let (from, to, weight) = (stops[along / 256], stops[along / 256 + 1], along as u32 % 256);
            let red_blue = ((from & 0xff00ff) * (256 - weight) + (to & 0xff00ff) * weight) >> 8;
            let green = ((from & 0xff00) * (256 - weight) + (to & 0xff00) * weight) >> 8;
            table[entry] = Colour::rgb(red_blue & 0xff00ff | green & 0xff00);
            entry += 1;
        }
        Self(table)
    }

    /// The colour at a share of the way, clamped to the ends.
    #[inline]
    pub fn at(&self, share: f32) -> Colour {
        self.0[usize::from((share * 255.0) as u8)]
    }

    /// The colour after some turns of a ramp that repeats.
    #[inline]
    pub fn around(&self, turns: f32) -> Colour {
        self.0[(turns * 256.0) as i32 as usize % 256]
    }
}
