//! Pattern files and classification. `bench/patterns.py` sets these figures beside the peers'.

use crate::timing::{fastest, heading};
use inlife::format::{self, Format};
use inlife::{Board, Classification, Extent, Options, Pattern};
use std::time::Instant;

/// Soup 4096, on the plane, to and from memory.
pub fn formats() {
    let mut soup = Pattern::from(Board::random(4096, 4096, 0.5, 42, None).unwrap());
    soup.reshape(Some(Extent::Infinite), None, None).unwrap();
    heading(&["format", "MB", "read (ms)", "write (ms)", "read (MB/s)", "write (MB/s)"]);
    for format in [Format::Rle, Format::Cells, Format::Life105, Format::Life106, Format::Macrocell]
    {
        let (writing, bytes) = fastest(Vec::new, |bytes| {
            format::write(&soup, &format.into(), bytes, &Options::default()).unwrap();
        });
        let (reading, copy) = fastest(|| None, |copy| *copy = format::read(&bytes[..], None).ok());
        assert!(*copy.unwrap().pattern.to_grid(None).unwrap() == *soup.to_grid(None).unwrap());
        let size = bytes.len() as f64 / 1e6;
        println!(
            "| {format} | {size:.1} | {:.1} | {:.1} | {:.0} | {:.0} |",
            reading * 1e3,
            writing * 1e3,
            size / reading,
            size / writing
        );
    }
}

/// The files named on the command line, or else the built-in patterns.
pub fn classify() {
    let mut names = Vec::from_iter(std::env::args().skip(1).filter(|name| name.ends_with(".rle")));
    if names.is_empty() {
        names.extend(inlife::builtin::list().map(|(name, _)| name.to_string()));
    }
    heading(&["pattern", "µs", "kind", "apgcode"]);
    for name in names {
        let pattern = inlife::builtin::load(&name, None).unwrap().pattern;
        let start = Instant::now();
        let found = pattern.classify(Classification::DEFAULT_LIMIT, &Options::default()).unwrap();
        let micros = start.elapsed().as_secs_f64() * 1e6;
        println!(
            "| {name} | {micros:.0} | {} | {} |",
            found.kind,
            found.apgcode.unwrap_or_default()
        );
    }
}
