"""Arrays in and out."""

import numpy as np
import pytest
import shingle
from numpy.testing import assert_allclose, assert_array_equal
from shingle import Bodies, Motor, Shape

DT = 1 / 60
GRID = np.array([(x, y) for x in range(-8, 8) for y in range(1, 9)], float)


@pytest.fixture
def balls(world):
    return world.spawn_balls(np.linspace(0.3, 0.45, len(GRID)), GRID, user_data=np.arange(len(GRID)))


def test_rows_keep_the_callers_order_through_sorts(world, balls):
    mixed = balls[np.random.default_rng(1).permutation(len(balls))]
    world.step(DT, 50)
    for name in (
        "position",
        "velocity",
        "angle",
        "angular_velocity",
        "mass",
        "user_data",
        "touching",
        "kind",
    ):
        assert_array_equal(mixed.get(name), [getattr(body, name) for body in mixed])


def test_a_large_array_keeps_its_order_on_many_threads(space):
    sites = np.random.default_rng(1).permutation(np.mgrid[:250, :250].reshape(2, -1).T)
    points = space.spawn_many(Shape.point(), sites)
    space.step(DT)
    assert_array_equal(points.position, sites)
    points.apply_force(sites)
    space.step(DT)
    assert_allclose(points.velocity, sites * DT, rtol=1e-5)


def unaligned(array):
    return np.frombuffer(b"\0" + array.astype(np.float32).tobytes(), np.float32, offset=1).reshape(
        array.shape
    )


@pytest.mark.parametrize(
    "form",
    [
        lambda it: it.astype(np.float16),
        lambda it: it.astype(np.longdouble),
        lambda it: it.astype(">f4"),
        lambda it: it.astype(np.int8),
        lambda it: np.asfortranarray(it, np.float32),
        lambda it: np.repeat(it, 2, axis=0)[::2],
        lambda it: it[::-1].copy()[::-1],
        lambda it: it.tolist(),
        lambda it: [tuple(row) for row in it],
        unaligned,
    ],
)
def test_any_type_or_stride_gives_the_same(space, form):
    bodies = space.spawn_many(Shape.ball(0.1), form(GRID))
    bodies.velocity = form(GRID)
    assert_array_equal(bodies.position, GRID)
    assert_array_equal(bodies.velocity, GRID)


def test_out_may_have_any_stride_and_float_type(balls):
    table = np.zeros((len(balls), 5))
    out = table[:, 1:5:2]
    assert balls.get("position", out=out) is out
    assert_array_equal(table[:, [1, 3]], GRID)
    with pytest.raises(ValueError, match="shape"):
        balls.get("angle", out=table)
    with pytest.raises(TypeError):
        balls.get("angle", out=np.zeros(len(balls), int))
    with pytest.raises(ValueError, match="cannot hold"):
        balls.get("mask", out=np.zeros(len(balls), np.uint8))


def test_a_write_to_a_copy_is_refused_and_not_lost(balls):
    with pytest.raises(ValueError, match="read-only"):
        balls.position[0] = 0
    assert balls.get("position").flags.writeable


def test_one_value_spreads_over_all(balls):
    balls.velocity, balls.friction, balls.bullet, balls.max_speed = (1, 2), 0.5, True, None
    assert_array_equal(balls.velocity, [(1, 2)] * len(balls))
    assert (balls.friction == 0.5).all()
    assert balls.bullet.all()
    assert np.isnan(balls.max_speed).all()


@pytest.mark.parametrize("count", [3, len(GRID)], ids=["one by one", "by columns"])
def test_forces_and_torques_accelerate_the_bodies_that_they_name(space, count):
    everything = space.spawn_balls(0.1, GRID, mass=2, inertia=4)
    space.step(DT)
    pushed = everything[::-1][:count]
    forces = np.random.default_rng(2).uniform(-1, 1, (count, 2))
    (pushed + pushed).apply_force(np.vstack([forces, forces]))
    pushed.apply_torque(forces[:, 0])
    space.step(DT, 2)
    assert_allclose(pushed.velocity, forces * DT, rtol=1e-4)
    assert_allclose(pushed.angular_velocity, forces[:, 0] / 4 * DT, rtol=1e-4)
    assert not everything[: len(GRID) - count].velocity.any()


