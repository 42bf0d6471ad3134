//! Numbers as the screen shows them: with their units, and with angles in degrees.

use shingle::{Dimension, Units};

/// What a number measures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Unit {
    mass: i8,
    length: i8,
    time: i8,
    angle: i8,
    /// An energy has the powers of a torque, and another name.
    is_energy: bool,
}

impl Unit {
    pub const NONE: Self = Self::of(0, 0, 0);
    pub const MASS: Self = Self::of(1, 0, 0);
    pub const LENGTH: Self = Self::of(0, 1, 0);
    pub const TIME: Self = Self::of(0, 0, 1);
    pub const ANGLE: Self = Self { angle: 1, ..Self::NONE };
    pub const RATE: Self = Self::NONE.per(Self::TIME);
    pub const SPEED: Self = Self::LENGTH.per(Self::TIME);
    pub const SPIN: Self = Self::ANGLE.per(Self::TIME);
    pub const ACCELERATION: Self = Self::SPEED.per(Self::TIME);
    pub const AREA: Self = Self::of(0, 2, 0);
    pub const DENSITY: Self = Self::MASS.per(Self::AREA);
    pub const FORCE: Self = Self::of(1, 1, -2);
    pub const TORQUE: Self = Self::of(1, 2, -2);
    pub const ENERGY: Self = Self { is_energy: true, ..Self::TORQUE };

    /// From the powers of mass, length and time.
    pub const fn of(mass: i8, length: i8, time: i8) -> Self {
        Self { mass, length, time, angle: 0, is_energy: false }
    }

    pub const fn per(self, other: Self) -> Self {
        let powers = Self::of(self.mass - other.mass, self.length - other.length, self.time - other.time);
        Self { angle: self.angle - other.angle, ..powers }
    }

    /// That of one of the engine's properties. `turns` says whether a joint's coordinate is an angle.
    pub fn declared(Dimension { mass, length, time, angle, coordinate, .. }: Dimension, turns: bool) -> Self {
        match turns {
            // The radian under a motor's torque is only a number.
            true => Self { angle: angle + coordinate.max(0), ..Self::of(mass, length, time) },
            false => Self { angle, ..Self::of(mass, length + coordinate, time) },
        }
    }

    /// Those of a joint's travel and of its effort, as it turns or not.
    pub fn of_coordinate(turns: bool) -> [Self; 2] {
        if turns { [Self::ANGLE, Self::TORQUE] } else { [Self::LENGTH, Self::FORCE] }
    }

    /// The number on the screen, over the engine's.
    pub fn factor(self) -> f32 {
        1_f32.to_degrees().powi(self.angle.into())
    }

    /// Such as `m/s²`.
    pub fn symbol(self, units: &Units) -> String {
        let Self { mass, length, time, angle, is_energy } = self;
        let is_metric = *units == Units::default();
        let powers = match (mass, time) {
            _ if is_metric && is_energy => vec![("J", 1)],
            (1, -2 | -1) if is_metric && (time == -2 || angle < 0) => {
                vec![("N", 1), ("m", length - 1), ("s", time + 2), ("°", angle)]
            }
            _ => vec![(&*units.mass, mass), (&units.length, length), ("°", angle), (&units.time, time)],
        };
        let side = |sign: i8| -> Vec<String> {
            let raised = |power: i8| ["", "²", "³", "⁴"][power.min(4) as usize - 1];
            let factors = powers.iter().filter(|it| it.1 * sign > 0);
            factors.map(|(symbol, power)| format!("{symbol}{}", raised(power * sign))).collect()
        };
        match (side(1).join("·"), &side(-1)[..]) {
            (above, []) => above,
            (above, [below]) => format!("{above}/{below}"),
            (above, below) => format!("{above}/({})", below.join("·")),
        }
    }

    /// The symbol as it follows a number.
    pub fn suffix(self, units: &Units) -> String {
        let symbol = self.symbol(units);
        if symbol.is_empty() || symbol.starts_with('°') { symbol } else { format!(" {symbol}") }
    }

    /// One of the engine's numbers, to four digits, with its unit.
    pub fn show(self, value: f32, units: &Units) -> String {
        rounded((value * self.factor()).into(), 4) + &self.suffix(units)
    }
}

/// To so many significant digits, which are at least three.
pub(crate) fn rounded(value: f64, digits: usize) -> String {
    let short: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    if short == 0.0 || (1e-3..1e7).contains(&short.abs()) {
        // The sum turns −0 into 0.
        (short + 0.0).to_string()
    } else {
        format!("{value:.*e}", digits - 3)
    }
}

/// A number as people type it: with a decimal point or a comma, and perhaps with this symbol after it.
pub(crate) fn parse(text: &str, symbol: &str) -> Option<f64> {
    let number = text.trim().strip_suffix(symbol.trim()).unwrap_or(text).trim();
    number.replace(',', ".").replace('−', "-").parse().ok().filter(|it: &f64| it.is_finite())
}
