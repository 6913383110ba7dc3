//! `inlife test`: someone's own Life program, tried on many boards.

mod process;
mod program;

use crate::check::answer;
use crate::failure::Result;
use crate::{interrupt, numbers, progress};
use inlife::Options;
use inlife::tester::{self, Outcome, Report};
use program::Program;
use serde_json::json;
use std::ffi::OsString;
use std::process::ExitCode;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Args {
    /// Your program and its arguments. It is run once for each board, without a shell: it reads a
    /// JSON list of rows from standard input, and prints the next generation as any grid
    #[arg(value_name = "PROGRAM", required = true, num_args = 1.., trailing_var_arg = true)]
    #[arg(value_hint = clap::ValueHint::CommandWithArguments)]
    command: Vec<OsString>,

    /// The most time that one run of PROGRAM may take
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = numbers::seconds)]
    timeout: Duration,

    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn main(args: Args) -> Result<ExitCode> {
    let report = {
        let _stop_programs_first = interrupt::defer_all()?;
        progress::watch(&Options::default(), |options| {
            tester::test_solution(&mut Program::new(&args.command, args.timeout, options))
        })?
    };
    answer(&if args.json { object(&report) } else { for_people(&report) }, report.passed())
}

fn for_people(report: &Report) -> String {
    let advice = match report.outcome() {
        Some(Outcome::TimedOut(_)) => "\nIf the program is only slow to start, raise --timeout.\n",
        _ => "",
    };
    format!("{report}{advice}")
}

fn object(report: &Report) -> String {
    let mut object = json!({ "passed": report.passed(), "boards": report.boards() });
    if let Some(outcome) = report.outcome() {
        object["failures"] = report.failures().into();
        object["board"] = json!(report.board());
        object["expected"] = json!(report.expected());
        object["outcome"] = match outcome {
            Outcome::Cells(rows) => {
                object["found"] = json!(rows);
                "wrong"
            }
            Outcome::Crashed(_) => "crashed",
            Outcome::TimedOut(_) => "timed out",
            Outcome::Flooded(_) => "flooded",
            _ => "unreadable",
        }
        .into();
        object["mistakes"] = report.mistakes().iter().map(ToString::to_string).collect();
        object["report"] = for_people(report).into();
    }
    format!("{object}\n")
}