def test_impulses_act_at_once_and_spare_obstacles(world, balls):
    post = world.spawn(Shape.ball(1), kind="kinematic", position=(0, 15))
    world.bodies.apply_impulse((0, 1))
    world.bodies.apply_force((0, 1))
    balls.apply_angular_impulse(balls.inertia)
    assert_allclose(balls.velocity[:, 1], 1 / balls.mass, rtol=1e-5)
    assert_allclose(balls.angular_velocity, 1, rtol=1e-5)
    assert post.velocity == (0, 0)


def test_a_force_wakes_a_sleeper(world):
    ball = world.spawn_balls(0.5, [(0, 0.5)])
    world.step(DT, 120)
    ball.apply_force((0, 0))
    assert ball.asleep.all()
    ball.apply_force((0, 1000))
    world.step(DT)
    assert ball.velocity[0, 1] > 10


def test_motor_targets_come_as_an_array(space):
    wheels = space.spawn_balls(0.4, GRID[:4])
    motor = Motor(speed=5, strength=10)
    hinges = shingle.Joints(space, [space.join("revolute", it, at=it.position, motor=motor) for it in wheels])
    hinges.target = [0.5, -0.5, 1, 0]
    hinges.motor_speed = [5, 5, 0.5, 5]
    space.step(DT, 60)
    assert_allclose(hinges.angle, [0.5, -0.5, 0.5, 0], atol=0.02)
    space.join("rope", wheels[0], at=(0, 0))
    assert_array_equal(space.joints.motor_strength, [10, 10, 10, 10, np.nan])


def test_handles_are_indexed_as_numpy_is(world, balls):
    assert balls[-1] == balls[np.int64(len(balls) - 1)] == list(balls)[-1]
    assert_array_equal(balls[balls.position[:, 0] < -7].user_data, range(8))
    assert_array_equal(balls[[3, 1]].user_data, [3, 1])
    assert balls[5] in balls[4:6]
    assert balls[5] not in balls[:5]
    assert Bodies(world, []).position.shape == (0, 2)
    assert len(world.spawn_balls(1, [])) == 0
    with pytest.raises(IndexError):
        balls[len(balls)]


def test_removal_leaves_stale_handles(world, balls):
    (balls[:3] + balls[:1]).remove()
    assert_array_equal(balls.exists[:4], [False, False, False, True])
    assert len(world.dynamic_bodies) == len(balls) - 3
    with pytest.raises(shingle.StaleHandleError, match="index 0"):
        balls.remove()
    assert balls[3].exists


def test_each_body_can_have_its_own_shape(space):
    bodies = space.spawn_many(
        [Shape.ball(1), Shape.rect(1, 2)], [(0, 0), (5, 0)], density=[1, 3], kind="dynamic"
    )
    assert_allclose(bodies.mass, [np.pi, 6], rtol=1e-6)


def test_contacts_bear_the_weight(world, balls):
    world.step(DT, 400)
    contacts = world.contacts()
    on_walls = contacts.second == world.wall_body
    assert_allclose(contacts.force[on_walls].sum(axis=0)[1], -10 * balls.mass.sum(), rtol=0.02)
    assert (balls[0] == balls[0].contacts().first).all()
    stresses = world.stresses()
    height = stresses.body.position[:, 1]
    assert stresses.pressure[height < 1].mean() > 2 * stresses.pressure[height > 3].mean()


def test_neighbours_match_a_plain_count(world, balls):
    world.step(DT, 30)
    near = world.neighbours(1.3)
    points = near.body.position
    assert_array_equal(near.count, (np.linalg.norm(points[:, None] - points, axis=2) < 1.3).sum(axis=1) - 1)


def test_many_rays_match_single_ones(world, balls):
    angles = np.linspace(0, 2 * np.pi, 5000)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    query = world.query(kinds="dynamic")
    rays = query.cast_rays((0.5, 10), directions, 6)
    singles = [query.cast_ray((0.5, 10), direction, 6) for direction in directions]
    assert 0 < rays.hit.sum() < len(rays)
    assert_array_equal(rays.distance, [it.distance if it else 6 for it in singles])
    assert list(Bodies(world, rays.body_id[rays.hit])) == [it.body for it in singles if it]
    assert np.isnan(rays.point[~rays.hit]).all()


def test_outlines_hold_balls_and_edges(space):
    ball, box = space.spawn(Shape.ball(2), position=(9, 0)), space.spawn(Shape.rect(2, 4))
    outlines = space.outlines()
    assert (list(outlines.disc_body), outlines.disc_radius.tolist()) == ([ball], [2])
    assert set(outlines.line_body) == {box}
    assert np.linalg.norm(outlines.lines[:, 0] - outlines.lines[:, 1], axis=1).sum() == 12
