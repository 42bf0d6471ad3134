//! Writes a world as a document.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::assigned::Assigned;
use super::body::BodyKeys;
use super::entries::*;
use super::keys::{Keys, Pair, unless};
use super::pair_force::PairForceKeys;
use super::shape::{Parts, ShapeKeys};
use super::{Drive, Opening, SceneError, SceneInfo, Units, VERSION, load};
use crate::error::check;
use crate::soft::{Spawned, Tether};
use crate::{
    BodyId, BodyRef, Emitter, Field, FieldKind, Joint, JointId, JointRef, Material, PairLaw, Settings, Sink,
    Stiffness, Vec2, World,
};

/// Fewer bodies of a sort than this are clearer one by one.
const SMALLEST_CROWD: usize = 8;

pub fn save(world: &World, info: &SceneInfo) -> Result<String, SceneError> {
    check_closures(world)?;
    check_limits(world).map_err(SceneError::new)?;
    let mut text = String::new();
    let names = &write_bodies(world, info, &mut text);
    // The head comes second, as it needs the name of the body to follow.
    text.insert_str(0, &head(world, info, names));
    write_all(&mut text, "joint", world.joints().map(|it| joint(it, names, info.drives.get(&it.id()))));
    write_all(&mut text, "soft_mesh", meshes(world, names));
    write_all(&mut text, "field", world.fields().map(|(_, it)| field(&it, names)));
    write_all(&mut text, "pair_force", world.pair_forces().filter_map(|(_, it)| PairForceKeys::of(it)));
    write_all(&mut text, "emitter", world.emitters().map(|(_, it)| emitter(it)));
    write_all(&mut text, "sink", world.sinks().map(|(_, it)| sink(it)));
    Ok(text)
}

fn head(world: &World, info: &SceneInfo, names: &Names) -> String {
    let mut text = String::new();
    let top = HeadKeys {
        version: Some(VERSION),
        title: info.title.clone(),
        about: info.about.clone(),
        view: info.view.map(corners).filter(|&view| load::corners(view).is_ok()),
        follow: info.follow.and_then(|id| names.get(&id).cloned()),
        units: unless(units(&info.units), UnitKeys::default()),
        opening: unless(opening(&info.opening, names), OpeningKeys::default()),
        ..HeadKeys::default()
    };
    top.write(&mut text);
    text.push_str("\n[world]\n");
    settings(world).write(&mut text);
    text
}

fn units(units: &Units) -> UnitKeys {
    let key = |symbol: &String, usual| unless(symbol.clone(), usual).filter(|_| Units::is_symbol(symbol));
    let Units { length, mass, time } = Units::default();
    UnitKeys {
        length: key(&units.length, length),
        mass: key(&units.mass, mass),
        time: key(&units.time, time),
        ..UnitKeys::default()
    }
}

fn opening(opening: &Opening, names: &Names) -> OpeningKeys {
    let Opening { tool, show, plot, against, of, bodies } = opening.clone();
    let bodies: Vec<_> = bodies.iter().filter_map(|id| names.get(id).cloned()).collect();
    let [show, plot, bodies] = [show, plot, bodies].map(|words| unless(words, Vec::new()));
    OpeningKeys { tool, show, plot, against, of, bodies, ..OpeningKeys::default() }
}

/// A file that lacked them would load as another world.
fn check_closures(world: &World) -> Result<(), SceneError> {
    let closures = [
        (world.fields().any(|(_, it)| it.kind() == FieldKind::Custom), "a custom field", "remove_field"),
        (
            world.pair_forces().any(|(_, it)| matches!(it.law, PairLaw::Custom(_))),
            "a custom law",
            "remove_pair_force",
        ),
        (world.hooked_layers() != 0, "a contact hook", "remove_contact_hook"),
    ];
    closures.into_iter().find(|(is_there, ..)| *is_there).map_or(Ok(()), |(_, what, call)| {
        Err(SceneError::new(format!(
            "the world has {what}, and a scene file cannot hold a closure: save a snapshot, or first call \
             `{call}` on a clone"
        )))
    })
}

