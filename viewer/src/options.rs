//! The command line.

use std::path::PathBuf;

use anyhow::bail;
use clap::{ArgGroup, Parser, value_parser};
use viewer::{Colouring, Lens, Overlay, Session, Source, UI_SCALES};

const HEADLESS: &str = "Without a window";
const SIDES: std::ops::RangeInclusive<usize> = 16..=8192;

/// A playground for the Shingle physics engine. In the window, H lists the tools and keys.
#[derive(Debug, Parser)]
#[command(name = "shingle-viewer", version, after_help = scene_list())]
#[command(group = ArgGroup::new("trajectory").multiple(true), group = ArgGroup::new("film").multiple(true))]
pub struct Options {
    /// A scene file or a snapshot to open
    #[arg(conflicts_with_all = ["scene", "bodies"])]
    pub file: Option<PathBuf>,
    /// The built-in scene to open
    #[arg(long, value_name = "NAME", default_value = "playground", value_parser = scene)]
    pub scene: Source,
    /// About how many bodies the scene has [default: the scene's own number]
    #[arg(long, value_name = "N")]
    pub bodies: Option<usize>,
    /// The pixels of the window, or of pictures
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1280x800", value_parser = size)]
    pub size: [usize; 2],
    /// The size of the controls: 1, 1.25, 1.5 or 2
    #[arg(long, value_name = "SCALE", default_value = "1", value_parser = ui_scale)]
    pub ui_scale: f32,
    /// What the colours of bodies mean
    #[arg(long, visible_alias = "color", value_name = "BY", default_value = "body")]
    pub colour: Colouring,
    /// Overlays to show, separated by commas
    #[arg(long, value_name = "OVERLAYS", value_delimiter = ',')]
    pub show: Vec<Overlay>,
    /// Show all of a very wide scene, and not just its middle
    #[arg(long)]
    pub fit: bool,
    /// Start with time stopped
    #[arg(long, conflicts_with = "headless")]
    pub paused: bool,
    /// Keeps the profiler open, as it is for the benchmark scenes
    #[arg(long, conflicts_with = "headless")]
    pub profiler: bool,
    /// The threads that step and draw [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// The memory of the timeline, in megabytes
    #[arg(long, value_name = "MB", default_value_t = Session::PAST_BYTES / 1_000_000, conflicts_with = "headless")]
    pub history: usize,
    /// Print the licence of the built-in typeface
    #[arg(long, visible_alias = "licenses")]
    pub licences: bool,

