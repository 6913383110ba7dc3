//! The shaders' source: the fixed parts in `wgsl/`, and a `generation()` written for the rule.

use super::netlist::{Netlist, Wire};
use super::plan::{self, HALO, TILE_BLOCKS, WORKGROUP_BANDS, WORKGROUP_WORDS};
use crate::board::Shape;
use crate::kernel::{AnyCircuit, Circuit, Row, Wires};

/// What every shader begins with.
pub fn common() -> String {
    constants(&[
        ("HALO", HALO),
        ("TILE_BLOCKS", TILE_BLOCKS),
        ("WORKGROUP_BANDS", WORKGROUP_BANDS),
        ("WORKGROUP_WORDS", WORKGROUP_WORDS),
    ]) + include_str!("wgsl/launch.wgsl")
}

fn constants(values: &[(&str, usize)]) -> String {
    values.iter().map(|(name, value)| format!("const {name} = {value}u;\n")).collect()
}

/// Copies cells into and out of padded buffers, and fills their halos.
pub fn padded() -> String {
    common() + include_str!("wgsl/padded.wgsl")
}

/// Advances a padded buffer, tile by tile.
pub fn tiles(circuit: &AnyCircuit, wraps: bool) -> String {
    let netlist = Netlist::new();
    let place = |x: usize, y: isize| match y {
        -1 => format!("above[{}][{}]", x / 4, x % 4),
        0..4 => format!("cells[{x}][{y}]"),
        _ => format!("below[{}][{}]", x / 4, x % 4),
    };
    let row = |x, y| {
        let word = |x| netlist.wire(place(x, y), &[]);
        let turned =
            |x, left| netlist.wire(format!("(A << {left}u) | (A >> {}u)", 32 - left), &[word(x)]);
        let west = if x == 0 { turned(7, 1) } else { word(x - 1) };
        let east = if x == 7 { turned(0, 31) } else { word(x + 1) };
        Row::new(west, word(x), east)
    };
    let statements = |outputs: Vec<(usize, isize, Wire)>| {
        netlist.statements(&Vec::from_iter(outputs.iter().map(|&(x, y, wire)| (place(x, y), wire))))
    };
    // Replaces rows -1 to 4 by as many later ones; those past row 4 are the `new` ones.
    let moved_up = |by: isize, new: &[(usize, isize, Wire)]| {
        let kept = (-1..5 - by).flat_map(|y| (0..8).map(move |x| (x, y)));
        let kept = kept.map(|(x, y)| (x, y, row(x, y + by).cells));
        statements(kept.chain(new.iter().map(|&(x, y, wire)| (x, y + 5 - by, wire))).collect())
    };
    let generation = match circuit {
        // A table has too many gates to write out 32 times. So only the top two rows are worked
        // out, twice over, and the rows move past them as through a queue.
        AnyCircuit::Table(_) => format!(
            "for (var pair = 0; pair < 2; pair++) {{
{}}}
{}",
            moved_up(2, &Vec::from_iter(next_generation(circuit, (0..8).map(|x| (x, 0)), row))),
            moved_up(1, &[])
        ),
        // A block is wider than it is tall, so going column by column keeps the fewest sums live.
        _ => statements(
            next_generation(circuit, (0..8).flat_map(|x| [(x, 0), (x, 2)]), row).collect(),
        ),
    };
    format!(
        "const WRAPS = {wraps};\n{}{}fn generation() {{\n{generation}}}\n",
        common(),
        unroll(include_str!("wgsl/tile.wgsl"), '#', 8),
    )
}

/// Advances boards that each fit in the registers of `bands` invocations.
pub fn whole_boards(circuit: &AnyCircuit, shape: Shape, bands: usize) -> String {
    let netlist = Netlist::new();
    let (columns, wraps) = (plan::columns(shape), shape.wraps_x);
    let height = (shape.height / bands) as isize;
    let last_bit = (shape.width - 1) % 32;
    let place = |x: usize, y: isize| match bands {
        2.. if y < 0 => format!("above[{x}]"),
        2.. if y >= height => format!("below[{x}]"),
        _ => format!("cells[{}]", y.rem_euclid(height) as usize * columns + x),
    };
    let row = |x, y: isize| {
        let dead = netlist.literal(0);
        if bands == 1 && !wraps && !(0..height).contains(&y) {
            return Row::new(dead, dead, dead);
        }
        let word = |x| netlist.wire(place(x, y), &[]);
        let shifted = |formula: String, other| netlist.wire(formula, &[word(x), other]);
        let around = |x| if wraps { word(x) } else { dead };
        let west = match x {
            0 => shifted(format!("(A << 1u) | (B >> {last_bit}u)"), around(columns - 1)),
            _ => shifted("(A << 1u) | (B >> 31u)".into(), word(x - 1)),
        };
        let east = match x + 1 == columns {
            true => shifted(format!("(A >> 1u) | (B << {last_bit}u)"), around(0)),
            false => shifted("(A >> 1u) | (B << 31u)".into(), word(x + 1)),
        };
        Row::new(west, word(x), east)
    };
    // Going row by row keeps the fewest sums live in a band that is taller than it is wide.
    let pairs = (0..height).step_by(2).flat_map(|y| (0..columns).map(move |x| (x, y)));
    let outputs =
        next_generation(circuit, pairs, row).filter(|word| word.1 < height).map(|(x, y, wire)| {
            let on_board = if x + 1 == columns { u32::MAX >> (31 - last_bit) } else { u32::MAX };
            (place(x, y), wire & wire.constant(on_board.into()))
        });
    let words = columns * height as usize;
    let template = unroll(include_str!("wgsl/whole.wgsl"), '#', words);
    format!(
        "const WRAPS = {wraps};\n{}{}{}fn generation() {{\n{}}}\n",
        constants(&[("BANDS", bands), ("WORDS", words), ("COLUMNS", columns)]),
        common(),
        unroll(&template, '$', columns),
        netlist.statements(&Vec::from_iter(outputs))
    )
}

/// The column, row and next state of the word at each of `pairs`, and of the word below it. Gates are
/// written in that order, which decides how many registers are live at once.
fn next_generation<'a>(
    circuit: &AnyCircuit,
    pairs: impl Iterator<Item = (usize, isize)>,
    row: impl Fn(usize, isize) -> Row<Wire<'a>>,
) -> impl Iterator<Item = (usize, isize, Wire<'a>)> {
    pairs.flat_map(move |(x, y)| {
        let rows = [y - 1, y, y + 1, y + 2].map(|y| row(x, y));
        let [upper, lower] = match circuit {
            AnyCircuit::Life(circuit) => circuit.next(rows),
            AnyCircuit::LifeLike(circuit) => circuit.next(rows),
            AnyCircuit::Table(circuit) => circuit.next(rows),
        };
        [(x, y, upper), (x, y + 1, lower)]
    })
}

/// Repeats each line that has the `marker` for each number below `count`. An array stays in
/// registers only if its indices are constants, and no driver promises to unroll a loop.
fn unroll(template: &str, marker: char, count: usize) -> String {
    let copies = |line: &str| match line.contains(marker) {
        true => (0..count).map(|index| line.replace(marker, &format!("{index}u"))).collect(),
        false => line.to_string(),
    };
    template.split_inclusive('\n').map(copies).collect()
}
