//! The properties of emitters and sinks.

use anyhow::Result;
use shingle::{Body, BodyId, EmitterId, Region, Settings, SinkId, Vec2, World};

use super::declared::Rows;
use super::sheet::Sheet;
use super::{body, shape};
use crate::sim::setup::Setup;

/// A description of a body can be read only once it is spawned.
fn spawned(template: &Body) -> Result<(World, BodyId)> {
    let mut world = World::new(Settings::default())?;
    let id = world.spawn(template.clone().position(Vec2::ZERO))?;
    Ok((world, id))
}

pub(in crate::sim) fn template_velocity(template: &Body) -> Vec2 {
    spawned(template).and_then(|(world, id)| Ok(world.body(id)?.velocity())).unwrap_or_default()
}

pub fn walk_emitter(sheet: &mut Sheet, setup: &mut Setup, id: EmitterId) -> Result<()> {
    let (mut emitter, size) = (setup.world.emitter(id)?.clone(), setup.knobs.usual_radius());
    let (mut scratch, sample) = spawned(&emitter.template)?;
    let (before, radius) = scratch.body(sample).map(|it| (it.to_body(), it.shape().as_ball()))?;
    sheet.section("Emitter", true);
    let (emitted, largest) = (emitter.emitted(), radius.unwrap_or(size));
    let shows = |name: &str| !matches!(name, "body" | "seed") && (name != "radii" || radius.is_some());
    let starts = [("radii", [0.7 * largest, largest].into()), ("limit", (emitted + 100).into())];
    Rows { starts: &starts, ..Rows::of(&shows) }.walk(sheet, &mut emitter);
    sheet.fact("Emitted", || emitted.to_string());
    region(sheet, &mut emitter.region, size);

    body::walk(sheet, scratch.body_mut(sample)?, size)?;
    let after = scratch.body(sample)?;
    if after.to_body() != before {
        // With a density in place of a mass, balls of mixed sizes weigh what they should.
        let density = after.fluid().map_or(after.mass() / after.shape().area(), |fluid| fluid.density);
        emitter.template =
            if density.is_finite() { after.to_body().density(density) } else { after.to_body() };
        emitter.radii.take_if(|_| after.shape().as_ball().is_none());
    }
    if emitter != *setup.world.emitter(id)? {
        setup.world.edit_emitter(id, |old| *old = emitter)?;
    }
    Ok(())
}

pub fn walk_sink(sheet: &mut Sheet, setup: &mut Setup, id: SinkId) -> Result<()> {
    let mut sink = setup.world.sink(id)?.clone();
    sheet.section("Sink", true);
    Rows::of(&|_| true).walk(sheet, &mut sink);
    sheet.fact("Removed", || sink.removed().to_string());
    region(sheet, &mut sink.region, setup.knobs.usual_radius());
    if sink != *setup.world.sink(id)? {
        setup.world.edit_sink(id, |old| *old = sink)?;
    }
    Ok(())
}

fn region(sheet: &mut Sheet, region: &mut Region, size: f32) {
    let (mut outline, mut position, mut angle) = (region.shape().clone(), region.position(), region.angle());
    sheet.section("Region", true);
    let is_moved = sheet.point("Position", &mut position) | sheet.angle("Angle", &mut angle);
    if is_moved | shape::walk(sheet, "Region", &mut outline, size, false) {
        *region = Region::new(outline, position, angle);
    }
}
