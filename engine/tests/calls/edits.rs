//! Random calls that change a world. Each makes one change at most, so a refusal must leave none.

use shingle::*;

use crate::values::recent;
use crate::{DT, Monkey};

/// It goes by the contact alone.
pub fn hook(contact: &mut PendingContact) {
    contact.enabled = !contact.bodies[0].index().is_multiple_of(3);
    (contact.friction, contact.surface_speed) = (contact.normal.x, contact.normal.y);
}

impl Monkey {
    pub fn act(&mut self, world: &mut World) -> Result<(), Error> {
        match self.below(45) {
            40..43 => self.move_a_character(world),
            43 | 44 => self.change_all(world),
            0..5 => world.spawn(self.body()).map(|id| self.bodies.push(id)),
            5..7 => self.change_many(world),
            7 => world.remove(self.id()),
            8..14 => self.change_a_body(world),
            14..17 => self.change_joints(world),
            17 => self.change_settings(world),
            18 => self.change_forces(world),
            19 => self.change_sources(world),
            20 => self.change_soft_bodies(world),
            21..24 => self.query(world),
            24 => self.read(world),
            25 => self.pass_time(world),
            _ => world.step(DT),
        }
    }

    fn pass_time(&mut self, world: &mut World) -> Result<(), Error> {
        match self.below(4) {
            0 => world.step(self.size()),
            1 => FixedStep::new(DT * self.size()).map(|clock| self.clock = clock.max_steps(self.layers())),
            // Time enough to fall asleep.
            2 if world.len() < 300 && world.particles().next().is_none() => {
                (0..45).try_for_each(|_| world.step(DT))
            }
            _ => {
                let elapsed = 0.05 * self.size();
                self.clock.advance(world, elapsed).map(drop)
            }
        }
    }

    fn change_many(&mut self, world: &mut World) -> Result<(), Error> {
        let ids = match self.below(8) {
            0 => world.spawn_all((0..self.below(6)).map(|_| self.body()))?,
            1 => {
                let body = self.body();
                world.spawn_all((0..self.below(12)).map(|_| body.clone().position(self.place())))?
            }
            2 if self.is_wet => world.spawn_all(self.fluid().block(
                self.place(),
                [self.below(6), self.below(6)],
                self.size(),
            ))?,
            3 => match self.below(6) {
                0 => world.add_terrain(self.terrain())?,
                1 => return world.dig(&self.region()).map(drop),
                2 => return world.fill_terrain(&self.region()).map(drop),
                _ => world.fill(self.fill())?,
            },
            4 => return world.remove_all([self.id(), self.id(), self.id()]),
            5 => {
                let odds = 2 + self.below(30);
                world.retain(|_| !self.one_in(odds));
                Vec::new()
            }
            _ => {
                world.edit_columns(|columns| self.write(columns));
                Vec::new()
            }
        };
        self.bodies.extend(ids);
        Ok(())
    }

    fn change_all(&mut self, world: &mut World) -> Result<(), Error> {
        let (stride, number) = (1 + self.below(40), self.number());
        match self.below(6) {
            0 => world.shift_origin(self.place())?,
            1 => world
                .apply_forces(|all| all.force_x.iter_mut().step_by(stride).for_each(|it| *it = number))?,
            2 | 3 => world
                .edit_radii(|_, radii| radii.iter_mut().skip(stride).take(2).for_each(|it| *it *= number))?,
            4 => world.set_contact_hook(self.layers(), hook),
            _ => world.remove_contact_hook(),
        }
        Ok(())
    }

    fn move_a_character(&mut self, world: &mut World) -> Result<(), Error> {
        if !world.contains(self.hero.body()) || self.one_in(8) {
            self.hero =
                Character::new(self.id()).step_height(self.size()).snap(self.size()).max_slope(self.share());
            self.hero.up = self.flag().then(|| self.vector());
        }
        let (velocity, dt) = (self.vector(), if self.one_in(8) { self.size() } else { DT });
        self.hero.move_and_slide(world, velocity, dt)
    }

    fn write(&mut self, columns: ColumnsMut) {
        let ColumnsMut { x, y, angle, velocity_x, velocity_y, angular_velocity, .. } = columns;
        let column = &mut [x, y, angle, velocity_x, velocity_y, angular_velocity][self.below(6)];
        let (stride, number, adds) = (1 + self.below(40), self.number(), self.flag());
        column
            .iter_mut()
            .step_by(stride)
            .for_each(|value| *value = if adds { *value + number } else { number });
    }

    fn change_a_body(&mut self, world: &mut World) -> Result<(), Error> {
        let mut body = world.body_mut(self.id())?;
        match self.below(38) {
            36 => _ = body.drop_through(),
            37 => {
                let mut surface = Surface::default();
                (surface.sensor, surface.one_way) = (self.flag(), self.flag().then(|| self.vector()));
                body.set_surface(self.below(3) as u32, surface)?
            }
            0 => body.set_pose(self.place(), self.number())?,
            1 => body.set_position(self.place())?,
            2 => body.set_angle(self.number())?,
            3 => body.move_to(self.place(), self.number())?,
            4 => body.set_velocity(self.vector())?,
            5 => body.set_angular_velocity(self.number())?,
            6 => body.apply_force(self.vector())?,
            7 => body.apply_force_at(self.vector(), self.place())?,
            8 => body.apply_torque(self.number())?,
            9 => body.apply_impulse(self.vector())?,
            10 => body.apply_impulse_at(self.vector(), self.place())?,
            11 => body.apply_angular_impulse(self.number())?,
            12 => body.set_material(self.material())?,
            13 => body.set_filter(self.filter()),
            14 => body.set_user_data(self.random.u64(..)),
            15 => body.set_lifetime(self.flag().then(|| self.size()))?,
            16 => body.set_linear_damping(self.size())?,
            17 => body.set_angular_damping(self.size())?,
            18 => body.set_linear_drag(self.size())?,
            19 => body.set_quadratic_drag(self.size())?,
            20 => body.set_gravity_scale(self.number())?,
            21 => body.set_acceleration(self.vector())?,
            22 => body.set_angular_acceleration(self.number())?,
            23 => body.set_bullet(self.flag()),
            24 => body.set_sensor(self.flag()),
            25 => body.set_can_sleep(self.flag()),
            26 => body.set_contact_events(self.flag()),
            27 => body.set_hit_events(self.flag().then(|| self.size()))?,
            28 => body.set_kind(self.kind())?,
            29 => body.set_shape(self.shape())?,
            30 => body.set_mass(self.size())?,
            31 => body.set_inertia(self.size())?,
            32 => body.set_rotation_locked(self.flag())?,
            33 => body.wake(),
            _ => body.set_enabled(self.flag()),
        }
        Ok(())
    }

