//! Accelerations, drag, fields and gravity between bodies, against closed forms and brute force.

use std::f32::consts::TAU;

use shingle::formulas::*;
use shingle::*;

const DT: f32 = 1.0 / 60.0;

fn world(gravity: f32) -> World {
    World::new(Settings::default().gravity([0.0, -gravity]).sleeping(false)).unwrap()
}

fn point(position: impl Into<Vec2>) -> Body {
    Body::dynamic(Shape::point()).position(position)
}

fn run(world: &mut World, steps: usize) {
    (0..steps).for_each(|_| world.step(DT).unwrap());
}

fn velocity(world: &World, id: BodyId) -> Vec2 {
    world.body(id).unwrap().velocity()
}

fn position(world: &World, id: BodyId) -> Vec2 {
    world.body(id).unwrap().position()
}

#[track_caller]
fn assert_near(found: f32, expected: f32, share: f32) {
    assert!((found - expected).abs() <= share * expected.abs(), "{found} is not {expected}");
}

#[track_caller]
fn assert_close(found: Vec2, expected: impl Into<Vec2>, share: f32) {
    let expected = expected.into();
    assert!(found.distance(expected) <= share * expected.length(), "{found} is not {expected}");
}

mod own_motion {
    use super::*;

    #[test]
    fn accelerations_and_gravity_scale_follow_the_prediction() {
        let mut world = world(10.0);
        let body = Body::dynamic(Shape::ball(0.5)).velocity([3.0, 4.0]).gravity_scale(0.5);
        let id = world.spawn(body.acceleration([2.0, 1.0]).angular_acceleration(1.5)).unwrap();
        let plain = world.spawn(point([50.0, 0.0])).unwrap();
        run(&mut world, 120);
        assert_eq!(velocity_after([3.0, 4.0], [2.0, -4.0], 2.0), Vec2::new(7.0, -4.0));
        assert_eq!(position_after([1.0, 2.0], [3.0, 4.0], [2.0, -4.0], 2.0), Vec2::new(11.0, 2.0));
        assert_close(velocity(&world, id), [7.0, -4.0], 1e-4);
        assert_close(position(&world, id), [10.0, 0.0], 3e-3);
        assert_near(world.body(id).unwrap().angular_velocity(), 3.0, 1e-4);
        assert_close(velocity(&world, plain), [0.0, -20.0], 1e-4);
    }

    #[test]
    fn locked_rotation_ignores_angular_acceleration() {
        let mut world = world(0.0);
        let ball = Body::dynamic(Shape::ball(0.5)).angular_acceleration(5.0);
        let id = world.spawn(ball.lock_rotation(true)).unwrap();
        run(&mut world, 10);
        assert_eq!(world.body(id).unwrap().angle(), 0.0);
    }

    #[test]
    fn damping_given_as_a_factor_holds_at_any_step() {
        let rate = damping_rate(0.99, 60.0);
        for hertz in [30, 60, 240] {
            let mut world = world(0.0);
            let ball = Body::dynamic(Shape::ball(0.5)).velocity([10.0, 0.0]).angular_velocity(2.0);
            let id = world.spawn(ball.linear_damping(rate).angular_damping(2.0 * rate)).unwrap();
            (0..hertz).for_each(|_| world.step(1.0 / hertz as f32).unwrap());
            assert_near(velocity(&world, id).x, 10.0 * 0.99f32.powi(60), 1e-3);
            assert_near(world.body(id).unwrap().angular_velocity(), 2.0 * 0.99f32.powi(120), 1e-3);
        }
        for factor in [0.0, -1.0, 1.5, f32::NAN] {
            assert!(point(Vec2::ZERO).linear_damping(damping_rate(factor, 60.0)).validate().is_err());
        }
    }

