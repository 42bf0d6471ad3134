//! Everything that can be clicked or typed, with its name and its key.

use crate::{Colouring, Key, Knob, Overlay, Substance, Tool};

/// A button, a slider or a row of the menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// Picks a tool.
    Tool(Tool),
    /// Sets a number.
    Slider(Knob),
    /// The same number, to be typed.
    Value(Knob),
    /// Picks what colours mean.
    Colouring(Colouring),
    /// Shows or hides an overlay.
    Overlay(Overlay),
    /// Opens the scene menu.
    Scenes,
    /// Opens the scene at this place in [`shingle::scenes::all`].
    Scene(usize),
    /// Stops time, or starts it.
    Pause,
    /// Pauses, and takes one step.
    Step,
    /// Starts the scene again.
    Reset,
    /// Empties the world.
    Clear,
    /// Goes back to before the last edit.
    Undo,
    /// Asks for a file to write.
    Save,
    /// Asks for a file to read.
    Open,
    /// Shows everything.
    Fit,
    /// Shows the keys.
    Help,
    /// Opens the scene at this place in [`Example::ALL`](crate::Example::ALL).
    Example(usize),
    /// Picks the form at this place among [the tool's](Tool::forms).
    Form(usize),
    /// Takes back an undo.
    Redo,
    /// Goes to a time in the past.
    Timeline,
    /// Asks for a file to record to, or stops recording.
    Record,
    /// Shows or hides the plots.
    Plots,
    /// Adds a copy of the selection.
    Duplicate,
    /// Keeps the selection, to paste.
    Copy,
    /// Adds what was copied.
    Paste,
    /// Removes the selection.
    Delete,
    /// Makes the selected bodies of the substance at this place in [`Substance::ALL`].
    Substance(usize),
    /// Fixes them in place, or lets them loose.
    Fix(bool),
    /// Shows or hides the counts and the times of steps.
    Profiler,
    /// In a web page, copies a link to the world.
    Link,
    /// In a narrow window, shows or hides the tools and the sliders.
    Sidebar,
    /// On a touch screen, stands for a key that drives.
    Pad(Key),
}

impl Control {
    pub(super) const TOOLBAR: &[&[Self]] = &[
        &[Self::Pause, Self::Step],
        &[Self::Undo, Self::Redo, Self::Reset, Self::Clear],
        &[Self::Save, Self::Open, Self::Link, Self::Record],
        &[Self::Plots, Self::Tool(Tool::Ruler), Self::Overlay(Overlay::Grid)],
        &[Self::Fit, Self::Help],
    ];

    /// What a letter stands for.
    pub(crate) fn typed(letter: char) -> Option<Self> {
        Some(match letter {
            ' ' => Self::Pause,
            '.' => Self::Step,
            'r' => Self::Reset,
            'u' => Self::Undo,
            'f' => Self::Fit,
            'h' | '?' => Self::Help,
            '#' => Self::Overlay(Overlay::Grid),
            ';' => Self::Tool(Tool::Ruler),
            '1' => Self::Overlay(Overlay::Cells),
            '2' => Self::Overlay(Overlay::Contacts),
            '3' => Self::Overlay(Overlay::Sleepers),
            _ => Self::Tool(Tool::ALL.into_iter().find(|tool| tool.key() == letter)?),
        })
    }

    /// What a letter stands for with Ctrl.
    pub(crate) fn shortcut(letter: char) -> Option<Self> {
        Some(match letter {
            'z' => Self::Undo,
            'y' => Self::Redo,
            's' => Self::Save,
            'o' => Self::Open,
            'r' => Self::Record,
            'p' => Self::Plots,
            'd' => Self::Duplicate,
            'c' => Self::Copy,
            'v' => Self::Paste,
            _ => return None,
        })
    }

    /// Its label, and a line on what it does.
    pub(super) fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::Tool(tool) => (tool.name(), tool.hint()),
            Self::Slider(knob) => (knob.name(), knob.hint()),
            Self::Colouring(Colouring::Body) => ("Body", "Each body keeps its own colour (C)"),
            Self::Colouring(Colouring::Speed) => ("Speed", "Fast bodies are bright (C)"),
            Self::Colouring(Colouring::Pressure) => ("Pressure", "Squeezed bodies are bright (C)"),
            Self::Colouring(Colouring::Stress) => ("Stress", "Chains of force are bright (C)"),
            Self::Value(knob) => (knob.name(), "Click to type a value. A range means that bodies differ"),
            Self::Substance(place) => {
                (Substance::ALL[place].name, "Set the density, the friction and the bounciness")
            }
            Self::Fix(true) => ("Fix in place", "Make it an obstacle"),
            Self::Fix(false) => ("Let loose", "Let it move"),
            Self::Link => ("Link", "Copy a link that opens this world"),
            Self::Sidebar => ("Tools", "Show the tools and the sliders"),
            Self::Pad(_) => ("Drive", "Hold to drive"),
            Self::Profiler => ("Profiler", "Counts, energy, and the time of each stage of a step"),
            Self::Overlay(Overlay::Grid) => ("Grid", "Lines at round lengths, which Shift snaps to (#)"),
            Self::Overlay(Overlay::Cells) => {
                ("Cells", "The cells that find neighbours: zoom in to see them (1)")
            }
            Self::Overlay(Overlay::Contacts) => {
                ("Contacts", "Contacts of one colour are solved together (2)")
            }
            Self::Overlay(Overlay::Sleepers) => ("Sleepers", "Sleeping bodies turn grey (3)"),
            Self::Overlay(Overlay::Trails) => {
                ("Trails", "The paths of the selected bodies, or of any. Up to 100")
            }
            Self::Overlay(Overlay::Velocity) => {
                ("Velocity", "Arrows on the selected bodies, or on any. Up to 100")
            }
            Self::Overlay(Overlay::Force) => {
                ("Force", "The forces on the selected bodies, or on any. Up to 6 get names and values")
            }
            Self::Form(_) => ("Form", "The tool's forms (/)"),
            Self::Redo => ("Redo", "Take back an undo (Ctrl+Y)"),
            Self::Timeline => {
                ("Timeline", "Drag to go back in time, and Play to go on from there (, steps back)")
            }
            Self::Record => ("Record", "Record the view as a GIF or as frames, or stop (Ctrl+R)"),
            Self::Plots => ("Plots", "Plot bodies, joints, the totals or the speeds (Ctrl+P)"),
            Self::Duplicate => ("Duplicate", "Add a copy beside it (Ctrl+D)"),
            Self::Copy => ("Copy", "Keep it, to paste in this scene or another (Ctrl+C)"),
            Self::Paste => ("Paste", "Add what was copied. Ctrl+V puts it under the pointer"),
            Self::Delete => ("Delete", "Remove it (Delete)"),
            Self::Scenes | Self::Scene(_) | Self::Example(_) => ("Scenes", "Choose a scene (Tab)"),
            Self::Pause => ("Pause", "Stop or start time (Space)"),
            Self::Step => ("Step", "Take a single step (.)"),
            Self::Reset => ("Reset", "Start this scene again, as it was opened or saved (R)"),
            Self::Clear => ("Clear", "Leave nothing but an empty box"),
            Self::Undo => ("Undo", "Go back to just before the last change (U or Ctrl+Z)"),
            Self::Save => ("Save", "Save the world as it is now (Ctrl+S)"),
            Self::Open => ("Open", "Open a scene file or a snapshot (Ctrl+O)"),
            Self::Fit => ("Fit", "Show everything (F)"),
            Self::Help => ("Help", "List the tools and keys (H)"),
        }
    }
}
