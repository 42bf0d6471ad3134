//! What a character can run into during one move, and casts against it. All is seen from where it starts.

use glam::Vec2;

use super::Touch;
use crate::bodies::{BodyKind, PartName, PartRef};
use crate::error::Error;
use crate::math::{Aabb, Pose, Record, rotation, wrap_angle};
use crate::narrow::{Cause, thickness_of};
use crate::shape::{Convex, Gap};
use crate::tuning::ONE_WAY_COSINE;
use crate::world::BodyRef;

/// The gap that a character keeps to obstacles, in its thickness. The solver then has nothing to do there.
const CLEARANCE: f32 = 0.005;

/// The share of that gap that it may cut into, so that it passes what is flush with its ground.
const SLACK: f32 = 0.25;

/// The share of it that a run may cut into. Any closer, and the solver would take the surface for a plane, and
/// turn the run aside.
const SOLVER_SLACK: f32 = 0.45;

/// A way that closes on a surface by less than this sine runs along it.
const GRAZING: f32 = 1e-4;

/// The most steps of Newton's method. Nearly all casts take one or two.
const MAX_TRIES: usize = 32;

/// One convex part of another body.
#[derive(Clone, Debug)]
pub struct Block {
    pub name: PartName,
    piece: u32,
    /// Where it will be after the step. An obstacle's is grown by the clearance.
    pub shape: Convex,
    bounds: Aabb,
    pub is_dynamic: bool,
    pub one_way: Option<Vec2>,
    /// Whether the character is on its way through it. It then stops nothing.
    pub is_passed: bool,
    /// What it turns about, and how it moves in the step.
    pivot: Vec2,
    shift: Record,
    /// How far its surface runs in the step.
    pub belt: f32,
}

impl Block {
    /// How far its point that starts here moves in the step.
    pub fn travel_at(&self, point: Vec2) -> Vec2 {
        self.shift.linear + (rotation(self.shift.angular) - Vec2::X).rotate(point - self.pivot)
    }

    /// Whether it is an obstacle that stays where it is.
    pub fn is_still(&self) -> bool {
        !self.is_dynamic && self.shift.linear == Vec2::ZERO && self.shift.angular == 0.0
    }

    fn is_solid_towards(&self, normal: Vec2) -> bool {
        self.one_way.is_none_or(|side| side.dot(normal) >= ONE_WAY_COSINE)
    }
}

/// Where a cast ends.
#[derive(Clone, Copy, Debug)]
pub struct Stop {
    /// How far it went, or how wide a gap is.
    pub distance: f32,
    pub point: Vec2,
    /// Towards the character.
    pub normal: Vec2,
    pub block: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Terrain {
    /// In the order of their names.
    pub blocks: Vec<Block>,
    /// The character's solid parts.
    own: Vec<Convex>,
    pub thickness: f32,
    pub clearance: f32,
}

/// How a body's pivot moves and turns in the next step.
fn shift_of(body: BodyRef, dt: f32) -> Record {
    let wrap = body.world.settings.wrap();
    match body.world.targets.get(&body.id()) {
        Some(&(at, angle)) => {
            Record::new(wrap.shortest(at - body.center_of_mass()), wrap_angle(angle - body.angle()))
        }
        None => {
            let shaken = body.table.oscillation(body.row).map(|it| it.shift(dt)).unwrap_or_default();
            Record::new(body.table.velocity(body.row) * dt, body.table.spin[body.row] * dt) + shaken
        }
    }
}

/// The furthest that a body takes anything in the next step.
pub fn most_travel(body: BodyRef, dt: f32) -> f32 {
    let (shift, belt) = (shift_of(body, dt), body.material().surface_speed.abs() * dt);
    shift.linear.length() + shift.angular.abs().min(2.0) * body.radius() + belt
}

impl Terrain {
    /// Takes in the obstacles within `reach` of a body. If it `stands`, so are dynamic shapes of half its size.
    pub fn gather(&mut self, body: BodyRef, stands: bool, reach: f32, dt: f32) -> Result<(), Error> {
        let (BodyRef { world, table, row, .. }, origin) = (body, body.center_of_mass());
        let solid =
            || (0..table.part_count(row)).map(|it| table.part_ref(row, it)).filter(|it| !it.is_sensor());
        self.own.clear();
        self.own.extend(solid().map(|part| part.seen_from(origin)));
        let thickness = self.own.iter().map(thickness_of).reduce(f32::max);
        self.thickness = thickness.ok_or(Error::Unsupported("a character's body needs a solid part"))?;
        self.clearance = (CLEARANCE * self.thickness).max(8.0 * f32::EPSILON * origin.abs().max_element());

        let Self { blocks, own, thickness, clearance } = self;
        let area =
            own.iter().map(Convex::bounds).fold(Aabb::EMPTY, Aabb::union).grown(reach + 2.0 * *thickness);
        let meets = |near: PartRef| {
            world.store.may_collide(row, near.table, near.row)
                && solid().any(|own| own.filter().meets(near.filter()))
        };
        let passes = |near: PartRef, shape: &Convex| {
            solid().zip(&*own).any(|(part, own)| match world.screen.waiver([part, near]) {
                // It may only have come near the open side.
                Some(Cause::Passing) if shape.gap_to(own).distance >= 0.0 => {
                    world.screen.joins_drop([part, near])
                }
                waiver => waiver.is_some() || world.screen.joins_drop([part, near]),
            })
        };
        blocks.clear();
        let kinds =
            [BodyKind::Fixed, BodyKind::Kinematic].into_iter().chain(stands.then_some(BodyKind::Dynamic));
        world.query().kinds(kinds).excluding(body.id()).parts_near(area, origin, |near, origin, shape| {
            let (is_dynamic, radius) =
                (near.table.kind[near.row] == BodyKind::Dynamic, near.table.radius[near.row]);
            let is_loose = is_dynamic && (!near.table.is_shaped(near.row) || radius < 0.5 * *thickness);
            if !is_loose && radius > 0.0 && meets(near) {
                let other = BodyRef::new(world, world.store.place(near.name().0));
                let (pivot, shift) = (other.center_of_mass() - origin, shift_of(other, dt));
                let (turn, is_passed) = (rotation(shift.angular), passes(near, shape));
                let moved = Pose { position: shift.linear - (turn - Vec2::X).rotate(pivot), rotation: turn };
                let radius = shape.radius + if is_dynamic { 0.0 } else { *clearance };
                let shape = Convex { radius, ..shape.placed(moved) };
                blocks.push(Block {
                    name: near.name(),
                    piece: near.piece(),
                    bounds: shape.bounds(),
                    shape,
                    is_dynamic,
                    one_way: near.one_way(),
                    is_passed,
                    pivot,
                    shift,
                    belt: near.material().surface_speed * dt,
                });
            }
        });
        // How they were found must not show.
        let key = |block: &Block| (block.name, block.pivot.to_array().map(f32::to_bits));
        blocks.sort_unstable_by_key(key);
        blocks.dedup_by_key(|block| key(block));
        Ok(())
    }

