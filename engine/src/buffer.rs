//! Buffers that are refilled in each step, to about the same size.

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

/// An empty buffer in the same memory, for items that differ only in what they borrow.
pub fn recycled<Old, New>(mut buffer: Vec<Old>) -> Vec<New> {
    buffer.clear();
    buffer.into_iter().filter_map(|_| None).collect()
}