/// What could not be loaded is not saved.
fn check_limits(world: &World) -> Result<(), crate::Error> {
    let mut parts = Parts::default();
    check::count(
        "bodies in a scene file",
        world.len() - world.walls().iter().count(),
        SceneInfo::MAX_BODIES,
    )?;
    let emitted = world.emitters().flat_map(|(_, it)| [&it.region.shape, &it.template.shape]);
    let regions = emitted.chain(world.sinks().map(|(_, sink)| &sink.region.shape)).cloned();
    // The pieces of a compound count once more as it is read.
    world.bodies().map(|body| body.shape()).chain(regions).try_for_each(|shape| parts.count(&shape, 2))
}

fn write_all(text: &mut String, key: &str, entries: impl IntoIterator<Item = impl Keys>) {
    for entry in entries {
        text.extend(["\n[[", key, "]]\n"]);
        entry.write(text);
    }
}

fn corners(corners: [Vec2; 2]) -> Pair<Pair> {
    Pair(corners.map(Pair::from))
}

/// The walls, if they are as the bounds would build them from their material. Others are written as a body.
fn plain_walls(world: &World) -> Option<BodyRef<'_>> {
    let walls = world.body(world.walls()?).ok()?;
    let built = world.bounds()?.material(walls.material()).walls()?;
    (BodyKeys::of_spawned(walls) == BodyKeys::of(&built)).then_some(walls)
}

fn settings(world: &World) -> WorldKeys {
    let (bounds, walls) = (world.bounds(), plain_walls(world));
    let made_of = |material: Material| bounds.map(|bounds| bounds.material(material));
    let usual = Settings { bounds: made_of(Material::OBSTACLE), ..Settings::default() };
    let settings = Settings { bounds: walls.map_or(bounds, |it| made_of(it.material())), ..world.settings };
    WorldKeys {
        assigned: Assigned::between(&usual, &settings),
        bounds: bounds.map(|bounds| corners(bounds.corners())),
        wrap: bounds.and_then(|bounds| unless(Pair(bounds.wraps()), Pair([false; 2]))),
        periodic: None,
        walled: bounds.and_then(|bounds| bounds.walls()).and(unless(walls.is_some(), true)),
        mutual_gravity: world.mutual_gravity().map(|gravity| MutualGravityKeys {
            constant: Some(gravity.constant),
            softening: Some(gravity.softening),
            opening_angle: Some(gravity.opening_angle),
            ..Default::default()
        }),
    }
}

/// How the file refers to the bodies that it must refer to.
type Names = BTreeMap<BodyId, String>;

fn write_bodies(world: &World, info: &SceneInfo, text: &mut String) -> Names {
    let given = info.names.iter().filter(|&(name, &id)| SceneInfo::is_name(name) && world.contains(id));
    let mut names: Names = given.map(|(name, &id)| (id, name.clone())).collect();
    names.extend(world.walls().map(|id| (id, WALLS.to_owned())));
    let mut wanted: Vec<BodyId> = (world.joints.by_body.iter().map(|&(body, _)| body))
        .chain(world.fields().filter_map(|(_, field)| field.source()))
        .chain(world.soft_bodies().flat_map(|soft| soft.points()))
        .chain(info.follow)
        .chain(info.opening.bodies.iter().copied())
        .collect();
    wanted.sort_unstable();
    let is_wanted = |id: &BodyId| wanted.binary_search(id).is_ok();
    let mut fresh = (1..).map(|number| format!("n{number}")).filter(|name| !info.names.contains_key(name));

    let (mut crowds, mut singles) = (Vec::new(), Vec::new());
    for sort in sorts(world, &names) {
        if sort.len() < SMALLEST_CROWD { singles.extend(sort) } else { crowds.push(sort) }
    }
    singles.sort_unstable();
    for body in singles.into_iter().filter_map(|id| world.body(id).ok()) {
        let name = names.get(&body.id()).cloned().or_else(|| is_wanted(&body.id()).then(|| fresh.next())?);
        names.extend(name.clone().map(|name| (body.id(), name)));
        write_all(text, "body", [BodyKeys { name, ..BodyKeys::of_spawned(body) }]);
    }
    for ids in crowds {
        let name = ids.iter().any(is_wanted).then(|| fresh.next()).flatten();
        if let Some(name) = &name {
            names.extend(ids.iter().enumerate().map(|(index, &id)| (id, format!("{name}[{index}]"))));
        }
        write_all(text, "crowd", [CrowdKeys { name, ..crowd(world, &ids) }]);
    }
    names
}

