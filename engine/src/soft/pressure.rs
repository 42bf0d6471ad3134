//! Blobs keep their area through one soft constraint each, which acts in every substep.

use std::f32::consts::TAU;
use std::ops::Range;

use educe::Educe;
use glam::Vec2;

use super::Spawned;
use super::mesh::enclosed;
use super::node::Node;
use crate::math::Wrap;
use crate::solver::{Context, Motions};

/// How fast a blob's area springs back, over the frequency of its wobble. Much stiffer than the
/// skin, so that a blob under load spreads and does not shrink.
const STIFFENING: f32 = 12.0;

/// The damping ratio of the area. A crushed blob then swells back without a bang.
const DAMPING: f32 = 2.0;

/// The share of missing area at which the pressure stops rising, so that contacts can still hold it.
const MAX_DEFICIT: f32 = 0.1;

/// The whole, awake blobs of this step.
#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Pressure {
    blobs: Vec<Blob>,
    nodes: Vec<Node>,
    positions: Vec<Vec2>,
}

#[derive(Clone, Debug)]
struct Blob {
    nodes: Range<usize>,
    area: f32,
    frequency: f32,
    damping_ratio: f32,
}

impl Pressure {
    pub fn clear(&mut self) {
        self.blobs.clear();
        self.nodes.clear();
    }

    pub fn add(&mut self, ring: impl Iterator<Item = Node>, soft: &Spawned, wrap: Wrap) {
        let Spawned { area, frequency, damping_ratio, .. } = *soft;
        let first = self.nodes.len();
        self.nodes.extend(ring);
        for next in first + 1..self.nodes.len() {
            self.nodes[next] = self.nodes[next].near(self.nodes[next - 1].start, wrap);
        }
        self.blobs.push(Blob { nodes: first..self.nodes.len(), area, frequency, damping_ratio });
    }

    /// Pushes each blob's points along their normals. It runs before the substep's warm start.
    pub fn substep(&mut self, motions: &mut Motions, context: &Context) {
        for blob in &self.blobs {
            let (nodes, positions) = (&self.nodes[blob.nodes.clone()], &mut self.positions);
            let position = |node: &Node| node.start - nodes[0].start + node.shift(motions, context.elapsed);
            // The ring, with a point more at each end, so that every point has two neighbours.
            positions.clear();
            positions.extend(nodes.last().into_iter().chain(nodes).chain(nodes.first()).map(position));
            let normals = positions.windows(3).map(|around| 0.5 * (around[0] - around[2]).perp());

            if context.elapsed == 0.0 {
                let decay = TAU * blob.frequency * blob.damping_ratio * context.slice.length;
                calm(nodes, &positions[1..], motions, decay / (1.0 + decay));
            }

            // Counting what joints and contacts are about to repeat makes this one of them, and as
            // stiff under a heavy load as under none.
            let (mut swelling, mut mobility) = (0.0, 0.0);
            for (node, normal) in nodes.iter().zip(normals.clone()) {
                let gain =
                    motions.window().gains.get(node.row as usize).map_or(Vec2::ZERO, |gain| gain.linear);
                swelling += normal.dot(node.velocity(motions) + gain);
                mobility += normal.length_squared() * node.inverse_mass(motions);
            }
            let deficit = (blob.area - enclosed(positions[1..].iter().copied())).min(MAX_DEFICIT * blob.area);
            // A damped spring, stepped implicitly.
            let phase = TAU * STIFFENING * blob.frequency * context.slice.substep;
            let (pull, drag) = (phase * phase / context.slice.substep, phase * (2.0 * DAMPING + phase));
            let impulse = (pull * deficit - drag * swelling) / ((1.0 + drag) * mobility);
            if impulse.is_finite() {
                nodes.iter().zip(normals).for_each(|(node, normal)| node.kick(motions, normal * impulse));
            }
        }
    }
}

/// Takes away a share of all motion but that of a rigid body, as a viscous filling would. A blob
/// sloshes without stretching its links, so their damping cannot stop it.
fn calm(nodes: &[Node], positions: &[Vec2], motions: &mut Motions, share: f32) {
    let points = nodes.iter().zip(positions).filter(|(node, _)| node.yields());
    let (mut mass, mut center, mut velocity) = (0.0, Vec2::ZERO, Vec2::ZERO);
    for (node, &position) in points.clone() {
        let weight = 1.0 / node.inverse_mass(motions);
        mass += weight;
        center = center.lerp(position, weight / mass);
        velocity = velocity.lerp(node.velocity(motions), weight / mass);
    }
    let (mut inertia, mut momentum) = (0.0, 0.0);
    for (node, &position) in points.clone() {
        let (arm, weight) = (position - center, 1.0 / (mass * node.inverse_mass(motions)));
        inertia += weight * arm.length_squared();
        momentum += weight * arm.perp_dot(node.velocity(motions) - velocity);
    }
    let spin = if inertia > 0.0 { momentum / inertia } else { 0.0 };
    for (node, &position) in points {
        let slosh = node.velocity(motions) - velocity - spin * (position - center).perp();
        node.kick(motions, slosh * (-share / node.inverse_mass(motions)));
    }
}
