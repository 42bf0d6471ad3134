//! Reading and writing whole columns.

use glam::Vec2;

use super::World;
use crate::bodies::{
    Applied, BodyId, Columns, ColumnsMut, ForceColumns, Home, Place, Stale, Table, check_mass,
};
use crate::error::{Error, check};

impl World {
    /// The dynamic bodies' columns, with no copy.
    pub fn columns(&self) -> Columns<'_> {
        Columns::of(&self.store.dynamic, 0..self.store.dynamic.len(), self.store.awake)
    }

    /// Lends the dynamic bodies' columns to `edit`.
    ///
    /// Afterwards, sleepers that were moved wake, and bodies that were given a number that is not
    /// finite are [set aside](Self::bodies_set_aside). Locks and caps on speed still hold.
    pub fn edit_columns<Output>(&mut self, edit: impl FnOnce(ColumnsMut) -> Output) -> Output {
        let before: Vec<_> = self.resting_rows().map(|row| (row, self.store.dynamic.state(row))).collect();
        let bodies = &mut self.store.dynamic;
        let output = edit(ColumnsMut {
            id: &bodies.id,
            x: &mut bodies.x,
            y: &mut bodies.y,
            angle: &mut bodies.angle,
            velocity_x: &mut bodies.velocity_x,
            velocity_y: &mut bodies.velocity_y,
            angular_velocity: &mut bodies.spin,
            radius: &bodies.radius,
            inverse_mass: &bodies.inverse_mass,
            user_data: &mut bodies.user_data,
        });
        if self.store.has_restraints || bodies.traits.values().iter().any(|traits| traits.lock_rotation) {
            (0..bodies.len()).for_each(|row| bodies.restrain(row));
        }
        let moved = before
            .into_iter()
            .filter(|&(row, before)| bodies.state(row) != before)
            .map(|(row, _)| bodies.id[row]);
        let moved: Vec<BodyId> = moved.collect();
        let broken: Vec<BodyId> =
            (0..bodies.len()).filter(|&row| !bodies.is_finite(row)).map(|row| bodies.id[row]).collect();
        moved.into_iter().for_each(|id| self.disturb(id));
        broken.into_iter().for_each(|id| self.put_aside(id));
        self.index.invalidate();
        output
    }

    /// Adds a force and a torque to each dynamic body, for the next step. Sleepers that get any wake.
    ///
    /// ```
    /// # use shingle::*;
    /// # let mut world = World::new(Settings::default())?;
    /// // A spring from every body to the line x = 0.
    /// world.apply_forces(|forces| {
    ///     forces.force_x.iter_mut().zip(forces.bodies.x).for_each(|(force, x)| *force = -5.0 * x);
    /// })?;
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a number is not finite. No force is then added.
    pub fn apply_forces<Output>(
        &mut self,
        write: impl FnOnce(ForceColumns) -> Output,
    ) -> Result<Output, Error> {
        self.with_scratch(3, |world, scratch| {
            let (force_x, rest) = scratch.split_at_mut(world.store.dynamic.len());
            let (force_y, torque) = rest.split_at_mut(force_x.len());
            let output = write(ForceColumns { bodies: world.columns(), force_x, force_y, torque });
            world.add_loads(force_x, force_y, torque).map(|()| output)
        })
    }

    fn add_loads(&mut self, force_x: &[f32], force_y: &[f32], torque: &[f32]) -> Result<(), Error> {
        let load = |row: usize| Applied { force: Vec2::new(force_x[row], force_y[row]), torque: torque[row] };
        let sum = |row: usize, Applied { force, torque }| Applied {
            force: force + load(row).force,
            torque: torque + load(row).torque,
        };
        let bodies = &self.store.dynamic;
        let sums = || (0..bodies.len()).map(|row| sum(row, bodies.applied[row]));
        let is_finite = |it: &Applied| it.force.is_finite() & it.torque.is_finite();
        if let Some(bad) = sums().find(|it| !is_finite(it)) {
            check::vector("force", bad.force).and(check::finite("torque", bad.torque))?;
        }
        let pushed = self.resting_rows().filter(|&row| load(row) != Applied::default());
        let pushed: Vec<BodyId> = pushed.map(|row| bodies.id[row]).collect();
        if (0..bodies.len()).any(|row| load(row) != Applied::default()) {
            let loads = self.store.dynamic.applied.spread().iter_mut().enumerate();
            loads.for_each(|(row, applied)| *applied = sum(row, *applied));
        }
        pushed.into_iter().for_each(|id| self.disturb(id));
        Ok(())
    }

    /// Lends the radii of the dynamic bodies to `edit`, beside their other columns. Each ball whose radius
    /// it changes keeps its density, and wakes.
    ///
    /// # Errors
    ///
    /// If a radius, or the mass that follows from it, is out of range, or that of a body changed that is no
    /// plain ball. No radius is then changed.
    pub fn edit_radii<Output>(
        &mut self,
        edit: impl FnOnce(Columns, &mut [f32]) -> Output,
    ) -> Result<Output, Error> {
        self.with_scratch(1, |world, radii| {
            radii.copy_from_slice(&world.store.dynamic.radius);
            let output = edit(world.columns(), radii);
            world.set_radii(radii).map(|()| output)
        })
    }

    fn set_radii(&mut self, radii: &[f32]) -> Result<(), Error> {
        let bodies = &self.store.dynamic;
        let is_changed = |bodies: &Table, row: usize| radii[row] != bodies.radius[row];
        (0..bodies.len())
            .filter(|&row| is_changed(bodies, row))
            .try_for_each(|row| resized(bodies, row, radii[row]).map(drop))?;
        let woken: Vec<BodyId> =
            self.resting_rows().filter(|&row| is_changed(bodies, row)).map(|row| bodies.id[row]).collect();
        for (row, &radius) in radii.iter().enumerate() {
            let bodies = &mut self.store.dynamic;
            if is_changed(bodies, row) {
                [bodies.inverse_mass[row], bodies.inverse_inertia[row]] = resized(bodies, row, radius)?;
                bodies.radius[row] = radius;
                self.index.note_change(bodies.id[row]);
                self.joints.note_mass_of(self.store.dynamic.id[row], &self.store);
                self.store.outdate(Place { home: Home::Dynamic, row }, Stale::All);
            }
        }
        woken.into_iter().for_each(|id| self.disturb(id));
        Ok(())
    }

    /// The handles of the dynamic bodies, and their user data to write to. It wakes nothing.
    pub fn user_data_mut(&mut self) -> (&[BodyId], &mut [u64]) {
        (&self.store.dynamic.id, &mut self.store.dynamic.user_data)
    }

    /// The rows whose change must wake something: the sleepers, and the bodies that touch them.
    fn resting_rows(&self) -> impl Iterator<Item = usize> {
        let rim = self.sleep.rim.holds(&self.store).map(|hold| hold.row as usize);
        rim.chain(self.store.awake..self.store.dynamic.len())
    }

    /// Lends so many columns of zeros.
    fn with_scratch<Output>(
        &mut self,
        columns: usize,
        work: impl FnOnce(&mut Self, &mut [f32]) -> Output,
    ) -> Output {
        let mut scratch = std::mem::take(&mut self.scratch);
        scratch.resize(columns * self.store.dynamic.len(), 0.0);
        let output = work(self, &mut scratch);
        scratch.clear();
        self.scratch = scratch;
        output
    }
}

/// The inverse mass and inertia of a ball that takes another radius.
#[inline]
fn resized(bodies: &Table, row: usize, radius: f32) -> Result<[f32; 2], Error> {
    if bodies.is_shaped(row) || bodies.radius[row] == 0.0 {
        return Err(Error::Unsupported("only the radius of a plain ball can be edited"));
    }
    check::size("radius", radius)?;
    let ratio = bodies.radius[row] / radius;
    let shrink = ratio * ratio;
    let [mass, inertia] = [bodies.inverse_mass[row] * shrink, bodies.inverse_inertia[row] * shrink * shrink];
    check_mass("mass", 1.0 / mass)?;
    if bodies.inverse_inertia[row] > 0.0 {
        check_mass("inertia", 1.0 / inertia)?;
    }
    Ok([mass, inertia])
}
