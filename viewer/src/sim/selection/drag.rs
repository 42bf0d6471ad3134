//! Strokes of the Select tool: clicks, boxes, moves, turns and resizing.

use std::f32::consts::PI;

use anyhow::Result;
use shingle::{BodyId, World};

use super::resize::Resizing;
use super::{Carried, Motion, Selection, Thing};
use crate::frame::Highlights;
use crate::sim::Session;
use crate::sim::setup::Setup;
use crate::{Rect, Stroke};

/// What a turn snaps to.
const NOTCH: f32 = PI / 12.0;

#[derive(Debug)]
pub(super) struct Drag {
    stroke: Stroke,
    aim: Aim,
    /// What a click selects, with whether it adds to the selection or takes from it.
    click: Option<(Option<Thing>, bool)>,
    carried: Option<(Carried, Motion)>,
}

#[derive(Clone, Debug, PartialEq)]
enum Aim {
    Box { adds: bool },
    Move,
    Turn,
    Resize { resizing: Resizing, has_begun: bool },
}

impl Drag {
    pub fn resized(&self) -> Option<BodyId> {
        if let Aim::Resize { resizing, has_begun: true } = &self.aim { Some(resizing.id) } else { None }
    }

    pub fn lasso(&self) -> Option<Rect> {
        let is_box = matches!(self.aim, Aim::Box { .. }) && !self.stroke.is_click();
        Rect::holding([self.stroke.from, self.stroke.to]).filter(|_| is_box)
    }
}

impl Selection {
    pub fn is_carrying(&self) -> bool {
        self.drag.as_ref().is_some_and(|drag| drag.carried.is_some() || drag.resized().is_some())
    }

    /// Keeps the selection if the pointer is on it, so that a menu can be for several things.
    pub fn point_at(&mut self, stroke: &Stroke, setup: &Setup) -> Result<()> {
        let under = setup.things_at(stroke.from, stroke.pixel)?;
        if !under.iter().any(|&it| self.holds(it)) {
            self.select(under.iter().find(|it| it.body().is_some()).or(under.first()).copied(), &setup.world);
        }
        Ok(())
    }

    fn grip_at(&self, stroke: &Stroke, world: &World) -> Option<Resizing> {
        let places: Vec<_> = self.grips(world).map(|(body, grip)| body.point_to_world(grip)).collect();
        let place =
            places.iter().position(|it| it.distance(stroke.from) < Highlights::HANDLE * stroke.pixel)?;
        let (body, grip) =
            self.grips(world).nth(place).filter(|_| Highlights::has_room(&places, stroke.pixel))?;
        Some(Resizing::start(body, grip, world))
    }

    pub fn press(&mut self, stroke: Stroke, adds: bool, setup: &Setup) -> Result<()> {
        let (world, under) = (&setup.world, setup.things_at(stroke.from, stroke.pixel)?);
        self.refresh(world);
        let handle = Thing::bounds_of_all(&self.group, world).map(|it| Highlights::handle(it, stroke.pixel));
        // In a crowd there is no empty space to start a box from.
        let is_target = |thing: &Thing| {
            thing.body().is_none_or(|id| {
                world.soft_body_of(id).is_some()
                    || world.body(id).is_ok_and(|it| setup.is_target(it, stroke.pixel))
            })
        };
        // Another click goes on to what lies under the selected thing.
        let next = under.iter().position(|&it| self.holds(it)).map_or(0, |place| (place + 1) % under.len());
        let (first, next) = (under.first().copied(), under.get(next).copied());
        let (aim, click) = if adds {
            (Aim::Box { adds }, Some((first, true)))
        } else if handle.is_some_and(|it| it.distance(stroke.from) < 1.6 * Highlights::HANDLE * stroke.pixel)
        {
            (Aim::Turn, None)
        } else if let Some(resizing) = self.grip_at(&stroke, world) {
            (Aim::Resize { resizing, has_begun: false }, None)
        } else if under.iter().any(|thing| self.group.binary_search(thing).is_ok()) {
            (Aim::Move, Some((next, false)))
        } else if first.as_ref().is_some_and(is_target) {
            self.select(first, world);
            (Aim::Move, None)
        } else {
            (Aim::Box { adds }, Some((first, false)))
        };
        self.drag = Some(Drag { stroke, aim, click, carried: None });
        Ok(())
    }

