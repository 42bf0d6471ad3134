//! Stores by key each [property](crate::properties) that a frozen layout lacks, so that a new one needs no code here.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::SnapshotError;
use super::mirror::Mirror;
use crate::properties::{Changes, Declared, changes};

/// A stored type whose way back to the engine's can fail.
pub(crate) trait Stored: Sized {
    type Live;
    fn store(live: &Self::Live) -> Self;
    fn restore(self) -> Result<Self::Live, SnapshotError>;
}

impl<T: Mirror> Stored for T {
    type Live = T::Live;

    fn store(live: &T::Live) -> Self {
        T::of(live)
    }

    fn restore(self) -> Result<T::Live, SnapshotError> {
        Ok(self.live())
    }
}

/// What follows a frozen layout: [`Changes`] from format version 3 on, and before that nothing, which takes no bytes.
pub trait Keys: Clone + Default + Serialize + DeserializeOwned {
    fn of(changes: Changes) -> Self;
    fn changes(self) -> Changes;
}

impl Keys for Changes {
    fn of(changes: Changes) -> Self {
        changes
    }

    fn changes(self) -> Changes {
        self
    }
}

impl Keys for () {
    fn of(_: Changes) {}

    fn changes(self) -> Changes {
        Changes::new()
    }
}

/// A frozen layout, and the properties in which the value differs from what that alone would restore.
#[derive(Clone, Serialize, Deserialize)]
pub struct Keyed<T, K>(pub T, K);

impl<T: Mirror<Live: Declared> + Clone, K: Keys> Stored for Keyed<T, K> {
    type Live = T::Live;

    fn store(live: &T::Live) -> Self {
        let frozen = T::of(live);
        let keys = K::of(changes(&frozen.clone().live(), live));
        Self(frozen, keys)
    }

    fn restore(self) -> Result<T::Live, SnapshotError> {
        let mut live = self.0.live();
        for (path, value) in self.1.changes() {
            let unknown = || SnapshotError::UnknownProperty(path.escape_debug().take(60).collect());
            live.write(&path, &value).ok_or_else(unknown)?;
        }
        Ok(live)
    }
}

impl<T: Mirror<Live: Declared> + Clone, K: Keys> Stored for Option<Keyed<T, K>> {
    type Live = Option<T::Live>;

    fn store(live: &Self::Live) -> Self {
        live.as_ref().map(Keyed::store)
    }

    fn restore(self) -> Result<Self::Live, SnapshotError> {
        self.map(Keyed::restore).transpose()
    }
}
