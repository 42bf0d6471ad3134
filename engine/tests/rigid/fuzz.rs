//! Long random sequences of calls, with extreme and non-finite values.

use fastrand::Rng;
use shingle::{
    Anchor, BodyKind, Bounds, Emitter, Error, Explosion, Field, Filter, Fluid, Joint, JointId, MutualGravity,
    Region, Sink, SoftBody, Stiffness,
};

use crate::*;

const EXTREMES: [f32; 14] = [
    0.0,
    -0.0,
    1e-45,
    1e-30,
    1e-7,
    1e4,
    1e9,
    -1e9,
    1e20,
    f32::MAX,
    f32::MIN,
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::NAN,
];

struct Monkey {
    random: Rng,
    bodies: Vec<BodyId>,
    joints: Vec<JointId>,
}

impl Monkey {
    fn size(&mut self) -> f32 {
        if self.random.u8(..12) == 0 {
            EXTREMES[self.random.usize(..EXTREMES.len())]
        } else {
            self.random.u32(1..200) as f32 / 100.0
        }
    }

    fn number(&mut self) -> f32 {
        self.size() * if self.random.bool() { 3.0 } else { -3.0 }
    }

    fn vector(&mut self) -> Vec2 {
        Vec2::new(self.number(), self.number())
    }

    fn id(&mut self) -> BodyId {
        self.random.choice(self.bodies.iter().rev().take(30)).copied().unwrap_or_default()
    }

    fn kind(&mut self) -> BodyKind {
        [BodyKind::Fixed, BodyKind::Kinematic]
            .get(self.random.usize(..6))
            .copied()
            .unwrap_or(BodyKind::Dynamic)
    }

    fn shape(&mut self) -> Shape {
        match self.random.u8(..11) {
            0 => Shape::rect(self.size(), self.size()),
            1 => Shape::capsule(self.size(), self.size()),
            2 => Shape::polygon((0..self.random.usize(..7)).map(|_| self.vector())),
            3 => Shape::chain((0..self.random.usize(..5)).map(|_| self.vector())),
            4 => Shape::agitator(self.random.usize(..5), self.size(), self.size()),
            5 => Shape::compound([self.shape().placed(self.vector(), self.number()), self.shape()]),
            6 => self.shape().rounded(self.size()),
            7 => Shape::point(),
            _ => Shape::ball(self.size()),
        }
    }

    fn body(&mut self) -> Body {
        let body = Body::new(self.kind(), self.shape()).position(self.vector()).angle(self.number());
        match self.random.u8(..8) {
            0 => body.velocity(self.vector()).bullet(self.random.bool()),
            1 => body.angular_velocity(self.number()).mass(self.size()),
            2 => body.friction(self.size()).restitution(self.size()).rolling_resistance(self.size()),
            3 => body.quadratic_drag(self.size()).acceleration(self.vector()).lifetime(self.size()),
            4 => body.sensor(self.random.bool()).contact_events(true).hit_events(self.size()),
            5 => body.lock_rotation(self.random.bool()).inertia(self.size()).surface_speed(self.number()),
            _ => body,
        }
    }

    fn joint(&mut self) -> Joint {
        let stiffness = Stiffness::frequency(self.size(), self.size());
        match self.random.u8(..8) {
            0 => Joint::spring(Stiffness::constant(self.size(), self.size())).max_stretch(self.size()),
            1 => Joint::distance().anchors(self.vector(), self.vector()),
            2 => Joint::rope().length(self.size()).break_force(self.size()),
            3 => Joint::revolute(self.vector()).motor(self.number(), self.size()),
            4 => Joint::prismatic(self.vector(), self.vector()).limits(-self.size(), self.size()),
            5 => Joint::weld(self.vector()),
            6 => Joint::wheel(self.vector(), self.vector(), stiffness),
            _ => Joint::grab(self.vector(), self.size()).stiffness(stiffness),
        }
    }

