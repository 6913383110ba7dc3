//! Checking what someone else's Life program made of a pattern.
//!
//! The given cells are compared with the right ones, on the plane unless both are boards of one size.
//! If they differ, they are compared with the result of each classic mistake, which is named if it
//! alone gives them.

use super::mistakes::Suspects;
use super::verdict::{LONGEST_SIDE_DRAWN, MOST_CELLS_LISTED};
use super::{Cause, Mistake, Verdict, WrongCell, later, mistakes};
use crate::Result;
use crate::geometry::{Edges, Point, Rect, offset, set_bits};
use crate::pattern::Pattern;
use crate::run::{Context, Options, at_most};
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;
use std::borrow::Cow;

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
    let generations = generations.into();
    options.run(before.bytes() + after.bytes(), |context| {
        let framed = framed_like(after, before)?;
        let after = framed.as_ref().unwrap_or(after);
        let sizes = before.size().zip(after.size());
        if let Some(((width, height), (columns, rows))) = sizes.filter(|(a, b)| a != b) {
            let remark = format!("It has {rows} rows of {columns} cells, not {height} of {width}.");
            return Ok(Verdict { remarks: vec![remark], ..Verdict::default() });
        }
        let earlier = match at_most(&generations, 2) {
            2 => &later(before, &generations - 1_u8, context)?,
            _ => before,
        };
        let context = &context.part(1.0..1.0);
        let expected = &later(earlier, at_most(&generations, 1), context)?;
        let given = &*comparable(after, expected)?;
        let floating = sizes.is_none() && (after.is_grid() || after.unplaced);
        Case { before, earlier, expected, given, floating, generations, context }.judge()
    })
}

/// A plaintext `picture` as a grid, if it was drawn in a frame of the size of `other`.
fn framed_like(picture: &Pattern, other: &Pattern) -> Result<Option<Pattern>> {
    let size = other.size().map(|(width, height)| (width.into(), height.into()));
    let fits = |frame: &&Rect| Some((frame.width.clone(), frame.height.clone())) == size;
    let frame = picture.drawn_frame.as_ref().filter(fits);
    frame.map(|frame| picture.to_board(frame).map(Pattern::from)).transpose()
}

/// The `given` cells against the same B0 background as the `expected` ones and, if both are on
/// finite boards, in the same place. They are copied only if that changes them.
fn comparable<'a>(given: &'a Pattern, expected: &Pattern) -> Result<Cow<'a, Pattern>> {
    let Some(own) = given.board_rect() else { return Ok(Cow::Borrowed(given)) };
    let corner = given.size().and(expected.frame()).as_ref().unwrap_or(&own).corner();
    let is_inverted =
        given.is_grid() != expected.is_grid() && expected.rule().background(expected.generation());
    if corner == own.corner() && !is_inverted {
        return Ok(Cow::Borrowed(given));
    }
    let mut board = given.to_board(&own)?;
    if is_inverted {
        board.invert();
    }
    Ok(Cow::Owned(Pattern::board_at(board, corner)))
}

struct Case<'a> {
    before: &'a Pattern,
    /// The last generation but one.
    earlier: &'a Pattern,
    expected: &'a Pattern,
    /// The cells to check.
    given: &'a Pattern,
    /// Whether their position is unknown.
    floating: bool,
    generations: BigUint,
    context: &'a Context<'a>,
}

