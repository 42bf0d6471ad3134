//! The races that are timed from their start, and what happens in them between steps.

use anyhow::Result;
use shingle::scenes::{Recipe, Role, Tag};
use shingle::{BodyId, BodyRef, Vec2, World};

use crate::engines::{Engine, Link, Runner};
use crate::score::{Quality, Samples};
use crate::timing::{DT, TURN, Times, progress, seconds};

/// These have no steady state. Their recipes' warm-up is the length of the run.
const WHOLE_RUNS: [&str; 8] =
    ["hinges", "ragdolls", "pyramids", "junkyard", "tumbler", "washer", "compounds", "chains"];

/// Every so many steps, one in so many collision groups is made anew.
const RENEWAL: (usize, usize) = (8, 200);

/// By this step the groups have fallen clear of where they started.
const FIRST_RENEWAL: usize = 120;

pub fn is_whole_run(recipe: &Recipe) -> bool {
    WHOLE_RUNS.contains(&recipe.name)
}

/// What every engine is told to do. Its world is never stepped, and only hands out the handles.
#[derive(Clone)]
pub struct Script {
    pub scene: World,
    shuttles: Vec<(BodyId, Vec2)>,
    /// The bodies of each collision group, oldest first.
    groups: Vec<Vec<BodyId>>,
    step: usize,
}

impl Script {
    pub fn new(scene: &World) -> Self {
        let is_shuttle = |body: &BodyRef| Tag::from(body.user_data()).role() == Some(Role::Shuttle);
        let shuttles =
            scene.obstacles().filter(is_shuttle).map(|body| (body.id(), body.velocity())).collect();
        let grouped: Vec<BodyRef> = scene.bodies().filter(|body| body.filter().group != 0).collect();
        let groups = grouped.chunk_by(|a, b| a.filter().group == b.filter().group);
        let groups = groups.map(|group| group.iter().map(BodyRef::id).collect()).collect();
        Self { scene: scene.clone(), shuttles, groups, step: 0 }
    }

    /// Takes a step. Returns the seconds that the engine spent on it, and on the changes before it.
    pub fn advance(&mut self, engine: &mut dyn Engine) -> Result<f64> {
        self.step += 1;
        let mut spent = 0.0;
        if self.step >= FIRST_RENEWAL && self.step.is_multiple_of(RENEWAL.0) {
            for _ in 0..self.groups.len().div_ceil(RENEWAL.1) {
                spent += self.renew_oldest(engine)?;
            }
        }
        for &(id, velocity) in &self.shuttles {
            engine.set_velocity(id, Role::shuttle_velocity(velocity, self.step as f64 * f64::from(DT)));
        }
        Ok(spent + seconds(|| engine.advance()))
    }

    /// Removes a group, and makes it again where it started.
    fn renew_oldest(&mut self, engine: &mut dyn Engine) -> Result<f64> {
        let (old, scene) = (self.groups.remove(0), &mut self.scene);
        let bodies = old.iter().map(|&id| Ok(scene.body(id)?.to_body())).collect::<Result<Vec<_>>>()?;
        let joints_of =
            |id: BodyId| scene.joints_of(id).filter_map(|joint| Link::of(scene.joint(joint).ok()?));
        let mut links: Vec<Link> =
            old.iter().flat_map(|&id| joints_of(id).filter(move |it| it.ends[0].0 == id)).collect();
        scene.remove_all(old.iter().copied())?;
        let new = scene.spawn_all(bodies)?;
        for link in &mut links {
            for (id, _) in &mut link.ends {
                *id = old.iter().position(|old| old == id).map_or(*id, |index| new[index]);
            }
            Engine::join(scene, link)?;
        }
        let (bodies, mut renewed) =
            (new.iter().map(|&id| scene.body(id)).collect::<Result<Vec<_>, _>>()?, Ok(()));
        let spent = seconds(|| {
            renewed =
                engine.replace(&old, &bodies).and_then(|()| links.iter().try_for_each(|it| engine.join(it)));
        });
        self.groups.push(new);
        renewed.map(|()| spent)
    }
}

/// The engines take turns at `steps` steps of a scene that began at `start`. Gives each one's times, and its quality.
pub fn run(
    runners: &mut [Runner],
    steps: usize,
    start: &World,
    arena: [Vec2; 2],
) -> Result<Vec<(Times, Quality)>> {
    let mut sides = vec![(Script::new(start), Times::default(), Samples::default()); runners.len()];
    for done in progress("timing", steps.div_ceil(TURN)).wrap_iter((0..steps).step_by(TURN)) {
        for (runner, (script, times, samples)) in runners.iter_mut().zip(&mut sides) {
            let turn = (done..steps).take(TURN).map(|_| script.advance(&mut *runner.engine));
            let own = turn.collect::<Result<Vec<f64>>>()?;
            times.add_turn(runner.times(own)?);
            samples.sample(&*runner.engine, &script.scene);
        }
    }
    let result = |(runner, (script, times, samples)): (&Runner, (Script, Times, Samples))| {
        (times, Quality::of(&*runner.engine, &script.scene, arena, samples))
    };
    Ok(runners.iter().zip(sides).map(result).collect())
}
