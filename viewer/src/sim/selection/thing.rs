//! The things that can be selected, and what hangs together.

use std::collections::BTreeSet;

use shingle::{BodyId, BodyKind, EmitterId, FieldId, JointId, Region, SinkId, Vec2, World};

use crate::Rect;
use crate::extent::{bounds_of, shape_bounds};
use crate::sheet::Sort;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::sim) enum Thing {
    Body(BodyId),
    Joint(JointId),
    Field(FieldId),
    Emitter(EmitterId),
    Sink(SinkId),
}

impl Thing {
    pub fn sort(self) -> Sort {
        match self {
            Self::Body(_) => Sort::Body,
            Self::Joint(_) => Sort::Joint,
            Self::Field(_) => Sort::Field,
            Self::Emitter(_) => Sort::Emitter,
            Self::Sink(_) => Sort::Sink,
        }
    }

    pub fn body(&self) -> Option<BodyId> {
        if let Self::Body(id) = *self { Some(id) } else { None }
    }

    pub fn exists(self, world: &World) -> bool {
        match self {
            Self::Body(id) => world.contains(id),
            _ => self.region(world).is_some() || self.ends(world).is_some(),
        }
    }

    /// The region of an emitter or a sink.
    pub fn region(self, world: &World) -> Option<&Region> {
        match self {
            Self::Emitter(id) => Some(&world.emitter(id).ok()?.region),
            Self::Sink(id) => Some(&world.sink(id).ok()?.region),
            _ => None,
        }
    }

    /// The anchors of a joint, or the centre of a field twice.
    pub fn ends(self, world: &World) -> Option<[Vec2; 2]> {
        match self {
            Self::Joint(id) => Some(world.joint(id).ok()?.anchors()),
            Self::Field(id) => Some([world.field(id).ok()?.position(); 2]),
            _ => None,
        }
    }

    fn bounds(self, world: &World) -> Option<Rect> {
        match (self.body(), self.region(world)) {
            (Some(id), _) => world.body(id).ok().map(bounds_of),
            (_, Some(region)) => {
                let (origin, turn) = (region.position(), Vec2::from_angle(region.angle()));
                let outline = shape_bounds(region.shape(), |point| origin + turn.rotate(point));
                Rect::holding(outline.into_iter().flat_map(Rect::corners).chain([origin]))
            }
            _ => Rect::holding(self.ends(world)?),
        }
    }

    /// The box around those that exist.
    pub fn bounds_of_all(things: &[Self], world: &World) -> Option<Rect> {
        Rect::holding(things.iter().filter_map(|thing| thing.bounds(world)).flat_map(Rect::corners))
    }
}

/// Whether a body is there, and loose.
pub(in crate::sim) fn moves(world: &World, id: BodyId) -> bool {
    world.body(id).is_ok_and(|body| body.kind() == BodyKind::Dynamic)
}

/// Some bodies, and every loose one that joints lead to. The ground ends the search, as all is joined to it.
pub(in crate::sim) fn joined_to(world: &World, bodies: impl IntoIterator<Item = BodyId>) -> BTreeSet<BodyId> {
    joined_but_by(world, bodies, None)
}

/// The same, as if one joint were not there.
pub(in crate::sim) fn joined_but_by(
    world: &World,
    bodies: impl IntoIterator<Item = BodyId>,
    gap: Option<JointId>,
) -> BTreeSet<BodyId> {
    let mut unvisited: Vec<_> = bodies.into_iter().collect();
    let mut found: BTreeSet<_> = unvisited.iter().copied().collect();
    while let Some(body) = unvisited.pop() {
        let joints = world.joints_of(body).filter(|&id| Some(id) != gap);
        for (first, second) in joints.filter_map(|id| Some(world.joint(id).ok()?.bodies())) {
            let other = if first == body { second } else { Some(first) };
            unvisited.extend(other.filter(|&id| moves(world, id)).filter(|&id| found.insert(id)));
        }
    }
    found
}

/// The joints that hold any of some things, and those among them.
pub(in crate::sim) fn joints_on(world: &World, things: &[Thing]) -> BTreeSet<JointId> {
    let among = things.iter().filter_map(|&thing| if let Thing::Joint(id) = thing { Some(id) } else { None });
    things.iter().filter_map(Thing::body).flat_map(|id| world.joints_of(id)).chain(among).collect()
}
