//! Soft bodies, against geometry, statics and conservation laws.

use std::collections::BTreeMap;

use shingle::*;

const DT: f32 = 1.0 / 60.0;
const SQUARE: [[f32; 2]; 4] = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];

fn world(gravity: f32) -> World {
    World::new(Settings::default().gravity([0.0, -gravity]).sleeping(false)).unwrap()
}

/// A world with a floor whose top is at y = 0.
fn floored(gravity: f32) -> World {
    let mut world = world(gravity);
    world.spawn(Body::fixed(Shape::rect(200.0, 2.0)).position([0.0, -1.0])).unwrap();
    world
}

fn run(world: &mut World, steps: usize) {
    (0..steps).for_each(|_| world.step(DT).unwrap());
}

fn square(center: [f32; 2], spacing: f32) -> SoftBody {
    SoftBody::solid(SQUARE.map(|corner| Vec2::from(corner) + Vec2::from(center)), spacing)
}

fn ring(world: &World, id: SoftBodyId) -> Vec<Vec2> {
    world.soft_body(id).unwrap().outlines().remove(0).points
}

fn edges(ring: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    (0..ring.len()).map(|index| [ring[index], ring[(index + 1) % ring.len()]])
}

/// The area over that at rest.
fn fullness(world: &World, id: SoftBodyId) -> f32 {
    let soft = world.soft_body(id).unwrap();
    soft.area().unwrap() / soft.rest_area()
}

fn is_inside(ring: &[Vec2], point: Vec2) -> bool {
    let straddling = edges(ring).filter(|[a, b]| (a.y > point.y) != (b.y > point.y));
    straddling.filter(|[a, b]| point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)).count() % 2 == 1
}