impl Case<'_> {
    fn judge(&self) -> Result<Verdict> {
        let mut verdict = Verdict { on_grid: self.before.is_grid(), ..Verdict::default() };
        let offset = self.expected.offset_to(self.given)?;
        verdict.right = offset.as_ref().is_some_and(|offset| self.allows(offset));
        if let Some([x, y]) = offset.filter(|offset| *offset != Point::default()) {
            verdict.remarks.push(match self.floating {
                true => "It gives no position, so only its shape was compared.".into(),
                false => format!("Its shape is right, but it is moved by ({x}, {y})."),
            });
        }
        if !verdict.right {
            self.find_cells(&mut verdict)?;
            self.find_mistakes(&mut verdict)?;
        }
        Ok(verdict)
    }

    fn allows(&self, offset: &Point) -> bool {
        self.floating || *offset == Point::default()
    }

    /// Whether the given cells are those of `pattern`.
    fn matches(&self, pattern: &Pattern) -> Result<bool> {
        Ok(pattern.offset_to(self.given)?.is_some_and(|offset| self.allows(&offset)))
    }

    fn find_cells(&self, verdict: &mut Verdict) -> Result<()> {
        let [earlier, wanted, given] = [self.earlier, self.expected, self.given]
            .map(|pattern| pattern.bounding_box().unwrap_or_default());
        let board = self.before.frame();
        // Cells with no position are lined up with the right ones by their corners.
        let [x, y] = if self.floating && board.is_none() { &wanted } else { &given }.corner();
        let shift = offset(&[x.clone(), y.clone()], &given.corner());
        let frame =
            board.as_ref().unwrap_or(&earlier.union(&wanted)).union(&Rect { x, y, ..given });
        if board.as_ref().is_some_and(|board| *board != frame) {
            verdict.remarks.push("It has live cells beyond the board.".into());
            return Ok(());
        } else if board.is_none() && &frame.width * &frame.height > MOST_CELLS_FRAMED.into() {
            let [wanted, given] = [self.expected, self.given].map(Pattern::population);
            verdict.remarks.push(format!(
                "It has {given} live cells and should have {wanted}. They lie too far apart to list."
            ));
            return Ok(());
        }

        let expected = self.expected.cells_in(&frame)?;
        let found = self.given.cells_in(&frame.clone().moved(&shift))?;
        for row in 0..expected.height() {
            let words = expected.row(row).iter().zip(found.row(row)).map(|(a, b)| a ^ b);
            for (word, differences) in words.enumerate().filter(|&(_, bits)| bits != 0) {
                verdict.wrong_count += u64::from(differences.count_ones());
                let room = MOST_CELLS_LISTED - verdict.wrong_cells.len();
                for bit in set_bits(differences).take(room) {
                    let expected = expected.get(word * 64 + bit, row);
                    let (x, y) = (&frame.x + word * 64 + bit, &frame.y + row);
                    let reason = (!self.generations.is_zero()).then(|| self.reason(&x, &y));
                    verdict.wrong_cells.push(WrongCell { x, y, expected, reason });
                }
            }
        }
        if expected.width().max(expected.height()) <= LONGEST_SIDE_DRAWN {
            let earlier = self.earlier.to_board(&frame)?;
            verdict.picture = Some([earlier, expected.try_clone()?, found.try_clone()?]);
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
        let (mut suspects, remarks) = (Suspects::default(), &mut verdict.remarks);
        let edges = before.bounds().map_or(Edges::Dead, |bounds| bounds.edges);
        let mut only_common = false;
        if let Some(frame) = self.frame_of_a_plain_program() {
            let steps = at_most(generations, u64::MAX);
            let work = &frame.width * &frame.height * steps.max(1);
            if work > mistakes::MOST_STEPS.into() {
                remarks.push("Mistakes in counting are looked for only in smaller runs.".into());
            } else {
                only_common = work > mistakes::MOST_STEPS_FOR_ALL.into();
                let mut board = before.to_board(&frame)?;
                board.set_edges(edges)?;
                let is_match = |result| self.matches(&Pattern::board_at(result, frame.corner()));
                suspects.try_forms(&board, steps, only_common, context, is_match)?;
                if steps == 1 && self.given.frame().as_ref() == Some(&frame) {
                    suspects.try_rules(&board, &self.given.to_board(&frame)?)?;
                }
            }
        }
        if before.size().is_some() && edges == Edges::Dead {
            match mistakes::wrap(before, generations, context)? {
                Some(torus) if self.matches(&torus)? => suspects.found.push(Mistake::Wrapped),
                Some(_) => {}
                None => remarks.push("Wrapped edges are tried only in shorter runs.".into()),
            }
        }
        if self.matches(before)? {
            suspects.found.push(Mistake::Unchanged);
        }
        match suspects.culprit(Some(verdict.wrong_count).filter(|&count| count > 0)) {
            Some(Mistake::CountReset) if suspects.found.contains(&Mistake::CountNotReset) => {
                remarks.push("A count that is never reset would give the same cells.".into());
                verdict.mistakes.push(Mistake::CountReset);
            }
            Some(mistake) => verdict.mistakes.push(mistake),
            None if !suspects.found.is_empty() => remarks.push(
                "This board does not tell the possible mistakes apart: try a larger, random one."
                    .into(),
            ),
            None if only_common => {
                remarks
                    .push("Only the commonest mistakes are looked for in so large a run.".into());
            }
            None => {}
        }
        Ok(())
    }

    /// Where the board lies on which a plain program would run `before`, if there is one with any
    /// cells. On the plane it has a halo that the pattern cannot cross in time.
    fn frame_of_a_plain_program(&self) -> Option<Rect> {
        if self.before.rule().has_b0() && !self.before.is_grid() {
            return None;
        } else if self.before.bounds().is_some() {
            return self.before.frame().filter(|frame| !frame.is_empty());
        }
        let halo = at_most(&self.generations, u64::MAX - 1) + 1;
        Some(self.before.bounding_box().unwrap_or_default().grown(halo))
    }
}
