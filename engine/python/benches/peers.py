"""A Shingle world, built again in pymunk and in pyb2d3, each with the fastest access that it offers."""

import math
from typing import Any

import numpy as np
import pyb2d3 as b2
import pymunk
import pymunk.batch
import shingle
from numpy.typing import NDArray

DT = 1 / 60

Floats = NDArray[np.floating[Any]]


class Pymunk:
    """At its default of 10 iterations. Its batches hold every body, so the dynamic ones come first."""

    name = "pymunk"

    def __init__(self, world: shingle.World, threads: int) -> None:
        self.space = pymunk.Space(threaded=threads > 1)
        self.space.threads = min(threads, 2)
        self.space.gravity = world.gravity
        dynamic = world.dynamic_bodies
        if len(dynamic) > 1000:
            self.space.use_spatial_hash(2 * float(dynamic.radius.max()), 10 * len(dynamic))
        others = [body for body in world.bodies if body.kind != "dynamic"]
        self.bodies = {body.id: self.add(body) for body in [*dynamic, *others]}
        self.motors = [self.hinge(joint) for joint in world.joints]
        self.count = len(dynamic)
        self.buffer = pymunk.batch.Buffer()
        self.loads = np.zeros_like(self.read(pymunk.batch.BodyFields.POSITION, 2))

    def add(self, body: shingle.Body) -> pymunk.Body:
        """Copies a body. pymunk multiplies two frictions, where the others take the root of that."""
        kind = {
            "dynamic": pymunk.Body.DYNAMIC,
            "kinematic": pymunk.Body.KINEMATIC,
            "fixed": pymunk.Body.STATIC,
        }
        copy = pymunk.Body(body.mass or 0, body.inertia or 0, kind[body.kind])
        copy.position, copy.angle = body.position, body.angle
        copy.velocity, copy.angular_velocity = body.velocity, body.angular_velocity
        self.space.add(copy)
        for corners, radius in body.shape.parts:
            points = corners.tolist()
            shape: pymunk.Shape
            if len(points) == 1:
                shape = pymunk.Circle(copy, radius, points[0])
            elif len(points) == 2:
                shape = pymunk.Segment(copy, points[0], points[1], radius)
            else:
                shape = pymunk.Poly(copy, points, radius=radius)
            shape.friction = math.sqrt(body.friction)
            shape.filter = pymunk.ShapeFilter(categories=body.layers, mask=body.mask)
            self.space.add(shape)
        return copy

    def hinge(self, joint: shingle.Joint) -> pymunk.SimpleMotor:
        """Copies a hinge with limits and a motor."""
        first, second = (self.bodies[body.id] for body in joint.bodies if body)
        assert joint.limits
        assert joint.motor
        motor = pymunk.SimpleMotor(first, second, 0)
        motor.max_force = joint.motor.strength
        pivot = pymunk.PivotJoint(first, second, joint.first_anchor)
        self.space.add(pivot, pymunk.RotaryLimitJoint(second, first, *joint.limits), motor)
        return motor

    def read(self, fields: pymunk.batch.BodyFields, width: int) -> Floats:
        """Some fields of every body."""
        self.buffer.clear()
        pymunk.batch.get_space_bodies(self.space, fields, self.buffer)
        return np.frombuffer(self.buffer.float_buf()).reshape(-1, width)

    def step(self) -> None:
        """Takes a step."""
        self.space.step(DT)

    def positions(self) -> Floats:
        """Those of the dynamic bodies."""
        return self.read(pymunk.batch.BodyFields.POSITION, 2)[: self.count]

    def apply_forces(self, forces: Floats) -> None:
        """Pushes each dynamic body."""
        self.loads[: self.count] = forces
        buffer = pymunk.batch.Buffer()
        buffer.set_float_buf(self.loads.tobytes())
        pymunk.batch.set_space_bodies(self.space, pymunk.batch.BodyFields.FORCE, buffer)

    def drive(self, speeds: list[float]) -> None:
        """Sets each motor."""
        for motor, speed in zip(self.motors, speeds, strict=True):
            motor.rate = speed

    def gaps(self) -> list[float]:
        """How far each hinge has come apart."""
        pivots = [it for it in self.space.constraints if isinstance(it, pymunk.PivotJoint)]
        return [abs(it.a.local_to_world(it.anchor_a) - it.b.local_to_world(it.anchor_b)) for it in pivots]

    def observe(self, out: Floats) -> None:
        """Position, angle and velocity of each dynamic body."""
        fields = pymunk.batch.BodyFields
        out[:] = self.read(fields.POSITION | fields.ANGLE | fields.VELOCITY, 5)[: self.count]


