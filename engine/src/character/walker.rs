//! Finds a character's way through the terrain: sideways along the ground, and then up or down.

use glam::Vec2;

use super::terrain::{Block, Stop, Terrain};
use crate::bodies::BodyId;

/// The most surfaces that one stretch of a move follows. What is left of it then is dropped.
const MAX_TURNS: usize = 16;

/// The overlap at which it is crushed, in its thickness.
const CRUSH: f32 = 0.1;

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

    /// Goes along with the body that it stood on, if that is still there. Returns its footing, unless it is
    /// dropping through.
    pub fn ride(&mut self, ground: BodyId, arm: Vec2, normal: Vec2) -> Option<Stop> {
        let terrain = self.terrain;
        let mut blocks = terrain.blocks.iter().filter(|block| block.name.0 == ground);
        let travel = blocks.clone().next()?.travel_at(arm);
        let near =
            terrain.gaps(travel, 0.25 * terrain.thickness).filter(|it| terrain.block(it).name.0 == ground);
        let footing =
            near.min_by(|a, b| a.point.distance(arm + travel).total_cmp(&b.point.distance(arm + travel)));
        if footing.is_some() || blocks.any(|block| block.is_passed) {
            // It moves with its ground, which is in its way only as far as a belt runs.
            self.slide_among(travel, |block, _| !block.is_dynamic && block.name.0 != ground);
        }
        self.slide(-normal.perp() * terrain.block(&footing?).belt);
        footing.map(|footing| Stop { point: arm + self.at, normal, ..footing })
    }

    /// The deepest overlap with some blocks, and the way out of it. It rises out of ground, so as not to creep downhill.
    fn way_out(&self, gait: Option<Gait>, counts: impl Fn(&Block) -> bool) -> Option<(Stop, Vec2)> {
        let overlaps = self.terrain.gaps(self.at, -1.5 * self.terrain.slack());
        let stop = overlaps
            .filter(|it| counts(self.terrain.block(it)))
            .min_by(|a, b| a.distance.total_cmp(&b.distance))?;
        let out = gait.filter(|gait| gait.bears(stop.normal)).map_or(stop.normal, |gait| gait.up);
        Some((stop, out * (-stop.distance / out.dot(stop.normal))))
    }

    /// Leaves the still obstacles that it was put or pressed into.
    pub fn get_clear(&mut self, gait: Option<Gait>) {
        for _ in 0..MAX_TURNS {
            let Some((stop, way)) = self.way_out(gait, Block::is_still) else { return };
            self.at += way;
            self.stops.push(stop);
        }
    }

    /// Yields to the obstacles that move into it, but never into a still one. Returns the ground that lifts it.
    pub fn give_way(&mut self, gait: Option<Gait>) -> Option<Stop> {
        let mut ground = None;
        for _ in 0..MAX_TURNS {
            let Some((stop, way)) = self.way_out(gait, |block| !block.is_dynamic && !block.is_still()) else {
                break;
            };
            self.stops.push(stop);
            ground = gait.filter(|gait| gait.bears(stop.normal)).map(|_| stop).or(ground);
            if self.slide_among(way, |block, _| block.is_still()) == Vec2::ZERO {
                break;
            }
        }
        ground
    }

    /// Whether obstacles leave it no room.
    pub fn is_crushed(&self) -> bool {
        self.terrain
            .gaps(self.at, -CRUSH * self.terrain.thickness)
            .any(|it| !self.terrain.block(&it).is_dynamic)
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

    /// Moves at a velocity, from its `footing` or from loose bodies that it `is_borne` by. Returns what is left of
    /// that velocity, and its new footing.
    pub fn travel(
        &mut self,
        gait: Gait,
        wish: Vec2,
        footing: Option<Stop>,
        is_borne: bool,
        dt: f32,
    ) -> (Vec2, Option<Stop>) {
        let (mut rising, sideways) = (wish.dot(gait.up), wish.reject_from_normalized(gait.up));
        let is_jumping = rising > 0.0;
        if is_jumping {
            let known = self.stops.len();
            let is_cornered = self.slide(gait.up * (rising * dt)) == Vec2::ZERO;
            if is_cornered || self.stops[known..].iter().any(|stop| gait.bears(-stop.normal)) {
                rising = 0.0;
            }
        }
        let mut footing = footing.filter(|_| !is_jumping);
        let left = if self.walk(gait, sideways * dt, &mut footing, is_borne) { sideways } else { Vec2::ZERO };
        let ground = match is_jumping {
            true => None,
            false => {
                footing.and_then(|_| self.keep_to_ground(gait)).or_else(|| self.fall(gait, -rising * dt))
            }
        };
        (left + gait.up * rising, ground)
    }

    /// What stops a character with a gait: obstacles, the tops of dynamic bodies, and their sides until it shoves.
    pub fn counts(&self, gait: Gait) -> impl Fn(&Block, Vec2) -> bool + use<> {
        let shoves = self.shoves;
        move |block, normal| !block.is_dynamic || !shoves || gait.bears(normal)
    }

    /// Goes sideways, and keeps its speed up and down slopes. Returns false if a wall stops it.
    fn walk(&mut self, gait: Gait, way: Vec2, footing: &mut Option<Stop>, is_borne: bool) -> bool {
        let (heading, mut left) = (way.normalize_or_zero(), way.length());
        let mut ground = footing.map(|it| it.normal).filter(|&normal| gait.bears(normal)).unwrap_or(gait.up);
        for _ in 0..MAX_TURNS {
            let along = ground.perp() * ground.perp().dot(heading).signum();
            let Some(stop) = self.advance(along * left, self.counts(gait)) else { break };
            left = (left - stop.distance).max(0.0);
            let feet = is_borne.then(|| self.at.dot(gait.up) - self.terrain.extent(-gait.up));
            let floor = footing.map(|it| it.point.dot(gait.up)).or(feet);
            if gait.bears(stop.normal) {
                (ground, *footing) = (stop.normal, footing.map(|_| stop));
            } else if let Some((gone, landing)) =
                floor.and_then(|floor| self.step_up(gait, heading * left, floor))
            {
                (left, ground, *footing) = (left - gone, gait.up, Some(landing));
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
