//! The character is a capsule 1.8 tall, of radius 0.3, with a slope limit of 45°, steps of 0.3 and a snap of 0.2.

use std::f32::consts::FRAC_PI_2;

use super::*;

struct Game {
    world: World,
    hero: Character,
    dt: f32,
}

fn capsule() -> Shape {
    Shape::capsule(1.2, 0.3).placed([0.0, 0.0], FRAC_PI_2)
}

fn outlines() -> [Shape; 2] {
    [capsule(), Shape::rect(0.6, 1.8)]
}

impl Game {
    fn new(bodies: impl IntoIterator<Item = Body>, feet: [f32; 2]) -> Self {
        Self::of(capsule(), bodies, feet)
    }

    fn of(shape: Shape, bodies: impl IntoIterator<Item = Body>, [x, y]: [f32; 2]) -> Self {
        let mut world = earth();
        world.spawn_all(bodies).unwrap();
        let body = world.add(Body::character(shape).mass(80.0).position([x, y + 0.9]));
        Self { world, hero: Character::new(body).up([0.0, 1.0]).step_height(0.3).snap(0.2), dt: DT }
    }

    fn feet(&self) -> Vec2 {
        self.world.get(self.hero.body()).position() - Vec2::Y * 0.9
    }

    /// One step at a speed along x, with a jump if that is given.
    fn tick(&mut self, speed: f32, jump: Option<f32>) {
        let falling = self.hero.velocity(&self.world).unwrap().y - 10.0 * self.dt;
        self.hero.move_and_slide(&mut self.world, [speed, jump.unwrap_or(falling)], self.dt).unwrap();
        self.world.step(self.dt).unwrap();
    }

    fn walk(&mut self, speed: f32, seconds: f32) {
        self.watch(speed, seconds, |_| ());
    }

    fn watch(&mut self, speed: f32, seconds: f32, mut check: impl FnMut(&mut Self)) {
        for _ in 0..(seconds / self.dt).round() as usize {
            self.tick(speed, None);
            check(self);
        }
    }

    #[track_caller]
    fn assert_grounded(&mut self) {
        assert!(self.hero.is_grounded(), "in the air at {}", self.feet());
    }
}

/// A ramp up from the origin, built in three ways.
fn ramps(degrees: f32) -> [Body; 3] {
    let along = direction(degrees);
    let tile = |index: usize| {
        let [low, high] = [index, index + 1].map(|it| along * 0.2 * it as f32);
        Shape::polygon([low, Vec2::new(30.0, low.y), Vec2::new(30.0, high.y), high])
    };
    [
        Shape::triangle([0.0, 0.0], [20.0 * along.x, 0.0], 20.0 * along),
        Shape::chain((0..100).map(|point| along * 0.2 * point as f32)),
        Shape::compound((0..100).map(tile)),
    ]
    .map(Body::fixed)
}

#[test]
fn it_climbs_only_slopes_within_its_limit() {
    for (degrees, shape) in
        [30.0, 44.0, 46.0, 80.0].into_iter().flat_map(|it| outlines().map(|shape| (it, shape)))
    {
        for ramp in ramps(degrees) {
            let mut game = Game::of(shape.clone(), [floor(), ramp], [-2.0, 0.0]);
            game.watch(3.0, 3.0, Game::assert_grounded);
            if degrees < 45.0 {
                assert_near(game.feet().y, 7.2 * direction(degrees).y, 0.3);
            } else {
                assert_near(game.feet().y, 0.0, 0.01);
            }
        }
    }
}

#[test]
fn it_stands_still_on_a_slope_and_sleeps() {
    let [ramp, ..] = ramps(30.0);
    let mut game = Game::new([floor(), ramp], [-1.0, 0.0]);
    game.walk(3.0, 2.0);
    let start = game.feet();
    game.watch(0.0, 10.0, Game::assert_grounded);
    assert_at(game.feet(), start, 1e-3);
    assert!(game.world.get(game.hero.body()).is_asleep());
}

#[test]
fn it_slides_down_what_is_too_steep() {
    let [ramp, ..] = ramps(60.0);
    let mut game = Game::new([floor(), ramp], [2.0, 3.8]);
    game.watch(0.0, 0.5, |game| assert!(!game.hero.is_grounded()));
    game.walk(0.0, 1.0);
    game.assert_grounded();
    assert_near(game.feet().y, 0.0, 0.01);
}

