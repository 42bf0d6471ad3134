//! Random calls that read a world.

use std::hint::black_box;

use shingle::*;

use crate::Monkey;

impl Monkey {
    pub fn query(&mut self, world: &World) -> Result<(), Error> {
        let is_round = |body: BodyRef| body.shape().as_ball().is_some();
        let query = match self.below(9) {
            0 => world.query().on_layers(self.layers()),
            1 => world.query().filter(self.filter()),
            2 => world.query().kinds([self.kind()]),
            3 => world.query().sensors(true).excluding(self.id()),
            4 => world.query().matching(&is_round),
            _ => world.query(),
        };
        let query = query.ignoring_start(self.flag());
        let (at, reach) = (self.place(), 10.0 * self.size());
        let bodies_of = |hits: &[QueryHit]| hits.iter().map(|hit| hit.body).collect();
        let found: Vec<BodyId> = match self.below(9) {
            0 => query.at_point(at)?,
            1 => query.in_circle(at, self.size())?,
            2 => query.in_rect(at, self.place())?,
            3 => query.in_shape(&self.shape(), at, self.number())?,
            4 => query.is_clear(&self.shape(), at, self.number()).map(|_| Vec::new())?,
            5 => bodies_of(query.nearest(at, reach)?.as_slice()),
            6 => bodies_of(query.cast_ray(at, self.vector(), reach)?.as_slice()),
            7 => bodies_of(&query.cast_ray_all(at, self.vector(), reach)?),
            _ => bodies_of(
                query.cast_shape(&self.shape(), at, self.number(), self.vector(), reach)?.as_slice(),
            ),
        };
        assert!(found.iter().all(|&id| world.contains(id)));
        Ok(())
    }

    /// What the hero knows of its last move.
    pub fn hero_reads(&self, world: &World) -> String {
        let hero = &self.hero;
        format!("{:?}", (hero.ground(), hero.touches(), hero.is_crushed(), hero.velocity(world)))
    }

    pub fn read(&mut self, world: &World) -> Result<(), Error> {
        let (mut now, mut blended, at) = (Vec::new(), Vec::new(), self.place());
        world.instances(&mut now);
        self.clock.instances(world, &mut blended);
        assert_eq!(now.len(), blended.len());
        assert!(now.iter().all(|instance| world.contains(instance.id)));
        assert!(world.contacts().all(|contact| contact.bodies.iter().all(|&id| world.contains(id))));
        assert!(world.particles().all(|particle| world.contains(particle.id)));
        assert!(world.bodies_set_aside().all(|id| !world.body(id).unwrap().is_enabled()));
        assert!(world.columns().len() + world.obstacles().count() <= world.len());
        assert_eq!(world.joints().count(), world.joint_count());
        black_box((world.totals(), world.fluid_stats(), world.stats(), world.events()));
        for joint in world.joints() {
            assert!(world.joints_of(joint.bodies().0).any(|id| id == joint.id()));
            black_box((joint.anchors(), joint.angle(), joint.travel(), joint.force(), joint.torque()));
        }
        for soft in world.soft_bodies() {
            assert_eq!(world.soft_body_of(soft.nearest_point(at)), Some(soft.id()));
            black_box((soft.outlines(), soft.area(), soft.center_of_mass(), soft.is_torn()));
        }
        let id = self.id();
        black_box((world.particle(id).ok(), world.inside_sensor(id).ok(), self.clock.pose(world, id).ok()));
        assert!(world.contacts_of(id)?.all(|contact| contact.bodies.contains(&id)));
        let body = world.body(id)?;
        _ = black_box((
            body.to_body(),
            body.velocity_at(at),
            body.point_to_local(at),
            body.point_to_world(at),
        ));
        Ok(())
    }
}
