//! Compares every engine with the reference on `wasm32-unknown-unknown`.
//!
//! That target has no clock, no threads and 32-bit sizes. It has no output either, so this is a
//! plain program, which prints through `run.mjs`.

use inlife::{Array, Backend, BigInt, BigUint, Board, Edges, Engine, Error, Options, Plane, Rect};
use inlife::{Rule, reference};

type Cells = Vec<Vec<bool>>;

const ENGINES: [Engine; 3] = [Engine::Auto, Engine::Tiles, Engine::HashLife];

fn main() {
    std::panic::set_hook(Box::new(|panic| print(&format!("{panic}\n"))));
    let tests: [(&str, fn()); 7] = [
        ("the back end", the_back_end_is_simd128),
        ("boards", boards),
        ("arrays", arrays),
        ("a batch", a_batch),
        ("the plane", the_plane),
        ("long runs", long_runs),
        ("sizes beyond 32 bits", sizes_beyond_32_bits),
    ];
    for (name, test) in tests {
        print(&format!("{name} ... "));
        test();
        print("ok\n");
    }
}

fn the_back_end_is_simd128() {
    assert_eq!(Backend::default().to_string(), "simd128");
}

/// The sizes and run lengths lead to single steps, to one panel and to many tiles.
fn boards() {
    for rule in rules() {
        for edges in [Edges::Dead, Edges::Torus, Edges::CrossSurface] {
            for (width, height, generations) in [(5, 4, 3), (200, 67, 1), (131, 70, 40)] {
                check_board(width, height, generations, rule, edges);
            }
        }
    }
    check_board(3000, 2000, 33, Rule::LIFE, Edges::Torus);
}

fn check_board(width: usize, height: usize, generations: u64, rule: Rule, edges: Edges) {
    let mut board = soup(width, height);
    board.set_rule(rule);
    board.set_edges(edges).unwrap();
    let wanted = after(cells(&board), generations, rule, edges);
    board.advance(generations).unwrap();
    assert!(cells(&board) == wanted, "{width}x{height}, {rule}, {edges:?}");
}

/// Over 2 MiB, an array is large enough for the library to ask about threads.
fn arrays() {
    for (width, height) in [(7, 5), (2001, 1500)] {
        for (generations, edges) in [(1, Edges::Dead), (1, Edges::Torus), (3, Edges::Dead)] {
            let start = cells(&soup(width, height));
            let mut bytes = Vec::from_iter(start.concat().into_iter().map(u8::from));
            let mut array = Array::rows(&mut bytes, width, width).unwrap();
            let options = Options { threads: Some(4), ..Options::default() };
            inlife::step_with(&mut array, generations, Rule::LIFE, edges, &options).unwrap();
            let wanted = after(start, generations, Rule::LIFE, edges).concat();
            let is_right = bytes.into_iter().eq(wanted.into_iter().map(u8::from));
            assert!(is_right, "{width}x{height}, {generations} generations, {edges:?}");
        }
    }
}

fn a_batch() {
    let (width, height, count) = (20, 12, 300);
    let rows = cells(&soup(width, height * count));
    let mut flat = rows.concat();
    let mut batch = Array::batch(&mut flat, width, height).unwrap();
    inlife::step_with(&mut batch, 20, Rule::LIFE, Edges::Torus, &Options::default()).unwrap();
    for (found, start) in flat.chunks(width * height).zip(rows.chunks(height)) {
        assert!(found == after(start.to_vec(), 20, Rule::LIFE, Edges::Torus).concat());
    }
}

/// The soup lies beyond 32-bit coordinates, in a margin that it has no time to cross.
fn the_plane() {
    const MARGIN: usize = 70;
    let (soup, inner) = (soup(100, 100), MARGIN..MARGIN + 100);
    let side = inner.end + MARGIN;
    let is_alive =
        |x, y| inner.contains(&x) && inner.contains(&y) && soup.get(x - MARGIN, y - MARGIN);
    let mut start = Board::from_fn(side, side, is_alive).unwrap();
    let area = Rect::new(1_i64 << 40, -1_i64 << 33, side, side);
    for rule in rules() {
        start.set_rule(rule);
        let wanted = after(cells(&start), MARGIN as u64, rule, Edges::Dead);
        for engine in ENGINES {
            let mut plane = Plane::from_board(&start, area.x.clone(), area.y.clone()).unwrap();
            plane.advance_with(MARGIN, &Options { engine, ..Options::default() }).unwrap();
            assert!(cells(&plane.to_board(&area, None).unwrap()) == wanted, "{rule} on {engine:?}");
        }
    }
}

