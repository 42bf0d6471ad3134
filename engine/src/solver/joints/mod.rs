//! Joints. Most are solved in lanes, one after the other, as contacts are.
//!
//! [Links](links) have one row and a kernel of their own. All others are [blocks](block) of three
//! rows, which their [kind](kinds) defines. Where a load would stretch that too far, a chain or a
//! tree is solved [directly](super::direct) instead, as one system.

mod block;
mod block_geometry;
mod block_kernel;
mod breaking;
mod connections;
mod edits;
mod kinds;
mod link_kernel;
mod links;
mod report;
mod response;

use std::ops::Range;

pub use block::{Applied, Block};
pub use connections::{Connection, Connections, Dealer};
pub use edits::need_of_edited_joints;
pub use kinds::Form;
pub use report::{Broken, News, Report, Terms};
pub use response::Stop;

use educe::Educe;

use super::batches::join_alike;
use super::context::{Context, Pass};
use super::window::Window;
use crate::buffer;
use crate::colouring::Palette;
use crate::joints::Joints;
use crate::math::{ToScratch, with_widest_simd};
use crate::pace::Reading;
use links::Links;

/// The joints of one group that are solved in lanes.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct JointGroup {
    blocks: Vec<Block>,
    links: Links,
    anchored_links: Links,
    /// How many joints those three have.
    len: usize,
    /// How far into the slice the blocks were last measured.
    measured: f32,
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
        let (start, mut by_kind) = (window.start, connections.blocks.iter().copied().scratch());
        by_kind.sort_unstable_by_key(|connection| (connection.form, connection.slot));
        self.blocks.clear();
        Palette::lend(|palette| {
            self.links.pack(&connections.links, window.clone(), palette, (joints, context));
            self.anchored_links.pack(&connections.anchored_links, window.clone(), palette, (joints, context));
            for alike in by_kind.chunk_by(|a, b| a.form == b.form) {
                let rows = alike.iter().map(|it| it.rows().map(|row| row - start as u32));
                let first = self.blocks.len();
                let dealt = palette.batches(window.len(), rows);
                buffer::make_room(&mut self.blocks, first + dealt.len());
                self.blocks.extend(dealt.iter().map(|members| {
                    Block::new(
                        std::array::from_fn(|lane| &alike[members[lane] as usize]),
                        start,
                        joints,
                        context,
                    )
                }));
                join_alike(&mut self.blocks[first..], palette.colours(), Block::runs_like, |it| {
                    &mut it.joins_next
                });
            }
        });
        self.len = connections.len();
    }

    /// Returns whether anything was absorbed.
    pub fn run(&mut self, pass: Pass, window: &mut Window, context: &Context) -> bool {
        if self.len == 0 || matches!(pass, Pass::Bounce | Pass::Part) {
            return false;
        }
        let have_moved = std::mem::replace(&mut self.measured, context.elapsed) != context.elapsed;
        if pass == Pass::Prepare {
            self.prepare(window, context);
            return false;
        }
        let (blocks, lent) = (&mut self.blocks[..], &mut *window);
        let mut any = !blocks.is_empty()
            && with_widest_simd!(
                level,
                [blocks, lent],
                block_kernel::run(level, blocks, (pass, have_moved), lent, context)
            );
        for links in [&mut self.links, &mut self.anchored_links].into_iter().filter(|it| !it.is_empty()) {
            let lent = &mut *window;
            any |= with_widest_simd!(level, [links, lent], links.run(level, pass, lent, context));
        }
        any
    }

    /// Reads the poses at the start of a slice, and adds the remembered impulses to the bodies' gains.
    fn prepare(&mut self, window: &mut Window, context: &Context) {
        let stiffnesses = context.stiffnesses(window, self.len);
        for block in &mut self.blocks {
            block.prepare(window, stiffnesses, context);
            let gains = block.alone().ends(window.gains, 0.0);
            let gains = block.pushed(gains);
            block.alone().set_ends(gains, window.gains);
        }
        self.links.prepare(window, stiffnesses, context);
        self.anchored_links.prepare(window, stiffnesses, context);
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
