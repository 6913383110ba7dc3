//! Wires that carry no cells, but write down the gates that they pass through, as WGSL.
//!
//! Running one of the kernel's circuits on them prints that circuit. Equal gates are built once,
//! gates on constants fold away, and gates that lead to no output are dropped, so a rule chosen at
//! run time costs only the gates that it needs.

use crate::kernel::Wires;
use crate::kernel::gates::Gates;
use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::{BitAnd, BitOr, BitXor, Not};
use std::sync::LazyLock;

/// The numbers of the two constant wires.
const ZEROS: usize = 0;
const ONES: usize = 1;

/// The truth tables of a gate's inputs, and what formulas call them.
const INPUTS: [u8; 3] = [0xF0, 0xCC, 0xAA];
const LETTERS: [&str; 3] = ["A", "B", "C"];

/// A WGSL expression, in which the `LETTERS` stand for earlier wires.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Expression {
    formula: String,
    inputs: Vec<usize>,
}

pub struct Netlist {
    nodes: RefCell<Vec<Expression>>,
    numbers: RefCell<HashMap<Expression, usize>>,
}

/// 32 cells, in a shader.
#[derive(Clone, Copy)]
pub struct Wire<'a> {
    netlist: &'a Netlist,
    number: usize,
}

impl Netlist {
    pub fn new() -> Self {
        let netlist = Self { nodes: RefCell::default(), numbers: RefCell::default() };
        assert_eq!([0, u32::MAX].map(|bits| netlist.literal(bits).number), [ZEROS, ONES]);
        netlist
    }

    pub fn literal(&self, bits: u32) -> Wire<'_> {
        self.wire(format!("{bits:#x}u"), &[])
    }

    /// The value of `formula`, in which `A`, `B` and `C` stand for `inputs`.
    pub fn wire(&self, formula: String, inputs: &[Wire]) -> Wire<'_> {
        let node = Expression { formula, inputs: inputs.iter().map(|wire| wire.number).collect() };
        let mut nodes = self.nodes.borrow_mut();
        let number = *self.numbers.borrow_mut().entry(node).or_insert_with_key(|node| {
            nodes.push(node.clone());
            nodes.len() - 1
        });
        Wire { netlist: self, number }
    }

    /// Statements that work out all the `outputs`, and then assign each to its place.
    pub fn statements(&self, outputs: &[(String, Wire)]) -> String {
        let nodes = self.nodes.borrow();
        let mut needed = vec![false; nodes.len()];
        outputs.iter().for_each(|(_, wire)| needed[wire.number] = true);
        for (number, node) in nodes.iter().enumerate().rev() {
            if needed[number] {
                node.inputs.iter().for_each(|&input| needed[input] = true);
            }
        }
        let gates = nodes.iter().enumerate().filter(|node| needed[node.0]).map(|(number, node)| {
            let name =
                |formula: String, (letter, input)| formula.replace(letter, &format!("w{input}"));
            let formula = LETTERS.into_iter().zip(&node.inputs).fold(node.formula.clone(), name);
            format!("    let w{number} = {formula};\n")
        });
        let stores =
            outputs.iter().map(|(place, wire)| format!("    {place} = w{};\n", wire.number));
        gates.chain(stores).collect()
    }
}

/// The truth table of the gate `table`, when its inputs have these truth tables.
fn compose(table: u8, [a, b, c]: [u8; 3]) -> u8 {
    let row = |case: u8| (a >> case & 1) << 2 | (b >> case & 1) << 1 | c >> case & 1;
    (0..8).map(|case| (table >> row(case) & 1) << case).sum()
}

/// A shortest formula for each gate. WGSL has no gate of three inputs, but a driver whose GPU has
/// one can fuse a formula of three wires back into it.
static FORMULAS: LazyLock<HashMap<u8, String>> = LazyLock::new(|| {
    let letters = INPUTS.into_iter().zip(LETTERS.map(String::from));
    let mut formulas: HashMap<u8, String> = letters.collect();
    // The gates that take each number of operators.
    let mut by_length = vec![INPUTS.to_vec()];
    while formulas.len() < 256 {
        let mut found = Vec::new();
        for (lefts, rights) in by_length.iter().zip(by_length.iter().rev()) {
            for (a, b) in lefts.iter().flat_map(|a| rights.iter().map(move |b| (a, b))) {
                for (table, operator) in [(a & b, '&'), (a | b, '|'), (a ^ b, '^')] {
                    if !formulas.contains_key(&table) {
                        formulas
                            .insert(table, format!("({} {operator} {})", formulas[a], formulas[b]));
                        found.push(table);
                    }
                }
            }
        }
        for a in &by_length[by_length.len() - 1] {
            if !formulas.contains_key(&!a) {
                formulas.insert(!a, format!("~{}", formulas[a]));
                found.push(!a);
            }
        }
        by_length.push(found);
    }
    formulas
});

impl Wires for Wire<'_> {
    const GATES: Gates = Gates::ThreeInput;

    fn constant(self, bits: u64) -> Self {
        self.netlist.literal(bits as u32)
    }

    /// A tree of multiplexers for each bit. Folding and sharing reduce it to a decision diagram.
    fn look_up(table: &[u8; 64], address: [Self; 6]) -> [Self; 8] {
        std::array::from_fn(|bit| {
            let leaf = |byte: &u8| address[0].constant(u64::from(byte >> bit & 1).wrapping_neg());
            let halve = |level: Vec<Self>, wire: &Self| {
                level.chunks(2).map(|pair| wire.select(pair[1], pair[0])).collect()
            };
            address.iter().fold(table.iter().map(leaf).collect(), halve)[0]
        })
    }

    fn gate<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        // The same gate, on its distinct variable inputs in a fixed order.
        let mut wires: Vec<_> = [a, b, c].into_iter().filter(|wire| wire.number > ONES).collect();
        wires.sort_by_key(|wire| wire.number);
        wires.dedup_by_key(|wire| wire.number);
        let truth = |input: Self| match wires.iter().position(|wire| wire.number == input.number) {
            Some(place) => INPUTS[place],
            None if input.number == ONES => 0xFF,
            None => 0,
        };
        let table = compose(TABLE as u8, [a, b, c].map(truth));
        match (table, INPUTS.iter().position(|&input| input == table)) {
            (0, _) => a.constant(0),
            (0xFF, _) => a.constant(u64::MAX),
            (_, Some(place)) => wires[place],
            _ => a.netlist.wire(FORMULAS[&table].clone(), &wires),
        }
    }
}

macro_rules! two_input_gates {
    ($($operator:ident::$method:ident = $table:literal),*) => {$(
        impl $operator for Wire<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self::gate::<$table>(self, other, other)
            }
        }
    )*};
}

two_input_gates!(BitAnd::bitand = 0xC0, BitOr::bitor = 0xFC, BitXor::bitxor = 0x3C);

impl Not for Wire<'_> {
    type Output = Self;

    fn not(self) -> Self {
        Self::gate::<0x0F>(self, self, self)
    }
}
