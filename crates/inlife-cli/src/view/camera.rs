//! Which part of the pattern is on the screen.
//!
//! Places are counted in eighths of a cell, so that one shift serves for a magnified view, where a
//! cell is up to eight pixels wide, and for a distant one.

use inlife::{BigInt, Pattern, Rect, Window};

/// The level at which a pixel is a cell.
const CELL_LEVEL: u32 = 3;
const FARTHEST_LEVEL: u32 = 1100;

/// A pixel beyond the edges of a bounded grid. No density is drawn this faintly.
pub const OUTSIDE: u8 = 1;

pub struct Camera {
    centre: [BigInt; 2],
    /// A pixel is 2^`level` eighths of a cell wide.
    level: u32,
    /// The width and the height of the screen, in pixels.
    pub size: [usize; 2],
}

impl Camera {
    pub fn new(size: [usize; 2]) -> Self {
        Self { centre: Default::default(), level: CELL_LEVEL, size }
    }

    /// Shows the whole board, or else all live cells, as large as will fit.
    pub fn fit(&mut self, pattern: &Pattern) {
        let Rect { x, y, width, height } = pattern.scene().unwrap_or_default();
        let sides = [width, height].map(|side| BigInt::from(side) << CELL_LEVEL);
        let level =
            |axis: usize| (&sides[axis] / self.size[axis].saturating_sub(2).max(1)).bits() as u32;
        // On the plane, a small pattern needs room to move.
        self.level =
            level(0).max(level(1)).max(if pattern.bounds().is_some() { 0 } else { CELL_LEVEL - 1 });
        self.centre = [(x << CELL_LEVEL) + &sides[0] / 2, (y << CELL_LEVEL) + &sides[1] / 2];
    }

    /// Moves right and down by some pixels.
    pub fn pan(&mut self, pixels: [i64; 2]) {
        for (centre, pixels) in self.centre.iter_mut().zip(pixels) {
            *centre += BigInt::from(pixels) << self.level;
        }
    }

    /// Moves nearer by a factor of 2^`steps`. What is at `pixel`, or else at the centre, stays put.
    pub fn zoom(&mut self, steps: i32, pixel: Option<[i64; 2]>) {
        let offset =
            pixel.map_or([0; 2], |at| [0, 1].map(|axis| at[axis] - self.size[axis] as i64 / 2));
        self.pan(offset);
        self.level = self.level.saturating_add_signed(-steps).min(FARTHEST_LEVEL);
        self.pan(offset.map(|pixels| -pixels));
    }

    /// Pixels to cells, such as `4:1` or `1:2^12`.
    pub fn scale(&self) -> String {
        match self.level.checked_sub(CELL_LEVEL) {
            Some(zoom) => format!("1:{}", super::power_of_two(zoom)),
            None => format!("{}:1", 1 << (CELL_LEVEL - self.level)),
        }
    }

    /// The screen's pixels, row by row, as [`Pattern::draw`] shades them.
    pub fn shoot(&self, pattern: &Pattern) -> Vec<u8> {
        let (zoom, magnify) =
            (self.level.saturating_sub(CELL_LEVEL), CELL_LEVEL.saturating_sub(self.level));
        let first = [0, 1].map(|axis| (&self.centre[axis] >> self.level) - self.size[axis] / 2);
        let [x, y] = first.each_ref().map(|pixel| pixel >> magnify << zoom);
        let [skip_x, skip_y] = first.map(|pixel| clamped(&pixel - (&pixel >> magnify << magnify)));
        let [width, height] = self.size.map(|side| (side >> magnify) + 2);
        let window = Window { x, y, zoom, width, height };
        let shades = pattern.draw(&window);
        let (grid, bounds) = (pattern.board_rect().unwrap_or_default(), pattern.bounds());
        let inside = |corner: &BigInt, start: BigInt, side: Option<usize>| {
            let Some(side) = side else { return 0..usize::MAX };
            let start = -((corner - start) >> zoom);
            clamped(start.clone())..clamped(start + ((BigInt::from(side) - 1u8) >> zoom) + 1u8)
        };
        let columns = inside(&window.x, grid.x, bounds.and_then(|bounds| bounds.width));
        let rows = inside(&window.y, grid.y, bounds.and_then(|bounds| bounds.height));
        let pixel = |x: usize, y: usize| {
            let (x, y) = ((x + skip_x) >> magnify, (y + skip_y) >> magnify);
            if columns.contains(&x) && rows.contains(&y) { shades[y * width + x] } else { OUTSIDE }
        };
        (0..self.size[1]).flat_map(|y| (0..self.size[0]).map(move |x| pixel(x, y))).collect()
    }
}

fn clamped(number: BigInt) -> usize {
    number.max(BigInt::ZERO).try_into().unwrap_or(usize::MAX)
}
