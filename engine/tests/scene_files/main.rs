//! Scene files: loading, saving, and the messages for mistakes.

mod messages;
mod saving;
mod syntax;

use shingle::{
    Body, Combine, Field, Filter, Motor, MutualGravity, SceneError, SceneInfo, Shape, Vec2, World,
};

const EVERYTHING: &str = include_str!("../fixtures/everything.toml");

fn run(world: &mut World, steps: usize) {
    (0..steps).for_each(|_| world.step(1.0 / 60.0).unwrap());
}

/// The error for these lines, which follow the version.
#[track_caller]
fn refusal(lines: &str) -> SceneError {
    World::from_scene_toml(&format!("version = 1\n{lines}")).unwrap_err()
}

#[test]
fn keys_mean_what_the_builders_do() {
    let (mut world, info) = World::from_scene_toml(EVERYTHING).unwrap();
    let pieces = [Shape::ball(0.5).placed([1.0, 0.0], 0.0), Shape::regular(5, 0.6).placed([0.0, 0.0], 0.3)];
    let odd = Body::dynamic(Shape::compound(pieces)).position([-28.0, 20.0]).angle(0.5).velocity([1.0, 2.0]);
    let odd = odd
        .angular_velocity(3.0)
        .mass(7.0)
        .inertia(9.0)
        .friction(0.1)
        .restitution(0.2)
        .rolling_resistance(0.05);
    let odd = odd.friction_rule(Combine::Average).restitution_rule(Combine::Max).filter(Filter::new(3, 0xff));
    let odd =
        odd.linear_damping(0.1).angular_damping(0.2).linear_drag(0.3).quadratic_drag(0.04).gravity_scale(0.5);
    let odd = odd.acceleration([0.1, 0.0]).angular_acceleration(0.25).bullet(true).can_sleep(false);
    let odd = odd.contact_events(true).hit_events(1.5).lifetime(100.0).user_data(42);
    let sleeper = Body::dynamic(Shape::rect(1.0, 1.0)).density(2.0).friction(0.5).position([-35.0, 0.5]);
    for (name, body) in [("odd", odd), ("sleeper", sleeper)] {
        let twin = world.spawn(body).unwrap();
        assert_eq!(world.body(info.names[name]).unwrap().to_body(), world.body(twin).unwrap().to_body());
    }
    assert_eq!(
        (info.title.as_deref(), info.view),
        (Some("Everything"), Some([Vec2::new(-30.0, 0.0), Vec2::splat(30.0)]))
    );
    assert_eq!(world.body(world.walls().unwrap()).unwrap().material().restitution, 0.25);
    assert!(!world.body(info.names["spare"]).unwrap().is_enabled());
    let spring = world.joints().find(|joint| joint.bodies() == (info.names["bob"], None)).unwrap();
    assert_eq!((spring.anchors()[1], spring.joint().length), (Vec2::new(-20.0, 12.0), Some(2.0)));
    assert_eq!(world.fields().last().unwrap().1, Field::vortex([0.0, 3.0], 2.0, 1.0).within_radius(3.0));
}

#[test]
fn every_example_runs() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/scenes")).unwrap();
    let paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    assert!(paths.len() >= 3);
    for path in paths {
        let (mut world, info) = World::load_scene(&path).unwrap();
        run(&mut world, 30);
        assert!(
            info.title.is_some()
                && info.warnings.is_empty()
                && world.totals().kinetic_energy > 0.0
                && world.bodies_set_aside().count() == 0
        );
    }
}