    pub fn slack(&self) -> f32 {
        SLACK * self.clearance
    }

    pub fn block(&self, stop: &Stop) -> &Block {
        &self.blocks[stop.block]
    }

    pub fn touch(&self, stop: &Stop, origin: Vec2) -> Touch {
        let block = self.block(stop);
        Touch { body: block.name.0, piece: block.piece, point: origin + stop.point, normal: stop.normal }
    }

    /// How far the character reaches along a unit vector.
    pub fn extent(&self, direction: Vec2) -> f32 {
        self.own.iter().map(|part| part.extent(direction)).fold(f32::MIN, f32::max)
    }

    /// Each block that the character may meet on a way, with that part of the character at its start.
    fn pairs(
        &self,
        from: Vec2,
        way: impl Fn(&Block) -> Vec2,
        margin: f32,
    ) -> impl Iterator<Item = (usize, &Block, Convex)> {
        let own = move |part: &Convex| part.moved(from);
        let all = self
            .blocks
            .iter()
            .enumerate()
            .filter(|(_, block)| !block.is_passed)
            .flat_map(move |(index, block)| self.own.iter().map(move |it| (index, block, it)));
        all.filter(move |(_, block, part)| {
            part.bounds().moved(from).swept(way(block)).grown(margin).overlaps(&block.bounds)
        })
        .map(move |(index, block, part)| (index, block, own(part)))
    }

    /// The first block on a way that `counts`, given its normal. Of several at once, it is the one most in the way.
    pub fn cast(&self, from: Vec2, way: Vec2, counts: impl Fn(&Block, Vec2) -> bool) -> Option<Stop> {
        let (length, direction, slack) = (way.length(), way.try_normalize()?, self.slack());
        let stops = self.pairs(from, move |_| way, slack).filter_map(|(index, block, own)| {
            let (distance, gap) = self.approach(block, &own, direction, length, 0.0)?;
            self.approach(block, &own, direction, length + 8.0 * self.clearance, -slack)?;
            (block.is_solid_towards(gap.normal) && counts(block, gap.normal)).then_some(Stop {
                distance,
                point: gap.point,
                normal: gap.normal,
                block: index,
            })
        });
        let rank = |stop: &Stop| stop.distance + 2.0 * slack * stop.normal.dot(direction);
        stops.min_by(|a, b| rank(a).total_cmp(&rank(b)))
    }

    /// How far a part goes until its gap to a block is down to `level`, if that is within `length`.
    fn approach(
        &self,
        block: &Block,
        own: &Convex,
        direction: Vec2,
        length: f32,
        level: f32,
    ) -> Option<(f32, Gap)> {
        let mut distance = 0.0;
        // The gap is convex along the way, so Newton's method closes in from the near side.
        for tries in 1.. {
            let gap = block.shape.gap_to(&own.moved(direction * distance));
            let (room, closing) = (gap.distance - level, -direction.dot(gap.normal));
            (closing > GRAZING).then_some(())?;
            if room <= 0.05 * self.slack() || tries == MAX_TRIES {
                return Some((distance, gap));
            }
            distance += room / closing;
            (distance <= length).then_some(())?;
        }
        None
    }

    /// The gaps to the blocks within `margin` of the character at a place, as stops with negative distances for
    /// overlaps.
    pub fn gaps(&self, at: Vec2, margin: f32) -> impl Iterator<Item = Stop> {
        self.pairs(at, |_| Vec2::ZERO, margin.max(0.0)).filter_map(move |(index, block, own)| {
            let Gap { distance, point, normal } = block.shape.gap_to(&own);
            (distance <= margin && block.is_solid_towards(normal)).then_some(Stop {
                distance,
                point,
                normal,
                block: index,
            })
        })
    }

    /// Whether a straight run that ends at a place touches no obstacle, each of which moves too.
    pub fn is_clear(&self, end: Vec2, run: Vec2) -> bool {
        let back = move |block: &Block| block.travel_at(end) - run;
        self.pairs(end, back, 0.0).filter(|(_, block, _)| !block.is_dynamic).all(|(_, block, own)| {
            let (length, direction) = (back(block).length(), back(block).normalize_or_zero());
            let met = self.approach(block, &own, direction, length, -SOLVER_SLACK * self.clearance);
            met.is_none_or(|(_, gap)| !block.is_solid_towards(gap.normal))
        })
    }
}
