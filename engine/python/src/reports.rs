//! What a world can tell of its last step, as the classes of `_tables.py`.

use numpy::Element;
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;
use shingle::{BodyId, Contact, Drawing, Events, SensorEvent, Stage, Vec2};

use crate::arrays::{array, pair, vector_array};
use crate::error::{Object, Outcome};
use crate::handles::{Bodies, Joints};
use crate::world::World;

/// An instance of one of the package's dataclasses.
macro_rules! record {
    ($py:expr, $Class:ident { $($name:ident: $value:expr),* $(,)? }) => {{
        let fields = pyo3::types::PyDict::new($py);
        $(fields.set_item(stringify!($name), $value)?;)*
        let class = $py.import("shingle")?.getattr(stringify!($Class))?;
        class.call((), Some(&fields)).map_err($crate::error::Failure::from)
    }};
}
pub(crate) use record;

/// Rows of the engine's, to be turned into columns.
struct Rows<'a, 'py, Row>(&'a Bound<'py, World>, &'a [Row]);

impl<'py, Row> Rows<'_, 'py, Row> {
    fn numbers<T: Element>(&self, read: impl Fn(&Row) -> T) -> Object<'py> {
        array(self.0.py(), self.1.iter().map(read).collect(), &[self.1.len()])
    }

    fn pairs<T: Element>(&self, read: impl Fn(&Row) -> [T; 2]) -> Object<'py> {
        array(self.0.py(), self.1.iter().flat_map(read).collect(), &[self.1.len(), 2])
    }

    fn vectors(&self, read: impl Fn(&Row) -> Vec2) -> Object<'py> {
        vector_array(self.0.py(), self.1.iter().map(read), &[self.1.len()])
    }

    fn bodies(&self, read: impl Fn(&Row) -> BodyId) -> Outcome<Bound<'py, Bodies>> {
        Bodies::of(self.0, self.1.iter().map(read))
    }
}

/// A table of contacts.
pub fn contacts<'py>(world: &Bound<'py, World>, contacts: &[Contact]) -> Object<'py> {
    let rows = Rows(world, contacts);
    record!(
        world.py(),
        Contacts {
            first: rows.bodies(|it| it.bodies[0])?,
            second: rows.bodies(|it| it.bodies[1])?,
            pieces: rows.pairs(|it| it.pieces)?,
            point: rows.vectors(|it| it.point)?,
            normal: rows.vectors(|it| it.normal)?,
            normal_force: rows.numbers(|it| it.normal_force)?,
            friction_force: rows.numbers(|it| it.friction_force)?,
            force: rows.vectors(Contact::force)?,
            overlap: rows.numbers(|it| it.overlap)?,
        }
    )
}

/// The events of the steps of one call.
struct Log<'a, 'py>(&'a Bound<'py, World>, Vec<(u64, Events)>);