    pub fn release(&mut self, is_finished: bool, setup: &Setup) {
        let Some(drag) = self.drag.take().filter(|it| is_finished && it.carried.is_none()) else {
            return;
        };
        let things = match (drag.lasso(), drag.click) {
            (Some(rect), _) if drag.aim == (Aim::Box { adds: true }) => {
                [&self.things[..], &setup.things_in(rect)].concat()
            }
            (Some(rect), _) => setup.things_in(rect),
            (None, Some((Some(thing), true))) if self.holds(thing) => {
                let soft = |thing: &Thing| setup.world.soft_body_of(thing.body()?);
                let goes =
                    |it: &Thing| *it == thing || soft(&thing).is_some_and(|whole| soft(it) == Some(whole));
                self.things.iter().copied().filter(|it| !goes(it)).collect()
            }
            (None, Some((thing, true))) => self.things.iter().copied().chain(thing).collect(),
            (None, Some((thing, false))) => Vec::from_iter(thing),
            (None, None) => return,
        };
        self.select(things, &setup.world);
    }

    /// Holds what is carried in its place, and lets go of what the step has removed.
    pub fn after_step(&mut self, world: &mut World) -> Result<()> {
        let losses = world.events().removed().len() + world.events().broken_joints().len();
        if losses > 0 && !self.things.is_empty() {
            self.refresh(world);
        }
        match &mut self.drag {
            Some(Drag { carried: Some((carried, motion)), .. }) => {
                carried.bring_to_rest();
                carried.put(*motion, world)
            }
            Some(Drag { aim: Aim::Resize { resizing, .. }, .. }) => resizing.hold(world),
            _ => Ok(()),
        }
    }
}

impl Session {
    pub(in crate::sim) fn drag_selection(&mut self, stroke: Stroke) -> Result<()> {
        let Some(mut drag) = self.selection.drag.take() else { return Ok(()) };
        drag.stroke = stroke;
        let outcome = match &mut drag.aim {
            Aim::Box { .. } => Ok(()),
            Aim::Resize { has_begun: false, .. } if stroke.is_click() => Ok(()),
            Aim::Resize { resizing, has_begun } => {
                if !std::mem::replace(has_begun, true) {
                    self.keep(self.checkpoint(), None);
                    self.revise();
                }
                resizing.drag(stroke.to - stroke.from, 2.0 * stroke.pixel, &mut self.setup.world)
            }
            Aim::Move | Aim::Turn => self.carry(&mut drag),
        };
        self.selection.drag = Some(drag);
        outcome
    }

    fn carry(&mut self, drag: &mut Drag) -> Result<()> {
        let stroke = drag.stroke;
        if drag.carried.is_none() && !stroke.is_click() {
            self.keep(self.checkpoint(), None);
            self.revise();
            let pivot =
                Thing::bounds_of_all(&self.selection.group, &self.setup.world).unwrap_or_default().centre();
            drag.carried =
                Some((self.selection.lift(&self.setup.world), Motion { pivot, ..Motion::default() }));
        }
        drag.carried.as_mut().map_or(Ok(()), |(carried, motion)| {
            let angle = (stroke.to - motion.pivot).to_angle() - (stroke.from - motion.pivot).to_angle();
            match drag.aim {
                Aim::Turn => {
                    motion.angle = if stroke.is_other { (angle / NOTCH).round() * NOTCH } else { angle }
                }
                _ => motion.offset = stroke.to - stroke.from,
            }
            carried.put(*motion, &mut self.setup.world)
        })
    }
}
