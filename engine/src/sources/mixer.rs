//! Random choices that keep to given shares.

use crate::math::Random;

/// It draws as from a bag that holds so many, and that is topped up in the shares. More would mix better, and stray further.
const BAG: f64 = 8.0;

pub struct Mixer {
    shares: Vec<f64>,
    /// How many of each are in the bag. One that has been overdrawn has less than none.
    left: Vec<f64>,
}

impl Mixer {
    pub fn new(shares: impl Iterator<Item = f32> + Clone) -> Self {
        let total: f64 = shares.clone().map(f64::from).sum();
        let shares: Vec<f64> = shares.map(|share| f64::from(share) / total).collect();
        Self { left: shares.iter().map(|share| BAG * share).collect(), shares }
    }

    /// With nothing to choose from, it takes no random number.
    pub fn draw(&self, random: &mut Random) -> usize {
        if self.left.len() == 1 {
            return 0;
        }
        let offered = || self.left.iter().copied().enumerate().filter(|it| it.1 > 0.0);
        let mut rest = f64::from(random.fraction()) * offered().map(|it| it.1).sum::<f64>();
        let is_drawn = |&(_, left): &(usize, f64)| {
            rest -= left;
            rest < 0.0
        };
        offered().find(is_drawn).or(offered().next_back()).map_or(0, |it| it.0)
    }

    /// Notes that a draw was used.
    pub fn count(&mut self, index: usize) {
        self.left.iter_mut().zip(&self.shares).for_each(|(left, share)| *left += share);
        self.left[index] -= 1.0;
    }
}
