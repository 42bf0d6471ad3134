//! Snapshots: exact resumption, old files, and damaged ones.

use shingle::{
    Body, Bounds, Field, Fill, Fluid, Joint, MutualGravity, Region, Settings, Shape, SnapshotError, Vec2,
    World,
};

const DT: f32 = 1.0 / 60.0;

fn run(world: &mut World, steps: usize) {
    (0..steps).for_each(|_| world.step(DT).unwrap());
}

fn everything() -> World {
    World::from_scene_toml(include_str!("fixtures/everything.toml")).unwrap().0
}

fn tank() -> World {
    World::new(Settings::default().gravity([0.0, -10.0]).bounds(Bounds::new([0.0, 0.0], [40.0, 40.0])))
        .unwrap()
}

/// All that a user can read of the physical state, but for the order of rows.
fn describe(world: &World) -> String {
    let mut bodies: Vec<_> =
        world.bodies().map(|body| (body.id(), body.is_enabled(), body.to_body())).collect();
    bodies.sort_by_key(|body| body.0);
    let joints: Vec<_> = world.joints().map(|joint| (joint.id(), joint.bodies(), *joint.joint())).collect();
    let soft: Vec<_> =
        world.soft_bodies().map(|soft| (soft.id(), soft.outlines(), soft.rest_area())).collect();
    let sensed: Vec<_> = bodies.iter().filter_map(|body| world.inside_sensor(body.0).ok()).collect();
    let sources =
        (Vec::from_iter(world.emitters()), Vec::from_iter(world.sinks()), Vec::from_iter(world.fields()));
    format!("{:?}", (world.settings(), world.time(), world.walls(), bodies, joints, soft, sensed, sources))
}

#[track_caller]
fn assert_resumes(world: &mut World, steps: usize) {
    let mut copy = World::restore(&world.snapshot()).unwrap();
    assert_eq!(copy.columns().awake, world.columns().awake);
    for step in 0..steps {
        run(world, 1);
        run(&mut copy, 1);
        assert_eq!(copy.state_hash(), world.state_hash(), "step {step}");
        assert_eq!(copy.events().contacts_began(), world.events().contacts_began());
        assert_eq!(copy.events().contacts_ended(), world.events().contacts_ended());
        assert_eq!(copy.events().hits(), world.events().hits());
        assert_eq!(
            (copy.events().sensor_entered(), copy.events().sensor_left()),
            (world.events().sensor_entered(), world.events().sensor_left())
        );
        assert_eq!(
            (copy.events().emitted(), copy.events().removed()),
            (world.events().emitted(), world.events().removed())
        );
    }
}

#[test]
fn a_world_is_clone_send_and_sync() {
    let world = everything();
    let hash = std::thread::scope(|scope| scope.spawn(|| world.clone()).join().unwrap().state_hash());
    assert_eq!(hash, world.state_hash());
}

#[test]
fn rollback_in_mid_collapse_repeats_a_thousand_steps_and_new_handles() {
    let (mut world, ball) = (tank(), Body::dynamic(Shape::ball(0.15)));
    let block = |level: usize| Body::dynamic(Shape::rect(1.0, 1.0)).position([20.0, 0.5 + level as f32]);
    let stack = world.spawn_all((0..4).map(block)).unwrap();
    run(&mut world, 300);
    let balls = world
        .fill(Fill::new(Region::rect([0.0, 0.0], [7.0, 17.0]), ball.clone()).gap(0.02).jitter(1.0))
        .unwrap();
    let joints =
        balls.chunks_exact(2).take(50).map(|pair| world.join(pair[0], pair[1], Joint::distance()).unwrap());
    let joints: Vec<_> = joints.collect();
    run(&mut world, 40);
    world.remove_all(balls.iter().copied().step_by(17)).unwrap();
    world.remove_joint(joints[3]).unwrap();
    run(&mut world, 5);
    assert!(
        world.body(stack[0]).unwrap().is_asleep()
            && world.totals().kinetic_energy > 100.0
            && world.len() > 1100
    );

    let mut copy = World::restore(&world.snapshot()).unwrap();
    for step in 0..1000 {
        let [original, restored] = [&mut world, &mut copy].map(|world| {
            let handles = (step % 100 == 50).then(|| {
                let id = world.spawn(ball.clone().position([30.0, 5.0 + step as f32 * 0.02])).unwrap();
                (id, world.pin(id, Joint::revolute([31.0, 10.0])).unwrap())
            });
            run(world, 1);
            (world.state_hash(), handles)
        });
        assert_eq!(restored, original, "step {step}");
    }
    assert!(!copy.contains(balls[0]) && copy.joint(joints[3]).is_err());
}

