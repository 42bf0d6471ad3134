//! A bounding-box tree, for what does not fit the grid: obstacles, parts, and bodies of odd size or speed.

use educe::Educe;

use super::{Aabb, Aabbs};

/// The item of a branch, and of a leaf that has been emptied.
const NO_ITEM: u32 = u32::MAX;

/// Nodes lie in depth-first order, so a search needs no stack.
#[derive(Clone, Copy, Debug)]
struct Node {
    bounds: Aabb,
    /// The first node that is not below this one.
    after: u32,
    item: u32,
}

#[derive(Educe, Debug, Default)]
#[educe(Clone)]
pub struct Tree {
    nodes: Vec<Node>,
    leaves: Vec<(Aabb, u32)>,
}

impl Tree {
    /// Replaces the contents. Items are numbered in the order of their boxes.
    pub fn rebuild(&mut self, boxes: impl IntoIterator<Item = Aabb>) {
        self.rebuild_numbered(boxes.into_iter().zip(0..));
    }

    /// The same for items that come with their numbers.
    pub fn rebuild_numbered(&mut self, items: impl IntoIterator<Item = (Aabb, u32)>) {
        self.leaves.clear();
        self.leaves.extend(items);
        self.nodes.clear();
        if !self.leaves.is_empty() {
            split(&mut self.leaves, &mut self.nodes);
        }
    }

    /// Takes out an item that was given this box.
    pub fn remove(&mut self, item: usize, area: Aabb) {
        self.remove_below(0, item as u32, &area);
    }

    fn remove_below(&mut self, index: usize, item: u32, area: &Aabb) -> bool {
        let node = self.nodes[index];
        if node.item == item {
            self.nodes[index] = Node { bounds: Aabb::EMPTY, item: NO_ITEM, ..node };
        }
        if node.after as usize == index + 1 {
            return node.item == item;
        }
        let children = [index + 1, self.nodes[index + 1].after as usize];
        let was_here =
            node.bounds.overlaps(area) && children.iter().any(|&it| self.remove_below(it, item, area));
        if was_here {
            self.nodes[index].bounds = self.nodes[children[0]].bounds.union(self.nodes[children[1]].bounds);
        }
        was_here
    }

    /// The box around everything.
    pub fn bounds(&self) -> Aabb {
        self.nodes.first().map_or(Aabb::EMPTY, |root| root.bounds)
    }

    /// The items whose boxes overlap `area`.
    #[inline]
    pub fn overlapping(&self, area: Aabb) -> impl Iterator<Item = usize> {
        self.search(move |bounds| u32::from(bounds.overlaps(&area))).map(|(item, _)| item)
    }

    /// The items that overlap any of eight boxes, each with the bitmask of those boxes.
    #[inline(always)]
    pub fn overlapping_lanes(&self, areas: Aabbs) -> impl Iterator<Item = (usize, u32)> {
        self.search(move |bounds| areas.overlapping(bounds))
    }

    /// The items for which `test` is not zero, on their box and on all around it.
    #[inline(always)]
    pub fn search(&self, mut test: impl FnMut(&Aabb) -> u32) -> impl Iterator<Item = (usize, u32)> {
        let mut next = 0;
        std::iter::from_fn(move || {
            while let Some(node) = self.nodes.get(next) {
                let hits = test(&node.bounds);
                next = if hits == 0 { node.after as usize } else { next + 1 };
                if hits != 0 && node.item != NO_ITEM {
                    return Some((node.item as usize, hits));
                }
            }
            None
        })
    }
}

/// Halves the leaves across the axis on which their centres spread most.
fn split(leaves: &mut [(Aabb, u32)], nodes: &mut Vec<Node>) -> Aabb {
    let index = nodes.len();
    nodes.push(Node { bounds: leaves[0].0, after: index as u32 + 1, item: leaves[0].1 });
    if leaves.len() > 1 {
        let centers =
            leaves.iter().fold(Aabb::EMPTY, |all, leaf| all.union(Aabb::around(leaf.0.center(), 0.0)));
        let axis = (centers.max - centers.min).max_position();
        let middle = leaves.len() / 2;
        leaves.select_nth_unstable_by(middle, |a, b| {
            a.0.center()[axis].total_cmp(&b.0.center()[axis]).then(a.1.cmp(&b.1))
        });
        let (low, high) = leaves.split_at_mut(middle);
        let bounds = split(low, nodes).union(split(high, nodes));
        nodes[index] = Node { bounds, after: nodes.len() as u32, item: NO_ITEM };
    }
    nodes[index].bounds
}
