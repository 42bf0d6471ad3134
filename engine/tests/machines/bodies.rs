//! Centres of mass, locks, caps on speed, oscillations, new shapes, shelter and mixed fills.

use std::f32::consts::PI;

use super::*;

#[test]
fn a_ball_with_a_low_centre_of_mass_rights_itself() {
    let mut world = earth();
    world.add(floor().friction(1.0));
    let toy =
        ball([0.0, 0.25], 1.0).center_of_mass([0.0, -0.15]).angle(2.0).angular_damping(2.0).friction(1.0);
    let [toy, plain] = [toy, ball([5.0, 0.25], 1.0)].map(|it| world.add(it));
    world.run(20.0);
    assert_near(world.get(toy).angle(), 0.0, 0.03);
    assert!(world.get(toy).position().abs_diff_eq(Vec2::new(0.5, 0.25), 0.02));
    assert_near(world.get(toy).center_of_mass().y, 0.1, 0.005);
    assert_eq!(world.get(toy).shape(), world.get(plain).shape());

    world.body_mut(toy).unwrap().set_center_of_mass(None).unwrap();
    assert_near(world.get(toy).center_of_mass().y, 0.25, 0.005);
}

#[test]
fn equal_shapes_keep_their_own_centres_of_mass() {
    let mut world = space();
    for x in [0.0, 0.2, -0.2, 0.0] {
        let id = world.add(Body::dynamic(Shape::rect(1.0, 1.0)).center_of_mass([x, 0.0]));
        assert_eq!((world.get(id).center_of_mass().x, world.get(id).position().x), (x, 0.0));
    }
}

#[test]
fn the_densities_of_pieces_set_the_mass_and_its_centre() {
    let mut world = space();
    let square = |x: f32| Shape::rect(1.0, 1.0).placed([x, 0.0], 0.0);
    let hammer =
        world.add(Body::dynamic(Shape::compound([square(0.0), square(1.0).density(6.0)])).density(2.0));
    assert_near(world.get(hammer).mass(), 8.0, 1e-4);
    assert_near(world.get(hammer).center_of_mass().x, 0.75, 1e-5);
    assert_near(world.get(hammer).inertia(), 8.0 / 6.0 + 1.5, 1e-4);

    let mut head = world.get(hammer).surface(1).unwrap();
    head.density = Some(2.0);
    world.body_mut(hammer).unwrap().set_surface(1, head).unwrap();
    assert_near(world.get(hammer).mass(), 4.0, 1e-4);
    assert_near(world.get(hammer).center_of_mass().x, 0.5, 1e-5);
}

#[test]
fn a_locked_body_bears_any_load_and_moves_freely_the_other_way() {
    for mass in [0.1, 1.0, 1000.0] {
        let mut world = earth();
        let shelf =
            Body::dynamic(Shape::rect(4.0, 0.2)).mass(1.0).lock_y(true).lock_rotation(true).friction(0.0);
        let shelf = world.add(shelf.velocity([0.3, 5.0]));
        let load = world.add(Body::dynamic(Shape::rect(1.0, 1.0)).position([0.0, 1.0]).mass(mass));
        world.run(3.0);
        assert_eq!(world.get(shelf).position().y, 0.0);
        assert_near(world.get(shelf).position().x, 0.9, 0.01);
        assert_near(world.get(load).position().y, 0.6, 0.01);
    }
}

#[test]
fn a_ball_bounces_off_a_locked_paddle_as_off_a_wall() {
    for shape in [Shape::ball(0.5), Shape::rect(1.0, 3.0)] {
        for mass in [0.2, 1.0, 50.0] {
            let mut world = space();
            let paddle = world.add(Body::dynamic(shape.clone()).mass(mass).lock_x(true).restitution(1.0));
            let shot = world.add(ball([-3.0, 0.0], 1.0).velocity([5.0, 0.0]).restitution(1.0));
            world.run(1.0);
            assert_near(world.get(shot).velocity().x, -5.0, 0.05);
            assert_eq!(world.get(paddle).position().x, 0.0);
        }
    }
}

#[test]
fn a_pile_lies_on_locked_bodies_and_sleeps() {
    let mut world =
        World::new(Settings::default().gravity([0.0, -10.0]).bounds(Bounds::new([0.0, -5.0], [10.0, 30.0])))
            .unwrap();
    let bars = (0..20).map(|index| {
        ball([0.25 + 0.5 * index as f32, 0.0], 0.2).lock_x(true).lock_y(true).lock_rotation(true)
    });
    world.spawn_all(bars).unwrap();
    let grains = world
        .fill(
            Fill::new(Region::rect([0.0, 0.3], [10.0, 10.0]), ball([0.0; 2], 0.2).rolling_resistance(0.1))
                .gap(0.02),
        )
        .unwrap();
    world.run(20.0);
    assert!(grains.iter().all(|&id| world.get(id).position().y > 0.4 && world.get(id).is_asleep()));
}

#[test]
fn a_cap_holds_the_speed_and_lets_go_of_a_body_that_slows() {
    let mut world = earth();
    world.add(floor());
    let leaf = world.add(ball([0.0, 10.25], 1.0).max_speed(2.0));
    let towed = world.add(ball([5.0, 50.0], 1.0).max_speed(2.0).velocity([0.0, 30.0]));
    assert_eq!(world.get(towed).velocity().y, 2.0);
    world.run(2.2);
    assert_near(world.get(leaf).velocity().y, -2.0, 1e-5);
    assert_near(world.get(leaf).position().y, 6.05, 0.02);
    world.run(5.0);
    assert!(world.get(leaf).is_asleep());
}

