//! Edits at the cursor: strokes, and patterns that are placed.

use super::Viewer;
use super::document::{Action, Cell};
use crate::failure::{Failure, Result};
use inlife::{BigInt, Pattern, Rect, Symmetry, builtin, format};

/// Placing a pattern lists its cells one by one, outside the memory budget.
const MOST_PASTED_CELLS: u32 = 100_000;

/// A line that is being drawn or erased. It is undone as a whole.
pub struct Stroke {
    pub action: Action,
    /// Whether the mouse leads it, and not the keyboard.
    pub by_mouse: bool,
    /// The cell that it has reached.
    end: Cell,
    has_changed_cells: bool,
}

/// A pattern that follows the cursor until it is placed.
pub struct Held {
    pub name: String,
    /// Its middle is at (0, 0), so that it turns about the cursor.
    cells: Pattern,
}

impl Held {
    /// A built-in pattern, or an apgcode.
    pub fn named(name: &str) -> Result<Self> {
        Self::centred(name, builtin::pattern(name)?)
    }

    fn centred(name: &str, cells: Pattern) -> Result<Self> {
        let Rect { x, y, width, height } = cells.bounding_box().unwrap_or_default();
        let cells =
            cells.shifted(-x - BigInt::from(width / 2u8), -y - BigInt::from(height / 2u8))?;
        Ok(Self { name: name.into(), cells })
    }

    pub fn transform(&mut self, symmetry: Symmetry) -> Result {
        self.cells = self.cells.transformed(symmetry)?;
        Ok(())
    }

    pub fn at(&self, [x, y]: &Cell) -> Result<Pattern> {
        Ok(self.cells.shifted(x.clone(), y.clone())?)
    }
}

impl Viewer<'_> {
    /// Starts a stroke at the cursor. From a live cell it erases.
    pub fn start_stroke(&mut self, always_erases: bool, by_mouse: bool) -> Result {
        self.prepare_to_edit()?;
        let [x, y] = self.cursor.clone();
        let erases = always_erases || self.document.pattern.get(x, y);
        let action = if erases { Action::Erasing } else { Action::Drawing };
        let end = self.cursor.clone();
        self.stroke = Some(Stroke { action, by_mouse, end, has_changed_cells: false });
        self.extend_stroke()
    }

    /// Brings the stroke, if there is one, to the cursor. It leaves out what is beyond the grid.
    pub fn extend_stroke(&mut self) -> Result {
        let Some(stroke) = &mut self.stroke else { return Ok(()) };
        let mut cells = line(&stroke.end, &self.cursor);
        stroke.end = self.cursor.clone();
        cells.retain(|cell| is_on_grid(&self.document.pattern, cell));
        stroke.has_changed_cells |=
            self.document.edit(stroke.action, cells, stroke.has_changed_cells)?;
        self.message = (!is_on_grid(&self.document.pattern, &self.cursor))
            .then(|| "that cell is outside the grid".into());
        Ok(())
    }

    /// Holds the live cells of `text`, which is a pattern's name or the contents of a file.
    pub fn hold_pasted(&mut self, text: &str) -> Result {
        let held = Held::named(text.trim()).or_else(|_| {
            let loaded = format::read(text.as_bytes(), None)?;
            if loaded.pattern.population() > MOST_PASTED_CELLS.into() {
                return Err(Failure::new(format!(
                    "it has over {MOST_PASTED_CELLS} live cells: open it as a file"
                )));
            }
            self.message = loaded.warnings.first().cloned();
            Held::centred("the pattern", Pattern::from_cells(loaded.pattern.big_cells()?)?)
        })?;
        (self.held, self.is_drawing) = (Some(held), true);
        self.keep_cursor_in_sight();
        Ok(())
    }

    /// Adds the cells of the held pattern: all of them, or none.
    pub fn place(&mut self) -> Result {
        self.prepare_to_edit()?;
        let Some(held) = &self.held else { return Ok(()) };
        let cells = Vec::from_iter(held.at(&self.cursor)?.big_cells()?.map(Cell::from));
        if !cells.iter().all(|cell| is_on_grid(&self.document.pattern, cell)) {
            return Err(Failure::new(format!("{} would reach outside the grid here", held.name)));
        }
        self.document.edit(Action::Placing, cells, false)?;
        self.held = None;
        Ok(())
    }

    /// Moves the cursor by a cell, or from afar by a pixel. The view follows it.
    pub fn move_cursor(&mut self, direction: [i64; 2]) -> Result {
        for (at, sign) in self.cursor.iter_mut().zip(direction) {
            *at += BigInt::from(sign) << self.camera.zoom();
        }
        self.camera.reveal(&self.cursor);
        self.extend_stroke()
    }

    fn prepare_to_edit(&mut self) -> Result {
        if self.camera.zoom() > 0 {
            let scale = self.camera.scale();
            return Err(Failure::new(format!(
                "cells are too small to draw at {scale}: + zooms in"
            )));
        }
        self.pause();
        Ok(())
    }
}

fn is_on_grid(pattern: &Pattern, [x, y]: &Cell) -> bool {
    let Some((bounds, grid)) = pattern.bounds().zip(pattern.board_rect()) else { return true };
    let is_within = |offset: BigInt, side: Option<usize>| {
        side.is_none_or(|side| usize::try_from(offset).is_ok_and(|offset| offset < side))
    };
    is_within(x - grid.x, bounds.width) && is_within(y - grid.y, bounds.height)
}

/// The cells of a straight line, with both its ends. Each touches the next.
fn line(from: &Cell, to: &Cell) -> Vec<Cell> {
    let offset = [0, 1].map(|axis| {
        i64::try_from(&to[axis] - &from[axis]).expect("a stroke ends when the view jumps")
    });
    let steps = offset[0].abs().max(offset[1].abs()).max(1);
    let rounded = |step: i64, axis: usize| (2 * step * offset[axis] + steps).div_euclid(2 * steps);
    (0..=steps).map(|step| [0, 1].map(|axis| &from[axis] + rounded(step, axis))).collect()
}
