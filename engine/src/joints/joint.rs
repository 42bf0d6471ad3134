//! The description of a joint.

use glam::Vec2;

use super::JointKind::{self, *};
use super::{Motor, Stiffness};
use crate::error::{Error, check};
use crate::properties::{Declared, properties};

/// Where a joint holds a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Anchor {
    /// A point in the body's own coordinates. For a pinned joint's second anchor, in the world's.
    Local(Vec2),
    /// The point of the body that is at this point of the world when the joint is made.
    World(Vec2),
}

impl Anchor {
    /// The point, in whichever coordinates.
    pub const fn point(self) -> Vec2 {
        let (Self::Local(point) | Self::World(point)) = self;
        point
    }
}

properties! {
    /// A joint or a spring, to [join](crate::World::join) two bodies or [pin](crate::World::pin) one.
    ///
    /// Angles, travel and speeds are those of the first body against the second. Read the fields, and
    /// change them directly or with the builders. One that does not apply to the kind is an error.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    #[must_use]
    pub struct Joint {
        /// What it holds.
        pub kind: JointKind = Spring;
        /// The length of a spring at rest, of a rod, or of any rope. Unless it is given, as it is when made.
        /// A winch changes its own.
        #[on(Spring | Distance | Rope | Pulley | Winch)]
        pub length: f32, NON_NEGATIVE, LENGTH => length;
        /// The angle between the bodies that counts as zero, for a joint that holds or reports one.
        /// Unless it is given, as it is when made.
        #[on(Revolute | Prismatic | Weld | Wheel | Friction)]
        pub reference_angle: f32, FINITE, ANGLE;
        /// The direction of travel of a prismatic joint, a wheel or a rack, in the second body's coordinates.
        #[on(Prismatic | Wheel | Rack)]
        pub axis: Vec2 = Vec2::X;
        /// A spring's or a grab's pull, a wheel's suspension, or what returns a revolute or prismatic
        /// joint to zero. It lets the anchors of a weld part.
        #[on(Spring | Grab | Wheel | Revolute | Prismatic | Weld)]
        pub stiffness: Stiffness => stiffness;
        /// It lets a weld bend, or turns a friction joint back to zero.
        #[on(Weld | Friction)]
        pub angular_stiffness: Stiffness => angular_stiffness;
        /// Whether a spring or a winch goes slack below its length. A winch that does not is a ram.
        #[on(Spring | Winch)]
        pub pull_only: bool = false => pull_only;
        /// The most that a spring can be stretched to, in multiples of its length.
        #[on(Spring)]
        pub max_stretch: f32, range(1.0, f32::MAX, "finite and at least 1"), NUMBER => max_stretch;
        /// The least and the most angle of a revolute or friction joint, within ±π, travel of a prismatic or wheel joint, or
        /// length of a spring, a winch or a distance joint. That is then free between them.
        #[on(Revolute | Prismatic | Wheel | Spring | Distance | Winch | Friction)]
        pub limits: [f32; 2], FINITE, COORDINATE;
        /// What turns a revolute, wheel or friction joint, slides a prismatic one, or pays out a winch.
        #[on(Revolute | Prismatic | Wheel | Winch | Friction)]
        pub motor: Motor;
        /// The angle, travel or length that the motor makes for and holds, at no more than its speed.
        #[on(Revolute | Prismatic | Wheel | Winch)]
        pub target: f32, FINITE, COORDINATE;
        /// The most force of a grab or a friction joint.
        #[on(Grab | Friction)]
        pub max_force: f32, NON_NEGATIVE, FORCE;
        /// At which a friction joint carries its first anchor, in the second body's coordinates.
        #[on(Friction)]
        pub velocity: Vec2 = Vec2::ZERO, FINITE, SPEED;
        /// The turns of a gear's first wheel for each of its second, the radius of a rack's pinion, or how many
        /// times a pulley's second strand counts.
        #[on(Gear | Rack | Pulley)]
        pub ratio: f32 = 1.0, BOUNDED, NUMBER;
        /// The size of a tooth, with which a gear or a rack lets its first body run ahead but never fall back.
        /// A negative one holds the other way.
        #[on(Gear | Rack)]
        pub ratchet: f32, FINITE, COORDINATE => ratchet;
        /// The point of the world that the first body hangs from.
        #[on(Pulley)]
        pub first_pulley: Vec2 = Vec2::ZERO, FINITE, LENGTH;
        /// The same for the second.
        #[on(Pulley)]
        pub second_pulley: Vec2 = Vec2::ZERO, FINITE, LENGTH;
        /// Whether the two bodies collide. By default they do if it is a spring, a friction joint or any rope.
        pub collide: bool = false => collide;
        /// The force above which the joint breaks, as a mean over about one step. It passes on no more.
        pub break_force: f32, NON_NEGATIVE, FORCE => break_force;
        /// The torque above which the joint breaks, likewise. One that acts along a line has none.
        #[on(Revolute | Prismatic | Weld | Wheel | Grab | Gear | Rack | Friction)]
        pub break_torque: f32, NON_NEGATIVE, TORQUE => break_torque;
        /// The impulse of a blow that breaks the joint, whatever the length of a step. A steady force counts
        /// with what it gives in one step.
        pub break_impulse: f32, NON_NEGATIVE, powers(1, 1, -1) => break_impulse;
    }
    others {
        /// Where it holds each body.
        pub anchors: [Anchor; 2],
    }
}

