//! Scenes that have fallen asleep are disturbed in every way that the API allows, with sleeping on and off.
//!
//! `SLEEP_SEEDS=0..20` runs more seeds. A seed picks the bodies, the places and the directions.

use fastrand::Rng;
use shingle::{
    BodyKind, BodyMut, Emitter, Explosion, Field, Filter, Fluid, Joint, Material, MutualGravity, Region, Sink,
};

use crate::props::{Misses, PITCH, bridge, damp, grains, open_bin, square, stack, time_to_sleep, tray};
use crate::*;

/// A name, how far chance alone moves its bodies on average, and what builds it.
type Scene = (&'static str, f32, fn(&mut World));

const SCENES: [Scene; 5] = [
    ("stacks", 2e-4, |world| {
        world.add(floor());
        (0..3).for_each(|index| _ = stack(world, Vec2::X * 0.7 * index as f32, 0.5, &[1.0, 5.0, 1.0, 0.2]));
    }),
    ("bridge", 3e-3, |world| {
        world.add(floor().position([0.0, -9.0]));
        bridge(world, 8, 3.0, 0.5, 1.0);
        stack(world, Vec2::new(0.3, -0.35), 0.4, &[1.0, 1.0]);
    }),
    ("bed", 1.5e-2, |world| {
        open_bin(world, 0.0, PITCH * 130.0, 9.0);
        grains(world, [130, 6], Shape::ball);
    }),
    ("tray", 2e-3, |world| {
        let (_, width) = tray(world, [110, 5], square);
        world.add(Body::fixed(Shape::rect(0.6 * width, 2.0)).position([0.5 * width, -1.4]));
    }),
    ("hung tray", 2e-3, |world| {
        let (tray, width) = tray(world, [110, 5], square);
        world.pin(tray, Joint::prismatic([0.5 * width, 0.0], Vec2::X)).unwrap();
    }),
];

/// What a disturbance acts on.
struct Target<'a> {
    world: &'a mut World,
    id: BodyId,
    /// One of the obstacles, if there are any, or else the same body.
    support: BodyId,
    center: Vec2,
    radius: f32,
    mass: f32,
    /// A unit vector that does not point down.
    way: Vec2,
}

impl Target<'_> {
    fn body(&mut self) -> BodyMut<'_> {
        self.world.body_mut(self.id).unwrap()
    }

    fn support(&mut self) -> BodyMut<'_> {
        self.world.body_mut(self.support).unwrap()
    }

    /// A point just over all that lies above the body.
    fn above(&self) -> Vec2 {
        let near = self
            .world
            .moving()
            .filter(|it| it.radius() < 1.0 && (it.position().x - self.center.x).abs() < 1.0);
        Vec2::new(self.center.x, near.map(|it| it.position().y + it.radius()).fold(0.0, f32::max) + 0.35)
    }

    fn set_support_moving(&mut self, velocity: Vec2) {
        self.support().set_kind(BodyKind::Kinematic).unwrap();
        self.support().set_velocity(velocity).unwrap();
    }
}

type Disturbance = fn(&mut Target);

