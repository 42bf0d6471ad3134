//! An emitter throws balls up, a plate reports their hits, and a sink takes what falls past it.

use shingle::{Body, Emitter, Error, Region, Settings, Shape, Sink, World};

fn main() -> Result<(), Error> {
    let mut world = World::new(Settings::default().gravity([0.0, -10.0]))?;
    let ball = Body::dynamic(Shape::ball(0.05)).velocity([3.0, 8.0]).restitution(0.5);
    let nozzle = world.add_emitter(Emitter::new(Region::circle([0.0, 0.0], 0.4), ball, 50.0).spread(0.1))?;
    world.spawn(Body::fixed(Shape::rect(3.0, 0.2)).position([4.8, 0.0]).angle(-0.3).hit_events(5.0))?;
    let drain = world.add_sink(Sink::outside(Region::rect([-10.0, -2.0], [10.0, 20.0])))?;

    for second in 1..=8 {
        let (mut hits, mut fastest) = (0, 0.0f32);
        for _ in 0..60 {
            world.step(1.0 / 60.0)?;
            for hit in world.events().hits() {
                (hits, fastest) = (hits + 1, fastest.max(hit.speed));
            }
        }
        let (emitted, drained) = (world.emitter(nozzle)?.emitted(), world.sink(drain)?.removed());
        println!(
            "{second} s: {emitted:4} emitted, {drained:4} drained, {hits:3} hits at up to {fastest:.1} m/s"
        );
    }
    Ok(())
}
