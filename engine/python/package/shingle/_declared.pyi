# Written by write_stubs.py, from the engine's declarations.

from typing import Any, Literal, TypeAlias, TypedDict

from numpy.typing import ArrayLike

from ._shingle import Fluid, Material, Motor, Oscillation, Stiffness
from ._types import Flags, Floats, Vector, VectorLike, Wholes, Words

BodyKind: TypeAlias = Literal["dynamic", "kinematic", "fixed"]
JointKind: TypeAlias = Literal[
    "spring",
    "distance",
    "rope",
    "revolute",
    "prismatic",
    "weld",
    "wheel",
    "grab",
    "gear",
    "rack",
    "pulley",
    "winch",
    "friction",
]
FieldKind: TypeAlias = Literal[
    "uniform", "wind", "point_gravity", "body_gravity", "vortex", "buoyancy", "custom"
]

class BodiesAttributes:
    @property
    def kind(self) -> Words:
        """What moves it."""
    @kind.setter
    def kind(self, value: ArrayLike) -> None: ...
    @property
    def position(self) -> Floats:
        """Where the shape's origin lies."""
    @position.setter
    def position(self, value: ArrayLike) -> None: ...
    @property
    def angle(self) -> Floats:
        """The turn from x towards y."""
    @angle.setter
    def angle(self, value: ArrayLike) -> None: ...
    @property
    def velocity(self) -> Floats:
        """Of a dynamic body's centre of mass, or a kinematic one's origin."""
    @velocity.setter
    def velocity(self, value: ArrayLike) -> None: ...
    @property
    def angular_velocity(self) -> Floats:
        """How fast it turns."""
    @angular_velocity.setter
    def angular_velocity(self, value: ArrayLike) -> None: ...
    @property
    def density(self) -> Floats:
        """It decides the mass, unless that is given."""
    @density.setter
    def density(self, value: ArrayLike) -> None: ...
    @property
    def mass(self) -> Floats:
        """The mass, whatever the density."""
    @mass.setter
    def mass(self, value: ArrayLike | None) -> None: ...
    @property
    def inertia(self) -> Floats:
        """The moment about the centre of mass, if not that of an even solid."""
    @inertia.setter
    def inertia(self, value: ArrayLike | None) -> None: ...
    @property
    def fluid_density(self) -> Floats:
        """Mass / length². Bodies of less density float."""
    @fluid_density.setter
    def fluid_density(self, value: ArrayLike) -> None: ...
    @property
    def fluid_viscosity(self) -> Floats:
        """Kinematic viscosity, in length² / time. It adds to the little that keeps particles calm."""
    @fluid_viscosity.setter
    def fluid_viscosity(self, value: ArrayLike) -> None: ...
    @property
    def fluid_surface_tension(self) -> Floats:
        """The energy of a length of surface, in mass · length / time²."""
    @fluid_surface_tension.setter
    def fluid_surface_tension(self, value: ArrayLike) -> None: ...
    @property
    def species(self) -> Wholes:
        """Its kind for pair forces."""
    @species.setter
    def species(self, value: ArrayLike) -> None: ...
    @property
    def lifetime(self) -> Floats:
        """The time after which it is removed."""
    @lifetime.setter
    def lifetime(self, value: ArrayLike | None) -> None: ...
    @property
    def user_data(self) -> Wholes:
        """A number of the user's, which the engine only carries."""
    @user_data.setter
    def user_data(self, value: ArrayLike) -> None: ...
    @property
    def friction(self) -> Floats:
        """Coulomb's coefficient. 0.3 by default."""
    @friction.setter
    def friction(self, value: ArrayLike) -> None: ...
    @property
    def restitution(self) -> Floats:
        """The share of the approach speed that a bounce returns. Above 1 it adds energy."""
    @restitution.setter
    def restitution(self, value: ArrayLike) -> None: ...
    @property
    def rolling_resistance(self) -> Floats:
        """The torque against rolling, over normal force times radius. A pair takes the larger."""
    @rolling_resistance.setter
    def rolling_resistance(self, value: ArrayLike) -> None: ...
    @property
    def surface_speed(self) -> Floats:
        """How fast the surface runs around the body, as a conveyor belt does, in length / time. Positive
        turns from y towards x, so that a surface that faces y carries things along x."""
    @surface_speed.setter
    def surface_speed(self, value: ArrayLike) -> None: ...
    @property
    def cohesion(self) -> Floats:
        """The force with which it pulls on what it touches, or nearly touches. A pair takes the
        larger."""
    @cohesion.setter
    def cohesion(self, value: ArrayLike) -> None: ...
    @property
    def cohesion_range(self) -> Floats:
        """The gap within which cohesion pulls, as a share of the thinner dynamic body's radius, or of a
        shape's half thickness. Above 0 and at most 0.5, and 0.1 by default."""
    @cohesion_range.setter
    def cohesion_range(self, value: ArrayLike) -> None: ...
    @property
    def friction_rule(self) -> Words:
        """The rule for friction, if not the default."""
    @friction_rule.setter
    def friction_rule(self, value: ArrayLike | None) -> None: ...
    @property
    def restitution_rule(self) -> Words:
        """The rule for restitution, if not the default."""
    @restitution_rule.setter
    def restitution_rule(self, value: ArrayLike | None) -> None: ...
    @property
    def cohesion_rule(self) -> Words:
        """The rule for cohesion, if not the default."""
    @cohesion_rule.setter
    def cohesion_rule(self, value: ArrayLike | None) -> None: ...
    @property
    def layers(self) -> Wholes:
        """The layers that the body is on."""
    @layers.setter
    def layers(self, value: ArrayLike) -> None: ...
    @property
    def mask(self) -> Wholes:
        """The layers that it collides with."""
    @mask.setter
    def mask(self, value: ArrayLike) -> None: ...
    @property
    def group(self) -> Wholes:
        """Bodies of one group pass through each other, as the limbs of one ragdoll do. Zero is no
        group."""
    @group.setter
    def group(self, value: ArrayLike) -> None: ...
    @property
    def gravity_scale(self) -> Floats:
        """The share of the world's gravity that the body feels."""
    @gravity_scale.setter
    def gravity_scale(self, value: ArrayLike) -> None: ...
    @property
    def acceleration(self) -> Floats:
        """The body's own constant acceleration, in length / time²."""
    @acceleration.setter
    def acceleration(self, value: ArrayLike) -> None: ...
    @property
    def angular_acceleration(self) -> Floats:
        """The body's own constant angular acceleration, in radians / time²."""
    @angular_acceleration.setter
    def angular_acceleration(self, value: ArrayLike) -> None: ...
    @property
    def linear_damping(self) -> Floats:
        """Velocity decays as e^(-rate · time), at any time step. In 1 / time."""
    @linear_damping.setter
    def linear_damping(self, value: ArrayLike) -> None: ...
    @property
    def angular_damping(self) -> Floats:
        """Angular velocity decays as e^(-rate · time), at any time step. In 1 / time."""
    @angular_damping.setter
    def angular_damping(self, value: ArrayLike) -> None: ...
    @property
    def linear_drag(self) -> Floats:
        """A force of this times the speed, against the motion. In mass / time."""
    @linear_drag.setter
    def linear_drag(self, value: ArrayLike) -> None: ...
    @property
    def quadratic_drag(self) -> Floats:
        """A force of this times the speed², against the motion. In mass / length."""
    @quadratic_drag.setter
    def quadratic_drag(self, value: ArrayLike) -> None: ...
    @property
    def lock_x(self) -> Flags:
        """Whether nothing can move its centre of mass along the world's x."""
    @lock_x.setter
    def lock_x(self, value: ArrayLike) -> None: ...
    @property
    def lock_y(self) -> Flags:
        """The same along y."""
    @lock_y.setter
    def lock_y(self, value: ArrayLike) -> None: ...
    @property
    def max_speed(self) -> Floats:
        """The speed that its centre of mass is held to, in length / time."""
    @max_speed.setter
    def max_speed(self, value: ArrayLike | None) -> None: ...
    @property
    def oscillation_amplitude(self) -> Floats:
        """The furthest that its origin goes from the middle, in the world's coordinates."""
    @oscillation_amplitude.setter
    def oscillation_amplitude(self, value: ArrayLike) -> None: ...
    @property
    def oscillation_swing(self) -> Floats:
        """The furthest that it turns from the middle."""
    @oscillation_swing.setter
    def oscillation_swing(self, value: ArrayLike) -> None: ...
    @property
    def oscillation_frequency(self) -> Floats:
        """In cycles / time."""
    @oscillation_frequency.setter
    def oscillation_frequency(self, value: ArrayLike) -> None: ...
    @property
    def oscillation_phase(self) -> Floats:
        """How far it is through a cycle, in radians. Each step moves it on."""
    @oscillation_phase.setter
    def oscillation_phase(self, value: ArrayLike) -> None: ...
    @property
    def lock_rotation(self) -> Flags:
        """Whether nothing can turn the body."""
    @lock_rotation.setter
    def lock_rotation(self, value: ArrayLike) -> None: ...
    @property
    def center_of_mass(self) -> Floats:
        """Where its mass is centred, in its own coordinates, if not where its shape would have that."""
    @center_of_mass.setter
    def center_of_mass(self, value: ArrayLike | None) -> None: ...
    @property
    def digs(self) -> Floats:
        """After each step, it digs away the terrain within this distance of its outline."""
    @digs.setter
    def digs(self, value: ArrayLike | None) -> None: ...
    @property
    def bullet(self) -> Flags:
        """Whether it is swept against dynamic bodies even when a cap on the work leaves others
        unswept."""
    @bullet.setter
    def bullet(self, value: ArrayLike) -> None: ...
    @property
    def sensor(self) -> Flags:
        """Whether it only notices what is inside it or crosses it, and collides with nothing."""
    @sensor.setter
    def sensor(self, value: ArrayLike) -> None: ...
    @property
    def can_sleep(self) -> Flags:
        """Whether it may sleep. One that may not keeps its pile awake, or in a large pile what is
        near."""
    @can_sleep.setter
    def can_sleep(self, value: ArrayLike) -> None: ...
    @property
    def contact_events(self) -> Flags:
        """Whether the start and the end of its contacts are reported."""
    @contact_events.setter
    def contact_events(self, value: ArrayLike) -> None: ...
    @property
    def hit_events(self) -> Floats:
        """The least approach speed at which its hits are reported, in length / time."""
    @hit_events.setter
    def hit_events(self, value: ArrayLike | None) -> None: ...
    @property
    def radius(self) -> Floats:
        """A ball's radius, or that of a circle that holds the body."""
    @property
    def world_center(self) -> Floats:
        """Where its centre of mass is in the world."""
    @property
    def asleep(self) -> Flags:
        """Whether it is dynamic and asleep."""
    @property
    def touching(self) -> Flags:
        """Whether it touched another body in the last step."""
    @property
    def fluid_pressure(self) -> Floats:
        """The pressure of a particle, and zero for any other body."""
    @property
    def enabled(self) -> Flags:
        """Whether it takes part in the simulation."""
    @enabled.setter
    def enabled(self, value: ArrayLike) -> None: ...

