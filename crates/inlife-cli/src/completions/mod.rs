//! `inlife completions`: clap's script for a shell, with the names of built-in patterns added.
//!
//! Clap offers either a list of values or files. An input may be either, so each script is amended.

use crate::failure::Result;
use clap::{Arg, Command, ValueHint};
use clap_complete::Shell;
use std::collections::BTreeSet;
use std::io::Write;

pub fn main(shell: Shell, mut command: Command) -> Result {
    // The generator panics if it cannot write, as when a pipe is closed.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "inlife", &mut script);
    let script = String::from_utf8_lossy(&script);
    let is_input = |arg: &Arg| arg.get_value_hint() == ValueHint::AnyPath;
    let readers = command.get_subcommands().filter(|it| it.get_positionals().any(is_input));
    let readers = Vec::from_iter(readers);
    let subcommands = words(readers.iter().map(|it| it.get_name()));
    let patterns = words(inlife::builtin::list().map(|(name, _)| name));
    let script = match shell {
        Shell::Bash => {
            let addition = include_str!("input.bash")
                .replace("@SUBCOMMANDS@", &subcommands)
                .replace("@FLAGS_WITH_VALUES@", &flags_with_values(&readers))
                .replace("@PATTERNS@", &patterns);
            script.replacen("_inlife()", "_inlife_flags()", 1) + &addition
        }
        Shell::Zsh => script.lines().map(|line| for_zsh(line, &patterns) + "\n").collect(),
        Shell::Fish => format!(
            "{script}complete -c inlife -n '__fish_inlife_using_subcommand {subcommands}' \
             -a '{patterns}' -d 'built-in pattern'\n"
        ),
        _ => script.into(),
    };
    Ok(std::io::stdout().write_all(script.as_bytes())?)
}

fn flags_with_values(commands: &[&Command]) -> String {
    let flags = commands.iter().flat_map(|command| command.get_opts());
    let spellings = flags.flat_map(|flag| {
        [flag.get_short().map(|it| format!("-{it}")), flag.get_long().map(|it| format!("--{it}"))]
    });
    words(BTreeSet::from_iter(spellings.flatten()).iter().map(String::as_str))
}

/// Gives the patterns to a line that says that a positional argument is a file.
fn for_zsh(line: &str, patterns: &str) -> String {
    match line.strip_suffix(":_files' \\") {
        Some(start) if start.starts_with("':") || start.starts_with("'*:") => format!(
            "{start}: _alternative \"patterns:built-in pattern:({patterns})\" files:file:_files' \\"
        ),
        _ => line.into(),
    }
}

fn words<'a>(words: impl Iterator<Item = &'a str>) -> String {
    Vec::from_iter(words).join(" ")
}
