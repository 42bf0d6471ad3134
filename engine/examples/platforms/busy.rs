//! A scene that uses much of the engine at once, and changes in every step.

use fastrand::Rng;
use shingle::{
    Body, BodyId, Field, Flocking, Fluid, ForceTable, Joint, LennardJones, PairForce, Shape, SoftBody,
    Stiffness, Vec2, World, scenes,
};

type Result<T> = std::result::Result<T, shingle::Error>;

/// The mixer in a wind, under water, a swarm and jelly. Each step swaps a few bodies for a falling chain.
pub fn run(balls: usize, steps: usize, mut step: impl FnMut(&mut World) -> Result<()>) -> Result<World> {
    let scene = scenes::find("mixer").expect("it is built in").scene(balls)?;
    let (mut world, mut random) = (scene.build()?, Rng::with_seed(1));
    let mut ids = world.columns().id.to_vec();
    // The balls start apart, and would take many steps to meet.
    world.edit_columns(|columns| columns.velocity_y.fill_with(|| -10.0 * random.f32()));
    world.add_field(Field::vortex([0.0, 40.0], 5.0, 10.0).within_radius(30.0))?;
    world.add_field(Field::wind([3.0, 0.0], 0.02, 0.01))?;
    world.spawn_all(Fluid::WATER.block([-4.0, 52.0], [10, 10], 0.8))?;
    world.spawn_soft_body(SoftBody::blob([10.0, 54.0], 3.0, 24).velocity([0.0, -20.0]))?;
    world.spawn(Body::fixed(Shape::ball(6.0)).position([0.0, 45.0]).sensor(true))?;
    add_swarm(&mut world)?;
    for _ in 0..steps {
        let foot = Vec2::new(scene.arena[1].x * (1.6 * random.f32() - 0.8), 52.0);
        for id in throw_chain(&mut world, foot, &mut random)? {
            ids.push(id);
            world.remove(ids.swap_remove(random.u32(..ids.len() as u32) as usize))?;
        }
        step(&mut world)?;
    }
    Ok(world)
}

/// Points of two species, under three laws.
fn add_swarm(world: &mut World) -> Result<()> {
    let point = |index: u8| {
        let place = Vec2::new(f32::from(index % 16), f32::from(index / 16)) * 1.3 + Vec2::Y * 70.0;
        Body::dynamic(Shape::point()).position(place).gravity_scale(0.0).species(1 + index % 2)
    };
    world.spawn_all((0..=255).map(point))?;
    world.add_pair_forces([
        PairForce::new(LennardJones::new(0.1, 1.0, 2.5)).between(1, 1),
        PairForce::new(ForceTable::new([2.0, -1.0, 0.0], 3.0)).one_way(1, 2),
        PairForce::new(Flocking::new(3.0).separation(3.0, 1.0).alignment(1.0).cruise(1.0, 1.0)).between(2, 2),
    ])?;
    Ok(())
}

/// Bodies of several shapes, one above the other, with a different joint at each link.
fn throw_chain(world: &mut World, foot: Vec2, random: &mut Rng) -> Result<Vec<BodyId>> {
    let place = |link: f32| foot + Vec2::Y * 2.5 * link;
    let shapes = [
        Shape::ball(0.3),
        Shape::ball(1.5),
        Shape::rect(1.2, 0.6),
        Shape::capsule(1.0, 0.3),
        Shape::regular(5, 0.6),
    ];
    let ids = world.spawn_all(shapes.into_iter().enumerate().map(|(link, shape)| {
        let body = Body::dynamic(shape).position(place(link as f32)).velocity([0.0, -20.0]);
        body.angular_velocity(random.f32()).restitution(random.f32()).hit_events(1.0).contact_events(true)
    }))?;
    let joints = [
        Joint::spring(Stiffness::frequency(3.0, 0.2)),
        Joint::distance(),
        Joint::revolute(place(2.5)).limits(-1.0, 1.0),
        Joint::weld(place(3.5)),
    ];
    for (pair, joint) in ids.windows(2).zip(joints) {
        world.join(pair[0], pair[1], joint)?;
    }
    Ok(ids)
}
