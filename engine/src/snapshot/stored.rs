//! The values of the main section. Their order and their types are the format, and never change:
//! a property that the engine gains is [keyed](super::keyed), and an enum only gains variants at its end.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::SnapshotError;
use super::keyed::{Keyed, Keys, Stored};
use super::mirror::{Mirror, enums, structs};
use crate::shape::RING_SIDES;
use crate::{Anchor, Form, Surface, Tile, bodies};

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Slots {
    pub generations: Vec<u32>,
    pub free: Vec<u32>,
}

impl Mirror for Slots {
    type Live = crate::handle::Slots;
    fn of(live: &Self::Live) -> Self {
        Self { generations: live.generations.clone(), free: live.free() }
    }
    fn live(self) -> Self::Live {
        Self::Live::new(self.generations, &self.free)
    }
}

/// The fewest substeps, or zero if they are left to the engine.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Substeps(u32);

impl Mirror for Substeps {
    type Live = Option<u32>;
    fn of(live: &Self::Live) -> Self {
        Self(live.unwrap_or(0))
    }
    fn live(self) -> Self::Live {
        (self.0 > 0).then_some(self.0)
    }
}

structs! {
    Settings = crate::Settings {
        gravity: Vec2, substeps: Substeps, sleeping: bool, bounds: Option<Bounds>;
        ..Default::default()
    }
    Filter = crate::Filter { layers: u32, mask: u32; ..Default::default() }
    Material = crate::Material {
        friction: f32, restitution: f32, rolling_resistance: f32, surface_speed: f32,
        friction_rule: Option<Combine>, restitution_rule: Option<Combine>;
        ..Default::default()
    }
    Motion = bodies::Motion {
        gravity_scale: f32, acceleration: Vec2, angular_acceleration: f32,
        linear_damping: f32, angular_damping: f32, linear_drag: f32, quadratic_drag: f32;
        ..Default::default()
    }
    Applied = bodies::Applied { force: Vec2, torque: f32 }
    Inertia = bodies::Inertia { density: f32, mass: Option<f32>, moment: Option<f32> }
    Fluid = crate::Fluid { density: f32, viscosity: f32, surface_tension: f32; ..Default::default() }
    Body = crate::Body {
        kind: BodyKind, shape: Shape, position: Vec2, angle: f32, velocity: Vec2, spin: f32,
        inertia: Inertia, material: Material, filter: Filter, motion: Motion, traits: Traits,
        fluid: Option<Fluid>, lifetime: Option<f32>, user_data: u64;
        ..crate::Body::dynamic(crate::Shape::point())
    }
    Motor = crate::Motor { speed: f32, strength: f32 }
    Joint = crate::Joint {
        kind: JointKind, anchors: [LocalAnchor; 2], length: Option<f32>, reference_angle: Option<f32>,
        axis: Vec2, stiffness: Option<Stiffness>, pull_only: bool, max_stretch: Option<f32>,
        limits: Option<[f32; 2]>, motor: Option<Motor>, max_force: Option<f32>, collide: bool,
        break_force: Option<f32>, break_torque: Option<f32>;
        ..crate::Joint::distance()
    }
    Field = crate::Field {
        kind: FieldKind, position: Vec2, region: FieldRegion, layers: Option<u32>, source: Option<BodyId>;
        ..crate::Field::uniform(Vec2::ZERO)
    }
    MutualGravity = crate::MutualGravity { constant: f32, softening: f32, opening_angle: f32 }
    Emitter = crate::Emitter {
        region: Region, template: Body, rate: f32, spread: f32, speed_variation: f32,
        radii: Option<[f32; 2]>, limit: Option<u64>, seed: u64, owed: f64, emitted: u64;
        ..crate::Emitter::new(crate::Region::point(Vec2::ZERO), crate::Body::dynamic(crate::Shape::point()), 0.0)
    }
    Sink = crate::Sink {
        region: Region, outside: bool, layers: Option<u32>, removed: u64;
        ..crate::Sink::new(crate::Region::point(Vec2::ZERO))
    }
    SoftBody = crate::soft::Spawned {
        kind: SoftKind, points: Vec<BodyId>, links: Vec<JointId>, skin: usize, tethers: Vec<Tether>,
        radius: f32, area: f32, frequency: f32, damping_ratio: f32, user_data: u64,
    }
    Tether = crate::soft::Tether { joint: JointId, spans: Vec<JointId> }
    Region = crate::Region { shape: Shape, position: Vec2, angle: f32 }
}

