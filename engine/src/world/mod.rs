//! The world: the public face of the engine.

mod afresh;
mod body_mut;
mod body_properties;
mod body_ref;
#[cfg(feature = "snapshots")]
mod caches;
mod columns;
mod contacts;
mod fluid;
mod forces;
mod hash;
mod joint_ref;
mod joint_sums;
mod joints;
mod origin;
mod pair_forces;
mod population;
mod query;
mod sleeping;
mod slice;
mod soft;
mod sources;
mod step;
mod stress;
mod surfaces;
mod targets;
mod waking;

use std::collections::{BTreeMap, BTreeSet};

use educe::Educe;
use glam::Vec2;

pub use body_mut::BodyMut;
pub use body_ref::BodyRef;
pub use fluid::{FluidStats, Particle};
pub use joint_ref::JointRef;
pub use query::{Query, QueryHit};
pub use soft::{SoftBodyRef, SoftOutline};
pub use stress::Stresses;

use crate::bodies::{BodyId, Store};
use crate::broad::Obstacles;
use crate::buffer::Spare;
use crate::error::Error;
use crate::events::Events;
use crate::fluid::FluidSolver;
use crate::forces::Forces;
use crate::index::QueryIndex;
use crate::joints::Joints;
use crate::math::Pool;
use crate::narrow::Screen;
use crate::pair_forces::PairForces;
use crate::settings::{Bounds, Settings};
use crate::sleep::Sleep;
use crate::soft::SoftBodies;
use crate::sources::Sources;
use crate::stats::Stats;
use crate::tuning;
use crate::zones::Zones;
use query::Sensors;

/// Bodies, and all that acts on them.
#[derive(Educe)]
#[educe(Clone)]
#[doc(alias("b2World", "b2CreateWorld", "PhysicsWorld", "PhysicsPipeline"))]
pub struct World {
    pub(crate) settings: Settings,
    pub(crate) time: f64,
    /// The sum of the shifts of the origin.
    pub(crate) origin: glam::DVec2,
    pub(crate) store: Store,
    /// The body that stands for the bounds.
    pub(crate) walls: Option<BodyId>,
    /// The position and angle that kinematic bodies reach in the next step.
    pub(crate) targets: BTreeMap<BodyId, (Vec2, f32)>,
    /// The velocity and the spin with which they reached their targets in the last step. The columns hold
    /// what they will do next, which is to stand still.
    pub(crate) arrivals: BTreeMap<BodyId, (Vec2, f32)>,
    /// The bodies whose own restitution became the default only as they changed kind. They keep it when
    /// they change back.
    pub(crate) chosen_restitutions: BTreeSet<BodyId>,
    pub(crate) joints: Joints,
    pub(crate) sleep: Sleep,
    pub(crate) events: Events,
    pub(crate) forces: Forces,
    pub(crate) pair_forces: PairForces,
    pub(crate) obstacles: Obstacles,
    pub(crate) screen: Screen,
    pub(crate) zones: Zones,
    pub(crate) fluid: FluidSolver,
    pub(crate) soft_bodies: SoftBodies,
    pub(crate) sources: Sources,
    pub(crate) sensors: Sensors,
    pub(crate) index: QueryIndex,
    /// Whether no dynamic body has been stepped since the world last had none.
    awaits_scene: bool,
    /// The length of the last step.
    pub(crate) last_dt: f32,
    pub(crate) stats: Stats,
    /// Room for the columns that users write. It is empty between calls.
    scratch: Spare<Vec<f32>>,
    /// The buffers of the step, if the world is large.
    pool: Spare<Pool>,
}

impl World {
    /// The most bodies in one world.
    pub const MAX_BODIES: usize = tuning::MAX_BODIES;

    /// The most convex [parts](crate::Shape::parts) that the bodies of one world have together.
    ///
    /// A shared shape counts once for each body, enabled or not, as a step places each body's parts.
    /// Plain balls and points count for nothing.
    pub const MAX_PARTS: usize = tuning::MAX_PARTS;

