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
//! tests join them directly. A session keeps its unsaved work in a [`DraftStore`], which on the desktop
//! is a [`DraftFolder`].

mod app;
mod camera;
mod catalog;
mod chart;
mod draft_folder;
mod draw;
pub mod export;
mod frame;
mod keyboard;
mod knobs;
mod lens;
mod live;
mod measures;
mod report;
mod sheet;
mod sim;
mod stroke;
mod tools;
mod ui;

pub use app::{App, Button, Event, Key, UI_SCALES};
pub use camera::{Camera, Rect};
pub use catalog::Example;
pub use chart::{Chart, Subject};
pub use draft_folder::DraftFolder;
pub use draw::{Canvas, Painter};
pub use frame::Frame;
pub use keyboard::{Keyboard, System};
pub use knobs::{Knob, Knobs};
pub use lens::{Colouring, Lens, Overlay};
pub use live::Live;
pub use report::{Message, Past, Report, Score, StepTimes, accuracy_warning};
pub use sheet::Edit;
pub use sim::{Command, Draft, DraftId, DraftStore, Offer, Session, Source};
pub use stroke::Stroke;
pub use tools::Tool;
pub use ui::{Control, FONT_LICENCE};
