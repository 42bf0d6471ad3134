//! The description of a soft body that is yet to be spawned.

use std::f32::consts::PI;

use glam::Vec2;

use super::SoftKind;
use super::mesh::Mesh;
use crate::bodies::{Body, BodyId, BodyKind};
use crate::error::{Error, check};
use crate::joints::{Joint, Stiffness};
use crate::shape::Shape;
use crate::surface::Filter;

/// The radius of points, in spacings. Neighbours overlap, so that a skin has no gaps.
const RADIUS: f32 = 0.6;

/// The largest radius, in spacings, at which points that are not linked start clear of each other.
const MAX_RADIUS: f32 = 0.7;

/// The length, in radii, above which the two points of a link collide.
const CLEAR: f32 = 2.4;

/// The wobble of solids and blobs, in cycles / time: that of a firm jelly, in seconds.
const FREQUENCY: f32 = 4.0;

/// The shape of a [`SoftBody`] at rest. It runs through the centres of the outermost points.
#[derive(Clone, Debug, PartialEq)]
pub enum SoftForm {
    /// A line of points.
    Rope {
        /// Where the first point is.
        from: Vec2,
        /// Where the last point is.
        to: Vec2,
        /// How many links there are.
        segments: usize,
    },
    /// A square mesh, which resists stretch but not shear.
    Cloth {
        /// The point with the least x and y.
        corner: Vec2,
        /// How many points there are along x.
        columns: usize,
        /// How many points there are along y.
        rows: usize,
        /// The distance between them.
        spacing: f32,
    },
    /// A mesh of triangles, which springs back to its shape.
    Solid {
        /// A simple polygon, convex or not, of either winding.
        outline: Vec<Vec2>,
        /// The usual distance between points.
        spacing: f32,
    },
    /// A ring of points, whose pressure keeps its area until it is torn.
    Blob {
        /// The middle of the ring.
        center: Vec2,
        /// The radius of the ring.
        radius: f32,
        /// How many points it has.
        points: usize,
    },
}

/// A soft body to [spawn](crate::World::spawn_soft_body). Its values are checked then.
///
/// It starts at rest, with density 1 and the material of a dynamic body. The shape that it is
/// given runs through the centres of its outermost points.
///
/// ```
/// # use shingle::{Settings, SoftBody, World};
/// # let mut world = World::new(Settings::default())?;
/// let rope = world.spawn_soft_body(SoftBody::rope([0.0, 5.0], [4.0, 5.0], 20).pin([0.0, 5.0]))?;
/// let blob = world.spawn_soft_body(SoftBody::blob([0.0, 2.0], 1.0, 32).friction(0.6))?;
/// assert!(world.soft_body(blob)?.outlines()[0].closed);
/// # Ok::<(), shingle::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct SoftBody {
    pub(crate) form: SoftForm,
    /// What each point is, but for its place and size. Its density and mass are the whole body's.
    pub(crate) point: Body,
    pub(crate) point_radius: Option<f32>,
    pub(crate) frequency: Option<f32>,
    pub(crate) damping_ratio: f32,
    pub(crate) max_stretch: f32,
    pub(crate) inflation: Option<f32>,
    pub(crate) tear_force: Option<f32>,
    pub(crate) pins: Vec<Vec2>,
    pub(crate) ties: Vec<(Vec2, BodyId)>,
}

/// A soft body as the parts to add to a world.
pub(crate) struct Parts {
    pub mesh: Mesh,
    pub points: Vec<Body>,
    pub links: Vec<Joint>,
    /// A point, and the body that it is tied to.
    pub ties: Vec<(usize, BodyId)>,
    pub pins: Vec<usize>,
    pub radius: f32,
    pub frequency: f32,
}

impl SoftBody {
    /// The most points in one soft body.
    pub const MAX_POINTS: usize = 1 << 20;

    /// The most pins and ties that one soft body is spawned with.
    pub const MAX_HOLDS: usize = 1 << 12;

    /// A soft body of any form, at rest, with density 1 and the material of a dynamic body.
    fn new(form: SoftForm) -> Self {
        Self {
            form,
            // Points that could turn would roll, and the skin would have no grip.
            point: Body::dynamic(Shape::point()).lock_rotation(true),
            point_radius: None,
            frequency: None,
            damping_ratio: 0.2,
            max_stretch: 1.3,
            inflation: None,
            tear_force: None,
            pins: Vec::new(),
            ties: Vec::new(),
        }
    }

    /// A line of points, with `segments` links between them.
    pub fn rope(from: impl Into<Vec2>, to: impl Into<Vec2>, segments: usize) -> Self {
        Self::new(SoftForm::Rope { from: from.into(), to: to.into(), segments })
    }

