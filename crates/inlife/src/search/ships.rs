//! Ships that have been taken off the field, so that flying away costs nothing.
//!
//! A ship is *suspended* while no other cell can reach it. That is checked before every step, and if
//! it fails the ship is put back where it has got to. So suspending never changes a result.

use crate::Result;
use crate::analysis::{REACH, ShapeId, Shapes, Track};
use crate::geometry::SetOperation;
use crate::plane::{Place, Slot, SmallCells};
use crate::run::Context;
use foldhash::HashMap;

/// The longest period, and the longest side of the track, of a ship that is suspended.
const LONGEST_PERIOD: i64 = 32;
const LONGEST_SIDE: i64 = 16;

/// One phase and orientation of a ship, with its corner at (0, 0).
struct ShipKind {
    shape: ShapeId,
    track: Track,
    /// The corners of the rectangle from which a cell could reach it in a step that starts in its first period.
    surroundings: [Place; 2],
    /// The cells of each phase from this one on.
    phases: Vec<Vec<Place>>,
}

/// The small ships that have been met. They differ from rule to rule, so none is known at first.
#[derive(Default)]
pub struct KnownShips {
    kinds: Vec<ShipKind>,
    /// The kinds, by their cells as a word.
    by_word: HashMap<u64, usize>,
}

impl KnownShips {
    /// Adds every phase and orientation of a ship, if it is small enough. The field runs `step` generations at a time.
    pub fn learn(
        &mut self,
        shape: ShapeId,
        track: &Track,
        step: i64,
        shapes: &mut Shapes,
        context: &Context,
    ) -> Result<()> {
        let ([first, last], period) = (track.corners, track.period as usize);
        let is_small = track.period <= LONGEST_PERIOD
            && (0..2).all(|axis| last[axis] - first[axis] < LONGEST_SIDE);
        if !is_small || shapes.word(shape).is_some_and(|word| self.by_word.contains_key(&word)) {
            return Ok(());
        }
        let (mut ship, mut phases) = (shapes.plane(shape)?, Vec::new());
        for _ in 1..2 * period {
            phases.push(Vec::from_iter(ship.wrapped_cells()?.map(|(x, y)| [x, y])));
            ship.run(1_u8.into(), context)?;
        }
        for symmetry in shapes.rule.symmetries() {
            let images =
                |cells: &Vec<Place>| Vec::from_iter(cells.iter().map(|&it| symmetry.apply(it)));
            for phases in phases.windows(period) {
                let (shape, [left, top]) = shapes.find_cells(images(&phases[0]).into_iter())?;
                let Some(word) = shapes.word(shape).filter(|it| !self.by_word.contains_key(it))
                else {
                    continue;
                };
                let track =
                    shapes.track(shape, period as u64, context)?.expect("it is the same ship");
                let from_corner = |cells| {
                    Vec::from_iter(images(cells).into_iter().map(|[x, y]| [x - left, y - top]))
                };
                let last_start = if step % track.period == 0 { 0 } else { track.period - 1 };
                let [first, last] = track.with(&track.after(last_start + step - 1)).corners;
                let margin = step - 1 + REACH;
                let surroundings = [first.map(|at| at - margin), last.map(|at| at + margin)];
                self.by_word.insert(word, self.kinds.len());
                self.kinds.push(ShipKind {
                    shape,
                    track,
                    surroundings,
                    phases: phases.iter().map(from_corner).collect(),
                });
            }
        }
        Ok(())
    }
}

struct Ship {
    kind: usize,
    /// An age of the soup at which it is in its kind's first phase, and its corner then.
    since: i64,
    corner: Place,
    /// With time counted from the start of the soup.
    track: Track,
    /// Before this age, no cell on the field can be in its surroundings.
    safe_until: i64,
}

impl Ship {
    /// Moves it on to its last first phase. This is faster than dividing, since it is done at most steps.
    #[inline]
    fn catch_up(&mut self, age: i64) {
        let Track { period, displacement: [dx, dy], .. } = self.track;
        while self.since + period <= age {
            (self.since, self.corner) =
                (self.since + period, [self.corner[0] + dx, self.corner[1] + dy]);
        }
    }

