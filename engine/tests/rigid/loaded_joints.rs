//! Joints that hold under a heavy load, at any lever arm and in any unit.

use shingle::{Joint, JointId, JointKind, SoftBody, Stiffness};

use super::*;

/// Lengths in metres, in millimetres of a model, and in pixels.
const UNITS: [f32; 3] = [1.0, 0.05, 98.0];

/// A level row of links of 0.5 × 0.1 and 1 kg, from a wall at the origin. `joint` is given each seam.
fn row(
    world: &mut World,
    links: usize,
    unit: f32,
    joint: impl Fn(Vec2) -> Joint,
) -> (Vec<BodyId>, Vec<JointId>) {
    let (mut bodies, mut joints) = (Vec::<BodyId>::new(), Vec::new());
    for seam in (0..links).map(|index| Vec2::X * 0.5 * unit * index as f32) {
        let link = Body::dynamic(Shape::rect(0.5 * unit, 0.1 * unit)).mass(1.0).filter(shingle::Filter::NONE);
        let link = world.add(link.position(seam + Vec2::X * 0.25 * unit));
        let joint = match bodies.last() {
            Some(&last) => world.join(link, last, joint(seam)),
            None => world.pin(link, joint(seam)),
        };
        joints.push(joint.unwrap());
        bodies.push(link);
    }
    (bodies, joints)
}

/// The most that `measure` gives in any step of some seconds.
fn most(world: &mut World, seconds: f32, mut measure: impl FnMut(&World) -> f32) -> f32 {
    (0..(seconds / DT) as usize).fold(f32::MIN, |most, _| {
        world.step(DT).unwrap();
        assert_eq!(world.bodies_set_aside().count(), 0);
        most.max(measure(world))
    })
}

fn gap(world: &World, id: JointId) -> Vec2 {
    let [first, second] = world.joint(id).unwrap().anchors();
    first - second
}

#[test]
fn a_beam_of_welds_limits_or_motors_barely_sags() {
    let kinds: [fn(Vec2) -> Joint; 4] = [
        Joint::weld,
        |at| Joint::revolute(at).limits(0.0, 1.0),
        |at| Joint::revolute(at).motor(0.0, 1e9),
        |at| Joint::prismatic(at, Vec2::X).limits(0.0, 0.0),
    ];
    for (unit, (kind, joint)) in
        UNITS.into_iter().flat_map(|unit| kinds.into_iter().enumerate().map(move |it| (unit, it)))
    {
        let mut world = world_with([0.0, -10.0 * unit]);
        let (links, _) = row(&mut world, 10, unit, joint);
        let sag = most(&mut world, 4.0, |world| -world.get(links[9]).point_to_world([0.25 * unit, 0.0]).y);
        assert!(sag < 0.02 * 5.0 * unit, "kind {kind} sags by {} in a unit of {unit}", sag / unit);
        assert_eq!((world.stats().substeps, counter(&world, "direct")), (4, 10));
    }
}

#[test]
fn a_beam_reports_its_loads_and_breaks_at_its_root() {
    let mut world = earth();
    let (_, joints) = row(&mut world, 10, 1.0, Joint::weld);
    world.run(2.0);
    let root = world.joint(joints[0]).unwrap();
    assert_within_percent(root.force().y, 100.0, 1.0);
    assert_within_percent(root.torque(), 250.0, 1.0);
    for &id in &joints {
        world.edit_joint(id, |joint| *joint = joint.break_torque(230.0)).unwrap();
    }
    world.step(DT).unwrap();
    assert_eq!(world.events().broken_joints().iter().map(|it| it.joint).collect::<Vec<_>>(), [joints[0]]);
    world.run(1.0);
    assert_eq!(counter(&world, "direct"), 0, "a beam that falls freely has no load");
}

#[test]
fn a_motor_lifts_a_long_arm_only_if_it_is_strong_enough() {
    for (strength, speed) in [(300.0, 0.2), (200.0, 0.2 - 50.0 / 83.4)] {
        let mut world = earth();
        let (links, joints) = row(&mut world, 10, 1.0, Joint::weld);
        world.run(1.0);
        world.remove_joint(joints[0]).unwrap();
        links.iter().for_each(|&id| world.body_mut(id).unwrap().set_velocity(Vec2::ZERO).unwrap());
        world.pin(links[0], Joint::revolute(Vec2::ZERO).motor(0.2, strength)).unwrap();
        world.run(1.0);
        let expected = if speed > 0.0 { speed } else { speed - 0.2 };
        assert_within_percent(world.get(links[9]).angular_velocity(), expected, 5.0);
    }
}

#[test]
fn a_small_part_stays_on_a_long_arm() {
    let kinds: [fn(Vec2) -> Joint; 2] = [Joint::weld, |at| Joint::prismatic(at, Vec2::ONE).limits(0.0, 0.0)];
    for (radius, arm) in [(0.02, 1.0), (0.001, 1.0), (0.02, 30.0), (2.0, 0.01)] {
        for joint in kinds {
            let mut world = earth();
            let part = world.add(Body::dynamic(Shape::ball(radius)));
            world.pin(part, joint(Vec2::X * arm)).unwrap();
            assert_below(most(&mut world, 3.0, |world| world.get(part).position().length()), 0.01);
        }
    }
}

