//! Whatever is written as cells reads back as the same cells.
//! Run with `cargo fuzz run --sanitizer none round_trips`.
#![no_main]

#[path = "../../crates/inlife/tests/all/file_properties.rs"]
#[expect(dead_code, reason = "the other property has a target of its own")]
mod file_properties;

libfuzzer_sys::fuzz_target!(|choices: &[u8]| file_properties::what_is_written_reads_back(choices));
