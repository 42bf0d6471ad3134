//! The materials of the menu.

/// What a body can be made of.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Substance {
    /// Its name.
    pub name: &'static str,
    /// Its density, where that of water is 1.
    pub density: f32,
    /// Its friction.
    pub friction: f32,
    /// Its restitution.
    pub restitution: f32,
    /// Its colour, as `0xRRGGBB`.
    pub colour: u32,
}

impl Substance {
    /// In the order of the menu.
    pub const ALL: [Self; 6] = [
        Self { name: "Wood", density: 0.6, friction: 0.5, restitution: 0.3, colour: 0xc8904f },
        Self { name: "Steel", density: 7.8, friction: 0.4, restitution: 0.6, colour: 0x8d9bb3 },
        Self { name: "Ice", density: 0.92, friction: 0.02, restitution: 0.1, colour: 0xa8dcf0 },
        Self { name: "Rubber", density: 1.1, friction: 1.0, restitution: 0.85, colour: 0xd9485f },
        Self { name: "Stone", density: 2.6, friction: 0.7, restitution: 0.15, colour: 0x857d74 },
        Self { name: "Cork", density: 0.24, friction: 0.6, restitution: 0.4, colour: 0xe0bd8a },
    ];
}
