//! `inlife run`: read, advance, frame, write.

use crate::failure::{Failure, Result};
use crate::input::{Input, Resources, World};
use crate::output::{Output, Target, is_same_file};
use crate::{framing, numbers, progress};
use inlife::format::{Format, Loaded, Picture};
use inlife::{BigUint, Options};
use std::path::Path;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,

    /// How many generations to run, such as 1000, 1e9 or 2^100; 0 only converts
    #[arg(short, long, value_name = "N", default_value = "1")]
    #[arg(value_parser = numbers::generations, allow_negative_numbers = true)]
    generations: BigUint,

    #[command(flatten)]
    output: Output,

    /// Replace INPUT, keeping its format, dtype, separator, header and comments
    #[arg(long, conflicts_with_all = ["output", "format", "scale", "margin", "grid"])]
    in_place: bool,

    /// Generations from one frame of a GIF to the next [default: 1, or more to keep to 500 frames]
    #[arg(long, value_name = "N", value_parser = numbers::frame_step, help_heading = "Pictures")]
    frame_step: Option<BigUint>,

    /// Frames a second in a GIF [default: 20]
    #[arg(long, value_name = "N", value_parser = numbers::frame_rate, help_heading = "Pictures")]
    fps: Option<f64>,

    #[command(flatten)]
    framing: framing::Flags,

    #[command(flatten)]
    world: World,

    #[command(flatten)]
    pub resources: Resources,
}

pub fn main(args: Args, options: &Options) -> Result {
    if args.in_place && !args.input.path().is_some_and(Path::is_file) {
        return Err(Failure::new("--in-place needs an existing file as INPUT"));
    }
    let mut loaded = args.input.load(&args.world, options)?;
    let target = args.target(&loaded)?;
    // Writing makes the same checks, so without a run there is nothing to gain.
    if args.generations != BigUint::ZERO {
        target.check(&loaded.pattern, &args.generations, options)?;
    }
    if target.style.format() == Format::Gif {
        // Here writing is running.
        return progress::watch(options, |options| target.write(&mut loaded.pattern, options));
    }
    progress::watch(options, |options| {
        loaded.pattern.advance_with(args.generations.clone(), options)
    })?;
    target.write(&mut loaded.pattern, options)
}

impl Args {
    fn target(&self, loaded: &Loaded) -> Result<Target<'_>> {
        let (generations, frame_step) = (self.generations.clone(), self.frame_step.clone());
        let animation = Picture { generations, frame_step, frame_rate: self.fps, scale: None };
        let style = self.output.style(&loaded.style, animation)?;
        // Naming the input as the output is another way to say --in-place.
        let is_input = is_same_file(self.output.path(), self.input.path());
        if !(self.in_place || is_input && self.output.keeps_format(&loaded.style)) {
            return Target::new(self.output.path(), style.with_framing(self.framing.framing()));
        }
        if let Some(lost) = &loaded.lost {
            let message = format!("replacing it would lose {lost}: write another file with -o");
            return Err(Failure::new(message).in_file(self.input.name()));
        }
        Target::new(self.input.path(), loaded.style.clone().with_framing(self.framing.framing()))
    }
}