class BodiesKeywords(TypedDict, total=False):
    kind: BodyKind
    angle: ArrayLike
    velocity: ArrayLike
    angular_velocity: ArrayLike
    density: ArrayLike
    mass: ArrayLike | None
    inertia: ArrayLike | None
    fluid: Fluid | None
    species: ArrayLike
    lifetime: ArrayLike | None
    user_data: ArrayLike
    friction: ArrayLike
    restitution: ArrayLike
    rolling_resistance: ArrayLike
    surface_speed: ArrayLike
    cohesion: ArrayLike
    cohesion_range: ArrayLike
    friction_rule: ArrayLike | None
    restitution_rule: ArrayLike | None
    cohesion_rule: ArrayLike | None
    layers: ArrayLike
    mask: ArrayLike
    group: ArrayLike
    gravity_scale: ArrayLike
    acceleration: ArrayLike
    angular_acceleration: ArrayLike
    linear_damping: ArrayLike
    angular_damping: ArrayLike
    linear_drag: ArrayLike
    quadratic_drag: ArrayLike
    lock_x: ArrayLike
    lock_y: ArrayLike
    max_speed: ArrayLike | None
    oscillation: Oscillation | None
    lock_rotation: ArrayLike
    center_of_mass: ArrayLike | None
    digs: ArrayLike | None
    bullet: ArrayLike
    sensor: ArrayLike
    can_sleep: ArrayLike
    contact_events: ArrayLike
    hit_events: ArrayLike | None

