//! Bodies: how users describe them, and the columns that hold them.

mod body;
mod column;
mod filter;
mod fluid;
mod material;
mod shuffle;
mod slices;
mod store;
mod table;

pub use body::{Body, BodyKind};
pub(crate) use body::{Implied, Inertia, Motion, SPECIES, Traits, check_species};
pub(crate) use column::Column;
pub use filter::Filter;
pub use fluid::Fluid;
pub use material::{Combine, Material};
pub use slices::{Columns, ColumnsMut};
pub use store::BodyId;
#[cfg(feature = "snapshots")]
pub(crate) use store::ObstacleChanges;
pub(crate) use store::{Focus, Home, Place, Store};
pub(crate) use table::{Applied, NO_ROW, Row, Squeeze, Stale, Table};
