//! Random descriptions of all that a world can be given.

use shingle::*;

use crate::Monkey;

impl Monkey {
    pub fn kind(&mut self) -> BodyKind {
        [BodyKind::Fixed, BodyKind::Kinematic].get(self.below(8)).copied().unwrap_or(BodyKind::Dynamic)
    }

    fn points(&mut self, end: usize) -> Vec<Vec2> {
        (0..self.below(end)).map(|_| self.vector()).collect()
    }

    pub fn shape(&mut self) -> Shape {
        match self.below(26) {
            23 => Shape::hull(self.points(12)),
            24 => Shape::ring(0.5 * self.size(), 1.0 + self.size()),
            25 => Shape::compound([self.shape().density(self.size()), self.shape()]),
            19 => self.shape().one_way(self.vector()),
            20 => self.shape().material(self.material()),
            21 => Shape::compound([self.shape().filter(self.filter()), self.shape()]),
            22 => Shape::compound([self.shape(), self.shape().sensor(true)]),
            0 | 1 => Shape::rect(self.size(), self.size()),
            2 => Shape::capsule(self.size(), self.size()),
            3 => Shape::polygon(self.points(7)),
            4 => Shape::chain(self.points(6)),
            5 => Shape::closed_chain(self.points(6)),
            6 => Shape::agitator(self.count(6), self.size(), self.size()),
            7 => Shape::compound([self.shape().placed(self.vector(), self.number()), self.shape()]),
            8 => self.shape().rounded(self.size()),
            9 => Shape::point(),
            10 => Shape::regular(self.below(20), self.size()),
            11 => Shape::triangle(self.vector(), self.vector(), self.vector()),
            12 => Shape::segment(self.vector(), self.vector()),
            _ => Shape::ball(self.size()),
        }
    }

    pub fn filter(&mut self) -> Filter {
        Filter::new(self.layers(), self.layers()).group(self.below(6).saturating_sub(3) as u32)
    }

    pub fn material(&mut self) -> Material {
        let material = Material::default().friction(self.size()).restitution(self.share());
        match self.below(6) {
            3 => material.cohesion(self.size()),
            4 => material
                .cohesion(self.number())
                .cohesion_range(0.5 * self.share())
                .cohesion_rule(Combine::Multiply),
            0 => material.rolling_resistance(self.size()),
            1 => material.surface_speed(self.number()),
            2 => material.friction_rule(Combine::Max).restitution_rule(Combine::Min),
            _ => material,
        }
    }

    pub fn fluid(&mut self) -> Fluid {
        match self.below(4) {
            0 => Fluid::WATER.density(self.size()),
            1 => Fluid::WATER.viscosity(self.size()).surface_tension(self.size()),
            _ => Fluid::WATER,
        }
    }

    pub fn body(&mut self) -> Body {
        let body = if self.is_wet && self.one_in(12) {
            self.fluid().particle(self.size())
        } else {
            Body::new(self.kind(), self.shape())
        };
        let body = body.position(self.place()).angle(self.number());
        (0..self.below(3)).fold(body, |body, _| match self.below(16) {
            12 => body.lock_x(self.flag()).lock_y(self.flag()),
            13 => body.max_speed(self.size()).digs(self.size()),
            14 => body.center_of_mass(self.vector()),
            15 => body.oscillation(Oscillation::new(self.vector(), self.size()).swing(self.number())),
            0 => body.velocity(20.0 * self.vector()).bullet(self.flag()),
            1 => body.angular_velocity(self.number()).mass(self.size()),
            2 => body.material(self.material()),
            3 => body.quadratic_drag(self.size()).linear_drag(self.size()),
            4 => body.sensor(true),
            5 => body.lock_rotation(self.flag()).inertia(self.size()),
            6 => body.contact_events(true).hit_events(self.size()),
            7 => body.acceleration(self.vector()).angular_acceleration(self.number()),
            8 => body.linear_damping(self.size()).angular_damping(self.size()),
            9 => body.gravity_scale(self.number()).density(self.size()),
            10 => body.lifetime(self.size()).can_sleep(self.flag()),
            _ => body.filter(self.filter()),
        })
    }

    pub fn joint(&mut self) -> Joint {
        let stiffness = Stiffness::frequency(self.size(), self.size());
        let joint = match self.below(16) {
            9 => Joint::gear(self.number()),
            10 => Joint::rack(self.place(), self.vector(), self.number()).ratchet(self.number()),
            11 => Joint::pulley(self.place(), self.place(), self.size()),
            12 => Joint::winch(self.number(), self.size()).pull_only(self.flag()),
            13 => Joint::friction(self.place(), self.size(), self.size()).velocity(self.vector()),
            14 => Joint::weld(self.place()).angular_stiffness(stiffness),
            15 => Joint::revolute(self.place()).servo(self.number(), self.size(), self.size()),
            0 => Joint::spring(Stiffness::constant(self.size(), self.size())).max_stretch(1.0 + self.size()),
            1 => Joint::distance().anchors(self.vector(), self.vector()),
            2 => Joint::rope().length(self.size()),
            3 => Joint::revolute(self.place()),
            4 => Joint::prismatic(self.place(), self.vector()),
            5 => Joint::weld(self.place()),
            6 => Joint::wheel(self.place(), self.vector(), stiffness),
            7 => Joint::distance().world_anchors(self.place(), self.place()).pull_only(self.flag()),
            _ => Joint::grab(self.place(), self.size()),
        };
        match self.below(11) {
            9 => joint.limits(0.3 * self.size(), 1.0 + self.size()),
            10 => joint.servo(self.number(), self.number(), self.size()),
            0 => joint.motor(self.number(), self.size()),
            1 => joint.limits(-self.size(), self.size()),
            2 => joint.break_force(self.size()),
            3 => joint.break_torque(self.size()),
            4 => joint.stiffness(stiffness),
            5 => joint.break_impulse(self.size()),
            _ => joint.collide(self.flag()),
        }
    }

