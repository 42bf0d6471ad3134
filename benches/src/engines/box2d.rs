//! Box2D 3.2, through its C interface.
#![allow(unsafe_code)]

use std::collections::HashMap;
use std::ffi::c_void;

use anyhow::{Result, bail, ensure};
use boxdd_sys::ffi::*;
use shingle::{BodyId, BodyKind, BodyRef, JointId, Part, Vec2, World};

use super::{Effort, Engine, Link, State, check_copyable, copy_joints, density, spring};
use crate::timing::DT;

/// Each worker takes four blocks of bodies, and a block counts them in 16 bits.
const BODIES_PER_WORKER: usize = 4 * u16::MAX as usize;

/// Owns a Box2D world. Every id in it is live until it is dropped.
pub struct Box2d {
    world: b2WorldId,
    bodies: HashMap<BodyId, b2BodyId>,
    hinges: Vec<b2JointId>,
    effort: Effort,
}

impl Box2d {
    pub fn new(scene: &World, effort: Effort) -> Result<Self> {
        check_copyable(scene)?;
        let workers = rayon::current_num_threads();
        ensure!(scene.len() <= workers * BODIES_PER_WORKER, "it takes {BODIES_PER_WORKER} bodies a thread");
        // SAFETY: the definition starts from Box2D's default, and outlives the call.
        let world = unsafe {
            let mut definition = b2DefaultWorldDef();
            definition.gravity = to_box2d(scene.gravity());
            definition.enableSleep = false;
            definition.contactHertz *= effort.haste();
            definition.contactSpeed *= effort.haste();
            definition.workerCount = workers as i32;
            definition.restitutionCallback = Some(smaller_restitution);
            if scene.gravity() == Vec2::ZERO {
                // Nothing has to come to rest, and the threshold would only drain energy.
                definition.restitutionThreshold = 0.0;
            }
            b2CreateWorld(&definition)
        };
        ensure!(world.index1 != 0, "it has room for no more worlds");
        let mut engine =
            Self { world, bodies: HashMap::with_capacity(scene.len()), hinges: Vec::new(), effort };
        scene.bodies().try_for_each(|body| engine.add_body(body))?;
        copy_joints(scene, &mut engine)?;
        Ok(engine)
    }

    fn add_body(&mut self, body: BodyRef) -> Result<()> {
        let (sine, cosine) = body.angle().sin_cos();
        // SAFETY: the world is live, and the definition starts from Box2D's default.
        let copy = unsafe {
            let mut definition = b2DefaultBodyDef();
            definition.type_ = match body.kind() {
                BodyKind::Dynamic => b2BodyType_b2_dynamicBody,
                BodyKind::Kinematic => b2BodyType_b2_kinematicBody,
                _ => b2BodyType_b2_staticBody,
            };
            definition.position = to_box2d(body.position());
            definition.rotation = b2Rot { c: cosine, s: sine };
            definition.linearVelocity = to_box2d(body.velocity());
            definition.angularVelocity = body.angular_velocity();
            b2CreateBody(self.world, &definition)
        };
        self.bodies.insert(body.id(), copy);
        body.shape().parts().try_for_each(|part| self.add_part(body, part))
    }

    fn add_part(&mut self, body: BodyRef, part: Part) -> Result<()> {
        let (copy, radius) = (self.bodies[&body.id()], part.radius());
        let points: Vec<b2Vec2> = part.points().iter().copied().map(to_box2d).collect();
        // SAFETY: the body is live, each pointer outlives its call, and the hull is checked.
        unsafe {
            let mut definition = b2DefaultShapeDef();
            definition.density = density(body);
            definition.material.friction = body.material().friction;
            definition.material.restitution = body.material().restitution;
            definition.filter.categoryBits = body.filter().layers.into();
            definition.filter.maskBits = body.filter().mask.into();
            definition.filter.groupIndex = -(body.filter().group as i32);
            definition.enableHitEvents = body.hit_events().is_some();
            match points[..] {
                [center] => b2CreateCircleShape(copy, &definition, &b2Circle { center, radius }),
                [point1, point2] if radius == 0.0 => {
                    b2CreateSegmentShape(copy, &definition, &b2Segment { point1, point2 })
                }
                [center1, center2] => {
                    b2CreateCapsuleShape(copy, &definition, &b2Capsule { center1, center2, radius })
                }
                _ => match b2ComputeHull(points.as_ptr(), points.len() as i32) {
                    b2Hull { count: 0, .. } => bail!("a polygon is too small for it"),
                    hull => b2CreatePolygonShape(copy, &definition, &b2MakePolygon(&hull, radius)),
                },
            };
        }
        Ok(())
    }
}

impl Engine for Box2d {
    fn advance(&mut self) {
        let Effort { steps, substeps } = self.effort;
        for _ in 0..steps {
            // SAFETY: the world is live, and borrowed exclusively.
            unsafe { b2World_Step(self.world, DT / steps as f32, substeps as i32) }
        }
    }

