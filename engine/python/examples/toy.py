"""A pygame toy: drag things with the left button, and set off a blast with the right.

With `--check` it plays itself for a few seconds, and checks what happened.
"""

import sys

import pygame
import shingle
from shingle import Region, Shape

DT, SIZE, SCALE = 1 / 60, (800, 600), 50


class Toy:
    """A box of beads, with a crate and a paddle wheel in it."""

    def __init__(self) -> None:
        self.world = shingle.World(gravity=(0, -10), bounds=((0, 0), (SIZE[0] / SCALE, SIZE[1] / SCALE)))
        self.crate = self.world.spawn(Shape.rect(2, 1.5), position=(3, 8), density=0.5)
        self.world.spawn(Shape.agitator(4, 2, 0.1), kind="kinematic", position=(12, 3), angular_velocity=1)
        self.beads = self.world.fill(Region.rect((0, 0), (9, 7)), Shape.ball(0.1), radii=(0.07, 0.12))
        self.grab: shingle.Joint | None = None

    def handle(self, event: pygame.Event) -> None:
        """Acts on the mouse."""
        if event.type not in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEMOTION):
            return
        point = (event.pos[0] / SCALE, (SIZE[1] - event.pos[1]) / SCALE)
        if event.type == pygame.MOUSEMOTION:
            if self.grab:
                self.grab.second_anchor = point
        elif self.grab:
            self.grab.remove()
            self.grab = None
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_RIGHT:
            self.world.explode(point, 3, speed=15)
        elif event.type == pygame.MOUSEBUTTONDOWN and (
            hit := self.world.query(kinds="dynamic").nearest(point, 0.3)
        ):
            self.grab = self.world.join("grab", hit.body, at=point, max_force=500 * hit.body.mass)

    def draw(self, screen: pygame.Surface) -> None:
        """Draws the world's outlines, with y turned over."""
        outlines = self.world.outlines(joints=True)
        screen.fill("ivory")
        centers = outlines.disc_center * (SCALE, -SCALE) + (0, SIZE[1])
        for center, radius in zip(centers.tolist(), (SCALE * outlines.disc_radius).tolist(), strict=True):
            pygame.draw.circle(screen, "steelblue", center, radius)
        for start, end in (outlines.lines * (SCALE, -SCALE) + (0, SIZE[1])).tolist():
            pygame.draw.line(screen, "black", start, end, 2)


def play(toy: Toy, screen: pygame.Surface) -> None:
    """Runs until the window is closed."""
    clock = pygame.Clock()
    while True:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return
            toy.handle(event)
        toy.world.step(DT)
        toy.draw(screen)
        pygame.display.flip()
        clock.tick(1 / DT)


def check(toy: Toy, screen: pygame.Surface) -> None:
    """Lifts the crate, drops it, and sets off a blast."""
    toy.handle(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=(150, 200), button=pygame.BUTTON_LEFT))
    toy.handle(pygame.Event(pygame.MOUSEMOTION, pos=(400, 100)))
    toy.world.step(DT, 240)
    toy.draw(screen)
    pygame.image.save(screen, "toy.png")
    assert pygame.Vector2(toy.crate.position).distance_to((8, 10)) < 0.1
    x, y = toy.beads[0].position
    assert screen.get_at((int(SCALE * x), int(SIZE[1] - SCALE * y))) == pygame.Color("steelblue")

    toy.handle(pygame.Event(pygame.MOUSEBUTTONUP, pos=(400, 100), button=pygame.BUTTON_LEFT))
    calm = toy.world.totals().kinetic_energy
    toy.handle(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=(200, 550), button=pygame.BUTTON_RIGHT))
    assert toy.world.totals().kinetic_energy > 3 * calm
    toy.world.step(DT, 180)
    assert toy.crate.position[1] < 7
    assert ((toy.beads.position > 0) & (toy.beads.position < (16, 12))).all()


if __name__ == "__main__":
    (check if "--check" in sys.argv else play)(Toy(), pygame.display.set_mode(SIZE))
