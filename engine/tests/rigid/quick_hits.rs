//! Elastic hits in quick succession.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;

use super::props::*;
use super::*;

#[test]
fn a_block_that_traps_a_light_one_leaves_as_fast_as_it_came() {
    let mut misses = Misses::default();
    for shape in [Shape::rect(1.0, 1.0), Shape::ball(0.5)] {
        for (mass, dt) in [100.0, 1_000.0, 10_000.0].into_iter().flat_map(|it| [(it, DT), (it, 1.0 / 480.0)])
        {
            let (mut world, block) = (space(), Body::dynamic(shape.clone()).restitution(1.0).friction(0.0));
            world.add(Body::fixed(Shape::rect(1.0, 10.0)).position([-0.5, 0.0]).restitution(1.0));
            world.add(block.clone().position([1.0, 0.0]).mass(1.0));
            let heavy = world.add(block.position([2.5, 0.0]).velocity([-1.0, 0.0]).mass(mass));
            (0..(4.0 / dt) as usize).for_each(|_| world.step(dt).unwrap());
            misses.below(
                format!("{mass} kg in steps of {dt}"),
                (world.get(heavy).velocity().x - 1.0).abs(),
                0.03,
            );
        }
    }
    misses.assert_none();
}

#[test]
fn fast_and_dense_hard_discs_keep_their_energy() {
    let mut misses = Misses::default();
    for (packing, speed, rows) in [(0.65, 3.0, 40), (0.7, 10.0, 20), (0.5, 3.0, 20)] {
        let lattice = Vec2::new(1.0, 0.75_f32.sqrt());
        let pitch = lattice * (0.25 * PI / packing / lattice.y).sqrt();
        let (mut world, mut random) = (space(), Rng::with_seed(1));
        world.set_bounds(Some(Bounds::new(Vec2::ZERO, pitch * rows as f32).wrapping(true, true))).unwrap();
        let disc = |index: usize| {
            let site =
                Vec2::new((index % rows) as f32 + 0.5 * (index / rows % 2) as f32, (index / rows) as f32);
            let disc = ball().position((site + 0.25) * pitch).friction(0.0).restitution(1.0);
            disc.velocity(direction(TAU * random.f32()) * speed)
        };
        world.spawn_all((0..rows * rows).map(disc)).unwrap();
        let start = world.energy();
        world.run(30.0);
        // The validation runs for 100 s, and allows 1%.
        misses.below(
            format!("{packing} of the area at {speed}"),
            (world.energy() / start - 1.0).abs(),
            0.003,
        );
    }
    misses.assert_none();
}

/// The mean energy of a bead's travel against the bed, for a unit of mass, in a box that is shaken at 30 Hz and 4 g.
fn granular_temperature(steps_per_second: usize) -> f32 {
    let (mut world, mut random, dt) = (earth(), Rng::with_seed(1), 1.0 / steps_per_second as f32);
    let walls = Shape::closed_chain([[0.0, 0.0], [0.06, 0.0], [0.06, 0.3], [0.0, 0.3]]);
    let walls = world.add(Body::kinematic(walls).restitution(0.5));
    let bead = |index: usize| {
        let site = Vec2::new((index % 27) as f32 + 0.05 * random.f32(), (index / 27) as f32) + 0.6;
        Body::dynamic(Shape::ball(0.001)).position(site * 0.00215).restitution(0.5)
    };
    world.spawn_all((0..600).map(bead)).unwrap();
    let (rate, mut sum) = (TAU * 30.0, 0.0);
    for step in 1..=2 * steps_per_second {
        let height = 40.0 / (rate * rate) * libm::sinf(rate * step as f32 * dt);
        world.body_mut(walls).unwrap().move_to([0.0, height], 0.0).unwrap();
        world.step(dt).unwrap();
        let totals = world.totals();
        sum += if step > steps_per_second { totals.temperature * 600.0 / totals.mass } else { 0.0 };
    }
    sum / steps_per_second as f32
}

/// In longer steps the bed may fall into another rhythm of jumps, which is up to six times colder.
#[test]
fn a_shaken_bed_has_one_temperature_in_short_steps() {
    let mut misses = Misses::default();
    let all = [4800, 9600].map(granular_temperature);
    misses.below(format!("{all:?} differ"), (all[0] / all[1] - 1.0).abs(), 0.25);
    misses.assert_none();
}
