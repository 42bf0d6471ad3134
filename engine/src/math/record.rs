//! Packed 16-byte records, and their transposition into lanes.
//!
//! A constraint touches bodies at random, so the solver keeps what it needs of one body side by
//! side, and turns eight such records into four vectors of lanes and back.

use std::ops::{Add, Mul, Sub};

use bytemuck::{Pod, Zeroable, cast, must_cast_slice, must_cast_slice_mut};
use glam::Vec2;
use wide::f32x4;

use super::{Lanes, Lookup, Simd, Vec2s, Vector, WIDTH, bundle};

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
pub struct Records<L = Lanes> {
    pub linear: Vec2s<L>,
    pub angular: L,
    pub inverse: L,
}

bundle!(Records { linear, angular, inverse });

impl<L: Vector> Records<L> {
    #[inline(always)]
    pub fn select(mask: L, yes: Self, no: Self) -> Self {
        Self {
            linear: Vec2s::select(mask, yes.linear, no.linear),
            angular: mask.select(yes.angular, no.angular),
            inverse: mask.select(yes.inverse, no.inverse),
        }
    }

    /// The records at the `rows` of each set of lanes.
    #[inline(always)]
    pub fn gather_all<'a>(records: &[Record], rows: impl Fn(usize) -> &'a Lookup) -> Self {
        let first = Self::twos(rows(0).read([records])[0]);
        let sets = [first, if L::EIGHTS > 1 { Self::twos(rows(1).read([records])[0]) } else { first }];
        let [x, y, angular, inverse] = L::transpose_fours([
            L::of_eights(|set| sets[set][0]),
            L::of_eights(|set| sets[set][1]),
            L::of_eights(|set| sets[set][2]),
            L::of_eights(|set| sets[set][3]),
        ]);
        Self { linear: Vec2s { x, y }, angular, inverse }
    }

    /// Writes each lane to its row.
    #[inline(always)]
    pub fn scatter_all<'a>(self, records: &mut [Record], rows: impl Fn(usize) -> &'a Lookup) {
        let [a, b, c, d] = L::transpose_fours([self.linear.x, self.linear.y, self.angular, self.inverse]);
        for set in 0..L::EIGHTS {
            let lanes = Self::ones([a.eight(set), b.eight(set), c.eight(set), d.eight(set)]);
            rows(set).write(records, |lane, record| *record = lanes[lane]);
        }
    }

    /// The same for the linear part alone, which saves a solve pass an eighth.
    #[inline(always)]
    pub fn scatter_linear<'a>(self, records: &mut [Record], rows: impl Fn(usize) -> &'a Lookup) {
        let [low, high] = self.linear.x.interleave_fours(self.linear.y);
        for set in 0..L::EIGHTS {
            let vectors: [[f64; 4]; 2] =
                cast::<[Lanes; 2], _>([low.eight(set).into(), high.eight(set).into()]);
            rows(set).write(records, |lane, record| {
                bytemuck::cast_mut::<_, [f64; 2]>(record)[0] = vectors[lane / 2 % 2][lane % 2 + lane / 4 * 2];
            });
        }
    }

    /// Records side by side, in the order that transposing takes.
    #[inline(always)]
    fn twos([a, b, c, d, e, f, g, h]: [Record; WIDTH]) -> [L::Eight; 4] {
        [Simd::join(a, e), Simd::join(b, f), Simd::join(c, g), Simd::join(d, h)]
    }

    #[inline(always)]
    fn ones(twos: [L::Eight; 4]) -> [Record; WIDTH] {
        let [[a, e], [b, f], [c, g], [d, h]] =
            [twos[0].split(), twos[1].split(), twos[2].split(), twos[3].split()];
        [a, b, c, d, e, f, g, h]
    }
}

impl<L: Simd> Records<L> {
    #[inline(always)]
    pub fn gather(records: &[Record], rows: &Lookup) -> Self {
        Self::gather_all(records, |_| rows)
    }

    #[inline(always)]
    pub fn scatter(self, records: &mut [Record], rows: &Lookup) {
        self.scatter_all(records, |_| rows);
    }

    #[inline(always)]
    pub fn from_array(records: [Record; WIDTH]) -> Self {
        let [x, y, angular, inverse] = L::transpose_fours(Self::twos(records));
        Self { linear: Vec2s { x, y }, angular, inverse }
    }

    #[inline(always)]
    pub fn to_array(self) -> [Record; WIDTH] {
        Self::ones(L::transpose_fours([self.linear.x, self.linear.y, self.angular, self.inverse]))
    }
}

/// The four numbers from `4 * index` on of each lane's item, in lanes.
#[inline(always)]
pub fn into_lanes<'a, L: Vector, Item: Pod>(item: impl Fn(usize) -> &'a Item, index: usize) -> [L; 4] {
    let record = |lane: usize| must_cast_slice::<_, Record>(std::slice::from_ref(item(lane)))[index];
    let mut twos = [L::zero(); 4];
    for (lane, twos) in twos.iter_mut().enumerate() {
        *twos = L::of_eights(
            #[inline(always)]
            |set| Simd::join(record(set * WIDTH + lane), record(set * WIDTH + lane + 4)),
        );
    }
    L::transpose_fours(twos)
}

/// Undoes [`into_lanes`].
#[inline(always)]
pub fn from_lanes<L: Vector, Item: Pod>(lanes: [L; 4], index: usize, items: &mut [Item]) {
    let [a, b, c, d] = L::transpose_fours(lanes);
    for set in 0..L::EIGHTS {
        let records = Records::<L>::ones([a.eight(set), b.eight(set), c.eight(set), d.eight(set)]);
        for (item, record) in items[set * WIDTH..][..WIDTH].iter_mut().zip(records) {
            must_cast_slice_mut::<_, Record>(std::slice::from_mut(item))[index] = record;
        }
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
        let lanes: Records = Records::gather(&records, &Lookup::new(rows));
        let [mut copy, mut linear] = [[Record::default(); 12]; 2];
        let lookup = Lookup::new(rows);
        lanes.scatter_linear(&mut linear, |_| &lookup);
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
