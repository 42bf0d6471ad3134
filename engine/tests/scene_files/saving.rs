//! A save loses nothing silently, and what was saved opens.

use shingle::*;

use super::{assert_survives_saving, refusal, run};

fn boxed() -> World {
    let bounds = Bounds::new([0.0, 0.0], [10.0, 10.0]).material(Material::OBSTACLE.friction(0.7));
    let mut world = World::new(Settings::default().gravity([0.0, -10.0]).bounds(bounds)).unwrap();
    world.spawn(Body::dynamic(Shape::ball(0.5)).position([5.0, 1.0])).unwrap();
    world
}

#[test]
fn removed_walls_stay_removed() {
    let mut world = boxed();
    assert!(!world.to_scene_toml(&SceneInfo::default()).unwrap().contains("walled"));
    world.remove(world.walls().unwrap()).unwrap();
    run(&mut world, 60);
    assert_eq!(assert_survives_saving(&world, &SceneInfo::default()).walls(), None);
    // The ball has fallen out, and that is no mistake.
    let (_, info) = World::from_scene_toml(&world.to_scene_toml(&SceneInfo::default()).unwrap()).unwrap();
    assert_eq!(info.warnings, [""; 0]);
}

#[test]
fn changed_walls_stay_changed_and_are_still_the_walls() {
    let changes: [fn(&mut BodyMut); 5] = [
        |walls| walls.set_enabled(false),
        |walls| walls.set_pose([4.0, 3.0], 0.2).unwrap(),
        |walls| walls.set_filter(Filter::new(2, 2)),
        |walls| walls.set_kind(BodyKind::Kinematic).unwrap(),
        |walls| walls.set_user_data(7),
    ];
    for change in changes {
        let mut world = boxed();
        let walls = world.walls().unwrap();
        change(&mut world.body_mut(walls).unwrap());
        world.join(world.columns().id[0], walls, Joint::distance()).unwrap();
        let mut copy = assert_survives_saving(&world, &SceneInfo::default());
        copy.set_bounds(None).unwrap();
        assert_eq!((copy.len(), copy.joint_count()), (1, 0));
    }
}

#[test]
fn only_bounds_without_walls_leave_their_name_free() {
    let body = "[[body]]\nname = 'walls'\nshape.ball = 1\n";
    let bounds = "[world]\nbounds = [[-5, -5], [5, 5]]\n";
    for lines in [body.to_owned(), format!("{bounds}{body}"), format!("{bounds}walled = false\n{body}{body}")]
    {
        assert!(refusal(&lines).field.unwrap().ends_with(".name"), "{lines}");
    }
    assert!(refusal("[world]\nwalled = false").message.contains("without bounds"));
}

#[test]
fn a_closure_is_not_dropped_without_a_word() {
    let [mut field, mut law, mut hook] = [(); 3].map(|()| boxed());
    field.add_field(Field::custom(|chunk| chunk.force_x.fill(1.0))).unwrap();
    law.add_pair_force(PairForce::new(CustomLaw::new(1.0, |pairs| pairs.repulsion.fill(1.0)))).unwrap();
    hook.set_contact_hook(1, |contact| contact.friction = 0.0);
    let old = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(old.path(), "old").unwrap();
    for (world, words) in [(field, "custom field"), (law, "custom law"), (hook, "contact hook")] {
        for world in [World::restore(&world.snapshot()).unwrap(), world] {
            let error = world.save_scene(old.path(), &SceneInfo::default()).unwrap_err();
            assert!(error.message.contains(words), "{error}");
        }
    }
    assert_eq!(std::fs::read(old.path()).unwrap(), b"old");
}
