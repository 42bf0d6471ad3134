//! Bodies as a structure of arrays.

use std::ops::Range;

use educe::Educe;
use glam::Vec2;
use rayon::prelude::*;
use slab::Slab;

use super::Fluid;
use super::likeness::Likenesses;
use super::shuffle::{Bits, Shuffler};
use super::{Body, BodyId, BodyKind, Build, Column, Motion, Oscillation, Retuning, Tangle, Traits};
use crate::buffer::Spare;
use crate::math::{Lanes, Pose, Vec2s, lanes_of, load};
use crate::shape::{Convex, Geometry, Shape};
use crate::surface::{Filter, Material};
use crate::tuning::CHUNK;

/// Stands for a row where there is none.
pub const NO_ROW: u32 = u32::MAX;

/// What users have applied to a body since the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Applied {
    pub force: Vec2,
    pub torque: f32,
}

/// What an edit has outdated, of all that the stages remember of a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub enum Stale {
    #[default]
    Nothing,
    Joints,
    /// Its pairs too.
    All,
}

/// How far a particle of fluid is compressed, and how much of that does not push back.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "snapshots", derive(serde::Serialize, serde::Deserialize))]
pub struct Squeeze {
    pub compression: f32,
    pub slack: f32,
}

impl Default for Squeeze {
    /// A new particle starts with no strain, however crowded.
    fn default() -> Self {
        Self { compression: 0.0, slack: f32::MAX }
    }
}

impl Squeeze {
    /// The part that pushes back.
    #[inline]
    pub fn strain(&self) -> f32 {
        (self.compression - self.slack).max(0.0)
    }
}

