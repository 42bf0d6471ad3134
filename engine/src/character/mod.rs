//! A character mover: casts decide where a body goes, and the solver what it pushes on the way.
//!
//! A move first copies the [terrain] around the body, as it will be at the end of the step. A [walker] finds the
//! way through that, and the body is given the velocity that takes it there. It is an ordinary dynamic body, so
//! it meets balls, crates and fluid with its own mass, and can crush nothing.

mod last_move;
mod stairs;
mod terrain;
mod touch;
mod walker;

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::Vec2;

use crate::bodies::{BodyId, BodyKind};
use crate::error::{Error, check};
use crate::world::{BodyRef, World};
use last_move::{Footing, LastMove, place_of, sideways};
use terrain::{Stop, Terrain};
pub use touch::Touch;
use touch::{add_contacts, list_once};
use walker::{Gait, Walker};

/// Moves a [body](crate::Body::character) as a game wants: it slides along walls, climbs slopes and steps,
/// keeps to the ground, rides platforms, and pushes what it can.
///
/// Call [`move_and_slide`](Self::move_and_slide) once before each step. The fields can be changed at any time.
///
/// ```
/// # use shingle::*;
/// # let mut world = World::new(Settings::default().gravity([0.0, -10.0]))?;
/// # world.spawn(Body::fixed(Shape::rect(40.0, 1.0)).position([0.0, -0.5]))?;
/// # let (dt, wants_to_jump) = (1.0 / 60.0, false);
/// let upright = Shape::capsule(1.2, 0.3).placed([0.0, 0.0], std::f32::consts::FRAC_PI_2);
/// let body = world.spawn(Body::character(upright).mass(80.0).position([0.0, 0.9]))?;
/// let mut hero = Character::new(body).up([0.0, 1.0]).step_height(0.3).snap(0.2);
///
/// let mut velocity = hero.velocity(&world)? + world.gravity() * dt;
/// velocity.x = 3.0;
/// if wants_to_jump && hero.is_grounded() {
///     velocity.y = 5.0;
/// }
/// hero.move_and_slide(&mut world, velocity, dt)?;
/// world.step(dt)?;
/// assert!(hero.is_grounded());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[doc(alias("KinematicCharacterController", "CharacterBody2D", "b2World_CastMover", "mover"))]
pub struct Character {
    /// Away from the ground. With none, as in a game seen from above, every surface is a wall to slide along.
    pub up: Option<Vec2>,
    /// The steepest ground, in radians from 0 up to a right angle. 45° by default.
    #[doc(alias("max_slope_climb_angle", "floor_max_angle"))]
    pub max_slope: f32,
    /// The highest step that it walks onto. None by default.
    #[doc(alias = "autostep")]
    pub step_height: f32,
    /// How far it follows ground that falls away in one move. None by default.
    #[doc(alias = "snap_to_ground")]
    pub snap: f32,
    /// The most force with which it keeps pushing. By default twice its weight, or any with no gravity.
    pub push_force: Option<f32>,
    body: BodyId,
    last: LastMove,
    touches: Vec<Touch>,
    /// Kept for its buffers.
    terrain: Terrain,
}

impl Character {
    /// A mover for a body, with no up.
    pub fn new(body: BodyId) -> Self {
        Self {
            up: None,
            max_slope: FRAC_PI_4,
            step_height: 0.0,
            snap: 0.0,
            push_force: None,
            body,
            last: LastMove::default(),
            touches: Vec::new(),
            terrain: Terrain::default(),
        }
    }

    /// With an [`up`](field@Self::up).
    pub fn up(self, up: impl Into<Vec2>) -> Self {
        Self { up: Some(up.into()), ..self }
    }

    /// With another [`max_slope`](field@Self::max_slope).
    pub fn max_slope(self, max_slope: f32) -> Self {
        Self { max_slope, ..self }
    }

    /// With another [`step_height`](field@Self::step_height).
    pub fn step_height(self, step_height: f32) -> Self {
        Self { step_height, ..self }
    }

    /// With another [`snap`](field@Self::snap).
    pub fn snap(self, snap: f32) -> Self {
        Self { snap, ..self }
    }

    /// With a [`push_force`](field@Self::push_force).
    pub fn push_force(self, force: f32) -> Self {
        Self { push_force: Some(force), ..self }
    }

    /// The body that it moves.
    pub fn body(&self) -> BodyId {
        self.body
    }

    /// What it stands on after the last move. That may be loose bodies that bear it.
    pub fn ground(&self) -> Option<Touch> {
        self.last.ground
    }

    /// Whether it has [ground](Self::ground).
    #[doc(alias("is_on_floor", "grounded"))]
    pub fn is_grounded(&self) -> bool {
        self.last.ground.is_some()
    }

    /// Whether obstacles squeezed it in the last move. Those that stand still never let it through.
    pub fn is_crushed(&self) -> bool {
        self.last.is_crushed
    }

    /// What the last move ran into or stands on, and then the dynamic bodies that it touched in the step before.
    pub fn touches(&self) -> &[Touch] {
        &self.touches
    }

    /// The velocity to go on from: that of the last move, less what ran into ground and walls, plus whatever has
    /// pushed the body since. On a platform, it is the velocity against that. After the body was put somewhere
    /// else by hand, it is the body's own.
    ///
    /// # Errors
    ///
    /// If the body is gone.
    pub fn velocity(&self, world: &World) -> Result<Vec2, Error> {
        let body = world.body(self.body)?;
        let last = self.last.of(body);
        Ok(last.velocity + last.knock(body, self.up.and_then(Vec2::try_normalize)))
    }

