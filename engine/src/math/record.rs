//! Packed 16-byte records, and their transposition into lanes. The engine's only `unsafe`.
//!
//! A constraint touches bodies at random, so the solver keeps what it needs of one body side by
//! side, and turns eight such records into four vectors of lanes and back.

use std::ops::{Add, Mul, Sub};

use bytemuck::{Pod, Zeroable, cast};
use glam::Vec2;
use wide::{f32x4, u32x8};

use super::{Lanes, Rows, Vec2s, WIDTH};

/// A body's velocity or displacement, with one of its inverse masses in the spare lane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Record {
    pub linear: Vec2,
    pub angular: f32,
    /// Inverse mass beside a velocity, and inverse inertia beside a displacement.
    pub inverse: f32,
}

impl Record {
    /// A record with nothing in the spare lane, so that adding it leaves an inverse mass alone.
    pub const fn new(linear: Vec2, angular: f32) -> Self {
        Self { linear, angular, inverse: 0.0 }
    }
}

macro_rules! elementwise {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Record {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                cast(cast::<_, f32x4>(self).$method(cast::<_, f32x4>(other)))
            }
        }
    )*};
}
elementwise!(Add add, Sub sub, Mul mul);

/// Eight records, in lanes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Records {
    pub linear: Vec2s,
    pub angular: Lanes,
    pub inverse: Lanes,
}

impl Records {
    /// The records at `rows`. Panics if one is out of range.
    #[inline(always)]
    pub fn gather(records: &[Record], rows: &Rows) -> Self {
        assert_in_range(rows, records.len());
        // SAFETY: every row was just checked against the length.
        Self::from_array(std::array::from_fn(|lane| unsafe { *records.get_unchecked(reload(&rows[lane])) }))
    }

    /// Writes each lane to its row. Panics if one is out of range.
    #[inline(always)]
    pub fn scatter(self, records: &mut [Record], rows: &Rows) {
        assert_in_range(rows, records.len());
        for (record, row) in self.to_array().into_iter().zip(rows) {
            // SAFETY: every row was just checked against the length.
            unsafe { *records.get_unchecked_mut(reload(row)) = record };
        }
    }

    /// As [`scatter`](Self::scatter), for the linear part alone, which saves a solve pass an eighth.
    #[inline(always)]
    pub fn scatter_linear(self, records: &mut [Record], rows: &Rows) {
        assert_in_range(rows, records.len());
        let vectors: [[f64; 4]; 2] = cast(interleave_halves(self.linear.x, self.linear.y));
        for (lane, row) in rows.iter().enumerate() {
            // SAFETY: every row was just checked against the length.
            let record = unsafe { records.get_unchecked_mut(reload(row)) };
            bytemuck::cast_mut::<_, [f64; 2]>(record)[0] = vectors[lane / 2 % 2][lane % 2 + lane / 4 * 2];
        }
    }

    #[inline(always)]
    pub fn from_array(records: [Record; WIDTH]) -> Self {
        let [x, y, angular, inverse] =
            transpose_halves(std::array::from_fn(|i| join(records[i], records[i + 4])));
        Self { linear: Vec2s { x, y }, angular, inverse }
    }

    #[inline(always)]
    pub fn to_array(self) -> [Record; WIDTH] {
        let halves = transpose_halves([self.linear.x, self.linear.y, self.angular, self.inverse]).map(split);
        std::array::from_fn(|lane| halves[lane % 4][lane / 4])
    }
}

/// One comparison for all eight rows, where indexing would branch on each.
#[inline(always)]
fn assert_in_range(rows: &Rows, len: usize) {
    assert!(u32x8::from_array(*rows).simd_lt(u32x8::splat(len as u32)).all());
}

/// A row, read from memory again. Left alone, the compiler picks it out of the vector that was
/// checked, which makes a solve pass a fifth slower.
#[inline(always)]
fn reload(row: &u32) -> usize {
    // SAFETY: a reference is valid to read.
    unsafe { std::ptr::read_volatile(row) as usize }
}

#[cfg(all(target_arch = "x86_64", target_feature = "avx"))]
use avx::{interleave_halves, join, split, transpose_halves};
#[cfg(not(all(target_arch = "x86_64", target_feature = "avx")))]
use portable::{interleave_halves, join, split, transpose_halves};

