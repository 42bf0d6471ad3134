//! Casts rays all round a point, in parallel, and prints what they see.

use std::f32::consts::TAU;

use rayon::prelude::*;
use shingle::{Body, Bounds, Error, Fill, Region, Settings, Shape, World};

fn main() -> Result<(), Error> {
    let mut world = World::new(Settings::default().bounds(Bounds::new([-19.0, -11.0], [19.0, 11.0])))?;
    let robot = world.spawn(Body::kinematic(Shape::ball(2.0)))?;
    let post = Body::fixed(Shape::rect(1.5, 1.5)).angle(0.5);
    world.fill(Fill::new(Region::rect([-19.0, -11.0], [19.0, 11.0]), post).gap(5.0).jitter(1.0))?;

    let others = world.query().excluding(robot);
    let ray = |index| {
        let angle = TAU * index as f32 / 2000.0;
        others.cast_ray([0.0, 0.0], [libm::cosf(angle), libm::sinf(angle)], f32::INFINITY)
    };
    let hits: Vec<_> = (0..2000).into_par_iter().map(ray).collect::<Result<_, _>>()?;

    let mut screen = [[' '; 77]; 23];
    screen[11][38] = '@';
    for hit in hits.into_iter().flatten() {
        screen[(11.5 - hit.point.y) as usize][(38.5 + 2.0 * hit.point.x) as usize] = '#';
    }
    screen.iter().for_each(|line| println!("{}", String::from_iter(line)));
    Ok(())
}
