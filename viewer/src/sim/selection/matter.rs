//! What the menu does to the selected bodies.

use anyhow::Result;
use shingle::{BodyKind, BodyMut};

use super::Thing;
use crate::Substance;
use crate::sim::Session;
use crate::sim::inspect::recolour;

impl Session {
    pub(in crate::sim) fn make_of(&mut self, substance: Substance) -> Result<()> {
        self.edit_solids(|mut body| {
            let area = body.get().shape().area();
            body.set_material(
                body.get().material().friction(substance.friction).restitution(substance.restitution),
            )?;
            recolour(&mut body, substance.colour);
            Ok(if area > 0.0 { body.set_mass(substance.density * area) } else { Ok(()) }?)
        })
    }

    pub(in crate::sim) fn fix(&mut self, is_fixed: bool) -> Result<()> {
        self.edit_solids(|mut body| {
            Ok(body.set_kind(if is_fixed { BodyKind::Fixed } else { BodyKind::Dynamic })?)
        })
    }

    fn edit_solids(&mut self, edit: impl Fn(BodyMut) -> Result<()>) -> Result<()> {
        let is_solid = |id: &_| self.setup.world.body(*id).is_ok_and(|it| it.fluid().is_none());
        let solids: Vec<_> =
            self.selection.things().iter().filter_map(Thing::body).filter(is_solid).collect();
        if solids.is_empty() {
            return Ok(());
        }
        self.edit(None, |session| {
            solids.into_iter().try_for_each(|id| edit(session.setup.world.body_mut(id)?))
        })
    }
}
