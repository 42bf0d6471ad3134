//! Where the time of Shingle's step goes, how evenly, and which rules cut it.

use std::collections::BTreeMap;

use anyhow::Result;
use shingle::Stage;

use crate::engines::{Engine, warmed_up};
use crate::options::{Solo, threads};
use crate::timing::{TURN, take_turns};

pub fn run(options: &Solo) -> Result<()> {
    for recipe in options.scenes.each() {
        let (mut totals, mut cuts) = (vec![0.0; Stage::ALL.len()], BTreeMap::new());
        let times = options.threads.install(|| {
            Ok(take_turns(&mut [warmed_up(&recipe, recipe.bodies)?], options.steps.get(), TURN, |world| {
                world.advance();
                for (total, &stage) in totals.iter_mut().zip(Stage::ALL) {
                    *total += world.stats().time(stage).as_secs_f64();
                }
                for (rule, [slices, substeps]) in world.stats().cuts() {
                    let sums: &mut [u32; 2] = cuts.entry(rule).or_default();
                    *sums = [sums[0] + slices, sums[1] + substeps];
                }
            }))
        })?;
        print!("{}, {} bodies, {}: ", recipe.name, recipe.bodies, threads(options.threads.count()));
        println!("{} a step, and the slowest takes {:.2}× the median", times[0], times[0].spike());
        let whole: f64 = totals.iter().sum();
        let share =
            |(stage, total): (&Stage, &f64)| format!("{} {:.0}%", stage.name(), 100.0 * total / whole);
        println!("  {}", Stage::ALL.iter().zip(&totals).map(share).collect::<Vec<_>>().join(", "));
        for (index, pieces) in ["slices", "substeps"].into_iter().enumerate() {
            let counts =
                cuts.iter().map(|(&rule, sums)| (rule, f64::from(sums[index]) / options.steps.get() as f64));
            print_by_rule(pieces, counts.collect());
        }
    }
    Ok(())
}

/// Prints how many pieces a step has on average, and how many of them each rule set the length of.
fn print_by_rule(pieces: &str, mut counts: Vec<(&str, f64)>) {
    counts.retain(|&(_, count)| count > 0.0);
    counts.sort_by(|a, b| b.1.total_cmp(&a.1));
    let rules: Vec<_> = counts.iter().map(|(rule, count)| format!("{rule} {count:.2}")).collect();
    println!("  {:.2} {pieces}: {}", counts.iter().map(|it| it.1).sum::<f64>(), rules.join(", "));
}
