//! Pictures over time: an animated GIF, or a folder of PNG files.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::output::failure;
use super::{Output, write_png};
use crate::{Canvas, Session};

/// From 1, for the best palette, to 30, for the quickest.
const PALETTE_SPEED: i32 = 20;

/// Takes pictures of one size, each some steps after the last.
pub struct Film(Medium);

enum Medium {
    Gif { encoder: gif::Encoder<Output>, delay: u16 },
    Frames { folder: PathBuf, count: u64 },
}

impl Film {
    /// An animation that loops, of a picture for `every` so many steps.
    pub fn gif(path: &Path, [width, height]: [usize; 2], every: u64) -> Result<Self> {
        let mut encoder =
            gif::Encoder::new(Output::create(path)?, width.try_into()?, height.try_into()?, &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        // In hundredths of a second. Browsers stretch any delay under two.
        let delay = (100.0 * every as f32 * Session::STEP).round().max(2.0) as u16;
        Ok(Self(Medium::Gif { encoder, delay }))
    }

    /// Files from `frame_000000.png` on, in a folder that is made if it is not there.
    pub fn frames(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder).with_context(|| failure(folder))?;
        Ok(Self(Medium::Frames { folder: folder.to_owned(), count: 0 }))
    }

    /// Adds a picture.
    pub fn add(&mut self, canvas: &Canvas) -> Result<()> {
        match &mut self.0 {
            Medium::Gif { encoder, delay } => {
                let [width, height] = canvas.size().map(u16::try_from);
                let picture = gif::Frame::from_rgb_speed(width?, height?, &canvas.to_rgb(), PALETTE_SPEED);
                Ok(encoder.write_frame(&gif::Frame { delay: *delay, ..picture })?)
            }
            Medium::Frames { folder, count } => {
                Output::create(&frame(folder, *count))?.finish(|output| write_png(canvas, output))?;
                *count += 1;
                Ok(())
            }
        }
    }

    /// Puts the animation in place, or removes the frames that a longer film left in the folder.
    pub fn finish(self) -> Result<()> {
        match self.0 {
            Medium::Gif { encoder, .. } => encoder.into_inner()?.finish(|_| Ok(())),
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