#[test]
fn it_mounts_only_steps_within_its_height() {
    for (height, speed) in [(0.25, 0.2), (0.25, 3.0), (0.35, 0.2), (0.35, 3.0)] {
        for (rate, shape) in
            [30.0, 60.0, 240.0].into_iter().flat_map(|it| outlines().map(|shape| (it, shape)))
        {
            let mut game = Game::of(shape, [floor(), block([0.0, 0.0], [20.0, height])], [-0.51, 0.0]);
            game.dt = 1.0 / rate;
            game.watch(speed, 1.5 / speed, Game::assert_grounded);
            let expected = if height < 0.3 { [0.99, height] } else { [-0.3, 0.0] };
            assert_near(game.feet().y, expected[1], 0.005);
            assert_near(game.feet().x, expected[0], 0.1);
        }
    }
}

#[test]
fn it_takes_a_narrow_flight_of_stairs_up_and_down() {
    let corner = |index: usize| Vec2::new(0.22 * (index / 2) as f32, 0.18 * index.div_ceil(2) as f32);
    let chain = vec![Body::fixed(Shape::chain((0..20).map(corner).chain([Vec2::new(9.0, 1.8)])))];
    let slabs = (0..10).map(|step| block(corner(2 * step), [9.0, 0.18 * (step + 1) as f32])).collect();
    for (stairs, speed) in [chain, slabs].into_iter().flat_map(|it: Vec<Body>| [(it.clone(), 0.5), (it, 3.0)])
    {
        let mut game = Game::new(stairs.into_iter().chain([floor()]), [-1.0, 0.0]);
        game.watch(speed, 5.0 / speed, Game::assert_grounded);
        assert_near(game.feet().y, 1.8, 0.005);
        game.watch(-speed, 6.0 / speed, Game::assert_grounded);
        assert_near(game.feet().y, 0.0, 0.005);
    }
}

#[test]
fn it_keeps_to_the_ground_downhill_and_falls_freely() {
    let foot = direction(-30.0) * 8.0;
    let hill = || [Body::fixed(Shape::chain([Vec2::X * -9.0, Vec2::ZERO, foot, foot + Vec2::X * 20.0]))];
    for shape in outlines() {
        let mut game = Game::of(shape, hill(), [-3.0, 0.0]);
        game.watch(6.0, 3.0, Game::assert_grounded);
        assert_at(game.feet(), [foot.x + 7.0, foot.y], 0.4);
    }

    let rest = 0.5 * foot + Vec2::Y * (0.3 / direction(30.0).x - 0.3);
    let (mut game, mut steps) = (Game::new(hill(), [rest.x, rest.y + 1.25]), 0);
    game.watch(0.0, 1.0, |game| steps += usize::from(!game.hero.is_grounded()));
    assert_near((steps + 1) as f32 * DT, 0.5, 1.01 * DT);
    assert_at(game.feet(), rest, 0.005);
}

#[test]
fn it_falls_off_a_cliff_and_does_not_hang_on_its_edge() {
    let mut game = Game::new([block([-9.0, -5.0], [0.0, 0.0])], [-1.0, 0.0]);
    game.walk(0.5, 2.55);
    game.walk(0.0, 1.0);
    assert!(game.feet().y < -1.0, "{}", game.feet());
}

#[test]
fn it_rides_a_lift_that_has_a_velocity_or_a_target() {
    for has_target in [false, true] {
        let mut game = Game::new([], [0.0, 0.0]);
        let lift = game.world.add(Body::kinematic(Shape::rect(3.0, 0.2).placed([0.0, -0.1], 0.0)));
        game.tick(0.0, None);
        for step in 1..=600 {
            let (height, now) = (1.0 - libm::cosf(2.0 * step as f32 * DT), game.world.get(lift).position().y);
            let mut lift = game.world.edit(lift);
            if has_target {
                lift.move_to([0.0, height], 0.0)
            } else {
                lift.set_velocity([0.0, (height - now) / DT])
            }
            .unwrap();
            game.tick(0.0, None);
            game.assert_grounded();
            assert_at(game.feet(), [0.0, height], 0.01);
        }
    }
}

