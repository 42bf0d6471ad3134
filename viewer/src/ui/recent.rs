//! The files that were opened or saved last.

use std::path::{Path, PathBuf};

use crate::export::Output;

const MOST: usize = 8;

#[derive(Debug, Default)]
pub struct Recent {
    /// The newest first.
    pub files: Vec<PathBuf>,
    /// Where they are kept between runs, a path on each line.
    store: Option<PathBuf>,
}

impl Recent {
    pub fn kept_in(store: PathBuf) -> Self {
        let text = std::fs::read_to_string(&store).unwrap_or_default();
        let files = text.lines().map(PathBuf::from).filter(|path| path.is_file()).take(MOST).collect();
        Self { files, store: Some(store) }
    }

    /// The list is a convenience, so a store that cannot be written is passed over.
    pub fn add(&mut self, path: &Path) {
        let Ok(path) = std::path::absolute(path) else { return };
        self.files.retain(|old| *old != path);
        self.files.insert(0, path);
        self.files.truncate(MOST);
        let Some(store) = &self.store else { return };
        let lines: String = self.files.iter().map(|path| format!("{}\n", path.display())).collect();
        #[cfg(not(target_family = "wasm"))]
        store.parent().map(crate::draft_folder::create_private_folder);
        Output::create(store)
            .and_then(|file| file.finish(|output| Ok(output.write_all(lines.as_bytes())?)))
            .ok();
    }
}
