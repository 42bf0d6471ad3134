//! A kinematic body that goes to and fro by itself.

use std::f64::consts::TAU;

use glam::Vec2;

use crate::math::Record;
use crate::properties::{Group, properties};

properties! {
    /// A shake, which is followed within each step: the body is off its middle by the amplitudes times the sine of
    /// the phase. Its present pose is that of the present phase.
    ///
    /// ```
    /// # use shingle::*;
    /// let sieve = Body::kinematic(Shape::rect(4.0, 0.1)).oscillation(Oscillation::new([0.0, 0.002], 30.0));
    /// ```
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    #[must_use]
    pub struct Oscillation {
        /// The furthest that its origin goes from the middle, in the world's coordinates.
        pub amplitude: Vec2 = Vec2::ZERO, BOUNDED, LENGTH;
        /// The furthest that it turns from the middle.
        pub swing: f32 = 0.0, BOUNDED, ANGLE => swing;
        /// In cycles / time.
        pub frequency: f32 = 1.0, range(0.0, 1e9, "from 0 to 1e9"), RATE;
        /// How far it is through a cycle, in radians. Each step moves it on.
        pub phase: f32 = 0.0, FINITE, ANGLE => phase;
    }
}

impl Group for Oscillation {
    fn blank() -> Self {
        Self::with_defaults()
    }
}

impl Oscillation {
    /// One that starts from the middle, and does not turn.
    pub fn new(amplitude: impl Into<Vec2>, frequency: f32) -> Self {
        Self { amplitude: amplitude.into(), frequency, ..Self::with_defaults() }
    }

    fn rate(&self) -> f64 {
        TAU * f64::from(self.frequency)
    }

    /// The same, a `time` on.
    pub(crate) fn after(self, time: f32) -> Self {
        Self {
            phase: libm::remainder(f64::from(self.phase) + self.rate() * f64::from(time), TAU) as f32,
            ..self
        }
    }

    fn times(&self, factor: f64) -> Record {
        Record::new(self.amplitude * factor as f32, self.swing * factor as f32)
    }

    /// How far it moves and turns the body in the next `time`.
    pub(crate) fn shift(&self, time: f32) -> Record {
        self.times(libm::sin(self.after(time).phase.into()) - libm::sin(self.phase.into()))
    }

    /// Its mean velocity over the next `time`, which may be zero.
    pub(crate) fn velocity(&self, time: f32) -> Record {
        let half = 0.5 * self.rate() * f64::from(time);
        let chord = if half > 0.0 { libm::sin(half) / half } else { 1.0 };
        self.times(self.rate() * chord * libm::cos(f64::from(self.phase) + half))
    }

    /// The most that it moves anything within `reach` of the body's origin, in any span of `time`.
    pub(crate) fn travel(&self, reach: f32, time: f32) -> f32 {
        (self.amplitude.length() + self.swing.abs() * reach) * (self.rate() as f32 * time).min(2.0)
    }
}
