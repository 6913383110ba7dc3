//! The integration tests, in one binary to keep linking short.

mod allocation;
mod analysis;
mod board;
mod check;
mod golly;
mod gpu;
mod grid;
mod grid_files;
mod layouts;
mod pattern_files;
mod patterns;
mod pictures;
mod plane;
mod rules;
mod soups;
mod texts;
