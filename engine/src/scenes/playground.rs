//! Scenes.

use super::Recipe;

pub const RECIPES: &[Recipe] = &[];
