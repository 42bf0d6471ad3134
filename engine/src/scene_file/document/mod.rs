//! A TOML text as a compact tree, which knows its lines and outlives the text.
//!
//! The `toml` crate's own tree takes some eighty times the size of a scene file. This one is built
//! from the events of the same parser, and takes 17 bytes for a value and 25 for a pair of floats.

mod batches;
mod builder;
mod syntax;

use super::SceneError;
use syntax::DecimalComma;

/// The most values in a file, where each list and table counts as one too.
const MAX_VALUES: usize = 1 << 25;

/// The most values between one pair of square brackets.
const MAX_LIST: usize = 1 << 22;

/// The most tokens in one statement, which the parser takes whole. The longest that is saved has a quarter of that.
const MAX_TOKENS: usize = 1 << 26;

/// The most different keys. Only the names of templates can come near it.
const MAX_KEYS: usize = 1 << 20;

/// The most open brackets, and dots in the keys that lead to them.
const MAX_DEPTH: usize = 64;

/// The most keys in a header, and the depth at which the parser stops descending.
const MAX_RECURSION: usize = 80;

/// The root's number. It is nobody's child, so it also stands for "no child".
const ROOT: u32 = 0;

/// What a node is, and so what its `content` means.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Boolean,
    /// The bits of an `i32`.
    Integer,
    /// The number of a string, which has its decimal digits.
    LongInteger,
    /// The bits of an `f32`.
    Float,
    /// The number of a string.
    String,
    Date,
    /// The number of a pair: a list of two floats on one line, which need no nodes of their own.
    Pair,
    /// This and the kinds below hold their last child, whose `next` is the first.
    List,
    ListOfHeaders,
    InlineTable,
    HeaderTable,
    DottedTable,
    /// A table that so far is only on the way to a header's.
    ImpliedTable,
}

#[derive(Clone, Copy)]
#[repr(Rust, packed)]
struct Node {
    kind: Kind,
    content: u32,
    /// The number of a string, if its parent is a table.
    key: u32,
    next: u32,
    line: u32,
}

/// A parsed text.
#[derive(Default)]
pub struct Document {
    nodes: Vec<Node>,
    pairs: Vec<[f32; 2]>,
    /// All keys and strings, end to end.
    strings: String,
    string_ends: Vec<u32>,
    /// Lists that seem to have a decimal comma, each with the first.
    decimal_commas: Vec<(u32, DecimalComma)>,
}

impl Document {
    /// The text must be shorter than 4 GiB.
    pub fn parse(text: &str) -> Result<Self, SceneError> {
        let mut builder = builder::Builder::new(text);
        batches::parse(text, |event| builder.take(event)).map_err(|error| syntax::explain(text, &error))?;
        Ok(builder.finish())
    }

    /// The table at the top level.
    pub fn root(&self) -> Value<'_> {
        Value { document: self, number: ROOT, half: None }
    }

    fn string(&self, number: u32) -> &str {
        let start = number.checked_sub(1).map_or(0, |before| self.string_ends[before as usize]);
        &self.strings[start as usize..self.string_ends[number as usize] as usize]
    }

    fn children(&self, parent: u32) -> impl Iterator<Item = u32> {
        let last = self.nodes[parent as usize].content;
        let after = |child: u32| self.nodes[child as usize].next;
        let first = (last != ROOT).then(|| after(last));
        std::iter::successors(first, move |&child| (child != last).then(|| after(child)))
    }
}

/// A place in a document.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    document: &'a Document,
    number: u32,
    /// Which float of the node's pair it is, if it is not the node itself.
    half: Option<u8>,
}

/// What a value holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Content<'a> {
    Boolean(bool),
    Integer(i128),
    Float(f32),
    String(&'a str),
    Date,
    List,
    Table,
}

impl<'a> Value<'a> {
    fn node(self) -> Node {
        self.document.nodes[self.number as usize]
    }

    pub fn content(self) -> Content<'a> {
        let Node { kind, content, .. } = self.node();
        match kind {
            Kind::Boolean => Content::Boolean(content != 0),
            Kind::Integer => Content::Integer(content.cast_signed().into()),
            Kind::LongInteger => Content::Integer(self.document.string(content).parse().unwrap_or(i128::MAX)),
            Kind::Float => Content::Float(f32::from_bits(content)),
            Kind::String => Content::String(self.document.string(content)),
            Kind::Date => Content::Date,
            Kind::Pair => self.half.map_or(Content::List, |half| {
                Content::Float(self.document.pairs[content as usize][usize::from(half)])
            }),
            Kind::List | Kind::ListOfHeaders => Content::List,
            Kind::InlineTable | Kind::HeaderTable | Kind::DottedTable | Kind::ImpliedTable => Content::Table,
        }
    }

    /// Where it starts, counted from 1.
    pub fn line(self) -> usize {
        self.node().line as usize
    }

    /// The values of a list. Anything else has none.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let halves = if self.node().kind == Kind::Pair && self.half.is_none() { 0..2 } else { 0..0 };
        let halves = halves.map(move |half| Self { half: Some(half), ..self });
        halves.chain(self.children_if(matches!(self.node().kind, Kind::List | Kind::ListOfHeaders)))
    }

    /// The keys and values of a table, as they were written. Anything else has none.
    pub fn members(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.children_if(self.content() == Content::Table)
            .map(move |child| (self.document.string(child.node().key), child))
    }

    pub fn get(self, key: &str) -> Option<Self> {
        self.members().find_map(|(name, value)| (name == key).then_some(value))
    }

    /// The values of the list that a key holds, if there is one.
    pub fn items_of(self, key: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.get(key).into_iter().flat_map(Self::items)
    }

    /// Two neighbours of a list that look like one number, such as the `-9,81` of `[0, -9,81]`.
    pub fn decimal_comma(self) -> Option<&'a DecimalComma> {
        let found = self.document.decimal_commas.iter().find(|(list, _)| *list == self.number);
        found.map(|(_, comma)| comma)
    }

    fn children_if(self, is_parent: bool) -> impl Iterator<Item = Self> + use<'a> {
        let children = is_parent.then(|| self.document.children(self.number));
        children.into_iter().flatten().map(move |number| Self { number, ..self })
    }
}