impl Joint {
    /// A joint of any kind between the bodies' origins, with no option set.
    pub const fn new(kind: JointKind) -> Self {
        Self {
            kind,
            collide: matches!(kind, Spring | Rope | Pulley | Winch | Friction),
            pull_only: matches!(kind, Winch),
            ..Self::with_defaults([Anchor::Local(Vec2::ZERO); 2])
        }
    }

    /// Pulls and pushes its anchors towards its [length](Self::length()).
    #[doc(alias = "SpringJointBuilder")]
    pub const fn spring(stiffness: Stiffness) -> Self {
        Self::new(JointKind::Spring).stiffness(stiffness)
    }

    /// Keeps its anchors at its [length](Self::length()), as a rod does.
    #[doc(alias = "b2CreateDistanceJoint")]
    pub const fn distance() -> Self {
        Self::new(JointKind::Distance)
    }

    /// Keeps its anchors no further apart than its [length](Self::length()).
    #[doc(alias = "RopeJointBuilder")]
    pub const fn rope() -> Self {
        Self::new(JointKind::Rope)
    }

    /// A hinge at a point of the world.
    #[doc(alias("hinge", "b2CreateRevoluteJoint", "RevoluteJointBuilder"))]
    pub fn revolute(pivot: impl Into<Vec2>) -> Self {
        Self::new(JointKind::Revolute).at(pivot.into())
    }

    /// A slider through a point of the world. The first body travels along `axis`, and cannot turn.
    #[doc(alias("slider", "b2CreatePrismaticJoint", "PrismaticJointBuilder"))]
    pub fn prismatic(point: impl Into<Vec2>, axis: impl Into<Vec2>) -> Self {
        Self { axis: axis.into(), ..Self::new(JointKind::Prismatic).at(point.into()) }
    }

    /// Makes two bodies one, about a point of the world. It gives if it has a [stiffness](Self::stiffness()) or an
    /// [angular one](Self::angular_stiffness()).
    #[doc(alias("b2CreateWeldJoint", "FixedJointBuilder"))]
    pub fn weld(point: impl Into<Vec2>) -> Self {
        Self::new(JointKind::Weld).at(point.into())
    }

