//! Ships that have been taken off the field, so that flying away costs nothing.
//!
//! A ship is *suspended* while no other cell can reach it. That is checked before every step, and if
//! it fails the ship is put back where it has got to. So suspending never changes a result.

use super::catalogue::Catalogue;
use crate::Result;
use crate::analysis::{REACH, ShapeId, Track};
use crate::geometry::SetOperation;
use crate::plane::{Field, LoneCells, Place};
use crate::run::Context;
use foldhash::HashMap;

/// The longest period, and the longest side of the track, of a ship that is suspended.
const LONGEST_PERIOD: i64 = 32;
const LONGEST_SIDE: i64 = 16;

/// A ship is suspended only if it has this much more room than it needs, so that it seldom comes back.
const SPARE_ROOM: i64 = 2;

/// One phase and orientation of a ship, with its corner at (0, 0).
struct ShipKind {
    shape: ShapeId,
    track: Track,
    /// The cells of each phase from this one on.
    phases: Vec<Vec<Place>>,
}

struct Suspended {
    kind: usize,
    /// Its corner when it was suspended, and the age of the soup then.
    corner: Place,
    since: i64,
    /// With time counted from the start of the soup.
    track: Track,
    /// Until this age nothing on the field can reach it.
    safe_until: i64,
}

#[derive(Default)]
pub struct Ships {
    kinds: Vec<ShipKind>,
    /// The kinds, by their cells as a word.
    by_word: HashMap<u64, usize>,
    suspended: Vec<Suspended>,
}

impl Ships {
    /// Adds every phase and orientation of a ship, if it is small enough.
    pub fn learn(
        &mut self,
        shape: ShapeId,
        track: &Track,
        catalogue: &mut Catalogue,
        context: &Context,
    ) -> Result<()> {
        let [first, last] = track.corners;
        let is_small = track.period <= LONGEST_PERIOD
            && (0..2).all(|axis| last[axis] - first[axis] < LONGEST_SIDE);
        if !is_small
            || catalogue.shapes.word(shape).is_some_and(|word| self.by_word.contains_key(&word))
        {
            return Ok(());
        }
        let (mut ship, mut phases) = (catalogue.shapes.plane(shape)?, Vec::new());
        for _ in 0..2 * track.period {
            phases.push(Vec::from_iter(ship.wrapped_cells()?.map(|(x, y)| [x as i32, y as i32])));
            ship.run(1_u8.into(), context)?;
        }
        for symmetry in catalogue.shapes.rule.symmetries() {
            let images = |cells: &Vec<[i32; 2]>| {
                Vec::from_iter(cells.iter().map(|&it| symmetry.apply(it).map(i64::from)))
            };
            for phases in phases.windows(track.period as usize).take(track.period as usize) {
                let (shape, [left, top]) =
                    catalogue.shapes.find_cells(images(&phases[0]).into_iter())?;
                let Some(word) =
                    catalogue.shapes.word(shape).filter(|it| !self.by_word.contains_key(it))
                else {
                    continue;
                };
                let track = catalogue
                    .shapes
                    .track(shape, track.period as u64, context)?
                    .expect("it is the same ship");
                let from_corner = |cells| {
                    Vec::from_iter(images(cells).into_iter().map(|[x, y]| [x - left, y - top]))
                };
                self.by_word.insert(word, self.kinds.len());
                self.kinds.push(ShipKind {
                    shape,
                    track,
                    phases: phases.iter().map(from_corner).collect(),
                });
            }
        }
        Ok(())
    }

    /// Makes ready for the next soup.
    pub fn clear(&mut self) {
        self.suspended.clear();
    }

    /// The shape and the period of each suspended ship.
    pub fn suspended(&self) -> impl ExactSizeIterator<Item = (ShapeId, u64)> {
        self.suspended.iter().map(|ship| (self.kinds[ship.kind].shape, ship.track.period as u64))
    }

    /// Takes these cells off the field, if they are a known ship that has room.
    pub fn try_suspend(&mut self, cells: &LoneCells, age: i64, field: &mut Field) {
        let Some(&kind) = self.by_word.get(&cells.bits) else { return };
        let track = self.kinds[kind].track.shifted(cells.corner).after(-age);
        let ship = Suspended { kind, corner: cells.corner, since: age, track, safe_until: age };
        // Suspended ships are not watched against each other, so they must never meet.
        let meets = |other: &Suspended| track.encounter(&other.track, age..=i64::MAX).is_some();
        if field.is_clear_but_for(cells.corner, ship.room(age, field, SPARE_ROOM))
            && !self.suspended.iter().any(meets)
        {
            self.paint(&ship, SetOperation::Difference, age, field);
            self.suspended.push(ship);
        }
    }

    /// Notes which ships are too far from a pattern within `bounds` for it to reach them in so many `generations`.
    pub fn note_bounds(&mut self, [first, last]: [Place; 2], age: i64, generations: i64) {
        let reach =
            Track::at_rest([first.map(|at| at - generations), last.map(|at| at + generations)]);
        for ship in &mut self.suspended {
            if ship.track.encounter(&reach, age..=age + generations).is_none() {
                ship.safe_until = age + generations;
            }
        }
    }

    /// Puts back each ship that the field's next step might bring cells near.
    #[inline]
    pub fn restore_endangered(&mut self, age: i64, field: &mut Field) {
        let mut index = 0;
        while let Some(ship) = self.suspended.get(index) {
            if age < ship.safe_until || field.is_clear(ship.room(age, field, 0)) {
                index += 1;
                continue;
            }
            let ship = self.suspended.swap_remove(index);
            self.paint(&ship, SetOperation::Union, age, field);
            // Its cells may endanger the others.
            self.suspended.iter_mut().for_each(|ship| ship.safe_until = age);
            index = 0;
        }
    }

    /// Whether no ship will ever come near this rectangle.
    pub fn have_left(&self, bounds: Option<[Place; 2]>, age: i64) -> bool {
        let nears = |ship: &Suspended| {
            bounds.and_then(|it| ship.track.encounter(&Track::at_rest(it), age..=i64::MAX))
        };
        self.suspended.iter().all(|ship| nears(ship).is_none())
    }

    fn paint(&self, ship: &Suspended, operation: SetOperation, age: i64, field: &mut Field) {
        let (Track { period, displacement, .. }, time) = (ship.track, age - ship.since);
        let [left, top] = [0, 1].map(|axis| ship.corner[axis] + time / period * displacement[axis]);
        for [x, y] in &self.kinds[ship.kind].phases[(time % period) as usize] {
            field.edit(operation, [left + x, top + y], 1);
        }
    }
}

impl Suspended {
    /// The corners of the rectangle from which a cell could reach the ship during the next step.
    #[inline]
    fn room(&self, age: i64, field: &Field, spare: i64) -> [Place; 2] {
        let last_time = field.step_length() - 1;
        let [first, last] = self.track.after(age).with(&self.track.after(age + last_time)).corners;
        let margin = last_time + REACH + spare;
        [first.map(|at| at - margin), last.map(|at| at + margin)]
    }
}
