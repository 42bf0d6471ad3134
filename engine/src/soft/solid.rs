//! Fills an outline: points along it, a triangular lattice inside it, and links between neighbours.

use glam::Vec2;

use super::mesh::{Mesh, check_count, enclosed};
use crate::error::{Error, check};
use crate::math::{Aabb, Tree};
use crate::shape::Shape;

/// The outline keeps a point wherever it turns by more than the angle of this cosine.
const CORNER: f32 = 0.9;

/// The least distance from the lattice to the skin, in spacings.
const CLEARANCE: f32 = 0.6;

/// The longest link within the lattice, and the longest to the skin, in spacings. The second
/// spans the widest gap that the lattice leaves, with diagonals.
const REACH: [f32; 2] = [1.1, 1.9];

/// The sine of the angle by which a link may seem to leave the outline, and count as along it.
const ALONG: f32 = 1e-3;

/// The distance between the lattice's rows, in spacings.
const ROW_PITCH: f32 = 0.866_025_4;

pub fn fill(outline: &[Vec2], spacing: f32) -> Result<Mesh, Error> {
    check::size("spacing", spacing)?;
    Shape::polygon(outline.iter().copied()).validate()?;
    // Near the origin, the tests below keep their precision.
    let mut ring: Vec<Vec2> = outline.iter().map(|&point| point - outline[0]).collect();
    ring.push(Vec2::ZERO);
    ring.dedup();
    ring.pop();
    let area = enclosed(ring.iter().copied());
    if area < 0.0 {
        ring.reverse();
    }
    let perimeter: f32 = edges(&ring).map(|[from, to]| from.distance(to)).sum();
    check_count(((area.abs() / (ROW_PITCH * spacing) + perimeter) / spacing) as usize)?;

    let skin = resample(&ring, spacing);
    let resolved = skin.len() >= 3 && enclosed(skin.iter().copied()) > 0.5 * area.abs();
    check::that(resolved, "spacing", spacing, "small enough to follow the outline")?;
    let skin = Skin::new(skin);
    let points: Vec<Vec2> = skin.points.iter().copied().chain(skin.lattice(spacing)).collect();
    check_count(points.len())?;
    let mut mesh = Mesh::skinned(points, skin.points.len(), true, spacing);
    link(&mut mesh, &skin)?;
    mesh.points.iter_mut().for_each(|point| *point += outline[0]);
    Ok(mesh)
}

fn edges(ring: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    (0..ring.len()).map(|index| [ring[index], ring[(index + 1) % ring.len()]])
}

/// Points on the ring's corners, and evenly between them, at most `spacing` apart.
fn resample(ring: &[Vec2], spacing: f32) -> Vec<Vec2> {
    let at = |index: usize| ring[index % ring.len()];
    let heading = |index: usize| (at(index + 1) - at(index)).normalize_or_zero();
    let is_corner = |index: usize| heading(index + ring.len() - 1).dot(heading(index)) < CORNER;
    let first = (0..ring.len()).find(|&index| is_corner(index)).unwrap_or(0);
    let (mut points, mut start, mut length) = (Vec::new(), first, 0.0);
    for end in first + 1..=first + ring.len() {
        length += at(end - 1).distance(at(end));
        // Of corners that crowd together, the first stands for all.
        if length < 0.5 * spacing || !(is_corner(end) || end == first + ring.len()) {
            continue;
        }
        let count = (length / spacing - 0.01).ceil();
        let (mut edge, mut along) = (start, 0.0);
        for _ in 0..count as usize {
            while edge + 1 < end && along > at(edge).distance(at(edge + 1)) {
                (edge, along) = (edge + 1, along - at(edge).distance(at(edge + 1)));
            }
            points.push(at(edge) + heading(edge) * along);
            along += length / count;
        }
        (start, length) = (end, 0.0);
    }
    points
}

/// Links each point to those near it, unless the link would leave the skin.
fn link(mesh: &mut Mesh, skin: &Skin) -> Result<(), Error> {
    /// Far more than any outline needs, unless it is a tangle much finer than the spacing.
    const MAX_NEIGHBOURS: usize = 128;
    let mut tree = Tree::default();
    tree.rebuild(mesh.points.iter().map(|&point| Aabb::around(point, 0.0)));
    for (a, &from) in mesh.points.iter().enumerate() {
        let reach = REACH[usize::from(a < mesh.skin)] * mesh.spacing;
        for (seen, b) in tree.overlapping(Aabb::around(from, reach)).enumerate() {
            check::that(
                seen < MAX_NEIGHBOURS,
                "spacing",
                mesh.spacing,
                "small enough to follow the outline",
            )?;
            let (to, in_skin) = (mesh.points[b], b < mesh.skin && (b == a + 1 || b == a + mesh.skin - 1));
            let wanted = b > a && !in_skin && from.distance(to) <= reach;
            if wanted && skin.lets_out(a, to) && skin.lets_out(b, from) && !skin.crosses([a, b], [from, to]) {
                mesh.links.push([a as u32, b as u32]);
            }
        }
    }
    Ok(())
}

