//! A scripted run over a slope, stairs, a lift, a one-way ledge and a ball pit. It checks each stage.

use std::f32::consts::FRAC_PI_2;

use shingle::*;

const DT: f32 = 1.0 / 60.0;

struct Game {
    world: World,
    hero: Character,
    lift: BodyId,
    coins: usize,
}

/// What the player holds down.
#[derive(Clone, Copy)]
enum Input {
    Wait,
    Run,
    Jump,
    Drop,
}

impl Game {
    fn new() -> Result<Self, Error> {
        let mut world = World::new(Settings::default().gravity([0.0, -20.0]))?;
        let slope = [[-2.0, 0.0], [2.0, 0.0], [6.0, 2.0]];
        let stairs =
            (0..8).map(|corner| [8.0 + 0.5 * (corner / 2) as f32, 2.0 + 0.25 * ((corner + 1) / 2) as f32]);
        world.spawn(Body::fixed(Shape::chain(slope.into_iter().chain(stairs).chain([[12.0, 3.0]]))))?;
        let lift = world.spawn(Body::kinematic(Shape::rect(2.0, 0.2)).position([13.0, 2.9]))?;
        let pit = [[14.0, 6.0], [20.0, 6.0], [20.0, 5.0], [30.0, 5.0], [33.0, 6.0], [40.0, 6.0]];
        world.spawn(Body::fixed(Shape::chain(pit)))?;
        world.spawn(Body::fixed(Shape::rect(3.0, 0.2).one_way([0.0, 1.0])).position([17.0, 7.4]))?;
        let ball = Body::dynamic(Shape::ball(0.05)).mass(0.02);
        world.fill(Fill::new(Region::rect([20.0, 5.0], [30.0, 6.0]), ball).radii(0.04, 0.05))?;
        let coin = Body::fixed(Shape::ball(0.2)).sensor(true).filter(Filter::new(1, 2));
        world.spawn_all([[4.0, 2.0], [17.0, 9.5], [36.0, 7.0]].map(|at| coin.clone().position(at)))?;

        let upright = Shape::capsule(1.2, 0.3).placed([0.0, 0.9], FRAC_PI_2);
        let body = world.spawn(Body::character(upright).mass(80.0).filter(Filter::new(1 | 2, u32::MAX)))?;
        Ok(Self {
            world,
            hero: Character::new(body).up([0.0, 1.0]).step_height(0.3).snap(0.2),
            lift,
            coins: 0,
        })
    }

    fn feet(&self) -> Result<Vec2, Error> {
        Ok(self.world.body(self.hero.body())?.position())
    }

    fn frame(&mut self, input: Input) -> Result<(), Error> {
        let Self { world, hero, lift, coins } = self;
        // The lift rises while it is stood on. Platforms move before the characters on them.
        let height = world.body(*lift)?.position().y;
        if hero.ground().is_some_and(|ground| ground.body == *lift) && matches!(input, Input::Wait) {
            world.body_mut(*lift)?.move_to([13.0, (height + 2.0 * DT).min(5.9)], 0.0)?;
        }
        let mut velocity = Vec2::Y * hero.velocity(world)?.y + world.gravity() * DT;
        match input {
            Input::Run => velocity.x = 4.0,
            Input::Jump if hero.is_grounded() => velocity.y = 9.0,
            Input::Drop => _ = world.body_mut(hero.body())?.drop_through(),
            Input::Jump | Input::Wait => {}
        }
        hero.move_and_slide(world, velocity, DT)?;
        world.step(DT)?;
        for event in world.events().sensor_entered().to_vec() {
            world.remove(event.sensor)?;
            *coins += 1;
        }
        Ok(())
    }

    fn run_to(&mut self, x: f32) -> Result<(), Error> {
        for _ in 0..1200 {
            if self.feet()?.x < x {
                self.frame(Input::Run)?;
            }
        }
        Ok(())
    }

    /// Presses a key once, and then waits for two seconds.
    fn tap(&mut self, input: Input) -> Result<(), Error> {
        self.frame(input)?;
        (0..120).try_for_each(|_| self.frame(Input::Wait))
    }

    fn check(&self, stage: &str, expected: [f32; 2]) -> Result<(), Error> {
        let feet = self.feet()?;
        println!("{:5.2} s  {stage:<22} at ({:5.2}, {:4.2})", self.world.time(), feet.x, feet.y);
        assert!(
            self.hero.is_grounded() && feet.distance(expected.into()) < 0.1,
            "it should stand at {expected:?}"
        );
        Ok(())
    }
}

fn main() -> Result<(), Error> {
    let mut game = Game::new()?;
    game.run_to(7.0)?;
    game.check("up the slope", [7.0, 2.0])?;
    game.run_to(13.0)?;
    game.check("up the stairs", [13.0, 3.0])?;
    game.tap(Input::Wait)?;
    game.check("up with the lift", [13.0, 6.0])?;
    game.run_to(17.0)?;
    game.tap(Input::Jump)?;
    game.check("up through the ledge", [17.0, 7.5])?;
    game.tap(Input::Drop)?;
    game.check("down through it", [17.0, 6.0])?;
    game.run_to(38.0)?;
    game.tap(Input::Wait)?;
    game.check("through the ball pit", [38.0, 6.0])?;
    assert_eq!(game.coins, 3);
    Ok(())
}
