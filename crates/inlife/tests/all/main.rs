//! The integration tests, in one binary to keep linking short.

mod algebra;
mod allocation;
mod analysis;
mod board;
mod canvas;
mod check;
mod drawings;
mod file_properties;
mod framing;
mod golly;
mod gpu;
mod grid;
mod grid_files;
mod layers;
mod layouts;
mod pattern_files;
mod patterns;
mod picture_layouts;
mod pictures;
mod plane;
mod rules;
mod saved_files;
mod soups;
mod text_grids;
mod texts;
