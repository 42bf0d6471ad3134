//! Selecting, moving, turning, copying and deleting.

use std::f32::consts::FRAC_PI_2;

use shingle::Vec2;
use viewer::{Control, Event, Key, Tool};

use crate::{Player, assert_near, source};

fn assert_no_joint_is_torn(player: &Player) {
    for joint in player.world().joints() {
        let [from, to] = joint.anchors();
        assert!(
            (from.distance(to) - joint.joint().length.unwrap_or(0.0)).abs() < 1e-3,
            "{:?}",
            joint.joint()
        );
    }
}

#[test]
fn a_click_a_box_and_ctrl_select_and_none_is_an_edit() {
    let mut player = Player::of(source("cradle", 5));
    player.type_text(" ");
    let selected = |player: &Player| player.app.report().selected;
    player.select([1.0, 3.0]);
    assert_eq!(selected(&player), 1);
    player.send(Event::Key(Key::Control, true));
    player.select([0.0, 3.0]);
    assert_eq!(selected(&player), 2);
    player.select([1.0, 3.0]);
    assert_eq!(selected(&player), 1);
    player.send(Event::Key(Key::Control, false));
    player.drag(Tool::Select, [-1.5, 1.0], [1.5, 3.3]);
    assert_eq!(selected(&player), 3);
    player.select([0.0, 1.0]);
    assert_eq!(selected(&player), 0);
    assert!(!player.app.report().can_undo && !player.app.report().unsaved);
}

#[test]
fn more_clicks_reach_what_lies_underneath() {
    let mut player = Player::with_a_car();
    // The joint, the wheel, the chassis, and the joint again.
    (0..4).for_each(|_| player.select([-9.7, 0.9]));
    player.tap(Key::Delete);
    assert_eq!((player.bodies().len(), player.world().joint_count()), (3, 1));
}

#[test]
fn joined_parts_move_along_paused_or_running() {
    for steps in [0, 20] {
        let mut player = Player::with_a_car();
        player.press(Tool::Select, [-8.0, 3.0]);
        player.point_at([-3.0, 11.0]);
        player.type_text(" ");
        player.wait(steps);
        player.button(false);
        assert_near(player.bodies()[2].position(), [-1.3, 8.9], 1e-3);
        assert_eq!(player.bodies()[2].velocity(), Vec2::ZERO);
        assert_no_joint_is_torn(&player);
    }
}

#[test]
fn the_handle_turns_a_machine_with_its_pins_and_rails() {
    let mut player = Player::paused();
    player.drag(Tool::Box, [-1.0, 9.3], [1.0, 10.7]);
    player.drag(Tool::Slider, [0.0, 10.0], [-4.0, 10.0]);
    player.select([0.5, 10.4]);
    player.drag(Tool::Select, [0.0, 10.7 + 28.0 / player.app.camera().scale], [-3.0, 10.0]);
    player.run(120);
    // The rail now leads straight down.
    assert_near(player.only_body().position(), [0.0, 6.0], 0.05);
    assert!((player.only_body().angle() - FRAC_PI_2).abs() < 0.01);
}

#[test]
fn a_part_that_is_moved_alone_is_fastened_where_it_is_put() {
    let mut player = Player::with_a_car();
    player.select([-6.0, 0.4]);
    player.click_labelled("Joined parts come along");
    player.drag(Tool::Select, [-6.0, 0.4], [-5.0, 0.4]);
    assert_near(player.bodies()[0].position(), [-8.0, 2.2], 1e-3);
    assert_near(player.bodies()[2].position(), [-5.3, 0.9], 1e-3);
    assert_no_joint_is_torn(&player);
}

#[test]
fn a_duplicate_of_a_car_drives_too_and_is_deleted_whole() {
    let mut player = Player::with_a_car();
    player.select([-8.0, 3.0]);
    player.send(Event::Shortcut('d'));
    assert_no_joint_is_torn(&player);
    player.run_holding(Key::Right, 60);
    assert!(player.bodies().len() == 6 && player.bodies().iter().all(|body| body.velocity().x > 1.0));
    player.tap(Key::Delete);
    assert_eq!((player.bodies().len(), player.world().joint_count()), (3, 2));
}

