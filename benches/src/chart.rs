//! A bar chart of races, as SVG.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::engines::Name;
use crate::race::Race;

const WIDTH: usize = 760;
const TOP: usize = 52;
/// Where the bars start, and the length of the longest in a race.
const LEFT: usize = 200;
const LONGEST: f64 = 420.0;
const ROW: usize = 18;

#[derive(Args)]
pub struct Options {
    /// Files that `race --json` wrote
    #[arg(value_name = "FILE", required = true)]
    json: Vec<PathBuf>,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    svg: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    let read = |path: &Path| -> Result<Vec<Race>> { Ok(serde_json::from_slice(&std::fs::read(path)?)?) };
    let mut races = Vec::new();
    for path in &options.json {
        races.extend(read(path).with_context(|| format!("cannot read races from {}", path.display()))?);
    }
    ensure!(!races.is_empty(), "there is no race to draw");
    std::fs::write(&options.svg, draw(&races)?)
        .with_context(|| format!("cannot write {}", options.svg.display()))
}

fn draw(races: &[Race]) -> Result<String> {
    let rows = |race: &Race| race.entries.len().max(3) + 1;
    let height = TOP + ROW * races.iter().map(rows).sum::<usize>();
    let mut svg = String::new();
    writeln!(
        svg,
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}"
  font-family="sans-serif" font-size="12" fill="#24292f">
<rect width="100%" height="100%" fill="white"/>
<text x="16" y="28" font-size="15" font-weight="bold">Time for a step: shorter is faster, each scene to its own scale</text>"##
    )?;
    let mut top = TOP;
    for race in races {
        writeln!(svg, r#"<g transform="translate(0 {top})">"#)?;
        draw_race(&mut svg, race)?;
        writeln!(svg, "</g>")?;
        top += ROW * rows(race);
    }
    Ok(svg + "</svg>\n")
}

fn draw_race(svg: &mut String, race: &Race) -> std::fmt::Result {
    let scene = race.scene.replace('&', "&amp;").replace('<', "&lt;");
    writeln!(svg, r#"<text x="16" y="12" font-weight="bold">{scene}</text>"#)?;
    writeln!(
        svg,
        r#"<text x="16" y="{}">{} bodies</text>"#,
        12 + ROW,
        indicatif::HumanCount(race.bodies as u64)
    )?;
    writeln!(svg, r#"<text x="16" y="{}">{}</text>"#, 12 + 2 * ROW, crate::options::threads(race.threads))?;
    let slowest = race.entries.iter().map(|entry| entry.step_ms).fold(f64::MIN_POSITIVE, f64::max);
    for (row, entry) in race.entries.iter().enumerate() {
        let (top, length) = (row * ROW, LONGEST * entry.step_ms / slowest);
        let (colour, note) = match (entry.engine, race.lead) {
            (Name::Shingle, Some(lead)) => ("#d9622b", format!(", {lead:.1}× as fast")),
            (Name::Shingle, None) => ("#d9622b", String::new()),
            _ => ("#9aa7b4", String::new()),
        };
        let (baseline, title) = (top + 12, entry.engine.title());
        writeln!(svg, r#"<text x="{}" y="{baseline}" text-anchor="end">{title}</text>"#, LEFT - 8)?;
        writeln!(svg, r#"<rect x="{LEFT}" y="{top}" width="{length:.1}" height="15" fill="{colour}"/>"#)?;
        let end = LEFT as f64 + length + 6.0;
        writeln!(svg, r#"<text x="{end:.1}" y="{baseline}">{:.2} ms{note}</text>"#, entry.step_ms)?;
    }
    Ok(())
}