    fn state(&self, id: BodyId) -> State {
        let body = self.bodies[&id];
        // SAFETY: the body is live, and no step is running.
        unsafe {
            let rotation = b2Body_GetRotation(body);
            State {
                position: from_box2d(b2Body_GetPosition(body)),
                angle: rotation.s.atan2(rotation.c),
                velocity: from_box2d(b2Body_GetLinearVelocity(body)),
                spin: b2Body_GetAngularVelocity(body),
            }
        }
    }

    fn replace(&mut self, old: &[BodyId], new: &[BodyRef]) -> Result<()> {
        for body in old.iter().filter_map(|id| self.bodies.remove(id)) {
            // SAFETY: the body is live, and its id has just been forgotten.
            unsafe { b2DestroyBody(body) }
        }
        new.iter().try_for_each(|&body| self.add_body(body))
    }

    fn join(&mut self, link: &Link) -> Result<()> {
        let ([first, second], spring) =
            (link.ends.map(|(id, anchor)| (self.bodies[&id], to_box2d(anchor))), spring(link)?);
        // Its angles are those of B against A.
        let attach = |base: &mut b2JointDef| {
            ((base.bodyIdA, base.localFrameA.p), (base.bodyIdB, base.localFrameB.p)) = (second, first);
            base.collideConnected = link.joint.collide;
        };
        // SAFETY: the world and both bodies are live, and each definition starts from Box2D's default.
        unsafe {
            if link.length > 0.0 {
                let mut rod = b2DistanceJointDef { length: link.length, ..b2DefaultDistanceJointDef() };
                attach(&mut rod.base);
                b2CreateDistanceJoint(self.world, &rod);
                return Ok(());
            }
            let mut hinge = b2DefaultRevoluteJointDef();
            attach(&mut hinge.base);
            if let Some(limits) = link.joint.limits {
                (hinge.enableLimit, [hinge.lowerAngle, hinge.upperAngle]) = (true, limits);
            }
            if let Some(motor) = link.joint.motor {
                (hinge.enableMotor, hinge.motorSpeed, hinge.maxMotorTorque) =
                    (true, motor.speed, motor.strength);
            }
            if let Some(spring) = spring {
                (hinge.enableSpring, (hinge.hertz, hinge.dampingRatio)) = (true, spring);
            }
            self.hinges.push(b2CreateRevoluteJoint(self.world, &hinge));
        }
        Ok(())
    }

    fn set_velocity(&mut self, id: BodyId, velocity: Vec2) {
        // SAFETY: the body is live, and no step is running.
        unsafe { b2Body_SetLinearVelocity(self.bodies[&id], to_box2d(velocity)) }
    }

    fn set_motor_speeds(&mut self, speeds: &[(JointId, f32)]) {
        for (&hinge, &(_, speed)) in self.hinges.iter().zip(speeds) {
            // SAFETY: no step is running, and the joint is checked to be live.
            unsafe {
                assert!(b2Joint_IsValid(hinge));
                b2RevoluteJoint_SetMotorSpeed(hinge, speed);
            }
        }
    }

    fn cast_ray(&self, origin: Vec2, direction: Vec2, length: f32) -> Option<f32> {
        let [origin, travel] = [origin, direction * length].map(to_box2d);
        // SAFETY: the world is live, and no step is running.
        let result = unsafe { b2World_CastRayClosest(self.world, origin, travel, b2DefaultQueryFilter()) };
        result.hit.then_some(result.fraction * length)
    }

    fn count_in_circle(&self, center: Vec2, radius: f32) -> usize {
        unsafe extern "C" fn tally(_: b2ShapeId, count: *mut c_void) -> bool {
            // SAFETY: the context is the counter below, which nothing else uses during the query.
            unsafe { *count.cast::<usize>() += 1 };
            true
        }
        let disc = b2ShapeProxy { points: [to_box2d(Vec2::ZERO); 8], count: 1, radius };
        let mut count = 0_usize;
        // SAFETY: the world is live, no step is running, and both pointers outlive the call.
        unsafe {
            let (filter, context) = (b2DefaultQueryFilter(), (&raw mut count).cast());
            b2World_OverlapShape(self.world, to_box2d(center), &disc, filter, Some(tally), context);
        }
        count
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        // SAFETY: the world is live, and its ids go with `self`.
        unsafe { b2DestroyWorld(self.world) }
    }
}

/// The rule of the scenes. Box2D's own takes the larger.
extern "C" fn smaller_restitution(a: f32, _: u64, b: f32, _: u64) -> f32 {
    a.min(b)
}

fn to_box2d(Vec2 { x, y }: Vec2) -> b2Vec2 {
    b2Vec2 { x, y }
}

fn from_box2d(b2Vec2 { x, y }: b2Vec2) -> Vec2 {
    Vec2 { x, y }
}
