//! Golly's suffixes for bounded grids, such as the `:T64,64` of `B3/S23:T64,64`.

use crate::geometry::{Axis, Bounds, Edges, Extent};
use crate::rule::Rule;
use crate::words::quoted;
use crate::{Error, Result};
use std::fmt;
use std::str::FromStr;

/// A rule as Golly spells it: with the bounds of the grid after a colon, unless it is the plane.
///
/// ```
/// use inlife::{BoundedRule, Edges, Rule};
///
/// let BoundedRule { rule, bounds } = "Life:t64".parse()?;
/// assert_eq!((rule, bounds.unwrap().edges), (Rule::LIFE, Edges::Torus));
/// assert_eq!(BoundedRule { rule, bounds }.to_string(), "B3/S23:T64,64");
/// # Ok::<(), inlife::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BoundedRule {
    /// The rule.
    pub rule: Rule,
    /// What the suffix says, if there is one and it has a finite side.
    pub bounds: Option<Bounds>,
}

impl BoundedRule {
    /// Fails if the rule has a suffix and `edges` or `size` is given too, since the suffix already
    /// says both.
    ///
    /// ```
    /// use inlife::{BoundedRule, Edges, Extent};
    ///
    /// let (torus, dead) = ("B3/S23:T8,8".parse::<BoundedRule>()?, Extent::Bounded(Edges::Dead));
    /// assert!(torus.check_has_no_suffix_with(Some(dead), None).is_err());
    /// assert!(torus.check_has_no_suffix_with(None, None).is_ok());
    /// # Ok::<(), inlife::Error>(())
    /// ```
    pub fn check_has_no_suffix_with(
        &self,
        edges: Option<Extent>,
        size: Option<(usize, usize)>,
    ) -> Result<()> {
        let setting = edges.map(|_| "edges").or(size.map(|_| "size"));
        match self.bounds.zip(setting) {
            Some((bounds, setting)) => Err(Error::Invalid(format!(
                "the rule's suffix :{bounds} already gives the {setting}: \
                 leave out the suffix or the {setting}"
            ))),
            None => Ok(()),
        }
    }
}

impl FromStr for BoundedRule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (rule, suffix) = text.split_once(':').unwrap_or((text, ""));
        let rule = rule.parse()?;
        let bounds = if suffix.trim().is_empty() { None } else { Some(suffix.parse::<Bounds>()?) };
        Ok(Self { rule, bounds: bounds.filter(|bounds| !bounds.is_plane()) })
    }
}

impl fmt::Display for BoundedRule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.bounds {
            Some(bounds) => write!(f, "{}:{bounds}", self.rule),
            None => write!(f, "{}", self.rule),
        }
    }
}

/// One side of a suffix, such as `30*+1`.
#[derive(Clone, Copy, Default)]
struct SuffixSide {
    length: Option<usize>,
    mirrored: bool,
    /// Less than `length` in size.
    shift: i64,
}

impl SuffixSide {
    fn parse(text: &str) -> Option<Self> {
        let (length, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let mirrored = length.ends_with('*');
        let length: i64 = length.strip_suffix('*').unwrap_or(length).parse().ok()?;
        let shift: i64 = if shift.is_empty() { 0 } else { shift.parse().ok()? };
        let shift = shift.checked_rem(length).unwrap_or(shift);
        Some(Self { length: (length > 0).then_some(length.try_into().ok()?), mirrored, shift })
    }
}

impl FromStr for Bounds {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse(&text.split_whitespace().collect::<String>().to_ascii_uppercase())
            .map_err(|why| Error::Invalid(format!("bounded grid {}: {why}", quoted(text))))
    }
}

fn parse(text: &str) -> Result<Bounds, &'static str> {
    let (kind, sides) = text.split_at_checked(1).unwrap_or_default();
    let side = |text| SuffixSide::parse(text).ok_or("expected a letter and a size, as in T64,64");
    let (x, y) = match sides.split_once(',') {
        Some((x, y)) => (side(x)?, side(y)?),
        None => {
            side(sides).map(|x| (x, SuffixSide { length: x.length, ..SuffixSide::default() }))?
        }
    };
    let finite = x.length.and(y.length).is_some();
    let shifted = x.shift != 0 || y.shift != 0;
    let edges = match kind {
        "P" | "T" | "C" | "S" if x.mirrored || y.mirrored => Err("only K takes a *"),
        "P" | "C" | "S" if shifted => Err("only T and K take a shift"),
        "K" | "C" | "S" if !finite => Err("only P and T can have an infinite side"),
        "T" if shifted && !finite => Err("a shift needs two finite sides"),
        "T" if x.shift != 0 && y.shift != 0 => Err("only one side can be shifted"),
        "K" if x.mirrored && y.mirrored => Err("only one side takes a *; C mirrors both"),
        "S" if x.length != y.length => Err("a sphere must be square"),
        "P" => Ok(Edges::Dead),
        "T" if x.shift != 0 => Ok(Edges::ShiftedTorus { along: Axis::X, by: x.shift }),
        "T" if y.shift != 0 => Ok(Edges::ShiftedTorus { along: Axis::Y, by: y.shift }),
        "T" => Ok(Edges::Torus),
        "K" if x.mirrored => klein(Axis::X, x, y),
        "K" => klein(Axis::Y, y, x),
        "C" => Ok(Edges::CrossSurface),
        "S" => Ok(Edges::Sphere),
        _ => Err("expected P, T, K, C or S, then a size"),
    }?;
    Ok(Bounds { edges, width: x.length, height: y.length })
}

fn klein(mirrored: Axis, twisted: SuffixSide, plain: SuffixSide) -> Result<Edges, &'static str> {
    if plain.shift != 0 {
        return Err("only the side with the * can be shifted");
    }
    // On an odd side a shift only moves the mirror's line, and Golly drops it.
    let even = twisted.length.is_some_and(|length| length % 2 == 0);
    Ok(Edges::Klein { mirrored, shifted: twisted.shift != 0 && even })
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (width, height) = (self.width.unwrap_or(0), self.height.unwrap_or(0));
        let (kind, axis, mark) = match self.edges {
            Edges::Dead => ('P', Axis::X, String::new()),
            Edges::Torus => ('T', Axis::X, String::new()),
            Edges::ShiftedTorus { along, by } => ('T', along, format!("{by:+}")),
            Edges::Klein { mirrored, shifted } => {
                ('K', mirrored, if shifted { "*+1" } else { "*" }.into())
            }
            Edges::CrossSurface => ('C', Axis::X, String::new()),
            Edges::Sphere => return write!(f, "S{width}"),
        };
        match axis {
            Axis::X => write!(f, "{kind}{width}{mark},{height}"),
            Axis::Y => write!(f, "{kind}{width},{height}{mark}"),
        }
    }
}
