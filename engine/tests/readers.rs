//! Mutation fuzzing of snapshots and scene files: an input is refused with a reason, or gives a
//! world that runs, answers queries, and saves to files that load.
//!
//! A case depends only on its number. `SHINGLE_FUZZ_CASES=5000..90000` runs other ones.

use std::ops::Range;
use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use fastrand::Rng;
use shingle::{Body, SceneInfo, Shape, World};

const EVERYTHING: &str = include_str!("fixtures/everything.toml");

/// Far longer than any case takes on a busy machine.
const PATIENCE: Duration = Duration::from_secs(60);

/// Larger worlds are only loaded, to keep cases quick.
const MOST_BODIES: usize = 3000;

fn run(world: &mut World, steps: usize) {
    (0..steps).for_each(|_| world.step(1.0 / 60.0).unwrap());
}

fn pick<T: Copy>(random: &mut Rng, values: &[T]) -> T {
    values[random.usize(..values.len())]
}

/// The fixtures, and then the demos, in motion.
static WORLDS: LazyLock<Vec<World>> = LazyLock::new(|| {
    let mut worlds = vec![
        World::from_scene_toml(EVERYTHING).unwrap().0,
        World::from_scene_toml(include_str!("fixtures/small.toml")).unwrap().0,
        World::from_scene_toml(include_str!("fixtures/surfaces.toml")).unwrap().0,
    ];
    let demos = shingle::scenes::all().map(|recipe| recipe.scene(20).unwrap().build().unwrap());
    worlds.extend(demos.filter(|world| world.len() < 200));
    worlds.iter_mut().for_each(|world| run(world, 70));
    worlds
});

/// Favours the first few seeds, which have the most features.
fn pick_seed<'a, T>(random: &mut Rng, seeds: &'a [T], favoured: usize) -> &'a T {
    let end = if random.u8(..4) == 0 { seeds.len() } else { favoured };
    &seeds[random.usize(..end)]
}

/// Runs each case on a thread of its own, so that a hang is named too. `read` tells whether the
/// input loaded. Inputs that fail are left in the target folder.
fn fuzz(name: &str, usual: Range<u64>, mutant: fn(&mut Rng) -> Vec<u8>, read: fn(&[u8]) -> bool) {
    let cases = std::env::var("SHINGLE_FUZZ_CASES").map_or(usual, |range| {
        let (start, end) = range.split_once("..").expect("a range, such as 0..1000");
        start.parse().unwrap()..end.parse().unwrap()
    });
    let (mut loaded, mut failed) = (0, Vec::new());
    for case in cases.clone() {
        let (input, (sender, receiver)) = (mutant(&mut Rng::with_seed(case)), mpsc::channel());
        let (label, copy) = (format!("{name}-{case}"), input.clone());
        std::thread::Builder::new().name(label.clone()).spawn(move || sender.send(read(&copy))).unwrap();
        match receiver.recv_timeout(PATIENCE) {
            Ok(did_load) => loaded += u64::from(did_load),
            Err(cause) => {
                let path = format!("{}/{label}", env!("CARGO_TARGET_TMPDIR"));
                std::fs::write(&path, input).unwrap();
                assert!(cause != RecvTimeoutError::Timeout, "{path} hangs");
                failed.push(path);
            }
        }
    }
    println!("{name}: {loaded} of the cases {cases:?} loaded");
    assert!(failed.is_empty(), "these inputs fail: {failed:#?}");
    assert!(loaded >= (cases.end - cases.start) / 10, "too few inputs get past the reader");
}

fn assert_saves(world: &World) {
    let copy = World::restore(&world.snapshot()).expect("a snapshot restores");
    assert_eq!(copy.len(), world.len());
    if let Ok(text) = world.to_scene_toml(&SceneInfo::default()) {
        World::from_scene_toml(&text).expect("a saved scene loads");
    }
}

