//! Checking what someone else's Life program made of a pattern.
//!
//! The given cells are compared with the right ones, on the plane unless both are boards of one size.
//! If they differ, they are compared with the result of each classic mistake.

use super::verdict::{LONGEST_SIDE_DRAWN, MOST_CELLS_LISTED};
use super::{Cause, Mistake, Verdict, WrongCell, later, mistakes, shape};
use crate::geometry::rect::Point;
use crate::pattern::flip_by_background;
use crate::{BigInt, BigUint, Board, Context, Edges, Options, Pattern, Plane, Rect, Result};
use num_traits::Zero;

/// The most cells in a frame on the plane in which wrong cells are looked for.
const MOST_CELLS_FRAMED: u64 = 1 << 32;

/// Whether `after` is what `before` becomes in so many generations, and if not, where and perhaps
/// why. The rule and the edges are those of `before`.
///
/// On the plane, places count, unless `after` is a grid or came from a file that gave none.
/// Plaintext that was drawn in a frame of the size of `before` is compared in that frame.
///
/// ```
/// use inlife::{Mistake, check, format};
///
/// let grid = |text: &str| format::read(text.as_bytes(), None).map(|loaded| loaded.pattern);
/// let row = grid("[[0,0,0],[1,1,1],[0,0,0]]")?;
/// let verdict = check(&row, &row, 1u8, &Default::default())?;
/// assert!(!verdict.is_right());
/// assert_eq!(verdict.mistakes(), [Mistake::Unchanged]);
/// # Ok::<(), inlife::Error>(())
/// ```
pub fn check(
    before: &Pattern,
    after: &Pattern,
    generations: impl Into<BigUint>,
    options: &Options,
) -> Result<Verdict> {
    let held = before.bytes() + after.bytes();
    options.run(held, |context| check_in(before, after, generations.into(), context))
}

fn check_in(
    before: &Pattern,
    after: &Pattern,
    generations: BigUint,
    context: &Context,
) -> Result<Verdict> {
    let framed = framed_like(after, before)?;
    let after = framed.as_ref().unwrap_or(after);
    let (size, other_size) = (before.size(), after.size());
    if let Some(((width, height), (columns, rows))) = size.zip(other_size).filter(|(a, b)| a != b) {
        let remark = format!("It has {rows} rows of {columns} cells, not {height} of {width}.");
        return Ok(Verdict { remarks: vec![remark], ..Verdict::default() });
    }
    let last_step = u8::from(!generations.is_zero());
    let earlier = later(before, &generations - last_step, context)?;
    let context = &context.part(1.0..1.0);
    let expected = later(&earlier, last_step, context)?;

    // The given cells, meaning what the right ones do and, if on a board, lying where they do.
    let on_one_board = size.and(other_size).is_some();
    let given = match after.as_board().zip(if on_one_board { before } else { after }.board_rect()) {
        None => after.clone_cells()?,
        Some((board, rect)) => {
            let mut board = board.try_clone()?;
            board.set_rule(expected.rule());
            board.set_generation(expected.generation().clone());
            if after.is_grid() != before.is_grid() {
                flip_by_background(&mut board);
            }
            match on_one_board {
                true => Pattern::board_at(board, rect.corner()),
                false => Plane::from_board(&board, rect.x, rect.y)?.into(),
            }
        }
    };
    let floating = !on_one_board && (after.is_grid() || after.unplaced);
    Case { before, earlier, expected, given, floating, generations, context }.judge()
}

/// A plaintext `picture` as a grid, if it was drawn in a frame of the size of `other`.
fn framed_like(picture: &Pattern, other: &Pattern) -> Result<Option<Pattern>> {
    let size = other.size().map(|(width, height)| (width.into(), height.into()));
    let fits = |frame: &&Rect| Some((frame.width.clone(), frame.height.clone())) == size;
    let frame = picture.drawn_frame.as_ref().filter(fits);
    frame.map(|frame| picture.cut_out(frame).map(Pattern::from)).transpose()
}

