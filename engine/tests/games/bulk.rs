//! Writing forces, radii and user data for all bodies at once.

use super::*;

#[test]
fn bulk_forces_act_as_single_ones_do() {
    let mut bulk = sleeping_pile(500);
    let mut single = bulk.clone();
    bulk.apply_forces(|_| ()).unwrap();
    assert_eq!(bulk.columns().awake, 0);
    let load = |id: BodyId| (Vec2::new(0.1, (id.index() % 7) as f32), 0.01);
    for _ in 0..20 {
        bulk.apply_forces(|forces| {
            for (row, &id) in forces.bodies.id.iter().enumerate() {
                (forces.force_x[row], forces.force_y[row], forces.torque[row]) =
                    (load(id).0.x, load(id).0.y, load(id).1);
            }
        })
        .unwrap();
        for id in single.columns().id.to_vec() {
            single.edit(id).apply_force(load(id).0).unwrap();
            single.edit(id).apply_torque(load(id).1).unwrap();
        }
        [&mut bulk, &mut single].into_iter().for_each(|world| world.run(DT));
    }
    assert!(bulk.totals().momentum.y > 10.0);
    assert_eq!(bulk.state_hash(), single.state_hash());
}

#[test]
fn balls_grow_at_their_density_and_lift_the_pile() {
    let mut world = sleeping_pile(1500);
    let before = world.totals();
    for _ in 0..100 {
        world.edit_radii(|_, radii| radii.iter_mut().for_each(|radius| *radius *= 1.002)).unwrap();
        world.run(DT);
    }
    world.run(2.0);
    let (after, growth) = (world.totals(), libm::powf(1.002, 200.0));
    assert_near(after.mass / before.mass, growth, 1e-3);
    assert_near(after.center_of_mass.y / before.center_of_mass.y, growth, 0.08);
    assert!(world.stats().mean_overlap < 0.02);
    let body = world.get(world.columns().id[0]);
    assert_near(body.inertia() / (body.mass() * body.radius() * body.radius()), 0.5, 1e-3);
}

#[test]
fn queries_see_a_new_radius_at_once() {
    let mut world = sleeping_pile(500);
    let id = world.add(ball(0.2).position([10.0, 30.0]));
    world.prepare_queries();
    world
        .edit_radii(|bodies, radii| radii[bodies.id.iter().position(|&it| it == id).unwrap()] = 3.0)
        .unwrap();
    assert_eq!(world.query().at_point([12.5, 30.0]).unwrap(), [id]);
    assert_eq!(world.columns().awake, 1);
}

#[test]
fn a_bad_number_changes_nothing() {
    let mut world = space();
    world
        .spawn_all([
            ball(0.5),
            ball(0.5).position([5.0, 0.0]),
            Body::dynamic(Shape::rect(1.0, 1.0)).position([9.0, 0.0]),
        ])
        .unwrap();
    let before = world.snapshot();
    let refusals = [
        (world.apply_forces(|forces| forces.force_y.copy_from_slice(&[1.0, f32::NAN, 1.0])), "force"),
        (world.edit_radii(|_, radii| radii[..2].copy_from_slice(&[1.0, -1.0])), "radius"),
        (world.edit_radii(|_, radii| radii.fill(1.0)), "plain ball"),
    ];
    assert!(refusals.iter().all(|(result, cause)| result.as_ref().unwrap_err().to_string().contains(cause)));
    assert_eq!(world.snapshot(), before);
}

#[test]
fn user_data_is_written_in_sleep() {
    let mut world = sleeping_pile(500);
    let (ids, numbers) = world.user_data_mut();
    numbers.iter_mut().zip(ids).for_each(|(number, id)| *number = id.to_bits());
    assert!(world.columns().id.iter().all(|&id| world.get(id).user_data() == id.to_bits()));
    assert_eq!(world.columns().awake, 0);
}
