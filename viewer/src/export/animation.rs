//! An animated GIF that lasts as long as the run.
//!
//! A GIF counts in hundredths of a second, and a step at 60 Hz is 1⅔ of those. So each picture starts at its
//! own time, rounded, and no rounding adds up.

use std::path::Path;

use anyhow::Result;

use super::Output;
use crate::Canvas;

/// From 1, for the best palette, to 30, for the quickest.
const PALETTE_SPEED: i32 = 20;
/// In hundredths of a second. Browsers stretch any shorter delay to ten.
const LEAST_DELAY: u16 = 2;

pub(super) struct Animation {
    encoder: gif::Encoder<Output>,
    /// The latest picture and its time. It is written once the next one tells how long it lasts.
    pending: Option<(gif::Frame<'static>, f64)>,
    /// The length of what has been written, in hundredths of a second.
    length: u64,
}

impl Animation {
    pub fn create(path: &Path, [width, height]: [usize; 2]) -> Result<Self> {
        let mut encoder =
            gif::Encoder::new(Output::create(path)?, width.try_into()?, height.try_into()?, &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(Self { encoder, pending: None, length: 0 })
    }

    pub fn add(&mut self, canvas: &Canvas, time: f64) -> Result<()> {
        let [width, height] = canvas.size().map(u16::try_from);
        let picture = gif::Frame::from_rgb_speed(width?, height?, &canvas.to_rgb(), PALETTE_SPEED);
        match self.pending.replace((picture, time)) {
            // A picture for every step is more than browsers show, so one whose time has passed is left out.
            Some((earlier, _)) if hundredths(time) > self.length => self.show_until(time, earlier),
            _ => Ok(()),
        }
    }

    pub fn finish(mut self, hold: f64) -> Result<()> {
        if let Some((last, time)) = self.pending.take() {
            self.show_until(time + hold, last)?;
        }
        self.encoder.into_inner()?.finish(|_| Ok(()))
    }

    fn show_until(&mut self, time: f64, picture: gif::Frame) -> Result<()> {
        let wanted = hundredths(time).saturating_sub(self.length);
        let delay = u16::try_from(wanted).unwrap_or(u16::MAX).max(LEAST_DELAY);
        self.length += u64::from(delay);
        Ok(self.encoder.write_frame(&gif::Frame { delay, ..picture })?)
    }
}

fn hundredths(seconds: f64) -> u64 {
    (100.0 * seconds).round() as u64
}
