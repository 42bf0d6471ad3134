//! The rules of pinball, for any world whose bodies are tagged with its roles.

use anyhow::Result;
use shingle::scenes::{Role, Tag};
use shingle::{Body, BodyId, BodyRef, Shape, Vec2, World};

use super::Session;
use crate::Score;
use crate::frame::Ripple;

pub const BALLS_IN_A_GAME: u32 = 3;
const BUMPER_POINTS: u64 = 100;
/// How far a flipper swings to each side of level, in radians, and how fast, in radians / s.
const FLIPPER_SWING: f32 = 0.5;
const FLIPPER_SPEED: f32 = 15.0;
/// How far the plunger draws back, in its own radii; the seconds that takes; the steps of its shot.
const PLUNGER_TRAVEL: f32 = 3.1;
const PLUNGER_TIME: f32 = 0.7;
const SHOT_STEPS: f32 = 3.0;

/// A key. A tap that begins and ends between two steps still counts for a few.
#[derive(Clone, Copy, Debug, Default)]
struct Switch {
    held: bool,
    steps_left: u32,
}

impl Switch {
    fn read(&mut self) -> bool {
        self.steps_left = self.steps_left.saturating_sub(1);
        self.held || self.steps_left > 0
    }
}

#[derive(Clone, Debug)]
pub(super) struct Pinball {
    pub score: Score,
    /// For the left flippers, the right ones and the plunger.
    switches: [Switch; 3],
    plunger: Option<Plunger>,
    /// The ball in play, and what the next is like.
    ball: Option<(BodyId, Body)>,
}

#[derive(Clone, Copy, Debug)]
struct Plunger {
    body: BodyId,
    home: Vec2,
    radius: f32,
    /// How far it is drawn back, and how far it was when it was let go, from 0 to 1.
    drawn: f32,
    charge: f32,
}

fn role(body: &BodyRef) -> Option<Role> {
    Tag::from(body.user_data()).role()
}

impl Pinball {
    /// A new game, if the world has a flipper or a plunger.
    pub fn find(world: &World) -> Option<Self> {
        let worked = |body: &BodyRef| {
            matches!(role(body), Some(Role::LeftFlipper | Role::RightFlipper | Role::Plunger))
        };
        world.obstacles().find(worked)?;
        let plunger = world.obstacles().find(|body| role(body) == Some(Role::Plunger)).map(|body| Plunger {
            body: body.id(),
            home: body.position(),
            radius: body.radius(),
            drawn: 0.0,
            charge: 0.0,
        });
        let ball = world
            .bodies()
            .find(|body| role(body) == Some(Role::Ball))
            .map(|ball| (ball.id(), ball.to_body()));
        Some(Self {
            score: Score { ball: 1, ..Score::default() },
            switches: Default::default(),
            plunger,
            ball,
        })
    }

    pub fn hold(&mut self, role: Role, held: bool) {
        let roles = [Role::LeftFlipper, Role::RightFlipper, Role::Plunger];
        if let Some((switch, _)) = self.switches.iter_mut().zip(roles).find(|(_, own)| *own == role) {
            *switch = Switch { held, steps_left: if held { 5 } else { switch.steps_left } };
        }
    }

    pub fn let_go(&mut self) {
        self.switches = Default::default();
    }

    /// Scores the last step, and moves the flippers and the plunger for the next.
    pub fn play(&mut self, world: &mut World, ripples: &mut Vec<Ripple>) -> Result<()> {
        let struck = world.events().hits().iter().filter_map(|hit| world.body(hit.bodies[1]).ok());
        for bumper in struck.filter(|body| role(body) == Some(Role::Bumper)) {
            self.score.points += BUMPER_POINTS;
            self.score.best = self.score.best.max(self.score.points);
            let radii = [bumper.radius(), 1.6 * bumper.radius()];
            ripples.push(Ripple { centre: bumper.position(), radii, age: 0.0 });
        }
        let [left, right, plunger] = self.switches.each_mut().map(Switch::read);
        swing(world, Role::LeftFlipper, if left { FLIPPER_SWING } else { -FLIPPER_SWING })?;
        swing(world, Role::RightFlipper, if right { -FLIPPER_SWING } else { FLIPPER_SWING })?;
        self.plunger.as_mut().map_or(Ok(()), |it| it.work(world, plunger))?;
        self.serve(world)
    }

    /// Puts a new ball on the plunger once the last has drained.
    fn serve(&mut self, world: &mut World) -> Result<()> {
        let (Some((id, next)), Some(plunger)) = (&mut self.ball, self.plunger) else { return Ok(()) };
        let place = plunger.home + Vec2::Y * 3.0 * plunger.radius;
        if !world.contains(*id) && world.query().is_clear(&Shape::point(), place, 0.0)? {
            *id = world.spawn(next.clone().position(place).velocity(Vec2::ZERO))?;
            self.score = match self.score.ball {
                BALLS_IN_A_GAME => Score { points: 0, ball: 1, ..self.score },
                ball => Score { ball: ball + 1, ..self.score },
            };
        }
        Ok(())
    }
}

fn swing(world: &mut World, flipper: Role, target: f32) -> Result<()> {
    let flippers = world.obstacles().filter(|body| role(body) == Some(flipper));
    for (id, angle) in flippers.map(|body| (body.id(), body.angle())).collect::<Vec<_>>() {
        let spin = ((target - angle) / Session::STEP).clamp(-FLIPPER_SPEED, FLIPPER_SPEED);
        world.body_mut(id)?.set_angular_velocity(spin)?;
    }
    Ok(())
}

impl Plunger {
    fn work(&mut self, world: &mut World, held: bool) -> Result<()> {
        if held {
            self.drawn = (self.drawn + Session::STEP / PLUNGER_TIME).min(1.0);
            self.charge = self.drawn;
        } else {
            self.drawn = (self.drawn - self.charge / SHOT_STEPS).max(0.0);
        }
        if let Ok(mut body) = world.body_mut(self.body) {
            body.move_to(self.home - Vec2::Y * self.drawn * PLUNGER_TRAVEL * self.radius, 0.0)?;
        }
        Ok(())
    }
}
