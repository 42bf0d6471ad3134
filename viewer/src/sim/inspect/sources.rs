//! The properties of emitters and sinks.

use anyhow::Result;
use shingle::{Body, BodyId, EmitterId, Region, Settings, SinkId, Vec2, World};

use super::sheet::Sheet;
use super::{body, shape, surface};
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
    sheet.amount("Rate, /s", &mut emitter.rate);
    sheet.angle("Spread", &mut emitter.spread);
    sheet.amount("Speed variation", &mut emitter.speed_variation);
    if let Some(radius) = radius {
        sheet.option("Mixed sizes", &mut emitter.radii, [0.7 * radius, radius], |sheet, [least, most]| {
            sheet.amount("Least radius", least) | sheet.amount("Most radius", most)
        });
    }
    let emitted = emitter.emitted();
    sheet.option("Runs out", &mut emitter.limit, emitted + 100, |sheet, limit| sheet.count("After", limit));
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
    sheet.choice("Removes", &mut sink.outside, &[false, true], &["What touches it", "What is outside"]);
    surface::layers(sheet, &mut sink.layers);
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
    let is_moved = sheet.vector("Position", &mut position) | sheet.angle("Angle", &mut angle);
    if is_moved | shape::walk(sheet, "Region", &mut outline, size, false) {
        *region = Region::new(outline, position, angle);
    }
}
