//! Long joints that keep a rope from stretching.
//!
//! A joint is only as stiff as its lighter end is heavy, and in a rope each gives a little. So
//! rope joints span 8, 64, 512… links, and run straight between the bodies that the rope is
//! tied to. They act only where the rope is straight, and go when anything that they span does.

use crate::bodies::BodyId;
use crate::error::Error;
use crate::joints::{Joint, JointId};
use crate::soft::{Mesh, Tether};
use crate::world::World;

/// The links in the shortest tether, and the tethers in each longer one.
const SPAN: usize = 8;

/// The length of a tether over that of its links. A taut one would pull scallops into a gentle curve.
const SLACK: f32 = 1.005;

/// A place on a rope, and what holds it there: the point itself, or a body that it is tied to.
#[derive(Clone, Copy)]
pub struct Hold {
    pub point: usize,
    pub body: BodyId,
    pub tie: Option<JointId>,
}

/// The most tethers that a rope of this many links and holds can need.
pub fn most(links: usize, holds: usize) -> usize {
    links / (SPAN - 1) + holds + 1
}

/// Adds the tethers of a rope whose `holds` are its pins and ties.
pub fn rig(
    world: &mut World,
    mesh: &Mesh,
    (points, links): (&[BodyId], &[JointId]),
    mut holds: Vec<Hold>,
) -> Result<Vec<Tether>, Error> {
    let free = |point: usize| Hold { point, body: points[point], tie: None };
    let spans =
        std::iter::successors(Some(SPAN), |span| Some(span * SPAN)).take_while(|&span| span < links.len());
    let regular = spans.flat_map(|span| (span..=links.len()).step_by(span).map(move |end| [end - span, end]));
    let mut ends: Vec<[Hold; 2]> = regular.map(|ends| ends.map(free)).collect();
    // A loose end counts as a hold, so that users can join it later.
    holds.extend([0, links.len()].map(free));
    holds.sort_by_key(|hold| hold.point);
    holds.dedup_by_key(|hold| hold.point);
    ends.extend(holds.windows(2).map(|pair| [pair[0], pair[1]]));

    let tethers = ends.into_iter().filter(|[from, to]| from.body != to.body).map(|[from, to]| {
        let [start, end] = [from, to].map(|hold| mesh.points[hold.point]);
        let joint = world.join(
            from.body,
            to.body,
            Joint::rope().world_anchors(start, end).length(SLACK * start.distance(end)),
        )?;
        Ok(Tether {
            joint,
            spans: links[from.point..to.point].iter().copied().chain(from.tie).chain(to.tie).collect(),
        })
    });
    tethers.collect()
}
