//! Turns the parser's events into a tree, by TOML's rules for what may be defined where.

use std::borrow::Cow;
use std::collections::HashMap;

use toml_parser::decoder::ScalarKind;
use toml_parser::parser::{Event, EventKind};
use toml_parser::{ParseError, Raw, Source, Span};

use super::syntax::CommaWatch;
use super::{Document, Kind, MAX_DEPTH, MAX_KEYS, MAX_LIST, MAX_RECURSION, MAX_VALUES, Node, ROOT};

/// So many members of a table are searched one by one, and the rest through a map.
const SCANNED_MEMBERS: usize = 64;

/// Only the first mistake is reported, so few lists need to be remembered.
const MAX_DECIMAL_COMMAS: usize = 1024;

/// A list or an inline table that is not closed yet.
struct Open {
    node: u32,
    depth: usize,
    items: usize,
    commas: CommaWatch,
}

pub struct Builder<'a> {
    source: Source<'a>,
    document: Document,
    /// The number of the string of each key.
    keys: HashMap<Cow<'a, str>, u32>,
    /// By table and key, the members that are not scanned.
    later_members: HashMap<(u32, u32), u32>,
    /// The table of the last header.
    section: u32,
    open: Vec<Open>,
    /// The keys that lead to the next value or header.
    path: Vec<u32>,
    /// The event in hand, and its line.
    span: Span,
    line: u32,
}

impl<'a> Builder<'a> {
    pub fn new(text: &'a str) -> Self {
        let root = Node { kind: Kind::HeaderTable, content: ROOT, key: 0, next: ROOT, line: 1 };
        Self {
            source: Source::new(text),
            document: Document { nodes: vec![root], ..Document::default() },
            keys: HashMap::new(),
            later_members: HashMap::new(),
            section: ROOT,
            open: Vec::new(),
            path: Vec::new(),
            span: Span::default(),
            line: 1,
        }
    }

    pub fn finish(self) -> Document {
        self.document
    }

    pub fn take(&mut self, event: Event) -> Result<(), ParseError> {
        let step = match event.kind() {
            EventKind::SimpleKey => Self::key,
            EventKind::KeyValSep => |this: &mut Self, _| this.depth().map(drop),
            EventKind::Scalar => Self::scalar,
            EventKind::ArrayOpen => |this: &mut Self, _| this.open(Kind::List),
            EventKind::InlineTableOpen => |this: &mut Self, _| this.open(Kind::InlineTable),
            EventKind::ArrayClose | EventKind::InlineTableClose => |this: &mut Self, _| this.close(),
            EventKind::StdTableClose => |this: &mut Self, _| this.table_header(),
            EventKind::ArrayTableClose => |this: &mut Self, _| this.entry_header(),
            _ => return Ok(()),
        };
        let passed = self.source.input().as_bytes().get(self.span.start()..event.span().start());
        self.line += passed.unwrap_or_default().iter().filter(|&&byte| byte == b'\n').count() as u32;
        self.span = event.span();
        let raw = self.source.get(event).ok_or_else(|| self.error("the text ends too soon"))?;
        step(self, raw)
    }

    fn error(&self, message: impl Into<Cow<'static, str>>) -> ParseError {
        ParseError::new(message).with_unexpected(self.span)
    }

    fn check_count(&self, what: &str, count: usize, limit: usize) -> Result<(), ParseError> {
        if count <= limit {
            Ok(())
        } else {
            Err(self.error(format!("too many {what}: the limit is {limit}")))
        }
    }

    fn too_deep(&self) -> ParseError {
        self.error(format!("brackets and dotted keys can nest {MAX_DEPTH} deep at most"))
    }

    fn duplicate(&self) -> ParseError {
        self.error("duplicate key: it has a value already")
    }

    fn node(&mut self, number: u32) -> &mut Node {
        &mut self.document.nodes[number as usize]
    }

    fn store(&mut self, string: &str) -> u32 {
        let Document { strings, string_ends, .. } = &mut self.document;
        strings.push_str(string);
        string_ends.push(strings.len() as u32);
        string_ends.len() as u32 - 1
    }

