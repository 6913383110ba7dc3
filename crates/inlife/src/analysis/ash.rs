//! A pattern as separate periodic objects, and whether any two of them can still meet.
//!
//! If each [cluster](super::shapes) of the envelope of n generations repeats alone within n, then those
//! that stay put never touch. Ships are settled too if their [tracks](super::track) meet no other.

use super::first_where;
use super::shapes::{Clusters, ShapeId, Shapes, is_alive};
use super::track::Track;
use crate::Result;
use crate::geometry::Point;
use crate::pattern::Pattern;
use crate::plane::{Place, Plane, PlaneBuilder};
use crate::run::{Context, Reservation};
use foldhash::HashMap;
use std::collections::BTreeSet;
use std::collections::hash_map::Entry;
use std::ops::RangeInclusive;

/// A cluster that is periodic alone.
pub struct Object {
    pub shape: ShapeId,
    /// The corner of its bounding box at time 0.
    place: Place,
    pub track: Track,
}

/// Objects with one velocity, and a track that holds them all.
struct Fleet {
    track: Track,
    objects: Vec<Object>,
}

/// The clusters of a pattern. Time 0 is `lead` generations on, and places count from `corner`.
pub struct Survey {
    corner: Point,
    fleets: Vec<Fleet>,
    /// The clusters that did not repeat.
    pub active: Vec<(ShapeId, Place)>,
    /// For how many generations they were watched before time 0, and after it.
    lead: u64,
    generations: u64,
    _memory: Reservation,
}

impl Survey {
    /// Watches for `generations`, after a `lead`. Without one, a spark that a ship has just left behind
    /// may seem to be a cluster of its own.
    pub fn of(
        plane: &Plane,
        lead: u64,
        generations: u64,
        shapes: &mut Shapes,
        context: &Context,
    ) -> Result<Self> {
        let mut clusters = Clusters::default();
        let corner =
            plane.watch_envelope(lead + generations, lead, context, &mut |at, all, first| {
                clusters.add_word(at, all, first)
            })?;
        let clusters = clusters.finish();
        let _memory = Reservation::new(clusters.len() * 2 * size_of::<Object>())?;
        let mut survey =
            Self { corner, fleets: Vec::new(), active: Vec::new(), lead, generations, _memory };
        for cluster in clusters.filter(|cluster| is_alive(cluster)) {
            let (shape, place) = shapes.find(cluster)?;
            match shapes.track(shape, generations, context)? {
                Some(track) => survey.add(Object { shape, place, track: track.shifted(place) }),
                None => survey.active.push((shape, place)),
            }
        }
        Ok(survey)
    }

