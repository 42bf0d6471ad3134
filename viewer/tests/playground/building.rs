//! Boxes, handles, the menu, and the tools that are another's form.

use shingle::{BodyKind, Form, JointKind, Vec2};
use viewer::{Button, Control, Event, Key, Tool};

use crate::{Player, assert_near};

fn with_a_box() -> Player {
    let mut player = Player::paused();
    player.drag(Tool::Box, [-2.0, 12.0], [-6.0, 10.0]);
    player
}

fn right_click(player: &mut Player, point: [f32; 2]) {
    player.point_at(point);
    [true, false].into_iter().for_each(|down| player.send(Event::Button(Button::Menu, down)));
    player.sync();
}

#[test]
fn a_box_goes_from_corner_to_corner_and_shows_its_size() {
    let mut player = Player::paused();
    player.press(Tool::Box, [-2.0, 12.0]);
    player.point_at([-6.0, 10.0]);
    assert!(player.app.labels().any(|it| it == "4 m × 2 m"));
    player.button(false);
    assert_near(player.only_body().position(), [-4.0, 11.0], 1e-3);
    assert!((player.only_body().shape().area() - 8.0).abs() < 1e-3);
}

#[test]
fn a_handle_resizes_a_box_about_its_far_corner_and_its_hinge_stays() {
    let mut player = with_a_box();
    player.drag(Tool::Hinge, [-5.5, 11.0], [-5.5, 11.0]);
    player.select([-3.0, 11.0]);
    player.drag(Tool::Select, [-2.0, 10.0], [0.0, 9.0]);
    let Form::Rect { width, height, .. } = player.only_body().shape().form() else { panic!() };
    assert_near(Vec2::new(width, height), [6.0, 3.0], 1e-3);
    assert_near(player.only_body().position(), [-3.0, 10.5], 1e-3);
    player
        .world()
        .joints()
        .next()
        .unwrap()
        .anchors()
        .into_iter()
        .for_each(|it| assert_near(it, [-5.5, 11.0], 1e-3));
    player.click(Control::Undo);
    assert!((player.only_body().shape().area() - 8.0).abs() < 1e-3);
}

#[test]
fn a_handle_scales_a_round_shape_and_cannot_turn_it_inside_out() {
    let mut player = Player::paused();
    player.drag(Tool::Circle, [-5.0, 10.0], [-3.0, 10.0]);
    player.select([-5.0, 10.0]);
    player.drag(Tool::Select, [-3.0, 10.0], [-2.0, 10.0]);
    assert!((player.only_body().radius() - 3.0).abs() < 1e-3);
    player.drag(Tool::Select, [-2.0, 10.0], [-12.0, 10.0]);
    assert!((0.01..0.2).contains(&player.only_body().radius()));
}

#[test]
fn the_menu_makes_a_body_of_steel_and_fixes_it() {
    let mut player = with_a_box();
    right_click(&mut player, [-4.0, 11.0]);
    player.click(Control::Substance(1));
    assert!(
        (player.only_body().mass() - 8.0 * 7.8).abs() < 0.01 && player.only_body().material().friction == 0.4
    );
    right_click(&mut player, [-4.0, 11.0]);
    player.click(Control::Fix(true));
    assert!(player.only_body().kind() == BodyKind::Fixed && player.app.find(Control::Fix(false)).is_none());
}

#[test]
fn a_drag_with_the_right_button_or_with_alt_pans_and_does_nothing_else() {
    for button in [Button::Menu, Button::Use] {
        let mut player = Player::paused();
        let before = player.app.camera().centre;
        player.send(Event::Key(Key::Alt, button == Button::Use));
        player.point_at([0.0, 10.0]);
        player.send(Event::Button(button, true));
        player.point_at([2.0, 10.0]);
        player.send(Event::Button(button, false));
        assert_near(player.app.camera().centre, before - 2.0 * Vec2::X, 1e-3);
        assert!(player.bodies().is_empty() && player.app.find(Control::Paste).is_none());
    }
}

#[test]
fn a_gear_turns_a_wheel_of_twice_the_size_at_half_the_speed() {
    let mut player = Player::paused();
    [Control::Tool(Tool::Circle), Control::Form(1)].into_iter().for_each(|control| player.click(control));
    player.drag(Tool::Circle, [0.0, 10.0], [1.0, 10.0]);
    player.drag(Tool::Circle, [3.0, 10.0], [5.0, 10.0]);
    let gear = player.take_form("Gear");
    player.drag(gear, [0.3, 10.0], [3.5, 10.5]);
    let motor = player.take_form("Always on");
    player.drag(motor, [0.0, 10.0], [0.0, 10.0]);
    player.run(60);
    assert_near(Vec2::from([0, 1].map(|it| player.bodies()[it].angular_velocity())), [-2.0, 1.0], 0.02);
}

#[test]
fn a_servo_points_its_arm_along_the_drag() {
    let mut player = with_a_box();
    let servo = player.take_form("Servo");
    player.drag(servo, [-5.5, 11.0], [-2.5, 14.0]);
    player.run(90);
    assert!((player.only_body().angle().to_degrees() - 45.0).abs() < 0.5);
}

