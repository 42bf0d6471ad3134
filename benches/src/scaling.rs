//! How the time of Shingle's step changes with more bodies, more threads and more substeps.

use anyhow::Result;
use rayon::{ThreadPool, ThreadPoolBuilder};
use shingle::World;

use crate::engines::{Engine, Name, Runner, warmed_up};
use crate::options::{Solo, threads};
use crate::race::scorable;
use crate::script;
use crate::timing::{DT, TURN, Times, seconds, take_turns, time_calls};

/// Each scene against itself with ten times the bodies.
pub fn by_bodies(options: &Solo) -> Result<()> {
    for recipe in options.scenes.each() {
        let (few, many) = (recipe.bodies, recipe.bodies.saturating_mul(10));
        let times = options.threads.install(|| {
            let mut sides = [warmed_up(&recipe, many)?, warmed_up(&recipe, few)?];
            Ok(take_turns(&mut sides, options.steps.get(), TURN, Engine::advance))
        })?;
        let (large, small) = (&times[0], &times[1]);
        let ratio = large.over(small);
        println!(
            "{}: {many} bodies cost {ratio:.2}× as much as {few} ({large} against {small})",
            recipe.name
        );
    }
    Ok(())
}

/// Each scene on one thread, against the same steps on more.
///
/// Virtual cores may share a physical one. So a copy of the scene also runs on each thread, alone,
/// which shows the most that the machine gives.
pub fn by_threads(options: &Solo) -> Result<()> {
    let count = options.threads.count();
    let pool = |count| ThreadPoolBuilder::new().num_threads(count).build();
    for recipe in options.scenes.each() {
        let mut shared = options.threads.install(|| warmed_up(&recipe, recipe.bodies))?;
        let (mut alone, wide_pool, narrow_pool) = (shared.clone(), pool(count)?, pool(1)?);
        let mut copies = (0..count).map(|_| Ok((pool(1)?, shared.clone()))).collect::<Result<Vec<_>>>()?;
        let [mut one, mut many, mut serial, mut side_by_side] = std::array::from_fn(|_| Times::default());
        for _ in 0..options.steps.get().div_ceil(TURN) {
            narrow_pool.install(|| one.add_turn(time_calls(TURN, || alone.advance())));
            wide_pool.install(|| {
                let step = |_| (seconds(|| shared.advance()), shared.stats().serial_time().as_secs_f64());
                let (whole, unshared): (Vec<_>, Vec<_>) = (0..TURN).map(step).unzip();
                many.add_turn(whole);
                serial.add_turn(unshared);
            });
            side_by_side.add_turn([turn_side_by_side(&mut copies)]);
        }
        print!(
            "{}, {} bodies: {:.2}× as fast on {}",
            recipe.name,
            recipe.bodies,
            one.over(&many),
            threads(count)
        );
        println!(" ({many} against {one})");
        print!("  separate copies give {:.2}×, and ", one.over(&side_by_side));
        // A small world is all serial, and noise can take the ratio of two runs past 1.
        println!("{:.1}% of the step on one thread is serial", 100.0 * serial.over(&one).min(1.0));
    }
    Ok(())
}

/// Each world takes a turn in its own pool, all at once. Gives the seconds from any step to the next.
fn turn_side_by_side(copies: &mut [(ThreadPool, World)]) -> f64 {
    let rate: f64 = std::thread::scope(|scope| {
        let runs = copies.iter_mut().map(|(pool, world)| {
            scope.spawn(|| pool.install(|| seconds(|| (0..TURN).for_each(|_| world.advance()))))
        });
        let runs: Vec<_> = runs.collect();
        runs.into_iter().map(|run| TURN as f64 / run.join().expect("a step does not panic")).sum()
    });
    1.0 / rate
}

/// Work over span: the time of a step on one thread, over that of its longest chain of tasks.
///
/// By Brent's bound, a greedy schedule on `n` threads takes between `max(work / n, span)` and
/// `span + (work - span) / n`. That leaves out memory, and the cost of forking.
pub fn by_span(options: &Solo) -> Result<()> {
    const THREADS: f64 = 16.0;
    for recipe in options.scenes.each() {
        let mut world = options.threads.install(|| warmed_up(&recipe, recipe.bodies))?;
        let [mut work, mut span, mut forks] = [0.0; 3];
        for _ in 0..options.steps.get() {
            world.profile_step(DT)?;
            let counter = |name| world.stats().counter(name).unwrap_or(0) as f64;
            work += world.stats().total_time().as_secs_f64();
            (span, forks) = (span + 1e-9 * counter("span"), forks + counter("forks"));
        }
        let [least, most] = [work / (span + (work - span) / THREADS), (work / span).min(THREADS)];
        print!("{}, {} bodies: work over span {:.1}, ", recipe.name, recipe.bodies, work / span);
        print!("an estimated {least:.1}× to {most:.1}× on {THREADS} threads; ");
        println!("{:.1} forks a step", forks / options.steps.get() as f64);
    }
    Ok(())
}

/// Each scene at several numbers of substeps, with the quality that each gives.
pub fn by_substeps(options: &Solo) -> Result<()> {
    const SUBSTEPS: [u32; 4] = [2, 4, 8, 16];
    for recipe in options.scenes.each() {
        println!("{}, {} bodies", recipe.name, recipe.bodies);
        let mut scene = recipe.scene(recipe.bodies)?;
        let start = scorable(&scene, recipe.name)?;
        options.threads.install(|| {
            let mut runners = Vec::new();
            for substeps in SUBSTEPS {
                scene.settings = scene.settings.substeps(substeps).sleeping(false);
                let mut engine = Box::new(scene.build()?);
                engine.warm_up(recipe.name, recipe.warm_up);
                runners.push(Runner { name: Name::Shingle, engine, twin: None });
            }
            let results = script::run(&mut runners, options.steps.get(), &start, scene.arena)?;
            for (substeps, (time, quality)) in SUBSTEPS.iter().zip(&results) {
                let ratio = time.over(&results[1].0);
                println!("  {substeps:>2} substeps: {time}, {ratio:.2}× the time of 4; {quality}");
            }
            Ok(())
        })?;
    }
    Ok(())
}