class BodyAttributes:
    @property
    def kind(self) -> BodyKind:
        """What moves it."""
    @kind.setter
    def kind(self, value: BodyKind) -> None: ...
    @property
    def position(self) -> Vector:
        """Where the shape's origin lies."""
    @position.setter
    def position(self, value: VectorLike) -> None: ...
    @property
    def angle(self) -> float:
        """The turn from x towards y."""
    @angle.setter
    def angle(self, value: float) -> None: ...
    @property
    def velocity(self) -> Vector:
        """Of a dynamic body's centre of mass, or a kinematic one's origin."""
    @velocity.setter
    def velocity(self, value: VectorLike) -> None: ...
    @property
    def angular_velocity(self) -> float:
        """How fast it turns."""
    @angular_velocity.setter
    def angular_velocity(self, value: float) -> None: ...
    @property
    def density(self) -> float:
        """It decides the mass, unless that is given."""
    @density.setter
    def density(self, value: float) -> None: ...
    @property
    def mass(self) -> float | Any:
        """The mass, whatever the density."""
    @mass.setter
    def mass(self, value: float | None) -> None: ...
    @property
    def inertia(self) -> float | Any:
        """The moment about the centre of mass, if not that of an even solid."""
    @inertia.setter
    def inertia(self, value: float | None) -> None: ...
    @property
    def fluid(self) -> Fluid | None:
        """What it is a particle of."""
    @fluid.setter
    def fluid(self, value: Fluid | None) -> None: ...
    @property
    def fluid_density(self) -> float:
        """Mass / length². Bodies of less density float."""
    @fluid_density.setter
    def fluid_density(self, value: float) -> None: ...
    @property
    def fluid_viscosity(self) -> float:
        """Kinematic viscosity, in length² / time. It adds to the little that keeps particles calm."""
    @fluid_viscosity.setter
    def fluid_viscosity(self, value: float) -> None: ...
    @property
    def fluid_surface_tension(self) -> float:
        """The energy of a length of surface, in mass · length / time²."""
    @fluid_surface_tension.setter
    def fluid_surface_tension(self, value: float) -> None: ...
    @property
    def species(self) -> int:
        """Its kind for pair forces."""
    @species.setter
    def species(self, value: int) -> None: ...
    @property
    def lifetime(self) -> float | None:
        """The time after which it is removed."""
    @lifetime.setter
    def lifetime(self, value: float | None) -> None: ...
    @property
    def user_data(self) -> int:
        """A number of the user's, which the engine only carries."""
    @user_data.setter
    def user_data(self, value: int) -> None: ...
    @property
    def friction(self) -> float:
        """Coulomb's coefficient. 0.3 by default."""
    @friction.setter
    def friction(self, value: float) -> None: ...
    @property
    def restitution(self) -> float:
        """The share of the approach speed that a bounce returns. Above 1 it adds energy."""
    @restitution.setter
    def restitution(self, value: float) -> None: ...
    @property
    def rolling_resistance(self) -> float:
        """The torque against rolling, over normal force times radius. A pair takes the larger."""
    @rolling_resistance.setter
    def rolling_resistance(self, value: float) -> None: ...
    @property
    def surface_speed(self) -> float:
        """How fast the surface runs around the body, as a conveyor belt does, in length / time. Positive
        turns from y towards x, so that a surface that faces y carries things along x."""
    @surface_speed.setter
    def surface_speed(self, value: float) -> None: ...
    @property
    def cohesion(self) -> float:
        """The force with which it pulls on what it touches, or nearly touches. A pair takes the
        larger."""
    @cohesion.setter
    def cohesion(self, value: float) -> None: ...
    @property
    def cohesion_range(self) -> float:
        """The gap within which cohesion pulls, as a share of the thinner dynamic body's radius, or of a
        shape's half thickness. Above 0 and at most 0.5, and 0.1 by default."""
    @cohesion_range.setter
    def cohesion_range(self, value: float) -> None: ...
    @property
    def friction_rule(self) -> Literal["geometric_mean", "average", "min", "multiply", "max"] | None:
        """The rule for friction, if not the default."""
    @friction_rule.setter
    def friction_rule(
        self, value: Literal["geometric_mean", "average", "min", "multiply", "max"] | None
    ) -> None: ...
    @property
    def restitution_rule(self) -> Literal["geometric_mean", "average", "min", "multiply", "max"] | None:
        """The rule for restitution, if not the default."""
    @restitution_rule.setter
    def restitution_rule(
        self, value: Literal["geometric_mean", "average", "min", "multiply", "max"] | None
    ) -> None: ...
    @property
    def cohesion_rule(self) -> Literal["geometric_mean", "average", "min", "multiply", "max"] | None:
        """The rule for cohesion, if not the default."""
    @cohesion_rule.setter
    def cohesion_rule(
        self, value: Literal["geometric_mean", "average", "min", "multiply", "max"] | None
    ) -> None: ...
    @property
    def layers(self) -> int:
        """The layers that the body is on."""
    @layers.setter
    def layers(self, value: int) -> None: ...
    @property
    def mask(self) -> int:
        """The layers that it collides with."""
    @mask.setter
    def mask(self, value: int) -> None: ...
    @property
    def group(self) -> int:
        """Bodies of one group pass through each other, as the limbs of one ragdoll do. Zero is no
        group."""
    @group.setter
    def group(self, value: int) -> None: ...
    @property
    def gravity_scale(self) -> float:
        """The share of the world's gravity that the body feels."""
    @gravity_scale.setter
    def gravity_scale(self, value: float) -> None: ...
    @property
    def acceleration(self) -> Vector:
        """The body's own constant acceleration, in length / time²."""
    @acceleration.setter
    def acceleration(self, value: VectorLike) -> None: ...
    @property
    def angular_acceleration(self) -> float:
        """The body's own constant angular acceleration, in radians / time²."""
    @angular_acceleration.setter
    def angular_acceleration(self, value: float) -> None: ...
    @property
    def linear_damping(self) -> float:
        """Velocity decays as e^(-rate · time), at any time step. In 1 / time."""
    @linear_damping.setter
    def linear_damping(self, value: float) -> None: ...
    @property
    def angular_damping(self) -> float:
        """Angular velocity decays as e^(-rate · time), at any time step. In 1 / time."""
    @angular_damping.setter
    def angular_damping(self, value: float) -> None: ...
    @property
    def linear_drag(self) -> float:
        """A force of this times the speed, against the motion. In mass / time."""
    @linear_drag.setter
    def linear_drag(self, value: float) -> None: ...
    @property
    def quadratic_drag(self) -> float:
        """A force of this times the speed², against the motion. In mass / length."""
    @quadratic_drag.setter
    def quadratic_drag(self, value: float) -> None: ...
    @property
    def lock_x(self) -> bool:
        """Whether nothing can move its centre of mass along the world's x."""
    @lock_x.setter
    def lock_x(self, value: bool) -> None: ...
    @property
    def lock_y(self) -> bool:
        """The same along y."""
    @lock_y.setter
    def lock_y(self, value: bool) -> None: ...
    @property
    def max_speed(self) -> float | None:
        """The speed that its centre of mass is held to, in length / time."""
    @max_speed.setter
    def max_speed(self, value: float | None) -> None: ...
    @property
    def oscillation(self) -> Oscillation | None:
        """How it shakes while it is kinematic, on top of its velocity."""
    @oscillation.setter
    def oscillation(self, value: Oscillation | None) -> None: ...
    @property
    def oscillation_amplitude(self) -> Vector:
        """The furthest that its origin goes from the middle, in the world's coordinates."""
    @oscillation_amplitude.setter
    def oscillation_amplitude(self, value: VectorLike) -> None: ...
    @property
    def oscillation_swing(self) -> float:
        """The furthest that it turns from the middle."""
    @oscillation_swing.setter
    def oscillation_swing(self, value: float) -> None: ...
    @property
    def oscillation_frequency(self) -> float:
        """In cycles / time."""
    @oscillation_frequency.setter
    def oscillation_frequency(self, value: float) -> None: ...
    @property
    def oscillation_phase(self) -> float:
        """How far it is through a cycle, in radians. Each step moves it on."""
    @oscillation_phase.setter
    def oscillation_phase(self, value: float) -> None: ...
    @property
    def lock_rotation(self) -> bool:
        """Whether nothing can turn the body."""
    @lock_rotation.setter
    def lock_rotation(self, value: bool) -> None: ...
    @property
    def center_of_mass(self) -> Vector | None:
        """Where its mass is centred, in its own coordinates, if not where its shape would have that."""
    @center_of_mass.setter
    def center_of_mass(self, value: VectorLike | None) -> None: ...
    @property
    def digs(self) -> float | None:
        """After each step, it digs away the terrain within this distance of its outline."""
    @digs.setter
    def digs(self, value: float | None) -> None: ...
    @property
    def bullet(self) -> bool:
        """Whether it is swept against dynamic bodies even when a cap on the work leaves others
        unswept."""
    @bullet.setter
    def bullet(self, value: bool) -> None: ...
    @property
    def sensor(self) -> bool:
        """Whether it only notices what is inside it or crosses it, and collides with nothing."""
    @sensor.setter
    def sensor(self, value: bool) -> None: ...
    @property
    def can_sleep(self) -> bool:
        """Whether it may sleep. One that may not keeps its pile awake, or in a large pile what is
        near."""
    @can_sleep.setter
    def can_sleep(self, value: bool) -> None: ...
    @property
    def contact_events(self) -> bool:
        """Whether the start and the end of its contacts are reported."""
    @contact_events.setter
    def contact_events(self, value: bool) -> None: ...
    @property
    def hit_events(self) -> float | None:
        """The least approach speed at which its hits are reported, in length / time."""
    @hit_events.setter
    def hit_events(self, value: float | None) -> None: ...
    @property
    def radius(self) -> float:
        """A ball's radius, or that of a circle that holds the body."""
    @property
    def world_center(self) -> Vector:
        """Where its centre of mass is in the world."""
    @property
    def asleep(self) -> bool:
        """Whether it is dynamic and asleep."""
    @property
    def touching(self) -> bool:
        """Whether it touched another body in the last step."""
    @property
    def fluid_pressure(self) -> float:
        """The pressure of a particle, and zero for any other body."""
    @property
    def enabled(self) -> bool:
        """Whether it takes part in the simulation."""
    @enabled.setter
    def enabled(self, value: bool) -> None: ...