    /// Take some steps, write files and exit. A FILE of - is standard output
    #[arg(long, help_heading = HEADLESS)]
    pub headless: bool,
    /// How many steps of 1/60 s to take
    #[arg(long, value_name = "N", default_value_t = 300, requires = "headless", help_heading = HEADLESS)]
    pub steps: u64,
    /// Keys to hold down throughout, for the motors that they drive, separated by commas
    #[arg(long, value_name = "KEYS", value_delimiter = ',', requires = "headless", help_heading = HEADLESS)]
    pub hold: Vec<String>,
    /// Write a table with a row for each step: the time, the totals, and what --track and --joints name
    #[arg(long, value_name = "FILE", requires = "headless", help_heading = HEADLESS)]
    pub series: Option<PathBuf>,
    /// Bodies or sensors for --series, by name or by id, separated by commas
    #[arg(long, value_name = "NAMES", value_delimiter = ',', requires = "series", help_heading = HEADLESS)]
    pub track: Vec<String>,
    /// Joints for --series, by index, by their body or as BODY/BODY, separated by commas
    #[arg(long, value_name = "NAMES", value_delimiter = ',', requires = "series", help_heading = HEADLESS)]
    pub joints: Vec<String>,
    /// Write a picture of the end
    #[arg(long, value_name = "FILE", requires = "headless", help_heading = HEADLESS)]
    pub png: Option<PathBuf>,
    /// Write an animation of the whole run
    #[arg(long, value_name = "FILE", requires = "headless", group = "film", help_heading = HEADLESS)]
    pub gif: Option<PathBuf>,
    /// Write the pictures of the whole run into a folder, as PNG files
    #[arg(long, value_name = "FOLDER", requires = "headless", group = "film", help_heading = HEADLESS)]
    pub frames: Option<PathBuf>,
    /// The steps between two pictures of --gif and --frames
    #[arg(long, value_name = "N", default_value_t = 3, requires = "film", help_heading = HEADLESS)]
    #[arg(value_parser = value_parser!(u64).range(1..))]
    pub gif_every: u64,
    /// Write the whole run as a VTK series for ParaView: NAME.pvd, and the folder NAME.frames
    #[arg(long, value_name = "FILE", requires = "headless", group = "trajectory", help_heading = HEADLESS)]
    pub vtk: Option<PathBuf>,
    /// Write the whole run as extended XYZ, for OVITO and ASE
    #[arg(long, value_name = "FILE", requires = "headless", group = "trajectory", help_heading = HEADLESS)]
    pub xyz: Option<PathBuf>,
    /// The steps between two frames of --vtk and --xyz
    #[arg(long, value_name = "N", default_value_t = 6, requires = "trajectory", help_heading = HEADLESS)]
    #[arg(value_parser = value_parser!(u64).range(1..))]
    pub export_every: u64,
    /// Add each body's stress and count of contacts to those frames
    #[arg(long, requires = "trajectory", help_heading = HEADLESS)]
    pub export_stress: bool,
    /// Write the state of every body at the end, as a table with a header row
    #[arg(long, value_name = "FILE", requires = "headless", help_heading = HEADLESS)]
    pub csv: Option<PathBuf>,
    /// Write a snapshot of the end, which resumes bit for bit when it is opened
    #[arg(long, value_name = "FILE", requires = "headless", help_heading = HEADLESS)]
    pub snapshot: Option<PathBuf>,
    /// Write the end as a scene file
    #[arg(long, value_name = "FILE", requires = "headless", help_heading = HEADLESS)]
    pub toml: Option<PathBuf>,
}

impl Options {
    pub fn source(&self) -> anyhow::Result<Source> {
        Ok(match (&self.file, &self.scene, self.bodies) {
            (Some(file), ..) => Source::File(file.clone()),
            (_, Source::Scene(recipe, _), Some(bodies)) => Source::Scene(recipe, bodies),
            (_, scene, Some(_)) => {
                bail!("the scene `{}` comes in one size, so it takes no --bodies", scene.title())
            }
            (_, scene, None) => scene.clone(),
        })
    }

    pub fn lens(&self) -> Lens {
        let overlays = Overlay::ALL.map(|overlay| self.show.contains(&overlay));
        Lens { colouring: self.colour, overlays, visible: None }
    }
}

fn scene_list() -> String {
    let line = |scene: Source| format!("  {:<17}{}\n", scene.title(), scene.about());
    format!("Scenes:\n{}", Source::built_in().map(line).collect::<String>())
}

fn scene(name: &str) -> Result<Source, String> {
    let names = || Source::built_in().map(|scene| scene.title()).collect::<Vec<_>>().join(", ");
    Source::named(name).ok_or_else(|| format!("there is no scene `{name}`; choose from {}", names()))
}

fn size(text: &str) -> Result<[usize; 2], String> {
    let side = |text: &str| text.parse().ok().filter(|side| SIDES.contains(side));
    let size = text.split_once(['x', 'X']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| {
        format!("write it like 1280x800, with sides from {} to {}", SIDES.start(), SIDES.end())
    })
}

fn ui_scale(text: &str) -> Result<f32, String> {
    text.parse()
        .ok()
        .filter(|scale| UI_SCALES.contains(scale))
        .ok_or_else(|| format!("choose from {UI_SCALES:?}"))
}
