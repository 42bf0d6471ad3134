//! The character mover.

use pyo3::prelude::*;
use shingle::{BodyId, Touch, Vec2};

use crate::arrays::pair;
use crate::body::Body;
use crate::error::{Object, Outcome};
use crate::reports::record;
use crate::world::World;

/// Moves a body as a game wants: it slides along walls, climbs slopes and steps, keeps to the ground, rides
/// platforms, and pushes what it can. Spawn the body from `Template.character`, and move it before each step.
#[pyclass(module = "shingle")]
pub struct Character {
    world: Py<World>,
    mover: shingle::Character,
}

impl Character {
    fn report<'py>(&self, py: Python<'py>, touch: Touch) -> Object<'py> {
        record!(
            py,
            Touch {
                body: Body::of(self.world.bind(py), touch.body)?,
                piece: touch.piece,
                point: pair(touch.point),
                normal: pair(touch.normal),
            }
        )
    }
}

/// Declares an attribute for each of the mover's fields. Their values are checked in the next move.
macro_rules! fields {
    ($($(#[doc = $doc:literal])* $name:ident / $setter:ident: $Type:ty;)*) => {
        #[pymethods]
        impl Character {$(
            $(#[doc = $doc])*
            #[getter]
            fn $name(&self) -> $Type {
                self.mover.$name
            }

            #[setter]
            fn $setter(&mut self, value: $Type) {
                self.mover.$name = value;
            }
        )*}
    };
}

fields! {
    /// The steepest ground, in radians from 0 up to a right angle. 45° by default.
    max_slope / set_max_slope: f32;
    /// The highest step that it walks onto.
    step_height / set_step_height: f32;
    /// The furthest that it is drawn down to keep to the ground.
    snap / set_snap: f32;
    /// The most force with which it pushes, if that is limited.
    push_force / set_push_force: Option<f32>;
}

#[pymethods]
impl Character {
    #[new]
    #[pyo3(signature = (body, *, up=None, max_slope=None, step_height=None, snap=None, push_force=None))]
    fn new(
        body: &Bound<Body>,
        up: Option<[f32; 2]>,
        max_slope: Option<f32>,
        step_height: Option<f32>,
        snap: Option<f32>,
        push_force: Option<f32>,
    ) -> Self {
        let handle = body.as_super().get();
        let mut mover = shingle::Character::new(BodyId::from_bits(handle.id));
        mover = max_slope.into_iter().fold(mover, shingle::Character::max_slope);
        mover = step_height.into_iter().fold(mover, shingle::Character::step_height);
        mover = snap.into_iter().fold(mover, shingle::Character::snap);
        (mover.up, mover.push_force) = (up.map(Vec2::from), push_force);
        Self { world: handle.world.clone_ref(body.py()), mover }
    }

    /// Away from the ground. With none, as in a game seen from above, every surface is a wall to slide along.
    #[getter]
    fn up(&self) -> Option<(f32, f32)> {
        self.mover.up.map(pair)
    }

    #[setter]
    fn set_up(&mut self, up: Option<[f32; 2]>) {
        self.mover.up = up.map(Vec2::from);
    }

    /// The body that it moves.
    #[getter]
    fn body<'py>(&self, py: Python<'py>) -> Outcome<Bound<'py, Body>> {
        Body::of(self.world.bind(py), self.mover.body())
    }

    /// The velocity to go on from: that of the last move, less what ran into ground and walls, plus any shoves.
    #[getter]
    fn velocity(&self, py: Python) -> Outcome<(f32, f32)> {
        self.world.get().read(py, |world| Ok(pair(self.mover.velocity(world)?)))
    }

    /// What it stands on after the last move, if anything.
    #[getter]
    fn ground<'py>(&self, py: Python<'py>) -> Outcome<Option<Bound<'py, PyAny>>> {
        self.mover.ground().map(|touch| self.report(py, touch)).transpose()
    }

    /// What the last move ran into or stands on.
    #[getter]
    fn touches<'py>(&self, py: Python<'py>) -> Outcome<Vec<Bound<'py, PyAny>>> {
        self.mover.touches().iter().map(|&touch| self.report(py, touch)).collect()
    }

    /// Whether obstacles squeezed it in the last move.
    #[getter]
    fn crushed(&self) -> bool {
        self.mover.is_crushed()
    }

    /// Sets the body on its way at a velocity, for a step of `dt`. The world's next step takes it there.
    fn move_and_slide(&mut self, py: Python, velocity: [f32; 2], dt: f32) -> Outcome {
        self.world.get().edit(py, |world| Ok(self.mover.move_and_slide(world, velocity, dt)?))
    }

    #[pyo3(signature = (memo, /))]
    fn __deepcopy__(&self, memo: &Bound<PyAny>) -> PyResult<Self> {
        let world = memo.py().import("copy")?.call_method1("deepcopy", (&self.world, memo))?;
        Ok(Self { world: world.cast_into::<World>()?.unbind(), mover: self.mover.clone() })
    }

    fn __repr__(&self, py: Python) -> Outcome<String> {
        let footing = if self.mover.is_grounded() { "on" } else { "off" };
        Ok(format!("<Character {footing} the ground: {}>", self.body(py)?.repr()?))
    }
}
