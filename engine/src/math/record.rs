//! Packed 16-byte records, and their transposition into lanes.
//!
//! A constraint touches bodies at random, so the solver keeps what it needs of one body side by
//! side, and turns eight such records into four vectors of lanes and back.

use std::ops::{Add, Mul, Sub};

use bytemuck::{Pod, Zeroable, cast, must_cast_slice, must_cast_slice_mut};
use glam::Vec2;
use wide::f32x4;

use super::{Lanes, Lookup, Simd, Vec2s, WIDTH};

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
#[derive(Clone, Copy, Debug, Default, Zeroable)]
#[repr(C)]
pub struct Records<L = Lanes> {
    pub linear: Vec2s<L>,
    pub angular: L,
    pub inverse: L,
}

impl<L: Simd> Records<L> {
    /// The records at `rows`.
    #[inline(always)]
    pub fn gather(records: &[Record], rows: &Lookup) -> Self {
        Self::from_array(rows.read([records])[0])
    }

    /// Writes each lane to its row.
    #[inline(always)]
    pub fn scatter(self, records: &mut [Record], rows: &Lookup) {
        let lanes = self.to_array();
        rows.write(records, |lane, record| *record = lanes[lane]);
    }

    /// As [`scatter`](Self::scatter), for the linear part alone, which saves a solve pass an eighth.
    #[inline(always)]
    pub fn scatter_linear(self, records: &mut [Record], rows: &Lookup) {
        let [low, high] = self.linear.x.interleave_halves(self.linear.y);
        let vectors: [[f64; 4]; 2] = cast([low.into(), high.into()]);
        rows.write(records, |lane, record| {
            bytemuck::cast_mut::<_, [f64; 2]>(record)[0] = vectors[lane / 2 % 2][lane % 2 + lane / 4 * 2];
        });
    }

    #[inline(always)]
    pub fn from_array(records: [Record; WIDTH]) -> Self {
        let [a, b, c, d, e, f, g, h] = records;
        let [x, y, angular, inverse] =
            L::transpose_halves([L::join(a, e), L::join(b, f), L::join(c, g), L::join(d, h)]);
        Self { linear: Vec2s { x, y }, angular, inverse }
    }

    #[inline(always)]
    pub fn to_array(self) -> [Record; WIDTH] {
        let twos = L::transpose_halves([self.linear.x, self.linear.y, self.angular, self.inverse]);
        let [[a, e], [b, f], [c, g], [d, h]] =
            [twos[0].split(), twos[1].split(), twos[2].split(), twos[3].split()];
        [a, b, c, d, e, f, g, h]
    }
}

/// Transposes eight structs of `f32`s into a struct with the same fields in lanes.
#[inline(always)]
pub fn into_lanes<One: Pod, Eight: Pod>(items: [&One; WIDTH]) -> Eight {
    const { assert!(size_of::<Eight>() == WIDTH * size_of::<One>()) };
    let mut eight = [Eight::zeroed()];
    for (index, records) in must_cast_slice_mut::<_, Records>(&mut eight).iter_mut().enumerate() {
        let record = |lane: usize| must_cast_slice::<_, Record>(std::slice::from_ref(items[lane]))[index];
        *records = Records::from_array(std::array::from_fn(record));
    }
    eight[0]
}

/// Undoes [`into_lanes`].
#[inline(always)]
pub fn from_lanes<One: Pod, Eight: Pod>(eight: &Eight) -> [One; WIDTH] {
    const { assert!(size_of::<Eight>() == WIDTH * size_of::<One>()) };
    let (mut items, fours) =
        ([One::zeroed(); WIDTH], must_cast_slice::<_, Records>(std::slice::from_ref(eight)));
    for (index, records) in fours.iter().enumerate() {
        for (lane, record) in records.to_array().into_iter().enumerate() {
            must_cast_slice_mut::<_, Record>(&mut items)[lane * fours.len() + index] = record;
        }
    }
    items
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
        let lanes: Records = Records::gather(&records, &Lookup::new(rows));
        let [mut copy, mut linear] = [[Record::default(); 12]; 2];
        lanes.scatter_linear(&mut linear, &Lookup::new(rows));
        lanes.scatter(&mut copy, &Lookup::new(rows));
        for (lane, row) in rows.map(|row| row as usize).into_iter().enumerate() {
            assert_eq!(lanes.linear.lane(lane), records[row].linear);
            assert_eq!(lanes.inverse.as_array()[lane], records[row].inverse);
            assert_eq!((copy[row], linear[row]), (records[row], Record::new(records[row].linear, 0.0)));
        }
    }

    #[test]
    #[should_panic]
    fn a_row_that_doubles_to_a_negative_number_is_caught() {
        <Records>::gather(&numbered(4), &Lookup::new([1 << 30; 8]));
    }

    #[test]
    #[should_panic]
    fn a_row_out_of_range_is_caught() {
        <Records>::gather(&numbered(4), &Lookup::new([0, 1, 2, 3, 0, 1, 4, 3]));
    }
}
