//! All that can be read of a world, as text. Two worlds with the same text cannot be told apart.

use shingle::*;

/// Of the bodies in a large world, about so many are asked about one by one.
const SAMPLE: usize = 200;

/// Panics with the name of the first read that differs.
#[track_caller]
pub fn assert_alike(world: &World, copy: &World, when: &str) {
    for ((name, one), (_, other)) in answers(world).into_iter().zip(answers(copy)) {
        let same = one.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
        let [ours, theirs] = [&one, &other].map(|it| &it[same.saturating_sub(200)..it.len().min(same + 100)]);
        assert!(one == other, "`{name}` differs {when}:\n{ours}\n{theirs}");
    }
}

fn answers(world: &World) -> Vec<(&'static str, String)> {
    let (events, stats) = (world.events(), world.stats());
    let bodies = || world.bodies().step_by(1 + world.len() / SAMPLE);
    let named = events.removed().iter().chain(events.contacts_ended().as_flattened());
    let mut instances = Vec::new();
    world.instances(&mut instances);
    macro_rules! answers {
        ($($name:literal: $value:expr,)*) => { vec![$(($name, without_signs_of_zero(&without_caches(&format!("{:?}", $value))))),*] };
    }
    answers! {
        "world": (world.settings(), world.time(), world.origin(), world.walls(), world.state_hash()),
        "bodies": each(bodies(), |it| (it.id(), it.is_enabled(), it.is_asleep(), it.lifetime(), it.to_body())),
        "set aside": Vec::from_iter(world.bodies_set_aside()),
        "instances": instances,
        "contacts": Vec::from_iter(world.contacts()),
        "contacts of": each(bodies(), |it| world.contacts_of(it.id()).map(Vec::from_iter)),
        "stresses": world.stresses(),
        "totals": world.totals(),
        "contact events": (events.contacts_began(), events.contacts_ended(), events.hits()),
        "sensor events": (events.sensor_entered(), events.sensor_left(), events.sensor_spent()),
        "other events": (events.broken_joints(), events.emitted(), events.removed()),
        "user data": each(named, |&id| world.user_data(id)),
        "sensors": each(bodies(), |it| world.inside_sensor(it.id())),
        "joints": each(world.joints(), |it| (it.id(), it.bodies(), *it.joint(), it.anchors(), it.travel())),
        "reactions": each(world.joints(), |it| (it.force(), it.torque())),
        "soft bodies": each(world.soft_bodies(), |it| (it.id(), it.outlines(), it.area(), it.is_torn())),
        "fluid": (Vec::from_iter(world.particles()), world.fluid_stats()),
        "sources": (Vec::from_iter(world.emitters()), Vec::from_iter(world.sinks())),
        "forces": (Vec::from_iter(world.fields()), Vec::from_iter(world.pair_forces()), world.mutual_gravity()),
        "pace": (stats.awake, stats.slices, stats.substeps, stats.shortfall, stats.cell_size),
        "overlaps": (stats.contacts, stats.deepest_overlap, stats.mean_overlap, stats.crowded, stats.is_tangled),
        // The first step of a restored world evaluates pair forces once more, and `evaluations` counts that.
        "counters": ["colours", "sorts", "zones", "work", "loose", "collided", "direct", "searches"].map(|it| stats.counter(it)),
        "queries": each(bodies().step_by(10), |it| {
            let (query, at) = (world.query().sensors(true), it.position());
            (query.in_circle(at, 1.0), query.excluding(it.id()).nearest(at, 5.0), query.cast_ray_all(at, [1.0, -1.0], 5.0))
        }),
    }
}

fn each<T, Answer>(items: impl Iterator<Item = T>, read: impl Fn(T) -> Answer) -> Vec<Answer> {
    items.map(read).collect()
}

/// A column that is stored once takes 0 and -0 for the same value, as the state hash does.
fn without_signs_of_zero(text: &str) -> String {
    [",", ")", " "]
        .iter()
        .fold(text.to_owned(), |text, end| text.replace(&format!("-0.0{end}"), &format!("0.0{end}")))
}

/// A shape prints its tree of parts, which is built on first use.
fn without_caches(text: &str) -> String {
    let after_cache = |rest: &str| {
        let mut depth = 1;
        let end = rest.find(|letter| {
            depth += i32::from(letter == '(') - i32::from(letter == ')');
            depth == 0
        });
        rest[end.unwrap()..].to_owned()
    };
    let mut pieces = text.split("OnceLock(");
    pieces.next().map(str::to_owned).into_iter().chain(pieces.map(after_cache)).collect()
}
