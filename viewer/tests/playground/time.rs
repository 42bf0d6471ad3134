//! The timeline, undo and redo.

use shingle::Vec2;
use viewer::{Command, Control, Event, Key, Session, Tool};

use crate::{Player, source};

impl Player {
    pub fn scrub_to_step(&mut self, step: usize) {
        self.session.apply(Command::Scrub(step as f64 * f64::from(Session::STEP)));
        self.sync();
    }

    /// Runs on, and returns the state before each step and after the last.
    fn hashes_of(&mut self, steps: usize) -> Vec<u64> {
        let mut hashes = vec![self.world().state_hash()];
        hashes.extend((0..steps).map(|_| (self.session.tick(), self.world().state_hash()).1));
        hashes
    }
}

#[test]
fn every_step_of_the_past_comes_back_bit_for_bit_and_the_run_goes_on_from_it() {
    let mut player = Player::of(source("playground", 300));
    let hashes = player.hashes_of(100);
    for step in [37, 0, 100, 99, 1, 64] {
        player.scrub_to_step(step);
        assert_eq!(player.world().state_hash(), hashes[step], "{step}");
    }
    assert!(player.app.report().paused && player.app.report().past.span.unwrap()[1] > 1.66);
    player.run(10);
    assert_eq!(player.world().state_hash(), hashes[74]);
    assert_eq!(player.app.report().past.span, Some([0.0, player.world().time()]));
}

#[test]
fn the_past_has_the_keys_as_they_were_held() {
    let mut player = Player::with_a_car();
    player.type_text(" ");
    let mut hashes = Vec::new();
    for (key, down, steps) in [(Key::Right, true, 23), (Key::Right, false, 8), (Key::Left, true, 15)] {
        player.send(Event::Key(key, down));
        hashes.pop();
        hashes.extend(player.hashes_of(steps));
    }
    for step in (0..hashes.len()).rev() {
        player.scrub_to_step(step);
        assert_eq!(player.world().state_hash(), hashes[step], "{step}");
    }
}

#[test]
fn the_strip_and_the_comma_go_back() {
    let mut player = Player::of(source("cradle", 5));
    player.wait(120);
    player.click(Control::Timeline);
    assert!((player.world().time() - 1.0).abs() < 0.02);
    let time = player.world().time();
    player.type_text(",,");
    assert!((time - player.world().time() - 2.0 / 60.0).abs() < 1e-6);
}

#[test]
fn work_that_a_scrub_goes_back_past_is_still_unsaved_and_undo_brings_it_back() {
    let mut player = Player::new();
    player.wait(30);
    player.drag(Tool::Box, [-1.0, 9.3], [1.0, 10.7]);
    player.wait(30);
    let present = player.world().state_hash();
    [20, 10].into_iter().for_each(|step| player.scrub_to_step(step));
    player.run(5);
    assert!(player.bodies().is_empty() && player.app.report().unsaved);
    player.click(Control::Undo);
    assert_eq!(player.world().state_hash(), present);
}

#[test]
fn a_rewind_says_so_for_as_long_as_it_is_before_something_that_was_built() {
    let (folder, mut player) = (tempfile::tempdir().unwrap(), Player::new());
    player.wait(30);
    player.drag(Tool::Box, [-1.0, 9.3], [1.0, 10.7]);
    player.wait(30);
    // It is the screen that the box is missing from, so a save makes no difference.
    player.save_as(&folder.path().join("box"));
    for (step, is_before) in [(40, false), (29, true), (10, true), (30, false), (0, true)] {
        player.scrub_to_step(step);
        assert_eq!(
            [player.app.report().is_before_work, player.bodies().is_empty()],
            [is_before; 2],
            "{step}"
        );
    }
    player.type_text("u");
    assert!(player.bodies().len() == 1 && !player.app.report().is_before_work);
}

#[test]
fn a_reset_promises_only_what_undo_does() {
    let mut player = Player::with_a_car();
    let message = |player: &Player| player.app.report().message.clone().unwrap();
    player.type_text("rr");
    let promise = message(&player);
    assert_eq!(promise.text, "Reset. Undo (U) brings your work back");
    player.type_text("u");
    assert_eq!(player.bodies().len(), 3);
    // Here one undo leads to the empty box.
    player.click(Control::Clear);
    player.type_text("r");
    assert_ne!(message(&player).text, promise.text);
}

#[test]
fn what_was_undone_is_gone_from_the_past() {
    let mut player = Player::new();
    player.wait(10);
    player.drag(Tool::Box, [-1.0, 9.3], [1.0, 10.7]);
    player.wait(30);
    player.click(Control::Undo);
    player.wait(40);
    player.scrub_to_step(30);
    assert!(player.bodies().is_empty() && (player.world().time() - 0.5).abs() < 1e-6);
}

#[test]
fn a_grab_in_the_past_holds_nothing() {
    let mut player = Player::new();
    player.drag(Tool::Box, [-1.0, 9.3], [1.0, 10.7]);
    player.press(Tool::Grab, [0.0, 10.0]);
    player.wait(30);
    player.button(false);
    player.scrub_to_step(15);
    assert!(
        player.world().joint_count() == 0 && player.only_body().position().distance(Vec2::Y * 10.0) < 0.1
    );
}

#[test]
fn a_long_run_keeps_to_its_memory_and_still_reaches_its_start() {
    let mut player = Player::of(source("gas", 100));
    let budget = 12 * player.world().snapshot().len();
    player.session.keep_past_within(budget);
    let hashes = player.hashes_of(900);
    player.sync();
    assert!((budget / 2..=budget).contains(&player.app.report().past.bytes));
    for step in [0, 333, 899] {
        player.scrub_to_step(step);
        assert_eq!(player.world().state_hash(), hashes[step], "{step}");
    }
}

#[test]
fn a_world_too_large_for_the_timeline_says_so() {
    let mut player = Player::of(source("gas", 100));
    player.session.keep_past_within(1000);
    player.wait(2);
    assert_eq!((player.app.report().past.span, player.app.find(Control::Timeline)), (None, None));
}

#[test]
fn no_flood_of_keys_pushes_out_the_undo_history() {
    let mut player = Player::with_a_car();
    for (command, control) in [(Command::Reset, Control::Reset), (Command::Clear, Control::Clear)] {
        (0..250).for_each(|_| player.session.apply(command.clone()));
        player.click(control);
        player.send(Event::Shortcut('z'));
        assert_eq!(player.bodies().len(), 3);
    }
    [Event::TypedAgain('r'), Event::KeyRepeated(Key::Delete)]
        .into_iter()
        .for_each(|event| player.send(event));
    assert_eq!(player.bodies().len(), 3);
}

#[test]
fn a_new_edit_ends_what_can_be_redone() {
    let mut player = Player::with_a_car();
    player.type_text("uu");
    player.send(Event::Shortcut('y'));
    assert!(player.bodies().len() == 2 && player.app.report().can_redo);
    player.drag(Tool::Ball, [0.0, 10.0], [0.0, 10.0]);
    assert!(!player.app.report().can_redo);
}
