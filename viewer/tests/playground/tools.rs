//! Each tool does what its hint says.

use shingle::{BodyKind, Vec2};
use viewer::{Control, Event, Key, Knob, Tool};

use crate::{Player, assert_near, source};

fn weightless() -> Player {
    let mut player = Player::new();
    player.slide(Knob::Gravity, 0.0);
    player
}

#[test]
fn the_slingshot_launches_at_three_times_the_drag() {
    let mut player = Player::new();
    player.drag(Tool::Ball, [0.0, 10.0], [-2.0, 9.0]);
    assert_near(player.only_body().position(), [0.0, 10.0], 1e-3);
    assert_near(player.only_body().velocity(), [6.0, 3.0], 1e-3);
}

#[test]
fn the_ball_flies_along_its_preview() {
    let mut player = Player::new();
    player.press(Tool::Ball, [-10.0, 8.0]);
    player.point_at([-13.0, 5.0]);
    // Half a second at (9, 9) under a gravity of 10.
    let halfway = [-10.0 + 4.5, 8.0 + 4.5 - 1.25];
    assert!(player.colour_at(halfway)[0] > 150);
    player.button(false);
    assert!(player.colour_at(halfway)[0] < 50);
    player.wait(30);
    assert_near(player.only_body().position(), halfway, 0.05);
}

#[test]
fn pulling_an_old_ball_holds_it_and_launches_it_again() {
    let mut player = Player::new();
    player.drag(Tool::Ball, [0.0, 10.0], [0.0, 10.0]);
    player.press(Tool::Ball, [0.0, 10.0]);
    player.point_at([0.0, 7.0]);
    player.wait(30);
    player.button(false);
    assert_near(player.only_body().position(), [0.0, 10.0], 1e-3);
    assert_near(player.only_body().velocity(), [0.0, 9.0], 1e-3);
}

#[test]
fn escape_abandons_a_stroke() {
    let mut player = Player::new();
    player.press(Tool::Box, [0.0, 10.0]);
    player.tap(Key::Escape);
    player.button(false);
    assert!(player.bodies().is_empty());
}

#[test]
fn a_grabbed_body_follows_the_pointer_and_is_thrown() {
    let mut player = Player::new();
    player.drag(Tool::Box, [-9.0, 9.3], [-7.0, 10.7]);
    player.press(Tool::Grab, [-8.0, 10.0]);
    for tick in 1..=40 {
        player.point_at([-8.0 + 0.2 * tick as f32, 10.0]);
        player.wait(1);
    }
    player.button(false);
    assert_near(player.only_body().position(), [0.0, 10.0], 0.7);
    assert_near(player.only_body().velocity(), [12.0, 0.0], 2.0);
    assert_eq!(player.world().joint_count(), 0);
}

#[test]
fn a_grabbed_obstacle_stays_where_it_is_put() {
    let mut player = Player::new();
    player.drag(Tool::Circle, [0.0, 10.0], [1.0, 10.0]);
    player.press(Tool::Grab, [0.5, 10.0]);
    player.point_at([5.5, 12.0]);
    player.wait(3);
    player.button(false);
    player.wait(10);
    assert_eq!(player.only_body().kind(), BodyKind::Fixed);
    assert_near(player.only_body().position(), [5.0, 12.0], 1e-3);
}

#[test]
fn shapes_are_sized_and_turned_by_the_drag_and_their_second_form_swaps_their_kind() {
    use BodyKind::{Dynamic, Fixed};
    let root_3 = 3_f32.sqrt();
    let shapes = [
        (Tool::Polygon, [Dynamic, Fixed], 1.5 * root_3),
        (Tool::Circle, [Fixed, Dynamic], std::f32::consts::PI),
        (Tool::Triangle, [Fixed, Dynamic], 0.75 * root_3),
    ];
    for (tool, kinds, unit_area) in shapes {
        for (form, kind) in kinds.into_iter().enumerate() {
            let mut player = Player::new();
            [Control::Tool(tool), Control::Form(form)].into_iter().for_each(|control| player.click(control));
            player.drag(tool, [0.0, 10.0], [3.0, 14.0]);
            let body = player.only_body();
            assert_eq!(body.kind(), kind);
            assert_near(Vec2::from_angle(body.angle()), [0.6, 0.8], 1e-3);
            assert!((body.shape().area() / (25.0 * unit_area) - 1.0).abs() < 1e-3, "{tool:?}");
        }
    }
}

