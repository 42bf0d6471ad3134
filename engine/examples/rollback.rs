//! An input arrives late: go back to a snapshot, apply it, and replay to the present.

use shingle::{Body, Bounds, Error, Fill, Region, Settings, Shape, World};

fn play(world: &mut World, steps: usize) -> Result<(), Error> {
    (0..steps).try_for_each(|_| world.step(1.0 / 60.0))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let bounds = Bounds::new([-10.0, 0.0], [10.0, 20.0]);
    let mut client = World::new(Settings::default().gravity([0.0, -10.0]).bounds(bounds))?;
    let player = client.spawn(Body::dynamic(Shape::ball(1.0)).position([-8.0, 1.0]).density(5.0))?;
    client.fill(Fill::new(Region::circle([0.0, 8.0], 4.0), Body::dynamic(Shape::ball(0.15))))?;
    play(&mut client, 60)?;

    // Within one process, `clone` is a faster way to keep a state.
    let (saved, mut server) = (client.snapshot(), client.clone());
    println!("step 60: saved {} bodies in {} bytes", client.len(), saved.len());

    server.body_mut(player)?.apply_impulse([200.0, 0.0])?;
    play(&mut server, 30)?;
    play(&mut client, 30)?;
    println!("step 90: server {:016x}, client {:016x}", server.state_hash(), client.state_hash());

    client = World::restore(&saved)?;
    client.body_mut(player)?.apply_impulse([200.0, 0.0])?;
    play(&mut client, 30)?;
    println!("replayed: server {:016x}, client {:016x}", server.state_hash(), client.state_hash());
    assert_eq!(client.state_hash(), server.state_hash());
    Ok(())
}
