//! One search serves the slices of a step, and a violent spot has only its own surroundings looked at again.

use fastrand::Rng;
use shingle::{Joint, LennardJones, PairForce};

use super::*;
use crate::props::Misses;

/// The slices and the substeps that a rule set in the last step.
fn cuts_by(world: &World, rule: &str) -> [u32; 2] {
    world.stats().cuts().find(|cut| cut.0 == rule).unwrap().1
}

/// Whether a body's centre is inside another body.
fn is_buried(world: &World, id: BodyId) -> bool {
    !world.query().excluding(id).at_point(world.get(id).position()).unwrap().is_empty()
}

#[test]
fn every_slice_and_substep_is_counted_under_the_rule_that_set_it() {
    let mut world = space();
    world.add(floor());
    world.add(ball().position([0.0, 5.0]));
    world.step(DT).unwrap();
    assert_eq!(cuts_by(&world, "step"), [1, 4]);

    world.add(Body::dynamic(Shape::ball(0.05)).position([3.0, 2.0]).velocity([0.0, -400.0]));
    world.step(DT).unwrap();
    let stats = world.stats();
    let sums = stats.cuts().fold([0, 0], |sums, (_, cuts)| [sums[0] + cuts[0], sums[1] + cuts[1]]);
    assert_eq!(sums, [stats.slices, stats.substeps]);
    assert!(cuts_by(&world, "hit")[0] > 0 && cuts_by(&world, "fluid") == [0, 0], "{stats:?}");
}

#[test]
fn a_heap_that_turns_with_its_drum_is_sorted_once_a_step() {
    let mut world = scene("washer", 2000).build().unwrap();
    world.run(3.0);
    let (mut sorts, mut overlap) = (0, 0.0);
    for _ in 0..120 {
        world.step(DT).unwrap();
        (sorts, overlap) = (sorts + counter(&world, "sorts"), overlap + world.stats().mean_overlap / 120.0);
    }
    assert!(sorts <= 130, "{sorts} sorts");
    assert_below(overlap, world.tolerance());
}

#[test]
fn a_pellet_has_only_its_surroundings_collided_again() {
    let mut pile = scene("mixed", 8000).build().unwrap();
    pile.run(6.0);
    let top = pile.columns().y.iter().copied().fold(0.0, f32::max);
    for x in [-20.3, 0.1, 31.7] {
        let mut world = pile.clone();
        let pellet =
            world.add(Body::dynamic(Shape::ball(0.05)).position([x, top + 1.0]).velocity([60.0, -400.0]));
        world.step(DT).unwrap();
        let (stats, collided) = (world.stats(), counter(&world, "collided"));
        assert!(stats.slices > 2 && counter(&world, "sorts") <= 1, "{stats:?}");
        assert!(collided < stats.slices as usize * stats.contacts / 2, "{collided} pairs in {stats:?}");
        for _ in 0..30 {
            assert!(!is_buried(&world, pellet), "from {x}");
            world.step(DT).unwrap();
        }
        assert_below(top - world.get(pellet).position().y, 8.0);
    }
}

#[test]
fn a_struck_body_meets_what_the_first_search_never_paired_it_with() {
    let mut misses = Misses::default();
    for shape in [Shape::ball(0.1), Shape::rect(0.2, 0.2)] {
        // The pile makes the world large enough for its search to be kept.
        let mut world = scene("pile", 3000).build().unwrap();
        world.set_gravity([0.0, 0.0]).unwrap();
        let body = Body::dynamic(shape).restitution(1.0).friction(0.0);
        let row = [0.0, 0.5, 1.0, 1.5].map(|x| world.add(body.clone().position([x, 70.0])));
        world.body_mut(row[0]).unwrap().set_velocity([90.0, 0.0]).unwrap();
        world.step(DT).unwrap();
        let speeds = row.map(|id| world.get(id).velocity().x);
        misses.below(
            format!("{speeds:?} lack"),
            (speeds[3] - 90.0).abs() + speeds[..3].iter().map(|it| it.abs()).sum::<f32>(),
            1.0,
        );
    }
    misses.assert_none();
}