#[test]
fn a_wall_holds_a_ball_up() {
    let mut player = Player::new();
    player.drag(Tool::Wall, [-4.0, 8.0], [4.0, 8.0]);
    player.drag(Tool::Ball, [3.0, 10.0], [3.0, 10.0]);
    player.wait(400);
    assert_near(player.bodies()[1].position(), [3.0, 8.5], 0.1);
}

#[test]
fn poured_balls_are_many_and_do_not_overlap() {
    let mut player = Player::new();
    player.press(Tool::Pour, [0.0, 15.0]);
    player.wait(50);
    assert!(player.bodies().len() > 60, "{}", player.bodies().len());
    assert!(player.world().stats().deepest_overlap < 0.3);
}

#[test]
fn a_spring_in_the_open_hangs_a_ball_that_stretches_it_no_more_than_the_limit() {
    let mut player = Player::new();
    player.drag(Tool::Spring, [0.0, 18.0], [0.0, 16.0]);
    player.drag(Tool::Ball, [0.0, 16.0], [0.0, 19.0 + 20.0]);
    let mut longest = 0.0_f32;
    for _ in 0..30 {
        player.wait(1);
        longest = longest.max(player.only_body().position().distance(Vec2::new(0.0, 18.0)));
    }
    assert!((4.5..5.1).contains(&longest), "{longest}");
}

#[test]
fn a_spring_joins_two_bodies_until_it_is_cut() {
    let mut player = weightless();
    player.drag(Tool::Box, [-4.0, 9.3], [-2.0, 10.7]);
    player.drag(Tool::Box, [2.0, 9.3], [4.0, 10.7]);
    player.drag(Tool::Spring, [-3.0, 10.0], [3.0, 10.0]);
    assert_eq!(player.bodies().len(), 2);
    assert!(player.bodies().iter().all(|body| player.world().joints_of(body.id()).count() == 1));
    player.drag(Tool::Cut, [0.0, 14.0], [0.0, 11.0]);
    assert_eq!(player.world().joint_count(), 1);
    player.drag(Tool::Cut, [0.0, 14.0], [0.0, 6.0]);
    assert_eq!(player.world().joint_count(), 0);
}

#[test]
fn an_agitator_strikes_a_ball() {
    let mut player = weightless();
    player.drag(Tool::Agitator, [0.0, 10.0], [4.0, 10.0]);
    player.drag(Tool::Ball, [2.0, 12.0], [2.0, 12.0]);
    player.wait(60);
    assert!(player.bodies()[1].velocity().length() > 3.0);
}

#[test]
fn an_attractor_lifts_a_ball_until_it_is_erased() {
    let mut player = Player::new();
    player.drag(Tool::Attractor, [0.0, 12.0], [6.0, 12.0]);
    player.drag(Tool::Ball, [0.0, 8.0], [0.0, 8.0]);
    player.wait(10);
    assert!(player.only_body().velocity().y > 1.0);
    player.drag(Tool::Eraser, [0.0, 12.0], [0.0, 12.0]);
    assert_eq!(player.world().fields().count(), 0);
}

#[test]
fn an_explosion_throws_what_is_near_and_spares_what_is_far() {
    let mut player = Player::new();
    for x in [-1.0, 1.0, 12.0] {
        player.drag(Tool::Ball, [x, 10.0], [x, 10.0]);
    }
    player.drag(Tool::Explosion, [0.0, 10.0], [0.0, 10.0]);
    let speeds: Vec<f32> = player.bodies().iter().map(|body| body.velocity().x).collect();
    assert!(speeds[0] < -5.0 && speeds[1] > 5.0 && speeds[2] == 0.0, "{speeds:?}");
}

