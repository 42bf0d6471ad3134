//! Buffers that are refilled in each step, to about the same size.

use std::ops::{Deref, DerefMut};

/// Makes room for `len` items with a little to spare, where `Vec` alone would double.
#[inline]
pub fn make_room<T>(buffer: &mut Vec<T>, len: usize) {
    if len > buffer.capacity() {
        // The spare pages of a large buffer are never touched, while each move leaves a hole in the heap.
        // On 32 bits, addresses are too scarce for that.
        let is_large = cfg!(target_pointer_width = "64") && len * size_of::<T>() > 1 << 20;
        let spare = if is_large { 3 * len } else { len / 16 };
        buffer.reserve_exact(len + spare - buffer.len());
    }
}

/// Resizes a buffer that is about to be overwritten.
#[inline]
pub fn fit<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) {
    if len > buffer.capacity() {
        // Freed first, the old memory can be part of the new, and leaves fewer holes in the heap.
        *buffer = Vec::new();
        make_room(buffer, len);
    }
    buffer.resize(len, T::default());
}

/// Gives back the room of an empty buffer, if that is far more than the `len` items that it usually has.
#[inline]
pub fn trim<T>(buffer: &mut Vec<T>, len: usize) {
    if buffer.capacity() > 16 * len.max(32) {
        buffer.shrink_to(4 * len);
    }
}

/// An empty buffer in the same memory, for items that differ only in what they borrow.
pub fn recycled<Old, New>(mut buffer: Vec<Old>) -> Vec<New> {
    buffer.clear();
    buffer.into_iter().filter_map(|_| None).collect()
}

/// Room to work in, whose contents mean nothing between steps. A clone starts with none, and `clone_from` keeps its own.
#[derive(Debug, Default)]
pub struct Spare<T>(T);

impl<T: Default> Clone for Spare<T> {
    fn clone(&self) -> Self {
        Self::default()
    }

    fn clone_from(&mut self, _: &Self) {}
}

/// A B-tree that seldom differs between a world and its copy. Its own `clone_from` would allocate every node anew.
#[derive(Debug, Default)]
pub struct Steady<T>(pub T);

impl<T: Clone + PartialEq> Clone for Steady<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        if self.0 != source.0 {
            self.0.clone_from(&source.0);
        }
    }
}

macro_rules! transparent {
    ($($Wrapper:ident),*) => {$(
        impl<T> Deref for $Wrapper<T> {
            type Target = T;

            #[inline(always)]
            fn deref(&self) -> &T {
                &self.0
            }
        }

        impl<T> DerefMut for $Wrapper<T> {
            #[inline(always)]
            fn deref_mut(&mut self) -> &mut T {
                &mut self.0
            }
        }
    )*};
}
transparent!(Spare, Steady);