    /// Sets the body on its way at a velocity, for a step of `dt`. The world's next step takes it there, unless
    /// dynamic bodies hold it back. Gravity is the caller's to add. Platforms must have their velocities or
    /// [targets](crate::BodyMut::move_to) for that step already.
    ///
    /// # Errors
    ///
    /// If the body is gone, or is not dynamic, enabled and solid, or a number is out of range.
    #[doc(alias("move_shape", "b2SolvePlanes"))]
    pub fn move_and_slide(
        &mut self,
        world: &mut World,
        velocity: impl Into<Vec2>,
        dt: f32,
    ) -> Result<(), Error> {
        let (wish, body) = (velocity.into(), world.body(self.body)?);
        let gait = self.check(body, wish, dt)?;
        if dt == 0.0 {
            return Ok(());
        }
        let (last, up) = (self.last.of(body), gait.map(|gait| gait.up));
        let knock = last.knock(body, up);
        let (wish, resistance) = last.held_back(wish, knock, up, self.strength(body) * dt);
        let ground = last.footing.and_then(|footing| world.body(footing.body).ok());
        let ride = ground.map_or(0.0, |ground| terrain::most_travel(ground, dt));
        let reach = 2.0 * (wish.length() * dt + ride + self.step_height) + self.snap;
        self.terrain.gather(body, gait.is_some(), reach, dt)?;

        let (terrain, mut walker) = (&self.terrain, Walker::new(&self.terrain));
        let footing = last.footing.and_then(|it| walker.ride(it.body, it.arm, it.normal));
        let (carry, is_borne) = (walker.at, last.ground.is_some() && last.footing.is_none());
        walker.get_clear(gait);
        let (left, footing) = match gait {
            Some(gait) => walker.travel(gait, wish, footing, is_borne, dt),
            None => (walker.slide(wish * dt) / dt, None),
        };
        let footing = walker.give_way(gait).or(footing);
        let (leap, run) = walker.straight_way(carry);
        // The solver hands its weight to a dynamic floor.
        let bearing = footing.filter(|it| terrain.block(it).is_dynamic).zip(up);
        let weight = bearing.map(|(it, up)| it.normal * (wish.dot(up).min(0.0) * body.mass() / dt));
        let (velocity, position) = (run / dt, body.position() + leap);
        check::vector("the character's velocity", velocity).and(check::vector("position", position))?;
        weight.map_or(Ok(()), |weight| check::vector("the character's weight", weight))?;

        let touch = |stop: &Stop| terrain.touch(stop, body.center_of_mass());
        list_once(walker.stops.iter().chain(&footing).map(touch), &mut self.touches);
        let is_jumping = up.is_some_and(|up| (wish - last.velocity - knock).dot(up) > 0.0);
        let support = add_contacts(body, gait, &mut self.touches)?.filter(|_| !is_jumping);
        self.last = LastMove {
            velocity: if footing.is_some() { sideways(left, up) } else { left + carry / dt },
            expected: velocity,
            resistance,
            ground: footing.as_ref().map(touch).or(support),
            footing: footing.map(|stop| Footing {
                body: terrain.block(&stop).name.0,
                arm: stop.point - walker.at,
                normal: stop.normal,
                is_dynamic: terrain.block(&stop).is_dynamic,
            }),
            is_crushed: walker.is_crushed(),
            start: place_of(body) + leap.as_dvec2(),
            dt,
        };

        // Left alone, a body that stands still can sleep.
        let mut body = world.body_mut(self.body)?;
        weight.map_or(Ok(()), |weight| body.apply_force(weight))?;
        if leap != Vec2::ZERO {
            body.set_position(position)?;
        }
        if velocity == body.get().velocity() { Ok(()) } else { body.set_velocity(velocity) }
    }

    fn check(&self, body: BodyRef, wish: Vec2, dt: f32) -> Result<Option<Gait>, Error> {
        if body.kind() != BodyKind::Dynamic || !body.is_enabled() {
            return Err(Error::Unsupported(
                "a character's body must be dynamic and enabled: see `Body::character`",
            ));
        }
        check::vector("velocity", wish)?;
        check::time_step(dt)?;
        let slope = self.max_slope;
        check::that((0.0..FRAC_PI_2).contains(&slope), "max slope", slope, "from 0 up to π/2, in radians")?;
        check::non_negative("step height", self.step_height)?;
        check::non_negative("snap", self.snap)?;
        self.push_force.map_or(Ok(()), |force| check::limit("push force", force))?;
        let up = self.up.map(|up| check::direction("up", up)).transpose()?;
        // Ground of exactly the steepest slope must pass, however it rounds.
        Ok(up.map(|up| Gait {
            up,
            flatness: libm::cosf(slope) * 0.9999,
            step: self.step_height,
            snap: self.snap,
        }))
    }

    /// The acceleration that its push gives it.
    fn strength(&self, body: BodyRef) -> f32 {
        let usual = Some(2.0 * body.world.gravity().length()).filter(|&it| it > 0.0).unwrap_or(f32::INFINITY);
        self.push_force.map_or(usual, |force| force / body.mass())
    }
}