#[test]
fn the_eraser_takes_all_on_its_way_but_the_walls() {
    let mut player = Player::new();
    for point in [[-5.0, 0.5], [0.0, 0.5], [0.0, 10.0]] {
        player.drag(Tool::Ball, point, point);
    }
    player.drag(Tool::Eraser, [-10.0, 0.2], [10.0, 0.2]);
    assert_near(player.only_body().position(), [0.0, 10.0], 1e-3);
    assert!(player.world().walls().is_some());
}

#[test]
fn poured_water_spreads_over_the_floor_and_looks_blue() {
    let mut player = Player::new();
    player.press(Tool::Water, [0.0, 3.0]);
    player.wait(90);
    player.button(false);
    let particles: Vec<_> = player.world().particles().collect();
    assert!(particles.len() > 200 && particles.iter().any(|it| it.position.x > 4.0));
    let [red, _, blue] = player.colour_at([0.0, 0.2]);
    assert!(blue > 180 && blue > red, "{red} {blue}");
}

#[test]
fn a_blob_keeps_its_area_and_is_lifted_by_its_middle() {
    let mut player = Player::new();
    player.drag(Tool::Blob, [0.0, 3.0], [2.0, 3.0]);
    player.wait(120);
    let centre = |player: &Player| player.world().soft_bodies().next().unwrap().center_of_mass();
    let area = player.world().soft_bodies().next().unwrap().area().unwrap();
    assert!((area / (4.0 * std::f32::consts::PI) - 1.0).abs() < 0.1, "{area}");
    player.press(Tool::Grab, centre(&player));
    player.point_at([0.0, 14.0]);
    player.wait(120);
    assert!(centre(&player).y > 9.0, "{}", centre(&player));
}

#[test]
fn a_rope_holds_a_box_up_until_it_is_cut() {
    let mut player = Player::new();
    player.drag(Tool::Box, [-1.0, 9.3], [1.0, 10.7]);
    player.drag(Tool::Rope, [0.0, 18.0], [0.0, 10.0]);
    player.wait(120);
    assert_near(player.bodies()[0].position(), [0.0, 10.0], 0.4);
    player.drag(Tool::Cut, [-2.0, 14.1], [2.0, 14.0]);
    player.wait(60);
    // It has fallen freely for a second.
    assert_near(player.bodies()[0].position(), [0.0, 5.0], 0.5);
}

#[test]
fn shift_snaps_every_tool_to_the_grid() {
    for tool in [Tool::Box, Tool::Circle, Tool::Polygon, Tool::Agitator, Tool::Ball, Tool::Wheel] {
        let mut player = Player::paused();
        player.send(Event::Key(Key::Shift, true));
        let [from, to] =
            if tool == Tool::Box { [[1.1, 8.9], [2.9, 11.1]] } else { [[2.1, 9.9], [3.9, 10.1]] };
        player.drag(tool, from, to);
        assert_eq!((player.only_body().position(), player.only_body().angle()), (Vec2::new(2.0, 10.0), 0.0));
        player.drag(Tool::Select, [2.1, 10.2], [4.0, 11.3]);
        assert_near(player.only_body().position(), [4.0, 11.0], 1e-5);
    }
}

#[test]
fn undo_takes_back_every_tool_bit_for_bit_and_redo_brings_it_back() {
    for tool in Tool::ALL.into_iter().filter(|&tool| tool != Tool::Draw) {
        let mut player = Player::of(source("cradle", 5));
        let state = |player: &Player| {
            let world = player.world();
            (world.state_hash(), world.joint_count(), world.fields().count(), world.sinks().count())
        };
        let before = state(&player);
        player.press(tool, [1.0, 3.0]);
        player.point_at([-1.5, 6.0]);
        player.wait(3);
        player.button(false);
        player.wait(3);
        let after = state(&player);
        assert_ne!(after, before, "{tool:?}");
        player.click(Control::Undo);
        assert_eq!(state(&player), before, "{tool:?}");
        player.click(Control::Redo);
        assert_eq!(state(&player), after, "{tool:?}");
    }
}
