"""Drains a silo through four openings, and plots the flow against Beverloo's law in `beverloo.png`.

In two dimensions that is C √g (D − k d)^(3/2), where Staron, Lagrée and Popinet (arXiv:1306.6279) found
C = 1.22 and k = 2.17 for discs with a friction of 0.5.
"""

import numpy as np
import shingle
from matplotlib.figure import Figure
from shingle import Region, Shape, Template

DT, GRAVITY = 1 / 60, 10.0
GRAIN, WIDTH, HEIGHT = 0.1, 6.0, 16.0
C, K = 1.22, 2.17


def pour() -> shingle.World:
    """A closed silo, in which 6,000 grains have come to rest."""
    world = shingle.World(gravity=(0, -GRAVITY), sleeping=False)
    half = WIDTH / 2
    world.spawn(
        Shape.chain([(-half, HEIGHT), (-half, 0), (half, 0), (half, HEIGHT)]), kind="fixed", friction=0.5
    )
    world.add_sink(Region.rect((-WIDTH, -5), (WIDTH, -3 * GRAIN)))
    grain = Template(Shape.ball(GRAIN / 2), friction=0.5, linear_damping=2)
    room = Region.rect((-half, 0), (half, HEIGHT))
    grains = world.fill(room, grain, radii=(0.4 * GRAIN, 0.6 * GRAIN), jitter=1, limit=6000)
    world.step(DT, 240)
    grains.linear_damping = 0
    return world


def flow(silo: shingle.World, opening: float) -> float:
    """The area of bed that leaves a copy of the silo in a second."""
    world = silo.copy()
    grains = world.dynamic_bodies
    depth = 2 * np.average(grains.position[:, 1], weights=grains.mass)
    side = np.array([(opening / 2, 0), (WIDTH / 2, 0), (WIDTH / 2, HEIGHT)])
    world.bodies[0].shape = Shape.compound([Shape.chain(side), Shape.chain(side * (-1, 1))])
    world.step(DT, 48)
    world.step(DT, 180)
    return float(len(world.events().removed) / (180 * DT) * WIDTH * depth / len(grains))


def main() -> None:
    """Measures, plots and checks."""
    silo = pour()
    openings = np.array([8, 12, 16, 20])
    flows = np.array([flow(silo, GRAIN * opening) for opening in openings]) / np.sqrt(GRAVITY * GRAIN**3)
    exponent = np.polyfit(np.log(openings - K), np.log(flows), 1)[0]
    constant = np.mean(flows / (openings - K) ** 1.5)
    print(f"exponent {exponent:.2f} against 1.5, C {constant:.2f} against {C}")

    figure = Figure(figsize=(6, 4), layout="constrained")
    axes, smooth = figure.subplots(), np.linspace(K, 22)
    axes.plot(smooth, C * (smooth - K) ** 1.5, label="Beverloo's law")
    axes.plot(openings, flows, "o", label="Shingle")
    axes.set(xlabel="Opening / d", ylabel="Flow / √(g d³)")
    axes.legend()
    figure.savefig("beverloo.png")

    assert abs(exponent / 1.5 - 1) < 0.1
    assert abs(constant / C - 1) < 0.1


if __name__ == "__main__":
    main()
