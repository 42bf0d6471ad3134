//! Shingle's playground, all but its window.
//!
//! ```text
//!          Event           Command
//! window  ------>   App   -------->  Session
//!         <------         <--------
//!          Canvas           Frame
//! ```
//!
//! A [`Session`] owns the world, and an [`App`] the interface. [`Live`] gives each a thread, and
//! tests join them directly.

mod app;
mod camera;
mod draw;
pub mod export;
mod frame;
mod knobs;
mod live;
mod sim;
mod tools;
mod ui;

pub use app::{App, Button, Event, Key, UI_SCALES};
pub use camera::{Camera, Rect};
pub use draw::{Canvas, Painter};
pub use frame::{Colouring, Frame, Lens, Message, Overlay, Report, Score, StepTimes, accuracy_warning};
pub use knobs::{Knob, Knobs};
pub use live::Live;
pub use sim::{Command, Session, Source};
pub use tools::{Stroke, Tool};
pub use ui::Control;