    /// A square mesh, which resists stretch but not shear. It has so many points along x and
    /// along y, `spacing` apart, from its low `corner`.
    pub fn cloth(corner: impl Into<Vec2>, [columns, rows]: [usize; 2], spacing: f32) -> Self {
        Self::new(SoftForm::Cloth { corner: corner.into(), columns, rows, spacing })
    }

    /// A mesh of triangles, which springs back to its shape. It fills a simple polygon, convex or
    /// not and of either winding, with points about `spacing` apart.
    pub fn solid(outline: impl IntoIterator<Item = impl Into<Vec2>>, spacing: f32) -> Self {
        // One point too many is enough to refuse an endless iterator.
        let outline = outline.into_iter().take(Shape::MAX_POLYGON_POINTS + 1).map(Into::into).collect();
        Self::new(SoftForm::Solid { outline, spacing })
    }

    /// A ring of so many points, whose pressure keeps its area until it is torn.
    pub fn blob(center: impl Into<Vec2>, radius: f32, points: usize) -> Self {
        Self::new(SoftForm::Blob { center: center.into(), radius, points })
    }

    /// Mass / length², over all that it covers, a blob's inside included.
    pub fn density(self, density: f32) -> Self {
        self.each_point(|point| point.density(density))
    }

    /// The mass of the whole, whatever the density.
    pub fn mass(self, mass: f32) -> Self {
        self.each_point(|point| point.mass(mass))
    }

    /// In length / time.
    pub fn velocity(self, velocity: impl Into<Vec2>) -> Self {
        self.each_point(|point| point.velocity(velocity))
    }

    /// See [`Body::friction`].
    pub fn friction(self, friction: f32) -> Self {
        self.each_point(|point| point.friction(friction))
    }

    /// Which bodies it collides with. A mask without its own layers lets it pass through itself.
    pub fn filter(self, filter: Filter) -> Self {
        self.each_point(|point| point.filter(filter))
    }

    /// A number of the user's, which the soft body and each of its points carry.
    pub fn user_data(self, user_data: u64) -> Self {
        self.each_point(|point| point.user_data(user_data))
    }

    /// Changes anything else about its points, such as their damping or lifetime. A shape or a
    /// position is ignored, and a mass is shared among them.
    pub fn each_point(self, change: impl FnOnce(Body) -> Body) -> Self {
        Self { point: change(self.point), ..self }
    }

    /// The radius of its points: 0.6 of their spacing by default, and at most 0.7.
    pub fn point_radius(self, radius: f32) -> Self {
        Self { point_radius: Some(radius), ..self }
    }

    /// How stiff it is: about the frequency at which the whole of it wobbles, in cycles / time.
    /// Solids and blobs have 4 by default. Ropes and cloth do not stretch unless given one.
    pub fn frequency(self, frequency: f32) -> Self {
        Self { frequency: Some(frequency), ..self }
    }

    /// How fast that wobble dies: 0.2 by default, and at 1 it hardly overshoots.
    pub fn damping_ratio(self, damping_ratio: f32) -> Self {
        Self { damping_ratio, ..self }
    }

    /// The most that an elastic link can be stretched to, in multiples of its length: 1.3 by default.
    pub fn max_stretch(self, max_stretch: f32) -> Self {
        Self { max_stretch, ..self }
    }

    /// The area that a blob keeps, over that of its ring. Above 1 it is taut, and below 1 slack.
    pub fn inflation(self, inflation: f32) -> Self {
        Self { inflation: Some(inflation), ..self }
    }

    /// The force above which a link tears, in mass · length / time².
    pub fn tear_force(self, force: f32) -> Self {
        Self { tear_force: Some(force), ..self }
    }

    /// Makes the point nearest to a position a fixed body.
    pub fn pin(mut self, position: impl Into<Vec2>) -> Self {
        self.pins.push(position.into());
        self
    }

    /// Ties the point nearest to a position to a body, with a hinge.
    pub fn tie(mut self, position: impl Into<Vec2>, body: BodyId) -> Self {
        self.ties.push((position.into(), body));
        self
    }

    /// Says why no world would take this soft body, if none would.
    ///
    /// # Errors
    ///
    /// If a value is out of range or does not apply to its kind, its outline is bad, or it is too large.
    pub fn validate(&self) -> Result<(), Error> {
        self.parts().map(|_| ())
    }

    pub(crate) fn kind(&self) -> SoftKind {
        match self.form {
            SoftForm::Rope { .. } => SoftKind::Rope,
            SoftForm::Cloth { .. } => SoftKind::Cloth,
            SoftForm::Solid { .. } => SoftKind::Solid,
            SoftForm::Blob { .. } => SoftKind::Blob,
        }
    }

    /// An elastic rope should stretch, and one that can tear must feel its load in its links.
    pub(crate) fn needs_tethers(&self) -> bool {
        self.kind() == SoftKind::Rope && self.frequency.is_none() && self.tear_force.is_none()
    }