struct Case<'a> {
    before: &'a Pattern,
    /// The last generation but one.
    earlier: Pattern,
    expected: Pattern,
    /// The cells to check.
    given: Pattern,
    /// Whether their position is unknown.
    floating: bool,
    generations: BigUint,
    context: &'a Context<'a>,
}

impl Case<'_> {
    fn judge(&self) -> Result<Verdict> {
        let mut verdict = Verdict { on_grid: self.before.is_grid(), ..Verdict::default() };
        let offset = self.offset_from(&self.expected)?;
        verdict.right = self.allows(&offset);
        verdict.remarks.extend(offset.filter(|offset| *offset != Point::default()).map(
            |[x, y]| match self.floating {
                true => "It gives no position, so only its shape was compared.".into(),
                false => format!("Its shape is right, but it is moved by ({x}, {y})."),
            },
        ));
        if !verdict.right {
            self.find_cells(&mut verdict)?;
            self.find_mistakes(&mut verdict)?;
        }
        Ok(verdict)
    }

    /// How far the given cells lie from those of `pattern`, if they have the same shape.
    fn offset_from(&self, pattern: &Pattern) -> Result<Option<Point>> {
        let Some((board, rect)) = pattern.as_board().zip(pattern.board_rect()) else {
            return shape::offset(pattern, &self.given);
        };
        self.offset_from_board(board, &rect)
    }

    fn offset_from_board(&self, board: &Board, at: &Rect) -> Result<Option<Point>> {
        if self.given.as_board() == Some(board) && self.given.board_rect().as_ref() == Some(at) {
            return Ok(Some(Point::default()));
        }
        let (columns, rows) = board.bounding_box().unwrap_or_default();
        let given = self.given.bounding_box().unwrap_or_default();
        if (&given.width, &given.height) != (&columns.len().into(), &rows.len().into()) {
            return Ok(None);
        } else if columns.is_empty() {
            return Ok(Some(Default::default()));
        }
        let (x, y) = (given.x - columns.start, given.y - rows.start);
        let offset = [&x - &at.x, &y - &at.y];
        let cells = self.given.cut_out(&Rect { x, y, ..at.clone() })?;
        Ok((cells == *board).then_some(offset))
    }

    fn allows(&self, offset: &Option<Point>) -> bool {
        offset.as_ref().is_some_and(|offset| self.floating || *offset == Point::default())
    }

    fn find_cells(&self, verdict: &mut Verdict) -> Result<()> {
        let [earlier, wanted, given] = [&self.earlier, &self.expected, &self.given]
            .map(|pattern| pattern.bounding_box().unwrap_or_default());
        let board = self.before.frame();
        // Cells with no position are lined up with the right ones by their corners.
        let (dx, dy) = match board {
            None if self.floating => (&given.x - &wanted.x, &given.y - &wanted.y),
            _ => Default::default(),
        };
        let given = Rect { x: given.x - &dx, y: given.y - &dy, ..given };
        let frame = board.as_ref().unwrap_or(&earlier.union(&wanted)).union(&given);
        if board.as_ref().is_some_and(|board| *board != frame) {
            verdict.remarks.push("It has live cells beyond the board.".into());
            return Ok(());
        } else if board.is_none() && &frame.width * &frame.height > MOST_CELLS_FRAMED.into() {
            let [wanted, given] = [&self.expected, &self.given].map(Pattern::population);
            verdict.remarks.push(format!(
                "It has {given} live cells and should have {wanted}. They lie too far apart to list."
            ));
            return Ok(());
        }

        let cut = |pattern: &Pattern, frame| pattern.cut_out(frame);
        let own_frame = Rect { x: &frame.x + dx, y: &frame.y + dy, ..frame.clone() };
        let (expected, found) = (cut(&self.expected, &frame)?, cut(&self.given, &own_frame)?);
        for row in 0..expected.height() {
            let words = expected.row(row).iter().zip(found.row(row)).map(|(a, b)| a ^ b);
            for (word, differences) in words.enumerate().filter(|&(_, bits)| bits != 0) {
                verdict.wrong_count += u64::from(differences.count_ones());
                let room = MOST_CELLS_LISTED - verdict.wrong_cells.len();
                for bit in (0..64).filter(|bit| differences >> bit & 1 == 1).take(room) {
                    let expected = expected.get(word * 64 + bit, row);
                    let (x, y) = (&frame.x + word * 64 + bit, &frame.y + row);
                    let reason = (!self.generations.is_zero()).then(|| self.reason(&x, &y));
                    verdict.wrong_cells.push(WrongCell { x, y, expected, reason });
                }
            }
        }
        if expected.width().max(expected.height()) <= LONGEST_SIDE_DRAWN {
            verdict.picture = Some([cut(&self.earlier, &frame)?, expected, found]);
        }
        Ok(())
    }

    /// The live neighbours of a cell in the last generation but one, and what follows from them.
    fn reason(&self, x: &BigInt, y: &BigInt) -> (u32, Cause) {
        let mut square = 0;
        for (dx, dy) in (-1..=1).flat_map(|dy| (-1..=1).map(move |dx| (dx, dy))) {
            square = square << 1 | usize::from(self.earlier.is_alive_at(x + dx, y + dy));
        }
        let rule = match self.earlier.rule() {
            rule if self.earlier.is_grid() => rule,
            rule => rule.against_background(self.earlier.generation()),
        };
        ((square & !16).count_ones(), Cause::of(square, rule))
    }

    fn find_mistakes(&self, verdict: &mut Verdict) -> Result<()> {
        let Self { before, generations, context, .. } = self;
        let mut found = Vec::new();
        if let Some((board, frame)) = self.board_to_err_on(verdict)? {
            for (mistake, result) in mistakes::make(&board, generations, context)? {
                if self.allows(&self.offset_from_board(&result, &frame)?) {
                    found.push(mistake);
                }
            }
        }
        if before.size().is_some() && before.bounds().is_some_and(|it| it.edges == Edges::Dead) {
            match mistakes::wrap(before, generations, context)? {
                Some(torus) if self.allows(&self.offset_from(&torus)?) => {
                    found.push(Mistake::Wrapped);
                }
                Some(_) => {}
                None => {
                    verdict.remarks.push("Wrapped edges are tried only in shorter runs.".into())
                }
            }
        }
        found.extend(self.allows(&self.offset_from(before)?).then_some(Mistake::Unchanged));
        found.sort();
        found.dedup();
        verdict.mistakes = found;
        Ok(())
    }

    /// A board on which a plain program would run `before`, and where it lies, unless that is slow.
    fn board_to_err_on(&self, verdict: &mut Verdict) -> Result<Option<(Board, Rect)>> {
        let (before, generations) = (self.before, &self.generations);
        let frame = match (before.bounds(), before.size()) {
            _ if before.rule().has_b0() && !before.is_grid() => return Ok(None),
            (Some(_), None) => return Ok(None),
            (Some(_), Some(_)) => before.board_rect().unwrap_or_default(),
            (None, _) => {
                let Rect { x, y, width, height } = before.bounding_box().unwrap_or_default();
                let margin = generations + 1_u8;
                let (width, height) = (width + &margin * 2_u8, height + &margin * 2_u8);
                let margin = BigInt::from(margin);
                Rect { x: x - &margin, y: y - &margin, width, height }
            }
        };
        let cells = &frame.width * &frame.height;
        if cells.is_zero() {
            // There is nothing to miscount, and no number of generations would pass the limit.
            return Ok(None);
        } else if cells * generations.max(&1_u8.into()) > mistakes::MOST_STEPS.into() {
            verdict
                .remarks
                .push("Mistakes in counting are looked for only in smaller runs.".into());
            return Ok(None);
        }
        let mut board = before.cut_out(&frame)?;
        board.set_edges(before.bounds().map_or(Edges::Dead, |bounds| bounds.edges))?;
        Ok(Some((board, frame)))
    }
}
