//! Lines and discs for any renderer.

use super::*;

fn drawn(world: &World, change: impl FnOnce(&mut Drawing)) -> Drawing {
    let mut drawing = Drawing::default();
    change(&mut drawing);
    world.draw(&mut drawing);
    drawing
}

#[test]
fn outlines_have_their_length_and_no_seams() {
    let corner = Shape::polygon([[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 2.0], [0.0, 2.0]]);
    let pi = std::f32::consts::PI;
    for (shape, length) in [
        (corner.placed([3.0, 1.0], 0.4), 8.0),
        (Shape::capsule(2.0, 0.5), 4.0 + pi),
        (Shape::ring(1.0, 2.0), 6.0 * pi),
        (Shape::chain([[0.0, 0.0], [3.0, 4.0], [3.0, 0.0]]), 9.0),
    ] {
        let mut world = space();
        let id = world.add(Body::fixed(shape).position([7.0, -2.0]).angle(1.0));
        let lines = drawn(&world, |_| ()).lines;
        assert_near(lines.iter().map(|it| it.ends[0].distance(it.ends[1])).sum(), length, 0.02);
        for line in lines {
            assert_eq!((line.body, line.flags), (id, Instance::SHAPED | Instance::FIXED));
            assert_near(world.query().nearest(line.ends[0], 1.0).unwrap().unwrap().distance, 0.0, 1e-4);
        }
    }
    let mut world = space();
    world.add_terrain(Terrain::from_region(Region::circle([0.0, 0.0], 5.0), 0.2)).unwrap();
    assert_near(
        drawn(&world, |_| ()).lines.iter().map(|it| it.ends[0].distance(it.ends[1])).sum(),
        10.0 * pi,
        0.05,
    );
}

#[test]
fn joints_and_contacts_come_with_their_forces_and_a_view_leaves_out_the_rest() {
    let mut world = earth();
    world.add(floor());
    let [lying, hanging] = [ball([0.0, 0.25], 2.0), ball([50.0, 5.0], 3.0)].map(|it| world.add(it));
    world.pin(hanging, Joint::rope().anchors([0.0, 0.0], [50.0, 8.0])).unwrap();
    world.run(2.0);
    let all = drawn(&world, |it| it.contacts = true);
    let force = |flag: u32| all.lines.iter().find(|it| it.flags == flag).unwrap().force;
    assert_near(force(Instance::JOINT), 30.0, 0.3);
    assert_near(force(Instance::CONTACT), 20.0, 0.2);
    let near = drawn(&world, |it| it.view = Some([Vec2::splat(-0.5), Vec2::splat(2.0)]));
    assert_eq!((near.lines.len(), Vec::from_iter(near.discs.iter().map(|it| it.body))), (1, vec![lying]));
}
