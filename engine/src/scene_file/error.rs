//! Mistakes, and where in the text they are.

use std::fmt::{self, Display, Write};
use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::nesting::MAX_DEPTH;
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

    pub(super) fn too_deep(text: &str, offset: usize) -> Self {
        Self {
            line: Some(line_at(text.as_bytes(), offset)),
            ..Self::new(format!("brackets and dotted keys can nest {MAX_DEPTH} deep at most"))
        }
    }

    /// Broken syntax has no path, but the key at the start of its line is a good guide.
    pub(super) fn of_syntax(text: &str, error: &toml::de::Error) -> Self {
        let line = error.span().map(|span| line_at(text.as_bytes(), span.start));
        let words = line.and_then(|line| text.lines().nth(line - 1)).unwrap_or_default();
        let is_plain =
            |key: &&str| key.len() < 64 && key.chars().all(|c| c.is_alphanumeric() || "_.".contains(c));
        let field = words.split_once('=').map(|(key, _)| key.trim()).filter(is_plain).map(str::to_owned);
        // Word processors put in spaces, quotes and dashes that look like TOML's.
        let message = match words.chars().find(|c| !c.is_ascii() && !c.is_alphanumeric()) {
            Some(odd) => {
                format!("{} (the line has U+{:04X}, which is not ASCII)", error.message(), u32::from(odd))
            }
            None => error.message().to_owned(),
        };
        Self { file: None, line, field, message }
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

fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count()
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

    pub fn locate(mut self, text: &str) -> SceneError {
        let Ok(document) = DeTable::parse(text) else { return SceneError::new(self.message) };
        let mut value = &Spanned::new(0..0, DeValue::Table(document.into_inner()));
        // A missing key leaves the line of its table.
        let reached = self.path.iter().all(|step| {
            let next = match step {
                Step::Key(key) => value.get_ref().get(key.as_str()),
                Step::Index(index) => value.get_ref().get(*index),
            };
            next.inspect(|&next| value = next).is_some()
        });
        if let Some((field, number)) = self.refused.filter(|_| reached) {
            let mut numbers = Vec::new();
            find_number(value, number, &mut Vec::new(), &mut numbers);
            let is_named =
                |step: &Step| matches!(step, Step::Key(key) if field.ends_with(&key.replace('_', " ")));
            let named = numbers.iter().find(|(path, _)| path.iter().any(is_named));
            if let Some((path, found)) = named.or(numbers.first().filter(|_| numbers.len() == 1)) {
                self.path.extend_from_slice(path);
                value = found;
            }
        }
        let mut field = String::new();
        for step in &self.path {
            let _ = match step {
                Step::Key(key) => write!(field, "{}{key}", if field.is_empty() { "" } else { "." }),
                Step::Index(index) => write!(field, "[{index}]"),
            };
        }
        let line = Some(line_at(text.as_bytes(), value.span().start));
        SceneError {
            file: None,
            line,
            field: Some(field).filter(|field| !field.is_empty()),
            message: self.message,
        }
    }
}

type Node<'a> = Spanned<DeValue<'a>>;

/// Lists the places under `node` that hold `number`.
fn find_number<'a>(
    node: &'a Node,
    number: f32,
    path: &mut Vec<Step>,
    found: &mut Vec<(Vec<Step>, &'a Node<'a>)>,
) {
    let mut enter = |step, child| {
        path.push(step);
        find_number(child, number, path, found);
        path.pop();
    };
    let read = match node.get_ref() {
        DeValue::Table(table) => {
            return table.iter().for_each(|(key, child)| enter(Step::Key(key.get_ref().to_string()), child));
        }
        DeValue::Array(array) => {
            return array.iter().enumerate().for_each(|(index, child)| enter(Step::Index(index), child));
        }
        DeValue::Float(float) => float.as_str().parse::<f32>().ok(),
        DeValue::Integer(integer) => integer.as_str().parse().ok(),
        _ => None,
    };
    if found.len() < 64 && read.is_some_and(|read| read == number || read.is_nan() && number.is_nan()) {
        found.push((path.clone(), node));
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        let refused =
            if let Error::InvalidValue { field, value, .. } = error { Some((field, value)) } else { None };
        Self { refused, ..Self::new(error) }
    }
}

impl From<serde_path_to_error::Error<toml::de::Error>> for Fault {
    fn from(error: serde_path_to_error::Error<toml::de::Error>) -> Self {
        use serde_path_to_error::Segment;
        let path = error.path().iter().filter_map(|segment| match segment {
            Segment::Seq { index } => Some(Step::Index(*index)),
            Segment::Map { key } => Some(Step::Key(key.clone())),
            _ => None,
        });
        // In the words of the format, where serde's are Rust's.
        let words = [
            ("unknown field", "unknown key"),
            ("unknown variant", "unknown value"),
            ("expected f32", "expected a number"),
            ("expected u32", "expected a whole number from 0 to 4294967295"),
            ("expected u64", "expected a whole number, 0 or more"),
            ("expected usize", "expected a whole number, 0 or more"),
            (
                "type: map, expected a sequence",
                "type: table, expected a list (write [[name]] for each entry)",
            ),
            ("a sequence", "a list"),
            ("type: sequence", "type: list"),
        ];
        let message =
            words.iter().fold(error.inner().message().to_owned(), |text, (old, new)| text.replace(old, new));
        Self { path: path.collect(), ..Self::new(message) }
    }
}

/// Adds to the front of a fault's path.
pub trait Under<T> {
    fn under(self, key: &str) -> Result<T, Fault>;
    fn under_entry(self, key: &str, index: usize) -> Result<T, Fault>;
}

impl<T, E: Into<Fault>> Under<T> for Result<T, E> {
    fn under(self, key: &str) -> Result<T, Fault> {
        self.map_err(|error| prefixed(error.into(), [Step::Key(key.to_owned())]))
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