enums! {
    BodyKind = crate::BodyKind { Dynamic, Kinematic, Fixed }
    Combine = crate::Combine { GeometricMean, Average, Min, Multiply, Max }
    JointKind = crate::JointKind { Spring, Distance, Rope, Revolute, Prismatic, Weld, Wheel, Grab, Gear, Rack, Pulley, Winch, Friction }
    SoftKind = crate::SoftKind { Rope, Cloth, Solid, Blob }
    Stiffness = crate::Stiffness {
        Constant { stiffness: f32, damping: f32 },
        Frequency { frequency: f32, damping_ratio: f32 },
    }
    FieldKind = crate::FieldKind {
        Uniform { acceleration: Vec2 },
        Wind { velocity: Vec2, linear_drag: f32, quadratic_drag: f32 },
        PointGravity { strength: f32, softening: f32 },
        BodyGravity { constant: f32, softening: f32 },
        Vortex { acceleration: f32, core: f32 },
        Custom,
        Buoyancy { density: f32, drag: f32, velocity: Vec2 },
    }
    FieldRegion = crate::FieldRegion { Everywhere, Circle { radius: f32 }, Rect { size: Vec2 } }
}

/// Bullet, sensor, rotation locked, stays awake, contact events and broken. Then the threshold of hits.
#[derive(Clone, Serialize, Deserialize)]
pub struct Traits([bool; 6], Option<f32>);