#[test]
fn platforms_and_belts_carry_it_and_walls_do_not() {
    let platform = Body::kinematic(Shape::rect(3.0, 1.0)).position([0.0, -0.5]).velocity([2.0, 0.0]);
    for ground in [platform, floor().surface_speed(2.0)] {
        let mut game = Game::new([ground], [0.0, 0.0]);
        game.watch(0.0, 10.0, Game::assert_grounded);
        assert_at(game.feet(), [20.0, 0.0], 0.05);
    }

    let wall =
        Body::kinematic(Shape::rect(1.0, 40.0)).position([1.0, -10.0]).velocity([0.0, 1.0]).friction(1.0);
    let mut game = Game::new([floor(), wall], [0.0, 0.0]);
    game.watch(3.0, 3.0, Game::assert_grounded);
    assert_at(game.feet(), [0.2, 0.0], 0.01);
}

#[test]
fn a_jump_keeps_the_speed_of_the_platform_and_a_ceiling_ends_it() {
    let lift = Body::kinematic(Shape::rect(3.0, 1.0)).position([0.0, -0.5]).velocity([2.0, 1.0]);
    let mut game = Game::new([lift], [0.0, 0.0]);
    game.walk(0.0, 0.5);
    game.tick(0.0, Some(5.0));
    assert_at(game.hero.velocity(&game.world).unwrap(), [2.0, 6.0], 1e-3);

    let (mut game, mut highest) = (Game::new([floor(), block([-2.0, 2.3], [2.0, 3.0])], [0.0, 0.0]), 0.0_f32);
    game.tick(0.0, Some(8.0));
    game.watch(0.0, 0.45, |game| highest = highest.max(game.feet().y));
    assert_near(highest, 0.5, 0.01);
    game.assert_grounded();
}

#[test]
fn a_moving_wall_pushes_it() {
    let wall = Body::kinematic(Shape::rect(0.2, 4.0)).position([-1.0, 2.0]).velocity([4.0, 0.0]);
    let mut game = Game::new([floor(), wall], [0.0, 0.0]);
    game.watch(0.0, 1.0, Game::assert_grounded);
    assert_at(game.feet(), [3.4, 0.0], 0.01);
}

#[test]
fn seen_from_above_it_stops_in_a_wedge_and_backs_out() {
    for (degrees, heading) in [30.0, 90.0, 120.0].into_iter().flat_map(|it| [(it, 0.0), (it, 10.0)]) {
        let mut world = space();
        let [left, right] = [1.0, -1.0].map(|side| -20.0 * direction(0.5 * degrees * side));
        let wedge = world.add(Body::fixed(Shape::chain([left, Vec2::ZERO, right])));
        let mut hero = Character::new(world.add(Body::character(Shape::ball(0.3)).position([-4.0, 0.2])));
        let mut drive = |velocity: Vec2| {
            hero.move_and_slide(&mut world, velocity, DT).unwrap();
            world.run(DT);
            (world.get(hero.body()).position(), hero.touches().iter().filter(|it| it.body == wedge).count())
        };
        let path: Vec<_> = (0..240).map(|_| drive(3.0 * direction(heading))).collect();
        let (rest, touches) = path[180];
        assert_at(rest, [-0.3 / direction(0.5 * degrees).y, 0.0], 0.007);
        assert!(path[180..].iter().all(|it| it.0 == rest) && touches == 2, "{:?}", &path[180..]);
        assert_at(drive(Vec2::X * -3.0).0, rest - Vec2::X * 0.05, 1e-5);
    }
}

#[test]
fn it_slides_along_tiles_without_a_bump() {
    for shape in [Shape::ball(0.3), Shape::rect(0.6, 0.6)] {
        let mut world = space();
        world
            .spawn_all((-2..40).map(|tile| block([tile as f32 * 0.5, -0.5], [(tile + 1) as f32 * 0.5, 0.0])))
            .unwrap();
        let mut hero = Character::new(world.add(Body::character(shape).position([0.0, 0.31])));
        for _ in 0..300 {
            hero.move_and_slide(&mut world, [3.0, -2.0], DT).unwrap();
            world.run(DT);
            assert_near(world.get(hero.body()).position().y, 0.301, 0.002);
        }
        assert_near(world.get(hero.body()).position().x, 15.0, 0.01);
    }
}

