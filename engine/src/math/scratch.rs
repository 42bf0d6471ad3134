//! Lists that last for a part of a step, and whose memory serves the next step again.
//!
//! Each place in the code that makes such a list has its own buffers, so they soon have the size that it needs, and a
//! steady step allocates nothing. They belong to the thread, so a thousand small worlds share one set.

use std::alloc::Layout;
use std::cell::RefCell;
use std::ops::{Deref, DerefMut};
use std::panic::Location;

use rustc_hash::FxHashMap;

use super::Shelf;

/// The address of a [`Location`].
type Site = usize;

/// The buffers that are not in use. A generic function has one site for all its types, hence the layout.
#[derive(Default)]
pub struct Pool(FxHashMap<(Site, Layout), Shelf>);

thread_local!(static POOL: RefCell<Pool> = RefCell::default());

impl Pool {
    /// Trades it for this thread's. A large world steps with its own, so that the memory goes when the world does.
    pub fn swap_with_thread(&mut self) {
        POOL.with_borrow_mut(|pool| std::mem::swap(pool, self));
    }
}

/// A `Vec` from this thread's [`Pool`]. It should be dropped on the thread that made it, which would else allocate again.
#[derive(Debug)]
pub struct Scratch<T> {
    items: Vec<T>,
    site: Site,
}

impl<T> Scratch<T> {
    #[track_caller]
    #[inline]
    pub fn new() -> Self {
        let site = std::ptr::from_ref(Location::caller()).addr();
        let take = |pool: &mut Pool| pool.0.get_mut(&(site, Layout::new::<T>())).map(Shelf::take);
        Self { items: POOL.with_borrow_mut(take).unwrap_or_default(), site }
    }

    #[track_caller]
    #[inline]
    pub fn filled(value: T, len: usize) -> Self
    where
        T: Clone,
    {
        std::iter::repeat_n(value, len).scratch()
    }
}

impl<T> Default for Scratch<T> {
    #[track_caller]
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Drop for Scratch<T> {
    #[inline]
    fn drop(&mut self) {
        // The items may be lists themselves, so they go before the pool is borrowed.
        self.items.clear();
        if self.items.capacity() > 0 {
            let (items, layout) = (std::mem::take(&mut self.items), Layout::new::<T>());
            POOL.with_borrow_mut(|pool| {
                pool.0.entry((self.site, layout)).or_insert_with(|| Shelf::new(layout)).put(items);
            });
        }
    }
}

impl<T> Deref for Scratch<T> {
    type Target = Vec<T>;

    #[inline(always)]
    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}

impl<T> DerefMut for Scratch<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.items
    }
}

/// Collects into a [`Scratch`].
pub trait ToScratch: Iterator + Sized {
    #[track_caller]
    #[inline]
    fn scratch(self) -> Scratch<Self::Item> {
        let mut scratch = Scratch::new();
        scratch.extend(self);
        scratch
    }
}

impl<I: Iterator> ToScratch for I {}
