//! Reading and changing properties.

use shingle::{BodyKind, FieldKind, Vec2};
use viewer::{Control, Event, Key, Tool};

use crate::{Player, assert_near};

fn inspecting(tool: Tool) -> Player {
    let mut player = Player::paused();
    player.drag(tool, if tool == Tool::Box { [-6.0, 9.0] } else { [-5.0, 10.0] }, [-4.0, 11.0]);
    player.select([-4.9, 10.1]);
    player
}

#[test]
fn a_bodys_properties_are_typed_in() {
    let mut player = inspecting(Tool::Box);
    for (label, text) in [
        ("Width", "4"),
        ("Mass", "2,5"),
        ("Friction", "1"),
        ("Velocity", "-3"),
        ("Angle", "90"),
        ("Name", "ящик"),
    ] {
        player.enter(label, text);
    }
    let body = player.only_body();
    assert_eq!((body.mass(), body.material().friction, body.velocity().length().round()), (2.5, 1.0, 3.0));
    assert_near(body.vector_to_world(Vec2::X), Vec2::Y, 1e-5);
    assert!((body.shape().area() - 4.0 * 2.0).abs() < 0.01);
    assert_eq!(player.session.info().names["ящик"], body.id());
    player.click_labelled("Kind");
    let fixed = player.app.find_labelled("Fixed").unwrap().centre();
    player.click_pixel(fixed);
    assert_eq!(player.only_body().kind(), BodyKind::Fixed);
}

#[test]
fn a_value_that_the_engine_refuses_is_a_message_and_no_edit() {
    let mut player = inspecting(Tool::Box);
    let before = player.world().state_hash();
    player.enter("Mass", "0");
    assert!(player.error().unwrap().contains("mass"));
    assert_eq!(player.world().state_hash(), before);
    player.click(Control::Undo);
    assert!(player.bodies().is_empty());
}

#[test]
fn a_drag_edits_live_and_is_undone_in_one_go() {
    let mut player = inspecting(Tool::Box);
    let (mass, start) = (player.only_body().mass(), player.app.find_labelled("Mass").unwrap().centre());
    player.type_text(" ");
    player.send(Event::Moved(start));
    player.button(true);
    for pixels in 1..=40_u8 {
        player.send(Event::Moved(start + Vec2::X * 3.0 * f32::from(pixels)));
        player.wait(1);
    }
    player.button(false);
    assert!(player.only_body().mass() > 1.4 * mass && player.world().time() > 0.6);
    player.click(Control::Undo);
    assert_eq!(player.only_body().mass(), mass);
}

#[test]
fn an_edit_goes_to_all_that_is_selected_and_a_move_keeps_them_apart() {
    let mut player = Player::with_a_car();
    player.send(Event::Shortcut('a'));
    player.enter("Bounciness", "0.25");
    player.enter("Position", "-2");
    assert!(player.bodies().iter().all(|body| body.material().restitution == 0.25));
    assert_near(player.bodies()[1].position(), [-3.7, 0.9], 1e-3);
}

#[test]
fn what_was_being_typed_goes_to_the_body_that_it_was_typed_for() {
    let mut player = Player::with_a_car();
    player.select([-8.0, 3.0]);
    player.click_labelled("Name");
    player.type_text("chassis");
    player.click_pixel(player.app.camera().to_screen(Vec2::new(-6.0, 0.4)));
    assert_eq!(player.session.info().names["chassis"], player.bodies()[0].id());
    player.enter("Name", "chassis");
    assert!(player.error().unwrap().contains("Another body"));
}

#[test]
fn a_motor_gets_another_speed_and_key_and_that_key_does_nothing_else() {
    let mut player = Player::with_a_car();
    player.select([-8.0, 3.0]);
    player.click_labelled("2 joints");
    player.enter("Speed", "-115°/s");
    player.click_labelled("Forward key");
    let key = player.app.find_labelled("c").unwrap().centre();
    player.click_pixel(key);
    let picture = player.colour_at([-8.0, 3.0]);
    player.type_text("c");
    assert_eq!(player.colour_at([-8.0, 3.0]), picture);
    player.run_holding(Key::Letter('c'), 120);
    assert!((player.bodies()[1].angular_velocity() + 2.0).abs() < 0.2);
}

#[test]
fn fields_emitters_and_sinks_have_their_pages() {
    let mut player = inspecting(Tool::Attractor);
    player.enter("Strength", "-7");
    let (_, field) = player.world().fields().next().unwrap();
    assert!(matches!(field.kind(), FieldKind::PointGravity { strength: -7.0, .. }));
    assert_near(field.position(), [-5.0, 10.0], 1e-3);

    let mut player = inspecting(Tool::Emitter);
    player.enter("Rate", "2");
    player.enter("Density", "4");
    player.run(70);
    assert_eq!(player.bodies().len(), 2);
    assert!((player.bodies()[0].mass() / player.bodies()[0].shape().area() - 4.0).abs() < 1e-3);

    let mut player = inspecting(Tool::Sink);
    player.enter("Width", "5");
    assert!(player.world().sinks().next().unwrap().1.region.contains([-2.1, 10.5]));
}

#[test]
fn looking_at_everything_changes_nothing() {
    for text in [
        include_str!("../../../engine/tests/fixtures/everything.toml"),
        include_str!("../../../engine/tests/fixtures/surfaces.toml"),
    ] {
        let (mut player, _folder) = Player::of_text(text);
        let before = player.world().snapshot();
        for place in player.bodies().iter().take(12).map(|body| body.center_of_mass()).collect::<Vec<_>>() {
            player.select(place);
            player.picture();
            player.tap(Key::Escape);
        }
        player.send(Event::Shortcut('a'));
        assert!(player.app.find_labelled("Mass").is_some() && player.world().snapshot() == before);
    }
}

#[test]
fn a_value_can_be_typed_while_it_changes_and_each_is_undone_alone() {
    let mut player = inspecting(Tool::Box);
    player.enter("Velocity", "3");
    player.type_text(" ");
    player.click_labelled("Position");
    for letter in ["-", "1", "2"] {
        player.wait(3);
        player.type_text(letter);
    }
    player.tap(Key::Enter);
    assert!((player.only_body().position().x + 12.0).abs() < 1e-4);
    player.enter("Position", "7");
    player.click(Control::Undo);
    assert!((player.only_body().position().x + 12.0).abs() < 1e-4);
}
