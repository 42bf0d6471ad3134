//! The pictures on the tool buttons, each within about ten pixels of its centre.

use std::f32::consts::TAU;

use shingle::Vec2;

use crate::Tool;
use crate::draw::{Colour, Sketch};

const STEEL: Colour = Colour::rgb(0x93a1bf);

struct Icon<'a> {
    sketch: &'a mut Sketch,
    centre: Vec2,
    scale: f32,
}

impl Icon<'_> {
    fn place<Point: Into<Vec2>>(&self, points: impl IntoIterator<Item = Point>) -> Vec<Vec2> {
        points.into_iter().map(|point| self.centre + point.into() * self.scale).collect()
    }

    fn line<Point: Into<Vec2>>(
        &mut self,
        points: impl IntoIterator<Item = Point>,
        width: f32,
        colour: Colour,
    ) {
        self.sketch.line(self.place(points), width * self.scale, colour);
    }

    fn solid<Point: Into<Vec2>>(&mut self, points: impl IntoIterator<Item = Point>, colour: Colour) {
        self.sketch.polygon(self.place(points), self.scale, colour);
    }

    fn disc(&mut self, x: f32, y: f32, radius: f32, colour: Colour) {
        self.line([(x, y)], 2.0 * radius, colour);
    }
}

/// Points around the centre, at a distance that depends on their number.
fn around(count: usize, turn: f32, distance: impl Fn(usize) -> f32) -> impl Iterator<Item = Vec2> {
    (0..count).map(move |point| distance(point) * Vec2::from_angle(turn + TAU * point as f32 / count as f32))
}

