//! The engines in the race, behind one interface.
//!
//! A scene is a Shingle [`World`] that has not been stepped. Each peer copies it through the
//! public API, and knows its own bodies by that world's handles.

#[cfg(feature = "peers")]
mod box2d;
#[cfg(feature = "peers")]
mod rapier;
#[cfg(feature = "peers")]
pub mod salva;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, ValueEnum};
use indicatif::ProgressIterator;
use serde::{Deserialize, Serialize};
use shingle::scenes::Recipe;
use shingle::{BodyId, BodyRef, Joint, JointId, JointKind, JointRef, Vec2, World};

use crate::builds::Twin;
use crate::timing::{DT, progress};

/// How finely a peer cuts each frame. Its contacts are as stiff as that allows.
#[derive(Clone, Copy)]
pub struct Effort {
    pub steps: usize,
    /// In each step.
    pub substeps: usize,
}

impl Effort {
    pub const USUAL: Self = Self { steps: 1, substeps: 4 };

    /// How many times as short as usual a substep is.
    #[cfg(feature = "peers")]
    pub fn haste(self) -> f32 {
        (self.steps * self.substeps) as f32 / Self::USUAL.substeps as f32
    }
}

/// Where a body is, and how it moves.
#[derive(Clone, Copy)]
pub struct State {
    pub position: Vec2,
    pub angle: f32,
    pub velocity: Vec2,
    pub spin: f32,
}

impl State {
    pub fn to_world(self, point: Vec2) -> Vec2 {
        self.position + Vec2::from_angle(self.angle).rotate(point)
    }
}

/// A joint of one of the two kinds that are raced: a rigid distance joint, or a hinge.
#[derive(Clone, Copy)]
pub struct Link {
    /// Each body, and the anchor in its coordinates.
    pub ends: [(BodyId, Vec2); 2],
    /// Zero for a hinge.
    pub length: f32,
    pub joint: Joint,
}

impl Link {
    pub fn of(joint: JointRef) -> Option<Self> {
        let ((first, second), joint) = (joint.bodies(), joint.joint());
        let [a, b] = joint.anchors.map(|anchor| anchor.point());
        let length = match joint.kind {
            JointKind::Distance => joint.length.filter(|&length| length > 0.0)?,
            JointKind::Revolute if joint.reference_angle == Some(0.0) => 0.0,
            _ => return None,
        };
        Some(Self { ends: [(first, a), (second?, b)], length, joint: *joint })
    }

    /// How far its anchors are from where it should hold them.
    pub fn gap(&self, engine: &dyn Engine) -> f32 {
        let [a, b] = self.ends.map(|(body, anchor)| engine.state(body).to_world(anchor));
        (a.distance(b) - self.length).abs()
    }
}

/// A rigid-body engine with a scene in it, and with sleeping off.
pub trait Engine {
    /// Advances by [`DT`].
    fn advance(&mut self);

    /// The state of one of the scene's bodies.
    fn state(&self, id: BodyId) -> State;

    /// Removes some of the scene's bodies, and copies others that it has gained since, in their order.
    fn replace(&mut self, old: &[BodyId], new: &[BodyRef]) -> Result<()>;

    /// Copies a joint that the scene has gained.
    fn join(&mut self, link: &Link) -> Result<()>;

    fn set_velocity(&mut self, id: BodyId, velocity: Vec2);

    /// Gives a speed to the motor of each hinge, in the order of the scene's joints.
    fn set_motor_speeds(&mut self, speeds: &[(JointId, f32)]);

    /// The distance to the first body on a ray. The direction has unit length.
    fn cast_ray(&self, origin: Vec2, direction: Vec2, length: f32) -> Option<f32>;

    /// How many bodies touch a disc.
    fn count_in_circle(&self, center: Vec2, radius: f32) -> usize;

    /// Takes steps that are not timed.
    fn warm_up(&mut self, label: &str, steps: usize) {
        (0..steps)
            .progress_with(progress(&format!("warming up {label}"), steps))
            .for_each(|_| self.advance());
    }
}

impl Engine for World {
    fn advance(&mut self) {
        self.step(DT).expect("the time step is valid");
    }

    fn state(&self, id: BodyId) -> State {
        let body = self.body(id).expect("the body is still in the scene");
        State {
            position: body.position(),
            angle: body.angle(),
            velocity: body.velocity(),
            spin: body.angular_velocity(),
        }
    }

    fn replace(&mut self, old: &[BodyId], new: &[BodyRef]) -> Result<()> {
        self.remove_all(old.iter().copied())?;
        self.spawn_all(new.iter().map(BodyRef::to_body))?;
        Ok(())
    }

    fn join(&mut self, link: &Link) -> Result<()> {
        Ok(World::join(self, link.ends[0].0, link.ends[1].0, link.joint).map(drop)?)
    }

    fn set_velocity(&mut self, id: BodyId, velocity: Vec2) {
        self.body_mut(id).and_then(|mut body| body.set_velocity(velocity)).expect("the body can move");
    }

    fn set_motor_speeds(&mut self, speeds: &[(JointId, f32)]) {
        for &(id, speed) in speeds {
            let edit = |joint: &mut Joint| joint.motor.iter_mut().for_each(|motor| motor.speed = speed);
            self.edit_joint(id, edit).expect("the joint is in the scene");
        }
    }

    fn cast_ray(&self, origin: Vec2, direction: Vec2, length: f32) -> Option<f32> {
        self.query().cast_ray(origin, direction, length).expect("the ray is valid").map(|hit| hit.distance)
    }

