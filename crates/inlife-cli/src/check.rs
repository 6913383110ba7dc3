//! `inlife check`: whether one file is the right future of another.

use crate::failure::{Failure, InFile, Result};
use crate::input::{Input, Reading, Resources, World};
use crate::{numbers, progress};
use inlife::{BigUint, Options};
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Args {
    /// The cells that your program was given; - for standard input
    before: PathBuf,

    /// The cells that it made of them; - for standard input
    after: PathBuf,

    /// How many generations lie between them
    #[arg(short, long, value_name = "N", default_value = "1")]
    #[arg(value_parser = numbers::generations, allow_negative_numbers = true)]
    generations: BigUint,

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    world: World,

    #[command(flatten)]
    pub resources: Resources,
}

pub fn main(args: Args, options: &Options) -> Result<ExitCode> {
    let [before, after] =
        [args.before, args.after].map(|name| Input::new(name, args.reading.clone()));
    if before.path().or(after.path()).is_none() {
        return Err(Failure::new("only one of BEFORE and AFTER can be standard input"));
    }
    let before = before.load(&args.world, options)?.pattern;
    let after = after.read()?.pattern;
    let verdict = progress::watch(options, |options| {
        inlife::check(&before, &after, args.generations, options)
    })?;
    answer(&verdict.to_string(), verdict.is_right())
}

/// Prints `report`. The exit status is the answer, even if nobody reads the report to its end.
pub fn answer(report: &str, is_right: bool) -> Result<ExitCode> {
    match std::io::stdout().write_all(report.as_bytes()) {
        Err(cause) if cause.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(cause).in_file("<stdout>")
        }
        _ => Ok(ExitCode::from(u8::from(!is_right))),
    }
}