    #[test]
    fn falling_bodies_reach_terminal_speed_and_never_reverse() {
        let cases = [(0.5, 0.0, 20.0), (0.0, 0.1, 10.0), (1.0, 0.2, 5.0), (1e6, 0.0, 1e-5), (0.0, 1e7, 1e-3)];
        for (linear, quadratic, terminal) in cases {
            for start in [0.0, -50.0] {
                let mut world = world(10.0);
                let body = point(Vec2::ZERO).velocity([0.0, start]);
                let id = world.spawn(body.linear_drag(linear).quadratic_drag(quadratic)).unwrap();
                for _ in 0..1200 {
                    run(&mut world, 1);
                    assert!(velocity(&world, id).y < 0.0);
                }
                assert_near(-velocity(&world, id).y, terminal, 0.002);
            }
        }
    }

    #[test]
    fn the_largest_drag_stops_the_lightest_body() {
        let mut world = world(10.0);
        let body = point(Vec2::ZERO).mass(1e-20).velocity([100.0, 0.0]);
        let id = world.spawn(body.linear_drag(f32::MAX).quadratic_drag(f32::MAX)).unwrap();
        run(&mut world, 5);
        assert!(world.body(id).unwrap().is_enabled() && position(&world, id).length() < 1e-6);
    }

    #[test]
    fn drag_slows_a_body_as_its_equation_says() {
        let mut world = world(0.0);
        let body = point(Vec2::ZERO).mass(2.0).velocity([6.0, 8.0]);
        let linear = world.spawn(body.clone().linear_drag(6.0)).unwrap();
        let quadratic = world.spawn(body.quadratic_drag(0.8)).unwrap();
        run(&mut world, 60);
        assert_close(velocity(&world, linear), Vec2::new(6.0, 8.0) * libm::expf(-3.0), 1e-3);
        assert_close(velocity(&world, quadratic), Vec2::new(6.0, 8.0) / (1.0 + 0.4 * 10.0), 2e-3);
        assert_eq!(drag_coefficient([3.0, 4.0], 2.0, 1.0), 35.0);
        assert_eq!(drag_force([3.0, 4.0], 2.0, 1.0), Vec2::new(-21.0, -28.0));
        assert_eq!(drag_force(Vec2::ZERO, 2.0, 1.0), Vec2::ZERO);
    }

    #[test]
    fn point_masses_pass_through_everything() {
        let mut world = world(10.0);
        world.spawn(Body::fixed(Shape::rect(10.0, 1.0))).unwrap();
        let ids = world.spawn_all([point([0.0, 2.0]), point([0.0, 2.0])]).unwrap();
        run(&mut world, 60);
        ids.into_iter().for_each(|id| assert_close(velocity(&world, id), [0.0, -10.0], 1e-4));
    }
}

mod fields {
    use super::*;

    /// The acceleration of a body at rest under a field.
    fn acceleration(field: Field, body: Body) -> Vec2 {
        let mut world = world(0.0);
        let id = world.spawn(body).unwrap();
        world.add_field(field).unwrap();
        run(&mut world, 1);
        velocity(&world, id) / DT
    }

    #[test]
    fn an_orbit_keeps_its_period_and_its_radius() {
        let mut world = world(0.0);
        world.add_field(Field::point_gravity(Vec2::ZERO, 1000.0, 0.0)).unwrap();
        let id = world.spawn(point([10.0, 0.0]).velocity([0.0, 10.0])).unwrap();
        let mut orbits = 0;
        while orbits < 100 {
            let before = position(&world, id);
            run(&mut world, 1);
            assert_near(position(&world, id).length(), 10.0, 0.005);
            orbits += usize::from(before.y < 0.0 && position(&world, id).y >= 0.0);
        }
        assert_near(world.time() as f32 / 100.0, TAU, 0.001);
    }

