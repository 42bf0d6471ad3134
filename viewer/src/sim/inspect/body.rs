//! The properties of a body, or of what an emitter emits.

use anyhow::Result;
use shingle::scenes::Tag;
use shingle::{Body, BodyKind, BodyMut, Filter, Material, Properties};

use super::declared::Rows;
use super::shape;
use super::sheet::Sheet;
use crate::draw::Colour;
use crate::measures::kinetic_energy;
use crate::units::Unit;

/// The section of a property, unless it has a row that is made by hand.
fn section_of(name: &str) -> Option<&'static str> {
    let is_among = |all: &[shingle::Property]| all.iter().any(|it| it.name == name);
    Some(match name {
        "kind" | "position" | "angle" | "velocity" | "angular_velocity" | "density" | "mass" | "inertia" => {
            return None;
        }
        "fluid" => "Fluid",
        "friction" | "restitution" => "Surface",
        "sensor" | "bullet" | "contact_events" | "hit_events" => "Collisions",
        _ if is_among(Material::properties()) => "More of the surface",
        _ if is_among(Filter::properties()) => "Collisions",
        _ if ["gravity", "acceleration", "damping", "drag"].iter().any(|it| name.contains(it)) => "Forces",
        _ => "Other",
    })
}

/// `size` is that of a new shape where there is none to go by.
pub fn walk(sheet: &mut Sheet, mut body: BodyMut, size: f32) -> Result<()> {
    matter(sheet, &mut body)?;
    motion(sheet, &mut body)?;
    if body.get().fluid().is_some() {
        declared(sheet, &mut body, "Fluid", true)?;
    }
    declared(sheet, &mut body, "Surface", true)?;
    let (mut outline, mut is_enabled) = (body.get().shape(), body.get().is_enabled());
    if shape::walk(sheet, "Shape", &mut outline, size, true) {
        body.set_shape(outline)?;
    }
    for section in ["Forces", "More of the surface", "Collisions", "Other"] {
        declared(sheet, &mut body, section, false)?;
    }
    if sheet.flag("Enabled", &mut is_enabled) {
        body.set_enabled(is_enabled);
    }
    Ok(())
}

fn declared(sheet: &mut Sheet, body: &mut BodyMut, section: &str, starts_open: bool) -> Result<()> {
    sheet.section(section, starts_open);
    let (now, shows) = (body.get().to_body(), |name: &str| section_of(name) == Some(section));
    let rows = Rows { starts: &[("lifetime", 10.0.into())], ..Rows::of(&shows) };
    let change = rows.change(sheet, Body::properties(), "", &|path| now.property(path).ok());
    Ok(change.map_or(Ok(()), |(path, value)| body.set_property(&path, value))?)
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
        recolour(body, rgb);
    }
    let (mut mass, mut inertia, area) = (body.get().mass(), body.get().inertia(), body.get().shape().area());
    if body.get().fluid().is_some() {
        sheet.reading("Mass", mass, Unit::MASS);
        return Ok(());
    }
    let mut density = mass / area;
    if sheet.amount("Mass", &mut mass, Unit::MASS) {
        body.set_mass(mass)?;
    }
    if area > 0.0 && sheet.amount("Density", &mut density, Unit::DENSITY) {
        body.set_mass(density * area)?;
    }
    if inertia > 0.0 && sheet.amount("Inertia", &mut inertia, Unit::of(1, 2, 0)) {
        body.set_inertia(inertia)?;
    }
    Ok(())
}

/// Its role in the scene stays.
pub(in crate::sim) fn recolour(body: &mut BodyMut, rgb: u32) {
    let role = Tag::from(body.get().user_data()).role();
    body.set_user_data(role.into_iter().fold(Tag::coloured(rgb), Tag::playing).into());
}

fn motion(sheet: &mut Sheet, body: &mut BodyMut) -> Result<()> {
    sheet.section("Motion", true);
    if body.get().kind() == BodyKind::Fixed {
        return Ok(());
    }
    let (mut velocity, mut spin) = (body.get().velocity(), body.get().angular_velocity());
    if sheet.vector("Velocity", &mut velocity, Unit::SPEED) {
        body.set_velocity(velocity)?;
    }
    if sheet.number("Spin", &mut spin, Unit::SPIN) {
        body.set_angular_velocity(spin)?;
    }
    let body = body.get();
    match body.is_asleep() {
        true => sheet.fact("Speed", || "Asleep".into()),
        false => sheet.reading("Speed", velocity.length(), Unit::SPEED),
    }
    sheet.reading("Kinetic energy", kinetic_energy(body), Unit::ENERGY);
    Ok(())
}
