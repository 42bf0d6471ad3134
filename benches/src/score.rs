//! The judge of quality. It reads poses and velocities, and uses no engine's collision code.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use shingle::{BodyKind, BodyRef, Vec2, World};

use crate::engines::{Engine, Link, State};

/// How good the state of a scene's dynamic bodies is.
#[derive(Serialize, Deserialize)]
pub struct Quality {
    /// Between balls, over the smaller radius.
    pub ball_overlap: Option<Spread>,
    /// In the pairs with another shape, over the smaller radius or half thickness.
    pub shape_overlap: Option<Spread>,
    /// How far rods are from their length, over that length.
    pub stretch: Option<Spread>,
    /// The widest gap at any hinge, at any moment that was sampled.
    #[serde(default)]
    pub widest_gap: Option<f32>,
    pub rms_speed: f64,
    /// Kinetic energy and that of height in the arena, over their sum at the start.
    pub energy: Option<f64>,
    /// The bodies that are outside the arena, or not finite.
    pub escaped: usize,
}

/// The speeds of bodies and the gaps of hinges, at several moments. A stack that rings is still twice in each swing.
#[derive(Clone, Copy, Default)]
pub struct Samples {
    squares: f64,
    count: usize,
    widest_gap: Option<f32>,
}

impl Samples {
    pub fn sample(&mut self, engine: &dyn Engine, start: &World) {
        for &id in start.columns().id {
            self.squares += f64::from(engine.state(id).velocity.length_squared());
            self.count += 1;
        }
        let hinges = start.joints().filter_map(Link::of).filter(|link| link.length == 0.0);
        self.widest_gap = hinges.map(|hinge| hinge.gap(engine)).chain(self.widest_gap).reduce(f32::max);
    }
}

impl Quality {
    /// Scores what an engine has made of `start`, given the speeds that were seen on the way.
    pub fn of(engine: &dyn Engine, start: &World, arena: [Vec2; 2], samples: Samples) -> Self {
        let dynamic = || start.bodies().filter(|body| body.kind() == BodyKind::Dynamic);
        let bodies: Vec<(BodyRef, State)> = dynamic().map(|body| (body, engine.state(body.id()))).collect();
        let energy = |body: BodyRef, state: State| {
            let specific =
                0.5 * state.velocity.length_squared() - start.gravity().dot(state.position - arena[0]);
            f64::from(body.mass() * specific + 0.5 * body.inertia() * state.spin.powi(2))
        };
        let before: f64 = dynamic().map(|body| energy(body, start.state(body.id()))).sum();
        let after: f64 = bodies.iter().map(|&(body, state)| energy(body, state)).sum();
        let inside = |point: Vec2| point.cmpge(arena[0]).all() && point.cmple(arena[1]).all();
        let [ball_overlap, shape_overlap] = overlaps(&bodies, start).map(Spread::of);
        Self {
            ball_overlap,
            shape_overlap,
            stretch: Spread::of(stretches(engine, start)),
            widest_gap: samples.widest_gap,
            rms_speed: (samples.squares / samples.count.max(1) as f64).sqrt(),
            energy: (before > 0.0).then(|| after / before),
            escaped: bodies.iter().filter(|(_, state)| !inside(state.position)).count(),
        }
    }
}

impl std::fmt::Display for Quality {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "RMS speed {:.4}", self.rms_speed)?;
        if let Some(energy) = self.energy {
            write!(formatter, ", energy ×{energy:.4}")?;
        }
        write!(formatter, ", {} escaped", self.escaped)?;
        for (name, spread) in
            [("overlap", self.ball_overlap), ("shape overlap", self.shape_overlap), ("stretch", self.stretch)]
        {
            if let Some(Spread { mean, p99, worst }) = spread {
                let [mean, p99, worst] = [mean, p99, worst].map(|share| 100.0 * share);
                write!(formatter, "; {name} {mean:.2}% (p99 {p99:.2}%, worst {worst:.2}%)")?;
            }
        }
        self.widest_gap.map_or(Ok(()), |gap| write!(formatter, "; widest gap {gap:.4}"))
    }
}

/// The mean, the 99th percentile and the largest of some errors.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Spread {
    pub mean: f64,
    pub p99: f64,
    pub worst: f64,
}

impl Spread {
    fn of(mut errors: Vec<f32>) -> Option<Self> {
        errors.sort_by(f32::total_cmp);
        Some(Self {
            worst: f64::from(*errors.last()?),
            p99: f64::from(errors[errors.len() * 99 / 100]),
            mean: errors.iter().copied().map(f64::from).sum::<f64>() / errors.len() as f64,
        })
    }
}

