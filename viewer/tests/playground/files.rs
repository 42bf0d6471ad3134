//! Saving, opening, reloading and recording, with no work lost.

use std::fs;

use shingle::Vec2;
use viewer::{Control, Event, Key, Tool};

use crate::{Player, assert_near};

const BALL: &str = "version = 1\nview = [[-16, 0], [16, 20]]\n[[body]]\nshape = { ball = 1 }\n";

#[test]
fn what_was_built_is_saved_and_opened_again() {
    for name in ["built.toml", "built.snapshot"] {
        let (folder, mut player) = (tempfile::tempdir().unwrap(), Player::with_a_car());
        let needs_a_body = [Tool::Hinge, Tool::Motor, Tool::Weld, Tool::Slider];
        for (index, tool) in
            Tool::ALL.into_iter().filter(|tool| ![Tool::Eraser, Tool::Select].contains(tool)).enumerate()
        {
            let place = Vec2::new(4.0 * (index % 7) as f32 - 13.0, 6.0 + 3.8 * (index / 7) as f32);
            needs_a_body.contains(&tool).then(|| player.drag(Tool::Box, place - 0.6, place + 0.6));
            player.drag(tool, place, place + 1.0);
        }
        let census = |player: &Player| {
            let (world, drives) = (player.world(), player.session.info().drives.len());
            let centre = world.bodies().map(|body| body.position()).sum::<Vec2>() / world.len() as f32;
            let sources = world.fields().count() + world.emitters().count() + world.sinks().count();
            ([world.len(), world.joint_count(), sources, world.particles().count(), drives], centre)
        };
        let before = census(&player);
        player.save_as(&folder.path().join(name));
        assert_eq!(player.error(), None);
        player.click(Control::Clear);
        player.open(&folder.path().join(name));
        assert_eq!((player.error(), census(&player).0), (None, before.0));
        assert_near(census(&player).1, before.1, 1e-3);
        player.run_holding(Key::Right, 30);
        assert!(player.bodies()[0].velocity().x > 0.5);
    }
}

#[test]
fn a_bad_file_is_a_message_and_leaves_the_world_alone() {
    let (folder, mut player) = (tempfile::tempdir().unwrap(), Player::with_a_car());
    for (shortcut, name) in [('o', "absent.toml"), ('s', "absent/scene.toml"), ('s', "scene.jpeg")] {
        player.send(Event::Shortcut(shortcut));
        player.name_file(&folder.path().join(name));
        assert!(player.error().unwrap().contains(name), "{:?}", player.error());
        assert!(player.bodies().len() == 3 && player.app.report().unsaved);
    }
}

#[test]
fn a_save_that_fails_half_way_leaves_the_old_file_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    fs::write(&path, "old").unwrap();
    let outcome = viewer::export::Output::create(&path).unwrap().finish(|output| {
        output.write_all(&[b'x'; 100_000])?;
        anyhow::bail!("the disk is full")
    });
    assert!(outcome.is_err());
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_save_asks_before_it_replaces_any_text_but_its_own() {
    let (mut player, folder) = Player::of_text(BALL);
    let text = || fs::read_to_string(folder.path().join("scene.toml")).unwrap();
    let save = |player: &mut Player| {
        player.send(Event::Shortcut('s'));
        player.tap(Key::Enter);
    };
    save(&mut player);
    player.send(Event::KeyRepeated(Key::Enter));
    assert_eq!(text(), BALL);
    player.click_labelled("Replace");
    let saved = text();
    assert_ne!(saved, BALL);
    player.drag(Tool::Ball, [5.0, 10.0], [5.0, 10.0]);
    save(&mut player);
    assert!(text() != saved && player.app.find_labelled("Replace").is_none());
}

#[test]
fn a_bare_name_gets_its_ending_and_reset_goes_back_to_the_save() {
    let (folder, mut player) = (tempfile::tempdir().unwrap(), Player::with_a_car());
    player.save_as(&folder.path().join("машина 1.5"));
    assert!(folder.path().join("машина 1.5.toml").is_file() && !player.app.report().unsaved);
    player.run_holding(Key::Right, 60);
    player.click(Control::Reset);
    assert_eq!((player.bodies().len(), player.app.report().title.as_str()), (3, "машина 1.5.toml"));
    assert_near(player.bodies()[0].position(), [-8.0, 2.2], 1e-3);
}

