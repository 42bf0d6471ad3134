//! Adding, finding, cutting and removing soft bodies.

mod reading;
mod tethers;

use glam::Vec2;
use rustc_hash::FxHashSet;

pub use reading::{SoftBodyRef, SoftOutline};

use super::World;
use crate::bodies::BodyId;
use crate::error::{Error, check};
use crate::joints::{Joint, JointId};
use crate::soft::{Parts, SoftBody, SoftBodyId, Spawned, Tether, segments_cross};
use tethers::Hold;

impl World {
    /// Adds a soft body, as balls and joints. Start it clear of other soft bodies: skins that
    /// cross stay hooked together.
    ///
    /// # Errors
    ///
    /// If it is [invalid](SoftBody::validate), a body that it is tied to is stale, or the world is full.
    pub fn spawn_soft_body(&mut self, soft_body: SoftBody) -> Result<SoftBodyId, Error> {
        let Parts { mesh, points, links, ties, pins, radius, frequency } = soft_body.parts()?;
        for &(point, body) in &ties {
            check::vector("tie", self.body(body)?.point_to_local(mesh.points[point]))?;
        }
        let joints = links.len() + ties.len() + tethers::most(mesh.skin, pins.len() + ties.len());
        check::count("joints", self.joint_count() + joints, Self::MAX_BODIES)?;
        // Nothing past this call can be refused.
        let points = self.spawn_all(points)?;
        let links: Vec<JointId> = (mesh.links.iter().zip(links))
            .map(|(&[a, b], joint)| self.join(points[a as usize], points[b as usize], joint))
            .collect::<Result<_, _>>()?;
        let mut holds: Vec<Hold> =
            pins.into_iter().map(|point| Hold { point, body: points[point], tie: None }).collect();
        for (point, body) in ties {
            let tie = self.join(points[point], body, Joint::revolute(mesh.points[point]))?;
            holds.push(Hold { point, body, tie: Some(tie) });
        }
        let tethers = if soft_body.needs_tethers() {
            tethers::rig(self, &mesh, (&points, &links), holds)?
        } else {
            Vec::new()
        };
        Ok(SoftBodyId(self.soft_bodies.arena.insert(Spawned {
            kind: soft_body.kind(),
            points,
            links,
            skin: mesh.skin,
            tethers,
            radius,
            area: mesh.area() * soft_body.inflation.unwrap_or(1.0),
            frequency,
            damping_ratio: soft_body.damping_ratio,
            user_data: soft_body.point.user_data,
        })))
    }

    /// Makes a soft body like `original`, which may be in another world, out of copies of its points
    /// and joints that are in this one. What has no copy counts as torn.
    ///
    /// # Errors
    ///
    /// If no point has a copy, or a copy is already part of a soft body.
    pub fn copy_soft_body(
        &mut self,
        original: SoftBodyRef,
        copy_of_point: impl Fn(BodyId) -> Option<BodyId>,
        copy_of_joint: impl Fn(JointId) -> Option<JointId>,
    ) -> Result<SoftBodyId, Error> {
        let spawned = original.spawned;
        let point = |&id: &BodyId| copy_of_point(id).filter(|&id| self.contains(id)).unwrap_or_default();
        let joint =
            |&id: &JointId| copy_of_joint(id).filter(|&id| self.joint(id).is_ok()).unwrap_or_default();
        let tether =
            |it: &Tether| Tether { joint: joint(&it.joint), spans: it.spans.iter().map(joint).collect() };
        let copy = Spawned {
            points: spawned.points.iter().map(point).collect(),
            links: spawned.links.iter().map(joint).collect(),
            tethers: spawned.tethers.iter().map(tether).collect(),
            ..*spawned
        };
        let points: FxHashSet<BodyId> = copy.points.iter().copied().collect();
        if copy.is_gone(&self.store)
            || self.soft_bodies().flat_map(|it| it.points()).any(|id| points.contains(&id))
        {
            return Err(Error::Unsupported("a copy of a soft body needs points of its own"));
        }
        Ok(SoftBodyId(self.soft_bodies.arena.insert(copy)))
    }

    /// Removes a soft body: all its points, and their joints.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn remove_soft_body(&mut self, id: SoftBodyId) -> Result<(), Error> {
        self.remove_all(self.soft_body(id)?.points().collect::<Vec<_>>())?;
        self.soft_bodies.arena.remove(id.0);
        Ok(())
    }

    /// A soft body, to read.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn soft_body(&self, id: SoftBodyId) -> Result<SoftBodyRef<'_>, Error> {
        let spawned = self.soft_bodies.arena.get(id.0).filter(|soft| !soft.is_gone(&self.store));
        Ok(SoftBodyRef { world: self, id, spawned: spawned.ok_or(Error::StaleHandle("soft body"))? })
    }

    /// Every soft body.
    pub fn soft_bodies(&self) -> impl Iterator<Item = SoftBodyRef<'_>> {
        self.soft_bodies.arena.iter().filter_map(|(handle, _)| self.soft_body(SoftBodyId(handle)).ok())
    }

    /// The soft body that a body is a point of. It searches the points of them all.
    pub fn soft_body_of(&self, point: BodyId) -> Option<SoftBodyId> {
        let owner = self.soft_bodies().find(|soft| soft.spawned.points.contains(&point));
        owner.filter(|_| self.contains(point)).map(|soft| soft.id)
    }

    /// Removes every link of a soft body that crosses a segment. Returns how many.
    ///
    /// # Errors
    ///
    /// If a number is not finite.
    pub fn cut_soft_bodies(&mut self, from: impl Into<Vec2>, to: impl Into<Vec2>) -> Result<usize, Error> {
        let blade = [from.into(), to.into()];
        blade.iter().try_for_each(|&end| check::vector("an end of the cut", end))?;
        let wrap = self.settings.wrap();
        let crosses = |[from, to]: [Vec2; 2]| {
            let link = [from, to - wrap.laps_in(to - from)];
            wrap.images().any(|image| segments_cross(link.map(|end| end + image), blade))
        };
        let is_cut = |&link: &JointId| self.joint(link).is_ok_and(|link| crosses(link.anchors()));
        let cut: Vec<JointId> = self.soft_bodies().flat_map(|soft| soft.links()).filter(is_cut).collect();
        cut.iter().try_for_each(|&link| self.remove_joint(link))?;
        self.tend_soft_bodies();
        Ok(cut.len())
    }

    /// Drops the tethers across tears, and the soft bodies that have no point left.
    pub(crate) fn tend_soft_bodies(&mut self) {
        let mut loose = Vec::new();
        for (_, soft) in self.soft_bodies.arena.iter_mut() {
            let is_torn = |joint: &JointId| self.joints.arena.get(joint.0).is_none();
            loose.extend(soft.tethers.extract_if(.., |tether| tether.spans.iter().any(is_torn)));
        }
        for tether in loose {
            self.detach(tether.joint);
        }

        let arena = &mut self.soft_bodies.arena;
        let gone = arena.iter().filter(|(_, soft)| soft.is_gone(&self.store));
        for handle in gone.map(|(handle, _)| handle).collect::<Vec<_>>() {
            arena.remove(handle);
        }
    }
}
