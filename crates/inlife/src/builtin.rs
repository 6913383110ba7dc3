//! Patterns that need no file: well-known ones by name, and any object by its apgcode.
//!
//! ```
//! let gun = inlife::builtin::pattern("gosper-gun")?;
//! assert_eq!(gun.population(), 36u8.into());
//! assert_eq!(inlife::builtin::pattern("xs4_33")?.population(), 4u8.into());
//! # Ok::<(), inlife::Error>(())
//! ```

use crate::analysis::apgcode;
use crate::format::{Format, Loaded, ReadOptions};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::words::quoted;
use crate::{Error, Result, format};
use std::io::{self, ErrorKind};
use std::path::Path;

/// Each pattern's name, what it is, and its cells as RLE.
#[rustfmt::skip]
const PATTERNS: [(&str, &str, &str); 30] = [
    ("block", "The most common still life", "2o$2o!"),
    ("beehive", "A still life of 6 cells", "b2o$o2bo$b2o!"),
    ("loaf", "A still life of 7 cells", "b2o$o2bo$bobo$2bo!"),
    ("boat", "A still life of 5 cells", "2o$obo$bo!"),
    ("tub", "A still life of 4 cells", "bo$obo$bo!"),
    ("ship", "A still life of 6 cells", "2o$obo$b2o!"),
    ("barge", "A still life of 6 cells", "bo$obo$bobo$2bo!"),
    ("long-boat", "A still life of 7 cells", "2o$obo$bobo$2bo!"),
    ("pond", "A still life of 8 cells", "b2o$o2bo$o2bo$b2o!"),
    ("mango", "A still life of 8 cells", "b2o$o2bo$bo2bo$2b2o!"),
    ("eater", "A still life that swallows gliders", "2o$obo$2bo$2b2o!"),
    ("blinker", "The smallest oscillator, of period 2", "3o!"),
    ("toad", "An oscillator of period 2", "b3o$3o!"),
    ("beacon", "An oscillator of period 2", "2o$o$3bo$2b2o!"),
    ("pulsar", "An oscillator of period 3",
     "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$\
      2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!"),
    ("galaxy", "Kok's galaxy, an oscillator of period 8",
     "6ob2o$6ob2o$7b2o$2o5b2o$2o5b2o$2o5b2o$2o$2ob6o$2ob6o!"),
    ("pentadecathlon", "An oscillator of period 15", "2bo4bo$2ob4ob2o$2bo4bo!"),
    ("queen-bee-shuttle", "An oscillator of period 30",
     "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!"),
    ("glider", "The smallest spaceship: a cell diagonally in 4 generations", "bo$2bo$3o!"),
    ("lwss", "The lightweight spaceship: 2 cells in 4 generations", "bo2bo$o$o3bo$4o!"),
    ("mwss", "The middleweight spaceship", "3bo$bo3bo$o$o4bo$5o!"),
    ("hwss", "The heavyweight spaceship", "3b2o$bo4bo$o$o5bo$6o!"),
    ("copperhead", "A slow spaceship: a cell in 10 generations",
     "b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!"),
    ("diehard", "7 cells that vanish after 130 generations", "6bo$2o$bo3b3o!"),
    ("r-pentomino", "5 cells that take 1,103 generations to calm down", "b2o$2o$bo!"),
    ("acorn", "7 cells that take 5,206 generations to calm down", "bo$3bo$2o2b3o!"),
    ("lidka", "13 cells that take 29,055 generations to calm down",
     "bo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!"),
    ("gosper-gun", "Gosper's gun, which fires a glider every 30 generations",
     "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$\
      2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"),
    ("simkin-gun", "Simkin's gun, which fires a glider every 120 generations",
     "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$\
      20b2o$20bo$21b3o$23bo!"),
    ("infinite-growth", "One row of cells that grows for ever", "8ob5o3b3o6b7ob5o!"),
];

/// So many of those, from the first, are still lifes, oscillators and spaceships.
const PERIODIC: usize = 23;

/// Longer names by which some are known.
const ALIASES: [(&str, &str); 6] = [
    ("glider-gun", "gosper-gun"),
    ("gosper-glider-gun", "gosper-gun"),
    ("simkin-glider-gun", "simkin-gun"),
    ("lightweight-spaceship", "lwss"),
    ("middleweight-spaceship", "mwss"),
    ("heavyweight-spaceship", "hwss"),
];

