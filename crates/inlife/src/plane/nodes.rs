//! A plane from a list of nodes, as a macrocell file has them, and nodes from a plane. Neither way expands it.
//!
//! Nodes are numbered from 1 in the order given, 0 is an empty square, and the last is the root.
//! The root's *centre* is the first cell of its south-east quarter.

use super::Plane;
use super::leaf::{LEAF_LEVEL, Leaf, LeafRows};
use super::tree::intern::Map;
use super::tree::{EMPTY, Id, LEAF, Quad, TALLY_BYTES, TOP_LEVEL, Tree, is_leaf, too_far};
use crate::geometry::{Point, offset};
use crate::run::{Buffer, budget};
use crate::{Error, Result};

/// A square of a macrocell file, with a side of 2^level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    /// Level 3 or less. Bit `8y + x` is the cell `(x, y)`.
    Cells { level: u32, bits: u64 },
    /// The numbers of four nodes of the level below: north-west, north-east, south-west, south-east.
    Quarters { level: u32, numbers: [u32; 4] },
}

/// Gathers nodes, children first.
pub(crate) struct NodeBuilder {
    tree: Tree,
    /// Each node's level, and its id in the tree or, below a leaf's level, its index in `small`.
    nodes: Buffer<[u32; 2]>,
    small: Buffer<[u16; 16]>,
    /// The bytes that counting will take for nodes above level 26, which may hold over 2^53 cells.
    count_bytes: usize,
}

impl NodeBuilder {
    pub fn new() -> Self {
        Self { tree: Tree::new(), nodes: Buffer::small(1), small: Buffer::small(1), count_bytes: 0 }
    }

    /// Adds the next node. It is [`Error::Invalid`] if a quarter is unknown or of the wrong level.
    pub fn add(&mut self, node: Node) -> Result<()> {
        let entry = match node {
            Node::Cells { level, bits } => {
                let mut rows = [0; 16];
                rows[..8].copy_from_slice(&bits.to_le_bytes().map(u16::from));
                [level, self.add_small(rows)?]
            }
            Node::Quarters { level, numbers } => [level, self.join(level, numbers)?],
        };
        self.count_bytes += if entry[0] > 26 { 128 + entry[0] as usize / 4 } else { 0 };
        self.nodes.push(entry)
    }

    fn add_small(&mut self, rows: [u16; 16]) -> Result<Id> {
        self.small.push(rows).map(|()| self.small.len() as Id - 1)
    }

    fn join(&mut self, level: u32, numbers: [u32; 4]) -> Result<Id> {
        if level > TOP_LEVEL + 1 {
            return Err(too_far());
        } else if level == 0 {
            return Err(Error::Invalid("a node of level 0 has no quarters".into()));
        }
        let mut quad = [EMPTY; 4];
        for (id, number) in quad.iter_mut().zip(numbers).filter(|(_, number)| *number != 0) {
            *id = match self.nodes.get(number as usize) {
                Some(&[found, id]) if found == level - 1 => id,
                Some([found, _]) => {
                    let expected = format!("expected a node of level {}", level - 1);
                    let message = format!("{expected}, but node {number} is of level {found}");
                    return Err(Error::Invalid(message));
                }
                None => return Err(Error::Invalid(format!("node {number} is not defined above"))),
            };
        }
        if level > LEAF_LEVEL {
            return self.tree.add_quad(quad);
        }
        let (mut rows, half): (LeafRows, usize) = ([0; 32], 1 << (level - 1));
        for (at, index) in quad.into_iter().enumerate() {
            for (row, &part) in rows[at / 2 * half..].iter_mut().zip(&self.small[index as usize]) {
                *row |= u32::from(part) << (at % 2 * half);
            }
        }
        if level == LEAF_LEVEL {
            return self.tree.add_leaf(&Leaf::from_rows(&rows));
        }
        self.add_small(std::array::from_fn(|y| rows[y] as u16))
    }

