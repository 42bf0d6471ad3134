//! What fingers do. One stands for the mouse, two pan and zoom, and any number hold the buttons that drive.

use std::collections::BTreeMap;
use std::time::Duration;

use shingle::Vec2;

use super::{App, Key};
use crate::{Command, Control, Tool};

/// A finger that stays within this many pixels has not moved.
const TREMBLE: f32 = 8.0;
/// A tool that acts at once waits so long for a second finger.
const SECOND_FINGER: Duration = Duration::from_millis(120);
const LONG_PRESS: Duration = Duration::from_millis(550);

#[derive(Debug, Default)]
pub(super) struct Fingers {
    /// Those that hold a key.
    driving: BTreeMap<i32, Key>,
    /// Where the others are.
    places: BTreeMap<i32, Vec2>,
    gesture: Gesture,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Gesture {
    /// There is no finger, or those that are left do nothing.
    #[default]
    None,
    /// One has rested on the world for so long, and may yet be anything.
    Resting(Duration),
    /// One holds the button down.
    Pressing,
    Pinching,
}

impl App {
    pub(super) fn touch(&mut self, id: i32, pixel: Vec2) {
        self.state.has_touch = true;
        if self.fingers.driving.contains_key(&id) {
            return;
        }
        let before = self.fingers.places.clone();
        match (self.fingers.places.insert(id, pixel), self.fingers.gesture) {
            (None, _) => self.land(id, pixel),
            (_, Gesture::Resting(_)) if pixel.distance(self.pointer) > TREMBLE => {
                self.press_by_finger();
                self.move_pointer(pixel);
            }
            (_, Gesture::Pressing) if before.len() == 1 => self.move_pointer(pixel),
            (_, Gesture::Pinching) => {
                if let Some(((from, old), (to, new))) = pinch(&before).zip(pinch(&self.fingers.places)) {
                    self.camera.pan(to - from);
                    self.magnify(new / old, to);
                    self.refresh();
                }
            }
            _ => {}
        }
    }

    fn land(&mut self, id: i32, pixel: Vec2) {
        let key_under = |&(control, rect): &(Control, egui::Rect)| match control {
            Control::Pad(key) if self.state.layout.to_pixels(rect).contains(pixel) => Some(key),
            _ => None,
        };
        let is_covered = self.gui.covers(pixel, &self.state.layout);
        if let Some(key) = self.outcome.controls.iter().find_map(key_under).filter(|_| !is_covered) {
            self.fingers.places.remove(&id);
            self.fingers.driving.insert(id, key);
            self.drive(key, true);
        } else if self.fingers.places.len() == 1 {
            self.move_pointer(pixel);
            self.gui.note_finger();
            self.refresh();
            match self.is_over_world() {
                true => self.fingers.gesture = Gesture::Resting(Duration::ZERO),
                false => self.press_by_finger(),
            }
        } else if self.fingers.gesture != Gesture::Pressing || self.stroke.is_some() {
            self.drop_gesture();
            self.fingers.gesture = if self.is_in_dialog() { Gesture::None } else { Gesture::Pinching };
        }
    }

    /// Ends what one finger has begun, and makes nothing of it.
    pub(super) fn drop_gesture(&mut self) {
        self.commands.extend(self.stroke.take().map(|_| Command::Cancel));
        if std::mem::take(&mut self.fingers.gesture) == Gesture::Pressing {
            self.move_pointer(Vec2::NEG_ONE);
            self.gui.button(false);
        }
    }

    fn press_by_finger(&mut self) {
        self.fingers.gesture = Gesture::Pressing;
        self.press();
    }

    pub(super) fn hold_finger(&mut self, time: Duration) {
        let Gesture::Resting(rested) = self.fingers.gesture else { return };
        let (rested, stroke) = (rested + time, self.new_stroke());
        self.fingers.gesture = Gesture::Resting(rested);
        if stroke.brush().is_some() || stroke.tool == Tool::Grab {
            (rested > SECOND_FINGER).then(|| self.press_by_finger());
        } else if rested > LONG_PRESS && self.outline.is_empty() {
            self.fingers.gesture = Gesture::None;
            [true, false].into_iter().for_each(|down| self.menu_button(down));
        }
    }

    pub(super) fn lift(&mut self, id: i32) {
        if let Some(key) = self.fingers.driving.remove(&id) {
            return self.drive(key, false);
        }
        if self.fingers.places.remove(&id).is_none() {
            return;
        }
        let gesture = std::mem::take(&mut self.fingers.gesture);
        matches!(gesture, Gesture::Resting(_)).then(|| self.press());
        matches!(gesture, Gesture::Resting(_) | Gesture::Pressing).then(|| self.release());
        // A lifted finger hovers nowhere, except that a plot keeps its readout.
        if self.outline.is_empty() && !self.find_labelled("Plot").is_some_and(|it| it.contains(self.pointer))
        {
            self.refresh();
            self.move_pointer(Vec2::NEG_ONE);
        }
    }
}

/// The middle of the first two fingers, and how far apart they are.
fn pinch(places: &BTreeMap<i32, Vec2>) -> Option<(Vec2, f32)> {
    let (one, other) = places.values().next().zip(places.values().nth(1))?;
    Some((one.midpoint(*other), one.distance(*other).max(1.0)))
}