/// AVX transposes both halves of a register at once, in half the shuffles.
#[cfg(all(target_arch = "x86_64", target_feature = "avx"))]
mod avx {
    use std::arch::x86_64::*;

    use super::{Lanes, Record, cast};

    #[inline(always)]
    pub fn join(low: Record, high: Record) -> Lanes {
        // SAFETY: this module is compiled only with AVX, and the call touches no memory.
        cast(unsafe { _mm256_set_m128(cast(high), cast(low)) })
    }

    #[inline(always)]
    pub fn split(both: Lanes) -> [Record; 2] {
        // SAFETY: as in `join`.
        unsafe { [cast(_mm256_castps256_ps128(cast(both))), cast(_mm256_extractf128_ps::<1>(cast(both)))] }
    }

    #[inline(always)]
    pub fn interleave_halves(a: Lanes, b: Lanes) -> [Lanes; 2] {
        // SAFETY: as in `join`.
        cast(unsafe { [_mm256_unpacklo_ps(cast(a), cast(b)), _mm256_unpackhi_ps(cast(a), cast(b))] })
    }

    #[inline(always)]
    pub fn transpose_halves(rows: [Lanes; 4]) -> [Lanes; 4] {
        let [a, b, c, d]: [__m256; 4] = cast(rows);
        // SAFETY: as in `join`.
        cast(unsafe {
            let (ab_low, ab_high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
            let (cd_low, cd_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
            [
                _mm256_shuffle_ps::<0x44>(ab_low, cd_low),
                _mm256_shuffle_ps::<0xEE>(ab_low, cd_low),
                _mm256_shuffle_ps::<0x44>(ab_high, cd_high),
                _mm256_shuffle_ps::<0xEE>(ab_high, cd_high),
            ]
        })
    }
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "avx")))]
mod portable {
    use super::{Lanes, Record, cast, f32x4};

    #[inline(always)]
    pub fn join(low: Record, high: Record) -> Lanes {
        cast([low, high])
    }

    #[inline(always)]
    pub fn split(both: Lanes) -> [Record; 2] {
        cast(both)
    }

    #[inline(always)]
    pub fn interleave_halves(a: Lanes, b: Lanes) -> [Lanes; 2] {
        let [[a_low, a_high], [b_low, b_high]]: [[f32x4; 2]; 2] = cast([a, b]);
        cast([
            a_low.interleave_low(b_low),
            a_high.interleave_low(b_high),
            a_low.interleave_high(b_low),
            a_high.interleave_high(b_high),
        ])
    }

    #[inline(always)]
    pub fn transpose_halves(rows: [Lanes; 4]) -> [Lanes; 4] {
        let halves: [[f32x4; 2]; 4] = cast(rows);
        let low = f32x4::transpose(halves.map(|row| row[0]));
        let high = f32x4::transpose(halves.map(|row| row[1]));
        std::array::from_fn(|i| cast([low[i], high[i]]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbered(count: usize) -> Vec<Record> {
        (0..count).map(|row| cast([0, 1, 2, 3].map(|field| (4 * row + field) as f32))).collect()
    }

    #[test]
    fn gather_and_scatter_agree_with_indexing() {
        let (records, rows) = (numbered(12), [11, 0, 7, 3, 4, 9, 1, 6]);
        let lanes = Records::gather(&records, &rows);
        let [mut copy, mut linear] = [[Record::default(); 12]; 2];
        lanes.scatter_linear(&mut linear, &rows);
        lanes.scatter(&mut copy, &rows);
        for (lane, row) in rows.map(|row| row as usize).into_iter().enumerate() {
            assert_eq!(lanes.linear.lane(lane), records[row].linear);
            assert_eq!(lanes.inverse.as_array()[lane], records[row].inverse);
            assert_eq!((copy[row], linear[row]), (records[row], Record::new(records[row].linear, 0.0)));
        }
    }

    #[test]
    #[should_panic]
    fn a_row_out_of_range_is_caught() {
        Records::gather(&numbered(4), &[0, 1, 2, 3, 0, 1, 4, 3]);
    }
}
