//! How one freedom answers its speed: with a spring, a motor and limits, and so in linear pieces.

#[derive(Clone, Copy, Debug)]
pub struct Law {
    /// The least and the most speed. They are equal for a locked freedom.
    pub allowed: [f64; 2],
    /// The spring's impulse is `pull - brake * speed`.
    pub pull: f64,
    pub brake: f64,
    /// The motor's speed, and its most impulse.
    pub target: f64,
    pub strength: f64,
}

/// The piece of a [`Law`] that a freedom is on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Regime {
    /// At this speed, against a limit.
    Stopped(f64),
    /// At the motor's speed.
    Driven,
    /// At any speed, with this impulse from the motor.
    Sliding(f64),
}

impl Law {
    pub const FREE: Self = Self {
        allowed: [f64::NEG_INFINITY, f64::INFINITY],
        pull: 0.0,
        brake: 0.0,
        target: 0.0,
        strength: 0.0,
    };

    /// Whether it has more than one regime.
    pub fn has_pieces(&self) -> bool {
        self.allowed[0] < self.allowed[1] && (self.allowed != Self::FREE.allowed || self.strength > 0.0)
    }

    /// The regime that gave the last impulses of the limits and the motor.
    pub fn regime_of(&self, limit: f64, motor: f64) -> Regime {
        let [least, most] = self.allowed;
        if least == most || limit > 0.0 && least.is_finite() {
            Regime::Stopped(least)
        } else if limit < 0.0 && most.is_finite() {
            Regime::Stopped(most)
        } else if !(least..=most).contains(&self.target) {
            Regime::Sliding(self.strength.copysign(self.target - least))
        } else if motor.abs() < 0.999 * self.strength {
            Regime::Driven
        } else {
            Regime::Sliding(self.strength.copysign(motor))
        }
    }

    /// The next regime along the law, if a regime has taken an impulse that it cannot give.
    pub fn release(&self, regime: Regime, speed: f64, impulse: f64) -> Option<Regime> {
        let ([limit, motor], [least, most]) = (self.shares(regime, speed, impulse), self.allowed);
        match regime {
            Regime::Stopped(at) if at == least && limit < 0.0 || at == most && limit > 0.0 => {
                Some(Regime::Sliding(motor))
            }
            Regime::Driven if motor.abs() > self.strength => {
                Some(Regime::Sliding(self.strength.copysign(motor)))
            }
            _ => None,
        }
    }

    /// The next regime along the law, if a regime has come to a speed that it does not cover.
    pub fn catch(&self, regime: Regime, speed: f64) -> Option<Regime> {
        let [least, most] = self.allowed;
        match regime {
            Regime::Stopped(_) => None,
            Regime::Sliding(motor)
                if motor * (speed - self.target) > 0.0 && (least..=most).contains(&self.target) =>
            {
                Some(Regime::Driven)
            }
            _ if speed < least => Some(Regime::Stopped(least)),
            _ => (speed > most).then_some(Regime::Stopped(most)),
        }
    }

    /// The speed that a regime fixes, if it does.
    pub fn held_speed(&self, regime: Regime) -> Option<f64> {
        match regime {
            Regime::Stopped(speed) => Some(speed),
            Regime::Driven => Some(self.target),
            Regime::Sliding(_) => None,
        }
    }

    /// The shares of the limits and of the motor in a whole impulse.
    pub fn shares(&self, regime: Regime, speed: f64, impulse: f64) -> [f64; 2] {
        let rest = impulse - (self.pull - self.brake * speed);
        match regime {
            Regime::Stopped(speed) => {
                let motor = self.strength.copysign(self.target - speed);
                [rest - motor, motor]
            }
            Regime::Driven => [0.0, rest],
            Regime::Sliding(motor) => [0.0, motor],
        }
    }
}
