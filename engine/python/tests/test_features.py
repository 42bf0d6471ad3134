"""Each part of the engine, reached from Python and checked against something independent."""

import copy
import math

import numpy as np
import pytest
import shingle
from pytest import approx  # noqa: PT013
from shingle import Fluid, Motor, Region, Shape, Stiffness, Template

DT = 1 / 60
BALL = Shape.ball(0.5)


def test_a_pendulum_has_its_period(world):
    bob = world.spawn(Shape.point(), position=(0.1, 8))
    world.join("distance", bob, at=(0, 10))
    world.step(math.pi * math.sqrt(2 / 10) / 100, 100)
    assert bob.position[0] == approx(-0.1, rel=0.02)


def test_a_spring_sags_by_hookes_law(world):
    weight = world.spawn(BALL, position=(0, 8), mass=2)
    spring = world.join("spring", weight, at=(0, 10), stiffness=Stiffness(stiffness=40, damping=15))
    world.step(DT, 300)
    assert spring.span == approx(2.5, rel=0.01)
    assert spring.force == approx((0, 20), abs=0.3)
    assert (spring.bodies, list(weight.joints)) == ((weight, None), [spring])


def test_a_gear_turns_by_its_ratio(space):
    small, large = space.spawn_balls([0.5, 1], [(0, 0), (2, 0)])
    space.join("revolute", small, at=(0, 0))
    space.join("revolute", large, at=(2, 0), motor=Motor(speed=1, strength=100))
    space.join("gear", small, large, ratio=2)
    space.step(DT, 30)
    assert small.angular_velocity == approx(-2, rel=0.01)


def test_a_joint_breaks_and_says_when(world):
    weld = world.join("weld", world.spawn(BALL, position=(0, 5)), anchors=[(0, 0), (0, 5)], break_force=1)
    world.step(DT, 20)
    assert list(world.events().broken_joints.joint) == [weld]
    assert not weld.exists


def test_events_cover_every_step_of_a_call(world):
    gate = world.spawn(Shape.rect(4, 0.1), kind="fixed", position=(0, 3), sensor=True)
    ball = world.spawn(BALL, position=(0, 5.5), contact_events=True, hit_events=1)
    twin = world.copy()
    world.step(DT, 120)
    events, steps = world.events(), []
    for step in range(120):
        twin.step(DT)
        steps += [step] * len(twin.events().sensor_entered)
    assert events.sensor_entered.step.tolist() == steps != []
    assert (list(events.sensor_left.sensor), list(events.sensor_left.body)) == ([gate], [ball])
    assert events.hits.speed[0] == approx(10, rel=0.02)
    assert len(events.contacts_began) == 1
    world.step(DT)
    assert repr(world.events()) == "<Events (none)>"


def test_a_sensor_lists_what_is_inside(space):
    zone = Shape.ball(3).with_surface(sensor=True)
    guard, visitor = space.spawn(Shape.compound([BALL, zone])), space.spawn(BALL, position=(2, 0))
    space.step(DT)
    assert list(guard.inside(piece=1)) == [visitor]


def test_fields_push_and_can_be_changed(space):
    ball = space.spawn(BALL)
    field = space.add_field("uniform", acceleration=(2, 0), within_radius=50)
    space.step(DT, 60)
    field.acceleration = (0, 1)
    space.step(DT, 60)
    assert ball.velocity == approx((2, 1), rel=1e-3)
    assert space.fields == [field]


def test_a_moon_keeps_its_orbit(space):
    planet = space.spawn(BALL, mass=1e6, kind="dynamic")
    moon = space.spawn(Shape.point(), position=(10, 0), velocity=(0, 10))
    space.add_field("body_gravity", follow=planet, constant=1e-3)
    space.step(2 * math.pi / 400, 200)
    assert moon.position == approx((-10, 0), abs=0.1)


def test_mutual_gravity_pulls_by_newtons_law(space):
    pair = space.spawn_balls(0.1, [(0, 0), (10, 0)], mass=100)
    space.mutual_gravity = shingle.MutualGravity(3)
    space.step(DT)
    assert pair.velocity[:, 0] == approx([3 * DT, -3 * DT], rel=1e-3)
    assert space.mutual_gravity.constant == 3


@pytest.mark.parametrize(
    ("law", "force"),
    [
        (shingle.LennardJones(epsilon=1, sigma=1, cutoff=3), 24),
        (shingle.SoftRepulsion(strength=4, cutoff=2), 2),
        (shingle.ForceTable([6, 3, 0], cutoff=2), 3),
    ],
)
def test_pair_laws_give_their_forces(space, law, force):
    atoms = space.spawn_many(Shape.point(), [(0, 0), (1, 0)], species=[1, 2])
    space.add_pair_force(shingle.SoftRepulsion(0, 1), between=(1, 2)).set_law(law)
    space.step(1e-4)
    assert atoms.velocity[:, 0] == approx([-1e-4 * force, 1e-4 * force], rel=0.01)


def test_a_flock_aligns(space):
    birds = space.spawn_many(Shape.point(), [(0, 0), (1, 0)], velocity=[(0, 1), (0, 3)])
    space.add_pair_force(shingle.Flocking(10, alignment=5))
    space.step(DT, 180)
    assert birds.velocity[:, 1] == approx([2, 2], abs=0.05)


