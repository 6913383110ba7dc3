//! Rule strings: many spellings are read, and each rule is printed in one.
//!
//! A rule is printed in the first of these that can express it: `B3/S23`, von Neumann's four
//! neighbours (`B2/S013V`), the hexagonal six (`B2/S34H`), Hensel's letters (`B2-a/S12`), `MAP`.

use super::{CENTRE, Rule, hensel, names};
use crate::words::quoted;
use crate::{Error, Result};
use std::fmt;
use std::str::FromStr;

/// The cells of a 3×3 square that a rule counts as neighbours.
#[derive(Clone, Copy, PartialEq)]
struct Neighbourhood {
    cells: usize,
    suffix: &'static str,
}

const MOORE: Neighbourhood = Neighbourhood { cells: 0o757, suffix: "" };
const VON_NEUMANN: Neighbourhood = Neighbourhood { cells: 0o252, suffix: "V" };
const HEXAGONAL: Neighbourhood = Neighbourhood { cells: 0o653, suffix: "H" };
const NEIGHBOURHOODS: [Neighbourhood; 3] = [MOORE, VON_NEUMANN, HEXAGONAL];

/// The longest rule string. Spelling out all of Hensel's letters takes about 120.
const MOST_CHARACTERS: usize = 1000;

const BASE64: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

impl Neighbourhood {
    fn size(self) -> usize {
        self.cells.count_ones() as usize
    }

    /// The squares with a dead centre and `count` live neighbours.
    fn squares_with(self, count: usize) -> impl Iterator<Item = usize> {
        (0..512).filter(move |s| s & CENTRE == 0 && (s & self.cells).count_ones() as usize == count)
    }
}

/// Reads `B3/S23`, `23/3`, `B2-a/S12`, `B2/S34H`, `MAP…` or a name such as `HighLife`. A suffix
/// such as `:T64,64` is for [`BoundedRule`](crate::BoundedRule).
///
/// ```
/// let rule: inlife::Rule = "HighLife".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23");
/// assert_eq!(rule, "23/36".parse()?);
/// # Ok::<(), inlife::Error>(())
/// ```
impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse(text.trim()).map_err(|why| Error::Invalid(format!("rule {}: {why}", quoted(text))))
    }
}

fn parse(text: &str) -> Result<Rule, String> {
    if text.len() > MOST_CHARACTERS {
        return Err(format!("expected at most {MOST_CHARACTERS} characters"));
    } else if text.contains(':') {
        return Err("a suffix for the edges has no place here; give the edges separately".into());
    }
    if text.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("MAP")) {
        return parse_map(&text[3..]);
    }
    let text = names::spelling(text).unwrap_or(text);
    let text: String = text.split_whitespace().collect::<String>().to_ascii_lowercase();
    match other_family(&text) {
        Some(family) => Err(format!("{family}; only B/S and MAP rules can be run")),
        None => parse_conditions(&text),
    }
}

/// What `text`, in lower case, is if it belongs to another family of automata.
fn other_family(text: &str) -> Option<&'static str> {
    let numbered = |letter| {
        text.strip_prefix(letter).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let has_digit = text.contains(|c: char| c.is_ascii_digit());
    let has_no_conditions = text.chars().all(|c| "bs/vh".contains(c));
    let starts_as_conditions = text.starts_with(|c: char| c.is_ascii_digit() || "bs/".contains(c));
    Some(match () {
        _ if ["history", "super", "investigator"].iter().any(|end| text.ends_with(end)) => {
            "this rule has more states than dead and alive"
        }
        _ if numbered('r') || text.matches(',').count() == 4 => "this is a Larger than Life rule",
        _ if text.matches('/').count() == 2 || numbered('g') => "this is a Generations rule",
        _ if numbered('w') => "this is one of Wolfram's one-dimensional rules",
        _ if numbered('m') => "this is a Margolus rule",
        _ if has_no_conditions || has_digit && starts_as_conditions => return None,
        _ => "this is not a known name, or it names a rule table",
    })
}

/// Reads births and survivals, in either order, from text in lower case.
fn parse_conditions(text: &str) -> Result<Rule, String> {
    let (text, neighbourhood) = match (text.strip_suffix('v'), text.strip_suffix('h')) {
        (Some(rest), _) => (rest, VON_NEUMANN),
        (_, Some(rest)) => (rest, HEXAGONAL),
        _ => (text, MOORE),
    };
    let second_label = text.rfind(['b', 's']).filter(|&at| at > 0);
    let (first, second) = match (text.split_once(['/', '_']), second_label) {
        (Some(sides), _) => sides,
        (None, Some(at)) => text.split_at(at),
        (None, None) if text.starts_with(['b', 's']) => (text, ""),
        (None, None) => return Err("expected births and survivals, as in B3/S23".into()),
    };
    // With no labels, survival comes first.
    let births_first = first.starts_with('b') || second.starts_with('s');
    let (births, survivals) = if births_first { (first, second) } else { (second, first) };
    let mut table = [false; 512];
    for (side, label, centre) in [(births, 'b', 0), (survivals, 's', CENTRE)] {
        let side = side.strip_prefix(label).unwrap_or(side);
        parse_side(side, neighbourhood, |square| table[square | centre] = true)?;
    }
    Ok(Rule::from_fn(|square| table[square]))
}

