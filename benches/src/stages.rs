//! Where the time of Shingle's step goes, and how evenly.

use anyhow::Result;
use shingle::Stage;

use crate::engines::{Engine, warmed_up};
use crate::options::{Solo, threads};
use crate::timing::{TURN, take_turns};

pub fn run(options: &Solo) -> Result<()> {
    for recipe in options.scenes.each() {
        let mut totals = vec![0.0; Stage::ALL.len()];
        let times = options.threads.install(|| {
            Ok(take_turns(&mut [warmed_up(&recipe, recipe.bodies)?], options.steps.get(), TURN, |world| {
                world.advance();
                for (total, &stage) in totals.iter_mut().zip(Stage::ALL) {
                    *total += world.stats().time(stage).as_secs_f64();
                }
            }))
        })?;
        print!("{}, {} bodies, {}: ", recipe.name, recipe.bodies, threads(options.threads.count()));
        println!("{} a step, and the slowest takes {:.2}× the median", times[0], times[0].spike());
        let whole: f64 = totals.iter().sum();
        let share =
            |(stage, total): (&Stage, &f64)| format!("{} {:.0}%", stage.name(), 100.0 * total / whole);
        println!("  {}", Stage::ALL.iter().zip(&totals).map(share).collect::<Vec<_>>().join(", "));
    }
    Ok(())
}
