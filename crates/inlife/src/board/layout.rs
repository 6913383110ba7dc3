//! How a [`Panel`](super::panel::Panel) shares a board out among the eight lanes of a vector.
//!
//! The board is cut into a grid of up to eight pieces, one a lane, so that every lane is busy
//! whatever the board's shape. Here are four pieces across and two down:
//!
//! ```text
//! ┌───┬───┬───┬───┐    Vector (row, column) holds the word at that
//! │ 0 │ 1 │ 2 │ 3 │    place in every piece. A cell's neighbours are
//! ├───┼───┼───┼───┤    in the same lane of the vectors around it,
//! │ 4 │ 5 │ 6 │ 7 │    except at the border of a piece, where links
//! └───┴───┴───┴───┘    copy them in from other lanes.
//! ```

use crate::kernel::{Cpu, LANES, Vector, Wires, Words};

/// The size of a board in cells, and whether each pair of opposite sides is joined.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    pub width: usize,
    pub height: usize,
    pub wraps_x: bool,
    pub wraps_y: bool,
}

impl Shape {
    /// The number of words in a row.
    pub fn stride(&self) -> usize {
        self.width.div_ceil(64)
    }
}

/// One axis of the board, cut into pieces. Lengths are in words across, and in rows down.
#[derive(Clone, Copy)]
pub struct Cut {
    /// The number of lanes along this axis; the board may end before the last of them.
    pieces: usize,
    /// The distance in lanes from one piece to the next.
    pub spacing: usize,
    /// The length of a piece.
    pub length: usize,
    /// The piece in which the board ends, and how much of it is on the board.
    last: usize,
    last_length: usize,
}

impl Cut {
    fn new(total: usize, pieces: usize, spacing: usize) -> Self {
        let length = total.div_ceil(pieces);
        let last = (total - 1) / length;
        Self { pieces, spacing, length, last, last_length: total - last * length }
    }

    /// A link that copies into each piece from the piece `source(piece)`, or else writes zeros.
    fn link(&self, from: isize, to: isize, source: impl Fn(usize) -> Option<usize>) -> Link {
        let mut link = Link { from, to, ..Link::default() };
        for lane in 0..LANES {
            let piece = (lane / self.spacing) & (self.pieces - 1);
            if let Some(source) = source(piece) {
                link.lanes.0[lane] = (lane + source * self.spacing - piece * self.spacing) as u64;
                link.take.0[lane] = u64::MAX;
            }
        }
        link
    }

    /// A link that changes only the piece `target`: to a copy of `source`, or else to zeros.
    fn patch(&self, from: isize, to: isize, source: usize, target: usize, copy: bool) -> Link {
        let link = self.link(from, to, |piece| (piece == target).then_some(source));
        let take = if copy { link.take } else { Words::default() };
        Link { keep: Words(link.take.0.map(|bits| !bits)), take, ..link }
    }

    /// The links that fill a margin of `depth` on both sides of every piece. If the board ends
    /// `spare_bits` short of a whole word, the margin begins inside that word.
    fn links(&self, depth: isize, wraps: bool, spare_bits: u32) -> Vec<Link> {
        let (length, end, last) = (self.length as isize, self.last_length as isize, self.last);
        let exact = end == length && spare_bits == 0;
        let joined = exact && wraps;
        let mut links =
            vec![
                self.link(length - depth, -depth, |piece| {
                    piece.checked_sub(1).or(joined.then_some(last))
                }),
                self.link(0, length, |piece| {
                    if piece < last { Some(piece + 1) } else { joined.then_some(0) }
                }),
            ];
        if wraps && !exact {
            links
                .push(Link { shift: spare_bits, ..self.patch(end - depth, -depth, last, 0, true) });
        }
        if !exact {
            let shift = spare_bits.wrapping_neg() % 64;
            let mut link = self.patch(0, end - isize::from(shift != 0), 0, last, wraps);
            link.keep.0.iter_mut().for_each(|bits| *bits |= !(u64::MAX << shift));
            links.push(Link { shift, ..link });
        }
        links
    }
}

/// A copy from one row or column of vectors to another, between lanes.
#[derive(Clone, Copy, Default)]
pub struct Link {
    pub from: isize,
    pub to: isize,
    /// For each lane, the lane to copy from.
    lanes: Words,
    shift: u32,
    /// The bits to take from the copy, and the bits to keep of what was there.
    take: Words,
    pub keep: Words,
}

