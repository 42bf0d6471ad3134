//! Hides the corners where flush obstacles meet.
//!
//! A body that slides over tiles or a chain sinks in a little, and would trip on the next corner.
//! But a part that lies wholly behind the plane of another contact cannot be reached while that
//! contact holds, so its own contact can go. This needs no knowledge of which parts adjoin.

use super::contact::PartContact;
use crate::shape::Convex;
use crate::tuning::FLUSH;

/// Only the deepest few contacts hide others, which keeps a body with very many linear.
const MAX_SCREENS: usize = 4;

/// Normals closer than this sine are the same.
const PARALLEL: f32 = 3e-4;

/// How far a plane may be off, as a slope, and still hide a long part.
const TILT: f32 = 2e-3;

/// Drops hidden contacts from those of one part of a body, each given with its obstacle's part.
/// `together` says whether two obstacle rows move as one.
pub fn hide(contacts: &mut Vec<(PartContact, Convex)>, together: impl Fn(u32, u32) -> bool) {
    if contacts.len() < 2 {
        return;
    }
    contacts.sort_by(|(a, _), (b, _)| a.touch.gap().total_cmp(&b.touch.gap()));
    let mut kept = 0;
    for index in 0..contacts.len() {
        let (contact, part) = &contacts[index];
        let hidden = contacts[..kept.min(MAX_SCREENS)].iter().any(|(screen, screen_part)| {
            let normal = screen.touch.normal;
            // A flush part that pushes the same way is a support like any other.
            normal.perp_dot(contact.touch.normal).abs() > PARALLEL
                && together(screen.rows[1], contact.rows[1])
                && is_behind(part, screen, screen_part)
        });
        if !hidden {
            contacts.swap(kept, index);
            kept += 1;
        }
    }
    contacts.truncate(kept);
}

fn is_behind(part: &Convex, screen: &PartContact, screen_part: &Convex) -> bool {
    let outwards = -screen.touch.normal;
    let surface =
        screen_part.corners().map(|at| at.dot(outwards)).fold(f32::MIN, f32::max) + screen_part.radius;
    let level = surface + FLUSH * screen.touch.thickness - part.radius;
    part.corners().all(|corner| corner.dot(outwards) <= level + TILT * corner.length())
}
