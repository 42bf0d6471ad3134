//! Hides the corners where flush obstacles meet, or the parts of a compound.
//!
//! A body that slides over tiles or a chain sinks in a little, and would trip on the next corner.
//! But a part that lies wholly behind the plane of another contact cannot be reached while that
//! contact holds, so its own contact can go. This needs no knowledge of which parts adjoin.

use glam::Vec2;

use super::candidates::Candidate;
use super::contact::PartContact;
use super::placed::Placed;
use crate::shape::Convex;
use crate::tuning::FLUSH;

/// Only the deepest few contacts hide others, which keeps a body with very many linear.
const MAX_SCREENS: usize = 4;

/// Normals closer than this sine are the same.
const PARALLEL: f32 = 3e-4;

/// How far a plane may be off, as a slope, and still hide a long part.
const TILT: f32 = 2e-3;

/// A contact, and the places of its parts.
pub type Touching = (PartContact, Candidate);

/// Drops the contacts whose parts on `side` are hidden from the part on their other side.
/// `together` says whether two rows on `side` move as one.
pub fn hide(all: &mut Vec<Touching>, side: usize, parts: &[Placed], together: impl Fn(u32, u32) -> bool) {
    let viewer = |(contact, _): &Touching| (contact.rows[1 - side], contact.parts[1 - side]);
    all.sort_unstable_by(|a, b| {
        let by_depth = || a.0.touch.gap().total_cmp(&b.0.touch.gap());
        viewer(a).cmp(&viewer(b)).then_with(by_depth).then(a.1.cmp(&b.1))
    });
    // Seen from the viewer's centre, with the outward normal there.
    let surface = |(contact, places): &Touching| {
        let (part, touch, sign) = (&parts[places[side] as usize], contact.touch, [-1.0, 1.0][side]);
        let offset = if part.has_siblings { sign * touch.offset } else { Vec2::ZERO };
        (part.convex(), offset, -sign * touch.normal)
    };
    let (mut first, mut kept) = (0, 0);
    for index in 0..all.len() {
        let own = all[index];
        if viewer(&all[first]) != viewer(&own) {
            first = kept;
        }
        let is_hidden = all[first..kept].iter().take(MAX_SCREENS).any(|screen| {
            // A flush part that pushes the same way is a support like any other.
            screen.0.touch.normal.perp_dot(own.0.touch.normal).abs() > PARALLEL
                && together(screen.0.rows[side], own.0.rows[side])
                && is_behind(&parts[own.1[side] as usize].convex(), surface(screen), screen.0.touch.thickness)
        });
        if !is_hidden {
            (all[kept], kept) = (own, kept + 1);
        }
    }
    all.truncate(kept);
}

/// Both parts are seen from one point, and the viewer is `-offset` from that.
fn is_behind(part: &Convex, (screen, offset, outwards): (Convex, Vec2, Vec2), thickness: f32) -> bool {
    let surface = screen.corners().map(|at| at.dot(outwards)).fold(f32::MIN, f32::max) + screen.radius;
    let level = surface + FLUSH * thickness - part.radius;
    part.corners().all(|corner| corner.dot(outwards) <= level + TILT * (corner + offset).length())
}
