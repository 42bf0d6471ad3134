//! The broad phase against brute force.

use std::collections::BTreeSet;

use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::math::Record;
use crate::tuning::{BALL_OVERRUN, SKIN};
use crate::{Body, Shape};

const DT: f32 = 1.0 / 60.0;

fn unit(random: &mut Rng) -> f32 {
    random.u32(..1 << 20) as f32 / (1 << 20) as f32
}

fn store_of(balls: impl Iterator<Item = (Vec2, f32)>) -> Store {
    let mut store = Store::default();
    for (position, radius) in balls {
        store.insert(Body::dynamic(Shape::ball(radius)).position(position).to_row(0.0).unwrap());
    }
    store
}

/// Every pair that overlaps is listed, once and in its group, and none that is well apart.
fn assert_matches_brute_force(broad: &mut BroadPhase, store: &mut Store, wrap: Wrap) {
    let traffic = Traffic::of(store, DT, &crate::Settings::default());
    broad.update(store, &traffic, wrap, DT);
    let mut found = BTreeSet::new();
    for (index, group) in broad.groups.iter().enumerate() {
        for &[a, b] in &group.balls.pairs {
            assert!(found.insert([a.min(b), a.max(b)]) && broad.strips.group_of([a, b]) == index);
        }
    }
    let bodies = &store.dynamic;
    let spacing = |[a, b]: [u32; 2]| {
        let [a, b] = [a as usize, b as usize];
        wrap.shortest(bodies.position(a) - bodies.position(b)).length()
            / (bodies.radius[a] + bodies.radius[b])
    };
    let pairs = (0..bodies.len() as u32).flat_map(|b| (0..b).map(move |a| [a, b]));
    assert_eq!(pairs.filter(|&pair| spacing(pair) < 1.0).find(|pair| !found.contains(pair)), None);
    assert!(!found.is_empty() && found.iter().all(|&pair| spacing(pair) < 1.0 + 3.0 * SKIN));
    assert_eq!(broad.crowded, 0);
}

#[test]
fn a_boulder_meets_all_the_dust_that_it_touches() {
    let dust = (0..2000).map(|index| (Vec2::new((index / 20) as f32, (index % 20) as f32) * 0.099, 0.05));
    let mut store = store_of(dust.chain([(Vec2::new(5.0, 51.0), 50.0)]));
    assert_matches_brute_force(&mut BroadPhase::default(), &mut store, Wrap::default());
}

#[test]
fn many_boulders_over_a_fine_grid_are_found_from_the_tree() {
    let site = |index: usize, pitch: f32| Vec2::new((index / 30) as f32, (index % 30) as f32) * pitch;
    let dust = (0..1500).map(|index| (site(index, 0.7), 0.001));
    let mut store = store_of(dust.chain((0..600).map(|index| (site(index, 2.5), 1.0))));
    assert_matches_brute_force(&mut BroadPhase::default(), &mut store, Wrap::default());
}

#[test]
fn a_pair_across_the_end_of_the_table_is_found_once() {
    let site = |index: usize| Vec2::new((index / 9) as f32, (index % 9) as f32) * 0.9;
    for shift in 0..600 {
        let far = Vec2::new(shift as f32 * 1.06 + 300.0, 0.0);
        let balls = (0..18).map(site).chain((0..18).map(|index| site(index) + far));
        let mut store = store_of(balls.map(|position| (position, 0.5)));
        assert_matches_brute_force(&mut BroadPhase::default(), &mut store, Wrap::default());
    }
}

/// Every two balls that touch at some time up to `dt` are listed, and none twice.
fn assert_foresees(broad: &BroadPhase, bodies: &Table, dt: f32) {
    let mut found = BTreeSet::new();
    assert!(
        broad.groups.iter().flat_map(|it| &it.balls.pairs).all(|&[a, b]| found.insert([a.min(b), a.max(b)]))
    );
    let will_touch = |&[a, b]: &[u32; 2]| {
        let (a, b) = (a as usize, b as usize);
        let (offset, velocity) =
            (bodies.position(a) - bodies.position(b), bodies.velocity(a) - bodies.velocity(b));
        let closest = (-offset.dot(velocity) / velocity.length_squared()).clamp(0.0, dt);
        // Balls in the grid may meet a little late.
        (offset + velocity * closest).length() < (1.0 - BALL_OVERRUN) * (bodies.radius[a] + bodies.radius[b])
    };
    let touching: Vec<_> =
        (0..bodies.len() as u32).flat_map(|b| (0..b).map(move |a| [a, b])).filter(will_touch).collect();
    assert!(touching.len() > 200);
    assert_eq!(touching.into_iter().find(|pair| !found.contains(pair)), None);
}