const DISTURBANCES: &[(&str, Disturbance)] = &[
    ("remove", |it| it.world.remove(it.id).unwrap()),
    ("retain", |it| {
        _ = it.world.retain(|body| body.radius() > 1.0 || body.position().distance(it.center) > 0.8)
    }),
    ("disable", |it| it.body().set_enabled(false)),
    ("expire", |it| it.body().set_lifetime(Some(0.1)).unwrap()),
    ("filter", |it| it.body().set_filter(Filter::NONE)),
    ("sensor", |it| it.body().set_sensor(true)),
    ("teleport", |it| {
        let above = it.above();
        it.body().set_position(above).unwrap();
    }),
    ("velocity", |it| it.world.body_mut(it.id).unwrap().set_velocity(3.0 * it.way).unwrap()),
    ("spin", |it| it.body().set_angular_velocity(10.0).unwrap()),
    ("impulse", |it| it.world.body_mut(it.id).unwrap().apply_impulse(5.0 * it.mass * it.way).unwrap()),
    ("force", |it| it.world.body_mut(it.id).unwrap().apply_force(300.0 * it.mass * it.way).unwrap()),
    ("acceleration", |it| it.world.body_mut(it.id).unwrap().set_acceleration(30.0 * it.way).unwrap()),
    ("gravity scale", |it| it.body().set_gravity_scale(-3.0).unwrap()),
    ("mass", |it| it.world.body_mut(it.id).unwrap().set_mass(30.0 * it.mass).unwrap()),
    ("shape", |it| it.world.body_mut(it.id).unwrap().set_shape(Shape::ball(0.5 * it.radius)).unwrap()),
    ("kind", |it| {
        it.body().set_kind(BodyKind::Kinematic).unwrap();
        it.world.body_mut(it.id).unwrap().set_velocity(0.3 * it.way).unwrap();
    }),
    ("columns", |it| it.world.edit_columns(|columns| columns.velocity_y.fill(1.0))),
    ("remove support", |it| it.world.remove(it.support).unwrap()),
    ("disable support", |it| it.support().set_enabled(false)),
    ("filter support", |it| it.support().set_filter(Filter::NONE)),
    ("lower support", |it| {
        let position = it.support().get().position() - 0.3 * Vec2::Y;
        it.support().set_position(position).unwrap();
    }),
    ("free support", |it| it.support().set_kind(BodyKind::Dynamic).unwrap()),
    ("slide support", |it| it.set_support_moving(0.05 * Vec2::X)),
    ("sink support", |it| it.set_support_moving(-0.05 * Vec2::Y)),
    ("move support", |it| {
        it.set_support_moving(Vec2::ZERO);
        let (position, angle) = (it.support().get().position() - 0.1 * Vec2::Y, it.support().get().angle());
        it.support().move_to(position, angle).unwrap();
    }),
    ("conveyor", |it| it.support().set_material(Material::DYNAMIC.surface_speed(0.5)).unwrap()),
    ("hook", |it| it.world.set_contact_hook(u32::MAX, |contact| contact.enabled = contact.point.y > 0.05)),
    ("pull", |it| {
        _ = it
            .world
            .pin(it.id, Joint::grab(it.center, 50.0 * it.mass).world_anchors(it.center, it.center + it.way))
            .unwrap()
    }),
    ("cut joints", |it| {
        let joints: Vec<_> = it.world.joints().take(1).map(|joint| joint.id()).collect();
        joints.into_iter().for_each(|joint| it.world.remove_joint(joint).unwrap());
    }),
    ("weaken joints", |it| {
        let joints: Vec<_> = it.world.joints().take(1).map(|joint| joint.id()).collect();
        joints
            .into_iter()
            .for_each(|id| it.world.edit_joint(id, |joint| *joint = joint.break_force(1.0)).unwrap());
    }),
    ("gravity", |it| it.world.set_gravity(10.0 * it.way).unwrap()),
    ("mutual gravity", |it| {
        it.world.set_mutual_gravity(Some(MutualGravity::new(3.0).softening(1.0))).unwrap()
    }),
    ("field", |it| {
        _ = it.world.add_field(Field::uniform(25.0 * it.way).at(it.center).within_radius(1.0)).unwrap()
    }),
    ("blast", |it| _ = it.world.explode(Explosion::speed(it.center - 0.3 * it.way, 1.0, 3.0)).unwrap()),
    // Where a ball would roll or sink among grains is chance.
    ("drop", |it| {
        let plank = Body::dynamic(Shape::rect(1.4, 0.2)).density(10.0);
        _ = it.world.add(plank.position(it.above()).velocity([2.0, -3.0]))
    }),
    ("nudge", |it| _ = it.world.add(Body::dynamic(square(0.3)).position(it.above()).velocity([0.5, 0.0]))),
    ("plough", |it| {
        _ = it.world.add(Body::kinematic(Shape::ball(0.3)).position(it.above()).velocity([0.3, -0.3]))
    }),
    ("emitter", |it| {
        let pellet = Body::dynamic(Shape::ball(0.05)).density(5.0).velocity([0.0, -3.0]);
        it.world.add_emitter(Emitter::new(Region::point(it.above()), pellet, 10.0)).unwrap();
    }),
    ("water", |it| _ = it.world.add(Fluid::WATER.particle(0.1).position(it.above()))),
    ("sink", |it| _ = it.world.add_sink(Sink::new(Region::circle(it.center, 0.4))).unwrap()),
    ("origin", |it| {
        it.world.shift_origin([3.0, -2.0]).unwrap();
        it.world.remove(it.support).unwrap();
    }),
    ("bounds", |it| it.world.set_bounds(Some(Bounds::new([-300.0, -20.0], [300.0, 20.0]))).unwrap()),
];

