//! Everything that can be clicked or typed, with its name and its key.

use crate::{Colouring, Knob, Overlay, Tool};

/// A button, a slider or a row of the menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// Picks a tool.
    Tool(Tool),
    /// Sets a number.
    Slider(Knob),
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
    /// Gives the tool its second [form](Tool::forms), or its usual one.
    Form(bool),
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
}

impl Control {
    pub(super) const TOOLBAR: &[&[Self]] = &[
        &[Self::Pause, Self::Step],
        &[Self::Undo, Self::Redo, Self::Reset, Self::Clear],
        &[Self::Save, Self::Open, Self::Record],
        &[Self::Plots, Self::Fit, Self::Help],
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
            '1' => Self::Overlay(Overlay::Grid),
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
            Self::Overlay(Overlay::Grid) => {
                ("Grid", "The cells that find neighbours: zoom in to see them (1)")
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
                ("Force", "Weight is yellow, contacts pink, joints green, and the net force white")
            }
            Self::Form(_) => ("Form", "The tool's two forms (/)"),
            Self::Redo => ("Redo", "Take back an undo (Ctrl+Y)"),
            Self::Timeline => {
                ("Timeline", "Drag to go back in time, and Play to go on from there (, steps back)")
            }
            Self::Record => ("Record", "Record the view as a GIF or as frames, or stop (Ctrl+R)"),
            Self::Plots => ("Plots", "Plot a body, the totals or the speeds (Ctrl+P)"),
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
