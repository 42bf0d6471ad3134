//! Pictures over time: an animated GIF, or a folder of PNG files.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::animation::Animation;
use super::{Output, failure, write_png};
use crate::Canvas;

/// Takes pictures of one size, each some time after the last.
pub struct Film(Medium);

enum Medium {
    Gif(Box<Animation>),
    Frames { folder: PathBuf, count: u64 },
}

impl Film {
    /// An animation that loops.
    pub fn gif(path: &Path, size: [usize; 2]) -> Result<Self> {
        Ok(Self(Medium::Gif(Box::new(Animation::create(path, size)?))))
    }

    /// Files from `frame_000000.png` on, in a folder that is made if it is not there.
    pub fn frames(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder).with_context(|| failure(folder))?;
        Ok(Self(Medium::Frames { folder: folder.to_owned(), count: 0 }))
    }

    /// Adds a picture, so many seconds after the first.
    pub fn add(&mut self, canvas: &Canvas, time: f64) -> Result<()> {
        match &mut self.0 {
            Medium::Gif(animation) => animation.add(canvas, time),
            Medium::Frames { folder, count } => {
                Output::create(&frame(folder, *count))?.finish(|output| write_png(canvas, output))?;
                *count += 1;
                Ok(())
            }
        }
    }

    /// Puts the animation in place, whose last picture `hold`s for so many seconds, or removes
    /// the frames that a longer film left in the folder.
    pub fn finish(self, hold: f64) -> Result<()> {
        match self.0 {
            Medium::Gif(animation) => animation.finish(hold),
            Medium::Frames { folder, count } => (count..)
                .map(|number| frame(&folder, number))
                .take_while(|path| path.is_file())
                .try_for_each(|path| fs::remove_file(&path).with_context(|| failure(&path))),
        }
    }
}

fn frame(folder: &Path, number: u64) -> PathBuf {
    folder.join(format!("frame_{number:06}.png"))
}
