//! How far bodies and worlds reach.

use shingle::scenes::Tag;
use shingle::{BodyKind, BodyRef, Form, Shape, Vec2, World};

use crate::Rect;

/// The box around a body.
pub(crate) fn bounds_of(body: BodyRef) -> Rect {
    let (shape, origin) = (body.shape(), Rect::around(body.position(), 0.0));
    if let Some(radius) = shape.as_ball() {
        return origin.grown(radius);
    }
    shape_bounds(&shape, |point| body.point_to_world(point)).unwrap_or(origin)
}

/// The box around a shape, given where its points are in the world.
pub(crate) fn shape_bounds(shape: &Shape, to_world: impl Fn(Vec2) -> Vec2) -> Option<Rect> {
    Rect::holding(shape.parts().flat_map(|part| {
        let discs = part.points().iter().map(|&point| Rect::around(to_world(point), part.radius()));
        discs.flat_map(Rect::corners).collect::<Vec<_>>()
    }))
}

/// The bounds of a world, or else the box around all that is in it.
pub fn view_of(world: &World) -> Rect {
    let contents = || {
        let emitters = world.emitters().map(|(_, emitter)| emitter.region.position());
        let pins = world.joints().map(|joint| joint.anchors()[1]);
        let rect =
            Rect::holding(world.bodies().map(bounds_of).flat_map(Rect::corners).chain(emitters).chain(pins));
        let rect = rect.filter(|rect| rect.size().max_element() > 0.0);
        let rect = rect.unwrap_or(Rect::around(rect.unwrap_or_default().centre(), 10.0));
        // A lone floor has no height, but what is built on it will.
        let size = rect.size().max(Vec2::splat(0.02 * rect.size().max_element()));
        Rect::new(rect.centre() - 0.5 * size, size).grown(0.04 * size.min_element())
    };
    world.bounds().map_or_else(contents, |bounds| bounds.corners().into())
}

/// Whether a body is one of the walls around a scene that has this view.
pub(crate) fn encloses(world: &World, view: Rect, body: BodyRef) -> bool {
    let is_slab = || {
        body.radius() > 0.45 * view.size().min_element()
            && Tag::from(body.user_data()).colour().is_none()
            && matches!(body.shape().form(), Form::Rect { .. })
    };
    body.kind() == BodyKind::Fixed && (world.walls() == Some(body.id()) || is_slab())
}
