//! Changing which contacts count: the pieces of a body, one-way drops, and the contact hook.

use std::sync::Arc;

use glam::Vec2;

use super::{BodyMut, BodyRef, World};
use crate::bodies::{PartName, Stale};
use crate::error::{Error, check};
use crate::math::Aabb;
use crate::narrow::{PendingContact, thickness_of};
use crate::surface::Surface;
use crate::tuning::ONE_WAY_DEPTH;

impl World {
    /// Lets a closure veto or change each contact in which a body or piece is on one of these
    /// [layers](crate::Filter::layers), before it is solved. It replaces an earlier hook, and wakes every body.
    ///
    /// The closure runs in parallel, for each contact in each slice of a step, and also for those that are
    /// about to close. The world stays deterministic if it goes by the contact alone. Sleepers are not asked
    /// about. Balls on those layers cost as much as shapes do, so give the layer to few.
    ///
    /// ```
    /// # use shingle::*;
    /// # let mut world = World::new(Settings::default())?;
    /// const FORCE_FIELD: u32 = 1 << 3;
    /// world.set_contact_hook(FORCE_FIELD, |contact| {
    ///     contact.enabled = contact.relative_velocity.length() > 5.0;
    ///     contact.friction = 0.0;
    /// });
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias("b2World_SetPreSolveCallback", "PhysicsHooks", "modify_solver_contacts", "pre_solve"))]
    pub fn set_contact_hook(
        &mut self,
        layers: u32,
        hook: impl Fn(&mut PendingContact) + Send + Sync + 'static,
    ) {
        // A restored world has the layers and lacks only the closure. It goes on as the original does.
        if self.screen.hook.replace(Arc::new(hook)).is_some() || layers != self.store.hooked_layers {
            self.hook_layers(layers);
        }
    }

    /// Removes the [hook](Self::set_contact_hook), and wakes every body if there was one.
    pub fn remove_contact_hook(&mut self) {
        if self.screen.hook.take().is_some() || self.store.hooked_layers != 0 {
            self.hook_layers(0);
        }
    }

    /// The layers of the [hook](Self::set_contact_hook), or zero.
    pub fn hooked_layers(&self) -> u32 {
        self.store.hooked_layers
    }

    fn hook_layers(&mut self, layers: u32) {
        if std::mem::replace(&mut self.store.hooked_layers, layers) != layers {
            self.zones.forget_pairs();
        }
        self.wake_all();
    }
}

impl BodyRef<'_> {
    /// How a [piece](crate::Shape::compound) differs from the body, if it has a piece of that index.
    pub fn surface(&self, piece: u32) -> Option<Surface> {
        self.shape().surface(piece)
    }

    /// Each of its parts with each one-way part that it touches, or nearly.
    fn on_one_way_parts(&self) -> Vec<[PartName; 2]> {
        let (origin, mut pairs) = (self.center_of_mass(), Vec::new());
        let (query, pose) = (self.world.query().excluding(self.id()), self.table.pose_from(self.row, origin));
        query.parts_near(
            Aabb::around(Vec2::ZERO, (1.0 + ONE_WAY_DEPTH) * self.radius()),
            origin,
            |near, _, part| {
                let touching = (0..self.table.part_count(self.row)).filter(|&index| {
                    let own = self.table.part(self.row, index, pose);
                    near.one_way().is_some()
                        && part.gap_to(&own).distance < ONE_WAY_DEPTH * thickness_of(&own)
                });
                pairs.extend(touching.map(|index| [(self.id(), index as u32), near.name()]));
            },
        );
        pairs
    }
}

impl BodyMut<'_> {
    /// Changes how a [piece](crate::Shape::compound) differs from the body. Making it a sensor or solid, or giving it
    /// another density, changes the mass as [`set_shape`](Self::set_shape) does.
    ///
    /// # Errors
    ///
    /// If the body has no such piece, or a value is out of range.
    pub fn set_surface(&mut self, piece: u32, surface: Surface) -> Result<(), Error> {
        let old = self.get().surface(piece);
        check::that(old.is_some(), "piece", piece as f32, "the index of one of the body's pieces")?;
        let change =
            |index, it: &crate::shape::Piece| if index == piece as usize { surface } else { *it.surface() };
        let shape = self.get().shape().with_surfaces(change);
        match old {
            Some(old) if old == surface => Ok(()),
            Some(old) if (old.sensor, old.density) == (surface.sensor, surface.density) => {
                self.rebuild(self.get().to_body().shape(shape))
            }
            _ => self.set_shape(shape),
        }
    }

    /// Lets it fall through the [one-way](crate::Shape::one_way) pieces that it rests on. Returns whether
    /// there are any.
    pub fn drop_through(&mut self) -> bool {
        let pairs = self.get().on_one_way_parts();
        if !pairs.is_empty() {
            self.wake();
            self.world.store.outdate(self.world.store.place(self.id), Stale::All);
            self.world.screen.drop_through(pairs.iter().copied());
        }
        !pairs.is_empty()
    }
}
