//! Reading one soft body.

use glam::Vec2;

use crate::bodies::BodyId;
use crate::joints::JointId;
use crate::soft::{SoftBodyId, SoftKind, Spawned, enclosed};
use crate::world::{BodyRef, World};

/// An unbroken run of skin. Draw it as a line twice the [point radius](SoftBodyRef::point_radius)
/// wide, and fill it if it is closed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SoftOutline {
    /// The centres of its points, in order. A closed one runs from x towards y. At a seam they carry on
    /// past the edge of the world.
    pub points: Vec<Vec2>,
    /// Whether the last point is linked to the first.
    pub closed: bool,
}

/// A soft body of a [`World`], to read. Change it through its points and links.
#[derive(Clone, Copy, Debug)]
pub struct SoftBodyRef<'a> {
    pub(super) world: &'a World,
    pub(super) id: SoftBodyId,
    pub(super) spawned: &'a Spawned,
}

impl<'a> SoftBodyRef<'a> {
    /// Its handle.
    pub fn id(&self) -> SoftBodyId {
        self.id
    }

    /// What it was made as.
    pub fn kind(&self) -> SoftKind {
        self.spawned.kind
    }

    /// The user's number.
    pub fn user_data(&self) -> u64 {
        self.spawned.user_data
    }

    /// The radius that its points were made with.
    pub fn point_radius(&self) -> f32 {
        self.spawned.radius
    }

    /// Its points that are left: those of the skin in order, and then the others.
    pub fn points(&self) -> impl DoubleEndedIterator<Item = BodyId> + use<'a> {
        self.bodies().map(|body| body.id())
    }

    /// Its links that are not torn: those of the skin in order, and then the others.
    pub fn links(&self) -> impl Iterator<Item = JointId> + use<'a> {
        let world = self.world;
        self.spawned.links.iter().copied().filter(move |&link| world.joint(link).is_ok())
    }

    /// The long joints that keep a rope from stretching. They are not meant to be drawn.
    pub fn stays(&self) -> impl Iterator<Item = JointId> + use<'a> {
        let world = self.world;
        self.spawned
            .tethers
            .iter()
            .map(|tether| tether.joint)
            .filter(move |&tether| world.joint(tether).is_ok())
    }

    /// Whether it has lost a link or a point.
    pub fn is_torn(&self) -> bool {
        self.links().count() < self.spawned.links.len()
    }

    /// The point that is now nearest to a position, to grab, pin or join.
    pub fn nearest_point(&self, position: impl Into<Vec2>) -> BodyId {
        let (position, wrap) = (position.into(), self.world.settings.wrap());
        let distances =
            self.bodies().map(|body| (wrap.shortest(body.position() - position).length_squared(), body.id()));
        distances.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id).unwrap_or_default()
    }

    /// The centre of mass of its points.
    pub fn center_of_mass(&self) -> Vec2 {
        let points = self.unbroken(self.bodies()).zip(self.bodies().map(|body| f64::from(body.mass())));
        let (moment, mass) = points.fold((glam::DVec2::ZERO, 0.0), |(moment, mass), (position, own)| {
            (moment + position.as_dvec2() * own, mass + own)
        });
        self.world.settings.wrap().point_inside((moment / mass).as_vec2())
    }

    /// Its skin: one outline while that is whole, and one for each piece once it is torn.
    pub fn outlines(&self) -> Vec<SoftOutline> {
        let (skin, is_ring) = (self.spawned.skin, self.kind() != SoftKind::Rope);
        let link = |link: usize| self.spawned.skin_link(link % skin, &self.world.joints);
        let tear = (0..skin).find(|&index| link(index).is_none());
        // Starting at a tear keeps the run across the first point in one piece.
        let start = tear.filter(|_| is_ring).unwrap_or(0);
        let links: Vec<_> = (start..start + skin).map(link).collect();
        let closed = is_ring && tear.is_none();
        let runs = links.split(Option::is_none).filter_map(|run| {
            let last = run.last()?.filter(|_| !closed).map(|[_, to]| to);
            let ids = run.iter().flatten().map(|&[from, _]| from).chain(last);
            let points = self.unbroken(ids.filter_map(|id| self.world.body(id).ok())).collect();
            Some(SoftOutline { points, closed })
        });
        runs.collect()
    }

    /// The area inside its outline, if that is closed.
    pub fn area(&self) -> Option<f32> {
        let outline = self.outlines().pop().filter(|outline| outline.closed)?;
        Some(enclosed(outline.points.into_iter()))
    }

    /// That area at rest, with a blob's inflation. Zero for a rope.
    pub fn rest_area(&self) -> f32 {
        self.spawned.area
    }

    /// The positions of some points, each on the same side of the seams as the one before.
    fn unbroken(&self, points: impl Iterator<Item = BodyRef<'a>>) -> impl Iterator<Item = Vec2> {
        let wrap = self.world.settings.wrap();
        points.map(|body| body.position()).scan(None, move |last: &mut Option<Vec2>, at| {
            Some(*last.insert(last.map_or(at, |last| at - wrap.laps_in(at - last))))
        })
    }

    fn bodies(&self) -> impl DoubleEndedIterator<Item = BodyRef<'a>> + use<'a> {
        let world = self.world;
        self.spawned.points.iter().filter_map(move |&point| world.body(point).ok())
    }
}
