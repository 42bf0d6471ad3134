"""Races what a user's loop does against pymunk, pyb2d3 and Rust.

Run `python -m benches.race` in `engine/python`. They take turns, and a ratio is the median over the rounds.
"""

import argparse
import subprocess
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import pymunk
import shingle
from scipy.spatial import KDTree

from benches.peers import DT, Floats, Pyb2d3, Pymunk
from examples.walker import build_walker

TURN = 10
SETTLING = 600
PEERS = (Pymunk, Pyb2d3)

# A weak pull towards the origin, which depends on what was read and leaves the scene as it is.
PULL = -1e-5

# It takes a turn, and gives the seconds of its median pass.
Turn = Callable[[], float]


def timed(one_pass: Callable[[], object]) -> Turn:
    """Makes a turn of several passes."""
    return lambda: median(timeit.repeat(one_pass, number=1, repeat=TURN))


def race(turns: dict[str, Turn], rounds: int) -> dict[str, tuple[float, float]]:
    """Each one's seconds for a pass, and its ratio to the first. Two rounds go untimed."""
    times = np.array([[turn() for turn in turns.values()] for _ in range(rounds + 2)])[2:]
    seconds, ratios = np.median(times, axis=0), np.median(times / times[:, :1], axis=0)
    return dict(zip(turns, zip(seconds.tolist(), ratios.tolist(), strict=True), strict=True))


def overlap(positions: Floats, radii: Floats) -> float:
    """The mean depth of overlapping balls, over the smaller radius."""
    first, second = KDTree(positions).query_pairs(2 * radii.max(), output_type="ndarray").T
    depth = radii[first] + radii[second] - np.linalg.norm(positions[first] - positions[second], axis=1)
    return float((depth / np.minimum(radii[first], radii[second]))[depth > 0].mean())


class Shingle:
    """The same calls as the peers have."""

    name = "Shingle"

    def __init__(self, world: shingle.World) -> None:
        self.world, self.bodies = world, world.dynamic_bodies
        self.apply_forces = self.bodies.apply_force

    def step(self) -> None:
        """Takes a step."""
        self.world.step(DT)

    def positions(self) -> Floats:
        """Those of the dynamic bodies."""
        return self.bodies.get("position")


def users_loop(engine: Shingle | Pymunk | Pyb2d3) -> Turn:
    """A step, all positions into an array, and a force on each body."""

    def one_pass() -> None:
        engine.step()
        engine.apply_forces(PULL * engine.positions())

    return timed(one_pass)


def race_balls(scene: str, count: int, rounds: int) -> None:
    """The user's loop on one scene, which Shingle has settled for all."""
    world = shingle.World.scene(scene, count)
    world.sleeping = False
    world.step(DT, SETTLING)
    engines: list[Shingle | Pymunk | Pyb2d3] = [
        Shingle(world),
        *(it(world, shingle.threads()) for it in PEERS),
    ]
    command = ["cargo", "run", "--quiet", "--release", "--example", "same_loop", "--"]
    with tempfile.TemporaryDirectory() as folder:
        world.save(start := Path(folder) / "start.snapshot")
        pipe, hashes = subprocess.PIPE, []
        with subprocess.Popen([*command, start, str(TURN)], stdin=pipe, stdout=pipe, text=True) as rust:

            def turn_in_rust() -> float:
                assert rust.stdin
                assert rust.stdout
                print(file=rust.stdin, flush=True)
                *seconds, state = rust.stdout.readline().split()
                hashes.append(int(state))
                return median(map(float, seconds))

            # These two are close, so they race alone: neither follows a peer that has emptied the caches.
            ratio = race({"Rust": turn_in_rust, "Python": users_loop(engines[0])}, 4 * rounds)["Python"][1]
    which = "the same" if hashes[-1] == world.state_hash() else "another"
    print(f"{scene}, {count} bodies: {ratio:.2f}× the time of Rust, with {which} hash")
    results = race({engine.name: users_loop(engine) for engine in engines}, rounds)
    for engine in engines:
        (seconds, ratio), depth = (
            results[engine.name],
            overlap(engine.positions(), world.dynamic_bodies.radius),
        )
        print(f"  {engine.name:8}{1e3 * seconds:9.2f} ms{ratio:8.1f}×   overlap {depth:.2%}")


def race_walkers(count: int, rounds: int) -> None:
    """Actions in, a step, and observations out. A peer steps its worlds one after the other."""
    world, random = build_walker(), np.random.default_rng(1)
    limbs, hinges = world.dynamic_bodies, world.joints
    worlds = shingle.Worlds(world, count)
    seen = np.empty((count, len(limbs), 5), np.float32)

    def ours() -> None:
        worlds.set(hinges, "motor_speed", random.uniform(-4, 4, (count, len(hinges))))
        worlds.step(DT)
        worlds.get(limbs, "position", out=seen[..., :2])
        worlds.get(limbs, "angle", out=seen[..., 2])
        worlds.get(limbs, "velocity", out=seen[..., 3:])

    def theirs(herd: list[Pymunk | Pyb2d3]) -> Turn:
        def one_pass() -> None:
            for number, speeds in enumerate(random.uniform(-4, 4, (count, len(hinges))).tolist()):
                peer = herd[number % len(herd)]
                peer.drive(speeds)
                peer.step()
                peer.observe(seen[number])

        return timed(one_pass)

    # pyb2d3 holds at most 128 worlds, so it steps 100 of them ten times over, which its caches gain from.
    herds: dict[str, list[Pymunk | Pyb2d3]] = {
        Pymunk.name: [Pymunk(world, 1) for _ in range(count)],
        Pyb2d3.name: [Pyb2d3(world, 1) for _ in range(min(count, 100))],
    }
    results = race({"Shingle": timed(ours)} | {name: theirs(herd) for name, herd in herds.items()}, rounds)
    gaps = {name: np.mean([peer.gaps() for peer in herd]) for name, herd in herds.items()}
    apart = worlds.get(hinges, "first_anchor") - worlds.get(hinges, "second_anchor")
    gaps["Shingle"] = np.linalg.norm(apart, axis=2).mean()
    print(f"{count} walkers")
    for name, (seconds, ratio) in results.items():
        print(
            f"  {name:8}{count / seconds:9.0f} steps/s{ratio:8.2f}×   hinges' gap {1e3 * gaps[name]:.3f} mm"
        )


def race_attributes(rounds: int) -> None:
    """Reading one attribute of one body."""
    bodies = {"Shingle": shingle.World().spawn(shingle.Shape.ball(1)), "pymunk": pymunk.Body(1, 1)}
    for name in ("position", "velocity", "angle", "mass"):
        timers = {engine: timeit.Timer(f"body.{name}", globals={"body": it}) for engine, it in bodies.items()}
        turns = {engine: partial(timer.timeit, 100_000) for engine, timer in timers.items()}
        results = race(dict(turns), rounds)
        print(f"body.{name}:", ", ".join(f"{it} {1e4 * time:.0f} ns" for it, (time, _) in results.items()))


def main() -> None:
    """Runs the races that the command line asks for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", nargs="*", default=["pile", "mixer"])
    parser.add_argument("--bodies", nargs="+", type=int, default=[10_000, 100_000])
    parser.add_argument("--worlds", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=6)
    options = parser.parse_args()
    print(f"Shingle {shingle.__version__} on {shingle.threads()} threads, pymunk {pymunk.version}")
    for scene in options.scenes:
        for count in options.bodies:
            race_balls(scene, count, options.rounds)
    race_walkers(options.worlds, options.rounds)
    race_attributes(options.rounds)


if __name__ == "__main__":
    main()
