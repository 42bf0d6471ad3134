//! What single features cost in Shingle, each against a world that is the same but for it.

use std::num::NonZeroUsize;

use anyhow::Result;
use clap::{Args, ValueEnum};
use fastrand::Rng;
use shingle::{Body, Fluid, Material, Settings, Shape, Vec2, World};

use crate::engines::{Engine, warmed_up};
use crate::options::{Threads, recipe};
use crate::timing::{TURN, Times, take_turns};

#[derive(Args)]
pub struct Options {
    /// What to measure [default: all]
    cases: Vec<Case>,
    /// The body count [default: each case's own]
    #[arg(long, value_name = "N")]
    bodies: Option<NonZeroUsize>,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Clone, Copy, ValueEnum)]
enum Case {
    /// Ten boxes dropped into a pile of 100,000
    Boxes,
    /// A ball that knocks about in a box of its own at 500 m/s, beside a pile of 100,000
    Bullet,
    /// 400 particles of water in a cup of their own, beside a pile of 100,000
    CupOfWater,
    /// A ball that falls for ever and one at (1e9, -1e9), beside a pile of 10,000
    Runaway,
    /// A ball of radius 50 and a floor 1e6 long, among 100,000 balls of radius 0.05
    SizeRatio,
    /// A pile of 100,000 asleep, against the same pile awake
    Sleep,
    /// Spawning 1,000,000 balls, against a step of them
    Spawn,
    /// The exact sum of gravity in a galaxy of 100,000, against the tree
    Tree,
}

const STEPS: usize = 120;

pub fn run(options: &Options) -> Result<()> {
    let cases = if options.cases.is_empty() { Case::value_variants() } else { &options.cases };
    let bodies = |own: usize| options.bodies.map_or(own, NonZeroUsize::get);
    cases.iter().try_for_each(|case| {
        options.threads.install(|| match case {
            Case::Boxes => boxes(bodies(100_000)),
            Case::Bullet => bullet(bodies(100_000)),
            Case::CupOfWater => cup_of_water(bodies(100_000)),
            Case::Runaway => runaway(bodies(10_000)),
            Case::SizeRatio => size_ratio(bodies(100_000)),
            Case::Sleep => sleep(bodies(100_000)),
            Case::Spawn => spawn(bodies(1_000_000)),
            Case::Tree => tree(bodies(100_000)),
        })
    })
}

fn report(what: &str, baseline: &str, times: &[Times]) {
    let (with, without) = (&times[0], &times[1]);
    println!("{what}: {:.3}× the time of {baseline} ({with} against {without})", with.over(without));
}

fn pile(bodies: usize) -> Result<World> {
    warmed_up(recipe("pile")?, bodies)
}

/// Times `plain` with some bodies added, and as it is.
fn with_and_without(plain: World, extras: impl IntoIterator<Item = Body>) -> Result<Vec<Times>> {
    let mut changed = plain.clone();
    changed.spawn_all(extras)?;
    Ok(take_turns(&mut [changed, plain], STEPS, TURN, World::advance))
}

fn largest(values: &[f32]) -> f32 {
    values.iter().copied().fold(f32::MIN, f32::max)
}

fn boxes(bodies: usize) -> Result<()> {
    let pile = pile(bodies)?;
    let (right, top) = (largest(pile.columns().x), largest(pile.columns().y));
    let boxes = (0..10).map(|index| {
        let position = [right * (index as f32 - 4.5) / 5.0, top + 2.0];
        Body::dynamic(Shape::rect(2.0, 2.0)).position(position).velocity([0.0, -5.0])
    });
    report(&format!("ten boxes in a pile of {bodies}"), "the pile", &with_and_without(pile, boxes)?);
    Ok(())
}

fn bullet(bodies: usize) -> Result<()> {
    let pile = pile(bodies)?;
    let corner = Vec2::new(largest(pile.columns().x) + 50.0, 0.0);
    let extras = [
        Body::fixed(Shape::closed_chain([[0.0, 0.0], [5.0, 0.0], [5.0, 5.0], [0.0, 5.0]])).position(corner),
        Body::dynamic(Shape::ball(0.05)).position(corner + 2.0).velocity([400.0, 300.0]),
    ];
    let times = with_and_without(pile, extras.map(|body| body.restitution(1.0).friction(0.0)))?;
    report(&format!("a bullet and a pile of {bodies}"), "the pile", &times);
    Ok(())
}

