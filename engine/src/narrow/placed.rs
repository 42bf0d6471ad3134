//! The parts of the shaped bodies, turned once a step and laid out in the order of their rows.

use glam::Vec2;
use rayon::prelude::*;

use crate::bodies::Table;
use crate::math::{Pose, rotation};
use crate::parallel;
use crate::shape::Convex;

const ROWS_PER_SHEET: usize = 512;

#[derive(Clone, Debug, Default)]
struct Sheet {
    parts: Vec<Convex>,
    /// Each row's first part, and then the end of the last.
    firsts: Vec<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct Placed {
    sheets: Vec<Sheet>,
}

impl Placed {
    pub fn update(&mut self, bodies: &Table, awake: usize) {
        self.sheets.resize_with(
            if bodies.has_shapes() { awake.div_ceil(ROWS_PER_SHEET) } else { 0 },
            Sheet::default,
        );
        parallel::each(self.sheets.par_iter_mut().enumerate(), |(index, sheet)| {
            sheet.parts.clear();
            sheet.firsts.clear();
            let rows = (index * ROWS_PER_SHEET..awake).take(ROWS_PER_SHEET);
            for (row, geometry) in rows.filter_map(|row| Some((row, bodies.geometry(row)?))) {
                let rotation = rotation(bodies.angle[row]);
                let pose = Pose { position: -rotation.rotate(geometry.centroid), rotation };
                sheet.firsts.resize(row % ROWS_PER_SHEET + 1, sheet.parts.len() as u32);
                sheet.parts.extend(geometry.parts.iter().map(|part| part.placed(pose)));
            }
            sheet.firsts.push(sheet.parts.len() as u32);
        });
    }

    /// A body's parts, about its centre of mass. A plain ball's is put in `spare`.
    #[inline(always)]
    pub fn parts<'a>(&'a self, bodies: &Table, row: usize, spare: &'a mut Option<Convex>) -> &'a [Convex] {
        let shaped = self.sheets.get(row / ROWS_PER_SHEET).and_then(|sheet| {
            let &[first, end] = sheet.firsts.get(row % ROWS_PER_SHEET..)?.first_chunk()?;
            (first < end).then(|| &sheet.parts[first as usize..end as usize])
        });
        shaped.unwrap_or_else(|| {
            std::slice::from_ref(spare.insert(Convex::ball(Vec2::ZERO, bodies.radius[row])))
        })
    }
}
