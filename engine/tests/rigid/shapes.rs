//! Boxes, polygons and compounds against textbook mechanics.

use std::f32::consts::PI;

use proptest::prelude::*;
use shingle::{BodyKind, Error, Filter, Material, ShapeFault};

use crate::*;

fn box_on_slope(degrees: f32) -> (World, BodyId) {
    let (mut world, angle) = (earth(), -degrees.to_radians());
    let slope = world.add(Body::fixed(Shape::rect(400.0, 1.0)).angle(angle).friction(0.5));
    let at = world.get(slope).point_to_world([0.0, 0.625]);
    let block = world.add(Body::dynamic(Shape::rect(1.0, 0.25)).position(at).angle(angle).friction(0.5));
    (world, block)
}

#[test]
fn friction_holds_a_box_on_a_gentle_slope() {
    let (mut world, block) = box_on_slope(20.0);
    let start = world.get(block).position();
    world.run(60.0);
    assert_below(world.get(block).position().distance(start), 0.001);
}

#[test]
fn a_box_slides_down_a_steep_slope() {
    let (mut world, block) = box_on_slope(35.0);
    world.run(3.0);
    assert_within_percent(world.get(block).velocity().length() / 3.0, 1.64, 2.0);
}

#[test]
fn a_column_of_twenty_boxes_stands() {
    let mut world = earth();
    world.add(floor());
    let column: Vec<BodyId> =
        (0..20).map(|level| world.add(unit_box().position([0.0, 0.5 + level as f32]))).collect();
    world.run(60.0);
    assert_below(world.get(column[19]).position().distance(Vec2::new(0.0, 19.5)), 0.05);
    assert_below(world.rms_speed(), 0.001);
}

#[test]
fn the_pyramid_stands() {
    let mut world = scene("pyramid", 5050).build().unwrap();
    let start: Vec<(BodyId, Vec2)> = world.moving().map(|body| (body.id(), body.position())).collect();
    world.run(60.0);
    start.into_iter().for_each(|(id, at)| assert_below(world.get(id).position().distance(at), 0.5));
    assert_below(world.rms_speed(), 0.01);
}

#[test]
fn a_light_box_bears_a_heavy_one() {
    for (mass, most_overlap) in [(100.0, 0.02), (1000.0, 0.5)] {
        let mut world = earth();
        world.add(floor());
        let light = world.add(unit_box().position([0.0, 0.5]).mass(1.0));
        let heavy = world.add(unit_box().position([0.0, 1.5]).mass(mass));
        world.run(10.0);
        assert_below(1.0 - (world.get(heavy).position().y - world.get(light).position().y), most_overlap);
        assert_below(0.5 - world.get(light).position().y, most_overlap);
    }
}

#[test]
fn an_off_centre_hit_keeps_momenta_and_energy() {
    let mut world = space();
    let bar = world.add(Body::dynamic(Shape::rect(0.4, 6.0)).restitution(1.0).friction(0.0));
    world.add(ball().position([-3.0, 2.5]).velocity([5.0, 0.0]).restitution(1.0).friction(0.0));
    let totals = |world: &World| {
        let spin = |body: BodyRef| {
            body.inertia() * body.angular_velocity() + body.mass() * body.position().perp_dot(body.velocity())
        };
        [
            world.moving().map(|body| body.mass() * body.velocity().x).sum(),
            world.moving().map(spin).sum(),
            world.energy(),
        ]
    };
    let before = totals(&world);
    world.run(0.8);
    assert!(world.get(bar).angular_velocity() < -1.0);
    totals(&world)
        .into_iter()
        .zip(before)
        .for_each(|(after, before)| assert_within_percent(after, before, 1.0));
}

#[test]
fn a_flat_landing_bounces_straight() {
    let mut world = earth();
    world.add(floor());
    let block = world.add(Body::dynamic(Shape::rect(2.0, 0.5)).position([0.3, 3.0]).restitution(0.8));
    let mut fastest_rise = 0.0f32;
    for _ in 0..240 {
        world.step(DT).unwrap();
        fastest_rise = fastest_rise.max(world.get(block).velocity().y);
        assert_below(world.get(block).angular_velocity().abs() + world.get(block).velocity().x.abs(), 1e-3);
    }
    assert_within_percent(fastest_rise, 0.8 * (20.0f32 * 2.75).sqrt(), 3.0);
}

#[test]
fn a_bullet_hits_what_is_free() {
    for (target, offset) in [Shape::ball(0.5), Shape::rect(0.05, 2.0)]
        .iter()
        .flat_map(|shape| (0..10).map(move |offset| (shape, offset)))
    {
        let mut world = space();
        let target = world.add(Body::dynamic(target.clone()).mass(1.0));
        let bullet = Body::dynamic(Shape::ball(0.05))
            .mass(0.1)
            .position([-20.0 - offset as f32, 0.0])
            .velocity([500.0, 0.0]);
        let bullet = world.add(bullet.bullet(true));
        world.run(0.2);
        assert_within_percent(world.get(target).velocity().x, 50.0 / 1.1, 1.0);
        assert_within_percent(
            world.get(target).velocity().x + 0.1 * world.get(bullet).velocity().x,
            50.0,
            0.01,
        );
    }
}