#[test]
fn a_wrecking_ball_neither_stretches_its_chain_nor_gains_energy() {
    for (mass, stretch) in [(100.0, 0.02), (1_000.0, 0.05), (100_000.0, 0.05)] {
        for unit in UNITS {
            let mut world = world_with([0.0, -10.0 * unit]);
            let (links, mut joints) = row(&mut world, 10, unit, Joint::revolute);
            let ball =
                world.add(Body::dynamic(Shape::ball(0.5 * unit)).position([5.5 * unit, 0.0]).mass(mass));
            joints.push(world.join(ball, links[9], Joint::revolute([5.0 * unit, 0.0])).unwrap());
            let (drop, mut energy) = (mass * 55.0 * unit * unit, f32::MIN);
            let longest = most(&mut world, 10.0, |world| {
                energy = energy.max(world.energy());
                joints.iter().map(|&id| gap(world, id).length()).sum()
            });
            assert!(longest < stretch * 5.0 * unit, "{mass} kg in a unit of {unit}: {}", longest / unit);
            assert_below(energy, 0.002 * drop);
            assert!(world.energy() > -0.2 * drop, "{mass} kg: it lost {}", world.energy() / drop);
        }
    }
}

#[test]
fn sliders_and_wheels_carry_a_hundred_times_their_mass() {
    let kinds: [fn(Vec2) -> Joint; 2] =
        [|at| Joint::prismatic(at, Vec2::X), |at| Joint::wheel(at, Vec2::X, Stiffness::frequency(2.0, 0.7))];
    for joint in kinds {
        let mut world = earth();
        let (links, joints) = row(&mut world, 10, 1.0, |at| joint(at).limits(-0.1, 0.1));
        world.body_mut(links[9]).unwrap().set_mass(100.0).unwrap();
        world.run(5.0);
        for (index, &id) in joints.iter().enumerate() {
            let axis = index.checked_sub(1).map_or(Vec2::X, |last| direction(world.get(links[last]).angle()));
            assert_below(gap(&world, id).perp_dot(axis).abs(), 0.02);
            assert_below(gap(&world, id).dot(axis).abs(), 0.12);
        }
    }
}

#[test]
fn chains_of_rods_and_ropes_hold_a_heavy_load_and_never_push() {
    for joint in [Joint::distance(), Joint::rope()] {
        let mut world = earth();
        let bead =
            |index: usize| Body::dynamic(Shape::ball(0.02)).position([0.1 * index as f32, 0.0]).mass(0.1);
        let beads = world.spawn_all((1..=50).map(bead)).unwrap();
        world.body_mut(beads[49]).unwrap().set_mass(200.0).unwrap();
        let top = world.pin(beads[0], joint).unwrap();
        beads.windows(2).for_each(|pair| _ = world.join(pair[0], pair[1], joint).unwrap());
        let longest = most(&mut world, 8.0, |world| {
            let pushes = world.joint(top).unwrap().force().dot(world.get(beads[0]).position()) > 1.0;
            assert!(joint.kind != JointKind::Rope || !pushes);
            world.get(beads[49]).position().length()
        });
        assert_below(longest, 1.02 * 5.0);
        assert_below(world.energy(), 0.002 * 200.0 * 50.0);
    }
}

#[test]
fn a_soft_rope_holds_a_heavy_load_round_a_peg() {
    let mut world = earth();
    world.add(Body::fixed(Shape::ball(0.5)).position([3.0, -0.7]));
    let load = world.add(Body::dynamic(Shape::ball(0.3)).position([6.3, 0.0]).mass(5.0));
    let rope = SoftBody::rope([0.0, 0.0], [6.0, 0.0], 40).mass(0.1).pin([0.0, 0.0]).tie([6.0, 0.0], load);
    let rope = world.spawn_soft_body(rope).unwrap();
    world.run(6.0);
    let points: Vec<Vec2> =
        world.soft_body(rope).unwrap().points().map(|id| world.get(id).position()).collect();
    assert_below(points.windows(2).map(|pair| pair[0].distance(pair[1])).sum(), 1.02 * 6.0);
}

#[test]
fn a_bridge_between_two_walls_holds_a_heavy_box() {
    let mut world = earth();
    let (links, mut joints) = row(&mut world, 20, 1.0, Joint::revolute);
    joints.push(world.pin(links[19], Joint::revolute([10.0, 0.0])).unwrap());
    links.iter().for_each(|&id| world.body_mut(id).unwrap().set_filter(Default::default()));
    let load = world.add(unit_box().position([5.0, 0.6]).mass(100.0));
    world.run(6.0);
    assert_below(joints.iter().map(|&id| gap(&world, id).length()).sum(), 0.015 * 10.0);
    assert!(world.get(load).position().y > -0.5 && world.rms_speed() < 0.3, "{}", world.rms_speed());
}