    /// The corners of the rectangle from which a cell could reach it during the next step.
    #[inline]
    fn surroundings(&self, known: &KnownShips) -> [Place; 2] {
        let [[left, top], [right, bottom]] = known.kinds[self.kind].surroundings;
        let [x, y] = self.corner;
        [[x + left, y + top], [x + right, y + bottom]]
    }

    fn paint(&self, operation: SetOperation, age: i64, known: &KnownShips, slot: &mut Slot) {
        let [left, top] = self.corner;
        for [x, y] in &known.kinds[self.kind].phases[(age - self.since) as usize] {
            slot.edit(operation, [left + x, top + y], 1);
        }
    }
}

/// The suspended ships of one soup.
#[derive(Default)]
pub struct Suspended(Vec<Ship>);

impl Suspended {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The shape and the period of each.
    pub fn shapes(&self, known: &KnownShips) -> impl Iterator<Item = (ShapeId, u64)> {
        self.0.iter().map(|ship| (known.kinds[ship.kind].shape, ship.track.period as u64))
    }

    /// Takes these cells off the field, if they are a known ship. If they are `alone` in their tile, it
    /// first makes sure that they would not be put back at once.
    #[inline]
    pub fn try_add(
        &mut self,
        cells: &SmallCells,
        alone: bool,
        age: i64,
        known: &KnownShips,
        slot: &mut Slot,
    ) {
        let Some(&kind) = known.by_word.get(&cells.bits) else { return };
        let track = known.kinds[kind].track.shifted(cells.corner).after(-age);
        let ship = Ship { kind, corner: cells.corner, since: age, track, safe_until: age };
        // Suspended ships are not watched against each other, so they must never meet.
        let meets = |other: &Ship| track.encounter(&other.track, age..=i64::MAX).is_some();
        if (!alone || slot.is_clear(ship.surroundings(known), Some(cells.corner)))
            && !self.0.iter().any(meets)
        {
            ship.paint(SetOperation::Difference, age, known, slot);
            self.0.push(ship);
        }
    }

    /// Notes for how long each is out of reach of a pattern within these bounds.
    #[inline]
    pub fn note_bounds(&mut self, [first, last]: [Place; 2], age: i64, known: &KnownShips) {
        for ship in &mut self.0 {
            ship.catch_up(age);
            // A pattern spreads by at most a cell a generation. Only a ship that flies away is counted.
            let [near, far] = ship.surroundings(known);
            let gap = |axis: usize| match ship.track.displacement[axis] {
                ..0 => first[axis] - far[axis],
                0 => (first[axis] - far[axis]).max(near[axis] - last[axis]),
                _ => near[axis] - last[axis],
            };
            ship.safe_until = age + gap(0).max(gap(1));
        }
    }

    /// Puts back each ship that the next step might bring cells near.
    #[inline]
    pub fn restore_endangered(&mut self, age: i64, known: &KnownShips, slot: &mut Slot) {
        let mut index = 0;
        while let Some(ship) = self.0.get_mut(index) {
            ship.catch_up(age);
            if age < ship.safe_until || slot.is_clear(ship.surroundings(known), None) {
                index += 1;
                continue;
            }
            self.0.swap_remove(index).paint(SetOperation::Union, age, known, slot);
            // Its cells may endanger the others.
            self.0.iter_mut().for_each(|ship| ship.safe_until = age);
            index = 0;
        }
    }

    /// Whether none will ever come near this rectangle.
    pub fn have_left(&self, bounds: Option<[Place; 2]>, age: i64) -> bool {
        let nears = |ship: &Ship| {
            bounds.and_then(|it| ship.track.encounter(&Track::at_rest(it), age..=i64::MAX))
        };
        self.0.iter().all(|ship| nears(ship).is_none())
    }
}
