//! Lennard-Jones atoms in Shingle and in LAMMPS, which runs as the program `lmp` in double precision.

use std::fmt::Write as _;
use std::num::NonZeroUsize;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Args;
use shingle::{Totals, World};

use crate::options::{Threads, recipe, threads};
use crate::timing::seconds;

/// The time between evaluations, and the evaluations in one of Shingle's steps.
const INTERVAL: f32 = 0.005;
const SUBSTEPS: usize = 4;

#[derive(Args)]
pub struct Options {
    /// About how many atoms
    #[arg(long, value_name = "N", default_value = "100000")]
    bodies: NonZeroUsize,
    /// How long to simulate, in evaluations 0.005 apart
    #[arg(long, value_name = "N", default_value = "1500")]
    evaluations: NonZeroUsize,
    /// How often each engine runs, in turn. The median counts
    #[arg(long, value_name = "N", default_value = "3")]
    rounds: NonZeroUsize,
    #[command(flatten)]
    threads: Threads,
}

/// How a run ended. Energies are for one atom.
#[derive(Clone, Copy)]
struct Run {
    seconds: f64,
    evaluations: usize,
    temperature: f64,
    potential: f64,
    pressure: f64,
    /// At the start and at the end.
    energies: [f64; 2],
}

pub fn run(options: &Options) -> Result<()> {
    let start = recipe("argon")?.scene(options.bodies.get())?.build()?;
    let (steps, ranks) = (options.evaluations.get().div_ceil(SUBSTEPS), options.threads.count());
    let has_lammps = which::which("lmp").is_ok() && (ranks == 1 || which::which("mpirun").is_ok());
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..options.rounds.get() {
        ours.push(options.threads.install(|| shingle(start.clone(), steps))?);
        theirs.extend(has_lammps.then(|| lammps(&start, steps * SUBSTEPS, ranks)).transpose()?);
    }
    println!("argon, {} atoms, {}", start.len(), threads(ranks));
    println!(
        "| Engine | Evaluations | Time for one | Temperature | Potential energy | Pressure | Drift of energy |"
    );
    println!("|---|---|---|---|---|---|---|");
    let ours = report("Shingle", ours);
    if has_lammps {
        let theirs = report("LAMMPS", theirs);
        println!(
            "Shingle is {:.2}× as fast for an evaluation, and {:.2}× for the run",
            theirs.each() / ours.each(),
            theirs.seconds / ours.seconds
        );
    } else {
        println!(
            "LAMMPS is skipped: `lmp` or `mpirun` is not on the PATH. Debian's package `lammps` has both."
        );
    }
    Ok(())
}

impl Run {
    fn each(&self) -> f64 {
        self.seconds / self.evaluations as f64
    }
}

/// Prints the median run, and returns it.
fn report(name: &str, mut runs: Vec<Run>) -> Run {
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    let run @ Run { evaluations, temperature, potential, pressure, energies: [first, last], .. } =
        runs[runs.len() / 2];
    let (each, drift) = (1e3 * run.each(), 100.0 * (last - first) / first.abs());
    println!(
        "| {name} | {evaluations} | {each:.2} ms | {temperature:.3} | {potential:.3} | {pressure:.3} | {drift:+.3}% |"
    );
    run
}

fn shingle(mut world: World, steps: usize) -> Result<Run> {
    let (first, count, mut evaluations, mut outcome) = (world.totals(), world.len() as f64, 0, Ok(()));
    let seconds = seconds(|| {
        outcome = (0..steps).try_for_each(|_| {
            world.step(INTERVAL * SUBSTEPS as f32).map(|()| evaluations += world.stats().substeps as usize)
        });
    });
    outcome?;
    let last = world.totals();
    Ok(Run {
        seconds,
        evaluations,
        temperature: last.temperature.into(),
        potential: f64::from(last.pair_energy) / count,
        pressure: last.pressure.into(),
        energies: [first, last].map(|it: Totals| f64::from(it.energy()) / count),
    })
}

/// From the same atoms and velocities. The time is that of its own loop, with no start-up.
fn lammps(world: &World, evaluations: usize, ranks: usize) -> Result<Run> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("atoms"), data_file(world)?)?;
    std::fs::write(folder.path().join("script"), script(evaluations))?;
    let mut command = Command::new(if ranks > 1 { "mpirun" } else { "lmp" });
    if ranks > 1 {
        // Open MPI asks to be told twice that root may run it, as in a container.
        command.envs([("OMPI_ALLOW_RUN_AS_ROOT", "1"), ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1")]);
        command.env("OMPI_MCA_rmaps_base_oversubscribe", "1").args(["-np", &ranks.to_string(), "lmp"]);
    }
    let output = command.args(["-in", "script", "-log", "none"]).current_dir(&folder).output()?;
    let text = String::from_utf8_lossy(&output.stdout);
    ensure!(output.status.success(), "LAMMPS failed:\n{text}{}", String::from_utf8_lossy(&output.stderr));

    let mut lines = text.lines().skip_while(|line| !line.trim_start().starts_with("Step")).skip(1);
    let mut numbers = || -> Result<Vec<f64>> {
        let line = lines.next().context("LAMMPS printed no figures")?;
        Ok(line.split_whitespace().filter_map(|word| word.parse().ok()).collect())
    };
    let ([_, _, _, _, first], [_, temperature, potential, pressure, last], [seconds, ..]) =
        (&numbers()?[..], &numbers()?[..], &numbers()?[..])
    else {
        anyhow::bail!("LAMMPS printed other figures than were asked for:\n{text}");
    };
    Ok(Run {
        seconds: *seconds,
        evaluations,
        temperature: *temperature,
        potential: *potential,
        pressure: *pressure,
        energies: [*first, *last],
    })
}

/// Its lists are renewed as ours are: as soon as an atom has moved half the skin.
fn script(evaluations: usize) -> String {
    format!(
        "units lj
        dimension 2
        read_data atoms
        pair_style lj/cut/opt 2.5
        pair_coeff * * 1 1
        pair_modify shift yes
        neighbor 0.3 bin
        neigh_modify delay 0 every 1 check yes
        fix step all nve
        fix flat all enforce2d
        timestep {INTERVAL}
        thermo_style custom step temp pe press etotal
        run {evaluations}
        "
    )
}

fn data_file(world: &World) -> Result<String> {
    let (atoms, [min, max]) = (world.columns(), world.bounds().context("argon has bounds")?.corners());
    let mut text = format!("argon\n\n{} atoms\n1 atom types\n", atoms.len());
    writeln!(
        text,
        "{} {} xlo xhi\n{} {} ylo yhi\n-0.5 0.5 zlo zhi\n\nMasses\n\n1 1",
        min.x, max.x, min.y, max.y
    )?;
    for (title, kind, x, y) in
        [("Atoms", " 1", atoms.x, atoms.y), ("Velocities", "", atoms.velocity_x, atoms.velocity_y)]
    {
        writeln!(text, "\n{title}\n")?;
        (1..).zip(x).zip(y).try_for_each(|((number, x), y)| writeln!(text, "{number}{kind} {x} {y} 0"))?;
    }
    Ok(text)
}
