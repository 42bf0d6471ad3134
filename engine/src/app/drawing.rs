//! The world as lines and discs, for any renderer.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::Instance;
use crate::bodies::{BodyId, Table};
use crate::events::Contact;
use crate::joints::JointKind;
use crate::math::Aabb;
use crate::world::{JointRef, World};

/// A line to draw: 32 bytes with no padding, in the order of the fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct Line {
    /// In the world's coordinates.
    pub ends: [Vec2; 2],
    /// The body that it outlines, or the first of its joint or contact.
    pub body: BodyId,
    /// The flags of an [`Instance`], or else [`Instance::JOINT`] or [`Instance::CONTACT`].
    pub flags: u32,
    /// The force of its joint or contact. Zero for an outline.
    pub force: f32,
}

/// A disc to draw: 32 bytes with no padding, in the order of the fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct Disc {
    /// In the world's coordinates.
    pub center: Vec2,
    /// Zero for a point, an anchor or a contact, which the renderer gives a size.
    pub radius: f32,
    /// How far its body is turned, for a spoke.
    pub angle: f32,
    /// As in a [`Line`].
    pub body: BodyId,
    /// As in a [`Line`].
    pub flags: u32,
    /// As in a [`Line`].
    pub force: f32,
}

/// What to [draw](World::draw), and the lines and discs that it came to. Keep one from frame to frame.
///
/// ```
/// # use shingle::*;
/// # let mut world = World::new(Settings::default())?;
/// world.spawn(Body::dynamic(Shape::rect(2.0, 1.0)))?;
/// let mut drawing = Drawing::default();
/// world.draw(&mut drawing);
/// assert_eq!((drawing.lines.len(), drawing.discs.len()), (4, 0));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias("b2DebugDraw", "DebugRenderPipeline", "debug_draw"))]
pub struct Drawing {
    /// Whether it has the outline of each enabled body. It does by default.
    pub outlines: bool,
    /// Whether it has each joint, as its anchors and the lines that it holds by. It does by default.
    pub joints: bool,
    /// Whether it has each contact, as its point and its normal. It does not by default.
    pub contacts: bool,
    /// The low and the high corner of a box, outside which all is left out.
    pub view: Option<[Vec2; 2]>,
    /// Those of outlines, then of joints, and then of contacts.
    pub lines: Vec<Line>,
    /// In the same order.
    pub discs: Vec<Disc>,
}

impl Default for Drawing {
    fn default() -> Self {
        Self {
            outlines: true,
            joints: true,
            contacts: false,
            view: None,
            lines: Vec::new(),
            discs: Vec::new(),
        }
    }
}

impl World {
    /// Replaces the lines and discs of a drawing with those of the world as it is now.
    #[doc(alias = "b2World_Draw")]
    pub fn draw(&self, drawing: &mut Drawing) {
        drawing.lines.clear();
        drawing.discs.clear();
        if drawing.outlines {
            let (dynamic, obstacles) = (&self.store.dynamic, &self.store.obstacles);
            (0..obstacles.len()).for_each(|row| drawing.add_body(obstacles, row, false));
            (0..dynamic.len()).for_each(|row| drawing.add_body(dynamic, row, row >= self.store.awake));
        }
        if drawing.joints {
            self.joints().for_each(|joint| drawing.add_joint(self, joint));
        }
        if drawing.contacts {
            self.contacts().for_each(|contact| drawing.add_contact(self, &contact));
        }
    }
}

impl Drawing {
    #[inline]
    fn shows(&self, area: Aabb) -> bool {
        self.view.is_none_or(|[min, max]| area.overlaps(&Aabb { min, max }))
    }

    #[inline]
    fn add_line(&mut self, ends @ [from, to]: [Vec2; 2], style: Disc) {
        if from != to && self.shows(Aabb { min: from.min(to), max: from.max(to) }) {
            self.lines.push(Line { ends, body: style.body, flags: style.flags, force: style.force });
        }
    }

    #[inline]
    fn add_disc(&mut self, center: Vec2, radius: f32, style: Disc) {
        if self.shows(Aabb::around(center, radius)) {
            self.discs.push(Disc { center, radius, ..style });
        }
    }

    #[inline]
    fn add_body(&mut self, table: &Table, row: usize, is_asleep: bool) {
        let Instance { position, radius, angle, flags, id, .. } = Instance::new(table, row, is_asleep);
        let style = Disc { angle, body: id, flags, ..Disc::default() };
        match table.shape(row).and_then(|shape| shape.edges()) {
            None => self.add_disc(position, radius, style),
            Some(edges) if self.shows(Aabb::around(table.position(row), radius)) => {
                let pose = table.pose_from(row, Vec2::ZERO);
                edges.lines.iter().for_each(|ends| self.add_line(ends.map(|end| pose.to_world(end)), style));
                edges
                    .discs
                    .iter()
                    .for_each(|&(center, radius)| self.add_disc(pose.to_world(center), radius, style));
            }
            Some(_) => {}
        }
    }

    fn add_joint(&mut self, world: &World, found: JointRef) {
        let (joint, (first, second), anchors) = (found.joint(), found.bodies(), found.anchors());
        let style =
            Disc { body: first, flags: Instance::JOINT, force: found.force().length(), ..Disc::default() };
        let [from, to] = [Some(first), second].map(|id| Some(world.body(id?).ok()?.center_of_mass()));
        let path = match joint.kind {
            JointKind::Pulley => [anchors[0], joint.first_pulley, joint.second_pulley, anchors[1]],
            kind if kind.is_link() => [anchors[0], anchors[0], anchors[1], anchors[1]],
            _ => [from.unwrap_or(anchors[0]), anchors[0], anchors[1], to.unwrap_or(anchors[1])],
        };
        let wrap = world.settings.wrap();
        path.windows(2).for_each(|it| self.add_line([it[0], it[1] - wrap.laps_in(it[1] - it[0])], style));
        anchors.into_iter().for_each(|anchor| self.add_disc(anchor, 0.0, style));
    }

    fn add_contact(&mut self, world: &World, &Contact { bodies, point, normal, normal_force, .. }: &Contact) {
        let style =
            Disc { body: bodies[0], flags: Instance::CONTACT, force: normal_force, ..Disc::default() };
        let size = bodies.map(|id| world.body(id).map_or(0.0, |body| body.radius()));
        self.add_disc(point, 0.0, style);
        self.add_line([point, point + normal * (0.5 * size[0].min(size[1]))], style);
    }
}
