//! Shingle's playground, all but its window.
//!
//! ```text
//!          Event           Command
//! window  ------>   App   -------->  Session
//!         <------         <--------
//!          Canvas           Frame
//! ```
//!
//! A [`Session`] owns the world, and an [`App`] the interface. On the desktop, `Live` gives each a thread. Tests and
//! the browser's shell join them directly. A session keeps its unsaved work in a [`DraftStore`].
//!
//! Without the feature `playground`, only what draws a world is left: the [`Renderer`], and [`export`].

// Those modules also hold a few parts that only the playground calls.
#![cfg_attr(not(feature = "playground"), allow(dead_code, unused_imports))]

mod camera;
mod capture;
mod draw;
pub mod export;
mod extent;
mod frame;
mod lens;
mod renderer;

pub use camera::{Camera, Rect};
pub use draw::{Canvas, Painter};
pub use extent::view_of;
pub use frame::Frame;
pub use lens::{Colouring, Lens, Overlay};
pub use renderer::Renderer;

#[cfg(feature = "playground")]
mod app;
#[cfg(feature = "playground")]
mod catalog;
#[cfg(feature = "playground")]
mod chart;
#[cfg(all(feature = "playground", not(target_family = "wasm")))]
mod draft_folder;
#[cfg(all(feature = "playground", not(target_family = "wasm")))]
mod keyboard;
#[cfg(feature = "playground")]
mod knobs;
#[cfg(feature = "playground")]
mod link;
#[cfg(all(feature = "playground", not(target_family = "wasm")))]
mod live;
#[cfg(feature = "playground")]
mod measures;
#[cfg(feature = "playground")]
mod opening;
#[cfg(feature = "playground")]
mod report;
#[cfg(feature = "playground")]
mod sheet;
#[cfg(feature = "playground")]
mod sim;
#[cfg(feature = "playground")]
mod stroke;
#[cfg(feature = "playground")]
mod substance;
#[cfg(feature = "playground")]
mod tools;
#[cfg(feature = "playground")]
mod ui;
#[cfg(feature = "playground")]
mod units;

#[cfg(feature = "playground")]
pub use {
    app::{App, Button, Event, Key, Request, UI_SCALES},
    catalog::Example,
    chart::{Chart, Subject},
    knobs::{Knob, Knobs},
    link::Link,
    report::{Message, Past, Report, Score, StepTimes, accuracy_warning},
    sheet::Edit,
    sim::{Command, Draft, DraftId, DraftStore, Offer, Session, Source},
    stroke::Stroke,
    substance::Substance,
    tools::{Form, Tool},
    ui::{Control, FONT_LICENCE},
};

#[cfg(all(feature = "playground", not(target_family = "wasm")))]
pub use {
    draft_folder::DraftFolder,
    keyboard::{Keyboard, System},
    live::Live,
};

/// Whether this build runs in a web page, where there is one thread and no folder to browse.
const IN_BROWSER: bool = cfg!(target_family = "wasm");
