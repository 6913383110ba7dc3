//! No pattern file makes a reader or an engine panic, and what is read survives being written in
//! each pattern format. Run with `cargo fuzz run --sanitizer none pattern_files`.
#![no_main]

use inlife::format::{self, Format};
use inlife::{Options, Pattern};

const MAX_MEMORY: Option<usize> = Some(4 << 20);
const FORMATS: [Format; 5] =
    [Format::Rle, Format::Cells, Format::Life105, Format::Life106, Format::Macrocell];

fn summary(pattern: &Pattern) -> impl PartialEq + std::fmt::Debug + use<> {
    let size = pattern.bounding_box().map(|area| (area.width, area.height));
    (pattern.population(), size, pattern.bounded_rule())
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(format::Loaded { mut pattern, style, .. }) = format::read(file, MAX_MEMORY) else {
        return;
    };
    let options = Options { max_memory: MAX_MEMORY, threads: Some(1), ..Options::default() };
    let area = pattern.board_rect().or(pattern.bounding_box()).unwrap_or_default();
    if !FORMATS.contains(&style.format()) || pattern.advance_with(2_u8, &options).is_err() {
        return;
    }
    let is_small = area.width.max(area.height) < 300_u16.into();
    for &format in FORMATS.iter().filter(|&&format| is_small || format == Format::Macrocell) {
        let mut written = Vec::new();
        if format::write(&pattern, &format.into(), &mut written, &options).is_ok() {
            let again = format::read(&written[..], None).unwrap().pattern;
            assert_eq!(summary(&again), summary(&pattern), "{format}");
            if matches!(format, Format::Rle | Format::Macrocell) {
                assert_eq!(again.bounding_box(), pattern.bounding_box(), "{format}");
                assert_eq!(again.generation(), pattern.generation(), "{format}");
            }
        }
    }
});
