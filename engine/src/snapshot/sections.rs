//! The frame of format version 2: a list of sections, each with a tag and a length.
//!
//! As in PNG, a tag that starts with a capital marks a section that a reader must understand. Those
//! hold physical state. A feature adds a section, and a section's layout never changes.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{SnapshotError, append, require};

pub type Tag = [u8; 4];

/// The most sections in a snapshot.
const MAX_SECTIONS: usize = 1024;

/// Appends a section.
pub fn write(mut bytes: Vec<u8>, tag: Tag, value: &impl Serialize) -> Vec<u8> {
    bytes.extend(tag);
    bytes.extend(0_u64.to_le_bytes());
    let start = bytes.len();
    let mut bytes = append(bytes, value);
    let length = (bytes.len() - start) as u64;
    bytes[start - size_of::<u64>()..start].copy_from_slice(&length.to_le_bytes());
    bytes
}

/// Appends a section that is left out where a world has nothing for it.
pub fn write_some(bytes: Vec<u8>, tag: Tag, value: Option<impl Serialize>) -> Vec<u8> {
    value.iter().fold(bytes, |bytes, value| write(bytes, tag, value))
}

/// The contents of each section.
#[derive(Default)]
pub struct Sections<'a>(BTreeMap<Tag, &'a [u8]>);

impl<'a> Sections<'a> {
    /// Refuses a section of physical state that is not among the `known`.
    pub fn split(mut bytes: &'a [u8], known: &[Tag]) -> Result<Self, SnapshotError> {
        let mut sections = BTreeMap::new();
        while !bytes.is_empty() {
            let (tag, contents) =
                take_one(&mut bytes).ok_or(SnapshotError::Damaged("a section is cut short"))?;
            if !tag[0].is_ascii_lowercase() && !known.contains(&tag) {
                return Err(SnapshotError::UnknownSection(tag.escape_ascii().to_string()));
            }
            require(sections.insert(tag, contents).is_none(), "a section is there twice")?;
            require(sections.len() <= MAX_SECTIONS, "it has more than 1,024 sections")?;
        }
        Ok(Self(sections))
    }

    pub fn bytes(&self, tag: Tag) -> Option<&'a [u8]> {
        self.0.get(&tag).copied()
    }

    /// The value in a section, if that is there.
    pub fn read<T: DeserializeOwned>(&self, tag: Tag) -> Result<Option<T>, SnapshotError> {
        let decode = |bytes| match postcard::take_from_bytes(bytes) {
            Ok((value, [])) => Ok(value),
            _ => Err(SnapshotError::Damaged("its state cannot be decoded")),
        };
        self.bytes(tag).map(decode).transpose()
    }
}

fn take_one<'a>(bytes: &mut &'a [u8]) -> Option<(Tag, &'a [u8])> {
    let (&tag, rest) = bytes.split_first_chunk()?;
    let (&length, rest) = rest.split_first_chunk()?;
    let contents;
    (contents, *bytes) = rest.split_at_checked(u64::from_le_bytes(length).try_into().ok()?)?;
    Some((tag, contents))
}
