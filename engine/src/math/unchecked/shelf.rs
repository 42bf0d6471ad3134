//! Keeps the memory of empty `Vec`s, whatever they held or borrowed.

use std::alloc::{Layout, dealloc};
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

/// The memory of some empty `Vec`s, whose items all had one layout.
pub struct Shelf {
    item: Layout,
    /// Each one's address, and its capacity in items.
    buffers: Vec<(NonNull<u8>, usize)>,
}

// SAFETY: it owns its memory, which holds no values.
unsafe impl Send for Shelf {}
// SAFETY: a shared reference can do nothing with it.
unsafe impl Sync for Shelf {}

impl Shelf {
    pub fn new(item: Layout) -> Self {
        Self { item, buffers: Vec::new() }
    }

    /// Empties a buffer, and keeps its memory. Panics if its items have another layout.
    #[inline]
    pub fn put<T>(&mut self, mut buffer: Vec<T>) {
        assert_eq!(self.item, Layout::new::<T>());
        buffer.clear();
        if size_of::<T>() > 0 && buffer.capacity() > 0 {
            let mut buffer = ManuallyDrop::new(buffer);
            self.buffers.extend(NonNull::new(buffer.as_mut_ptr().cast()).map(|it| (it, buffer.capacity())));
        }
    }

    /// An empty buffer, in the memory that was put here last. Panics if its items have another layout.
    #[inline]
    pub fn take<T>(&mut self) -> Vec<T> {
        assert_eq!(self.item, Layout::new::<T>());
        self.buffers.pop().map_or_else(Vec::new, |(address, capacity)| {
            // SAFETY: a `Vec` allocated it for so many items of this size and alignment, and nothing else owns it.
            unsafe { Vec::from_raw_parts(address.as_ptr().cast(), 0, capacity) }
        })
    }
}

impl Drop for Shelf {
    fn drop(&mut self) {
        for &(address, capacity) in &self.buffers {
            // SAFETY: a `Vec` allocated it with this very layout, which is therefore a valid one.
            unsafe {
                let whole = Layout::from_size_align_unchecked(capacity * self.item.size(), self.item.align());
                dealloc(address.as_ptr(), whole);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_comes_back_empty_for_any_items_of_its_layout() {
        let (mut shelf, numbers) = (Shelf::new(Layout::new::<u32>()), vec![7_u32; 100]);
        let address = numbers.as_ptr().addr();
        shelf.put(numbers);
        let floats = shelf.take::<f32>();
        assert_eq!((floats.as_ptr().addr(), floats.len(), floats.capacity()), (address, 0, 100));
        assert_eq!(shelf.take::<f32>().capacity(), 0);
        shelf.put(floats);
    }

    #[test]
    #[should_panic]
    fn items_of_another_layout_are_refused() {
        Shelf::new(Layout::new::<u32>()).take::<[u8; 4]>();
    }
}
