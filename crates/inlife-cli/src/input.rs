//! The input, and the flags that say how it runs. Every subcommand that advances a board has them.

use crate::failure::{InFile, Result};
use crate::memory::Memory;
use crate::numbers;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use inlife::format::{self, Loaded};
use inlife::{BoundedRule, Device, Edges, Engine, Extent, Options};
use std::io::{self, IsTerminal, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Input {
    /// A file of any format, a built-in pattern or an apgcode; - or nothing for standard input
    #[arg(value_name = "INPUT")]
    name: Option<PathBuf>,
}

impl From<PathBuf> for Input {
    fn from(name: PathBuf) -> Self {
        Self { name: Some(name) }
    }
}

impl Input {
    /// The file's path, unless it is standard input.
    pub fn path(&self) -> Option<&Path> {
        self.name.as_deref().filter(|&name| name != "-")
    }

    /// What messages call it.
    pub fn name(&self) -> &Path {
        self.path().unwrap_or(Path::new("<stdin>"))
    }

    pub fn load(&self, world: &World, options: &Options) -> Result<Loaded> {
        let mut loaded = read(self.path(), options.max_memory).in_file(self.name())?;
        world.apply(&mut loaded.pattern, options.max_memory).in_file(self.name())?;
        if options.device == Device::Gpu && loaded.pattern.as_plane().is_none() {
            let _ = writeln!(io::stderr(), "Running on {}", inlife::gpu_adapter()?);
        }
        Ok(loaded)
    }
}

/// Reads a file, or else standard input.
pub fn read(path: Option<&Path>, max_memory: Option<usize>) -> inlife::Result<Loaded> {
    let Some(path) = path else {
        if io::stdin().is_terminal() && io::stderr().is_terminal() {
            eprintln!("Type or paste a grid or a pattern, then press Ctrl-D.");
        }
        return format::read(io::stdin().lock(), max_memory);
    };
    inlife::builtin::load(path, max_memory)
}

// The flags that change what the cells do.
#[derive(clap::Args)]
#[command(next_help_heading = "World")]
pub struct World {
    /// The rule, such as B36/S23, HighLife or B3/S23:T64,64 [default: the file's, else B3/S23]
    #[arg(short, long)]
    rule: Option<BoundedRule>,

    /// What lies beyond the edges [default: dead for a grid, infinite for a pattern]
    #[arg(long, ignore_case = true, value_parser = one_of(&[
        ("dead", Extent::Bounded(Edges::Dead)),
        ("torus", Extent::Bounded(Edges::Torus)),
        ("infinite", Extent::Infinite),
    ]))]
    edges: Option<Extent>,

    /// Centre the cells on a board of this size
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = numbers::size)]
    size: Option<(usize, usize)>,
}

impl World {
    pub fn apply(&self, pattern: &mut inlife::Pattern, max_memory: Option<usize>) -> Result {
        if let Some(rule) = self.rule {
            rule.check_has_no_suffix_with(self.edges, self.size)?;
            pattern.set_bounded_rule(rule, max_memory)?;
        }
        Ok(pattern.reshape(self.edges, self.size, max_memory)?)
    }
}

// The flags that never change a result.
#[derive(clap::Args)]
#[command(next_help_heading = "Resources")]
pub struct Resources {
    /// The most threads to use [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,

    #[command(flatten)]
    memory: Memory,

    /// The algorithm for the infinite plane
    #[arg(long, default_value = "auto", ignore_case = true, value_parser = one_of(&[
        ("auto", Engine::Auto),
        ("tiles", Engine::Tiles),
        ("hashlife", Engine::HashLife),
    ]))]
    engine: Engine,

    /// Where bounded boards run
    #[arg(long, default_value = "cpu", ignore_case = true, value_parser = one_of(&[
        ("cpu", Device::Cpu),
        ("gpu", Device::Gpu),
    ]))]
    device: Device,
}

impl Resources {
    pub fn options(&self) -> Options<'static> {
        Options {
            threads: self.threads.map(usize::from),
            max_memory: self.memory.limit(),
            engine: self.engine,
            device: self.device,
            ..Options::default()
        }
    }
}

/// A parser of one of several names, which help and completions list.
fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(&str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0)).map(|name| {
        let choice = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(&name));
        choice.expect("clap has checked the name").1
    })
}
