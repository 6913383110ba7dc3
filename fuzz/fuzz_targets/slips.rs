//! A slip in one or two rows of a grid never changes its size.
//! Run with `cargo fuzz run --sanitizer none slips`.
#![no_main]

#[path = "../../crates/inlife/tests/all/file_properties.rs"]
#[expect(dead_code, reason = "the other property has a target of its own")]
mod file_properties;

libfuzzer_sys::fuzz_target!(|choices: &[u8]| file_properties::slips_never_change_the_size(choices));
