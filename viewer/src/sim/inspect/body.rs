//! The properties of a body, or of what an emitter emits.

use anyhow::Result;
use shingle::scenes::Tag;
use shingle::{BodyKind, BodyMut, Error};

use super::sheet::Sheet;
use super::{shape, surface};
use crate::draw::Colour;
use crate::measures::{brief, kinetic_energy};

type Setter<'a> = fn(&mut BodyMut<'a>, f32) -> Result<(), Error>;
type Switch<'a> = fn(&mut BodyMut<'a>, bool);

/// `size` is that of a new shape where there is none to go by.
pub fn walk(sheet: &mut Sheet, mut body: BodyMut, size: f32) -> Result<()> {
    matter(sheet, &mut body)?;
    motion(sheet, &mut body)?;
    let (mut outline, mut material, mut filter) =
        (body.get().shape(), body.get().material(), body.get().filter());
    if let Some(mut fluid) = body.get().fluid() {
        sheet.section("Fluid", true);
        let is_changed = sheet.amount("Density", &mut fluid.density)
            | sheet.amount("Viscosity", &mut fluid.viscosity)
            | sheet.amount("Surface tension", &mut fluid.surface_tension);
        is_changed.then(|| body.set_fluid(fluid)).transpose()?;
    }
    sheet.section("Surface", true);
    if surface::material(sheet, &mut material) {
        body.set_material(material)?;
    }
    if shape::walk(sheet, "Shape", &mut outline, size, true) {
        body.set_shape(outline)?;
    }
    forces(sheet, &mut body)?;
    sheet.section("More of the surface", false);
    if surface::finer_material(sheet, &mut material) {
        body.set_material(material)?;
    }
    sheet.section("Collisions", false);
    if surface::filter(sheet, &mut filter) {
        body.set_filter(filter);
    }
    traits(sheet, &mut body)
}

fn matter(sheet: &mut Sheet, body: &mut BodyMut) -> Result<()> {
    sheet.section("Body", true);
    let (mut kind, kinds) = (body.get().kind(), [BodyKind::Dynamic, BodyKind::Kinematic, BodyKind::Fixed]);
    if sheet.choice("Kind", &mut kind, &kinds, &["Loose", "Kinematic", "Fixed"]) {
        body.set_kind(kind)?;
    }
    let tag = Tag::from(body.get().user_data());
    let mut rgb = tag.colour().unwrap_or(Colour::ACCENT.0);
    let is_changed = match tag.colour() {
        Some(_) => sheet.colour("Colour", &mut rgb),
        None => sheet.flag("Own colour", &mut false),
    };
    if is_changed {
        body.set_user_data(tag.role().into_iter().fold(Tag::coloured(rgb), Tag::playing).into());
    }
    let (mut mass, mut inertia, area) = (body.get().mass(), body.get().inertia(), body.get().shape().area());
    if body.get().fluid().is_some() {
        sheet.fact("Mass", || brief(mass));
        return Ok(());
    }
    let mut density = mass / area;
    if sheet.amount("Mass", &mut mass) {
        body.set_mass(mass)?;
    }
    if area > 0.0 && sheet.amount("Density", &mut density) {
        body.set_mass(density * area)?;
    }
    if inertia > 0.0 && sheet.amount("Inertia", &mut inertia) {
        body.set_inertia(inertia)?;
    }
    Ok(())
}

fn motion(sheet: &mut Sheet, body: &mut BodyMut) -> Result<()> {
    sheet.section("Motion", true);
    if body.get().kind() == BodyKind::Fixed {
        return Ok(());
    }
    let (mut velocity, mut spin) = (body.get().velocity(), body.get().angular_velocity());
    if sheet.vector("Velocity", &mut velocity) {
        body.set_velocity(velocity)?;
    }
    if sheet.number("Spin, rad/s", &mut spin) {
        body.set_angular_velocity(spin)?;
    }
    let body = body.get();
    sheet.fact("Speed", || if body.is_asleep() { "Asleep".into() } else { brief(velocity.length()) });
    sheet.fact("Kinetic energy", || brief(kinetic_energy(body)));
    Ok(())
}

fn forces<'a>(sheet: &mut Sheet, body: &mut BodyMut<'a>) -> Result<()> {
    sheet.section("Forces", false);
    let (now, mut acceleration) = (body.get(), body.get().acceleration());
    let signed: [(_, _, Setter<'a>); _] = [
        ("Gravity scale", now.gravity_scale(), BodyMut::set_gravity_scale),
        ("Angular accel.", now.angular_acceleration(), BodyMut::set_angular_acceleration),
    ];
    let losses: [(_, _, Setter<'a>); _] = [
        ("Damping", now.linear_damping(), BodyMut::set_linear_damping),
        ("Spin damping", now.angular_damping(), BodyMut::set_angular_damping),
        ("Linear drag", now.linear_drag(), BodyMut::set_linear_drag),
        ("Quadratic drag", now.quadratic_drag(), BodyMut::set_quadratic_drag),
    ];
    if sheet.vector("Acceleration", &mut acceleration) {
        body.set_acceleration(acceleration)?;
    }
    for (label, mut value, set) in signed {
        sheet.number(label, &mut value).then(|| set(body, value)).transpose()?;
    }
    for (label, mut value, set) in losses {
        sheet.amount(label, &mut value).then(|| set(body, value)).transpose()?;
    }
    Ok(())
}

fn traits<'a>(sheet: &mut Sheet, body: &mut BodyMut<'a>) -> Result<()> {
    let now = body.get();
    let (mut hits, mut lifetime, mut is_locked) =
        (now.hit_events(), now.lifetime(), now.is_rotation_locked());
    let (mut species, mut user_data) = (now.species(), now.user_data());
    let switches: [(_, _, _, Switch<'a>); _] = [
        ("Collisions", "Sensor", now.is_sensor(), BodyMut::set_sensor),
        ("Collisions", "Bullet", now.is_bullet(), BodyMut::set_bullet),
        ("Collisions", "Contact events", now.contact_events(), BodyMut::set_contact_events),
        ("Other", "Enabled", now.is_enabled(), BodyMut::set_enabled),
        ("Other", "Can sleep", now.can_sleep(), BodyMut::set_can_sleep),
    ];
    if sheet.option("Hit events", &mut hits, 1.0, |sheet, speed| sheet.amount("From a speed of", speed)) {
        body.set_hit_events(hits)?;
    }
    for (section, label, mut value, set) in switches {
        sheet.section(section, false);
        sheet.flag(label, &mut value).then(|| set(body, value));
    }
    if sheet.flag("Cannot turn", &mut is_locked) {
        body.set_rotation_locked(is_locked)?;
    }
    if sheet.option("Expires", &mut lifetime, 10.0, |sheet, time| sheet.amount("Time left", time)) {
        body.set_lifetime(lifetime)?;
    }
    if sheet.count("Species", &mut species) {
        body.set_species(species)?;
    }
    if sheet.bits("User data", &mut user_data) {
        body.set_user_data(user_data);
    }
    Ok(())
}