/// Where a shaker takes a ball and a box, and itself.
fn shaken(dt: f32, amplitude: [f32; 2]) -> [Vec2; 3] {
    let mut world = earth();
    let table = Body::kinematic(Shape::rect(40.0, 1.0)).position([0.0, -0.5]).friction(0.5);
    let table = world.add(table.oscillation(Oscillation::new(amplitude, 30.0)));
    let [grain, block] = [ball([-3.0, 0.25], 1.0), Body::dynamic(Shape::rect(0.5, 0.2)).position([3.0, 0.1])]
        .map(|it| world.add(it.friction(0.5)));
    (0..(2.0 / dt).round() as usize).for_each(|_| world.step(dt).unwrap());
    [grain, block, table].map(|id| world.get(id).position())
}

#[test]
fn a_shaker_conveys_in_long_steps_as_it_does_in_short_ones() {
    let [long, short] = [DT, 1.0 / 2400.0].map(|dt| shaken(dt, [0.001, 0.0007]));
    // A point mass with Coulomb friction, in steps of a microsecond, goes this far.
    [long, short].iter().for_each(|ends| assert_near(ends[1].x - 3.0, 0.3646, 0.01));
    assert_near(long[0].x, short[0].x, 0.02);
    assert!(long[2].abs_diff_eq(short[2], 1e-5) && long[2].abs_diff_eq(Vec2::new(0.0, -0.5), 1e-5));
}

#[test]
fn an_oscillation_follows_its_sine_and_costs_distant_bodies_nothing() {
    let mut world = space();
    let shake = Oscillation::new([0.5, 0.0], 7.0).swing(0.2);
    let shaker = world.add(Body::kinematic(Shape::rect(1.0, 1.0)).velocity([0.0, 1.0]).oscillation(shake));
    world.add(ball([100.0, 0.0], 1.0).velocity([0.1, 0.0]));
    for step in 1..100 {
        world.step(DT).unwrap();
        let (time, body) = (step as f32 * DT, world.get(shaker));
        let (sine, cosine) = libm::sincosf(14.0 * PI * time);
        assert!(body.position().abs_diff_eq(Vec2::new(0.5 * sine, time), 1e-4));
        assert_near(body.angle(), 0.2 * sine, 1e-4);
        assert!(body.velocity().abs_diff_eq(Vec2::new(7.0 * PI * cosine, 1.0), 1e-2));
        assert_eq!(world.stats().slices, 1);
    }
}

#[test]
fn a_hull_holds_its_points_and_a_ring_its_balls() {
    let cloud = (0..400).map(|index| [(index % 20) as f32, (index / 20) as f32]);
    assert_eq!(
        (Shape::hull(cloud).area(), Shape::hull([[0.0; 2], [1.0; 2], [2.0; 2]]).validate().is_err()),
        (361.0, true)
    );
    assert_near(Shape::ring(1.0, 2.0).area(), 3.0 * PI, 0.02);
    assert!(Shape::ring(2.0, 1.0).validate().unwrap_err().to_string().contains("outer"));

    let mut world = earth();
    world.add(floor());
    let drum = world
        .add(Body::dynamic(Shape::ring(1.9, 2.0)).position([0.0, 2.0]).angular_velocity(-8.0).density(20.0));
    let balls = world.fill(Fill::new(Region::circle([0.0, 2.0], 1.5), ball([0.0; 2], 0.2))).unwrap();
    world.run(5.0);
    let hub = world.get(drum).position();
    assert!(hub.x > 5.0 && balls.iter().all(|&id| world.get(id).position().distance(hub) < 1.7));
}

#[test]
fn walls_shelter_from_a_blast_if_it_says_so() {
    for (is_sheltered, struck) in [(false, 3), (true, 1)] {
        let mut world = space();
        world.add(floor());
        world.add(Body::fixed(Shape::segment([2.0, 0.0], [2.0, 3.0])));
        let [open, ..] = [[-3.0, 0.25], [3.0, 0.25], [0.0, -2.0]].map(|at| world.add(ball(at, 1.0)));
        assert_eq!(
            world.explode(Explosion::speed([0.0, 0.0], 6.0, 5.0).sheltered(is_sheltered)).unwrap(),
            struck
        );
        assert!(world.get(open).velocity().x < -2.0);
    }
}

#[test]
fn a_mixed_fill_keeps_to_its_shares() {
    let mut world = space();
    let templates = [
        (Shape::ball(0.1), 7.0),
        (Shape::ball(0.2), 2.0),
        (Shape::rect(0.3, 0.1), 1.0),
        (Shape::ball(0.05), 0.0),
    ];
    let mix = templates.clone().map(|(shape, share)| (Body::dynamic(shape), share));
    let ids = world
        .fill(Fill::mixed(Region::circle([0.0, 0.0], 8.0), mix.clone()).jitter(1.0).limit(1000))
        .unwrap();
    for (shape, share) in templates {
        assert_near(
            ids.iter().filter(|&&id| world.get(id).shape() == shape).count() as f32,
            100.0 * share,
            6.0,
        );
    }
    world.step(DT).unwrap();
    assert!(world.contacts().all(|contact| contact.overlap < 1e-3));
    let refusal = world
        .fill(Fill::mixed(Region::point([0.0; 2]), mix.map(|(body, share)| (body, -share))))
        .unwrap_err();
    assert!(refusal.to_string().contains("share"));
}
