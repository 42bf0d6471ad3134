//! Bodies, to and from their keys.

use std::collections::BTreeMap;

use glam::Vec2;

use super::advice::{self, excerpt};
use super::error::{Fault, Under, need};
use super::keys::{Keys, Pair, keys, set, unless, words};
use super::shape::{Parts, ShapeKeys};
use crate::bodies::Inertia;
use crate::error::check;
use crate::{Body, BodyKind, BodyRef, Combine, Fluid, Material, Shape};

words! { Kind for BodyKind { Dynamic = "dynamic", Kinematic = "kinematic", Fixed = "fixed" } }
words! {
    Rule for Combine {
        GeometricMean = "geometric_mean", Average = "average", Min = "min", Multiply = "multiply",
        Max = "max",
    }
}

keys! {
    BodyKeys {
        name: String, like: String, kind: Kind, shape: ShapeKeys, fluid: FluidKeys, enabled: bool,
        position: Pair, angle: f32, velocity: Pair, angular_velocity: f32,
        density: f32, mass: f32, inertia: f32, lock_rotation: bool,
        friction: f32, restitution: f32, rolling_resistance: f32, surface_speed: f32,
        cohesion: f32, cohesion_range: f32,
        friction_rule: Rule, restitution_rule: Rule, cohesion_rule: Rule, layers: u32, mask: u32, group: u32,
        linear_damping: f32, angular_damping: f32, linear_drag: f32, quadratic_drag: f32,
        gravity_scale: f32, acceleration: Pair, angular_acceleration: f32,
        bullet: bool, sensor: bool, can_sleep: bool, contact_events: bool, hit_events: f32,
        species: u8, lifetime: f32, user_data: u64,
    }
    FluidKeys { spacing: f32, density: f32, viscosity: f32, surface_tension: f32 }
}

/// The named templates of a file. Their shapes are built once, and shared.
#[derive(Default)]
pub struct Templates(BTreeMap<String, (Box<BodyKeys>, Option<Shape>)>);

impl Templates {
    pub fn add(&mut self, name: String, mut keys: BodyKeys, parts: &mut Parts) -> Result<(), Fault> {
        BodyKeys { like: keys.like.take(), ..keys.take_own() }.finish("a template")?;
        let shape = keys.shape.take().map(|shape| shape.shape(parts)).transpose().under("shape")?;
        let stand_in = keys.fluid.is_none().then(|| Shape::ball(1.0));
        let probe = Body { shape: Shape::ball(1.0), ..keys.body(shape.clone().or(stand_in))? };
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
            let mass = keys.density.map(|_| keys.mass);
            (keys, shape) = (keys.or(template), shape.or_else(|| shared.clone()));
            set(&mut keys.mass, mass);
        }
        let body = keys.body(shape.or(fallback.filter(|_| keys.fluid.is_none())))?;
        body.validate()?;
        Ok(body)
    }
}

impl BodyKeys {
    /// Takes out the keys that only a single body can have.
    pub fn take_own(&mut self) -> Self {
        Self { name: self.name.take(), enabled: self.enabled.take(), ..Self::default() }
    }

    fn body(&self, shape: Option<Shape>) -> Result<Body, Fault> {
        let kind = self.kind.map_or(BodyKind::Dynamic, Into::into);
        let mut body = match &self.fluid {
            Some(fluid) => Body { kind, ..fluid.particle(shape).under("fluid")? },
            None => Body::new(kind, need(shape, "shape")?),
        };
        let Body { inertia, filter, motion, traits, .. } = &mut body;
        if self.density.is_some() {
            inertia.mass = None;
        }
        set(&mut inertia.density, self.density);
        set(&mut inertia.mass, self.mass);
        set(&mut inertia.moment, self.inertia);
        set(&mut filter.layers, self.layers);
        set(&mut filter.mask, self.mask);
        set(&mut filter.group, self.group);
        set(&mut motion.linear_damping, self.linear_damping);
        set(&mut motion.angular_damping, self.angular_damping);
        set(&mut motion.linear_drag, self.linear_drag);
        set(&mut motion.quadratic_drag, self.quadratic_drag);
        set(&mut motion.gravity_scale, self.gravity_scale);
        set(&mut motion.acceleration, self.acceleration);
        set(&mut motion.angular_acceleration, self.angular_acceleration);
        set(&mut traits.rotation_locked, self.lock_rotation);
        set(&mut traits.bullet, self.bullet);
        set(&mut traits.sensor, self.sensor);
        set(&mut traits.stays_awake, self.can_sleep.map(|can_sleep| !can_sleep));
        set(&mut traits.contact_events, self.contact_events);
        set(&mut traits.hit_threshold, self.hit_events);
        body.implied.mass &= self.mass.is_none();
        set(&mut body.position, self.position);
        set(&mut body.angle, self.angle);
        set(&mut body.velocity, self.velocity);
        set(&mut body.spin, self.angular_velocity);
        set(&mut body.species, self.species);
        set(&mut body.lifetime, self.lifetime);
        set(&mut body.user_data, self.user_data);
        self.clone().take_material(&mut body.material);
        Ok(body)
    }

