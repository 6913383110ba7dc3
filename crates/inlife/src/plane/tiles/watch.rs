//! Watching a pattern one generation at a time. Whatever has a period of 1 or 2 sleeps, so after the
//! first two generations only the rest costs anything.

use super::{TileSize, Tiles};
use crate::Result;
use crate::geometry::Point;
use crate::kernel::{Kernel, with_cpu};
use crate::plane::Plane;
use crate::plane::block::Step;
use crate::plane::leaf::{LeafRows, Place};
use crate::plane::tree::leaf_map::LeafMap;
use crate::run::{Buffer, Context, Reservation};

/// A visitor of an *envelope*: the cells that are alive at some time. It gets the x and y of up to 64
/// cells in a row, those of them that are in the envelope, and those that are alive at one chosen time.
type OnEnvelope<'a> = &'a mut dyn FnMut(Place, u64, u64) -> Result<()>;

impl Plane {
    /// Whether it fits on tiles and its rule has no B0, as watching needs.
    pub(crate) fn can_be_watched(&self) -> Result<bool> {
        Ok(!self.rule.has_b0() && Tiles::can_hold(&*self.as_tree()?))
    }

    /// The population now, and after each of the next `generations`; or `None` as soon as it is over `most`.
    pub(crate) fn watch_population(
        &self,
        generations: u64,
        most: u64,
        context: &Context,
    ) -> Result<Option<Vec<i64>>> {
        let mut series = Vec::with_capacity(generations as usize + 1);
        let mut layers: [(i64, Buffer<u16>); 2] = Default::default();
        self.watch(generations, context, |tiles, changed| {
            let (layer, (total, counts)) = (&tiles.layers[tiles.now], &mut layers[tiles.now]);
            counts.extend_to(layer.places.len())?;
            with_cpu!(context.backend, |_cpu| {
                for &tile in changed {
                    let count = tiles.size.population(layer.tile(tile)) as u16;
                    *total +=
                        i64::from(count) - i64::from(std::mem::replace(&mut counts[tile], count));
                }
            });
            series.push(*total);
            Ok(*total as u64 <= most)
        })?;
        Ok(Some(series).filter(|series| series.iter().all(|&count| count as u64 <= most)))
    }

    /// Visits in reading order the envelope of this generation and the next `generations`, with the cells
    /// that are alive `noted` generations on. Places count from the cell that it returns.
    pub(crate) fn watch_envelope(
        &self,
        generations: u64,
        noted: u64,
        context: &Context,
        visit: OnEnvelope,
    ) -> Result<Point> {
        let (mut alive, mut envelope, mut times) = (LeafMap::default(), LeafMap::default(), 0..);
        let [x, y] = self.watch(generations, context, |tiles, changed| {
            let layer = &tiles.layers[tiles.now];
            let paint = |map: &mut LeafMap, (place, tile)| {
                tiles.for_each_patch_of(place, tile, &mut |x, y, rows| map.paint(x, y, rows))
            };
            if times.next() == Some(noted) {
                layer.iter().try_for_each(|tile| paint(&mut alive, tile))?;
            }
            changed
                .iter()
                .filter_map(|&tile| layer.get(tile))
                .try_for_each(|tile| paint(&mut envelope, tile))?;
            Ok(true)
        })?;
        let squares = envelope.into_squares();
        let _sorted = Reservation::new(squares.len() * size_of::<(Place, [LeafRows; 2])>())?;
        let mut sorted = Vec::with_capacity(squares.len());
        for (place, rows) in squares {
            sorted.push((place, [rows, *alive.square(place)?]));
        }
        sorted.sort_unstable_by_key(|&([column, row], _)| (row, column));
        for band in sorted.chunk_by(|a, b| a.0[1] == b.0[1]) {
            for y in 0..32 {
                for ([column, row], [envelope, alive]) in band.iter().filter(|it| it.1[0][y] != 0) {
                    visit([32 * column, 32 * row + y as i64], envelope[y].into(), alive[y].into())?;
                }
            }
        }
        Ok([x + &self.origin[0], y + &self.origin[1]])
    }

    /// Runs a copy on tiles, and returns their anchor. In each generation `look` is given the tiles of
    /// the present layer that may differ from what that layer last held, and says whether to go on.
    fn watch(
        &self,
        generations: u64,
        context: &Context,
        mut look: impl FnMut(&Tiles, &[usize]) -> Result<bool>,
    ) -> Result<Point> {
        let mut tiles = Tiles::new(&*self.as_tree()?, TileSize::of(context.backend))?;
        let (kernel, mut changed) = (Kernel::new(&self.rule, context.backend), Vec::new());
        changed.extend(1..tiles.layers[0].places.len());
        look(&tiles, &changed)?;
        for generation in 0..generations {
            if generation % 16 == 0 || changed.len() > 1000 {
                context.poll()?;
            }
            tiles.step(&kernel, Step::plain(1), context)?;
            changed.clear();
            let visits = tiles.visits.iter().filter(|visit| visit.changed.any());
            changed.extend(visits.map(|visit| visit.tile as usize));
            if !look(&tiles, &changed)? {
                break;
            }
        }
        Ok(tiles.anchor)
    }
}