class BodyKeywords(TypedDict, total=False):
    kind: BodyKind
    position: VectorLike
    angle: float
    velocity: VectorLike
    angular_velocity: float
    density: float
    mass: float | None
    inertia: float | None
    fluid: Fluid | None
    species: int
    lifetime: float | None
    user_data: int
    friction: float
    restitution: float
    rolling_resistance: float
    surface_speed: float
    cohesion: float
    cohesion_range: float
    friction_rule: Literal["geometric_mean", "average", "min", "multiply", "max"] | None
    restitution_rule: Literal["geometric_mean", "average", "min", "multiply", "max"] | None
    cohesion_rule: Literal["geometric_mean", "average", "min", "multiply", "max"] | None
    layers: int
    mask: int
    group: int
    gravity_scale: float
    acceleration: VectorLike
    angular_acceleration: float
    linear_damping: float
    angular_damping: float
    linear_drag: float
    quadratic_drag: float
    lock_x: bool
    lock_y: bool
    max_speed: float | None
    oscillation: Oscillation | None
    lock_rotation: bool
    center_of_mass: VectorLike | None
    digs: float | None
    bullet: bool
    sensor: bool
    can_sleep: bool
    contact_events: bool
    hit_events: float | None

class EmitterAttributes:
    @property
    def rate(self) -> float:
        """How many bodies it emits in a unit of time, if there is room. Zero pauses it."""
    @rate.setter
    def rate(self, value: float) -> None: ...
    @property
    def spread(self) -> float:
        """Each velocity is turned at random, by up to this angle to either side."""
    @spread.setter
    def spread(self, value: float) -> None: ...
    @property
    def speed_variation(self) -> float:
        """Each speed is changed at random, by up to this share of it, from 0 to 1."""
    @speed_variation.setter
    def speed_variation(self, value: float) -> None: ...
    @property
    def radii(self) -> Vector | None:
        """The least and the most radius, if each ball is to have a random one."""
    @radii.setter
    def radii(self, value: VectorLike | None) -> None: ...
    @property
    def limit(self) -> int | None:
        """It stops once it has emitted this many."""
    @limit.setter
    def limit(self, value: int | None) -> None: ...
    @property
    def seed(self) -> int:
        """Chooses the random numbers. The same seed gives the same bodies."""
    @seed.setter
    def seed(self, value: int) -> None: ...
    @property
    def emitted(self) -> int:
        """How many bodies it has emitted."""

class EmitterKeywords(TypedDict, total=False):
    rate: float
    spread: float
    speed_variation: float
    radii: VectorLike | None
    limit: int | None
    seed: int

class FieldAttributes:
    @property
    def kind(self) -> FieldKind:
        """What it does."""
    @kind.setter
    def kind(self, value: FieldKind) -> None: ...
    @property
    def position(self) -> Vector:
        """Its centre, and that of its region."""
    @position.setter
    def position(self, value: VectorLike) -> None: ...
    @property
    def within_radius(self) -> float:
        """Limits it to a disc around its position."""
    @within_radius.setter
    def within_radius(self, value: float) -> None: ...
    @property
    def within_rect(self) -> Vector:
        """Limits it to a box around its position, of this full width and height."""
    @within_rect.setter
    def within_rect(self, value: VectorLike) -> None: ...
    @property
    def layers(self) -> int | None:
        """Limits it to the bodies on any of these layers."""
    @layers.setter
    def layers(self, value: int | None) -> None: ...
    @property
    def acceleration(self) -> Vector:
        """What a uniform field gives every body."""
    @acceleration.setter
    def acceleration(self, value: VectorLike) -> None: ...
    @property
    def velocity(self) -> Vector:
        """Of the medium."""
    @velocity.setter
    def velocity(self, value: VectorLike) -> None: ...
    @property
    def density(self) -> float:
        """Of the liquid."""
    @density.setter
    def density(self, value: float) -> None: ...
    @property
    def drag(self) -> float:
        """Force over speed through the liquid, for each unit of the mass that is displaced."""
    @drag.setter
    def drag(self, value: float) -> None: ...
    @property
    def linear_drag(self) -> float:
        """Force over speed through the medium."""
    @linear_drag.setter
    def linear_drag(self, value: float) -> None: ...
    @property
    def quadratic_drag(self) -> float:
        """Force over the square of that speed."""
    @quadratic_drag.setter
    def quadratic_drag(self, value: float) -> None: ...
    @property
    def strength(self) -> float:
        """G · M of a point's gravity, or the peak acceleration of a vortex."""
    @strength.setter
    def strength(self, value: float) -> None: ...
    @property
    def constant(self) -> float:
        """G, for a body's gravity."""
    @constant.setter
    def constant(self, value: float) -> None: ...
    @property
    def softening(self) -> float:
        """The distance within which gravity stops growing. Zero gives Newton's law."""
    @softening.setter
    def softening(self, value: float) -> None: ...
    @property
    def core(self) -> float:
        """The distance at which a vortex peaks."""
    @core.setter
    def core(self, value: float) -> None: ...

class FieldKeywords(TypedDict, total=False):
    position: VectorLike
    within_radius: float
    within_rect: VectorLike
    layers: int | None
    acceleration: VectorLike
    velocity: VectorLike
    density: float
    drag: float
    linear_drag: float
    quadratic_drag: float
    strength: float
    constant: float
    softening: float
    core: float

class FilterAttributes:
    @property
    def layers(self) -> int:
        """The layers that the body is on."""
    @property
    def mask(self) -> int:
        """The layers that it collides with."""
    @property
    def group(self) -> int:
        """Bodies of one group pass through each other, as the limbs of one ragdoll do. Zero is no
        group."""

class FilterKeywords(TypedDict, total=False):
    layers: int
    mask: int
    group: int

class FluidAttributes:
    @property
    def density(self) -> float:
        """Mass / length². Bodies of less density float."""
    @property
    def viscosity(self) -> float:
        """Kinematic viscosity, in length² / time. It adds to the little that keeps particles calm."""
    @property
    def surface_tension(self) -> float:
        """The energy of a length of surface, in mass · length / time²."""

class FluidKeywords(TypedDict, total=False):
    density: float
    viscosity: float
    surface_tension: float

