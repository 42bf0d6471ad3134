//! Copying a session into a frame.

use shingle::BodyKind;

use super::Session;
use crate::capture::Scales;
use crate::{Frame, Knob, Report};

impl Session {
    /// Overwrites a frame with the world as it is now.
    pub fn capture(&mut self, frame: &mut Frame) {
        frame.pages = self.pages();
        frame.plot = self.log.plot(&self.setup);
        frame.traces = self.tracker.traces(&self.setup, &self.lens, self.selection.things());
        self.selection.highlight(&self.setup, &mut frame.highlights);
        let (setup, world) = (&self.setup, &self.setup.world);
        let scale = setup.knobs[Knob::TimeScale];
        frame.lag = if scale < 1.0 && !self.paused { (1.0 - self.owed) * Self::STEP } else { 0.0 };
        frame.ripples.clone_from(&setup.ripples);
        let scales =
            Scales { view: setup.view, gravity: setup.knobs.usual_gravity(), population: setup.population };
        let totals = self.exposure.capture(world, &self.lens, scales, frame);
        let document = self.document();
        frame.report = Report {
            title: self.title(),
            opened: self.opened,
            showing: self.showing.clone(),
            units: setup.info.units.clone(),
            view: setup.view,
            knobs: setup.knobs,
            paused: self.paused,
            can_undo: self.undo.can_undo(),
            can_redo: self.undo.can_redo(),
            pace: self.tick_length.recip(),
            bodies: world.columns().len(),
            awake: world.columns().awake,
            joints: world.joint_count(),
            time: world.time(),
            kinetic_energy: totals.kinetic_energy,
            potential_energy: totals.potential_energy + totals.spring_energy + totals.pair_energy,
            gravity: world.gravity(),
            stats: world.stats().clone(),
            history: self.history.clone(),
            slung: self.hand.as_ref().and_then(|(hand, _)| hand.slung(world)),
            score: setup.game.as_ref().map(|game| game.score),
            message: self.message.clone(),
            question: self.question(),
            offers: self.offers().to_vec(),
            unsaved: self.has_unsaved_work(),
            is_before_work: self.is_before_work(),
            draft_failure: self.draft_failure(),
            file: document.path().map(Into::into),
            owns_file: self.owns_file(),
            past: self.timeline.past(world.time()),
            recorded: self.recording.as_ref().map(|recording| recording.pictures()),
            driving_keys: setup.driving_keys(),
            followed: setup.info.follow.and_then(|id| Some(world.body(id).ok()?.position())),
            selected: self.selection.things().len(),
            is_fixed: self
                .selection
                .first_body()
                .and_then(|id| world.body(id).ok())
                .is_some_and(|it| it.kind() == BodyKind::Fixed),
        };
    }
}
