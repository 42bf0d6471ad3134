//! One attribute of many handles, as an array: in one world, or in each of several.

use pyo3::prelude::*;
use shingle::{Error, Value, ValueKind, Vec2, World};

use crate::arrays::{self, array};
use crate::error::{Failure, Object, Outcome, at_index};
use crate::sort::{Key, Sort};
use crate::values::{self, Change};

/// The handles that one thread looks up at a time. It takes about as long as to wake another thread twice.
pub const TASK: usize = 1 << 14;

/// What has been read: plain floats for numbers and pairs, and values for all else.
#[derive(Default)]
pub struct Gathered {
    floats: Vec<f32>,
    values: Vec<Value>,
}

impl Gathered {
    /// Reads an attribute of each handle. A number that is not set, or does not apply, is NaN.
    pub fn read(sort: &dyn Sort, world: &World, ids: &[u64], key: Key) -> Outcome<Self> {
        if let Some(floats) = sort.read_floats(world, ids, key.path) {
            return Ok(Self { floats, values: Vec::new() });
        }
        let mut all = Self::default();
        for (index, &id) in ids.iter().enumerate() {
            let value = match key.read(sort, world, id) {
                Err(Error::Inapplicable(_)) => Value::None,
                read => read.map_err(at_index(index))?,
            };
            match (value, key.kind) {
                (Value::Number(number), _) => all.floats.push(number),
                (Value::Pair(pair), _) => all.floats.extend(pair),
                (_, ValueKind::Number) => all.floats.push(f32::NAN),
                (_, ValueKind::Pair) => all.floats.extend([f32::NAN; 2]),
                (value, _) => all.values.push(value),
            }
        }
        Ok(all)
    }

    /// With those of another world after its own.
    pub fn and(mut self, mut other: Self) -> Self {
        self.floats.append(&mut other.floats);
        self.values.append(&mut other.values);
        self
    }

    /// An array of this shape, and of one more axis for pairs.
    pub fn into_array<'py>(self, py: Python<'py>, key: Key, shape: &[usize]) -> Object<'py> {
        let values = self.values.into_iter();
        match key.kind {
            ValueKind::Number => array(py, self.floats, shape),
            ValueKind::Pair => array(py, self.floats, &[shape, &[2]].concat()),
            ValueKind::Flag => array(py, values.map(|value| value == Value::Flag(true)).collect(), shape),
            ValueKind::Whole(_) => array(
                py,
                values.map(|it| if let Value::Whole(whole) = it { whole } else { 0 }).collect(),
                shape,
            ),
            ValueKind::Word(_) => {
                let words = values.map(|value| values::to_python(py, value).map(Bound::unbind));
                array(py, words.collect::<PyResult<_>>()?, shape)
            }
            _ => Err(Failure::of_type(format!("`{0}` is a group: name a member, as in '{0}_…'", key.path))),
        }
    }
}

/// What is to be written to an attribute of each of many.
pub struct Column {
    path: String,
    entries: Entries,
}

enum Entries {
    Same(Vec<Change<'static>>),
    Numbers(Vec<f32>),
    Pairs(Vec<Vec2>),
    Values(Vec<Value>),
}

impl Column {
    /// One value for all, or an array that spreads to this shape.
    pub fn new(key: Key, value: &Bound<PyAny>, shape: &[usize]) -> Outcome<Self> {
        let Key { path, kind, .. } = key;
        let entries = match kind {
            _ if value.is_none() => Entries::Same(values::changes(path, kind, value)?),
            ValueKind::Group(_) => Entries::Same(values::changes(path, kind, value)?),
            ValueKind::Number => Entries::Numbers(arrays::floats(path, value, shape)?),
            ValueKind::Pair => Entries::Pairs(arrays::vectors(path, value, shape)?),
            _ => {
                let objects = arrays::objects(path, value, shape)?;
                Entries::Values(
                    objects.iter().map(|it| values::from_python(path, kind, it)).collect::<Outcome<_>>()?,
                )
            }
        };
        Ok(Self { path: path.to_owned(), entries })
    }

    /// Lends the changes of one row.
    #[inline]
    pub fn with<T>(&self, row: usize, work: impl FnOnce(&[Change]) -> T) -> T {
        let value = match &self.entries {
            Entries::Same(changes) => return work(changes),
            Entries::Numbers(numbers) => numbers[row].into(),
            Entries::Pairs(pairs) => pairs[row].into(),
            Entries::Values(values) => values[row].clone(),
        };
        work(&[(self.path.as_str().into(), value)])
    }
}

/// A change to the same handles of each world. All worlds are checked before the first is changed.
pub trait Edit: Sync {
    /// Whether [`apply`](Self::apply) would succeed. The world's entries start at `first`.
    fn check(&self, world: &World, ids: &[u64], first: usize) -> Outcome;

    /// Makes the change.
    fn apply(&self, world: &mut World, ids: &[u64], first: usize) -> Outcome;
}

/// New values for an attribute.
pub struct Assignment<'a> {
    pub sort: &'a dyn Sort,
    pub key: Key<'a>,
    pub column: Column,
}

impl Edit for Assignment<'_> {
    fn check(&self, world: &World, ids: &[u64], first: usize) -> Outcome {
        (0..).zip(ids).try_for_each(|(index, &id)| {
            self.column
                .with(first + index, |it| self.key.check(self.sort, world, id, it))
                .map_err(at_index(index))
        })
    }

    fn apply(&self, world: &mut World, ids: &[u64], first: usize) -> Outcome {
        (0..).zip(ids).try_for_each(|(index, &id)| {
            self.column
                .with(first + index, |it| self.key.write(self.sort, world, id, it))
                .map_err(at_index(index))
        })
    }
}
