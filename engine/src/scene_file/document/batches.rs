//! Feeds the parser some whole statements at a time, and stops at its first error.
//!
//! The parser wants all tokens in one slice, which would take ten times the size of the text. But where a line ends
//! outside all brackets, the tokens so far are a document of their own, and so is the rest.

use toml_parser::lexer::Token;
use toml_parser::lexer::TokenKind::*;
use toml_parser::parser::{Event, RecursionGuard, ValidateWhitespace, parse_document};
use toml_parser::{ParseError, Source};

use super::{MAX_RECURSION, MAX_TOKENS};

/// A batch ends at its first chance after so many tokens.
const BATCH: usize = 4096;

/// Gives `take` each event of the text, up to the first error of either.
pub fn parse(text: &str, mut take: impl FnMut(Event) -> Result<(), ParseError>) -> Result<(), ParseError> {
    let (source, mut tokens, mut depth) = (Source::new(text), Vec::new(), 0_usize);
    for token in source.lex() {
        tokens.push(token);
        match token.kind() {
            LeftSquareBracket | LeftCurlyBracket => depth += 1,
            RightSquareBracket | RightCurlyBracket => depth = depth.saturating_sub(1),
            Newline if depth == 0 && tokens.len() >= BATCH => {
                parse_batch(source, &tokens, &mut take)?;
                tokens.clear();
            }
            _ => {}
        }
        // A bracket that was left open would make all the rest one statement, so a long one is tried as it grows.
        if depth > MAX_RECURSION || tokens.len() > 4 * BATCH && tokens.len().is_power_of_two() {
            // To be cut short is a mistake too, which the parser places after the last token that says anything.
            let is_blank = |it: &&Token| matches!(it.kind(), Whitespace | Comment | Newline);
            let end =
                tokens.iter().rev().filter(|it| !is_blank(it)).nth(BATCH).map_or(0, |it| it.span().start());
            let has_failed = parse_batch(source, &tokens, &mut |_| Ok(())).is_err_and(|it| offset(&it) < end);
            if has_failed || depth > MAX_RECURSION {
                return parse_batch(source, &tokens, &mut take);
            }
            if tokens.len() >= MAX_TOKENS {
                let message = format!("too many tokens in one statement: the limit is {MAX_TOKENS}");
                return Err(ParseError::new(message).with_unexpected(token.span()));
            }
        }
    }
    parse_batch(source, &tokens, &mut take)
}

fn parse_batch(
    source: Source,
    tokens: &[Token],
    take: &mut dyn FnMut(Event) -> Result<(), ParseError>,
) -> Result<(), ParseError> {
    let (mut of_syntax, mut of_taker) = (None::<ParseError>, None);
    let mut receiver = |event| {
        if of_taker.is_none() {
            of_taker = take(event).err();
        }
    };
    let mut checked = ValidateWhitespace::new(&mut receiver, source);
    parse_document(tokens, &mut RecursionGuard::new(&mut checked, MAX_RECURSION as u32), &mut of_syntax);
    // The parser goes on after a mistake, and what it makes of the rest is no news.
    of_syntax.into_iter().chain(of_taker).min_by_key(offset).map_or(Ok(()), Err)
}

fn offset(error: &ParseError) -> usize {
    error.unexpected().map_or(0, |span| span.start())
}