#[test]
fn no_box_outruns_it_and_heavy_ones_stop_it() {
    for (mass, rate) in [0.001, 1.0, 80.0, 400.0, 8000.0].into_iter().flat_map(|it| [(it, 60.0), (it, 240.0)])
    {
        let mut game = Game::new([floor()], [0.0, 0.0]);
        game.dt = 1.0 / rate;
        let crate_ = game.world.add(Body::dynamic(Shape::rect(1.5, 1.0)).mass(mass).position([2.0, 0.5]));
        game.watch(2.0, 4.0, |game| {
            let speed = game.world.get(crate_).velocity().length();
            assert!(speed <= 2.01, "{mass} kg at {speed}");
            game.assert_grounded();
        });
        let pushed = game.world.get(crate_).position().x - 2.0;
        assert_near(game.feet().x, pushed + 0.95, 0.02);
        assert!(game.hero.touches().iter().any(|touch| touch.body == crate_));
        match mass {
            ..=80.0 => assert_near(pushed, 6.95, 0.15),
            ..=400.0 => assert!((2.0..6.5).contains(&pushed), "{pushed}"),
            _ => assert_near(pushed, 0.0, 0.01),
        }
    }
}

#[test]
fn it_does_not_crush_a_light_box_against_a_wall() {
    let mut game = Game::new([floor(), block([3.0, 0.0], [4.0, 3.0])], [0.0, 0.0]);
    let crate_ = game.world.add(Body::dynamic(Shape::rect(1.0, 1.0)).mass(2.0).position([2.0, 0.5]));
    game.walk(2.0, 3.0);
    assert_at(game.world.get(crate_).position(), [2.5, 0.5], 0.03);
    assert_at(game.feet(), [1.7, 0.0], 0.05);
}

#[test]
fn it_stands_on_a_crate_with_its_weight_and_tips_a_seesaw() {
    let mut game = Game::new([floor()], [0.0, 1.2]);
    let crate_ = game.world.add(Body::dynamic(Shape::rect(2.0, 1.0)).mass(20.0).position([0.0, 0.5]));
    game.walk(0.0, 1.0);
    game.watch(0.0, 2.0, Game::assert_grounded);
    assert_at(game.feet(), [0.0, 1.0], 0.02);
    let below = game.world.contacts_of(crate_).unwrap().filter(|it| !it.bodies.contains(&game.hero.body()));
    assert_near(below.map(|contact| contact.normal_force).sum(), 1000.0, 30.0);

    let mut game = Game::new([floor()], [2.0, 0.7]);
    let plank = game.world.add(Body::dynamic(Shape::rect(6.0, 0.2)).mass(30.0).position([0.0, 0.6]));
    game.world.pin(plank, Joint::revolute([0.0, 0.6])).unwrap();
    game.walk(0.0, 2.0);
    game.assert_grounded();
    assert_near(game.world.get(plank).angle(), -0.168, 0.01);
}

#[test]
fn it_jumps_through_a_ledge_lands_on_it_and_drops() {
    let ledge = Body::fixed(Shape::rect(4.0, 0.2).one_way([0.0, 1.0])).position([0.0, 1.4]);
    for shape in outlines() {
        let mut game = Game::of(shape, [floor(), ledge.clone()], [-4.0, 0.0]);
        game.watch(4.0, 1.0, Game::assert_grounded);
        assert_at(game.feet(), [0.0, 0.0], 0.01);
        game.tick(0.0, Some(6.5));
        game.walk(0.0, 1.5);
        assert_at(game.feet(), [0.0, 1.5], 0.01);
        assert!(game.world.edit(game.hero.body()).drop_through());
        game.walk(0.0, 1.0);
        assert_at(game.feet(), [0.0, 0.0], 0.01);
    }
}

#[test]
fn it_wades_through_thousands_of_balls() {
    let mut game =
        Game::new([floor(), block([0.0, 0.0], [0.2, 2.0]), block([24.0, 0.0], [24.2, 2.0])], [1.0, 1.5]);
    let pit = Fill::new(Region::rect([0.2, 0.0], [24.0, 1.2]), ball(0.05).mass(0.02));
    let balls = game.world.fill(pit.radii(0.04, 0.05)).unwrap();
    assert!(balls.len() > 3000);
    game.walk(0.0, 1.5);
    let (mut fastest, mut touched) = (0.0_f32, 0);
    game.watch(2.0, 8.0, |game| {
        fastest = balls.iter().map(|&id| game.world.get(id).velocity().length()).fold(fastest, f32::max);
        touched = touched.max(game.hero.touches().len());
    });
    assert!(game.feet().x > 12.0 && game.feet().y < 1.2, "{}", game.feet());
    assert!(fastest < 10.0 && touched > 10, "{fastest} {touched}");
    assert!(balls.iter().all(|&id| game.world.get(id).position().y > 0.02));
    game.walk(0.0, 2.0);
    game.assert_grounded();
}

