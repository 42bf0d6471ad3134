//! The properties of a force field.

use anyhow::Result;
use shingle::{Field, FieldId, FieldKind, FieldRegion, Vec2};

use super::sheet::Sheet;
use super::surface;
use crate::sim::setup::Setup;

pub fn walk(sheet: &mut Sheet, setup: &mut Setup, id: FieldId) -> Result<()> {
    let (old, size) = (setup.world.field(id)?, 16.0 * setup.knobs.usual_radius());
    let (mut position, mut region, mut layers) = (old.position(), old.region(), old.layers());
    sheet.section("Field", true);
    let other = other_kind(sheet, &old, size, setup.knobs.usual_gravity());
    let (law, is_changed) = law(sheet, other.as_ref().unwrap_or(&old));
    old.source().into_iter().for_each(|body| sheet.fact("Travels with", || format!("body {}", body.index())));
    let is_moved = old.source().is_none() && sheet.vector("Position", &mut position);
    if other.is_some()
        | is_changed
        | is_moved
        | reach(sheet, &mut region, size)
        | surface::layers(sheet, &mut layers)
    {
        let field = old.source().into_iter().fold(law.at(position).within(region), Field::following);
        setup.world.set_field(id, layers.into_iter().fold(field, Field::on_layers))?;
    }
    Ok(())
}

fn other_kind(sheet: &mut Sheet, field: &Field, size: f32, gravity: f32) -> Option<Field> {
    let kinds = [
        Field::point_gravity(Vec2::ZERO, gravity * size * size, 0.35 * size),
        Field::vortex(Vec2::ZERO, gravity, 0.5 * size),
        Field::wind(Vec2::X * (gravity * size).sqrt(), 1.0, 0.0),
        Field::uniform(Vec2::Y * gravity),
    ];
    let same = |other: &Field| std::mem::discriminant(&other.kind()) == std::mem::discriminant(&field.kind());
    let mut index = kinds.iter().position(same)?;
    sheet
        .choice("Kind", &mut index, &[0, 1, 2, 3], &["Attractor", "Vortex", "Wind", "Uniform"])
        .then(|| kinds[index].clone())
}

/// A field of the same law, with whether one of its numbers has changed.
fn law(sheet: &mut Sheet, field: &Field) -> (Field, bool) {
    let is_changed;
    let law = match (field.kind(), field.source()) {
        (FieldKind::Uniform { mut acceleration, .. }, _) => {
            is_changed = sheet.vector("Acceleration", &mut acceleration);
            Field::uniform(acceleration)
        }
        (FieldKind::Wind { mut velocity, mut linear_drag, mut quadratic_drag, .. }, _) => {
            is_changed = sheet.vector("Velocity", &mut velocity)
                | sheet.amount("Linear drag", &mut linear_drag)
                | sheet.amount("Quadratic drag", &mut quadratic_drag);
            Field::wind(velocity, linear_drag, quadratic_drag)
        }
        (FieldKind::PointGravity { mut strength, mut softening, .. }, _) => {
            is_changed = sheet.number("Strength", &mut strength) | sheet.amount("Softening", &mut softening);
            Field::point_gravity(Vec2::ZERO, strength, softening)
        }
        (FieldKind::BodyGravity { mut constant, mut softening, .. }, Some(source)) => {
            is_changed =
                sheet.number("Constant G", &mut constant) | sheet.amount("Softening", &mut softening);
            Field::gravity_of(source, constant, softening)
        }
        (FieldKind::Vortex { mut acceleration, mut core, .. }, _) => {
            is_changed = sheet.number("Acceleration", &mut acceleration) | sheet.amount("Core", &mut core);
            Field::vortex(Vec2::ZERO, acceleration, core)
        }
        _ => return (field.clone(), false),
    };
    (law, is_changed)
}

fn reach(sheet: &mut Sheet, region: &mut FieldRegion, size: f32) -> bool {
    let regions = [
        FieldRegion::Everywhere,
        FieldRegion::Circle { radius: size },
        FieldRegion::Rect { size: Vec2::splat(2.0 * size) },
    ];
    let mut index = regions
        .iter()
        .position(|it| std::mem::discriminant(it) == std::mem::discriminant(region))
        .unwrap_or(0);
    if sheet.choice("Acts", &mut index, &[0, 1, 2], &["Everywhere", "In a circle", "In a box"]) {
        *region = regions[index];
        return true;
    }
    match region {
        FieldRegion::Circle { radius } => sheet.amount("Radius", radius),
        FieldRegion::Rect { size } => sheet.vector("Size", size),
        _ => false,
    }
}
