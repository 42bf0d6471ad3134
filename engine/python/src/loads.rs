//! Forces and impulses on many bodies at once.

use pyo3::prelude::*;
use rayon::prelude::*;
use shingle::{BodyId, World};

use crate::arrays;
use crate::bulk::{Edit, TASK};
use crate::error::{Failure, Outcome, at_index};

/// Writing whole columns costs about as much as pushing this share of the bodies one by one.
const COLUMNS_FROM: f32 = 0.1;

/// No push may give more than this, or sums of them could overflow after the first bodies have been pushed.
const LARGEST: f32 = 1e30;

/// What pushes a body.
#[derive(Clone, Copy)]
pub enum Push {
    Force,
    Torque,
    Impulse,
    AngularImpulse,
}

impl Push {
    /// Its name, and how many numbers it has.
    const fn form(self) -> (&'static str, usize) {
        match self {
            Self::Force => ("force", 2),
            Self::Torque => ("torque", 1),
            Self::Impulse => ("impulse", 2),
            Self::AngularImpulse => ("angular impulse", 1),
        }
    }
}

/// A push for each body.
pub struct Loads {
    push: Push,
    numbers: Vec<f32>,
}

impl Loads {
    /// One value for all, or an array that spreads to this shape.
    pub fn new(push: Push, values: &Bound<PyAny>, shape: &[usize]) -> Outcome<Self> {
        let (name, width) = push.form();
        let numbers = if width == 2 { arrays::coordinates } else { arrays::floats }(name, values, shape)?;
        Ok(Self { push, numbers })
    }

    fn add_to_columns(&self, world: &mut World, ids: &[u64], numbers: &[f32]) -> Outcome {
        let row = |&id| world.body(BodyId::from_bits(id)).ok().and_then(|body| body.row());
        // A body that has no row takes no force, and no row has the highest number.
        let rows: Vec<u32> =
            ids.par_iter().with_min_len(TASK).map(|id| row(id).map_or(u32::MAX, |row| row as u32)).collect();
        let add = |column: &mut [f32], row: u32, number: f32| {
            if let Some(sum) = column.get_mut(row as usize) {
                *sum += number;
            }
        };
        Ok(world.apply_forces(|columns| match self.push {
            Push::Force => rows.iter().zip(numbers.chunks_exact(2)).for_each(|(&row, force)| {
                add(columns.force_x, row, force[0]);
                add(columns.force_y, row, force[1]);
            }),
            _ => rows.iter().zip(numbers).for_each(|(&row, &torque)| add(columns.torque, row, torque)),
        })?)
    }
}

impl Edit for Loads {
    fn check(&self, world: &World, ids: &[u64], first: usize) -> Outcome {
        let (name, width) = self.push.form();
        let numbers = &self.numbers[width * first..][..width * ids.len()];
        let fits = |number: &f32| number.abs() <= LARGEST;
        // The fold has no early exit, so it runs in SIMD lanes.
        if !numbers.iter().fold(true, |all, number| all & fits(number)) {
            let bad = numbers.iter().take_while(|number| fits(number)).count();
            let fault = format!("{name} must be finite and at most {LARGEST:e}, but is {:?}", numbers[bad]);
            return Err(at_index(bad / width)(Failure::value(fault)));
        }
        let is_force = matches!(self.push, Push::Force | Push::Torque);
        for (index, id) in ids.iter().map(|&id| BodyId::from_bits(id)).enumerate() {
            if is_force && world.contains(id) {
                continue;
            }
            let body = world.body(id).map_err(at_index(index))?;
            let inertia = if width == 2 { body.mass() } else { body.inertia() };
            let pushes = &numbers[width * index..][..width];
            if inertia > 0.0 && pushes.iter().any(|push| push.abs() / inertia > LARGEST) {
                return Err(at_index(index)(Failure::value(format!(
                    "the {name} is too large for that body"
                ))));
            }
        }
        Ok(())
    }

    fn apply(&self, world: &mut World, ids: &[u64], first: usize) -> Outcome {
        let width = self.push.form().1;
        let numbers = &self.numbers[width * first..][..width * ids.len()];
        let are_many = ids.len() as f32 > COLUMNS_FROM * world.columns().len() as f32;
        if are_many && matches!(self.push, Push::Force | Push::Torque) {
            return self.add_to_columns(world, ids, numbers);
        }
        // As in the columns, a push of zero wakes nothing.
        let pushes =
            ids.iter().zip(numbers.chunks_exact(width)).filter(|(_, it)| it.iter().any(|&it| it != 0.0));
        for (&id, it) in pushes {
            let mut body = world.body_mut(BodyId::from_bits(id))?;
            match self.push {
                Push::Force => body.apply_force([it[0], it[1]]),
                Push::Torque => body.apply_torque(it[0]),
                Push::Impulse => body.apply_impulse([it[0], it[1]]),
                Push::AngularImpulse => body.apply_angular_impulse(it[0]),
            }?;
        }
        Ok(())
    }
}
