//! The description of a joint.

use glam::Vec2;

use self::JointKind::*;
use super::{Motor, Stiffness};
use crate::error::{Error, check};
use crate::properties::{Declared, properties, words};

/// What a joint holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JointKind {
    /// See [`Joint::spring`].
    Spring,
    /// See [`Joint::distance`].
    Distance,
    /// See [`Joint::rope`].
    Rope,
    /// See [`Joint::revolute`].
    Revolute,
    /// See [`Joint::prismatic`].
    Prismatic,
    /// See [`Joint::weld`].
    Weld,
    /// See [`Joint::wheel`].
    Wheel,
    /// See [`Joint::grab`].
    Grab,
}

words! {
    JointKind {
        "spring" => Spring, "distance" => Distance, "rope" => Rope, "revolute" => Revolute,
        "prismatic" => Prismatic, "weld" => Weld, "wheel" => Wheel, "grab" => Grab,
    }
}

impl JointKind {
    /// Whether it acts only along the line between its anchors.
    pub const fn is_link(self) -> bool {
        matches!(self, Self::Spring | Self::Distance | Self::Rope)
    }

    /// Whether it has an [axis](field@Joint::axis).
    pub const fn has_axis(self) -> bool {
        matches!(self, Self::Prismatic | Self::Wheel)
    }

    /// Whether it has a [reference angle](Joint::reference_angle).
    pub(crate) const fn has_angle(self) -> bool {
        matches!(self, Self::Revolute | Self::Prismatic | Self::Weld | Self::Wheel)
    }
}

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
        /// The length of a spring at rest, a distance joint or a rope. Unless it is given, as it is when made.
        #[on(Spring | Distance | Rope)]
        pub length: f32, NON_NEGATIVE, LENGTH => length;
        /// The angle between the bodies that counts as zero, for a revolute, prismatic, weld or wheel joint.
        /// Unless it is given, as it is when made.
        #[on(Revolute | Prismatic | Weld | Wheel)]
        pub reference_angle: f32, FINITE, ANGLE;
        /// The direction of a prismatic or wheel joint's travel, in the second body's coordinates.
        #[on(Prismatic | Wheel)]
        pub axis: Vec2 = Vec2::X;
        /// A spring's or a grab's pull, a wheel's suspension, or what returns a revolute or prismatic
        /// joint to zero.
        #[on(Spring | Grab | Wheel | Revolute | Prismatic)]
        pub stiffness: Stiffness => stiffness;
        /// Whether a spring goes slack below its length, as a bungee does.
        #[on(Spring)]
        pub pull_only: bool = false => pull_only;
        /// The most that a spring can be stretched to, in multiples of its length.
        #[on(Spring)]
        pub max_stretch: f32, range(1.0, f32::MAX, "finite and at least 1"), NUMBER => max_stretch;
        /// The least and the most angle of a revolute joint, within ±π, or travel of a prismatic or
        /// wheel joint.
        #[on(Revolute | Prismatic | Wheel)]
        pub limits: [f32; 2], FINITE, COORDINATE;
        /// What turns a revolute or wheel joint, or slides a prismatic one.
        #[on(Revolute | Prismatic | Wheel)]
        pub motor: Motor;
        /// The most force of a grab.
        #[on(Grab)]
        pub max_force: f32, NON_NEGATIVE, FORCE;
        /// Whether the two bodies collide. By default they do for springs and ropes only.
        pub collide: bool = false => collide;
        /// The force above which the joint breaks, as a mean over about one step. It passes on no more.
        pub break_force: f32, NON_NEGATIVE, FORCE => break_force;
        /// The torque above which the joint breaks, likewise. One that acts along a line has none.
        #[on(Revolute | Prismatic | Weld | Wheel | Grab)]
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
            collide: matches!(kind, Spring | Rope),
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

    /// Makes two bodies one, about a point of the world.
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
    #[doc(alias("mouse_joint", "b2CreateMotorJoint"))]
    pub fn grab(point: impl Into<Vec2>, max_force: f32) -> Self {
        let soft = Self::new(JointKind::Grab).at(point.into()).stiffness(Stiffness::frequency(5.0, 1.0));
        Self { max_force: Some(max_force), ..soft }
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

    /// Says why a world would refuse this joint, if it would.
    ///
    /// # Errors
    ///
    /// If a value is out of range, or an option does not apply to its kind.
    pub fn validate(&self) -> Result<(), Error> {
        self.check()?;
        let lacks = match self.kind {
            Spring | Grab if self.stiffness.is_none() => Some("a spring or a grab needs a stiffness"),
            Grab if self.max_force.is_none() => Some("a grab needs a `max_force`"),
            _ => None,
        };
        lacks.map_or(Ok(()), |text| Err(Error::Unsupported(text)))?;
        self.anchors.iter().try_for_each(|anchor| check::vector("anchor", anchor.point()))?;
        check::positive("the length of the axis", self.axis.length())?;
        let [lower, upper] = self.limits.unwrap_or_default();
        for limit in [lower, upper] {
            let in_range = self.kind != JointKind::Revolute || limit.abs() <= std::f32::consts::PI;
            check::that(in_range, "a revolute joint's limit", limit, "within ±π")?;
        }
        check::that(lower <= upper, "the lower limit", lower, "at most the upper")
    }

    pub(crate) fn can_break(&self) -> bool {
        self.break_force.or(self.break_torque).or(self.break_impulse).is_some()
    }

    /// The least and the most of its length, angle or travel. Either may be infinite.
    pub(crate) fn range(&self) -> [f32; 2] {
        let length = self.length.unwrap_or(0.0);
        match (self.kind, self.max_stretch) {
            (JointKind::Distance, _) => [length; 2],
            (JointKind::Rope, _) => [f32::NEG_INFINITY, length],
            (_, Some(factor)) => [f32::NEG_INFINITY, factor * length],
            _ => self.limits.unwrap_or([f32::NEG_INFINITY, f32::INFINITY]),
        }
    }
}
