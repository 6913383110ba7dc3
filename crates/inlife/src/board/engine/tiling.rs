//! Boards too large for one panel, or for one thread.
//!
//! Nothing moves faster than a cell a generation. So a tile that is loaded with a halo of 64
//! cells can run for 64 generations by itself, and its middle is still right. Every halo is
//! saved before any tile is overwritten; that and one panel a thread is all the extra memory.

use super::layout::{PanelLayout, Shape};
use super::panel::Panel;
use super::slab::cut;
use crate::Result;
use crate::geometry::{last_word_mask, word_at};
use crate::kernel::{AnyCircuit, Backend, CacheLine, Kernel};
use crate::run::{Buffer, HUGE_PAGE, Reservation, threads};
use std::ops::Range;
use std::sync::Mutex;

/// The halo in cells, which is one word, and so the most generations in a pass.
const HALO: usize = 64;

/// The most words in a tile, and in one of its rows. Larger ones fall out of the cache.
const TILE_WORDS: usize = 1 << 19;
const ROW_WORDS: usize = 256;
const TILE_ROWS: usize = 16384;

/// A pass cannot be stopped. Under the slower circuits, which hardly notice the extra copying, a
/// thread's share of one is kept to about this many words times generations.
const SLOW_PASS: u64 = 1 << 29;

/// A tile's rows are far apart in the board, so each is asked for this many rows ahead.
const ROWS_AHEAD: usize = 8;

/// A board's tiles, and the memory to run them in.
pub struct Tiling {
    shape: Shape,
    slab_rows: usize,
    tiles: Vec<BoardTile>,
    panels: Vec<Panel>,
    _tile_list: Reservation,
}

struct BoardTile {
    /// The rows and the words that it owns.
    rows: Range<usize>,
    words: Range<usize>,
    /// The same with halos, which on a torus reach beyond the board.
    padded_rows: Range<isize>,
    padded_words: Range<isize>,
    padded: Shape,
    /// The saved rows of halo above it, and then those below it.
    halo_rows: Buffer<u64>,
    /// The saved words of halo beside its own rows, in reading order.
    halo_sides: Buffer<u64>,
}

/// Whether a board is small enough to run as one panel.
pub fn fits_one_panel(shape: Shape) -> bool {
    shape.stride() <= ROW_WORDS && shape.height <= TILE_ROWS.min(TILE_WORDS / shape.stride())
}

impl Tiling {
    pub fn new(shape: Shape, threads: usize, backend: Backend) -> Result<Self> {
        let lanes = backend.lanes();
        let tile_words = Self::tile_words(shape, lanes);
        let columns = shape.stride().div_ceil(tile_words);
        let tile_words = shape.stride().div_ceil(columns);
        let mut slabs = shape.height.div_ceil(TILE_ROWS.min(TILE_WORDS / tile_words));
        // A few tiles should share out evenly, so long as their halos stay small.
        let uneven = |tiles: usize| tiles < 16 * threads && !tiles.is_multiple_of(threads);
        while uneven(slabs * columns) && shape.height / slabs > 6 * HALO {
            slabs += 1;
        }
        let slab_rows = shape.height.div_ceil(slabs);
        let _tile_list = Reservation::new(slabs * columns * size_of::<BoardTile>())?;
        let mut tiles = Vec::with_capacity(slabs * columns);
        // Column by column, so that threads seldom want the same slab at once.
        for words in cut(shape.stride(), tile_words) {
            for rows in cut(shape.height, slab_rows) {
                tiles.push(BoardTile::new(shape, rows, words.clone())?);
            }
        }
        let layouts = tiles.iter().map(|tile| PanelLayout::shared(tile.padded, lanes));
        let layout = layouts.max_by_key(Panel::capacity_for).expect("a board has a tile");
        let capacity = Panel::capacity_for(&layout);
        // Panels of a fair size are rounded up to huge pages, which each thread clears for itself.
        let page = HUGE_PAGE / size_of::<CacheLine>();
        let capacity = if capacity > page / 4 { capacity.next_multiple_of(page) } else { capacity };
        let panel = |_| Panel::with_capacity(&layout, backend, capacity);
        let panels = (0..threads.min(tiles.len())).map(panel).collect::<Result<_>>()?;
        Ok(Self { shape, slab_rows, panels, tiles, _tile_list })
    }