/// Does to a world what an application would.
fn exercise(mut world: World) {
    if world.len() > MOST_BODIES {
        return;
    }
    World::restore(&world.snapshot()).expect("a snapshot restores before the first step");
    for _ in 0..3 {
        let query = world.query();
        let near = query.in_circle([0.0, 2.0], 8.0).unwrap();
        let hits = query.cast_ray_all([-30.0, 1.0], [1.0, 0.1], 100.0).unwrap();
        assert!(near.iter().all(|&id| world.contains(id)) && hits.iter().all(|hit| world.contains(hit.body)));
        let of_each = world.bodies().take(30).map(|body| world.contacts_of(body.id()).unwrap().count());
        std::hint::black_box((world.contacts().count(), of_each.sum::<usize>(), world.stresses()));
        run(&mut world, 1);
        for body in world.bodies().filter(|body| body.is_enabled()) {
            let is_finite = body.center_of_mass().is_finite() && body.velocity().is_finite();
            assert!(is_finite && body.angle().is_finite(), "{:?} is not set aside", body.id());
        }
        if world.len() > MOST_BODIES {
            return;
        }
    }
    world.instances(&mut Vec::new());
    let outlines: Vec<_> = world.soft_bodies().map(|soft| (soft.outlines(), soft.area())).collect();
    let contacts: Vec<_> = world.contacts().collect();
    std::hint::black_box((outlines, contacts, world.totals(), world.particles().count()));
    assert_saves(&world);

    let doomed: Vec<_> = world.bodies().map(|body| body.id()).step_by(3).collect();
    world.remove_all(doomed).unwrap();
    let ball = world.spawn(Body::dynamic(Shape::ball(0.5))).unwrap();
    assert!(world.contains(ball));
    world.wake_all();
    run(&mut world, 1);
}

/// A snapshot without its checksum, and where its caches start.
static SNAPSHOTS: LazyLock<Vec<(Vec<u8>, usize)>> = LazyLock::new(|| {
    let split = |world: &World| {
        let bytes = world.snapshot();
        (bytes[..bytes.len() - 4].to_vec(), world.snapshot_without_caches().len() - 4)
    };
    WORLDS.iter().map(split).collect()
});

/// The magic number and the version.
const HEADER: usize = 12;

fn varint(mut value: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
    bytes
}

/// Changes one value. Postcard has no tags, so floats are known by their everyday sizes.
fn mutate_bytes(random: &mut Rng, bytes: &mut Vec<u8>) {
    let at = random.usize(..bytes.len());
    let float_at = |at: usize| Some(f32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    let is_float = |&at: &usize| float_at(at).is_some_and(|it| (1e-3..1e4).contains(&it.abs()));
    let span = at..bytes.len().min(at + random.usize(1..40));
    let (old, new) = match (random.u8(..10), (at..bytes.len()).find(is_float)) {
        (0..4, Some(at)) => {
            let extremes =
                [0.0, f32::NAN, f32::INFINITY, f32::MAX, 1e30, 1e18, 1e9, 1e4, 1e-7, 1e-30, 1e-37, 1e-44];
            (at..at + 4, (pick(random, &extremes) * pick(random, &[1.0, 1.0, -1.0])).to_le_bytes().to_vec())
        }
        // Flags, variants, handles and lengths.
        (..7, _) => {
            let at = (at..bytes.len()).find(|&at| (1..0x20).contains(&bytes[at])).unwrap_or(at);
            let old = u64::from(bytes[at]);
            let values = [0, 1, 2, old + 1, old + 2, old / 2, 300, 0xffff_fffe, 0xffff_ffff, 1 << 62, !0];
            (at..at + 1, varint(pick(random, &values)))
        }
        (7, _) => (at..at + 1, vec![bytes[at] ^ 1 << random.u8(..8)]),
        (8, _) => (at..at + 1, vec![random.u8(..)]),
        _ => {
            let other = bytes[random.usize(..bytes.len())..].iter().take(span.len()).copied().collect();
            (if random.bool() { span } else { at..at }, other)
        }
    };
    bytes.splice(old, new);
}

/// Makes the checksum right, so that a change reaches the checks behind it.
fn seal(parts: [&[u8]; 3]) -> Vec<u8> {
    let mut bytes = parts.concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn read_snapshot(bytes: &[u8]) -> bool {
    World::restore(bytes).map(exercise).is_ok()
}

#[test]
fn a_mutated_state_is_refused_or_runs() {
    let mutant = |random: &mut Rng| {
        let (bytes, caches) = pick_seed(random, &SNAPSHOTS, 2);
        // Mostly the first section's contents, under their new length. Otherwise the frame too.
        let length = u64::from_le_bytes(*bytes[HEADER + 4..].first_chunk().unwrap()) as usize;
        let is_framed = random.u8(..5) > 0;
        let part = if is_framed { HEADER + 12..HEADER + 12 + length } else { HEADER..*caches };
        let (mut head, mut state) = (bytes[..part.start].to_vec(), bytes[part.clone()].to_vec());
        (0..pick(random, &[1, 1, 2, 3])).for_each(|_| mutate_bytes(random, &mut state));
        if is_framed {
            head[HEADER + 4..].copy_from_slice(&(state.len() as u64).to_le_bytes());
        }
        seal([&head, &state, &bytes[part.end..if random.bool() { bytes.len() } else { *caches }]])
    };
    fuzz("state", 0..1000, mutant, read_snapshot);
}

#[test]
fn mutated_caches_are_passed_over_or_run() {
    let mutant = |random: &mut Rng| {
        let (bytes, start) = pick_seed(random, &SNAPSHOTS, 2);
        // The section keeps its tag, and gets its new length.
        let mut caches = bytes[*start + 12..].to_vec();
        mutate_bytes(random, &mut caches);
        seal([&bytes[..*start + 4], &(caches.len() as u64).to_le_bytes(), &caches])
    };
    fuzz("caches", 0..300, mutant, |bytes| {
        exercise(World::restore(bytes).expect("the state is intact"));
        true
    });
}

/// The fixtures as they were typed, and then every world as it is saved.
static SCENES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let typed = [EVERYTHING, include_str!("fixtures/small.toml"), include_str!("fixtures/surfaces.toml")]
        .map(str::to_owned);
    let saved = WORLDS.iter().map(|world| world.to_scene_toml(&SceneInfo::default()).unwrap());
    typed.into_iter().chain(saved).collect()
});