    fn change_joints(&mut self, world: &mut World) -> Result<(), Error> {
        let id = recent(&mut self.random, &self.joints);
        match self.below(8) {
            0..3 => world.join(self.id(), self.id(), self.joint()).map(|id| self.joints.push(id)),
            3 => world.pin(self.id(), self.joint()).map(|id| self.joints.push(id)),
            4 => world.remove_joint(id),
            5 => world.edit_joint(id, |joint| *joint = self.joint()),
            6 => world.edit_joint(id, |joint| joint.anchors[1] = Anchor::World(self.place())),
            _ => world.edit_joint(id, |joint| joint.length = self.flag().then(|| self.size())),
        }
    }

    fn change_settings(&mut self, world: &mut World) -> Result<(), Error> {
        match self.below(11) {
            0 => world.set_gravity(self.vector())?,
            1 => world.set_substeps(self.count(9) as u32)?,
            2 => world.set_sleeping(!self.one_in(3)),
            3 => world.wake_all(),
            4 => world.set_tolerance(0.05 * self.size())?,
            5 => world.set_max_substeps(self.below(40) as u32)?,
            6 => world.set_max_slices(self.below(10) as u32)?,
            7 => world.set_fixed_budget(self.below(9) as u32)?,
            8 => world.set_fluid_compression(0.02 * self.size())?,
            _ => {
                world.set_bounds((!self.one_in(4)).then(|| self.bounds()))?;
                self.bodies.extend(world.walls());
            }
        }
        Ok(())
    }

    fn change_forces(&mut self, world: &mut World) -> Result<(), Error> {
        let id = recent(&mut self.random, &self.fields);
        let pair = world.pair_forces().last().map(|(id, _)| id).unwrap_or_default();
        match self.below(12) {
            8 | 9 => world.add_pair_force(self.pair_force()).map(drop),
            10 => world.set_pair_force(pair, self.pair_force()),
            11 => world.remove_pair_force(pair),
            0 | 1 => world.add_field(self.field()).map(|id| self.fields.push(id)),
            2 => world.set_field(id, self.field()),
            3 => world.move_field(id, self.place()),
            4 => world.remove_field(id),
            5 => world.explode(Explosion::impulse(self.place(), 3.0 * self.size(), self.number())).map(drop),
            6 => {
                let explosion = Explosion::speed(self.place(), 3.0 * self.size(), self.number());
                world.explode(explosion.on_layers(self.layers())).map(drop)
            }
            _ => {
                let law = MutualGravity::new(self.size()).softening(self.size()).opening_angle(self.share());
                world.set_mutual_gravity((!self.one_in(3)).then_some(law))
            }
        }
    }

    fn pair_force(&mut self) -> PairForce {
        let (strength, size) = (self.number(), self.size());
        let force = match self.below(4) {
            0 => PairForce::new(LennardJones::new(strength.abs(), 0.3 * size, size)),
            1 => PairForce::new(SoftRepulsion::new(strength, size)),
            2 => PairForce::new(ForceTable::new([strength, self.number(), 0.0], size)),
            _ => PairForce::new(
                Flocking::new(size).cohesion(strength).alignment(self.share()).cruise(self.size(), 1.0),
            ),
        };
        if self.one_in(2) { force } else { force.one_way(self.below(2) as u8, 0) }
    }

    fn change_sources(&mut self, world: &mut World) -> Result<(), Error> {
        let (emitter, sink) =
            (recent(&mut self.random, &self.emitters), recent(&mut self.random, &self.sinks));
        match self.below(9) {
            0 | 1 => world.add_emitter(self.emitter()).map(|id| self.emitters.push(id)),
            2 => world.edit_emitter(emitter, |it| (it.rate, it.template) = (self.size(), self.body())),
            3 => world.remove_emitter(emitter),
            4 => world.add_sink(Sink::new(self.region())).map(|id| self.sinks.push(id)),
            5 => world
                .add_sink(Sink::outside(self.region()).on_layers(self.layers()))
                .map(|id| self.sinks.push(id)),
            6 => world.edit_sink(sink, |it| it.region = self.region()),
            _ => world.remove_sink(sink),
        }
    }

    fn change_soft_bodies(&mut self, world: &mut World) -> Result<(), Error> {
        match self.below(6) {
            0 => world.remove_soft_body(recent(&mut self.random, &self.soft_bodies)),
            1 => world.cut_soft_bodies(self.place(), self.place()).map(drop),
            _ => {
                let id = world.spawn_soft_body(self.soft_body())?;
                let soft = world.soft_body(id).unwrap();
                self.bodies.extend(soft.points().take(3));
                self.joints.extend(soft.links().take(2).chain(soft.stays().take(1)));
                self.soft_bodies.push(id);
                Ok(())
            }
        }
    }
}
