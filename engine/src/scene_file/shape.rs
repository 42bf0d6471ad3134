//! Shapes and regions, to and from their keys.

use glam::Vec2;

use super::SceneInfo;
use super::assigned::Assigned;
use super::error::{Fault, Under, need};
use super::keys::{Keys, Pair, keys, unless};
use crate::error::check;
use crate::{Form, Region, Shape, Surface, Tile};

keys! {
    /// One outline, and its rounding, its place and its surface.
    ShapeKeys {
        point: bool, ball: f32, rect: Pair, corners: Pair<Pair>, polygon: Vec<Pair>, regular: Regular,
        capsule: Capsule, chain: Vec<Pair>, closed_chain: Vec<Pair>, agitator: Agitator,
        hull: Vec<Pair>, ring: Ring, tile: TileKeys,
        compound: Vec<ShapeKeys>,
        rounding: f32, position: Pair, angle: f32,
    } + Surface;
    Regular { sides: usize, radius: f32 }
    Capsule { length: f32, radius: f32 }
    Agitator { vanes: usize, length: f32, radius: f32 }
    Ring { inner: f32, outer: f32 }
    TileKeys { columns: usize, cell: f32, depths: Vec<i64> }
}

/// How many convex parts a file has asked for so far.
#[derive(Default)]
pub struct Parts(usize);

impl Parts {
    /// Counts `copies` of a shape.
    pub fn count(&mut self, shape: &Shape, copies: usize) -> Result<(), crate::Error> {
        let parts = shape.geometry().map_or(0, |geometry| geometry.parts.len());
        self.0 = self.0.saturating_add(parts.saturating_mul(copies));
        check::count("convex parts in a scene file", self.0, SceneInfo::MAX_PARTS)
    }
}

/// A shape while it is read. Building a shape cuts its polygons into parts, so the keys change only its form.
struct Draft {
    form: Form,
    position: Vec2,
    angle: f32,
    /// The single outline that it began as, which was built to check it. A compound has none.
    outline: Option<Shape>,
}

impl Draft {
    /// With its place in its form.
    fn placed(self) -> Self {
        match (self.position, self.angle) {
            (Vec2::ZERO, 0.0) => self,
            (at, angle) => {
                Self { form: self.form.placed(at, angle), position: Vec2::ZERO, angle: 0.0, ..self }
            }
        }
    }

    fn build(self, parts: &mut Parts) -> Result<Region, Fault> {
        let shape = match self.outline {
            Some(outline) if outline.form() == self.form => outline,
            Some(_) => self.form.into(),
            None => {
                let compound = Shape::from(self.form);
                compound.validate().and_then(|()| parts.count(&compound, 1)).under("compound")?;
                compound
            }
        };
        shape.validate()?;
        Ok(Region::new(shape, self.position, self.angle))
    }
}

impl ShapeKeys {
    pub fn shape(self, parts: &mut Parts) -> Result<Shape, Fault> {
        Ok(self.draft(parts)?.placed().build(parts)?.shape)
    }

    pub fn region(self, parts: &mut Parts) -> Result<Region, Fault> {
        self.draft(parts)?.build(parts)
    }

    fn draft(mut self, parts: &mut Parts) -> Result<Draft, Fault> {
        let (rounding, position, angle) = (self.rounding.take(), self.position.take(), self.angle.take());
        let surface = self.take_surface()?;
        let key = match self.given()[..] {
            [key] => key.to_owned(),
            [] => return Err(Fault::new("give an outline, such as `ball = 0.5` or `rect = [2, 1]`")),
            [first, second, ..] => {
                return Err(Fault::at_key(second, format!("there is a `{first}` already")));
            }
        };
        let mut draft = match self.compound {
            Some(pieces) => Self::compound(pieces, parts),
            None => self.outline(parts),
        }
        .under(&key)?;
        if let Some(rounding) = rounding.filter(|&rounding| rounding != 0.0) {
            check::size("rounding", rounding)?;
            draft.form = draft.form.rounded(rounding);
        }
        if surface != Surface::default() {
            draft.form = draft.form.covered(surface);
        }
        draft.position += position.map_or(Vec2::ZERO, Vec2::from);
        draft.angle = angle.unwrap_or(0.0);
        check::vector("position", draft.position)?;
        check::finite("angle", draft.angle)?;
        Ok(draft)
    }

    fn compound(pieces: Vec<Self>, parts: &mut Parts) -> Result<Draft, Fault> {
        let form = |(index, piece): (usize, Self)| Ok(piece.draft(parts).under_index(index)?.placed().form);
        let forms = pieces.into_iter().enumerate().map(form).collect::<Result<Vec<_>, Fault>>()?;
        Ok(Draft { form: Form::compound(forms), position: Vec2::ZERO, angle: 0.0, outline: None })
    }

    fn take_surface(&mut self) -> Result<Surface, Fault> {
        let mut surface = Surface::default();
        std::mem::take(&mut self.assigned).apply(&mut surface, "a shape")?;
        Ok(surface.validate().map(|()| surface)?)
    }