/// The numbers, keys and words of a text.
fn tokens(text: &str) -> Vec<Range<usize>> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"_.-".contains(c));
    let start = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
    words.filter(|word| !word.is_empty()).map(|word| start(word)..start(word) + word.len()).collect()
}

/// The pieces of a text that each start with `mark` on a new line.
fn pieces(text: &str, mark: &str) -> Vec<Range<usize>> {
    let starts = text.match_indices(&format!("\n{mark}")).map(|(at, _)| at).collect::<Vec<_>>();
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    starts.iter().zip(ends).map(|(&start, end)| start..end).collect()
}

/// Changes a number, a word, a line or a table. New ones come from `donor`.
fn mutate_text(random: &mut Rng, text: &mut String, donor: &str) {
    const NUMBERS: &str = "0 -0.0 1 -1 2 3 0.5 17 256 nan inf -inf 1e-44 1e-37 1e-30 1e-7 1e8 1e9 -1e9 1e18 \
        1e30 3e38 -3e38 1e39 4294967295 4294967296 9223372036854775807 18446744073709551615";
    const ODDITIES: &[&str] =
        &["", "[]", "{}", "\"\"", "true", "[[", "'", "\n", "\r", "\0", "é", "\u{feff}", "1979-05-27"];
    let choice = random.u8(..12);
    let places = |text: &str| {
        let is_number = |token: &Range<usize>| text[token.clone()].parse::<f64>().is_ok();
        match choice {
            ..6 => tokens(text).into_iter().filter(is_number).collect(),
            6..8 => tokens(text).into_iter().filter(|token| !is_number(token)).collect(),
            8..11 => pieces(text, ""),
            _ => pieces(text, "["),
        }
    };
    let (Some(old), Some(other)) = (random.choice(places(text)), random.choice(places(donor))) else {
        return;
    };
    let (old, new) = match (choice, random.u8(..4)) {
        (5 | 7, 0) => (old, pick(random, ODDITIES)),
        (..=5, _) => (old, pick(random, &NUMBERS.split(' ').collect::<Vec<_>>())),
        (8.., 0) => (old, ""),
        (8.., 1..3) => (old.end..old.end, &donor[other]),
        _ => (old, &donor[other]),
    };
    text.replace_range(old, new);
}

#[test]
fn a_refused_number_is_named_with_its_line_and_field() {
    let mut random = Rng::with_seed(1);
    for token in tokens(EVERYTHING).into_iter().filter(|at| EVERYTHING[at.clone()].parse::<f64>().is_ok()) {
        let mut text = EVERYTHING.to_owned();
        text.replace_range(token, pick(&mut random, &["0", "-1", "nan", "inf", "-3e38", "4294967296"]));
        if let Err(error) = World::from_scene_toml(&text) {
            assert!(error.line.is_some() && error.field.is_some(), "{error}");
        }
    }
}

#[test]
fn a_mutated_scene_is_refused_with_its_line_or_runs() {
    let mutant = |random: &mut Rng| {
        let (mut text, donor) = (pick_seed(random, &SCENES, 4).clone(), pick_seed(random, &SCENES, 4));
        (0..pick(random, &[1, 1, 2, 3])).for_each(|_| mutate_text(random, &mut text, donor));
        text.into_bytes()
    };
    fuzz("scene", 0..1000, mutant, |bytes| {
        let world = World::from_scene_toml(str::from_utf8(bytes).unwrap());
        let world = world.inspect_err(|error| assert!(error.line.is_some(), "{error}"));
        world.map(|(world, _)| exercise(world)).is_ok()
    });
}