#[test]
fn everything_is_cut_and_pasted_into_another_scene() {
    let mut player = Player::paused();
    for (place, tool) in [Tool::Rope, Tool::Blob, Tool::Rod, Tool::Attractor, Tool::Emitter, Tool::Sink]
        .into_iter()
        .enumerate()
    {
        let from = Vec2::new(4.0 * place as f32 - 13.0, 12.0);
        player.drag(tool, from, from + Vec2::new(1.0, -1.2));
    }
    let census = |player: &Player| {
        let world = player.world();
        let sources = world.fields().count() + world.emitters().count() + world.sinks().count();
        [
            player.bodies().len(),
            world.joint_count(),
            world.soft_bodies().filter(|it| !it.is_torn()).count(),
            sources,
        ]
    };
    let before = census(&player);
    ['a', 'x'].into_iter().for_each(|letter| player.send(Event::Shortcut(letter)));
    assert_eq!(census(&player), [0; 4]);
    player.click(Control::Reset);
    player.point_at([0.0, 6.0]);
    player.send(Event::Shortcut('v'));
    assert_eq!(census(&player), before);
    assert!(player.world().joints().all(|joint| joint.anchors().iter().all(|end| end.y < 9.0)));
    assert!(player.world().emitters().all(|(_, emitter)| emitter.region.position().y < 9.0));
    player.run(10);
}

#[test]
fn a_copy_of_what_hangs_on_the_ground_is_pinned_and_moves_alike() {
    for bodies in ["'arm', 'post'", "'post', 'arm'"] {
        let (mut player, _folder) = Player::of_text(&format!(
            "version = 1
             view = [[-10, -6], [10, 6]]
             body = [{{ name = 'arm', shape = {{ rect = [2, 0.4] }}, position = [-5, 0], angle = 0.2 }},
                     {{ name = 'post', kind = 'fixed', shape = {{ ball = 0.2 }}, position = [-6, 0], angle = 1 }}]
             joint = [{{ kind = 'revolute', bodies = [{bodies}], at = [-6, 0], limits = [-0.1, 0.7], motor = {{ speed = 1, strength = 100 }} }}]"
        ));
        player.select([-5.0, 0.0]);
        player.click(Control::Duplicate);
        player.run(90);
        let [arm, _, copy] = player.bodies()[..] else { panic!() };
        assert!((arm.angle() - copy.angle()).abs() < 0.01 && (arm.angle() - 0.2).abs() > 0.6, "{bodies}");
    }
}

#[test]
fn what_is_dragged_into_a_sink_just_goes() {
    let mut player = Player::new();
    player.drag(Tool::Sink, [-2.0, 8.0], [2.0, 12.0]);
    player.drag(Tool::Box, [-9.0, 9.3], [-7.0, 10.7]);
    player.press(Tool::Select, [-8.0, 10.0]);
    for x in [0.0, 5.0] {
        player.point_at([x, 10.0]);
        player.wait(2);
    }
    player.button(false);
    assert_eq!((player.error(), player.bodies().len(), player.app.report().selected), (None, 0, 0));
}

#[test]
fn a_second_delete_and_a_cut_that_cannot_copy_remove_nothing() {
    let mut player = Player::with_a_car();
    player.drag(Tool::Ball, [5.0, 10.0], [5.0, 10.0]);
    player.select([5.0, 10.0]);
    [Key::Delete; 2].into_iter().for_each(|key| player.tap(key));
    player.click_pixel(player.app.camera().to_screen([-9.7, 0.9].into()));
    player.send(Event::Shortcut('x'));
    assert!(player.error().unwrap().contains("A joint is copied with its bodies"));
    assert_eq!((player.bodies().len(), player.world().joint_count()), (3, 2));
}

#[test]
fn delete_with_nothing_selected_removes_nothing_in_any_tool() {
    let mut player = Player::with_a_car();
    for tool in Tool::ALL {
        player.click(viewer::Control::Tool(tool));
        player.tap(Key::Delete);
        assert!(player.bodies().len() == 3 && player.error().unwrap().contains("Nothing is selected"));
    }
}
