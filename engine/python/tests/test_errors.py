"""Bad input is an ordinary exception that names the cause, and changes nothing."""

import contextlib
import inspect
import math
import random

import numpy as np
import pytest
import shingle
from shingle import Motor, Region, Shape, StaleHandleError, World, Worlds

BALL = Shape.ball(0.5)
NAN = math.nan


def endless(shape):
    return np.broadcast_to(np.float32(0), shape)


CASES = [
    ("world.spawn(BALL, positon=(1, 2))", TypeError, "did you mean `position`"),
    ("world.spawn(BALL, position=(1, 2, 3))", TypeError, r"position must be two numbers, but is \(1, 2, 3\)"),
    ("world.spawn(BALL, position=(NAN, 2))", ValueError, "position must be finite, but is NaN"),
    ("world.spawn(BALL, density='heavy')", TypeError, "density must be a number, but is 'heavy'"),
    ("world.spawn(BALL, kind='static')", ValueError, "'fixed', but is 'static'"),
    ("world.spawn(BALL, species=-1)", ValueError, "species .* is -1"),
    ("world.spawn(BALL, friction=None)", TypeError, "friction must be a number"),
    ("world.spawn(BALL, fluid=Motor(strength=1))", TypeError, "fluid must be a shingle.Fluid"),
    ("world.spawn(0.5)", TypeError, "shingle.Shape"),
    ("Shape.ball(-1)", ValueError, "radius .* is -1"),
    ("Shape.polygon([(0, 0), (1, 1), (1, 0), (0, 1)])", ValueError, "invalid shape"),
    ("Shape.polygon([(0, 0), (1, 1), (1,)])", ValueError, "rows of one length"),
    ("Shape.regular(10**12, 1)", ValueError, "too many"),
    ("Shape.hull(endless((10**12, 2)))", ValueError, "too many"),
    ("Shape.compound([Shape.agitator(1000, 1, 0.1)] * 10**6)", ValueError, "too many parts"),
    ("world.spawn_balls([1, 1, -1], [(0, 5), (2, 5), (4, 5)])", ValueError, "index 2: .*radius"),
    ("world.spawn_balls(1, [(0, 5), (2, 5)], mass=[1, 2, 3])", ValueError, r"mass has the shape \(3,\)"),
    ("world.spawn_balls(1, (0, 5))", TypeError, "sequence of vectors"),
    ("world.spawn_many([BALL], [(0, 5), (2, 5)])", ValueError, "1 shapes for 2 positions"),
    ("balls.set('position', [(0, 5), (1e99, 5)])", ValueError, "index 1: position must be finite"),
    ("balls.set('position', 1)", ValueError, "vectors of two numbers"),
    ("balls.set('angle', ['1', '2'])", TypeError, "angle must be numbers"),
    ("balls.set('friction', [0.5, -1])", ValueError, "index 1: friction"),
    ("balls.set('max_speed', [1, NAN])", ValueError, "index 1: max_speed"),
    ("balls.set('radius', 1)", ValueError, "only be read"),
    ("balls.apply_impulse([(1, 1), (1e30, 0)])", ValueError, "index 1: the impulse is too large"),
    ("balls.get('fluid')", TypeError, "group"),
    ("Bodies(world, [*balls, world.wall_body]).set('velocity', (1, 0))", ValueError, "index 2: a fixed body"),
    ("balls.apply_force([(1, 1), (1, NAN)])", ValueError, "index 1: force must be finite"),
    ("Bodies(world, [balls[0], 99]).apply_impulse((1, 1))", StaleHandleError, "index 1"),
    ("Bodies(World(), balls)", ValueError, "another world"),
    ("Worlds(World(), 2).get(balls, 'angle')", ValueError, "another world"),
    ("balls.get('motor')", TypeError, "no property `motor`"),
    ("pin.world.joints.get('motor.speed')", TypeError, "did you mean `motor_speed`"),
    ("Motor(speed=2)", TypeError, "strength"),
    ("Camera(world).save('a.jpg')", ValueError, "'png'"),
    ("Bodies(world, [pin])", TypeError, "shingle.Body"),
    ("Bodies(world, range(10**12))", ValueError, "too many"),
    ("shingle.Body(world, 2**64 - 1).position", StaleHandleError, "body"),
    ("world.join('hinge', balls[0], at=(0, 0))", ValueError, "'revolute'"),
    ("world.join('revolute', balls[0], balls[1])", TypeError, "needs a place"),
    ("world.join('rope', balls[0], balls[1], at=(0, 0))", TypeError, "two ends"),
    (
        "world.join('weld', balls[0], at=(0, 0), motor=Motor(strength=1))",
        ValueError,
        "`motor` does not apply",
    ),
    ("world.join('rope', balls[0], world.copy().bodies[1])", ValueError, "another world"),
    ("setattr(pin, 'second_anchor', (NAN, 0))", ValueError, "finite"),
    ("setattr(world, 'tolerance', 1)", ValueError, "tolerance"),
    ("world.step(-1)", ValueError, "dt"),
    ("world.step(0.1, -1)", ValueError, "n must be"),
    ("world.add_field('custom')", ValueError, "no Python"),
    ("world.add_rope((0, 0), (1, 0), 10**12)", ValueError, "too many"),
    ("world.add_terrain(endless((10**6, 10**6)), 1)", ValueError, "too many cells"),
    ("world.fill(Region.circle((0, 0), 1e8), Shape.ball(0.001))", ValueError, "too many"),
    ("world.render(size=(10**6, 10**6))", ValueError, "size"),
    ("world.render(view=((0, 0), (0, 1)))", ValueError, "view"),
    ("Worlds(world, 10**12)", ValueError, "too many worlds"),
    ("Worlds(iter(World, None))", ValueError, "too many worlds"),
    ("World.scene('pile', 10**12)", ValueError, "too many"),
    ("World.restore(world.snapshot()[:-9])", ValueError, "damaged"),
    ("World.from_toml('gravity = [')", ValueError, "line 1"),
    ("World.load('no such file.toml')", FileNotFoundError, "no such file.toml"),
    ("world.save('no such folder/a.toml')", FileNotFoundError, "no such folder"),
    ("shingle.Trajectory('no such folder/a.xyz')", FileNotFoundError, "no such folder"),
    ("shingle.set_threads(0)", ValueError, "count"),
]