class JointAttributes:
    @property
    def kind(self) -> JointKind:
        """What it holds."""
    @kind.setter
    def kind(self, value: JointKind) -> None: ...
    @property
    def length(self) -> float | None:
        """The length of a spring at rest, of a rod, or of any rope. Unless it is given, as it is when
        made. A winch changes its own."""
    @length.setter
    def length(self, value: float | None) -> None: ...
    @property
    def reference_angle(self) -> float | None:
        """The angle between the bodies that counts as zero, for a joint that holds or reports one. Unless
        it is given, as it is when made."""
    @reference_angle.setter
    def reference_angle(self, value: float | None) -> None: ...
    @property
    def axis(self) -> Vector:
        """The direction of travel of a prismatic joint, a wheel or a rack, in the second body's
        coordinates."""
    @axis.setter
    def axis(self, value: VectorLike) -> None: ...
    @property
    def stiffness(self) -> Stiffness | None:
        """A spring's or a grab's pull, a wheel's suspension, or what returns a revolute or prismatic
        joint to zero. It lets the anchors of a weld part."""
    @stiffness.setter
    def stiffness(self, value: Stiffness | None) -> None: ...
    @property
    def stiffness_stiffness(self) -> float:
        """Force / length, or torque / radian."""
    @stiffness_stiffness.setter
    def stiffness_stiffness(self, value: float) -> None: ...
    @property
    def stiffness_damping(self) -> float:
        """Force / speed, or torque / angular velocity."""
    @stiffness_damping.setter
    def stiffness_damping(self, value: float) -> None: ...
    @property
    def stiffness_frequency(self) -> float:
        """At which the two bodies alone would swing, in cycles / time."""
    @stiffness_frequency.setter
    def stiffness_frequency(self, value: float) -> None: ...
    @property
    def stiffness_damping_ratio(self) -> float:
        """0 swings for ever, and 1 just fails to overshoot."""
    @stiffness_damping_ratio.setter
    def stiffness_damping_ratio(self, value: float) -> None: ...
    @property
    def angular_stiffness(self) -> Stiffness | None:
        """It lets a weld bend, or turns a friction joint back to zero."""
    @angular_stiffness.setter
    def angular_stiffness(self, value: Stiffness | None) -> None: ...
    @property
    def angular_stiffness_stiffness(self) -> float:
        """Force / length, or torque / radian."""
    @angular_stiffness_stiffness.setter
    def angular_stiffness_stiffness(self, value: float) -> None: ...
    @property
    def angular_stiffness_damping(self) -> float:
        """Force / speed, or torque / angular velocity."""
    @angular_stiffness_damping.setter
    def angular_stiffness_damping(self, value: float) -> None: ...
    @property
    def angular_stiffness_frequency(self) -> float:
        """At which the two bodies alone would swing, in cycles / time."""
    @angular_stiffness_frequency.setter
    def angular_stiffness_frequency(self, value: float) -> None: ...
    @property
    def angular_stiffness_damping_ratio(self) -> float:
        """0 swings for ever, and 1 just fails to overshoot."""
    @angular_stiffness_damping_ratio.setter
    def angular_stiffness_damping_ratio(self, value: float) -> None: ...
    @property
    def pull_only(self) -> bool:
        """Whether a spring or a winch goes slack below its length. A winch that does not is a ram."""
    @pull_only.setter
    def pull_only(self, value: bool) -> None: ...
    @property
    def max_stretch(self) -> float | None:
        """The most that a spring can be stretched to, in multiples of its length."""
    @max_stretch.setter
    def max_stretch(self, value: float | None) -> None: ...
    @property
    def limits(self) -> Vector | None:
        """The least and the most angle of a revolute or friction joint, within ±π, travel of a prismatic
        or wheel joint, or length of a spring, a winch or a distance joint. That is then free between
        them."""
    @limits.setter
    def limits(self, value: VectorLike | None) -> None: ...
    @property
    def motor(self) -> Motor | None:
        """What turns a revolute, wheel or friction joint, slides a prismatic one, or pays out a winch."""
    @motor.setter
    def motor(self, value: Motor | None) -> None: ...
    @property
    def motor_speed(self) -> float:
        """In radians / time where the joint turns, and otherwise in length / time."""
    @motor_speed.setter
    def motor_speed(self, value: float) -> None: ...
    @property
    def motor_strength(self) -> float:
        """The most torque where the joint turns, and otherwise the most force."""
    @motor_strength.setter
    def motor_strength(self, value: float) -> None: ...
    @property
    def target(self) -> float | None:
        """The angle, travel or length that the motor makes for and holds, at no more than its speed."""
    @target.setter
    def target(self, value: float | None) -> None: ...
    @property
    def max_force(self) -> float | None:
        """The most force of a grab or a friction joint."""
    @max_force.setter
    def max_force(self, value: float | None) -> None: ...
    @property
    def velocity(self) -> Vector:
        """At which a friction joint carries its first anchor, in the second body's coordinates."""
    @velocity.setter
    def velocity(self, value: VectorLike) -> None: ...
    @property
    def ratio(self) -> float:
        """The turns of a gear's first wheel for each of its second, the radius of a rack's pinion, or how
        many times a pulley's second strand counts."""
    @ratio.setter
    def ratio(self, value: float) -> None: ...
    @property
    def ratchet(self) -> float | None:
        """The size of a tooth, with which a gear or a rack lets its first body run ahead but never fall
        back. A negative one holds the other way."""
    @ratchet.setter
    def ratchet(self, value: float | None) -> None: ...
    @property
    def first_pulley(self) -> Vector:
        """The point of the world that the first body hangs from."""
    @first_pulley.setter
    def first_pulley(self, value: VectorLike) -> None: ...
    @property
    def second_pulley(self) -> Vector:
        """The same for the second."""
    @second_pulley.setter
    def second_pulley(self, value: VectorLike) -> None: ...
    @property
    def collide(self) -> bool:
        """Whether the two bodies collide. By default they do if it is a spring, a friction joint or any
        rope."""
    @collide.setter
    def collide(self, value: bool) -> None: ...
    @property
    def break_force(self) -> float | None:
        """The force above which the joint breaks, as a mean over about one step. It passes on no more."""
    @break_force.setter
    def break_force(self, value: float | None) -> None: ...
    @property
    def break_torque(self) -> float | None:
        """The torque above which the joint breaks, likewise. One that acts along a line has none."""
    @break_torque.setter
    def break_torque(self, value: float | None) -> None: ...
    @property
    def break_impulse(self) -> float | None:
        """The impulse of a blow that breaks the joint, whatever the length of a step. A steady force
        counts with what it gives in one step."""
    @break_impulse.setter
    def break_impulse(self, value: float | None) -> None: ...
    @property
    def angle(self) -> float:
        """The first body's angle against the second, from the reference angle."""
    @property
    def travel(self) -> float:
        """How far the first anchor is from the second, along the axis."""
    @property
    def span(self) -> float:
        """The distance between its anchors, or the rope that a pulley takes."""
    @property
    def speed(self) -> float:
        """How fast it turns or travels, as its motor would measure that."""
    @property
    def motor_effort(self) -> float:
        """The torque or the force that its motor last gave."""
    @property
    def force(self) -> Vector:
        """The force on the first body, at the end of the last step."""
    @property
    def torque(self) -> float:
        """The torque on the first body about its anchor, likewise."""
    @property
    def first_anchor(self) -> Vector:
        """Where it holds the first body, in the world."""
    @first_anchor.setter
    def first_anchor(self, value: VectorLike) -> None: ...
    @property
    def second_anchor(self) -> Vector:
        """Where it holds the second body, or a grab's target, in the world."""
    @second_anchor.setter
    def second_anchor(self, value: VectorLike) -> None: ...