/// A ring that runs from x towards y, with a tree of its edges.
struct Skin {
    points: Vec<Vec2>,
    tree: Tree,
}

impl Skin {
    fn new(points: Vec<Vec2>) -> Self {
        let mut tree = Tree::default();
        tree.rebuild(edges(&points).map(|[from, to]| Aabb { min: from.min(to), max: from.max(to) }));
        Self { points, tree }
    }

    /// The numbers and the places of the ends of the edges near an area.
    fn near(&self, area: Aabb) -> impl Iterator<Item = ([usize; 2], [Vec2; 2])> {
        let ends = self.tree.overlapping(area).map(|edge| [edge, (edge + 1) % self.points.len()]);
        ends.map(|ends| (ends, ends.map(|end| self.points[end])))
    }

    /// The points of a lattice that lie inside, and clear of the skin.
    fn lattice(&self, spacing: f32) -> Vec<Vec2> {
        let (bounds, pitch, clearance) = (self.tree.bounds(), ROW_PITCH * spacing, CLEARANCE * spacing);
        let (center, rows) = (bounds.center(), (0.5 * (bounds.max.y - bounds.min.y) / pitch) as i32);
        let is_clear = |point: &Vec2| {
            self.near(Aabb::around(*point, clearance)).all(|(_, [from, to])| {
                let share = (*point - from).dot(to - from) / from.distance_squared(to);
                from.lerp(to, share.clamp(0.0, 1.0)).distance(*point) >= clearance
            })
        };
        let mut points = Vec::new();
        for row in -rows..=rows {
            let origin = center + Vec2::new(0.5 * spacing * (row & 1) as f32, row as f32 * pitch);
            let line = Aabb { min: bounds.min.with_y(origin.y), max: bounds.max.with_y(origin.y) };
            let mut crossings: Vec<f32> = (self.near(line).map(|(_, ends)| ends.map(|end| end - origin)))
                .filter(|[from, to]| (from.y > 0.0) != (to.y > 0.0))
                .map(|[from, to]| from.perp_dot(to) / (to.y - from.y) / spacing)
                .collect();
            crossings.sort_by(f32::total_cmp);
            for &[enter, leave] in crossings.as_chunks().0 {
                let columns = enter.ceil() as i32..=leave.floor() as i32;
                points.extend(
                    columns.map(|column| origin + Vec2::X * (column as f32 * spacing)).filter(is_clear),
                );
            }
        }
        points
    }

    /// Whether the way from a point towards `to` starts inside or along the skin.
    fn lets_out(&self, point: usize, to: Vec2) -> bool {
        let (Some(&at), count) = (self.points.get(point), self.points.len()) else { return true };
        let [arrival, departure, way] =
            [at - self.points[(point + count - 1) % count], self.points[(point + 1) % count] - at, to - at]
                .map(Vec2::normalize_or_zero);
        let inside = [arrival, departure].map(|edge| edge.perp_dot(way) >= -ALONG);
        if arrival.perp_dot(departure) >= 0.0 { inside == [true; 2] } else { inside != [false; 2] }
    }

    /// Whether a link crosses an edge that it shares no point with.
    fn crosses(&self, link: [usize; 2], line: [Vec2; 2]) -> bool {
        let mut near = self.near(Aabb { min: line[0].min(line[1]), max: line[0].max(line[1]) });
        near.any(|(ends, edge)| !ends.iter().any(|end| link.contains(end)) && segments_cross(line, edge))
    }
}

/// Whether each segment has an end on either side of the other.
pub fn segments_cross(a: [Vec2; 2], b: [Vec2; 2]) -> bool {
    let parts = |[from, to]: [Vec2; 2], ends: [Vec2; 2]| {
        let [first, second] = ends.map(|end| (to - from).perp_dot(end - from) > 0.0);
        first != second
    };
    parts(a, b) && parts(b, a)
}
