//! What a scene file tells an app, and the engine ignores.

use std::collections::BTreeMap;

use glam::Vec2;

use super::SceneError;
use super::advice::{self, excerpt};
use super::entries::WALLS;
use crate::{BodyId, JointId, Motor, World};

/// What a scene file says besides its world. Comparisons ignore what is not saved: the
/// [`groups`](Self::groups) and the [`warnings`](Self::warnings).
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
    /// The bodies of the crowds, fills and soft bodies that have names.
    pub groups: BTreeMap<String, Vec<BodyId>>,
    /// The joints whose motors are run from the keyboard.
    pub drives: BTreeMap<JointId, Drive>,
    /// What its numbers count.
    pub units: Units,
    /// How an app should first show it.
    pub opening: Opening,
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

    /// Whether a scene file can give a body this name. It cannot be empty, hold a `[`, or be `walls`.
    pub fn is_name(name: &str) -> bool {
        !name.is_empty() && !name.contains('[') && name != WALLS
    }

    /// The body that a scene file refers to as `hammer`, `sand[1]` or `walls`. It may have been removed since.
    ///
    /// # Errors
    ///
    /// If there is no such name, or its group has no such member.
    pub fn find_body(&self, world: &World, reference: &str) -> Result<BodyId, SceneError> {
        let member = reference.strip_suffix(']').and_then(|rest| rest.split_once('['));
        let (name, index) = member.unwrap_or((reference, ""));
        if let Some(group) = self.groups.get(name) {
            return index.parse().ok().and_then(|index: usize| group.get(index).copied()).ok_or_else(|| {
                let (name, count) = (excerpt(name), group.len());
                SceneError::new(format!("\"{name}\" has {count} bodies: write \"{name}[0]\" for the first"))
            });
        }
        let id = if reference == WALLS { world.walls() } else { self.names.get(reference).copied() };
        id.ok_or_else(|| {
            let names = self.names.keys().chain(self.groups.keys()).map(String::as_str);
            let guess = advice::for_name(name, names.chain(world.walls().map(|_| WALLS)));
            SceneError::new(format!("no body is named \"{}\"{guess}", excerpt(reference)))
        })
    }
}

impl PartialEq for SceneInfo {
    fn eq(&self, other: &Self) -> bool {
        let Self { title, about, view, follow, names, drives, units, opening, groups: _, warnings: _ } = self;
        (title, about, view, follow, names, drives)
            == (&other.title, &other.about, &other.view, &other.follow, &other.names, &other.drives)
            && (units, opening) == (&other.units, &other.opening)
    }
}

/// The symbols that an app should put after numbers: `m`, `kg` and `s` by default. Nothing is converted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Units {
    /// Of length.
    pub length: String,
    /// Of mass.
    pub mass: String,
    /// Of time.
    pub time: String,
}

impl Default for Units {
    fn default() -> Self {
        Self { length: "m".into(), mass: "kg".into(), time: "s".into() }
    }
}

impl Units {
    /// Whether a file can hold this symbol. It has from 1 to 12 letters, and no white space.
    pub fn is_symbol(symbol: &str) -> bool {
        (1..=12).contains(&symbol.chars().count())
            && !symbol.contains(|it: char| it.is_whitespace() || it.is_control())
    }
}

/// What an app should have open when it first shows a scene. The words are the app's, and the engine ignores them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Opening {
    /// The tool in hand.
    pub tool: Option<String>,
    /// The overlays.
    pub show: Vec<String>,
    /// The quantities to plot.
    pub plot: Vec<String>,
    /// The quantity to plot them against, if that is not time.
    pub against: Option<String>,
    /// What they are quantities of, if not of the bodies themselves.
    pub of: Option<String>,
    /// The bodies to plot.
    pub bodies: Vec<BodyId>,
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
