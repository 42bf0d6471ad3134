//! What the tools for machines make works at the first try.

use shingle::{BodyKind, JointKind, Vec2};
use viewer::{Control, Event, Key, Tool};

use crate::{Player, assert_near};

fn with_a_plank() -> Player {
    let mut player = Player::paused();
    [Control::Tool(Tool::Wall), Control::Form(1)].into_iter().for_each(|control| player.click(control));
    player.drag(Tool::Wall, [0.0, 10.0], [6.0, 10.0]);
    player
}

#[test]
fn a_box_and_two_clicks_make_a_car_that_drives_both_ways() {
    let mut player = Player::with_a_car();
    player.run(60);
    assert_near(player.bodies()[0].position(), [-8.0, 2.1], 0.2);
    player.run_holding(Key::Right, 100);
    let chassis = player.bodies()[0];
    assert!(chassis.position().x > -4.0 && chassis.angle().abs() < 0.2, "{chassis:?}");
    player.run_holding(Key::Left, 180);
    assert!(player.bodies()[0].velocity().x < -2.0);
}

#[test]
fn such_a_car_drives_in_any_units() {
    for (unit, gravity) in [(0.001, 10.0), (60.0, 900.0)] {
        let (wide, high) = (16.0 * unit, 20.0 * unit);
        let text = format!(
            "version = 1\n[world]\ngravity = [0, -{gravity}]\nbounds = [[-{wide}, 0], [{wide}, {high}]]"
        );
        let (mut player, _folder) = Player::of_text(&text);
        let at = |x: f32, y: f32| unit * Vec2::new(x, y);
        player.drag(Tool::Box, at(-10.0, 0.8), at(-6.0, 3.6));
        [at(-9.7, 0.9), at(-6.3, 0.9)].into_iter().for_each(|hub| player.drag(Tool::Wheel, hub, hub));
        player.run_holding(Key::Right, (130.0 * (10.0 * unit / gravity).sqrt()) as usize);
        let chassis = player.bodies()[0];
        assert!(chassis.position().x > -6.0 * unit && chassis.angle().abs() < 0.3, "{unit}: {chassis:?}");
    }
}

#[test]
fn a_hinged_plank_swings_about_its_pin() {
    let mut player = with_a_plank();
    player.drag(Tool::Hinge, [0.0, 10.0], [0.0, 10.0]);
    player.run(60);
    assert!(player.only_body().angle() < -0.8);
    assert_near(player.only_body().point_to_world([-3.0, 0.0]), [0.0, 10.0], 0.02);
}

#[test]
fn a_motor_holds_an_arm_out_and_lifts_it_by_its_key_or_turns_it_for_ever() {
    let mut player = with_a_plank();
    [Tool::Hinge, Tool::Motor].into_iter().for_each(|tool| player.drag(tool, [0.0, 10.0], [0.0, 10.0]));
    player.run(30);
    assert!(player.world().joint_count() == 1 && player.only_body().angle().abs() < 0.02);
    player.run_holding(Key::Left, 30);
    assert!((0.7..1.05).contains(&player.only_body().angle()), "{}", player.only_body().angle());

    player.click(Control::Form(1));
    player.drag(Tool::Motor, [0.0, 10.0], [0.0, 10.0]);
    player.run(60);
    assert!(player.app.report().driving_keys.is_empty());
    assert!((player.only_body().angular_velocity() + 2.0).abs() < 0.05);
}

#[test]
fn a_rod_in_the_open_hangs_a_pendulum() {
    let mut player = Player::paused();
    player.drag(Tool::Rod, [0.0, 15.0], [3.0, 11.0]);
    player.run(130);
    let bob = player.only_body().position();
    assert!((bob.distance(Vec2::new(0.0, 15.0)) - 5.0).abs() < 0.01 && bob.x < -2.5, "{bob}");
}