pub fn draw(sketch: &mut Sketch, tool: Tool, centre: Vec2, scale: f32) {
    let [cyan, pink, blue, green, violet, yellow, orange, white] = Colour::DISTINCT;
    let mut icon = Icon { sketch, centre, scale };
    match tool {
        Tool::Ball => {
            icon.line([(-10.0, 7.0), (0.0, 0.0)], 1.5, STEEL);
            icon.disc(3.0, -2.0, 6.0, pink);
        }
        Tool::Grab => icon.solid([(-4.0, -8.0), (6.0, 2.0), (0.5, 2.0), (-4.0, 6.5)], white),
        Tool::Select => {
            for (x, y) in [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)] {
                icon.line([(9.0 * x, 3.0 * y), (9.0 * x, 7.0 * y), (4.0 * x, 7.0 * y)], 1.5, cyan);
            }
            icon.disc(0.0, 0.0, 3.5, white);
        }
        Tool::Draw => {
            icon.solid([(-8.0, 6.0), (-7.0, -5.0), (-1.0, -1.0), (3.0, -7.5), (8.0, 1.0), (4.0, 6.0)], violet)
        }
        Tool::Wheel => {
            icon.disc(0.0, 0.0, 8.5, blue);
            around(5, 0.3, |_| 5.5).for_each(|tip| icon.line([Vec2::ZERO, tip], 1.4, white));
            icon.disc(0.0, 0.0, 2.5, yellow);
        }
        Tool::Hinge | Tool::Gear => {
            icon.line([(-9.0, 4.0), (0.0, 4.0)], 5.0, STEEL);
            icon.line([(0.0, 4.0), (7.0, -6.0)], 5.0, green);
            icon.disc(0.0, 4.0, 3.0, white);
        }
        Tool::Motor | Tool::Servo => {
            icon.line(around(16, 0.6, |_| 7.0).take(12), 1.8, yellow);
            icon.solid([(1.0, -8.5), (5.5, -5.0), (0.5, -4.0)], yellow);
            icon.disc(0.0, 0.0, 3.0, white);
        }
        Tool::Rod => {
            icon.line([(-7.0, -6.0), (5.0, 4.0)], 2.0, white);
            icon.disc(-7.0, -6.0, 2.4, white);
            icon.disc(5.0, 4.0, 4.5, pink);
        }
        Tool::Weld => {
            icon.solid([(-8.0, -6.0), (2.0, -6.0), (2.0, 2.0), (-8.0, 2.0)], orange);
            icon.solid([(-2.0, -2.0), (8.0, -2.0), (8.0, 6.0), (-2.0, 6.0)], blue);
            icon.solid([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)], white);
        }
        Tool::Slider => {
            icon.line([(-11.0, 0.0), (11.0, 0.0)], 2.4, STEEL);
            icon.solid([(-5.0, -4.0), (2.0, -4.0), (2.0, 4.0), (-5.0, 4.0)], cyan);
        }
        Tool::Emitter => {
            icon.line([(-9.0, 5.0), (-6.0, 2.0)], 5.0, STEEL);
            [(-0.5, -3.0), (5.0, -4.5), (10.0, -1.5)]
                .into_iter()
                .for_each(|(x, y)| icon.disc(x, y, 2.4, cyan));
        }
        Tool::Sink => {
            icon.solid([(-9.0, 1.0), (9.0, 1.0), (9.0, 7.0), (-9.0, 7.0)], pink.faded(0.5));
            [(-3.0, -5.5), (3.0, 0.5)].into_iter().for_each(|(x, y)| icon.disc(x, y, 2.8, yellow));
        }
        Tool::Pour => {
            let balls = [(0.0, -7.0), (-3.5, -0.5), (3.5, -0.5), (-7.0, 6.0), (0.0, 6.0), (7.0, 6.0)];
            for ((x, y), colour) in balls.into_iter().zip([yellow, pink, cyan, green, violet, orange]) {
                icon.disc(x, y, 3.0, colour);
            }
        }
        Tool::Box => icon.solid([(-8.0, -3.0), (6.0, -6.5), (8.0, 3.0), (-6.0, 6.5)], yellow),
        Tool::Polygon => icon.solid(around(6, 0.2, |_| 8.0), green),
        Tool::Circle => icon.disc(0.0, 0.0, 8.0, STEEL),
        Tool::Triangle => icon.solid([(0.0, -7.0), (8.0, 6.0), (-8.0, 6.0)], STEEL),
        Tool::Wall | Tool::Ruler => icon.line([(-9.0, -5.0), (9.0, 5.0)], 4.0, STEEL),
        Tool::Spring => {
            let coil =
                [(-12.0, 0.0), (-9.0, -5.0), (-6.0, 5.0), (-3.0, -5.0), (0.0, 5.0), (2.0, 0.0), (6.0, 0.0)];
            icon.line(coil, 1.5, white);
            icon.disc(8.0, 0.0, 4.5, orange);
        }
        Tool::Agitator => around(4, 0.4, |_| 8.5).for_each(|tip| icon.line([Vec2::ZERO, tip], 2.6, white)),
        Tool::Attractor => {
            icon.disc(0.0, 0.0, 9.5, violet.faded(0.25));
            icon.disc(0.0, 0.0, 6.5, violet.faded(0.4));
            icon.disc(0.0, 0.0, 3.0, violet);
        }
        Tool::Explosion => {
            icon.solid(around(16, 0.1, |point| [9.0, 4.0][point % 2]), orange);
            icon.disc(0.0, 0.0, 3.2, yellow);
        }
        Tool::Water | Tool::Pond => {
            icon.solid([(0.0, -8.5), (4.3, 0.0), (-4.3, 0.0)], blue.mixed(cyan, 0.5));
            icon.disc(0.0, 2.7, 6.0, blue.mixed(cyan, 0.5));
        }
        Tool::Blob => {
            icon.solid(around(24, 0.0, |point| 7.0 + 1.1 * (point as f32 * TAU / 8.0).sin()), green)
        }
        Tool::Rope | Tool::Pulley | Tool::Winch => {
            icon.line((-5..=5).map(|x| (2.0 * x as f32, 6.0 - 0.45 * (x * x) as f32)), 2.2, yellow);
            [-10.0, 10.0].into_iter().for_each(|x| icon.disc(x, -5.5, 2.4, white));
        }
        Tool::Cut => {
            icon.solid([(-2.0, 1.0), (9.0, -8.0), (6.0, -1.0), (0.5, 3.5)], white);
            icon.line([(-8.0, 7.0), (-3.0, 2.5)], 3.4, pink);
        }
        Tool::Eraser | Tool::Dig => {
            icon.solid([(-4.0, -1.0), (3.0, -8.0), (9.0, -2.0), (2.0, 5.0)], pink);
            icon.solid([(-5.0, 0.0), (1.0, 6.0), (0.0, 7.0), (-5.0, 7.0), (-8.5, 3.5)], white);
        }
    }
}
