//! The numbers under the pointer in a plot.

use egui::{Color32, Painter, Pos2, Rect, Stroke, pos2};
use egui_plot::{PlotPoint, PlotResponse};

use super::Pass;
use super::theme::{self, FONT};
use crate::chart::Curve;
use crate::units::{Unit, rounded};

/// The curves that the legend has room for.
const MOST_NAMED: usize = 8;
/// The height of a line of the legend, and the least width of an entry.
const LINE: f32 = 16.0;
const ENTRY: f32 = 140.0;
/// The readout goes to a peak or a trough that is within this many points of the pointer.
const SNAP: f64 = 4.0;

impl Pass<'_> {
    /// The height of the strip above a plot: the curves' values, and then a line on the pointer.
    pub(super) fn legend_height(&self, width: f32) -> f32 {
        LINE * (1 + self.frame.plot.curves.len().min(MOST_NAMED).div_ceil(self.legend_columns(width))) as f32
    }

    fn legend_columns(&self, width: f32) -> usize {
        let longest = self.frame.plot.curves.iter().map(|it| it.name.chars().count()).max().unwrap_or(0);
        ((width / ENTRY.max(7.0 * (longest + 13) as f32)) as usize).max(1)
    }

    /// Names each curve with its value: under the pointer, or else the latest. A click marks a point to measure from.
    pub(super) fn read_curves(&mut self, painter: &Painter, legend: Rect, plot: &PlotResponse<()>) {
        let (curves, units) = (&self.frame.plot.curves, &self.frame.report.units);
        let (transform, pointer) = (plot.transform, plot.response.hover_pos());
        let place = |[x, y]: [f64; 2]| transform.position_from_point(&PlotPoint::new(x, y));
        let show = |value: f64, unit: Unit| rounded(value, 4) + &unit.suffix(units);
        let time = pointer.filter(|_| self.state.chart.axes().across.is_none()).map(|pointer| {
            let time = transform.value_from_position(pointer).x;
            let turns = curves.iter().flat_map(|curve| turning_times(&curve.points));
            let near = turns.filter(|turn| (turn - time).abs() * transform.dpos_dvalue_x() < SNAP);
            nearest(near, |turn| (turn - time).abs() as f32).unwrap_or(time)
        });
        let read = |curve: &Curve| match (time, pointer) {
            (Some(time), _) => at_time(&curve.points, time),
            (_, Some(pointer)) => nearest(curve.points.iter().copied(), |it| place(it).distance(pointer)),
            _ => curve.points.last().copied(),
        };
        let readings =
            Vec::from_iter(curves.iter().enumerate().filter_map(|(index, it)| Some((index, it, read(it)?))));
        let (columns, inside) =
            (self.legend_columns(legend.width()), painter.with_clip_rect(*transform.frame()));
        for &(index, curve, point) in readings.iter().filter(|it| it.0 < MOST_NAMED) {
            let (x, y) =
                ((index % columns) as f32 * legend.width() / columns as f32, (index / columns) as f32 * LINE);
            let text = format!("{} {}", curve.name, show(point[1], curve.units[1]));
            self.write(painter, legend.min + egui::vec2(x, y), text, theme::distinct(index));
            pointer.map(|_| inside.circle_filled(place(point), 3.0, theme::distinct(index)));
        }
        self.state.mark.map(|mark| inside.circle_stroke(place(mark), 5.0, Stroke::new(1.5, Color32::WHITE)));

        let corner = pos2(legend.min.x, legend.max.y - LINE);
        let hovered =
            pointer.and_then(|pointer| nearest(readings.iter(), |it| place(it.2).distance(pointer)));
        let Some(&(_, &Curve { units: [across, up], .. }, point)) = hovered else {
            let unnamed = Some(curves.len().saturating_sub(MOST_NAMED)).filter(|&count| count > 0);
            let note =
                unnamed.map_or("Point to read, and click to measure".into(), |it| format!("and {it} more"));
            return self.write(painter, corner, note, theme::QUIET);
        };
        inside.vline(place(point).x, transform.frame().y_range(), Stroke::new(1.0, theme::QUIET));
        self.write(painter, corner, format!("at {}", show(point[0], across)), theme::TEXT);
        if let Some([x, y]) = self.state.mark {
            let text = format!("Δ {}, {}", show(point[0] - x, across), show(point[1] - y, up));
            self.write(painter, corner + egui::Vec2::X * ENTRY, text, Color32::WHITE);
        }
        if plot.response.clicked() {
            let is_on_mark = self.state.mark.is_some_and(|mark| place(mark).distance(place(point)) < 4.0);
            self.state.mark = (!is_on_mark).then_some(point);
        }
    }

    /// Says how many bodies the bar under the pointer stands for.
    pub(super) fn read_bins(&mut self, painter: &Painter, legend: Rect, plot: &PlotResponse<()>) {
        let speed =
            plot.response.hover_pos().map(|pointer| plot.transform.value_from_position(pointer).x as f32);
        if let Some(bin) =
            speed.and_then(|speed| self.frame.plot.bins.iter().rfind(|bin| bin.speeds[0] <= speed))
        {
            let [from, to] = bin.speeds.map(|it| Unit::SPEED.show(it, &self.frame.report.units));
            self.write(painter, legend.min, format!("{} from {from} to {to}", bin.bodies), theme::TEXT);
        }
    }

    fn write(&mut self, painter: &Painter, corner: Pos2, text: String, colour: Color32) {
        let rect = painter.text(corner, egui::Align2::LEFT_TOP, &text, FONT, colour);
        self.outcome.labelled.push((text, rect));
    }
}

fn nearest<T: Copy>(items: impl Iterator<Item = T>, distance: impl Fn(T) -> f32) -> Option<T> {
    items.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
}

/// The times of a curve's peaks and troughs. Each is the vertex of the parabola through three points, and so
/// is known to far less than a step.
fn turning_times(points: &[[f64; 2]]) -> impl Iterator<Item = f64> {
    points.windows(3).filter_map(|three| {
        let chord = |at: usize| {
            let (from, to) = (three[at], three[at + 1]);
            (f64::midpoint(from[0], to[0]), (to[1] - from[1]) / (to[0] - from[0]))
        };
        let ((early, before), (late, after)) = (chord(0), chord(1));
        (before != 0.0 && before * after <= 0.0).then(|| early + (late - early) * before / (before - after))
    })
}

/// Between two points of a curve over time, or else its nearer end.
fn at_time(points: &[[f64; 2]], time: f64) -> Option<[f64; 2]> {
    match points.split_at(points.partition_point(|point| point[0] < time)) {
        ([.., before], [after, ..]) => {
            Some([time, before[1] + (after[1] - before[1]) * (time - before[0]) / (after[0] - before[0])])
        }
        (before, after) => before.last().or(after.first()).copied(),
    }
}