#[test]
fn up_is_any_direction_in_any_unit_anywhere() {
    // Pixels with y down, and a turned world of millimetres far from the origin.
    for (scale, degrees, origin) in [(32.0, 180.0, Vec2::ZERO), (1e-3, 70.0, Vec2::new(0.4, -0.3))] {
        let (turn, mut world) = (direction(degrees), space());
        let place = |x: f32, y: f32| origin + turn.rotate(Vec2::new(x, y) * scale);
        let outline = [(-9.0, 0.0), (0.0, 0.0), (0.0, 0.25), (2.0, 0.25), (5.0, 2.0), (7.0, 2.0), (7.0, 9.0)];
        world.add(Body::fixed(Shape::chain(outline.map(|(x, y)| place(x, y)))));
        let body = Body::character(Shape::capsule(1.2 * scale, 0.3 * scale)).position(place(-2.0, 1.5));
        let (body, up) = (world.add(body.angle((degrees + 90.0).to_radians())), turn.perp());
        let mut hero = Character::new(body).up(up * 7.0).step_height(0.3 * scale).snap(0.2 * scale);
        for _ in 0..300 {
            let rising = hero.velocity(&world).unwrap().dot(up) - 10.0 * scale * DT;
            hero.move_and_slide(&mut world, turn * 3.0 * scale + up * rising, DT).unwrap();
            world.run(DT);
        }
        assert_at(world.get(body).position(), place(6.7, 2.9), 0.01 * scale);
    }
}

#[test]
fn no_speed_takes_it_through_a_thin_wall() {
    let mut game = Game::new([floor(), Body::fixed(Shape::segment([50.0, 0.0], [50.0, 9.0]))], [0.0, 0.0]);
    game.walk(1e4, 0.1);
    assert_at(game.feet(), [49.7, 0.0], 0.01);
}

#[test]
fn a_blow_knocks_it_back() {
    let mut game = Game::new([floor()], [0.0, 0.0]);
    game.walk(0.0, 0.1);
    game.world.edit(game.hero.body()).apply_impulse([800.0, 0.0]).unwrap();
    game.walk(0.0, 1.0);
    assert_at(game.feet(), [2.5, 0.0], 0.1);
}

