//! The census of one soup after another, on one thread.
//!
//! Nearly every soup runs on a [`Field`], with its ships [suspended](super::ships), and allocates
//! nothing. Any other starts again on the plane, as for the census of a pattern. The field gives up
//! well within the plane's limits, so which of the two ran a soup never shows in the result.

use super::catalogue::{Catalogue, irregular_code};
use super::haul::{Haul, Tally};
use super::ships::Ships;
use super::soup::SoupMaker;
use crate::Result;
use crate::analysis::{Clusters, Ending, Limits, Settler, ShapeId, Survey};
use crate::geometry::SetOperation;
use crate::plane::{Field, LoneCells, Place, STEPS_BETWEEN_CHECKS};
use crate::run::Context;
use std::collections::BTreeMap;

/// The work that a soup may take. The longest-lived that are known need under half of these generations.
const LIMITS: Limits = Limits { generations: 1 << 16, cells: 1 << 17, watching: 1 << 23 };

/// The most live cells on the field, and the most suspended ships.
const MOST_CELLS: u64 = LIMITS.cells / 4;
const MOST_SHIPS: usize = 512;

/// The field is compared with so many earlier checks.
const CHECKS_COMPARED: usize = 32;

/// The objects beside irregular growth are those that repeat within this many generations.
const LEFTOVER_WATCH: u64 = 32;

/// The cache of shapes is dropped when it takes this many bytes.
const MOST_CACHE_BYTES: usize = 16 << 20;

/// Soups are moved by this much, so that the usual one lies within a tile.
const OFFSET: Place = [-4, -4];

pub struct Worker {
    maker: SoupMaker,
    field: Field,
    ships: Ships,
    catalogue: Catalogue,
    clusters: Clusters,
    lone: Vec<LoneCells>,
    /// The shapes that the present soup has left, each with a bound on its period.
    left: Vec<(ShapeId, u64)>,
    /// What has been found since the last [`Worker::take_found`], by shape and by name.
    by_shape: Vec<Tally>,
    shapes_found: Vec<ShapeId>,
    by_name: BTreeMap<String, Tally>,
}

impl Worker {
    pub fn new(haul: &Haul, context: &Context) -> Result<Self> {
        let (ships, clusters, lone, left, by_shape, shapes_found, by_name) = Default::default();
        let (maker, field) =
            (SoupMaker::new(&haul.root, haul.symmetry), Field::new(&haul.rule, context.backend)?);
        let catalogue = Catalogue::new(haul.rule);
        Ok(Self {
            maker,
            field,
            ships,
            catalogue,
            clusters,
            lone,
            left,
            by_shape,
            shapes_found,
            by_name,
        })
    }

    /// Counts the objects of a soup or, after an error, none of them. Numbers must rise.
    pub fn search(&mut self, number: u64, context: &Context) -> Result<()> {
        match self.run_on_field(number, context)? {
            Some(period) => self.count_field(number, period, context),
            None => self.search_on_plane(number, context),
        }
    }

    /// What has been found since the last call.
    pub fn take_found(&mut self) -> BTreeMap<String, Tally> {
        for shape in self.shapes_found.drain(..) {
            let tally = &mut self.by_shape[shape];
            self.catalogue
                .known_names(shape)
                .iter()
                .for_each(|name| Tally::of(&mut self.by_name, name).add(tally));
            tally.clear();
        }
        if self.catalogue.shapes.bytes() > MOST_CACHE_BYTES {
            self.catalogue = Catalogue::new(self.catalogue.shapes.rule);
            (self.ships, self.by_shape) = Default::default();
        }
        std::mem::take(&mut self.by_name)
    }