    fn outline(self, parts: &mut Parts) -> Result<Draft, Fault> {
        let mut center = Vec2::ZERO;
        let shape = match self {
            Self { point: Some(true), .. } => Shape::point(),
            Self { ball: Some(radius), .. } => Shape::ball(radius),
            Self { rect: Some(Pair([width, height])), .. } => Shape::rect(width, height),
            Self { corners: Some(Pair([corner, opposite])), .. } => {
                let region = Region::rect(corner, opposite);
                center = region.position;
                region.shape
            }
            Self { polygon: Some(points), .. } => Shape::polygon(points),
            Self { regular: Some(Regular { sides, radius, .. }), .. } => {
                check::count("sides", need(sides, "sides")?, Shape::MAX_POLYGON_POINTS)?;
                check::size("radius", need(radius, "radius")?)?;
                Shape::regular(need(sides, "sides")?, need(radius, "radius")?)
            }
            Self { capsule: Some(Capsule { length, radius, .. }), .. } => {
                Shape::capsule(need(length, "length")?, need(radius, "radius")?)
            }
            Self { chain: Some(points), .. } => Shape::chain(points),
            Self { closed_chain: Some(points), .. } => Shape::closed_chain(points),
            Self { agitator: Some(Agitator { vanes, length, radius, .. }), .. } => {
                Shape::agitator(need(vanes, "vanes")?, need(length, "length")?, need(radius, "radius")?)
            }
            Self { hull: Some(points), .. } => Shape::hull(points),
            Self { ring: Some(Ring { inner, outer, .. }), .. } => {
                Shape::ring(need(inner, "inner")?, need(outer, "outer")?)
            }
            Self { tile: Some(TileKeys { columns, cell, depths, .. }), .. } => {
                let depths =
                    need(depths, "depths")?.into_iter().map(|it| it.clamp(-127, 127) as i8).collect();
                Form::Tile(Tile {
                    columns: need(columns, "columns")?,
                    cell: need(cell, "cell")?,
                    depths,
                    rounding: 0.0,
                })
                .into()
            }
            _ => return Err(Fault::new("write `point = true`, or give another outline")),
        };
        shape.validate()?;
        parts.count(&shape, 1)?;
        Ok(Draft { form: shape.form(), position: center, angle: 0.0, outline: Some(shape) })
    }

    pub fn of_shape(shape: &Shape) -> Self {
        Self::of_form(&shape.form())
    }

    pub fn of_region(region: &Region) -> Self {
        Self::of_shape(&region.shape).at(region.position, region.angle)
    }

    fn at(self, position: Vec2, angle: f32) -> Self {
        Self { position: unless(position, Vec2::ZERO), angle: unless(angle, 0.0), ..self }
    }

    fn with_surface(self, surface: &Surface) -> Self {
        Self { assigned: Assigned::between(&Surface::default(), surface), ..self }
    }

    fn of_form(form: &Form) -> Self {
        let pairs = |points: &[Vec2]| Some(points.iter().copied().map(Pair::from).collect());
        let (none, rounded) = (Self::default(), |by| Self { rounding: unless(by, 0.0), ..Self::default() });
        match *form {
            Form::Point => Self { point: Some(true), ..none },
            Form::Ball { radius } => Self { ball: Some(radius), ..none },
            Form::Rect { width, height, rounding } => {
                Self { rect: Some(Pair([width, height])), ..rounded(rounding) }
            }
            Form::Polygon { ref points, rounding } => Self { polygon: pairs(points), ..rounded(rounding) },
            Form::Capsule { length, radius } => Self {
                capsule: Some(Capsule { length: Some(length), radius: Some(radius), ..Default::default() }),
                ..none
            },
            Form::Chain { ref points, closed: false, rounding } => {
                Self { chain: pairs(points), ..rounded(rounding) }
            }
            Form::Chain { ref points, rounding, .. } => {
                Self { closed_chain: pairs(points), ..rounded(rounding) }
            }
            Form::Agitator { vanes, length, radius } => {
                let agitator = Agitator {
                    vanes: Some(vanes),
                    length: Some(length),
                    radius: Some(radius),
                    ..Default::default()
                };
                Self { agitator: Some(agitator), ..none }
            }
            Form::Ring { inner, outer, rounding } => Self {
                ring: Some(Ring { inner: Some(inner), outer: Some(outer), ..Default::default() }),
                ..rounded(rounding)
            },
            Form::Tile(Tile { columns, cell, ref depths, rounding }) => {
                let depths = Some(depths.iter().map(|&it| it.into()).collect());
                let tile =
                    TileKeys { columns: Some(columns), cell: Some(cell), depths, ..Default::default() };
                Self { tile: Some(tile), ..rounded(rounding) }
            }
            Form::Compound(ref pieces) => {
                let pieces = pieces.iter().map(|piece| {
                    Self::of_form(piece.form())
                        .at(piece.position(), piece.angle())
                        .with_surface(piece.surface())
                });
                Self { compound: Some(pieces.collect()), ..none }
            }
        }
    }
}