impl<'py> Log<'_, 'py> {
    /// All those of one kind, each with its step.
    fn all<T>(&self, kind: impl Fn(&Events) -> &[T]) -> Vec<(u64, &T)> {
        self.1.iter().flat_map(|(step, events)| kind(events).iter().map(|event| (*step, event))).collect()
    }

    fn touches(&self, kind: impl Fn(&Events) -> &[[BodyId; 2]]) -> Object<'py> {
        let all = self.all(kind);
        let rows = Rows(self.0, &all);
        record!(
            self.0.py(),
            ContactEvents {
                step: rows.numbers(|it| it.0)?,
                first: rows.bodies(|it| it.1[0])?,
                second: rows.bodies(|it| it.1[1])?,
            }
        )
    }

    fn hits(&self) -> Object<'py> {
        let all = self.all(Events::hits);
        let rows = Rows(self.0, &all);
        record!(
            self.0.py(),
            Hits {
                step: rows.numbers(|it| it.0)?,
                first: rows.bodies(|it| it.1.bodies[0])?,
                second: rows.bodies(|it| it.1.bodies[1])?,
                pieces: rows.pairs(|it| it.1.pieces)?,
                user_data: rows.pairs(|it| it.1.user_data)?,
                point: rows.vectors(|it| it.1.point)?,
                normal: rows.vectors(|it| it.1.normal)?,
                speed: rows.numbers(|it| it.1.speed)?,
                impulse: rows.numbers(|it| it.1.impulse)?,
            }
        )
    }

    fn broken_joints(&self) -> Object<'py> {
        let all = self.all(Events::broken_joints);
        let rows = Rows(self.0, &all);
        record!(
            self.0.py(),
            BrokenJoints {
                step: rows.numbers(|it| it.0)?,
                joint: Joints::of(self.0, all.iter().map(|it| it.1.joint))?,
                first: rows.bodies(|it| it.1.bodies.0)?,
                point: rows.vectors(|it| it.1.point)?,
                force: rows.vectors(|it| it.1.force)?,
                torque: rows.numbers(|it| it.1.torque)?,
            }
        )
    }

    fn crossings(&self, kind: impl Fn(&Events) -> &[SensorEvent]) -> Object<'py> {
        let all = self.all(kind);
        let rows = Rows(self.0, &all);
        record!(
            self.0.py(),
            SensorEvents {
                step: rows.numbers(|it| it.0)?,
                sensor: rows.bodies(|it| it.1.sensor)?,
                piece: rows.numbers(|it| it.1.piece.map_or(-1, i64::from))?,
                body: rows.bodies(|it| it.1.body)?,
                user_data: rows.pairs(|it| [it.1.sensor_data, it.1.body_data])?,
            }
        )
    }

    fn comings(&self, kind: impl Fn(&Events) -> &[BodyId]) -> Object<'py> {
        let all = self.all(kind);
        let rows = Rows(self.0, &all);
        record!(self.0.py(), BodyEvents { step: rows.numbers(|it| it.0)?, body: rows.bodies(|it| *it.1)? })
    }
}

/// The rows of the engine's columns, in the order of `dynamic_bodies`, with their handles.
fn rows_by_id(world: &shingle::World) -> Vec<(BodyId, usize)> {
    let mut rows: Vec<_> = world.columns().id.iter().copied().zip(0..).collect();
    rows.sort_unstable_by_key(|(id, _)| id.to_bits());
    rows
}

