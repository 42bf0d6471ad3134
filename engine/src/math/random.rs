//! Random numbers. The seeds of fills and emitters are stored in files, so the sequence is frozen.

/// Wang Yi's wyrand, with the constants published in the final version 4.2 of wyhash.
pub struct Random {
    /// Any value will do as a seed.
    pub state: u64,
}

impl Random {
    fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x2d35_8dcc_aa6c_78a5);
        let product = u128::from(self.state) * u128::from(self.state ^ 0x8bb8_4b93_962e_acc9);
        (product >> 64) as u64 ^ product as u64
    }

    /// An index into `count` items.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.bits()) * count as u128) >> 64) as usize
    }

    /// A number from 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f32 {
        loop {
            // The largest draws round up to 1.
            let fraction = (self.bits() >> 1) as f32 / (1u64 << 63) as f32;
            if fraction < 1.0 {
                return fraction;
            }
        }
    }
}

#[test]
fn a_seed_keeps_its_sequence() {
    let mut random = Random { state: 7 };
    assert_eq!([random.bits(), random.bits()], [0xc5fc_598e_707e_7291, 0x38f4_d74b_451e_8c20]);
    assert_eq!(random.fraction(), 0.7182904);
}

/// Up to 61 of `count` rows, spread evenly and out of step with any pattern in them.
pub fn sample_rows(count: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
    let taken = count.min(61);
    (0..taken).map(move |index| index * count / taken + index * 7919 % (count / taken))
}
