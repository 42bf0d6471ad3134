//! Soft bodies of every kind, dropped into a box.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::Vec2;

use super::granular::walled;
use super::{Recipe, Scene, Tag, uniform};
use crate::math::rotation;
use crate::{Body, Material, Shape, SoftBody};

pub const RECIPES: &[Recipe] = &[Recipe {
    name: "jelly",
    about: "Blobs, jellies, ropes and balls tumble over pegs",
    bodies: 2_500,
    warm_up: 300,
    make: jelly,
}];

/// The side of the square that each soft body starts in.
const CELL: f32 = 3.0;
/// The distance between the points of every soft body.
const SPACING: f32 = 0.22;
/// The mean number of bodies in a cell.
const BODIES_PER_CELL: usize = 40;
/// More rows would crush those at the bottom.
const MAX_ROWS: usize = 5;
/// The height of the space for the pegs, below the first row.
const DROP: f32 = 9.0;
const COLOURS: [u32; 6] = [0xff6b6b, 0xffb347, 0x7bd88f, 0x5ab0ff, 0xc792ea, 0xff8fc7];

fn jelly(count: usize) -> Scene {
    let cells = count.div_ceil(BODIES_PER_CELL);
    let rows = (cells / 2).isqrt().clamp(1, MAX_ROWS);
    let columns = cells.div_ceil(rows);
    let size = Vec2::new(columns as f32, rows as f32) * CELL + Vec2::new(CELL, DROP);
    let (mut scene, random) = (walled(size, 10.0, Material::OBSTACLE.friction(0.5)), &mut Rng::with_seed(1));
    let corner = scene.arena[0] + Vec2::new(CELL, DROP + 0.5 * CELL);
    scene.bodies.extend((0..columns).step_by(2).map(|column| {
        Body::fixed(Shape::regular(4, 0.5)).position([corner.x + (column as f32 + 0.2) * CELL, DROP - 2.0])
    }));
    for cell in 0..cells {
        let center = corner + Vec2::new((cell % columns) as f32, (cell / columns) as f32) * CELL;
        let (turn, tag) =
            (rotation(uniform(random, 0.0, TAU)), Tag::coloured(COLOURS[random.u32(..6) as usize]));
        let place = |offset: Vec2| center + turn.rotate(offset);
        let polygon = |radii: &[f32]| {
            let corner = |index: usize| rotation(TAU * index as f32 / radii.len() as f32) * radii[index];
            SoftBody::solid((0..radii.len()).map(|index| place(corner(index))), SPACING)
        };
        let soft_body = match cell % 7 {
            0 => polygon(&[1.15; 4]),
            2 => polygon(&[1.25, 0.65].repeat(5)),
            4 => polygon(&[1.25; 3]),
            5 => {
                let ball = |index: usize| {
                    let offset = Vec2::new((index % 4) as f32 - 1.5, (index / 4) as f32 + 1.0) * 0.4;
                    Body::dynamic(Shape::ball(0.15)).position(place(offset)).user_data(tag.into())
                };
                scene.bodies.extend((0..8).map(ball));
                SoftBody::rope(place(Vec2::X * -1.3), place(Vec2::X * 1.3), 12)
            }
            _ => {
                let radius = uniform(random, 0.8, 1.2);
                SoftBody::blob(center, radius, (TAU * radius / SPACING) as usize)
            }
        };
        scene.soft_bodies.push(soft_body.user_data(tag.into()));
    }
    scene
}
