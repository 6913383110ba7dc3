//! Seeded boards and rules, and the reference's answers for them.

use inlife::{Board, Edges, Rule, reference};

pub type Cells = Vec<Vec<bool>>;

pub fn soup(width: usize, height: usize, seed: u64) -> Board {
    Board::random(width, height, 0.4, seed, None).unwrap()
}

pub fn cells(board: &Board) -> Cells {
    (0..board.height()).map(|y| (0..board.width()).map(|x| board.get(x, y)).collect()).collect()
}

pub fn after(cells: &Cells, generations: u64, rule: Rule, edges: Edges) -> Cells {
    (0..generations).fold(cells.clone(), |cells, _| reference::next(&cells, rule, edges))
}

/// A rule with no symmetry, under which a soup stays busy.
pub fn random_rule(seed: u64) -> Rule {
    let bits = Board::random(512, 1, 0.5, seed, None).unwrap();
    Rule::from_fn(|square| bits.get(square, 0))
}

/// One rule for each circuit. The last two have B0, so they push at dead edges.
pub fn rules() -> [Rule; 3] {
    let table = random_rule(1);
    [
        Rule::LIFE,
        "B0357/S1358".parse().unwrap(),
        Rule::from_fn(|at| at == 0 || table.next_state(at)),
    ]
}

#[track_caller]
pub fn assert_same(found: &Cells, wanted: &Cells, context: &str) {
    assert_eq!(found.len(), wanted.len(), "{context}");
    for (y, (found, wanted)) in found.iter().zip(wanted).enumerate() {
        let x = found.iter().zip(wanted).position(|(found, wanted)| found != wanted);
        assert!(found == wanted, "{context}: wrong at row {y}, column {x:?}");
    }
}
