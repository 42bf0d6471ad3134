//! The user data of bodies that are gone, for as long as an event can name them.

use rustc_hash::FxHashMap;

use crate::bodies::BodyId;

/// Lists of removals, the newest first: since the last step, in it, before it, and in the step before that.
/// The contacts of a body that a sink took end one step later.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "snapshots", serde(into = "Lists", from = "Lists"))]
pub(crate) struct Departed([BySlot; 4]);

type BySlot = FxHashMap<u32, (BodyId, u64)>;

impl Departed {
    /// A second body of one slot has come and gone with no event, so the lists stay bounded.
    #[inline]
    pub fn note(&mut self, id: BodyId, user_data: u64) {
        self.0[0].entry(id.0.slot).or_insert((id, user_data));
    }

    /// Marks the start or the end of a step.
    pub fn age(&mut self) {
        self.0.rotate_right(1);
        let len = self.0[0].len();
        self.0[0].clear();
        self.0[0].shrink_to(2 * len);
    }

    pub fn user_data(&self, id: BodyId) -> Option<u64> {
        self.0.iter().filter_map(|list| list.get(&id.0.slot)).find(|entry| entry.0 == id).map(|entry| entry.1)
    }
}

/// The lists in order, whatever their history.
#[cfg(feature = "snapshots")]
type Lists = [Vec<(BodyId, u64)>; 4];

#[cfg(feature = "snapshots")]
impl From<Departed> for Lists {
    fn from(departed: Departed) -> Self {
        departed.0.map(|list| {
            let mut list: Vec<_> = list.into_values().collect();
            list.sort_unstable();
            list
        })
    }
}

#[cfg(feature = "snapshots")]
impl From<Lists> for Departed {
    fn from(lists: Lists) -> Self {
        Self(lists.map(|list| list.into_iter().map(|entry| (entry.0.0.slot, entry)).collect()))
    }
}