fn stretches(engine: &dyn Engine, start: &World) -> Vec<f32> {
    let rods = start.joints().filter_map(Link::of).filter(|link| link.length > 0.0);
    rods.map(|rod| rod.gap(engine) / rod.length).collect()
}

/// The mean share by which particles are denser than a square lattice. Thinner ones count as zero.
pub fn compression(particles: &[Vec2], spacing: f32) -> f64 {
    // Wendland's kernel, wider than the engines' own so that it favours the packing of neither.
    const REACH: f32 = 3.0;
    let weight = |offset: Vec2| {
        let distance = (offset.length() / REACH).min(1.0);
        (1.0 - distance).powi(4) * (1.0 + 4.0 * distance)
    };
    let lattice = (-3..=3).flat_map(|x| (-3..=3).map(move |y| Vec2::new(x as f32, y as f32)));
    let rest: f32 = lattice.map(weight).sum();
    let mut densities = vec![weight(Vec2::ZERO); particles.len()];
    near_pairs(particles, REACH * spacing, |a, b| {
        let weight = weight((particles[a] - particles[b]) / spacing);
        densities[a] += weight;
        densities[b] += weight;
    });
    let excess = densities.iter().map(|density| f64::from(density / rest - 1.0).max(0.0));
    excess.sum::<f64>() / particles.len() as f64
}

/// Calls `visit` once for each pair of points within `reach`, and for some that are further apart.
fn near_pairs(points: &[Vec2], reach: f32, mut visit: impl FnMut(usize, usize)) {
    let mut cells: HashMap<[i64; 2], Vec<usize>> = HashMap::new();
    for (index, point) in points.iter().enumerate().filter(|(_, point)| point.is_finite()) {
        let [x, y] = (*point / reach).floor().to_array().map(|cell| i64::from(cell as i32));
        let around = (x - 1..=x + 1).flat_map(|x| (y - 1..=y + 1).map(move |y| [x, y]));
        around.filter_map(|cell| cells.get(&cell)).flatten().for_each(|&other| visit(other, index));
        cells.entry([x, y]).or_default().push(index);
    }
}

/// The relative depth of each overlap between two balls, and of each other overlap. Bodies that a joint
/// keeps from colliding have none.
fn overlaps(bodies: &[(BodyRef, State)], start: &World) -> [Vec<f32>; 2] {
    let joined = start.joints().filter(|it| !it.joint().collide).map(|it| it.bodies());
    let joined: HashSet<_> = joined.filter_map(|(a, b)| Some([(a, b?), (b?, a)])).flatten().collect();
    let mut hulls = Vec::new();
    for &(body, state) in bodies.iter().filter(|(body, _)| body.filter().mask != 0) {
        let place = |&point: &Vec2| state.to_world(point);
        for part in body.shape().parts() {
            hulls.push((
                body,
                Hull { points: part.points().iter().map(place).collect(), radius: part.radius() },
            ));
        }
    }
    let anchors: Vec<Vec2> = hulls.iter().map(|(_, hull)| hull.points[0]).collect();
    let diameter = hulls.iter().map(|(body, _)| 2.0 * body.radius()).fold(0.0, f32::max);
    let mut overlaps = [Vec::new(), Vec::new()];
    near_pairs(&anchors, 2.0 * diameter, |a, b| {
        let ((body_a, a), (body_b, b)) = (&hulls[a], &hulls[b]);
        if body_a.id() != body_b.id()
            && body_a.filter().meets(body_b.filter())
            && !joined.contains(&(body_a.id(), body_b.id()))
            && let Some(depth) = a.overlap(b)
        {
            let size = a.half_thickness().min(b.half_thickness());
            overlaps[usize::from(a.points.len() + b.points.len() > 2)].push(depth / size);
        }
    });
    overlaps
}

/// Everything within a radius of a convex polygon, a segment or a point.
struct Hull {
    points: Vec<Vec2>,
    radius: f32,
}

impl Hull {
    fn normals(&self) -> impl Iterator<Item = Vec2> {
        let next = self.points.iter().cycle().skip(1);
        self.points.iter().zip(next).filter_map(|(&from, &to)| (from - to).perp().try_normalize())
    }

    /// How far the hull reaches along an axis. A near origin keeps the digits that matter.
    fn reach(&self, origin: Vec2, axis: Vec2) -> f32 {
        self.points.iter().map(|&point| axis.dot(point - origin)).fold(f32::MIN, f32::max) + self.radius
    }