    fn key(&mut self, raw: Raw<'a>) -> Result<(), ParseError> {
        let (mut name, mut error) = (Cow::Borrowed(""), None::<ParseError>);
        raw.decode_key(&mut name, &mut error);
        error.map_or(Ok(()), Err)?;
        let key = match self.keys.get(&name) {
            Some(&key) => key,
            None => {
                self.check_count("different keys", self.keys.len() + 1, MAX_KEYS)?;
                let key = self.store(&name);
                self.keys.insert(name, key);
                key
            }
        };
        self.path.push(key);
        if self.path.len() > MAX_RECURSION { Err(self.too_deep()) } else { Ok(()) }
    }

    fn scalar(&mut self, raw: Raw<'a>) -> Result<(), ParseError> {
        let (mut text, mut error) = (Cow::Borrowed(""), None::<ParseError>);
        let kind = raw.decode_scalar(&mut text, &mut error);
        error.map_or(Ok(()), Err)?;
        let (kind, content) = match kind {
            ScalarKind::String => (Kind::String, self.store(&text)),
            ScalarKind::Boolean(value) => (Kind::Boolean, value.into()),
            ScalarKind::DateTime => (Kind::Date, 0),
            ScalarKind::Float => match text.parse::<f64>() {
                Ok(value) if value.is_finite() || text.ends_with(['f', 'n']) => {
                    (Kind::Float, (value as f32).to_bits())
                }
                _ => return Err(self.error("this number is malformed, or too large")),
            },
            ScalarKind::Integer(radix) => {
                let value = i128::from_str_radix(&text, radix.value())
                    .map_err(|_| self.error("this number is malformed, or too large"))?;
                match i32::try_from(value) {
                    Ok(short) => (Kind::Integer, short.cast_unsigned()),
                    Err(_) => (Kind::LongInteger, self.store(&value.to_string())),
                }
            }
        };
        if let (Some(list), Kind::Integer | Kind::LongInteger | Kind::Float) = (self.open.last_mut(), kind) {
            list.commas.see(self.source.input(), self.span);
        }
        self.place(kind, content).map(drop)
    }

    /// That of the next value.
    fn depth(&self) -> Result<usize, ParseError> {
        let depth = self.open.last().map_or(0, |open| open.depth) + self.path.len().saturating_sub(1);
        if depth > MAX_DEPTH { Err(self.too_deep()) } else { Ok(depth) }
    }

    fn open(&mut self, kind: Kind) -> Result<(), ParseError> {
        let depth = self.depth()? + 1;
        if depth > MAX_DEPTH {
            return Err(self.too_deep());
        }
        let node = self.place(kind, ROOT)?;
        self.open.push(Open { node, depth, items: 0, commas: CommaWatch::default() });
        Ok(())
    }

    fn close(&mut self) -> Result<(), ParseError> {
        let Open { node, items, commas, .. } =
            self.open.pop().ok_or_else(|| self.error("nothing is open"))?;
        if let Some(comma) = commas.suspect(self.source.input(), items)
            && self.document.decimal_commas.len() < MAX_DECIMAL_COMMAS
        {
            self.document.decimal_commas.push((node, comma));
        }
        self.pack_pair(node);
        Ok(())
    }

    /// Most of a saved scene is pairs of floats, so a list that is one gives up the nodes of its items.
    fn pack_pair(&mut self, list: u32) {
        let Document { nodes, pairs, .. } = &mut self.document;
        if let [pair, x, y] = &mut nodes[list as usize..]
            && (pair.kind, x.kind, y.kind, pair.line) == (Kind::List, Kind::Float, Kind::Float, y.line)
        {
            (pair.kind, pair.content) = (Kind::Pair, pairs.len() as u32);
            pairs.push([x.content, y.content].map(f32::from_bits));
            nodes.truncate(list as usize + 1);
        }
    }

