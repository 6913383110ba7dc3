//! Sorting runs of live cells into the groups that lie near each other.

use crate::run::Reservation;
use crate::{Error, Result};

/// A union-find forest. Each item points to an earlier one of its set, or to itself if it is the first.
#[derive(Default)]
pub struct DisjointSets(Vec<u32>);

impl DisjointSets {
    /// Each of `count` items in a set of its own.
    pub fn new(count: u32) -> Self {
        Self((0..count).collect())
    }

    #[inline]
    fn first_of(&mut self, mut item: usize) -> usize {
        let parents = &mut self.0;
        while parents[item] as usize != item {
            parents[item] = parents[parents[item] as usize];
            item = parents[item] as usize;
        }
        item
    }

    #[inline]
    pub fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.first_of(one), self.first_of(other));
        self.0[one.max(other)] = one.min(other) as u32;
    }

    /// Numbers the sets in the order of their first items. Gives each item's number, and how many
    /// sets there are. Nothing can be joined afterwards.
    pub fn number(&mut self) -> (&[u32], usize) {
        let mut count = 0;
        // A parent comes before its children, so it has already been replaced with its number.
        for item in 0..self.0.len() {
            let parent = self.0[item] as usize;
            self.0[item] = if parent == item { count } else { self.0[parent] };
            count += u32::from(parent == item);
        }
        (&self.0, count as usize)
    }
}

/// Cells side by side, and whatever the caller needs to know about them.
#[derive(Clone, Copy, Default)]
pub struct Run<T = ()> {
    pub x: i64,
    pub y: i64,
    pub length: i64,
    pub value: T,
}

/// Runs that are joined whenever two of their cells are at most `REACH` apart along both axes.
#[derive(Default)]
pub struct RunGroups<T, const REACH: i64> {
    runs: Vec<Run<T>>,
    sets: DisjointSets,
    /// For the row above the last run and the row above that, the first run that a new one may reach.
    above: [usize; 2],
    /// The runs group by group, and where each group ends.
    sorted: Vec<Run<T>>,
    ends: Vec<u32>,
    memory: Reservation,
}

impl<T: Copy + Default, const REACH: i64> RunGroups<T, REACH> {
    /// Forgets the runs, and keeps the memory.
    pub fn clear(&mut self) {
        self.runs.clear();
        self.sets.0.clear();
        self.above = [0; 2];
    }

    /// Adds the next run in reading order.
    #[inline]
    pub fn add(&mut self, run: Run<T>) -> Result<()> {
        let index = self.runs.len();
        if index == self.runs.capacity() {
            self.grow()?;
        }
        self.runs.push(run);
        self.sets.0.push(index as u32);
        let reach_of = |run: &Run<T>| run.x + run.length - 1 + REACH;
        if self.runs[..index].last().is_some_and(|last| last.y == run.y && reach_of(last) >= run.x)
        {
            self.sets.join(index - 1, index);
        }
        for (y, first) in (run.y - REACH..run.y).rev().zip(&mut self.above) {
            // The new run itself ends both loops.
            while (self.runs[*first].y, reach_of(&self.runs[*first])) < (y, run.x) {
                *first += 1;
            }
            let mut other = *first;
            while self.runs[other].y == y && self.runs[other].x <= reach_of(&run) {
                self.sets.join(other, index);
                other += 1;
            }
        }
        Ok(())
    }

    #[cold]
    fn grow(&mut self) -> Result<()> {
        let capacity = (self.runs.len() + self.runs.len() / 2).max(32);
        if u32::try_from(capacity).is_err() {
            return Err(Error::TooBig("the pattern has too many runs of live cells".into()));
        }
        self.memory.grow_to(capacity * 2 * (size_of::<Run<T>>() + size_of::<u32>()))?;
        self.runs.reserve_exact(capacity - self.runs.len());
        self.sets.0.reserve_exact(capacity - self.runs.len());
        Ok(())
    }

    /// Joins the groups of two cells, each of which is in some run.
    pub fn join_cells(&mut self, cells: [(i64, i64); 2]) {
        let [one, other] =
            cells.map(|(x, y)| self.runs.partition_point(|it| (it.y, it.x) <= (y, x)) - 1);
        self.sets.join(one, other);
    }

    /// The groups, in the order of their first runs. No more can be added until it is cleared.
    pub fn finish(&mut self) -> impl ExactSizeIterator<Item = &[Run<T>]> {
        let (groups, count) = self.sets.number();
        self.ends.clear();
        self.ends.resize(count, 0);
        groups.iter().for_each(|&group| self.ends[group as usize] += 1);
        let mut total = 0;
        self.ends.iter_mut().for_each(|size| (*size, total) = (total, total + *size));
        self.sorted.resize(self.runs.len(), Run::default());
        for (&run, &group) in self.runs.iter().zip(groups) {
            let end = &mut self.ends[group as usize];
            self.sorted[*end as usize] = run;
            *end += 1;
        }
        let (sorted, mut start) = (&self.sorted, 0);
        self.ends
            .iter()
            .map(move |&end| &sorted[std::mem::replace(&mut start, end as usize)..end as usize])
    }
}