    /// The first body turns freely about a hub, which travels along `axis` on a suspension.
    #[doc(alias = "b2CreateWheelJoint")]
    pub fn wheel(hub: impl Into<Vec2>, axis: impl Into<Vec2>, suspension: Stiffness) -> Self {
        Self { axis: axis.into(), ..Self::new(JointKind::Wheel).at(hub.into()).stiffness(suspension) }
    }

    /// Takes hold at a point of the world, for dragging. Pin it, and move its second anchor.
    /// It pulls at 5 cycles / time unless given another [stiffness](Self::stiffness()).
    #[doc(alias = "mouse_joint")]
    pub fn grab(point: impl Into<Vec2>, max_force: f32) -> Self {
        let soft = Self::new(JointKind::Grab).at(point.into()).stiffness(Stiffness::frequency(5.0, 1.0));
        Self { max_force: Some(max_force), ..soft }
    }

    /// Meshes two wheels whose hubs are at their anchors: the first turns `ratio` times for each turn of the second, the
    /// other way. A negative ratio is a belt. Other joints must hold the hubs, and may carry them about.
    #[doc(alias = "GearJoint")]
    pub const fn gear(ratio: f32) -> Self {
        Self { ratio, ..Self::new(Gear) }
    }

    /// Makes the first body, a pinion of this `radius` with its hub at a point of the world, roll along an `axis`
    /// of the second. A positive radius has the rack on the right of the axis, so below one along x.
    pub fn rack(hub: impl Into<Vec2>, axis: impl Into<Vec2>, radius: f32) -> Self {
        Self { axis: axis.into(), ratio: radius, ..Self::new(Rack).at(hub.into()) }
    }

    /// Hangs each body from a point of the world, on one rope. The first strand and `ratio` times the second
    /// stay within its [length](Self::length()), and go slack below that.
    pub fn pulley(first: impl Into<Vec2>, second: impl Into<Vec2>, ratio: f32) -> Self {
        Self { first_pulley: first.into(), second_pulley: second.into(), ratio, ..Self::new(Pulley) }
    }

    /// A rope that pays out at `speed`, and so reels in at a negative one. It slips under more than its `strength`,
    /// until it has run out to its [limit](Self::limits()).
    #[doc(alias("ram", "piston"))]
    pub const fn winch(speed: f32, strength: f32) -> Self {
        Self::new(Winch).motor(speed, strength)
    }

    /// Brakes the first body against the second, at a point of the world, and holds no place. With a
    /// [velocity](Self::velocity()) or the speed of its [motor](Self::motor()), it drives the body instead.
    #[doc(alias("motor_joint", "b2CreateMotorJoint", "SimpleMotor"))]
    pub fn friction(point: impl Into<Vec2>, max_force: f32, max_torque: f32) -> Self {
        Self { max_force: Some(max_force), ..Self::new(Friction).at(point.into()).motor(0.0, max_torque) }
    }

    const fn at(self, point: Vec2) -> Self {
        Self { anchors: [Anchor::World(point); 2], ..self }
    }

    /// With anchors in each body's own coordinates. A pinned joint's second is in the world's.
    pub fn anchors(self, first: impl Into<Vec2>, second: impl Into<Vec2>) -> Self {
        Self { anchors: [first.into(), second.into()].map(Anchor::Local), ..self }
    }

    /// With anchors at these points of the world.
    pub fn world_anchors(self, first: impl Into<Vec2>, second: impl Into<Vec2>) -> Self {
        Self { anchors: [first.into(), second.into()].map(Anchor::World), ..self }
    }

    /// With [`limits`](field@Self::limits).
    pub const fn limits(self, lower: f32, upper: f32) -> Self {
        Self { limits: Some([lower, upper]), ..self }
    }

    /// With a [`Motor`].
    pub const fn motor(self, speed: f32, strength: f32) -> Self {
        Self { motor: Some(Motor::new(speed, strength)), ..self }
    }

