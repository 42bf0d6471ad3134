//! The entries of soft bodies.

use super::Loader;
use crate::error::check;
use crate::math::Aabb;
use crate::scene_file::entries::{MeshKeys, SoftKeys, SoftWord, StayKeys};
use crate::scene_file::error::{Fault, Under, need};
use crate::scene_file::keys::{Keys, set};
use crate::soft::{Spawned, Tether};
use crate::{BodyId, JointId, SceneInfo, Shape, SoftBody, Vec2};

impl Loader {
    pub(super) fn count_soft_body(&mut self, mut keys: SoftKeys) -> Result<(), Fault> {
        self.count_bodies(take_form(&mut keys)?.1)
    }

    pub(super) fn add_soft_body(&mut self, mut keys: SoftKeys) -> Result<Vec<BodyId>, Fault> {
        let (mut soft_body, counted) = take_form(&mut keys)?;
        let mut point = keys.body.take().unwrap_or_default();
        if point.shape.is_some() {
            return Err(Fault::at_key("shape", "the points of a soft body are balls: give `point_radius`"))
                .under("body");
        }
        if !point.assigned.has("lock_rotation") {
            point.assigned.set("lock_rotation", &soft_body.point.traits.lock_rotation);
        }
        soft_body.point = self.template(Some(point), Some(Shape::ball(1.0)))?;
        set(&mut soft_body.point_radius, keys.point_radius.take());
        set(&mut soft_body.frequency, keys.frequency.take());
        set(&mut soft_body.damping_ratio, keys.damping_ratio.take());
        set(&mut soft_body.max_stretch, keys.max_stretch.take());
        set(&mut soft_body.inflation, keys.inflation.take());
        set(&mut soft_body.tear_force, keys.tear_force.take());
        soft_body = keys.pins.take().into_iter().flatten().fold(soft_body, SoftBody::pin);
        for (index, tie) in keys.ties.take().into_iter().flatten().enumerate() {
            let body = need(tie.body, "body").and_then(|name| self.find(&name).under("body"));
            soft_body = soft_body
                .tie(need(tie.at, "at").under_entry("ties", index)?, body.under_entry("ties", index)?);
        }
        let name = keys.name.take();
        keys.finish("this kind of soft body")?;
        let id = self.world.spawn_soft_body(soft_body)?;
        let points: Vec<BodyId> = self.world.soft_body(id)?.points().collect();
        // A solid with a winding outline can have many more points than were counted.
        if points.len() > counted {
            let bodies = self.world.len() - self.world.walls().iter().count();
            check::count("bodies in a scene file", bodies, SceneInfo::MAX_BODIES)?;
        }
        self.name_group(name, points)
    }

    /// A removed point is written as "" and a torn link as -1. Both become stale handles.
    pub(super) fn add_mesh(&mut self, keys: MeshKeys) -> Result<(), Fault> {
        let point = |(index, name): (usize, String)| match name.as_str() {
            "" => Ok(BodyId::default()),
            name => self.find(name).under_entry("points", index),
        };
        let stay = |(index, stay): (usize, StayKeys)| self.stay(stay).under_entry("stays", index);
        let spawned = Spawned {
            kind: need(keys.kind, "kind")?.into(),
            points: need(keys.points, "points")?
                .into_iter()
                .enumerate()
                .map(point)
                .collect::<Result<_, _>>()?,
            links: self.numbered_joints(keys.links, "links")?,
            tethers: keys.stays.into_iter().flatten().enumerate().map(stay).collect::<Result<_, _>>()?,
            damping_ratio: need(keys.damping_ratio, "damping_ratio")?,
            skin: need(keys.skin, "skin")?,
            radius: need(keys.point_radius, "point_radius")?,
            area: need(keys.area, "area")?,
            frequency: need(keys.frequency, "frequency")?,
            user_data: keys.user_data.unwrap_or(0),
        };
        spawned.validate()?;
        self.world.soft_bodies.arena.insert(spawned);
        Ok(())
    }

    fn stay(&self, keys: StayKeys) -> Result<Tether, Fault> {
        let joint = self.numbered_joint(need(keys.joint, "joint")?).under("joint")?;
        Ok(Tether { joint, spans: self.numbered_joints(keys.spans, "spans")? })
    }

    fn numbered_joints(&self, numbers: Option<Vec<i64>>, key: &str) -> Result<Vec<JointId>, Fault> {
        let numbers = need(numbers, key)?.into_iter().enumerate();
        numbers.map(|(index, number)| self.numbered_joint(number).under_entry(key, index)).collect()
    }

    fn numbered_joint(&self, number: i64) -> Result<JointId, Fault> {
        let joint = usize::try_from(number).ok().and_then(|number| self.joints.get(number).copied());
        let joint = joint.or((number == -1).then(JointId::default));
        joint.ok_or_else(|| Fault::new(format!("there is no joint number {number}")))
    }
}

/// A soft body of the kind and size that the keys give, and about how many points it has.
fn take_form(keys: &mut SoftKeys) -> Result<(SoftBody, usize), Fault> {
    Ok(match need(keys.kind.take(), "kind")? {
        SoftWord::Rope => {
            let segments = need(keys.segments.take(), "segments")?;
            let (from, to) = (need(keys.from.take(), "from")?, need(keys.to.take(), "to")?);
            (SoftBody::rope(from, to, segments), segments.saturating_add(1))
        }
        SoftWord::Cloth => {
            let (columns, rows) = (need(keys.columns.take(), "columns")?, need(keys.rows.take(), "rows")?);
            let (corner, spacing) =
                (need(keys.corner.take(), "corner")?, need(keys.spacing.take(), "spacing")?);
            (SoftBody::cloth(corner, [columns, rows], spacing), columns.saturating_mul(rows))
        }
        SoftWord::Solid => {
            let (outline, spacing) =
                (need(keys.outline.take(), "outline")?, need(keys.spacing.take(), "spacing")?);
            check::size("spacing", spacing)?;
            let corners = outline.iter().map(|&corner| Aabb::around(corner.into(), 0.0));
            let Aabb { min, max } = corners.fold(Aabb::EMPTY, Aabb::union);
            let squares = ((max - min).max(Vec2::ZERO) / spacing + 1.0).element_product();
            // Triangles hold a little more than squares.
            (SoftBody::solid(outline, spacing), (1.2 * squares) as usize)
        }
        SoftWord::Blob => {
            let points = need(keys.points.take(), "points")?;
            let (center, radius) = (need(keys.center.take(), "center")?, need(keys.radius.take(), "radius")?);
            (SoftBody::blob(center, radius, points), points)
        }
    })
}
