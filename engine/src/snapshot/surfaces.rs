//! The section that holds the surfaces of pieces, and what follows from them. It is left out if there is none.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::keyed::{Keyed, Keys, Stored};
use super::mirror::{Mirror, enums, structs};
use super::state::State;
use super::stored::{self, BodyId, Combine};
use super::{SnapshotError, require};
use crate::world::World;

structs! {
    Surface = crate::Surface {
        material: Option<Material>, filter: Option<Filter>, sensor: bool, one_way: Option<Vec2>;
        ..Default::default()
    }
    Filter = crate::Filter { layers: u32, mask: u32, group: u32; ..Default::default() }
    Material = crate::Material {
        friction: f32, restitution: f32, rolling_resistance: f32, surface_speed: f32, cohesion: f32,
        cohesion_range: f32, friction_rule: Option<Combine>, restitution_rule: Option<Combine>,
        cohesion_rule: Option<Combine>;
        ..Default::default()
    }
}

enums! {
    Cause = crate::narrow::Cause { Dropping, Passing, Vetoed }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Surfaces<K> {
    /// Of each piece, for those of the [state's shapes](State::shapes) that have any.
    shapes: Vec<(u32, Vec<Keyed<Surface, K>>)>,
    /// What each piece that is a sensor holds.
    sensors: Vec<(BodyId, u32, Vec<BodyId>)>,
    /// The parts that are on their way through each other.
    waivers: Vec<([(BodyId, u32); 2], Cause)>,
    hooked_layers: u32,
}

impl<K: Keys> Surfaces<K> {
    pub fn of(world: &World, state: &State<K>) -> Option<Self> {
        let shapes = (0..).zip(state.shapes()).filter(|(_, shape)| !shape.surfaces().is_empty());
        let sensors = world.sensors.inside.iter();
        let waivers = world.screen.waivers();
        let all = Self {
            shapes: shapes
                .map(|(index, shape)| (index, shape.surfaces().iter().map(Keyed::store).collect()))
                .collect(),
            sensors: sensors
                .filter_map(|((id, piece), held)| Some((Mirror::of(id), (*piece)?, Mirror::of(held))))
                .collect(),
            waivers: waivers
                .map(|(parts, cause)| (parts.map(|(id, part)| (Mirror::of(&id), part)), Mirror::of(&cause)))
                .collect(),
            hooked_layers: world.store.hooked_layers,
        };
        (all.shapes.len() + all.sensors.len() + all.waivers.len() > 0 || all.hooked_layers != 0)
            .then_some(all)
    }

    /// Gives the state's shapes their surfaces, before bodies are made of them.
    pub fn dress(&mut self, state: &mut State<K>) -> Result<(), SnapshotError> {
        let mut shapes: Vec<_> = state.shapes_mut().collect();
        for (index, given) in self.shapes.drain(..) {
            match shapes.get_mut(index as usize) {
                Some(stored::Shape::Compound(pieces, surfaces)) if pieces.len() == given.len() => {
                    *surfaces = given.into_iter().map(Keyed::restore).collect::<Result<_, _>>()?
                }
                _ => return Err(SnapshotError::Damaged("the surfaces do not fit the shapes")),
            }
        }
        Ok(())
    }

    pub fn restore(self, world: &mut World) -> Result<(), SnapshotError> {
        for (id, piece, held) in self.sensors {
            let held = held.live();
            require(held.is_sorted(), "a sensor's list is out of order")?;
            world.sensors.inside.insert((id.live(), Some(piece)), held);
        }
        let waivers = self.waivers.into_iter();
        world
            .screen
            .add(waivers.map(|(parts, cause)| (parts.map(|(id, part)| (id.live(), part)), cause.live())));
        world.store.hooked_layers = self.hooked_layers;
        Ok(())
    }
}
