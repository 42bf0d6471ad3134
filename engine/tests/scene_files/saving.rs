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

/// Counts are checked before keys are. So a wrong key shows that the counts passed, and spares building the world.
#[track_caller]
fn assert_within_limits(entry: &str) {
    // Release 0.1 wrote up to 64 MiB.
    let entries = entry.repeat((64 << 20) / entry.len());
    assert_eq!(refusal(&format!("titel = 1\n{entries}")).field.as_deref(), Some("titel"));
}

#[test]
fn the_limits_pass_all_that_fits_in_a_save_of_the_first_release() {
    assert_within_limits("\n[[sink]]\nregion = { ball = 1.0 }\n");
    assert_within_limits(&format!("\n[[body]]\nshape = {{ polygon = {:?} }}\n", [[0.0; 2]; 2048]));
}

/// As release 0.1 writes a body whose shape is a rounded polygon, turned and moved.
#[test]
fn hundreds_of_the_largest_polygons_open_and_save() {
    let corner = |index: usize| Vec2::new(index as f32, if index == 2047 { 100.0 } else { 0.0 });
    let corners: Vec<_> = (0..2048).map(|index| corner(index).to_array()).collect();
    let piece = format!("{{ polygon = {corners:?}, rounding = 0.5, position = [1.0, 2.0], angle = 0.5 }}");
    let body = |x| format!("\n[[body]]\nshape = {{ compound = [{piece}] }}\nposition = [{x}.0, 0.0]\n");
    let text = format!("version = 1\n{}", (0..520).map(body).collect::<String>());
    let (world, mut info) = World::from_scene_toml(&text).unwrap();
    let shape = Shape::polygon(corners.clone()).rounded(0.5).placed([1.0, 2.0], 0.5);
    assert!(world.len() == 520 && world.bodies().all(|body| body.shape() == shape));

    // With names they stay apart, and are not saved as one crowd.
    info.names.extend(world.bodies().enumerate().map(|(index, body)| (format!("b{index}"), body.id())));
    assert_eq!(world.to_scene_toml(&info).unwrap().matches("polygon").count(), 520);
}

#[test]
fn keys_of_nested_compounds_mean_what_the_builders_do() {
    let inner = "{ compound = [{ regular = { sides = 12, radius = 1 }, angle = 0.3, filter.layers = 2 }, \
                 { corners = [[0, 0], [2, 1]], sensor = true }], position = [1, 2], angle = 1, rounding = 0.1 }";
    let text = format!(
        "version = 1\n[[body]]\nshape = {{ compound = [{inner}], one_way = [0, 1], position = [3, 0] }}"
    );
    let pieces = [
        Shape::regular(12, 1.0).filter(Filter::new(2, Filter::default().mask)).placed([0.0, 0.0], 0.3),
        Shape::rect(2.0, 1.0).sensor(true).placed([1.0, 0.5], 0.0),
    ];
    let shape = Shape::compound(pieces)
        .rounded(0.1)
        .placed([1.0, 2.0], 1.0)
        .one_way([0.0, 1.0])
        .placed([3.0, 0.0], 0.0);
    assert_eq!(World::from_scene_toml(&text).unwrap().0.bodies().next().unwrap().shape(), shape);
}
