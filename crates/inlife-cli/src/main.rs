//! The command `inlife`. Each subcommand has a module; the work is done by the library.

mod census;
mod check;
mod classify;
mod fact;
mod failure;
mod framing;
mod info;
mod input;
mod interrupt;
mod list;
mod memory;
mod names;
mod numbers;
mod output;
mod progress;
mod random;
mod run;
mod search;
mod series;
mod view;

use clap::{CommandFactory, Parser};
use failure::Result;
use std::io::Write;
use std::process::ExitCode;

/// Conway's Game of Life, advanced exactly, in place, and fast
#[derive(Parser)]
#[command(name = "inlife", version, after_help = EXAMPLES)]
enum Command {
    /// Advance a grid or a pattern, and write the result
    Run(Box<run::Args>),
    /// Print the rule, generation, population and bounding box
    Info(info::Args),
    /// Run a pattern until it settles, and count the objects that it leaves
    Census(census::Args),
    /// Run random soups, as apgsearch does, and count the objects that they leave
    Search(search::Args),
    /// Write one soup of a search
    Soup(search::SoupArgs),
    /// Write a board of random cells
    Random(random::Args),
    /// Say whether AFTER is what BEFORE becomes, and if not, where and why
    Check(check::Args),
    /// Watch, draw and edit a pattern in the terminal; ? lists the keys
    View(view::Args),
    /// List the built-in patterns, whose names can be given as INPUT
    List,
    /// Print a script that completes commands in a shell
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },
}

const EXAMPLES: &str = "\
Examples:
  echo '[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]' | inlife run
  inlife run gun.rle -g 1e9 -o later.mc
  inlife random 4096x4096 -o soup.npy";

fn main() -> ExitCode {
    parse_and_run().unwrap_or_else(|failure| failure.report())
}

fn parse_and_run() -> Result<ExitCode> {
    let command = Command::try_parse()?;
    inlife::Backend::from_env()?;
    interrupt::listen()?;
    match command {
        Command::Run(args) => args.resources.run(|options| run::main(*args, options))?,
        Command::Info(args) => return args.resources.run(|options| info::main(args, options)),
        Command::Census(args) => args.resources.run(|options| census::main(args, options))?,
        Command::Search(args) => args.cores.run(|options| search::main(args, options))?,
        Command::Soup(args) => search::soup(args)?,
        Command::Random(args) => args.memory.run(|options| random::main(args, options))?,
        Command::Check(args) => return args.resources.run(|options| check::main(args, options)),
        Command::View(args) => args.resources.run(|options| view::main(args, options))?,
        Command::List => list::main()?,
        Command::Completions { shell } => {
            // The generator panics if it cannot write, as when a pipe is closed.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "inlife", &mut script);
            std::io::stdout().write_all(&script)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
