//! This build against another: with other target flags, or of another commit.
//!
//! The other runs as a child process, and the two take turns like the engines of a race.

use std::io::{BufRead, BufReader, Lines, Write, stdin};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::Args;
use shingle::scenes::Recipe;

use crate::engines::{Engine, warmed_up};
use crate::fountain::Fountain;
use crate::options::{Solo, Threads};
use crate::race::scorable;
use crate::script::Script;
use crate::timing::{TURN, Times, time_calls};

#[derive(Args)]
pub struct Options {
    /// Another build of this program
    #[arg(long, value_name = "FILE")]
    with: PathBuf,
    #[command(flatten)]
    solo: Solo,
}

/// What a [`Twin`] runs.
#[derive(Args)]
pub struct TwinOptions {
    #[command(flatten)]
    solo: Solo,
    /// Run the scene as a race does: with sleeping off, and by its script
    #[arg(long)]
    raced: bool,
    /// Run a fountain of so many balls instead
    #[arg(long, value_name = "N")]
    fountain: Option<usize>,
}

/// Another build of this program, which takes a turn of steps when it is asked to.
pub struct Twin {
    child: Child,
    replies: Lines<BufReader<ChildStdout>>,
}

impl Twin {
    /// One that has warmed up in a scene. If that is `raced`, it runs as in a race.
    pub fn of_scene(program: &Path, recipe: &Recipe, raced: bool) -> Result<Self> {
        let [bodies, warm_up] = [recipe.bodies, recipe.warm_up].map(|count| count.to_string());
        let scene = ["--scene", recipe.name, "--bodies", &bodies, "--warm-up", &warm_up];
        Self::start(program, scene.into_iter().chain(raced.then_some("--raced")))
    }

    pub fn of_fountain(program: &Path, bodies: usize) -> Result<Self> {
        Self::start(program, ["--fountain", &bodies.to_string()])
    }

    /// It gets as many threads as the current rayon pool has.
    fn start<'a>(program: &Path, arguments: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let mut child = Command::new(program)
            .args(["take-turns", "--threads", &rayon::current_num_threads().to_string()])
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot run {}", program.display()))?;
        let replies = BufReader::new(child.stdout.take().context("it has no pipe")?).lines();
        Ok(Self { child, replies })
    }

    /// The seconds of each step of its next turn.
    pub fn take_turn(&mut self) -> Result<Vec<f64>> {
        const STOPPED: &str = "the other build has stopped";
        writeln!(self.child.stdin.as_mut().context(STOPPED)?).context(STOPPED)?;
        Ok(serde_json::from_str(&self.replies.next().context(STOPPED)??)?)
    }
}

impl Drop for Twin {
    /// Waiting closes its input, which ends it.
    fn drop(&mut self) {
        _ = self.child.wait();
    }
}

pub fn compare(Options { with, solo }: &Options) -> Result<()> {
    for recipe in solo.scenes.each() {
        let (mut ours, mut theirs) = (Times::default(), Times::default());
        solo.threads.install(|| {
            let mut twin = Twin::of_scene(with, &recipe, false)?;
            let mut world = warmed_up(&recipe, recipe.bodies)?;
            for _ in 0..solo.steps.get().div_ceil(TURN) {
                theirs.add_turn(twin.take_turn()?);
                ours.add_turn(time_calls(TURN, || world.advance()));
            }
            Ok(())
        })?;
        print!("{}, {} bodies: ", recipe.name, recipe.bodies);
        println!("the other build takes {:.2}× as long ({theirs} against {ours})", theirs.over(&ours));
    }
    Ok(())
}

/// The twin's side.
pub fn take_turns(TwinOptions { solo, raced, fountain }: &TwinOptions) -> Result<()> {
    if let Some(bodies) = fountain {
        let mut fountain = Fountain::new(*bodies)?;
        let mut world = fountain.scene.clone();
        return serve(solo.threads, || fountain.advance(&mut world));
    }
    let recipe = solo.scenes.each().next().context("no scene is given")?;
    let scene = recipe.scene(recipe.bodies)?;
    let mut world = if *raced { scorable(&scene, recipe.name)? } else { scene.build()? };
    let mut script = raced.then(|| Script::new(&world));
    solo.threads.install(|| {
        world.warm_up(recipe.name, recipe.warm_up);
        Ok(())
    })?;
    serve(solo.threads, || match &mut script {
        Some(script) => script.advance(&mut world),
        None => Ok(crate::timing::seconds(|| world.advance())),
    })
}

/// For each line of input, takes a turn of steps and prints a line of their times.
fn serve(threads: Threads, mut step: impl FnMut() -> Result<f64> + Send) -> Result<()> {
    threads.install(|| {
        for line in stdin().lines() {
            ensure!(line?.is_empty(), "a turn is asked for with an empty line");
            let times = (0..TURN).map(|_| step()).collect::<Result<Vec<f64>>>()?;
            println!("{}", serde_json::to_string(&times)?);
        }
        Ok(())
    })
}
