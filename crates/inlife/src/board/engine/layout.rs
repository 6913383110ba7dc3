//! How a [`Panel`](super::panel::Panel) shares a board out among the lanes of a vector.
//!
//! The board is cut into a grid of pieces, one a lane, so that every lane is busy whatever the
//! board's shape. Here are eight lanes, as four pieces across and two down:
//!
//! ```text
//! ┌───┬───┬───┬───┐    Vector (row, column) holds the word at that
//! │ 0 │ 1 │ 2 │ 3 │    place in every piece. A cell's neighbours are
//! ├───┼───┼───┼───┤    in the same lane of the vectors around it,
//! │ 4 │ 5 │ 6 │ 7 │    except at the border of a piece, where they
//! └───┴───┴───┴───┘    are copied into a halo from other lanes.
//! ```
//!
//! Each row of a piece is one or a few [segments](super::segment). A *narrow* board has up to
//! three words in a row, and its halos are made in registers and never stored.

use super::lane_copy::{CellCopy, LaneCopy};
use super::segment::Segment;
use crate::geometry::Edges;

/// The widest board that is narrow.
const WIDEST_NARROW: usize = 192;

/// The size of a board in cells, and whether each pair of opposite sides is joined.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    pub width: usize,
    pub height: usize,
    pub wraps_x: bool,
    pub wraps_y: bool,
}

impl Shape {
    /// The shape of a board whose edges are untwisted.
    pub fn of(width: usize, height: usize, edges: Edges) -> Self {
        Self { width, height, wraps_x: edges == Edges::Torus, wraps_y: edges == Edges::Torus }
    }

    /// The number of words in a row.
    pub fn stride(&self) -> usize {
        self.width.div_ceil(64)
    }
}

/// One axis of the board, cut into pieces. Lengths are in words across, and in rows down.
#[derive(Clone, Copy)]
pub struct Cut {
    /// The number of lanes along this axis; the board may end before the last of them.
    pub pieces: usize,
    /// The distance in lanes from one piece to the next.
    pub spacing: usize,
    /// The length of a piece.
    pub length: usize,
    /// The piece in which the board ends, and how much of it is on the board.
    last: usize,
    last_length: usize,
}

impl Cut {
    /// Pieces whose length is a multiple of `unit`.
    fn new(total: usize, pieces: usize, spacing: usize, unit: usize) -> Self {
        let length = total.div_ceil(pieces).next_multiple_of(unit);
        let last = (total - 1) / length;
        Self { pieces, spacing, length, last, last_length: total - last * length }
    }

    /// A copy into each piece from the piece `source(piece)`, or else of zeros.
    fn copy(&self, from: isize, to: isize, source: impl Fn(usize) -> Option<usize>) -> LaneCopy {
        let mut copy = LaneCopy { from, to, ..LaneCopy::default() };
        for lane in 0..copy.sources.len() {
            let piece = (lane / self.spacing) & (self.pieces - 1);
            if let Some(source) = source(piece) {
                copy.sources[lane] = (lane + source * self.spacing - piece * self.spacing) as u64;
                copy.take[lane] = u64::MAX;
            }
        }
        copy
    }

    /// A copy into each piece from the one before it. The first takes from the last if they are `joined`.
    fn copy_from_before(&self, from: isize, to: isize, joined: bool) -> LaneCopy {
        self.copy(from, to, |piece| piece.checked_sub(1).or(joined.then_some(self.last)))
    }

    /// The same, from the piece after it.
    fn copy_from_after(&self, from: isize, to: isize, joined: bool) -> LaneCopy {
        let next = |piece| if piece < self.last { Some(piece + 1) } else { joined.then_some(0) };
        self.copy(from, to, next)
    }

    /// A copy into the piece `target` alone: of `source` if it `takes`, or else of zeros.
    fn patch(&self, from: isize, to: isize, source: usize, target: usize, takes: bool) -> LaneCopy {
        let copy = self.copy(from, to, |piece| (piece == target).then_some(source));
        let take = if takes { copy.take } else { Default::default() };
        LaneCopy { keep: copy.take.map(|bits| !bits), take, ..copy }
    }

    /// The copies that fill `depth` rows above and below every piece.
    fn row_halos(&self, depth: isize, wraps: bool) -> Vec<LaneCopy> {
        let (length, end) = (self.length as isize, self.last_length as isize);
        let joined = wraps && end == length;
        let mut copies = vec![
            self.copy_from_before(length - depth, -depth, joined),
            self.copy_from_after(0, length, joined),
        ];
        if end < length {
            copies.extend(wraps.then(|| self.patch(end - depth, -depth, self.last, 0, true)));
            copies.push(self.patch(0, end, 0, self.last, wraps));
        }
        copies
    }
}

/// What fills the columns beside each segment.
#[derive(Clone, Default)]
pub struct ColumnHalos {
    /// If the board ends inside a piece, this sets the cell after its last.
    pub after_last_cell: Option<CellCopy>,
    /// For each segment, the words that hold the cell before its first and the cell after its last.
    pub halos: Vec<[LaneCopy; 2]>,
    /// If such a board wraps, this sets the cell before its first.
    pub before_first_cell: Option<CellCopy>,
}