    fn change_a_body(&mut self, world: &mut World) -> Result<(), Error> {
        let mut body = world.body_mut(self.id())?;
        match self.random.u8(..10) {
            0 => body.set_pose(self.vector(), self.number())?,
            1 => body.set_velocity(self.vector())?,
            2 => body.apply_force_at(self.vector(), self.vector())?,
            3 => body.apply_impulse_at(self.vector(), self.vector())?,
            4 => body.set_kind(self.kind())?,
            5 => body.set_shape(self.shape())?,
            6 => body.set_mass(self.size())?,
            7 => body.move_to(self.vector(), self.number())?,
            8 => body.set_filter(Filter::new(self.random.u32(..4), self.random.u32(..4))),
            _ => body.set_enabled(self.random.bool()),
        }
        Ok(())
    }

    fn change_the_world(&mut self, world: &mut World) -> Result<(), Error> {
        let region = Region::circle(self.vector(), self.size());
        match self.random.u8(..11) {
            0 => world.set_gravity(self.vector())?,
            1 => world.set_bounds(Some(
                Bounds::new([-9.0; 2], 9.0 + self.vector()).wrapping(self.random.bool(), self.random.bool()),
            ))?,
            2 => _ = world.add_field(Field::vortex(self.vector(), self.number(), self.size()))?,
            3 => _ = world.explode(Explosion::impulse(self.vector(), self.size(), self.size()))?,
            4 => world.set_mutual_gravity(self.random.bool().then(|| MutualGravity::new(self.size())))?,
            5 => _ = world.add_emitter(Emitter::new(region, self.body(), self.size()).limit(5))?,
            6 => _ = world.add_sink(Sink::new(region))?,
            7 => {
                _ = world.spawn_soft_body(SoftBody::blob(
                    self.vector(),
                    self.size(),
                    self.random.usize(..12),
                ))?
            }
            8 => world
                .spawn_all(Fluid::WATER.block(self.vector(), [2, 2], self.size()))
                .map(|ids| self.bodies.extend(ids))?,
            9 => *world = World::restore(&world.snapshot()).unwrap(),
            _ => world.set_substeps(self.random.u32(..6))?,
        }
        Ok(())
    }

    fn act(&mut self, world: &mut World) -> Result<(), Error> {
        let (joint, number) = (self.random.choice(&self.joints).copied().unwrap_or_default(), self.number());
        match self.random.u8(..24) {
            0..5 => world.spawn(self.body()).map(|id| self.bodies.push(id))?,
            5..7 => world.remove(self.id())?,
            7..11 => self.change_a_body(world)?,
            11 => world.join(self.id(), self.id(), self.joint()).map(|id| self.joints.push(id))?,
            12 => world.pin(self.id(), self.joint()).map(|id| self.joints.push(id))?,
            13 => world.edit_joint(joint, |joint| joint.anchors[1] = Anchor::World(Vec2::splat(number)))?,
            14 => world.edit_columns(|columns| columns.x.first_mut().into_iter().for_each(|x| *x = number)),
            15 => self.change_the_world(world)?,
            16 => _ = world.query().cast_ray(self.vector(), self.vector(), self.size())?,
            17 => _ = world.query().in_circle(self.vector(), self.size())?,
            18 => world.step(self.size())?,
            _ => world.step(DT)?,
        }
        Ok(())
    }
}

#[test]
fn no_sequence_of_calls_panics_or_hides_a_non_finite_body() {
    let mut refusals = 0;
    for seed in 0..150 {
        let mut monkey = Monkey { random: Rng::with_seed(seed), bodies: Vec::new(), joints: Vec::new() };
        let mut world = World::new(Settings::default().gravity([0.0, -10.0])).unwrap();
        for _ in 0..400 {
            refusals += usize::from(monkey.act(&mut world).is_err());
            let is_finite = |body: BodyRef| {
                body.center_of_mass().is_finite() && body.velocity().is_finite() && body.angle().is_finite()
            };
            assert!(world.bodies().all(is_finite), "seed {seed}");
        }
        assert!(world.contacts().all(|contact| world.contains(contact.bodies[0])));
    }
    assert!(refusals > 1000);
}
