//! Setting the interface up for a scene, and the plots for a selection.

use super::App;
use crate::chart::Axes;
use crate::opening::Showing;
use crate::sheet::Sort;
use crate::{Chart, Control, Subject};

impl App {
    /// Closes what the `last` scene has opened, and opens what the present one asks for.
    pub(super) fn greet(&mut self, last: &Showing) {
        let (next, state) = (self.frame.report.showing.1.clone(), &mut self.state);
        for (showing, is_shown) in [(last, false), (&next, true)] {
            showing.overlays.iter().for_each(|&overlay| state.lens.overlays[overlay as usize] = is_shown);
            if let Some(chart) = showing.chart {
                (state.chart, state.shows_plots) =
                    (if is_shown { chart } else { Chart::of(Subject::Totals) }, is_shown);
            }
        }
        (state.ruler, state.mark, state.layout.has_profiler) =
            (None, None, next.is_benchmark || self.wants_profiler);
        next.tool.into_iter().for_each(|tool| self.activate(Control::Tool(tool)));
    }

    /// Turns the plots to what is selected, if anything is.
    pub(super) fn plot_selection(&mut self) {
        let chart = &mut self.state.chart;
        match self.frame.pages.first().map(|page| page.sort) {
            Some(Sort::Joint) => chart.subject = Subject::Joints,
            Some(Sort::Body) => {
                chart.subject = Subject::Bodies;
                if self.frame.plot.is_hanging && chart.axes() == Chart::of(Subject::Bodies).axes() {
                    *chart.axes_mut() = Axes::over_time(Subject::Bodies, &["swing"]);
                }
            }
            _ => {}
        }
    }
}
