//! Measures Shingle, alone and against other engines.
//!
//! Timings drift on a shared machine, so every speed is a ratio between contestants that take
//! turns in one run. Quality stands beside it, since a squashed pile is fast and wrong.

mod accuracy;
mod argon;
mod builds;
mod chart;
mod costs;
mod dam_break;
mod engines;
mod fountain;
mod hash;
mod memory;
mod options;
mod queries;
mod race;
mod scaling;
mod score;
mod script;
mod stages;
mod timing;
mod validation;
mod walker;

use clap::Parser;

/// Measures Shingle, alone and against other engines. Build with `--release --features peers`.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Time the step of each engine on the same scenes, and score the results
    Race(race::Options),
    /// Time what each engine costs to get a hard scene right
    Accuracy(accuracy::Options),
    /// Race a heap of which 1% is replaced in each step
    Fountain(fountain::Options),
    /// Race a thousand small worlds, each with a walker that is driven at random
    Walker(walker::Options),
    /// Race Shingle's fluid against Salva, each at its largest stable time step
    DamBreak(dam_break::Options),
    /// Race Lennard-Jones atoms against LAMMPS
    Argon(argon::Options),
    /// Time what single features cost in Shingle
    Costs(costs::Options),
    /// Time Shingle with ten times the bodies
    Scaling(options::Solo),
    /// Time Shingle on one thread against several
    Speedup(options::Solo),
    /// Estimate what many cores would give, from the tasks of a step
    Span(options::Solo),
    /// Time Shingle at 2, 4, 8 and 16 substeps, and score the results
    Substeps(options::Solo),
    /// Time each stage of Shingle's step
    Stages(options::Solo),
    /// Time Shingle in this build against another build
    Compare(builds::Options),
    /// The other side of `compare`
    #[command(hide = true)]
    TakeTurns(builds::TwinOptions),
    /// Measure each engine's peak memory for a body (Linux only)
    Memory(memory::Options),
    /// Draw the results of races as an SVG chart
    Chart(chart::Options),
    /// Run experiments whose results others published, print the errors and draw the plots
    Validate(validation::Options),
    /// Print the state hash of a busy scene, which is the same for every build and thread count
    Hash(hash::Options),
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Race(options) => race::run(&options),
        Command::Accuracy(options) => accuracy::run(&options),
        Command::Fountain(options) => fountain::run(&options),
        Command::Walker(options) => walker::run(&options),
        Command::Span(options) => scaling::by_span(&options),
        Command::DamBreak(options) => dam_break::run(&options),
        Command::Argon(options) => argon::run(&options),
        Command::Costs(options) => costs::run(&options),
        Command::Scaling(options) => scaling::by_bodies(&options),
        Command::Speedup(options) => scaling::by_threads(&options),
        Command::Substeps(options) => scaling::by_substeps(&options),
        Command::Stages(options) => stages::run(&options),
        Command::Compare(options) => builds::compare(&options),
        Command::TakeTurns(options) => builds::take_turns(&options),
        Command::Memory(options) => memory::run(&options),
        Command::Chart(options) => chart::run(&options),
        Command::Validate(options) => validation::run(&options),
        Command::Hash(options) => hash::run(&options),
    }
}