fn cross([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> bool {
    (a.min(b).cmple(c.max(d)) & c.min(d).cmple(a.max(b))).all()
        && (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
        && (d - c).perp_dot(a - c) * (d - c).perp_dot(b - c) < 0.0
}

/// No skin crosses itself or another, and none is inside out.
#[track_caller]
fn assert_untangled(world: &World) {
    let mut all = Vec::new();
    for outline in world.soft_bodies().flat_map(|soft| soft.outlines()) {
        all.extend(edges(&outline.points).take(outline.points.len() - usize::from(!outline.closed)));
    }
    for (index, &edge) in all.iter().enumerate() {
        assert!(!all[..index].iter().any(|&other| cross(edge, other)), "{edge:?} at {} s", world.time());
    }
    assert!(world.soft_bodies().filter_map(|soft| soft.area()).all(|area| area > 0.0));
    assert_eq!(world.bodies_set_aside().count(), 0);
}

#[track_caller]
fn run_untangled(world: &mut World, steps: usize) {
    for _ in 0..steps {
        run(world, 1);
        assert_untangled(world);
    }
}

#[track_caller]
fn assert_near(found: f32, expected: f32, share: f32) {
    assert!((found - expected).abs() <= share * expected.abs(), "{found} is not {expected}");
}

fn momentum(world: &World) -> Vec2 {
    world.bodies().map(|body| body.velocity() * body.mass()).sum()
}

#[test]
fn a_blob_that_falls_on_a_corner_stays_whole_in_any_unit() {
    for (scale, offset) in
        [(1.0, 0.0), (1.0, 0.05), (1.0, 0.1), (1.0, 0.5), (128.0, 0.03), (1.0 / 128.0, 0.03)]
    {
        let mut world = world(10.0 * scale);
        let place = |x: f32, y: f32| Vec2::new(x, y) * scale;
        world.spawn(Body::fixed(Shape::rect(200.0 * scale, scale)).position(place(0.0, -4.5))).unwrap();
        let corner = [place(0.0, 0.0), place(-4.0, -4.0), place(4.0, -4.0)];
        world.spawn(Body::fixed(Shape::polygon(corner))).unwrap();
        let blob = world.spawn_soft_body(SoftBody::blob(place(offset, 6.0), scale, 32)).unwrap();
        for _ in 0..240 {
            run_untangled(&mut world, 1);
            assert!(!is_inside(&ring(&world, blob), place(0.0, -0.15)), "the corner is in the blob");
        }
        assert_near(fullness(&world, blob), 1.0, 0.03);
    }
}

#[test]
fn a_blob_squeezed_to_a_fifth_swells_back() {
    for speed in [0.5, 5.0] {
        let mut world = floored(10.0);
        let blob = world.spawn_soft_body(SoftBody::blob([0.0, 1.2], 1.0, 32)).unwrap();
        let press = Body::kinematic(Shape::rect(40.0, 2.0)).position([0.0, 3.5]).velocity([0.0, -speed]);
        let press = world.spawn(press).unwrap();
        // A fifth of its height, and then a fifth of its area.
        while fullness(&world, blob) > 0.2 || world.body(press).unwrap().position().y > 1.45 {
            run_untangled(&mut world, 1);
            assert!(world.body(press).unwrap().position().y > 1.1);
        }
        world.body_mut(press).unwrap().set_velocity(Vec2::ZERO).unwrap();
        run_untangled(&mut world, 60);
        assert!(fullness(&world, blob) < 0.25);
        world.remove(press).unwrap();
        run_untangled(&mut world, 180);
        assert_near(fullness(&world, blob), 1.0, 0.03);
    }
}

#[test]
fn soft_bodies_that_meet_never_interlock_and_keep_their_momentum() {
    for speed in [2.0, 10.0, 40.0, 200.0] {
        // At 200, which is 27 point radii a step, a blob can still crush a solid into a tangle.
        for (offset, solid) in [(0.0, false), (0.3, false), (1.1, false), (0.4, speed <= 40.0)] {
            let mut world = world(0.0);
            let other =
                if solid { square([3.0, offset], 0.2) } else { SoftBody::blob([3.0, offset], 1.0, 32) };
            let blob = SoftBody::blob([-0.37, 0.0], 1.0, 32).velocity([speed, 0.0]);
            let ids = [blob, other].map(|soft_body| world.spawn_soft_body(soft_body).unwrap());
            let before = momentum(&world);
            run_untangled(&mut world, 120);
            assert!(momentum(&world).distance(before) < 1e-3 * before.length());
            assert!(!ring(&world, ids[0]).iter().any(|&point| is_inside(&ring(&world, ids[1]), point)));
            ids.into_iter().for_each(|id| assert_near(fullness(&world, id), 1.0, 0.05));
        }
    }
}

#[test]
fn a_blob_keeps_its_area_under_a_load_and_at_any_inflation() {
    for inflation in [0.7, 1.0, 1.4] {
        let mut world = floored(10.0);
        for x in [-2.5, 2.5] {
            world.spawn(Body::fixed(Shape::rect(1.0, 20.0)).position([x, 0.0])).unwrap();
        }
        let blob = world
            .spawn_soft_body(SoftBody::blob([0.0, 1.4], 1.0, 32).inflation(inflation).mass(3.0))
            .unwrap();
        let load = Body::dynamic(Shape::rect(3.8, 0.5)).position([0.0, 3.2]).mass(15.0).lock_rotation(true);
        let load = world.spawn(load).unwrap();
        run_untangled(&mut world, 1400);
        assert!(world.body(load).unwrap().velocity().length() < 0.3, "the load still bounces");
        // The area of a regular 32-gon.
        assert_near(world.soft_body(blob).unwrap().area().unwrap(), 3.1214 * inflation, 0.05);
    }
}

#[test]
fn small_balls_do_not_slip_through_a_skin() {
    for (radius, speed) in [(0.01, 3.0), (0.01, 60.0), (0.05, 30.0)] {
        for soft_body in [SoftBody::blob(Vec2::ZERO, 1.0, 32), square([0.0; 2], 0.25)] {
            let (mut world, mut random) = (world(0.0), fastrand::Rng::with_seed(1));
            let id = world.spawn_soft_body(soft_body).unwrap();
            let balls = (0..200).map(|index| {
                let (sine, cosine) = libm::sincosf(index as f32);
                let place = Vec2::new(cosine, sine) * (1.7 + 0.01 * index as f32);
                let aim = Vec2::new(random.f32(), random.f32()) - 0.5;
                Body::dynamic(Shape::ball(radius)).position(place).velocity((aim - place).normalize() * speed)
            });
            let balls = world.spawn_all(balls).unwrap();
            for _ in 0..90 {
                run(&mut world, 1);
                let ring = ring(&world, id);
                assert!(!balls.iter().any(|&ball| is_inside(&ring, world.body(ball).unwrap().position())));
            }
        }
    }
}

#[test]
fn filters_let_bodies_through_a_skin() {
    let mut world = world(0.0);
    world.spawn_soft_body(SoftBody::blob(Vec2::ZERO, 1.0, 32).filter(Filter::new(2, 2))).unwrap();
    let ball =
        world.spawn(Body::dynamic(Shape::ball(0.1)).position([-3.0, 0.1]).velocity([6.0, 0.0])).unwrap();
    run(&mut world, 60);
    assert_eq!(world.body(ball).unwrap().velocity(), Vec2::new(6.0, 0.0));
}

#[test]
fn a_rope_hangs_as_a_catenary() {
    let mut world = world(10.0);
    let rope = SoftBody::rope([0.0, 0.0], [4.0, 0.0], 40).each_point(|point| point.linear_damping(2.0));
    let rope = world.spawn_soft_body(rope.pin([0.0, 0.0]).pin([4.0, 0.0])).unwrap();
    let end = world.soft_body(rope).unwrap().points().next_back().unwrap();
    for step in 1..=60 {
        world.body_mut(end).unwrap().set_position([4.0 - step as f32 / 60.0, 0.0]).unwrap();
        run(&mut world, 1);
    }
    run(&mut world, 400);
    let points = ring(&world, rope);
    let length: f32 = points.windows(2).map(|link| link[0].distance(link[1])).sum();
    assert_near(length, 4.0, 0.02);
    // Over a span of 3, the catenary of parameter a has the length 2a · sinh(1.5 / a).
    let mut parameters = (1000..2000).map(|thousandths| thousandths as f32 / 1000.0);
    let a = parameters.find(|a| 2.0 * a * libm::sinhf(1.5 / a) <= length).unwrap();
    for point in points {
        let expected = a * (libm::coshf((point.x - 1.5) / a) - libm::coshf(1.5 / a));
        let distance = (point.y - expected).abs() / libm::coshf((point.x - 1.5) / a);
        assert!(distance < 0.03, "{point} is {distance} off the curve");
    }
}

#[test]
fn a_rope_piles_up_on_itself() {
    let mut world = floored(10.0);
    for x in [-1.0, 1.0] {
        world.spawn(Body::fixed(Shape::rect(1.0, 40.0)).position([x, 0.0])).unwrap();
    }
    let rope = world.spawn_soft_body(SoftBody::rope([-0.2, 0.5], [0.2, 8.5], 80)).unwrap();
    run_untangled(&mut world, 300);
    // Packed with no gaps, a rope 0.1 thick would fill the shaft to 0.8.
    assert!((0.35..1.5).contains(&world.soft_body(rope).unwrap().center_of_mass().y));
}

#[test]
fn a_tied_rope_carries_a_weight_until_it_tears() {
    for (strength, holds) in [(60.0, true), (15.0, false)] {
        let mut world = world(10.0);
        let weight = Body::dynamic(Shape::ball(0.3)).position([0.0, -2.3]).mass(1.0).linear_damping(3.0);
        let weight = world.spawn(weight).unwrap();
        let rope = SoftBody::rope([0.0, 0.0], [0.0, -2.0], 9).mass(1.0).tear_force(strength);
        let rope = world.spawn_soft_body(rope.pin([0.0, 0.0]).tie([0.0, -2.0], weight)).unwrap();
        run(&mut world, 180);
        let rope = world.soft_body(rope).unwrap();
        assert_eq!((!rope.is_torn(), world.body(weight).unwrap().position().y > -2.35), (holds, holds));
        if holds {
            assert_near(world.joint(rope.links().next().unwrap()).unwrap().force().length(), 19.0, 0.02);
        }
    }
}

#[test]
fn a_long_rope_holds_a_hundred_times_its_mass_until_it_is_cut() {
    let mut world = world(10.0);
    let weight = world.spawn(Body::dynamic(Shape::ball(0.3)).position([4.3, 0.0]).mass(100.0)).unwrap();
    let rope = SoftBody::rope([0.0, 0.0], [4.0, 0.0], 100).mass(1.0).pin([0.0, 0.0]).tie([4.0, 0.0], weight);
    world.spawn_soft_body(rope).unwrap();
    let reach = |world: &World| world.body(weight).unwrap().position().length();
    for _ in 0..180 {
        run(&mut world, 1);
        assert!(reach(&world) < 4.3 * 1.01);
    }
    assert!(world.cut_soft_bodies([-9.0, -0.5], [9.0, -0.5]).unwrap() > 0);
    run(&mut world, 120);
    assert!(reach(&world) > 10.0);
}

#[test]
fn a_solid_of_any_fineness_comes_to_rest() {
    for spacing in [0.5, 0.2, 0.08] {
        let mut world = floored(10.0);
        let id = world.spawn_soft_body(square([0.0, 1.5], spacing)).unwrap();
        run(&mut world, 480);
        assert!(world.bodies().all(|point| point.velocity().length() < 0.02), "at spacing {spacing}");
        assert_near(fullness(&world, id), 1.0, 0.1);
    }
}

#[test]
fn a_cloth_hangs_from_its_pins_and_falls_where_it_is_cut() {
    let mut world = world(10.0);
    let cloth =
        (0..12).fold(SoftBody::cloth([0.0; 2], [12, 9], 0.2), |cloth, x| cloth.pin([0.2 * x as f32, 1.6]));
    let cloth = world.spawn_soft_body(cloth).unwrap();
    assert_eq!((world.len(), world.joint_count()), (12 * 9, 11 * 9 + 12 * 8));
    run(&mut world, 120);
    assert_near(world.soft_body(cloth).unwrap().area().unwrap(), 2.2 * 1.6, 0.01);
    assert_eq!(world.cut_soft_bodies([-1.0, 0.7], [5.0, 0.7]), Ok(12));
    run(&mut world, 60);
    assert_eq!(world.bodies().filter(|point| point.position().y < -4.0).count(), 12 * 4);
    let outlines = world.soft_body(cloth).unwrap().outlines();
    assert_eq!(
        outlines.iter().map(|run| (run.points.len(), run.closed)).collect::<Vec<_>>(),
        [(20, false), (18, false)]
    );
}

#[test]
fn a_solid_fills_any_outline_and_springs_back_to_it() {
    let polar = |count: usize, inner: f32| -> Vec<Vec2> {
        let point = |index: usize| {
            let (sine, cosine) = libm::sincosf(std::f32::consts::TAU * index as f32 / count as f32);
            Vec2::new(cosine, sine) * [1.5, inner][index % 2]
        };
        (0..count).map(point).collect()
    };
    let fork = [
        [-1.5, -1.0],
        [-1.5, 1.0],
        [-0.2, 1.0],
        [-0.2, 0.0],
        [0.2, 0.0],
        [0.2, 1.0],
        [1.5, 1.0],
        [1.5, -1.0],
    ];
    let bar = [[-1.5, 0.0], [1.5, 0.0], [1.5, 0.3], [-1.5, 0.3]];
    for outline in [
        polar(10, 0.8),
        polar(200, 1.5),
        polar(3, 1.5),
        fork.map(Vec2::from).into(),
        bar.map(Vec2::from).into(),
    ] {
        for spacing in [0.17, 0.2, 0.26] {
            let (mut world, area) = (world(0.0), Shape::polygon(outline.clone()).area());
            let id = world
                .spawn_soft_body(SoftBody::solid(outline.clone(), spacing).velocity([0.0, -6.0]))
                .unwrap();
            assert_near(world.soft_body(id).unwrap().rest_area(), area, 0.01);
            for [from, to] in world.joints().map(|link| link.anchors()) {
                let nudged = [1e-2, -1e-2].map(|side| from.midpoint(to) + (to - from).perp() * side);
                assert!(nudged.iter().any(|&point| is_inside(&outline, point)));
            }
            let before = ring(&world, id);
            let floor =
                world.spawn(Body::fixed(Shape::rect(20.0, 1.0)).position([0.0, -2.5]).angle(0.2)).unwrap();
            run_untangled(&mut world, 45);
            world.remove(floor).unwrap();
            run(&mut world, 240);
            let after = ring(&world, id);
            for (a, b) in (0..before.len()).map(|a| (a, (a + before.len() / 3) % before.len())) {
                let change = after[a].distance(after[b]) - before[a].distance(before[b]);
                assert!(change.abs() < 0.05, "{change} at spacing {spacing} with {} corners", outline.len());
            }
        }
    }
}

#[test]
fn an_elastic_rope_sags_as_its_frequency_says() {
    let mut world = world(10.0);
    let rope = SoftBody::rope([0.0, 0.0], [0.0, -4.0], 20).frequency(1.0).damping_ratio(1.0).pin([0.0, 0.0]);
    let rope = world.spawn_soft_body(rope).unwrap();
    run(&mut world, 300);
    // A hanging bar stretches by g / (2 · (4 f)²).
    assert_near(-4.0 - ring(&world, rope)[20].y, 10.0 / 32.0, 0.02);
}

#[test]
fn a_soft_body_copes_with_losing_its_points() {
    let mut world = floored(10.0);
    let [blob, solid] = [SoftBody::blob([0.0, 1.2], 1.0, 32), square([9.0, 1.2], 0.3)]
        .map(|soft| world.spawn_soft_body(soft).unwrap());
    let points: Vec<BodyId> = world.soft_body(blob).unwrap().points().collect();
    assert_eq!(world.soft_body_of(points[3]), Some(blob));
    world.body_mut(points[20]).unwrap().set_enabled(false);
    run(&mut world, 2);
    world.body_mut(points[20]).unwrap().set_enabled(true);
    world.remove(points[8]).unwrap();
    run(&mut world, 240);
    let burst = world.soft_body(blob).unwrap();
    assert!(burst.is_torn() && burst.area().is_none() && burst.center_of_mass().y < 0.4);
    assert_eq!(ring(&world, blob).len(), 31);

    world.remove_all(points.into_iter().filter(|&point| world.contains(point)).collect::<Vec<_>>()).unwrap();
    assert_eq!(world.soft_bodies().map(|soft| soft.id()).collect::<Vec<_>>(), [solid]);
    world.remove_soft_body(solid).unwrap();
    run(&mut world, 1);
    assert_eq!((world.len(), world.joint_count()), (1, 0));
    assert_eq!(world.remove_soft_body(solid), Err(Error::StaleHandle("soft body")));
}

#[test]
fn soft_bodies_fall_asleep_and_wake_whole() {
    let mut world = floored(10.0);
    world.set_sleeping(true);
    let ids = [SoftBody::blob([0.0, 1.5], 1.0, 32), square([9.0, 1.5], 0.25)]
        .map(|soft| world.spawn_soft_body(soft).unwrap());
    // With no drag, a blob rocks from point to point for minutes.
    for id in world.columns().id.to_vec() {
        world.body_mut(id).unwrap().set_linear_damping(1.0).unwrap();
    }
    run(&mut world, 900);
    assert_eq!(world.columns().awake, 0);
    let ball = |x: f32| Body::dynamic(Shape::ball(0.02)).position([x, 4.0]).velocity([0.0, -50.0]);
    let balls = world.spawn_all([ball(0.1), ball(9.1)]).unwrap();
    run_untangled(&mut world, 30);
    for (id, ball) in ids.into_iter().zip(balls) {
        assert!(!is_inside(&ring(&world, id), world.body(ball).unwrap().position()));
        assert_near(fullness(&world, id), 1.0, 0.05);
    }
}

#[test]
fn bad_values_are_refused_by_name_and_change_nothing() {
    let (mut world, blob) = (world(0.0), || SoftBody::blob(Vec2::ZERO, 1.0, 32));
    let bad = [
        (SoftBody::blob(Vec2::NAN, 1.0, 32), "blob centre"),
        (SoftBody::blob(Vec2::ZERO, 1.0, 2), "blob points"),
        (SoftBody::blob([1e9, 0.0], 1.0, 32), "spacing"),
        (SoftBody::rope(Vec2::X, Vec2::X, 5), "rope length"),
        (SoftBody::rope(Vec2::X, Vec2::Y, usize::MAX), "too many points"),
        (SoftBody::cloth(Vec2::X, [usize::MAX; 2], 1.0), "too many points"),
        (SoftBody::solid(SQUARE, 1e-6), "too many points"),
        (SoftBody::solid(SQUARE, 50.0), "spacing"),
        (SoftBody::solid([[0.0, 0.0], [1.0, 1.0], [1.0, 0.0], [0.0, 1.0]], 0.1), "crosses itself"),
        (SoftBody::solid(std::iter::repeat(Vec2::X), 0.1), "too many"),
        (SoftBody::solid(SQUARE, 0.5).inflation(2.0), "only a blob"),
        (blob().density(0.0), "density"),
        (blob().frequency(-1.0), "frequency"),
        (blob().friction(f32::NAN), "friction"),
        (blob().point_radius(1.0), "point radius"),
        (blob().tear_force(-1.0), "tear force"),
        (blob().pin(Vec2::NAN), "pin"),
        (blob().tie(Vec2::X, BodyId::default()), "stale handle"),
    ];
    for (soft_body, name) in bad {
        let error = world.spawn_soft_body(soft_body).unwrap_err().to_string();
        assert!(error.contains(name), "{error}");
    }
    assert_eq!((world.len(), world.joint_count(), world.soft_bodies().count()), (0, 0, 0));
}

#[test]
fn the_jelly_scene_stays_untangled_and_comes_to_rest() {
    let mut world = scenes::find("jelly").unwrap().scene(2500).unwrap().build().unwrap();
    for _ in 0..30 {
        run(&mut world, 30);
        assert_untangled(&world);
    }
    let speeds = world.bodies().map(|body| body.velocity().length_squared());
    assert!((speeds.sum::<f32>() / world.len() as f32).sqrt() < 0.1);
    for soft in world.soft_bodies().filter(|soft| soft.kind() == SoftKind::Blob) {
        assert_near(fullness(&world, soft.id()), 1.0, 0.1);
    }
}

#[test]
fn threads_do_not_change_the_bits() {
    let scene = scenes::find("jelly").unwrap().scene(6000).unwrap();
    let hashes = [1, 3].map(|threads| {
        let mut world = scene.build().unwrap();
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| run(&mut world, 100));
        world.state_hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn a_light_blob_floats_and_keeps_the_water_out() {
    let mut world = world(10.0);
    world.set_bounds(Some(Bounds::new([0.0, 0.0], [4.0, 6.0]))).unwrap();
    world.spawn_all(Fluid::WATER.block([0.0, 0.0], [40, 15], 0.1)).unwrap();
    let blob = SoftBody::blob([2.0, 2.2], 0.5, 32).mass(0.4 * Fluid::WATER.density * 0.785);
    let blob = world.spawn_soft_body(blob).unwrap();
    run(&mut world, 360);

    // It displaces its weight, which raises the level to 1.58. Its centre is a little above that.
    let height = world.soft_body(blob).unwrap().center_of_mass().y;
    assert!((1.5..1.9).contains(&height), "{height}");
    let ring = ring(&world, blob);
    assert_eq!(world.particles().filter(|particle| is_inside(&ring, particle.position)).count(), 0);
    assert!(fullness(&world, blob) > 0.9);
}

type Copies = (BTreeMap<BodyId, BodyId>, BTreeMap<JointId, JointId>);

/// Copies the points of a soft body, and the joints between them.
fn copy_parts(from: &World, soft: SoftBodyRef, into: &mut World) -> Copies {
    let copy_point = |id| (id, into.spawn(from.body(id).unwrap().to_body()).unwrap());
    let points: BTreeMap<_, _> = soft.points().map(copy_point).collect();
    let copy_joint = |id| {
        let joint = from.joint(id).unwrap();
        let (first, second) = joint.bodies();
        (id, into.join(points[&first], points[&second.unwrap()], *joint.joint()).unwrap())
    };
    let joints = soft.links().chain(soft.stays()).map(copy_joint).collect();
    (points, joints)
}

fn copy_soft(soft: SoftBodyRef, (points, joints): &Copies, into: &mut World) -> Result<SoftBodyId, Error> {
    into.copy_soft_body(soft, |id| points.get(&id).copied(), |id| joints.get(&id).copied())
}

#[test]
fn a_copy_in_another_world_behaves_as_its_original() {
    let rope = SoftBody::rope([0.0, 6.0], [4.0, 6.0], 20).pin([0.0, 6.0]);
    for soft in [rope, SoftBody::blob([0.0, 2.0], 1.0, 20).inflation(1.2).user_data(7)] {
        let (mut first, mut second) = (floored(10.0), floored(10.0));
        // Handles then differ between the worlds.
        second.spawn(Body::fixed(Shape::ball(1.0)).position([50.0, 50.0])).unwrap();
        let id = first.spawn_soft_body(soft).unwrap();
        let copies = copy_parts(&first, first.soft_body(id).unwrap(), &mut second);
        let copy = copy_soft(first.soft_body(id).unwrap(), &copies, &mut second).unwrap();
        let facts = |soft: SoftBodyRef| {
            (soft.kind(), soft.rest_area(), soft.user_data(), soft.is_torn(), soft.stays().count())
        };
        for world in [&mut first, &mut second] {
            run(world, 45);
        }

        assert_eq!(facts(second.soft_body(copy).unwrap()), facts(first.soft_body(id).unwrap()));
        let gaps = ring(&first, id).into_iter().zip(ring(&second, copy)).map(|(a, b)| a.distance(b));
        let widest = gaps.reduce(f32::max).unwrap();
        assert!(widest < 0.01, "{widest}");
    }
}

#[test]
fn a_copy_needs_points_of_its_own_and_is_torn_where_a_link_is_missing() {
    let (mut first, mut second) = (world(0.0), world(0.0));
    let id = first.spawn_soft_body(SoftBody::blob([0.0, 0.0], 1.0, 12)).unwrap();
    let blob = first.soft_body(id).unwrap();
    let is_refused =
        |copy: Result<_, Error>| copy.is_err_and(|it| it.to_string().contains("points of its own"));
    assert!(is_refused(copy_soft(blob, &Copies::default(), &mut second)));

    let mut copies = copy_parts(&first, blob, &mut second);
    copies.1.pop_first();
    let copy = copy_soft(blob, &copies, &mut second).unwrap();
    assert!(second.soft_body(copy).unwrap().is_torn());
    assert!(is_refused(copy_soft(blob, &copies, &mut second)));
    assert_eq!(second.soft_bodies().count(), 1);
}
