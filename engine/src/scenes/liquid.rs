//! Scenes of water.

use glam::Vec2;

use super::granular::walled;
use super::{Recipe, Scene, Tag};
use crate::{Body, Emitter, Fluid, Joint, Material, Region, Settings, Shape, Sink};

pub const RECIPES: &[Recipe] = &[
    Recipe {
        name: "dam-break",
        about: "A column of water collapses in a long tank",
        bodies: 50_000,
        warm_up: 0,
        make: dam_break,
    },
    Recipe {
        name: "waterwheel",
        about: "A stream turns a wheel over a pond",
        bodies: 3_000,
        warm_up: 180,
        make: waterwheel,
    },
];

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

/// A spring feeds a chute, and the pond spills over a weir. More particles are finer ones.
fn waterwheel(count: usize) -> Scene {
    const POND: Vec2 = Vec2::new(5.0, 0.5);
    const HUB: Vec2 = Vec2::new(-0.3, 1.7);
    /// In m² / s.
    const FLOW: f32 = 0.3;
    let spacing = (POND.element_product() / count as f32).sqrt().min(0.1);
    let arena = [Vec2::new(-3.2, -0.8), Vec2::new(3.4, 4.0)];
    let mut scene = Scene::new(Settings::default().gravity([0.0, -10.0]), arena);
    let wood = |body: Body| body.density(0.5).user_data(Tag::coloured(0xC08A4E).into());

    let wheel = Shape::compound([Shape::agitator(10, 1.1, 0.04), Shape::ball(0.55)]);
    scene.bodies.push(wood(Body::dynamic(wheel).position(HUB).angular_damping(0.5)));
    scene.joints.push((0, None, Joint::revolute(HUB)));
    let beam = |from: [f32; 2], to: [f32; 2]| Body::fixed(Shape::segment(from, to).rounded(0.05));
    scene.bodies.extend([
        beam([-2.55, -0.05], [2.55, -0.05]),
        beam([-2.55, -0.05], [-2.55, 2.0]),
        beam([2.55, -0.05], [2.55, POND.y - 0.05]),
        beam([-2.9, 3.45], [-1.0, 3.1]),
        beam([-2.9, 3.45], [-2.9, 3.9]),
    ]);
    let crates = [-2.1, 1.3, 1.9].map(|x| Body::dynamic(Shape::rect(0.3, 0.2)).position([x, POND.y + 0.15]));
    scene.bodies.extend(crates.map(wood));

    let size = POND.to_array().map(|length| (length / spacing) as usize);
    scene.bodies.extend(Fluid::WATER.block([-0.5 * POND.x, 0.0], size, spacing));
    let spring = Region::rect([-2.7, 3.55], [-2.3, 3.8]);
    let drop = Fluid::WATER.particle(spacing).velocity([1.2, -0.5]);
    scene.emitters.push(Emitter::new(spring, drop, FLOW / (spacing * spacing)));
    scene.sinks.push(Sink::outside(Region::rect(arena[0], arena[1] + Vec2::Y)));
    scene
}
