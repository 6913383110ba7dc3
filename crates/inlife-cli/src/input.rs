//! The input, and the flags that say how it runs. Every subcommand that advances a board has them.

use crate::failure::{InFile, Result, printable};
use crate::memory::Memory;
use crate::names::one_of;
use crate::numbers;
use clap::builder::NonEmptyStringValueParser;
use inlife::format::{self, Format, Loaded, ReadOptions};
use inlife::{BoundedRule, Device, Engine, Extent, Options};
use std::io::{self, IsTerminal, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Input {
    /// A file of any format, a built-in pattern or an apgcode; - or nothing for standard input
    #[arg(value_name = "INPUT")]
    name: Option<PathBuf>,

    #[command(flatten)]
    reading: Reading,
}

// The flags that say how a file is read.
#[derive(Clone, clap::Args)]
pub struct Reading {
    /// The symbols of a drawn board that are alive, such as O; for PBM and PNG, black or white
    #[arg(long, value_name = "SYMBOLS", help_heading = "Reading", allow_hyphen_values = true)]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    alive: Option<String>,

    /// Read this format (any but gif), without guessing; life106 then needs no first line
    #[arg(long, value_name = "FORMAT", help_heading = "Reading")]
    #[arg(ignore_case = true, value_parser = one_of(Format::NAMES))]
    from: Option<Format>,
}

impl Input {
    pub fn new(name: PathBuf, reading: Reading) -> Self {
        Self { name: Some(name), reading }
    }

    /// The file's path, unless it is standard input.
    pub fn path(&self) -> Option<&Path> {
        self.name.as_deref().filter(|&name| name != "-")
    }

    /// Whether there is neither a name nor a `-`.
    pub fn is_omitted(&self) -> bool {
        self.name.is_none()
    }

    /// What messages call it.
    pub fn name(&self) -> &Path {
        self.path().unwrap_or(Path::new("<stdin>"))
    }

    /// Reads the input, and makes it ready to run in `world`.
    pub fn load(&self, world: &World, options: &Options) -> Result<Loaded> {
        let mut loaded = self.read()?;
        world.apply(&mut loaded.pattern).in_file(self.name())?;
        if options.device == Device::Gpu && loaded.pattern.as_plane().is_none() {
            let _ = writeln!(io::stderr(), "Running on {}", inlife::gpu_adapter()?);
        }
        Ok(loaded)
    }

    /// Reads the input as it stands, and shows any warnings about it.
    pub fn read(&self) -> Result<Loaded> {
        let Reading { alive, from } = &self.reading;
        let options = ReadOptions { format: *from, alive: alive.as_deref(), max_memory: None };
        let loaded = match self.path() {
            Some(path) => inlife::builtin::load_with(path, &options),
            None => read_standard_input(&options),
        };
        let loaded = loaded.in_file(self.name())?;
        for warning in &loaded.warnings {
            let line = format!("{}: warning: {warning}", self.name().display());
            let _ = writeln!(io::stderr(), "{}", printable(&line));
        }
        Ok(loaded)
    }
}

fn read_standard_input(options: &ReadOptions) -> inlife::Result<Loaded> {
    if io::stdin().is_terminal() && io::stderr().is_terminal() {
        eprintln!("Type or paste a grid or a pattern, then press Ctrl-D.");
    }
    format::read_with(io::stdin().lock(), options)
}

// The flags that change what the cells do.
#[derive(clap::Args)]
#[command(next_help_heading = "World")]
pub struct World {
    /// The rule, such as B36/S23, HighLife or B3/S23:T64,64 [default: the file's, else B3/S23]
    #[arg(short, long)]
    rule: Option<BoundedRule>,

    /// What lies beyond the edges [default: dead for a grid, infinite for a pattern]
    #[arg(long, ignore_case = true, value_parser = one_of(Extent::NAMES))]
    edges: Option<Extent>,

    /// Centre the cells on a board of this size
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = numbers::size)]
    size: Option<(usize, usize)>,
}

impl World {
    pub fn apply(&self, pattern: &mut inlife::Pattern) -> Result {
        if let Some(rule) = self.rule {
            rule.check_has_no_suffix_with(self.edges, self.size)?;
            pattern.set_bounded_rule(rule, None)?;
        }
        Ok(pattern.reshape(self.edges, self.size, None)?)
    }
}

// The flags that never change a result.
#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "Resources")]
pub struct Resources {
    #[command(flatten)]
    cores: Cores,

    /// The algorithm for the infinite plane
    #[arg(long, default_value = "auto", ignore_case = true, value_parser = one_of(Engine::NAMES))]
    engine: Engine,

    /// Where bounded boards run
    #[arg(long, default_value = "cpu", ignore_case = true, value_parser = one_of(Device::NAMES))]
    device: Device,
}

impl Resources {
    /// Calls `work` with these options, and within the memory limit as a whole.
    pub fn run<T>(self, work: impl FnOnce(&Options) -> T) -> T {
        self.cores
            .run(|options| work(&Options { engine: self.engine, device: self.device, ..*options }))
    }
}

// Those of them that every long job has.
#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "Resources")]
pub struct Cores {
    /// The most threads to use [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,

    #[command(flatten)]
    memory: Memory,
}

impl Cores {
    pub fn run<T>(self, work: impl FnOnce(&Options) -> T) -> T {
        self.memory
            .run(|options| work(&Options { threads: self.threads.map(usize::from), ..*options }))
    }
}
