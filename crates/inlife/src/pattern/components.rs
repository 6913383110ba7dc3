//! Splitting a pattern into the groups of cells that touch.
//!
//! Runs of live cells are read in order, and each is joined to those that it touches in the row
//! above, with a union-find forest. The answer has a pattern for each group, so this is the one
//! operation whose time follows the number of cells.

use super::{Pattern, World};
use crate::Result;
use crate::geometry::{Point, Rect};
use crate::plane::{Plane, SharedShapes};
use crate::run::{Buffer, Context, Options, Reservation, budget, roughly};
use num_bigint::BigInt;

/// A run's x, y and length.
type Run = [u64; 3];

/// How many runs or groups are dealt with between two polls.
const POLL_INTERVAL: usize = 1 << 14;

impl Pattern {
    /// The groups of live cells that touch, diagonals and joined edges included, in the reading
    /// order of their first cells. Each lies where it was, on the same grid, with no notes.
    pub fn components(&self, options: &Options) -> Result<Vec<Self>> {
        options.run(self.bytes(), |context| {
            // A run takes 28 bytes, and seldom has more cells than that.
            budget::check(roughly(&self.population()) as usize)
                .map_err(|error| error.for_purpose("the components"))?;
            let mut found = Found::default();
            let is_in_order = self.add_components(&mut found, context)?;
            if !is_in_order {
                found.patterns.sort_by_cached_key(|it| {
                    it.big_cells().ok().and_then(|mut cells| cells.next()).map(|(x, y)| (y, x))
                });
            }
            Ok(found.patterns)
        })
    }

    /// Returns whether they came in reading order.
    fn add_components(&self, found: &mut Found, context: &Context) -> Result<bool> {
        let Some(area) = self.board_rect().or_else(|| self.bounding_box()) else { return Ok(true) };
        if area.longer_side().bits() > 62 {
            for half in self.halves_that_do_not_touch(&area)? {
                half.add_components(found, context)?;
            }
            return Ok(false);
        }
        let mut forest = Forest::of(self, context)?;
        if let Some(bounded) = self.bounded() {
            bounded.for_each_pair_across_edges(|first, second| forest.join_cells(first, second));
        }
        let (runs, ends) = forest.into_groups()?;
        let count = found.patterns.len() + ends.len();
        found.memory.grow_to(count * size_of::<Self>())?;
        found.patterns.reserve_exact(ends.len());
        let mut start = 0;
        for (index, &end) in ends.iter().enumerate() {
            if index % POLL_INTERVAL == 0 {
                context.poll()?;
            }
            let group = &runs[std::mem::replace(&mut start, end as usize)..end as usize];
            found.patterns.push(self.with_runs(group, &area.corner(), &mut found.shapes)?);
        }
        Ok(true)
    }

    /// Cuts a pattern that is too wide for machine words, at the first empty line past its middle.
    fn halves_that_do_not_touch(&self, area: &Rect) -> Result<[Self; 2]> {
        let is_wide = area.width >= area.height;
        let lines = |first: BigInt, last: BigInt| {
            let [[left, top], [right, bottom]] = [area.corner(), area.last()];
            self.cropped(&match is_wide {
                true => Rect::spanning([left + first, top], [&area.x + last, bottom]),
                false => Rect::spanning([left, top + first], [right, &area.y + last]),
            })
        };
        let length = BigInt::from(area.longer_side().clone());
        let mut middle: BigInt = &length / 2;
        while !lines(middle.clone(), middle.clone())?.is_empty() {
            middle += 1;
        }
        Ok([lines(BigInt::ZERO, middle.clone())?, lines(middle, length)?])
    }

    /// A pattern like this one with only these runs, whose places count from `corner`.
    fn with_runs(&self, runs: &[Run], corner: &Point, shapes: &mut SharedShapes) -> Result<Self> {
        let cells: Plane = shapes.plane_of(runs, corner)?;
        Ok(Self::new(match &self.world {
            World::Plane(plane) => World::Plane(plane.with_cells_of(cells)),
            World::Bounded(bounded) => World::Bounded(bounded.with_cells_of(&cells)?),
        }))
    }
}

#[derive(Default)]
struct Found {
    patterns: Vec<Pattern>,
    memory: Reservation,
    shapes: SharedShapes,
}

/// Runs in reading order. Each points to an earlier one of its group, or to itself if it is the first.
#[derive(Default)]
struct Forest {
    runs: Buffer<Run>,
    parents: Buffer<u32>,
}

impl Forest {
    fn of(pattern: &Pattern, context: &Context) -> Result<Self> {
        // `above` is the first run that may still touch a new one.
        let (mut forest, mut above) = (Self::default(), 0);
        pattern.for_each_run(|x, y, length| {
            let index = forest.runs.len();
            if index % POLL_INTERVAL == 0 {
                context.poll()?;
            }
            let too_many = |_| crate::Error::TooBig("the pattern has 2^32 runs or more".into());
            forest.parents.push(u32::try_from(index + 1).map_err(too_many)? - 1)?;
            forest.runs.push([x, y, length])?;
            let is_passed = |[left, top, length]: Run| (top + 1, left + length) < (y, x);
            while is_passed(forest.runs[above]) {
                above += 1;
            }
            let mut other = above;
            while forest.runs[other][1] + 1 == y && forest.runs[other][0] <= x + length {
                forest.join(other, index);
                other += 1;
            }
            Ok(())
        })?;
        Ok(forest)
    }

    fn first_of_group(&mut self, mut run: usize) -> usize {
        let parents = &mut *self.parents;
        while parents[run] as usize != run {
            parents[run] = parents[parents[run] as usize];
            run = parents[run] as usize;
        }
        run
    }

    fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.first_of_group(one), self.first_of_group(other));
        self.parents[one.max(other)] = one.min(other) as u32;
    }

    /// Joins the groups of two live cells.
    fn join_cells(&mut self, one: (usize, usize), other: (usize, usize)) {
        let [one, other] = [one, other].map(|(x, y)| {
            self.runs.partition_point(|run| (run[1], run[0]) <= (y as u64, x as u64)) - 1
        });
        self.join(one, other);
    }

    /// The runs, group by group, and where each group ends.
    fn into_groups(self) -> Result<(Buffer<Run>, Buffer<u32>)> {
        let Self { runs, parents: mut groups } = self;
        let mut sizes = Buffer::<u32>::default();
        // A parent comes before its children, so it has already been replaced with its group's number.
        for run in 0..runs.len() {
            groups[run] = match groups[run] as usize {
                parent if parent < run => groups[parent],
                _ => sizes.push(0).map(|()| sizes.len() as u32 - 1)?,
            };
            sizes[groups[run] as usize] += 1;
        }
        let (mut ends, mut total) = (sizes, 0);
        ends.iter_mut().for_each(|size| (*size, total) = (total, total + *size));
        let mut sorted = Buffer::zeroed(runs.len())?;
        for (&run, &group) in runs.iter().zip(&*groups) {
            sorted[ends[group as usize] as usize] = run;
            ends[group as usize] += 1;
        }
        Ok((sorted, ends))
    }
}
