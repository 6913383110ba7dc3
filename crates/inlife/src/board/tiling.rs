//! Boards too large for one panel, or for one thread.
//!
//! Nothing moves faster than a cell a generation. So a tile that is loaded with a margin of 64
//! cells can run for 64 generations by itself, and its middle is still right. Every margin is
//! saved before any tile is overwritten; that and one panel a thread is all the extra memory.

use super::layout::{Layout, Shape};
use super::panel::Panel;
use crate::kernel::Kernel;
use crate::{Result, parallel};
use std::ops::Range;
use std::sync::Mutex;

/// The margin in cells, which is one word, and so the most generations in a pass.
pub const MARGIN: usize = 64;

/// The most words in a tile, and in one of its rows. Larger ones fall out of the cache.
const TILE_WORDS: usize = 5 << 16;
const ROW_WORDS: usize = 96;

/// A board's tiles, and the memory to run them in.
pub struct Tiling {
    shape: Shape,
    slab_rows: usize,
    tiles: Vec<Tile>,
    panels: Vec<Panel>,
}

struct Tile {
    /// The rows and the words that it owns.
    rows: Range<usize>,
    words: Range<usize>,
    /// The same with margins, which on a torus reach beyond the board.
    padded_rows: Range<isize>,
    padded_words: Range<isize>,
    layout: Layout,
    /// The words of the margin, in reading order.
    margin: Vec<u64>,
}

/// Whether a board is small enough to run as one panel.
pub fn fits_one_panel(shape: Shape) -> bool {
    shape.stride() <= ROW_WORDS && shape.stride() * shape.height <= TILE_WORDS
}

impl Tiling {
    pub fn new(shape: Shape, threads: usize) -> Result<Self> {
        let tile_words = Self::tile_words(shape);
        let columns = shape.stride().div_ceil(tile_words);
        let mut slabs = shape.height.div_ceil(TILE_WORDS / tile_words);
        while (slabs * columns) % threads != 0
            && shape.height / slabs > 6 * MARGIN
            && slabs * columns < 16 * threads
        {
            slabs += 1;
        }
        let slab_rows = shape.height.div_ceil(slabs);
        let cuts =
            |total: usize, step| (0..total).step_by(step).map(move |at| at..total.min(at + step));
        // Column by column, so that threads seldom want the same slab at once.
        let tiles: Vec<Tile> = cuts(shape.stride(), tile_words)
            .flat_map(|words| {
                cuts(shape.height, slab_rows).map(move |rows| Tile::new(shape, rows, words.clone()))
            })
            .collect();
        let capacity =
            tiles.iter().map(|tile| Panel::capacity_for(&tile.layout)).max().unwrap_or(0);
        let panels =
            (0..threads.min(tiles.len())).map(|_| Panel::with_capacity(&tiles[0].layout, capacity));
        Ok(Self { shape, slab_rows, panels: panels.collect::<Result<_>>()?, tiles })
    }

    /// The width that wastes least on margins and on idle lanes.
    fn tile_words(shape: Shape) -> usize {
        let stride = shape.stride();
        let cost = |words: &usize| {
            let padded = Shape { width: 64 * (words + 2), height: shape.height.min(2048), ..shape };
            stride.div_ceil(*words) * Layout::cost(padded)
        };
        match stride <= ROW_WORDS {
            true => stride,
            false => (ROW_WORDS / 2 - 2..ROW_WORDS).step_by(8).min_by_key(cost).unwrap_or(stride),
        }
    }

    /// Advances the board by no more than [`MARGIN`] generations.
    pub fn pass(&mut self, kernel: &Kernel, words: &mut [u64], generations: u64) {
        let (shape, slab_rows, threads) = (self.shape, self.slab_rows, self.panels.len());
        parallel::for_each(threads, self.tiles.iter_mut(), |tile| tile.save_margin(shape, words));
        let slabs: Vec<_> = words.chunks_mut(slab_rows * shape.stride()).map(Mutex::new).collect();
        parallel::for_each_with(&mut self.panels, self.tiles.iter(), |panel, tile| {
            let slab = &slabs[tile.rows.start / slab_rows];
            tile.load(shape, &parallel::lock(slab), panel);
            panel.advance(kernel, generations);
            tile.store(shape, &mut parallel::lock(slab), panel);
        });
    }
}

