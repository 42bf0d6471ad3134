//! Rapier 0.36.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use rapier2d::prelude::*;
use shingle::{BodyId, BodyKind, BodyRef, Form, JointId, Part, Vec2, World};

use super::{Effort, Engine, Link, State, check_copyable, copy_joints, density, spring};
use crate::timing::DT;

pub struct Rapier {
    world: PhysicsWorld,
    bodies: HashMap<BodyId, RigidBodyHandle>,
    hinges: Vec<ImpulseJointHandle>,
    steps: usize,
}

impl Rapier {
    pub fn new(scene: &World, effort: Effort) -> Result<Self> {
        check_copyable(scene)?;
        let mut world = PhysicsWorld::new();
        world.gravity = to_rapier(scene.gravity());
        let (parameters, haste) = (&mut world.integration_parameters, effort.haste());
        parameters.dt = DT / effort.steps as f32;
        parameters.num_solver_iterations = effort.substeps;
        parameters.contact_softness.natural_frequency *= haste;
        parameters.static_contact_softness.natural_frequency *= haste;
        parameters.normalized_max_corrective_velocity *= haste;
        let mut engine = Self {
            world,
            bodies: HashMap::with_capacity(scene.len()),
            hinges: Vec::new(),
            steps: effort.steps,
        };
        scene.bodies().try_for_each(|body| engine.add_body(body))?;
        copy_joints(scene, &mut engine)?;
        Ok(engine)
    }

    fn add_body(&mut self, body: BodyRef) -> Result<()> {
        let builder = match body.kind() {
            BodyKind::Dynamic => RigidBodyBuilder::dynamic(),
            BodyKind::Kinematic => RigidBodyBuilder::kinematic_velocity_based(),
            _ => RigidBodyBuilder::fixed(),
        };
        let copy = self.world.insert_body(
            builder
                .translation(to_rapier(body.position()))
                .rotation(body.angle())
                .linvel(to_rapier(body.velocity()))
                .angvel(body.angular_velocity())
                .can_sleep(false),
        );
        self.bodies.insert(body.id(), copy);

        let (shape, filter) = (body.shape(), body.filter());
        let [layers, mask] = [filter.layers, filter.mask].map(Group::from_bits_retain);
        for part in shape.parts() {
            let mut collider = collider(&shape.form(), part)
                .context("a polygon is too small for it")?
                .density(density(body))
                .friction(body.material().friction)
                .friction_combine_rule(CoefficientCombineRule::GeometricMean)
                .restitution(body.material().restitution)
                .restitution_combine_rule(CoefficientCombineRule::Min)
                .collision_groups(InteractionGroups::all().with_memberships(layers).with_filter(mask));
            if filter.group != 0 {
                collider =
                    collider.user_data(filter.group.into()).active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS);
            }
            if let Some(speed) = body.hit_events() {
                // Its nearest thing to a hit: the force that would take that speed in a step.
                collider = collider
                    .active_events(ActiveEvents::CONTACT_FORCE_EVENTS)
                    .contact_force_event_threshold(body.mass() * speed / DT);
            }
            self.world.insert_collider(collider, Some(copy));
        }
        Ok(())
    }
}

impl Engine for Rapier {
    fn advance(&mut self) {
        (0..self.steps).for_each(|_| self.world.step_with_events(&Groups, &()));
    }

    fn state(&self, id: BodyId) -> State {
        let body = &self.world.bodies[self.bodies[&id]];
        State {
            position: body.translation().to_array().into(),
            angle: body.rotation().angle(),
            velocity: body.linvel().to_array().into(),
            spin: body.angvel(),
        }
    }

    fn replace(&mut self, old: &[BodyId], new: &[BodyRef]) -> Result<()> {
        for body in old.iter().filter_map(|id| self.bodies.remove(id)) {
            self.world.remove_body(body);
        }
        new.iter().try_for_each(|&body| self.add_body(body))
    }

    fn join(&mut self, link: &Link) -> Result<()> {
        ensure!(link.length == 0.0, "it has no rigid distance joint");
        // Its angles are those of body 2 against body 1.
        let [(first, on_first), (second, on_second)] = link.ends;
        let mut hinge = RevoluteJointBuilder::new()
            .local_anchor1(to_rapier(on_second))
            .local_anchor2(to_rapier(on_first))
            .contacts_enabled(link.joint.collide);
        hinge = link.joint.limits.map_or(hinge, |limits| hinge.limits(limits));
        // It has one motor for each axis, and the spring takes that.
        if let Some((frequency, damping_ratio)) = spring(link)? {
            let rate = std::f32::consts::TAU * frequency;
            hinge = hinge.motor_position(0.0, rate * rate, 2.0 * rate * damping_ratio);
        } else if let Some(motor) = link.joint.motor {
            hinge = hinge.motor_velocity(motor.speed, 1e6).motor_max_force(motor.strength);
        }
        self.hinges.push(self.world.insert_impulse_joint(self.bodies[&second], self.bodies[&first], hinge));
        Ok(())
    }

    fn set_velocity(&mut self, id: BodyId, velocity: Vec2) {
        self.world.bodies[self.bodies[&id]].set_linvel(to_rapier(velocity), true);
    }

    fn set_motor_speeds(&mut self, speeds: &[(JointId, f32)]) {
        for (&hinge, &(_, speed)) in self.hinges.iter().zip(speeds) {
            let hinge = self.world.impulse_joints.get_mut(hinge, false).expect("the joint is in the scene");
            hinge.data.set_motor_velocity(JointAxis::AngX, speed, 1e6);
        }
    }

    fn cast_ray(&self, origin: Vec2, direction: Vec2, length: f32) -> Option<f32> {
        let ray = Ray::new(to_rapier(origin), to_rapier(direction));
        self.world.cast_ray(&ray, length, true, QueryFilter::default()).map(|(_, distance)| distance)
    }

    fn count_in_circle(&self, center: Vec2, radius: f32) -> usize {
        let pose = Pose::from_translation(to_rapier(center));
        self.world.intersect_shape(pose, &Ball::new(radius), QueryFilter::default()).count()
    }
}

/// Lets colliders of one group pass through each other. The group is their user data.
struct Groups;

impl PhysicsHooks for Groups {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let [a, b] = [pair.collider1, pair.collider2].map(|collider| pair.colliders[collider].user_data);
        (a != b).then_some(SolverFlags::COMPUTE_RIGID_IMPULSES)
    }
}

/// Rapier's fastest collider for a part: its cuboids have their own contact routines.
fn collider(form: &Form, part: Part) -> Option<ColliderBuilder> {
    let points: Vec<Vector> = part.points().iter().copied().map(to_rapier).collect();
    match (form, &points[..], part.radius()) {
        (&Form::Rect { width, height, .. }, _, 0.0) => {
            Some(ColliderBuilder::cuboid(0.5 * width, 0.5 * height))
        }
        (_, &[center], radius) => Some(ColliderBuilder::ball(radius).translation(center)),
        (_, &[from, to], radius) => Some(ColliderBuilder::capsule_from_endpoints(from, to, radius)),
        (_, _, 0.0) => ColliderBuilder::convex_polyline(points),
        (_, _, radius) => ColliderBuilder::round_convex_polyline(points, radius),
    }
}

fn to_rapier(vector: Vec2) -> Vector {
    vector.to_array().into()
}
