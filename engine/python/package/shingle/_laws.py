"""The laws that act between pairs of bodies. A world checks their values when it is given one."""

from dataclasses import KW_ONLY, dataclass

from numpy.typing import ArrayLike


@dataclass(frozen=True)
class LennardJones:
    """Atoms, whose energy is 4 ε ((σ / r)¹² − (σ / r)⁶) up to the cutoff."""

    epsilon: float
    """The depth of the well."""
    sigma: float
    """The distance at which the energy crosses zero."""
    cutoff: float
    """The distance from which the force is zero."""


@dataclass(frozen=True)
class SoftRepulsion:
    """A push that falls evenly with distance, so that bodies can pass through each other."""

    strength: float
    """The force between two bodies in one place."""
    cutoff: float
    """The distance from which the force is zero."""


@dataclass(frozen=True)
class Flocking:
    """Craig Reynolds's three rules. Each is off until it is given a strength."""

    cutoff: float
    """How far a body sees."""
    _: KW_ONLY
    separation: float = 0.0
    """How hard it keeps its distance."""
    spacing: float | None = None
    """The distance that it keeps, if that is less than the cutoff."""
    alignment: float = 0.0
    """How hard it matches its neighbours' velocities."""
    cohesion: float = 0.0
    """How hard it makes for its neighbours."""
    speed: float = 0.0
    """The speed at which it cruises."""
    propulsion: float = 0.0
    """How hard it holds that speed."""


@dataclass(frozen=True)
class ForceTable:
    """A law of your own, as samples."""

    forces: ArrayLike
    """The repulsion at evenly spaced distances, from zero to the cutoff. A negative one attracts."""
    cutoff: float
    """The distance from which the force is zero."""


@dataclass(frozen=True)
class MutualGravity:
    """Newton's law between all dynamic bodies, for `World.mutual_gravity`."""

    constant: float
    """G."""
    softening: float = 0.0
    """The distance within which the pull stops growing."""
    opening_angle: float | None = None
    """How coarsely far bodies are lumped together. Zero gives the exact sum, and `None` the usual balance."""
