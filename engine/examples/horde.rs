//! 50,000 enemies chase a player, who shoots them and collects what they drop. It checks its own books, and
//! prints what share of a frame the game's own calls take.

use std::time::{Duration, Instant};

use shingle::*;

const DT: f32 = 1.0 / 60.0;
const ENEMIES: usize = 50_000;

// Each sort of body has a layer, which is its user data too.
const PLAYER: u32 = 1;
const ENEMY: u32 = 2;
const BULLET: u32 = 4;
const PICKUP: u32 = 8;

fn sort(body: Body, layer: u32, meets: u32) -> Body {
    body.filter(Filter::new(layer, meets)).user_data(layer.into())
}

fn enemy() -> Body {
    sort(Body::dynamic(Shape::ball(0.4)).mass(1.0).linear_damping(2.0).friction(0.0), ENEMY, !PICKUP)
}

fn heading(angle: f32) -> Vec2 {
    Vec2::new(libm::cosf(angle), libm::sinf(angle))
}

#[derive(Debug, Default)]
struct Score {
    shots: usize,
    kills: usize,
    pickups: usize,
    bites: usize,
}

struct Game {
    world: World,
    player: Character,
    score: Score,
    /// Kept from frame to frame, so that nothing is allocated.
    events: Vec<SensorEvent>,
}

impl Game {
    fn new() -> Result<Self, Error> {
        let mut world = World::new(Settings::default())?;
        let body = world.spawn(sort(Body::character(Shape::ball(0.5)).mass(80.0), PLAYER, !BULLET))?;
        // A sunflower's spiral, with a clearing in the middle.
        let place = |seed: usize| heading(2.399_963 * seed as f32) * 0.8 * ((seed + 100) as f32).sqrt();
        world.spawn_all((0..ENEMIES).map(|seed| enemy().position(place(seed))))?;
        Ok(Self { world, player: Character::new(body), score: Score::default(), events: Vec::new() })
    }

    /// Before the step: the player walks in a circle and shoots, and every enemy steers towards it.
    fn act(&mut self) -> Result<(), Error> {
        let Self { world, player, score, .. } = self;
        let (time, at) = (world.time() as f32, world.body(player.body())?.position());
        player.move_and_slide(world, 5.0 * heading(0.7 * time), DT)?;
        let bullet =
            sort(Body::dynamic(Shape::ball(0.05)).sensor(true).lifetime(0.5), BULLET, ENEMY).position(at);
        let is_loaded = time % 0.25 < DT;
        if is_loaded && let Some(nearest) = world.query().on_layers(ENEMY).nearest(at, 30.0)? {
            let aim = -nearest.normal * 120.0;
            score.shots += world
                .spawn_all([-0.3, 0.0, 0.3].map(|it| bullet.clone().velocity(aim.rotate(heading(it)))))?
                .len();
        }
        world.apply_forces(|ForceColumns { bodies, force_x, force_y, .. }| {
            for row in (0..bodies.len()).filter(|&row| bodies.user_data[row] == ENEMY.into()) {
                let way = at - Vec2::new(bodies.x[row], bodies.y[row]);
                (force_x[row], force_y[row]) = (4.0 * way.normalize_or_zero()).into();
            }
        })
    }

    /// After the step: a bullet kills one enemy, which drops a pickup and is replaced far away.
    fn react(&mut self) -> Result<(), Error> {
        let Self { world, player, score, events } = self;
        world.events().sensor_entered().clone_into(events);
        for &SensorEvent { sensor, body, sensor_data, .. } in &*events {
            if !world.contains(sensor) || !world.contains(body) {
                continue;
            }
            world.remove(sensor)?;
            if sensor_data == PICKUP.into() {
                score.pickups += 1;
                continue;
            }
            let at = world.body(body)?.position();
            world.remove(body)?;
            world.spawn(
                sort(Body::fixed(Shape::ball(0.5)).sensor(true).lifetime(5.0), PICKUP, PLAYER).position(at),
            )?;
            world.spawn(enemy().position(190.0 * heading(2.399_963 * score.kills as f32)))?;
            score.kills += 1;
        }
        score.bites += world.contacts_of(player.body())?.count();
        Ok(())
    }

    fn mean_distance(&self) -> f32 {
        let bodies = self.world.columns();
        bodies.x.iter().zip(bodies.y).map(|(&x, &y)| Vec2::new(x, y).length()).sum::<f32>()
            / bodies.len() as f32
    }
}

fn timed(total: &mut Duration, work: impl FnOnce() -> Result<(), Error>) -> Result<(), Error> {
    let start = Instant::now();
    work().map(|()| *total += start.elapsed())
}

fn main() -> Result<(), Error> {
    const FRAMES: u32 = 600;
    let mut game = Game::new()?;
    let (mut own, mut steps, distance) = (Duration::ZERO, Duration::ZERO, game.mean_distance());
    for _ in 0..FRAMES {
        timed(&mut own, || game.act())?;
        timed(&mut steps, || game.world.step(DT))?;
        timed(&mut own, || game.react())?;
    }
    let (score, frame) = (&game.score, (own + steps) / FRAMES);
    println!("{score:?}");
    println!(
        "A frame takes {frame:.2?}, of which the game's own calls are {:.0}%.",
        100.0 * own.div_duration_f32(own + steps)
    );

    let enemies = game.world.columns().user_data.iter().filter(|&&sort| sort == ENEMY.into()).count();
    assert_eq!(enemies, ENEMIES);
    assert!(game.mean_distance() < distance - 10.0, "the horde should close in");
    assert!(
        score.kills > score.shots / 2 && score.kills <= score.shots && score.pickups > 0 && score.bites > 0
    );
    Ok(())
}
