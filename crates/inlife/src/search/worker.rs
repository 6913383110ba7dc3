//! The census of a range of soups, on one thread.
//!
//! Nearly every soup runs on a [`Field`], with its ships [suspended](super::ships), and allocates
//! nothing. Any other starts again on the plane, as for the census of a pattern. The field gives up
//! well within the plane's limits, so which of the two ran a soup never shows in the result.

use super::catalogue::{Catalogue, irregular_code};
use super::counts::Counts;
use super::haul::{Haul, Tally};
use super::ships::{KnownShips, Suspended};
use super::soup::SoupMaker;
use crate::Result;
use crate::analysis::{Clusters, Ending, Limits, Settler, Survey};
use crate::geometry::SetOperation;
use crate::plane::{
    Activity, Field, MOST_SLOTS, Place, STEPS_BETWEEN_CHECKS, SmallCells, Tracer, reach,
};
use crate::run::Context;
use std::collections::BTreeMap;
use std::ops::Range;

/// The work that a soup may take.
const LIMITS: Limits =
    Limits { generations: 1 << 16, cells: 1 << 17, watching: 1 << 24, period: 0 };

/// The most live cells in a slot, how many checks pass between counts of them, and the most suspended ships.
const MOST_CELLS: u64 = LIMITS.cells / 4;
const CHECKS_BETWEEN_COUNTS: usize = 8;
const MOST_SHIPS: usize = 512;

/// A slot is compared with so many earlier checks.
const CHECKS_COMPARED: usize = 32;

/// Ships that fly close together never have a tile each. So a soup is searched for ships cluster by
/// cluster when it first reaches this far from its centre, and each time it has gone as far again.
const SWEEP_DISTANCE: i64 = 160;

/// The objects beside irregular growth are those that repeat within this many generations.
const LEFTOVER_WATCH: u64 = 32;

/// The cache of shapes is dropped when it takes this many bytes.
const MOST_CACHE_BYTES: usize = 16 << 20;

/// Soups are moved by this much, so that the usual one lies within a tile.
const OFFSET: Place = [-4, -4];

/// The soup in a slot.
#[derive(Default)]
struct Running {
    /// `None` if the slot is free.
    number: Option<u64>,
    age: i64,
    ships: Suspended,
    /// The hashes of the last checks.
    hashes: [u64; CHECKS_COMPARED],
    next_sweep: i64,
}

/// What a check finds.
enum State {
    Active,
    /// All but its ships repeats within so many generations.
    Periodic(i64),
    ForThePlane,
}

pub struct Worker {
    maker: SoupMaker,
    field: Field,
    running: [Running; MOST_SLOTS],
    activity: [Activity; MOST_SLOTS],
    known: KnownShips,
    tracer: Tracer,
    clusters: Clusters,
    catalogue: Catalogue,
    counts: Counts,
}

impl Worker {
    pub fn new(haul: &Haul, context: &Context) -> Result<Self> {
        let (running, activity, known, clusters, counts) = Default::default();
        let maker = SoupMaker::new(&haul.root, haul.symmetry);
        let catalogue = Catalogue::new(haul.rule);
        let field = Field::new(MOST_SLOTS, &haul.rule, context.backend)?;
        let tracer = Tracer::new(&haul.rule, context.backend)?;
        Ok(Self { maker, field, running, activity, known, tracer, clusters, catalogue, counts })
    }

    /// The objects that these soups leave. After an error the worker must not be used again.
    pub fn search(
        &mut self,
        mut soups: Range<u64>,
        context: &Context,
    ) -> Result<BTreeMap<String, Tally>> {
        if self.catalogue.shapes.bytes() > MOST_CACHE_BYTES {
            self.catalogue = Catalogue::new(self.catalogue.shapes.rule);
            (self.known, self.counts) = Default::default();
        }
        for round in 0_u64.. {
            for slot in 0..MOST_SLOTS {
                if self.running[slot].number.is_none()
                    && let Some(number) = soups.next()
                {
                    self.start(slot, number);
                }
            }
            if self.running.iter().all(|soup| soup.number.is_none()) {
                break;
            } else if round % 32 == 0 {
                context.poll()?;
            }
            (0..STEPS_BETWEEN_CHECKS).for_each(|_| self.step());
            self.field.inspect(&mut self.activity);
            for slot in 0..MOST_SLOTS {
                let Some(number) = self.running[slot].number else { continue };
                match self.check(slot)? {
                    State::Active => continue,
                    State::Periodic(most) if self.count_slot(slot, number, most, context)? => {}
                    _ => self.search_on_plane(number, context)?,
                }
                self.field.slot(slot).clear();
                self.running[slot].ships.clear();
                self.running[slot].number = None;
            }
        }
        Ok(self.counts.take(&self.catalogue))
    }

    #[inline(never)]
    fn start(&mut self, slot: usize, number: u64) {
        let (soup, mut slot) = (&mut self.running[slot], self.field.slot(slot));
        (soup.number, soup.age, soup.hashes, soup.next_sweep) =
            (Some(number), 0, [0; _], SWEEP_DISTANCE);
        for &([x, y], cells) in self.maker.make(number).iter().filter(|piece| piece.1 != 0) {
            let skipped = cells.trailing_zeros();
            slot.edit(
                SetOperation::Union,
                [x + i64::from(skipped) + OFFSET[0], y + OFFSET[1]],
                cells >> skipped,
            );
        }
    }

