//! Making, reading and changing joints.

use glam::Vec2;

use super::{BodyRef, World};
use crate::bodies::{BodyId, Home, Stale};
use crate::error::{Error, check};
use crate::joints::{Anchor, Attached, Joint, JointId, Load, Reaction};
use crate::math::wrap_angle;

impl World {
    /// Joins two bodies. The joint acts while at least one is dynamic and both are enabled.
    ///
    /// # Errors
    ///
    /// If a handle is stale, both name one body, the joint is [invalid](Joint::validate), or there
    /// would be too many.
    pub fn join(&mut self, first: BodyId, second: BodyId, joint: Joint) -> Result<JointId, Error> {
        if self.body(first)?.id() == second {
            return Err(Error::Unsupported("a body cannot be joined to itself"));
        }
        self.attach(Attached { first, second: Some(second), joint })
    }

    /// Joins a body to the world itself. The joint's second anchor is a point of the world.
    ///
    /// # Errors
    ///
    /// As [`join`](Self::join).
    pub fn pin(&mut self, body: BodyId, joint: Joint) -> Result<JointId, Error> {
        self.attach(Attached { first: body, second: None, joint })
    }

    fn attach(&mut self, attached: Attached) -> Result<JointId, Error> {
        check::count("joints", self.joint_count() + 1, Self::MAX_BODIES)?;
        let attached = self.resolve(attached)?;
        attached.bodies().for_each(|body| self.wake_body(body));
        Ok(self.joints.insert(attached, &mut self.store))
    }

    /// Fills in what a joint leaves to the bodies' present poses.
    fn resolve(&self, mut attached: Attached) -> Result<Attached, Error> {
        attached.joint.validate()?;
        let bodies = [Some(self.body(attached.first)?), attached.second.map(|id| self.body(id)).transpose()?];
        for (anchor, body) in attached.joint.anchors.iter_mut().zip(bodies) {
            if let Anchor::World(point) = *anchor {
                *anchor = Anchor::Local(body.map_or(point, |body| body.point_to_local(point)));
            }
        }
        let joint = &mut attached.joint;
        if joint.kind.is_link() {
            let [from, to] = anchor_points(joint, bodies);
            joint.length.get_or_insert(self.settings.wrap().shortest(to - from).length());
        } else if joint.kind.has_angle() {
            joint.reference_angle.get_or_insert(angle_between(bodies));
        }
        joint.validate().map(|()| attached)
    }

    /// Removes a joint.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn remove_joint(&mut self, id: JointId) -> Result<(), Error> {
        self.detach(id).map(|_| ()).ok_or(Error::StaleHandle("joint"))
    }

    pub(crate) fn detach(&mut self, id: JointId) -> Option<Attached> {
        let attached = self.joints.remove(id, &mut self.store)?;
        attached.bodies().for_each(|body| self.wake_body(body));
        Some(attached)
    }

    /// Changes a joint: its motor, its limits, a grab's target, or anything else.
    ///
    /// ```
    /// # use shingle::{Anchor, Body, Joint, Settings, Shape, Vec2, World};
    /// # let mut world = World::new(Settings::default())?;
    /// # let ball = world.spawn(Body::dynamic(Shape::ball(0.5)))?;
    /// let grab = world.pin(ball, Joint::grab([0.0, 0.0], 1000.0))?;
    /// world.edit_joint(grab, |joint| joint.anchors[1] = Anchor::World(Vec2::new(3.0, 1.0)))?;
    /// # Ok::<(), shingle::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the handle is stale, or the result is [invalid](Joint::validate).
    pub fn edit_joint(&mut self, id: JointId, edit: impl FnOnce(&mut Joint)) -> Result<(), Error> {
        let old = self.joint(id)?.attached.clone();
        let mut new = old.clone();
        edit(&mut new.joint);
        let new = self.resolve(new)?;
        if new.joint == old.joint {
            return Ok(());
        }
        new.bodies().for_each(|body| self.wake_body(body));
        if new.joint.collide != old.joint.collide {
            self.joints.unregister(id, &old, &mut self.store);
            self.joints.register(id, &new, &mut self.store);
        }
        let Reaction { force, torque, substep, .. } = self.joints.reactions[id.index()];
        if new.joint.kind != old.joint.kind || substep == 0.0 {
            self.joints.set_reaction(id.index(), Reaction::of_new(&new.joint));
        } else if !old.joint.can_break() {
            self.joints.reactions[id.index()].load =
                Load { sizes: [force.length(), torque.abs()], step: self.last_dt };
        }
        for body in new.bodies() {
            let place = self.store.place(body);
            if place.home == Home::Dynamic {
                self.store.outdate(place, Stale::Joints);
            }
        }
        self.joints.reweighed.extend(new.bodies());
        self.joints.arena.values[id.index()] = Some(new);
        Ok(())
    }

    /// A joint, to read.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn joint(&self, id: JointId) -> Result<JointRef<'_>, Error> {
        let attached = self.joints.arena.get(id.0).ok_or(Error::StaleHandle("joint"))?;
        Ok(JointRef { world: self, id, attached })
    }

    /// Every joint.
    pub fn joints(&self) -> impl Iterator<Item = JointRef<'_>> {
        self.joints.arena.iter().map(|(handle, attached)| JointRef {
            world: self,
            id: JointId(handle),
            attached,
        })
    }

    /// The joints that hold a body. A stale handle has none.
    pub fn joints_of(&self, body: BodyId) -> impl Iterator<Item = JointId> {
        self.joints.of(body)
    }

    /// How many joints there are.
    pub fn joint_count(&self) -> usize {
        self.joints.arena.len
    }
}