class JointKeywords(TypedDict, total=False):
    length: float | None
    reference_angle: float | None
    axis: VectorLike
    stiffness: Stiffness | None
    angular_stiffness: Stiffness | None
    pull_only: bool
    max_stretch: float | None
    limits: VectorLike | None
    motor: Motor | None
    target: float | None
    max_force: float | None
    velocity: VectorLike
    ratio: float
    ratchet: float | None
    first_pulley: VectorLike
    second_pulley: VectorLike
    collide: bool
    break_force: float | None
    break_torque: float | None
    break_impulse: float | None

class JointsAttributes:
    @property
    def kind(self) -> Words:
        """What it holds."""
    @kind.setter
    def kind(self, value: ArrayLike) -> None: ...
    @property
    def length(self) -> Floats:
        """The length of a spring at rest, of a rod, or of any rope. Unless it is given, as it is when
        made. A winch changes its own."""
    @length.setter
    def length(self, value: ArrayLike | None) -> None: ...
    @property
    def reference_angle(self) -> Floats:
        """The angle between the bodies that counts as zero, for a joint that holds or reports one. Unless
        it is given, as it is when made."""
    @reference_angle.setter
    def reference_angle(self, value: ArrayLike | None) -> None: ...
    @property
    def axis(self) -> Floats:
        """The direction of travel of a prismatic joint, a wheel or a rack, in the second body's
        coordinates."""
    @axis.setter
    def axis(self, value: ArrayLike) -> None: ...
    @property
    def stiffness_stiffness(self) -> Floats:
        """Force / length, or torque / radian."""
    @stiffness_stiffness.setter
    def stiffness_stiffness(self, value: ArrayLike) -> None: ...
    @property
    def stiffness_damping(self) -> Floats:
        """Force / speed, or torque / angular velocity."""
    @stiffness_damping.setter
    def stiffness_damping(self, value: ArrayLike) -> None: ...
    @property
    def stiffness_frequency(self) -> Floats:
        """At which the two bodies alone would swing, in cycles / time."""
    @stiffness_frequency.setter
    def stiffness_frequency(self, value: ArrayLike) -> None: ...
    @property
    def stiffness_damping_ratio(self) -> Floats:
        """0 swings for ever, and 1 just fails to overshoot."""
    @stiffness_damping_ratio.setter
    def stiffness_damping_ratio(self, value: ArrayLike) -> None: ...
    @property
    def angular_stiffness_stiffness(self) -> Floats:
        """Force / length, or torque / radian."""
    @angular_stiffness_stiffness.setter
    def angular_stiffness_stiffness(self, value: ArrayLike) -> None: ...
    @property
    def angular_stiffness_damping(self) -> Floats:
        """Force / speed, or torque / angular velocity."""
    @angular_stiffness_damping.setter
    def angular_stiffness_damping(self, value: ArrayLike) -> None: ...
    @property
    def angular_stiffness_frequency(self) -> Floats:
        """At which the two bodies alone would swing, in cycles / time."""
    @angular_stiffness_frequency.setter
    def angular_stiffness_frequency(self, value: ArrayLike) -> None: ...
    @property
    def angular_stiffness_damping_ratio(self) -> Floats:
        """0 swings for ever, and 1 just fails to overshoot."""
    @angular_stiffness_damping_ratio.setter
    def angular_stiffness_damping_ratio(self, value: ArrayLike) -> None: ...
    @property
    def pull_only(self) -> Flags:
        """Whether a spring or a winch goes slack below its length. A winch that does not is a ram."""
    @pull_only.setter
    def pull_only(self, value: ArrayLike) -> None: ...
    @property
    def max_stretch(self) -> Floats:
        """The most that a spring can be stretched to, in multiples of its length."""
    @max_stretch.setter
    def max_stretch(self, value: ArrayLike | None) -> None: ...
    @property
    def limits(self) -> Floats:
        """The least and the most angle of a revolute or friction joint, within ±π, travel of a prismatic
        or wheel joint, or length of a spring, a winch or a distance joint. That is then free between
        them."""
    @limits.setter
    def limits(self, value: ArrayLike | None) -> None: ...
    @property
    def motor_speed(self) -> Floats:
        """In radians / time where the joint turns, and otherwise in length / time."""
    @motor_speed.setter
    def motor_speed(self, value: ArrayLike) -> None: ...
    @property
    def motor_strength(self) -> Floats:
        """The most torque where the joint turns, and otherwise the most force."""
    @motor_strength.setter
    def motor_strength(self, value: ArrayLike) -> None: ...
    @property
    def target(self) -> Floats:
        """The angle, travel or length that the motor makes for and holds, at no more than its speed."""
    @target.setter
    def target(self, value: ArrayLike | None) -> None: ...
    @property
    def max_force(self) -> Floats:
        """The most force of a grab or a friction joint."""
    @max_force.setter
    def max_force(self, value: ArrayLike | None) -> None: ...
    @property
    def velocity(self) -> Floats:
        """At which a friction joint carries its first anchor, in the second body's coordinates."""
    @velocity.setter
    def velocity(self, value: ArrayLike) -> None: ...
    @property
    def ratio(self) -> Floats:
        """The turns of a gear's first wheel for each of its second, the radius of a rack's pinion, or how
        many times a pulley's second strand counts."""
    @ratio.setter
    def ratio(self, value: ArrayLike) -> None: ...
    @property
    def ratchet(self) -> Floats:
        """The size of a tooth, with which a gear or a rack lets its first body run ahead but never fall
        back. A negative one holds the other way."""
    @ratchet.setter
    def ratchet(self, value: ArrayLike | None) -> None: ...
    @property
    def first_pulley(self) -> Floats:
        """The point of the world that the first body hangs from."""
    @first_pulley.setter
    def first_pulley(self, value: ArrayLike) -> None: ...
    @property
    def second_pulley(self) -> Floats:
        """The same for the second."""
    @second_pulley.setter
    def second_pulley(self, value: ArrayLike) -> None: ...
    @property
    def collide(self) -> Flags:
        """Whether the two bodies collide. By default they do if it is a spring, a friction joint or any
        rope."""
    @collide.setter
    def collide(self, value: ArrayLike) -> None: ...
    @property
    def break_force(self) -> Floats:
        """The force above which the joint breaks, as a mean over about one step. It passes on no more."""
    @break_force.setter
    def break_force(self, value: ArrayLike | None) -> None: ...
    @property
    def break_torque(self) -> Floats:
        """The torque above which the joint breaks, likewise. One that acts along a line has none."""
    @break_torque.setter
    def break_torque(self, value: ArrayLike | None) -> None: ...
    @property
    def break_impulse(self) -> Floats:
        """The impulse of a blow that breaks the joint, whatever the length of a step. A steady force
        counts with what it gives in one step."""
    @break_impulse.setter
    def break_impulse(self, value: ArrayLike | None) -> None: ...
    @property
    def angle(self) -> Floats:
        """The first body's angle against the second, from the reference angle."""
    @property
    def travel(self) -> Floats:
        """How far the first anchor is from the second, along the axis."""
    @property
    def span(self) -> Floats:
        """The distance between its anchors, or the rope that a pulley takes."""
    @property
    def speed(self) -> Floats:
        """How fast it turns or travels, as its motor would measure that."""
    @property
    def motor_effort(self) -> Floats:
        """The torque or the force that its motor last gave."""
    @property
    def force(self) -> Floats:
        """The force on the first body, at the end of the last step."""
    @property
    def torque(self) -> Floats:
        """The torque on the first body about its anchor, likewise."""
    @property
    def first_anchor(self) -> Floats:
        """Where it holds the first body, in the world."""
    @first_anchor.setter
    def first_anchor(self, value: ArrayLike) -> None: ...
    @property
    def second_anchor(self) -> Floats:
        """Where it holds the second body, or a grab's target, in the world."""
    @second_anchor.setter
    def second_anchor(self, value: ArrayLike) -> None: ...

