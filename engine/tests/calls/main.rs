//! Long random sequences of public calls, with extreme and non-finite values.
//!
//! No call may panic, hang or leave a non-finite body. A refused call changes nothing, and a clone
//! or a restored snapshot that is given the same calls keeps the same bits and gives the same answers.
//!
//! A case depends only on its number. `SHINGLE_FUZZ_CASES=5000..90000` runs other ones.

mod answers;
mod descriptions;
mod edits;
mod findings;
mod reads;
mod rebuilding;
mod restoring;
mod values;

use std::ops::Range;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use answers::assert_alike;
use shingle::*;
use values::Monkey;

const DT: f32 = 1.0 / 60.0;

/// Far longer than any case takes on a busy machine.
const PATIENCE: Duration = Duration::from_secs(120);

#[test]
fn small_worlds_survive_any_calls() {
    run_cases("small", 0..100, |seed| {
        let world = World::new(Settings::default().gravity([0.0, -10.0])).unwrap();
        play(Monkey::new(seed, 3.0), world, 400, 100_000)
    });
}

#[test]
fn worlds_of_many_strips_survive_any_calls() {
    run_cases("large", 0..4, |seed| {
        let mut monkey = Monkey::new(seed, 15.0);
        let world = monkey.crowd();
        play(monkey, world, 120, 1_500_000)
    });
}

/// Runs each case on a thread of its own, so that a hang is named too.
fn run_cases(name: &str, usual: Range<u64>, case: fn(u64) -> Tally) {
    let seeds = std::env::var("SHINGLE_FUZZ_CASES").map_or(usual, |range| {
        let (start, end) = range.split_once("..").expect("a range, such as 0..1000");
        start.parse().unwrap()..end.parse().unwrap()
    });
    let (mut total, mut failed) = (Tally::default(), Vec::new());
    for seed in seeds.clone() {
        let (sender, receiver) = mpsc::channel();
        std::thread::Builder::new()
            .name(format!("{name}-{seed}"))
            .spawn(move || sender.send(case(seed)))
            .unwrap();
        match receiver.recv_timeout(PATIENCE) {
            Ok(Tally { calls, refusals }) => {
                total = Tally { calls: total.calls + calls, refusals: total.refusals + refusals }
            }
            Err(RecvTimeoutError::Disconnected) => failed.push(seed),
            Err(RecvTimeoutError::Timeout) => panic!("{name}-{seed} hangs"),
        }
    }
    println!("{name} {seeds:?}: {} calls, {} refused", total.calls, total.refusals);
    assert!(failed.is_empty(), "these cases failed: {failed:?}");
    assert!(total.refusals > 0, "no call was bad enough to be refused");
}

#[derive(Default)]
struct Tally {
    calls: usize,
    refusals: usize,
}

/// Ends early once `budget` bodies and contacts have been stepped, as wild values cut every step
/// into many slices.
fn play(mut monkey: Monkey, mut world: World, calls: usize, budget: usize) -> Tally {
    let (mut twin, mut copied_at, mut tally, mut work) = (None, 0.0, Tally::default(), 0);
    while tally.calls < calls && work < budget {
        let (call, time) = (tally.calls, world.time());
        tally.calls += 1;
        if monkey.one_in(40) {
            let copy = if monkey.one_in(4) { world.clone() } else { through_bytes(&mut world) };
            assert_alike(&world, &copy, &format!("in the copy before call {call}"));
            (twin, copied_at) = (Some(copy), time);
            World::restore(&world.snapshot_without_caches()).unwrap().step(DT).unwrap();
        }
        let (before, hash) =
            ((world.len() < 300).then(|| world.snapshot_without_caches()), world.state_hash());
        let echo = twin.as_mut().map(|twin| {
            let mut monkey = monkey.clone();
            (monkey.act(twin).is_ok(), twin.state_hash(), monkey.hero_reads(twin))
        });
        let result = monkey.act(&mut world);
        if let Some((twin, echo)) = twin.as_ref().zip(echo) {
            let own = (result.is_ok(), world.state_hash(), monkey.hero_reads(&world));
            assert_eq!(echo, own, "the copy parted at call {call}");
            // Reading everything is slow, so it goes on only until the copy has taken a step.
            if copied_at == time {
                assert_alike(&world, twin, &format!("after call {call}"));
            }
        }
        if let Err(error) = result {
            tally.refusals += 1;
            let is_same = before.is_none_or(|before| before == world.snapshot_without_caches());
            assert!(
                is_same && hash == world.state_hash(),
                "call {call} changed the world, yet said: {error}"
            );
        }
        for body in world.bodies() {
            let is_finite = body.center_of_mass().is_finite()
                && body.velocity().is_finite()
                && body.angle().is_finite()
                && body.angular_velocity().is_finite();
            assert!(is_finite, "call {call} left {:?}", body.to_body());
        }
        if world.time() > time {
            work += world.stats().substeps.div_ceil(4).max(world.stats().slices) as usize
                * (world.len() + world.stats().contacts);
        }
    }
    tally
}

/// Both worlds are given the closures anew, as that may wake bodies.
fn through_bytes(world: &mut World) -> World {
    let mut copy = World::restore(&world.snapshot()).unwrap();
    let custom: Vec<_> = world.fields().filter(|(_, field)| field.kind() == FieldKind::Custom).collect();
    for (id, field) in custom {
        assert_eq!(copy.set_field(id, field.clone()), world.set_field(id, field));
    }
    if let layers @ 1.. = world.hooked_layers() {
        copy.set_contact_hook(layers, edits::hook);
    }
    copy
}