    /// Runs a soup until all but its suspended ships is periodic, and traces one period. Gives that
    /// period, unless the soup is one for the plane.
    fn run_on_field(&mut self, number: u64, context: &Context) -> Result<Option<u64>> {
        let Self { field, ships, .. } = self;
        field.clear();
        ships.clear();
        for &([x, y], cells) in self.maker.make(number).iter().filter(|piece| piece.1 != 0) {
            let skipped = cells.trailing_zeros();
            field.edit(
                SetOperation::Union,
                [x + i64::from(skipped) + OFFSET[0], y + OFFSET[1]],
                cells >> skipped,
            );
        }
        let (length, mut hashes, mut age) = (field.step_length(), [0; CHECKS_COMPARED], 0);
        let interval = length * STEPS_BETWEEN_CHECKS as i64;
        let most = loop {
            ships.restore_endangered(age, field);
            field.step();
            age += length;
            if field.is_asleep() && ships.have_left(field.bounds(), age) {
                break 2 * length;
            } else if age % interval != 0 {
                continue;
            }
            let (bounds, check) = (field.bounds().unwrap_or_default(), (age / interval) as usize);
            let area: i64 = (0..2).map(|axis| bounds[1][axis] - bounds[0][axis]).product();
            let is_crowded = area as u64 > MOST_CELLS && field.has_more_cells_than(MOST_CELLS);
            if !field.has_room(bounds)
                || is_crowded
                || age as u64 > LIMITS.generations
                || ships.suspended().len() > MOST_SHIPS
            {
                return Ok(None);
            } else if check % 256 == 0 {
                context.poll()?;
            }
            let hash = field.inspect(&mut self.lone);
            if hashes.contains(&hash) && ships.have_left(Some(bounds), age) {
                break interval * CHECKS_COMPARED as i64;
            }
            hashes[check % CHECKS_COMPARED] = hash;
            ships.note_bounds(bounds, age, interval);
            self.lone.iter().for_each(|cells| ships.try_suspend(cells, age, field));
        };
        let period = field.trace(most as u64);
        let bounds = field.envelope_bounds();
        Ok(period
            .filter(|_| bounds.is_none_or(|it| field.has_room(it)) && ships.have_left(bounds, age)))
    }

    fn count_field(&mut self, number: u64, period: u64, context: &Context) -> Result<()> {
        let Self { clusters, catalogue, left, .. } = self;
        clusters.clear();
        self.field.for_each_in_envelope(|place, envelope, first| {
            clusters.add_word(place, envelope, first)
        })?;
        left.clear();
        left.extend(self.ships.suspended());
        for cluster in clusters.finish() {
            left.push((catalogue.shapes.find(cluster)?.0, period));
        }
        // Naming can fail, so it comes before any counting.
        left.iter()
            .try_for_each(|&(shape, period)| catalogue.names(shape, period, context).map(drop))?;
        for &(shape, _) in &self.left {
            if shape >= self.by_shape.len() {
                self.by_shape.resize_with(shape + 1, Tally::default);
            }
            if self.by_shape[shape].count == 0 {
                self.shapes_found.push(shape);
            }
            self.by_shape[shape].note(number);
        }
        Ok(())
    }

    fn search_on_plane(&mut self, number: u64, context: &Context) -> Result<()> {
        let (catalogue, mut names) = (&mut self.catalogue, Vec::new());
        let mut soup = self.maker.plane(number)?;
        soup.set_rule(catalogue.shapes.rule);
        let (mut settler, mut count) =
            (Settler::new(soup, LIMITS), |name: &str| names.push(name.to_owned()));
        match settler.finish(&mut catalogue.shapes, context)? {
            Ending::Ash(survey) => {
                catalogue.name_objects(&survey, context, &mut count)?;
                for ship in survey.objects().filter(|object| object.track.moves()) {
                    self.ships.learn(ship.shape, &ship.track, catalogue, context)?;
                }
            }
            Ending::Growth(law) => {
                catalogue.name_growth(&settler.plane, &law, context, &mut count)?
            }
            Ending::Unknown => {
                count(irregular_code(settler.slope()));
                if !settler.has_exploded() {
                    let survey =
                        Survey::of(&settler.plane, LEFTOVER_WATCH, &mut catalogue.shapes, context)?;
                    catalogue.name_objects(&survey, context, &mut count)?;
                }
            }
        }
        names.iter().for_each(|name| Tally::of(&mut self.by_name, name).note(number));
        Ok(())
    }
}