def test_a_light_box_floats_in_fluid():
    world = shingle.World(gravity=(0, -10), bounds=((0, 0), (2, 4)))
    water = world.fill(Region.rect((0, 0), (2, 1)), Fluid().particle(0.05), lattice="square")
    raft = world.spawn(Shape.rect(0.6, 0.2), position=(1, 1.2), density=0.5)
    world.step(DT, 240)
    assert raft.position[1] == approx(1.03, abs=0.08)
    assert water.fluid_pressure[water.position[:, 1] < 0.2].mean() == approx(9.3, rel=0.2)


def test_soft_bodies_hang_keep_their_area_and_can_be_cut(world):
    weight = world.spawn(Shape.ball(0.2), position=(-5, 7.7))
    rope = world.add_rope((-5, 10), (-5, 8), 10, pins=[(-5, 10)], ties=[((-5, 8), weight)], friction=0.75)
    blob, jelly = (
        world.add_blob((0, 2), 1, 24, mass=3),
        world.add_solid([(3, 1), (5, 1), (5, 2), (3, 2)], 0.25),
    )
    cloth = world.add_cloth((7, 10), 4, 3, 0.25)
    world.step(DT, 90)
    assert weight.position[1] == approx(7.7, abs=0.1)
    assert (rope.points.friction == 0.75).all()
    assert (blob.area, blob.points.mass.sum()) == approx((blob.rest_area, 3), rel=0.1)
    assert (jelly.outlines()[0][0] == jelly.outlines()[0][-1]).all()
    assert len(cloth.points) == 12
    assert world.cut_soft_bodies((-6, 9.1), (-4, 9.1)) == 1
    assert [soft.torn for soft in world.soft_bodies] == [True, False, False, False]


def test_an_emitter_feeds_a_sink(world):
    spout = world.add_emitter(
        Region.point((0, 5)), Template(Shape.ball(0.05), velocity=(0, -5)), rate=20, limit=30
    )
    drain = world.add_sink(Region.rect((-10, 0), (10, 1)))
    world.step(DT, 180)
    assert spout.emitted == drain.removed == len(world.events().emitted) == len(world.events().removed) == 30
    assert (0, 0.5) in drain.region
    spout.template = Template(spout.template.shape, user_data=7)
    spout.limit = None
    world.step(DT, 10)
    assert set(world.dynamic_bodies.user_data) == {7}


def test_a_fill_mixes_by_shares(space):
    mixture = [(Template(BALL, species=1), 3), (Template(BALL, species=2), 1)]
    grains = space.fill(Region.circle((0, 0), 20), mixture, limit=400)
    assert np.bincount(grains.species.astype(int)).tolist() == approx([0, 300, 100], abs=2)


@pytest.mark.parametrize("ground", [Region.rect((0, 0), (8, 4)), np.ones((40, 80), bool), np.ones((40, 80))])
def test_terrain_can_be_dug(space, ground):
    space.add_terrain(ground, 0.1, friction=0.5)
    assert space.dig(Region.circle((6, 2), 1)) == approx(math.pi, rel=0.03)
    assert space.query().cast_ray((6, 2), (0, -1)).distance == approx(1, abs=0.02)


def test_a_blast_throws_what_is_near(space):
    near, far = space.spawn_balls(0.1, [(1, 0), (9, 0)])
    assert space.explode((0, 0), 4, speed=8) == 1
    assert near.velocity[0] > 4
    assert far.velocity == (0, 0)


def test_queries_find_by_outline_and_scope(space):
    box, ball = space.spawn(Shape.rect(2, 2), kind="fixed", layers=2), space.spawn(BALL, position=(4, 0))
    query = space.query()
    assert list(query.at_point((0.9, 0.9))) == [box]
    assert list(query.in_region(Region.rect((0, 0), (3.6, 1)))) == [box, ball]
    assert [hit.distance for hit in query.cast_ray_all((-5, 0), (2, 0))] == approx([4, 8.5])
    assert query.cast_shape(BALL, (0, 5), (0, -1)).distance == approx(3.5, abs=1e-3)
    assert space.query(layers=1).nearest((0, 0)).body == ball
    assert space.query(excluding=ball).cast_ray((2, 0), (1, 0)) is None


def test_a_character_climbs_a_step_and_can_be_copied(world):
    world.spawn(Shape.rect(8, 0.25), kind="fixed", position=(6, 0.125))
    hero = shingle.Character(
        world.spawn(Template.character(BALL), position=(0, 0.5)), up=(0, 1), step_height=0.3
    )

    def walk(hero):
        for _ in range(40):
            hero.move_and_slide((3, hero.velocity[1] - 10 * DT), DT)
            hero.body.world.step(DT)
        return hero.body.position

    walk(hero)
    assert walk(copy.deepcopy(hero)) == walk(hero) == approx((4, 0.75), abs=0.2)
    assert hero.ground.normal == approx((0, 1), abs=1e-3)


def test_totals_and_stats_describe_the_step(world):
    world.spawn(BALL, position=(1, 10), velocity=(3, 0), mass=2)
    assert (world.totals().energy, world.totals().momentum) == (209, (6, 0))
    world.step(DT)
    assert (world.stats().awake, world.stats().shortfall) == (1, None)


def test_a_cap_that_costs_accuracy_warns_once():
    world = shingle.World(max_substeps=4)
    world.join("spring", world.spawn(BALL), at=(0, 1), stiffness=Stiffness(frequency=5000), length=0.5)
    with pytest.warns(shingle.AccuracyWarning, match="max_substeps") as caught:
        world.step(DT, 10)
    assert (len(caught), world.time) == (1, approx(10 * DT))
