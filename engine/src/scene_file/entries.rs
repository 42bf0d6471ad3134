//! The tables of a scene file, in format version 1.

use std::collections::BTreeMap;

use super::body::BodyKeys;
use super::keys::{Pair, keys, words};
use super::pair_force::PairForceKeys;
use super::shape::ShapeKeys;
use crate::{JointKind, Lattice, SoftKind};

/// The name of the body that the walls of the bounds are.
pub const WALLS: &str = "walls";

words! {
    LatticeWord = Lattice { Square, Hexagonal }
    JointWord = JointKind { Spring, Distance, Rope, Revolute, Prismatic, Weld, Wheel, Grab }
    SoftWord = SoftKind { Rope, Cloth, Solid, Blob }
}

#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FieldWord {
    Uniform,
    Wind,
    PointGravity,
    BodyGravity,
    Vortex,
}

keys! {
    Document {
        version: u32, title: String, about: String, view: Pair<Pair>, follow: String,
        world: WorldKeys, template: BTreeMap<String, BodyKeys>,
        body: Vec<BodyKeys>, crowd: Vec<CrowdKeys>, soft_body: Vec<SoftKeys>, fill: Vec<FillKeys>,
        joint: Vec<JointKeys>, soft_mesh: Vec<MeshKeys>,
        field: Vec<FieldKeys>, pair_force: Vec<PairForceKeys>, emitter: Vec<EmitterKeys>, sink: Vec<SinkKeys>,
    }
    WorldKeys {
        gravity: Pair, substeps: u32, tolerance: f32, max_substeps: u32, max_slices: u32, sleeping: bool,
        bounds: Pair<Pair>, wrap: Pair<bool>, periodic: Pair<bool>, walls: BodyKeys, mutual_gravity: MutualGravityKeys,
        fluid_compression: f32,
    }
    MutualGravityKeys { constant: f32, softening: f32, opening_angle: f32 }
    /// Bodies that differ only in what the lists give.
    CrowdKeys {
        name: String, body: BodyKeys, positions: Vec<Pair>, angles: Vec<f32>, velocities: Vec<Pair>,
        angular_velocities: Vec<f32>, radii: Vec<f32>, lifetimes: Vec<f32>, user_data: Vec<u64>,
    }
    FillKeys {
        name: String, region: ShapeKeys, body: BodyKeys, lattice: LatticeWord, gap: f32, jitter: f32,
        radii: Pair, limit: usize, seed: u64,
    }
    SoftKeys {
        name: String, kind: SoftWord, from: Pair, to: Pair, segments: usize, corner: Pair, columns: usize,
        rows: usize, spacing: f32, outline: Vec<Pair>, center: Pair, radius: f32, points: usize,
        body: BodyKeys, point_radius: f32, frequency: f32, damping_ratio: f32, max_stretch: f32,
        inflation: f32, tear_force: f32, pins: Vec<Pair>, ties: Vec<TieKeys>,
    }
    TieKeys { at: Pair, body: String }
    /// A saved soft body, whose points and links are among the bodies and joints.
    MeshKeys {
        kind: SoftWord, points: Vec<String>, links: Vec<i64>, skin: usize, point_radius: f32, area: f32,
        frequency: f32, damping_ratio: f32, stays: Vec<StayKeys>, user_data: u64,
    }
    StayKeys { joint: i64, spans: Vec<i64> }
    JointKeys {
        kind: JointWord, bodies: Vec<String>, at: Pair, anchors: Pair<Pair>, world_anchors: Pair<Pair>,
        length: f32, reference_angle: f32, axis: Pair,
        stiffness: f32, damping: f32, frequency: f32, damping_ratio: f32,
        pull_only: bool, max_stretch: f32, limits: Pair, motor: MotorKeys, max_force: f32, collide: bool,
        break_force: f32, break_torque: f32,
    }
    MotorKeys { speed: f32, strength: f32, forward: String, backward: String, brake: bool }
    FieldKeys {
        kind: FieldWord, position: Pair, follow: String, within_radius: f32, within_rect: Pair, layers: u32,
        acceleration: Pair, velocity: Pair, linear_drag: f32, quadratic_drag: f32,
        strength: f32, constant: f32, softening: f32, core: f32,
    }
    EmitterKeys {
        region: ShapeKeys, body: BodyKeys, rate: f32, spread: f32, speed_variation: f32, radii: Pair,
        limit: u64, seed: u64,
    }
    SinkKeys { region: ShapeKeys, outside: bool, layers: u32 }
}
