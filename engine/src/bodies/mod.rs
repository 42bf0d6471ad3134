//! Bodies: how users describe them, and the columns that hold them.

mod body;
mod column;
mod filter;
mod material;
mod shuffle;
mod store;
mod table;

pub use body::{Body, BodyKind};
pub(crate) use body::{Inertia, Motion, Traits};
pub(crate) use column::Column;
pub use filter::Filter;
pub use material::{Combine, Material};
pub use store::BodyId;
#[cfg(feature = "snapshots")]
#[cfg(feature = "snapshots")]
pub(crate) use store::ObstacleChanges;
pub(crate) use store::{Focus, Home, Place, Store};
pub(crate) use table::{Load, NO_ROW, Row, Squeeze, Stale, Table};
