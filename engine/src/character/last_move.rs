//! What one move leaves for the next, and what the step between them has made of it.

use glam::{DVec2, Vec2};

use super::Touch;
use crate::bodies::{BodyId, BodyKind};
use crate::world::BodyRef;

#[derive(Clone, Copy, Debug, Default)]
pub struct LastMove {
    /// What is left of the wish, apart from the ground's own motion.
    pub velocity: Vec2,
    /// The body's velocity after the step, unless something pushes it.
    pub expected: Vec2,
    /// The direction in which it is held back, for as long as that limits it.
    pub resistance: Option<Vec2>,
    pub ground: Option<Touch>,
    /// The same if it stands on terrain, and not on loose bodies.
    pub footing: Option<Footing>,
    pub is_crushed: bool,
    /// Where the move began, however the origin shifts, and for how long it went.
    pub start: DVec2,
    pub dt: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Footing {
    pub body: BodyId,
    /// From the character's centre.
    pub arm: Vec2,
    pub normal: Vec2,
    pub is_dynamic: bool,
}

/// A body's centre of mass, in the coordinates that its world began with.
pub fn place_of(body: BodyRef) -> DVec2 {
    body.world.origin + body.center_of_mass().as_dvec2()
}

/// The part of a vector that is level.
pub fn sideways(vector: Vec2, up: Option<Vec2>) -> Vec2 {
    up.map_or(vector, |up| vector.reject_from_normalized(up))
}

impl LastMove {
    /// This, or nothing if the body has since been put somewhere else by hand.
    pub fn of(self, body: BodyRef) -> Self {
        let moved = body.world.settings.wrap().shortest((place_of(body) - self.start).as_vec2());
        let most = body.radius() + 2.0 * (self.expected.length() + body.velocity().length()) * self.dt;
        if moved.length() <= most { self } else { Self::default() }
    }

    /// What the world has added to the velocity that the body was given. Obstacles count for nothing: the
    /// casts have had their say on those.
    pub fn knock(&self, body: BodyRef, up: Option<Vec2>) -> Vec2 {
        let whole = body.velocity() - self.expected;
        if whole == Vec2::ZERO || self.dt == 0.0 {
            return whole;
        }
        let is_obstacle = |id| body.world.body(id).is_ok_and(|it| it.kind() != BodyKind::Dynamic);
        let contacts = body.world.contacts_of(body.id()).into_iter().flatten();
        let pressing: Vec2 = contacts.filter(|it| is_obstacle(it.bodies[1])).map(|it| it.force()).sum();
        let knock = whole + pressing * (body.world.last_dt / body.mass());
        match self.footing.zip(up) {
            _ if knock.length() < 0.01 * whole.length() => Vec2::ZERO,
            // A dynamic floor gives way, and takes it along.
            Some((footing, _)) if footing.is_dynamic => sideways(knock, up),
            Some((_, up)) => knock - up * knock.dot(up).min(0.0),
            None => knock,
        }
    }

    /// A wish, cut down to what it can `gain` in speed against what has held it back, and the direction of that.
    pub fn held_back(&self, wish: Vec2, knock: Vec2, up: Option<Vec2>, gain: f32) -> (Vec2, Option<Vec2>) {
        let felt =
            Some(-sideways(knock, up)).filter(|it| it.length() > 1e-3 * (gain + self.expected.length()));
        let Some(against) = felt.map(Vec2::normalize).or(self.resistance) else { return (wish, None) };
        let excess = (wish - self.velocity - knock).dot(against) - gain;
        if excess > 0.0 { (wish - against * excess, Some(against)) } else { (wish, None) }
    }
}