#[test]
fn a_weld_makes_two_bodies_one() {
    let mut player = with_a_plank();
    player.drag(Tool::Circle, [0.0, 10.0], [1.0, 10.0]);
    player.drag(Tool::Weld, [0.5, 10.0], [0.5, 10.0]);
    player.run(60);
    assert_eq!(player.world().joints().next().unwrap().bodies().1, Some(player.bodies()[1].id()));
    assert_near(player.bodies()[0].position(), [3.0, 10.0], 0.1);
}

#[test]
fn a_slider_runs_down_its_rail_to_the_end() {
    let mut player = with_a_plank();
    player.drag(Tool::Slider, [3.0, 10.0], [-1.0, 7.0]);
    player.run(120);
    assert_eq!(player.world().joints().next().unwrap().joint().kind, JointKind::Prismatic);
    assert_near(player.only_body().position(), [-1.0, 7.0], 0.05);
}

#[test]
fn a_joint_on_nothing_says_so_and_leaves_nothing_to_undo() {
    for tool in [Tool::Hinge, Tool::Motor, Tool::Weld, Tool::Slider] {
        let mut player = Player::new();
        player.press(tool, [0.0, 10.0]);
        player.button(false);
        assert!(player.error().unwrap().contains("loose body"));
        assert!(!player.app.report().can_undo && !player.app.report().unsaved);
    }
}

#[test]
fn an_emitter_jets_where_it_is_aimed_and_a_sink_takes_what_comes() {
    let mut player = Player::paused();
    player.drag(Tool::Emitter, [-10.0, 10.0], [-7.0, 10.0]);
    player.drag(Tool::Sink, [-5.0, 0.0], [0.0, 15.0]);
    player.run(180);
    assert!(player.world().sinks().next().unwrap().1.removed() > 20 && player.bodies().len() < 10);
    player.drag(Tool::Eraser, [-10.0, 10.0], [-3.0, 10.0]);
    assert_eq!(player.world().emitters().count() + player.world().sinks().count(), 0);
}

#[test]
fn corners_that_are_clicked_make_a_polygon_that_need_not_be_convex() {
    let mut player = Player::paused();
    player.type_text("z/");
    for corner in [[0.0, 4.0], [4.0, 4.0], [4.0, 6.0], [2.0, 6.0], [2.0, 8.0], [0.0, 8.0], [0.0, 4.0]] {
        assert!(player.bodies().is_empty());
        player.click_pixel(player.app.camera().to_screen(corner.into()));
    }
    assert_eq!(player.only_body().kind(), BodyKind::Fixed);
    assert!((player.only_body().shape().area() - 12.0).abs() < 0.01);
}

#[test]
fn a_freehand_loop_that_overshoots_its_start_is_trimmed() {
    let mut player = Player::paused();
    let point = |step: u8| {
        Vec2::new(0.05 * f32::from(step) / 7.0, 10.0) + 3.0 * Vec2::from_angle(0.1 * f32::from(step) + 1.2)
    };
    player.press(Tool::Draw, point(0));
    (1..72).for_each(|step| player.point_at(point(step)));
    player.button(false);
    assert!((player.only_body().shape().area() / 28.3 - 1.0).abs() < 0.06, "{:?}", player.only_body());
}

#[test]
fn any_scribble_makes_a_body_or_says_why_not() {
    let (mut player, mut random) = (Player::paused(), fastrand::Rng::with_seed(7));
    for _ in 0..40 {
        player.click(Control::Clear);
        player.send(Event::Key(Key::Shift, random.bool()));
        let mut point = || Vec2::new(6.0 * random.f32(), 6.0 + 6.0 * random.f32());
        let news = player.app.report().message.clone();
        player.press(Tool::Draw, point());
        (0..9).for_each(|_| player.point_at(point()));
        player.button(false);
        let is_refused = player.app.report().message != news && player.error().unwrap().contains("no area");
        assert!(is_refused || player.bodies().len() == 1, "{:?}", player.error());
    }
}
