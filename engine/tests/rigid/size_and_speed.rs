//! Small, thin and fast bodies, with no setting.

use std::f32::consts::PI;

use fastrand::Rng;
use shingle::{Fill, Region, Sink, SoftBody};

use super::*;

fn disc(radius: f32) -> Body {
    Body::dynamic(Shape::ball(radius))
}

#[test]
fn sand_of_two_pixels_keeps_its_height() {
    let (mut world, mut random) = (bin([200.0, 600.0], 980.0), Rng::with_seed(1));
    let grains = (0..4000).map(|index| {
        let site = Vec2::new((index % 45) as f32 + 0.25 * (index / 45 % 2) as f32, (index / 45) as f32);
        disc(1.6 + 0.4 * random.f32()).position(Vec2::new(3.0, 100.0) + site * 4.35)
    });
    world.spawn_all(grains).unwrap();
    for _ in 0..300 {
        world.step(DT).unwrap();
        assert_below(world.stats().mean_overlap, 0.1);
    }
    let area: f32 = world.moving().map(|grain| grain.shape().area()).sum();
    assert_below(area / (200.0 * 2.0 * world.mean_height()), 0.86);
    assert_below(world.stats().mean_overlap, world.tolerance());
    assert_eq!(world.stats().shortfall, None);
}

#[test]
fn no_pair_that_meets_head_on_passes() {
    let shapes = [Shape::ball(2.0), Shape::ball(0.01), Shape::rect(0.2, 4.0)];
    for (shape, speed) in shapes.iter().flat_map(|shape| [60.0, 480.0, 9000.0].map(|speed| (shape, speed))) {
        // All at once, so that they are too many to be swept one by one.
        let mut world = space();
        let mut pair = |index: usize| {
            let (x, y) = (2.5 + speed * DT * index as f32 / 200.0, 10.0 * index as f32);
            let body = Body::dynamic(shape.clone());
            [-1.0, 1.0]
                .map(|side| world.add(body.clone().position([side * x, y]).velocity([-side * speed, 0.0])))
        };
        let pairs: Vec<_> = (0..200).map(&mut pair).collect();
        world.run(0.2);
        let passed = pairs
            .iter()
            .filter(|[left, right]| world.get(*left).position().x > world.get(*right).position().x);
        assert_eq!(passed.count(), 0, "at {speed}");
    }
}

#[test]
fn planks_heap_up_as_high_as_their_area_demands() {
    for thickness in [0.1, 0.03] {
        let (mut world, mut random) = (bin([10.0, 60.0], 10.0), Rng::with_seed(1));
        let planks = (0..400).map(|index| {
            let site = Vec2::new((index % 9) as f32, (index / 9) as f32) * 1.08 + 0.65;
            Body::dynamic(Shape::rect(1.0, thickness)).position(site).angle(PI * random.f32())
        });
        world.spawn_all(planks).unwrap();
        world.run(6.0);
        assert!(world.mean_height() >= 20.0 * thickness, "{}", world.mean_height());
        assert_below(world.stats().mean_overlap, 0.02);
        assert_eq!(world.stats().crowded, 0);
    }
}

#[test]
fn a_bullet_passes_none_of_a_row_in_either_direction() {
    for (is_bullet, restitution) in [(true, 0.0), (false, 0.0), (false, 1.0)] {
        let row_after = |side: f32| {
            let (mut world, ball) = (space(), disc(0.1).restitution(restitution));
            let mut ids = vec![world.add(ball.clone().velocity([side * 500.0, 0.0]).bullet(is_bullet))];
            ids.extend(
                (0..30)
                    .map(|index| world.add(ball.clone().position([side * (1.0 + 0.25 * index as f32), 0.0]))),
            );
            world.run(0.1);
            ids.iter().map(|&id| side * world.get(id).position().x).collect::<Vec<_>>()
        };
        let (right, left) = (row_after(1.0), row_after(-1.0));
        assert!(right.is_sorted() && left.is_sorted(), "{right:?} {left:?}");
        right.iter().zip(left).for_each(|(&right, left)| assert_within_percent(left, right, 2.0));
    }
}

#[test]
fn a_dense_gas_keeps_its_energy() {
    let (mut world, mut random) = (bin([39.0, 39.0], 0.0), Rng::with_seed(1));
    let balls = (0..900).map(|index| {
        let site = (Vec2::new((index % 30) as f32, (index / 30) as f32) + 0.5) * 1.3;
        let velocity = direction(2.0 * PI * random.f32()) * 30.0;
        ball().position(site).velocity(velocity).restitution(1.0).friction(0.0)
    });
    world.spawn_all(balls).unwrap();
    let before = world.energy();
    world.run(10.0);
    assert_within_percent(world.energy(), before, 1.0);
}

