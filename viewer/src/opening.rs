//! What the interface shows when a scene opens: a scene's [`Opening`], in the playground's terms.

use clap::ValueEnum;
use shingle::Opening;

use crate::chart::Axes;
use crate::{Chart, Lens, Overlay, Source, Subject, Tool, catalog};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Showing {
    pub tool: Option<Tool>,
    pub overlays: Vec<Overlay>,
    pub chart: Option<Chart>,
    pub is_benchmark: bool,
}

impl Showing {
    /// Words that it does not know are passed over, each with a warning.
    pub fn of(source: &Source, opening: &Opening, warnings: &mut Vec<String>) -> Self {
        let mut reader = Reader(warnings);
        let tools = Vec::from_iter(
            Tool::ALL.into_iter().chain([Tool::Ruler]).map(|it| (it.name().to_lowercase(), it)),
        );
        let overlays = Overlay::ALL.map(|it| (word_for(it), it));
        let recipe = if let Source::Scene(recipe, _) = source { recipe.name } else { "" };
        Self {
            tool: reader.each("tool", &opening.tool, &tools).pop().or(catalog::tool_of(recipe)),
            overlays: reader.each("show", &opening.show, &overlays),
            chart: (!opening.plot.is_empty() || opening.of.is_some()).then(|| reader.chart(opening)),
            is_benchmark: catalog::is_benchmark(recipe),
        }
    }
}

/// Puts the overlays and the plot that are open into words.
pub(crate) fn describe(lens: &Lens, chart: Option<Chart>, opening: &mut Opening) {
    let name = |chart: Chart, index: usize| chart.subject.quantities()[index].0.to_owned();
    let shown = |chart: Chart| {
        (0..chart.subject.quantities().len())
            .filter(move |&it| chart.axes().shows(it))
            .map(move |it| name(chart, it))
    };
    opening.show = Overlay::ALL.into_iter().filter(|&it| lens.shows(it)).map(word_for).collect();
    opening.of = chart.map(|it| it.subject.name().to_lowercase());
    opening.plot = chart.into_iter().flat_map(shown).collect();
    opening.against = chart.and_then(|it| Some(name(it, it.axes().across?)));
}

fn word_for(overlay: Overlay) -> String {
    overlay.to_possible_value().map(|it| it.get_name().to_owned()).unwrap_or_default()
}

struct Reader<'a>(&'a mut Vec<String>);

impl Reader<'_> {
    /// More would hide the scene.
    const MOST_WARNINGS: usize = 8;

    fn each<'a, T: Copy>(
        &mut self,
        key: &str,
        words: impl IntoIterator<Item = &'a String>,
        known: &[(String, T)],
    ) -> Vec<T> {
        let meaning = |word: &String| {
            let found = known.iter().find(|it| it.0.eq_ignore_ascii_case(word.trim()));
            if found.is_none() && self.0.len() < Self::MOST_WARNINGS {
                let names = Vec::from_iter(known.iter().map(|it| &*it.0)).join(", ");
                self.0.push(format!("opening.{key}: `{word:.40}` is not one of {names}"));
            }
            found.map(|it| it.1)
        };
        words.into_iter().filter_map(meaning).collect()
    }

    fn chart(&mut self, opening: &Opening) -> Chart {
        let subjects = Subject::ALL.map(|it| (it.name().to_lowercase(), it));
        let usual = if opening.bodies.is_empty() { Subject::Totals } else { Subject::Bodies };
        let mut chart = Chart::of(self.each("of", &opening.of, &subjects).pop().unwrap_or(usual));
        let names = Vec::from_iter(chart.subject.quantities().iter().map(|it| it.0.to_owned()).zip(0..));
        let against = opening.against.as_ref().filter(|it| !it.eq_ignore_ascii_case("time"));
        let up = self
            .each("plot", &opening.plot, &names)
            .into_iter()
            .map(|index: usize| 1 << index)
            .reduce(|a, b| a | b);
        *chart.axes_mut() =
            Axes { across: self.each("against", against, &names).pop(), up: up.unwrap_or(chart.axes().up) };
        chart
    }
}
