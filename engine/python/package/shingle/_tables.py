"""What a world reports. In a table, every field has a row for each entry."""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from ._shingle import Bodies, Body, Joints
from ._types import Counts, Flags, Floats, Vector, Wholes


@dataclass(frozen=True, eq=False, repr=False)
class _Table:
    def __len__(self) -> int:
        return len(getattr(self, fields(self)[0].name))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self)}: {', '.join(field.name for field in fields(self))}>"


@dataclass(frozen=True, eq=False, repr=False)
class Contacts(_Table):
    """Points at which bodies touched. Forces are means over the step."""

    first: Bodies
    """One body of each pair."""
    second: Bodies
    """The other."""
    pieces: Counts
    """Which piece of each body touched, if it is a compound."""
    point: Floats
    """Where, in the world."""
    normal: Floats
    """The unit vector from the first body towards the second."""
    normal_force: Floats
    """The force that parts them."""
    friction_force: Floats
    """The force along the surface."""
    force: Floats
    """The whole force on the second body. The first takes its opposite."""
    overlap: Floats
    """How deep they overlap."""


@dataclass(frozen=True, eq=False, repr=False)
class _Events(_Table):
    step: Wholes
    """In which step of the call it happened, from 0."""


@dataclass(frozen=True, eq=False, repr=False)
class ContactEvents(_Events):
    """Pairs that began or stopped touching, of which one body has `contact_events`."""

    first: Bodies
    """One body of each pair."""
    second: Bodies
    """The other."""


@dataclass(frozen=True, eq=False, repr=False)
class Hits(_Events):
    """Impacts faster than a body's `hit_events`."""

    first: Bodies
    """One body of each pair."""
    second: Bodies
    """The other."""
    pieces: Counts
    """Which piece of each was hit, if it is a compound."""
    user_data: Wholes
    """That of each body, which may be gone by now."""
    point: Floats
    """Where, in the world."""
    normal: Floats
    """The unit vector from the first body towards the second."""
    speed: Floats
    """How fast they approached."""
    impulse: Floats
    """The momentum that passed between them."""


@dataclass(frozen=True, eq=False, repr=False)
class BrokenJoints(_Events):
    """Joints that broke."""

    joint: Joints
    """Their handles, which are now stale."""
    first: Bodies
    """The first body of each."""
    point: Floats
    """Where it broke."""
    force: Floats
    """The force that it bore."""
    torque: Floats
    """The torque that it bore."""


@dataclass(frozen=True, eq=False, repr=False)
class SensorEvents(_Events):
    """Bodies that entered or left a sensor."""

    sensor: Bodies
    """The sensor, or the body that has it as a piece."""
    piece: NDArray[np.int64]
    """That piece, or −1 for a whole body."""
    body: Bodies
    """What it noticed."""
    user_data: Wholes
    """That of the sensor and that of the body, which may be gone by now."""


@dataclass(frozen=True, eq=False, repr=False)
class BodyEvents(_Events):
    """Bodies that came or went."""

    body: Bodies
    """Their handles."""


@dataclass(frozen=True, eq=False, repr=False)
class Events:
    """What happened in one call of `World.step`."""

    contacts_began: ContactEvents
    """Pairs that started to touch."""
    contacts_ended: ContactEvents
    """Pairs that stopped touching, or of which one was removed."""
    hits: Hits
    """Impacts."""
    broken_joints: BrokenJoints
    """Joints that broke."""
    sensor_entered: SensorEvents
    """Bodies that entered a sensor."""
    sensor_left: SensorEvents
    """Bodies that left one."""
    sensor_spent: SensorEvents
    """Bodies that reached a sensor in the very step in which one of the two was removed."""
    emitted: BodyEvents
    """Bodies that emitters spawned."""
    removed: BodyEvents
    """Bodies that lifetimes and sinks removed."""

    def __repr__(self) -> str:
        counts = [f"{name}={len(table)}" for name, table in vars(self).items() if table]
        return f"<Events {' '.join(counts) or '(none)'}>"


