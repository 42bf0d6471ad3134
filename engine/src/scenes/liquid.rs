//! Scenes of water.

use glam::Vec2;

use super::granular::walled;
use super::{Recipe, Scene};
use crate::{Fluid, Material};

pub const RECIPES: &[Recipe] = &[Recipe {
    name: "dam-break",
    about: "A column of water collapses in a long tank",
    bodies: 50_000,
    warm_up: 0,
    make: dam_break,
}];

/// A column 4 m deep fills a third of a tank. More particles make both longer.
fn dam_break(count: usize) -> Scene {
    const SPACING: f32 = 0.02;
    let rows = count.min(200);
    let columns = count.div_ceil(rows);
    let size = Vec2::new(3.0 * columns as f32 * SPACING, 10.0);
    let mut scene = walled(size, 10.0, Material::DYNAMIC);
    scene.view[1].y = 7.0;
    scene.bodies.extend(Fluid::WATER.block(scene.arena[0], [columns, rows], SPACING).take(count));
    scene
}
