//! What the interface asks of a session.

use std::path::PathBuf;

use shingle::Vec2;
use shingle::scenes::Role;

use super::Source;
use crate::{Chart, Edit, Knob, Lens, Stroke, Substance, Tool};

/// Something that the user asks of the world.
#[derive(Clone, Debug)]
pub enum Command {
    /// Replaces the world.
    Open(Source),
    /// Writes a scene file, a snapshot or a table, as the name's ending says. As the answer to a
    /// [question](crate::Report::question) it writes the unsaved work, even if that is off the screen.
    Save(PathBuf),
    /// Opens the same source again, or the file that it was saved to.
    Reset,
    /// Leaves an empty box.
    Clear,
    /// Keeps the world for [`Undo`](Self::Undo). Every other edit but `Set` does so itself.
    Checkpoint,
    /// Goes back to the last checkpoint.
    Undo,
    /// Stops time, or starts it.
    TogglePause,
    /// Pauses, and takes one step.
    Step,
    /// Moves a slider.
    Set(Knob, f32),
    /// Starts a stroke.
    Press(Stroke),
    /// Goes on with it.
    Drag(Stroke),
    /// Ends it, and makes what it describes.
    Release,
    /// Ends it, and makes nothing.
    Cancel,
    /// Works a flipper or the plunger, or lets it go.
    Hold(Role, bool),
    /// Tells the user why what was typed has changed nothing.
    Refuse(String),
    /// Says what frames must hold.
    Look(Lens),

    /// Replaces the world, but first [asks](crate::Report::question) if that would drop unsaved work.
    AskToOpen(Source),
    /// [Quits](crate::Session::has_quit), and asks likewise.
    AskToQuit,
    /// Answers the question: go on, and drop the work.
    Discard,
    /// Answers the question: do nothing.
    Stay,
    /// Replaces the world with the [offer](crate::Report::offers) of this key, and puts off the others.
    Restore(usize),
    /// Deletes the offer of this key.
    DiscardOffer(usize),
    /// Leaves the offers for a later start.
    PutOffOffers,

    /// Takes back an undo.
    Redo,
    /// Pauses, and goes to the nearest time that the timeline holds.
    Scrub(f64),
    /// Holds a key that may drive motors, by its [name](shingle::Drive), or lets it go.
    Drive(String, bool),
    /// Makes a body of an outline, as a stroke of [`Tool::Draw`] says.
    Draw(Vec<Vec2>, Stroke),

    /// Starts a stroke of [`Tool::Select`] that adds to the selection.
    PressToAdd(Stroke),
    /// Selects what is at the start of a stroke, unless that is selected already.
    SelectAt(Stroke),
    /// Gives the selected bodies the density, the surface and the colour of a substance.
    MakeOf(Substance),
    /// Fixes them in place, or lets them loose.
    Fix(bool),
    /// Selects everything.
    SelectAll,
    /// Selects nothing.
    Deselect,
    /// Says whether what is joined to the selection is moved, copied and deleted with it.
    BringJoined(bool),
    /// Changes a property of the selection.
    Edit(Edit),
    /// Keeps the selection, to paste.
    Copy,
    /// Keeps it likewise, and removes it.
    Cut,
    /// Adds what was copied, around a point.
    Paste(Vec2),
    /// Adds a copy of the selection beside it.
    Duplicate,
    /// Removes the selection.
    Delete,

    /// Says what to plot, if anything.
    Plot(Option<Chart>),
    /// Writes the numbers of the plot as a table.
    SavePlot(PathBuf),
    /// Starts to record the view, at a size in pixels: as a GIF if the name ends so, and else as a
    /// folder of frames.
    Record(PathBuf, [usize; 2]),
    /// Finishes the recording.
    StopRecording,
}

impl Command {
    /// Drops those that the next one makes pointless, so that a flood of moves costs one edit.
    pub fn without_outdated(commands: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut batch = Vec::<Self>::new();
        for command in commands {
            batch.pop_if(|last| last.is_outdated_by(&command));
            batch.push(command);
        }
        batch
    }

    /// Whether nothing is lost by skipping this one, when `next` comes right after it.
    fn is_outdated_by(&self, next: &Self) -> bool {
        match (self, next) {
            (Self::Scrub(_), Self::Scrub(_)) => true,
            (Self::Drag(stroke), Self::Drag(_)) => stroke.tool == Tool::Select,
            (Self::Edit(edit), Self::Edit(next)) => edit.gesture == next.gesture,
            _ => false,
        }
    }

    /// Whether a stroke can go on across it.
    pub(super) fn spares_stroke(&self) -> bool {
        use Command::*;
        matches!(
            self,
            Drag(_)
                | Release
                | TogglePause
                | Step
                | Set(..)
                | Hold(..)
                | Drive(..)
                | Look(_)
                | Plot(_)
                | Copy
        )
    }
}
