//! What a search has found, and its text as one of apgsearch's haul files.

use super::catalogue::md5_in_hex;
use super::entry;
use super::soup::SoupSymmetry;
use crate::rule::Rule;
use crate::words::quoted;
use crate::{Error, Result};
use std::collections::BTreeMap;
use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

/// The most soups that are noted for each object.
const MOST_SAMPLES: usize = 10;

/// The most bytes in a root.
const LONGEST_ROOT: usize = 1000;

/// How often one object has been found, and where.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// How many there were, in all the soups.
    pub count: u64,
    /// The numbers of the first ten soups that left one.
    pub samples: Vec<u64>,
}

impl Tally {
    /// Counts one more, from this soup.
    #[inline]
    pub(super) fn note(&mut self, soup: u64) {
        self.count += 1;
        self.add_sample(soup);
    }

    #[inline]
    fn add_sample(&mut self, soup: u64) {
        if self.samples.get(MOST_SAMPLES - 1).is_none_or(|&last| soup < last)
            && let Err(at) = self.samples.binary_search(&soup)
        {
            self.samples.insert(at, soup);
            self.samples.truncate(MOST_SAMPLES);
        }
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.count += other.count;
        other.samples.iter().for_each(|&soup| self.add_sample(soup));
    }

    pub(super) fn clear(&mut self) {
        self.count = 0;
        self.samples.clear();
    }
}

/// The objects that some soups of one root, symmetry and rule have left. It prints as a haul file.
///
/// ```
/// use inlife::{Haul, Rule, SoupSymmetry};
///
/// let mut haul = Haul::new("example", SoupSymmetry::C1, Rule::LIFE)?;
/// haul.search(0..100, &Default::default())?;
/// assert_eq!((haul.soups(), haul.most_common()[0].0), (100, "xs4_33"));
/// # Ok::<(), inlife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Haul {
    /// What each soup's number is added to, to make its seed.
    pub root: String,
    /// The symmetry of the soups.
    pub symmetry: SoupSymmetry,
    /// The rule that they run by.
    pub rule: Rule,
    /// The numbers of the soups that have been searched, in order and with a gap between each two.
    pub ranges: Vec<Range<u64>>,
    /// Each object, by its apgcode.
    pub objects: BTreeMap<String, Tally>,
}

impl Haul {
    /// A haul of no soups. The rule must not have B0, and the root must be a line of text.
    pub fn new(root: &str, symmetry: SoupSymmetry, rule: Rule) -> Result<Self> {
        super::check_rule(rule)?;
        if root.len() > LONGEST_ROOT || root.chars().any(char::is_control) {
            let wanted = format!("a line of at most {LONGEST_ROOT} bytes");
            return Err(Error::Invalid(format!(
                "expected {wanted} as the seed, found {}",
                quoted(root)
            )));
        }
        Ok(Self { root: root.into(), symmetry, rule, ranges: Vec::new(), objects: BTreeMap::new() })
    }

    /// A new root, as apgsearch makes them: `k_` and 12 letters and digits.
    pub fn random_root() -> String {
        const SYMBOLS: &[u8] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
        // A forked process inherits the hasher's keys.
        let process = if cfg!(target_family = "wasm") { 0 } else { std::process::id() };
        let random = RandomState::new();
        let symbol = |at: u32| char::from(SYMBOLS[(random.hash_one((process, at)) % 62) as usize]);
        format!("k_{}", String::from_iter((0..12).map(symbol)))
    }

    /// The number of soups that have been searched.
    pub fn soups(&self) -> u64 {
        self.ranges.iter().map(|range| range.end - range.start).sum()
    }

    /// The objects by falling count, and then by name.
    pub fn most_common(&self) -> Vec<(&str, &Tally)> {
        let mut objects =
            Vec::from_iter(self.objects.iter().map(|(name, tally)| (name.as_str(), tally)));
        objects.sort_by_key(|(_, tally)| std::cmp::Reverse(tally.count));
        objects
    }

    /// Adds what `other` has found. It is an error, which changes nothing, unless it is of other soups
    /// of the same root, symmetry and rule.
    pub fn add(&mut self, other: &Self) -> Result<()> {
        let kind =
            |it: &Self| format!("{} {} with the seed {}", it.rule, it.symmetry, quoted(&it.root));
        if (&self.root, self.symmetry, self.rule) != (&other.root, other.symmetry, other.rule) {
            let why = "a soup's number would not say which it is from: add their objects instead";
            return Err(Error::Invalid(format!(
                "the searches are of {} and of {}, and {why}",
                kind(self),
                kind(other)
            )));
        }
        other.ranges.iter().try_for_each(|range| self.check_is_new(range))?;
        other.ranges.iter().for_each(|range| self.add_range(range.clone()));
        self.add_objects(&other.objects);
        Ok(())
    }

    pub(super) fn check_is_new(&self, new: &Range<u64>) -> Result<()> {
        match self.ranges.iter().find(|old| old.start.max(new.start) < old.end.min(new.end)) {
            Some(old) => Err(Error::Invalid(format!(
                "soup {} would be counted twice",
                old.start.max(new.start)
            ))),
            None => Ok(()),
        }
    }

    pub(super) fn add_range(&mut self, range: Range<u64>) {
        if !range.is_empty() {
            self.ranges.insert(self.ranges.partition_point(|it| it.start < range.start), range);
            self.ranges.dedup_by(|next, kept| {
                (next.start == kept.end).then(|| kept.end = next.end).is_some()
            });
        }
    }

    pub(super) fn add_objects(&mut self, objects: &BTreeMap<String, Tally>) {
        objects.iter().for_each(|(name, tally)| entry(&mut self.objects, name).add(tally));
    }
}

impl fmt::Display for Haul {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (objects, rule) = (self.most_common(), self.rule.to_string());
        // The letters of a MAP rule are digits, whose case matters.
        let rule =
            if rule.starts_with("MAP") { rule } else { rule.replace('/', "").to_lowercase() };
        writeln!(f, "@VERSION inlife-{}", env!("CARGO_PKG_VERSION"))?;
        writeln!(f, "@MD5 {}\n@ROOT {}", md5_in_hex(&self.root), self.root)?;
        writeln!(f, "@RULE {rule}\n@SYMMETRY {}\n@NUM_SOUPS {}", self.symmetry, self.soups())?;
        writeln!(f, "@NUM_OBJECTS {}", objects.iter().map(|(_, tally)| tally.count).sum::<u64>())?;
        writeln!(f, "\n@CENSUS TABLE")?;
        objects.iter().try_for_each(|(name, tally)| writeln!(f, "{name} {}", tally.count))?;
        writeln!(f, "\n@SAMPLE_SOUPIDS")?;
        for (name, tally) in objects {
            writeln!(
                f,
                "{name} {}",
                Vec::from_iter(tally.samples.iter().map(u64::to_string)).join(" ")
            )?;
        }
        Ok(())
    }
}
