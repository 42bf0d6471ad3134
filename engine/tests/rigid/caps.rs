//! No cap is exceeded silently, and no heap costs more than its size.

use fastrand::Rng;
use shingle::{Cap, Emitter, Joint, Region, SoftBody, Stiffness};

use crate::props::{Misses, PITCH, grain_pile, ragdoll};
use crate::*;

/// A weight on a spring, with a slack rope that shares its body. Returns the spring's stretch over what Hooke's law gives.
fn hang(world: &mut World, frequency: f32) -> impl Fn(&World) -> f32 + use<> {
    let stretch = 1e-4;
    let weight = Body::dynamic(Shape::ball(0.01))
        .gravity_scale(0.1 * stretch * (std::f32::consts::TAU * frequency).powi(2));
    let weight = world.add(weight);
    world
        .pin(weight, Joint::spring(Stiffness::frequency(frequency, 1.0)).anchors([0.0, 0.0], [0.0, 0.1]))
        .unwrap();
    world.pin(weight, Joint::rope().anchors([0.0, 0.0], [0.1, 0.0]).length(50.0)).unwrap();
    move |world| -world.get(weight).position().y / stretch
}

#[test]
fn a_stiff_spring_is_as_stiff_as_asked_from_the_first_step_and_after_sleep() {
    for frequency in [30.0, 100.0, 400.0, 2000.0] {
        let mut world = World::new(Settings::default().gravity([0.0, -10.0])).unwrap();
        let stretch = hang(&mut world, frequency);
        for step in 0..240 {
            world.step(DT).unwrap();
            assert!(
                stretch(&world) < 1.03 && world.stats().shortfall.is_none(),
                "{frequency} Hz, step {step}"
            );
            if step == 200 {
                assert_eq!(world.columns().awake, 0);
                world.wake_all();
            }
        }
        assert_within_percent(stretch(&world), 1.0, 2.0);
    }
}

#[test]
fn a_spring_past_the_cap_is_a_shortfall_and_one_that_is_gone_costs_nothing() {
    let mut world = earth();
    let _stretch = hang(&mut world, 10_000.0);
    world.step(DT).unwrap();
    let shortfall = world.stats().shortfall.unwrap();
    assert_eq!(shortfall.cap, Cap::Substeps);
    assert_near(shortfall.needed as f32, 1048.0, 5.0);

    let mut world = space();
    let _stretch = hang(&mut world, 1000.0);
    world.run(0.1);
    let spring = world.joints().next().unwrap().id();
    world.edit_joint(spring, |it| it.stiffness = Some(Stiffness::frequency(2.0, 1.0))).unwrap();
    world.run(0.1);
    assert_eq!(world.stats().substeps, 4);
}

#[test]
fn a_fine_blob_sags_as_it_does_with_ample_substeps() {
    for points in [64, 128] {
        let [default, ample] = [4, 64].map(|substeps| {
            let mut world = World::new(Settings::default().gravity([0.0, -10.0]).substeps(substeps)).unwrap();
            world.add(floor());
            world.spawn_soft_body(SoftBody::blob([0.0, 1.1], 1.0, points)).unwrap();
            world.run(4.0);
            assert_eq!(world.stats().shortfall, None);
            1.0 - world.mean_height()
        });
        assert_near(default, ample, 0.01);
    }
}

#[test]
fn a_jam_is_a_shortfall() {
    let mut misses = Misses::default();
    for (size, speed) in [([20, 20], 0.2), ([20, 20], 1.0), ([5, 5], 0.5), ([60, 25], 2.0)] {
        let mut world = earth();
        grain_pile(&mut world, size);
        world.run(3.0);
        let (top, width) = (world.columns().y.iter().copied().fold(0.0, f32::max), PITCH * size[0] as f32);
        world.add(
            Body::kinematic(Shape::rect(width, 4.0))
                .position([0.5 * width, 2.1 + top])
                .velocity([0.0, -speed]),
        );
        let mut worst = 0.0_f32;
        for _ in 0..((0.1 + 0.25 * top) / speed / DT) as usize {
            world.step(DT).unwrap();
            worst =
                worst.max(if world.stats().shortfall.is_none() { world.stats().mean_overlap } else { 0.0 });
        }
        assert_eq!(world.stats().shortfall.map(|it| it.cap), Some(Cap::Room));
        misses.below(format!("{size:?} at {speed}, the worst silent overlap"), worst, 0.06);
    }
    misses.assert_none();
}