#[test]
fn balls_that_will_touch_are_paired_and_those_that_stray_are_paired_again() {
    let random = &mut Rng::with_seed(1);
    for spread in [12.0, 40.0, 70.0] {
        let mut store = store_of((0..2000).map(|_| (Vec2::new(unit(random), unit(random)) * 90.0, 0.5)));
        let mut velocity = || Vec2::new(300.0, 0.0) + (Vec2::new(unit(random), unit(random)) - 0.5) * spread;
        (0..2000).for_each(|row| store.dynamic.set_velocity(row, velocity()));
        let (mut broad, traffic) =
            (BroadPhase::default(), Traffic::of(&store, DT, &crate::Settings::default()));
        broad.update(&mut store, &traffic, Wrap::default(), DT);
        assert_foresees(&broad, &store.dynamic, DT);

        for slice in 1..4 {
            let (bodies, dt) = (&mut store.dynamic, 0.25 * DT);
            let kick = |row: usize| Vec2::Y * if row % 40 == slice { 150.0 } else { 0.0 };
            let shifts: Vec<_> = (0..2000).map(|row| Record::new(bodies.velocity(row) * dt, 0.0)).collect();
            let velocities: Vec<_> =
                (0..2000).map(|row| Record::new(bodies.velocity(row) + kick(row), 0.0)).collect();
            broad.follow(bodies, [&velocities, &shifts], [dt, 0.5], &[]);
            for row in 0..2000 {
                bodies.set_position(row, bodies.position(row) + shifts[row].linear);
                bodies.set_velocity(row, velocities[row].linear);
            }
            assert!(broad.resume(&store, Wrap::default()));
            assert_foresees(&broad, &store.dynamic, broad.foresight.ahead);
        }
    }
}

#[test]
fn candidates_foresee_a_gas_for_several_steps() {
    let random = &mut Rng::with_seed(2);
    let site = |random: &mut Rng| (Vec2::new(unit(random), unit(random)) * 120.0, 0.3 + 0.2 * unit(random));
    let (mut store, mut broad, mut sorts) =
        (store_of((0..3000).map(|_| site(random))), BroadPhase::default(), 0);
    for step in 0..20 {
        for row in 0..3000 {
            let (bodies, speed) = (&mut store.dynamic, if row % 700 == step { 60.0 } else { 8.0 });
            bodies.set_position(row, bodies.position(row) + bodies.velocity(row) * DT);
            if step == 0 || row % 7 == step % 7 {
                bodies.set_velocity(row, (Vec2::new(unit(random), unit(random)) - 0.5) * speed);
            }
        }
        let traffic = Traffic::of(&store, DT, &crate::Settings::default());
        broad.update(&mut store, &traffic, Wrap::default(), DT);
        assert_foresees(&broad, &store.dynamic, DT);
        sorts += usize::from(broad.sorted);
    }
    assert!(broad.leeway > 0.0 && sorts < 10, "{sorts} sorts");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), max_shrink_iters: 16, ..ProptestConfig::with_cases(48) })]

    #[test]
    fn the_grid_finds_what_brute_force_finds(
        seed: u64,
        count in 300..2000usize,
        decades in 0.0..2.5f32,
        stretch in -1.5..1.5f32,
        clusters in 1..4u32,
        wraps: bool,
    ) {
        let random = &mut Rng::with_seed(seed);
        let radii: Vec<f32> = (0..count).map(|_| libm::powf(10.0, -decades * unit(random))).collect();
        let side = radii.iter().map(|radius| 12.0 * radius * radius).sum::<f32>().sqrt();
        let size = (side * Vec2::new(libm::expf(stretch), libm::expf(-stretch))).max(Vec2::splat(6.0));
        let wrap = Wrap { origin: Vec2::ZERO, period: if wraps { size } else { Vec2::ZERO } };
        let site = |random: &mut Rng| {
            let cluster = if wraps { 0 } else { random.u32(..clusters) };
            Vec2::new(unit(random), unit(random)) * size + cluster as f32 * Vec2::new(-700.0, 300.0)
        };
        let (mut broad, mut store) = (BroadPhase::default(), store_of(radii.iter().map(|&radius| (site(random), radius))));
        for round in 0..4 {
            assert_matches_brute_force(&mut broad, &mut store, wrap);
            prop_assert_eq!(broad.sorted, round == 0);
            // Most creep within their skins, and a few jump and come loose.
            for row in 0..count {
                let creep = Vec2::new(unit(random) - 0.5, unit(random) - 0.5) * 0.4 * SKIN * store.dynamic.radius[row];
                let position = if row % 250 == round { site(random) } else { store.dynamic.position(row) + creep };
                store.dynamic.set_position(row, position);
            }
        }
    }
}
