//! Hides the corners where flush obstacles meet.
//!
//! A body that slides over tiles or a chain sinks in a little, and would trip on the next corner.
//! But a part that lies wholly behind the plane of another contact cannot be reached while that
//! contact holds, so its own contact can go. This needs no knowledge of which parts adjoin.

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

/// Those of the contacts of one part of a body that are not hidden. Each comes with the
/// place of its obstacle's part in `parts`.
/// `together` says whether two obstacle rows move as one.
#[inline]
pub fn hide<'a>(
    contacts: &'a mut [(PartContact, u32)],
    parts: &[Placed],
    together: impl Fn(u32, u32) -> bool,
) -> &'a [(PartContact, u32)] {
    if contacts.len() < 2 {
        return contacts;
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
                && is_behind(&parts[*part as usize].convex(), screen, &parts[*screen_part as usize].convex())
        });
        if !hidden {
            contacts.swap(kept, index);
            kept += 1;
        }
    }
    &contacts[..kept]
}

fn is_behind(part: &Convex, screen: &PartContact, screen_part: &Convex) -> bool {
    let outwards = -screen.touch.normal;
    let surface =
        screen_part.corners().map(|at| at.dot(outwards)).fold(f32::MIN, f32::max) + screen_part.radius;
    let level = surface + FLUSH * screen.touch.thickness - part.radius;
    part.corners().all(|corner| corner.dot(outwards) <= level + TILT * corner.length())
}
