//! The numbers behind the sliders.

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
}

impl Knob {
    /// In the order of the sidebar.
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
        ][self as usize]
    }

    pub(crate) fn hint(self) -> &'static str {
        match self {
            Self::Bounciness => "The share of its speed that a body keeps in a bounce",
            Self::AirResistance => "How fast bodies slow down in flight",
            Self::Friction => "How much bodies grip",
            Self::Gravity => "How hard everything falls",
            Self::BallSize => "The radius of new balls. Walls, ropes and poured balls follow it",
            Self::TimeScale => "Slow motion, or fast. The length of a step stays the same",
            Self::Tolerance => "How far resting bodies may sink into each other. Less costs more time",
            Self::WorkCap => "The most work in a step. Lower keeps the pace, and lets bodies squash",
        }
    }
}

/// A value for each slider. Scenes come in any unit, so the ranges follow the scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Knobs {
    values: [f32; Knob::ALL.len()],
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
            values: [0.7, 0.0, 0.3, usual_gravity, usual_radius, 1.0, 0.015, 256.0],
            usual_gravity,
            usual_radius,
        }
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
        };
    }

    pub(crate) fn label(&self, knob: Knob) -> String {
        match (knob, self[knob]) {
            (Knob::AirResistance, rate) => format!("{rate:.2} /s"),
            (Knob::TimeScale, scale) => format!("{scale:.2}×"),
            (Knob::Tolerance, share) => format!("{:.2}%", 100.0 * share),
            (Knob::WorkCap, substeps) => format!("{substeps}"),
            (Knob::BallSize, radius @ ..0.1) => format!("{radius:.3}"),
            (_, value) => format!("{value:.2}"),
        }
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
