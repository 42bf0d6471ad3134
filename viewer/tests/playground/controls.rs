//! Sliders, buttons, the menu, the camera and files.

use std::time::Duration;

use shingle::Vec2;
use viewer::{App, Button, Canvas, Control, Event, Key, Knob, Lens, Live, Session, Tool};

use crate::{Player, SIZE, assert_near, source};

fn with_a_ball() -> Player {
    let mut player = Player::new();
    player.drag(Tool::Ball, [0.0, 10.0], [0.0, 10.0]);
    player
}

fn name_file(player: &mut Player, shortcut: char, path: &std::path::Path) {
    player.send(Event::Shortcut(shortcut));
    player.type_text(path.to_str().unwrap());
    player.tap(Key::Enter);
}

#[test]
fn sliders_change_the_bodies_that_are_there_and_those_to_come() {
    let mut player = with_a_ball();
    for knob in [Knob::Bounciness, Knob::AirResistance, Knob::Friction, Knob::Gravity, Knob::BallSize] {
        player.slide(knob, 0.99);
    }
    player.drag(Tool::Ball, [8.0, 10.0], [8.0, 10.0]);
    player.wait(1);
    assert_eq!(player.world().gravity(), Vec2::new(0.0, -30.0));
    for body in player.bodies() {
        assert_eq!(
            (body.material().restitution, body.material().friction, body.linear_damping()),
            (1.0, 1.0, 4.0)
        );
    }
    assert_eq!(player.bodies()[1].radius(), 4.0 * player.bodies()[0].radius());
}

#[test]
fn sliders_set_the_tolerance_and_the_cap() {
    let mut player = with_a_ball();
    player.slide(Knob::Tolerance, 0.0);
    player.slide(Knob::WorkCap, 0.0);
    player.wait(1);
    assert!((player.world().tolerance() - 0.0011).abs() < 1e-4);
    assert_eq!((player.world().max_substeps(), player.world().max_slices()), (4, 2));
}

#[test]
fn the_time_scale_changes_the_number_of_steps_and_not_their_length() {
    let (mut slow, mut fast) = (with_a_ball(), with_a_ball());
    slow.slide(Knob::TimeScale, 0.0);
    fast.slide(Knob::TimeScale, 0.99);
    slow.wait(16 * 40);
    fast.wait(10);
    assert!((slow.world().time() - 40.0 / 60.0).abs() < 1e-6);
    assert_eq!(slow.world().state_hash(), fast.world().state_hash());
}

#[test]
fn a_pause_holds_but_for_single_steps() {
    let mut player = with_a_ball();
    player.type_text(" ");
    player.wait(10);
    player.click(Control::Step);
    player.wait(10);
    assert_eq!(player.world().time(), f64::from(Session::STEP));
    player.click(Control::Pause);
    player.wait(1);
    assert_eq!(player.world().time(), 2.0 * f64::from(Session::STEP));
}

#[test]
fn reset_and_clear_can_be_undone() {
    let mut player = Player::of(source("pile", 200));
    let start = player.world().state_hash();
    player.wait(5);
    let later = player.world().state_hash();
    player.click(Control::Reset);
    assert_eq!(player.world().state_hash(), start);
    player.click(Control::Clear);
    assert!(player.bodies().is_empty());
    player.type_text("uu");
    assert_eq!(player.world().state_hash(), later);
}

#[test]
fn the_menu_opens_a_scene_by_click_and_by_keys() {
    let mut player = Player::new();
    let row = shingle::scenes::all().position(|recipe| recipe.name == "cradle").unwrap();
    player.click(Control::Scenes);
    player.click(Control::Scene(row));
    assert_eq!(player.world().joint_count(), 5);
    [Key::Tab, Key::Up, Key::Enter].into_iter().for_each(|key| player.tap(key));
    assert_eq!(player.app.report().title, shingle::scenes::all().nth(row - 1).unwrap().name);
}

#[test]
fn a_click_that_closes_the_help_makes_nothing() {
    let mut player = Player::new();
    player.type_text("h");
    player.click_pixel(Vec2::new(700.0, 400.0));
    assert!(player.bodies().is_empty());
    player.click_pixel(Vec2::new(700.0, 400.0));
    assert_eq!(player.bodies().len(), 1);
}

#[test]
fn zoom_keeps_the_point_under_the_pointer_and_fit_undoes_it() {
    let mut player = Player::new();
    let (start, pixel) = (player.app.camera(), Vec2::new(900.0, 200.0));
    player.send(Event::Moved(pixel));
    (0..5).for_each(|_| player.send(Event::Wheel(1.0)));
    assert!(player.app.camera().scale > 2.0 * start.scale);
    assert_near(player.app.camera().to_screen(start.to_world(pixel)), pixel, 0.01);
    player.send(Event::Button(Button::Pan, true));
    player.send(Event::Moved(pixel + 50.0));
    assert_near(player.app.camera().to_screen(start.to_world(pixel)), pixel + 50.0, 0.01);
    player.type_text("f");
    assert_eq!(player.app.camera(), start);
}

