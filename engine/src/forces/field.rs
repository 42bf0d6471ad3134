//! Force fields: what they do, and where.

use std::ops::Range;

use glam::Vec2;

use self::FieldKind::{BodyGravity, Buoyancy, PointGravity, Uniform, Vortex, Wind};
use self::FieldRegion::{Circle, Rect};
use super::Timing;
use super::batch::Batch;
use super::buoyancy::Liquid;
use super::custom::{Custom, ForceChunk};
use crate::bodies::{BodyId, Home, Store, Table};
use crate::error::Error;
use crate::handle::handle;
use crate::math::{LaneOps, Lanes, Vec2s, Wrap};
use crate::panics::Panics;
use crate::properties::{Declared, declare, words};

handle! {
    /// Names a [`Field`] of a [`World`](crate::World).
    FieldId
}

/// What a [`Field`] does to a body whose centre of mass is at `r` from the field's position.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum FieldKind {
    /// The same acceleration for every body.
    #[non_exhaustive]
    Uniform {
        /// In length / time².
        acceleration: Vec2,
    },
    /// Drag against the motion relative to a moving medium.
    #[non_exhaustive]
    Wind {
        /// Of the medium, in length / time.
        velocity: Vec2,
        /// Force over relative speed, in mass / time.
        linear_drag: f32,
        /// Force over relative speed squared, in mass / length.
        quadratic_drag: f32,
    },
    /// An acceleration of `strength` · r / (r² + `softening`²)^1.5 towards the position.
    #[non_exhaustive]
    PointGravity {
        /// G · M, in length³ / time². Negative strength repels.
        strength: f32,
        /// A length. Zero gives Newton's law.
        softening: f32,
    },
    /// Point gravity whose strength is `constant` times the mass of the field's source.
    #[non_exhaustive]
    BodyGravity {
        /// G, in length³ / (mass · time²).
        constant: f32,
        /// A length. Zero gives Newton's law.
        softening: f32,
    },
    /// An acceleration of `acceleration` · 2 · `core` · r / (r² + `core`²) around the position.
    #[non_exhaustive]
    Vortex {
        /// The peak, in length / time². A positive one turns from x towards y.
        acceleration: f32,
        /// The distance at which it peaks.
        core: f32,
    },
    /// Upthrust and drag on the part of each body that lies in the region, as in a liquid that fills that.
    #[non_exhaustive]
    Buoyancy {
        /// Of the liquid, in mass / length².
        density: f32,
        /// Force over relative speed, for each unit of the mass that is displaced. In 1 / time.
        drag: f32,
        /// Of the liquid, in length / time.
        velocity: Vec2,
    },
    /// A closure of the user's: see [`Field::custom`].
    Custom,
}

/// The space around a [`Field`]'s position in which it acts on centres of mass. Buoyancy goes by outlines.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum FieldRegion {
    /// All of it.
    #[default]
    Everywhere,
    /// A disc.
    Circle {
        /// A length.
        radius: f32,
    },
    /// A box along the axes.
    Rect {
        /// The full width and height.
        size: Vec2,
    },
}

/// A force on dynamic bodies, to [add](crate::World::add_field). Its values are checked then.
///
/// ```
/// # use shingle::{Field, Settings, World};
/// # let mut world = World::new(Settings::default())?;
/// let fan = world.add_field(Field::wind([0.0, 8.0], 0.5, 0.1).at([3.0, 5.0]).within_rect(2.0, 10.0))?;
/// world.move_field(fan, [4.0, 5.0])?;
/// # Ok::<(), shingle::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Field {
    pub(crate) kind: FieldKind,
    pub(crate) position: Vec2,
    pub(crate) region: FieldRegion,
    pub(crate) layers: Option<u32>,
    pub(crate) source: Option<BodyId>,
    pub(crate) custom: Option<Custom>,
    /// The seams that it reaches across, once it is [acting](Self::acting).
    pub(crate) wrap: Wrap,
}

