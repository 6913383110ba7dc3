//! `inlife search` and `inlife soup`: random soups, and what they leave.

use crate::census::describe;
use crate::failure::{Failure, InFile, Result, printable};
use crate::input::Cores;
use crate::names::one_of;
use crate::output::{Output, Target};
use crate::{interrupt, numbers, progress};
use inlife::format::{self, Format, Picture};
use inlife::{Haul, Options, Rule, SoupSymmetry, builtin};
use serde_json::{Map, Value, json};
use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

#[derive(clap::Args)]
pub struct Args {
    /// How many soups to run, such as 100000 or 1e7
    #[arg(long, value_name = "N", value_parser = numbers::soups, allow_negative_numbers = true)]
    soups: u64,

    /// The text that each soup's number is added to [default: a new one each time]
    #[arg(long, value_name = "ROOT")]
    seed: Option<String>,

    /// The number of the first soup, to continue a search
    #[arg(long, value_name = "K", default_value = "0", value_parser = numbers::soups, requires = "seed")]
    first: u64,

    #[command(flatten)]
    soup: SoupKind,

    /// Print one line of JSON
    #[arg(long)]
    json: bool,

    /// Also write a haul file, as apgsearch does. Nothing is uploaded
    #[arg(short, long, value_name = "HAUL")]
    output: Option<PathBuf>,

    #[command(flatten)]
    pub cores: Cores,
}

#[derive(clap::Args)]
pub struct SoupArgs {
    /// The seed of the search
    root: String,

    /// The number of the soup
    #[arg(value_parser = numbers::soups)]
    number: u64,

    #[command(flatten)]
    soup: SoupKind,

    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
struct SoupKind {
    /// The symmetry or the shape of the soups
    #[arg(long, default_value = "C1", ignore_case = true, value_parser = one_of(SoupSymmetry::NAMES))]
    symmetry: SoupSymmetry,

    /// The rule, such as B36/S23 or HighLife
    #[arg(short, long, default_value = "B3/S23")]
    rule: Rule,
}

pub fn soup(args: SoupArgs) -> Result {
    let mut soup = inlife::soup(&args.root, args.number, args.soup.symmetry)?;
    soup.set_rule(args.soup.rule);
    let style = args.output.style(&Format::Rle.into(), Picture::default())?;
    Target::new(args.output.path(), style)?.write(&mut soup, &Options::default())
}

/// However the search ends, the soups that were finished are reported.
pub fn main(args: Args, options: &Options) -> Result {
    let root = args.seed.clone().unwrap_or_else(Haul::random_root);
    let mut haul = Haul::new(&root, args.soup.symmetry, args.soup.rule)?;
    let end =
        args.first.checked_add(args.soups).ok_or(Failure::new("soup numbers end at 2^64 - 1"))?;
    let _report_first = interrupt::defer_for_file();
    let path = args.output.as_deref().filter(|&path| path != "-");
    path.map_or(Ok(()), |path| format::check_target(path).in_file(path))?;
    let start = Instant::now();
    let outcome = progress::count(options, args.soups, "soups", |options| {
        haul.search(args.first..end, options)
    });
    let seconds = start.elapsed().as_secs_f64();
    // An empty haul must not replace an earlier one.
    if outcome.is_err() && haul.soups() == 0 {
        return Ok(outcome?);
    }
    // The haul is saved first, since standard output may have been closed.
    let saved =
        path.map_or(Ok(()), |path| format::save_text(&haul.to_string(), path).in_file(path));
    let report = match (&args.output, path) {
        (Some(_), None) => haul.to_string(),
        _ if args.json => object(&haul, args.first),
        _ => table(&haul, args.first, seconds)?,
    };
    let printed = std::io::stdout().write_all(report.as_bytes()).in_file("<stdout>");
    if haul.soups() < args.soups {
        let _ = writeln!(std::io::stderr(), "To continue: {}", command_for_the_rest(&args, &haul));
    }
    saved.and(outcome.map_err(Failure::from)).and(printed)
}

/// The search of the soups that `haul` lacks. It writes a new file, so that the first haul is kept.
fn command_for_the_rest(args: &Args, haul: &Haul) -> String {
    let (next, left) = (args.first + haul.soups(), args.soups - haul.soups());
    let (seed, kind) = (for_shell(&haul.root), kind_flags(haul));
    let json = if args.json { " --json" } else { "" };
    let output = args.output.as_deref().map_or(String::new(), |path| match path == "-" {
        true => " -o -".into(),
        false => format!(" -o {}", for_shell(&format!("{}.from-{next}", path.display()))),
    });
    printable(&format!(
        "inlife search --seed={seed} --first {next} --soups {left} {kind}{json}{output}"
    ))
}

fn kind_flags(haul: &Haul) -> String {
    format!("--symmetry {} -r {}", haul.symmetry, haul.rule)
}

fn for_shell(text: &str) -> String {
    let is_plain = !text.is_empty()
        && text.chars().all(|it| it.is_ascii_alphanumeric() || "_-./".contains(it));
    if is_plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

fn object(haul: &Haul, first: u64) -> String {
    let each = |value: fn(&inlife::Tally) -> Value| {
        Map::from_iter(
            haul.most_common().into_iter().map(|(code, tally)| (code.into(), value(tally))),
        )
    };
    let object = json!({
        "soups": haul.soups(),
        "objects": each(|tally| tally.count.into()),
        "samples": each(|tally| tally.samples.clone().into()),
        "seed": haul.root,
        "first": first,
        "symmetry": haul.symmetry.to_string(),
        "rule": haul.rule.to_string(),
    });
    format!("{object}\n")
}

/// The objects, rarest first, and then a summary.
fn table(haul: &Haul, first: u64, seconds: f64) -> Result<String> {
    const SAMPLES_SHOWN: usize = 3;
    let (names, mut table) = (
        builtin::names_by_apgcode(haul.rule)?,
        format!("{:>10}  {:36}  in soups\n", "count", "object"),
    );
    for (code, tally) in haul.most_common().into_iter().rev() {
        let samples = Vec::from_iter(tally.samples.iter().take(SAMPLES_SHOWN).map(u64::to_string));
        let more = if tally.samples.len() > SAMPLES_SHOWN { ", ..." } else { "" };
        table += &format!(
            "{:>10}  {:36}  {}{more}\n",
            tally.count,
            describe(code, &names),
            samples.join(", ")
        );
    }
    let (Haul { rule, symmetry, .. }, soups, root) = (haul, haul.soups(), for_shell(&haul.root));
    table += &format!(
        "\n{soups} soups from number {first} of the seed {root}, in {rule} {symmetry}, at {:.0} a second.\n",
        soups as f64 / seconds
    );
    // Without `--`, a seed that starts with a hyphen would be taken for a flag.
    let kind = kind_flags(haul) + if haul.root.starts_with('-') { " --" } else { "" };
    table += &format!("To see one: inlife soup {kind} {root} NUMBER | inlife view\n");
    Ok(table)
}