    /// Its points and links, all valid.
    pub(crate) fn parts(&self) -> Result<Parts, Error> {
        self.check_options()?;
        let mesh = Mesh::of(&self.form)?;
        let radius = self.point_radius.unwrap_or(RADIUS * mesh.spacing);
        check::size("point radius", radius)?;
        check::that(
            radius <= MAX_RADIUS * mesh.spacing,
            "point radius",
            radius,
            "at most 0.7 of the spacing",
        )?;
        // Far from the origin, floats may be too coarse to tell the points apart.
        let resolution =
            mesh.points.iter().map(|point| point.abs().max_element()).fold(0.0, f32::max) * f32::EPSILON;
        check::that(
            mesh.spacing >= 8.0 * resolution,
            "spacing",
            mesh.spacing,
            "a millionth of the coordinates or more",
        )?;

        let skin_length: f32 = mesh.links[..mesh.skin].iter().map(|&link| mesh.length(link)).sum();
        let rim = if self.kind() == SoftKind::Rope { 2.0 * skin_length } else { skin_length };
        let area = mesh.area() + (rim + PI * radius) * radius;
        let mass = self.point.inertia.mass.unwrap_or(self.point.inertia.density * area);
        let point = self.point.clone().shape(Shape::ball(radius)).mass(mass / mesh.points.len() as f32);
        let mut points: Vec<Body> =
            mesh.points.iter().map(|&position| point.clone().position(position)).collect();
        points[0].validate()?;
        let pins: Vec<usize> = self.pins.iter().map(|&pin| mesh.nearest(pin)).collect();
        for &pin in &pins {
            let point = &mut points[pin];
            (point.kind, point.velocity, point.spin) = (BodyKind::Fixed, Vec2::ZERO, 0.0);
        }
        let links: Vec<Joint> = mesh.links.iter().map(|&link| self.link(&mesh, link, mass, radius)).collect();
        links.iter().try_for_each(Joint::validate)?;
        let ties = self.ties.iter().map(|&(position, body)| (mesh.nearest(position), body)).collect();
        Ok(Parts { mesh, points, links, ties, pins, radius, frequency: self.frequency.unwrap_or(FREQUENCY) })
    }

    fn link(&self, mesh: &Mesh, link: [u32; 2], mass: f32, radius: f32) -> Joint {
        let (length, kind) = (mesh.length(link), self.kind());
        let by_default = matches!(kind, SoftKind::Solid | SoftKind::Blob).then_some(FREQUENCY);
        let joint = self.frequency.or(by_default).map_or(Joint::distance(), |frequency| {
            // A bar held at one end swings at a quarter of √(stiffness / mass). A sheet is as stiff
            // as one of its links, however fine; in a line, the links give one after another.
            let in_series = match kind {
                SoftKind::Rope => mesh.skin as f32,
                SoftKind::Blob => 0.25 * mesh.skin as f32,
                SoftKind::Cloth | SoftKind::Solid => (mesh.spacing / length).min(1.0),
            };
            let stiffness = in_series * mass * (4.0 * frequency) * (4.0 * frequency);
            let damping = stiffness * self.damping_ratio / (PI * frequency);
            Joint::spring(Stiffness::constant(stiffness, damping)).max_stretch(self.max_stretch)
        });
        // Points that start well apart collide, which keeps a crushed solid from folding.
        Joint { break_force: self.tear_force, ..joint.length(length).collide(length > CLEAR * radius) }
    }

    fn check_options(&self) -> Result<(), Error> {
        check::positive("density", self.point.inertia.density)?;
        self.point.inertia.mass.map_or(Ok(()), |mass| check::positive("mass", mass))?;
        let frequency = self.frequency.unwrap_or(FREQUENCY);
        check::that((1e-9..=1e9).contains(&frequency), "frequency", frequency, "between 1e-9 and 1e9")?;
        check::non_negative("damping ratio", self.damping_ratio)?;
        let stretch = self.max_stretch;
        check::that(stretch >= 1.0 && stretch.is_finite(), "max stretch", stretch, "finite and at least 1")?;
        check::non_negative("tear force", self.tear_force.unwrap_or(0.0))?;
        let inflation = self.inflation.unwrap_or(1.0);
        check::that((0.25..=4.0).contains(&inflation), "inflation", inflation, "from 0.25 to 4")?;
        if self.inflation.is_some() && self.kind() != SoftKind::Blob {
            return Err(Error::Unsupported("only a blob has an inflation"));
        }
        if self.point.kind != BodyKind::Dynamic {
            return Err(Error::Unsupported("the points of a soft body start dynamic: pin them"));
        }
        check::count("pins and ties", self.pins.len() + self.ties.len(), Self::MAX_HOLDS)?;
        self.pins.iter().try_for_each(|&pin| check::vector("pin", pin))?;
        self.ties.iter().try_for_each(|&(tie, _)| check::vector("tie", tie))
    }
}
