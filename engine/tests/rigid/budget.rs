//! The tolerance and the caps, and a step that is one step however it is cut.

use shingle::{Cap, Error};

use super::*;

fn sand(settings: impl FnOnce(Settings) -> Settings) -> World {
    let mut scene = scene("sand", 1000);
    scene.settings = settings(scene.settings);
    scene.build().unwrap()
}

/// Two elastic balls far below, which knock between walls and so cut every step into many slices.
fn add_rattle(world: &mut World) {
    let walls = Shape::closed_chain([[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]);
    world.add(Body::fixed(walls).position([0.0, -50.0]).restitution(1.0));
    let ball = Body::dynamic(Shape::ball(0.1)).restitution(1.0).friction(0.0).gravity_scale(0.0);
    world.add(ball.position([0.0, -50.0]).velocity([300.0, 0.0]));
}

#[test]
fn a_bad_tolerance_or_cap_is_an_error_and_changes_nothing() {
    let (mut world, usual) = (space(), space().settings());
    let field = |result: Result<(), Error>| match result {
        Err(Error::InvalidValue { field, .. }) => field,
        other => panic!("{other:?}"),
    };
    for tolerance in [0.0, -1.0, 0.5, f32::NAN, f32::INFINITY] {
        assert_eq!(field(world.set_tolerance(tolerance)), "tolerance");
    }
    for cap in [0, 4097, u32::MAX] {
        assert_eq!(field(world.set_max_substeps(cap)), "max_substeps");
        assert_eq!(field(world.set_max_slices(cap)), "max_slices");
        assert_eq!(field(world.set_fixed_budget(cap)), "substeps");
    }
    assert_eq!(world.settings(), usual);
    world.set_substeps(4).unwrap();
    assert_eq!(field(world.set_max_substeps(3)), "max_substeps");
}

#[test]
fn overlap_follows_the_tolerance() {
    for tolerance in [0.004, 0.05] {
        let mut world = sand(|it| it.tolerance(tolerance));
        world.run(8.0);
        assert!((0.4 * tolerance..tolerance).contains(&world.stats().mean_overlap), "{:?}", world.stats());
    }
}

#[test]
fn a_cap_is_kept_and_is_reported() {
    for (cap, allowed) in [(Cap::Substeps, 8), (Cap::Slices, 2)] {
        let mut world =
            sand(|it| if cap == Cap::Slices { it.max_slices(allowed) } else { it.max_substeps(allowed) });
        let mut shortfalls = Vec::new();
        for _ in 0..90 {
            world.step(DT).unwrap();
            let stats = world.stats();
            assert!(stats.slices <= world.max_slices() && stats.substeps <= world.max_substeps());
            shortfalls.extend(stats.shortfall);
        }
        assert!(
            shortfalls.iter().any(|it| (it.cap, it.allowed) == (cap, allowed) && it.needed > 2 * allowed)
        );
    }
}

#[test]
fn a_fixed_budget_is_spent_in_every_step() {
    let mut world = sand(|it| it.fixed_budget(8));
    for _ in 0..240 {
        world.step(DT).unwrap();
        assert!(world.stats().substeps == 8 && world.stats().slices <= 2);
    }
    assert!(world.stats().shortfall.unwrap().to_string().contains("max_substeps is 8"));
}

#[test]
fn work_falls_to_the_least_when_the_need_has_passed() {
    let mut world = sand(|it| it.substeps(6));
    world.run(2.0);
    assert!(world.stats().substeps > 10);
    world.set_gravity([0.0, -5.0]).unwrap();
    world.run(12.0);
    assert_eq!((world.stats().slices, world.stats().substeps), (1, 6));
}

#[test]
fn contacts_forces_and_targets_cover_a_step_of_many_slices() {
    let mut world = earth();
    add_rattle(&mut world);
    world.add(floor());
    let stack = [0.5, 1.5].map(|y| world.add(ball().position([0.0, y])));
    let crate_ = world.add(unit_box().position([5.0, 0.5]));
    let pushed = world.add(ball().position([0.0, 50.0]).gravity_scale(0.0).mass(2.0));
    let lift = world.add(Body::kinematic(Shape::rect(1.0, 1.0)).position([20.0, 20.0]));
    world.run(1.0);
    world.body_mut(pushed).unwrap().apply_force([120.0, 0.0]).unwrap();
    world.body_mut(lift).unwrap().move_to([21.0, 20.0], 0.5).unwrap();
    world.step(DT).unwrap();
    assert!(world.stats().slices > 4);

    assert_near(world.get(pushed).velocity().x, 1.0, 1e-4);
    assert_eq!((world.get(lift).position(), world.get(lift).angle()), (Vec2::new(21.0, 20.0), 0.5));
    for (body, count) in [(stack[1], 1), (crate_, 1)] {
        let own: Vec<_> = world.contacts().filter(|it| it.bodies.contains(&body)).collect();
        assert_eq!(own.len(), count);
        assert_within_percent(own[0].normal_force, 10.0 * world.get(body).mass(), 1.0);
    }
}

#[test]
fn the_contacts_of_a_step_account_for_every_change_of_momentum() {
    for name in ["hot", "sand", "planks"] {
        let mut scene = scene(name, 1200);
        scene.bodies = scene.bodies.into_iter().map(|body| body.friction(0.0).lock_rotation(true)).collect();
        let mut world = scene.build().unwrap();
        world.run(0.9);
        let mut before = world.clone();
        world.step(DT).unwrap();
        assert!(world.stats().slices > 1, "{name}");
        // Impulses are summed along the last normal, so only their sizes are sure.
        let mut pushes = std::collections::HashMap::new();
        for contact in world.contacts() {
            contact
                .bodies
                .iter()
                .for_each(|&id| *pushes.entry(id).or_insert(0.0) += contact.normal_force * DT);
        }
        before.set_sleeping(false);
        for body in world.moving() {
            let change = body.velocity() - before.get(body.id()).velocity() - world.gravity() * DT;
            let pushed = pushes.get(&body.id()).unwrap_or(&0.0) / body.mass();
            assert!(change.length() <= 1.001 * pushed + 0.01, "{name}: {change} from {pushed}");
        }
    }
}

#[test]
fn a_hit_early_in_a_step_is_heard_once_with_its_whole_impulse() {
    for restitution in [0.0, 1.0] {
        let mut world = space();
        add_rattle(&mut world);
        let ball = ball().restitution(restitution).mass(1.0).hit_events(1.0).contact_events(true);
        let pair = [world.add(ball.clone().velocity([100.0, 0.0])), world.add(ball.position([1.2, 0.0]))];
        world.step(DT).unwrap();
        let [hit] = world.events().hits() else { panic!("{:?}", world.events().hits()) };
        assert_within_percent(hit.speed, 100.0, 1.0);
        assert_within_percent(hit.impulse, 50.0 * (1.0 + restitution), 1.0);
        assert_eq!(world.events().contacts_began(), [pair]);
        let contact = world.contacts().find(|it| it.bodies.contains(&pair[0])).unwrap();
        assert_within_percent(contact.normal_force * DT, hit.impulse, 0.1);
    }
}
