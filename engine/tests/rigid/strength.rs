//! A joint passes on no more than its strength, and breaks at the same blow however the step is cut.

use shingle::{Explosion, Joint, Stiffness};

use crate::props::{Misses, stack};
use crate::*;

/// Every kind that holds a body at the origin against a push along x.
fn holds() -> [(&'static str, Joint); 7] {
    let stay = |joint: Joint| joint.world_anchors([0.0, 0.0], [-1.0, 0.0]);
    [
        ("weld", Joint::weld([0.0, 0.0])),
        ("hinge", Joint::revolute([0.0, 0.0])),
        ("slider", Joint::prismatic([0.0, 0.0], Vec2::Y)),
        ("limit", Joint::prismatic([0.0, 0.0], Vec2::X).limits(-1.0, 0.0)),
        ("rod", stay(Joint::distance())),
        ("rope", stay(Joint::rope())),
        ("spring", stay(Joint::spring(Stiffness::frequency(30.0, 1.0)))),
    ]
}

/// A plank of 5 kg at the origin, held by a joint or free.
fn plank(world: &mut World, joint: Option<Joint>) -> BodyId {
    let plank = world.add(Body::dynamic(Shape::rect(0.2, 2.0)).mass(5.0));
    joint.into_iter().for_each(|joint| _ = world.pin(plank, joint).unwrap());
    plank
}

fn shot(mass: f32, speed: f32, distance: f32) -> Body {
    Body::dynamic(Shape::ball(0.3)).mass(mass).position([-0.4 - distance, 0.0]).velocity([speed, 0.0])
}

#[test]
fn a_feeble_joint_stops_neither_a_ball_nor_a_blast() {
    let mut misses = Misses::default();
    for (name, joint) in holds() {
        let joints = [Some(joint.break_force(10.0)), None];
        for (mass, speed) in [(100.0, 20.0), (10.0, 3.0), (5000.0, 1.0), (1.0, 300.0)] {
            let [held, free] = joints.map(|joint| {
                let mut world = space();
                plank(&mut world, joint);
                world.add(shot(mass, speed, 0.2));
                world.run(0.5);
                world.totals().momentum.x
            });
            misses.below(format!("{name}, {mass} kg"), (held / free - 1.0).abs(), 0.03);
        }
        let [held, free] = joints.map(|joint| {
            let mut world = space();
            let plank = plank(&mut world, joint);
            world.explode(Explosion::impulse([-1.0, 0.0], 3.0, 100.0)).unwrap();
            world.run(0.2);
            world.get(plank).velocity().x
        });
        misses.below(format!("{name}, blast"), (held / free - 1.0).abs(), 0.03);
    }
    misses.assert_none();
}

#[test]
fn a_joint_that_breaks_takes_its_break_impulse_at_any_step_length() {
    let mut misses = Misses::default();
    for (name, joint) in &holds()[..6] {
        for rate in [30, 60, 960] {
            let [held, broken] = [45.0, 55.0].map(|blow| {
                let mut world = space();
                let plank = plank(&mut world, Some(joint.break_impulse(50.0)));
                world.body_mut(plank).unwrap().apply_impulse([blow, 0.0]).unwrap();
                (0..rate / 2).for_each(|_| world.step(1.0 / rate as f32).unwrap());
                (world.joint_count(), world.totals().momentum.x)
            });
            misses.below(
                format!("{name} at {rate} Hz, wrongly whole or broken"),
                f32::from((held.0, broken.0) != (1, 0)),
                1.0,
            );
            misses.below(format!("{name} at {rate} Hz, momentum"), (broken.1 - 5.0).abs(), 1.0);
        }
    }
    misses.assert_none();
}

#[test]
fn a_longer_step_does_not_make_a_past_blow_count_for_more() {
    for (name, joint) in &holds()[..6] {
        let mut world = space();
        let plank = plank(&mut world, Some(joint.break_impulse(10.0)));
        world.body_mut(plank).unwrap().apply_impulse([6.0, 0.0]).unwrap();
        world.step(0.001).unwrap();
        world.run(0.2);
        assert_eq!(world.joint_count(), 1, "{name}");
    }
}

#[test]
fn a_joint_of_no_strength_breaks_at_the_first_load() {
    for (name, joint) in holds() {
        let mut world = space();
        let plank = plank(&mut world, Some(joint.break_force(0.0)));
        world.run(0.2);
        assert_eq!(world.joint_count(), 1, "{name}");
        world.body_mut(plank).unwrap().apply_impulse([1.0, 0.0]).unwrap();
        world.step(DT).unwrap();
        assert_eq!(world.joint_count(), 0, "{name}");
        assert_near(world.totals().momentum.x, 1.0, 1e-3);
    }
}

/// The least break force that survives a ball, to 2%.
fn needed_strength(mass: f32, distance: f32, prepare: impl Fn(&mut World)) -> f32 {
    let [mut weak, mut strong] = [1e2_f32, 1e6];
    while strong > 1.02 * weak {
        let (mut world, strength) = (space(), (weak * strong).sqrt());
        prepare(&mut world);
        plank(&mut world, Some(Joint::weld([0.0, 0.0]).break_force(strength)));
        world.add(shot(mass, 3.0, distance));
        world.run(0.2);
        *if world.joint_count() == 0 { &mut weak } else { &mut strong } = strength;
    }
    strong
}

#[test]
fn the_same_blow_breaks_a_weld_however_the_step_is_cut() {
    let rattle = |world: &mut World| {
        let walls = [[49.0, -1.0], [51.0, -1.0], [51.0, 1.0], [49.0, 1.0]];
        world.add(Body::fixed(Shape::closed_chain(walls)));
        let pellet = Body::dynamic(Shape::ball(0.02)).position([50.0, 0.0]).restitution(1.0);
        world.add(pellet.velocity([300.0, 170.0]));
    };
    let cuts: [&dyn Fn(&mut World); 4] =
        [&|_| (), &rattle, &|it| it.set_substeps(16).unwrap(), &|it| it.set_substeps(200).unwrap()];
    let mut misses = Misses::default();
    for (index, cut) in cuts.into_iter().enumerate() {
        for (mass, distance) in [(10.0, 0.1), (10.0, 0.12), (10.0, 0.147), (1.0, 0.11), (200.0, 0.13)] {
            let needed = needed_strength(mass, distance, cut) / (3.0 * mass / DT);
            misses.below(
                format!("cut {index}, {mass} kg from {distance}: {needed}"),
                (needed - 1.0).abs(),
                0.2,
            );
        }
    }
    misses.assert_none();
}

#[test]
fn a_welded_column_needs_little_more_than_its_weight() {
    let mut misses = Misses::default();
    for (count, side) in [(20, 1.0), (20, 0.05), (5, 0.5), (100, 0.5)] {
        for (factor, left) in [(2.2, count), (0.9, count - 1)] {
            let mut world = earth();
            let boxes = stack(&mut world, Vec2::ZERO, side, &vec![1.0; count]);
            world.pin(boxes[0], Joint::weld([0.0, 0.0]).break_force(factor * 10.0 * count as f32)).unwrap();
            for (level, pair) in (1..).zip(boxes.windows(2)) {
                world.join(pair[1], pair[0], Joint::weld([0.0, side * level as f32])).unwrap();
            }
            world.run(2.0);
            misses.below(
                format!("{count} of {side}, at {factor}"),
                world.joint_count().abs_diff(left) as f32,
                1.0,
            );
        }
    }
    misses.assert_none();
}

#[test]
fn a_heavy_load_breaks_only_the_weak_link_of_a_chain() {
    let mut world = earth();
    let links = stack(&mut world, Vec2::ZERO, 0.2, &[&[1000.0][..], &[0.1; 9]].concat());
    world.pin(links[9], Joint::revolute([0.0, 2.0]).break_force(3e4)).unwrap();
    let joints: Vec<_> = (1..10)
        .map(|level| {
            let hinge =
                Joint::revolute([0.0, 0.2 * level as f32]).break_force(if level == 4 { 2.5e4 } else { 3e4 });
            world.join(links[level - 1], links[level], hinge).unwrap()
        })
        .collect();
    world.run(2.0);
    assert_eq!(world.joint_count(), 10);
    world.body_mut(links[0]).unwrap().set_velocity([0.0, -5.0]).unwrap();
    world.run(0.1);
    assert!(world.joint_count() == 9 && world.joint(joints[3]).is_err());
    // It had 15,000 N to spare, for one step.
    assert_near(world.get(links[0]).velocity().y, -6.0 + 0.25, 0.1);
}

#[test]
fn a_broken_joint_tells_where_it_broke_and_under_what() {
    for (_, joint) in holds() {
        let mut world = space();
        let plank = plank(&mut world, Some(joint.break_force(600.0)));
        world.body_mut(plank).unwrap().apply_impulse([100.0, 0.0]).unwrap();
        world.step(DT).unwrap();
        let [broken] = world.events().broken_joints() else { panic!("{joint:?} held") };
        assert_below(broken.force.distance(Vec2::new(-600.0, 0.0)), 1.0);
        assert_below(broken.point.distance(Vec2::ZERO), 0.35);
    }
    let mut world = earth();
    let beam = world.add(Body::dynamic(Shape::rect(4.0, 0.5)).position([5.0, 1.0]).mass(3.0));
    world.pin(beam, Joint::weld([3.0, 1.0]).break_torque(30.0)).unwrap();
    world.step(DT).unwrap();
    let broken = world.events().broken_joints()[0];
    assert_within_percent(broken.torque, 30.0, 1.0);
    assert_below(broken.point.distance(Vec2::new(3.0, 1.0)), 0.01);
    world.shift_origin([3.0, 1.0]).unwrap();
    assert_below(world.events().broken_joints()[0].point.length(), 0.01);
}

#[test]
fn a_snapshot_and_a_scene_file_keep_a_break_impulse() {
    let mut world = space();
    plank(&mut world, Some(Joint::weld([0.0, 0.0]).break_impulse(7.0)));
    let text = world.to_scene_toml(&Default::default()).unwrap();
    for copy in [World::restore(&world.snapshot()).unwrap(), World::from_scene_toml(&text).unwrap().0] {
        assert_eq!(copy.joints().next().unwrap().joint().break_impulse, Some(7.0));
    }
}

#[test]
fn an_axis_or_a_reference_angle_that_would_do_nothing_is_refused() {
    for mut joint in [Joint::rope(), Joint::revolute([0.0, 0.0]), Joint::weld([0.0, 0.0])] {
        joint.axis = Vec2::Y;
        assert!(joint.validate().unwrap_err().to_string().contains("axis"));
    }
    for mut joint in [Joint::rope(), Joint::distance(), Joint::grab([0.0, 0.0], 1.0)] {
        joint.reference_angle = Some(1.0);
        assert!(joint.validate().unwrap_err().to_string().contains("reference_angle"));
    }
}