#[test]
fn a_bad_move_is_refused_with_its_cause() {
    let Game { mut world, hero, .. } = Game::new([floor()], [0.0, 0.0]);
    let (wall, ghost) = (world.add(floor()), world.add(ball(1.0).sensor(true)));
    let movers = [
        (hero.clone().up([0.0, 0.0]), "up"),
        (hero.clone().max_slope(45.0), "radians"),
        (hero.clone().snap(-1.0), "snap"),
        (hero.clone().push_force(f32::NAN), "push force"),
        (Character::new(wall), "dynamic"),
        (Character::new(ghost), "solid"),
        (Character::new(BodyId::default()), "stale"),
    ];
    for (mut hero, cause) in movers {
        let message = hero.move_and_slide(&mut world, [1.0, 0.0], DT).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn among_random_obstacles_it_never_enters_one_and_never_shakes() {
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut between = |low: f32, high: f32| low + (high - low) * random.f32();
        let obstacles: Vec<Body> = (0..40)
            .map(|index| {
                let (length, width) = (between(0.2, 3.0), between(0.05, 0.6));
                let shapes = [
                    Shape::rect(length, width),
                    Shape::ball(width),
                    Shape::capsule(length, width),
                    Shape::segment([0.0; 2], [length, 0.0]),
                ];
                let at = [between(-14.0, 14.0), between(-0.5, 2.5) * (index % 3) as f32];
                Body::fixed(shapes[index % 4].clone())
                    .position(at)
                    .angle(between(-1.5, 1.5) * (index % 5).min(1) as f32)
            })
            .collect();
        let mut game = Game::of(
            outlines()[seed as usize % 2].clone(),
            obstacles.into_iter().chain([floor()]),
            [0.0, 9.0],
        );
        let core = if seed % 2 == 0 {
            Shape::capsule(1.2, 0.298).placed([0.0; 2], FRAC_PI_2)
        } else {
            Shape::rect(0.596, 1.796)
        };
        for _ in 0..20 {
            let speed = between(-8.0, 8.0);
            game.tick(speed, game.hero.is_grounded().then(|| between(-6.0, 8.0)));
            game.watch(speed, 0.7, |Game { world, hero, .. }| {
                let at = world.get(hero.body()).position();
                assert!(
                    world.query().excluding(hero.body()).is_clear(&core, at, 0.0).unwrap(),
                    "{seed}: inside at {at}"
                );
            });
        }
        game.walk(0.0, 4.0);
        let rest = game.feet();
        game.watch(0.0, 0.5, |game| {
            assert!(game.hero.is_grounded() && game.feet() == rest, "{seed}: {rest} {}", game.feet())
        });
    }
}

#[test]
fn it_walks_round_a_small_planet() {
    for (radius, speed) in [2.0, 2.5, 3.0].into_iter().flat_map(|it| [(it, 1.0), (it, 4.0)]) {
        let Game { mut world, mut hero, .. } = Game::new([Body::fixed(Shape::ball(radius))], [0.0, radius]);
        for _ in 0..600 {
            let at = world.get(hero.body()).position();
            let up = *hero.up.insert(at.normalize());
            world.edit(hero.body()).set_angle(libm::atan2f(-up.x, up.y)).unwrap();
            let rising = hero.velocity(&world).unwrap().dot(up) - 10.0 * DT;
            hero.move_and_slide(&mut world, up * rising - up.perp() * speed, DT).unwrap();
            world.run(DT);
            assert!(hero.is_grounded() && world.get(hero.body()).position().distance(at) < 1.1 * speed * DT);
        }
    }
}

#[test]
fn it_drops_through_one_row_of_tiles_at_any_pace() {
    let tiles = || (-4..40).flat_map(|x| [0.0, -1.0].map(|y| [0.5 * x as f32, y - 0.1]));
    let tile = Body::fixed(Shape::rect(0.5, 0.2).one_way([0.0, 1.0]));
    for (speed, start) in
        [0.0, 4.0].into_iter().flat_map(|speed| (0..10).map(move |it| (speed, 0.05 * it as f32)))
    {
        for shape in outlines() {
            let mut game = Game::of(shape, tiles().map(|at| tile.clone().position(at)), [start, 0.0]);
            let roller =
                game.world.add(ball(0.3).friction(0.0).position([start + 3.0, 0.3]).velocity([speed, 0.0]));
            game.walk(speed, 0.2);
            assert!([game.hero.body(), roller].iter().all(|&id| game.world.edit(id).drop_through()));
            game.walk(speed, 1.5);
            assert_near(game.feet().y, -1.0, 0.01);
            assert_near(game.world.get(roller).position().y, -0.7, 0.01);
        }
    }
}

#[test]
fn it_drops_through_a_lift_that_descends() {
    let lift = Body::kinematic(Shape::rect(3.0, 0.2).one_way([0.0, 1.0]))
        .position([0.0, -0.1])
        .velocity([0.0, -3.0]);
    let mut game = Game::new([lift], [0.0, 0.0]);
    game.walk(0.0, 1.0);
    assert!(game.world.edit(game.hero.body()).drop_through());
    game.walk(0.0, 1.0);
    assert_near(game.feet().y, -11.0, 0.2);
}

#[test]
fn it_keeps_to_rolling_hills() {
    for (height, speed) in [0.2, 0.5, 1.0].into_iter().flat_map(|it| [(it, 1.0), (it, 4.0), (it, 9.0)]) {
        let hills = Shape::chain((0..140).map(|it| [0.5 * it as f32, height * libm::sinf(0.3 * it as f32)]));
        for (shape, hills) in outlines()
            .into_iter()
            .flat_map(|it| [(it.clone(), hills.clone()), (it, hills.clone().one_way([0.0, 1.0]))])
        {
            let mut game = Game::of(shape, [Body::fixed(hills)], [0.5, 0.6]);
            game.walk(0.0, 0.7);
            game.watch(speed, 6.0, |game| {
                game.assert_grounded();
                assert_at(game.hero.velocity(&game.world).unwrap(), [speed, 0.0], 1e-3);
            });
        }
    }
}

#[test]
fn a_press_crushes_it_and_never_pushes_it_through() {
    let wall = Body::fixed(Shape::segment([1.0, 0.0], [1.0, 9.0]));
    let ram = Body::kinematic(Shape::rect(4.0, 9.0)).position([-3.0, 4.5]).velocity([1.0, 0.0]);
    let press = Body::kinematic(Shape::rect(9.0, 4.0)).position([0.0, 4.5]).velocity([0.0, -1.0]);
    for (mover, crushes_at) in [(ram, 1.43), (press, 0.73)] {
        let mut game = Game::new(
            [Body::fixed(Shape::segment([-9.0, 0.0], [9.0, 0.0])), wall.clone(), mover],
            [0.0, 0.0],
        );
        game.watch(0.0, crushes_at - 0.05, |game| assert!(!game.hero.is_crushed()));
        game.walk(0.0, 0.1);
        game.watch(0.0, 1.2, |game| {
            assert!(game.hero.is_crushed() && game.feet().x < 1.0 && game.feet().y > -0.9, "{}", game.feet());
        });
    }
}

#[test]
fn a_pointed_ceiling_ends_a_jump() {
    let gable = Body::fixed(Shape::chain([[-1.0, 1.2], [0.0, 2.93], [1.0, 1.2]]));
    for shape in outlines() {
        let mut game = Game::of(shape, [floor(), gable.clone()], [0.0, 0.0]);
        game.tick(0.0, Some(8.0));
        game.walk(0.0, 0.6);
        game.assert_grounded();
    }
}

#[test]
fn a_load_on_its_head_does_not_make_it_bounce() {
    let mut game = Game::of(
        Shape::rect(0.6, 1.8),
        [floor(), Body::dynamic(Shape::rect(0.5, 0.5)).mass(5.0).position([0.0, 2.05])],
        [0.0, 0.0],
    );
    game.walk(0.0, 0.5);
    game.tick(0.0, Some(6.0));
    game.walk(0.0, 1.2);
    game.watch(0.0, 1.0, Game::assert_grounded);
}

#[test]
fn a_jump_lasts_as_long_on_any_lift() {
    for speed in [-6.0, 0.0, 4.0, 15.0] {
        let lift = Body::kinematic(Shape::rect(3.0, 1.0)).position([0.0, -0.5]).velocity([0.0, speed]);
        let (mut game, mut steps) = (Game::new([lift], [0.0, 0.0]), 0);
        game.walk(0.0, 2.0);
        game.tick(0.0, Some(3.0));
        game.watch(0.0, 2.0, |game| steps += i32::from(!game.hero.is_grounded()));
        assert!((35..=37).contains(&steps), "{steps} steps at {speed}");
    }
}

#[test]
fn a_respawn_leaves_it_at_rest() {
    let lift = Body::kinematic(Shape::rect(3.0, 1.0)).position([0.0, -0.5]).velocity([2.0, -6.0]);
    let mut game = Game::new([lift.clone(), block([40.0, -1.0], [60.0, 0.0])], [0.0, 0.0]);
    game.walk(2.0, 1.0);
    game.walk(0.0, 1.0);
    game.world.edit(game.hero.body()).set_position([50.0, 0.9]).unwrap();
    game.world.edit(game.hero.body()).set_velocity([0.0, 0.0]).unwrap();
    game.watch(0.0, 0.5, |game| assert_at(game.feet(), [50.0, 0.0], 0.01));
}

#[test]
fn it_steps_up_from_loose_bricks() {
    let bricks = (0..20).map(|it| {
        Body::dynamic(Shape::rect(0.3, 0.25)).mass(10.0).position([-2.85 + 0.3 * it as f32, 0.125])
    });
    for shape in outlines() {
        let banks = [floor(), block([3.0, 0.0], [20.0, 0.4]), block([-4.0, 0.0], [-3.0, 1.0])];
        let mut game = Game::of(shape, bricks.clone().chain(banks), [0.0, 0.3]);
        game.walk(0.0, 1.0);
        game.walk(3.0, 3.0);
        assert!(game.feet().x > 6.0, "{}", game.feet());
    }
}