#[track_caller]
fn assert_survives_saving(world: &World, info: &SceneInfo) -> World {
    let (copy, copied_info) = World::from_scene_toml(&world.to_scene_toml(info).unwrap()).unwrap();
    assert_eq!((&copied_info.title, copied_info.view, copy.len()), (&info.title, info.view, world.len()));
    assert!(info.names.keys().all(|name| copied_info.names.contains_key(name)));
    let nearness = |a: &shingle::BodyRef, b: &shingle::BodyRef| {
        a.position().distance(b.position())
            + f32::from(a.shape() != b.shape())
            + (a.radius() - b.radius()).abs()
            + (a.mass() / b.mass().max(1e-30) - 1.0).abs()
    };
    let twin_of = |id| {
        let body = world.body(id).unwrap();
        copy.bodies().min_by(|a, b| nearness(a, &body).total_cmp(&nearness(b, &body))).unwrap()
    };
    for body in world.bodies() {
        let twin = twin_of(body.id());
        assert!(twin.position().distance(body.position()) < 1e-4 && twin.is_enabled() == body.is_enabled());
        assert!((twin.mass() - body.mass()).abs() <= 1e-6 * body.mass());
        assert!((twin.inertia() - body.inertia()).abs() <= 1e-5 * body.inertia());
        let rest = |body: shingle::BodyRef| body.to_body().position([0.0, 0.0]).mass(1.0).inertia(1.0);
        assert_eq!(rest(twin), rest(body));
    }
    assert_eq!(copy.joint_count(), world.joint_count());
    for (joint, twin) in world.joints().zip(copy.joints()) {
        let (first, second) = joint.bodies();
        assert_eq!(twin.bodies(), (twin_of(first).id(), second.map(|second| twin_of(second).id())));
        assert_eq!(twin.joint(), joint.joint());
    }
    let others = |world: &World| {
        let soft = world.soft_bodies().map(|soft| {
            (soft.kind(), soft.outlines(), soft.rest_area(), soft.is_torn(), soft.stays().count())
        });
        let fields =
            world.fields().map(|(_, it)| (it.kind(), it.region(), it.layers(), it.source().is_some()));
        let emitters = world
            .emitters()
            .map(|(_, it)| (it.region.clone(), it.template.clone().position([0.0, 0.0]), it.rate));
        let sinks = world.sinks().map(|(_, sink)| (sink.region.clone(), sink.outside));
        let lists =
            (Vec::from_iter(soft), Vec::from_iter(fields), Vec::from_iter(emitters), Vec::from_iter(sinks));
        (world.settings(), world.mutual_gravity(), lists)
    };
    assert_eq!(others(&copy), others(world));
    copy
}

#[test]
fn a_saved_world_loads_as_it_was() {
    let (mut world, info) = World::from_scene_toml(EVERYTHING).unwrap();
    assert_survives_saving(&world, &info);
    world.spawn_all(shingle::Fluid::WATER.viscosity(0.1).block([33.0, 0.0], [4, 4], 0.5)).unwrap();
    world.spawn(Body::dynamic(Shape::ball(0.3)).position([0.0, 35.0]).user_data(u64::MAX)).unwrap();
    run(&mut world, 90);
    world.add_field(Field::gravity_of(info.names["odd"], 2.0, 0.5)).unwrap();
    world.set_mutual_gravity(Some(MutualGravity::new(0.01).softening(0.5))).unwrap();
    let point = world.soft_bodies().last().unwrap().points().nth(3).unwrap();
    world.remove(point).unwrap();
    let mut copy = assert_survives_saving(&world, &info);
    run(&mut copy, 10);
    run(&mut world, 10);
    assert!(copy.totals().center_of_mass.distance(world.totals().center_of_mass) < 0.02);
}

#[test]
fn every_built_in_scene_can_be_saved() {
    for recipe in shingle::scenes::all() {
        let mut world = recipe.scene(60).unwrap().build().unwrap();
        run(&mut world, 5);
        assert_survives_saving(&world, &SceneInfo::default());
    }
}