@pytest.mark.parametrize(("code", "exception", "message"), CASES, ids=[case[0] for case in CASES])
def test_bad_input_is_named_and_changes_nothing(world, code, exception, message):
    balls = world.spawn_balls(0.5, [(0, 1), (2, 1)])
    pin = world.join("revolute", balls[0], at=(0, 1))
    before = world.snapshot()
    with pytest.raises(exception, match=message):
        eval(code, vars(shingle) | globals(), {"world": world, "balls": balls, "pin": pin})
    assert world.snapshot() == before


def test_shapes_can_nest_without_end():
    shape = BALL
    for _ in range(50_000):
        shape = Shape.compound([shape]).placed((0, 0), 0.1)
    assert shape.area == pytest.approx(BALL.area)


def test_an_argument_may_use_the_world_while_it_is_converted(space):
    class Meddler:
        def __float__(self):
            space.step(0.1)
            return 2.0

    assert space.spawn(BALL, mass=Meddler()).mass == 2


def things():
    """One of each class, in a world that has been stepped."""
    world = World(gravity=(0, -10), bounds=((-5, 0), (5, 9)))
    balls = world.spawn_balls(0.5, [(0, 1), (2, 1)])
    region = Region.circle((-3, 3), 1)
    made = [
        world.join("wheel", balls[0], balls[1], at=(0, 1)),
        world.add_field("wind", linear_drag=1),
        world.add_pair_force(shingle.SoftRepulsion(1, 1)),
        world.add_emitter(region, BALL, rate=1),
        world.add_sink(region),
        world.add_blob((0, 5), 1, 8),
    ]
    world.step(1 / 60)
    values = [BALL, region, Motor(strength=1), shingle.Fluid(), shingle.Template(BALL), shingle.Flocking(1)]
    tools = [
        world.query(),
        Worlds(world, 2),
        shingle.Character(balls[1]),
        shingle.Camera(world, size=(16, 16)),
    ]
    return [world, world, world, balls, balls[0], world.joints, *made, *values, *tools]


NUMBERS = [0, 1, -1, 3, 0.3, 1e-30, 1e30, NAN, math.inf, 2**63, 10**400]
JUNK = [*NUMBERS, None, True, "", "position", "motor_speed", "rope", b"", [], [[]], {}, np.zeros((2, 2, 2))]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(200))
def test_no_call_gives_more_than_an_ordinary_exception(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    choose, own = random.Random(seed).choice, things()

    def argument():
        vector = (choose(NUMBERS), choose(NUMBERS))
        return choose([choose(JUNK), choose(NUMBERS), choose(own), vector, vector, [vector, (1, 2), (2, 0)]])

    for _ in range(400):
        thing = choose(own)
        name = choose([name for name in dir(thing) if not name.startswith("_")])
        # A `RuntimeError` would be a panic.
        with contextlib.suppress(ValueError, TypeError, LookupError, AttributeError, OverflowError, OSError):
            if not inspect.isroutine(member := getattr(thing, name)):
                setattr(thing, name, argument())
            elif name == "step":
                member(1 / 60)
            else:
                parameters = inspect.signature(member).parameters.values()
                member(*(argument() for it in parameters if it.kind <= it.POSITIONAL_OR_KEYWORD))
    assert World.restore(own[0].snapshot()).state_hash() == own[0].state_hash()
