//! Trails and arrows: of the selected bodies, or else of a sample.

use std::collections::{BTreeMap, VecDeque};

use shingle::scenes::Tag;
use shingle::{BodyId, BodyKind, Vec2, World};

use super::free_body::{self, Force};
use super::selection::Thing;
use super::setup::Setup;
use crate::draw::Colour;
use crate::frame::{Arrow, Traces};
use crate::measures::Probe;
use crate::units::Unit;
use crate::{Lens, Overlay};

/// More would hide the scene.
const MOST_BODIES: usize = 100;
/// With more, the labels of their arrows would hide each other.
const MOST_LABELLED: usize = 6;
const TRAIL_STEPS: usize = 240;
/// A velocity's arrow reaches as far as the body would go in this many seconds.
const VELOCITY_TIME: f32 = 0.25;
/// The arrow for the weight of the heaviest body, over the height of the view.
const WEIGHT_LENGTH: f32 = 0.12;

const VELOCITY: Colour = Colour::DISTINCT[0];

#[derive(Debug, Default)]
pub(super) struct Tracker {
    tracks: BTreeMap<BodyId, Track>,
    /// Whether the tracks are of a sample.
    is_sample: bool,
    /// Whether the world has been edited since the last step, whose forces then no longer hold.
    pub is_edited: bool,
}

#[derive(Debug)]
struct Track {
    probe: Probe,
    /// The forces at the start of the last step, if they were shown.
    before: Vec<Force>,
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
        let start =
            |body| Track { probe: Probe::new(body, world), before: Vec::new(), trail: VecDeque::new() };
        let track = |id| Some((id, old.remove(&id).or_else(|| world.body(id).ok().map(start))?));
        (self.tracks, self.is_sample) = (chosen.into_iter().filter_map(track).collect(), is_sample);
    }

    pub fn before_step(&mut self, world: &World, lens: &Lens, selected: &[Thing]) {
        self.choose(world, lens, selected);
        for Track { probe, before, trail } in self.tracks.values_mut() {
            probe.zero(world);
            let body = world.body(probe.id).ok().filter(|_| lens.shows(Overlay::Force));
            *before = body.map(|body| free_body::present(body, world)).unwrap_or_default();
            trail.truncate(trail.partition_point(|point| point.0 <= world.time()));
        }
    }

    pub fn after_step(&mut self, world: &World) {
        self.is_edited = false;
        for (&id, Track { probe, trail, .. }) in &mut self.tracks {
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
        let label = |name: &str, unit: Unit, value: Vec2| {
            let is_labelled = self.tracks.len() <= MOST_LABELLED;
            is_labelled.then(|| format!("{name} {}", unit.show(value.length(), &setup.info.units)))
        };
        for (body, track) in tracks() {
            let centre = body.center_of_mass();
            if lens.shows(Overlay::Trails) {
                let colour = Tag::from(body.user_data()).colour().map_or(Colour::JOINT, Colour::rgb);
                let past = track.trail.iter().filter(|point| point.0 <= world.time());
                traces.trails.push((past.map(|point| point.1).collect(), colour));
            }
            if lens.shows(Overlay::Force) && body.kind() == BodyKind::Dynamic {
                let is_fresh = !self.is_edited
                    && !track.before.is_empty()
                    && track.trail.back() == Some(&(world.time(), centre));
                let step = is_fresh.then_some((&track.before[..], track.probe.force));
                for Force { name, colour, at, force } in free_body::diagram(body, world, step) {
                    let label = label(name, Unit::FORCE, force);
                    traces.arrows.push(Arrow { ends: [at, at + per_force * force], colour, label });
                }
            }
            if lens.shows(Overlay::Velocity) {
                let (ends, colour) = ([centre, centre + VELOCITY_TIME * body.velocity()], VELOCITY);
                traces.arrows.push(Arrow {
                    ends,
                    colour,
                    label: label("Speed", Unit::SPEED, body.velocity()),
                });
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