impl Mirror for Traits {
    type Live = bodies::Traits;
    fn of(it: &Self::Live) -> Self {
        Self(
            [it.bullet, it.sensor, it.lock_rotation, !it.can_sleep, it.contact_events, it.broken],
            it.hit_events,
        )
    }
    fn live(self) -> Self::Live {
        let Self([bullet, sensor, lock_rotation, stays_awake, contact_events, broken], hit_events) = self;
        let mut traits = bodies::Traits::with_defaults(broken);
        (traits.bullet, traits.sensor, traits.lock_rotation) = (bullet, sensor, lock_rotation);
        bodies::Traits { can_sleep: !stays_awake, contact_events, hit_events, ..traits }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Attached<K>(BodyId, Option<BodyId>, Keyed<Joint, K>);

impl<K: Keys> Stored for Attached<K> {
    type Live = crate::joints::Attached;
    fn store(live: &Self::Live) -> Self {
        Self(Mirror::of(&live.first), Mirror::of(&live.second), Keyed::store(&live.joint))
    }
    fn restore(self) -> Result<Self::Live, SnapshotError> {
        Ok(Self::Live { first: self.0.live(), second: self.1.live(), joint: self.2.restore()? })
    }
}

macro_rules! handles {
    ($($Name:ident),*) => {$(
        /// A slot, and its generation.
        #[derive(Clone, Serialize, Deserialize)]
        pub struct $Name(u32, u32);

        impl Mirror for $Name {
            type Live = crate::$Name;
            fn of(live: &Self::Live) -> Self {
                Self(live.0.slot, live.0.generation)
            }
            fn live(self) -> Self::Live {
                crate::$Name(crate::handle::Handle { slot: self.0, generation: self.1 })
            }
        }
    )*};
}

handles!(BodyId, JointId);

/// The anchors of a joint in a world are all local.
#[derive(Clone, Serialize, Deserialize)]
pub struct LocalAnchor(Vec2);

impl Mirror for LocalAnchor {
    type Live = Anchor;
    fn of(live: &Anchor) -> Self {
        Self(live.point())
    }
    fn live(self) -> Anchor {
        Anchor::Local(self.0)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Bounds {
    corners: [Vec2; 2],
    wraps: [bool; 2],
    material: Material,
}

impl Mirror for Bounds {
    type Live = crate::Bounds;
    fn of(live: &Self::Live) -> Self {
        Self { corners: live.corners(), wraps: live.wraps(), material: Mirror::of(&live.wall_material()) }
    }
    fn live(self) -> Self::Live {
        let Self { corners: [min, max], wraps: [x, y], material } = self;
        crate::Bounds::new(min, max).wrapping(x, y).material(material.live())
    }
}

/// Compounds do not nest, so no bytes can make decoding recurse.
#[derive(Clone, Serialize, Deserialize)]
pub enum Shape {
    Single(Outline),
    /// The surfaces of its pieces, if any has one, are in a [section](super::surfaces) of their own.
    Compound(Vec<(Outline, Vec2, f32)>, #[serde(skip)] Vec<Surface>),
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Outline {
    Point,
    Ball { radius: f32 },
    Rect { width: f32, height: f32, rounding: f32 },
    Polygon { points: Vec<Vec2>, rounding: f32 },
    Capsule { length: f32, radius: f32 },
    Chain { points: Vec<Vec2>, closed: bool, rounding: f32 },
    Agitator { vanes: usize, length: f32, radius: f32 },
    Ring { inner: f32, outer: f32, rounding: f32 },
    Tile { columns: usize, cell: f32, depths: Vec<i8>, rounding: f32 },
}

impl Shape {
    pub fn surfaces(&self) -> &[Surface] {
        if let Self::Compound(_, surfaces) = self { surfaces } else { &[] }
    }

    /// How many parts it has that take no bytes of their own.
    pub fn vanes(&self) -> usize {
        let vanes = |outline: &Outline| match *outline {
            Outline::Agitator { vanes, .. } => vanes,
            Outline::Ring { .. } => RING_SIDES,
            _ => 0,
        };
        match self {
            Self::Single(outline) => vanes(outline),
            Self::Compound(pieces, _) => {
                pieces.iter().map(|piece| vanes(&piece.0)).fold(0, usize::saturating_add)
            }
        }
    }
}

impl Mirror for Shape {
    type Live = crate::Shape;
    fn of(live: &Self::Live) -> Self {
        match live.form() {
            Form::Compound(pieces) => Self::Compound(
                pieces
                    .iter()
                    .map(|piece| (Outline::of(piece.form()), piece.position(), piece.angle()))
                    .collect(),
                pieces.iter().filter(|_| live.has_surfaces()).map(|it| *it.surface()).collect(),
            ),
            form => Self::Single(Outline::of(&form)),
        }
    }
    fn live(self) -> Self::Live {
        match self {
            Self::Single(outline) => outline.live().into(),
            Self::Compound(pieces, surfaces) => {
                let placed = |(outline, at, angle): (Outline, _, _)| {
                    crate::Shape::from(outline.live()).placed(at, angle)
                };
                let shape = crate::Shape::compound(pieces.into_iter().map(placed));
                if surfaces.is_empty() { shape } else { shape.with_surfaces(|piece, _| surfaces[piece]) }
            }
        }
    }
}

impl Mirror for Outline {
    type Live = Form;
    fn of(live: &Form) -> Self {
        match live.clone() {
            Form::Point => Self::Point,
            Form::Ball { radius } => Self::Ball { radius },
            Form::Rect { width, height, rounding } => Self::Rect { width, height, rounding },
            Form::Polygon { points, rounding } => Self::Polygon { points, rounding },
            Form::Capsule { length, radius } => Self::Capsule { length, radius },
            Form::Chain { points, closed, rounding } => Self::Chain { points, closed, rounding },
            Form::Agitator { vanes, length, radius } => Self::Agitator { vanes, length, radius },
            Form::Ring { inner, outer, rounding } => Self::Ring { inner, outer, rounding },
            Form::Tile(Tile { columns, cell, depths, rounding }) => {
                Self::Tile { columns, cell, depths, rounding }
            }
            Form::Compound(_) => unreachable!("a piece is never a compound"),
        }
    }
    fn live(self) -> Form {
        match self {
            Self::Point => Form::Point,
            Self::Ball { radius } => Form::Ball { radius },
            Self::Rect { width, height, rounding } => Form::Rect { width, height, rounding },
            Self::Polygon { points, rounding } => Form::Polygon { points, rounding },
            Self::Capsule { length, radius } => Form::Capsule { length, radius },
            Self::Chain { points, closed, rounding } => Form::Chain { points, closed, rounding },
            Self::Agitator { vanes, length, radius } => Form::Agitator { vanes, length, radius },
            Self::Ring { inner, outer, rounding } => Form::Ring { inner, outer, rounding },
            Self::Tile { columns, cell, depths, rounding } => {
                Form::Tile(Tile { columns, cell, depths, rounding })
            }
        }
    }
}