/// The name of each built-in pattern, with a line that describes it.
pub fn list() -> impl Iterator<Item = (&'static str, &'static str)> {
    PATTERNS.iter().map(|&(name, description, _)| (name, description))
}

/// The apgcode and the name of each built-in object. There are none unless the rule is Life's.
pub fn names_by_apgcode(rule: Rule) -> Result<Vec<(String, &'static str)>> {
    let coded = |&(name, ..): &(&'static str, _, _)| {
        let found = pattern(name)?.classify(100, &Default::default())?;
        Ok((found.apgcode.expect("it is periodic"), name))
    };
    PATTERNS[..if rule == Rule::LIFE { PERIODIC } else { 0 }].iter().map(coded).collect()
}

/// The built-in pattern or the apgcode `name`, on the plane under Life's rule. Letter case and the
/// marks between words do not matter in a name.
pub fn pattern(name: &str) -> Result<Pattern> {
    find(name).unwrap_or_else(|| {
        Err(Error::Invalid(format!("no built-in pattern is called {}{}", quoted(name), hint(name))))
    })
}

/// Reads the file at `path` as [`format::load`] does or, if there is none, the [`pattern`] of that
/// name. For a name that is neither, the error is of the kind [`ErrorKind::NotFound`].
pub fn load(path: impl AsRef<Path>, max_memory: Option<usize>) -> Result<Loaded> {
    load_with(path, &ReadOptions { max_memory, ..ReadOptions::default() })
}

/// The same, but a file is read as `options` say.
pub fn load_with(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Loaded> {
    use ErrorKind::{InvalidFilename, IsADirectory, NotFound};
    let cause = match format::load_with(&path, options) {
        // An apgcode can be too long for a file's name.
        Err(Error::Io(cause))
            if matches!(cause.kind(), NotFound | IsADirectory | InvalidFilename) =>
        {
            cause
        }
        outcome => return outcome,
    };
    let name = path.as_ref().to_string_lossy();
    match (find(&name), hint(&name)) {
        (Some(pattern), _) => Ok(Loaded::new(pattern?, Format::Rle)),
        (None, hint) if hint.is_empty() || cause.kind() != NotFound => Err(cause.into()),
        (None, hint) => Err(io::Error::new(NotFound, format!("no such file{hint}")).into()),
    }
}

fn find(name: &str) -> Option<Result<Pattern>> {
    let wanted = simplified(name);
    let Some((_, known)) = spellings().find(|(spelling, _)| *spelling == wanted) else {
        // `xs4_33.rle` is a file that is missing, and not a faulty code.
        return apgcode::decode(name).filter(|_| !name.contains('.'));
    };
    let (name, description, cells) = PATTERNS.iter().find(|pattern| pattern.0 == known)?;
    let text = format!("#N {name}\n#C {description}.\n{cells}");
    Some(format::read(text.as_bytes(), None).map(|loaded| loaded.pattern))
}

/// The end of a message that suggests the nearest name, if one is near.
fn hint(name: &str) -> String {
    let wanted = simplified(name.rsplit_once('.').map_or(name, |(stem, _)| stem));
    let distances = spellings().filter(|_| wanted.len() < 40).map(|(spelling, known)| {
        let is_part = wanted.len() >= 3 && spelling.contains(&wanted);
        let distance = strsim::osa_distance(&spelling, &wanted);
        (if is_part { distance.min(1) } else { distance }, known)
    });
    let nearest = distances.min_by_key(|&(distance, _)| distance);
    let near = nearest.filter(|&(distance, _)| distance <= (wanted.len() / 3).min(3));
    near.map_or(String::new(), |(_, known)| format!("; did you mean the built-in pattern {known}?"))
}

/// Each name and alias in its simplest form, with the name that it stands for.
fn spellings() -> impl Iterator<Item = (String, &'static str)> {
    let names = PATTERNS.iter().map(|pattern| (pattern.0, pattern.0));
    names.chain(ALIASES).map(|(spelling, name)| (simplified(spelling), name))
}

fn simplified(name: &str) -> String {
    name.replace(['-', '_', ' '], "").to_lowercase()
}
