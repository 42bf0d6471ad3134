//! Buffers that are refilled in each step, to about the same size.

/// Makes room for `len` items with a little to spare, where `Vec` alone would double.
#[inline]
pub fn make_room<T>(buffer: &mut Vec<T>, len: usize) {
    if len > buffer.capacity() {
        buffer.reserve_exact(len + len / 16 - buffer.len());
    }
}

/// Resizes a buffer that is about to be overwritten.
#[inline]
pub fn fit<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) {
    make_room(buffer, len);
    buffer.resize(len, T::default());
}
