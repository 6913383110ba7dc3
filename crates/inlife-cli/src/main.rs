//! The command `inlife`. Each subcommand has a module; the work is done by the library.

mod census;
mod check;
mod classify;
mod completions;
mod examples;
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
mod test;
mod view;

use clap::{CommandFactory, Parser};
use failure::Result;
use std::process::ExitCode;

/// Conway's Game of Life, advanced exactly, in place, and fast
#[derive(Parser)]
#[command(name = "inlife", version, after_help = examples::ALL)]
enum Command {
    /// Advance a grid or a pattern, and write the result
    #[command(after_help = examples::RUN)]
    Run(Box<run::Args>),
    /// Print the rule, generation, population and bounding box
    #[command(after_help = examples::INFO)]
    Info(info::Args),
    /// Run a pattern until it settles, and count the objects that it leaves
    #[command(after_help = examples::CENSUS)]
    Census(census::Args),
    /// Run random soups, as apgsearch does, and count the objects that they leave
    #[command(after_help = examples::SEARCH)]
    Search(search::Args),
    /// Write one soup of a search
    #[command(after_help = examples::SOUP)]
    Soup(search::SoupArgs),
    /// Write a board of random cells
    #[command(after_help = examples::RANDOM)]
    Random(random::Args),
    /// Say whether AFTER is what BEFORE becomes, and if not, where and why
    #[command(after_help = examples::CHECK)]
    Check(check::Args),
    /// Test your own Life program on many boards, and name its mistake
    #[command(override_usage = "inlife test [OPTIONS] -- <PROGRAM> [ARGS]...")]
    #[command(after_help = examples::TEST)]
    Test(test::Args),
    /// Watch, draw and edit a pattern in the terminal; ? lists the keys
    #[command(after_help = examples::VIEW)]
    View(view::Args),
    /// List the built-in patterns, whose names can be given as INPUT
    #[command(after_help = examples::LIST)]
    List,
    /// Print a script that completes commands in a shell
    #[command(after_help = examples::COMPLETIONS)]
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },
}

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
        Command::Test(args) => return test::main(args),
        Command::View(args) => args.resources.run(|options| view::main(args, options))?,
        Command::List => list::main()?,
        Command::Completions { shell } => completions::main(shell, Command::command())?,
    }
    Ok(ExitCode::SUCCESS)
}
