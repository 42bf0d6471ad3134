//! What a teacher does: types values, reads plots, and adds up arrows.

use std::f32::consts::TAU;

use shingle::Vec2;
use viewer::{Control, Event, Key, Knob, Overlay, Source, Tool};

use crate::{Player, source};

fn lesson(name: &str) -> Player {
    Player::of(Source::named(name).unwrap())
}

#[track_caller]
fn assert_reads(player: &Player, words: &str, expected: &[f32]) {
    let found = player.readings(words);
    let agree = found
        .iter()
        .zip(expected)
        .all(|(found, expected)| (found - expected).abs() <= 0.015 * expected.max(1.0));
    assert!(found.len() == expected.len() && agree, "{words}: {:?}", Vec::from_iter(player.app.labels()));
}

#[test]
fn a_slider_is_typed_into_and_no_letter_is_a_shortcut() {
    let mut player = Player::paused();
    for text in ["9.81", "9,81", " 9.81 m/s² "] {
        player.type_value(Knob::Gravity, "1");
        player.type_value(Knob::Gravity, text);
        assert_eq!(player.world().gravity(), Vec2::new(0.0, -9.81), "{text}");
        assert!(player.app.report().paused && player.world().time() == 0.0);
    }
    for text in ["-1", "heavy", "1e99"] {
        player.type_value(Knob::Gravity, text);
        assert!(player.error().unwrap().starts_with("Gravity takes a number from 0 to"));
        assert!(player.error().unwrap().contains(text) && player.world().gravity().y == -9.81);
    }
    player.type_value(Knob::Tolerance, "2%");
    assert_eq!(player.world().tolerance(), 0.02);
}

#[test]
fn a_time_is_typed_into_the_timeline() {
    let mut player = lesson("pendulum");
    player.wait(120);
    player.enter("Time", "0.5");
    assert!((player.world().time() - 0.5).abs() < 0.01 && player.app.report().paused);
}

#[test]
fn a_slider_shows_a_range_and_keeps_the_differences() {
    let mut player = lesson("car");
    player.type_text(" ");
    let frictions = |player: &Player| Vec::from_iter(player.bodies().iter().map(|it| it.material().friction));
    let (before, usual) = (frictions(&player), player.app.report().knobs[Knob::Friction]);
    assert_eq!(player.app.report().knobs.spread(Knob::Friction), Some([0.0, 1.5]));
    player.type_value(Knob::Friction, &(usual + 0.25).to_string());
    let tyre = player.world().body(player.session.find_body("rear").unwrap()).unwrap();
    assert!((tyre.material().friction - 1.75).abs() < 1e-5);
    ["0".into(), usual.to_string()].iter().for_each(|text| player.type_value(Knob::Friction, text));
    assert!(frictions(&player).iter().zip(before).all(|(after, before)| (after - before).abs() < 1e-5));
}

#[test]
fn the_period_of_the_pendulum_is_read_off_its_plot() {
    let mut player = lesson("pendulum");
    player.wait(400);
    player.type_text(" ");
    player.sync();
    let plot = player.app.find_labelled("Plot").unwrap();
    let mut read = |x: f32| {
        let pixel = Vec2::new(x, plot.centre().y);
        player.send(Event::Moved(pixel));
        (pixel, player.readings("bob swing")[0])
    };
    let swings: Vec<_> = (plot.min.x as u16 + 2..plot.max.x as u16 - 2).map(|x| read(x.into())).collect();
    let peaks: Vec<_> =
        swings.windows(3).filter(|it| it[0].1 < it[1].1 && it[1].1 >= it[2].1).map(|it| it[1]).collect();
    assert!(peaks.len() == 3 && peaks.iter().all(|peak| (peak.1 - 10.0).abs() < 0.1), "{peaks:?}");
    player.click_pixel(peaks[0].0);
    player.send(Event::Moved(peaks[1].0));
    let period = player.readings("Δ")[0];
    // A swing of 10° takes 0.19% longer than a small one.
    assert!((period / (TAU / 9.81_f32.sqrt()) - 1.0019).abs() < 0.001, "{period}");
}

#[test]
fn a_hanging_ball_is_plotted_by_its_swing_against_anything_and_so_is_its_rod() {
    let mut player = Player::paused();
    player.drag(Tool::Rod, [0.0, 15.0], [3.0, 11.0]);
    player.select([3.2, 11.0]);
    player.click(Control::Plots);
    player.run(1);
    assert_reads(&player, "body 1 swing", &[36.87]);
    ["Across", "against speed"].into_iter().for_each(|label| player.click_labelled(label));
    player.send(Event::Moved(player.app.find_labelled("Plot").unwrap().centre()));
    assert!(player.app.labels().any(|it| it.starts_with("at ") && it.ends_with("m/s")));
    ["Joints", "length"].into_iter().for_each(|label| player.click_labelled(label));
    assert_reads(&player, "rod 0 length", &[5.0]);
}

