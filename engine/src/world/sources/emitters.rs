//! Adding, changing and running emitters.

use glam::Vec2;

use crate::bodies::{Body, BodyId};
use crate::error::Error;
use crate::index::within;
use crate::math::{Aabb, Tree, rotation};
use crate::sources::{Emitter, EmitterId};
use crate::stats::Shortfall;
use crate::world::World;

impl World {
    /// Adds an emitter.
    ///
    /// # Errors
    ///
    /// If its region or its template is invalid, or a value is out of range.
    pub fn add_emitter(&mut self, emitter: Emitter) -> Result<EmitterId, Error> {
        emitter.validate()?;
        Ok(EmitterId(self.sources.emitters.insert(emitter)))
    }

    /// Removes an emitter. The bodies that it emitted stay.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn remove_emitter(&mut self, id: EmitterId) -> Result<(), Error> {
        self.sources.emitters.remove(id.0).map(drop).ok_or(Error::StaleHandle("emitter"))
    }

    /// An emitter, to read.
    ///
    /// # Errors
    ///
    /// If the handle is stale.
    pub fn emitter(&self, id: EmitterId) -> Result<&Emitter, Error> {
        self.sources.emitters.get(id.0).ok_or(Error::StaleHandle("emitter"))
    }

    /// Changes an emitter, as in `|emitter| emitter.rate = 0.0`.
    ///
    /// # Errors
    ///
    /// If the handle is stale, or [`add_emitter`](Self::add_emitter) would refuse the result.
    pub fn edit_emitter(&mut self, id: EmitterId, edit: impl FnOnce(&mut Emitter)) -> Result<(), Error> {
        let emitter = self.sources.emitters.get_mut(id.0).ok_or(Error::StaleHandle("emitter"))?;
        let mut edited = emitter.clone();
        edit(&mut edited);
        edited.validate().map(|()| *emitter = edited)
    }

    /// Every emitter, in the order of handles.
    pub fn emitters(&self) -> impl Iterator<Item = (EmitterId, &Emitter)> {
        self.sources.emitters.iter().map(|(handle, emitter)| (EmitterId(handle), emitter))
    }

    pub(super) fn run_emitter(&mut self, emitter: &mut Emitter, dt: f32, emitted: &mut Vec<BodyId>) {
        self.stats.shortfall = Shortfall::worse(self.stats.shortfall, emitter.shortfall(dt));
        let Some((due, mut tries)) = emitter.tick(dt) else { return };
        let wrap = self.settings.wrap();
        tries.iter_mut().for_each(|body| body.position = wrap.point_inside(body.position));
        let (before, chosen) = (emitted.len(), choose_free(self, &tries, due));
        // Only a full world, or a number that has overflowed, refuses a copy.
        emitted.extend(chosen.into_iter().filter_map(|index| self.spawn(tries[index].clone()).ok()));
        emitter.count_emitted(emitted.len() - before);
    }
}

/// Up to `wanted` of the bodies whose bounding discs are clear of the world and of each other.
/// One search of the world serves them all.
fn choose_free(world: &World, bodies: &[Body], wanted: usize) -> Vec<usize> {
    let discs: Vec<(Vec2, f32)> = bodies.iter().map(bounding_disc).collect();
    let (mut tree, mut is_free) = (Tree::default(), vec![true; bodies.len()]);
    tree.rebuild(discs.iter().map(|&(center, radius)| Aabb::around(center, radius)));
    world.in_the_way_of(&bodies[0]).search_over(tree.bounds(), |found, shift| {
        for index in tree.overlapping(Aabb::around(found.center - shift, found.radius)) {
            let (center, radius) = discs[index];
            is_free[index] = is_free[index] && !found.touches_disc(&world.store, center + shift, radius);
        }
    });
    let Body { filter, traits, .. } = bodies[0];
    let collide = filter.meets(filter) && !traits.sensor && discs[0].1 > 0.0;
    let (wrap, mut chosen) = (world.settings.wrap(), Vec::new());
    for (index, &(center, radius)) in discs.iter().enumerate() {
        if chosen.len() < wanted && is_free[index] {
            chosen.push(index);
            for center in wrap.images().map(|shift| center + shift).take_while(|_| collide) {
                for other in tree.overlapping(Aabb::around(center, radius)) {
                    is_free[other] &= !within(discs[other].0 - center, discs[other].1 + radius);
                }
            }
        }
    }
    chosen
}

fn bounding_disc(body: &Body) -> (Vec2, f32) {
    match body.shape.geometry() {
        Some(solid) => (body.position + rotation(body.angle).rotate(solid.centroid), solid.reach),
        None => (body.position, body.shape.as_ball().unwrap_or(0.0)),
    }
}