/// The keys that all of a crowd share. A ball's radius is not among them, nor a lifetime's length.
fn shared_keys(mut keys: BodyKeys) -> BodyKeys {
    let is_solid = keys.fluid.is_none();
    keys.shape.take_if(|shape| is_solid && shape.ball.is_some());
    for key in ["position", "angle", "velocity", "angular_velocity", "user_data"] {
        keys.assigned.remove(key);
    }
    if keys.assigned.has("lifetime") {
        keys.assigned.set("lifetime", &0.0_f32);
    }
    keys
}

/// The bodies but for plain walls, in groups that could each be a crowd, in the order of handles.
fn sorts(world: &World, names: &Names) -> Vec<Vec<BodyId>> {
    let walls = plain_walls(world).map(|walls| walls.id());
    let mut bodies: Vec<_> = world.bodies().filter(|body| Some(body.id()) != walls).collect();
    bodies.sort_unstable_by_key(|body| body.id());
    let (mut sorts, mut numbers) = (Vec::new(), FxHashMap::default());
    for body in bodies {
        let mut key = String::new();
        shared_keys(BodyKeys::of_spawned(body)).write(&mut key);
        let is_apart = names.contains_key(&body.id()) || !body.is_enabled();
        let number = if is_apart { sorts.len() } else { *numbers.entry(key).or_insert(sorts.len()) };
        sorts.resize_with(sorts.len().max(number + 1), Vec::new);
        sorts[number].push(body.id());
    }
    sorts
}

fn crowd(world: &World, ids: &[BodyId]) -> CrowdKeys {
    /// The values, unless all agree. Otherwise their key is taken out of the `shared` ones.
    fn list<T: PartialEq + Copy>(
        values: impl Iterator<Item = T>,
        key: &str,
        shared: &mut Assigned,
    ) -> Option<Vec<T>> {
        let values: Vec<T> = values.collect();
        values.iter().any(|&value| value != values[0]).then(|| shared.remove(key)).map(|()| values)
    }
    let bodies = || ids.iter().filter_map(|&id| world.body(id).ok());
    let mut body = bodies().next().map(BodyKeys::of_spawned).unwrap_or_default();
    let shared = &mut body.assigned;
    shared.remove("position");
    let radii = list(bodies().filter_map(|it| it.shape().as_ball()), "radius", shared);
    body.shape.take_if(|_| radii.is_some());
    CrowdKeys {
        positions: Some(bodies().map(|it| it.position().into()).collect()),
        angles: list(bodies().map(|it| it.angle()), "angle", shared),
        velocities: list(bodies().map(|it| it.table.velocity(it.row).into()), "velocity", shared),
        angular_velocities: list(bodies().map(|it| it.table.spin[it.row]), "angular_velocity", shared),
        radii,
        lifetimes: list(bodies().filter_map(|it| it.lifetime()), "lifetime", shared),
        user_data: list(bodies().map(|it| it.user_data()), "user_data", shared),
        body: Some(body),
        ..CrowdKeys::default()
    }
}

