//! Splitting a pattern into the groups of cells that touch.
//!
//! The answer has a pattern for each group, so this is the one operation whose time follows the number of cells.

use super::groups::{Run, RunGroups};
use super::sparse::Sparse;
use super::{Pattern, World};
use crate::Result;
use crate::geometry::{Point, Rect, offset};
use crate::plane::{Plane, SharedShapes};
use crate::run::{Context, Options, Reservation, budget, roughly};
use num_bigint::BigInt;

/// How many runs or groups are dealt with between two polls.
const POLL_INTERVAL: usize = 1 << 14;

impl Pattern {
    /// The groups of live cells that touch, diagonals and joined edges included, in the reading
    /// order of their first cells. Each lies where it was, on the same grid, with no notes.
    pub fn components(&self, options: &Options) -> Result<Vec<Self>> {
        options.run(self.bytes(), |context| {
            // A run takes 56 bytes and seldom has over 56 cells, so this needs at least a byte a cell.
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
        let (mut groups, mut runs) = (RunGroups::<(), 1>::default(), 0..);
        self.for_each_run(|x, y, length| {
            if runs.next().is_some_and(|index| index % POLL_INTERVAL == 0) {
                context.poll()?;
            }
            groups.add(Run { x: x as i64, y: y as i64, length: length as i64, value: () })
        })?;
        if let Some(frame) = self.sparse_frame() {
            let in_area = |cell: &Point| {
                offset(&area.corner(), cell)
                    .map(|at| i64::try_from(at).expect("it is in the area"))
                    .into()
            };
            for (x, y) in frame.halo(&*self.cells_to_read()?, 1)?.big_cells()? {
                let far = frame.cell_at([x.clone(), y.clone()]).expect("it is in the halo");
                let near = (0..9).map(|at: i32| -> Point { [&x + at % 3 - 1, &y + at / 3 - 1] });
                near.filter(|[x, y]| self.get(x.clone(), y.clone()))
                    .for_each(|near| groups.join_cells([in_area(&near), in_area(&far)]));
            }
        }
        let groups = groups.finish();
        if groups.len() == 1 {
            found.patterns.push(self.clone_cells()?);
            return Ok(true);
        }
        found.memory.grow_to((found.patterns.len() + groups.len()) * size_of::<Self>())?;
        found.patterns.reserve_exact(groups.len());
        for (index, group) in groups.enumerate() {
            if index % POLL_INTERVAL == 0 {
                context.poll()?;
            }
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
        let cells: Plane =
            shapes.plane_of(runs.iter().map(|run| [run.x, run.y, run.length]), corner)?;
        let mut pattern = Self::new(match self.sparse_frame() {
            Some(frame) => World::Sparse(Sparse::new(cells, frame)),
            None => World::Plane(cells),
        });
        pattern.set_rule(self.rule());
        pattern.set_generation(self.generation().clone());
        Ok(pattern)
    }
}

#[derive(Default)]
struct Found {
    patterns: Vec<Pattern>,
    memory: Reservation,
    shapes: SharedShapes,
}
