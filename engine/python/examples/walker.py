"""A Gymnasium vector environment of walkers, and a search for a gait that checks it."""

from typing import Any, ClassVar

import numpy as np
import shingle
from gymnasium.spaces import Box
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray
from shingle import Motor, Shape

DT, TOP_SPEED, EPISODE = 1 / 60, 4.0, 240
GROUND, LIMBS = 1, 2

Array = NDArray[Any]
Point = tuple[float, float]


def build_walker() -> shingle.World:
    """Six capsules on five hinges, standing on rough ground. The torso is the first dynamic body."""
    world = shingle.World(gravity=(0, -10))
    ground = np.column_stack([np.arange(-10, 11), np.random.default_rng(1).uniform(0, 0.1, 21)])
    world.spawn(Shape.chain(ground), kind="fixed", friction=0.9, layers=GROUND)

    def limb(start: Point, end: Point, radius: float, parent: shingle.Body | None = None) -> shingle.Body:
        middle, half = np.add(start, end) / 2, np.subtract(end, start) / 2
        shape = Shape.segment(-half, half, radius)
        body = world.spawn(shape, position=middle, friction=0.9, layers=LIMBS, mask=GROUND)
        if parent:
            world.join("revolute", body, parent, at=start, limits=(-0.8, 0.8), motor=Motor(strength=2))
        return body

    torso = limb((-0.5, 1.3), (0.5, 1.3), 0.1)
    limb((0.5, 1.3), (0.8, 1.6), 0.08, torso)
    for x in (-0.5, 0.5):
        limb((x, 0.75), (x, 0.2), 0.05, limb((x, 1.3), (x, 0.75), 0.06, torso))
    world.step(DT, 30)
    return world


class Walkers(VectorEnv[Array, Array, Array]):
    """An action is the speed of each hinge. The reward is the way made along x. A fall ends an episode."""

    metadata: ClassVar = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # type: ignore[misc]

    def __init__(self, count: int) -> None:
        world = build_walker()
        self.limbs, self.hinges = world.dynamic_bodies, world.joints
        self.torso = self.limbs[:1]
        self.worlds = shingle.Worlds(world, count)
        self.steps, self.ended = np.zeros(count, int), np.zeros(count, bool)
        self.num_envs = count
        self.single_action_space = Box(-1, 1, (len(self.hinges),))
        self.single_observation_space = Box(-np.inf, np.inf, self.observe().shape[1:])
        self.action_space = batch_space(self.single_action_space, count)
        self.observation_space = batch_space(self.single_observation_space, count)

    def observe(self) -> Array:
        """The torso's tilt and velocity, what touches the ground, the hinges, and three rays."""
        get = self.worlds.get
        rays = self.worlds.cast_rays(
            get(self.torso, "position"), [(0, -1), (1, -1), (2, -1)], 5, layers=GROUND
        )
        own = [get(self.torso, "angle"), get(self.torso, "velocity")[:, 0], get(self.limbs, "touching")]
        return np.hstack([*own, get(self.hinges, "angle"), get(self.hinges, "speed"), rays.distance])

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Starts all episodes again."""
        super().reset(seed=seed)
        self.worlds.reset()
        self.steps[:], self.ended[:] = 0, False
        return self.observe(), {}

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """Steps all worlds at once. Those whose episode has ended start again instead."""
        before = self.worlds.get(self.torso, "position")[:, 0]
        self.worlds.set(self.hinges, "motor_speed", TOP_SPEED * np.clip(actions, -1, 1))
        self.worlds.step(DT)
        self.worlds.reset(self.ended)
        after = self.worlds.get(self.torso, "position")[:, 0]
        self.steps = np.where(self.ended, 0, self.steps + 1)
        reward = np.where(self.ended, 0, after[:, 0] - before[:, 0])
        fallen, out_of_time = after[:, 1] < 0.5, self.steps >= EPISODE
        self.ended = fallen | out_of_time
        return self.observe(), reward, fallen, out_of_time, {}


def returns(walkers: Walkers, phases: Array) -> Array:
    """The reward of one episode in each world, where every hinge swings at a phase of its own."""
    walkers.reset()
    total, running = np.zeros(walkers.num_envs), np.ones(walkers.num_envs, bool)
    for step in range(EPISODE):
        seen, reward, fallen, out_of_time, _ = walkers.step(np.cos(10 * step * DT + phases))
        assert seen in walkers.observation_space
        total += running * reward
        running &= ~(fallen | out_of_time)
    assert not running.any()
    return total


def main() -> None:
    """Breeds gaits from the best eighth, and checks that they get better and can be replayed."""
    walkers, random = Walkers(128), np.random.default_rng(0)
    phases = random.uniform(-np.pi, np.pi, (128, 5))
    first = scores = returns(walkers, phases)
    for _ in range(3):
        phases = np.repeat(phases[np.argsort(scores)[-16:]], 8, axis=0) + random.normal(0, 0.2, phases.shape)
        scores = returns(walkers, phases)
    print(f"the mean walk rose from {first.mean():.2f} m to {scores.mean():.2f} m")
    assert scores.mean() > first.mean() + 1
    assert np.array_equal(scores, returns(walkers, phases))


if __name__ == "__main__":
    main()
