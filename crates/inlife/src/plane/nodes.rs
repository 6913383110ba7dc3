//! A plane from the nodes of a macrocell file, and nodes from a plane. Neither way expands it.
//!
//! Nodes are numbered from 1 in the order given, 0 is an empty square, and the last is the root.
//! The first cell of the root's south-east quarter is `(0, 1)`.

use super::leaf::{LEAF_LEVEL, Leaf, Rows};
use super::mosaic::Mosaic;
use super::tree::{EMPTY, Id, Quad, TOP_LEVEL, Tree, too_far};
use super::{Plane, check_memory};
use crate::{BigInt, Error, Result};
use foldhash::HashMap;

/// A square of a macrocell file, with a side of 2^level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    /// Level 3 or less. Bit `8y + x` is the cell `(x, y)`.
    Cells { level: u32, bits: u64 },
    /// The numbers of four nodes of the level below: north-west, north-east, south-west, south-east.
    Quarters { level: u32, numbers: [u64; 4] },
}

/// Gathers nodes, children first.
pub(crate) struct NodeBuilder {
    tree: Tree,
    /// Each node's level, and its name in the tree or, below a leaf's level, its index in `small`.
    nodes: Vec<(u32, Id)>,
    small: Vec<[u16; 16]>,
    max_memory: Option<usize>,
}

impl NodeBuilder {
    pub fn new(max_memory: Option<usize>) -> Self {
        Self { tree: Tree::new(), nodes: vec![(0, EMPTY)], small: vec![[0; 16]], max_memory }
    }

    /// Adds the next node. It is [`Error::Invalid`] if a quarter is unknown or of the wrong level.
    pub fn add(&mut self, node: Node) -> Result<()> {
        let entry = match node {
            Node::Cells { level, bits } => {
                let mut rows = [0; 16];
                rows[..8].copy_from_slice(&bits.to_le_bytes().map(u16::from));
                (level, self.add_small(rows))
            }
            Node::Quarters { level, numbers } => (level, self.join(level, numbers)?),
        };
        self.nodes.push(entry);
        let lists = size_of_val(&*self.nodes) + size_of_val(&*self.small);
        check_memory(self.tree.bytes(0) + lists, self.max_memory)
    }

    fn add_small(&mut self, rows: [u16; 16]) -> Id {
        self.small.push(rows);
        self.small.len() as Id - 1
    }

    fn join(&mut self, level: u32, numbers: [u64; 4]) -> Result<Id> {
        if level > TOP_LEVEL + 1 {
            return Err(too_far());
        } else if level == 0 {
            return Err(Error::Invalid("a node of level 0 has no quarters".into()));
        }
        let mut quad = [EMPTY; 4];
        for (id, number) in quad.iter_mut().zip(numbers).filter(|(_, number)| *number != 0) {
            *id = match usize::try_from(number).ok().and_then(|number| self.nodes.get(number)) {
                Some(&(found, id)) if found == level - 1 => id,
                Some((found, _)) => {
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
        let (mut rows, half): (Rows, usize) = ([0; 32], 1 << (level - 1));
        for (at, index) in quad.into_iter().enumerate() {
            for (row, &part) in rows[at / 2 * half..].iter_mut().zip(&self.small[index as usize]) {
                *row |= u32::from(part) << (at % 2 * half);
            }
        }
        if level == LEAF_LEVEL {
            return self.tree.add_leaf(&Leaf::from_rows(&rows));
        }
        Ok(self.add_small(std::array::from_fn(|y| rows[y] as u16)))
    }

    /// The plane whose root is the last node, under Life's rule.
    pub fn finish(mut self) -> Result<Plane> {
        let (level, id) = self.nodes[self.nodes.len() - 1];
        if level > LEAF_LEVEL {
            self.tree.set_root(*self.tree.quad(id), level - 1)?;
            return Ok(Plane::from_tree(self.tree));
        }
        let mut mosaic = Mosaic::new(None);
        let rows = mosaic.square([0, 0])?;
        match level {
            LEAF_LEVEL => *rows = self.tree.leaf(id).rows(),
            _ => rows[..16].copy_from_slice(&self.small[id as usize].map(u32::from)),
        }
        let corner = -BigInt::from((1 << level) / 2);
        Plane::from_mosaic(mosaic, &corner, &(&corner + 1))
    }
}

impl Plane {
    /// Visits each different node once, children first. Cells come as squares of level 3.
    pub(crate) fn for_each_node(&self, mut visit: impl FnMut(Node) -> Result<()>) -> Result<()> {
        self.with_tree(|tree| {
            let (named, small) = Default::default();
            let mut walk = Walk { tree, named, small, count: 0, visit: &mut visit };
            walk.quad(tree.root, tree.level + 1).map(drop)
        })
    }
}

/// Each method visits a square unless it is empty or known, and gives its number.
struct Walk<'a> {
    tree: &'a Tree,
    named: HashMap<Id, u64>,
    small: HashMap<Node, u64>,
    count: u64,
    visit: &'a mut dyn FnMut(Node) -> Result<()>,
}

impl Walk<'_> {
    fn emit(&mut self, node: Node) -> Result<u64> {
        if let Node::Cells { bits: 0, .. } | Node::Quarters { numbers: [0, 0, 0, 0], .. } = node {
            return Ok(0);
        }
        if let Node::Cells { .. } | Node::Quarters { level: ..LEAF_LEVEL, .. } = node {
            let number = *self.small.entry(node).or_insert(self.count + 1);
            if number <= self.count {
                return Ok(number);
            }
        }
        (self.visit)(node)?;
        self.count += 1;
        Ok(self.count)
    }

    fn quad(&mut self, quad: Quad, level: u32) -> Result<u64> {
        let mut numbers = [0; 4];
        for (number, id) in numbers.iter_mut().zip(quad).filter(|(_, id)| *id != EMPTY) {
            *number = match self.named.get(&id) {
                Some(&number) => number,
                None if level - 1 == LEAF_LEVEL => {
                    self.part(self.tree.leaf(id), 0, 0, LEAF_LEVEL)?
                }
                None => self.quad(*self.tree.quad(id), level - 1)?,
            };
            self.named.insert(id, *number);
        }
        self.emit(Node::Quarters { level, numbers })
    }

    fn part(&mut self, leaf: &Leaf, x: usize, y: usize, level: u32) -> Result<u64> {
        if level == 3 {
            let bits =
                u64::from_le_bytes(std::array::from_fn(|row| (leaf.row(y + row) >> x) as u8));
            return self.emit(Node::Cells { level, bits });
        }
        let (mut numbers, half) = ([0; 4], 1 << (level - 1));
        for (at, number) in numbers.iter_mut().enumerate() {
            *number = self.part(leaf, x + at % 2 * half, y + at / 2 * half, level - 1)?;
        }
        self.emit(Node::Quarters { level, numbers })
    }
}
