//! The step and its stages, in body-steps a second. Filter by `SCENE/STAGE/BODIES`:
//! `cargo bench -p benches -- 'mixer/.*/100000$'`.

use std::cell::LazyCell;
use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use shingle::scenes::{self, Recipe};
use shingle::{Stage, World};

/// The steps in one iteration: enough to hold both those that sort and those that do not.
const STEPS: u64 = 10;
const STAGES: [Stage; 5] = [Stage::Broad, Stage::Narrow, Stage::Colouring, Stage::Solver, Stage::Advance];

/// Takes a step, and says how long it took.
fn step(world: &mut World) -> Duration {
    let start = Instant::now();
    world.step(1.0 / 60.0).expect("the time step is valid");
    start.elapsed()
}

fn settle(recipe: &Recipe, bodies: u64) -> World {
    let mut world = recipe.scene(bodies as usize).and_then(|scene| scene.build()).expect("a valid scene");
    for _ in 0..recipe.warm_up {
        step(&mut world);
    }
    world
}

/// Times one stage, or the whole step. Every iteration replays the same steps, so nothing drifts.
fn replay(settled: &World, stage: Option<Stage>) -> Duration {
    let mut world = settled.clone();
    // A clone's buffers have no spare room, and are not in the cache.
    step(&mut world);
    let times = (0..STEPS).map(|_| {
        let whole = step(&mut world);
        stage.map_or(whole, |stage| world.stats().time(stage))
    });
    times.sum()
}

fn steps(criterion: &mut Criterion) {
    for name in ["gas", "pile", "mixer"] {
        let recipe = scenes::find(name).expect("a benchmark scene");
        let mut group = criterion.benchmark_group(name);
        group.sampling_mode(SamplingMode::Flat);
        for bodies in [1_000, 10_000, 100_000, 1_000_000] {
            let settled = LazyCell::new(|| settle(recipe, bodies));
            group.throughput(Throughput::Elements(bodies * STEPS));
            for stage in [None].into_iter().chain(STAGES.map(Some)) {
                let id = BenchmarkId::new(stage.map_or("step", Stage::name), bodies);
                group.bench_function(id, |bencher| {
                    let settled: &World = &settled;
                    bencher.iter_custom(|iterations| (0..iterations).map(|_| replay(settled, stage)).sum());
                });
            }
        }
        group.finish();
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2));
    targets = steps
}
criterion_main!(benches);