#[test]
fn every_size_scale_and_dialog_can_be_painted() {
    let mut player = Player::of(source("pinball", 1));
    for size in [[1, 1], [7, 300], [333, 41], [801, 603]] {
        player.send(Event::Resized(size));
        for keys in ["]]]", "h", "[[[", "i", "i"] {
            player.type_text(keys);
            assert_eq!(player.picture().size(), size);
        }
        for event in [Event::Key(Key::Tab, true), Event::Shortcut('s')] {
            player.send(event);
            assert_eq!(player.picture().size(), size);
            player.tap(Key::Escape);
        }
    }
}

#[test]
fn a_short_window_scrolls_to_the_last_control() {
    let mut player = Player::new();
    let last = Control::Overlay(viewer::Overlay::Sleepers);
    assert!(player.app.find(last).unwrap().max.y <= SIZE[1] as f32);
    player.send(Event::Resized([900, 500]));
    player.send(Event::Moved(Vec2::new(100.0, 300.0)));
    (0..20).for_each(|_| player.send(Event::Wheel(-1.0)));
    assert!((450.0..=500.0).contains(&player.app.find(last).unwrap().max.y));
}

#[test]
fn the_report_says_when_steps_are_too_slow() {
    let mut player = Player::new();
    (0..100).for_each(|_| player.session.note_tick_took(Duration::from_millis(50)));
    player.sync();
    assert!((player.app.report().pace - 1.0 / 3.0).abs() < 0.01);
}

#[test]
fn no_click_is_lost_between_the_threads() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("clicks.csv");
    let app = App::new(SIZE, 1.0, file.clone(), Lens::default());
    let live = Live::start(Session::open(source("empty", 1)).unwrap(), app, false).unwrap();
    live.send(Event::Typed('o'));
    for click in 0..50 {
        live.send(Event::Moved(Vec2::new(400.0 + 10.0 * click as f32, 300.0)));
        [true, false].into_iter().for_each(|down| live.send(Event::Button(Button::Use, down)));
    }
    live.send(Event::Shortcut('s'));
    live.send(Event::Key(Key::Enter, true));
    let mut canvas = Canvas::new([1, 1]);
    while live.is_running() && !live.take_picture(&mut canvas) {
        std::thread::yield_now();
    }
    live.stop().unwrap();
    assert_eq!(canvas.size(), SIZE);
    let (header, walls) = (1, 1);
    assert_eq!(std::fs::read_to_string(file).unwrap().lines().count(), header + walls + 50);
}

#[test]
fn what_was_built_is_saved_and_opened_again() {
    for name in ["built.toml", "built.snapshot"] {
        let (folder, mut player) = (tempfile::tempdir().unwrap(), Player::new());
        for (index, tool) in Tool::ALL.into_iter().filter(|&tool| tool != Tool::Eraser).enumerate() {
            let place = Vec2::new(5.0 * (index % 6) as f32 - 13.0, 4.0 + 6.0 * (index / 6) as f32);
            player.drag(tool, place, place + 1.0);
        }
        let census = |player: &Player| {
            let world = player.world();
            let centre = world.bodies().map(|body| body.position()).sum::<Vec2>() / world.len() as f32;
            ([world.len(), world.joint_count(), world.fields().count(), world.particles().count()], centre)
        };
        let before = census(&player);
        name_file(&mut player, 's', &folder.path().join(name));
        assert_eq!(player.error(), None);
        player.click(Control::Clear);
        name_file(&mut player, 'o', &folder.path().join(name));
        assert_eq!((player.error(), census(&player).0), (None, before.0));
        assert_near(census(&player).1, before.1, 1e-3);
    }
}

#[test]
fn a_bad_file_is_a_message_and_leaves_the_world_alone() {
    let (folder, mut player) = (tempfile::tempdir().unwrap(), with_a_ball());
    for (shortcut, name) in [('o', "absent.toml"), ('s', "absent/scene.toml"), ('s', "scene.jpeg")] {
        name_file(&mut player, shortcut, &folder.path().join(name));
        assert!(player.error().unwrap().contains(name), "{:?}", player.error());
        assert_eq!(player.bodies().len(), 1);
    }
}

#[test]
fn a_save_that_fails_half_way_leaves_the_old_file_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    std::fs::write(&path, "old").unwrap();
    let outcome = viewer::export::Output::create(&path).unwrap().finish(|output| {
        output.write_all(&[b'x'; 100_000])?;
        anyhow::bail!("the disk is full")
    });
    assert!(outcome.is_err());
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
