//! The area of a region, and its first and second moments.

use glam::DVec2;

use super::Convex;

/// The integrals of 1, p and |p|² over a region.
#[derive(Default)]
pub struct Moments {
    pub area: f64,
    pub first: DVec2,
    pub second: f64,
}

impl Moments {
    /// About an `origin`.
    pub fn of_part(part: &Convex, origin: DVec2) -> Self {
        let mut moments = Self::default();
        moments.add_part(part, origin);
        moments
    }

    pub fn add(&mut self, other: &Self, weight: f64) {
        self.area += other.area * weight;
        self.first += other.first * weight;
        self.second += other.second * weight;
    }

    /// A rounded polygon is exactly its core, a slab on each edge and a sector at each corner.
    fn add_part(&mut self, part: &Convex, origin: DVec2) {
        let (center, radius) = (part.center.as_dvec2() - origin, f64::from(part.radius));
        if part.count == 1 {
            return self.add_sector(center, radius, DVec2::X, std::f64::consts::TAU);
        }
        for index in 0..part.count {
            let [from, to] = part.edge(index).map(|corner| corner.as_dvec2() - origin);
            let [normal, next] =
                [index, (index + 1) % part.count].map(|edge| part.normals.lane(edge).as_dvec2());
            if part.count > 2 {
                self.add_triangle(center, from, to);
            }
            if radius > 0.0 {
                let lift = normal * radius;
                self.add_triangle(from, from + lift, to + lift);
                self.add_triangle(from, to + lift, to);
                self.add_sector(
                    to,
                    radius,
                    normal,
                    libm::atan2(normal.perp_dot(next).abs(), normal.dot(next)),
                );
            }
        }
    }

    pub fn add_triangle(&mut self, a: DVec2, b: DVec2, c: DVec2) {
        let (area, sum) = (0.5 * (b - a).perp_dot(c - a), a + b + c);
        self.area += area;
        self.first += sum * (area / 3.0);
        self.second += (a.dot(a) + b.dot(b) + c.dot(c) + sum.dot(sum)) * (area / 12.0);
    }

    fn add_sector(&mut self, apex: DVec2, radius: f64, start: DVec2, angle: f64) {
        let area = 0.5 * angle * radius * radius;
        let chord = DVec2::new(libm::sin(angle), 1.0 - libm::cos(angle));
        let about_apex = start.rotate(chord) * (radius * radius * radius / 3.0);
        self.area += area;
        self.first += about_apex + apex * area;
        self.second += area * (0.5 * radius * radius + apex.dot(apex)) + 2.0 * apex.dot(about_apex);
    }
}