impl Link {
    /// What a link that neither shifts nor keeps anything writes.
    #[inline(always)]
    pub fn copy<C: Cpu>(&self, cpu: C, source: &Words) -> Vector<C> {
        cpu.permute(&source.0, &self.lanes.0) & Vector::new(cpu, &self.take.0)
    }

    #[inline(always)]
    pub fn merge<C: Cpu>(&self, cpu: C, source: &Words, old: &Words) -> Vector<C> {
        let copy = self.copy(cpu, source) << self.shift;
        Vector::new(cpu, &self.keep.0).select(Vector::new(cpu, &old.0), copy)
    }
}

/// The pieces of a board, and the links between them.
#[derive(Clone)]
pub struct Layout {
    pub shape: Shape,
    /// The number of separate boards that lie side by side in each word.
    pub abreast: usize,
    pub across: Cut,
    pub down: Cut,
    /// The number of generations between exchanges of rows, and so the number of rows exchanged.
    pub depth: usize,
    /// Fill the columns on either side of each piece. The first two are plain copies.
    pub column_links: Vec<Link>,
    /// Fill `depth` rows above and below each piece. The first two are plain copies.
    pub row_links: Vec<Link>,
    /// Clear the rows just beyond a dead top and bottom.
    pub walls: Vec<Link>,
}

impl Layout {
    /// One board in all the lanes, cut the way that leaves the least work.
    pub fn shared(shape: Shape) -> Self {
        let (_, across, down) = Self::cheapest(shape);
        Self::new(shape, across, down)
    }

    /// The work in a generation of [`Layout::shared`], in tenths of a vector.
    pub fn cost(shape: Shape) -> usize {
        Self::cheapest(shape).0
    }

    fn cheapest(shape: Shape) -> (usize, Cut, Cut) {
        let choices = [1, 2, 4, 8].map(|pieces| {
            let (across, down) = Self::cuts(shape, pieces, LANES / pieces);
            // A row's links cost a little more than a vector, and wide rows crowd the cache.
            let row = across.length * 10 + across.length.pow(2) / 64 + across.length % 2 * 2 + 12;
            let row = if shape.width <= 128 && pieces == 1 { 12 * across.length } else { row };
            (row * (down.length + Self::depth(&down) + 1), across, down)
        });
        choices.into_iter().min_by_key(|choice| choice.0).unwrap_or(choices[0])
    }

    /// Separate boards: one in each lane or, if they are narrow, up to `most_abreast`.
    pub fn separate(shape: Shape, most_abreast: usize) -> Self {
        let (across, down) = Self::cuts(shape, 1, 1);
        Self {
            abreast: (64 / shape.width).clamp(1, most_abreast),
            ..Self::new(shape, across, down)
        }
    }

    fn cuts(shape: Shape, across: usize, down: usize) -> (Cut, Cut) {
        (Cut::new(shape.stride(), across, 1), Cut::new(shape.height, down, across))
    }

    /// Deeper passes keep a tall piece in the cache for longer, but repeat more of its border.
    fn depth(down: &Cut) -> usize {
        (down.length / 160).clamp(1, 8).min(down.last_length)
    }

    fn new(shape: Shape, across: Cut, down: Cut) -> Self {
        let depth = Self::depth(&down);
        let walls = match shape.wraps_y {
            true => Vec::new(),
            false => vec![
                down.patch(-1, -1, 0, 0, false),
                down.patch(0, down.last_length as isize, 0, down.last, false),
            ],
        };
        let column_links = across.links(1, shape.wraps_x, shape.width.wrapping_neg() as u32 % 64);
        let row_links = down.links(depth as isize, shape.wraps_y, 0);
        Self { shape, abreast: 1, across, down, depth, column_links, row_links, walls }
    }

    /// Whether a row is one or two words, so that it needs no columns beside it.
    #[inline(always)]
    pub fn is_narrow(&self) -> bool {
        self.shape.width <= 128 && self.across.pieces == 1
    }

    /// The distance in vectors from one row to the next.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.across.length + if self.is_narrow() { 0 } else { 2 }
    }
}