class MaterialAttributes:
    @property
    def friction(self) -> float:
        """Coulomb's coefficient. 0.3 by default."""
    @property
    def restitution(self) -> float:
        """The share of the approach speed that a bounce returns. Above 1 it adds energy."""
    @property
    def rolling_resistance(self) -> float:
        """The torque against rolling, over normal force times radius. A pair takes the larger."""
    @property
    def surface_speed(self) -> float:
        """How fast the surface runs around the body, as a conveyor belt does, in length / time. Positive
        turns from y towards x, so that a surface that faces y carries things along x."""
    @property
    def cohesion(self) -> float:
        """The force with which it pulls on what it touches, or nearly touches. A pair takes the
        larger."""
    @property
    def cohesion_range(self) -> float:
        """The gap within which cohesion pulls, as a share of the thinner dynamic body's radius, or of a
        shape's half thickness. Above 0 and at most 0.5, and 0.1 by default."""
    @property
    def friction_rule(self) -> Literal["geometric_mean", "average", "min", "multiply", "max"] | None:
        """The rule for friction, if not the default."""
    @property
    def restitution_rule(self) -> Literal["geometric_mean", "average", "min", "multiply", "max"] | None:
        """The rule for restitution, if not the default."""
    @property
    def cohesion_rule(self) -> Literal["geometric_mean", "average", "min", "multiply", "max"] | None:
        """The rule for cohesion, if not the default."""

class MaterialKeywords(TypedDict, total=False):
    friction: float
    restitution: float
    rolling_resistance: float
    surface_speed: float
    cohesion: float
    cohesion_range: float
    friction_rule: Literal["geometric_mean", "average", "min", "multiply", "max"] | None
    restitution_rule: Literal["geometric_mean", "average", "min", "multiply", "max"] | None
    cohesion_rule: Literal["geometric_mean", "average", "min", "multiply", "max"] | None

class MotorAttributes:
    @property
    def speed(self) -> float:
        """In radians / time where the joint turns, and otherwise in length / time."""
    @property
    def strength(self) -> float:
        """The most torque where the joint turns, and otherwise the most force."""

class MotorKeywords(TypedDict, total=False):
    speed: float
    strength: float

class OscillationAttributes:
    @property
    def amplitude(self) -> Vector:
        """The furthest that its origin goes from the middle, in the world's coordinates."""
    @property
    def swing(self) -> float:
        """The furthest that it turns from the middle."""
    @property
    def frequency(self) -> float:
        """In cycles / time."""
    @property
    def phase(self) -> float:
        """How far it is through a cycle, in radians. Each step moves it on."""

class OscillationKeywords(TypedDict, total=False):
    amplitude: VectorLike
    swing: float
    frequency: float
    phase: float

class PairForceAttributes:
    @property
    def cutoff(self) -> float:
        """The distance from which the force is zero."""

class SinkAttributes:
    @property
    def outside(self) -> bool:
        """Whether it removes what is outside its region, and not what touches it."""
    @outside.setter
    def outside(self, value: bool) -> None: ...
    @property
    def layers(self) -> int | None:
        """Limits it to the bodies on any of these layers."""
    @layers.setter
    def layers(self, value: int | None) -> None: ...
    @property
    def removed(self) -> int:
        """How many bodies it has removed."""

class SinkKeywords(TypedDict, total=False):
    outside: bool
    layers: int | None

class SoftBodyAttributes:
    @property
    def center_of_mass(self) -> Vector:
        """The centre of mass of its points."""
    @property
    def area(self) -> float:
        """The area inside its outline, or zero if that is open."""
    @property
    def rest_area(self) -> float:
        """That area at rest."""
    @property
    def torn(self) -> bool:
        """Whether it has lost a link or a point."""
    @property
    def user_data(self) -> int:
        """The user's number."""

class StiffnessAttributes:
    @property
    def stiffness(self) -> float:
        """Force / length, or torque / radian."""
    @property
    def damping(self) -> float:
        """Force / speed, or torque / angular velocity."""
    @property
    def frequency(self) -> float:
        """At which the two bodies alone would swing, in cycles / time."""
    @property
    def damping_ratio(self) -> float:
        """0 swings for ever, and 1 just fails to overshoot."""

class StiffnessKeywords(TypedDict, total=False):
    stiffness: float
    damping: float
    frequency: float
    damping_ratio: float

