"""Threads, signals, copies and processes."""

import contextlib
import copy
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import shingle
from shingle import World

DT = 1 / 60


def resumed(world, steps=20):
    world.step(DT, steps)
    return world.state_hash()


@pytest.mark.parametrize("scene", ["mixer", "ragdolls", "dam-break"])
@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_resumes_bit_for_bit(scene, duplicate):
    world = World.scene(scene, 400)
    world.step(DT, 30)
    assert resumed(duplicate(world)) == resumed(world)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_handles_follow_their_world_into_a_copy(world, duplicate):
    balls = world.spawn_balls(0.5, [(0, 5), (2, 5)])
    twin, twins, first = duplicate((world, balls, balls[0]))
    twin.step(DT, 10)
    assert twins.world is first.world is twin
    assert first.position[1] < balls[0].position[1] == 5


def test_the_hash_is_that_of_rust(tmp_path):
    world = World.scene("mixer", 5000)
    world.save(start := tmp_path / "start.snapshot")
    command = [
        "cargo",
        "run",
        "--quiet",
        "--locked",
        "--release",
        "--example",
        "same_loop",
        "--",
        start,
        "20",
    ]
    printed = subprocess.check_output(command, input="\n", text=True, cwd=Path(__file__).parent)
    bodies = world.dynamic_bodies
    for _ in range(20):
        world.step(DT)
        bodies.apply_force(-1e-5 * bodies.position)
    assert world.state_hash() == int(printed.split()[-1])


def test_any_number_of_threads_gives_the_same():
    hashes = set()
    for count in (1, 3, None):
        shingle.set_threads(count)
        assert shingle.threads() == (count or shingle.threads())
        hashes.add(resumed(World.scene("mixer", 8000)))
    assert len(hashes) == 1


def in_a_child(world):
    batch = shingle.Worlds(world, 2)
    batch.step(DT, 20)
    return batch[1].state_hash(), resumed(world), int(world.render().sum())


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_child_process_can_step_after_its_parent_has(method):
    world = World.scene("mixer", 20_000)
    in_a_child(world)
    with multiprocessing.get_context(method).Pool(2) as pool:
        results = pool.map_async(in_a_child, [world, world], chunksize=1).get(timeout=120)
    assert results == [in_a_child(world)] * 2


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.skipif(os.name != "posix", reason="it forks")
def test_a_fork_amid_another_threads_step_does_not_hang():
    world, done = World.scene("mixer", 8000), threading.Event()

    def keep_stepping():
        while not done.is_set():
            world.step(DT, 10)

    def look():
        with contextlib.suppress(RuntimeError):
            world.step(DT)

    with ThreadPoolExecutor(1) as pool:
        pool.submit(keep_stepping)
        children = [multiprocessing.get_context("fork").Process(target=look, daemon=True) for _ in range(5)]
        for child in children:
            child.start()
            child.join(20)
        done.set()
    assert [child.exitcode for child in children] == [0] * 5


def test_other_threads_run_during_a_step():
    world, started, seen = World.scene("mixer", 2000), threading.Event(), []

    def stop_once_seen(*_):
        if seen:
            raise StopIteration

    def watch():
        started.wait()
        seen.append(world.time)

    # With so long an interval, only a call that releases the interpreter lets the other thread in.
    interval = sys.getswitchinterval()
    watcher = threading.Thread(target=watch)
    watcher.start()
    sys.setswitchinterval(100)
    try:
        started.set()
        with pytest.raises(StopIteration):
            world.step(DT, 20_000, progress=stop_once_seen)
    finally:
        sys.setswitchinterval(interval)
        watcher.join()


def test_threads_can_share_a_world_and_a_batch():
    batch = shingle.Worlds(World.scene("mixer", 5000), 2)
    alone = batch[0].copy()
    jobs = [lambda: batch.step(DT), lambda: batch[0].step(DT), lambda: batch[0].render(size=(64, 64))] * 10
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda job: job(), jobs))
    assert batch[0].state_hash() == resumed(alone, 20)


@pytest.mark.skipif(os.name != "posix", reason="it sends itself a signal")
def test_ctrl_c_stops_between_steps_with_the_world_whole():
    world = World.scene("mixer", 1000)
    twin = world.copy()
    # A shell starts a job in the background with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        world.step(DT, 10**12)
    assert resumed(world, 5) == resumed(twin, round(world.time / DT))


def test_progress_counts_up_to_the_total(capsys):
    world, calls = World.scene("mixer", 1000), []
    world.step(DT, 300, progress=lambda *it: calls.append(it))
    assert calls == sorted(calls)
    assert calls[-1] == (300, 300)
    world.step(DT, 7, progress=True)
    assert "7/7" in capsys.readouterr().err
