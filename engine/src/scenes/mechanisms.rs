//! Scenes of joints and springs.

use fastrand::Rng;
use glam::Vec2;

use super::granular::walled;
use super::{Recipe, Scene, uniform};
use crate::{Body, Filter, Joint, Material, Settings, Shape, Stiffness};

pub const RECIPES: &[Recipe] = &[
    Recipe { name: "net", about: "A swinging net of rigid links", bodies: 10_000, warm_up: 300, make: net },
    Recipe {
        name: "cloth",
        about: "A sheet of springs, swept by a paddle",
        bodies: 4_000,
        warm_up: 120,
        make: cloth,
    },
    Recipe {
        name: "bridge",
        about: "A plank bridge under a load of gravel",
        bodies: 1_500,
        warm_up: 240,
        make: bridge,
    },
];

/// Adds a lattice of bodies from the top left, each joined to its right and lower neighbour.
fn weave(scene: &mut Scene, [columns, rows]: [usize; 2], body: impl Fn(usize, usize) -> Body, joint: Joint) {
    for (column, row) in (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row))) {
        let index = scene.add(body(column, row));
        let left = (column > 0).then(|| index - 1);
        let above = (row > 0).then(|| index - columns);
        scene.joints.extend(left.into_iter().chain(above).map(|other| (other, Some(index), joint)));
    }
}

fn net(count: usize) -> Scene {
    let side = count.isqrt().max(2);
    let size = side as f32;
    let settings = Settings::default().gravity([0.0, -10.0]).sleeping(false);
    let mut scene = Scene::new(settings, [Vec2::new(-size, -2.0 * size), Vec2::new(2.0 * size, size)]);
    scene.view = [Vec2::new(-0.2, -1.15) * size, Vec2::new(1.2, 0.05) * size];
    let knot = |column: usize, row: usize| {
        let ball = Shape::ball(0.4);
        let body = if row == 0 { Body::fixed(ball) } else { Body::dynamic(ball).velocity([2.0, 0.0]) };
        body.position([column as f32, -(row as f32)]).filter(Filter::NONE)
    };
    weave(&mut scene, [side, side], knot, Joint::distance());
    scene
}

fn cloth(count: usize) -> Scene {
    let rows = (count * 5 / 8).isqrt().max(2);
    let columns = (count / rows).max(2);
    let pitch = 15.0 / rows as f32;
    let mut scene = walled(Vec2::new(44.0, 26.0), 10.0, Material::DYNAMIC);
    let knot = |column: usize, row: usize| {
        let ball = Shape::ball(0.28 * pitch);
        let hooked = row == 0 && (column.is_multiple_of(7) || column == columns - 1);
        let body = if hooked { Body::fixed(ball) } else { Body::dynamic(ball).linear_damping(0.3) };
        body.position([(column as f32 - 0.5 * (columns - 1) as f32) * pitch, 24.0 - row as f32 * pitch])
    };
    weave(
        &mut scene,
        [columns, rows],
        knot,
        Joint::spring(Stiffness::frequency(40.0, 0.3)).pull_only(true).max_stretch(2.5),
    );
    scene.add(Body::kinematic(Shape::agitator(2, 5.0, 0.6)).position([0.0, 6.0]).angular_velocity(0.9));
    scene
}

fn bridge(count: usize) -> Scene {
    const PLANKS: usize = 30;
    let mut scene = walled(Vec2::new(52.0, 40.0), 10.0, Material::DYNAMIC);
    scene.view[1].y = 30.0;
    for side in [-1.0, 1.0] {
        let bank = [[15.22, 0.0], [26.0, 0.0], [26.0, 15.0], [15.22, 11.8]].map(|[x, y]| [side * x, y]);
        scene.add(Body::fixed(Shape::polygon(bank)));
    }
    let hinge = |index: usize| {
        let x = index as f32 - 0.5 * PLANKS as f32;
        Vec2::new(x, 9.0 + x * x / 90.0)
    };
    for index in 0..PLANKS {
        let (from, to) = (hinge(index), hinge(index + 1));
        let plank =
            Body::dynamic(Shape::segment(from - to, Vec2::ZERO).rounded(0.2)).position(to).density(30.0);
        let plank = scene.add(plank.angular_damping(1.0));
        scene.joints.push((plank, (index > 0).then(|| plank - 1), Joint::revolute(from)));
    }
    scene.joints.push((scene.bodies.len() - 1, None, Joint::revolute(hinge(PLANKS))));

    let (pitch, random) = ((480.0 / count as f32).sqrt().min(1.5), &mut Rng::with_seed(4));
    let per_row = (24.0 / pitch) as usize;
    let shapes =
        [Shape::ball(0.36 * pitch), Shape::rect(0.6 * pitch, 0.6 * pitch), Shape::regular(5, 0.42 * pitch)];
    scene.bodies.extend((0..count).map(|index| {
        let site =
            Vec2::new((index % per_row) as f32 + uniform(random, 0.45, 0.55), (index / per_row) as f32);
        let shape = shapes[random.u64(..8).saturating_sub(5) as usize].clone();
        Body::dynamic(shape).position(Vec2::new(-12.0, 14.0) + site * pitch).angle(uniform(random, 0.0, 6.0))
    }));
    scene
}