    /// The plane whose root is the last node, with its centre at `centre`, under Life's rule.
    pub fn finish(self, centre: Point) -> Result<Plane> {
        let Self { mut tree, nodes, small, count_bytes } = self;
        let [level, id] = nodes[nodes.len() - 1];
        if level > LEAF_LEVEL {
            drop((nodes, small));
            budget::check(tree.quads.count() * TALLY_BYTES + count_bytes)?;
            tree.set_root(*tree.quad(id), level - 1)?;
            return Plane::from_tree(tree, centre);
        }
        let rows = match level {
            LEAF_LEVEL => tree.leaf(id).rows(),
            _ => std::array::from_fn(|y| small[id as usize].get(y).map_or(0, |&row| row.into())),
        };
        let tree = Tree::from_squares([([0, 0], rows)].into_iter())?;
        Plane::from_tree(tree, centre.map(|at| at - (1 << level) / 2))
    }
}

impl Plane {
    /// Visits each different node once, children first, of a root whose centre is at `centre`.
    /// Cells come as squares of level 3.
    pub(crate) fn for_each_node(
        &self,
        centre: &Point,
        mut visit: impl FnMut(Node) -> Result<()>,
    ) -> Result<()> {
        let mut tree = self.as_tree()?;
        if self.origin != *centre {
            tree = tree.copy(&offset(centre, &self.origin))?.into();
        }
        let numbers = [Buffer::zeroed(tree.quads.count())?, Buffer::zeroed(tree.leaves.count())?];
        let mut walk =
            NodeWalk { tree: &tree, numbers, small: Map::new(), count: 0, visit: &mut visit };
        walk.quad(tree.root, tree.level + 1).map(drop)
    }
}

/// Each method visits a square unless it is empty or known, and gives its number.
struct NodeWalk<'a> {
    tree: &'a Tree,
    /// The numbers of the quads and of the leaves, by id; 0 until they are visited.
    numbers: [Buffer<u32>; 2],
    small: Map<u32>,
    count: u32,
    visit: &'a mut dyn FnMut(Node) -> Result<()>,
}

impl NodeWalk<'_> {
    fn emit(&mut self, node: Node) -> Result<u32> {
        // Squares smaller than a leaf have no ids, so repeats are found by their contents. The two
        // kinds of key cannot be equal, since no node has the number `u32::MAX`.
        let key = match node {
            Node::Cells { bits: 0, .. } | Node::Quarters { numbers: [0, 0, 0, 0], .. } => {
                return Ok(0);
            }
            Node::Cells { bits, .. } => Some(bytemuck::cast([bits, u64::MAX])),
            Node::Quarters { level, numbers } => (level < LEAF_LEVEL).then_some(numbers),
        };
        if let Some(key) = key {
            let index = self.small.index_of(key)?;
            match &mut self.small.values[index] {
                new @ 0 => *new = self.count + 1,
                known => return Ok(*known),
            }
        }
        (self.visit)(node)?;
        let too_many = || Error::TooBig("the pattern has 2^32 nodes or more".into());
        self.count = self.count.checked_add(1).ok_or_else(too_many)?;
        Ok(self.count)
    }

    fn quad(&mut self, quad: Quad, level: u32) -> Result<u32> {
        let mut numbers = [0; 4];
        for (number, id) in numbers.iter_mut().zip(quad).filter(|(_, id)| *id != EMPTY) {
            let (kind, index) = (usize::from(is_leaf(id)), (id & !LEAF) as usize);
            *number = match self.numbers[kind][index] {
                0 if is_leaf(id) => self.part(self.tree.leaf(id), 0, 0, LEAF_LEVEL)?,
                0 => self.quad(*self.tree.quad(id), level - 1)?,
                known => known,
            };
            self.numbers[kind][index] = *number;
        }
        self.emit(Node::Quarters { level, numbers })
    }

    fn part(&mut self, leaf: &Leaf, x: usize, y: usize, level: u32) -> Result<u32> {
        if level == 3 {
            let rows = std::array::from_fn(|row| (leaf.row(y + row) >> x) as u8);
            return self.emit(Node::Cells { level, bits: u64::from_le_bytes(rows) });
        }
        let (mut numbers, half) = ([0; 4], 1 << (level - 1));
        for (at, number) in numbers.iter_mut().enumerate() {
            *number = self.part(leaf, x + at % 2 * half, y + at / 2 * half, level - 1)?;
        }
        self.emit(Node::Quarters { level, numbers })
    }
}
