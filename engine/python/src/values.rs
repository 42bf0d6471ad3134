//! The values of properties, to and from Python.

use std::borrow::Cow;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use shingle::{Error, Properties, Property, Value, ValueKind};

use crate::description::Description;
use crate::error::{Failure, Outcome};

/// A path, and what to write there.
pub type Change<'a> = (Cow<'a, str>, Value);

/// The keyword arguments that are left over in a call.
pub type Keywords<'py> = Bound<'py, PyDict>;

/// Any value but a group's.
pub fn to_python<'py>(py: Python<'py>, value: Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Flag(flag) => flag.into_bound_py_any(py),
        Value::Whole(whole) => whole.into_bound_py_any(py),
        Value::Number(number) => number.into_bound_py_any(py),
        Value::Pair([x, y]) => (x, y).into_bound_py_any(py),
        Value::Word(word) => word.into_bound_py_any(py),
        _ => Ok(py.None().into_bound(py)),
    }
}

/// The value for a property that is no group. The engine checks its range.
pub fn from_python(name: &str, kind: ValueKind, value: &Bound<PyAny>) -> Outcome<Value> {
    let expected = |what| move |_: PyErr| Failure::expected(name, what, value);
    Ok(match kind {
        _ if value.is_none() => Value::None,
        ValueKind::Flag => Value::Flag(value.extract().map_err(expected("True or False"))?),
        ValueKind::Whole(bits) => Value::Whole(whole(name, bits, value)?),
        ValueKind::Number => Value::Number(value.extract().map_err(expected("a number"))?),
        ValueKind::Pair => Value::Pair(value.extract().map_err(expected("two numbers"))?),
        ValueKind::Word(words) => {
            let word: &str = value.extract().map_err(expected("a string"))?;
            choice(name, word, words.iter().map(|&word| (word, word)))?.into()
        }
        _ => return Err(Failure::expected(name, "None", value)),
    })
}

fn whole(name: &str, bits: u32, value: &Bound<PyAny>) -> Outcome<u64> {
    let most = u64::MAX >> (64 - bits);
    match value.extract::<u64>() {
        Ok(whole) if whole <= most => Ok(whole),
        Err(error) if !error.is_instance_of::<PyOverflowError>(value.py()) => {
            Err(Failure::expected(name, "a whole number", value))
        }
        _ => Err(Failure::value(format!("{name} must be from 0 to {most}, but is {value}"))),
    }
}

/// An argument that counts something.
pub fn count(name: &str, value: i64) -> Outcome<usize> {
    usize::try_from(value).map_err(|_| Failure::value(format!("{name} must be zero or more, but is {value}")))
}

/// What a word stands for.
pub fn choice<T>(
    name: &str,
    word: &str,
    options: impl IntoIterator<Item = (impl AsRef<str>, T)>,
) -> Outcome<T> {
    let mut others = Vec::new();
    for (option, meaning) in options {
        if option.as_ref().eq_ignore_ascii_case(word) {
            return Ok(meaning);
        }
        others.push(format!("'{}'", option.as_ref()));
    }
    Err(Failure::value(format!("{name} must be one of {}, but is '{word:.60}'", others.join(", "))))
}

/// What must be written to give a path this value: one change, or a group and then its members.
pub fn changes(path: &str, kind: ValueKind, value: &Bound<PyAny>) -> Outcome<Vec<Change<'static>>> {
    match kind {
        ValueKind::Group(members) if !value.is_none() => Description::as_group(path, members(), value),
        _ => Ok(vec![(path.to_owned().into(), from_python(path, kind, value)?)]),
    }
}

/// Each keyword's name and value, in the caller's order.
pub fn items<'py>(keywords: Option<&Keywords<'py>>) -> impl Iterator<Item = (String, Bound<'py, PyAny>)> {
    keywords.into_iter().flatten().map(|(name, value)| (name.to_string(), value))
}

/// The property that a keyword names.
pub fn find(py: Python, among: &'static [Property], name: &str) -> Outcome<&'static Property> {
    let names = || among.iter().map(|property| property.name).collect();
    among.iter().find(|property| property.name == name).ok_or_else(|| unknown(py, name, names()))
}

/// The error for a property that there is not, which suggests the nearest that there is.
pub fn unknown(py: Python, name: &str, names: Vec<&str>) -> Failure {
    let near = py
        .import("difflib")
        .and_then(|it| it.call_method1("get_close_matches", (name, names, 1))?.get_item(0));
    let hint = near.map(|name| format!(": did you mean `{name}`?")).unwrap_or_default();
    Failure::of_type(format!("there is no property `{name:.60}`{hint}"))
}

/// The changes that keywords ask for.
pub fn keyword_changes(
    among: &'static [Property],
    keywords: Option<&Keywords>,
) -> Outcome<Vec<Change<'static>>> {
    let mut all = Vec::new();
    for (name, value) in items(keywords) {
        all.extend(changes(&name, find(value.py(), among, &name)?.kind, &value)?);
    }
    Ok(all)
}

/// A description with changes made to it.
pub fn changed<T: Properties>(mut description: T, changes: &[Change]) -> Result<T, Error> {
    changes.iter().try_for_each(|(path, value)| description.set_property(path, value.clone()))?;
    // A later change can displace an earlier, as a frequency does a stiffness.
    changes.iter().rev().skip(1).try_for_each(|(path, _)| description.property(path).map(drop))?;
    Ok(description)
}

/// A description with the properties that keywords give.
pub fn with_keywords<T: Properties>(description: T, keywords: Option<&Keywords>) -> Outcome<T> {
    Ok(changed(description, &keyword_changes(T::properties(), keywords)?)?)
}

/// A number as short as tells it from its neighbours, where Python would show all the digits of a double.
pub fn show(value: &Value) -> String {
    match value {
        Value::Flag(flag) => if *flag { "True" } else { "False" }.into(),
        Value::Whole(whole) => whole.to_string(),
        Value::Number(number) => format!("{number:?}"),
        Value::Pair(pair) => format!("({:?}, {:?})", pair[0], pair[1]),
        Value::Word(word) => format!("'{word}'"),
        _ => "None".into(),
    }
}
