//! Which part of the pattern is on the screen.
//!
//! Places are counted in eighths of a cell, so that one shift serves for a magnified view, where a
//! cell is up to eight pixels wide, and for a distant one.

use super::document::Cell;
use super::picture::Pixel;
use super::status::power_of_two;
use inlife::{BigInt, Pattern, Rect, Window};

/// The level at which a pixel is a cell.
const CELL_LEVEL: u32 = 3;
const FARTHEST_LEVEL: u32 = 1100;

#[derive(Clone)]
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
        let scene = pattern.scene();
        let fills_screen = scene.is_some() && pattern.bounds().is_some();
        let Rect { x, y, width, height } = scene.unwrap_or_default();
        let sides = [width, height].map(|side| BigInt::from(side) << CELL_LEVEL);
        let level =
            |axis: usize| (&sides[axis] / self.size[axis].saturating_sub(2).max(1)).bits() as u32;
        // On the plane, a small pattern needs room to move.
        self.level = level(0).max(level(1)).max(if fills_screen { 0 } else { CELL_LEVEL - 1 });
        self.centre = [(x << CELL_LEVEL) + &sides[0] / 2, (y << CELL_LEVEL) + &sides[1] / 2];
    }

    /// Moves right and down by some pixels.
    pub fn pan(&mut self, pixels: [i64; 2]) {
        for (centre, pixels) in self.centre.iter_mut().zip(pixels) {
            *centre += BigInt::from(pixels) << self.level;
        }
    }

    /// Moves nearer by a factor of 2^`steps`. What is at `pixel` stays put.
    pub fn move_nearer(&mut self, steps: i32, pixel: [i64; 2]) {
        let offset = self.offset_from_middle(pixel);
        self.pan(offset);
        self.level = self.level.saturating_add_signed(-steps).min(FARTHEST_LEVEL);
        self.pan(offset.map(|pixels| -pixels));
    }

    /// The same, but if no live cell would be left in sight, the nearest comes to the middle.
    pub fn move_nearer_to_cells(&mut self, steps: i32, pixel: [i64; 2], pattern: &Pattern) {
        let mut before = self.clone();
        self.move_nearer(steps, pixel);
        if self.render(pattern, false).into_iter().any(Pixel::is_live) {
            return;
        }
        let width = self.size[0] as i64;
        let live = (0..).zip(before.render(pattern, false)).filter(|(_, pixel)| pixel.is_live());
        let distance = |[x, y]: &[i64; 2]| (x - pixel[0]).pow(2) + (y - pixel[1]).pow(2);
        let nearest = live.map(|(index, _)| [index % width, index / width]).min_by_key(distance);
        if let Some(nearest) = nearest {
            before.pan(before.offset_from_middle(nearest));
            self.centre = before.centre;
        }
    }

    /// Moves just far enough to show all of `cell`.
    pub fn reveal(&mut self, cell: &Cell) {
        let (pixel, side) = (self.pixel_of(cell), 1 << self.magnification());
        let last = self.size.map(|pixels| (pixels as i64 - side).max(0));
        self.pan([0, 1].map(|axis| pixel[axis] - pixel[axis].clamp(0, last[axis])));
    }

    pub fn middle(&self) -> [i64; 2] {
        self.size.map(|side| side as i64 / 2)
    }

    fn offset_from_middle(&self, pixel: [i64; 2]) -> [i64; 2] {
        [0, 1].map(|axis| pixel[axis] - self.middle()[axis])
    }

    /// A pixel is 2^this cells wide, unless cells are magnified.
    pub fn zoom(&self) -> u32 {
        self.level.saturating_sub(CELL_LEVEL)
    }

    /// A cell is 2^this pixels wide, unless cells are reduced.
    fn magnification(&self) -> u32 {
        CELL_LEVEL.saturating_sub(self.level)
    }

    /// The top left pixel, counted from the one that starts at the cell (0, 0).
    fn first_pixel(&self) -> [BigInt; 2] {
        let [x, y] = [0, 1].map(|axis| (&self.centre[axis] >> self.level) - self.size[axis] / 2);
        // The mouse points at whole characters, so none may straddle two magnified cells.
        [x, if self.magnification() > 0 { y >> 1 << 1 } else { y }]
    }

    pub fn cell_at(&self, pixel: [i64; 2]) -> Cell {
        let first = self.first_pixel();
        [0, 1].map(|axis| (&first[axis] + pixel[axis]) << self.level >> CELL_LEVEL)
    }

    /// The top left pixel of `cell`. If that is far off the screen, so is the result.
    pub fn pixel_of(&self, cell: &Cell) -> [i64; 2] {
        let first = self.first_pixel();
        let pixel = |axis: usize| (&cell[axis] << CELL_LEVEL >> self.level) - &first[axis];
        [0, 1].map(|axis| i32::try_from(pixel(axis)).unwrap_or(i32::MAX).into())
    }

    /// Whether any part of `cell` is on the screen.
    pub fn shows(&self, cell: &Cell) -> bool {
        let (pixel, side) = (self.pixel_of(cell), 1 << self.magnification());
        (0..2).all(|axis| (1 - side..self.size[axis] as i64).contains(&pixel[axis]))
    }

    /// Pixels to cells, such as `4:1` or `1:2^12`.
    pub fn scale(&self) -> String {
        match self.level.checked_sub(CELL_LEVEL) {
            Some(zoom) => format!("1:{}", power_of_two(zoom)),
            None => format!("{}:1", 1 << (CELL_LEVEL - self.level)),
        }
    }

    /// The screen's pixels, row by row. Only magnified cells can be `chequered`.
    pub fn render(&self, pattern: &Pattern, chequered: bool) -> Vec<Pixel> {
        let (zoom, magnify, first) = (self.zoom(), self.magnification(), self.first_pixel());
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
        let parity = usize::from(window.x.bit(0) != window.y.bit(0));
        let pixel = |x: usize, y: usize| {
            let (x, y) = ((x + skip_x) >> magnify, (y + skip_y) >> magnify);
            match shades[y * width + x] {
                _ if !columns.contains(&x) || !rows.contains(&y) => Pixel::Outside,
                0 if chequered && magnify > 0 && (x + y) % 2 != parity => Pixel::Chequer,
                0 => Pixel::Dead,
                shade => Pixel::Live(shade),
            }
        };
        (0..self.size[1]).flat_map(|y| (0..self.size[0]).map(move |x| pixel(x, y))).collect()
    }
}

fn clamped(number: BigInt) -> usize {
    number.max(BigInt::ZERO).try_into().unwrap_or(usize::MAX)
}
