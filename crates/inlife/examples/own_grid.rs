//! Steps cells that the program already has, where they are: nested rows, and a flat buffer.

use inlife::{Array, Edges, Options, Rule};

const WIDTH: usize = 6;
/// Rows in an image or a matrix often begin further apart than they are long.
const STRIDE: usize = 8;

fn main() -> inlife::Result<()> {
    // One generation, with dead cells beyond the edges.
    let mut rows = vec![vec![false; 3], vec![true; 3], vec![false; 3]];
    inlife::step(&mut rows)?;
    assert_eq!(rows, [[false, true, false]; 3]);

    // A glider on a torus of 6×6. The bytes between the rows are not cells, and stay as they are.
    #[rustfmt::skip]
    let start: [u8; 6 * STRIDE] = [
        0, 1, 0, 0, 0, 0, 9, 9,
        0, 0, 1, 0, 0, 0, 9, 9,
        1, 1, 1, 0, 0, 0, 9, 9,
        0, 0, 0, 0, 0, 0, 9, 9,
        0, 0, 0, 0, 0, 0, 9, 9,
        0, 0, 0, 0, 0, 0, 9, 9,
    ];
    let (mut cells, options) = (start, Options::default());
    for generation in [8, 16, 24] {
        let mut grid = Array::rows(&mut cells, WIDTH, STRIDE)?;
        inlife::step_with(&mut grid, 8, Rule::LIFE, Edges::Torus, &options)?;
        println!("generation {generation}");
        for row in cells.chunks(STRIDE) {
            let symbols = row[..WIDTH].iter().map(|&cell| if cell == 1 { " O" } else { " ." });
            println!("{}", String::from_iter(symbols));
        }
    }

    // It moves a cell every four generations, so it has gone round once.
    assert_eq!(cells, start);
    Ok(())
}
