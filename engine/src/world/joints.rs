//! Making, finding and changing joints.

use super::joint_ref::{anchor_points, angle_between, span};
use super::{JointRef, World};
use crate::bodies::{BodyId, Home, Stale};
use crate::error::{Error, check};
use crate::joints::{Anchor, Attached, Joint, JointId, Load, Reaction};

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
        if joint.kind.has_length() {
            let present = span(joint, anchor_points(joint, bodies), self.settings.wrap());
            joint.length.get_or_insert(present);
        } else if joint.kind.has_angle() {
            joint.reference_angle.get_or_insert(angle_between(bodies));
        }
        joint.validate().map(|()| attached)
    }

    /// Notes the length that a winch has come to in a slice of `dt`.
    pub(super) fn reel(&mut self, slot: u32, length: f32, dt: f32) {
        let Some(attached) = &mut self.joints.arena.values[slot as usize] else { return };
        let wound = (attached.joint.length.replace(length).unwrap_or(length) - length).abs();
        // What lies still on a slack rope must be awake when that comes taut.
        if attached
            .joint
            .motor
            .is_some_and(|motor| motor.speed != 0.0 && wound > 0.5 * motor.speed.abs() * dt)
        {
            attached.bodies().for_each(|body| self.sleep.watch.forget(body));
        }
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
        if new.joint.kind != old.joint.kind || new.joint.ratchet != old.joint.ratchet || substep == 0.0 {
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
