//! The description of a joint.

use glam::Vec2;

use crate::error::{Error, check};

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

/// How hard a spring pulls.
///
/// A step takes the substeps that its springs need. One that would need more than
/// [`max_substeps`](crate::Settings::max_substeps) is softened to that, and the step reports a shortfall.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Stiffness {
    /// Hooke's law.
    Constant {
        /// Force / length, or torque / radian.
        stiffness: f32,
        /// Force / speed, or torque / angular velocity.
        damping: f32,
    },
    /// Whatever makes the two bodies alone swing at a frequency.
    Frequency {
        /// In cycles / time.
        frequency: f32,
        /// 0 swings for ever, and 1 just fails to overshoot.
        damping_ratio: f32,
    },
}

impl Stiffness {
    /// See [`Constant`](Self::Constant).
    pub const fn constant(stiffness: f32, damping: f32) -> Self {
        Self::Constant { stiffness, damping }
    }

    /// See [`Frequency`](Self::Frequency).
    pub const fn frequency(frequency: f32, damping_ratio: f32) -> Self {
        Self::Frequency { frequency, damping_ratio }
    }

    /// Stiffness and damping, and whether they are for each unit of mass.
    pub(crate) fn coefficients(self) -> (f32, f32, bool) {
        match self {
            Self::Constant { stiffness, damping } => (stiffness, damping, false),
            Self::Frequency { frequency, damping_ratio } => {
                let rate = std::f32::consts::TAU * frequency.min(1e15);
                (rate * rate, 2.0 * rate * damping_ratio.min(1e15), true)
            }
        }
    }

    fn validate(self) -> Result<(), Error> {
        match self {
            Self::Constant { stiffness, damping } => {
                check::non_negative("stiffness", stiffness).and(check::non_negative("damping", damping))
            }
            Self::Frequency { frequency, damping_ratio } => check::non_negative("frequency", frequency)
                .and(check::non_negative("damping ratio", damping_ratio)),
        }
    }
}

/// Drives a joint at a speed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motor {
    /// In radians / time or, for a prismatic joint, length / time.
    pub speed: f32,
    /// The most torque or, for a prismatic joint, force.
    pub strength: f32,
}

impl Motor {
    /// Drives at `speed`, with at most this `strength`.
    pub const fn new(speed: f32, strength: f32) -> Self {
        Self { speed, strength }
    }
}

/// A joint or a spring, to [join](crate::World::join) two bodies or [pin](crate::World::pin) one.
///
/// Angles, travel and speeds are those of the first body against the second. Read the fields, and
/// change them directly or with the builders. One that does not apply to the kind is an error.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Joint {
    /// What it holds.
    pub kind: JointKind,
    /// Where it holds each body.
    pub anchors: [Anchor; 2],
    /// The length of a spring at rest, a distance joint or a rope. If `None`, as it is when made.
    pub length: Option<f32>,
    /// The angle between the bodies that counts as zero, for a revolute, prismatic, weld or wheel joint.
    /// If `None`, as it is when made.
    pub reference_angle: Option<f32>,
    /// The direction of a prismatic or wheel joint's travel, in the second body's coordinates.
    pub axis: Vec2,
    /// A spring's or a grab's pull, a wheel's suspension, or what returns a revolute or prismatic
    /// joint to zero.
    pub stiffness: Option<Stiffness>,
    /// Whether a spring goes slack below its length, as a bungee does.
    pub pull_only: bool,
    /// The most that a spring can be stretched to, in multiples of its length.
    pub max_stretch: Option<f32>,
    /// The least and the most angle of a revolute joint, within ±π, or travel of a prismatic or
    /// wheel joint.
    pub limits: Option<[f32; 2]>,
    /// What turns a revolute or wheel joint, or slides a prismatic one.
    pub motor: Option<Motor>,
    /// The most force of a grab.
    pub max_force: Option<f32>,
    /// Whether the two bodies collide. By default they do for springs and ropes only.
    pub collide: bool,
    /// The force above which the joint breaks, as a mean over about one step. It passes on no more.
    pub break_force: Option<f32>,
    /// The torque above which the joint breaks, likewise.
    pub break_torque: Option<f32>,
    /// The impulse of a blow that breaks the joint, whatever the length of a step. A steady force counts
    /// with what it gives in one step.
    pub break_impulse: Option<f32>,
}