words! {
    FieldKind {
        "uniform" => Uniform { acceleration: Vec2::ZERO },
        "wind" => Wind { velocity: Vec2::ZERO, linear_drag: 0.0, quadratic_drag: 0.0 },
        "point_gravity" => PointGravity { strength: 0.0, softening: 0.0 },
        "body_gravity" => BodyGravity { constant: 0.0, softening: 0.0 },
        "vortex" => Vortex { acceleration: 0.0, core: 1.0 },
        "buoyancy" => Buoyancy { density: 1.0, drag: 0.0, velocity: Vec2::ZERO },
        "custom" => FieldKind::Custom,
    }
}

declare! {
    impl Field {
        /// What it does.
        Field { kind, .. } => kind: FieldKind;
        /// Its centre, and that of its region.
        Field { position, source: None, .. } => position: Vec2, FINITE, LENGTH;
        /// Limits it to a disc around its position.
        Field { region: Circle { radius: within_radius }, .. } => within_radius: f32, POSITIVE, LENGTH;
        /// Limits it to a box around its position, of this full width and height.
        Field { region: Rect { size: within_rect }, .. } => within_rect: Vec2, POSITIVE, LENGTH;
        /// Limits it to the bodies on any of these layers.
        Field { layers, .. } => layers: Option<u32>;
        /// What a uniform field gives every body.
        Field { kind: Uniform { acceleration }, .. } => acceleration: Vec2, FINITE, ACCELERATION;
        /// Of the medium.
        Field { kind: Wind { velocity, .. } | Buoyancy { velocity, .. }, .. } => velocity: Vec2, FINITE, SPEED;
        /// Of the liquid.
        Field { kind: Buoyancy { density, .. }, .. } => density: f32, NON_NEGATIVE, DENSITY;
        /// Force over speed through the liquid, for each unit of the mass that is displaced.
        Field { kind: Buoyancy { drag, .. }, .. } => drag: f32, NON_NEGATIVE, RATE;
        /// Force over speed through the medium.
        Field { kind: Wind { linear_drag, .. }, .. } => linear_drag: f32, NON_NEGATIVE, powers(1, 0, -1);
        /// Force over the square of that speed.
        Field { kind: Wind { quadratic_drag, .. }, .. } => quadratic_drag: f32, NON_NEGATIVE, powers(1, -1, 0);
        /// G · M of a point's gravity, or the peak acceleration of a vortex.
        Field { kind: PointGravity { strength, .. } | Vortex { acceleration: strength, .. }, .. } => strength: f32;
        /// G, for a body's gravity.
        Field { kind: BodyGravity { constant, .. }, .. } => constant: f32, FINITE, powers(-1, 3, -2);
        /// The distance within which gravity stops growing. Zero gives Newton's law.
        Field { kind: PointGravity { softening, .. } | BodyGravity { softening, .. }, .. }
            => softening: f32, NON_NEGATIVE, LENGTH;
        /// The distance at which a vortex peaks.
        Field { kind: Vortex { core, .. }, .. } => core: f32, POSITIVE, LENGTH;
    }
    hooks {
        fn prepare(&mut self, name: &str) {
            match name {
                "within_radius" => self.region = Circle { radius: 1.0 },
                "within_rect" => self.region = Rect { size: Vec2::ONE },
                _ => {}
            }
        }

        fn conclude(&mut self, _: &str) {
            self.custom.take_if(|_| self.kind != FieldKind::Custom);
        }
    }
}

impl Field {
    /// A field of any kind at the origin, that acts on every body everywhere.
    pub(crate) fn new(kind: FieldKind) -> Self {
        Self {
            kind,
            position: Vec2::ZERO,
            region: FieldRegion::Everywhere,
            layers: None,
            source: None,
            custom: None,
            wrap: Wrap::default(),
        }
    }

    /// The same acceleration for every body, in length / time².
    pub fn uniform(acceleration: impl Into<Vec2>) -> Self {
        Self::new(FieldKind::Uniform { acceleration: acceleration.into() })
    }

    /// A force of `linear_drag` · s + `quadratic_drag` · s², where s is a body's speed through
    /// air that moves at `velocity`. The coefficients are in mass / time and mass / length.
    pub fn wind(velocity: impl Into<Vec2>, linear_drag: f32, quadratic_drag: f32) -> Self {
        Self::new(FieldKind::Wind { velocity: velocity.into(), linear_drag, quadratic_drag })
    }

