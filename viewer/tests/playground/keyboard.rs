//! Keys mean the same on every system. The input here is what minifb's source sends on each.

use minifb::Key as Raw;
use viewer::{Event, Key, Keyboard, System};

#[derive(Clone, Copy)]
enum Input {
    Down(Raw),
    Up(Raw),
    Char(char),
    FocusLost,
    /// For so many milliseconds.
    Silence(u64),
}
use Input::*;

fn events(system: System, inputs: &[Input]) -> Vec<Event> {
    let mut keyboard = Keyboard::new(system);
    for &input in inputs {
        match input {
            Down(key) => keyboard.key(key, true),
            Up(key) => keyboard.key(key, false),
            Char(letter) => keyboard.typed(letter.into()),
            Silence(time) => keyboard.wait(std::time::Duration::from_millis(time), false),
            FocusLost => keyboard.lose_focus(),
        }
    }
    keyboard.events().collect()
}

const CONTROL: Event = Event::Key(Key::Control, true);

#[test]
fn a_held_key_is_one_press_and_then_repeats() {
    let held =
        [Down(Raw::R), Char('r'), Down(Raw::R), Char('r'), Up(Raw::R), Down(Raw::Delete), Down(Raw::Delete)];
    let [down, up] = [true, false].map(|down| Event::Key(Key::Letter('r'), down));
    let delete = [Event::Key(Key::Delete, true), Event::KeyRepeated(Key::Delete)];
    for system in [System::X11, System::Windows, System::MacOs] {
        assert_eq!(
            events(system, &held),
            [&[Event::Typed('r'), down, Event::TypedAgain('r'), up][..], &delete].concat()
        );
    }
}

#[test]
fn a_shortcut_comes_once_and_types_nothing() {
    let held = [Down(Raw::LeftCtrl), Down(Raw::S), Char('\u{13}'), Down(Raw::S), Char('\u{13}')];
    for system in [System::X11, System::Windows] {
        assert_eq!(events(system, &held), [CONTROL, Event::Shortcut('s')]);
    }
}

#[test]
fn on_windows_shortcuts_follow_the_layout_and_altgr_types() {
    let azerty = [Down(Raw::LeftCtrl), Down(Raw::Q), Char('\u{1}')];
    assert_eq!(events(System::Windows, &azerty), [CONTROL, Event::Shortcut('a')]);
    let german = [Down(Raw::LeftCtrl), Down(Raw::Q), Char('@')];
    assert_eq!(events(System::Windows, &german), [CONTROL, Event::Typed('@')]);
}

#[test]
fn on_macos_the_left_modifiers_count_and_cmd_makes_shortcuts() {
    let shift = [Down(Raw::LeftShift), Up(Raw::RightShift)];
    assert_eq!(events(System::MacOs, &shift), [Event::Key(Key::Shift, true)]);
    let [press, release] = [Down(Raw::LeftSuper), Up(Raw::LeftSuper)];
    let undo_twice = [
        press,
        Up(Raw::RightSuper),
        Down(Raw::Z),
        Char('z'),
        Down(Raw::Z),
        Char('z'),
        release,
        Down(Raw::Z),
        Char('z'),
    ];
    let undo = Event::Shortcut('z');
    assert_eq!(
        events(System::MacOs, &undo_twice)[..5],
        [CONTROL, undo, undo, Event::Key(Key::Control, false), Event::Typed('z')]
    );
    assert_eq!(events(System::MacOs, &[Down(Raw::Left), Char('\u{f702}')]), [Event::Key(Key::Left, true)]);
}

#[test]
fn every_key_comes_up_when_the_focus_goes() {
    let found =
        events(System::X11, &[Down(Raw::Right), Down(Raw::LeftCtrl), FocusLost, Down(Raw::Space), Char(' ')]);
    assert_eq!(
        found[2..],
        [Event::Key(Key::Right, false), Event::Key(Key::Control, false), Event::Typed(' ')]
    );
}

#[test]
fn a_notch_of_the_wheel_is_one_and_a_trackpad_gives_parts() {
    assert_eq!(
        [System::X11.notches(1.0), System::Windows.notches(-12.0), System::Windows.notches(3.0)],
        [1.0, -1.0, 0.25]
    );
}

#[test]
fn on_windows_alt_f4_closes() {
    assert_eq!(events(System::Windows, &[Down(Raw::LeftAlt), Down(Raw::F4)]).last(), Some(&Event::Closing));
}

#[test]
fn on_macos_keys_come_up_after_a_switch_to_another_window() {
    let found = events(System::MacOs, &[Down(Raw::LeftSuper), Silence(4000), Down(Raw::B), Char('b')]);
    assert_eq!(found[..3], [CONTROL, Event::Key(Key::Control, false), Event::Typed('b')]);
    let held = [Down(Raw::Right), Silence(2000), Down(Raw::Right), Silence(2000)];
    assert!(!events(System::MacOs, &held).contains(&Event::Key(Key::Right, false)));
}

#[test]
fn a_digit_on_azerty_is_held_while_it_repeats_and_leaves_shift_alone() {
    let inputs = [Down(Raw::LeftShift), Char('1'), Silence(500), Char('1'), Silence(200), Up(Raw::LeftShift)];
    let [shift, one] =
        [Key::Shift, Key::Letter('1')].map(|key| [true, false].map(|down| Event::Key(key, down)));
    assert_eq!(
        events(System::X11, &inputs),
        [shift[0], Event::Typed('1'), one[0], Event::TypedAgain('1'), one[1], shift[1]]
    );
}
