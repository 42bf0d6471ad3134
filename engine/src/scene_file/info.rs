//! What a scene file tells an app, and the engine ignores.

use std::collections::BTreeMap;

use glam::Vec2;

use crate::{BodyId, JointId, Motor};

/// What a scene file says besides its world. Comparisons ignore the [`warnings`](Self::warnings).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SceneInfo {
    /// What the scene is called.
    pub title: Option<String>,
    /// A line on what it shows.
    pub about: Option<String>,
    /// The low and the high corner of what is worth showing.
    pub view: Option<[Vec2; 2]>,
    /// The body that a camera should follow.
    pub follow: Option<BodyId>,
    /// The single bodies that have names.
    pub names: BTreeMap<String, BodyId>,
    /// The joints whose motors are run from the keyboard.
    pub drives: BTreeMap<JointId, Drive>,
    /// What loaded, but is likely to be a mistake, such as a body outside the bounds. Each reads as
    /// a [`SceneError`](crate::SceneError) does. There are a few at most, and they are never saved.
    pub warnings: Vec<String>,
}

impl SceneInfo {
    /// The most bodies that a scene file may ask for.
    pub const MAX_BODIES: usize = 2_000_000;

    /// The most convex parts in all its shapes and shaped bodies.
    pub const MAX_PARTS: usize = 4_000_000;

    /// The longest scene file, in bytes.
    pub const MAX_BYTES: usize = 384 << 20;
}

impl PartialEq for SceneInfo {
    fn eq(&self, other: &Self) -> bool {
        let Self { title, about, view, follow, names, drives, warnings: _ } = self;
        (title, about, view, follow, names, drives)
            == (&other.title, &other.about, &other.view, &other.follow, &other.names, &other.drives)
    }
}

/// The keys with which an app should run a joint's motor. The engine itself ignores them.
///
/// A key is `"left"`, `"right"`, `"up"`, `"down"`, or one ASCII letter or digit, in lower case.
/// Any other is left out of a saved scene file.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Drive {
    /// The key that runs the motor at its speed.
    pub forward: Option<String>,
    /// The key that runs it at minus its speed.
    pub backward: Option<String>,
    /// Whether the motor brakes while neither key is down. Otherwise it coasts.
    pub brake: bool,
    /// The motor at full throttle, which a scene file holds in place of the joint's own. So an app
    /// can stop that one between presses, and save at any time.
    pub motor: Option<Motor>,
}

impl Drive {
    pub(super) const ARROWS: [&str; 4] = ["left", "right", "up", "down"];

    /// A key's name in lower case, if there is such a key.
    pub(super) fn key(name: &str) -> Option<String> {
        let is_key = matches!(name.as_bytes(), [byte] if byte.is_ascii_alphanumeric())
            || Self::ARROWS.iter().any(|arrow| arrow.eq_ignore_ascii_case(name));
        is_key.then(|| name.to_ascii_lowercase())
    }
}
