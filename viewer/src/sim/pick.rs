//! Finding what the pointer means.

use anyhow::Result;
use shingle::{BodyId, BodyKind, BodyRef, JointRef, Region, Shape, SoftOutline, Vec2};

use super::outline::distance_to;
use super::selection::Thing;
use super::setup::Setup;
use crate::Rect;
use crate::capture::{link, region_of, visible_joints};

/// How many pixels a click may miss a body by.
pub(super) const AIM: f32 = 6.0;
/// A body of fewer pixels in radius is part of a crowd, and not what a slingshot or a spring is for.
const LEAST_TARGET: f32 = 3.5;

impl Setup {
    /// The body at a point, if it is large enough to have been aimed at.
    pub fn target(&self, point: Vec2, pixel: f32) -> Result<Option<BodyRef<'_>>> {
        Ok(self.stack_at(point, pixel)?.pop())
    }

    /// All such bodies, from the smallest.
    pub fn stack_at(&self, point: Vec2, pixel: f32) -> Result<Vec<BodyRef<'_>>> {
        let mut bodies = self.by_size(self.world.query().at_point(point)?);
        bodies.retain(|&body| self.is_target(body, pixel));
        Ok(bodies)
    }

    pub fn is_target(&self, body: BodyRef, pixel: f32) -> bool {
        self.is_usable(body) && body.radius() > LEAST_TARGET * pixel
    }

    fn is_usable(&self, body: BodyRef) -> bool {
        body.fluid().is_none() && !self.encloses(body)
    }

    fn by_size(&self, ids: Vec<BodyId>) -> Vec<BodyRef<'_>> {
        let mut bodies: Vec<_> = ids.into_iter().filter_map(|id| self.world.body(id).ok()).collect();
        bodies.sort_by(|a, b| a.radius().total_cmp(&b.radius()));
        bodies
    }

    /// A point of the soft body whose skin is around a place. Between its points there is nothing to hit.
    pub fn pick_soft(&self, place: Vec2) -> Option<BodyRef<'_>> {
        let holds = |outline: SoftOutline| {
            outline.closed
                && Rect::holding(outline.points.iter().copied()).is_some_and(|rect| rect.contains(place))
                && Region::new(Shape::polygon(outline.points), Vec2::ZERO, 0.0).contains(place)
        };
        let soft = self.world.soft_bodies().find(|soft| soft.outlines().into_iter().any(holds))?;
        self.world.body(soft.nearest_point(place)).ok()
    }

    /// The largest body at a point or, failing that, the nearest within `reach`. Never fluid.
    pub fn pick(&self, point: Vec2, reach: f32) -> Result<Option<BodyRef<'_>>> {
        let under =
            self.by_size(self.world.query().at_point(point)?).into_iter().rfind(|&it| self.is_usable(it));
        under.map_or_else(|| self.nearest(point, reach, |body| self.is_usable(body)), |body| Ok(Some(body)))
    }

    fn nearest(
        &self,
        point: Vec2,
        reach: f32,
        suits: impl Fn(BodyRef) -> bool,
    ) -> Result<Option<BodyRef<'_>>> {
        let distance = |body: &BodyRef| body.position().distance(point) - body.radius();
        let near = self.by_size(self.world.query().in_circle(point, reach)?).into_iter();
        Ok(near.filter(|&body| suits(body)).min_by(|a, b| distance(a).total_cmp(&distance(b))))
    }

    /// The joints that are things of their own, and not the fabric of a soft body.
    fn is_own_joint(&self, joint: &JointRef) -> bool {
        self.world.soft_body_of(joint.bodies().0).is_none()
    }

    /// All that a click may mean, the likeliest first.
    pub fn things_at(&self, point: Vec2, pixel: f32) -> Result<Vec<Thing>> {
        let (world, aim) = (&self.world, AIM * pixel);
        let under = self.by_size(world.query().sensors(true).at_point(point)?);
        let (frames, mut bodies): (Vec<_>, Vec<_>) = under.into_iter().partition(|&it| self.encloses(it));
        bodies.extend(world.bodies().filter(|&it| !it.is_enabled() && region_of(it).contains(point)));
        if bodies.is_empty() {
            bodies
                .extend(self.nearest(point, aim, |it| !self.encloses(it))?.or_else(|| self.pick_soft(point)));
        }
        let is_near = |place: Vec2| place.distance(point) < 2.0 * aim;
        let is_in = |region: &Region| region.contains(point) || is_near(region.position());
        let is_on_edge = |region: &Region| {
            Vec2::AXES
                .iter()
                .any(|axis| region.contains(point - aim * axis) != region.contains(point + aim * axis))
        };
        let drawn = visible_joints(world).filter(|it| self.is_own_joint(it));
        let drawn = drawn.filter_map(|it| Some((Thing::Joint(it.id()), link(world, it, 0.0)?)));
        let (pins, lines): (Vec<_>, Vec<_>) = drawn
            .filter(|(_, link)| link.lines().any(|line| distance_to(line, point) < aim))
            .partition(|(_, link)| {
                let pin = link.pin().zip(link.pin_radius(pixel.recip()));
                pin.is_some_and(|(pin, radius)| pin.distance(point) < (radius + 1.0) * pixel)
            });
        let sinks = world
            .sinks()
            .filter(|(_, it)| if it.outside { is_on_edge(&it.region) } else { is_in(&it.region) });
        let frames = frames.into_iter().filter(|it| Some(it.id()) != world.walls());

        let mut things: Vec<_> =
            world.fields().filter(|it| is_near(it.1.position())).map(|it| Thing::Field(it.0)).collect();
        things.extend(pins.iter().map(|it| it.0));
        things.extend(bodies.iter().map(|it| Thing::Body(it.id())));
        things.extend(lines.iter().map(|it| it.0));
        things.extend(world.emitters().filter(|it| is_in(&it.1.region)).map(|it| Thing::Emitter(it.0)));
        things.extend(sinks.map(|it| Thing::Sink(it.0)));
        things.extend(frames.map(|it| Thing::Body(it.id())));
        Ok(things)
    }

    /// The things whose centres are in a box. The walls around the scene are left out.
    pub fn things_in(&self, rect: Rect) -> Vec<Thing> {
        let world = &self.world;
        let is_inside = |body: &BodyRef| match body.kind() {
            BodyKind::Dynamic => rect.contains(body.center_of_mass()),
            // The origin of a drawn landscape may be anywhere.
            _ => rect.contains(crate::extent::bounds_of(*body).centre()) && !self.encloses(*body),
        };
        let joints = visible_joints(world).filter(|it| it.anchors().iter().all(|&end| rect.contains(end)));
        let sinks = world.sinks().filter(|(_, it)| !it.outside && rect.contains(it.region.position()));

        let mut things: Vec<_> = world.bodies().filter(is_inside).map(|it| Thing::Body(it.id())).collect();
        things.extend(joints.filter(|it| self.is_own_joint(it)).map(|it| Thing::Joint(it.id())));
        things
            .extend(world.fields().filter(|it| rect.contains(it.1.position())).map(|it| Thing::Field(it.0)));
        things.extend(
            world
                .emitters()
                .filter(|it| rect.contains(it.1.region.position()))
                .map(|it| Thing::Emitter(it.0)),
        );
        things.extend(sinks.map(|it| Thing::Sink(it.0)));
        things
    }
}