    /// The width that wastes least on halos and on idle lanes.
    fn tile_words(shape: Shape, lanes: usize) -> usize {
        let stride = shape.stride();
        let cost = |words: &usize| {
            let padded = Shape { width: 64 * (words + 2), height: shape.height.min(2048), ..shape };
            stride.div_ceil(*words) * PanelLayout::cost(padded, lanes)
        };
        if stride <= ROW_WORDS {
            return stride;
        }
        (ROW_WORDS / 2 - 2..ROW_WORDS)
            .step_by(16)
            .min_by_key(cost)
            .expect("there are widths to try")
    }

    /// Advances by some or all of `generations`, and returns by how many.
    pub fn advance(&mut self, kernel: &Kernel, words: &mut [u64], generations: u64) -> u64 {
        if self.tiles.len() == self.panels.len() && self.tiles[0].words.len() == self.shape.stride()
        {
            self.advance_in_panels(kernel, words, generations);
            return generations;
        }
        let (shape, slab_rows, threads) = (self.shape, self.slab_rows, self.panels.len());
        let longest = match kernel.circuit {
            AnyCircuit::Life(_) => HALO as u64,
            _ => (SLOW_PASS * threads as u64 / words.len() as u64).clamp(8, HALO as u64),
        };
        let generations = generations.min(longest);
        threads::for_each(threads, self.tiles.iter_mut(), |tile| tile.save_halo(shape, words));
        let slabs: Vec<_> = words.chunks_mut(slab_rows * shape.stride()).map(Mutex::new).collect();
        threads::for_each_with(&mut self.panels, self.tiles.iter(), |panel, tile| {
            let slab = &slabs[tile.rows.start / slab_rows];
            panel.reshape(tile.padded);
            tile.load_halo_rows(panel);
            tile.load(shape, &threads::lock(slab), panel);
            panel.advance(kernel, generations);
            tile.store(shape, &mut threads::lock(slab), panel);
        });
        generations
    }

    /// When each slab has a panel to itself it stays there, and only halos pass through the board.
    fn advance_in_panels(&mut self, kernel: &Kernel, words: &mut [u64], generations: u64) {
        let (shape, threads) = (self.shape, self.panels.len());
        for done in (0..generations).step_by(HALO) {
            let pass = (generations - done).min(HALO as u64);
            self.tiles.iter_mut().for_each(|tile| tile.save_halo(shape, words));
            let slabs = words.chunks_mut(self.slab_rows * shape.stride());
            let work = self.tiles.iter().zip(&mut self.panels).zip(slabs);
            threads::for_each(threads, work, |((tile, panel), slab)| {
                if done == 0 {
                    panel.reshape(tile.padded);
                    tile.load(shape, slab, panel);
                }
                tile.load_halo_rows(panel);
                panel.advance(kernel, pass);
                if done + pass == generations {
                    return tile.store(shape, slab, panel);
                }
                let count = HALO.min(tile.rows.len());
                for y in [0, tile.rows.len() - count] {
                    let rows = &mut slab[y * shape.stride()..][..count * shape.stride()];
                    panel.store(0, tile.rows_above() + y, rows);
                }
            });
        }
    }
}

impl BoardTile {
    fn new(board: Shape, rows: Range<usize>, words: Range<usize>) -> Result<Self> {
        // A tile as long as the board takes over its edges, and needs no halo on that axis.
        let pad = |own: &Range<usize>, total: usize, halo: isize, wraps: bool| {
            let (start, end) = (own.start as isize - halo, own.end as isize + halo);
            match wraps && own.len() < total {
                true => start..end,
                false => start.max(0)..end.min(total as isize),
            }
        };
        let padded_rows = pad(&rows, board.height, HALO as isize, board.wraps_y);
        let padded_words = pad(&words, board.stride(), 1, board.wraps_x);
        let wraps_x = board.wraps_x && words.len() == board.stride();
        let ends_with_board =
            padded_words.end == board.stride() as isize && wraps_x == board.wraps_x;
        let spare_bits = if ends_with_board { 64 * board.stride() - board.width } else { 0 };
        let padded = Shape {
            width: 64 * padded_words.len() - spare_bits,
            height: padded_rows.len(),
            wraps_x,
            wraps_y: board.wraps_y && rows.len() == board.height,
        };
        let halo_rows = Buffer::zeroed((padded_rows.len() - rows.len()) * padded_words.len())?;
        let beside = padded_words.len() - direct_words(board, &words, &padded_words).len();
        let halo_sides = Buffer::zeroed(rows.len() * beside)?;
        Ok(Self { rows, words, padded_rows, padded_words, padded, halo_rows, halo_sides })
    }

