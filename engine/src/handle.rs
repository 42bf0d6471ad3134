//! Generational handles: a slot, and how often that slot has been used.

use bytemuck::{Pod, Zeroable};
use educe::Educe;
use fixedbitset::FixedBitSet;

/// Odd generations are live, so a zeroed handle is never valid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(C, align(8))]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Handle {
    pub slot: u32,
    pub generation: u32,
}

/// Declares a public handle type.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        ///
        /// Once its target is removed the handle is refused, even after the slot is used again.
        /// The default handle is never valid.
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, bytemuck::Pod, bytemuck::Zeroable)]
        #[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
        #[repr(transparent)]
        pub struct $name(pub(crate) $crate::handle::Handle);

        impl $name {
            /// A small number that no other live handle of this type shares, for indexing arrays.
            pub const fn index(self) -> usize {
                self.0.slot as usize
            }

            /// The handle as one number, to store or send.
            pub const fn to_bits(self) -> u64 {
                (self.0.generation as u64) << 32 | self.0.slot as u64
            }

            /// The handle that [`to_bits`](Self::to_bits) made a number of.
            pub const fn from_bits(bits: u64) -> Self {
                Self($crate::handle::Handle { slot: bits as u32, generation: (bits >> 32) as u32 })
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                write!(formatter, "{}({}v{})", stringify!($name), self.0.slot, self.0.generation)
            }
        }
    };
}
pub(crate) use handle;

/// Hands out handles, and knows which are live.
///
/// A new handle takes the lowest free slot. The order of handles settles the order of joints and much else, so it
/// must not depend on the order in which earlier ones were released.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Slots {
    pub generations: Vec<u32>,
    free: FixedBitSet,
    free_count: usize,
    /// No slot below this one is free.
    floor: usize,
}

impl Slots {
    /// Any `free` slots that do not exist are passed over.
    #[cfg(feature = "snapshots")]
    pub fn new(generations: Vec<u32>, free: &[u32]) -> Self {
        let free: FixedBitSet =
            free.iter().map(|&slot| slot as usize).filter(|&slot| slot < generations.len()).collect();
        Self { generations, free_count: free.count_ones(..), free, floor: 0 }
    }

    /// The free slots, the next to be claimed last.
    #[cfg(feature = "snapshots")]
    pub fn free(&self) -> Vec<u32> {
        self.free.ones().rev().map(|slot| slot as u32).collect()
    }

    /// Makes room for more handles.
    pub fn reserve(&mut self, additional: usize) {
        self.generations.reserve(additional.saturating_sub(self.free_count));
    }

    #[inline]
    pub fn claim(&mut self) -> Handle {
        let slot = if self.free_count > 0 {
            self.take_lowest()
        } else {
            self.generations.push(0);
            self.generations.len() - 1
        };
        self.generations[slot] += 1;
        self.handle(slot)
    }

    /// Takes back the latest claim.
    pub fn unclaim(&mut self, handle: Handle) {
        self.generations[handle.slot as usize] -= 1;
        if handle.generation == 1 {
            self.generations.pop();
        } else {
            self.set_free(handle.slot as usize);
        }
    }

    pub fn release(&mut self, handle: Handle) {
        let generation = handle.generation.wrapping_add(1);
        self.generations[handle.slot as usize] = generation;
        // A slot that has used up its generations is retired.
        if generation != 0 {
            self.set_free(handle.slot as usize);
        }
    }

    fn set_free(&mut self, slot: usize) {
        self.free.grow_and_insert(slot);
        self.floor = if self.free_count == 0 { slot } else { self.floor.min(slot) };
        self.free_count += 1;
    }

    /// There must be a free slot.
    fn take_lowest(&mut self) -> usize {
        const BITS: usize = fixedbitset::Block::BITS as usize;
        let mut blocks = (self.floor / BITS..).zip(&self.free.as_slice()[self.floor / BITS..]);
        let (index, block) = blocks.find(|(_, block)| **block != 0).expect("the free slots are counted");
        self.floor = index * BITS + block.trailing_zeros() as usize;
        self.free.remove(self.floor);
        self.free_count -= 1;
        self.floor
    }

    /// The latest handle of a slot.
    #[inline]
    pub fn handle(&self, slot: usize) -> Handle {
        Handle { slot: slot as u32, generation: self.generations[slot] }
    }

    #[inline]
    pub fn is_live(&self, handle: Handle) -> bool {
        handle.generation % 2 == 1 && self.generations.get(handle.slot as usize) == Some(&handle.generation)
    }
}

/// Values behind handles.
#[derive(Educe, Debug)]
#[educe(Clone)]
pub struct Arena<T> {
    pub slots: Slots,
    pub values: Vec<Option<T>>,
    pub len: usize,
    /// The slots that have a value, so that the empty ones cost nothing to pass over.
    pub filled: FixedBitSet,
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self { slots: Slots::default(), values: Vec::new(), len: 0, filled: FixedBitSet::new() }
    }
}

impl<T> Arena<T> {
    pub fn insert(&mut self, value: T) -> Handle {
        let handle = self.slots.claim();
        self.values.resize_with(self.slots.generations.len(), || None);
        self.values[handle.slot as usize] = Some(value);
        self.filled.grow_and_insert(handle.slot as usize);
        self.len += 1;
        handle
    }

    pub fn remove(&mut self, handle: Handle) -> Option<T> {
        self.get(handle)?;
        self.slots.release(handle);
        self.filled.remove(handle.slot as usize);
        self.len -= 1;
        self.values[handle.slot as usize].take()
    }

    pub fn get(&self, handle: Handle) -> Option<&T> {
        self.slots.is_live(handle).then(|| self.values[handle.slot as usize].as_ref())?
    }

    pub fn get_mut(&mut self, handle: Handle) -> Option<&mut T> {
        self.slots.is_live(handle).then(|| self.values[handle.slot as usize].as_mut())?
    }

    pub fn iter(&self) -> impl Iterator<Item = (Handle, &T)> {
        self.filled.ones().filter_map(|slot| Some((self.slots.handle(slot), self.values[slot].as_ref()?)))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Handle, &mut T)> {
        let (slots, mut values, mut next) = (&self.slots, self.values.iter_mut(), 0);
        self.filled.ones().filter_map(move |slot| {
            let skipped = slot - std::mem::replace(&mut next, slot + 1);
            Some((slots.handle(slot), values.nth(skipped)?.as_mut()?))
        })
    }
}
