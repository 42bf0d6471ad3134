//! What follows the `#` of a link to the playground: `scene=NAME&bodies=N`, or `world=` and a packed scene file.

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use crate::Source;

/// What a link opens.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Link {
    /// The scene, unless it names none.
    pub source: Option<Source>,
    /// Whether time is to stand still at first.
    pub is_paused: bool,
}

impl Link {
    /// The most letters after the `#`.
    pub const MAX_LENGTH: usize = 64_000;
    /// The most bytes of the scene file that it holds.
    pub const MAX_BYTES: usize = 1_000_000;
    /// The most bodies. A link opens at one click, so it must not stall the page.
    pub const MAX_BODIES: usize = 200_000;

    /// Reads what follows the `#`, with or without that.
    pub fn read(fragment: &str) -> Result<Self> {
        let length = fragment.len();
        ensure!(
            length <= Self::MAX_LENGTH + 1,
            "it has {length} letters, and the most is {}",
            Self::MAX_LENGTH
        );
        let (mut link, mut bodies) = (Self::default(), None);
        for part in fragment.trim_start_matches('#').split('&').filter(|part| !part.is_empty()) {
            let (key, value) = part.split_once('=').unwrap_or((part, ""));
            let source = match &*key.to_ascii_lowercase() {
                "scene" => {
                    Source::named(value).with_context(|| format!("no scene is called `{value:.40}`"))?
                }
                "world" => Source::Link(unpack(value)?.into()),
                "bodies" => {
                    let count = value.parse().ok().filter(|count| (1..=Self::MAX_BODIES).contains(count));
                    let fault = || {
                        format!(
                            "`bodies` takes a count from 1 to {}, and not `{value:.40}`",
                            Self::MAX_BODIES
                        )
                    };
                    bodies = Some(count.with_context(fault)?);
                    continue;
                }
                "paused" => {
                    link.is_paused = true;
                    continue;
                }
                _ => bail!("`{key:.40}` is not one of scene, bodies, world and paused"),
            };
            ensure!(link.source.replace(source).is_none(), "it names two scenes");
        }
        match (&mut link.source, bodies) {
            (Some(Source::Scene(_, count)), Some(bodies)) => *count = bodies,
            (_, Some(_)) => bail!("`bodies` needs a `scene` that comes in any size, such as mixer"),
            _ => {}
        }
        Ok(link)
    }

    /// The fragment that names a built-in scene.
    pub(crate) fn naming(source: &Source) -> Option<String> {
        match source {
            Source::Scene(recipe, bodies) => Some(format!("scene={}&bodies={}", recipe.name, bodies.max(&1))),
            Source::Example(example) => Some(format!("scene={}", example.name)),
            _ => None,
        }
    }

    /// The fragment that holds a scene file.
    pub(crate) fn holding(text: &str) -> Result<String> {
        let pack = || miniz_oxide::deflate::compress_to_vec_zlib(text.as_bytes(), 9);
        let fragment = (text.len() <= Self::MAX_BYTES)
            .then(|| format!("world={}", BASE64_URL_SAFE_NO_PAD.encode(pack())));
        fragment
            .filter(|it| it.len() <= Self::MAX_LENGTH)
            .context("This scene is too large for a link. Save it as a file")
    }
}

/// zlib's checksum finds a link that has lost or changed a letter.
fn unpack(letters: &str) -> Result<String> {
    let damaged = || anyhow!("it is damaged, or only a part of it was copied");
    let packed = BASE64_URL_SAFE_NO_PAD.decode(letters.trim_end_matches('=')).map_err(|_| damaged())?;
    let bytes =
        decompress_to_vec_zlib_with_limit(&packed, Link::MAX_BYTES).map_err(|error| match error.status {
            TINFLStatus::HasMoreOutput => anyhow!("its scene has over {} bytes", Link::MAX_BYTES),
            _ => damaged(),
        })?;
    String::from_utf8(bytes).map_err(|_| damaged())
}