impl Tile {
    fn new(board: Shape, rows: Range<usize>, words: Range<usize>) -> Self {
        // A tile as long as the board takes over its edges, and needs no margin on that axis.
        let pad = |own: &Range<usize>, total: usize, margin: isize, wraps: bool| {
            let (start, end) = (own.start as isize - margin, own.end as isize + margin);
            match wraps && own.len() < total {
                true => start..end,
                false => start.max(0)..end.min(total as isize),
            }
        };
        let padded_rows = pad(&rows, board.height, MARGIN as isize, board.wraps_y);
        let padded_words = pad(&words, board.stride(), 1, board.wraps_x);
        let wraps_x = board.wraps_x && words.len() == board.stride();
        let ends_with_board =
            padded_words.end == board.stride() as isize && wraps_x == board.wraps_x;
        let spare_bits = if ends_with_board { 64 * board.stride() - board.width } else { 0 };
        let layout = Layout::shared(Shape {
            width: 64 * padded_words.len() - spare_bits,
            height: padded_rows.len(),
            wraps_x,
            wraps_y: board.wraps_y && rows.len() == board.height,
        });
        Self { rows, words, padded_rows, padded_words, layout, margin: Vec::new() }
    }

    /// The words of row `y` that come straight from the board, and are not in the saved margin.
    /// A last word that wraps round a torus holds cells of the first tile too.
    fn direct_words(&self, board: Shape, y: isize) -> Range<isize> {
        let wraps_within_word =
            self.padded_words.end > board.stride() as isize && board.width % 64 != 0;
        match self.rows.contains(&(y as usize)) {
            true => {
                self.words.start as isize..self.words.end as isize - isize::from(wraps_within_word)
            }
            false => self.padded_words.end..self.padded_words.end,
        }
    }

    fn save_margin(&mut self, board: Shape, words: &[u64]) {
        self.margin.clear();
        for y in self.padded_rows.clone() {
            let row = y.rem_euclid(board.height as isize) as usize;
            let row = &words[row * board.stride()..][..board.stride()];
            let direct = self.direct_words(board, y);
            for part in [self.padded_words.start..direct.start, direct.end..self.padded_words.end] {
                self.margin.extend(part.map(|x| wrapped_word(row, board.width, x)));
            }
        }
    }

    fn load(&self, board: Shape, slab: &[u64], panel: &mut Panel) {
        panel.reshape(&self.layout);
        let (mut margin, mut line) =
            (&self.margin[..], Vec::with_capacity(self.padded_words.len()));
        let mut take = |count: isize| margin.split_off(..count as usize).unwrap_or_default();
        for (index, y) in self.padded_rows.clone().enumerate() {
            let direct = self.direct_words(board, y);
            line.clear();
            line.extend_from_slice(take(direct.start - self.padded_words.start));
            if !direct.is_empty() {
                let start = (y as usize - self.rows.start) * board.stride() + direct.start as usize;
                line.extend_from_slice(&slab[start..][..direct.len()]);
            }
            line.extend_from_slice(take(self.padded_words.end - direct.end));
            panel.set_row(0, index, &line);
        }
    }

    fn store(&self, board: Shape, slab: &mut [u64], panel: &Panel) {
        let mut line = vec![0; self.padded_words.len()];
        let above = (self.rows.start as isize - self.padded_rows.start) as usize;
        let west = (self.words.start as isize - self.padded_words.start) as usize;
        for (y, row) in slab.chunks_exact_mut(board.stride()).enumerate() {
            panel.get_row(0, above + y, &mut line);
            row[self.words.clone()].copy_from_slice(&line[west..][..self.words.len()]);
            if self.words.end == row.len() {
                row[row.len() - 1] &= super::last_word_mask(board.width);
            }
        }
    }
}

/// Word `x` of a row that repeats in both directions; `x` is at most one word outside it.
#[inline]
fn wrapped_word(row: &[u64], width: usize, x: isize) -> u64 {
    let (whole, rest) = (width / 64, width % 64);
    let join = |low: u64, high: u64, from: usize| {
        ((u128::from(high) << 64 | u128::from(low)) >> from) as u64
    };
    match usize::try_from(x) {
        Ok(x) if x < whole => row[x],
        Ok(x) if x == whole => row.get(whole).unwrap_or(&0) | row[0] << rest,
        Ok(_) => join(row[0], row[1], 64 - rest),
        Err(_) => join(row[whole - 1], row[row.len() - 1], rest),
    }
}
