//! Sand runs through an hourglass, and a sensor in the neck measures the flow.
//!
//! Unlike water, sand flows at the same rate however much is left above (Beverloo's law).

use shingle::{Body, Error, Fill, Region, Settings, Shape, World};

fn main() -> Result<(), Error> {
    let mut world = World::new(Settings::default().gravity([0.0, -10.0]))?;
    let side = [[3.0, 9.0], [3.0, 3.0], [0.35, 0.0], [3.0, -3.0], [3.0, -9.0]];
    let mirrored = side.into_iter().rev().map(|[x, y]: [f32; 2]| [-x, y]);
    world.spawn(Body::fixed(Shape::closed_chain(side.into_iter().chain(mirrored))))?;

    let top = Shape::polygon([[-0.35, 0.0], [0.35, 0.0], [3.0, 3.0], [3.0, 6.0], [-3.0, 6.0], [-3.0, 3.0]]);
    let grain = Body::dynamic(Shape::ball(0.05));
    let sand =
        world.fill(Fill::new(Region::new(top, [0.0, 0.0], 0.0), grain).radii(0.04, 0.05).jitter(1.0))?;
    let neck = world.spawn(Body::fixed(Shape::rect(1.5, 0.3)).position([0.0, -0.3]).sensor(true))?;

    println!("{} grains", sand.len());
    for second in 1..=20 {
        let mut passed = 0;
        for _ in 0..60 {
            world.step(1.0 / 60.0)?;
            passed += world.events().sensor_entered().iter().filter(|event| event.sensor == neck).count();
        }
        println!("{second:2} s  {passed:4} grains/s  {}", "#".repeat(passed / 5));
    }
    Ok(())
}