    /// With a motor that makes for a [`target`](Self::target) and holds it, at up to this speed and strength.
    #[doc(alias("motor_position", "targetAngle"))]
    pub const fn servo(self, target: f32, speed: f32, strength: f32) -> Self {
        Self { target: Some(target), ..self.motor(speed, strength) }
    }

    /// With a [`velocity`](field@Self::velocity).
    pub fn velocity(self, velocity: impl Into<Vec2>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// Says why a world would refuse this joint, if it would.
    ///
    /// # Errors
    ///
    /// If a value is out of range, or an option does not apply to its kind.
    pub fn validate(&self) -> Result<(), Error> {
        self.check()?;
        let lacks = match self.kind {
            Spring | Grab if self.stiffness.is_none() => Some("a spring or a grab needs a stiffness"),
            Grab | Friction if self.max_force.is_none() => {
                Some("a grab or a friction joint needs a `max_force`")
            }
            Winch if self.motor.is_none() => Some("a winch needs a `motor`"),
            _ if self.target.is_some() && self.motor.is_none() => Some("a `target` needs a `motor`"),
            _ => None,
        };
        lacks.map_or(Ok(()), |text| Err(Error::Unsupported(text)))?;
        self.anchors.iter().try_for_each(|anchor| check::vector("anchor", anchor.point()))?;
        check::positive("the length of the axis", self.axis.length())?;
        let [lower, upper] = self.limits.unwrap_or_default();
        for limit in [lower, upper] {
            let in_range = !matches!(self.kind, Revolute | Friction) || limit.abs() <= std::f32::consts::PI;
            check::that(in_range, "a revolute joint's limit", limit, "within ±π")?;
        }
        check::that(
            lower >= 0.0 || !self.kind.is_link(),
            "the lower limit",
            lower,
            "a length, so not negative",
        )?;
        let longest =
            self.max_stretch.zip(self.length).map_or(f32::INFINITY, |(factor, length)| factor * length);
        check::that(lower <= longest, "the lower limit", lower, "within `max_stretch`")?;
        check::that(self.kind != Pulley || self.ratio > 0.0, "ratio", self.ratio, "positive for a pulley")?;
        self.ratchet.map_or(Ok(()), |tooth| check::size("the size of a ratchet's tooth", tooth.abs()))?;
        check::that(lower <= upper, "the lower limit", lower, "at most the upper")
    }

    /// Whether a motor keeps it moving, or tries to. A servo comes to rest.
    pub(crate) fn is_running(&self) -> bool {
        self.velocity != Vec2::ZERO
            || self.target.is_none() && self.motor.is_some_and(|motor| motor.speed != 0.0)
    }

    pub(crate) fn can_break(&self) -> bool {
        self.break_force.or(self.break_torque).or(self.break_impulse).is_some()
    }

    /// What returns its length, angle or travel to rest. That of a weld or a friction joint is its angle.
    pub(crate) fn spring_of_coordinate(&self) -> Option<Stiffness> {
        if matches!(self.kind, Weld | Friction) { self.angular_stiffness } else { self.stiffness }
    }

    /// The least and the most of its length, angle, travel or slip. Either may be infinite.
    pub(crate) fn range(&self) -> [f32; 2] {
        let (length, endless) = (self.length.unwrap_or(0.0), f32::INFINITY);
        let [least, most] = self.limits.unwrap_or([-endless, endless]);
        match (self.kind, self.max_stretch.or(self.ratchet)) {
            (Distance, _) => self.limits.unwrap_or([length; 2]),
            (Rope | Pulley, _) => [-endless, length],
            (Winch, _) if self.pull_only => [-endless, most],
            (Gear | Rack, None) => [0.0; 2],
            (Gear | Rack, Some(tooth)) => {
                if tooth > 0.0 {
                    [0.0, endless]
                } else {
                    [-endless, 0.0]
                }
            }
            (_, Some(stretch)) => [least, most.min(stretch * length)],
            _ => [least, most],
        }
    }
}
