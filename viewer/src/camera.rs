//! The mapping between the world, where y is up, and pixels, where y is down.

use shingle::Vec2;

/// The most width, for each height, that a scene opens on.
const WIDEST_OPENING: f32 = 4.0;

/// An upright rectangle, in pixels or in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The low corner.
    pub min: Vec2,
    /// The high corner.
    pub max: Vec2,
}

impl Rect {
    /// From its low corner and its size.
    pub fn new(min: impl Into<Vec2>, size: impl Into<Vec2>) -> Self {
        let min = min.into();
        Self { min, max: min + size.into() }
    }

    /// The square that holds a circle.
    pub fn around(centre: Vec2, radius: f32) -> Self {
        Self { min: centre - radius, max: centre + radius }
    }

    /// The smallest that holds all the points, if there are any.
    pub fn holding(points: impl IntoIterator<Item = Vec2>) -> Option<Self> {
        let rects = points.into_iter().map(|point| Self::around(point, 0.0));
        rects.reduce(|a, b| Self { min: a.min.min(b.min), max: a.max.max(b.max) })
    }

    /// Its low corner and its high one.
    pub fn corners(self) -> [Vec2; 2] {
        [self.min, self.max]
    }

    /// Its width and height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// Its middle.
    pub fn centre(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    /// With each side moved outwards.
    pub fn grown(self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// Whether the point is inside.
    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }

    /// Whether the two share a point.
    pub fn meets(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }
}

impl From<[Vec2; 2]> for Rect {
    fn from([min, max]: [Vec2; 2]) -> Self {
        Self { min, max }
    }
}

/// What part of the world a rectangle of pixels shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The pixels that it fills.
    pub viewport: Rect,
    /// The point of the world in the middle of the viewport.
    pub centre: Vec2,
    /// Pixels for each unit of length.
    pub scale: f32,
}

impl Camera {
    /// Shows all of a region, with a small margin.
    pub fn fitting(region: Rect, viewport: Rect) -> Self {
        let scale =
            0.97 * (viewport.size().max(Vec2::ONE) / region.size().max(Vec2::splat(1e-9))).min_element();
        Self { viewport, centre: region.centre(), scale }
    }

    /// The first look at a region: all of it, unless it is so wide that it would be a mere strip.
    pub fn opening(region: Rect, viewport: Rect) -> Self {
        let size = region.size().min(Vec2::splat(WIDEST_OPENING * region.size().y));
        Self::fitting(Rect::new(region.centre() - 0.5 * size, size), viewport)
    }

    /// The pixel that shows a point of the world.
    #[inline]
    pub fn to_screen(&self, point: Vec2) -> Vec2 {
        self.viewport.centre() + (point - self.centre) * Vec2::new(self.scale, -self.scale)
    }

    /// The point of the world under a pixel.
    pub fn to_world(&self, pixel: Vec2) -> Vec2 {
        self.centre + (pixel - self.viewport.centre()) / Vec2::new(self.scale, -self.scale)
    }

    /// The region of the world that it shows.
    pub fn visible(&self) -> Rect {
        let half = 0.5 * self.viewport.size() / self.scale;
        Rect { min: self.centre - half, max: self.centre + half }
    }

    /// Drags the world along by some pixels.
    pub fn pan(&mut self, pixels: Vec2) {
        self.centre -= pixels / Vec2::new(self.scale, -self.scale);
    }

    /// Keeps up with a body that has gone from one place to another, once it leaves the middle of the view.
    pub fn follow(&mut self, from: Vec2, to: Vec2) {
        let slack = Vec2::new(0.08, 0.2) * self.visible().size();
        let excess = to - to.clamp(self.centre - slack, self.centre + slack);
        // A body at rest leaves the user free to look elsewhere.
        self.centre += excess.clamp_length_max(1.5 * from.distance(to));
    }

    /// The spacing of the grid that Shift snaps to.
    pub fn grid(&self) -> f32 {
        round_up(14.0 / self.scale)
    }

    /// The spacing of the grid's strong lines, which have numbers.
    pub fn coarse_grid(&self) -> f32 {
        round_up(3.0 * self.grid())
    }

    /// Magnifies, keeping the same point of the world under `pixel`.
    pub fn zoom(&mut self, factor: f32, pixel: Vec2) {
        let point = self.to_world(pixel);
        self.scale *= factor;
        self.pan(pixel - self.to_screen(point));
    }
}

/// The least of 1, 2 and 5, times a power of ten, that is at least `value`.
pub(crate) fn round_up(value: f32) -> f32 {
    let power = 10_f32.powf(value.log10().floor());
    power * [1.0, 2.0, 5.0].into_iter().find(|step| step * power >= value).unwrap_or(10.0)
}
