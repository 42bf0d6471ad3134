//! NumPy arrays, in and out. Each is a copy, since the engine's rows move with every sort.

use numpy::{Element, IntoPyArray, PyArrayDyn, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyTuple;
use shingle::{Vec2, World};

use crate::error::{Failure, Object, Outcome, check_count};

/// The most entries of any array or list.
pub const MAX_ENTRIES: usize = World::MAX_BODIES;

/// Calls a function of `_arrays.py`, where NumPy does the converting.
fn convert<'py>(how: &str, name: &str, value: &Bound<'py, PyAny>, shape: &[usize]) -> Object<'py> {
    static MODULE: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    let py = value.py();
    check_count(&format!("entries for {name}"), size(shape), 2 * MAX_ENTRIES)?;
    let module = MODULE.get_or_try_init(py, || py.import("shingle._arrays").map(Bound::unbind))?;
    Ok(module.bind(py).call_method1(how, (name, value, PyTuple::new(py, shape)?))?)
}

fn size(shape: &[usize]) -> usize {
    shape.iter().fold(1, |size, &side| size.saturating_mul(side))
}

fn entries<T: Element>(array: &Bound<PyAny>) -> Outcome<Vec<T>> {
    Ok(array.cast::<PyArrayDyn<T>>().map_err(PyErr::from)?.to_vec().map_err(PyErr::from)?)
}

/// Any numbers, spread to a shape as NumPy would.
pub fn floats(name: &str, value: &Bound<PyAny>, shape: &[usize]) -> Outcome<Vec<f32>> {
    entries(&convert("floats", name, value, shape)?)
}

/// The same for vectors, which add an axis of two to the shape.
pub fn vectors(name: &str, value: &Bound<PyAny>, shape: &[usize]) -> Outcome<Vec<Vec2>> {
    Ok(coordinates(name, value, shape)?.chunks_exact(2).map(Vec2::from_slice).collect())
}

/// The same, as x and y by turns.
pub fn coordinates(name: &str, value: &Bound<PyAny>, shape: &[usize]) -> Outcome<Vec<f32>> {
    entries(&convert("vectors", name, value, &[shape, &[2]].concat())?)
}

/// Any Python objects, spread to a shape.
pub fn objects<'py>(
    name: &str,
    value: &Bound<'py, PyAny>,
    shape: &[usize],
) -> Outcome<Vec<Bound<'py, PyAny>>> {
    list(name, &convert("objects", name, value, shape)?, Ok)
}

/// An array of whole numbers, as handles.
pub fn ids(name: &str, value: &Bound<PyAny>) -> Outcome<Vec<u64>> {
    entries(&convert("ids", name, value, &[length(name, value)?])?)
}

/// A list or an array of vectors, however long.
pub fn points(name: &str, value: &Bound<PyAny>) -> Outcome<Vec<Vec2>> {
    vectors(name, value, &[rows(name, value)?])
}

/// How many vectors there are in a list or an array of them.
pub fn rows(name: &str, value: &Bound<PyAny>) -> Outcome<usize> {
    let rows = length(name, value)?;
    if rows > 0 && value.get_item(0)?.len().is_err() {
        return Err(Failure::expected(name, "a sequence of vectors", value));
    }
    Ok(rows)
}

/// The length of a sequence.
pub fn length(name: &str, value: &Bound<PyAny>) -> Outcome<usize> {
    value.len().map_err(|_| Failure::expected(name, "a sequence", value))
}

/// The items of any iterable, which may claim any length or never end.
pub fn list<'py, T>(
    name: &str,
    value: &Bound<'py, PyAny>,
    mut convert: impl FnMut(Bound<'py, PyAny>) -> Outcome<T>,
) -> Outcome<Vec<T>> {
    check_count(name, value.len().unwrap_or(0), MAX_ENTRIES)?;
    let items = value.try_iter().map_err(|_| Failure::expected(name, "an iterable", value))?;
    let entry = |(index, item): (usize, PyResult<_>)| {
        check_count(name, index + 1, MAX_ENTRIES).and_then(|()| convert(item?))
    };
    items.enumerate().map(entry).collect()
}

/// An array of a shape, which takes over the entries' memory.
pub fn array<'py, T: Element>(py: Python<'py>, entries: Vec<T>, shape: &[usize]) -> Object<'py> {
    Ok(entries.into_pyarray(py).reshape(shape)?.into_any())
}

/// An array of vectors.
pub fn vector_array<'py>(
    py: Python<'py>,
    vectors: impl IntoIterator<Item = Vec2>,
    shape: &[usize],
) -> Object<'py> {
    let pairs: Vec<[f32; 2]> = vectors.into_iter().map(Vec2::into).collect();
    array(py, pairs.into_flattened(), &[shape, &[2]].concat())
}

/// The result, or `out` with the result copied into it.
pub fn deliver<'py>(result: Bound<'py, PyAny>, out: Option<Bound<'py, PyAny>>) -> Object<'py> {
    let Some(out) = out else { return Ok(result) };
    result.py().import("shingle._arrays")?.call_method1("copy_into", (&out, result))?;
    Ok(out)
}

/// A vector as Python shows it.
pub type Pair = (f32, f32);

/// That of one of the engine's.
pub fn pair(vector: Vec2) -> Pair {
    vector.into()
}
