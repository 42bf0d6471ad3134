//! Soft bodies: ordinary balls, held together by ordinary joints.
//!
//! The grid, the strips and the lanes therefore solve them, and whatever works on a body or a joint
//! works on a part of one. Two small passes add what balls and joints cannot do: the
//! [pressure](pressure) of a blob, and a [guard](guard) that keeps a skin closed at any speed.

mod description;
mod guard;
mod mesh;
mod node;
mod pressure;
mod solid;

pub(crate) use description::Parts;
pub use description::SoftBody;
pub(crate) use guard::Surroundings;
pub(crate) use mesh::{Mesh, enclosed};
pub(crate) use solid::segments_cross;

use educe::Educe;

use crate::bodies::{BodyId, Store};
use crate::handle::{Arena, handle};
use crate::joints::{JointId, Joints};
use crate::math::Wrap;
use crate::solver::{Context, Motions};
use guard::{Edge, Guard};
use node::Node;
use pressure::Pressure;

handle! {
    /// Names a soft body of a [`World`](crate::World). It lasts as long as any of its points.
    SoftBodyId
}

/// What a [`SoftBody`](crate::SoftBody) was made as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SoftKind {
    /// A line of points.
    Rope,
    /// A square mesh.
    Cloth,
    /// A mesh of triangles.
    Solid,
    /// A ring under pressure.
    Blob,
}

/// A tether, and the links and ties that it stands in for.
#[derive(Clone, Debug)]
pub(crate) struct Tether {
    pub joint: JointId,
    pub spans: Vec<JointId>,
}

/// A soft body in a world. Any of its points and links may have been removed since.
#[derive(Clone, Debug)]
pub(crate) struct Spawned {
    pub kind: SoftKind,
    pub points: Vec<BodyId>,
    pub links: Vec<JointId>,
    /// How many of the links are skin. They come first, and link `i` starts at point `i`.
    pub skin: usize,
    pub tethers: Vec<Tether>,
    pub radius: f32,
    /// What the skin encloses at rest.
    pub area: f32,
    pub frequency: f32,
    pub damping_ratio: f32,
    pub user_data: u64,
}

impl Spawned {
    /// Checks a soft body that was read, and not spawned. Its handles may be stale, as any one's may.
    #[cfg(any(feature = "snapshots", feature = "scene-files"))]
    pub fn validate(&self) -> Result<(), crate::error::Error> {
        use crate::error::check;

        let fits = (1..=self.links.len().min(self.points.len())).contains(&self.skin);
        check::that(fits, "skin", self.skin as f32, "from 1 to the number of links and of points")?;
        check::size("point radius", self.radius)?;
        check::non_negative("area", self.area)?;
        check::non_negative("damping ratio", self.damping_ratio)?;
        check::positive("frequency", self.frequency)
    }

    /// The two points of a link of the skin, unless it is torn.
    pub fn skin_link(&self, link: usize, joints: &Joints) -> Option<[BodyId; 2]> {
        let attached = joints.arena.get(self.links[link].0)?;
        Some([attached.first, attached.second?])
    }

    pub fn is_gone(&self, store: &Store) -> bool {
        self.points.iter().all(|&point| store.find(point).is_err())
    }
}

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub(crate) struct SoftBodies {
    pub arena: Arena<Spawned>,
    pressure: Pressure,
    guard: Guard,
}

impl SoftBodies {
    /// Finds the rows of this slice's skins. It must follow the broad phase, which moves them.
    pub fn locate(&mut self, store: &Store, joints: &Joints, wrap: Wrap) {
        let Self { arena, pressure, guard: Guard { edges, .. } } = self;
        pressure.clear();
        edges.clear();
        if arena.len == 0 || !store.has_awake_joints() {
            return;
        }
        for (handle, soft) in arena.iter() {
            let whole = (0..soft.skin).filter_map(|link| {
                let [from, to] = soft.skin_link(link, joints)?;
                let (from, to) = (Node::find(store, from)?, Node::find(store, to)?);
                Some(Edge { ends: [from, to.near(from.start, wrap)], radius: soft.radius, owner: handle })
            });
            let first = edges.len();
            edges.extend(whole);
            let skin = &edges[first..];
            if !skin.iter().any(Edge::yields) {
                edges.truncate(first);
            } else if soft.kind == SoftKind::Blob && skin.len() == soft.skin {
                pressure.add(skin.iter().map(|edge| edge.ends[0]), soft, wrap);
            }
        }
        edges.retain(Edge::yields);
    }

    /// Whether any skin is awake.
    pub fn is_pressing(&self) -> bool {
        !self.guard.edges.is_empty()
    }

    /// Runs at the start of each substep.
    pub fn substep(&mut self, motions: &mut Motions, context: &Context) {
        self.pressure.substep(motions, context);
    }

    /// Runs after the solver, on the motions of the first `solid` rows.
    pub fn guard(&mut self, around: Surroundings, solid: usize, motions: &mut Motions, dt: f32) {
        self.guard.confine(around, &self.arena, solid, motions, dt);
    }
}