    /// The pull of a mass M at `position`, where `strength` is G · M, in length³ / time².
    /// See [`FieldKind::PointGravity`] for `softening`.
    pub fn point_gravity(position: impl Into<Vec2>, strength: f32, softening: f32) -> Self {
        Self::new(FieldKind::PointGravity { strength, softening }).at(position)
    }

    /// The pull G · m₁ · m₂ / r² of a body on all others, where `constant` is G. The source feels
    /// no pull in return: for that, see [`MutualGravity`](crate::MutualGravity).
    pub fn gravity_of(source: BodyId, constant: f32, softening: f32) -> Self {
        Self::new(FieldKind::BodyGravity { constant, softening }).following(source)
    }

    /// A swirl around `position`, whose `acceleration` peaks at the distance `core`.
    pub fn vortex(position: impl Into<Vec2>, acceleration: f32, core: f32) -> Self {
        Self::new(FieldKind::Vortex { acceleration, core }).at(position)
    }

    /// A liquid of this `density` with no particles, which flows at `velocity`. Give it a region, whose top is then its
    /// surface. Bodies float in it under the world's gravity, and right themselves. A `drag` of 1 to 3 is like water.
    pub fn buoyancy(density: f32, drag: f32, velocity: impl Into<Vec2>) -> Self {
        Self::new(FieldKind::Buoyancy { density, drag, velocity: velocity.into() })
    }

    /// A force of the user's. In each step, `force` is given every awake body, in chunks and in
    /// parallel. The world stays deterministic if what it writes depends on its chunk alone.
    ///
    /// ```
    /// // A spring of stiffness 5 from every body to the line x = 0.
    /// let trough = shingle::Field::custom(|chunk| {
    ///     for (force, x) in chunk.force_x.iter_mut().zip(chunk.sample_x) {
    ///         *force = -5.0 * x;
    ///     }
    /// });
    /// ```
    pub fn custom(force: impl Fn(ForceChunk) + Send + Sync + 'static) -> Self {
        Self { custom: Some(Custom::new(force)), ..Self::new(FieldKind::Custom) }
    }

    /// Puts its centre, and that of its region, at a fixed place.
    pub fn at(self, position: impl Into<Vec2>) -> Self {
        Self { position: position.into(), source: None, ..self }
    }

    /// Makes it travel with a body, which it then spares. It pauses while that body is disabled,
    /// and is removed with it.
    pub fn following(self, source: BodyId) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Limits it to a region around its position.
    pub fn within(self, region: FieldRegion) -> Self {
        Self { region, ..self }
    }

    /// Limits it to a disc around its position.
    pub fn within_radius(self, radius: f32) -> Self {
        self.within(FieldRegion::Circle { radius })
    }

    /// Limits it to a box around its position, of this full width and height.
    pub fn within_rect(self, width: f32, height: f32) -> Self {
        self.within(FieldRegion::Rect { size: Vec2::new(width, height) })
    }

    /// Limits it to the bodies on any of these [layers](crate::Filter::layers).
    pub fn on_layers(self, layers: u32) -> Self {
        Self { layers: Some(layers), ..self }
    }

    /// What it does.
    pub fn kind(&self) -> FieldKind {
        self.kind
    }

    /// Its centre.
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// Where it acts.
    pub fn region(&self) -> FieldRegion {
        self.region
    }

    /// The layers that it is limited to, if it is.
    pub fn layers(&self) -> Option<u32> {
        self.layers
    }

    /// The body that it follows.
    pub fn source(&self) -> Option<BodyId> {
        self.source
    }