#[test]
fn a_mesh_takes_more_substeps_instead_and_a_cap_is_reported() {
    let widest = |world: &World| world.joints().map(|it| gap(world, it.id()).length()).fold(0.0, f32::max);
    let mut free = scene("hinges", 6400).build().unwrap();
    let mut capped = free.clone();
    capped.set_max_substeps(4).unwrap();
    [&mut free, &mut capped].into_iter().for_each(|world| world.run(5.0));
    assert!(free.stats().substeps > 4 && counter(&free, "direct") == 0);
    assert_below(widest(&free), 0.5 * widest(&capped));
    assert!(free.stats().shortfall.is_none() && capped.stats().shortfall.is_some());
}

#[test]
fn a_chain_through_many_strips_gives_the_same_bits_on_any_threads_and_after_a_restore() {
    let run = |threads: usize, restores: bool| {
        on_threads(threads, || {
            let mut world = scene("pile", 5000).build().unwrap();
            let bead = |index: usize| {
                Body::dynamic(Shape::ball(0.3)).position([index as f32 - 50.0, 53.0]).mass(0.01)
            };
            let beads = world.spawn_all((0..100).map(bead)).unwrap();
            world.body_mut(beads[50]).unwrap().set_mass(500.0).unwrap();
            beads.windows(2).for_each(|pair| _ = world.join(pair[0], pair[1], Joint::distance()).unwrap());
            for (end, x) in [(beads[0], -51.0), (beads[99], 50.0)] {
                world.pin(end, Joint::revolute([x, 53.0])).unwrap();
            }
            for _ in 0..6 {
                world.run(0.25);
                if restores {
                    world = World::restore(&world.snapshot()).unwrap();
                }
            }
            world.step(DT).unwrap();
            assert_eq!(counter(&world, "direct"), 101);
            world.state_hash()
        })
    };
    assert_eq!(run(1, false), run(3, true));
}

/// A tree of random bodies, with masses over five decades, on random joints. Some are pinned twice.
fn random_mechanism(random: &mut fastrand::Rng, unit: f32) -> World {
    let (mut world, mut bodies) = (world_with([0.0, -10.0 * unit]), Vec::<BodyId>::new());
    let heading = random.f32() * 6.0;
    for _ in 0..random.usize(3..30) {
        let parent = bodies
            .get(bodies.len().saturating_sub(if random.u8(..4) == 0 { random.usize(1..6) } else { 1 }))
            .copied();
        let from = parent.map_or(Vec2::ZERO, |id| world.get(id).position());
        let way = direction(heading + random.f32() - 0.5) * unit * (0.2 + random.f32());
        let body =
            Body::dynamic(Shape::ball(unit * (0.02 + 0.3 * random.f32()))).filter(shingle::Filter::NONE);
        let body = world.add(body.position(from + way).mass(libm::exp10f(5.0 * random.f32() * random.f32())));
        let at = from + way * random.f32();
        let joint = match random.u8(..7) {
            0 => Joint::weld(at),
            1 => Joint::distance(),
            2 => Joint::rope(),
            3 => Joint::prismatic(at, way).limits(-0.1 * unit, 0.1 * unit),
            4 => Joint::revolute(at).limits(-0.5, 0.3).motor(0.0, 100.0 * unit * unit),
            _ => Joint::revolute(at),
        };
        match parent {
            Some(parent) => world.join(body, parent, joint),
            None => world.pin(body, joint),
        }
        .unwrap();
        bodies.push(body);
    }
    if let Some(&last) = bodies.last().filter(|_| random.bool()) {
        world.pin(last, Joint::revolute(world.get(last).position())).unwrap();
    }
    world
}

#[test]
fn random_mechanisms_hold_together_and_gain_no_energy() {
    let faults = (0..150).filter_map(|seed| {
        let unit = UNITS[seed as usize % 3];
        let mut world = random_mechanism(&mut fastrand::Rng::with_seed(seed), unit);
        let (start, weight) =
            (world.energy(), world.moving().map(|body| 10.0 * unit * body.mass()).sum::<f32>());
        let gain = most(&mut world, 4.0, |world| world.energy() - start) / (weight * unit);
        let hinges =
            world.joints().filter(|it| matches!(it.joint().kind, JointKind::Revolute | JointKind::Weld));
        let widest = hinges.map(|it| gap(&world, it.id()).length() / unit).fold(0.0, f32::max);
        (gain > 0.02 || widest > 0.05).then_some((seed, gain, widest))
    });
    assert_eq!(faults.collect::<Vec<_>>(), []);
}

#[test]
fn a_heavy_sheet_of_hinges_comes_to_rest() {
    let mut world = scene("hinges", 4900).build().unwrap();
    world.run(15.0);
    for _ in 0..20 {
        world.run(0.25);
        assert!(world.rms_speed() < 1.0, "{}", world.rms_speed());
    }
}
