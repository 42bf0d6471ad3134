//! The tables of bodies.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::keyed::{Keyed, Keys, Stored};
use super::mirror::Mirror;
use super::{SnapshotError, append, require, stored, surfaces};
use crate::bodies::{Body, BodyId, BodyKind, Column, Home, NO_ROW, Row, Store, Table};
use crate::error::{Error, check};
use crate::properties::Changes;
use crate::shape::Shape;

/// Distinct values, numbered in the order in which they were met.
struct Palette<T> {
    values: Vec<T>,
    numbers: FxHashMap<Vec<u8>, u32>,
    key: Vec<u8>,
}

impl<T: Serialize> Palette<T> {
    fn new() -> Self {
        Self { values: Vec::new(), numbers: FxHashMap::default(), key: Vec::new() }
    }

    fn number(&mut self, value: T) -> u32 {
        self.key.clear();
        self.key = append(std::mem::take(&mut self.key), &value);
        self.numbers.get(&self.key).copied().unwrap_or_else(|| {
            self.numbers.insert(self.key.clone(), self.values.len() as u32);
            self.values.push(value);
            self.values.len() as u32 - 1
        })
    }
}

/// A column's distinct values, and the number of each row's. With no numbers, all have the first.
#[derive(Serialize, Deserialize)]
struct Shared<T> {
    values: Vec<T>,
    numbers: Vec<u32>,
}

impl<T: Stored<Live: Copy + PartialEq> + Serialize> Shared<T> {
    fn of(column: &Column<T::Live>) -> Self {
        let (mut palette, mut last) = (Palette::new(), None);
        let number = |&value: &T::Live| {
            let known = last.filter(|&(other, _)| other == value);
            last.insert(known.unwrap_or_else(|| (value, palette.number(T::store(&value))))).1
        };
        let numbers = column.values().iter().map(number).collect();
        Self {
            values: palette.values,
            numbers: if column.uniform().is_some() { Vec::new() } else { numbers },
        }
    }

    fn restore(self) -> Result<Shared<T::Live>, SnapshotError> {
        let values = self.values.into_iter().map(T::restore).collect::<Result<_, _>>()?;
        Ok(Shared { values, numbers: self.numbers })
    }
}

impl<T: Copy + PartialEq> Shared<T> {
    fn get(&self, row: usize) -> Result<T, SnapshotError> {
        let number = if self.numbers.is_empty() { Some(&0) } else { self.numbers.get(row) };
        let value = number.and_then(|&number| self.values.get(number as usize));
        value.copied().ok_or(SnapshotError::Damaged("a column lacks a value"))
    }