    fn rows_above(&self) -> usize {
        (self.rows.start as isize - self.padded_rows.start) as usize
    }

    fn words_west(&self) -> usize {
        (self.words.start as isize - self.padded_words.start) as usize
    }

    fn save_halo(&mut self, board: Shape, words: &[u64]) {
        let row = |y: usize| &words[y * board.stride()..][..board.stride()];
        let (padded, west) = (self.padded_words.clone(), self.words_west());
        let direct = direct_words(board, &self.words, &padded);
        let beside = Vec::from_iter(padded.clone().filter(|&x| !direct.contains(&(x as usize))));
        let outer = (self.padded_rows.start..self.rows.start as isize)
            .chain(self.rows.end as isize..self.padded_rows.end);
        for (y, saved) in outer.zip(self.halo_rows.chunks_exact_mut(padded.len())) {
            let row = row(y.rem_euclid(board.height as isize) as usize);
            saved[west..][..direct.len()].copy_from_slice(&row[direct.clone()]);
            for &x in &beside {
                saved[(x - padded.start) as usize] = wrapped_word(row, board.width, x);
            }
        }
        let sides = self.halo_sides.chunks_exact_mut(beside.len().max(1));
        for (saved, row) in sides.zip(self.rows.clone().map(row)) {
            saved
                .iter_mut()
                .zip(&beside)
                .for_each(|(word, &x)| *word = wrapped_word(row, board.width, x));
        }
    }

    fn load_halo_rows(&self, panel: &mut Panel) {
        let (above, below) = self.halo_rows.split_at(self.rows_above() * self.padded_words.len());
        panel.load(0, 0, above);
        panel.load(0, self.rows_above() + self.rows.len(), below);
    }

    fn load(&self, board: Shape, slab: &[u64], panel: &mut Panel) {
        let (top, west) = (self.rows_above(), self.words_west());
        let direct = direct_words(board, &self.words, &self.padded_words);
        if self.halo_sides.is_empty() {
            return panel.load(0, top, slab);
        }
        let sides = self.halo_sides.chunks_exact(self.padded_words.len() - direct.len());
        let mut line = Vec::with_capacity(self.padded_words.len());
        for (y, (row, sides)) in slab.chunks_exact(board.stride()).zip(sides).enumerate() {
            prefetch_ahead(&row[direct.clone()], board.stride());
            line.clear();
            line.extend(&sides[..west]);
            line.extend(&row[direct.clone()]);
            line.extend(&sides[west..]);
            panel.load(0, top + y, &line);
        }
    }

    fn store(&self, board: Shape, slab: &mut [u64], panel: &mut Panel) {
        if self.halo_sides.is_empty() {
            return panel.store(0, self.rows_above(), slab);
        }
        let mut line = vec![0; self.padded_words.len()];
        for (y, row) in slab.chunks_exact_mut(board.stride()).enumerate() {
            prefetch_ahead(&row[self.words.clone()], board.stride());
            panel.store(0, self.rows_above() + y, &mut line);
            row[self.words.clone()].copy_from_slice(&line[self.words_west()..][..self.words.len()]);
            if self.words.end == row.len() {
                row[row.len() - 1] &= last_word_mask(board.width);
            }
        }
    }
}

/// The words of a tile's rows that come straight from the board, and are not in the saved halo.
/// A last word that wraps round a torus holds cells of the first tile too.
fn direct_words(board: Shape, own: &Range<usize>, padded: &Range<isize>) -> Range<usize> {
    own.start..if padded.end > board.stride() as isize { board.width / 64 } else { own.end }
}

#[inline]
fn prefetch_ahead(words: &[u64], stride: usize) {
    crate::kernel::prefetch(words.as_ptr().wrapping_add(ROWS_AHEAD * stride), words.len());
}

/// Word `x` of a row that repeats in both directions; `x` is at most one word outside it.
#[inline]
fn wrapped_word(row: &[u64], width: usize, x: isize) -> u64 {
    let (x, width) = (64 * x as i64, width as i64);
    let wrapped =
        if (0..=width - 64).contains(&x) { 0 } else { word_at(row, x - x.signum() * width) };
    word_at(row, x) | wrapped
}