#[test]
fn quitting_asks_about_work_and_not_about_play() {
    let mut player = Player::new();
    player.drag(Tool::Explosion, [0.0, 10.0], [0.0, 10.0]);
    player.send(Event::Closing);
    assert!(player.session.has_quit());

    let (folder, mut player) = (tempfile::tempdir().unwrap(), Player::with_a_car());
    player.send(Event::Shortcut('q'));
    player.tap(Key::Escape);
    assert!(!player.session.has_quit() && !player.session.is_asking());
    player.send(Event::Closing);
    for (name, has_quit) in [("absent/car", false), ("car.csv", false), ("car", true)] {
        player.tap(Key::Enter);
        player.name_file(&folder.path().join(name));
        assert_eq!(player.session.has_quit(), has_quit, "{name}");
    }
}

#[test]
fn another_scene_waits_for_leave_to_drop_work() {
    let mut player = Player::with_a_car();
    player.click(Control::Scenes);
    player.click(Control::Example(0));
    assert_eq!(player.bodies().len(), 3);
    player.click_labelled("Discard (Ctrl+D)");
    assert_eq!(player.app.report().title, "Car");
    player.click(Control::Undo);
    assert!(player.bodies().len() == 3 && player.app.report().unsaved);
}

#[test]
fn the_browser_walks_folders_and_remembers_files() {
    let (mut player, folder) = Player::of_text(BALL);
    let store = folder.path().join("state/recent");
    player.app.keep_recent_files_in(store.clone());
    fs::create_dir(folder.path().join("more")).unwrap();
    fs::write(folder.path().join("more/Two.TOML"), format!("{BALL}[[body]]\nshape = {{ ball = 2 }}"))
        .unwrap();
    player.click(Control::Open);
    ["more", "Two.TOML", "Open"].into_iter().for_each(|label| player.click_labelled(label));
    assert_eq!(player.bodies().len(), 2);

    let mut later = Player::new();
    later.app.keep_recent_files_in(store);
    later.click(Control::Open);
    later.click_labelled("Recent: Two.TOML");
    assert_eq!(later.bodies().len(), 2);
}

#[test]
fn a_file_that_an_editor_saves_is_reloaded_unless_it_has_a_mistake() {
    let (mut player, folder) = Player::of_text(BALL);
    let edit = |player: &mut Player, text: &str| {
        fs::write(folder.path().join("scene.toml"), text).unwrap();
        player.tick(30);
    };
    player.type_text(" ");
    edit(&mut player, &BALL.replace("shape", "shappe"));
    assert!(player.error().unwrap().contains("scene.toml:4") && player.world().time() > 0.49);
    edit(&mut player, &BALL.replace("= 1 }", "= 2.5 }"));
    assert_eq!((player.error(), player.only_body().radius()), (None, 2.5));

    player.drag(Tool::Ball, [9.0, 10.0], [9.0, 10.0]);
    edit(&mut player, BALL);
    assert!(player.session.is_asking() && player.bodies().len() == 2);
    player.type_text("red");
    assert!(player.session.is_asking());
    player.send(Event::Shortcut('d'));
    assert_eq!(player.only_body().radius(), 1.0);
}

#[test]
fn the_view_is_recorded_as_an_animation_or_as_frames() {
    let (folder, mut player) = (tempfile::tempdir().unwrap(), Player::with_a_car());
    player.send(Event::Resized([800, 400]));
    for format in ["GIF", "Frames"] {
        player.send(Event::Shortcut('r'));
        player.click_labelled(format);
        player.name_file(&folder.path().join("film"));
        player.run_holding(Key::Right, 9);
        assert_eq!(player.app.report().recorded, Some(4));
        player.send(Event::Shortcut('r'));
    }
    let animation = gif::Decoder::new(fs::File::open(folder.path().join("film.gif")).unwrap()).unwrap();
    assert_eq!(f32::from(animation.width()), player.app.camera().viewport.size().x);
    assert_eq!(
        [animation.into_iter().count(), folder.path().join("film").read_dir().unwrap().count()],
        [4, 4]
    );
}

#[test]
fn a_past_without_the_work_does_not_replace_its_file_unasked() {
    let (folder, mut player) = (tempfile::tempdir().unwrap(), Player::new());
    player.wait(30);
    player.drag(Tool::Box, [-1.0, 9.3], [1.0, 10.7]);
    player.save_as(&folder.path().canonicalize().unwrap().join("box"));
    player.click(Control::Timeline);
    player.send(Event::Shortcut('s'));
    player.tap(Key::Enter);
    player.click_labelled("Replace");
    assert!(player.bodies().is_empty() && !player.app.report().unsaved);
    player.click(Control::Undo);
    assert!(player.bodies().len() == 1 && player.app.report().unsaved);
}