    #[test]
    fn each_kind_gives_its_formula() {
        let (body, center) = (|| point([4.0, 6.0]).mass(7.0), [1.0, 2.0]);
        assert_close(acceleration(Field::uniform([1.0, -2.0]), body()), [1.0, -2.0], 1e-5);
        assert_close(acceleration(Field::point_gravity(center, 125.0, 0.0), body()), [-3.0, -4.0], 1e-5);
        assert_close(acceleration(Field::point_gravity(center, 2197.0, 12.0), body()), [-3.0, -4.0], 1e-5);
        assert_close(acceleration(Field::vortex(center, 10.0, 5.0), body()), [-8.0, 6.0], 1e-5);
        assert_close(acceleration(Field::vortex(center, 10.0, 10.0), body()), [-6.4, 4.8], 1e-5);
        assert_eq!(acceleration(Field::point_gravity(center, 125.0, 0.0), point(center)), Vec2::ZERO);
    }

    #[test]
    fn wind_brings_a_body_to_its_own_velocity() {
        let mut world = world(0.0);
        let id = world.spawn(point(Vec2::ZERO).mass(2.0)).unwrap();
        world.add_field(Field::wind([5.0, 0.0], 4.0, 0.0)).unwrap();
        run(&mut world, 60);
        assert_close(velocity(&world, id), [5.0 * (1.0 - libm::expf(-2.0)), 0.0], 1e-3);
    }

    #[test]
    fn wind_of_any_strength_ends_at_terminal_speed_without_overshoot() {
        for (linear, quadratic, sink) in [(2.0, 0.0, 5.0), (0.0, 2.5, 2.0), (1e9, 0.0, 0.0), (0.0, 1e12, 0.0)]
        {
            let mut world = world(10.0);
            let id = world.spawn(point(Vec2::ZERO)).unwrap();
            world.add_field(Field::wind([5.0, 0.0], linear, quadratic)).unwrap();
            for _ in 0..600 {
                run(&mut world, 1);
                assert!(velocity(&world, id).x < 5.001);
            }
            assert_close(velocity(&world, id), [5.0, -sink], 1e-3);
        }
    }

    #[test]
    fn regions_and_layers_limit_a_field() {
        let acts = |field: Field, body: Body| acceleration(field, body) != Vec2::ZERO;
        let custom = Field::custom(|chunk| chunk.force_x.fill(1.0));
        for field in [Field::uniform(Vec2::X), Field::wind(Vec2::X, 1.0, 0.0), custom] {
            let field = || field.clone().at([10.0, 0.0]);
            assert!(acts(field().within_radius(2.0), point([11.4, 1.4])));
            assert!(!acts(field().within_radius(2.0), point([11.5, 1.5])));
            assert!(acts(field().within_rect(4.0, 2.0), point([8.1, -0.9])));
            assert!(!acts(field().within_rect(4.0, 2.0), point([8.1, -1.1])));
            assert!(acts(field().on_layers(0b110), point(Vec2::ZERO).filter(Filter::new(0b011, 0))));
            assert!(!acts(field().on_layers(0b110), point(Vec2::ZERO)));
        }
    }

    #[test]
    fn a_field_can_be_moved_listed_and_removed() {
        let mut world = world(0.0);
        let id = world.spawn(point([5.0, 0.0])).unwrap();
        let field = world.add_field(Field::uniform([0.0, 6.0]).within_radius(1.0)).unwrap();
        run(&mut world, 10);
        world.move_field(field, [5.0, 0.0]).unwrap();
        run(&mut world, 10);
        let moved = Field::uniform([0.0, 6.0]).within_radius(1.0).at([5.0, 0.0]);
        assert_eq!(world.fields().collect::<Vec<_>>(), [(field, moved)]);
        world.remove_field(field).unwrap();
        run(&mut world, 10);
        assert_close(velocity(&world, id), [0.0, 1.0], 1e-5);
        world.add_field(Field::uniform(Vec2::X)).unwrap();
        assert_eq!(world.remove_field(field), Err(Error::StaleHandle("field")));
    }

    #[test]
    fn a_field_lifts_a_body_that_had_come_to_rest() {
        let mut world = World::new(Settings::default().gravity([0.0, -10.0])).unwrap();
        world.spawn(Body::fixed(Shape::rect(10.0, 1.0))).unwrap();
        let id = world.spawn(Body::dynamic(Shape::ball(0.5)).position([0.0, 1.0])).unwrap();
        run(&mut world, 180);
        world.add_field(Field::uniform([0.0, 12.0])).unwrap();
        run(&mut world, 60);
        assert_near(velocity(&world, id).y, 2.0, 0.05);
    }