#[test]
fn every_feature_resumes_bit_for_bit_from_any_step() {
    let mut world = everything();
    (0..40).for_each(|_| assert_resumes(&mut world, 23));
}

#[test]
fn fluid_resumes_bit_for_bit() {
    let mut world = tank();
    world.spawn_all(Fluid::WATER.viscosity(0.01).block([0.0, 0.0], [15, 25], 0.2)).unwrap();
    world.spawn(Body::kinematic(Shape::rect(0.3, 2.0)).position([4.0, 1.2]).angular_velocity(1.0)).unwrap();
    (0..6).for_each(|_| assert_resumes(&mut world, 15));
}

#[test]
fn a_fast_jet_of_fluid_resumes_bit_for_bit() {
    let mut world = tank();
    world
        .spawn_all(Fluid::WATER.block([2.0, 20.0], [10, 5], 0.2).map(|drop| drop.velocity([30.0, 0.0])))
        .unwrap();
    (0..6).for_each(|_| assert_resumes(&mut world, 3));
}

#[test]
fn changes_since_the_last_step_are_kept() {
    let (mut world, info) = World::from_scene_toml(include_str!("fixtures/everything.toml")).unwrap();
    run(&mut world, 100);
    world.body_mut(info.names["stirrer"]).unwrap().move_to([0.1, 2.0], 1.0).unwrap();
    world.body_mut(info.names["odd"]).unwrap().apply_force([500.0, 0.0]).unwrap();
    assert_resumes(&mut world, 5);
    world.add_field(Field::gravity_of(info.names["odd"], 2.0, 0.5)).unwrap();
    world.set_mutual_gravity(Some(MutualGravity::new(0.1).softening(0.5))).unwrap();
    world.edit_columns(|columns| columns.velocity_x[9] = f32::NAN);
    assert!(world.cut_soft_bodies([-20.0, 0.8], [0.0, 0.8]).unwrap() > 0);
    assert_resumes(&mut world, 5);
    world.remove(info.names["odd"]).unwrap();
    assert_resumes(&mut world, 5);
    assert_eq!(World::restore(&world.snapshot()).unwrap().bodies_set_aside().count(), 1);
}

#[test]
fn a_custom_field_waits_for_its_closure() {
    let lift = || Field::custom(|bodies| bodies.force_y.fill(3.0));
    let mut world = World::new(Settings::default()).unwrap();
    let ball = world.spawn(Body::dynamic(Shape::ball(1.0))).unwrap();
    let field = world.add_field(lift()).unwrap();
    let [mut bare, mut mended] = [(); 2].map(|()| World::restore(&world.snapshot()).unwrap());
    mended.set_field(field, lift()).unwrap();
    [&mut world, &mut bare, &mut mended].into_iter().for_each(|world| run(world, 10));
    assert_eq!(bare.body(ball).unwrap().velocity(), Vec2::ZERO);
    assert_eq!(mended.state_hash(), world.state_hash());
    assert_ne!(bare.state_hash(), world.state_hash());
}

/// Makes the checksum right again, so that a change reaches the checks behind it.
fn reseal(bytes: &mut [u8]) {
    let (contents, checksum) = bytes.split_last_chunk_mut().unwrap();
    *checksum = crc32fast::hash(contents).to_le_bytes();
}

#[test]
fn the_physical_state_needs_no_caches_and_outlives_those_of_another_engine() {
    let mut world = everything();
    run(&mut world, 200);
    let (lean, mut foreign) = (world.snapshot_without_caches(), world.snapshot());
    // The first character of the engine's version.
    foreign[lean.len() + 9] = b'9';
    reseal(&mut foreign);
    for bytes in [lean, foreign] {
        let (mut copy, mut original) = (World::restore(&bytes).unwrap(), world.clone());
        assert!(describe(&copy) == describe(&world));
        assert!(copy.columns().awake > world.columns().awake);
        run(&mut copy, 3);
        run(&mut original, 3);
        let drift = |body: shingle::BodyRef| {
            original.body(body.id()).map_or(0.0, |it| it.position().distance(body.position()))
        };
        assert!(copy.bodies().map(drift).fold(0.0, f32::max) < 0.05);
    }
}

fn with_section(mut bytes: Vec<u8>, tag: &[u8; 4], length: u64, contents: &[u8]) -> Vec<u8> {
    let end = bytes.len() - 4;
    bytes.splice(end..end, [tag, &length.to_le_bytes()[..], contents].concat());
    reseal(&mut bytes);
    bytes
}