    pub fn field(&mut self) -> Field {
        let field = match self.below(7) {
            6 => Field::buoyancy(self.size(), self.size(), self.vector()),
            0 => Field::uniform(self.vector()),
            1 => Field::wind(self.vector(), self.size(), self.size()),
            2 => Field::point_gravity(self.place(), self.number(), self.size()),
            3 => Field::gravity_of(self.id(), self.number(), self.size()),
            4 => Field::vortex(self.place(), self.number(), self.size()),
            _ => {
                let (force, torque) = (self.number(), self.number());
                Field::custom(move |chunk| {
                    chunk.force_x.fill(force);
                    chunk.torque.fill(torque);
                })
            }
        };
        match self.below(6) {
            0 => field.within_radius(self.size()).at(self.place()),
            1 => field.within_rect(self.size(), self.size()),
            2 => field.following(self.id()),
            3 => field.on_layers(self.layers()),
            _ => field,
        }
    }

    pub fn region(&mut self) -> Region {
        match self.below(5) {
            0 => Region::point(self.place()),
            1 => Region::circle(self.place(), self.size()),
            2 => Region::new(self.shape(), self.place(), self.number()),
            _ => Region::rect(self.vector(), self.vector()),
        }
    }

    pub fn emitter(&mut self) -> Emitter {
        let emitter = Emitter::new(self.region(), self.body(), 30.0 * self.size()).limit(8);
        match self.below(3) {
            0 => emitter.spread(self.size()).speed_variation(self.share()),
            1 => emitter.radii(0.1 * self.size(), self.size()),
            _ => emitter.seed(self.random.u64(..)),
        }
    }

    pub fn fill(&mut self) -> Fill {
        let templates: Vec<_> = (0..1 + self.below(4) / 2).map(|_| (self.body(), self.size())).collect();
        let fill = Fill::mixed(self.region(), templates).limit(self.below(30));
        match self.below(3) {
            0 => fill.lattice(Lattice::Hexagonal).gap(self.share()).jitter(self.share()),
            1 => fill.radii(0.1 * self.size(), self.size()).seed(self.random.u64(..)),
            _ => fill.lattice(Lattice::Square),
        }
    }

    pub fn terrain(&mut self) -> Terrain {
        let (columns, rows) = (self.below(20), self.below(6));
        let values: Vec<f32> = (0..columns * rows).map(|_| self.random.f32() - 0.4).collect();
        Terrain::from_values(columns, values, self.size()).corner(self.place())
    }

    pub fn soft_body(&mut self) -> SoftBody {
        let soft = match self.below(4) {
            0 => SoftBody::rope(self.place(), self.place(), self.count(12)),
            1 => SoftBody::cloth(self.place(), [self.count(6), self.count(6)], self.size()),
            2 => SoftBody::solid(self.points(6), 0.5 + self.size()),
            _ => SoftBody::blob(self.place(), self.size(), self.count(16)),
        };
        (0..self.below(3)).fold(soft, |soft, _| match self.below(10) {
            0 => soft.density(self.size()).friction(self.size()),
            1 => soft.mass(self.size()).velocity(self.vector()),
            2 => soft.point_radius(0.1 * self.size()),
            3 => soft.frequency(10.0 * self.size()).damping_ratio(self.size()),
            4 => soft.max_stretch(1.0 + self.size()),
            5 => soft.inflation(self.size()),
            6 => soft.tear_force(self.size()),
            7 => soft.pin(self.place()),
            8 => soft.tie(self.place(), self.id()),
            _ => soft.filter(self.filter()).each_point(|point| point.lifetime(self.size())),
        })
    }

    pub fn bounds(&mut self) -> Bounds {
        let half = self.place().abs() + self.place().abs();
        Bounds::new(-half, half + self.vector()).wrapping(self.flag(), self.flag()).material(self.material())
    }

    /// Thousands of bodies that touch: balls alone, or with shapes, fluid or both.
    pub fn crowd(&mut self) -> World {
        let bounds = Bounds::new([-31.0; 2], [31.0; 2]).wrapping(self.one_in(3), self.one_in(6));
        let mut world = World::new(Settings::default().gravity([0.0, -10.0]).bounds(bounds)).unwrap();
        let (has_shapes, has_fluid, is_even) = (self.flag(), self.is_wet, self.flag());
        let shapes = [Shape::rect(0.55, 0.5), Shape::capsule(0.3, 0.15), Shape::agitator(3, 0.25, 0.05)];
        let bodies = (0..2500 + self.below(5000)).map(|index| {
            let body = match self.below(8) {
                _ if has_fluid && index < 1000 => Fluid::WATER.particle(0.6),
                kind @ 0..3 if has_shapes => Body::dynamic(shapes[kind].clone()),
                kind => Body::dynamic(Shape::ball(if is_even { 0.3 } else { 0.2 + 0.02 * kind as f32 })),
            };
            body.position(0.6 * Vec2::new((index % 102) as f32, (index / 102) as f32) - 30.5)
        });
        self.bodies = world.spawn_all(bodies).unwrap();
        world
    }
}
