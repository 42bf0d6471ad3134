//! Hides the corners where flush obstacles meet, or the parts of a compound.
//!
//! A body that slides over tiles or a chain sinks in a little, and would trip on the next corner.
//! But a part that lies wholly behind the plane of another contact cannot be reached while that
//! contact holds, so its own contact can go. This needs no knowledge of which parts adjoin.

use glam::Vec2;

use super::contact::PartContact;
use super::placed::Placed;
use crate::math::{LaneOps, Vec2s};
use crate::tuning::FLUSH;

/// Only the deepest few contacts hide others, which keeps a body with very many linear.
const MAX_SCREENS: usize = 4;

/// Normals closer than this sine are the same.
const PARALLEL: f32 = 3e-4;

/// How far a plane may be off, as a slope, and still hide a long part.
const TILT: f32 = 2e-3;

/// The buffers for hiding contacts.
#[derive(Default)]
pub struct Seams {
    /// The family and the index of each contact.
    order: Vec<(u64, u32)>,
    is_hidden: Vec<bool>,
}

impl Seams {
    /// Drops the contacts from `first` on that another of their `family` hides.
    /// `together` says whether two rows on the second side move as one.
    pub fn hide(
        &mut self,
        (contacts, first): (&mut Vec<PartContact>, usize),
        parts: &[Placed],
        family: impl Fn(&PartContact) -> u64,
        together: impl Fn(u32, u32) -> bool,
    ) {
        let (Self { order, is_hidden }, own) = (self, &contacts[first..]);
        order.clear();
        order.extend(own.iter().map(family).zip(0..));
        // They come in a few runs that are in order, which this sort makes use of.
        order.sort_by_key(|entry| entry.0);
        is_hidden.clear();
        is_hidden.resize(own.len(), false);
        for family in order.chunk_by_mut(|a, b| a.0 == b.0).filter(|family| family.len() > 1) {
            let mut family = Family { members: family, contacts: own, parts, is_hidden };
            family.hide(1, &together);
            if parts[own[family.members[0].1 as usize].places[0] as usize].has_siblings {
                family.hide(0, |a, b| a == b);
            }
        }
        let mut is_hidden = is_hidden.iter();
        contacts.extract_if(first.., |_| is_hidden.next() == Some(&true)).for_each(drop);
    }
}

/// Contacts of one body that may hide each other.
struct Family<'a, 'b> {
    members: &'a mut [(u64, u32)],
    contacts: &'a [PartContact],
    parts: &'a [Placed<'b>],
    is_hidden: &'a mut [bool],
}

impl Family<'_, '_> {
    /// Hides the contacts whose parts on `side` cannot be seen from the part on their other side.
    /// Those that the other side hides still hide others, or the inner corners of two gears would catch.
    fn hide(&mut self, side: usize, together: impl Fn(u32, u32) -> bool) {
        let Self { members, contacts, parts, is_hidden } = self;
        let contact = |member: &(u64, u32)| &contacts[member.1 as usize];
        let viewer = |member: &(u64, u32)| (contact(member).rows[1 - side], contact(member).parts[1 - side]);
        members.sort_unstable_by(|a, b| {
            let by_depth = || contact(a).touch.gap().total_cmp(&contact(b).touch.gap());
            viewer(a).cmp(&viewer(b)).then_with(by_depth).then(a.1.cmp(&b.1))
        });
        for seen in members.chunk_by(|a, b| viewer(a) == viewer(b)) {
            let (mut screens, mut count) = ([contact(&seen[0]); MAX_SCREENS], 0);
            for member in seen {
                let own = contact(member);
                let hides = |screen: &&PartContact| {
                    // A flush part that pushes the same way is a support like any other.
                    screen.touch.normal.perp_dot(own.touch.normal).abs() > PARALLEL
                        && together(screen.rows[side], own.rows[side])
                        && is_behind(&parts[own.places[side] as usize], screen, side, parts)
                };
                if screens[..count].iter().any(hides) {
                    is_hidden[member.1 as usize] = true;
                } else if count < MAX_SCREENS {
                    (screens[count], count) = (own, count + 1);
                }
            }
        }
    }
}

/// Whether a part lies behind the surface that another contact has on `side`.
fn is_behind(part: &Placed, screen: &PartContact, side: usize, parts: &[Placed]) -> bool {
    let (touch, sign, front) = (&screen.touch, [-1.0, 1.0][side], &parts[screen.places[side] as usize]);
    // Both parts are seen from one point, and the viewer is `-offset` from that.
    let (outwards, offset) =
        (-sign * touch.normal, if front.has_siblings { sign * touch.offset } else { Vec2::ZERO });
    let surface = front.corners().dot(Vec2s::splat(outwards)).largest() + front.stance.radius;
    let (level, corners) = (surface + FLUSH * touch.thickness - part.stance.radius, part.corners());
    corners
        .dot(Vec2s::splat(outwards))
        .simd_le((corners + Vec2s::splat(offset)).length() * TILT + level)
        .all()
}
