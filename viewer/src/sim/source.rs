//! Where a world comes from.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use shingle::scenes::{self, Recipe};
use shingle::{SceneInfo, World};

use crate::{Example, IN_BROWSER, Link, export};

/// Where a world comes from.
#[derive(Clone, Debug)]
pub enum Source {
    /// A built-in scene, with about this many bodies.
    Scene(&'static Recipe, usize),
    /// A scene file or a snapshot.
    File(PathBuf),
    /// A built-in scene file.
    Example(&'static Example),
    /// The title and the snapshot of a [draft](crate::Draft) from an earlier run.
    Draft(String, Arc<[u8]>),
    /// The scene file that a [`Link`] holds.
    Link(Arc<str>),
}

impl Source {
    /// All that are built in, each at its own size.
    pub fn built_in() -> impl Iterator<Item = Self> {
        scenes::all()
            .map(|recipe| Self::Scene(recipe, recipe.bodies))
            .chain(Example::ALL.iter().map(Self::Example))
    }

    /// A built-in scene as the menu opens it. A web page has one thread, and so fewer bodies.
    pub fn of_menu(recipe: &'static Recipe) -> Self {
        Self::Scene(recipe, if IN_BROWSER { recipe.bodies.min(10_000) } else { recipe.bodies })
    }

    /// The built-in one of a name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        let example = || Example::ALL.iter().find(|it| it.name.eq_ignore_ascii_case(name)).map(Self::Example);
        scenes::find(name).map(|recipe| Self::Scene(recipe, recipe.bodies)).or_else(example)
    }

    /// The name of the scene or the file.
    pub fn title(&self) -> String {
        match self {
            Self::Scene(recipe, _) => recipe.name.to_owned(),
            Self::File(path) => path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            Self::Example(example) => example.name.to_owned(),
            Self::Draft(title, _) => title.clone(),
            Self::Link(_) => "link".into(),
        }
    }

    /// One line on what a built-in one shows.
    pub fn about(&self) -> &'static str {
        match self {
            Self::Scene(recipe, _) => recipe.about,
            Self::File(_) | Self::Draft(..) => "",
            Self::Link(_) => "Opened from a link",
            Self::Example(example) => example.about(),
        }
    }

    pub(super) fn load(&self) -> Result<(World, SceneInfo)> {
        match self {
            Self::Scene(recipe, bodies) => {
                let (scene, mut info) = (recipe.scene(*bodies)?, SceneInfo::default());
                info.view = Some(scene.view);
                Ok((scene.build()?, info))
            }
            Self::File(path) => export::load(path),
            Self::Example(example) => Ok(World::from_scene_toml(example.text)?),
            Self::Link(text) => {
                let (world, info) = World::from_scene_toml(text)?;
                let (bodies, most) = (world.len(), Link::MAX_BODIES);
                ensure!(bodies <= most, "it has {bodies} bodies, and the most in a link is {most}");
                Ok((world, info))
            }
            Self::Draft(_, snapshot) => Ok(World::restore_with_info(snapshot)?),
        }
    }
}
