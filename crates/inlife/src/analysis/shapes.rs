//! Clusters of cells, and a cache of what each shape of cluster does alone.
//!
//! A *cluster* is a part of an envelope that is out of [reach](REACH) of the rest. For as long as the
//! envelope was watched, it evolves as if nothing else were there.

use super::track::{REACH, Track};
use crate::Result;
use crate::geometry::{Point, set_bits};
use crate::pattern::groups::{Run, RunGroups};
use crate::plane::{Place, Plane, PlaneBuilder, SmallCells};
use crate::rule::Rule;
use crate::run::{Context, Engine, Reservation};
use foldhash::HashMap;
use std::sync::Arc;

/// About what a shape takes beside its words, with its names and the spare capacity of the tables.
const SHAPE_BYTES: usize = 448;

/// A run of an envelope. Its value is the cells that are alive at time 0, from bit 0 on.
pub type EnvelopeRun = Run<u64>;

/// An envelope, as it is being sorted into clusters.
pub type Clusters = RunGroups<u64, REACH>;

impl Clusters {
    /// Adds the next 64 cells of the envelope in reading order, and those that are alive at time 0.
    #[inline]
    pub fn add_word(&mut self, [x, y]: Place, envelope: u64, alive: u64) -> Result<()> {
        // Filling the gaps of one cell joins nothing new, and leaves fewer runs.
        let filled = envelope | envelope << 1 & envelope >> 1;
        for (first, last) in
            set_bits(filled & !(filled << 1)).zip(set_bits(filled & !(filled >> 1)))
        {
            let value = alive << (63 - last) >> (63 - last + first);
            self.add(Run { x: x + first as i64, y, length: (last - first + 1) as i64, value })?;
        }
        Ok(())
    }
}

/// Whether a cluster has a live cell at time 0. One that has none died out before then.
pub fn is_alive(cluster: &[EnvelopeRun]) -> bool {
    cluster.iter().any(|run| run.value != 0)
}

impl SmallCells {
    /// The live cells of a cluster, if they fit.
    #[inline]
    pub fn of(cluster: &[EnvelopeRun]) -> Option<Self> {
        let [corner, last] = live_corners(cluster);
        let bits =
            || pieces(cluster, corner).fold(0, |word, (x, y, cells)| word | cells << (8 * y + x));
        (last[0] - corner[0] < 8 && last[1] - corner[1] < 8).then(|| Self { corner, bits: bits() })
    }
}

/// The first and the last corner of the bounding box of a cluster's live cells. It must have some.
#[inline]
fn live_corners(cluster: &[EnvelopeRun]) -> [Place; 2] {
    let ([mut left, mut top], [mut right, mut bottom]) = ([i64::MAX; 2], [i64::MIN; 2]);
    for run in cluster.iter().filter(|run| run.value != 0) {
        (left, top) = (left.min(run.x + i64::from(run.value.trailing_zeros())), top.min(run.y));
        (right, bottom) = (right.max(run.x + i64::from(run.value.ilog2())), run.y);
    }
    [[left, top], [right, bottom]]
}

/// The live cells of each run of a cluster, after the x and y of the first from that corner.
#[inline]
fn pieces(cluster: &[EnvelopeRun], [left, top]: Place) -> impl Iterator<Item = (u64, u64, u64)> {
    cluster.iter().filter(|run| run.value != 0).map(move |run| {
        let skipped = run.value.trailing_zeros();
        ((run.x + i64::from(skipped) - left) as u64, (run.y - top) as u64, run.value >> skipped)
    })
}

pub type ShapeId = usize;

struct Shape {
    /// If it fits in 8×8, one word whose bit `8y + x` is the cell `(x, y)`. Otherwise two words for
    /// each 64 cells in a row: their y in the high half and x in the low half, and then the cells.
    words: Arc<[u64]>,
    /// With its corner at (0, 0), if it is known to be periodic.
    track: Option<Track>,
    /// It has no period of up to this many generations, unless it has a track.
    searched: u64,
}

/// Each different shape that has been met, under one rule.
pub struct Shapes {
    pub rule: Rule,
    shapes: Vec<Shape>,
    ids: HashMap<Arc<[u64]>, ShapeId>,
    words: Vec<u64>,
    memory: Reservation,
}

impl Shapes {
    pub fn new(rule: Rule) -> Self {
        let (shapes, ids, words, memory) = Default::default();
        Self { rule, shapes, ids, words, memory }
    }

