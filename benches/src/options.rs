//! The options that several commands share.

use std::num::NonZeroUsize;

use anyhow::{Result, anyhow};
use clap::Args;
use rayon::ThreadPoolBuilder;
use shingle::scenes::{self, Recipe};

/// How many threads to run on.
#[derive(Args, Clone, Copy)]
pub struct Threads {
    /// Threads for each engine [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    pub fn count(self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        self.threads.map_or_else(cores, usize::from)
    }

    /// Runs `work` in a rayon pool of this size.
    pub fn install<T: Send>(self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        ThreadPoolBuilder::new().num_threads(self.count()).build()?.install(work)
    }
}

/// How long to time for.
#[derive(Args, Clone, Copy)]
pub struct Steps {
    /// Timed steps of 1/60 s for each contestant [default: 120, or a race's whole run]
    #[arg(long, value_name = "N")]
    steps: Option<NonZeroUsize>,
}

impl Steps {
    pub fn get(self) -> usize {
        self.or(120)
    }

    pub fn or(self, default: usize) -> usize {
        self.steps.map_or(default, NonZeroUsize::get)
    }
}

/// Which scenes to run, at which sizes.
#[derive(Args)]
pub struct Scenes {
    /// Scenes, separated by commas
    #[arg(long, value_name = "NAMES", value_delimiter = ',', default_value = "gas,pile,mixer", value_parser = recipe)]
    scene: Vec<&'static Recipe>,
    /// Every built-in scene
    #[arg(long, conflicts_with = "scene")]
    all: bool,
    /// Body counts, separated by commas [default: each scene's own]
    #[arg(long, value_name = "COUNTS", value_delimiter = ',')]
    bodies: Vec<NonZeroUsize>,
    /// Steps before measuring [default: each scene's own]
    #[arg(long, value_name = "N")]
    warm_up: Option<usize>,
}

impl Scenes {
    /// Every scene at every size, with `bodies` and `warm_up` as they were asked for.
    pub fn each(&self) -> impl Iterator<Item = Recipe> {
        let recipes = if self.all { scenes::all().collect() } else { self.scene.clone() };
        recipes.into_iter().flat_map(move |recipe| {
            let own_size = self.bodies.is_empty().then_some(recipe.bodies);
            self.bodies.iter().map(|bodies| bodies.get()).chain(own_size).map(move |bodies| {
                let mut recipe = *recipe;
                (recipe.bodies, recipe.warm_up) = (bodies, self.warm_up.unwrap_or(recipe.warm_up));
                recipe
            })
        })
    }
}

/// What the commands that time Shingle alone take.
#[derive(Args)]
pub struct Solo {
    #[command(flatten)]
    pub scenes: Scenes,
    #[command(flatten)]
    pub steps: Steps,
    #[command(flatten)]
    pub threads: Threads,
}

/// The recipe of this name, or an error that lists the names.
pub fn recipe(name: &str) -> Result<&'static Recipe> {
    scenes::find(name).ok_or_else(|| {
        let names: Vec<&str> = scenes::all().map(|recipe| recipe.name).collect();
        anyhow!("there is no scene `{name}`; choose from {}", names.join(", "))
    })
}

/// A thread count, in words.
pub fn threads(count: usize) -> String {
    if count == 1 { "1 thread".to_owned() } else { format!("{count} threads") }
}