    fn add(&mut self, object: Object) {
        match self.fleets.iter_mut().find(|fleet| fleet.track.has_velocity_of(&object.track)) {
            Some(fleet) => {
                fleet.track = fleet.track.with(&object.track);
                fleet.objects.push(object);
            }
            None => self.fleets.push(Fleet { track: object.track, objects: vec![object] }),
        }
    }

    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.fleets.iter().flat_map(|fleet| &fleet.objects)
    }

    /// The number of different velocities, of which standing still is one.
    pub fn velocities(&self) -> usize {
        self.fleets.len()
    }

    /// Whether every cluster is periodic, and those of one velocity never touch each other.
    pub fn is_all_objects(&self) -> bool {
        // Ships were seen apart in every pair of phases only if they were watched for a common period.
        let was_watched = |fleet: &Fleet| {
            let periods =
                BTreeSet::from_iter(fleet.objects.iter().map(|it| it.track.period as u64));
            (1..=self.generations).any(|time| periods.iter().all(|period| time % period == 0))
        };
        self.active.is_empty() && self.fleets.iter().filter(|it| it.track.moves()).all(was_watched)
    }

    /// Calls `visit` with each stretch of these `times` in which two objects may be near each other.
    fn for_each_encounter(
        &self,
        times: RangeInclusive<i64>,
        context: &Context,
        mut visit: impl FnMut(RangeInclusive<i64>),
    ) -> Result<()> {
        for (index, fleet) in self.fleets.iter().enumerate() {
            for other in &self.fleets[..index] {
                let (few, many) = if fleet.objects.len() < other.objects.len() {
                    (fleet, other)
                } else {
                    (other, fleet)
                };
                for object in &few.objects {
                    let Some(times) = object.track.encounter(&many.track, times.clone()) else {
                        continue;
                    };
                    context.poll()?;
                    many.objects
                        .iter()
                        .filter_map(|it| object.track.encounter(&it.track, times.clone()))
                        .for_each(&mut visit);
                }
            }
        }
        Ok(())
    }

    /// In how many generations the first encounter after time 0 will be over, if there is one.
    pub fn next_encounter(&self, context: &Context) -> Result<Option<u64>> {
        let mut first: Option<u64> = None;
        self.for_each_encounter(0..=i64::MAX / 2, context, |times| {
            first = Some(first.unwrap_or(u64::MAX).min(*times.end() as u64 + 1 + self.lead));
        })?;
        Ok(first)
    }

    /// The cells of the clusters that did not repeat, where they lie.
    pub fn active_cells(&self, shapes: &Shapes) -> Result<Plane> {
        let mut cells = PlaneBuilder::default();
        for &(shape, [left, top]) in &self.active {
            shapes
                .plane(shape)?
                .wrapped_cells()?
                .try_for_each(|(x, y)| cells.add_word(left + x, top + y, 1))?;
        }
        cells.finish(self.corner.clone())
    }

    /// The objects at some time, each as it would be alone.
    fn objects_at(&self, time: i64, shapes: &Shapes, context: &Context) -> Result<Plane> {
        let (mut cells, mut phases) = (PlaneBuilder::default(), HashMap::<_, Plane>::default());
        for &Object { shape, place, track } in self.objects() {
            let phase = match phases.entry(shape) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let mut plane = shapes.plane(shape)?;
                    plane.run((time.rem_euclid(track.period) as u64).into(), context)?;
                    plane.drop_caches(0)?;
                    new.insert(plane)
                }
            };
            let [left, top] = [0, 1]
                .map(|axis| place[axis] + time.div_euclid(track.period) * track.displacement[axis]);
            phase.wrapped_cells()?.try_for_each(|(x, y)| cells.add_word(left + x, top + y, 1))?;
        }
        cells.finish(self.corner.clone())
    }

    /// The generations that `start` takes to become these objects for good. It was surveyed at `age`.
    pub fn delay(
        &self,
        mut start: Pattern,
        age: u64,
        shapes: &Shapes,
        context: &Context,
    ) -> Result<u64> {
        let age = age + self.lead;
        let is_objects = |pattern: &Pattern, at: u64| {
            let objects = self.objects_at(at as i64 - age as i64, shapes, context)?;
            Ok(pattern.as_plane().is_some_and(|plane| *plane == objects))
        };
        let mut delay = 0;
        'search: loop {
            let found;
            (start, found) =
                first_where(start, age - delay, context, |it, at| is_objects(it, delay + at))?;
            delay += found;
            // A ship may yet disturb what it passes, though both recover. Bisection can miss that.
            let (mut encounters, mut now) = (Vec::new(), delay);
            self.for_each_encounter(delay as i64 - age as i64..=-1, context, |times| {
                encounters.push(times)
            })?;
            encounters.sort_unstable_by_key(|times| *times.start());
            for time in encounters.into_iter().flatten() {
                let after = (time + age as i64 + 1) as u64;
                if after > now {
                    start.run(after - std::mem::replace(&mut now, after), context)?;
                    if !is_objects(&start, now)? {
                        delay = now;
                        continue 'search;
                    }
                }
            }
            return Ok(delay);
        }
    }
}
