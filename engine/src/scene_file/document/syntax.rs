//! Says what is likely to be behind broken syntax.

use std::ops::Range;

use toml_parser::{Expected, ParseError, Span};

use crate::scene_file::SceneError;
use crate::scene_file::advice::{decimal_comma, has_decimal_comma};
use crate::scene_file::error::line_at;

/// The parser's error, with its line and any better advice.
pub fn explain(text: &str, error: &ParseError) -> SceneError {
    let offset = text.floor_char_boundary(error.unexpected().map_or(0, |span| span.start()));
    let start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    // Broken syntax has no path, but the key at the start of its line is a good guide.
    let is_plain = |key: &&str| {
        (1..64).contains(&key.len()) && key.chars().all(|c| c.is_alphanumeric() || "_.".contains(c))
    };
    let field = line.split_once('=').map(|(key, _)| key.trim()).filter(is_plain).map(str::to_owned);
    // Word processors put in spaces, quotes and dashes that look like TOML's.
    let odd = line.chars().find(|c| !c.is_ascii() && !c.is_alphanumeric());
    let message = match (number_with_comma(text, offset), odd) {
        (Some(number), _) => decimal_comma(number),
        (None, Some(odd)) => {
            format!("{} (the line has U+{:04X}, which is not ASCII)", describe(error), u32::from(odd))
        }
        (None, None) => describe(error),
    };
    SceneError { file: None, line: Some(line_at(text.as_bytes(), offset)), field, message }
}

fn describe(error: &ParseError) -> String {
    let expected = error.expected().unwrap_or_default().iter().filter_map(|expected| match *expected {
        Expected::Literal("\n") => Some("a new line".to_owned()),
        Expected::Literal(literal) => Some(format!("`{}`", literal.escape_debug()).replace("\\\"", "\"")),
        Expected::Description(description) => Some(description.to_owned()),
        _ => None,
    });
    match &expected.collect::<Vec<_>>()[..] {
        [] => error.description().to_owned(),
        [only] => format!("{}, expected {only}", error.description()),
        [others @ .., last] => format!("{}, expected {} or {last}", error.description(), others.join(", ")),
    }
}

/// The number with a decimal comma that the parser stumbled over, or just after, at `offset`.
fn number_with_comma(text: &str, offset: usize) -> Option<&str> {
    let is_numeric = |c: char| c.is_ascii_digit() || ",.+-eE".contains(c);
    let near = text[..offset].trim_end_matches([' ', '\t']);
    let before = near.trim_end_matches(is_numeric);
    let after = text[near.len()..].trim_start_matches(is_numeric);
    let run = &text[before.len()..text.len() - after.len()];
    // In `{ a = 0,5,b = 1 }`, the run goes on past the number.
    let number = &run[..run.match_indices(',').nth(1).map_or(run.len(), |(end, _)| end)];
    // In a list, a comma between digits is valid, unless more points to it.
    let has_leading_zero = number.split_once(",0").is_some_and(|(_, rest)| !rest.is_empty());
    let is_telling = before.trim_end().ends_with('=') || has_leading_zero || after.starts_with(';');
    Some(number).filter(|number| is_telling && has_decimal_comma(number))
}

/// Two values of a list that may be one number.
pub struct DecimalComma {
    /// Both, as they were written.
    pub number: String,
    /// Whether other commas of the list have a space after them.
    pub stands_out: bool,
}

/// Looks among the numbers of a list for a comma that was meant as a decimal point.
#[derive(Default)]
pub struct CommaWatch {
    previous: Option<Span>,
    first_suspect: Option<Range<usize>>,
    has_spaces: bool,
}

impl CommaWatch {
    pub fn see(&mut self, text: &str, number: Span) {
        let Some(previous) = self.previous.replace(number) else { return };
        let both = previous.start()..number.end();
        if number.start() != previous.end() + 1 {
            self.has_spaces = true;
        } else if self.first_suspect.is_none() && text.get(both.clone()).is_some_and(has_decimal_comma) {
            self.first_suspect = Some(both);
        }
    }

    /// Two items are a valid pair, and a long list with no spaces at all is just written tightly.
    pub fn suspect(self, text: &str, items: usize) -> Option<DecimalComma> {
        let number =
            text.get(self.first_suspect.filter(|_| items > 2 && (self.has_spaces || items <= 4))?)?;
        Some(DecimalComma { number: number.to_owned(), stands_out: self.has_spaces })
    }
}
