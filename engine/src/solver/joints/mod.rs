//! Joints. Most are solved in lanes, one after the other, as contacts are.
//!
//! [Links](links) have one row and a kernel of their own. All others are [blocks](block) of three
//! rows, which their [kind](kinds) defines. Where a load would stretch that too far, a chain or a
//! tree is solved [directly](direct) instead, as one system.

mod block;
mod block_kernel;
mod connections;
mod direct;
mod kinds;
mod links;
mod report;
mod response;

use std::ops::Range;

pub use connections::{Connection, Connections, Dealer};
pub use direct::{Mechanism, find_mechanisms};
pub use report::Report;

use super::context::{Context, Pass};
use super::window::Window;
use crate::colouring::Palette;
use crate::joints::Joints;
use crate::math::WIDTH;
use crate::pace::Stretch;
use block::Block;
use direct::Direct;
use links::Links;

/// The joints of one group.
#[derive(Clone, Debug, Default)]
pub struct JointGroup {
    blocks: Vec<Block>,
    links: Links,
    anchored_links: Links,
    /// How many joints those three have.
    in_lanes: usize,
    pub direct: Direct,
    /// At the end of the slice.
    pub stretch: Stretch,
}

impl JointGroup {
    pub fn len(&self) -> usize {
        self.in_lanes + self.direct.len()
    }

    /// The work of a pass, in batches.
    pub fn work(&self) -> usize {
        self.in_lanes.div_ceil(WIDTH) + 16 * self.direct.len()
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
        self.in_lanes = connections.len();
    }

    /// Runs those in lanes. Returns whether anything was absorbed.
    pub fn run_lanes(&mut self, pass: Pass, window: &mut Window, context: &Context) -> bool {
        self.in_lanes > 0
            && !matches!(pass, Pass::Bounce | Pass::Part)
            && block_kernel::run(&mut self.blocks, pass, window, context)
                | self.links.run(pass, window, context)
                | self.anchored_links.run(pass, window, context)
    }

    /// Runs the others, after the contacts: those would drag a light link out of its chain.
    pub fn finish(&mut self, pass: Pass, window: &mut Window, context: &Context) -> bool {
        let any = self.direct.len() > 0
            && !matches!(pass, Pass::Bounce | Pass::Part)
            && self.direct.run(pass, window, context);
        if pass == Pass::Relax && context.is_last && self.len() > 0 {
            let blocks = self.blocks.iter().map(|block| block.strain);
            let links = self.links.strains().chain(self.anchored_links.strains());
            self.stretch = report::sum(blocks.chain(links).chain(self.direct.strains(context)));
        }
        any
    }

    pub fn report(&self, report: &mut Report) {
        self.blocks.iter().for_each(|block| block.report(report, None));
        self.links.report(report);
        self.anchored_links.report(report);
        self.direct.report(report);
    }
}