@dataclass(frozen=True, eq=False, repr=False)
class Stresses(_Table):
    """The mean stress in each dynamic body, in force / length. Compression is positive."""

    body: Bodies
    """Whose it is."""
    xx: Floats
    """The normal stress along x."""
    yy: Floats
    """The same along y."""
    xy: Floats
    """The shear stress."""
    pressure: Floats
    """The mean of the two normal stresses."""
    contacts: Counts
    """How many contacts bear on it."""


@dataclass(frozen=True, eq=False, repr=False)
class Neighbours(_Table):
    """What lies near each dynamic body."""

    body: Bodies
    """Whose neighbours they are."""
    count: Counts
    """How many it has."""
    mean_velocity: Floats
    """Their mean velocity, or zero if it has none."""


@dataclass(frozen=True, eq=False, repr=False)
class Outlines:
    """A world as lines and discs."""

    lines: Floats
    """The two ends of each line: `[lines, 2, 2]`."""
    line_body: Bodies
    """The body that each line belongs to."""
    disc_center: Floats
    """The centre of each disc."""
    disc_radius: Floats
    """Its radius."""
    disc_angle: Floats
    """Its turn."""
    disc_body: Bodies
    """The body that it belongs to."""

    def __repr__(self) -> str:
        return f"<Outlines lines={len(self.lines)} discs={len(self.disc_radius)}>"


@dataclass(frozen=True, eq=False, repr=False)
class RayHits(_Table):
    """What each of many rays met first."""

    hit: Flags
    """Whether it met anything."""
    distance: Floats
    """How far it went. After a miss that is its `max_distance`."""
    point: Floats
    """Where it met the surface, or NaN."""
    normal: Floats
    """The unit vector out of the surface, or NaN."""
    body_id: Wholes
    """What it met. `Bodies(world, rays.body_id[rays.hit])` gives the handles."""


@dataclass(frozen=True)
class Touch:
    """A point on the surface of a body."""

    body: Body
    """Whose surface it is."""
    piece: int
    """Which piece, if the body is a compound."""
    point: Vector
    """Where, in the world."""
    normal: Vector
    """The unit vector out of the surface."""


@dataclass(frozen=True)
class QueryHit(Touch):
    """The surface that a query found."""

    distance: float
    """How far away it is."""


@dataclass(frozen=True)
class Totals:
    """Sums over the dynamic bodies."""

    mass: float
    """Their mass."""
    center_of_mass: Vector
    """Its centre."""
    momentum: Vector
    """Their momentum."""
    angular_momentum: float
    """Their angular momentum about the origin, spin included."""
    kinetic_energy: float
    """The energy of their motion and their spin."""
    potential_energy: float
    """Their energy in the world's gravity. Fields, mutual gravity and cohesion are not counted."""
    spring_energy: float
    """The energy in springs."""
    pair_energy: float
    """The energy in pair forces. Flocking has none. It is NaN if there are too many pairs."""
    energy: float
    """The sum of those four, so without that in fields, mutual gravity and cohesion."""
    temperature: float
    """Their kinetic temperature, where Boltzmann's constant is 1."""
    pressure: float
    """The mean pressure within the bounds, or zero with none. That of fluid is not counted."""


@dataclass(frozen=True)
class Stats:
    """What one step did."""

    awake: int
    """The dynamic bodies that were awake."""
    slices: int
    """How many times it looked for contacts."""
    substeps: int
    """How many passes the solver made."""
    contacts: int
    """The contacts of the last slice, those that never closed included."""
    mean_overlap: float
    """The mean overlap, over the radius or half thickness of the smaller body."""
    deepest_overlap: float
    """The deepest, in the same measure."""
    fluid_compression: float
    """The mean share by which fluid was compressed."""
    crowded: int
    """The bodies in such a crowd that some of their overlaps were left for a later step."""
    tangled: bool
    """Whether jointed or compound bodies were made inside others, and have not all come apart."""
    shortfall: str | None
    """The cap that cost accuracy, if one did."""
    seconds: dict[str, float]
    """The wall time of each stage."""
