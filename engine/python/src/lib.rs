//! Shingle for Python: the native module of the package.
//!
//! A [`World`](world::World) is the engine's world behind a lock, and all other classes reach it through that.
//! No Python runs while the lock is held: a call converts its arguments, does its work, and then builds its result.
//!
//! The attributes of worlds, bodies, joints and the rest are not written here. [`attribute`] makes them from the
//! engine's own declarations, when the module is imported.

// A method's parameters are its keywords in Python.
#![allow(clippy::too_many_arguments)]

mod arrays;
mod attribute;
mod body;
mod bulk;
mod character;
mod description;
mod error;
mod files;
mod forces;
mod handle;
mod handles;
mod joint;
mod loads;
mod pictures;
mod query;
mod reports;
mod shape;
mod soft_body;
mod sort;
mod sources;
mod spawn;
mod step;
mod threads;
mod values;
mod world;
mod worlds;

use pyo3::prelude::*;

/// The native part of the package `shingle`.
#[pymodule]
mod _shingle {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        attribute::Attribute,
        body::Body,
        character::Character,
        description::{Description, Filter, Fluid, Material, Motor, Oscillation, Stiffness},
        error::{AccuracyWarning, StaleHandleError},
        files::Trajectory,
        forces::{Field, PairForce},
        handle::Handle,
        handles::{Bodies, Handles, Joints},
        joint::Joint,
        pictures::{Camera, Gif},
        query::Query,
        shape::{Region, Shape},
        soft_body::SoftBody,
        sources::{Emitter, Sink},
        spawn::Template,
        threads::{set_threads, threads},
        world::World,
        worlds::Worlds,
    };

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        crate::attribute::install_all(module.py())
    }
}