fn cup_of_water(bodies: usize) -> Result<()> {
    let pile = pile(bodies)?;
    let corner = Vec2::new(largest(pile.columns().x) + 50.0, 0.0);
    let cup = Body::fixed(Shape::chain([[0.0, 6.0], [0.0, 0.0], [2.0, 0.0], [2.0, 6.0]])).position(corner);
    let times = with_and_without(pile, Fluid::WATER.block(corner, [20, 20], 0.1).chain([cup]))?;
    report(&format!("a cup of water and a pile of {bodies}"), "the pile", &times);
    Ok(())
}

fn runaway(bodies: usize) -> Result<()> {
    let ball = Body::dynamic(Shape::ball(0.5));
    let strays = [ball.clone().position([0.0, -5e4]).velocity([0.0, -1e3]), ball.position([1e9, -1e9])];
    let times = with_and_without(pile(bodies)?, strays)?;
    report(&format!("two runaway balls and a pile of {bodies}"), "the pile", &times);
    Ok(())
}

/// A cloud of small balls on the floor, with no gravity. The large ball ploughs into its side.
fn size_ratio(bodies: usize) -> Result<()> {
    const PITCH: f32 = 0.16;
    let (side, mut random) = (bodies.isqrt(), Rng::with_seed(1));
    let mut cloud = World::new(Settings::default().sleeping(false))?;
    cloud.spawn_all((0..bodies).map(|index| {
        let site = Vec2::new((index / side) as f32, (index % side) as f32) + 0.5;
        let velocity = Vec2::new(random.f32(), random.f32()) - 0.5;
        let material = Material::DYNAMIC.restitution(1.0).friction(0.0);
        Body::dynamic(Shape::ball(0.05)).position(site * PITCH).velocity(velocity).material(material)
    }))?;
    let giants = [
        Body::dynamic(Shape::ball(50.0)).position([-50.0, 50.0]).velocity([1.0, 0.0]).restitution(1.0),
        Body::fixed(Shape::rect(1e6, 1.0)).position([0.0, -0.5]),
    ];
    let times = with_and_without(cloud, giants)?;
    report(&format!("a giant ball and floor among {bodies} balls"), "those balls", &times);
    Ok(())
}

fn sleep(bodies: usize) -> Result<()> {
    const PATIENCE: usize = 3600;
    let awake = pile(bodies)?;
    let mut asleep = awake.clone();
    asleep.set_sleeping(true);
    for _ in 0..PATIENCE {
        asleep.advance();
        if asleep.stats().awake == 0 {
            break;
        }
    }
    let what = format!("a pile of {bodies} with sleeping on, {} still awake", asleep.stats().awake);
    report(&what, "the pile awake", &take_turns(&mut [asleep, awake], STEPS, TURN, World::advance));
    Ok(())
}

fn spawn(bodies: usize) -> Result<()> {
    const ROUNDS: usize = 5;
    let scene = recipe("gas")?.scene(bodies)?;
    let mut world = scene.build()?;
    world.warm_up("Shingle", 30);
    // Dropping the last world has a turn of its own, so that it is not timed.
    let built = std::cell::Cell::new(None);
    let mut sides: [&mut dyn FnMut(); 3] =
        [&mut || built.set(Some(scene.build())), &mut || world.advance(), &mut || built.set(None)];
    let times = take_turns(&mut sides, ROUNDS, 1, |side| side());
    report(&format!("spawning a gas of {bodies}"), "its step", &times);
    Ok(())
}

fn tree(bodies: usize) -> Result<()> {
    const ROUNDS: usize = 3;
    let mut tree = warmed_up(recipe("galaxy")?, bodies)?;
    // From rest, the velocity after one step is in proportion to the force.
    tree.edit_columns(|columns| [columns.velocity_x, columns.velocity_y].map(|column| column.fill(0.0)));
    let mut exact = tree.clone();
    exact.set_mutual_gravity(tree.mutual_gravity().map(|law| law.opening_angle(0.0)))?;
    tree.advance();
    exact.advance();
    let error = |star: shingle::BodyRef| {
        let miss = tree.state(star.id()).velocity - star.velocity();
        f64::from(miss.length_squared() / star.velocity().length_squared().max(f32::MIN_POSITIVE))
    };
    let error = (exact.bodies().map(error).sum::<f64>() / bodies as f64).sqrt();

    let times = take_turns(&mut [exact, tree], ROUNDS, 1, World::advance);
    report(&format!("the exact sum over {bodies} stars"), "the tree", &times);
    println!("the tree's RMS force error: {:.3}% of each star's force", 100.0 * error);
    Ok(())
}
