//! A world with its view and its sliders: what is loaded, and what undo brings back.

use std::collections::BTreeSet;

use anyhow::Result;
use shingle::scenes::{Role, Tag};
use shingle::{BodyRef, Bounds, SceneInfo, Vec2, World};

use super::dials::Dials;
use super::drafts::Shelf;
use super::pinball::Pinball;
use super::surfaces::Surfaces;
use super::{Session, Source};
use crate::extent::{encloses, view_of};
use crate::frame::Ripple;
use crate::opening::Showing;
use crate::{Knob, Knobs, Rect};

/// Where a world stands among those of a session.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lineage {
    /// The index of what it was opened from.
    pub document: usize,
    /// Tells it from the worlds before a reset.
    pub run: u64,
    /// Names what it holds: the last piece of work on it, or zero if it is as it was opened.
    pub revision: u64,
    /// The revision of the user's last work. After a reset, a clear or a rewind, that is on the shelf.
    pub work: u64,
    /// The last saved revision that it has grown out of.
    pub base: u64,
    /// How many undoable changes it has had since it was opened or saved.
    pub changes: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Setup {
    pub lineage: Lineage,
    pub shelf: Shelf,
    pub world: World,
    pub view: Rect,
    /// What a scene file says besides the world.
    pub info: SceneInfo,
    pub knobs: Knobs,
    pub game: Option<Pinball>,
    pub ripples: Vec<Ripple>,
    /// How many bodies the world started with.
    pub population: usize,
    /// Gives each new body its own colour.
    pub random: fastrand::Rng,
    /// What the interface starts with.
    pub showing: Showing,
    pub surfaces: Surfaces,
    dials: Dials,
    /// The sliders as the world last obeyed them.
    obeyed: Knobs,
    /// The direction of gravity, remembered while there is none.
    down: Vec2,
}

impl Setup {
    pub fn load(source: &Source) -> Result<Self> {
        let (world, info) = source.load()?;
        let mut setup = Self::new(world, info);
        setup.showing = Showing::of(source, &setup.info.opening, &mut setup.info.warnings);
        Ok(setup)
    }

    fn new(world: World, info: SceneInfo) -> Self {
        let view = info.view.map_or_else(|| view_of(&world), Rect::from);
        let (gravity, height) = (world.gravity().length(), view.size().min_element());
        let mut knobs = Knobs::new(if gravity > 0.0 { gravity } else { height / 4.0 }, height / 56.0);
        knobs[Knob::Gravity] = gravity;
        (knobs[Knob::Tolerance], knobs[Knob::WorkCap]) = (world.tolerance(), world.max_substeps() as f32);
        let surfaces = Surfaces::of(&world, &mut knobs);
        let dials = Dials::of(&world, &mut knobs);
        Self {
            dials,
            surfaces,
            showing: Showing::default(),
            game: Pinball::find(&world),
            ripples: Vec::new(),
            population: world.columns().len(),
            random: fastrand::Rng::with_seed(1),
            obeyed: knobs,
            down: world.gravity().normalize_or(Vec2::NEG_Y),
            lineage: Lineage::default(),
            shelf: Shelf::default(),
            world,
            view,
            info,
            knobs,
        }
    }

    /// An empty box of the same size, with the same sliders.
    pub fn cleared(&self) -> Result<Self> {
        let bounds = self.world.bounds().unwrap_or(Bounds::new(self.view.min, self.view.max));
        let world = World::new(self.world.settings().bounds(bounds))?;
        let mut info = SceneInfo::default();
        (info.title, info.view) = (self.info.title.clone(), self.info.view);
        info.units = self.info.units.clone();
        let surfaces = self.surfaces.for_new_bodies();
        Ok(Self { knobs: self.knobs.common(), obeyed: self.obeyed, surfaces, ..Self::new(world, info) })
    }

    /// Takes a step, with these keys down.
    pub fn step(&mut self, held: &BTreeSet<String>) -> Result<()> {
        self.run_motors(held)?;
        self.game.as_mut().map_or(Ok(()), |game| game.play(&mut self.world, &mut self.ripples))?;
        self.turn_shuttles()?;
        self.keep_temperature();
        Ok(self.world.step(Session::STEP)?)
    }

    /// The world follows at the next tick, so that a dragged slider costs one pass a tick at most.
    pub fn set(&mut self, knob: Knob, value: f32) {
        self.knobs[knob] = value;
    }

    /// Whether the world and the sliders have yet to agree.
    pub fn lags_knobs(&self) -> bool {
        self.knobs != self.obeyed || self.surfaces.is_outdated
    }

    /// Passes on the sliders that have moved.
    pub fn obey_knobs(&mut self) -> Result<()> {
        let (knobs, before) = (self.knobs, std::mem::replace(&mut self.obeyed, self.knobs));
        let moved = |knob| (knobs[knob] != before[knob]).then_some(knobs[knob]);
        self.dials.obey(&mut self.world, &knobs, &before)?;
        if let Some(gravity) = moved(Knob::Gravity) {
            self.world.set_gravity(self.down * gravity)?;
        }
        moved(Knob::Tolerance).map_or(Ok(()), |tolerance| self.world.set_tolerance(tolerance))?;
        if let Some(cap) = moved(Knob::WorkCap).map(|cap| (cap as u32).max(self.world.substeps())) {
            self.world.set_max_substeps(cap)?;
            // As the defaults are.
            self.world.set_max_slices(cap.div_ceil(2))?;
        }
        self.surfaces.obey(&mut self.world, &mut self.knobs, &before)?;
        self.obeyed = self.knobs;
        Ok(())
    }

    /// Holds the temperature of atoms, or lets its slider follow it.
    fn keep_temperature(&mut self) {
        if let Some(shown) = self.dials.keep_temperature(&mut self.world, &self.knobs) {
            (self.knobs[Knob::Temperature], self.obeyed[Knob::Temperature]) = (shown, shown);
        }
    }

    /// Whether a body is one of the walls around the scene, which tools leave alone.
    pub fn encloses(&self, body: BodyRef) -> bool {
        encloses(&self.world, self.view, body)
    }

    /// Turns each shuttle round at the end of its way.
    fn turn_shuttles(&mut self) -> Result<()> {
        let world = &mut self.world;
        let shuttles = world.obstacles().filter(|it| Tag::from(it.user_data()).role() == Some(Role::Shuttle));
        let turning = shuttles.filter_map(|body| {
            let wanted = Role::shuttle_velocity(body.velocity(), world.time());
            (wanted != body.velocity()).then_some((body.id(), wanted))
        });
        for (id, velocity) in turning.collect::<Vec<_>>() {
            world.body_mut(id)?.set_velocity(velocity)?;
        }
        Ok(())
    }

    /// Returns whether there were any.
    pub fn age_ripples(&mut self) -> bool {
        let any = !self.ripples.is_empty();
        self.ripples.retain_mut(|ripple| {
            ripple.age += 0.05;
            ripple.age < 1.0
        });
        any
    }
}