    #[test]
    fn a_moon_orbits_a_moving_source_until_that_is_removed() {
        let mut world = world(0.0);
        let planet = world.spawn(point(Vec2::ZERO).mass(500.0).velocity([7.0, 0.0])).unwrap();
        let moon = world.spawn(point([10.0, 0.0]).velocity([7.0, 10.0])).unwrap();
        let field = world.add_field(Field::gravity_of(planet, 2.0, 0.0)).unwrap();
        for _ in 0..1000 {
            run(&mut world, 1);
            assert_near(position(&world, moon).distance(position(&world, planet)), 10.0, 0.005);
        }
        assert_eq!(velocity(&world, planet), Vec2::new(7.0, 0.0));
        assert_eq!(world.field(field).unwrap().position(), position(&world, planet));

        let before = velocity(&world, moon);
        world.body_mut(planet).unwrap().set_enabled(false);
        run(&mut world, 1);
        world.remove(planet).unwrap();
        assert!(world.field(field).is_err() && world.fields().count() == 0);
        run(&mut world, 1);
        assert_eq!(velocity(&world, moon), before);
    }

    #[test]
    fn a_closure_drives_every_body_as_a_spring_would() {
        let mut world = world(0.0);
        let ball = |index| Body::dynamic(Shape::ball(0.5)).mass(2.0).position([1.0, 2.0 * index as f32]);
        let ids = world.spawn_all((0..1003).map(ball)).unwrap();
        let spring = Field::custom(|chunk| {
            for row in 0..chunk.len() {
                (chunk.force_x[row], chunk.torque[row]) = (-0.5 * TAU * TAU * chunk.sample_x[row], 0.25);
            }
        });
        world.add_field(spring).unwrap();
        world.add_field(Field::custom(|chunk| chunk.force_y.fill(f32::NAN))).unwrap();
        run(&mut world, 300);
        for id in ids {
            assert_near(position(&world, id).x, -1.0, 1e-3);
            assert_near(world.body(id).unwrap().angular_velocity(), 5.0, 1e-3);
        }
    }

    #[test]
    fn an_explosion_fades_with_distance_and_spins_what_it_hits_off_centre() {
        let mut world = world(0.0);
        let ball = Body::dynamic(Shape::ball(1.0)).position([0.0, 6.0]).mass(4.0);
        let plank = Body::dynamic(Shape::rect(20.0, 2.0)).position([9.0, -3.0]).mass(8.0).inertia(36.0);
        let other_layer = point([1.0, 0.0]).filter(Filter::new(2, 0));
        let ids = world.spawn_all([point([3.0, 4.0]), ball, plank, point([10.5, 0.0]), other_layer]).unwrap();
        assert_eq!(world.explode(Explosion::impulse(Vec2::ZERO, 10.0, 20.0).on_layers(1)), Ok(3));
        for (&id, expected) in ids.iter().zip([[6.0, 8.0], [0.0, 2.5], [0.0, -2.0], [0.0; 2], [0.0; 2]]) {
            assert_close(velocity(&world, id), expected, 1e-5);
        }
        assert_near(world.body(ids[2]).unwrap().angular_velocity(), 16.0 * 9.0 / 36.0, 1e-5);
        world.explode(Explosion::speed(Vec2::ZERO, 10.0, 20.0)).unwrap();
        assert_close(velocity(&world, ids[1]), [0.0, 12.5], 1e-5);
    }

