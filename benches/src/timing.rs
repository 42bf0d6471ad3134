//! Timing contestants that take turns, so that a drifting machine slows them all alike.

use std::time::Instant;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// The time step of every scene, in seconds.
pub const DT: f32 = 1.0 / 60.0;

/// The steps that an engine takes before the next has its turn.
pub const TURN: usize = 10;

/// The seconds that each of a contestant's calls took, turn by turn.
#[derive(Clone, Default)]
pub struct Times(Vec<Vec<f64>>);

impl Times {
    pub fn add_turn(&mut self, calls: impl IntoIterator<Item = f64>) {
        self.0.push(calls.into_iter().collect());
    }

    fn turns(&self) -> impl Iterator<Item = f64> {
        self.0.iter().map(|turn| turn.iter().sum::<f64>() / turn.len() as f64)
    }

    /// The seconds for a call, in the median turn.
    pub fn typical(&self) -> f64 {
        median(self.turns())
    }

    /// The seconds of all calls.
    pub fn total(&self) -> f64 {
        self.0.iter().flatten().sum()
    }

    /// The median, over the rounds, of this contestant's time over the other's.
    pub fn over(&self, other: &Self) -> f64 {
        median(self.turns().zip(other.turns()).map(|(this, other)| this / other))
    }

    /// The slowest call over the median call.
    pub fn spike(&self) -> f64 {
        let calls = self.0.iter().flatten().copied();
        calls.clone().fold(0.0, f64::max) / median(calls)
    }
}

impl std::fmt::Display for Times {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{:.3} ms", 1e3 * self.typical())
    }
}

/// Calls each contestant `calls` times, `turn` calls at a time.
pub fn take_turns<T>(
    contestants: &mut [T],
    calls: usize,
    turn: usize,
    mut call: impl FnMut(&mut T),
) -> Vec<Times> {
    let mut times = vec![Times::default(); contestants.len()];
    let bar = progress("timing", calls);
    for done in (0..calls).step_by(turn) {
        let turn = turn.min(calls - done);
        for (contestant, times) in contestants.iter_mut().zip(&mut times) {
            times.add_turn(time_calls(turn, || call(contestant)));
        }
        bar.inc(turn as u64);
    }
    times
}

/// How long each of so many calls takes.
pub fn time_calls(count: usize, mut call: impl FnMut()) -> Vec<f64> {
    (0..count).map(|_| seconds(&mut call)).collect()
}

/// How long `work` takes.
pub fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// A bar on the terminal, which clears itself when dropped.
pub fn progress(label: &str, length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left");
    ProgressBar::new(length as u64)
        .with_style(style.expect("the template is valid"))
        .with_message(label.to_owned())
        .with_finish(ProgressFinish::AndClear)
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    0.5 * (values[(values.len() - 1) / 2] + values[values.len() / 2])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contestants_alternate_and_the_last_turn_is_short() {
        let mut order = String::new();
        take_turns(&mut ['a', 'b'], 5, 2, |name| order.push(*name));
        assert_eq!(order, "aabbaabbab");
    }

    #[test]
    fn a_ratio_ignores_drift_and_one_disturbed_turn() {
        let fast = Times(vec![vec![1.0, 1.0], vec![1.0, 3.0], vec![2.0, 40.0]]);
        let slow = Times(vec![vec![3.0, 3.0], vec![6.0, 6.0], vec![6.0, 6.0]]);
        assert_eq!(slow.over(&fast), 3.0);
        assert_eq!(fast.typical(), 2.0);
        assert_eq!(fast.spike(), 40.0 / 1.5);
    }
}
