//! The numbers behind the sliders.

use shingle::Units;

use crate::units::Unit;

/// A slider.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Knob {
    /// The restitution of dynamic bodies.
    Bounciness,
    /// Their linear damping, in 1/s.
    AirResistance,
    /// Their friction.
    Friction,
    /// The strength of gravity.
    Gravity,
    /// The radius of a new ball.
    BallSize,
    /// Simulated seconds for each real one.
    TimeScale,
    /// The overlap that lasting contacts may have.
    Tolerance,
    /// The most substeps in a step.
    WorkCap,
    /// The repulsion of close neighbours, over what was loaded.
    Separation,
    /// A flock's alignment, likewise.
    Alignment,
    /// The attraction of neighbours, likewise.
    Attraction,
    /// A flock's speed, likewise.
    Speed,
    /// The seed that deals tables of forces among species. Zero leaves them as they were loaded.
    Rules,
    /// The temperature of atoms, over the depth of their well.
    Temperature,
    /// The cohesion of grains, over what was loaded.
    Wetness,
}

impl Knob {
    /// Those that every scene has, in the order of the sidebar.
    pub const ALL: [Self; 8] = [
        Self::Bounciness,
        Self::AirResistance,
        Self::Friction,
        Self::Gravity,
        Self::BallSize,
        Self::TimeScale,
        Self::Tolerance,
        Self::WorkCap,
    ];

    /// Those that only some have.
    const OWN: [Self; 7] = [
        Self::Separation,
        Self::Alignment,
        Self::Temperature,
        Self::Attraction,
        Self::Speed,
        Self::Rules,
        Self::Wetness,
    ];

    pub(crate) fn name(self) -> &'static str {
        [
            "Bounciness",
            "Air resistance",
            "Friction",
            "Gravity",
            "Ball size",
            "Time scale",
            "Tolerance",
            "Most substeps",
            "Separation",
            "Alignment",
            "Attraction",
            "Speed",
            "Rules",
            "Temperature",
            "Wetness",
        ][self as usize]
    }

    /// The number on the screen over the value, and what follows it.
    pub(crate) fn unit(self, units: &Units) -> (f32, String) {
        match self {
            Self::AirResistance => (1.0, Unit::RATE.suffix(units)),
            Self::Gravity => (1.0, Unit::ACCELERATION.suffix(units)),
            Self::BallSize => (1.0, Unit::LENGTH.suffix(units)),
            Self::Tolerance => (100.0, "%".into()),
            Self::Bounciness | Self::Friction | Self::WorkCap | Self::Rules | Self::Temperature => {
                (1.0, String::new())
            }
            _ => (1.0, "×".into()),
        }
    }

    pub(crate) fn is_whole(self) -> bool {
        matches!(self, Self::WorkCap | Self::Rules)
    }

    pub(crate) fn hint(self) -> &'static str {
        match self {
            Self::Bounciness => {
                "The share of its speed that a body keeps in a bounce. Bodies keep their differences"
            }
            Self::AirResistance => "How fast bodies slow down in flight. Bodies keep their differences",
            Self::Friction => "How much bodies grip. Bodies keep their differences",
            Self::Gravity => "How hard everything falls",
            Self::BallSize => "The radius of new balls. Walls, ropes and poured balls follow it",
            Self::TimeScale => "Slow motion, or fast. The length of a step stays the same",
            Self::Tolerance => "How far resting bodies may sink into each other. Less costs more time",
            Self::WorkCap => "The most work in a step. Lower keeps the pace, and lets bodies squash",
            Self::Separation => "How hard close neighbours push each other away",
            Self::Alignment => "How much birds match their neighbours' flight",
            Self::Attraction => "How hard neighbours pull each other in",
            Self::Speed => "How fast birds like to fly",
            Self::Rules => "Deals out anew which species like and shun which",
            Self::Temperature => "Atoms freeze below about 0.4, and melt above it. Once moved, it is held",
            Self::Wetness => "How hard grains cling. Dry sand slumps",
        }
    }
}

/// A value for each slider. Scenes come in any unit, so the ranges follow the scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Knobs {
    values: [f32; Knob::ALL.len() + Knob::OWN.len()],
    /// For each of the first three, the least and the most that bodies have, if they differ.
    spreads: [Option<[f32; 2]>; 3],
    /// A bit for each of the scene's own sliders.
    offered: u32,
    usual_gravity: f32,
    usual_radius: f32,
}

impl Default for Knobs {
    fn default() -> Self {
        Self::new(10.0, 0.5)
    }
}