#[test]
fn the_arrows_in_the_tank_obey_archimedes() {
    let mut player = lesson("tank");
    player.wait(900);
    assert_reads(&player, "Weight", &[0.6, 0.92, 2.6].map(|mass| 9.81 * mass));
    assert_reads(&player, "Buoyancy", &[0.6, 0.92, 1.0].map(|mass| 9.81 * mass));
    assert_reads(&player, "Normal", &[1.6 * 9.81]);
    assert_reads(&player, "Other", &[]);
    assert_eq!(["wood y", "ice y", "stone y"].map(|name| player.readings(name).len()), [1; 3]);
}

#[test]
fn the_arrows_of_a_sinking_stone_leave_nothing_over() {
    let mut player = lesson("tank");
    player.select([4.2, 3.6]);
    player.wait(45);
    let [weight, lift, drag, net] =
        ["Weight", "Buoyancy", "Drag", "Net"].map(|name| player.readings(name)[0]);
    assert!(
        drag > 1.0 && ((weight - lift - drag).abs() - net).abs() < 0.01 * weight,
        "{weight} {lift} {drag} {net}"
    );
}

#[test]
fn particles_of_fluid_give_one_arrow() {
    let (mut player, _folder) = Player::of_text(
        "version = 1
        world = { gravity = [0, -10], bounds = [[-2, 0], [2, 4]] }
        fill = [{ region.corners = [[-2, 0], [2, 1.5]], body.fluid.spacing = 0.1 }]
        body = [{ shape.rect = [1.2, 0.5], position = [0, 1.8], density = 0.5 }]",
    );
    player.select([0.1, 1.8]);
    player.click(Control::Overlay(Overlay::Force));
    player.run(120);
    assert_eq!(["Fluid", "Normal", "Contacts"].map(|name| player.readings(name).len()), [1, 0, 0]);
}

#[test]
fn the_ruler_measures_in_the_units_of_the_scene_and_changes_nothing() {
    let (mut player, _folder) =
        Player::of_text("version = 1\nunits.length = 'cm'\nworld.bounds = [[0, 0], [32, 20]]");
    player.drag(Tool::Ruler, [4.0, 4.0], [7.0, 8.0]);
    assert!(player.app.labels().any(|it| it == "5 cm at 53.1°\nx 3 cm, y 4 cm"));
    assert!(!player.app.report().can_undo);
    player.tap(Key::Escape);
    assert!(!player.app.labels().any(|it| it.contains("cm")));
}

#[test]
fn a_saved_lesson_opens_with_its_plot_and_the_next_scene_without() {
    let (folder, mut player) = (tempfile::tempdir().unwrap(), lesson("pendulum"));
    for name in ["lesson.toml", "lesson.snapshot"] {
        player.save_as(&folder.path().join(name));
        let mut pupil = Player::of(Source::File(folder.path().join(name)));
        pupil.wait(2);
        assert_eq!(["bob swing", "Weight"].map(|name| pupil.readings(name).len()), [1, 1]);
    }
    player.session.apply(viewer::Command::Open(source("cradle", 5)));
    player.sync();
    player.wait(2);
    assert!(player.app.find_labelled("Totals").is_none() && player.readings("Weight").is_empty());
}

#[test]
fn an_unknown_word_in_an_opening_is_a_warning() {
    let (player, _folder) = Player::of_text("version = 1\nopening = { tool = 'GRAB', show = ['forces'] }");
    assert!(player.error().unwrap().contains("opening.show: `forces` is not one of cells,"));
    assert_eq!(player.session.info().warnings.len(), 1);
}

#[test]
fn a_scene_opens_with_the_tool_of_its_hint_and_a_benchmark_with_the_profiler() {
    let mut player = Player::of(source("cradle", 5));
    let (count, height) = (player.world().len(), player.app.camera().viewport.size().y);
    player.click_pixel(player.app.camera().viewport.min + 100.0);
    assert_eq!(player.world().len(), count);
    assert!(Player::of(source("gas", 100)).app.camera().viewport.size().y < height);
    player.click(Control::Profiler);
    assert!(player.app.camera().viewport.size().y < height);
}

#[test]
fn arrows_follow_an_edit_while_time_stands_still() {
    let mut player = lesson("tank");
    player.wait(60);
    player.type_text(" ");
    player.type_value(Knob::Gravity, "2");
    assert_reads(&player, "Weight", &[1.2, 1.84, 5.2]);
    assert_reads(&player, "Other", &[]);
}

#[test]
fn letters_are_no_shortcuts_after_tab_has_left_a_field() {
    let mut player = Player::paused();
    player.click(Control::Value(Knob::Gravity));
    player.type_text("3");
    player.tap(Key::Tab);
    player.type_text("0.25 ");
    assert!(player.app.report().paused && player.world().time() == 0.0);
    player.tap(Key::Escape);
    player.type_text(".");
    assert!(player.world().time() > 0.0 && player.world().gravity().y == -3.0);
}

#[test]
fn a_plot_outlasts_a_reset() {
    let mut player = lesson("pendulum");
    player.wait(30);
    player.type_text("r");
    player.wait(1);
    assert_reads(&player, "bob swing", &[10.0]);
}
