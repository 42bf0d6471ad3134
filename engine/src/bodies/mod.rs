//! Bodies: how users describe them, and the columns that hold them.

mod bearing;
mod body;
mod column;
mod fluid;
mod likeness;
mod nature;
mod oscillation;
mod part;
mod shuffle;
mod slices;
mod store;
mod table;

pub(crate) use bearing::{Build, Retuning, Tangle};
pub use body::{Body, BodyKind};
pub(crate) use body::{Implied, Inertia, SPECIES, check_mass, check_species};
pub(crate) use column::Column;
pub use fluid::Fluid;
pub(crate) use nature::{Motion, Traits, argument, natures};
pub use oscillation::Oscillation;
pub(crate) use part::{PartName, PartRef};
pub use slices::{Columns, ColumnsMut, ForceColumns};
pub use store::BodyId;
#[cfg(feature = "snapshots")]
pub(crate) use store::ObstacleChanges;
pub(crate) use store::{Focus, Home, Place, Store};
pub(crate) use table::{Applied, NO_ROW, Row, Squeeze, Stale, Table};