fn joint(attached: JointRef, names: &Names, drive: Option<&Drive>) -> JointKeys {
    let (joint, (first, second)) = (attached.joint(), attached.bodies());
    let sprung = match joint.stiffness {
        None => JointKeys::default(),
        Some(Stiffness::Constant { stiffness, damping }) => {
            JointKeys { stiffness: Some(stiffness), damping: Some(damping), ..JointKeys::default() }
        }
        Some(Stiffness::Frequency { frequency, damping_ratio }) => JointKeys {
            frequency: Some(frequency),
            damping_ratio: Some(damping_ratio),
            ..JointKeys::default()
        },
    };
    let plain = Joint { stiffness: joint.stiffness, motor: joint.motor, ..Joint::new(joint.kind) };
    let mut assigned = Assigned::between(&plain, joint);
    assigned.set("kind", &joint.kind);
    JointKeys {
        bodies: Some(std::iter::once(first).chain(second).map(|id| names[&id].clone()).collect()),
        anchors: Some(corners(joint.anchors.map(|anchor| anchor.point()))),
        motor: joint.motor.map(|it| motor(it, drive)),
        assigned,
        ..sprung
    }
}

fn motor(present: crate::Motor, drive: Option<&Drive>) -> MotorKeys {
    let Drive { forward, backward, brake, motor } = drive.cloned().unwrap_or_default();
    let crate::Motor { speed, strength } = motor.unwrap_or(present);
    let [forward, backward] = [forward, backward].map(|name| Drive::key(&name?));
    let brake = unless(brake && (forward.is_some() || backward.is_some()), false);
    MotorKeys {
        speed: Some(speed),
        strength: Some(strength),
        forward,
        backward,
        brake,
        ..MotorKeys::default()
    }
}

fn meshes(world: &World, names: &Names) -> Vec<MeshKeys> {
    let numbers: FxHashMap<_, i64> = world.joints().map(|joint| joint.id()).zip(0..).collect();
    let number = |id: &JointId| numbers.get(id).copied().unwrap_or(-1);
    let stay = |stay: &Tether| StayKeys {
        joint: Some(number(&stay.joint)),
        spans: Some(stay.spans.iter().map(number).collect()),
        ..StayKeys::default()
    };
    let alive =
        world.soft_bodies.arena.iter().filter(|(_, soft)| soft.points.iter().any(|&id| world.contains(id)));
    let mesh = |soft: &Spawned| MeshKeys {
        kind: Some(soft.kind.into()),
        points: Some(soft.points.iter().map(|id| names.get(id).cloned().unwrap_or_default()).collect()),
        links: Some(soft.links.iter().map(number).collect()),
        stays: (!soft.tethers.is_empty()).then(|| soft.tethers.iter().map(stay).collect()),
        damping_ratio: Some(soft.damping_ratio),
        skin: Some(soft.skin),
        point_radius: Some(soft.radius),
        area: Some(soft.area),
        frequency: Some(soft.frequency),
        user_data: unless(soft.user_data, 0),
        ..MeshKeys::default()
    };
    alive.map(|(_, soft)| mesh(soft)).collect()
}

fn field(field: &Field, names: &Names) -> FieldKeys {
    FieldKeys {
        follow: field.source.map(|id| names[&id].clone()),
        assigned: Assigned::between(&Field::new(FieldKind::Custom), field),
    }
}

fn emitter(emitter: &Emitter) -> EmitterKeys {
    let (region, mut body) = (ShapeKeys::of_region(&emitter.region), BodyKeys::of(&emitter.template));
    body.assigned.remove("position");
    // TOML's integers are signed.
    let limit = emitter.limit.map(|limit| limit.saturating_sub(emitter.emitted).min(i64::MAX as u64));
    let left = Emitter { limit, seed: emitter.seed & i64::MAX as u64, ..emitter.clone() };
    let plain = Emitter::new(emitter.region.clone(), emitter.template.clone(), f32::NAN);
    EmitterKeys { region: Some(region), body: Some(body), assigned: Assigned::between(&plain, &left) }
}

fn sink(sink: &Sink) -> SinkKeys {
    SinkKeys {
        region: Some(ShapeKeys::of_region(&sink.region)),
        assigned: Assigned::between(&Sink::new(sink.region.clone()), sink),
    }
}