    fn count_in_circle(&self, center: Vec2, radius: f32) -> usize {
        self.query().in_circle(center, radius).expect("the circle is valid").len()
    }
}

/// Shingle alone in a scene, after its warm-up.
pub fn warmed_up(recipe: &Recipe, bodies: usize) -> Result<World> {
    let mut world = recipe.scene(bodies)?.build()?;
    world.warm_up(recipe.name, recipe.warm_up);
    Ok(world)
}

/// The name of a rigid-body engine.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Name {
    Shingle,
    Box2d,
    Rapier,
}

impl Name {
    pub fn title(self) -> &'static str {
        match self {
            Self::Shingle => "Shingle",
            Self::Box2d => "Box2D",
            Self::Rapier => "Rapier",
        }
    }

    /// This engine with a copy of the scene, on as many threads as the current rayon pool has.
    /// Only a peer is told its `effort`.
    #[cfg_attr(not(feature = "peers"), expect(unused_variables))]
    pub fn load(self, scene: &World, effort: Effort) -> Result<Box<dyn Engine>> {
        Ok(match self {
            Self::Shingle => Box::new(scene.clone()),
            #[cfg(feature = "peers")]
            Self::Box2d => Box::new(box2d::Box2d::new(scene, effort)?),
            #[cfg(feature = "peers")]
            Self::Rapier => Box::new(rapier::Rapier::new(scene, effort)?),
            #[cfg(not(feature = "peers"))]
            _ => anyhow::bail!("it needs a build with `--features peers`"),
        })
    }
}

/// Which engines run.
#[derive(Args)]
pub struct Lineup {
    /// Engines, separated by commas
    #[arg(long, value_name = "NAMES", value_delimiter = ',', default_value = BUILT)]
    pub engines: Vec<Name>,
    /// Take Shingle's times from this other build, so that it has no target flags while the peers have theirs
    #[arg(long, value_name = "FILE")]
    pub shingle: Option<PathBuf>,
}

/// The engines of this build.
pub const BUILT: &str = if cfg!(feature = "peers") { "shingle,box2d,rapier" } else { "shingle" };

/// An engine that has a scene, and its name.
pub struct Runner {
    pub name: Name,
    pub engine: Box<dyn Engine>,
    /// Another build that takes the same steps. Those give the same bits, so only its times are needed.
    pub twin: Option<Twin>,
}

impl Runner {
    /// The times that count for the turn that it has just taken: its `own`, or else its twin's.
    pub fn times(&mut self, own: Vec<f64>) -> Result<Vec<f64>> {
        let Some(twin) = &mut self.twin else { return Ok(own) };
        Ok(twin.take_turn()?.into_iter().take(own.len()).collect())
    }
}

impl Lineup {
    /// Gives Shingle the twin that `start` makes, if another build was named.
    pub fn add_twin<'a>(
        &self,
        runners: impl IntoIterator<Item = &'a mut Runner>,
        start: impl FnOnce(&Path) -> Result<Twin>,
    ) -> Result<()> {
        if let Some((runner, program)) =
            runners.into_iter().find(|it| it.name == Name::Shingle).zip(self.shingle.as_ref())
        {
            runner.twin = Some(start(program)?);
        }
        Ok(())
    }

    /// The engines that can run the scene, loaded and warmed up. Each of the others says why not.
    pub fn start(&self, scene: &World, warm_up: usize) -> Vec<Runner> {
        let mut runners = Vec::new();
        for &name in &self.engines {
            match name.load(scene, Effort::USUAL) {
                Ok(mut engine) => {
                    engine.warm_up(name.title(), warm_up);
                    runners.push(Runner { name, engine, twin: None });
                }
                Err(reason) => eprintln!("  {} is left out: {reason}", name.title()),
            }
        }
        runners
    }
}

/// Refuses a scene that a peer's copy would not be true to.
#[cfg(feature = "peers")]
fn check_copyable(scene: &World) -> Result<()> {
    anyhow::ensure!(scene.bodies().all(|body| body.fluid().is_none()), "it has no fluid");
    anyhow::ensure!(scene.mutual_gravity().is_none(), "it has no gravity between bodies");
    anyhow::ensure!(scene.pair_forces().next().is_none(), "it has no pair forces");
    anyhow::ensure!(scene.fields().next().is_none(), "it has no force fields");
    anyhow::ensure!(scene.bodies().all(|body| body.radius() > 0.0), "it has no point masses");
    Ok(())
}

/// Gives a peer the joints of a scene.
#[cfg(feature = "peers")]
fn copy_joints(scene: &World, peer: &mut dyn Engine) -> Result<()> {
    use anyhow::Context;
    let mut links =
        scene.joints().map(|it| Link::of(it).context("only distance joints and hinges are copied"));
    links.try_for_each(|link| peer.join(&link?))
}

/// A hinge's spring, as its frequency and its damping ratio.
#[cfg(feature = "peers")]
fn spring(link: &Link) -> Result<Option<(f32, f32)>> {
    match link.joint.stiffness {
        None => Ok(None),
        Some(shingle::Stiffness::Frequency { frequency, damping_ratio }) => {
            Ok(Some((frequency, damping_ratio)))
        }
        Some(_) => anyhow::bail!("only springs with a frequency are copied"),
    }
}

/// A body's density. That of an obstacle does not count.
#[cfg(feature = "peers")]
fn density(body: BodyRef) -> f32 {
    if body.kind() == shingle::BodyKind::Dynamic { body.mass() / body.shape().area() } else { 1.0 }
}
