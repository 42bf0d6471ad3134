//! The parts in scene files and snapshots.

use super::*;

fn machines() -> (World, SceneInfo) {
    World::from_scene_toml(include_str!("../fixtures/machines.toml")).unwrap()
}

#[test]
fn a_snapshot_of_running_machines_resumes_bit_for_bit() {
    let (mut world, _) = machines();
    for _ in 0..12 {
        world.run(0.15);
        let mut copy = World::restore(&world.snapshot()).unwrap();
        [&mut world, &mut copy].into_iter().for_each(|world| world.run(0.2));
        assert_eq!(copy.state_hash(), world.state_hash(), "at {}", world.time());
    }
}

#[test]
fn a_scene_file_of_running_machines_has_all_their_parts() {
    let (mut world, info) = machines();
    world.run(3.0);
    let (copy, names) = World::from_scene_toml(&world.to_scene_toml(&info).unwrap()).unwrap();
    assert!(copy.joints().map(|it| *it.joint()).eq(world.joints().map(|it| *it.joint())));
    assert!(copy.fields().map(|it| it.1).eq(world.fields().map(|it| it.1)));
    let outlines = |world: &World| {
        let mut drawing = Drawing::default();
        world.draw(&mut drawing);
        (drawing.lines.len(), drawing.discs.len(), world.totals().mass)
    };
    assert_eq!(outlines(&copy).0, outlines(&world).0);
    assert_near(outlines(&copy).2, outlines(&world).2, 1e-4);
    for (name, &id) in &info.names {
        assert!(
            copy.get(names.names[name]).center_of_mass().abs_diff_eq(world.get(id).center_of_mass(), 1e-5),
            "{name}"
        );
    }
}

#[test]
fn machines_run_the_same_after_a_shift_of_the_origin() {
    let (mut world, info) = machines();
    let mut shifted = world.clone();
    shifted.shift_origin([64.0, 32.0]).unwrap();
    [&mut world, &mut shifted].into_iter().for_each(|world| world.run(1.0));
    for &id in info.names.values() {
        assert!(
            (shifted.get(id).position() + Vec2::new(64.0, 32.0)).abs_diff_eq(world.get(id).position(), 0.01)
        );
    }
}

#[test]
fn mistakes_in_a_file_are_named() {
    for (entry, words) in [
        ("terrain = [{ cell = 1, rows = ['#x'] }]", "'x' is neither"),
        ("terrain = [{ cell = 1, values = [[1, 2], [1]] }]", "this row has 1"),
        ("terrain = [{ cell = 1 }]", "exactly one"),
        ("terrain = [{ cell = 1e-6, region.ball = 1000 }]", "too many cells"),
        ("fill = [{ region.ball = 1, mix = [{ body.shape.ball = 0.1 }] }]", "share"),
        ("body = [{ shape.tile = { columns = 3, cell = 1, depths = [1, 1, 1, 1] } }]", "columns"),
        (
            "body = [{ name = 'a', shape.ball = 1 }]\njoint = [{ kind = 'gear', bodies = ['a'], at = [0, 0] }]",
            "ratio",
        ),
    ] {
        let error = World::from_scene_toml(&format!("version = 1\n{entry}")).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn units_and_an_opening_come_back_from_both_kinds_of_file() {
    let text = "version = 1
        units = { length = 'cm' }
        opening = { tool = 'grab', plot = ['x'], against = 'y', bodies = ['bob'] }
        body = [{ name = 'bob', shape.ball = 1 }]";
    let (world, info) = World::from_scene_bytes(text.as_bytes(), "lesson.toml").unwrap();
    assert_eq!((&*info.units.length, &*info.units.mass), ("cm", "kg"));
    assert_eq!(info.opening.bodies, [info.names["bob"]]);
    assert_eq!(World::from_scene_toml(&world.to_scene_toml(&info).unwrap()).unwrap().1, info);
    assert_eq!(World::restore_with_info(&world.snapshot_with(&info)).unwrap().1, info);
    for (good, bad, key) in [("'cm'", "''", "length"), ("['bob']", "['rob']", "rob")] {
        let error = World::from_scene_bytes(text.replace(good, bad).as_bytes(), "lesson.toml").unwrap_err();
        assert!(["lesson.toml", key].iter().all(|word| error.to_string().contains(word)), "{error}");
    }
}
