//! Finds a character's way through the terrain: sideways along the ground, and then up or down.

use glam::Vec2;

use super::terrain::{Block, Stop, Terrain};
use crate::bodies::BodyId;

/// The most surfaces that one stretch of a move follows. What is left of it then is dropped.
const MAX_TURNS: usize = 16;

/// How a character stands and walks.
#[derive(Clone, Copy)]
pub struct Gait {
    pub up: Vec2,
    /// The cosine of the steepest ground.
    pub flatness: f32,
    pub step: f32,
    pub snap: f32,
}

impl Gait {
    /// Whether a surface with this normal is ground.
    pub fn bears(&self, normal: Vec2) -> bool {
        normal.dot(self.up) >= self.flatness
    }
}

pub struct Walker<'a> {
    pub terrain: &'a Terrain,
    /// How far it has come.
    pub at: Vec2,
    /// What it has run into.
    pub stops: Vec<Stop>,
    /// Whether it has set about pushing a dynamic body, whose sides then stop it no more.
    shoves: bool,
}

/// Dynamic bodies are the solver's, but for standing on.
fn is_obstacle(block: &Block, _: Vec2) -> bool {
    !block.is_dynamic
}

impl<'a> Walker<'a> {
    pub fn new(terrain: &'a Terrain) -> Self {
        Self { terrain, at: Vec2::ZERO, stops: Vec::new(), shoves: false }
    }

    /// Goes along with the body that it stood on, if that is still there. Returns how far, and its footing.
    pub fn ride(&mut self, ground: BodyId, arm: Vec2, normal: Vec2) -> Option<(Vec2, Stop)> {
        let terrain = self.terrain;
        let travel = terrain.blocks.iter().find(|block| block.name.0 == ground)?.travel_at(arm);
        let near =
            terrain.gaps(travel, 0.25 * terrain.thickness).filter(|it| terrain.block(it).name.0 == ground);
        let footing =
            near.min_by(|a, b| a.point.distance(arm + travel).total_cmp(&b.point.distance(arm + travel)))?;
        let carry = travel - normal.perp() * terrain.block(&footing).belt;
        // It moves with its ground, which is in its way only as far as the belt runs.
        self.slide_among(travel, |block, _| !block.is_dynamic && block.name.0 != ground);
        self.slide(carry - travel);
        Some((self.at, Stop { point: arm + self.at, normal, ..footing }))
    }

    /// Leaves the obstacles that have moved into it. It rises out of ground, so as not to creep downhill.
    pub fn get_clear(&mut self, gait: Option<Gait>) {
        let terrain = self.terrain;
        for _ in 0..MAX_TURNS {
            let overlaps =
                terrain.gaps(self.at, -1.5 * terrain.slack()).filter(|it| !terrain.block(it).is_dynamic);
            let Some(stop) = overlaps.min_by(|a, b| a.distance.total_cmp(&b.distance)) else { return };
            let out = gait.filter(|gait| gait.bears(stop.normal)).map_or(stop.normal, |gait| gait.up);
            self.at -= out * (stop.distance / out.dot(stop.normal));
            self.stops.push(stop);
        }
    }

    /// Goes along a way until something stops it.
    fn advance(&mut self, way: Vec2, counts: impl Fn(&Block, Vec2) -> bool) -> Option<Stop> {
        let stop = self.terrain.cast(self.at, way, counts);
        self.at += stop.map_or(way, |stop| way.normalize() * stop.distance);
        self.stops.extend(stop);
        stop
    }

    /// Goes as far along a way as sliding over obstacles lets it. Returns the way as the last of them bent it.
    pub fn slide(&mut self, way: Vec2) -> Vec2 {
        self.slide_among(way, is_obstacle)
    }

    fn slide_among(&mut self, wish: Vec2, counts: impl Fn(&Block, Vec2) -> bool + Copy) -> Vec2 {
        let (mut way, mut share, mut last) = (wish, 1.0, Vec2::ZERO);
        for _ in 0..MAX_TURNS {
            let Some(stop) = self.advance(way * share, counts) else { break };
            share = (share - stop.distance / way.length()).max(0.0);
            way = wish - stop.normal * wish.dot(stop.normal).min(0.0);
            // In a corner, each surface leads into the other.
            if way.dot(last) < -1e-4 * wish.length() {
                return Vec2::ZERO;
            }
            last = stop.normal;
        }
        way
    }

