//! `inlife info --every`: the population as a run goes on.

use crate::fact::{Fact, object};
use crate::failure::{InFile, Result};
use crate::{interrupt, progress};
use inlife::{BigUint, Options, Pattern};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::time::{Duration, Instant};

/// Lines are gathered for this long before they are written.
const FLUSH_INTERVAL: Duration = Duration::from_millis(100);

pub struct Series<'a> {
    pub generations: &'a BigUint,
    pub every: &'a BigUint,
    pub json: bool,
    /// What each JSON object starts with, if there are several inputs.
    pub file: Option<Fact>,
}

impl Series<'_> {
    /// Prints a line for the start, for each multiple of `every`, and for the end.
    pub fn print(&self, pattern: &mut Pattern, options: &Options) -> Result {
        // On a terminal the lines themselves show the progress.
        match io::stdout().is_terminal() {
            true => {
                self.run(pattern, &Options { progress: Some(&|_| interrupt::check()), ..*options })
            }
            false => progress::watch(options, |options| self.run(pattern, options)),
        }
    }

    fn run(&self, pattern: &mut Pattern, options: &Options) -> Result {
        let (mut out, mut flushed) = (BufWriter::new(io::stdout().lock()), None::<Instant>);
        if !self.json {
            writeln!(out, "generation,population").in_file("<stdout>")?;
        }
        let mut done = BigUint::ZERO;
        loop {
            self.write_line(pattern, &mut out).in_file("<stdout>")?;
            if done == *self.generations || flushed.is_none_or(|at| at.elapsed() > FLUSH_INTERVAL) {
                out.flush().in_file("<stdout>")?;
                flushed = Some(Instant::now());
            }
            if done == *self.generations {
                return Ok(());
            }
            let step = self.every.clone().min(self.generations - &done);
            let share =
                u32::try_from(&done * 1000_u32 / self.generations).map_or(0.0, f64::from) / 1e3;
            let progress =
                |_| options.progress.map_or_else(interrupt::check, |report| report(share));
            done += &step;
            pattern.advance_with(step, &Options { progress: Some(&progress), ..*options })?;
        }
    }

    fn write_line(&self, pattern: &Pattern, out: &mut impl Write) -> io::Result<()> {
        let (generation, population) = (pattern.generation(), pattern.population());
        if !self.json {
            return writeln!(out, "{generation},{population}");
        }
        let facts =
            [Fact::number("generation", generation), Fact::number("population", population)];
        out.write_all(object(self.file.iter().chain(&facts)).as_bytes())
    }
}
