//! Mistakes, and where in the text they are.

use std::fmt::{self, Display, Write};
use std::path::{Path, PathBuf};

use super::advice::{excerpt, likely_decimal_comma};
use super::document::{Content, Value};
use crate::error::Error;

/// Why a scene file could not be loaded or saved. It displays as `file:line: field: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SceneError {
    /// The file, if the text came from one.
    pub file: Option<PathBuf>,
    /// The line, counted from 1.
    pub line: Option<usize>,
    /// The way to the key, such as `body[2].shape.ball`. Entries are counted from 0.
    pub field: Option<String>,
    /// What is wrong.
    pub message: String,
}

impl SceneError {
    pub(super) fn new(message: impl Display) -> Self {
        Self { file: None, line: None, field: None, message: message.to_string() }
    }

    pub(super) fn in_file(self, file: &Path) -> Self {
        Self { file: Some(file.to_owned()), ..self }
    }

    pub(super) fn not_utf8(bytes: &[u8], error: std::str::Utf8Error) -> Self {
        Self {
            line: Some(line_at(bytes, error.valid_up_to())),
            ..Self::new("the text is not UTF-8: save it as that")
        }
    }
}

impl Display for SceneError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(formatter, "{}:{line}: ", file.display())?,
            (Some(file), None) => write!(formatter, "{}: ", file.display())?,
            (None, Some(line)) => write!(formatter, "line {line}: ")?,
            (None, None) => {}
        }
        self.field.iter().try_for_each(|field| write!(formatter, "{field}: "))?;
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for SceneError {}

impl From<std::io::Error> for SceneError {
    fn from(error: std::io::Error) -> Self {
        Self::new(error)
    }
}

pub fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

/// The way to an entry, such as `body[2]`.
pub fn field_of_entry(key: &str, index: usize) -> String {
    format!("{key}[{index}]")
}

#[derive(Clone, Debug)]
pub enum Step {
    Key(String),
    Index(usize),
}

/// A mistake, and the way to it from the entry that is being read.
#[derive(Debug)]
pub struct Fault {
    path: Vec<Step>,
    message: String,
    /// The engine's name for a refused number, and that number.
    refused: Option<(&'static str, f32)>,
}

impl Fault {
    pub fn new(message: impl Display) -> Self {
        Self { path: Vec::new(), message: message.to_string(), refused: None }
    }

    pub fn at_key(key: &str, message: impl Display) -> Self {
        Self { path: vec![Step::Key(key.to_owned())], ..Self::new(message) }
    }

    pub fn advised(self, advice: impl Display) -> Self {
        Self { message: format!("{} ({advice})", self.message), ..self }
    }

    pub fn locate(mut self, root: Value) -> SceneError {
        let mut value = root;
        // A missing key leaves the line of its table.
        let reached = self.path.iter().all(|step| {
            let next = match step {
                Step::Key(key) => value.get(key),
                Step::Index(index) => value.items().nth(*index),
            };
            next.inspect(|&next| value = next).is_some()
        });
        if let Some(comma) = value.decimal_comma() {
            self = self.advised(likely_decimal_comma(&comma.number));
        }
        if let Some((field, number)) = self.refused.filter(|_| reached) {
            let mut numbers = Vec::new();
            find_number(value, number, &mut Vec::new(), &mut numbers);
            let is_named =
                |step: &Step| matches!(step, Step::Key(key) if field.replace(' ', "_").ends_with(key));
            let named = numbers.iter().find(|(path, _)| path.iter().any(is_named));
            if let Some((path, found)) = named.or(numbers.first().filter(|_| numbers.len() == 1)) {
                self.path.extend_from_slice(path);
                value = *found;
            }
        }
        let mut field = String::new();
        for step in &self.path {
            let _ = match step {
                Step::Key(key) => {
                    write!(field, "{}{}", if field.is_empty() { "" } else { "." }, excerpt(key))
                }
                Step::Index(index) => write!(field, "[{index}]"),
            };
        }
        SceneError {
            file: None,
            line: Some(value.line()),
            field: Some(field).filter(|field| !field.is_empty()),
            message: self.message,
        }
    }
}

/// Lists the places under `value` that hold `number`.
fn find_number<'a>(
    value: Value<'a>,
    number: f32,
    path: &mut Vec<Step>,
    found: &mut Vec<(Vec<Step>, Value<'a>)>,
) {
    let members = value.members().map(|(key, child)| (Step::Key(key.to_owned()), child));
    for (step, child) in
        members.chain(value.items().enumerate().map(|(index, child)| (Step::Index(index), child)))
    {
        path.push(step);
        find_number(child, number, path, found);
        path.pop();
    }
    let read = match value.content() {
        Content::Float(float) => float,
        Content::Integer(integer) => integer as f32,
        _ => return,
    };
    if found.len() < 64 && (read == number || read.is_nan() && number.is_nan()) {
        found.push((path.clone(), value));
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        let refused =
            if let Error::InvalidValue { field, value, .. } = error { Some((field, value)) } else { None };
        Self { refused, ..Self::new(error) }
    }
}

/// Adds to the front of a fault's path.
pub trait Under<T> {
    fn under(self, key: &str) -> Result<T, Fault>;
    fn under_index(self, index: usize) -> Result<T, Fault>;
    fn under_entry(self, key: &str, index: usize) -> Result<T, Fault>;
}

impl<T, E: Into<Fault>> Under<T> for Result<T, E> {
    fn under(self, key: &str) -> Result<T, Fault> {
        self.map_err(|error| prefixed(error.into(), [Step::Key(key.to_owned())]))
    }

    fn under_index(self, index: usize) -> Result<T, Fault> {
        self.map_err(|error| prefixed(error.into(), [Step::Index(index)]))
    }

    fn under_entry(self, key: &str, index: usize) -> Result<T, Fault> {
        self.map_err(|error| prefixed(error.into(), [Step::Key(key.to_owned()), Step::Index(index)]))
    }
}

fn prefixed(fault: Fault, steps: impl IntoIterator<Item = Step>) -> Fault {
    Fault { path: steps.into_iter().chain(fault.path).collect(), ..fault }
}

/// The value of a key that must be given.
pub fn need<T>(value: Option<T>, key: &str) -> Result<T, Fault> {
    value.ok_or_else(|| Fault::at_key(key, "this key is missing"))
}