#[test]
fn a_deep_pile_meets_the_tolerance() {
    let mut world = scene("deep", 3000).build().unwrap();
    world.run(18.0);
    assert_below(world.stats().mean_overlap, world.tolerance());
}

#[test]
fn a_wall_just_past_a_seam_stops_a_ball() {
    for (speed, inside, start) in [60.0, 600.0].into_iter().flat_map(|speed| {
        [0.3, 0.05].into_iter().flat_map(move |inside| (0..50).map(move |start| (speed, inside, start)))
    }) {
        let mut world = space();
        world.set_bounds(Some(Bounds::new([0.0; 2], [20.0; 2]).wrapping(true, true))).unwrap();
        world.add(Body::fixed(Shape::rect(0.1, 10.0)).position([inside, 10.0]));
        let ball = world.add(disc(0.1).position([12.0 + 0.15 * start as f32, 10.0]).velocity([speed, 0.0]));
        world.run(0.5);
        let stop = world.get(ball).position().x;
        assert_near((stop + 10.0) % 20.0 - 10.0, inside - 0.15, 0.02);
    }
}

#[test]
fn fast_soft_bodies_never_interlock() {
    let is_inside = |point: Vec2, outline: &[Vec2]| {
        let edges = outline.iter().zip(outline.iter().cycle().skip(1));
        let crosses = |(a, b): &(&Vec2, &Vec2)| {
            (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
        };
        edges.filter(crosses).count() % 2 == 1
    };
    for (is_cloth, offset) in [false, true].into_iter().flat_map(|it| [0.0, 0.3, 0.9, 1.5].map(|y| (it, y))) {
        let mut world = space();
        let blob = SoftBody::blob([-3.0, offset], 1.0, 24).velocity([30.0, 0.0]);
        let other = if is_cloth {
            SoftBody::cloth([2.0, -1.5], [10, 15], 0.2)
        } else {
            SoftBody::blob([3.0, 0.0], 1.0, 24)
        };
        let ids = [blob, other.velocity([-30.0, 0.0])].map(|soft| world.spawn_soft_body(soft).unwrap());
        for _ in 0..90 {
            world.step(DT).unwrap();
            let [blob, other] = ids.map(|id| {
                let points = world.soft_body(id).unwrap().points();
                points.map(|point| world.get(point).position()).collect::<Vec<_>>()
            });
            assert!(!other.iter().any(|&point| is_inside(point, &blob)), "at an offset of {offset}");
        }
    }
}

/// The area of bed that leaves a flat silo in a second, by an opening of so many diameters.
fn discharge(opening: f32) -> f32 {
    const DIAMETER: f32 = 0.1;
    let (gap, width) = (opening * DIAMETER, (opening + 30.0) * DIAMETER);
    let mut world = earth();
    for side in [-1.0, 1.0] {
        let wall = Shape::segment([side * 0.5 * width, 0.0], [side * 0.5 * width, 12.0]);
        let ledge = Shape::segment([side * 0.5 * gap, 0.0], [side * 0.5 * width, 0.0]);
        world.spawn_all([wall, ledge].map(|shape| Body::fixed(shape).friction(0.5))).unwrap();
    }
    let plug = world.add(Body::fixed(Shape::segment([-0.5 * gap, 0.0], [0.5 * gap, 0.0])));
    let hopper = Region::rect([-0.5 * width + 0.01, 0.01], [0.5 * width - 0.01, 11.0]);
    world.fill(Fill::new(hopper, disc(0.05).friction(0.5)).radii(0.045, 0.055)).unwrap();
    world.add_sink(Sink::new(Region::rect([-20.0, -5.0], [20.0, -0.3]))).unwrap();
    world.run(1.5);
    let area = |world: &World| world.moving().map(|grain| grain.shape().area()).sum::<f32>();
    let packing = area(&world) / (2.0 * world.mean_height() * width);
    world.remove(plug).unwrap();
    world.run(0.7);
    let (before, seconds) = (area(&world), 24.0 / opening);
    world.run(seconds);
    (before - area(&world)) / packing / seconds
}

/// C and k are those of Staron, Lagrée and Popinet, arXiv:1306.6279.
#[test]
fn a_silo_of_small_grains_follows_beverloos_law() {
    for opening in [8.0_f32, 16.0, 24.0] {
        let width = (opening - 2.17) * 0.1;
        let (found, expected) = (discharge(opening), 1.22 * (10.0 * width).sqrt() * width);
        assert_within_percent(found, expected, 10.0);
    }
}