#[pymethods]
impl World {
    /// The contacts of the last step, and those of sleepers.
    #[pyo3(name = "contacts")]
    fn all_contacts<'py>(this: &Bound<'py, Self>) -> Object<'py> {
        contacts(
            this,
            &this.get().work(this.py(), 0, |state| Ok(state.world.contacts().collect::<Vec<_>>()))?,
        )
    }

    /// What happened in all the steps of the last call of `step`.
    fn events<'py>(this: &Bound<'py, Self>) -> Object<'py> {
        let log = Log(this, this.get().with_state(this.py(), |state| Ok(state.log.with_last(&state.world)))?);
        record!(
            this.py(),
            Events {
                contacts_began: log.touches(Events::contacts_began)?,
                contacts_ended: log.touches(Events::contacts_ended)?,
                hits: log.hits()?,
                broken_joints: log.broken_joints()?,
                sensor_entered: log.crossings(Events::sensor_entered)?,
                sensor_left: log.crossings(Events::sensor_left)?,
                sensor_spent: log.crossings(Events::sensor_spent)?,
                emitted: log.comings(Events::emitted)?,
                removed: log.comings(Events::removed)?,
            }
        )
    }

    /// The stress in each of the `dynamic_bodies`, and its count of contacts.
    fn stresses<'py>(this: &Bound<'py, Self>) -> Object<'py> {
        let (order, stresses) =
            this.get().work(this.py(), 0, |it| Ok((rows_by_id(&it.world), it.world.stresses())))?;
        let rows = Rows(this, &order);
        record!(
            this.py(),
            Stresses {
                body: rows.bodies(|it| it.0)?,
                xx: rows.numbers(|it| stresses.xx[it.1])?,
                yy: rows.numbers(|it| stresses.yy[it.1])?,
                xy: rows.numbers(|it| stresses.xy[it.1])?,
                pressure: rows.numbers(|it| stresses.pressure(it.1))?,
                contacts: rows.numbers(|it| stresses.contacts[it.1])?,
            }
        )
    }

    /// For each of the `dynamic_bodies`, the others whose centres are within a radius of its own.
    fn neighbours<'py>(this: &Bound<'py, Self>, radius: f32) -> Object<'py> {
        let (order, counts, velocities) = this.get().work(this.py(), 0, |state| {
            let near = state.world.neighbours(radius)?;
            Ok((rows_by_id(&state.world), near.counts(), near.mean_velocities()))
        })?;
        let rows = Rows(this, &order);
        record!(
            this.py(),
            Neighbours {
                body: rows.bodies(|it| it.0)?,
                count: rows.numbers(|it| counts[it.1])?,
                mean_velocity: rows.vectors(|it| velocities[it.1])?,
            }
        )
    }

    /// The outlines of the bodies as lines and discs, for drawing them yourself. It can add `joints` and
    /// `contacts`, and leave out what is not between the two corners of a `view`.
    #[pyo3(signature = (*, joints=false, contacts=false, view=None))]
    fn outlines<'py>(
        this: &Bound<'py, Self>,
        joints: bool,
        contacts: bool,
        view: Option<[[f32; 2]; 2]>,
    ) -> Object<'py> {
        let mut drawing = Drawing::default();
        (drawing.joints, drawing.contacts, drawing.view) =
            (joints, contacts, view.map(|it| it.map(Vec2::from)));
        this.get().work(this.py(), 0, |state| {
            state.world.draw(&mut drawing);
            Ok(())
        })?;
        let (lines, discs) = (Rows(this, &drawing.lines), Rows(this, &drawing.discs));
        record!(
            this.py(),
            Outlines {
                lines: vector_array(this.py(), lines.1.iter().flat_map(|it| it.ends), &[lines.1.len(), 2])?,
                line_body: lines.bodies(|it| it.body)?,
                disc_center: discs.vectors(|it| it.center)?,
                disc_radius: discs.numbers(|it| it.radius)?,
                disc_angle: discs.numbers(|it| it.angle)?,
                disc_body: discs.bodies(|it| it.body)?,
            }
        )
    }

    /// Mass, momentum, energy, temperature and pressure, over the dynamic bodies.
    fn totals<'py>(&self, py: Python<'py>) -> Object<'py> {
        let totals = self.work(py, 0, |state| Ok(state.world.totals()))?;
        record!(
            py,
            Totals {
                mass: totals.mass,
                center_of_mass: pair(totals.center_of_mass),
                momentum: pair(totals.momentum),
                angular_momentum: totals.angular_momentum,
                kinetic_energy: totals.kinetic_energy,
                potential_energy: totals.potential_energy,
                spring_energy: totals.spring_energy,
                pair_energy: totals.pair_energy,
                energy: totals.energy(),
                temperature: totals.temperature,
                pressure: totals.pressure,
            }
        )
    }

    /// What the last step did.
    fn stats<'py>(&self, py: Python<'py>) -> Object<'py> {
        let (stats, fluid) = self.read(py, |world| Ok((world.stats().clone(), world.fluid_stats())))?;
        let seconds = Stage::ALL.iter().map(|&stage| (stage.name(), stats.time(stage).as_secs_f64()));
        record!(
            py,
            Stats {
                awake: stats.awake,
                slices: stats.slices,
                substeps: stats.substeps,
                contacts: stats.contacts,
                mean_overlap: stats.mean_overlap,
                deepest_overlap: stats.deepest_overlap,
                fluid_compression: fluid.mean_compression,
                crowded: stats.crowded,
                tangled: stats.is_tangled,
                shortfall: stats.shortfall.map(|shortfall| shortfall.to_string()),
                seconds: seconds.into_py_dict(py)?,
            }
        )
    }
}
