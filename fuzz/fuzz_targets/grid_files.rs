//! No file makes a reader panic, and a grid that is written back as `--in-place` writes it reads as
//! the same cells. Run with `cargo fuzz run --sanitizer none grid_files`.
#![no_main]

use inlife::format::{self, Format};
use inlife::{Edges, Extent, Options};

const MAX_MEMORY: Option<usize> = Some(1 << 20);

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(mut loaded) = format::read(file, MAX_MEMORY) else { return };
    let grids = [Format::Json, Format::Csv, Format::Txt, Format::Npy, Format::Pbm, Format::Png];
    let is_small = loaded.pattern.as_board().is_some_and(|board| board.height() < 10_000);
    if !grids.contains(&loaded.style.format()) || loaded.lost.is_some() || !is_small {
        return;
    }
    loaded.pattern.advance(1).unwrap();
    let mut written = Vec::new();
    // A style that would be ambiguous for these cells is refused.
    if format::write(&loaded.pattern, &loaded.style, &mut written, &Options::default()).is_err() {
        return;
    }
    let mut again = format::read(&written[..], None).unwrap();
    again.pattern.reshape(Some(Extent::Bounded(Edges::Dead)), None, None).unwrap();
    assert_eq!(again.pattern.as_board(), loaded.pattern.as_board());
});
