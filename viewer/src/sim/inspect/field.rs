//! The properties of a force field.

use anyhow::Result;
use shingle::{Field, FieldId, FieldRegion, Vec2};

use super::declared::Rows;
use super::sheet::Sheet;
use crate::sim::setup::Setup;

pub fn walk(sheet: &mut Sheet, setup: &mut Setup, id: FieldId) -> Result<()> {
    let (old, size) = (setup.world.field(id)?, 16.0 * setup.knobs.usual_radius());
    sheet.section("Field", true);
    let other = other_kind(sheet, &old, size, setup.knobs.usual_gravity()).map(|law| {
        let field = old.source().into_iter().fold(law.at(old.position()), Field::following);
        old.layers().into_iter().fold(field, Field::on_layers)
    });
    let (mut field, mut region) = (other.unwrap_or(old.clone()), old.region());
    old.source().into_iter().for_each(|body| sheet.fact("Travels with", || format!("body {}", body.index())));
    Rows::of(&|name| name != "kind" && !name.starts_with("within")).walk(sheet, &mut field);
    reach(sheet, &mut region, size);
    field = field.within(region);
    if field != old {
        setup.world.set_field(id, field)?;
    }
    Ok(())
}

fn other_kind(sheet: &mut Sheet, field: &Field, size: f32, gravity: f32) -> Option<Field> {
    let kinds = [
        Field::point_gravity(Vec2::ZERO, gravity * size * size, 0.35 * size),
        Field::vortex(Vec2::ZERO, gravity, 0.5 * size),
        Field::wind(Vec2::X * (gravity * size).sqrt(), 1.0, 0.0),
        Field::uniform(Vec2::Y * gravity),
        Field::buoyancy(2.0, 1.5, Vec2::ZERO),
    ];
    let same = |other: &Field| std::mem::discriminant(&other.kind()) == std::mem::discriminant(&field.kind());
    let mut index = kinds.iter().position(same)?;
    sheet
        .choice("Kind", &mut index, &[0, 1, 2, 3, 4], &["Attractor", "Vortex", "Wind", "Uniform", "Liquid"])
        .then(|| kinds[index].clone())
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
        FieldRegion::Circle { radius } => sheet.length("Radius", radius),
        FieldRegion::Rect { size } => sheet.point("Size", size),
        _ => false,
    }
}
