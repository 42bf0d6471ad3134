"""Scene files, snapshots, exports and pictures."""

import io
import pickle
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import shingle
from PIL import Image
from shingle import Camera, Gif, Shape, Trajectory, World

DT = 1 / 60
SCENES = sorted((Path(__file__).parents[2] / "scenes").glob("*.toml"))


@pytest.mark.parametrize("path", SCENES, ids=lambda path: path.stem)
def test_a_scene_keeps_its_names_through_text_and_pickles(path):
    world = World.load(path)
    for twin in (World.from_toml(world.to_toml()), pickle.loads(pickle.dumps(world))):
        assert len(twin.bodies) == len(world.bodies)
        for name, body in world.names.items():
            assert twin.names[name].position == pytest.approx(body.position, abs=1e-4)
    assert {name: list(it.ids) for name, it in twin.groups.items()} == {
        name: list(it.ids) for name, it in world.groups.items()
    }


@pytest.mark.parametrize("name", ["a.toml", "ä b.SNAPSHOT"])
def test_a_saved_world_opens(world, tmp_path, name):
    world.spawn(Shape.rect(1, 2), position=(1, 5), velocity=(2, 0), friction=0.5)
    world.save(tmp_path / name)
    body = World.load(str(tmp_path / name)).dynamic_bodies[0]
    assert (body.shape, body.position, body.velocity, body.friction) == (
        Shape.rect(1, 2),
        (1, 5),
        (2, 0),
        0.5,
    )


def test_frames_hold_the_users_columns(world, tmp_path):
    balls = world.spawn_balls(0.5, [(0, 5), (2, 5)])
    with Trajectory(tmp_path / "run.xyz") as text, Trajectory(tmp_path / "run.pvd") as series:
        for _ in range(3):
            world.step(DT)
            text.record(world, bodies=balls[::-1], charge=[7.5, 8.5])
            series.record(world, stresses=True)
    lines = (tmp_path / "run.xyz").read_text().splitlines()
    assert "charge" in lines[1]
    assert [line.split()[-1] for line in lines[2:4]] == ["8.5", "7.5"]
    assert len({it.get("timestep") for it in ElementTree.parse(tmp_path / "run.pvd").iter("DataSet")}) == 3
    with pytest.raises(ValueError, match="closed"):
        text.record(world)


def test_a_picture_shows_a_ball_where_it_is(space):
    camera = Camera(space, size=(200, 100), view=((0, 0), (20, 10)))
    empty = camera.rgb()
    space.spawn(Shape.ball(1), position=(15, 8))
    picture = camera.rgb()
    rows, columns = np.nonzero((picture != empty).any(axis=2))
    assert (picture.shape, picture.dtype) == ((100, 200, 3), np.uint8)
    assert (rows.mean(), columns.mean(), len(rows)) == pytest.approx((19.5, 149.5, 100 * np.pi), rel=0.15)
    assert np.array_equal(Image.open(io.BytesIO(camera.png())), picture)


@pytest.mark.parametrize("options", [{"colouring": "stress"}, {"overlays": ["contacts", "velocity"]}])
def test_options_change_the_picture(options):
    world = World.scene("mixer", 500)
    world.step(DT, 60)
    assert not np.array_equal(world.render(**options), world.render())


def test_a_notebook_gets_a_picture():
    assert Image.open(io.BytesIO(shingle.World()._repr_png_())).size == (640, 400)


def test_the_usual_view_holds_a_pendulums_swing():
    world = World(gravity=(0, -10))
    world.join("distance", world.spawn(Shape.ball(0.1), position=(1, 0)), at=(0, 0))
    camera = Camera(world)
    # Above its middle, where the rod is drawn.
    bob = camera.rgb()[193, 320 + round(200 / 1.43)]
    assert (bob != camera.rgb()[0, 0]).any()
    for _ in range(12):
        world.step(DT, 10)
        assert (camera.rgb() == bob).all(axis=2).sum() > 300


def test_a_gif_has_every_picture_that_was_added(world, tmp_path):
    world.spawn(Shape.ball(1), position=(0, 19))
    with Gif(tmp_path / "fall.gif", Camera(world, size=(64, 64)), fps=50) as gif:
        for _ in range(30):
            gif.add()
            world.step(0.001)
    with Image.open(tmp_path / "fall.gif") as image:
        assert (image.n_frames, image.info["duration"]) == (30, 20)