/// A joint of a [`World`], to read.
#[derive(Clone, Copy, Debug)]
pub struct JointRef<'a> {
    pub(super) world: &'a World,
    id: JointId,
    attached: &'a Attached,
}

impl<'a> JointRef<'a> {
    /// Its handle.
    pub fn id(&self) -> JointId {
        self.id
    }

    /// Its first body, and its second unless it is pinned.
    pub fn bodies(&self) -> (BodyId, Option<BodyId>) {
        (self.attached.first, self.attached.second)
    }

    /// Its description, with local anchors, and with its length or reference angle filled in.
    pub fn joint(&self) -> &'a Joint {
        &self.attached.joint
    }

    /// Where its two anchors are in the world.
    pub fn anchors(&self) -> [Vec2; 2] {
        anchor_points(self.joint(), self.ends())
    }

    /// The first body's angle against the second, from the reference angle, between -π and π.
    pub fn angle(&self) -> f32 {
        wrap_angle(angle_between(self.ends()) - self.joint().reference_angle.unwrap_or(0.0))
    }

    /// How far the first anchor is from the second, along the joint's axis. For a joint with none, along
    /// the second body's x.
    pub fn travel(&self) -> f32 {
        let ([first, second], axis) = (self.anchors(), self.joint().axis.normalize());
        self.world
            .settings
            .wrap()
            .shortest(first - second)
            .dot(self.ends()[1].map_or(axis, |body| body.vector_to_world(axis)))
    }

    /// The force on the first body, at the end of the last step.
    pub fn force(&self) -> Vec2 {
        self.world.joints.reactions[self.id.index()].force
    }

    /// The torque on the first body, about its anchor, at the end of the last step.
    pub fn torque(&self) -> f32 {
        self.world.joints.reactions[self.id.index()].torque
    }

    pub(super) fn ends(&self) -> [Option<BodyRef<'a>>; 2] {
        [Some(self.attached.first), self.attached.second].map(|id| self.world.body(id?).ok())
    }
}

fn anchor_points(joint: &Joint, bodies: [Option<BodyRef>; 2]) -> [Vec2; 2] {
    [0, 1].map(|side| {
        let point = joint.anchors[side].point();
        bodies[side].map_or(point, |body| body.point_to_world(point))
    })
}

fn angle_between(bodies: [Option<BodyRef>; 2]) -> f32 {
    let [first, second] = bodies.map(|body| body.map_or(0.0, |body| body.angle()));
    wrap_angle(first - second)
}