#[test]
fn untidy_outlines_work_and_impossible_ones_say_why() {
    let area = |points: &[[f32; 2]]| {
        space()
            .spawn(Body::dynamic(Shape::polygon(points.iter().copied())))
            .map(|_| Shape::polygon(points.iter().copied()).area())
    };
    assert_eq!(area(&[[0.0, 0.0], [2.0, 0.0], [2.0, 2.0], [0.0, 2.0]]), Ok(4.0));
    assert_eq!(area(&[[0.0, 2.0], [2.0, 2.0], [2.0, 0.0], [0.0, 0.0]]), Ok(4.0));
    assert_eq!(
        area(&[[0.0, 0.0], [0.0, 0.0], [1.0, 0.0], [2.0, 0.0], [2.0, 2.0], [0.0, 2.0], [0.0, 0.0]]),
        Ok(4.0)
    );
    assert_eq!(area(&[[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 2.0], [0.0, 2.0]]), Ok(3.0));
    assert_eq!(area(&[[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]), Err(Error::InvalidShape(ShapeFault::NoArea)));
    assert_eq!(
        area(&[[0.0, 0.0], [2.0, 2.0], [2.0, 0.0], [0.0, 2.0]]),
        Err(Error::InvalidShape(ShapeFault::SelfCrossing))
    );
    assert_eq!(
        area(&[[0.0, 0.0], [1.0, 1.0], [0.0, 0.0]]),
        Err(Error::InvalidShape(ShapeFault::TooFewPoints))
    );
    assert_eq!(
        space().spawn(Body::dynamic(Shape::segment([0.0, 0.0], [1.0, 0.0]))),
        Err(Error::InvalidShape(ShapeFault::NoArea))
    );
    assert_eq!(Shape::compound([]).validate(), Err(Error::InvalidShape(ShapeFault::Empty)));
    assert!(matches!(Shape::regular(usize::MAX, 1.0).validate(), Err(Error::LimitExceeded { .. })));
}

#[test]
fn three_boxes_in_pixels_rest_in_a_stack() {
    let mut world = world_with([0.0, 980.0]);
    world.add(Body::fixed(Shape::rect(800.0, 40.0)).position([400.0, 580.0]));
    let boxes = [
        ([400.0, 100.0], [25.0, 25.0], 1.0, 0.6),
        ([390.0, 200.0], [30.0, 20.0], 2.0, 0.3),
        ([410.0, 300.0], [20.0, 30.0], 0.5, 0.8),
    ];
    let boxes = boxes.map(|(center, [x, y], mass, restitution)| {
        world.add(
            Body::dynamic(Shape::rect(2.0 * x, 2.0 * y))
                .position(center)
                .mass(mass)
                .restitution(restitution)
                .lock_rotation(true),
        )
    });
    (0..1200).for_each(|_| world.step(1.0 / 120.0).unwrap());
    for (id, y) in boxes.into_iter().zip([435.0, 480.0, 530.0]) {
        assert_near(world.get(id).position().y, y, 0.5);
        assert_eq!(world.get(id).angle(), 0.0);
    }
}

#[test]
fn mass_and_inertia_match_their_closed_forms() {
    let measure = |shape: Shape| {
        let mut world = space();
        let id = world.add(Body::dynamic(shape).density(2.0));
        (world.get(id).mass(), world.get(id).inertia(), world.get(id).center_of_mass())
    };
    let (mass, inertia, _) = measure(Shape::rect(3.0, 1.0));
    assert_near(mass, 6.0, 1e-5);
    assert_near(inertia, 6.0 * 10.0 / 12.0, 1e-5);
    let (mass, inertia, _) = measure(Shape::capsule(2.0, 1.0));
    assert_near(mass, 2.0 * (4.0 + PI), 1e-4);
    assert_near(inertia, 2.0 * (4.0 * 8.0 / 12.0 + PI * (0.5 + 1.0 + 8.0 / (3.0 * PI))), 1e-4);
    let (mass, inertia, center) =
        measure(Shape::compound([Shape::ball(1.0), Shape::ball(1.0).placed([4.0, 0.0], 1.0)]));
    assert_near(mass, 4.0 * PI, 1e-4);
    assert_near(inertia, mass * 4.5, 1e-3);
    assert_near(center.distance(Vec2::new(2.0, 0.0)), 0.0, 1e-5);
    assert_near(measure(Shape::rect(2.0, 1.0).rounded(0.5)).0, 2.0 * (2.0 + 3.0 + 0.25 * PI), 1e-4);
}

#[test]
fn a_concave_cup_holds_a_ball() {
    let mut world = earth();
    world.add(floor());
    let outline =
        [[-2.0, 0.0], [2.0, 0.0], [2.0, 3.0], [1.5, 3.0], [1.5, 0.5], [-1.5, 0.5], [-1.5, 3.0], [-2.0, 3.0]];
    let cup = world.add(Body::dynamic(Shape::polygon(outline)).position([0.0, 0.5]));
    let ball = world.add(ball().position([0.3, 6.0]));
    world.run(4.0);
    assert_near(world.get(cup).position().y, 0.0, 0.01);
    assert_near(world.get(ball).position().y, 1.0, 0.01);
}

#[test]
fn a_conveyor_brings_a_box_to_its_speed() {
    let mut world = earth();
    world.add(floor().surface_speed(2.0));
    let block = world.add(unit_box().position([0.0, 0.5]));
    world.run(2.0);
    assert_within_percent(world.get(block).velocity().x, 2.0, 0.5);
}

#[test]
fn a_kinematic_body_pushes_on_its_way_to_a_target_and_stops() {
    let mut world = space();
    let paddle = world.add(Body::kinematic(Shape::rect(1.0, 4.0)));
    let ball = world.add(ball().position([1.5, 0.0]));
    world.body_mut(paddle).unwrap().move_to([3.0, 0.0], 0.0).unwrap();
    world.step(DT).unwrap();
    assert_near(world.get(ball).position().x, 4.0, 0.01);
    world.step(DT).unwrap();
    assert_eq!(
        (world.get(paddle).position(), world.get(paddle).velocity()),
        (Vec2::new(3.0, 0.0), Vec2::ZERO)
    );
}

#[test]
fn points_convert_both_ways_and_have_velocities() {
    let mut world = space();
    let shape = Shape::rect(2.0, 2.0).placed([1.0, 0.0], 0.0);
    let id = world.add(
        Body::dynamic(shape).position([5.0, 0.0]).angle(0.5 * PI).velocity([1.0, 0.0]).angular_velocity(2.0),
    );
    let body = world.get(id);
    let pairs = [
        (body.center_of_mass(), [5.0, 1.0]),
        (body.position(), [5.0, 0.0]),
        (body.point_to_world([2.0, 1.0]), [4.0, 2.0]),
        (body.point_to_local([4.0, 2.0]), [2.0, 1.0]),
        (body.vector_to_world([1.0, 0.0]), [0.0, 1.0]),
        (body.vector_to_local([0.0, 1.0]), [1.0, 0.0]),
        (body.velocity_at([5.0, 2.0]), [-1.0, 0.0]),
    ];
    pairs.into_iter().for_each(|(actual, expected)| assert_near(actual.distance(expected.into()), 0.0, 1e-5));
}

#[test]
fn filters_decide_who_collides() {
    let mut world = earth();
    world.add(floor().filter(Filter::new(1, u32::MAX)));
    world.add(Body::fixed(Shape::rect(9.0, 0.2)).position([0.0, 3.0]).filter(Filter::new(1 << 31, 2)));
    let caught = world.add(ball().position([0.0, 5.0]).filter(Filter::new(2, 1 << 31 | 1)));
    let passing = world.add(ball().position([0.0, 8.0]).filter(Filter::new(4, u32::MAX)));
    world.run(3.0);
    assert_near(world.get(caught).position().y, 3.6, 0.01);
    assert_near(world.get(passing).position().y, 0.5, 0.01);
}

#[test]
fn kind_shape_and_material_change_on_a_live_body() {
    let mut world = earth();
    world.add(floor());
    let id = world.add(Body::fixed(Shape::ball(0.5)).position([0.0, 3.0]).user_data(7));
    world.run(1.0);
    let mut body = world.body_mut(id).unwrap();
    body.set_kind(BodyKind::Dynamic).unwrap();
    body.set_shape(Shape::rect(2.0, 2.0)).unwrap();
    body.set_material(Material::DYNAMIC).unwrap();
    world.run(2.0);
    assert_near(world.get(id).position().y, 1.0, 0.01);
    assert_near(world.get(id).mass(), 4.0, 1e-4);
    assert_eq!(world.get(id).user_data(), 7);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_star_is_cut_into_convex_parts_of_the_same_area(radii in prop::collection::vec(0.2..3.0f32, 3..40)) {
        let direction = |index: usize| libm::sincosf(2.0 * PI * index as f32 / radii.len() as f32);
        let points: Vec<Vec2> = radii.iter().enumerate().map(|(index, &radius)| radius * Vec2::from(direction(index))).collect();
        let shoelace = |ring: &[Vec2]| 0.5 * (0..ring.len()).map(|i| ring[i].perp_dot(ring[(i + 1) % ring.len()])).sum::<f32>();
        let shape = Shape::polygon(points.iter().copied());
        prop_assert_eq!(shape.validate(), Ok(()));
        assert_within_percent(shape.parts().map(|part| shoelace(part.points())).sum(), -shoelace(&points), 0.01);
        for part in shape.parts() {
            let corner = |index: usize| part.points()[index % part.points().len()];
            prop_assert!((0..8).all(|i| (corner(i + 1) - corner(i)).perp_dot(corner(i + 2) - corner(i + 1)) > 0.0));
        }
    }
}