impl Knobs {
    /// Lively defaults, with ranges around a usual gravity and radius.
    pub(crate) fn new(usual_gravity: f32, usual_radius: f32) -> Self {
        Self {
            values: [
                0.7,
                0.0,
                0.3,
                usual_gravity,
                usual_radius,
                1.0,
                0.015,
                256.0,
                1.0,
                1.0,
                1.0,
                1.0,
                0.0,
                0.0,
                1.0,
            ],
            spreads: [None; 3],
            offered: 0,
            usual_gravity,
            usual_radius,
        }
    }

    pub(crate) fn offer(&mut self, knobs: &[Knob]) {
        knobs.iter().for_each(|&knob| self.offered |= 1 << knob as u32);
    }

    /// The sliders that this scene has beside [`Knob::ALL`].
    pub fn offered(&self) -> impl Iterator<Item = Knob> {
        Knob::OWN.into_iter().filter(|&knob| self.offered >> knob as u32 & 1 == 1)
    }

    /// The same values, with none of those.
    pub(crate) fn common(self) -> Self {
        Self { offered: 0, ..self }
    }

    /// The scene's own gravity, or one that would suit it if it has none.
    pub(crate) fn usual_gravity(&self) -> f32 {
        self.usual_gravity
    }

    /// The radius that suits the scene.
    pub(crate) fn usual_radius(&self) -> f32 {
        self.usual_radius
    }

    /// Where a slider stands, from 0 to 1.
    pub fn share(&self, knob: Knob) -> f32 {
        let value = self[knob];
        let share = match knob {
            Knob::Bounciness | Knob::Friction => value,
            Knob::AirResistance => (value / 4.0).sqrt(),
            Knob::Gravity => value / (3.0 * self.usual_gravity),
            Knob::BallSize => (value / self.usual_radius).log2() / 4.0 + 0.5,
            Knob::TimeScale => (value.log2() + 4.0) / 6.0,
            Knob::Tolerance => (value / 0.015).log2() / 7.5 + 0.5,
            Knob::WorkCap => (value.log2() - 2.0) / 10.0,
            Knob::Separation | Knob::Alignment | Knob::Attraction | Knob::Speed | Knob::Wetness => {
                value / 3.0
            }
            Knob::Rules => value / 60.0,
            Knob::Temperature => value / 1.5,
        };
        share.clamp(0.0, 1.0)
    }

    /// Moves a slider. It has sixty notches, so that zero, the usual value and real time can be hit.
    pub fn slide(&mut self, knob: Knob, share: f32) {
        let notch = (share.clamp(0.0, 1.0) * 60.0).round();
        self[knob] = match knob {
            Knob::Bounciness | Knob::Friction => notch / 60.0,
            Knob::AirResistance => (notch / 30.0).powi(2),
            Knob::Gravity => notch / 20.0 * self.usual_gravity,
            Knob::BallSize => (notch / 15.0 - 2.0).exp2() * self.usual_radius,
            Knob::TimeScale => (notch / 10.0 - 4.0).exp2(),
            Knob::Tolerance => ((notch - 30.0) / 8.0).exp2() * 0.015,
            Knob::WorkCap => (notch / 6.0 + 2.0).exp2().round(),
            Knob::Separation | Knob::Alignment | Knob::Attraction | Knob::Speed | Knob::Wetness => {
                notch / 20.0
            }
            Knob::Rules => notch,
            Knob::Temperature => notch.max(0.4) / 40.0,
        };
    }

    /// The least and the most that can be typed, which may lie beyond the ends of the slider.
    pub(crate) fn limits(&self, knob: Knob) -> [f32; 2] {
        match knob {
            Knob::Bounciness => [0.0, 1.0],
            Knob::AirResistance | Knob::Friction => [0.0, 1000.0],
            Knob::Gravity => [0.0, 1000.0 * self.usual_gravity],
            Knob::BallSize => [0.01, 100.0].map(|it| it * self.usual_radius),
            Knob::TimeScale => [0.001, 16.0],
            Knob::Tolerance => [1e-4, 0.25],
            Knob::WorkCap => [1.0, 4096.0],
            Knob::Rules => [0.0, 1e6],
            Knob::Temperature => [0.001, 10.0],
            _ => [0.0, 10.0],
        }
    }

    /// The least and the most that bodies have, if they differ.
    pub fn spread(&self, knob: Knob) -> Option<[f32; 2]> {
        *self.spreads.get(knob as usize)?
    }

    pub(crate) fn set_spread(&mut self, knob: Knob, spread: Option<[f32; 2]>) {
        self.spreads[knob as usize] = spread;
    }
}

impl std::ops::Index<Knob> for Knobs {
    type Output = f32;

    fn index(&self, knob: Knob) -> &f32 {
        &self.values[knob as usize]
    }
}

impl std::ops::IndexMut<Knob> for Knobs {
    fn index_mut(&mut self, knob: Knob) -> &mut f32 {
        &mut self.values[knob as usize]
    }
}
