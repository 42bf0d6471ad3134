//! The inspector's side of the session: every property of what is selected, to read and to change.

mod body;
mod declared;
mod field;
mod joint;
mod shape;
mod sheet;
mod sources;

use anyhow::{Result, ensure};
use shingle::BodyId;

pub(super) use body::recolour;
pub(super) use sources::template_velocity;

use super::Session;
use super::names::name_of;
use super::selection::{Motion, Thing, joints_on};
use super::undo::Streak;
use crate::Edit;
use crate::sheet::{Page, Sort};
use sheet::Sheet;

/// Up to this many selected things bring a page for their joints.
const FEW: usize = 500;

impl Session {
    /// What the page of a sort is about.
    fn subjects(&self, sort: Sort) -> Vec<Thing> {
        let things = self.selection.things();
        let selected: Vec<_> = things.iter().copied().filter(|thing| thing.sort() == sort).collect();
        match sort {
            Sort::Joint if selected.is_empty() && things.len() <= FEW => {
                joints_on(&self.setup.world, things).into_iter().map(Thing::Joint).collect()
            }
            _ => selected,
        }
    }

    pub(super) fn pages(&mut self) -> Vec<Page> {
        let page = |sort| {
            let (subjects, mut sheet) = (self.subjects(sort), Sheet::new(None));
            self.walk(&mut sheet, *subjects.first()?, true).ok()?;
            Some(Page { sort, count: subjects.len(), sections: sheet.finish().ok()? })
        };
        Sort::ALL.into_iter().filter_map(page).collect()
    }

    pub(super) fn edit_property(&mut self, edit: &Edit) -> Result<()> {
        self.selection.refresh(&self.setup.world);
        let subjects = self.subjects(edit.property.sort);
        if subjects.is_empty() {
            return Ok(());
        }
        // A look at every body is too dear for each move of any other drag.
        self.setup.surfaces.is_outdated |= ["Surface", "Forces"].contains(&&*edit.property.section);
        self.edit(Some(Streak::Edit(edit.gesture)), |session| {
            let mut sheet = Sheet::new(Some(edit));
            for (place, thing) in subjects.into_iter().enumerate() {
                session.walk(&mut sheet, thing, place == 0)?;
            }
            sheet.finish().map(drop)
        })
    }

    fn walk(&mut self, sheet: &mut Sheet, thing: Thing, is_first: bool) -> Result<()> {
        match thing {
            Thing::Body(id) => {
                is_first.then(|| self.walk_leader(sheet, id)).transpose()?;
                body::walk(sheet, self.setup.world.body_mut(id)?, self.setup.knobs.usual_radius())
            }
            Thing::Joint(id) => joint::walk(sheet, &mut self.setup, id, self.paused),
            Thing::Field(id) => field::walk(sheet, &mut self.setup, id),
            Thing::Emitter(id) => sources::walk_emitter(sheet, &mut self.setup, id),
            Thing::Sink(id) => sources::walk_sink(sheet, &mut self.setup, id),
        }
    }

    /// The rows that are the first body's alone. When it is moved, the rest of the selection keeps its place by it.
    fn walk_leader(&mut self, sheet: &mut Sheet, id: BodyId) -> Result<()> {
        let (world, info) = (&mut self.setup.world, &mut self.setup.info);
        sheet.section("Body", true);
        let mut name = name_of(info, id).unwrap_or_default();
        if sheet.text("Name", &mut name) {
            let is_taken = info.names.get(&name).is_some_and(|&other| other != id && world.contains(other));
            ensure!(!is_taken, "Another body is called `{name}`");
            ensure!(
                name.is_empty() || shingle::SceneInfo::is_name(&name),
                "A name cannot hold a `[`, or be `walls`"
            );
            info.names.retain(|_, named| *named != id);
            info.names.extend((!name.is_empty()).then_some((name, id)));
        }
        let mut is_followed = info.follow == Some(id);
        if sheet.flag("Camera follows", &mut is_followed) {
            info.follow = is_followed.then_some(id);
        }

        sheet.section("Motion", true);
        let (pivot, before) = world.body(id).map(|body| (body.position(), body.angle()))?;
        let (mut position, mut angle) = (pivot, before);
        if sheet.point("Position", &mut position) | sheet.angle("Angle", &mut angle) {
            self.selection
                .lift(world)
                .put(Motion { pivot, angle: angle - before, offset: position - pivot }, world)?;
        }
        Ok(())
    }
}