    /// Says why no world would take this field, if none would.
    ///
    /// # Errors
    ///
    /// If a value is out of range, or a body's gravity follows no body.
    pub fn validate(&self) -> Result<(), Error> {
        self.check()?;
        match self.kind {
            BodyGravity { .. } if self.source.is_none() => {
                Err(Error::Unsupported("a body's gravity must follow that body"))
            }
            FieldKind::Custom if self.custom.is_none() => {
                Err(Error::Unsupported("a custom field needs its closure"))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn is_steady(&self) -> bool {
        self.source.is_none() && self.custom.is_none()
    }

    pub(crate) fn is_orphan(&self, store: &Store) -> bool {
        self.source.is_some_and(|source| store.find(source).is_err())
    }

    /// The field as it acts at `lead` into the step, unless its source is disabled.
    pub(super) fn acting(&self, store: &Store, wrap: Wrap, lead: f32) -> Option<Self> {
        let Some(source) = self.source else { return Some(Self { wrap, ..self.clone() }) };
        let place = Some(store.place(source)).filter(|place| place.home != Home::Aside)?;
        let (table, row) = (store.table(place.home), place.row);
        let kind = match self.kind {
            FieldKind::BodyGravity { constant, softening } if table.inverse_mass[row] > 0.0 => {
                FieldKind::PointGravity { strength: constant / table.inverse_mass[row], softening }
            }
            kind => kind,
        };
        Some(Self { kind, position: table.position(row) + table.velocity(row) * lead, wrap, ..self.clone() })
    }

    /// From the field to each body, the shortest way.
    #[inline(always)]
    pub(super) fn offset_of(&self, batch: &Batch) -> Vec2s {
        self.wrap.shortest_lanes(batch.position - Vec2s::splat(self.position))
    }

    /// The mask of the lanes that the field acts on.
    #[inline(always)]
    pub(super) fn covers(&self, bodies: &Table, batch: &Batch) -> Lanes {
        let offset = self.offset_of(batch);
        let inside = match self.region {
            FieldRegion::Everywhere => !Lanes::ZERO,
            FieldRegion::Circle { radius } => offset.length_squared().simd_le(radius * radius),
            FieldRegion::Rect { size } => {
                offset.x.abs().simd_le(0.5 * size.x) & offset.y.abs().simd_le(0.5 * size.y)
            }
        };
        self.admits(bodies, batch, inside)
    }

    /// The lanes of a `mask` that it would act on, wherever they were.
    #[inline(always)]
    pub(super) fn admits(&self, bodies: &Table, batch: &Batch, mut mask: Lanes) -> Lanes {
        if let Some(layers) = self.layers {
            mask &= batch.mask(|row| bodies.filter[row].layers & layers != 0);
        }
        if let Some(source) = self.source {
            mask &= batch.mask(|row| bodies.id[row] != source);
        }
        mask
    }

    /// Adds the field's acceleration to the batches that hold `rows`.
    pub(super) fn accelerate(
        &self,
        bodies: &Table,
        rows: Range<usize>,
        batches: &mut [Batch],
        (gravity, timing, panics): (Vec2, Timing, &Panics),
    ) {
        match (self.kind, &self.custom) {
            (_, Some(custom)) => panics.catch(|| custom.accelerate(self, bodies, rows, batches)),
            (FieldKind::Uniform { acceleration }, _) => {
                self.apply(bodies, batches, |_| Vec2s::splat(acceleration))
            }
            (FieldKind::PointGravity { strength, softening }, _) => self.apply(bodies, batches, |offset| {
                let inverse = (offset.length_squared() + softening * softening).sqrt().inverse_or_zero();
                offset * (inverse * -strength * inverse * inverse)
            }),
            (FieldKind::Vortex { acceleration, core }, _) => self.apply(bodies, batches, |offset| {
                offset.perp() * (2.0 * acceleration * core / (offset.length_squared() + core * core))
            }),
            _ if let Some(liquid) = Liquid::of(self, gravity) => liquid.immerse(bodies, batches, timing),
            // Wind is a drag, which comes last. A body's gravity gets here only if it has no mass.
            _ => {}
        }
    }

    #[inline(always)]
    fn apply(&self, bodies: &Table, batches: &mut [Batch], acceleration: impl Fn(Vec2s) -> Vec2s) {
        for batch in batches {
            batch.accelerate(self.covers(bodies, batch), acceleration(self.offset_of(batch)));
        }
    }
}