    /// The shortest move that would part two hulls, if they overlap. It lies along the normal of
    /// an edge or along the line between two corners, so this tries them all.
    fn overlap(&self, other: &Self) -> Option<f32> {
        let between = self
            .points
            .iter()
            .flat_map(|&a| other.points.iter().map(move |&b| (b - a).normalize_or(Vec2::X)));
        let mut axes = self.normals().chain(other.normals().map(|normal| -normal)).chain(between);
        axes.try_fold(f32::MAX, |least, axis| {
            let depth = self.reach(self.points[0], axis) + other.reach(self.points[0], -axis);
            (depth > 0.0).then_some(least.min(depth))
        })
    }

    fn half_thickness(&self) -> f32 {
        let width = |axis: Vec2| self.reach(self.points[0], axis) + self.reach(self.points[0], -axis);
        self.normals().map(|axis| 0.5 * width(axis)).reduce(f32::min).unwrap_or(self.radius)
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::{FRAC_PI_4, SQRT_2};

    use shingle::{Body, Joint, Settings, Shape};

    use super::*;

    const ARENA: [Vec2; 2] = [Vec2::splat(-10.0), Vec2::splat(10.0)];

    fn score(bodies: impl IntoIterator<Item = Body>) -> Quality {
        let mut world = World::new(Settings::default()).unwrap();
        world.spawn_all(bodies).unwrap();
        Quality::of(&world, &world, ARENA, Samples::default())
    }

    fn ball(radius: f32, x: f32, y: f32) -> Body {
        Body::dynamic(Shape::ball(radius)).position([x, y])
    }

    #[test]
    fn ball_overlap_is_a_share_of_the_smaller_radius() {
        let quality =
            score([ball(1.0, 0.0, 0.0), ball(0.5, 1.4, 0.0), ball(0.5, 0.0, -1.3), ball(0.5, 5.0, 0.0)]);
        let overlap = quality.ball_overlap.unwrap();
        assert!((overlap.mean - 0.3).abs() < 1e-5 && (overlap.worst - 0.4).abs() < 1e-5);
        assert!(quality.shape_overlap.is_none());
    }

    #[test]
    fn shape_overlap_is_found_at_faces_and_at_corners() {
        let square = || Body::dynamic(Shape::rect(1.0, 1.0));
        for (other, share) in [
            (square().position([0.3, 0.9]), 0.2),
            (square().position([0.4 + 0.5 * SQRT_2, 0.0]).angle(FRAC_PI_4), 0.2),
            (ball(0.25, -0.7, 0.1), 0.2),
            (ball(0.25, 0.62, 0.66), 0.2),
            (ball(0.25, 0.7, 0.7), 0.0),
        ] {
            let found = score([square(), other]).shape_overlap.map_or(0.0, |overlap| overlap.worst);
            assert!((found - share).abs() < 1e-5, "{found} for {share}");
        }
    }

    #[test]
    fn speed_energy_and_escapes_are_measured_against_the_start() {
        let mut start = World::new(Settings::default().gravity([0.0, -10.0])).unwrap();
        let id = start.spawn(ball(0.5, 0.0, 0.0)).unwrap();
        let mut end = start.clone();
        end.body_mut(id).unwrap().set_position([11.0, -5.0]).unwrap();
        end.body_mut(id).unwrap().set_velocity([3.0, 4.0]).unwrap();
        let mut samples = Samples::default();
        samples.sample(&end, &start);
        let quality = Quality::of(&end, &start, ARENA, samples);
        assert_eq!((quality.rms_speed, quality.escaped), (5.0, 1));
        assert!((quality.energy.unwrap() - 0.625).abs() < 1e-6);
    }

    #[test]
    fn compression_is_the_loss_of_area() {
        let squeezed = |height: f32| {
            let site = |index: usize| Vec2::new((index % 200) as f32, (index / 200) as f32 * height);
            compression(&(0..40_000).map(site).collect::<Vec<_>>(), 1.0)
        };
        assert!(squeezed(1.0) < 1e-4 && squeezed(1.1) == 0.0);
        assert!((squeezed(1.0 / 1.05) - 0.05).abs() < 0.002);
    }

    #[test]
    fn stretch_is_a_share_of_the_rods_length() {
        let mut world = World::new(Settings::default()).unwrap();
        let ends = world.spawn_all([ball(0.5, 0.0, 0.0), ball(0.5, 3.0, 4.0)]).unwrap();
        world.join(ends[0], ends[1], Joint::distance().length(4.0)).unwrap();
        assert_eq!(Quality::of(&world, &world, ARENA, Samples::default()).stretch.unwrap().mean, 0.25);
    }
}
