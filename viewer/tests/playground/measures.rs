//! Plots, trails and arrows.

use std::collections::HashMap;

use shingle::Vec2;
use viewer::{Control, Event, Overlay, Tool};

use crate::{Player, source};

fn saved_plot(player: &mut Player) -> Vec<HashMap<String, f32>> {
    let folder = tempfile::tempdir().unwrap();
    player.click_labelled("Save CSV");
    player.name_file(&folder.path().join("plot"));
    let mut table = csv::Reader::from_path(folder.path().join("plot.csv")).unwrap();
    table.deserialize().map(Result::unwrap).collect()
}

#[test]
fn a_falling_body_and_the_totals_are_plotted_and_saved() {
    let mut player = Player::paused();
    player.drag(Tool::Ball, [4.0, 15.0], [4.0, 15.0]);
    player.select([4.0, 15.0]);
    player.click(Control::Plots);
    let empty = player.picture();
    player.run(60);
    let is_pink = |picture: &viewer::Canvas| {
        picture
            .pixels()
            .chunks(1280)
            .take(360)
            .skip(160)
            .any(|row| row[280..700].iter().any(|it| it >> 16 > 200 && it & 0xff00 < 0x8000))
    };
    assert!(!is_pink(&empty) && is_pink(&player.picture()));

    let (rows, weight) = (saved_plot(&mut player), 10.0 * player.only_body().mass());
    assert_eq!(rows.len(), 60);
    assert!((rows[59]["y"] - 10.0).abs() < 0.05 && (rows[59]["force_y"] / weight + 1.0).abs() < 1e-3);
    player.click_labelled("Totals");
    let rows = saved_plot(&mut player);
    assert!(rows.iter().all(|row| (row["total_energy"] / (15.0 * weight) - 1.0).abs() < 5e-3));
}

#[test]
fn a_run_that_goes_on_from_the_past_writes_over_its_plot() {
    let mut player = Player::of(source("cradle", 5));
    player.send(Event::Shortcut('p'));
    player.wait(30);
    player.type_text(",,,,,");
    player.run(2);
    let rows = saved_plot(&mut player);
    assert!(rows.len() == 27 && rows.is_sorted_by(|a, b| a["time"] < b["time"]));
}

#[test]
fn the_histogram_counts_every_body_by_its_speed() {
    let mut player = Player::of(source("gas", 500));
    player.click(Control::Plots);
    player.click_labelled("Speeds");
    player.wait(30);
    let speeds: Vec<_> = player
        .bodies()
        .iter()
        .filter(|it| it.mass() > 0.0 && it.kind() == shingle::BodyKind::Dynamic)
        .map(|it| it.velocity().length())
        .collect();
    let bins = saved_plot(&mut player);
    assert_eq!(bins.iter().map(|bin| bin["bodies"]).sum::<f32>(), speeds.len() as f32);
    let fullest = bins.iter().max_by(|a, b| a["bodies"].total_cmp(&b["bodies"])).unwrap();
    let within = speeds.iter().filter(|speed| (fullest["speed_from"]..fullest["speed_to"]).contains(speed));
    assert_eq!(within.count() as f32, fullest["bodies"]);
}

#[test]
fn a_trail_lies_behind_a_body_and_its_velocity_points_ahead() {
    let mut player = Player::paused();
    player.drag(Tool::Ball, [0.0, 18.0], [0.0, 18.0]);
    [Overlay::Trails, Overlay::Velocity].into_iter().for_each(|it| player.click(Control::Overlay(it)));
    player.run(60);
    let mut is_lit = |y: f32| player.colour_at([0.01, y]).into_iter().max() > Some(60);
    // It is at 13, and will be at 10.5 in a quarter of a second.
    assert_eq!([14.0, 11.0, 10.0].map(&mut is_lit), [true, true, false]);
}

#[test]
fn the_arrows_of_a_hanging_ball_balance() {
    let mut player = Player::paused();
    player.drag(Tool::Rod, [0.0, 18.0], [0.0, 10.0]);
    player.click(Control::Overlay(Overlay::Force));
    player.run(10);
    let [pull, weight] = [1.5, -1.5].map(|y| player.colour_at(Vec2::new(0.01, 10.0 + y)));
    assert_eq!([pull, weight], [[0x5f, 0xe0, 0xa0], [0xff, 0xc8, 0x57]]);
}

#[test]
fn a_wild_speed_can_be_plotted() {
    let (mut player, _folder) =
        Player::of_text("version = 1\n[[body]]\nshape = { ball = 1 }\nvelocity = [1e30, 0]");
    player.click(Control::Plots);
    player.click_labelled("Speeds");
    player.picture();
    assert_eq!(saved_plot(&mut player).iter().map(|bin| bin["bodies"]).sum::<f32>(), 1.0);
}
