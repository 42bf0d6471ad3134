//! The excavator, driven by its keys.

use shingle::{Motor, SceneInfo, World};

fn hold(world: &mut World, info: &SceneInfo, keys: &[&str], steps: usize) {
    let is_held = |key: &Option<String>| f32::from(key.as_deref().is_some_and(|key| keys.contains(&key)));
    for (&id, drive) in &info.drives {
        let Motor { speed, strength, .. } = drive.motor.unwrap();
        let throttle = is_held(&drive.forward) - is_held(&drive.backward);
        world.edit_joint(id, |joint| *joint = joint.motor(throttle * speed, strength)).unwrap();
    }
    (0..steps).for_each(|_| world.step(1.0 / 60.0).unwrap());
}

#[test]
fn it_digs_through_the_bank_and_lifts_a_bucket_of_sand() {
    let (mut world, info) = World::from_scene_toml(include_str!("../scenes/excavator.toml")).unwrap();
    let ground = |world: &World| world.obstacles().map(|tile| tile.shape().area()).sum::<f32>();
    let before = ground(&world);
    assert_eq!(world.columns().len(), 15_008);
    let legs =
        [(&["down", "e", "left"][..], 60), (&["down", "e"], 100), (&["a", "q"], 130), (&["q", "up"], 160)];
    for (keys, steps) in legs {
        hold(&mut world, &info, keys, steps);
    }
    let lifted = world.columns().y.iter().filter(|&&y| y > 1.5).count();
    assert!(
        before - ground(&world) > 1.0 && lifted > 150,
        "dug {}, lifted {lifted}",
        before - ground(&world)
    );
}
