//! The integration tests, in one binary to keep linking short.

mod allocation;
mod board;
mod grid;
mod grid_files;
mod plane;
mod rules;
mod soups;
