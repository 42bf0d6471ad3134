//! Scenes to play with.

mod fountains;
mod pinball;
mod tag;
mod toys;

use glam::Vec2;

pub use tag::{Role, Tag};

use super::{Recipe, Scene};
use crate::{Body, Bounds, Settings, Shape};

pub const RECIPES: &[Recipe] = &[
    Recipe {
        name: "playground",
        about: "Shoot, grab, pour and build. H lists the tools and keys",
        bodies: 25_000,
        warm_up: 300,
        make: fountains::scene,
    },
    Recipe {
        name: "empty",
        about: "An empty box to build in",
        bodies: 1,
        warm_up: 0,
        make: |_| room(32.0, 20.0),
    },
    Recipe {
        name: "pinball",
        about: "Hold Down to shoot, and flip with Left and Right",
        bodies: 1,
        warm_up: 60,
        make: pinball::scene,
    },
    Recipe {
        name: "galton",
        about: "Balls fall through pegs into a bell curve",
        bodies: 1_800,
        warm_up: 900,
        make: toys::galton,
    },
    Recipe {
        name: "cradle",
        about: "Newton's cradle. Grab a ball and lift it",
        bodies: 5,
        warm_up: 0,
        make: toys::cradle,
    },
    Recipe {
        name: "hourglass",
        about: "Layers of sand run through a neck",
        bodies: 8_000,
        warm_up: 300,
        make: toys::hourglass,
    },
];

/// Walls around a floor that is centred on the origin.
fn room(width: f32, height: f32) -> Scene {
    let arena = [Vec2::new(-0.5 * width, 0.0), Vec2::new(0.5 * width, height)];
    Scene::new(Settings::default().gravity([0.0, -10.0]).bounds(Bounds::new(arena[0], arena[1])), arena)
}

fn coloured(body: Body, rgb: u32) -> Body {
    body.user_data(Tag::coloured(rgb).into())
}

/// A fixed rail through some points.
fn rail(points: impl IntoIterator<Item = impl Into<Vec2>>, radius: f32) -> Body {
    Body::fixed(Shape::chain(points).rounded(radius))
}

/// The places of staggered rows, `pitch` apart, from a height upwards without end. `half_width` says
/// how far to each side of x = 0 a row at some height may reach.
fn stack(floor: f32, pitch: f32, half_width: impl Fn(f32) -> f32) -> impl Iterator<Item = Vec2> {
    (0..).flat_map(move |row: i32| {
        let (y, shift) = (floor + 0.88 * pitch * row as f32, 0.5 * (row % 2) as f32);
        let places = (half_width(y) / pitch - shift).floor() as i32;
        (-places - row % 2..=places).map(move |place| Vec2::new((place as f32 + shift) * pitch, y))
    })
}
