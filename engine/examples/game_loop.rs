//! Fixed steps under an uneven frame rate, with a buffer of instances for the GPU in each frame.

use std::time::{Duration, Instant};

use shingle::{Body, Bounds, Error, Fill, FixedStep, Region, Settings, Shape, World};

fn main() -> Result<(), Error> {
    let bounds = Bounds::new([0.0, 0.0], [20.0, 20.0]);
    let mut world = World::new(Settings::default().gravity([0.0, -10.0]).bounds(bounds))?;
    world.fill(Fill::new(Region::circle([10.0, 6.0], 5.0), Body::dynamic(Shape::ball(0.1))).gap(0.02))?;

    let (mut driver, mut instances) = (FixedStep::new(1.0 / 60.0)?, Vec::new());
    let mut last_frame = Instant::now();
    for frame in 0..30 {
        std::thread::sleep(Duration::from_millis(5 + frame % 4 * 12));
        let elapsed = std::mem::replace(&mut last_frame, Instant::now()).elapsed();
        let steps = driver.advance(&mut world, elapsed.as_secs_f32())?;

        driver.instances(&world, &mut instances);
        let bytes: &[u8] = bytemuck::cast_slice(&instances);
        println!("{steps} steps, {} bytes to upload, energy {:.0}", bytes.len(), world.totals().energy());
    }
    Ok(())
}