impl ColumnHalos {
    fn new(shape: Shape, across: &Cut, segments: &[Segment]) -> Self {
        let cells_in_last_piece = shape.width - 64 * across.last * across.length;
        let fills_piece = cells_in_last_piece == 64 * across.length;
        let (joined, count) = (shape.wraps_x && fills_piece, segments.len());
        let halos = segments.iter().enumerate().map(|(index, segment)| {
            let west_word = segments[(index + count - 1) % count].last_column() as isize;
            let east_word = segments[(index + 1) % count].column as isize;
            let (west, east) = (segment.column as isize - 1, segment.last_column() as isize + 1);
            [
                match index == 0 {
                    true => across.copy_from_before(west_word, west, joined),
                    false => across.copy(west_word, west, Some),
                },
                match index + 1 == count {
                    true => across.copy_from_after(east_word, east, joined),
                    false => across.copy(east_word, east, Some),
                },
            ]
        });
        let place_of = |x| {
            let (column, bit) = segments.iter().find_map(|segment| segment.place_of(x))?;
            Some((column as isize, bit))
        };
        let copy_cell = |(from, from_bit), source, (to, to_bit): (_, u32), target| {
            let mut copy = across.patch(from, to, source, target, shape.wraps_x);
            copy.keep = copy.keep.map(|bits| bits | !(1_u64 << to_bit));
            CellCopy { copy, from_bit, to_bit }
        };
        let last_cell = place_of(cells_in_last_piece - 1).filter(|_| shape.wraps_x && !joined);
        Self {
            after_last_cell: place_of(cells_in_last_piece)
                .map(|to| copy_cell((0, 0), 0, to, across.last)),
            halos: halos.collect(),
            before_first_cell: last_cell.map(|from| copy_cell(from, across.last, (-1, 0), 0)),
        }
    }
}

/// The pieces of a board, and the copies that fill their halos.
#[derive(Clone)]
pub struct PanelLayout {
    pub shape: Shape,
    /// The number of words in a vector.
    pub lanes: usize,
    /// The number of separate boards that lie side by side in each word.
    pub abreast: usize,
    pub across: Cut,
    pub down: Cut,
    /// Those of a row of a piece.
    pub segments: Vec<Segment>,
    /// The number of generations between exchanges of rows, and so the number of rows exchanged.
    pub depth: usize,
    pub column_halos: ColumnHalos,
    /// Fill `depth` rows above and below each piece. The first two keep nothing.
    pub row_halos: Vec<LaneCopy>,
    /// Clear the halo rows next to a dead top and bottom.
    pub dead_halos: Vec<LaneCopy>,
}

impl PanelLayout {
    /// One board in all the lanes, cut the way that leaves the least work.
    pub fn shared(shape: Shape, lanes: usize) -> Self {
        Self::new(shape, lanes, lanes, 1)
    }

    /// The work in a generation of [`PanelLayout::shared`], in tenths of a vector.
    pub fn cost(shape: Shape, lanes: usize) -> usize {
        Self::cheapest(shape, lanes, lanes).0
    }

    /// Separate boards: one in each lane or, if they are narrow, up to `most_abreast`.
    pub fn separate(shape: Shape, lanes: usize, most_abreast: usize) -> Self {
        Self::new(shape, lanes, 1, (64 / shape.width).clamp(1, most_abreast))
    }

    fn cheapest(shape: Shape, lanes: usize, pieces: usize) -> (usize, Cut, Cut) {
        // Longer pieces than the board needs may have fewer segments.
        let (most_across, units) = if shape.width <= WIDEST_NARROW { (1, 1) } else { (pieces, 4) };
        let choices = (0..=most_across.ilog2()).flat_map(|log2_across| {
            let down = Cut::new(shape.height, pieces >> log2_across, 1 << log2_across, 1);
            (0..units).map(move |log2_unit| {
                let across = Cut::new(shape.stride(), 1 << log2_across, 1, 1 << log2_unit);
                let rows = down.length + Self::depth(&down) + 1;
                (Self::row_cost(&across, lanes) * rows, across, down)
            })
        });
        choices.min_by_key(|choice| choice.0).expect("one piece across is always a choice")
    }

    /// In tenths of a vector. A segment's halos cost most of one, and long rows crowd the cache.
    fn row_cost(across: &Cut, lanes: usize) -> usize {
        let halos = 7 * Segment::cut(across.length).count() + if across.pieces > 1 { 4 } else { 0 };
        10 * across.length + halos + across.length.pow(2) * lanes / 512
    }

    /// Deeper passes keep a tall piece in the cache for longer, but repeat more of its border.
    fn depth(down: &Cut) -> usize {
        (down.length / 128).clamp(1, 16).min(down.last_length)
    }

    fn new(shape: Shape, lanes: usize, pieces: usize, abreast: usize) -> Self {
        let (_, across, down) = Self::cheapest(shape, lanes, pieces);
        let depth = Self::depth(&down);
        let outside = [(-1, 0), (down.last_length as isize, down.last)];
        let clear = outside.map(|(row, piece)| down.patch(0, row, 0, piece, false));
        let dead_halos = if shape.wraps_y { Vec::new() } else { clear.into() };
        let segments = Vec::from_iter(Segment::cut(across.length));
        let column_halos = match shape.width {
            ..=WIDEST_NARROW => ColumnHalos::default(),
            _ => ColumnHalos::new(shape, &across, &segments),
        };
        let row_halos = down.row_halos(depth as isize, shape.wraps_y);
        Self {
            shape,
            lanes,
            abreast,
            across,
            down,
            segments,
            depth,
            column_halos,
            row_halos,
            dead_halos,
        }
    }

    /// Whether a row is at most three words, so that it needs no columns beside it.
    #[inline(always)]
    pub fn is_narrow(&self) -> bool {
        self.shape.width <= WIDEST_NARROW
    }

    /// The distance in vectors from one row to the next.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.across.length + if self.is_narrow() { 0 } else { 2 * self.segments.len() }
    }
}