    /// Stages take other paths for a column that is stored once, so that must be as it was.
    fn match_storage(&self, column: &mut Column<T>) {
        if !self.numbers.is_empty() {
            column.spread();
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Own {
    id: stored::BodyId,
    user_data: u64,
    /// The pivot's x and y, the angle, and their rates of change.
    state: [f32; 6],
    outline: Outline,
    inverse_mass: f32,
    inverse_inertia: f32,
}

#[derive(Serialize, Deserialize)]
enum Outline {
    /// A radius, which is zero for a point.
    Disc(f32),
    /// An index into the shapes.
    Shape(u32),
}

/// Declares the shared columns that the format holds, each by its name in a [`Table`].
macro_rules! rows {
    ($($column:ident: $Stored:ty,)*) => {
        #[derive(Serialize, Deserialize)]
        struct Rows<K> {
            own: Vec<Own>,
            $($column: Shared<$Stored>,)*
        }

        impl<K: Keys> Rows<K> {
            fn with_shared(own: Vec<Own>, table: &Table) -> Self {
                Self { own, $($column: Shared::of(&table.$column),)* }
            }

            /// Hands `put` each row, with nothing but its shared values, which are yet to be checked.
            fn restore(
                self,
                (store, home): (&mut Store, Home),
                mut put: impl FnMut(&mut Store, &Own, Row) -> Result<(), SnapshotError>,
            ) -> Result<(), SnapshotError> {
                $(let $column = self.$column.restore()?;)*
                store.table_mut(home).reserve(self.own.len());
                for (index, own) in self.own.iter().enumerate() {
                    put(store, own, Row { $($column: $column.get(index)?,)* ..Row::default() })?;
                }
                $($column.match_storage(&mut store.table_mut(home).$column);)*
                Ok(())
            }
        }
    };
}

rows! {
    kind: stored::BodyKind,
    material: Keyed<stored::Material, K>,
    filter: Keyed<stored::Filter, K>,
    motion: Keyed<stored::Motion, K>,
    traits: Keyed<stored::Traits, K>,
    applied: stored::Applied,
    expiry: Option<f64>,
    fluid: Option<Keyed<stored::Fluid, K>>,
}

pub const HOMES: [Home; 3] = [Home::Dynamic, Home::Obstacles, Home::Aside];

#[derive(Serialize, Deserialize)]
pub struct Bodies<K> {
    pub slots: stored::Slots,
    pub shapes: Vec<stored::Shape>,
    /// One for each of [`HOMES`].
    tables: [Rows<K>; 3],
}

impl<K: Keys> Bodies<K> {
    pub fn of(store: &Store) -> Self {
        let (mut shapes, mut seen) = (Palette::new(), FxHashMap::default());
        let mut number = |shape: &Shape| {
            let address = shape.geometry().map(std::ptr::from_ref);
            *seen.entry(address).or_insert_with(|| {
                let shape = stored::Shape::of(shape);
                let surfaces = shape.surfaces().iter().map(Keyed::<surfaces::Surface, Changes>::store);
                shapes.number((surfaces.collect::<Vec<_>>(), shape))
            })
        };
        let tables = HOMES.map(|home| Rows::of(store.table(home), &mut number));
        Self {
            slots: Mirror::of(&store.slots),
            shapes: shapes.values.into_iter().map(|(_, shape)| shape).collect(),
            tables,
        }
    }

    /// Every body is in its old row, and awake.
    pub fn into_store(self) -> Result<Store, SnapshotError> {
        let (mut store, shapes) = (Store::default(), self.shapes.live());
        let live = super::state::live_handles(&self.slots)?.len();
        check::count("bodies", live, crate::World::MAX_BODIES)?;
        let mut is_placed = vec![false; self.slots.generations.len()];
        store.slots = self.slots.live();
        for (rows, home) in self.tables.into_iter().zip(HOMES) {
            rows.restore((&mut store, home), |store, own, shared| {
                let row = own.row(shared, &shapes)?;
                let is_new =
                    store.slots.is_live(row.id.0) && !std::mem::replace(&mut is_placed[row.id.index()], true);
                require(is_new, "a body's handle is not its own")?;
                store.check_room(&row, 0)?;
                require(store.put(row, home != Home::Aside).home == home, "a body is in the wrong table")
            })?;
        }
        require(store.len() == live, "a handle has no body")?;
        Ok(store)
    }
}

impl<K: Keys> Rows<K> {
    fn of(table: &Table, number: &mut impl FnMut(&Shape) -> u32) -> Self {
        let own = |row: usize| Own {
            id: Mirror::of(&table.id[row]),
            user_data: table.user_data[row],
            state: table.state(row),
            outline: table
                .shape(row)
                .map_or(Outline::Disc(table.radius[row]), |shape| Outline::Shape(number(shape))),
            inverse_mass: table.inverse_mass[row],
            inverse_inertia: table.inverse_inertia[row],
        };
        Self::with_shared((0..table.len()).map(own).collect(), table)
    }
}

impl Own {
    /// The row passes the checks of a spawn, and then takes the numbers that a spawn would round.
    fn row(&self, shared: Row, shapes: &[Shape]) -> Result<Row, SnapshotError> {
        let shape = match self.outline {
            Outline::Disc(0.0) => Shape::point(),
            Outline::Disc(radius) => Shape::ball(radius),
            Outline::Shape(number) => {
                shapes.get(number as usize).cloned().ok_or(SnapshotError::Damaged("a shape is missing"))?
            }
        };
        let [x, y, angle, velocity_x, velocity_y, spin] = self.state;
        let body = Body::new(shared.kind, shape)
            .with_nature_of(&shared)
            .mass(1.0)
            .inertia(1.0)
            .user_data(self.user_data);
        let body =
            body.position([x, y]).angle(angle).velocity([velocity_x, velocity_y]).angular_velocity(spin);
        let id: BodyId = self.id.clone().live();
        let row = Row {
            id,
            x,
            y,
            angle,
            velocity_x,
            velocity_y,
            spin,
            inverse_mass: self.inverse_mass,
            inverse_inertia: self.inverse_inertia,
            last_row: NO_ROW,
            applied: shared.applied,
            expiry: shared.expiry,
            ..body.to_row(0.0)?
        };
        check_rest(&row)?;
        Ok(row)
    }
}

/// Checks the numbers that a spawn has no say in.
fn check_rest(row: &Row) -> Result<(), Error> {
    if row.kind == BodyKind::Dynamic {
        check::positive("inverse mass", row.inverse_mass)?;
    }
    for (field, inverse) in [("inverse mass", row.inverse_mass), ("inverse inertia", row.inverse_inertia)] {
        let fits = inverse == 0.0 || (1.0 / 1e37..=1.0 / 1e-36).contains(&inverse);
        check::that(fits, field, inverse, "zero, or between 1e-37 and 1e36")?;
    }
    check::vector("force", row.applied.force)?;
    check::finite("torque", row.applied.torque)?;
    check::non_negative("expiry", row.expiry.unwrap_or(0.0) as f32)
}