    /// An empty world, but for the walls of its bounds.
    ///
    /// # Errors
    ///
    /// If a setting is out of range.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        settings.validate()?;
        let mut world = Self {
            settings,
            time: 0.0,
            origin: glam::DVec2::ZERO,
            store: Store::default(),
            walls: None,
            targets: BTreeMap::new(),
            arrivals: BTreeMap::new(),
            chosen_restitutions: BTreeSet::new(),
            joints: Joints::default(),
            sleep: Sleep::default(),
            events: Events::default(),
            forces: Forces::default(),
            pair_forces: PairForces::default(),
            obstacles: Obstacles::default(),
            screen: Screen::default(),
            zones: Zones::default(),
            fluid: FluidSolver::default(),
            soft_bodies: SoftBodies::default(),
            sources: Sources::default(),
            sensors: Sensors::default(),
            index: QueryIndex::default(),
            awaits_scene: true,
            last_dt: 0.0,
            stats: Stats::default(),
            scratch: Spare::default(),
            pool: Spare::default(),
        };
        world.set_bounds(settings.bounds)?;
        Ok(world)
    }

    /// The settings as they are now.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Replaces all settings, as their own setters would.
    ///
    /// # Errors
    ///
    /// If one is out of range, or [`set_bounds`](Self::set_bounds) would refuse the bounds.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), Error> {
        settings.validate()?;
        if settings.bounds != self.settings.bounds {
            self.set_bounds(settings.bounds)?;
        }
        self.change_settings(settings)
    }

    /// See [`Settings::gravity`].
    pub fn gravity(&self) -> Vec2 {
        self.settings.gravity
    }

    /// Changes gravity, and wakes every body.
    ///
    /// # Errors
    ///
    /// If a number is not finite.
    pub fn set_gravity(&mut self, gravity: impl Into<Vec2>) -> Result<(), Error> {
        self.change_settings(self.settings.gravity(gravity))
    }

    /// See [`Settings::substeps`]. It is 1 if that is left to the engine.
    pub fn substeps(&self) -> u32 {
        self.settings.substeps.unwrap_or(1)
    }

    /// Changes the fewest substeps, or leaves them to the engine with `None`, and wakes every body.
    ///
    /// # Errors
    ///
    /// If the number is not from 1 to 256, or is above [`max_substeps`](Self::max_substeps).
    pub fn set_substeps(&mut self, substeps: impl Into<Option<u32>>) -> Result<(), Error> {
        self.change_settings(self.settings.substeps(substeps))
    }

    /// See [`Settings::tolerance`].
    pub fn tolerance(&self) -> f32 {
        self.settings.tolerance
    }

    /// Changes the tolerance, and wakes every body.
    ///
    /// # Errors
    ///
    /// If it is not from 0.0001 to 0.25.
    pub fn set_tolerance(&mut self, tolerance: f32) -> Result<(), Error> {
        self.change_settings(self.settings.tolerance(tolerance))
    }

    /// See [`Settings::max_substeps`].
    pub fn max_substeps(&self) -> u32 {
        self.settings.max_substeps
    }

    /// Changes the most substeps, and wakes every body.
    ///
    /// # Errors
    ///
    /// If the number is not from [`substeps`](Self::substeps) to 4,096.
    pub fn set_max_substeps(&mut self, max_substeps: u32) -> Result<(), Error> {
        self.change_settings(self.settings.max_substeps(max_substeps))
    }

    /// See [`Settings::max_slices`].
    pub fn max_slices(&self) -> u32 {
        self.settings.max_slices
    }

    /// Changes the most slices, and wakes every body.
    ///
    /// # Errors
    ///
    /// If the number is not from 1 to 4,096.
    pub fn set_max_slices(&mut self, max_slices: u32) -> Result<(), Error> {
        self.change_settings(self.settings.max_slices(max_slices))
    }

    /// Changes to a [fixed budget](Settings::fixed_budget), and wakes every body.
    ///
    /// # Errors
    ///
    /// If the number is not from 1 to 256.
    pub fn set_fixed_budget(&mut self, substeps: u32) -> Result<(), Error> {
        self.change_settings(self.settings.fixed_budget(substeps))
    }

    /// See [`Settings::sleeping`].
    pub fn sleeping(&self) -> bool {
        self.settings.sleeping
    }

    /// Allows or forbids sleep. Forbidding it wakes every body.
    pub fn set_sleeping(&mut self, sleeping: bool) {
        self.settings.sleeping = sleeping;
        if !sleeping {
            self.wake_all();
        }
    }

    /// See [`Settings::bounds`].
    pub fn bounds(&self) -> Option<Bounds> {
        self.settings.bounds
    }

    /// Replaces the bounds and their walls, or takes them away.
    ///
    /// # Errors
    ///
    /// If their size or their material is out of range, or they wrap within two cutoffs of a pair force.
    pub fn set_bounds(&mut self, bounds: Option<Bounds>) -> Result<(), Error> {
        let settings = Settings { bounds, ..self.settings };
        settings.validate()?;
        self.pair_forces.check_seams(settings.wrap())?;
        let walls = bounds.and_then(|bounds| bounds.walls()).map(|walls| self.spawn(walls)).transpose()?;
        if let Some(old) = self.walls() {
            self.remove(old)?;
        }
        self.walls = walls;
        self.zones.forget_pairs();
        self.pair_forces.forget_lists();
        self.change_settings(settings)
    }

    /// The fixed body that the walls of the bounds are.
    pub fn walls(&self) -> Option<BodyId> {
        self.walls.filter(|&walls| self.contains(walls))
    }

    fn change_settings(&mut self, settings: Settings) -> Result<(), Error> {
        settings.validate()?;
        if settings != self.settings {
            self.settings = settings;
            self.wake_all();
        }
        Ok(())
    }

    /// The sum of all steps so far.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// What happened in the last step.
    pub fn events(&self) -> &Events {
        &self.events
    }

    /// What the last step did.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut world = formatter.debug_struct("World");
        world.field("settings", &self.settings).field("time", &self.time).field("bodies", &self.len());
        world.finish_non_exhaustive()
    }
}
