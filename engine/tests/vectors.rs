//! Vectors pass to and from a program that has another version of glam.

use glam_027::Vec2 as Theirs;
use shingle::{Body, Settings, Shape, World};

#[test]
fn vectors_cross_by_mint() {
    let (place, speed) = (Theirs::new(1.0, -2.0), Theirs::new(0.5, 3.0));
    let body = Body::dynamic(Shape::ball(0.5));
    let body = body.position(mint::Point2::from(place)).velocity(mint::Vector2::from(speed));
    let mut world = World::new(Settings::default()).unwrap();
    let id = world.spawn(body).unwrap();

    let body = world.body(id).unwrap();
    assert_eq!(Theirs::from(mint::Point2::from(body.position())), place);
    assert_eq!(Theirs::from(mint::Vector2::from(body.velocity())), speed);
}

#[test]
fn vectors_cross_as_arrays() {
    let place = Theirs::new(1.0, -2.0);
    let mut world = World::new(Settings::default()).unwrap();
    let id = world.spawn(Body::dynamic(Shape::ball(0.5)).position(place.to_array())).unwrap();
    assert_eq!(Theirs::from(world.body(id).unwrap().position().to_array()), place);
}
