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
    [Key::Tab, Key::Up, Key::Up, Key::Right, Key::Right, Key::Enter]
        .into_iter()
        .for_each(|key| player.tap(key));
    assert_eq!(player.app.report().title, "Car");
}

#[test]
fn the_menu_has_every_scene_each_with_a_line() {
    let mut player = Player::new();
    player.tap(Key::Tab);
    let recipes = (0..shingle::scenes::all().count()).map(Control::Scene);
    for control in recipes.chain((0..viewer::Example::ALL.len()).map(Control::Example)) {
        assert!(player.app.find(control).is_some(), "{control:?}");
    }
    assert!(viewer::Source::built_in().all(|scene| !scene.about().is_empty()));
}

#[test]
fn a_click_that_closes_the_help_makes_nothing() {
    let mut player = Player::new();
    player.type_text("h");
    player.click_pixel(Vec2::new(1200.0, 400.0));
    assert!(player.bodies().is_empty());
    player.click_pixel(Vec2::new(1200.0, 400.0));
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
    ['a', 'p'].into_iter().for_each(|letter| player.send(Event::Shortcut(letter)));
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
    let last = Control::Overlay(viewer::Overlay::Force);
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
fn a_narrow_window_scrolls_to_the_last_button() {
    let mut player = Player::new();
    player.send(Event::Resized([500, 500]));
    player.send(Event::Moved(Vec2::new(300.0, 20.0)));
    (0..20).for_each(|_| player.send(Event::Wheel(-1.0)));
    assert!(player.app.find(Control::Help).unwrap().max.x <= 500.0);
}

#[test]
fn many_small_scrolls_zoom_as_far_as_one_large() {
    let (mut wheel, mut trackpad) = (Player::new(), Player::new());
    [&mut wheel, &mut trackpad].into_iter().for_each(|player| player.point_at([0.0, 10.0]));
    wheel.send(Event::Wheel(2.0));
    (0..20).for_each(|_| trackpad.send(Event::Wheel(0.1)));
    assert!((trackpad.app.camera().scale / wheel.app.camera().scale - 1.0).abs() < 1e-4);
}

#[test]
fn titles_in_other_scripts_are_drawn_each_as_itself() {
    let pictures = ["Жук", "Щит", "Ωμέ"].map(|title| {
        let picture = Player::of_text(&format!("version = 1\ntitle = '{title}'")).0.picture();
        picture.pixels().chunks(SIZE[0]).take(40).flat_map(|row| &row[..200]).copied().collect::<Vec<_>>()
    });
    assert!(pictures[0] != pictures[1] && pictures[1] != pictures[2]);
}

#[test]
fn no_more_bodies_are_awake_than_there_are() {
    let mut player = with_a_ball();
    player.wait(1);
    player.drag(Tool::Eraser, [0.0, 10.0], [0.0, 10.0]);
    assert_eq!((player.app.report().bodies, player.app.report().awake), (0, 0));
}

#[test]
fn the_controls_answer_while_the_session_does_not() {
    let mut player = Player::new();
    let (before, button) = (player.picture(), player.app.find(Control::Tool(Tool::Wheel)).unwrap().min + 5.0);
    for event in [Event::Moved(button), Event::Button(Button::Use, true), Event::Button(Button::Use, false)] {
        player.app.handle(event);
    }
    let pixel = |canvas: &Canvas| canvas.pixels()[button.y as usize * SIZE[0] + button.x as usize];
    assert_eq!([pixel(&before), pixel(&player.picture())], [0x212939, 0x1b4a63]);
}

#[test]
fn the_menu_opens_on_the_present_scene_in_any_window() {
    for (size, name) in [([640, 400], "cradle"), ([640, 400], "empty"), ([1280, 800], "planks")] {
        let mut player = Player::of(source(name, 5));
        player.send(Event::Resized(size));
        player.tap(Key::Tab);
        player.wait(0);
        let card =
            player.app.find(Control::Scene(shingle::scenes::all().position(|it| it.name == name).unwrap()));
        assert!(card.is_some_and(|it| it.min.y > 0.0 && it.max.y < size[1] as f32), "{name}: {card:?}");
    }
}
