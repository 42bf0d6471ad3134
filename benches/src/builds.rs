//! This build against another: with other target flags, or of another commit.
//!
//! The other runs as a child process, and the two take turns like the engines of a race.

use std::io::{BufRead, BufReader, Write, stdin};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use clap::Args;

use crate::engines::{Engine, warmed_up};
use crate::options::Solo;
use crate::timing::{TURN, Times, time_calls};

#[derive(Args)]
pub struct Options {
    /// Another build of this program
    #[arg(long, value_name = "FILE")]
    with: PathBuf,
    #[command(flatten)]
    solo: Solo,
}

pub fn compare(Options { with, solo }: &Options) -> Result<()> {
    for recipe in solo.scenes.each() {
        let mut other = Command::new(with)
            .args(["take-turns", "--scene", recipe.name, "--bodies", &recipe.bodies.to_string()])
            .args(["--warm-up", &recipe.warm_up.to_string(), "--threads", &solo.threads.count().to_string()])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot run {}", with.display()))?;
        let (mut requests, replies) =
            other.stdin.take().zip(other.stdout.take()).context("it has no pipes")?;
        let mut replies = BufReader::new(replies).lines();
        let (mut ours, mut theirs) = (Times::default(), Times::default());
        let outcome = solo.threads.install(|| {
            let mut world = warmed_up(&recipe, recipe.bodies)?;
            for _ in 0..solo.steps.get().div_ceil(TURN) {
                writeln!(requests)?;
                theirs.add_turn(serde_json::from_str::<Vec<f64>>(&replies.next().context("it stopped")??)?);
                ours.add_turn(time_calls(TURN, || world.advance()));
            }
            Ok(())
        });
        drop(requests);
        other.wait()?;
        outcome.with_context(|| format!("cannot take turns with {}", with.display()))?;
        print!("{}, {} bodies: ", recipe.name, recipe.bodies);
        println!("the other build takes {:.2}× as long ({theirs} against {ours})", theirs.over(&ours));
    }
    Ok(())
}

/// The child's side: for each line of input, a turn of steps and a line of their times.
pub fn take_turns(options: &Solo) -> Result<()> {
    options.threads.install(|| {
        let recipe = options.scenes.each().next().context("no scene is given")?;
        let mut world = warmed_up(&recipe, recipe.bodies)?;
        for line in stdin().lines() {
            line?;
            println!("{}", serde_json::to_string(&time_calls(TURN, || world.advance()))?);
        }
        Ok(())
    })
}
