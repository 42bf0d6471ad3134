//! Moving the origin, so that an endless world keeps its precision where the player is.

use glam::Vec2;

use super::World;
use crate::broad::Obstacles;
use crate::error::{Error, check};
use crate::joints::{Anchor, Attached, JointKind};
use crate::settings::Settings;

impl World {
    /// Makes a point the new origin, by taking it off every position: those of bodies, targets, pinned
    /// joints, fields, emitters, sinks, the bounds and the last step's events. Nothing wakes, and contacts
    /// keep their loads. It costs about as much as a step or two.
    ///
    /// Positions are `f32`, so do this whenever the action is some thousands of body sizes away. Closures
    /// keep whatever positions they hold.
    ///
    /// # Errors
    ///
    /// If a position would not be finite, or the bounds would round to nothing.
    #[doc(alias("ShiftOrigin", "floating_origin", "rebase"))]
    pub fn shift_origin(&mut self, new_origin: impl Into<Vec2>) -> Result<(), Error> {
        let by = -new_origin.into();
        check::vector("origin", -by)?;
        let settings = Settings { bounds: self.bounds().map(|bounds| bounds.moved(by)), ..self.settings };
        settings.validate()?;
        self.pair_forces.check_seams(settings.wrap())?;
        let mut outcome = Ok(());
        self.each_position(|at| outcome = outcome.clone().and(check::vector("a shifted position", *at + by)));
        outcome?;

        self.each_position(|at| *at += by);
        (self.settings, self.origin) = (settings, self.origin - by.as_dvec2());
        self.events.hits.all.iter_mut().for_each(|hit| hit.point += by);
        self.events.broken.iter_mut().for_each(|joint| joint.point += by);
        self.sleep.shift(by, &self.store);
        self.obstacles = Obstacles::new(&self.store.obstacles, self.obstacles.recent.clone());
        self.zones.forget_pairs();
        self.pair_forces.forget_lists();
        self.index = Default::default();
        Ok(())
    }

    /// Where the origin is, in the coordinates that the world began with: the sum of its
    /// [shifts](Self::shift_origin).
    pub fn origin(&self) -> [f64; 2] {
        self.origin.into()
    }

    /// Visits each position that is part of the state.
    fn each_position(&mut self, mut visit: impl FnMut(&mut Vec2)) {
        for table in [&mut self.store.dynamic, &mut self.store.obstacles, &mut self.store.aside] {
            for row in 0..table.len() {
                let mut position = table.position(row);
                visit(&mut position);
                table.set_position(row, position);
            }
        }
        self.targets.values_mut().for_each(|(position, _)| visit(position));
        for (_, attached) in self.joints.arena.iter_mut().filter(|(_, attached)| attached.second.is_none()) {
            let (Anchor::Local(point) | Anchor::World(point)) = &mut attached.joint.anchors[1];
            visit(point);
        }
        for (_, Attached { joint, .. }) in
            self.joints.arena.iter_mut().filter(|it| it.1.joint.kind == JointKind::Pulley)
        {
            [&mut joint.first_pulley, &mut joint.second_pulley].into_iter().for_each(&mut visit);
        }
        self.forces.fields.iter_mut().for_each(|(_, field)| visit(&mut field.position));
        self.sources.emitters.iter_mut().for_each(|(_, emitter)| visit(&mut emitter.region.position));
        self.sources.sinks.iter_mut().for_each(|(_, sink)| visit(&mut sink.region.position));
    }
}
