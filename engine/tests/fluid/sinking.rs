//! Still water bears no shear, so a body that is a little denser sinks and one that is a little lighter rises.

use super::*;

const SPACING: f32 = 0.04;

/// In spacings. Particles are hard balls to a solid, so the last layers between two solids bear a light load,
/// and three of them are 2.7 deep.
const FILM: f32 = 3.0;

/// Water about 1 deep, with a body held half way up until all is still. All lengths and gravity are times `scale`.
fn let_go(shape: Shape, density: f32, scale: f32) -> (World, BodyId) {
    let (mut world, middle) = (tank(1.2 * scale, 3.0 * scale), Vec2::new(0.607, 0.5) * scale);
    world.set_gravity([0.0, -GRAVITY * scale]).unwrap();
    world.spawn_all(WATER.block([0.0, 0.0], [30, 25], SPACING * scale)).unwrap();
    let displaced = world.query().in_shape(&shape, middle, 0.0).unwrap();
    world.remove_all(displaced).unwrap();
    let body = world.spawn(Body::dynamic(shape).density(density).position(middle)).unwrap();
    let hand = world.pin(body, Joint::weld(middle)).unwrap();
    run(&mut world, 3.0);
    world.remove_joint(hand).unwrap();
    (world, body)
}

/// The heights of its lowest point and its highest.
fn extent(world: &World, body: BodyId) -> [f32; 2] {
    let (is_it, far) = (|other: shingle::BodyRef| other.id() == body, 1000.0);
    [-far, far].map(|y| {
        world
            .query()
            .matching(&is_it)
            .nearest([world.body(body).unwrap().position().x, y], 2.0 * far)
            .unwrap()
            .unwrap()
            .point
            .y
    })
}

fn bodies() -> [(Shape, f32); 6] {
    [
        (Shape::ball(0.06), 1.0),
        (Shape::ball(0.1), 1.0),
        (Shape::ball(0.15), 1.0),
        (Shape::rect(0.2, 0.2), 1.0),
        (Shape::capsule(0.2, 0.07), 1.0),
        (Shape::ball(1.0), 10.0),
    ]
}

#[test]
fn a_body_a_tenth_denser_sinks_to_the_floor() {
    let gaps = bodies().map(|(shape, scale)| {
        let (mut world, body) = let_go(shape, 1.1, scale);
        run(&mut world, 16.0);
        extent(&world, body)[0] / (SPACING * scale)
    });
    println!("{gaps:?}");
    assert!(gaps.iter().all(|&gap| gap < FILM), "{gaps:?}");
}

#[test]
fn a_body_a_tenth_lighter_rises_to_the_surface() {
    let depths = bodies().map(|(shape, scale)| {
        let (mut world, body) = let_go(shape, 0.9, scale);
        run(&mut world, 16.0);
        let x = world.body(body).unwrap().position().x;
        let surface = depth_of(&world, |it| (it.position.x - x).abs() > 0.25 * scale);
        (surface - extent(&world, body)[1]) / (SPACING * scale)
    });
    println!("{depths:?}");
    assert!(depths.iter().all(|&depth| depth < 1.5), "{depths:?}");
}

#[test]
fn a_box_that_is_dropped_in_comes_to_rest_on_the_floor() {
    let gaps = [[0.3, 0.2], [0.2, 0.2], [0.5, 0.15], [0.4, 0.4]].map(|[width, height]| {
        let mut world = pool([30, 25], SPACING);
        let body = Body::dynamic(Shape::rect(width, height)).density(1.5).position([0.607, 1.3]);
        let body = world.spawn(body).unwrap();
        run(&mut world, 10.0);
        assert!(world.body(body).unwrap().velocity().length() < 0.02);
        extent(&world, body)[0] / SPACING
    });
    println!("{gaps:?}");
    assert!(gaps.iter().all(|&gap| gap < FILM), "{gaps:?}");
}

#[test]
fn still_water_stays_calm_and_gains_no_energy() {
    for size in [[30, 25], [60, 8], [12, 50]] {
        let mut world = pool(size, SPACING);
        let energy =
            |world: &World| mean_of(world, |it| GRAVITY * it.position.y + 0.5 * it.velocity.length_squared());
        run(&mut world, 10.0);
        let early = mean(record(&mut world, 2.0, energy));
        let speeds = record(&mut world, 30.0, rms_speed);
        let late = mean(record(&mut world, 2.0, energy));
        let (fastest, usual) = (speeds.iter().copied().fold(0.0, f32::max), mean(speeds));
        println!("{usual} and at most {fastest}, with an energy of {early} and then {late}");
        assert!(usual < 0.005 && fastest < 0.02 && late < 1.0005 * early, "{size:?}");
    }
}