    #[inline(never)]
    fn step(&mut self) {
        for (slot, soup) in self.running.iter_mut().enumerate() {
            soup.ships.restore_endangered(soup.age, &self.known, &mut self.field.slot(slot));
            soup.age += self.field.step_length();
        }
        self.field.step();
    }

    /// Sees whether a soup has ended and, if not, suspends what ships it can.
    #[inline(never)]
    fn check(&mut self, index: usize) -> Result<State> {
        let step = self.field.step_length();
        let (soup, activity, mut slot) =
            (&mut self.running[index], &self.activity[index], self.field.slot(index));
        let (bounds, interval) = (slot.bounds(), step * STEPS_BETWEEN_CHECKS);
        let (reach, check) = (reach(bounds), (soup.age as u32 / interval as u32) as usize);
        let is_crowded = check % CHECKS_BETWEEN_COUNTS == 0 && slot.has_more_cells_than(MOST_CELLS);
        if reach > slot.room()
            || is_crowded
            || soup.age as u64 > LIMITS.generations
            || soup.ships.count() > MOST_SHIPS
        {
            return Ok(State::ForThePlane);
        }
        let repeats = !activity.is_awake || soup.hashes.contains(&activity.hash);
        if repeats && soup.ships.have_left(bounds, soup.age) {
            let longest =
                if activity.is_awake { interval * CHECKS_COMPARED as i64 } else { 2 * step };
            return Ok(State::Periodic(longest));
        }
        soup.hashes[check % CHECKS_COMPARED] = activity.hash;
        soup.ships.note_bounds(bounds.unwrap_or_default(), soup.age, &self.known);
        activity
            .lone
            .iter()
            .for_each(|cells| soup.ships.try_add(cells, true, soup.age, &self.known, &mut slot));
        if reach > soup.next_sweep {
            soup.next_sweep = reach + SWEEP_DISTANCE;
            self.sweep(index)?;
        }
        Ok(State::Active)
    }

    /// Suspends every cluster that is a known ship. The next step puts back those that have no room.
    fn sweep(&mut self, index: usize) -> Result<()> {
        self.tracer.copy(&self.field.slot(index));
        self.find_clusters()?;
        let soup = &mut self.running[index];
        for cells in self.clusters.finish().filter_map(SmallCells::of) {
            soup.ships.try_add(&cells, false, soup.age, &self.known, &mut self.field.slot(index));
        }
        Ok(())
    }

    fn find_clusters(&mut self) -> Result<()> {
        self.clusters.clear();
        self.tracer
            .for_each_word(|place, envelope, first| self.clusters.add_word(place, envelope, first))
    }

    /// Counts the objects in a slot, if they repeat within `most` generations and its ships have left.
    #[inline(never)]
    fn count_slot(
        &mut self,
        index: usize,
        number: u64,
        most: i64,
        context: &Context,
    ) -> Result<bool> {
        let (soup, slot) = (&self.running[index], self.field.slot(index));
        self.tracer.copy(&slot);
        let period = self.tracer.trace(most as u64);
        let Some(period) = period.filter(|_| soup.ships.have_left(self.tracer.bounds(), soup.age))
        else {
            return Ok(false);
        };
        self.find_clusters()?;
        for cluster in self.clusters.finish() {
            let (shape, _) = self.catalogue.shapes.find(cluster)?;
            self.catalogue.names(shape, period, context)?;
            self.counts.note_shape(shape, number);
        }
        for (shape, period) in self.running[index].ships.shapes(&self.known) {
            self.catalogue.names(shape, period, context)?;
            self.counts.note_shape(shape, number);
        }
        Ok(true)
    }

    fn search_on_plane(&mut self, number: u64, context: &Context) -> Result<()> {
        let (catalogue, mut soup) = (&mut self.catalogue, self.maker.plane(number)?);
        soup.set_rule(catalogue.shapes.rule);
        let mut settler = Settler::new(soup, LIMITS);
        let mut count = |name: &str| self.counts.note_name(name, number);
        match settler.finish(&mut catalogue.shapes, context)? {
            Ending::Ash(survey) => {
                catalogue.name_objects(&survey, context, &mut count)?;
                let mut ships = survey.objects().filter(|object| object.track.moves());
                let (step, shapes) = (self.field.step_length(), &mut catalogue.shapes);
                ships
                    .try_for_each(|it| self.known.learn(it.shape, &it.track, step, shapes, context))
            }
            Ending::Growth(law) => catalogue.name_growth(&settler.plane, &law, context, &mut count),
            Ending::Unknown => {
                count(irregular_code(settler.slope()));
                if settler.has_exploded {
                    return Ok(());
                }
                let survey = Survey::of(
                    &settler.plane,
                    LEFTOVER_WATCH,
                    LEFTOVER_WATCH,
                    &mut catalogue.shapes,
                    context,
                )?;
                catalogue.name_objects(&survey, context, &mut count)
            }
        }
    }
}
