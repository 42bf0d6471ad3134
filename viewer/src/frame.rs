//! One moment of the world, copied out so that it can be drawn while the next step runs.

use shingle::{Contact, Field, Instance, JointKind, Region, Shape, SoftKind, SoftOutline, Vec2};

use crate::Rect;
use crate::draw::Colour;
#[cfg(feature = "playground")]
use crate::{Report, chart::Plot, sheet::Page};

/// All that is drawn of a world.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// The one copy of the engine's columns.
    pub(crate) bodies: Vec<Instance>,
    /// The bodies that are more than a dynamic ball, with the dynamic ones first.
    pub(crate) solids: Vec<Solid>,
    /// The balls that turn on a shaped body, which would hide them.
    pub(crate) wheels: Vec<Instance>,
    pub(crate) skins: Vec<Skin>,
    pub(crate) links: Vec<Link>,
    pub(crate) fields: Vec<Field>,
    pub(crate) emitters: Vec<Region>,
    /// Each with whether it removes what is outside it.
    pub(crate) sinks: Vec<(Region, bool)>,
    /// The bodies that are disabled.
    pub(crate) ghosts: Vec<Region>,
    pub(crate) ripples: Vec<Ripple>,
    pub(crate) contacts: Vec<Contact>,
    /// Pressures or stresses by the index of a body's handle, from 0 for none to 1 for much.
    pub(crate) pressures: Vec<f32>,
    /// The speed that gets the brightest colour.
    pub(crate) top_speed: f32,
    /// How many bodies in a row share one turn of the colours.
    pub(crate) colour_period: f32,
    /// What is worth showing of the scene.
    pub(crate) view: Rect,
    /// The side of the broad phase's cells.
    pub(crate) cell_size: f32,
    /// In slow motion, bodies are drawn as they were this long ago, so that they glide between steps.
    pub(crate) lag: f32,
    pub(crate) highlights: Highlights,
    pub(crate) traces: Traces,
    /// The inspector's, one for each sort of thing that is selected.
    #[cfg(feature = "playground")]
    pub(crate) pages: Vec<Page>,
    #[cfg(feature = "playground")]
    pub(crate) plot: Plot,
    /// The facts beside the picture.
    #[cfg(feature = "playground")]
    pub report: Report,
}

impl Frame {
    /// The flags of the bodies that are drawn from their shapes.
    pub(crate) const SOLID: u32 = Instance::SHAPED | Instance::FIXED | Instance::KINEMATIC | Instance::SENSOR;

    /// The scene's own view, widened to hold every moving body.
    pub fn extent(&self) -> Rect {
        let view = self.view;
        let moving = self.bodies.iter().filter(|body| !body.is(Instance::FIXED)).map(|body| body.position);
        // What has fallen off the world for good would shrink all the rest to a dot.
        let near = view.grown(2.0 * view.size().max_element());
        Rect::holding(moving.filter(|&point| near.contains(point)).chain([view.min, view.max]))
            .unwrap_or(view)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Solid {
    pub body: Instance,
    pub shape: Shape,
    /// Whether it is one of the walls around the scene.
    pub encloses: bool,
}

/// An unbroken run of a soft body's outline.
#[derive(Clone, Debug)]
pub(crate) struct Skin {
    pub kind: SoftKind,
    pub outline: SoftOutline,
    pub radius: f32,
    pub colour: Colour,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub kind: JointKind,
    pub anchors: [Vec2; 2],
    /// The points that a pulley hangs from.
    pub pulleys: Option<[Vec2; 2]>,
    pub is_ram: bool,
    pub pinned: bool,
    pub has_motor: bool,
    /// The ends of a slider's rail.
    pub rail: Option<[Vec2; 2]>,
    /// Whether it is one of the many links of a soft body or a net, which are plain lines behind their bodies.
    pub is_thread: bool,
    /// The radius or the thickness of the smaller body, which sizes the drawing.
    pub girth: f32,
}

impl Link {
    /// The straight stretches that it is drawn along.
    pub fn lines(&self) -> impl Iterator<Item = [Vec2; 2]> {
        let [near, far] = self.anchors;
        let strands = self.pulleys.map(|[first, second]| [[near, first], [first, second], [second, far]]);
        strands.into_iter().flatten().chain(self.rail).chain(strands.is_none().then_some(self.anchors))
    }

    /// Where its pin is drawn, if it has one. A wheel's hub travels with the wheel.
    pub fn pin(&self) -> Option<Vec2> {
        match self.kind {
            JointKind::Pulley | JointKind::Gear => None,
            kind if kind.is_link() => self.pinned.then_some(self.anchors[1]),
            _ => Some(self.anchors[0]),
        }
    }

    /// The radius of that pin in pixels, at so many for each length. One that would hide its bodies is not drawn.
    pub fn pin_radius(&self, scale: f32) -> Option<f32> {
        let least = if self.pinned || self.has_motor { 2.0 } else { 0.0 };
        Some((0.3 * self.girth * scale).clamp(least, 4.5)).filter(|&radius| radius > 1.2)
    }
}

/// A ring that spreads and fades, to mark a blast or a hit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ripple {
    pub centre: Vec2,
    /// At its start, and at its end.
    pub radii: [f32; 2],
    /// From 0 to 1.
    pub age: f32,
}

/// What shows the selection.
#[derive(Clone, Debug, Default)]
pub(crate) struct Highlights {
    /// By the index of a body's handle, how much lighter it is drawn, of 256.
    pub glow: Vec<u8>,
    pub outlines: Vec<Region>,
    /// The anchors of joints, and the centres of fields.
    pub spots: Vec<[Vec2; 2]>,
    /// The box around all that would move.
    pub bounds: Option<Rect>,
    /// The handles that resize a lone body.
    pub grips: Vec<Vec2>,
    /// The size of that body, while it is being resized.
    pub size: Option<String>,
    /// The box that is being dragged out.
    pub lasso: Option<Rect>,
    /// Whether joined parts come along.
    pub with_joined: bool,
}

impl Highlights {
    /// The radius of the handle that turns the selection, in points.
    pub const HANDLE: f32 = 7.0;

    /// Whether a body is large enough on the screen to be moved in spite of these handles to resize it.
    pub fn has_room(grips: &[Vec2], pixel: f32) -> bool {
        Rect::holding(grips.iter().copied())
            .is_some_and(|it| it.size().max_element() > 4.0 * Self::HANDLE * pixel)
    }

    /// Where that handle is, given the length that a point stands for.
    pub fn handle(bounds: Rect, pixel: f32) -> Vec2 {
        Vec2::new(bounds.centre().x, bounds.max.y + 4.0 * Self::HANDLE * pixel)
    }
}

/// The trails and the arrows of some bodies.
#[derive(Clone, Debug, Default)]
pub(crate) struct Traces {
    /// Each from its oldest point.
    pub trails: Vec<(Vec<Vec2>, Colour)>,
    pub arrows: Vec<Arrow>,
}

#[derive(Clone, Debug)]
pub(crate) struct Arrow {
    /// Its tail and its tip.
    pub ends: [Vec2; 2],
    pub colour: Colour,
    /// Its name and its value.
    pub label: Option<String>,
}
