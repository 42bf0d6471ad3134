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
    """The repulsion as the distance nears zero."""
    spacing: float | None = None
    """The distance at which that has faded, if it is less than the cutoff."""
    alignment: float = 0.0
    """The force towards a close neighbour's velocity, for each unit of difference."""
    cohesion: float = 0.0
    """The attraction to a close neighbour."""
    speed: float = 0.0
    """The speed that it drives itself towards, if this law acts within its own species."""
    propulsion: float = 0.0
    """That drive, for each unit of speed that is lacking. It does not keep momentum."""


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
    """The length below which the pull fades, so that close passes stay gentle."""
    opening_angle: float | None = None
    """How coarsely far bodies are lumped together. Zero gives the exact sum, and `None` the usual balance."""
