//! Feeds the parser a few thousand tokens at a time, and stops at its first error.
//!
//! The parser wants all tokens in one slice, which would take ten times the size of the text. So
//! a batch ends after a line or a comma. If brackets are open there, the next batch starts with
//! stand-ins for them, which put the parser back in the state that it was in.

use toml_parser::lexer::{Token, TokenKind};
use toml_parser::parser::{Event, RecursionGuard, ValidateWhitespace, parse_document};
use toml_parser::{ParseError, Source, Span};

use super::MAX_RECURSION;

/// A batch ends at its first chance after so many tokens. Valid text has one within as many again.
const BATCH: usize = 4096;

/// Gives `take` each event of the text, up to the first error of either.
pub fn parse(text: &str, mut take: impl FnMut(Event) -> Result<(), ParseError>) -> Result<(), ParseError> {
    let source = Source::new(text);
    let mut batch = Batch { source, tokens: Vec::new(), stand_ins: 0, start: 0, events: Vec::new() };
    let mut open = Vec::new();
    for token in source.lex() {
        if batch.can_skip(token) {
            continue;
        }
        batch.tokens.push(token);
        match token.kind() {
            kind @ (TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket) => open.push(kind),
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => drop(open.pop()),
            _ => {}
        }
        let can_end =
            token.kind() == TokenKind::Comma || token.kind() == TokenKind::Newline && open.is_empty();
        if batch.tokens.len() >= BATCH && can_end {
            batch.parse(token.span().end(), &mut take)?;
            batch.restart(token.span().end(), &open);
        } else if batch.tokens.len() >= 2 * BATCH {
            batch.parse(token.span().start(), &mut take)?;
            return Err(ParseError::new("this is neither a key nor a value").with_unexpected(token.span()));
        }
    }
    batch.parse(usize::MAX, &mut take)
}

struct Batch<'a> {
    source: Source<'a>,
    tokens: Vec<Token>,
    /// How many of the first tokens are not from the text. Each gives one event.
    stand_ins: usize,
    /// The offset in the text at which the batch starts.
    start: usize,
    events: Vec<Event>,
}

impl Batch<'_> {
    /// Whether a token is a valid blank after a line's end. A run of those has no place to end a batch.
    fn can_skip(&self, token: Token) -> bool {
        if self.tokens.last().is_none_or(|last| last.kind() != TokenKind::Newline) {
            return false;
        }
        let mut error: Option<ParseError> = None;
        match (token.kind(), self.source.get(token)) {
            (TokenKind::Whitespace, _) => {}
            (TokenKind::Newline, Some(raw)) => raw.decode_newline(&mut error),
            (TokenKind::Comment, Some(raw)) => raw.decode_comment(&mut error),
            _ => return false,
        }
        error.is_none()
    }

    /// What the parser says from `end` on is only its answer to being cut short.
    fn parse(
        &mut self,
        end: usize,
        take: &mut impl FnMut(Event) -> Result<(), ParseError>,
    ) -> Result<(), ParseError> {
        let mut error: Option<ParseError> = None;
        let mut receiver = ValidateWhitespace::new(&mut self.events, self.source);
        parse_document(
            &self.tokens,
            &mut RecursionGuard::new(&mut receiver, MAX_RECURSION as u32),
            &mut error,
        );
        // An error just after a stand-in has its offset.
        let offset = |error: &ParseError| error.unexpected().map_or(0, |span| span.start()).max(self.start);
        let error = error.map(|error| (offset(&error), error)).filter(|&(offset, _)| offset < end);
        let sound = error.as_ref().map_or(end, |&(offset, _)| offset);
        let events = self.events.drain(..).skip(self.stand_ins);
        events.take_while(|event| event.span().start() < sound).try_for_each(take)?;
        error
            .map_or(Ok(()), |(offset, error)| Err(error.with_unexpected(Span::new_unchecked(offset, offset))))
    }

    fn restart(&mut self, start: usize, open: &[TokenKind]) {
        self.tokens.clear();
        let mut is_in_list = false;
        for &bracket in open {
            let is_list = bracket == TokenKind::LeftSquareBracket;
            let opening = Source::new(if is_list { "k=[" } else { "k={" }).lex().take(3);
            self.tokens.extend(opening.skip(if is_in_list { 2 } else { 0 }));
            is_in_list = is_list;
        }
        (self.stand_ins, self.start) = (self.tokens.len(), start);
    }
}
