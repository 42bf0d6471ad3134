//! What is selected, and what comes along with it.

mod carry;
mod clipboard;
mod drag;
mod matter;
mod resize;
mod thing;

use shingle::{BodyId, BodyRef, Vec2, World};

pub(super) use carry::{Carried, Motion};
pub(super) use thing::{Thing, joined_but_by, joined_to, joints_on, moves};

use super::setup::Setup;
use crate::Rect;
use crate::capture::region_of;
use crate::frame::Highlights;
use crate::stroke::size_of;
use clipboard::Clip;
use drag::Drag;

/// How much lighter selected bodies are drawn, and those that come along, of 256.
const GLOW: [u8; 2] = [90, 45];
/// More things than this are shown by their glow alone.
const MOST_OUTLINES: usize = 300;

#[derive(Debug, Default)]
pub(super) struct Selection {
    /// In order, and so bodies first.
    things: Vec<Thing>,
    /// The same, with the parts that come along.
    group: Vec<Thing>,
    leaves_joined: bool,
    drag: Option<Drag>,
    clip: Option<Clip>,
}

impl Selection {
    pub fn things(&self) -> &[Thing] {
        &self.things
    }

    pub fn first_body(&self) -> Option<BodyId> {
        self.things.first()?.body()
    }

    /// A soft body is selected whole.
    pub fn select(&mut self, things: impl IntoIterator<Item = Thing>, world: &World) {
        self.things = sorted(things);
        let is_touched = |soft: &shingle::SoftBodyRef| soft.points().any(|id| self.holds(Thing::Body(id)));
        let points = world.soft_bodies().filter(is_touched).flat_map(|soft| soft.points()).map(Thing::Body);
        self.things = sorted(points.chain(self.things.iter().copied()));
        self.refresh(world);
    }

    pub fn select_all(&mut self, setup: &Setup) {
        self.select(setup.things_in(Rect::around(Vec2::ZERO, f32::MAX)), &setup.world);
    }

    pub fn bring_joined(&mut self, with_joined: bool, world: &World) {
        self.leaves_joined = !with_joined;
        self.refresh(world);
    }

    /// Catches up with a world in which things have gone, or been joined.
    pub fn refresh(&mut self, world: &World) {
        self.things.retain(|thing| thing.exists(world));
        let jointed =
            self.things.iter().filter_map(Thing::body).filter(|&id| world.joints_of(id).next().is_some());
        let joined = joined_to(world, jointed.filter(|_| !self.leaves_joined));
        self.group = sorted(self.things.iter().copied().chain(joined.into_iter().map(Thing::Body)));
    }

    fn holds(&self, thing: Thing) -> bool {
        self.things.binary_search(&thing).is_ok()
    }

    /// The body that has handles to resize it, if one alone is selected, and those handles in its coordinates.
    fn grips<'a>(&self, world: &'a World) -> impl Iterator<Item = (BodyRef<'a>, Vec2)> {
        let lone = self.first_body().filter(|&id| self.things.len() == 1 && Some(id) != world.walls());
        let body = lone.and_then(|id| world.body(id).ok()).filter(|it| it.fluid().is_none());
        body.into_iter()
            .flat_map(|body| resize::grips(&body.shape()).into_iter().map(move |grip| (body, grip)))
    }

    pub fn highlight(&self, Setup { world, info, .. }: &Setup, highlights: &mut Highlights) {
        let resized = self.drag.as_ref().and_then(Drag::resized).and_then(|id| world.body(id).ok());
        let mut glow = std::mem::take(&mut highlights.glow);
        glow.clear();
        for (things, level) in [(&self.group, GLOW[1]), (&self.things, GLOW[0])] {
            for index in things.iter().filter_map(Thing::body).map(BodyId::index) {
                glow.resize(glow.len().max(index + 1), 0);
                glow[index] = level;
            }
        }
        let few = if self.things.len() <= MOST_OUTLINES { &self.things[..] } else { &[] };
        let bodies = few.iter().filter_map(|thing| world.body(thing.body()?).ok()).map(region_of);
        *highlights = Highlights {
            glow,
            outlines: bodies.chain(few.iter().filter_map(|thing| thing.region(world).cloned())).collect(),
            spots: few.iter().filter_map(|thing| thing.ends(world)).collect(),
            bounds: Thing::bounds_of_all(&self.group, world),
            grips: self.grips(world).map(|(body, grip)| body.point_to_world(grip)).collect(),
            size: resized.map(|body| size_of(&body.shape(), &info.units)),
            lasso: self.drag.as_ref().and_then(Drag::lasso),
            with_joined: !self.leaves_joined,
        };
    }
}

fn sorted(things: impl IntoIterator<Item = Thing>) -> Vec<Thing> {
    let mut things: Vec<_> = things.into_iter().collect();
    things.sort();
    things.dedup();
    things
}