/// Declares each property of a body once. Its column, its place in a [`Row`], its way there from a
/// [`Body`], and all that moves rows follow from that.
///
/// `dense` columns always have a value for each row, and the others only once some row differs.
/// `described` ones are fields of a [`Body`] too, and make up its *nature*.
macro_rules! table {
    (
        dense { $($dense:tt)* }
        described { $($(#[$doc:meta])* $described:ident: $Described:ty,)* }
        shared { $($shared:tt)* }
    ) => {
        table! {
            dense { $($dense)* }
            shared { $($(#[$doc])* $described: $Described,)* $($shared)* }
        }

        impl Body {
            /// Whether two bodies agree in all that a crowd usually shares.
            #[inline(always)]
            pub(crate) fn is_like(&self, other: &Self) -> bool {
                (self.lifetime == other.lifetime) $(& (self.$described == other.$described))*
            }

            /// A row with nothing but the body's nature.
            #[inline(always)]
            pub(super) fn nature(&self) -> Row {
                Row { $($described: self.$described,)* ..Row::default() }
            }

            #[cfg(feature = "snapshots")]
            pub(crate) fn with_nature_of(self, row: &Row) -> Self {
                Self { $($described: row.$described,)* ..self }
            }
        }
    };
    (
        dense { $($(#[$dense_doc:meta])* $dense:ident: $Dense:ty,)* }
        shared { $($(#[$shared_doc:meta])* $shared:ident: $Shared:ty,)* }
    ) => {
        /// One body, out of its table.
        #[derive(Clone, Debug, Default)]
        pub struct Row {
            $(pub $dense: $Dense,)*
            $(pub $shared: $Shared,)*
            /// `None` for a plain ball or a point.
            pub shape: Option<Shape>,
        }

        /// Bodies, a column for each property.
        #[derive(Educe, Debug, Default)]
        #[educe(Clone)]
        pub struct Table {
            $($(#[$dense_doc])* pub $dense: Vec<$Dense>,)*
            $($(#[$shared_doc])* pub $shared: Column<$Shared>,)*
            /// Keys into `shapes`, so that sorting copies no reference counts.
            shape_key: Column<Option<u32>>,
            shapes: Slab<Shape>,
            likenesses: Spare<Likenesses>,
            /// The convex parts of `shapes`, all told.
            parts: usize,
            /// How many of them have pieces with surfaces of their own.
            surfaced: usize,
        }

        /// Which of a table's shared columns are stored once.
        pub struct Storage {
            $($shared: bool,)*
            shape_key: bool,
        }

        impl Table {
            pub fn storage(&self) -> Storage {
                Storage {
                    $($shared: self.$shared.uniform().is_some(),)*
                    shape_key: self.shape_key.uniform().is_some(),
                }
            }

            /// Goes back to an earlier storage, once the rows pushed since are gone.
            pub fn revert_storage(&mut self, storage: Storage) {
                $(if storage.$shared {
                    self.$shared.compact();
                })*
                if storage.shape_key {
                    self.shape_key.compact();
                }
            }

            /// Stores once again each column whose rows have come to agree.
            pub fn compact(&mut self) {
                $(self.$shared.compact();)*
                self.shape_key.compact();
            }

            pub fn push(&mut self, row: Row) {
                $(self.$dense.push(row.$dense);)*
                $(self.$shared.push(row.$shared);)*
                let key = row.shape.map(|shape| self.keep(shape));
                self.shape_key.push(key);
            }

            /// As [`push`](Self::push), for a row that has the shared values of the last one.
            #[inline(always)]
            pub fn push_alike(&mut self, row: Row) {
                $(self.$dense.push(row.$dense);)*
                $(self.$shared.repeat_last(1);)*
                let key = row.shape.map(|shape| self.keep(shape));
                self.shape_key.push(key);
            }

            /// Adds `count` rows in parallel, with no shape and the shared values of the last one. If `row`
            /// fails to give one, adds none and returns false.
            pub fn extend_alike(&mut self, count: usize, row: impl Fn(usize) -> Option<Row> + Sync) -> bool {
                let first = self.len();
                $(self.$dense.resize(first + count, Default::default());)*
                $(let mut $dense = self.$dense[first..].chunks_mut(CHUNK);)*
                let chunk = |start| Some((start, $($dense.next()?,)*));
                let chunks: Vec<_> = (0..count).step_by(CHUNK).map_while(chunk).collect();
                let filled = chunks.into_par_iter().try_for_each(|(start, $($dense,)*)| {
                    for index in 0..CHUNK.min(count - start) {
                        let row = row(start + index)?;
                        $($dense[index] = row.$dense;)*
                    }
                    Some(())
                });
                let added = filled.map_or(0, |()| count);
                $(self.$dense.truncate(first + added);)*
                $(self.$shared.repeat_last(added);)*
                self.shape_key.extend(None, added);
                filled.is_some()
            }

            pub fn reserve(&mut self, additional: usize) {
                $(self.$dense.reserve(additional);)*
            }

            /// Touches the room for more rows from all threads. The system is slow to map fresh memory.
            pub fn touch_room(&mut self, additional: usize) {
                let len = self.len();
                $(self.$dense.par_extend(rayon::iter::repeat_n(<$Dense>::default(), additional));)*
                $(self.$dense.truncate(len);)*
            }

            pub fn row(&self, row: usize) -> Row {
                Row {
                    $($dense: self.$dense[row],)*
                    $($shared: self.$shared[row],)*
                    shape: self.shape(row).cloned(),
                }
            }

            /// Takes the last row off.
            pub fn pop(&mut self) -> Row {
                let last = self.len() - 1;
                let row = self.row(last);
                if let Some(key) = self.shape_key[last] {
                    let shape = self.shapes.remove(key as usize);
                    self.parts -= shape.part_count();
                    self.surfaced -= usize::from(shape.has_surfaces());
                }
                $(self.$dense.truncate(last);)*
                $(self.$shared.truncate(last);)*
                self.shape_key.truncate(last);
                row
            }

            pub fn swap(&mut self, a: usize, b: usize) {
                $(self.$dense.swap(a, b);)*
                $(self.$shared.swap(a, b);)*
                self.shape_key.swap(a, b);
            }

            /// Makes `copy` these rows, and lends it the shapes.
            pub fn lend(&mut self, rows: Range<usize>, copy: &mut Self) {
                $(self.$dense[rows.clone()].clone_into(&mut copy.$dense);)*
                $(copy.$shared.copy_of(&self.$shared, rows.clone());)*
                copy.shape_key.copy_of(&self.shape_key, rows);
                copy.surfaced = self.surfaced;
                std::mem::swap(&mut self.shapes, &mut copy.shapes);
            }

            /// Takes back what was [lent](Self::lend) from row `first` on, in any order.
            pub fn take_back(&mut self, first: usize, copy: &mut Self) {
                $(self.$dense[first..][..copy.len()].copy_from_slice(&copy.$dense);)*
                $(self.$shared.overwrite(first, &copy.$shared);)*
                self.shape_key.overwrite(first, &copy.shape_key);
                std::mem::swap(&mut self.shapes, &mut copy.shapes);
            }

            /// Rearranges the first rows, so that row `i` is the one that was `order[i]`.
            pub fn permute(&mut self, order: &[u32], shuffler: &mut Shuffler) {
                shuffler.plan(order);
                let mut bits = Bits::new();
                $(bits.take(&mut self.$dense);)*
                shuffler.dense(&mut bits);
                $(self.$dense = bits.give();)*
                $(shuffler.shared(&mut self.$shared);)*
                shuffler.shared(&mut self.shape_key);
            }
        }
    };
}

table! {
    dense {
        id: BodyId,
        user_data: u64,
        /// The pivot: a dynamic body's centre of mass, and the origin of any other.
        x: f32,
        y: f32,
        angle: f32,
        velocity_x: f32,
        velocity_y: f32,
        spin: f32,
        /// Of the circle about the pivot that holds the body. Zero for a point.
        radius: f32,
        inverse_mass: f32,
        /// Zero where rotation is locked.
        inverse_inertia: f32,
        /// The row that the body had in its zone in the last slice, under which its impulses are remembered.
        last_row: u32,
    }
    described {
        kind: BodyKind,
        material: Material,
        filter: Filter,
        motion: Motion,
        traits: Traits,
        /// What a particle of fluid is part of.
        fluid: Option<Fluid>,
        species: u8,
    }
    shared {
        applied: Applied,
        /// The world's time at which the body is removed.
        expiry: Option<f64>,
        /// How many joints hold the body.
        joint_count: u32,
        squeeze: Squeeze,
        /// The zone that an awake body is stepped in.
        zone: u8,
        stale: Stale,
        /// The [stiffness](crate::pace::stiffness) of the body's contacts and joints. Zero until its first slice.
        stiffness: f32,
        retuning: Retuning,
        /// For how many reviews in a row it has been alone, or among hard hits.
        stirred: u8,
        build: Build,
        tangle: Tangle,
        /// The substeps in a unit of time that its [springs](crate::pace::springs) need.
        spring_rate: f32,
    }
}

impl Row {
    /// Without what the pace has learnt of it.
    pub(super) fn without_bearings(self) -> Self {
        let Self { stiffness, retuning, stirred, build, tangle, spring_rate, .. } = Self::default();
        Self { stiffness, retuning, stirred, build, tangle, spring_rate, ..self }
    }
}

impl Table {
    /// As [`compact`](Self::compact), for the columns that a review sets.
    pub fn compact_bearings(&mut self) {
        self.stiffness.compact();
        self.retuning.compact();
        self.stirred.compact();
        self.build.compact();
        self.tangle.compact();
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.id.len()
    }

    /// How many convex parts the bodies have. Plain balls and points have none.
    pub fn total_parts(&self) -> usize {
        self.parts
    }

    /// Stores a row's shape, and returns its key.
    fn keep(&mut self, shape: Shape) -> u32 {
        self.parts += shape.part_count();
        self.surfaced += usize::from(shape.has_surfaces());
        self.shapes.insert(self.likenesses.share(shape)) as u32
    }

    #[inline]
    pub fn position(&self, row: usize) -> Vec2 {
        Vec2::new(self.x[row], self.y[row])
    }

    #[inline]
    pub fn velocity(&self, row: usize) -> Vec2 {
        Vec2::new(self.velocity_x[row], self.velocity_y[row])
    }

    #[inline(always)]
    pub fn positions(&self, start: usize) -> Vec2s {
        Vec2s::load(&self.x, &self.y, start)
    }

    #[inline(always)]
    pub fn velocities(&self, start: usize) -> Vec2s {
        Vec2s::load(&self.velocity_x, &self.velocity_y, start)
    }

    /// The numbers that a step changes.
    #[inline]
    pub fn state(&self, row: usize) -> [f32; 6] {
        [
            self.x[row],
            self.y[row],
            self.angle[row],
            self.velocity_x[row],
            self.velocity_y[row],
            self.spin[row],
        ]
    }

    #[inline]
    pub fn is_finite(&self, row: usize) -> bool {
        self.state(row).iter().all(|value| value.is_finite())
    }

    pub fn set_position(&mut self, row: usize, position: Vec2) {
        (self.x[row], self.y[row]) = position.into();
    }

    pub fn set_velocity(&mut self, row: usize, velocity: Vec2) {
        (self.velocity_x[row], self.velocity_y[row]) = velocity.into();
    }

    /// Takes from a body's velocities what its locks and its cap do not allow.
    pub fn restrain(&mut self, row: usize) {
        if self.traits[row].lock_rotation {
            self.spin[row] = 0.0;
        }
        if self.kind[row] == BodyKind::Dynamic {
            self.set_velocity(row, self.motion[row].allowed(self.velocity(row)));
        }
    }

    /// The body's oscillation, if it has one and is kinematic.
    #[inline]
    pub fn oscillation(&self, row: usize) -> Option<&Oscillation> {
        self.motion[row].oscillation.as_ref().filter(|_| self.kind[row] == BodyKind::Kinematic)
    }

    /// The velocity of the body's material at a point of the world.
    #[inline]
    pub fn velocity_at(&self, row: usize, point: Vec2) -> Vec2 {
        self.velocity(row) + self.spin[row] * (point - self.position(row)).perp()
    }

    /// How fast the body's outline turns. A plain ball's does not.
    #[inline]
    pub fn outline_spin(&self, row: usize) -> f32 {
        if self.is_shaped(row) { self.spin[row] } else { 0.0 }
    }

    /// Whether any body is more than a plain ball or a point.
    #[inline]
    pub fn has_shapes(&self) -> bool {
        !self.shapes.is_empty()
    }

    /// Whether any piece of a body differs from that body.
    #[inline]
    pub fn has_surfaces(&self) -> bool {
        self.surfaced > 0
    }

    pub fn has_shapes_in(&self, rows: Range<usize>) -> bool {
        self.has_shapes() && self.shape_key.values_in(rows).iter().any(Option::is_some)
    }

    pub fn has_only_shapes_in(&self, rows: Range<usize>) -> bool {
        self.has_shapes() && self.shape_key.values_in(rows).iter().all(Option::is_some)
    }

    #[inline]
    pub fn is_shaped(&self, row: usize) -> bool {
        self.shape_key[row].is_some()
    }

    #[inline]
    pub fn shape(&self, row: usize) -> Option<&Shape> {
        self.shape_key[row].map(|key| &self.shapes[key as usize])
    }

    #[inline]
    pub fn geometry(&self, row: usize) -> Option<&Geometry> {
        self.shape(row)?.geometry()
    }

    /// The pivot, in the body's own coordinates.
    #[inline]
    pub fn local_pivot(&self, row: usize) -> Vec2 {
        let dynamic = self.geometry(row).filter(|_| self.kind[row] == BodyKind::Dynamic);
        dynamic.map_or(Vec2::ZERO, |geometry| geometry.centroid)
    }

    /// The body's own coordinates, seen from a point of the world. Seen from nearby, they keep
    /// their precision however far the body is from the world's origin.
    #[inline]
    pub fn pose_from(&self, row: usize, viewpoint: Vec2) -> Pose {
        let pivot = Pose::new(self.position(row) - viewpoint, self.angle[row]);
        Pose { position: pivot.to_world(-self.local_pivot(row)), ..pivot }
    }

    /// How many convex parts the body has.
    #[inline]
    pub fn part_count(&self, row: usize) -> usize {
        self.geometry(row).map_or(usize::from(self.radius[row] > 0.0), |geometry| geometry.parts.len())
    }

    /// One of the body's parts, at a pose.
    #[inline]
    pub fn part(&self, row: usize, index: usize, pose: Pose) -> Convex {
        match self.geometry(row) {
            Some(geometry) => geometry.parts[index].placed(pose),
            None => Convex::ball(pose.position, self.radius[row]),
        }
    }

    /// Whether every body is known to be [solid](Self::is_solid), points apart.
    #[inline]
    pub fn is_all_solid(&self) -> bool {
        self.filter.uniform().is_some_and(|filter| filter.mask != 0)
            && self.traits.uniform().is_some_and(|traits| !traits.sensor)
    }

    /// The radii of eight rows, with zero for those that are not [solid](Self::is_solid).
    #[inline(always)]
    pub fn solid_radii(&self, start: usize) -> Lanes {
        if self.is_all_solid() {
            return load(&self.radius, start);
        }
        let solid = |row: usize| row < self.len() && self.is_solid(row);
        lanes_of(|lane| if solid(start + lane) { self.radius[start + lane] } else { 0.0 })
    }

    /// Whether the body is of one of some `species`, which has a bit for each.
    #[inline]
    pub fn is_among(&self, row: usize, species: u64) -> bool {
        species >> self.species[row] & 1 == 1
    }

    /// Whether the body can push or be pushed.
    #[inline]
    pub fn is_solid(&self, row: usize) -> bool {
        self.radius[row] > 0.0 && self.filter[row].mask != 0 && !self.traits[row].sensor
    }
}
