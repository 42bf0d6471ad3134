//! Extended XYZ: for each frame a count, a line of keys, and a line for each body.

use std::fs::File;
use std::io::{self, BufWriter, Stdout, Write};
use std::path::Path;

use glam::Vec2;

use super::frame::{Frame, Values};
use crate::atomic_file::{AtomicWriteFile, open_atomically};

/// The names that this format gives to columns of the frame, or that its readers take for those.
pub const RESERVED: [&str; 10] =
    ["symbols", "numbers", "Z", "element", "type", "pos", "position", "positions", "velo", "user_data_high"];

pub enum XyzFile {
    Replacement(BufWriter<AtomicWriteFile>),
    /// A pipe or a device, which must not be replaced.
    Stream(BufWriter<File>),
    Standard(BufWriter<Stdout>),
}

impl XyzFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        Ok(match path.metadata() {
            // Opened anew, it would have a position of its own in a file, and a socket would not open at all.
            _ if path == Path::new("/dev/stdout") => Self::Standard(BufWriter::new(io::stdout())),
            Ok(found) if !found.is_file() => {
                Self::Stream(BufWriter::new(File::options().append(true).open(path)?))
            }
            _ => Self::Replacement(BufWriter::new(open_atomically(path)?)),
        })
    }

    pub fn record(&mut self, frame: &Frame) -> io::Result<()> {
        match self {
            Self::Replacement(file) => write(frame, file),
            Self::Stream(file) => write(frame, file),
            Self::Standard(output) => write(frame, output),
        }
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Self::Replacement(file) => file.into_inner()?.commit(),
            // Each frame was flushed.
            Self::Stream(_) | Self::Standard(_) => Ok(()),
        }
    }
}

// `{:?}` gives the fewest digits that read back as the same number, and an exponent where that is shorter.
fn write(frame: &Frame, output: &mut impl Write) -> io::Result<()> {
    writeln!(output, "{}", frame.positions.len())?;
    write_keys(frame, output)?;
    for (body, Vec2 { x, y }) in frame.positions.iter().enumerate() {
        write!(output, "{x:?} {y:?} 0")?;
        for (_, values) in &frame.columns {
            match values {
                Values::Reals(values) => write!(output, " {:?}", values[body]),
                Values::Vectors(values) => write!(output, " {:?} {:?} 0", values[body].x, values[body].y),
                // Readers keep integers in 32 bits, with a sign.
                Values::Counts(values) => write!(output, " {}", values[body] as i32),
                Values::Bits(values) => {
                    write!(output, " {} {}", values[body] as i32, (values[body] >> 32) as i32)
                }
            }?;
        }
        writeln!(output)?;
    }
    output.flush()
}

fn write_keys(frame: &Frame, output: &mut impl Write) -> io::Result<()> {
    let [min, max] = frame.bounds.map(|bounds| bounds.corners()).or(frame.extent).unwrap_or_default();
    // Readers invert the cell, so it needs a volume. A depth of 1 makes that its area.
    let [width, height] =
        (max.as_dvec2() - min.as_dvec2()).to_array().map(|side| if side > 0.0 { side } else { 1.0 });
    write!(output, r#"Lattice="{width:?} 0 0 0 {height:?} 0 0 0 1" Origin="{:?} {:?} -0.5""#, min.x, min.y)?;
    write!(output, " Properties=pos:R:3")?;
    for (name, values) in &frame.columns {
        let name = match name.as_str() {
            "velocity" => "velo",
            // Readers take `species` for a chemical element.
            "species" => "type",
            name => name,
        };
        match values {
            Values::Reals(_) => write!(output, ":{name}:R:1"),
            Values::Vectors(_) => write!(output, ":{name}:R:3"),
            Values::Counts(_) => write!(output, ":{name}:I:1"),
            Values::Bits(_) => write!(output, ":{name}:I:1:{name}_high:I:1"),
        }?;
    }
    let wraps = frame.bounds.map(|bounds| bounds.wraps()).unwrap_or_default();
    let [x, y] = wraps.map(|wraps| if wraps { 'T' } else { 'F' });
    writeln!(output, r#" pbc="{x} {y} F" Time={:?}"#, frame.time)
}