class TemplateAttributes:
    @property
    def kind(self) -> BodyKind:
        """What moves it."""
    @property
    def position(self) -> Vector:
        """Where the shape's origin lies."""
    @property
    def angle(self) -> float:
        """The turn from x towards y."""
    @property
    def velocity(self) -> Vector:
        """Of a dynamic body's centre of mass, or a kinematic one's origin."""
    @property
    def angular_velocity(self) -> float:
        """How fast it turns."""
    @property
    def density(self) -> float:
        """It decides the mass, unless that is given."""
    @property
    def mass(self) -> float | None:
        """The mass, whatever the density."""
    @property
    def inertia(self) -> float | None:
        """The moment about the centre of mass, if not that of an even solid."""
    @property
    def fluid(self) -> Fluid | None:
        """What it is a particle of."""
    @property
    def species(self) -> int:
        """Its kind for pair forces."""
    @property
    def lifetime(self) -> float | None:
        """The time after which it is removed."""
    @property
    def user_data(self) -> int:
        """A number of the user's, which the engine only carries."""
    @property
    def friction(self) -> float:
        """Coulomb's coefficient. 0.3 by default."""
    @property
    def restitution(self) -> float:
        """The share of the approach speed that a bounce returns. Above 1 it adds energy."""
    @property
    def rolling_resistance(self) -> float:
        """The torque against rolling, over normal force times radius. A pair takes the larger."""
    @property
    def surface_speed(self) -> float:
        """How fast the surface runs around the body, as a conveyor belt does, in length / time. Positive
        turns from y towards x, so that a surface that faces y carries things along x."""
    @property
    def cohesion(self) -> float:
        """The force with which it pulls on what it touches, or nearly touches. A pair takes the
        larger."""
    @property
    def cohesion_range(self) -> float:
        """The gap within which cohesion pulls, as a share of the thinner dynamic body's radius, or of a
        shape's half thickness. Above 0 and at most 0.5, and 0.1 by default."""
    @property
    def friction_rule(self) -> Literal["geometric_mean", "average", "min", "multiply", "max"] | None:
        """The rule for friction, if not the default."""
    @property
    def restitution_rule(self) -> Literal["geometric_mean", "average", "min", "multiply", "max"] | None:
        """The rule for restitution, if not the default."""
    @property
    def cohesion_rule(self) -> Literal["geometric_mean", "average", "min", "multiply", "max"] | None:
        """The rule for cohesion, if not the default."""
    @property
    def layers(self) -> int:
        """The layers that the body is on."""
    @property
    def mask(self) -> int:
        """The layers that it collides with."""
    @property
    def group(self) -> int:
        """Bodies of one group pass through each other, as the limbs of one ragdoll do. Zero is no
        group."""
    @property
    def gravity_scale(self) -> float:
        """The share of the world's gravity that the body feels."""
    @property
    def acceleration(self) -> Vector:
        """The body's own constant acceleration, in length / time²."""
    @property
    def angular_acceleration(self) -> float:
        """The body's own constant angular acceleration, in radians / time²."""
    @property
    def linear_damping(self) -> float:
        """Velocity decays as e^(-rate · time), at any time step. In 1 / time."""
    @property
    def angular_damping(self) -> float:
        """Angular velocity decays as e^(-rate · time), at any time step. In 1 / time."""
    @property
    def linear_drag(self) -> float:
        """A force of this times the speed, against the motion. In mass / time."""
    @property
    def quadratic_drag(self) -> float:
        """A force of this times the speed², against the motion. In mass / length."""
    @property
    def lock_x(self) -> bool:
        """Whether nothing can move its centre of mass along the world's x."""
    @property
    def lock_y(self) -> bool:
        """The same along y."""
    @property
    def max_speed(self) -> float | None:
        """The speed that its centre of mass is held to, in length / time."""
    @property
    def oscillation(self) -> Oscillation | None:
        """How it shakes while it is kinematic, on top of its velocity."""
    @property
    def lock_rotation(self) -> bool:
        """Whether nothing can turn the body."""
    @property
    def center_of_mass(self) -> Vector | None:
        """Where its mass is centred, in its own coordinates, if not where its shape would have that."""
    @property
    def digs(self) -> float | None:
        """After each step, it digs away the terrain within this distance of its outline."""
    @property
    def bullet(self) -> bool:
        """Whether it is swept against dynamic bodies even when a cap on the work leaves others
        unswept."""
    @property
    def sensor(self) -> bool:
        """Whether it only notices what is inside it or crosses it, and collides with nothing."""
    @property
    def can_sleep(self) -> bool:
        """Whether it may sleep. One that may not keeps its pile awake, or in a large pile what is
        near."""
    @property
    def contact_events(self) -> bool:
        """Whether the start and the end of its contacts are reported."""
    @property
    def hit_events(self) -> float | None:
        """The least approach speed at which its hits are reported, in length / time."""

class WorldAttributes:
    @property
    def gravity(self) -> Vector:
        """The acceleration of every dynamic body."""
    @gravity.setter
    def gravity(self, value: VectorLike) -> None: ...
    @property
    def substeps(self) -> int | None:
        """The fewest solver passes in a step, unless that is left to the engine."""
    @substeps.setter
    def substeps(self, value: int | None) -> None: ...
    @property
    def tolerance(self) -> float:
        """The mean overlap that lasting contacts may have, over the radius or half thickness of the
        smaller body. It covers the errors of joints too, over their size. From 0.0001 to 0.25. A quarter
        of it takes twice the substeps."""
    @tolerance.setter
    def tolerance(self, value: float) -> None: ...
    @property
    def max_substeps(self) -> int:
        """The most solver passes in a step: from `substeps` to 4,096. `Stats::shortfall` tells when a
        scene needs more."""
    @max_substeps.setter
    def max_substeps(self, value: int) -> None: ...
    @property
    def max_slices(self) -> int:
        """The most times that contacts are looked for in a step, from 1 to 4,096. `Stats::shortfall`
        tells when a scene needs more."""
    @max_slices.setter
    def max_slices(self, value: int) -> None: ...
    @property
    def fluid_compression(self) -> float:
        """The mean share by which fluid may be compressed, by its weight or its flow. From 0.001 to 0.05.
        Four times as much takes half the substeps, and makes water bouncier."""
    @fluid_compression.setter
    def fluid_compression(self, value: float) -> None: ...
    @property
    def sleeping(self) -> bool:
        """Whether supported bodies that have come to rest stop costing time."""
    @sleeping.setter
    def sleeping(self, value: bool) -> None: ...
    @property
    def walls(self) -> Material:
        """What the walls of the bounds are made of."""
    @walls.setter
    def walls(self, value: Material) -> None: ...
    @property
    def walls_friction(self) -> float:
        """Coulomb's coefficient. 0.3 by default."""
    @walls_friction.setter
    def walls_friction(self, value: float) -> None: ...
    @property
    def walls_restitution(self) -> float:
        """The share of the approach speed that a bounce returns. Above 1 it adds energy."""
    @walls_restitution.setter
    def walls_restitution(self, value: float) -> None: ...
    @property
    def walls_rolling_resistance(self) -> float:
        """The torque against rolling, over normal force times radius. A pair takes the larger."""
    @walls_rolling_resistance.setter
    def walls_rolling_resistance(self, value: float) -> None: ...
    @property
    def walls_surface_speed(self) -> float:
        """How fast the surface runs around the body, as a conveyor belt does, in length / time. Positive
        turns from y towards x, so that a surface that faces y carries things along x."""
    @walls_surface_speed.setter
    def walls_surface_speed(self, value: float) -> None: ...
    @property
    def walls_cohesion(self) -> float:
        """The force with which it pulls on what it touches, or nearly touches. A pair takes the
        larger."""
    @walls_cohesion.setter
    def walls_cohesion(self, value: float) -> None: ...
    @property
    def walls_cohesion_range(self) -> float:
        """The gap within which cohesion pulls, as a share of the thinner dynamic body's radius, or of a
        shape's half thickness. Above 0 and at most 0.5, and 0.1 by default."""
    @walls_cohesion_range.setter
    def walls_cohesion_range(self, value: float) -> None: ...
    @property
    def walls_friction_rule(self) -> Literal["geometric_mean", "average", "min", "multiply", "max"] | None:
        """The rule for friction, if not the default."""
    @walls_friction_rule.setter
    def walls_friction_rule(
        self, value: Literal["geometric_mean", "average", "min", "multiply", "max"] | None
    ) -> None: ...
    @property
    def walls_restitution_rule(self) -> Literal["geometric_mean", "average", "min", "multiply", "max"] | None:
        """The rule for restitution, if not the default."""
    @walls_restitution_rule.setter
    def walls_restitution_rule(
        self, value: Literal["geometric_mean", "average", "min", "multiply", "max"] | None
    ) -> None: ...
    @property
    def walls_cohesion_rule(self) -> Literal["geometric_mean", "average", "min", "multiply", "max"] | None:
        """The rule for cohesion, if not the default."""
    @walls_cohesion_rule.setter
    def walls_cohesion_rule(
        self, value: Literal["geometric_mean", "average", "min", "multiply", "max"] | None
    ) -> None: ...

class WorldKeywords(TypedDict, total=False):
    gravity: VectorLike
    substeps: int | None
    tolerance: float
    max_substeps: int
    max_slices: int
    fluid_compression: float
    sleeping: bool
    walls: Material