#[test]
fn an_unknown_section_is_passed_over_unless_it_holds_physical_state() {
    let world = tank();
    let restore = |tag, length| World::restore(&with_section(world.snapshot(), tag, length, b"abc"));
    assert_eq!(restore(b"note", 3).unwrap().state_hash(), world.state_hash());
    assert!(matches!(restore(b"GLUE", 3), Err(SnapshotError::UnknownSection(tag)) if tag == "GLUE"));
    assert!(restore(b"PACE", 3).unwrap_err().to_string().contains("twice"));
    assert!(restore(b"note", u64::MAX).unwrap_err().to_string().contains("cut short"));
}

/// The fixture is `small.toml` at step 70, with these settings, and with its caches.
#[test]
fn a_file_of_version_2_opens_whole() {
    let bytes = include_bytes!("fixtures/version-2.snapshot");
    let mut world = World::restore(bytes).unwrap();
    assert_eq!((world.tolerance(), world.max_substeps(), world.max_slices()), (0.01, 300, 40));
    run(&mut world, 10);
    assert_eq!(world.particles().count(), 8);
}

#[test]
fn a_world_of_several_zones_and_paces_rolls_back_exactly() {
    let mut world = shingle::scenes::find("sand").unwrap().scene(1200).unwrap().build().unwrap();
    world.spawn(Body::fixed(Shape::rect(40.0, 1.0)).position([300.0, -0.5])).unwrap();
    world.spawn_all(shingle::Fluid::WATER.block([295.0, 0.0], [10, 10], 0.5)).unwrap();
    let mut most_zones = 0;
    for round in 0..30 {
        if round % 3 == 0 {
            world
                .spawn(Body::dynamic(Shape::ball(0.2)).position([280.0, 40.0]).velocity([-900.0, 0.0]))
                .unwrap();
        }
        let mut copy = World::restore(&world.snapshot()).unwrap();
        [&mut world, &mut copy].into_iter().for_each(|world| run(world, 4));
        assert_eq!(copy.state_hash(), world.state_hash(), "in round {round}");
        most_zones = most_zones.max(world.stats().counter("zones").unwrap());
    }
    assert!(most_zones > 1);
}

/// The fixture is `everything.toml` as it was loaded, with caches that may by now be outdated.
#[test]
fn a_file_of_version_1_restores() {
    let mut world = World::restore(include_bytes!("fixtures/version-1.snapshot")).unwrap();
    assert_eq!((world.gravity(), world.substeps()), (Vec2::new(0.0, -10.0), 5));
    assert_eq!(world.bounds().unwrap().wraps(), [true, false]);
    let odd = world.bodies().find(|body| body.user_data() == 42).unwrap();
    assert!(odd.position().abs_diff_eq(Vec2::new(-28.0, 20.0), 1e-5) && (odd.mass() - 7.0).abs() < 1e-5);
    assert_eq!((odd.velocity(), odd.angle(), odd.angular_velocity()), (Vec2::new(1.0, 2.0), 0.5, 3.0));
    assert_eq!((odd.lifetime(), odd.hit_events(), odd.quadratic_drag()), (Some(100.0), Some(1.5), 0.04));
    assert_eq!(
        (odd.material().rolling_resistance, odd.filter().mask, odd.shape().parts().count()),
        (0.05, 0xff, 2)
    );
    let counts = [world.len(), world.joint_count(), world.soft_bodies().count(), world.fields().count()];
    assert_eq!(counts, [183, 126, 4, 4]);
    assert_eq!((world.emitters().next().unwrap().1.rate, world.sinks().count()), (7.0, 1));
    run(&mut world, 60);
    assert_eq!(world.bodies_set_aside().count(), 0);
}

/// A scene file leaves defaults out, so a changed default, or a fill that places its bodies
/// elsewhere, would change what stored files mean.
#[test]
fn a_scene_of_version_1_means_what_it_did() {
    let then = World::restore(include_bytes!("fixtures/version-1.snapshot")).unwrap();
    assert!(describe(&everything()) == describe(&then));
}