#[test]
fn a_pulley_is_atwoods_machine_and_a_longer_rope_lowers_a_load() {
    let mut player = with_a_box();
    player.drag(Tool::Box, [2.0, 10.0], [4.0, 12.0]);
    let pulley = player.take_form("Pulley");
    player.drag(pulley, [-4.5, 11.0], [3.0, 11.0]);
    player.run(30);
    assert_near(Vec2::from([0, 1].map(|it| player.bodies()[it].velocity().y)), [-5.0 / 3.0, 5.0 / 3.0], 0.02);

    let (joint, height) = (player.world().joints().next().unwrap(), player.bodies()[0].position().y);
    let (length, wheel) = (joint.joint().length.unwrap(), joint.joint().first_pulley);
    player.select(wheel);
    player.enter("Length", &(length + 1.0).to_string());
    assert!((player.bodies()[0].position().y - height + 1.0).abs() < 0.01);
}

#[test]
fn a_winch_holds_its_load_and_winds_it_by_keys() {
    let mut player = with_a_box();
    let winch = player.take_form("Winch");
    player.drag(winch, [-4.0, 19.0], [-4.0, 11.5]);
    player.run(30);
    assert_near(player.only_body().position(), [-4.0, 11.0], 0.02);
    player.run_holding(Key::Up, 60);
    assert!(player.only_body().position().y > 13.0);
    player.run_holding(Key::Down, 120);
    assert!(player.only_body().position().y < 10.0);
}

#[test]
fn a_hole_is_dug_through_a_fixed_box_and_a_ball_falls_through() {
    let mut player = Player::paused();
    [Control::Tool(Tool::Box), Control::Form(1)].into_iter().for_each(|control| player.click(control));
    player.drag(Tool::Box, [-5.0, 5.0], [5.0, 8.0]);
    let spade = player.take_form("Dig");
    player.drag(spade, [0.0, 9.0], [0.0, 4.0]);
    [[0.0, 8.5], [3.0, 8.5]].into_iter().for_each(|place| player.drag(Tool::Ball, place, place));
    player.run(70);
    let balls = player.bodies().into_iter().filter(|it| it.kind() == BodyKind::Dynamic);
    let heights: Vec<_> = balls.map(|it| it.position().y).collect();
    assert!(heights.iter().any(|&y| y < 4.0) && heights.iter().any(|&y| y > 8.0), "{heights:?}");
}

#[test]
fn a_box_floats_half_under_in_a_pond() {
    let mut player = with_a_box();
    let pond = player.take_form("Pond");
    player.drag(pond, [-12.0, 1.0], [4.0, 9.0]);
    player.run(900);
    assert!((player.only_body().position().y - 9.0).abs() < 0.05);
}

#[test]
fn a_joint_is_picked_by_its_pin_and_a_new_length_moves_its_part() {
    let mut player = Player::paused();
    player.drag(Tool::Rod, [0.0, 15.0], [3.0, 11.0]);
    player.select([0.0, 15.0]);
    player.enter("Length", "10 m");
    assert_near(player.only_body().position(), [6.0, 7.0], 1e-3);

    let mut player = with_a_box();
    player.drag(Tool::Hinge, [-5.5, 11.0], [-5.5, 11.0]);
    player.select([-5.5, 11.0]);
    assert_eq!(player.world().joints().next().unwrap().joint().kind, JointKind::Revolute);
    player.tap(Key::Delete);
    assert_eq!((player.world().joint_count(), player.bodies().len()), (0, 1));
}

#[test]
fn an_endless_rail_stays_where_it_was_laid() {
    let mut player = with_a_box();
    player.drag(Tool::Slider, [-4.0, 11.0], [-4.0, 11.0]);
    let rail = |player: &mut Player| player.colour_at([-15.0, 11.08]);
    let before = rail(&mut player);
    assert_ne!(before, player.colour_at([-15.0, 13.0]));
    player.select([-3.0, 11.5]);
    player.enter("Velocity", "5");
    player.run(60);
    assert!(player.only_body().position().x > 0.0 && rail(&mut player) == before);
}

#[test]
fn a_body_holds_still_while_it_is_resized() {
    let mut player = with_a_box();
    player.select([-3.0, 11.0]);
    player.press(Tool::Select, [-2.0, 10.0]);
    player.point_at([0.0, 9.0]);
    player.type_text(" ");
    player.wait(30);
    assert_near(player.only_body().position(), [-3.0, 10.5], 1e-3);
    assert_eq!(player.only_body().velocity(), Vec2::ZERO);
}

#[test]
fn a_finger_that_the_system_takes_builds_nothing() {
    let mut player = Player::paused();
    player.click(Control::Tool(Tool::Box));
    for (end, bodies) in [(Event::FingerLost(7), 0), (Event::Finger(7, None), 1)] {
        [300.0, 400.0].into_iter().for_each(|at| player.send(Event::Finger(7, Some(Vec2::splat(at)))));
        player.send(end);
        assert_eq!(player.bodies().len(), bodies);
    }
}
