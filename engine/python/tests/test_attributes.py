"""Properties, as keywords and attributes."""

import math
import pickle

import pytest
import shingle
from pytest import approx  # noqa: PT013
from shingle import Fluid, Material, Motor, Oscillation, Shape, Stiffness, Template

DT = 1 / 60
BALL = Shape.ball(0.5)

BODY_VALUES = {
    "position": (1.0, 2.0),
    "angle": 0.5,
    "velocity": (3.0, 4.0),
    "angular_velocity": -2.0,
    "density": 4.0,
    "mass": 8.0,
    "inertia": 2.0,
    "species": 7,
    "lifetime": 3.0,
    "user_data": 2**64 - 1,
    "friction": 0.75,
    "restitution_rule": "max",
    "layers": 6,
    "gravity_scale": 0.0,
    "lock_x": True,
    "lock_rotation": True,
    "max_speed": 9.0,
    "center_of_mass": (0.25, 0.0),
    "sensor": True,
    "hit_events": 1.0,
    "kind": "kinematic",
}


@pytest.mark.parametrize(("name", "value"), BODY_VALUES.items())
def test_a_keyword_and_an_assignment_give_the_same_body(space, name, value):
    given, changed = space.spawn(BALL, **{name: value}), space.spawn(BALL)
    setattr(changed, name, value)
    assert getattr(given, name) == getattr(changed, name) == approx(value)


def test_a_ball_falls_by_half_g_t_squared():
    world = shingle.World(gravity=(0, -10))
    ball = world.spawn(BALL)
    world.step(DT, 60)
    assert ball.position[1] == approx(-5, rel=0.01)
    assert ball.velocity == approx((0, -10), rel=1e-4)
    assert world.time == approx(1)


def test_the_kind_chooses_the_default_material_wherever_it_stands(space):
    assert space.spawn(BALL, friction=0.5, kind="fixed").restitution == 1
    assert space.spawn(BALL, restitution=0.25, kind="Fixed").restitution == 0.25
    assert space.spawn(BALL).restitution == 0


def test_settings_are_attributes(world):
    world.gravity, world.substeps, world.sleeping = (1, 0), 8, False
    assert (world.gravity, world.substeps, world.sleeping) == ((1, 0), 8, False)
    world.substeps = None
    assert world.substeps is None
    world.walls_friction = 0.125
    world.wrap = (True, False)
    world.bounds = ((0, 0), (4, 4))
    assert (world.walls.friction, world.walls.restitution) == (0.125, 1)
    assert (world.bounds, world.wrap) == (((0, 0), (4, 4)), (True, False))
    assert shingle.World(bounds=world.bounds, walls=Material(friction=0.5)).walls.friction == 0.5


def test_a_group_is_a_value_and_its_members_are_attributes(space):
    hinge = space.join("revolute", space.spawn(BALL), at=(0, 0), motor=Motor(speed=1, strength=100))
    old = hinge.motor
    hinge.motor_speed += 2
    space.step(DT, 10)
    assert hinge.speed == approx(3, rel=1e-3)
    with pytest.raises(AttributeError, match="speed"):
        hinge.motor.speed = 0
    hinge.motor = None
    with pytest.raises(ValueError, match="first assign a whole one"):
        hinge.motor_speed = 1
    hinge.motor = old
    assert hinge.motor == Motor(speed=1, strength=100)


def test_to_clear_a_world_leaves_its_walls(world):
    world.spawn(BALL, kind="fixed")
    world.bodies.remove()
    ball = world.spawn(BALL, position=(0, 1))
    world.step(DT, 60)
    assert list(ball.contacts().second) == [world.wall_body]


def test_a_stiffness_is_of_one_form(space):
    spring = space.join("spring", space.spawn(BALL), at=(0, 1), stiffness=Stiffness(stiffness=5))
    assert repr(spring.stiffness) == "Stiffness(stiffness=5.0, damping=0.0)"
    spring.stiffness = Stiffness(frequency=2)
    assert not hasattr(spring.stiffness, "damping")
    with pytest.raises(ValueError, match="stiffness"):
        Stiffness(stiffness=1, frequency=2)


def test_a_particle_takes_another_fluid_whole(space):
    drop = space.spawn(Fluid().particle(0.5))
    drop.fluid = Fluid(density=4, viscosity=2)
    assert (drop.mass, drop.fluid.viscosity) == (1, 2)


def test_an_update_is_all_or_nothing(space):
    ball = space.spawn(BALL)
    with pytest.raises(ValueError, match="friction"):
        ball.update(position=(5, 5), friction=-1)
    assert ball.position == (0, 0)
    ball.update(position=(5, 5), friction=1)
    assert (ball.position, ball.friction) == ((5, 5), 1)


def test_an_attribute_that_does_not_apply_is_missing(space):
    rod = space.join("distance", space.spawn(BALL), at=(0, 2))
    assert rod.length == 2
    assert not hasattr(rod, "motor")
    with pytest.raises(AttributeError):
        rod.lenght = 1
    with pytest.raises(AttributeError):
        rod.span = 1


def test_handles_compare_by_world_sort_and_number(space):
    ball = space.spawn(BALL)
    pin = space.join("weld", ball, at=(0, 0))
    assert {ball: 1}[space.bodies[0]] == 1
    assert ball.id == pin.id
    assert ball != pin
    assert ball != shingle.Body(space.copy(), ball.id)
    assert ball != "ball"


@pytest.mark.parametrize(
    "value",
    [
        Motor(speed=2, strength=3),
        Stiffness(stiffness=1, damping=2),
        Material(friction=0.5, friction_rule="min"),
        shingle.Filter(group=3),
        Template(Shape.rect(1, 2), kind="kinematic", oscillation=Oscillation(amplitude=(0, 1))),
        Fluid(viscosity=1).particle(0.25, user_data=3),
        Shape.ball(0.1),
        shingle.Region.circle((1, 2), 3),
    ],
    ids=repr,
)
def test_a_value_comes_back_from_its_repr_and_its_pickle(value):
    assert eval(repr(value), vars(shingle).copy()) == value
    assert pickle.loads(pickle.dumps(value)) == value


def test_reprs_say_what_things_are(world):
    ball = world.spawn(BALL, position=(0.1, 2))
    assert repr(ball) == f"<Body {ball.id} kind='dynamic' position=(0.1, 2.0) velocity=(0.0, 0.0) radius=0.5>"
    assert repr(world) == "<World bodies=1 joints=0 gravity=(0.0, -10.0) time=0.0>"
    assert repr(world.bodies) == "<Bodies of 1>"
    ball.remove()
    assert repr(ball) == f"<Body {ball.id} (removed)>"


def test_shapes_have_their_areas():
    shapes = {
        math.pi: Shape.ball(1),
        6: Shape.rect(2, 3),
        3: Shape.polygon([(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)]),
        3.5: Shape.hull([(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)]),
        2: Shape.regular(4, 1),
        4 + math.pi: Shape.capsule(2, 1),
        8: Shape.compound([Shape.rect(2, 2), Shape.rect(2, 2).placed((5, 0), 1)]),
        0: Shape.chain([(0, 0), (1, 0), (1, 1)], closed=True),
    }
    for area, shape in shapes.items():
        assert shape.area == approx(area, rel=1e-3)
        assert pickle.loads(pickle.dumps(shape)) == shape