#[test]
fn every_two_planks_that_overlap_have_a_contact() {
    let mut world = scene("planks", 1500).build().unwrap();
    world.run(5.0);
    let before = world.clone();
    world.step(DT).unwrap();
    let mut overlapping = 0;
    for plank in before.moving() {
        // The shrunken plank leaves out those that only graze it.
        let near = before.query().excluding(plank.id()).in_shape(
            &Shape::rect(0.998, 0.098),
            plank.position(),
            plank.angle(),
        );
        for other in near.unwrap() {
            overlapping += 1;
            assert!(world.contacts_of(plank.id()).unwrap().any(|contact| contact.bodies.contains(&other)));
        }
    }
    assert!(overlapping > 50, "{overlapping}");
}

#[test]
fn two_atoms_far_from_a_pile_leave_its_pace_alone() {
    let add_atoms = |world: &mut World| {
        let atom = |x: f32| {
            Body::dynamic(Shape::point()).mass(0.01).position([x - 500.0, 0.0]).gravity_scale(0.0).species(1)
        };
        world.add_pair_force(PairForce::new(LennardJones::new(0.05, 0.1, 0.25)).between(1, 1)).unwrap();
        [0.0, 0.12].map(|x| world.add(atom(x)))
    };
    let (mut alone, mut world) = (earth(), settled_pile(3000));
    let (expected, atoms) = (add_atoms(&mut alone), add_atoms(&mut world));
    for step in 0..60 {
        alone.step(DT).unwrap();
        world.step(DT).unwrap();
        assert!(
            world.stats().substeps > 12 && counter(&world, "work") < 3000 * 5,
            "step {step}: {:?}",
            world.stats()
        );
        if step == 30 {
            let (mut copy, mut original) = (World::restore(&world.snapshot()).unwrap(), world.clone());
            [&mut copy, &mut original].into_iter().for_each(|world| world.run(0.2));
            assert_eq!(copy.state_hash(), original.state_hash());
        }
    }
    for (atom, expected) in atoms.into_iter().zip(expected) {
        assert_below(world.get(atom).position().distance(alone.get(expected).position()), 1e-3);
    }

    // A ball that takes part could be thrown anywhere, so all is one zone again.
    let ball = world.columns().id.iter().copied().find(|&id| world.get(id).radius() > 0.0).unwrap();
    world.body_mut(ball).unwrap().set_species(1).unwrap();
    world.step(DT).unwrap();
    assert_eq!(counter(&world, "zones"), 1);
}

#[test]
fn one_overloaded_chain_among_many_loaded_ones_is_solved_directly() {
    let (mut world, mut random) = (earth(), Rng::with_seed(1));
    for chain in 0..60 {
        let (x, mut above) = (chain as f32, None);
        for index in 0..10 {
            let mass = if index < 9 {
                1.0
            } else if chain == 7 {
                2000.0
            } else {
                40.0 + random.f32()
            };
            let link = world
                .add(Body::dynamic(Shape::ball(0.04)).mass(mass).position([x, -0.1 * index as f32 - 0.05]));
            let hinge = Joint::revolute([x, -0.1 * index as f32]);
            above
                .replace(link)
                .map_or_else(|| Ok(None), |above| world.join(link, above, hinge).map(Some))
                .unwrap();
            if index == 0 {
                world.pin(link, hinge).unwrap();
            }
        }
    }
    world.run(4.0);
    assert_eq!(counter(&world, "direct"), 10);
    assert_below(-world.columns().y.iter().copied().fold(0.0, f32::min), 0.95 * (1.0 + world.tolerance()));
}

#[test]
fn bodies_that_were_given_equal_shapes_read_back_their_own() {
    let mut world = space();
    let shapes = [0.0, -0.0, 1e-3].map(|y| Shape::polygon([[0.0, y], [1.0, 0.0], [0.0, 1.0]]));
    for (index, shape) in shapes.iter().chain(&shapes).enumerate() {
        let id = world.add(Body::dynamic(shape.clone()).position([3.0 * index as f32, 0.0]));
        assert_eq!(format!("{:?}", world.get(id).shape()), format!("{shape:?}"));
    }
}
