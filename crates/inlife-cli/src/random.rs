//! `inlife random`: a board of random cells.

use crate::failure::Result;
use crate::memory::Memory;
use crate::numbers;
use crate::output::{Output, Target};
use inlife::format::{Format, Picture};
use inlife::{Board, Options};
use std::hash::{BuildHasher, RandomState};

#[derive(clap::Args)]
#[command(mut_arg("format", |arg| {
    arg.help("The format to write [default: the one that FILE's extension names, else json]")
}))]
pub struct Args {
    /// The size of the board, such as 640x480
    #[arg(value_name = "WIDTHxHEIGHT", value_parser = numbers::size)]
    size: (usize, usize),

    /// The chance that a cell is alive
    #[arg(long, default_value = "0.5", value_parser = numbers::share, allow_negative_numbers = true)]
    density: f64,

    /// The same seed gives the same board [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    #[command(flatten)]
    output: Output,

    #[command(flatten)]
    pub memory: Memory,
}

pub fn main(args: Args, options: &Options) -> Result {
    let target = Target::new(
        args.output.path(),
        args.output.style(&Format::Json.into(), Picture::default())?,
    )?;
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
    let board = Board::random(args.size.0, args.size.1, args.density, seed, None)?;
    target.write(&mut board.into(), options)
}