    /// Moves at a velocity, from its `footing` if it has any. Returns what is left of that, and its new footing.
    pub fn travel(&mut self, gait: Gait, wish: Vec2, footing: Option<Stop>, dt: f32) -> (Vec2, Option<Stop>) {
        let (mut rising, sideways) = (wish.dot(gait.up), wish.reject_from_normalized(gait.up));
        let footing = footing.filter(|_| rising <= 0.0);
        if rising > 0.0 {
            let known = self.stops.len();
            self.slide(gait.up * (rising * dt));
            if self.stops[known..].iter().any(|stop| gait.bears(-stop.normal)) {
                rising = 0.0;
            }
        }
        let left = if self.walk(gait, sideways * dt, footing) { sideways } else { Vec2::ZERO };
        let ground = match wish.dot(gait.up) > 0.0 {
            true => None,
            false => {
                footing.and_then(|_| self.keep_to_ground(gait)).or_else(|| self.fall(gait, -rising * dt))
            }
        };
        (if ground.is_some() { left } else { left + gait.up * rising }, ground)
    }

    /// What stops a character with a gait: obstacles, the tops of dynamic bodies, and their sides until it shoves.
    pub fn counts(&self, gait: Gait) -> impl Fn(&Block, Vec2) -> bool + use<> {
        let shoves = self.shoves;
        move |block, normal| !block.is_dynamic || !shoves || gait.bears(normal)
    }

    /// Goes sideways, and keeps its speed up and down slopes. Returns false if a wall stops it.
    fn walk(&mut self, gait: Gait, way: Vec2, mut footing: Option<Stop>) -> bool {
        let (heading, mut left) = (way.normalize_or_zero(), way.length());
        let mut ground = footing.map(|it| it.normal).filter(|&normal| gait.bears(normal)).unwrap_or(gait.up);
        for _ in 0..MAX_TURNS {
            let along = ground.perp() * ground.perp().dot(heading).signum();
            let Some(stop) = self.advance(along * left, self.counts(gait)) else { break };
            left = (left - stop.distance).max(0.0);
            if gait.bears(stop.normal) {
                (ground, footing) = (stop.normal, footing.map(|_| stop));
            } else if let Some((gone, landing)) =
                footing.and_then(|it| self.step_up(gait, heading * left, it))
            {
                (left, ground, footing) = (left - gone, gait.up, Some(landing));
            } else if self.terrain.block(&stop).is_dynamic {
                self.shoves = true;
            } else {
                return false;
            }
        }
        true
    }

    /// Follows the ground down.
    fn keep_to_ground(&mut self, gait: Gait) -> Option<Stop> {
        let depth = gait.snap.max(4.0 * self.terrain.clearance);
        let stop = self.terrain.cast(self.at, -gait.up * depth, self.counts(gait))?;
        let at = self.at - gait.up * stop.distance;
        (gait.bears(stop.normal) || self.is_on_stairs(gait, at, stop)).then(|| {
            self.at = at;
            stop
        })
    }

    /// Goes down, and along what is too steep. Returns what it lands on.
    fn fall(&mut self, gait: Gait, depth: f32) -> Option<Stop> {
        let (mut way, mut last) = (-gait.up * depth, None);
        // The sides of dynamic bodies hold it up as the solver finds.
        self.shoves = true;
        for _ in 0..MAX_TURNS {
            let Some(stop) = self.advance(way, self.counts(gait)) else { break };
            let side = stop.normal.perp_dot(gait.up) > 0.0;
            if gait.bears(stop.normal) {
                return Some(stop);
            } else if last.replace(side) == Some(!side) {
                // Two steep faces hold it between them.
                return Some(Stop { normal: gait.up, ..stop });
            }
            way = (way - way.normalize() * stop.distance).reject_from_normalized(stop.normal);
        }
        let below = self.terrain.cast(self.at, -gait.up * self.terrain.clearance, self.counts(gait));
        below.filter(|stop| gait.bears(stop.normal))
    }

    /// Its whole way, as a leap and then a straight run. A step moves a body in a straight line, which must not
    /// cut a corner that the walker went round. So it leaps what the last surface does not let it run.
    pub fn straight_way(&self, carry: Vec2) -> (Vec2, Vec2) {
        let own = self.at - carry;
        let near = self.terrain.gaps(self.at, 2.0 * self.terrain.clearance);
        let along = near.map(|stop| carry + own.reject_from_normalized(stop.normal));
        let mut runs = [self.at].into_iter().chain(along).chain([carry]);
        let run = runs.find(|&run| self.terrain.is_clear(self.at, run)).unwrap_or(self.at);
        (self.at - run, run)
    }
}