    #[test]
    fn bad_values_are_refused_by_name_and_change_nothing() {
        let mut world = world(0.0);
        let bad = [
            (Field::uniform([f32::NAN, 0.0]), "acceleration"),
            (Field::wind(Vec2::X, -1.0, 0.0), "linear_drag"),
            (Field::point_gravity(Vec2::ZERO, f32::INFINITY, 0.0), "strength"),
            (Field::point_gravity(Vec2::NAN, 1.0, 0.0), "position"),
            (Field::vortex(Vec2::ZERO, 1.0, 0.0), "core"),
            (Field::uniform(Vec2::X).within_radius(-1.0), "within_radius"),
            (Field::gravity_of(BodyId::default(), 1.0, 0.0), "stale handle"),
        ];
        for (field, name) in bad {
            assert!(world.add_field(field).unwrap_err().to_string().contains(name));
        }
        let law = MutualGravity::new(1.0);
        for law in [MutualGravity::new(f32::NAN), law.softening(-1.0), law.opening_angle(1.5)] {
            assert!(world.set_mutual_gravity(Some(law)).is_err());
        }
        let ids = world.spawn_all([point([1.0, 0.0]), point([2.0, 0.0]).mass(1e-30)]).unwrap();
        assert!(world.explode(Explosion::impulse(Vec2::ZERO, 0.0, 1.0)).is_err());
        assert!(world.explode(Explosion::impulse(Vec2::ZERO, 5.0, 1e30)).is_err());
        assert_eq!((world.fields().count(), world.mutual_gravity()), (0, None));
        assert_eq!(velocity(&world, ids[0]), Vec2::ZERO);
    }
}

mod mutual_gravity {
    use super::*;

    /// The RMS error of the pulls on bodies at rest over the RMS pull, and the RMS of each body's
    /// own relative error, for up to 500 of the bodies against a sum in double precision.
    fn errors(bodies: impl IntoIterator<Item = Body>, law: MutualGravity) -> [f64; 2] {
        let mut world = world(0.0);
        let ids = world.spawn_all(bodies.into_iter().map(|body| body.velocity(Vec2::ZERO))).unwrap();
        let masses: Vec<_> = (ids.iter().map(|&id| world.body(id).unwrap()))
            .map(|body| (body.position().as_dvec2(), f64::from(body.mass() * law.constant)))
            .collect();
        world.set_mutual_gravity(Some(law)).unwrap();
        run(&mut world, 1);
        let (mut error, mut size, mut relative) = (0.0, 0.0, 0.0);
        for (&id, &(at, _)) in ids.iter().zip(&masses).take(500) {
            let pulls = masses.iter().filter(|(from, _)| *from != at).map(|&(from, mass)| {
                let square = from.distance_squared(at) + f64::from(law.softening).powi(2);
                (from - at) * mass / (square * square.sqrt())
            });
            let exact = pulls.reduce(|a, b| a + b).unwrap();
            let miss = exact.distance_squared((velocity(&world, id) / DT).as_dvec2());
            (error, size) = (error + miss, size + exact.length_squared());
            relative += miss / exact.length_squared() / ids.len().min(500) as f64;
        }
        [(error / size).sqrt(), relative.sqrt()]
    }

    fn galaxy(bodies: usize) -> scenes::Scene {
        scenes::find("galaxy").unwrap().scene(bodies).unwrap()
    }

    fn cloud(count: usize, scale: f32) -> impl Iterator<Item = Body> {
        let mut random = fastrand::Rng::with_seed(3);
        let mut draw = move || random.f32();
        (0..count).map(move |_| point(Vec2::new(draw(), draw()) * scale).mass(0.1 + 10.0 * draw()))
    }

    #[test]
    fn a_binary_has_keplers_period() {
        let mut world = world(0.0);
        world.set_mutual_gravity(Some(MutualGravity::new(250.0))).unwrap();
        let light = world.spawn(point([7.5, 0.0]).velocity([0.0, 7.5])).unwrap();
        let heavy = world.spawn(point([-2.5, 0.0]).velocity([0.0, -2.5]).mass(3.0)).unwrap();
        run(&mut world, (10.0 * TAU / DT).round() as usize);
        assert_close(position(&world, light), [7.5, 0.0], 0.01);
        assert_close(position(&world, heavy), [-2.5, 0.0], 0.01);
    }