fn disturb(world: &mut World, disturbance: Disturbance, seed: u64) {
    let mut random = Rng::with_seed(seed);
    let mut ids: Vec<_> = world.bodies().map(|body| (body.id(), body.kind())).collect();
    ids.sort_by_key(|it| it.0);
    let of_kind = |kind| ids.iter().filter(move |it| it.1 == kind).map(|it| it.0);
    let mut bodies: Vec<_> = of_kind(BodyKind::Dynamic).collect();
    // A tray is the last body, and is picked in every other seed.
    let id = if seed % 2 == 1 { bodies.pop() } else { random.choice(bodies) }.unwrap();
    let (support, body) = (of_kind(BodyKind::Fixed).next().unwrap_or(id), world.get(id));
    let (center, radius, mass) = (body.center_of_mass(), body.radius().min(1.0), body.mass());
    let way = direction(std::f32::consts::PI * random.f32());
    disturbance(&mut Target { world, id, support, center, radius, mass, way });
}

/// How far the bodies have moved, weighted by their masses: as a whole, and each on its own.
fn travel(before: &World, after: &World) -> (Vec2, f32) {
    let (mut whole, mut each, mut mass) = (Vec2::ZERO, 0.0, f32::MIN_POSITIVE);
    for (old, new) in before.moving().filter_map(|old| Some((old, after.body(old.id()).ok()?))) {
        let shift = (new.center_of_mass() - old.center_of_mass()) * old.mass();
        (whole, each, mass) = (whole + shift, each + shift.length(), mass + old.mass());
    }
    (whole / mass, each / mass)
}

#[test]
fn every_disturbance_has_the_same_outcome_asleep_and_awake() {
    let mut misses = Misses::default();
    for (scene, chance, build) in SCENES {
        let mut settled = World::new(Settings::default().gravity([0.0, -10.0])).unwrap();
        build(&mut settled);
        damp(&mut settled);
        assert!(time_to_sleep(&mut settled, 60.0) < 59.0, "{scene} stays awake");
        for (seed, &(name, disturbance)) in
            seeds("SLEEP_SEEDS", 0..2).flat_map(|seed| DISTURBANCES.iter().map(move |it| (seed, it)))
        {
            let [on, off] = [true, false].map(|sleeping| {
                let mut world = settled.clone();
                world.set_sleeping(sleeping);
                disturb(&mut world, disturbance, seed);
                let before = world.clone();
                world.run(1.5);
                travel(&before, &world)
            });
            // Grains are chaotic, so the two runs agree only roughly.
            let error = on.0.distance(off.0).max((on.1 - off.1).abs());
            misses.below(
                format!("{scene}, {name}, seed {seed}: {on:.4?} against {off:.4?}"),
                error,
                chance + 0.2 * off.1,
            );
        }
    }
    misses.assert_none();
}
