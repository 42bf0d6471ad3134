//! The scenes of the menu, in their groups, each with a picture.

use shingle::scenes;

use crate::{Control, Source, Tool};

/// A scene file that is built into the program.
#[derive(Debug)]
#[non_exhaustive]
pub struct Example {
    /// Its name on the command line.
    pub name: &'static str,
    /// The file.
    pub text: &'static str,
}

macro_rules! examples {
    ($($name:literal),*) => {
        &[$(Example { name: $name, text: include_str!(concat!("../scenes/", $name, ".toml")) }),*]
    };
}

impl Example {
    /// Every one.
    pub const ALL: &[Self] =
        examples!["car", "excavator", "marble-machine", "breaking-bridge", "pendulum", "tank"];

    /// One line on what it shows.
    pub fn about(&self) -> &'static str {
        self.text
            .lines()
            .find_map(|line| line.strip_prefix("about = \"")?.strip_suffix('"'))
            .unwrap_or_default()
    }
}

pub(crate) struct Entry {
    pub name: &'static str,
    /// A PNG file, which `assets/make-pictures` makes.
    pub picture: &'static [u8],
}

macro_rules! entries {
    ($($name:literal),*) => {
        &[$(Entry { name: $name, picture: include_bytes!(concat!("../assets/scenes/", $name, ".png")) }),*]
    };
}

const BENCHMARKS: &str = "BENCHMARKS";

pub(crate) const GROUPS: &[(&str, &[Entry])] = &[
    (
        "PLAY AND BUILD",
        entries!["playground", "empty", "car", "marble-machine", "breaking-bridge", "pinball", "excavator"],
    ),
    (
        "EXPERIMENTS",
        entries![
            "pendulum",
            "tank",
            "galton",
            "cradle",
            "hourglass",
            "sandcastle",
            "dam-break",
            "waterwheel"
        ],
    ),
    ("JOINTS AND SOFT BODIES", entries!["bridge", "jelly", "cloth", "net", "ragdolls", "tumbler"]),
    ("PARTICLES", entries!["galaxy", "flock", "particle-life", "argon"]),
    (
        BENCHMARKS,
        entries![
            "gas",
            "hot",
            "pile",
            "mixer",
            "deep",
            "square",
            "tall",
            "sizes",
            "materials",
            "bouncy",
            "clusters",
            "sand",
            "mixed",
            "planks",
            "pyramid",
            "pyramids",
            "hinges",
            "junkyard",
            "washer",
            "compounds",
            "chains"
        ],
    ),
];

pub(crate) fn is_benchmark(name: &str) -> bool {
    GROUPS.iter().any(|(title, entries)| *title == BENCHMARKS && entries.iter().any(|it| it.name == name))
}

/// The tool that the hint of one of the engine's scenes speaks of. A scene file names its own.
pub(crate) fn tool_of(name: &str) -> Option<Tool> {
    match name {
        "cradle" => Some(Tool::Grab),
        "playground" | "sandcastle" => Some(Tool::Ball),
        _ => None,
    }
}

impl Entry {
    /// Its place in the menu.
    pub fn control(&self) -> Control {
        let example = Example::ALL.iter().position(|it| it.name == self.name).map(Control::Example);
        let recipe = || scenes::all().position(|it| it.name == self.name).map(Control::Scene);
        example.or_else(recipe).unwrap_or(Control::Scenes)
    }

    pub fn about(&self) -> &'static str {
        Source::named(self.name).map_or("", |source| source.about())
    }
}
