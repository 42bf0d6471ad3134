//! The tables of a scene file, in format version 1.

use super::body::BodyKeys;
use super::document::Value;
use super::error::{Fault, Under};
use super::keys::{Keys, Pair, keys, words};
use super::pair_force::PairForceKeys;
use super::read::{self, Read};
use super::shape::ShapeKeys;
use crate::{Emitter, Field, Joint, Lattice, Settings, Sink, SoftKind};

/// The name of the body that the walls of the bounds are.
pub const WALLS: &str = "walls";

words! { LatticeWord for Lattice { Square = "square", Hexagonal = "hexagonal" } }
words! { SoftWord for SoftKind { Rope = "rope", Cloth = "cloth", Solid = "solid", Blob = "blob" } }

type Check = fn(Value) -> Result<(), Fault>;

/// The keys of the top level, each with a check of all that it holds.
const TOP_LEVEL: [(&str, Check); 20] = [
    ("version", check::<u32>),
    ("title", check::<String>),
    ("about", check::<String>),
    ("view", check::<Pair<Pair>>),
    ("follow", check::<String>),
    ("units", check::<UnitKeys>),
    ("opening", check::<OpeningKeys>),
    ("world", check::<WorldKeys>),
    ("template", check_templates),
    ("body", check_each::<BodyKeys>),
    ("terrain", check_each::<TerrainKeys>),
    ("crowd", check_each::<CrowdKeys>),
    ("soft_body", check_each::<SoftKeys>),
    ("fill", check_each::<FillKeys>),
    ("joint", check_each::<JointKeys>),
    ("soft_mesh", check_each::<MeshKeys>),
    ("field", check_each::<FieldKeys>),
    ("pair_force", check_each::<PairForceKeys>),
    ("emitter", check_each::<EmitterKeys>),
    ("sink", check_each::<SinkKeys>),
];

/// Reads every entry and keeps none, so that a wrong key is found before any body is made.
pub fn check_keys(root: Value) -> Result<(), Fault> {
    root.members().try_for_each(|(key, value)| match TOP_LEVEL.iter().find(|(name, _)| *name == key) {
        Some((_, check)) => check(value).under(key),
        None => Err(read::unknown_key(key, &TOP_LEVEL.map(|(name, _)| name))),
    })
}

fn check<T: Read>(value: Value) -> Result<(), Fault> {
    T::read(value).map(drop)
}

fn check_each<T: Read>(list: Value) -> Result<(), Fault> {
    read::items(list)?.enumerate().try_for_each(|(index, entry)| check::<T>(entry).under_index(index))
}

fn check_templates(table: Value) -> Result<(), Fault> {
    read::members(table)?.try_for_each(|(name, template)| check::<BodyKeys>(template).under(name))
}

/// Where a key belongs that has strayed into a table of other `keys`.
pub fn home_of(key: &str, keys: &[&str]) -> Option<&'static str> {
    let (is_top_level, is_body) = (keys.contains(&"version"), keys == BodyKeys::names());
    let copies_a_body = keys.contains(&"body") && keys != TieKeys::names();
    let homes = [
        // A body's `gravity` is more likely to be its `gravity_scale`.
        (WorldKeys::names(), is_top_level || is_body && key != "gravity", "under `[world]`"),
        (BodyKeys::names(), is_top_level, "under a `[[body]]`"),
        (BodyKeys::names(), copies_a_body && key != "position", "in `body = { .. }`"),
        (ShapeKeys::names(), is_body, "in `shape = { .. }`"),
        (ShapeKeys::names(), keys.contains(&"region"), "in `region = { .. }`"),
        (HeadKeys::names(), true, "above the first table"),
    ];
    homes.into_iter().find(|(names, applies, _)| *applies && names.contains(&key)).map(|(.., home)| home)
}

keys! {
    /// The keys that go above the first table.
    HeadKeys {
        version: u32, title: String, about: String, view: Pair<Pair>, follow: String, units: UnitKeys, opening: OpeningKeys,
    }
    UnitKeys { length: String, mass: String, time: String }
    OpeningKeys { tool: String, show: Vec<String>, plot: Vec<String>, against: String, of: String, bodies: Vec<String> }
    WorldKeys {
        bounds: Pair<Pair>, wrap: Pair<bool>, periodic: Pair<bool>, walled: bool, mutual_gravity: MutualGravityKeys,
    } + Settings;
    MutualGravityKeys { constant: f32, softening: f32, opening_angle: f32 }
    /// Bodies that differ only in what the lists give.
    CrowdKeys {
        name: String, body: BodyKeys, positions: Vec<Pair>, angles: Vec<f32>, velocities: Vec<Pair>,
        angular_velocities: Vec<f32>, radii: Vec<f32>, lifetimes: Vec<f32>, user_data: Vec<u64>,
    }
    FillKeys {
        name: String, region: ShapeKeys, body: BodyKeys, lattice: LatticeWord, gap: f32, jitter: f32,
        radii: Pair, limit: usize, seed: u64, mix: Vec<MixKeys>,
    }
    MixKeys { share: f32, body: BodyKeys }
    TerrainKeys {
        name: String, cell: f32, corner: Pair, rows: Vec<String>, values: Vec<Vec<f32>>, region: ShapeKeys, body: BodyKeys,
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
        bodies: Vec<String>, at: Pair, anchors: Pair<Pair>, world_anchors: Pair<Pair>,
        stiffness: f32, damping: f32, frequency: f32, damping_ratio: f32, motor: MotorKeys,
    } + Joint;
    MotorKeys { speed: f32, strength: f32, forward: String, backward: String, brake: bool }
    FieldKeys { follow: String } + Field;
    EmitterKeys { region: ShapeKeys, body: BodyKeys } + Emitter;
    SinkKeys { region: ShapeKeys } + Sink;
}
