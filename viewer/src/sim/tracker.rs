//! Trails and arrows: of the selected bodies, or else of a sample.

use std::collections::{BTreeMap, VecDeque};

use shingle::scenes::Tag;
use shingle::{BodyId, BodyKind, BodyRef, Vec2, World};

use super::selection::Thing;
use super::setup::Setup;
use crate::draw::Colour;
use crate::frame::Traces;
use crate::measures::Probe;
use crate::{Lens, Overlay};

/// More would hide the scene.
const MOST_BODIES: usize = 100;
const TRAIL_STEPS: usize = 240;
/// A velocity's arrow reaches as far as the body would go in this many seconds.
const VELOCITY_TIME: f32 = 0.25;
/// The arrow for the weight of the heaviest body, over the height of the view.
const WEIGHT_LENGTH: f32 = 0.12;

const VELOCITY: Colour = Colour::DISTINCT[0];
const CONTACT: Colour = Colour::DISTINCT[1];
const JOINT: Colour = Colour::DISTINCT[3];
const WEIGHT: Colour = Colour::DISTINCT[5];

#[derive(Debug, Default)]
pub(super) struct Tracker {
    tracks: BTreeMap<BodyId, Track>,
    /// Whether the tracks are of a sample.
    is_sample: bool,
}

#[derive(Debug)]
struct Track {
    probe: Probe,
    /// Times and places, oldest first.
    trail: VecDeque<(f64, Vec2)>,
}

impl Tracker {
    fn choose(&mut self, world: &World, lens: &Lens, selected: &[Thing]) {
        if ![Overlay::Trails, Overlay::Velocity, Overlay::Force].iter().any(|&it| lens.shows(it)) {
            return self.tracks.clear();
        }
        let moves = |&id: &BodyId| world.body(id).is_ok_and(|body| body.kind() != BodyKind::Fixed);
        let mut chosen = spread(selected).filter_map(Thing::body).filter(moves).collect::<Vec<_>>();
        let is_sample = chosen.is_empty();
        if is_sample {
            // A sample keeps its bodies while they last.
            chosen.extend(self.tracks.keys().copied().filter(|id| self.is_sample && moves(id)));
            if chosen.is_empty() {
                chosen = heaviest(world);
            }
            let newcomers = spread(world.columns().id).filter(|id| !chosen.contains(id));
            chosen.extend(newcomers.copied().take(MOST_BODIES - chosen.len()).collect::<Vec<_>>());
        }
        let mut old = std::mem::take(&mut self.tracks);
        let start = |body| Track { probe: Probe::new(body, world), trail: VecDeque::new() };
        let track = |id| Some((id, old.remove(&id).or_else(|| world.body(id).ok().map(start))?));
        *self = Self { tracks: chosen.into_iter().filter_map(track).collect(), is_sample };
    }

    pub fn before_step(&mut self, world: &World, lens: &Lens, selected: &[Thing]) {
        self.choose(world, lens, selected);
        for Track { probe, trail } in self.tracks.values_mut() {
            probe.zero(world);
            trail.truncate(trail.partition_point(|point| point.0 <= world.time()));
        }
    }

    pub fn after_step(&mut self, world: &World) {
        for (&id, Track { probe, trail }) in &mut self.tracks {
            probe.read(world);
            trail.extend(world.body(id).map(|body| (world.time(), body.center_of_mass())));
            trail.drain(..trail.len().saturating_sub(TRAIL_STEPS));
        }
    }

    pub fn traces(&mut self, setup: &Setup, lens: &Lens, selected: &[Thing]) -> Traces {
        let world = &setup.world;
        self.choose(world, lens, selected);
        let tracks = || self.tracks.iter().filter_map(|(&id, track)| Some((world.body(id).ok()?, track)));
        let heaviest = tracks().map(|(body, _)| body.mass()).fold(f32::MIN_POSITIVE, f32::max);
        let height = lens.visible.unwrap_or(setup.view).size().y;
        let per_force = WEIGHT_LENGTH * height / (heaviest * setup.knobs.usual_gravity());
        let mut traces = Traces::default();
        for (body, track) in tracks() {
            let centre = body.center_of_mass();
            if lens.shows(Overlay::Trails) {
                let colour = Tag::from(body.user_data()).colour().map_or(Colour::JOINT, Colour::rgb);
                let past = track.trail.iter().filter(|point| point.0 <= world.time());
                traces.trails.push((past.map(|point| point.1).collect(), colour));
            }
            if lens.shows(Overlay::Force) && body.kind() == BodyKind::Dynamic {
                let is_fresh = track.trail.back().is_some_and(|point| point.0 == world.time());
                let net = is_fresh.then_some((centre, track.probe.force, Colour::WHITE));
                let arrow = |(at, force, colour)| ([at, at + per_force * force], colour);
                traces.arrows.extend(forces_on(body, world).chain(net).map(arrow));
            }
            if lens.shows(Overlay::Velocity) {
                traces.arrows.push(([centre, centre + VELOCITY_TIME * body.velocity()], VELOCITY));
            }
        }
        traces
    }
}

/// A few that a sample starts with, as a car matters more than the gravel under it.
fn heaviest(world: &World) -> Vec<BodyId> {
    let bodies = world.columns();
    let mut rows: Vec<_> = (0..bodies.len()).collect();
    if rows.len() > MOST_BODIES / 5 {
        rows.select_nth_unstable_by(MOST_BODIES / 5, |&a, &b| {
            bodies.inverse_mass[a].total_cmp(&bodies.inverse_mass[b])
        });
    }
    rows.iter().take(MOST_BODIES / 5).map(|&row| bodies.id[row]).collect()
}

/// At most [`MOST_BODIES`], evenly from all.
fn spread<T>(items: &[T]) -> impl Iterator<Item = &T> {
    items.iter().step_by(items.len().div_ceil(MOST_BODIES).max(1))
}

/// The free-body diagram: where each force acts, the force, and its colour.
fn forces_on(body: BodyRef, world: &World) -> impl Iterator<Item = (Vec2, Vec2, Colour)> {
    let id = body.id();
    let weight = body.mass() * (world.gravity() * body.gravity_scale() + body.acceleration());
    let contacts = world
        .contacts_of(id)
        .into_iter()
        .flatten()
        .map(move |contact| (contact.point, -contact.seen_from(id).force(), CONTACT));
    let joints = world.joints_of(id).filter_map(|joint| world.joint(joint).ok()).map(move |joint| {
        let [first, second] = joint.anchors();
        if joint.bodies().0 == id { (first, joint.force(), JOINT) } else { (second, -joint.force(), JOINT) }
    });
    [(body.center_of_mass(), weight, WEIGHT)].into_iter().chain(contacts).chain(joints)
}
