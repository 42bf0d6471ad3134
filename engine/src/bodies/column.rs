//! A column that takes no memory while all its rows agree.

use educe::Educe;

use crate::buffer::{self, Spare};

/// One value for each row of a table, stored once until some row differs.
///
/// This is what makes an unused feature free: a stage asks for the [`uniform`](Self::uniform)
/// value, and skips its pass or its lookups.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Column<T> {
    common: T,
    /// Empty, or a value for every row.
    each: Vec<T>,
    len: usize,
    /// What `each` is sorted through.
    spare: Spare<Vec<T>>,
}

impl<T: Copy + PartialEq> Column<T> {
    /// The value of every row, if it is known to be the same.
    #[inline]
    pub fn uniform(&self) -> Option<&T> {
        self.each.is_empty().then_some(&self.common)
    }

    /// Every value that occurs, at least once.
    #[inline]
    pub fn values(&self) -> &[T] {
        if self.each.is_empty() { &std::slice::from_ref(&self.common)[..self.len.min(1)] } else { &self.each }
    }

    /// The value of each of these rows, or just one if it is known to be the same.
    #[inline]
    pub fn values_in(&self, rows: std::ops::Range<usize>) -> &[T] {
        if self.each.is_empty() { self.values() } else { &self.each[rows] }
    }

    #[inline]
    pub fn set(&mut self, row: usize, value: T) {
        if self[row] != value {
            self.spread()[row] = value;
        }
    }

    #[inline]
    pub fn update(&mut self, row: usize, change: impl FnOnce(&mut T)) {
        let mut value = self[row];
        change(&mut value);
        self.set(row, value);
    }

    /// Changes the first rows. A value that was stored once stays so, if it can.
    #[inline]
    pub fn change_first(&mut self, rows: usize, change: impl Fn(T) -> T) {
        if self.each.is_empty() && (rows == self.len || change(self.common) == self.common) {
            self.common = change(self.common);
        } else {
            self.spread()[..rows].iter_mut().for_each(|value| *value = change(*value));
        }
    }

    /// Gives each of `len` rows the same value, and keeps the buffer for later.
    pub fn reset(&mut self, len: usize, value: T) {
        self.each.clear();
        (self.len, self.common) = (len, value);
    }

    /// A value for every row, to write to.
    pub fn spread(&mut self) -> &mut Vec<T> {
        self.each.resize(self.len, self.common);
        &mut self.each
    }

    /// Stores the value once again, if all rows agree.
    pub fn compact(&mut self) {
        if let Some(&first) = self.each.first()
            && self.each.iter().all(|value| *value == first)
        {
            self.common = first;
            for buffer in [&mut self.each, &mut *self.spare] {
                buffer.clear();
                buffer::trim(buffer, 0);
            }
        }
    }

    /// The values and a buffer to rearrange them through, unless they are stored once.
    pub fn with_spare(&mut self) -> Option<(&mut Vec<T>, &mut Vec<T>)> {
        (!self.each.is_empty()).then_some((&mut self.each, &mut *self.spare))
    }

    #[inline(always)]
    pub fn push(&mut self, value: T) {
        if !self.each.is_empty() || value != self.common {
            self.push_other(value);
        }
        self.len += 1;
    }

    #[inline(never)]
    fn push_other(&mut self, value: T) {
        if self.len == 0 { self.common = value } else { self.spread().push(value) }
    }

    #[inline(always)]
    pub fn repeat_last(&mut self, times: usize) {
        self.len += times;
        if let Some(&last) = self.each.last() {
            self.each.resize(self.len, last);
        }
    }

    /// Adds `count` rows of one value.
    pub fn extend(&mut self, value: T, count: usize) {
        if count > 0 {
            self.push(value);
            self.repeat_last(count - 1);
        }
    }

    /// Becomes some rows of another column, stored once if they agree.
    pub fn copy_of(&mut self, other: &Self, rows: std::ops::Range<usize>) {
        let values = other.values_in(rows.clone());
        self.reset(rows.len(), values.first().copied().unwrap_or(other.common));
        if values.iter().any(|value| *value != self.common) {
            self.each.extend_from_slice(values);
        }
    }

    /// Sets the rows from `first` to those of another column.
    pub fn overwrite(&mut self, first: usize, other: &Self) {
        if self.uniform().is_none() || self.uniform() != other.uniform() {
            self.spread()[first..][..other.len]
                .iter_mut()
                .zip(0..)
                .for_each(|(value, row)| *value = other[row]);
        }
    }

    pub fn truncate(&mut self, len: usize) {
        self.each.truncate(len);
        self.len = self.len.min(len);
    }

    pub fn swap(&mut self, a: usize, b: usize) {
        if !self.each.is_empty() {
            self.each.swap(a, b);
        }
    }
}

impl<T> std::ops::Index<usize> for Column<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, row: usize) -> &T {
        debug_assert!(row < self.len);
        self.each.get(row).unwrap_or(&self.common)
    }
}