    /// Adds a value to the open list, or to a table under the keys before it.
    fn place(&mut self, kind: Kind, content: u32) -> Result<u32, ParseError> {
        let parent = self.open.last().map_or(self.section, |open| open.node);
        if let Some(list) = self.open.last_mut()
            && self.document.nodes[parent as usize].kind == Kind::List
        {
            list.items += 1;
            let items = list.items;
            self.check_count("values in a list", items, MAX_LIST)?;
            return self.append(parent, 0, kind, content);
        }
        let (table, key) = self.follow_path(parent, Kind::DottedTable)?;
        let is_closed = table != parent && self.node(table).kind != Kind::DottedTable;
        if is_closed || self.member(table, key).is_some() {
            return Err(self.duplicate());
        }
        self.add_member(table, key, kind, content)
    }

    fn table_header(&mut self) -> Result<(), ParseError> {
        let ((parent, key), line) = (self.follow_path(ROOT, Kind::ImpliedTable)?, self.line);
        self.section = match self.member(parent, key) {
            None => self.add_member(parent, key, Kind::HeaderTable, ROOT)?,
            Some(table) if self.node(table).kind == Kind::ImpliedTable => {
                (self.node(table).kind, self.node(table).line) = (Kind::HeaderTable, line);
                table
            }
            Some(_) => return Err(self.duplicate()),
        };
        Ok(())
    }

    fn entry_header(&mut self) -> Result<(), ParseError> {
        let (parent, key) = self.follow_path(ROOT, Kind::ImpliedTable)?;
        let list = match self.member(parent, key) {
            None => self.add_member(parent, key, Kind::ListOfHeaders, ROOT)?,
            Some(list) if self.node(list).kind == Kind::ListOfHeaders => list,
            Some(_) => return Err(self.duplicate()),
        };
        self.section = self.append(list, 0, Kind::HeaderTable, ROOT)?;
        Ok(())
    }

    /// Uses up the path, and returns its last key with the table for that. New tables are of `kind`.
    fn follow_path(&mut self, mut table: u32, kind: Kind) -> Result<(u32, u32), ParseError> {
        let last = self.path.pop().ok_or_else(|| self.error("this needs a key"))?;
        for step in 0..self.path.len() {
            let key = self.path[step];
            let Some(child) = self.member(table, key) else {
                table = self.add_member(table, key, kind, ROOT)?;
                continue;
            };
            table = match self.node(child).kind {
                Kind::ListOfHeaders => self.node(child).content,
                Kind::DottedTable => child,
                Kind::HeaderTable if kind != Kind::DottedTable => child,
                Kind::ImpliedTable => {
                    self.node(child).kind = kind;
                    child
                }
                _ => return Err(self.duplicate()),
            };
        }
        self.path.clear();
        Ok((table, last))
    }

    fn member(&self, table: u32, key: u32) -> Option<u32> {
        let mut scanned = self.document.children(table).take(SCANNED_MEMBERS);
        let found = scanned.find(|&child| { self.document.nodes[child as usize].key } == key);
        found.or_else(|| self.later_members.get(&(table, key)).copied())
    }

    fn add_member(&mut self, table: u32, key: u32, kind: Kind, content: u32) -> Result<u32, ParseError> {
        let member = self.append(table, key, kind, content)?;
        if self.document.children(table).nth(SCANNED_MEMBERS).is_some() {
            self.check_count("different keys", self.later_members.len() + 1, MAX_KEYS)?;
            self.later_members.insert((table, key), member);
        }
        Ok(member)
    }

    fn append(&mut self, parent: u32, key: u32, kind: Kind, content: u32) -> Result<u32, ParseError> {
        let values = self.document.nodes.len() + 2 * self.document.pairs.len();
        self.check_count("values in a scene file", values, MAX_VALUES)?;
        let child = self.document.nodes.len() as u32;
        let (last, mut first) = (self.node(parent).content, child);
        if last != ROOT {
            first = self.node(last).next;
            self.node(last).next = child;
        }
        self.node(parent).content = child;
        self.document.nodes.push(Node { kind, content, key, next: first, line: self.line });
        Ok(child)
    }
}