impl Joint {
    /// A joint of any kind between the bodies' origins, with no option set.
    pub const fn new(kind: JointKind) -> Self {
        Self {
            kind,
            anchors: [Anchor::Local(Vec2::ZERO); 2],
            length: None,
            reference_angle: None,
            axis: Vec2::X,
            stiffness: None,
            pull_only: false,
            max_stretch: None,
            limits: None,
            motor: None,
            max_force: None,
            collide: matches!(kind, JointKind::Spring | JointKind::Rope),
            break_force: None,
            break_torque: None,
            break_impulse: None,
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

    /// With a [`length`](field@Self::length).
    pub const fn length(self, length: f32) -> Self {
        Self { length: Some(length), ..self }
    }

    /// With a [`stiffness`](field@Self::stiffness).
    pub const fn stiffness(self, stiffness: Stiffness) -> Self {
        Self { stiffness: Some(stiffness), ..self }
    }

    /// With or without [`pull_only`](field@Self::pull_only).
    pub const fn pull_only(self, pull_only: bool) -> Self {
        Self { pull_only, ..self }
    }

    /// With a [`max_stretch`](field@Self::max_stretch).
    pub const fn max_stretch(self, factor: f32) -> Self {
        Self { max_stretch: Some(factor), ..self }
    }

    /// With [`limits`](field@Self::limits).
    pub const fn limits(self, lower: f32, upper: f32) -> Self {
        Self { limits: Some([lower, upper]), ..self }
    }

    /// With a [`Motor`].
    pub const fn motor(self, speed: f32, strength: f32) -> Self {
        Self { motor: Some(Motor::new(speed, strength)), ..self }
    }

    /// With or without [`collide`](field@Self::collide).
    pub const fn collide(self, collide: bool) -> Self {
        Self { collide, ..self }
    }

    /// With a [`break_force`](field@Self::break_force).
    pub const fn break_force(self, force: f32) -> Self {
        Self { break_force: Some(force), ..self }
    }

    /// With a [`break_torque`](field@Self::break_torque).
    pub const fn break_torque(self, torque: f32) -> Self {
        Self { break_torque: Some(torque), ..self }
    }

    /// With a [`break_impulse`](field@Self::break_impulse).
    pub const fn break_impulse(self, impulse: f32) -> Self {
        Self { break_impulse: Some(impulse), ..self }
    }

    /// Says why a world would refuse this joint, if it would.
    ///
    /// # Errors
    ///
    /// If a value is out of range, or an option does not apply to its kind.
    pub fn validate(&self) -> Result<(), Error> {
        self.check_options()?;
        let given =
            |field, value: Option<f32>| value.map_or(Ok(()), |value| check::non_negative(field, value));
        self.anchors.iter().try_for_each(|anchor| check::vector("anchor", anchor.point()))?;
        given("length", self.length)?;
        given("motor strength", self.motor.map(|motor| motor.strength))?;
        given("max force", self.max_force)?;
        given("break force", self.break_force)?;
        given("break torque", self.break_torque)?;
        given("break impulse", self.break_impulse)?;
        check::finite("reference angle", self.reference_angle.unwrap_or(0.0))?;
        check::finite("motor speed", self.motor.map_or(0.0, |motor| motor.speed))?;
        check::positive("the length of the axis", self.axis.length())?;
        self.stiffness.map_or(Ok(()), Stiffness::validate)?;
        let stretch = self.max_stretch.unwrap_or(1.0);
        check::that(stretch >= 1.0 && stretch.is_finite(), "max stretch", stretch, "finite and at least 1")?;
        let [lower, upper] = self.limits.unwrap_or_default();
        for limit in [lower, upper] {
            check::finite("limit", limit)?;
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

    fn check_options(&self) -> Result<(), Error> {
        use JointKind::*;
        let (is, sprung) = (|kinds: &[JointKind]| kinds.contains(&self.kind), self.stiffness.is_some());
        let faults = [
            (
                self.length.is_some() && !self.kind.is_link(),
                "only springs, ropes and distance joints have a length",
            ),
            (sprung && is(&[Distance, Rope, Weld]), "a rope, distance or weld joint has no stiffness"),
            (!sprung && is(&[Spring, Grab]), "a spring or a grab needs a stiffness"),
            (self.axis != Vec2::X && !self.kind.has_axis(), "only prismatic and wheel joints have an axis"),
            (
                self.reference_angle.is_some() && !self.kind.has_angle(),
                "only revolute, prismatic, weld and wheel joints have a reference angle",
            ),
            (self.pull_only && !is(&[Spring]), "only a spring can be pull-only"),
            (self.max_stretch.is_some() && !is(&[Spring]), "only a spring has a max stretch"),
            (
                self.limits.is_some() && !is(&[Revolute, Prismatic, Wheel]),
                "only revolute, prismatic and wheel joints have limits",
            ),
            (
                self.motor.is_some() && !is(&[Revolute, Prismatic, Wheel]),
                "only revolute, prismatic and wheel joints have motors",
            ),
            (self.max_force.is_some() != is(&[Grab]), "a grab, and only a grab, has a max force"),
            (
                self.break_torque.is_some() && self.kind.is_link(),
                "a spring, rope or distance joint carries no torque",
            ),
        ];
        faults.into_iter().find(|fault| fault.0).map_or(Ok(()), |fault| Err(Error::Unsupported(fault.1)))
    }
}
