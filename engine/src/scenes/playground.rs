//! Scenes to play with.

mod tag;

pub use tag::{Role, Tag};

use super::Recipe;

pub const RECIPES: &[Recipe] = &[];