/// The fixtures are both saves of `small.toml` at step 70, with the changes that are checked here.
#[test]
fn files_of_version_1_from_mid_run_open_whole() {
    let bytes = include_bytes!("fixtures/version-1-running.snapshot");
    let mut world = World::restore(bytes).unwrap();
    assert!((world.time() - 70.0 / 60.0).abs() < 1e-6);
    assert_eq!((world.bodies_set_aside().count(), world.particles().count()), (1, 8));
    assert_eq!(world.emitters().next().unwrap().1.emitted(), 3);
    assert!(world.soft_bodies().any(|soft| soft.is_torn()));
    assert!(world.fields().any(|(_, field)| field.kind() == shingle::FieldKind::Custom));
    let marked = |mark| world.bodies().find(|body| body.user_data() == mark).unwrap().id();
    let (planet, paddle) = (marked(u64::MAX), marked(2));
    assert!(world.obstacles().any(|it| world.inside_sensor(it.id()).is_ok_and(|held| held == [planet])));

    let saved = World::from_scene_toml(include_str!("fixtures/version-1-running.toml")).unwrap().0;
    let text = |world: &World| world.to_scene_toml(&Default::default()).unwrap();
    let mut plain = world.clone();
    let custom = world.fields().find(|(_, field)| field.kind() == shingle::FieldKind::Custom).unwrap().0;
    plain.remove_field(custom).unwrap();
    assert_eq!(text(&saved), text(&plain));

    // A force and a target were waiting for the next step.
    run(&mut world, 1);
    assert!(world.body(planet).unwrap().velocity().y > 1.0);
    assert_eq!(world.body(paddle).unwrap().position(), Vec2::new(8.0, 3.125));
}

#[test]
fn newer_foreign_and_truncated_bytes_are_errors() {
    let mut bytes = everything().snapshot();
    assert!((0..bytes.len()).all(|len| World::restore(&bytes[..len]).is_err()));
    assert!(matches!(World::restore(b"version = 1"), Err(SnapshotError::NotASnapshot)));
    bytes[8] = 4;
    assert!(matches!(World::restore(&bytes), Err(SnapshotError::Newer(4))));
}

#[test]
fn a_file_is_replaced_whole_or_not_at_all() {
    let (folder, world) = (tempfile::tempdir().unwrap(), everything());
    let path = folder.path().join("world.snapshot");
    tank().save_snapshot(&path).unwrap();
    world.save_snapshot(&path).unwrap();
    assert_eq!(World::load_snapshot(&path).unwrap().state_hash(), world.state_hash());
    assert!(world.save_snapshot(folder.path()).is_err() && world.save_snapshot(path.join("below")).is_err());
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn any_changed_byte_is_an_error() {
    let (mut bytes, mut random) = (everything().snapshot(), fastrand::Rng::with_seed(1));
    for at in 0..bytes.len() {
        let flip = random.u8(1..);
        bytes[at] ^= flip;
        assert!(World::restore(&bytes).is_err(), "byte {at}");
        bytes[at] ^= flip;
    }
}

#[test]
fn a_mass_or_a_lifetime_that_no_body_can_have_is_refused() {
    let mut world = World::new(Settings::default()).unwrap();
    world.spawn(Body::dynamic(Shape::ball(1.0)).mass(8.0).inertia(16.0).lifetime(3.0)).unwrap();
    let refusal = |old: &[u8], new: &[u8]| {
        let mut bytes = world.snapshot_without_caches();
        let at = bytes.windows(old.len()).position(|window| window == old).unwrap();
        bytes[at..][..new.len()].copy_from_slice(new);
        reseal(&mut bytes);
        World::restore(&bytes).unwrap_err().to_string()
    };
    for inverse in [1e-44, f32::MAX].map(f32::to_le_bytes) {
        assert!(refusal(&0.125_f32.to_le_bytes(), &inverse).contains("inverse mass"));
        assert!(refusal(&0.0625_f32.to_le_bytes(), &inverse).contains("inverse inertia"));
    }
    assert!(refusal(&3.0_f64.to_le_bytes(), &1e300_f64.to_le_bytes()).contains("expiry"));
}

#[test]
fn the_extremes_of_mass_and_lifetime_restore() {
    let mut world = World::new(Settings::default()).unwrap();
    let body = |mass| Body::dynamic(Shape::ball(1.0)).mass(mass).inertia(mass).lifetime(f32::MAX);
    world.spawn_all([1e-36, 1e37].map(body)).unwrap();
    assert_eq!(World::restore(&world.snapshot()).unwrap().state_hash(), world.state_hash());
}

/// The fixture has two balls in the groups 1 and 2, a floor in group 3, and an emitter of group 4.
#[test]
fn a_file_with_collision_groups_opens_whole() {
    let bytes = include_bytes!("fixtures/version-2-groups.snapshot");
    let mut world = World::restore(bytes).unwrap();
    run(&mut world, 60);
    let groups: std::collections::BTreeSet<u32> = world.bodies().map(|body| body.filter().group).collect();
    assert!(groups.into_iter().eq(1..=4));
}