    #[test]
    fn the_exact_sum_matches_brute_force() {
        let law = MutualGravity::new(2.0).softening(0.1);
        assert!(errors(cloud(301, 10.0), law)[1] < 1e-5);
        assert!(errors(cloud(3001, 10.0), law.opening_angle(0.0))[1] < 1e-5);
    }

    #[test]
    fn the_tree_is_within_a_hundredth_on_the_galaxy() {
        for count in [2_000, 100_000] {
            let scene = galaxy(count);
            let found = errors(scene.bodies, scene.mutual_gravity.unwrap());
            println!("{count} stars: {found:?}");
            assert!(found[0] < 0.01 && found[1] < 0.01);
        }
    }

    #[test]
    fn the_tree_is_accurate_in_any_unit_and_beside_an_outlier() {
        for scale in [1e-4, 1.0, 1e6] {
            let law = MutualGravity::new(scale * scale * scale).softening(0.01 * scale);
            let found = errors(cloud(5000, scale).chain([point([1e20, -1e20])]), law);
            assert!(found[0] < 0.01, "{found:?}");
        }
    }

    #[test]
    fn masses_on_one_spot_and_one_far_away_give_finite_forces() {
        for (count, far) in [(100, 1e20), (100_000, 1e20), (1000, 3e38), (1000, 1e-30)] {
            for softening in [0.0, 0.1] {
                let mut world = world(0.0);
                world.set_mutual_gravity(Some(MutualGravity::new(1.0).softening(softening))).unwrap();
                world.spawn_all((0..count).map(|_| point(Vec2::ZERO)).chain([point([far, 0.0])])).unwrap();
                run(&mut world, 2);
                assert_eq!(world.bodies_set_aside().count(), 0);
                assert!(world.bodies().all(|body| body.velocity().length() < 1e-3));
            }
        }
    }

    #[test]
    fn the_stars_of_the_galaxy_start_on_circular_orbits() {
        let mut world = galaxy(400_000).build().unwrap();
        let stars: Vec<_> =
            world.bodies().map(|star| (star.id(), star.position(), star.velocity())).collect();
        run(&mut world, 1);
        for ring in [2.0..5.0, 5.0..10.0, 10.0..20.0, 20.0..40.0, 40.0..120.0] {
            let (mut pull, mut needed) = (0.0, 0.0);
            for &(id, at, before) in stars.iter().filter(|star| ring.contains(&star.1.length())) {
                pull += (before - velocity(&world, id)).dot(at) / DT;
                needed += before.length_squared();
            }
            assert_near(pull, needed, 0.04);
        }
    }

    #[test]
    fn balls_that_attract_come_to_rest_against_each_other() {
        let mut world = World::new(Settings::default()).unwrap();
        world.set_mutual_gravity(Some(MutualGravity::new(5.0))).unwrap();
        let ball = |x: f32, mass| Body::dynamic(Shape::ball(0.5)).position([x, 0.0]).mass(mass);
        let ids = world.spawn_all([ball(-3.0, 1.0), ball(1.0, 3.0)]).unwrap();
        run(&mut world, 600);
        assert_close(position(&world, ids[0]), [-0.75, 0.0], 0.01);
        assert_close(position(&world, ids[1]), [0.25, 0.0], 0.01);
    }

    #[test]
    fn threads_do_not_change_the_bits() {
        let mut scene = galaxy(12_000);
        scene.bodies = scene.bodies.into_iter().map(|star| star.shape(Shape::ball(0.05)).mass(1.0)).collect();
        scene.fields = vec![Field::wind(Vec2::X, 0.1, 0.1), Field::vortex(Vec2::ZERO, 1.0, 5.0)];
        let hashes = [1, 2, 3, 8].map(|threads| {
            let mut world = scene.build().unwrap();
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap()
                .install(|| run(&mut world, 5));
            world.state_hash()
        });
        assert_eq!(hashes, [hashes[0]; 4]);
    }
}
