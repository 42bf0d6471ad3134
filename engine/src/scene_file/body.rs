//! Bodies, to and from their keys.

use std::collections::BTreeMap;

use super::advice::{self, excerpt};
use super::assigned::Assigned;
use super::error::{Fault, Under, need};
use super::keys::{Keys, keys, unless};
use super::shape::{Parts, ShapeKeys};
use crate::bodies::Inertia;
use crate::error::check;
use crate::properties::Declared;
use crate::{Body, BodyKind, BodyRef, Fluid, Shape};

keys! {
    BodyKeys { name: String, like: String, shape: ShapeKeys, fluid: FluidKeys, enabled: bool } + Body;
    FluidKeys { spacing: f32 } + Fluid;
}

/// The named templates of a file. Their shapes are built once, and shared.
#[derive(Default)]
pub struct Templates(BTreeMap<String, (Box<BodyKeys>, Option<Shape>)>);

impl Templates {
    pub fn add(&mut self, name: String, mut keys: BodyKeys, parts: &mut Parts) -> Result<(), Fault> {
        BodyKeys { like: keys.like.take(), ..keys.take_own() }.finish("a template")?;
        let shape = keys.shape.take().map(|shape| shape.shape(parts)).transpose().under("shape")?;
        let stand_in = keys.fluid.is_none().then(|| Shape::ball(1.0));
        let probe = Body { shape: Shape::ball(1.0), ..keys.clone().body(shape.clone().or(stand_in))? };
        // What uses it may yet make it kinematic, or dynamic.
        Body { kind: BodyKind::Dynamic, ..probe }.validate()?;
        self.0.insert(name, (keys.into(), shape));
        Ok(())
    }

    /// A valid body. `fallback` is its shape if it is given none.
    pub fn body(
        &self,
        mut keys: BodyKeys,
        fallback: Option<Shape>,
        parts: &mut Parts,
    ) -> Result<Body, Fault> {
        keys.take_own().finish("a body that is copied")?;
        let mut shape = keys.shape.take().map(|shape| shape.shape(parts)).transpose().under("shape")?;
        if let Some(name) = &keys.like {
            let unknown = || {
                let guess = advice::for_name(name, self.0.keys().map(String::as_str));
                Fault::at_key("like", format!("there is no [template.{}]{guess}", excerpt(name)))
            };
            let (template, shared) = self.0.get(name).ok_or_else(unknown)?;
            // A density of its own overrides the template's mass.
            let drops_mass = keys.assigned.has("density") && !keys.assigned.has("mass");
            (keys, shape) = (keys.or(template), shape.or_else(|| shared.clone()));
            if drops_mass {
                keys.assigned.remove("mass");
            }
        }
        let shape = shape.or(fallback.filter(|_| keys.fluid.is_none()));
        let body = keys.body(shape)?;
        body.validate()?;
        Ok(body)
    }
}

impl BodyKeys {
    /// Takes out the keys that only a single body can have.
    pub fn take_own(&mut self) -> Self {
        Self { name: self.name.take(), enabled: self.enabled.take(), ..Self::default() }
    }

    fn body(mut self, shape: Option<Shape>) -> Result<Body, Fault> {
        let kind = self.assigned.take("kind").unwrap_or_default();
        let mut body = match &self.fluid {
            Some(fluid) => Body { kind, ..fluid.particle(shape).under("fluid")? },
            None => Body::new(kind, need(shape, "shape")?),
        };
        body.inertia.mass.take_if(|_| self.assigned.has("density"));
        body.implied.mass &= !self.assigned.has("mass");
        self.assigned.apply(&mut body, "a body").map(|()| body)
    }

    /// The keys in which a body differs from the default of its kind.
    pub fn of(body: &Body) -> Self {
        let spacing = 2.0 * body.shape.as_ball().unwrap_or(0.0);
        let plain = body.fluid.map_or(Body::new(body.kind, Shape::point()), |fluid| fluid.particle(spacing));
        let mut assigned = Assigned::between(&plain, body);
        if body.inertia.mass.is_some() {
            assigned.remove("density");
        } else if body.fluid.is_some() {
            assigned.set("density", &body.inertia.density);
        }
        if body.kind != BodyKind::Dynamic {
            assigned.set("kind", &body.kind);
        }
        let (shape, fluid) = (Some(ShapeKeys::of_shape(&body.shape)), body.fluid.map(FluidKeys::of));
        Self { shape, fluid, assigned, ..Self::default() }
    }

    /// A world keeps only inverses, so this looks for the plainest numbers that give them.
    pub fn of_spawned(spawned: BodyRef) -> Self {
        let mut body = spawned.to_body();
        let Inertia { mass, moment, .. } = body.inertia;
        let inverses = |inertia: &Inertia| inertia.inverses(&body.shape, body.kind).unwrap_or([f32::NAN; 2]);
        let (area, even) = (body.shape.area(), Inertia { density: 1.0, mass: None, moment: None });
        let by_density = [Inertia { density: rounded(spawned.mass() / area, 5), ..even }];
        let by_mass = (5..=8).map(|digits| Inertia { mass: mass.map(|mass| rounded(mass, digits)), ..even });
        let mut plain = [even].into_iter().chain(by_density).filter(|_| body.fluid.is_none()).chain(by_mass);
        let exact = plain.find(|inertia| inverses(inertia)[0] == spawned.table.inverse_mass[spawned.row]);
        let inertia = exact.unwrap_or(Inertia { mass, ..even });
        let moment = match inverses(&inertia)[1] {
            // The shape would give one that is out of range, so even a locked body needs its own.
            implied if implied.is_nan() => moment.or(Some(1.0)),
            implied => moment.filter(|moment| (moment * implied - 1.0).abs() > 1e-6),
        };
        body.inertia = Inertia { moment, ..inertia };
        Self { enabled: unless(spawned.is_enabled(), true), ..Self::of(&body) }
    }
}

/// To so many significant digits.
fn rounded(value: f32, digits: usize) -> f32 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

impl FluidKeys {
    fn particle(&self, shape: Option<Shape>) -> Result<Body, Fault> {
        let mut fluid = Fluid::WATER;
        self.assigned.apply(&mut fluid, "a fluid")?;
        fluid.check()?;
        let spacing = match (self.spacing, shape.map(|shape| shape.as_ball())) {
            (Some(_), Some(_)) => {
                return Err(Fault::at_key("spacing", "give a spacing or a shape, but not both"));
            }
            (_, Some(None)) => return Err(Fault::new("a particle of fluid must be a ball")),
            (spacing, radius) => need(spacing.or(radius.flatten().map(|radius| 2.0 * radius)), "spacing")?,
        };
        // A ball's radius has been checked, and twice that may be past the range.
        self.spacing.map_or(Ok(()), |spacing| check::size("spacing", spacing))?;
        Ok(fluid.particle(spacing))
    }

    fn of(fluid: Fluid) -> Self {
        Self { spacing: None, assigned: Assigned::between(&Fluid::WATER, &fluid) }
    }
}
