//! The numbers under the pointer in a plot.

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, vec2};
use egui_plot::{PlotPoint, PlotTransform};

use super::Pass;
use super::theme::{self, FONT};
use crate::chart::Curve;
use crate::units::{Unit, rounded};

/// The curves that the legend has room for.
const MOST_LINES: usize = 8;

impl Pass<'_> {
    /// Names each curve with its value: under the pointer, or else the latest. A click marks a point to measure from.
    pub(super) fn read_curves(
        &mut self,
        painter: &Painter,
        transform: &PlotTransform,
        pointer: Option<Pos2>,
        is_clicked: bool,
    ) {
        let (curves, units) = (&self.frame.plot.curves, &self.frame.report.units);
        let place = |[x, y]: [f64; 2]| transform.position_from_point(&PlotPoint::new(x, y));
        let show = |value: f64, unit: Unit| {
            rounded(value, if unit == Unit::TIME { 5 } else { 4 }) + &unit.suffix(units)
        };
        let is_over_time = self.state.chart.axes().across.is_none();
        let read = |curve: &Curve| match pointer {
            Some(pointer) if is_over_time => at_time(&curve.points, transform.value_from_position(pointer).x),
            Some(pointer) => nearest(curve.points.iter().copied(), |it| place(it).distance(pointer)),
            None => curve.points.last().copied(),
        };
        let mut lines = Vec::new();
        let readings =
            Vec::from_iter(curves.iter().enumerate().filter_map(|(index, it)| Some((index, it, read(it)?))));
        let hovered =
            pointer.and_then(|pointer| nearest(readings.iter(), |it| place(it.2).distance(pointer)));
        for &(index, curve, point) in readings.iter().take(MOST_LINES) {
            lines
                .push((format!("{} {}", curve.name, show(point[1], curve.units[1])), theme::distinct(index)));
            pointer.map(|_| painter.circle_filled(place(point), 3.0, theme::distinct(index)));
        }
        lines.extend(
            (readings.len() > MOST_LINES)
                .then(|| (format!("and {} more", readings.len() - MOST_LINES), theme::QUIET)),
        );
        if let Some(&(_, Curve { units: [across, up], .. }, point)) = hovered {
            painter.vline(place(point).x, transform.frame().y_range(), Stroke::new(1.0, theme::QUIET));
            lines.push((format!("at {}", show(point[0], *across)), theme::TEXT));
            lines.push(match self.state.mark {
                Some([x, y]) => (
                    format!("Δ {}, {}", show(point[0] - x, *across), show(point[1] - y, *up)),
                    Color32::WHITE,
                ),
                None => ("Click to measure from here".into(), theme::QUIET),
            });
            if is_clicked {
                let is_on_mark = self.state.mark.is_some_and(|mark| place(mark).distance(place(point)) < 4.0);
                self.state.mark = (!is_on_mark).then_some(point);
            }
        }
        self.state.mark.map(|mark| painter.circle_stroke(place(mark), 5.0, Stroke::new(1.5, Color32::WHITE)));
        self.legend(painter, *transform.frame(), pointer, lines);
    }

    /// Says how many bodies the bar under the pointer stands for.
    pub(super) fn read_bins(&mut self, painter: &Painter, transform: &PlotTransform, pointer: Option<Pos2>) {
        let speed = pointer.map(|pointer| transform.value_from_position(pointer).x as f32);
        let bin = speed.and_then(|speed| self.frame.plot.bins.iter().rfind(|bin| bin.speeds[0] <= speed));
        let line = bin.map(|bin| {
            let [from, to] = bin.speeds.map(|it| Unit::SPEED.show(it, &self.frame.report.units));
            (format!("{} from {from} to {to}", bin.bodies), theme::TEXT)
        });
        self.legend(painter, *transform.frame(), pointer, Vec::from_iter(line));
    }

    /// In the upper corner that is further from the pointer.
    fn legend(
        &mut self,
        painter: &Painter,
        frame: Rect,
        pointer: Option<Pos2>,
        lines: Vec<(String, Color32)>,
    ) {
        let (is_right, mut top) = (pointer.is_some_and(|it| it.x < frame.center().x), frame.min.y + 2.0);
        for (text, colour) in lines {
            let galley = painter.layout_no_wrap(text.clone(), FONT, colour);
            let left = if is_right { frame.max.x - galley.size().x - 5.0 } else { frame.min.x + 5.0 };
            let rect = Rect::from_min_size(Pos2::new(left, top), galley.size());
            painter.add(Shape::rect_filled(
                rect.expand2(vec2(3.0, 0.0)),
                0,
                theme::BACKGROUND.gamma_multiply(0.8),
            ));
            painter.galley(rect.min, galley, colour);
            self.outcome.labelled.push((text, rect));
            top = rect.max.y;
        }
    }
}

fn nearest<T: Copy>(items: impl Iterator<Item = T>, distance: impl Fn(T) -> f32) -> Option<T> {
    items.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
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
