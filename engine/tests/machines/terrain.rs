//! Ground that is dug and filled.

use std::f32::consts::PI;

use super::*;

/// Level at y = 0, from x = -50 to 50.
fn ground(world: &mut World) -> Vec<BodyId> {
    world.add_terrain(Terrain::from_region(Region::rect([-50.0, -10.0], [50.0, 0.0]), 0.25)).unwrap()
}

fn area(world: &World) -> f32 {
    world.obstacles().map(|tile| tile.shape().area()).sum()
}

fn height(world: &World, x: f32) -> f32 {
    world.query().kinds([BodyKind::Fixed]).cast_ray([x, 30.0], [0.0, -1.0], 100.0).unwrap().unwrap().point.y
}

#[test]
fn values_of_any_scale_give_a_smooth_slope_and_a_bitmap_its_cells() {
    for scale in [1e-20, 1.0, 1e30] {
        let mut world = space();
        let values = (0..60 * 40)
            .map(|cell| scale * (5.0 + 0.3 * ((cell % 60) as f32 + 0.5) - ((cell / 60) as f32 + 0.5)));
        world.add_terrain(Terrain::from_values(60, values, 0.5)).unwrap();
        (4..112)
            .map(|step| 0.25 * step as f32 + 0.1)
            .for_each(|x| assert_near(height(&world, x), 2.5 + 0.3 * x, 0.02));
    }
    let mut world = space();
    world
        .add_terrain(
            Terrain::from_bitmap(40, (0..40 * 20).map(|cell| cell < 40 * 10), 1.0).corner([-20.0, -10.0]),
        )
        .unwrap();
    assert_near(height(&world, 3.3), 0.0, 1e-5);
    assert_near(area(&world), 399.5, 0.01);
}

#[test]
fn digging_and_filling_tell_their_area() {
    let mut world = earth();
    ground(&mut world);
    let (hole, before) = (Region::circle([1.0, 0.0], 3.0), area(&world));
    assert_near(world.dig(&hole).unwrap(), 4.5 * PI, 0.1);
    assert_near(height(&world, 1.0), -3.0, 0.02);
    assert_eq!(world.dig(&hole).unwrap(), 0.0);
    assert_near(world.fill_terrain(&Region::rect([-5.0, -5.0], [5.0, 0.0])).unwrap(), 4.5 * PI, 0.1);
    assert_near(area(&world), before, 0.05);

    assert_near(world.dig(&Region::circle([0.0, 0.0], 1000.0)).unwrap(), before, 0.1);
    let stone = world.add(ball([0.0, 1.0], 1.0));
    world.run(2.0);
    assert!(world.get(stone).position().y < -15.0);
    assert_near(world.fill_terrain(&Region::circle([0.0, -5.0], 2.0)).unwrap(), 4.0 * PI, 0.1);
}

#[test]
fn a_dig_wakes_only_what_lies_near_it() {
    let mut world = earth();
    ground(&mut world);
    let crates = world
        .spawn_all(
            (0..9).map(|it| Body::dynamic(Shape::rect(1.0, 1.0)).position([10.0 * it as f32 - 40.0, 0.5])),
        )
        .unwrap();
    world.run(3.0);
    world.dig(&Region::rect([-1.0, -2.0], [1.0, 1.0])).unwrap();
    assert_eq!(Vec::from_iter(crates.iter().filter(|&&id| !world.get(id).is_asleep())), [&crates[4]]);
    world.run(3.0);
    assert_near(world.get(crates[4]).position().y, -1.5, 0.03);
}

#[test]
fn the_seams_of_cells_and_tiles_make_no_bumps_and_let_nothing_through() {
    let mut world = earth();
    ground(&mut world);
    let sled =
        Body::dynamic(Shape::rect(1.0, 0.4)).position([-40.0, 0.2]).velocity([10.0, 0.0]).friction(0.0);
    let sled = world.add(sled);
    let shot = |it: usize| {
        Body::dynamic(Shape::ball(0.02)).position([30.0 + 0.125 * it as f32, 3.0]).velocity([0.0, -300.0])
    };
    let shots = world.spawn_all((0..100).map(shot)).unwrap();
    world.run(5.0);
    assert!(
        world.get(sled).velocity().abs_diff_eq(Vec2::new(10.0, 0.0), 0.02),
        "{}",
        world.get(sled).velocity()
    );
    assert!(shots.iter().all(|&id| world.get(id).position().y > 0.0));
}

#[test]
fn a_body_that_digs_bores_a_tunnel() {
    let mut world = space();
    ground(&mut world);
    let mole =
        world.add(Body::dynamic(Shape::ball(1.0)).position([-52.0, -5.0]).velocity([3.0, 0.0]).digs(0.15));
    let before = area(&world);
    world.run(4.0);
    assert_near(world.get(mole).position().x, -40.0, 0.05);
    assert_near(before - area(&world), 23.0 + 0.5 * PI * 1.15 * 1.15, 0.4);
}

#[test]
fn a_bad_terrain_is_refused_by_name() {
    let mut world = space();
    for (terrain, name) in [
        (Terrain::from_values(3, [1.0; 4], 1.0), "columns"),
        (Terrain::from_values(0, [], 1.0), "columns"),
        (Terrain::from_values(1, [f32::NAN], 1.0), "value"),
        (Terrain::from_bitmap(1, [true], 0.0), "cell"),
        (Terrain::from_region(Region::circle([0.0; 2], 1e6), 1e-3), "cells"),
        (Terrain::from_bitmap(1, [true], 1.0).template(ball([0.0; 2], 1.0)), "template"),
    ] {
        let error = world.add_terrain(terrain).unwrap_err().to_string();
        assert!(error.contains(name) && world.is_empty(), "{error}");
    }
}