#[test]
fn a_box_that_is_too_full_is_a_shortfall_until_it_has_room() {
    let mut world = bin([2.0, 2.0], 0.0);
    let site = |index: usize| {
        0.2 * (Vec2::new((index % 10) as f32 + 0.1 * (index / 10 % 2) as f32, (index / 10) as f32) + 0.5)
    };
    let balls = world
        .spawn_all((0..100).map(|index| Body::dynamic(Shape::ball(0.12)).position(site(index))))
        .unwrap();
    world.run(1.5);
    assert!(world.stats().shortfall.is_some(), "{:?}", world.stats());
    world.remove_all(balls.into_iter().step_by(2)).unwrap();
    world.run(1.0);
    assert_eq!(world.stats().shortfall, None);
}

#[test]
fn an_emitter_that_cannot_keep_its_rate_is_a_shortfall() {
    let mut world = space();
    let spray = Emitter::new(Region::circle([0.0, 0.0], 100.0), Body::dynamic(Shape::point()), 1.2e6);
    world.add_emitter(spray).unwrap();
    world.step(DT).unwrap();
    let shortfall = world.stats().shortfall.unwrap();
    assert_eq!((shortfall.cap, shortfall.needed, shortfall.allowed), (Cap::Emission, 20_000, 16_384));
}

#[test]
fn a_heap_on_one_spot_costs_work_in_proportion_to_its_size() {
    type Add = fn(&mut World, Vec2, f32, u32);
    let planks: Add =
        |world, at, angle, _| _ = world.add(Body::dynamic(Shape::rect(2.0, 0.02)).position(at).angle(angle));
    let sticks: Add = |world, at, angle, _| {
        let cross = Shape::compound([Shape::rect(2.0, 0.02), Shape::rect(0.02, 2.0)]);
        world.add(Body::dynamic(cross).position(at).angle(angle));
    };
    let dolls: Add = |world, at, _, group| _ = ragdoll(world, 0.01 * at, 0.0, 1.0, group);
    let mut misses = Misses::default();
    for (name, add, counts) in
        [("planks", planks, [2000, 8000]), ("crosses", sticks, [1000, 4000]), ("dolls", dolls, [200, 800])]
    {
        for count in counts {
            let (mut world, mut random) = (earth(), Rng::with_seed(1));
            (1..=count).for_each(|index| {
                add(&mut world, Vec2::new(random.f32(), random.f32()), 6.3 * random.f32(), index)
            });
            for _ in 0..6 {
                world.step(DT).unwrap();
                let (stats, bodies) = (world.stats(), world.columns().len() as f32);
                assert!(stats.crowded > 0);
                misses.below(format!("{count} {name}, contacts"), stats.contacts as f32 / bodies, 40.0);
                misses.below(
                    format!("{count} {name}, collided"),
                    counter(&world, "collided") as f32 / bodies,
                    400.0,
                );
                misses.below(format!("{count} {name}, substeps"), stats.substeps as f32, 20.0);
            }
        }
    }
    misses.assert_none();
}

#[test]
fn planks_that_a_hook_lets_through_each_other_are_no_heap() {
    let mut world = space();
    world.set_contact_hook(u32::MAX, |contact| contact.enabled = false);
    let plank = |index: u32| Body::dynamic(Shape::rect(2.0, 0.02)).angle(0.03 * index as f32);
    world.spawn_all((0..100).map(|index| plank(index).position(0.3 * direction(index as f32)))).unwrap();
    world.step(DT).unwrap();
    assert_eq!(world.stats().crowded, 0);
}