    pub fn bytes(&self) -> usize {
        self.memory.bytes()
    }

    /// The shape of the live cells of a cluster, and the corner of their bounding box.
    #[inline]
    pub fn find(&mut self, cluster: &[EnvelopeRun]) -> Result<(ShapeId, Place)> {
        let small = SmallCells::of(cluster);
        let corner = small.as_ref().map_or_else(|| live_corners(cluster)[0], |small| small.corner);
        self.words.clear();
        if let Some(small) = small {
            self.words.push(small.bits);
        } else {
            for (x, y, cells) in pieces(cluster, corner) {
                let (place, cells) = (y << 32 | (x / 64 * 64), u128::from(cells) << (x % 64));
                for (place, cells) in [(place, cells as u64), (place + 64, (cells >> 64) as u64)] {
                    match &mut self.words[..] {
                        _ if cells == 0 => {}
                        [.., last_place, last] if *last_place == place => *last |= cells,
                        _ => self.words.extend([place, cells]),
                    }
                }
            }
        }
        let id = match self.ids.get(&self.words[..]) {
            Some(&id) => id,
            None => self.add()?,
        };
        Ok((id, corner))
    }

    /// The same, for some cells in any order.
    pub fn find_cells(&mut self, cells: impl Iterator<Item = Place>) -> Result<(ShapeId, Place)> {
        let mut runs = Vec::from_iter(cells.map(|[x, y]| Run { x, y, length: 1, value: 1 }));
        runs.sort_unstable_by_key(|run| (run.y, run.x));
        self.find(&runs)
    }

    #[cold]
    fn add(&mut self) -> Result<ShapeId> {
        self.memory.grow_to(self.bytes() + SHAPE_BYTES + 2 * size_of_val(&self.words[..]))?;
        let words: Arc<[u64]> = self.words[..].into();
        self.ids.insert(words.clone(), self.shapes.len());
        self.shapes.push(Shape { words, track: None, searched: 0 });
        Ok(self.shapes.len() - 1)
    }

    /// The shape's word, if it fits in 8×8.
    pub fn word(&self, id: ShapeId) -> Option<u64> {
        <[u64; 1]>::try_from(&*self.shapes[id].words).ok().map(|[word]| word)
    }

    /// The shape alone on the plane, with its corner at (0, 0).
    pub fn plane(&self, id: ShapeId) -> Result<Plane> {
        let mut cells = PlaneBuilder::default();
        for (y, row) in (0..).zip(self.word(id).unwrap_or(0).to_le_bytes()) {
            cells.add_word(0, y, row.into())?;
        }
        for &[place, word] in self.shapes[id].words.as_chunks().0 {
            cells.add_word((place as u32).into(), (place >> 32) as i64, word)?;
        }
        let mut plane = cells.finish(Point::default())?;
        plane.set_rule(self.rule);
        Ok(plane)
    }

    /// The shape's track, if it is periodic alone. It is found if the period is at most `longest`.
    pub fn track(&mut self, id: ShapeId, longest: u64, context: &Context) -> Result<Option<Track>> {
        let Shape { track, searched, .. } = self.shapes[id];
        if track.is_none() && searched < longest {
            let track = find_track(self.plane(id)?, longest, context)?;
            (self.shapes[id].track, self.shapes[id].searched) = (track, longest);
        }
        Ok(self.shapes[id].track.filter(|track| track.period as u64 <= longest))
    }
}

fn find_track(start: Plane, longest: u64, context: &Context) -> Result<Option<Track>> {
    let (mut now, population, mut phases) = (start.try_clone()?, start.population(), Vec::new());
    let context = Context { engine: Engine::Tiles, ..*context };
    let small = |cell: Point| cell.map(|at| i64::try_from(at).expect("a cluster is small"));
    for time in 0..=longest {
        let Some(rect) = now.bounding_box() else { break };
        let corners = [rect.corner(), rect.last()].map(small);
        // Comparing the cells costs much more than comparing their number and their extent.
        let size = |[first, last]: [Place; 2]| [last[0] - first[0], last[1] - first[1]];
        if time > 0
            && size(corners) == size(phases[0])
            && now.population() == population
            && let Some(displacement) = start.offset_to(&now)?
        {
            return Ok(Some(Track::round(&phases, small(displacement))));
        }
        phases.push(corners);
        now.run(1_u8.into(), &context)?;
    }
    Ok(None)
}