class Pyb2d3:
    """At 4 substeps. It reads arrays, but has no call that applies an array of forces."""

    name = "pyb2d3"

    def __init__(self, world: shingle.World, threads: int) -> None:
        pool = b2.ThreadPool(threads) if threads > 1 else None
        self.world = b2.World(gravity=world.gravity, thread_pool=pool)
        self.world.sleeping_enabled = world.sleeping
        self.bodies = {body.id: self.add(body) for body in world.bodies}
        self.motors = [self.hinge(joint) for joint in world.joints]
        self.dynamic = b2.Bodies()
        for body in world.dynamic_bodies:
            self.dynamic.append(self.bodies[body.id])
        self.pushes = [self.bodies[body.id].apply_force_to_center for body in world.dynamic_bodies]

    def add(self, body: shingle.Body) -> Any:
        """Copies a body."""
        kind = {
            "dynamic": b2.BodyType.DYNAMIC,
            "kinematic": b2.BodyType.KINEMATIC,
            "fixed": b2.BodyType.STATIC,
        }
        copy = self.world.create_body(
            type=kind[body.kind],
            position=body.position,
            rotation=body.angle,
            linear_velocity=body.velocity,
            angular_velocity=body.angular_velocity,
        )
        surface = b2.shape_def(
            density=body.density,
            material=b2.surface_material(friction=body.friction),
            filter=b2.make_filter(category_bits=body.layers, mask_bits=body.mask),
        )
        for corners, radius in body.shape.parts:
            points = [tuple(point) for point in corners.tolist()]
            if len(points) == 1:
                shape = b2.circle(center=points[0], radius=radius)
            elif len(points) == 2:
                shape = b2.capsule(*points, radius) if radius else b2.segment(*points)
            else:
                shape = b2.polygon(points=corners)
            copy.create_shape(surface, shape)
        return copy

    def hinge(self, joint: shingle.Joint) -> Any:
        """Copies a hinge with limits and a motor."""
        first, second = joint.bodies
        assert second
        assert joint.limits
        assert joint.motor
        return self.world.create_revolute_joint(
            body_a=self.bodies[second.id],
            body_b=self.bodies[first.id],
            local_anchor_a=second.to_local(joint.second_anchor),
            local_anchor_b=first.to_local(joint.first_anchor),
            enable_limit=True,
            lower_angle=joint.limits[0],
            upper_angle=joint.limits[1],
            enable_motor=True,
            max_motor_torque=joint.motor.strength,
        )

    def step(self) -> None:
        """Takes a step."""
        self.world.step(DT, 4)

    def positions(self) -> Floats:
        """Those of the dynamic bodies."""
        return np.asarray(self.dynamic.get_positions())

    def apply_forces(self, forces: Floats) -> None:
        """Pushes each dynamic body."""
        for push, force in zip(self.pushes, zip(*forces.T.tolist(), strict=True), strict=True):
            push(force)

    def drive(self, speeds: list[float]) -> None:
        """Sets each motor."""
        for motor, speed in zip(self.motors, speeds, strict=True):
            motor.motor_speed = speed

    def gaps(self) -> list[float]:
        """How far each hinge has come apart."""
        return [
            b2.distance(it.body_a.world_point(it.local_anchor_a), it.body_b.world_point(it.local_anchor_b))
            for it in self.motors
        ]

    def observe(self, out: Floats) -> None:
        """Position, angle and velocity of each dynamic body."""
        out[:, :2] = self.dynamic.get_positions()
        cosines, sines = self.dynamic.get_rotations().T
        np.arctan2(sines, cosines, out=out[:, 2])
        out[:, 3:] = self.dynamic.get_linear_velocities()
