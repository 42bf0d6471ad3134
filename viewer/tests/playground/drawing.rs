//! What ends up in the pixels.

use std::f32::consts::PI;

use shingle::Vec2;
use viewer::{Camera, Canvas, Colouring, Control, Event, Frame, Lens, Overlay, Painter, Tool};

use crate::{Player, source};

fn paint(player: &mut Player, centre: Vec2, scale: f32, size: [usize; 2]) -> Canvas {
    let (mut frame, mut canvas) = (Frame::default(), Canvas::new(size));
    player.session.capture(&mut frame);
    let camera = Camera { viewport: canvas.rect(), centre, scale };
    Painter::default().paint(&frame, &Lens::default(), &camera, &mut canvas);
    canvas
}

/// The sum over all pixels of their cover, given that the first is bare and the most changed is full.
fn covered_area(canvas: &Canvas) -> f32 {
    let light = |pixel: &u32| pixel.to_be_bytes().into_iter().map(f32::from).sum::<f32>();
    let covers = canvas.pixels().iter().map(|pixel| light(pixel) - light(&canvas.pixels()[0]));
    covers.clone().sum::<f32>() / covers.fold(0.0, f32::max)
}

fn brightness(colour: [u8; 3]) -> u32 {
    colour.into_iter().map(u32::from).sum()
}

#[test]
fn a_ball_covers_its_area_wherever_it_lies_between_pixels_and_bands() {
    let mut player = Player::new();
    player.drag(Tool::Ball, [0.0, 10.0], [0.0, 10.0]);
    let scale = 2.4 / player.only_body().radius();
    for shift in [0.0, 0.25, 0.5, 0.8] {
        let area = covered_area(&paint(&mut player, Vec2::new(0.0, 10.0) + shift / scale, scale, [11, 64]));
        assert!((area / (PI * 2.4 * 2.4) - 1.0).abs() < 0.04, "{area} at {shift}");
    }
}

#[test]
fn a_slanted_capsule_covers_its_area() {
    let mut player = Player::new();
    player.drag(Tool::Wall, [-2.0, 8.5], [2.0, 11.5]);
    let expected = player.only_body().shape().area() * 40.0 * 40.0;
    let area = covered_area(&paint(&mut player, Vec2::new(0.0, 10.0), 40.0, [203, 170]));
    assert!((area / expected - 1.0).abs() < 0.01, "{area} for {expected}");
}

#[test]
fn a_polygon_is_drawn_where_queries_find_it() {
    let mut player = Player::new();
    player.drag(Tool::Polygon, [0.0, 10.0], [2.0, 11.0]);
    let canvas = paint(&mut player, Vec2::new(0.0, 10.0), 20.0, [120, 120]);
    let camera = Camera { viewport: canvas.rect(), centre: Vec2::new(0.0, 10.0), scale: 20.0 };
    for (index, &pixel) in canvas.pixels().iter().enumerate() {
        let point = camera.to_world(Vec2::new((index % 120) as f32, (index / 120) as f32) + 0.5);
        let touches =
            |pixels: f32| !player.world().query().in_circle(point, pixels / 20.0).unwrap().is_empty();
        let is_painted = pixel != canvas.pixels()[0];
        assert!(if is_painted { touches(0.6) } else { !touches(0.01) }, "{point}");
    }
}

#[test]
fn a_rolling_ball_shows_its_spin() {
    let mut player = Player::new();
    player.drag(Tool::Ball, [-10.0, 0.4], [-11.0, 0.4]);
    for _ in 0..4 {
        player.wait(20);
        let ball = player.only_body();
        let (centre, arm) = (ball.position(), 0.5 * ball.radius() * Vec2::from_angle(ball.angle()));
        assert!(brightness(player.colour_at(centre + arm)) + 60 < brightness(player.colour_at(centre - arm)));
    }
}

#[test]
fn the_picture_is_the_same_on_any_number_of_threads() {
    let mut player = Player::of(source("playground", 20_000));
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| paint(&mut player, Vec2::new(0.0, 15.0), 13.0, [641, 401]))
    });
    assert!(one == three);
}

#[test]
fn fast_bodies_are_bright_by_speed() {
    let mut player = Player::new();
    player.drag(Tool::Ball, [-5.0, 10.0], [-5.0, 10.0]);
    player.drag(Tool::Ball, [5.0, 10.0], [5.0, 6.0]);
    player.click(Control::Colouring(Colouring::Speed));
    assert!(brightness(player.colour_at([4.9, 10.0])) > brightness(player.colour_at([-5.1, 10.0])) + 200);
}

#[test]
fn the_foot_of_a_pile_is_bright_by_pressure() {
    let mut player = Player::of(source("pile", 500));
    player.wait(240);
    player.click(Control::Colouring(Colouring::Pressure));
    let picture = player.picture();
    let red_between = |low: f32, high: f32| {
        let row = |y: f32| player.app.camera().to_screen(Vec2::new(0.0, y)).y as usize * picture.size()[0];
        picture.pixels()[row(high)..row(low)].iter().map(|pixel| u64::from(pixel >> 16)).sum::<u64>()
    };
    assert!(red_between(4.0, 14.0) > red_between(28.0, 38.0) * 11 / 10);
}

#[test]
fn each_overlay_changes_the_world_and_goes_away_again() {
    let mut player = Player::new();
    player.drag(Tool::Ball, [0.0, 0.36], [0.0, 0.36]);
    player.drag(Tool::Spring, [0.0, 9.0], [2.0, 6.0]);
    player.drag(Tool::Box, [7.0, 0.0], [9.0, 1.4]);
    player.wait(120);
    player.drag(Tool::Box, [-9.0, 0.0], [-7.0, 1.4]);
    player.wait(2);
    player.type_text("i");
    player.send(Event::Moved(Vec2::NEG_ONE));
    let plain = player.picture();
    for (key, overlay) in ["1", "2", "3"].into_iter().zip(Overlay::ALL) {
        player.type_text(key);
        assert!(player.picture() != plain, "{overlay:?}");
        player.type_text(key);
        assert!(player.picture() == plain, "{overlay:?}");
    }
}