#[test]
fn a_mistake_is_named_with_its_line_and_field() {
    let ball = "[[body]]\nname = 'a'\nshape = { ball = 1 }\n";
    let cases = [
        ("[world]\ngravty = [0, 1]".to_owned(), 3, "world.gravty", "unknown key"),
        ("[world]\ngravity = [0, -9,81]".into(), 3, "world.gravity", "two values"),
        ("[world]\nsubsteps = 0".into(), 3, "world.substeps", "from 1 to 256"),
        ("[world]\nwrap = [true, true]".into(), 3, "world.wrap", "without bounds"),
        ("[[bodies]]".into(), 2, "bodies", "unknown key"),
        ("[body]\nmass = 1".into(), 2, "body", "[[name]]"),
        ("[[body]]\nmass = 1".into(), 2, "body[0].shape", "missing"),
        ("[[body]]\nshape = { ball = 1, rect = [1, 1] }".into(), 3, "body[0].shape.rect", "already"),
        (format!("{ball}[[body]]\n\nshape = {{ ball = -1 }}"), 7, "body[1].shape.ball", "but is -1"),
        (format!("{ball}mass = 2\nfriction = -2"), 6, "body[0].friction", "but is -2"),
        (format!("{ball}angle = 1\nvelocity = [0, nan]"), 6, "body[0].velocity[1]", "finite"),
        (format!("{ball}mass = '2'"), 5, "body[0].mass", "a number"),
        (format!("{ball}mass = 2,5"), 5, "mass", ""),
        (format!("{ball}mass =\u{a0}2"), 5, "mass", "U+00A0"),
        (format!("{ball}kind = 'static'"), 5, "body[0].kind", "`fixed`"),
        (format!("{ball}like = 'sand'"), 5, "body[0].like", "[template.sand]"),
        (format!("{ball}{ball}"), 6, "body[1].name", "twice"),
        ("[template.sand]\nmass = -3".into(), 3, "template.sand.mass", "positive"),
        (format!("{ball}[[joint]]\nkind = 'rope'\nbodies = ['a', 'b']"), 7, "joint[0].bodies[1]", "\"b\""),
        (
            "[[field]]\nkind = 'vortex'\nstrength = 1\ncore = 1\nsoftening = 1".into(),
            6,
            "field[0].softening",
            "not apply",
        ),
        (
            "[[body]]\nshape.compound = [\n{ ball = 1 },\n{ ball = 0 },\n]".into(),
            5,
            "body[0].shape.compound[1].ball",
            "but is 0",
        ),
        ("[[crowd]]\nradii = [1]\npositions = [[0, 0], [2, 0]]".into(), 3, "crowd[0].radii", "2 positions"),
    ];
    for (lines, line, field, words) in cases {
        let error = refusal(&lines);
        assert_eq!((error.line, error.field.as_deref()), (Some(line), Some(field)), "{error}");
        assert!(error.message.contains(words), "{error}");
    }
}

#[test]
fn no_misspelt_key_is_ignored() {
    let ends = EVERYTHING.match_indices(" = ").map(|(end, _)| end);
    for end in ends {
        let error =
            World::from_scene_toml(&format!("{}x{}", &EVERYTHING[..end], &EVERYTHING[end..])).unwrap_err();
        let line = EVERYTHING[..end].lines().count();
        assert!(error.line == Some(line) || EVERYTHING[..end].ends_with("version"), "{error}");
    }
}

#[test]
fn the_version_is_checked_before_the_keys() {
    let message = |text| World::from_scene_toml(text).unwrap_err().to_string();
    assert_eq!(
        message("\nversion = 2\nnovelty = 1"),
        "line 2: version: this engine reads version 1, but the file has 2"
    );
    assert!(message("").contains("version = 1"));
}

#[test]
fn a_file_that_asks_too_much_is_refused() {
    let fill =
        |side: f32| format!("[[fill]]\nregion = {{ rect = [{side}, {side}] }}\nbody.shape.ball = 0.5\n");
    let vanes = "{ agitator = { vanes = 1000, length = 1, radius = 0.1 } }";
    for lines in [
        fill(1e9),
        fill(2000.0),
        fill(1000.0).repeat(2),
        format!("{}limit = 1\n", fill(7000.0)).repeat(2),
        "[[soft_body]]\nkind = 'cloth'\ncorner = [0, 0]\ncolumns = 4000000000\nrows = 4000000000\nspacing = 1".into(),
        "[[body]]\nshape.regular = { sides = 9000000000000, radius = 1 }".into(),
        format!("[[fill]]\nregion = {{ ball = 500 }}\nbody.shape = {vanes}"),
    ] {
        assert!(refusal(&lines).message.starts_with("too many"), "{lines}");
    }
    let huge = tempfile::NamedTempFile::new().unwrap();
    huge.as_file().set_len(SceneInfo::MAX_BYTES as u64 + 1).unwrap();
    assert!(World::load_scene(huge.path()).unwrap_err().message.contains("384 MiB"));
}

