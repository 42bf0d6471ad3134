//! The engine's errors, as Python's exceptions.

use std::fmt::Display;
use std::io;

use pyo3::exceptions::{PyLookupError, PyRuntimeWarning, PyTypeError, PyValueError};
use pyo3::prelude::*;
use shingle::export::ExportError;
use shingle::{Error, SceneError, SnapshotError};

pyo3::create_exception!(shingle, StaleHandleError, PyLookupError, "What a handle named is not in the world.");
pyo3::create_exception!(
    shingle,
    AccuracyWarning,
    PyRuntimeWarning,
    "A step met a cap that cost it accuracy."
);

/// An exception that `?` can make from any of the engine's errors.
pub enum Failure {
    /// One of ours: how to raise it, and its message.
    Own(fn(String) -> PyErr, String),
    /// One that Python raised.
    Raised(PyErr),
}

/// What a call gives.
pub type Outcome<T = ()> = Result<T, Failure>;

/// What a call gives, if that is any Python object.
pub type Object<'py> = Outcome<Bound<'py, PyAny>>;

impl Failure {
    /// A `ValueError`.
    pub fn value(message: impl Into<String>) -> Self {
        Self::Own(PyValueError::new_err, message.into())
    }

    /// A `TypeError`.
    pub fn of_type(message: impl Into<String>) -> Self {
        Self::Own(PyTypeError::new_err, message.into())
    }

    /// A `TypeError` that shows the value.
    pub fn expected(name: &str, expected: &str, value: &Bound<PyAny>) -> Self {
        let shown = value.py().import("reprlib").and_then(|it| it.call_method1("repr", (value,)));
        shown.map_or_else(Self::Raised, |shown| {
            Self::of_type(format!("{name} must be {expected}, but is {shown}"))
        })
    }

    /// The same, after words that say where it arose.
    pub fn within(self, place: impl Display) -> Self {
        match self {
            Self::Own(raise, message) => Self::Own(raise, format!("{place}: {message}")),
            raised => raised,
        }
    }
}

/// Says which entry of an array an error is about.
pub fn at_index<E: Into<Failure>>(index: usize) -> impl Fn(E) -> Failure {
    move |error| error.into().within(format_args!("at index {index}"))
}

/// Refuses a count before anything of that size is made.
pub fn check_count(what: &str, count: usize, limit: usize) -> Outcome {
    if count > limit {
        return Err(Failure::value(format!("too many {what}: {count}, where the limit is {limit}")));
    }
    Ok(())
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Own(raise, message) => raise(message),
            Failure::Raised(error) => error,
        }
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self::Raised(error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::StaleHandle(_) => Self::Own(StaleHandleError::new_err, error.to_string()),
            Error::WrongType { .. } | Error::UnknownProperty(_) => Self::of_type(error.to_string()),
            _ => Self::value(error.to_string()),
        }
    }
}

/// A fault of the file system is an `OSError` of its kind, and one of a file's contents a `ValueError`.
impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        let message = format!("{error:#}");
        let kind = error.chain().find_map(|cause| match (cause.downcast_ref(), cause.downcast_ref()) {
            (Some(SnapshotError::Io(reason)), _) | (_, Some(ExportError::Write { reason, .. })) => {
                Some(reason.kind())
            }
            _ => cause.downcast_ref().map(io::Error::kind),
        });
        match kind {
            Some(kind) => Self::Raised(io::Error::new(kind, message).into()),
            None => Self::value(message),
        }
    }
}

macro_rules! through_anyhow {
    ($($Error:ty),*) => {$(
        impl From<$Error> for Failure {
            fn from(error: $Error) -> Self {
                anyhow::Error::from(error).into()
            }
        }
    )*};
}
through_anyhow!(ExportError, SceneError, SnapshotError);