/// The automatic choice has to change engines to finish these, and has no clock to go by.
fn long_runs() {
    let acorn = [(1, 0), (3, 1), (0, 2), (1, 2), (4, 2), (5, 2), (6, 2)];
    for (engine, generations) in ENGINES.into_iter().zip([1_u64 << 40, 6000, 1 << 40]) {
        let mut plane = Plane::new(Rule::LIFE);
        acorn.into_iter().for_each(|(x, y)| plane.set(x, y, true).unwrap());
        plane.advance_with(generations, &Options { engine, ..Options::default() }).unwrap();
        assert_eq!(plane.population(), 633_u32.into(), "{engine:?}");
    }
    let large = soup(700, 700);
    let [chosen, stepped] = [Engine::Auto, Engine::Tiles].map(|engine| {
        let mut plane = Plane::from_board(&large, BigInt::ZERO, BigInt::ZERO).unwrap();
        plane.advance_with(3000_u32, &Options { engine, ..Options::default() }).unwrap();
        cells(&plane.to_board(&plane.bounding_box().unwrap(), None).unwrap())
    });
    assert!(chosen == stepped);

    let mut blinker = Board::from_fn(3, 3, |_, y| y == 1).unwrap();
    blinker.advance_with((BigUint::from(1u8) << 70) + 1u8, &Options::default()).unwrap();
    assert_eq!(cells(&blinker), [[false, true, false]; 3]);
}

fn sizes_beyond_32_bits() {
    for (width, height) in [(1 << 20, 1 << 20), (1 << 18, 1 << 17), (usize::MAX, usize::MAX)] {
        let refusal = Board::new(width, height).map(drop).unwrap_err();
        assert!(matches!(refusal, Error::TooBig(_) | Error::OutOfMemory { .. }), "{refusal}");
    }
    // This one fits, in 512 MiB, though it has more cells than a `usize` can count.
    let side = (1 << 16) + 1;
    let mut board = Board::new(side, side).unwrap();
    (side - 3..side).for_each(|x| board.set(x, side - 2, true));
    board.advance(1).unwrap();
    assert_eq!(board.bounding_box(), Some((side - 2..side - 1, side - 3..side)));
    // Twisted edges are fed from cells that are found by their number.
    board.set_edges(Edges::CrossSurface).unwrap();
    (10..13).for_each(|x| board.set(x, side - 1, true));
    board.advance(1).unwrap();
    assert!(board.get(side - 1 - 11, 0) && board.population() == 6);
}

/// One rule for each circuit.
fn rules() -> [Rule; 3] {
    ["B3/S23", "B36/S125", "B2-a/S12"].map(|name| name.parse().unwrap())
}

fn soup(width: usize, height: usize) -> Board {
    Board::random(width, height, 0.4, 1, None).unwrap()
}

fn cells(board: &Board) -> Cells {
    (0..board.height()).map(|y| (0..board.width()).map(|x| board.get(x, y)).collect()).collect()
}

fn after(start: Cells, generations: u64, rule: Rule, edges: Edges) -> Cells {
    (0..generations).fold(start, |cells, _| reference::next(&cells, rule, edges))
}

#[cfg(target_family = "wasm")]
#[allow(unsafe_code, reason = "a function of the host can only be declared as `unsafe extern`")]
fn print(text: &str) {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        safe fn write_byte(byte: u8);
    }
    text.bytes().for_each(|byte| write_byte(byte));
}

#[cfg(not(target_family = "wasm"))]
fn print(text: &str) {
    print!("{text}");
}