/// Calls `include` with each square, with a dead centre, that a list such as `2-a34q` names.
fn parse_side(
    mut side: &str,
    neighbourhood: Neighbourhood,
    mut include: impl FnMut(usize),
) -> Result<(), String> {
    let most = neighbourhood.size();
    while let Some(digit) = side.chars().next() {
        let count = digit.to_digit(10).map(|count| count as usize).filter(|&count| count <= most);
        let count =
            count.ok_or_else(|| format!("expected a digit from 0 to {most}, found {digit:?}"))?;
        let letters;
        (letters, side) = side[1..]
            .split_at(side[1..].find(|c: char| c.is_ascii_digit()).unwrap_or(side.len() - 1));
        if letters.is_empty() || letters == "-" {
            neighbourhood.squares_with(count).for_each(&mut include);
            continue;
        }
        if neighbourhood != MOORE {
            return Err(format!("{} rules take no letters after a digit", neighbourhood.suffix));
        }
        let chosen = letters.strip_prefix('-').unwrap_or(letters);
        let known: String = hensel::classes(count).map(|(letter, _)| letter).collect();
        if let Some(wrong) = chosen.chars().find(|&letter| !known.contains(letter)) {
            let or_letters =
                if known.is_empty() { known } else { format!(" or one of the letters {known}") };
            return Err(format!("after {count}, expected a digit{or_letters}, found {wrong:?}"));
        }
        hensel::classes(count)
            .filter(|&(letter, _)| chosen.contains(letter) != letters.starts_with('-'))
            .flat_map(|(_, square)| hensel::orientations(square))
            .for_each(&mut include);
    }
    Ok(())
}

/// Reads a table in base 64: a bit for each state of the centre and its neighbours.
fn parse_map(text: &str) -> Result<Rule, String> {
    let value = |c: char| {
        let value = BASE64.iter().position(|&digit| char::from(digit) == c);
        value.ok_or_else(|| format!("expected base 64 after MAP, found {c:?}"))
    };
    let digits = text.trim_end_matches('=').chars().map(value).collect::<Result<Vec<_>, _>>()?;
    let neighbourhood = NEIGHBOURHOODS
        .into_iter()
        .find(|neighbourhood| (2_usize << neighbourhood.size()).div_ceil(6) == digits.len())
        .ok_or_else(|| {
            format!("expected 86, 22 or 6 characters after MAP, found {}", digits.len())
        })?;
    // Golly reads the rows of the hexagonal neighbourhood from the bottom up.
    let order = if neighbourhood == HEXAGONAL {
        [2, 1, 0, 5, 4, 3, 8, 7, 6]
    } else {
        [8, 7, 6, 5, 4, 3, 2, 1, 0]
    };
    Ok(Rule::from_fn(|square| {
        let cells = order.iter().filter(|&bit| (neighbourhood.cells | CENTRE) >> bit & 1 == 1);
        let index = cells.fold(0, |index, bit| index << 1 | square >> bit & 1);
        digits[index / 6] >> (5 - index % 6) & 1 == 1
    }))
}

/// The canonical spelling, which Golly reads too.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let by_digits = NEIGHBOURHOODS.into_iter().find_map(|around| self.by_counts(around, false));
        f.pad(&by_digits.or_else(|| self.by_counts(MOORE, true)).unwrap_or_else(|| self.as_map()))
    }
}

impl Rule {
    /// The spelling as counts of these neighbours, with Hensel's letters if they are allowed.
    fn by_counts(&self, neighbourhood: Neighbourhood, with_letters: bool) -> Option<String> {
        let mut text = String::new();
        for (label, centre) in [("B", 0), ("/S", CENTRE)] {
            text += label;
            for count in 0..=neighbourhood.size() {
                text += &match self.common_state(neighbourhood.squares_with(count), centre) {
                    Some(false) => continue,
                    Some(true) => count.to_string(),
                    None if with_letters => format!("{count}{}", self.letters(count, centre)?),
                    None => return None,
                };
            }
        }
        Some(text + neighbourhood.suffix)
    }

    /// The shorter way to list the arrangements of `count` neighbours that give a live cell, if
    /// each does the same in every orientation.
    fn letters(&self, count: usize, centre: usize) -> Option<String> {
        let (mut chosen, mut others) = (String::new(), String::from("-"));
        for (letter, square) in hensel::classes(count) {
            let alive = self.common_state(hensel::orientations(square), centre)?;
            if alive { &mut chosen } else { &mut others }.push(letter);
        }
        Some(std::cmp::min_by_key(chosen, others, String::len))
    }

    fn as_map(&self) -> String {
        let bit = |square| usize::from(square < 512 && self.next_state(square));
        let digit = |first| (first..first + 6).fold(0, |value, square| value << 1 | bit(square));
        "MAP".chars().chain((0..512).step_by(6).map(|first| BASE64[digit(first)].into())).collect()
    }

    /// The state that all of `squares` lead to with this centre, if they agree.
    fn common_state(&self, squares: impl Iterator<Item = usize>, centre: usize) -> Option<bool> {
        let mut states = squares.map(|square| self.next_state(square | centre));
        let first = states.next()?;
        states.all(|state| state == first).then_some(first)
    }
}