#[test]
fn what_would_take_long_to_build_is_refused_with_its_cause() {
    for (lines, field, words) in [
        (
            "[[body]]\nshape.regular = { sides = 2048, radius = 9 }\n".repeat(600),
            "body[512]",
            "large polygons",
        ),
        (
            format!("[[body]]\nshape.polygon = [{}]\n", "0,".repeat(2048)).repeat(3073),
            "body[3072]",
            "large polygons",
        ),
        (format!("[[body]]\nshape.compound = [{}]", "{},".repeat(Shape::MAX_PARTS + 1)), "body[0]", "pieces"),
        (
            format!("[[crowd]]\npositions = [{}]", "0,".repeat(SceneInfo::MAX_BODIES + 1)),
            "crowd",
            "many bodies",
        ),
        (format!("view = [{}]", "0,".repeat((1 << 22) + 1)), "view", "values in a list"),
    ] {
        let error = refusal(&lines);
        assert!(error.field.as_ref().unwrap().starts_with(field) && error.message.contains(words), "{error}");
    }
}

#[test]
fn text_from_windows_reads_the_same() {
    let windows = format!("\u{feff}{}", EVERYTHING.replace('\n', "\r\n"));
    let hash = |text| World::from_scene_toml(text).unwrap().0.state_hash();
    assert_eq!(hash(&windows), hash(EVERYTHING));
}

#[test]
fn errors_name_the_file_and_a_failed_save_spares_the_old_one() {
    let (folder, (world, mut info)) =
        (tempfile::tempdir().unwrap(), World::from_scene_toml(EVERYTHING).unwrap());
    let path = folder.path().join("scene.toml");
    assert_eq!(World::load_scene(&path).unwrap_err().file.as_ref(), Some(&path));
    std::fs::write(&path, b"version = 1\ntitle = 'caf\xe9'").unwrap();
    assert!(
        World::load_scene(&path).unwrap_err().to_string().contains("scene.toml:2: the text is not UTF-8")
    );

    world.save_scene(&path, &info).unwrap();
    let saved = std::fs::read(&path).unwrap();
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    info.title = None;
    assert!(world.save_scene(&path, &info).is_err());
    assert_eq!(
        (std::fs::read(&path).unwrap(), std::fs::read_dir(folder.path()).unwrap().count()),
        (saved, 1)
    );
    assert_eq!(World::load_scene(&path).unwrap().0.len(), world.len());
}