    /// Moves the keys of a surface into `material`.
    pub fn take_material(&mut self, material: &mut Material) {
        set(&mut material.friction, self.friction.take());
        set(&mut material.restitution, self.restitution.take());
        set(&mut material.rolling_resistance, self.rolling_resistance.take());
        set(&mut material.surface_speed, self.surface_speed.take());
        set(&mut material.cohesion, self.cohesion.take());
        set(&mut material.cohesion_range, self.cohesion_range.take());
        set(&mut material.cohesion_rule, self.cohesion_rule.take().map(Combine::from));
        set(&mut material.friction_rule, self.friction_rule.take().map(Combine::from));
        set(&mut material.restitution_rule, self.restitution_rule.take().map(Combine::from));
    }

    pub fn of_material(material: Material, default: Material) -> Self {
        Self {
            friction: unless(material.friction, default.friction),
            restitution: unless(material.restitution, default.restitution),
            rolling_resistance: unless(material.rolling_resistance, default.rolling_resistance),
            surface_speed: unless(material.surface_speed, default.surface_speed),
            cohesion: unless(material.cohesion, default.cohesion),
            cohesion_range: unless(material.cohesion_range, default.cohesion_range),
            cohesion_rule: material.cohesion_rule.map(Into::into),
            friction_rule: material.friction_rule.map(Into::into),
            restitution_rule: material.restitution_rule.map(Into::into),
            ..Self::default()
        }
    }

    /// The keys in which a body differs from the default of its kind.
    pub fn of(body: &Body) -> Self {
        let spacing = 2.0 * body.shape.as_ball().unwrap_or(0.0);
        let plain = body.fluid.map_or(Body::new(body.kind, Shape::point()), |fluid| fluid.particle(spacing));
        let Body { inertia, filter, motion, traits, .. } = *body;
        Self {
            kind: unless(body.kind, BodyKind::Dynamic),
            shape: Some(ShapeKeys::of_shape(&body.shape)),
            fluid: body.fluid.map(FluidKeys::of),
            position: unless(body.position, Vec2::ZERO),
            angle: unless(body.angle, 0.0),
            velocity: unless(body.velocity, Vec2::ZERO),
            angular_velocity: unless(body.spin, 0.0),
            density: Some(inertia.density)
                .filter(|&it| inertia.mass.is_none() && (it != 1.0 || body.fluid.is_some())),
            mass: inertia.mass,
            inertia: inertia.moment,
            lock_rotation: unless(traits.rotation_locked, plain.traits.rotation_locked),
            layers: unless(filter.layers, plain.filter.layers),
            mask: unless(filter.mask, plain.filter.mask),
            group: unless(filter.group, 0),
            linear_damping: unless(motion.linear_damping, 0.0),
            angular_damping: unless(motion.angular_damping, 0.0),
            linear_drag: unless(motion.linear_drag, 0.0),
            quadratic_drag: unless(motion.quadratic_drag, 0.0),
            gravity_scale: unless(motion.gravity_scale, 1.0),
            acceleration: unless(motion.acceleration, Vec2::ZERO),
            angular_acceleration: unless(motion.angular_acceleration, 0.0),
            bullet: unless(traits.bullet, false),
            sensor: unless(traits.sensor, false),
            can_sleep: unless(!traits.stays_awake, !plain.traits.stays_awake),
            contact_events: unless(traits.contact_events, false),
            hit_events: traits.hit_threshold,
            species: unless(body.species, 0),
            lifetime: body.lifetime,
            user_data: unless(body.user_data, 0),
            ..Self::of_material(body.material, plain.material)
        }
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
        set(&mut fluid.density, self.density);
        set(&mut fluid.viscosity, self.viscosity);
        set(&mut fluid.surface_tension, self.surface_tension);
        fluid.validate()?;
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
        Self {
            spacing: None,
            density: Some(fluid.density),
            viscosity: unless(fluid.viscosity, 0.0),
            surface_tension: unless(fluid.surface_tension, 0.0),
        }
    }
}
