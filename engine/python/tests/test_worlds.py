"""Many worlds at once."""

import pickle

import numpy as np
import pytest
import shingle
from numpy.testing import assert_allclose, assert_array_equal
from shingle import Motor, Shape, Worlds

DT = 1 / 60


@pytest.fixture
def cart(world):
    body = world.spawn(Shape.rect(2, 0.3), position=(0, 0.6))
    for wheel in world.spawn_balls(0.4, [(-1, 0.4), (1, 0.4)], friction=1):
        world.join("revolute", wheel, body, at=wheel.position, motor=Motor(strength=5))
    return world


def test_each_world_does_what_it_would_alone(cart):
    batch, random = Worlds(cart, 7), np.random.default_rng(3)
    speeds, forces = random.uniform(-5, 5, (7, 2)), random.uniform(-50, 50, (7, 3, 2))
    batch.set(cart.joints, "motor_speed", speeds)
    batch.apply_force(cart.dynamic_bodies, forces)
    batch.apply_torque(cart.dynamic_bodies, forces[..., 0])
    batch.apply_impulse(cart.dynamic_bodies, (0.1, 0))
    batch.step(DT, 30)
    positions = batch.get(cart.dynamic_bodies, "position")
    assert positions.shape == (7, 3, 2)
    for number in range(7):
        alone = cart.copy()
        alone.joints.set("motor_speed", speeds[number])
        alone.dynamic_bodies.apply_force(forces[number])
        alone.dynamic_bodies.apply_torque(forces[number, :, 0])
        alone.dynamic_bodies.apply_impulse((0.1, 0))
        alone.step(DT, 30)
        assert_array_equal(positions[number], alone.dynamic_bodies.position)
    assert cart.time == 0


def test_a_mask_resets_some(cart):
    batch = Worlds(cart, 3)
    batch.step(DT, 10)
    batch.reset(np.array([True, False, True]))
    assert_allclose(batch.time, [0, 10 * DT, 0], rtol=1e-6)
    batch[0].step(DT, 10)
    assert batch[0].state_hash() == batch[1].state_hash() != batch[-1].state_hash()
    with pytest.raises(TypeError, match="mask"):
        batch.reset([0, 2, 1])


def test_worlds_from_a_list_keep_their_own_starts_through_a_pickle(cart):
    variants = [cart.copy() for _ in range(3)]
    for number, variant in enumerate(variants):
        variant.gravity = (number, -10)
    batch = Worlds(variants)
    batch.step(DT, 10)
    twin = pickle.loads(pickle.dumps(batch))
    assert [it.state_hash() for it in twin] == [it.state_hash() for it in batch]
    twin.reset()
    assert twin.get(cart.bodies, "angle").shape == (3, 3)
    assert [(it.gravity[0], it.time) for it in twin] == [(0, 0), (1, 0), (2, 0)]


def test_one_bad_value_changes_no_world(cart):
    batch = Worlds(cart, 50)
    strengths = np.ones((50, 2))
    strengths[49, 1] = -1
    with pytest.raises(ValueError, match="in world 49: at index 1: strength"):
        batch.set(cart.joints, "motor_strength", strengths)
    assert (batch.get(cart.joints, "motor_strength") == 5).all()
    batch[30].dynamic_bodies[0].remove()
    with pytest.raises(shingle.StaleHandleError):
        batch.apply_impulse(cart.dynamic_bodies, (1, 0))
    assert not batch[0].dynamic_bodies.velocity.any()


def test_rays_have_an_axis_for_the_worlds(cart):
    origins = np.array([[(5, 1)], [(5, 2)], [(5, 3)]])
    rays = Worlds(cart, 3).cast_rays(origins, [(0, -1), (1, 0)], 2.5)
    assert_allclose(rays.distance, [[1, 2.5], [2, 2.5], [2.5, 2.5]], rtol=1e-5)
    assert rays.normal.shape == (3, 2, 2)


def test_no_worlds_are_no_trouble(cart):
    batch = Worlds(cart, 0)
    batch.step(DT)
    assert batch.get(cart.joints, "force").shape == (0, 2, 2)