#[test]
fn deep_nesting_is_refused_before_it_can_overflow_the_stack() {
    let dotted = format!("{{ {}a = ", "a.".repeat(60));
    let quoted = format!("{{ {}a = ", r#""}\\\"".'#'."#.repeat(30));
    for value in ["[".repeat(100_000), dotted.repeat(78) + "1" + &"}".repeat(78), quoted.repeat(2)] {
        let error = refusal(&format!("title = '''it's''''\nview = {value}"));
        assert!(error.line == Some(3) && error.message.contains("64 deep"), "{error}");
    }
}

#[test]
fn brackets_in_strings_and_comments_are_not_nesting() {
    let noise = "[{a.b=".repeat(100);
    let shape = "{ compound = [".repeat(31) + "{ ball = 0.5 }" + &"] }".repeat(31);
    for quote in ["'", "\"", "'''", "\"\"\""] {
        let text = format!("version = 1 # {noise}\ntitle = {quote}{noise}{quote}\n[[body]]\nshape = {shape}");
        assert_eq!(World::from_scene_toml(&text).unwrap().1.title.as_ref(), Some(&noise));
    }
}

#[test]
fn a_list_does_not_stand_for_a_table() {
    let error = refusal("[[body]]\nshape.capsule = [1, 0,5]");
    assert_eq!(error.field.as_deref(), Some("body[0].shape.capsule"));
    assert!(error.message.contains("list, expected a table"), "{error}");
}

#[test]
fn the_largest_particle_of_fluid_loads() {
    let (world, _) = World::from_scene_toml("version = 1\n[[body]]\nshape.ball = 1e9\nfluid = {}").unwrap();
    assert_eq!(world.bodies().next().unwrap().radius(), 1e9);
}

#[test]
fn an_inertia_is_saved_where_the_shape_implies_one_out_of_range() {
    let mut world = World::new(shingle::Settings::default()).unwrap();
    let heavy = Body::dynamic(Shape::ball(100.0)).mass(1e36).inertia(4.0);
    world.spawn_all([heavy.clone(), heavy.position([500.0, 0.0]).lock_rotation(true)]).unwrap();
    assert_survives_saving(&world, &SceneInfo::default());
}

#[test]
fn the_tolerance_and_the_caps_are_read_written_and_checked() {
    let text = "version = 1\n[world]\ntolerance = 0.004\nmax_substeps = 500\nmax_slices = 7\n";
    let (world, info) = World::from_scene_toml(text).unwrap();
    assert_eq!((world.tolerance(), world.max_substeps(), world.max_slices()), (0.004, 500, 7));
    let (again, _) = World::from_scene_toml(&world.to_scene_toml(&info).unwrap()).unwrap();
    assert_eq!(again.settings(), world.settings());
    for (key, value) in [("tolerance", "0"), ("max_substeps", "0"), ("max_slices", "5000")] {
        let message = refusal(&format!("[world]\n{key} = {value}")).to_string();
        assert!(message.contains(key), "{message}");
    }
}

const CART: &str = r#"version = 1
about = "A wheel to drive"
follow = "balls[3]"
body = [{ name = "wheel", shape.ball = 1 }]
fill = [{ name = "balls", region = { rect = [4, 4], position = [9, 0] }, body.shape.ball = 0.4 }]
[[joint]]
kind = "revolute"
bodies = ["wheel"]
at = [0, 0]
motor = { speed = -20, strength = 50, forward = "Right", backward = "A", brake = true }
"#;

#[test]
fn what_an_app_is_told_survives_saving() {
    let (mut world, mut info) = World::from_scene_toml(CART).unwrap();
    let (&joint, drive) = info.drives.first_key_value().unwrap();
    assert_eq!((drive.forward.as_deref(), drive.backward.as_deref()), (Some("right"), Some("a")));
    assert!(drive.brake && info.about.as_deref() == Some("A wheel to drive"));
    let again =
        |world: &World, info: &_| World::from_scene_toml(&world.to_scene_toml(info).unwrap()).unwrap();
    info.warnings.push("ignored".into());
    assert_eq!(again(&world, &info).1, info);

    world.remove(info.follow.unwrap()).unwrap();
    world.remove_joint(joint).unwrap();
    let (_, left) = again(&world, &info);
    assert!(left.follow.is_none() && left.drives.is_empty() && left.warnings.is_empty());

    for (old, new, field) in [
        ("Right", "space", "joint[0].motor.forward"),
        (r#"forward = "Right", backward = "A","#, "", "joint[0].motor.brake"),
        ("balls[3]", "cart", "follow"),
    ] {
        assert_eq!(World::from_scene_toml(&CART.replace(old, new)).unwrap_err().field.unwrap(), field);
    }
}

#[test]
fn a_driven_motor_keeps_its_rating_while_it_is_stopped() {
    let (mut world, info) = World::from_scene_toml(CART).unwrap();
    let (rating, stopped) = (Some(Motor::new(-20.0, 50.0)), Some(Motor::new(0.0, 0.0)));
    let id = *info.drives.keys().next().unwrap();
    world.edit_joint(id, |joint| joint.motor = stopped).unwrap();
    let motors = |(world, info): (World, SceneInfo)| {
        let joint = world.joints().next().unwrap();
        (joint.joint().motor, info.drives[&joint.id()].motor)
    };

    assert_eq!(
        motors(World::from_scene_toml(&world.to_scene_toml(&info).unwrap()).unwrap()),
        (rating, rating)
    );
    assert_eq!(motors(World::restore_with_info(&world.snapshot_with(&info)).unwrap()), (stopped, rating));
}

#[test]
fn a_snapshot_keeps_the_info_beside_the_same_world() {
    let (world, mut info) = World::from_scene_toml(CART).unwrap();
    (info.title, info.view) = (Some("Cart".into()), Some([Vec2::ZERO, Vec2::ONE]));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cart.snapshot");
    world.save_snapshot_with(&path, &info).unwrap();
    let (copy, kept) = World::load_snapshot_with_info(&path).unwrap();
    assert_eq!((copy.snapshot(), kept), (world.snapshot(), info));
    assert_eq!(World::load_snapshot(&path).unwrap().snapshot(), world.snapshot());
    for plain in [&world.snapshot()[..], include_bytes!("../fixtures/version-1.snapshot")] {
        assert_eq!(World::restore_with_info(plain).unwrap().1, SceneInfo::default());
    }
}
