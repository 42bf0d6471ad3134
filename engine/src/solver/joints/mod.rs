//! Joints. Most are solved in lanes, one after the other, as contacts are.
//!
//! [Links](links) have one row and a kernel of their own. All others are [blocks](block) of three
//! rows, which their [kind](kinds) defines. Where a load would stretch that too far, a chain or a
//! tree is solved [directly](super::direct) instead, as one system.

mod block;
mod block_kernel;
mod breaking;
mod connections;
mod edits;
mod kinds;
mod links;
mod report;
mod response;

use std::ops::Range;

pub use block::{Applied, Block};
pub use connections::{Connection, Connections, Dealer};
pub use edits::need_of_edited_joints;
pub use report::{Broken, Report};
pub use response::Stop;

use super::context::{Context, Pass};
use super::window::Window;
use crate::colouring::Palette;
use crate::joints::Joints;
use crate::pace::Reading;
use links::Links;

/// The joints of one group that are solved in lanes.
#[derive(Clone, Debug, Default)]
pub struct JointGroup {
    blocks: Vec<Block>,
    links: Links,
    anchored_links: Links,
    /// How many joints those three have.
    len: usize,
}

impl JointGroup {
    pub fn len(&self) -> usize {
        self.len
    }

    /// Colours the connections into batches.
    pub fn pack(
        &mut self,
        connections: &Connections,
        window: Range<usize>,
        (joints, context): (&Joints, &Context),
    ) {
        let (start, mut by_kind) = (window.start, connections.blocks.clone());
        by_kind.sort_by_key(|connection| connection.kind as u8);
        self.blocks.clear();
        Palette::lend(|palette| {
            self.links.pack(&connections.links, window.clone(), palette, (joints, context));
            self.anchored_links.pack(&connections.anchored_links, window.clone(), palette, (joints, context));
            for alike in by_kind.chunk_by(|a, b| a.kind == b.kind) {
                let rows = alike.iter().map(|it| it.rows().map(|row| row - start as u32));
                let eights = palette.batches(window.len(), rows).iter();
                let eights = eights.map(|members| members.map(|member| alike[member as usize]));
                self.blocks.extend(eights.map(|eight| Block::new(&eight, start, joints, context)));
            }
        });
        self.len = connections.len();
    }

    /// Returns whether anything was absorbed.
    pub fn run(&mut self, pass: Pass, window: &mut Window, context: &Context) -> bool {
        self.len > 0
            && !matches!(pass, Pass::Bounce | Pass::Part)
            && block_kernel::run(&mut self.blocks, pass, window, context)
                | self.links.run(pass, window, context)
                | self.anchored_links.run(pass, window, context)
    }

    /// Adds the joints whose error is more than `least`. Their window starts at row `start`.
    pub fn read_loads(&self, start: usize, least: f32, readings: &mut Vec<Reading>) {
        self.blocks.iter().for_each(|block| block.read_loads(start, least, readings));
        self.links.read_loads(start, least, readings);
        self.anchored_links.read_loads(start, least, readings);
    }

    pub fn report(&self, report: &mut Report) {
        self.blocks.iter().for_each(|block| block.report(report, None));
        self.links.report(report);
        self.anchored_links.report(report);
    }
}
