//! Running a board: choosing an engine, reporting progress, and skipping ahead once it repeats.

use super::Board;
use super::gpu;
use super::layout::{Layout, Shape};
use super::panel::Panel;
use super::short_rows;
use super::single::SingleSteps;
use super::tiling::{self, Tiling};
use crate::count::at_most;
use crate::kernel::Kernel;
use crate::options::Job;
use crate::{BigUint, Device, Edges, Error, Options, Result};
use num_traits::{One, ToPrimitive, Zero};

/// Copying a board into panels and out again pays from this many generations on; but only from
/// the second number for a board whose single steps copy nothing.
const PANEL_GENERATIONS: u64 = 10;
const PANEL_GENERATIONS_FOR_SHORT_ROWS: u64 = 32;

/// A thread needs this many cells to earn back its margins, and the work of this many generations on
/// them to earn back its memory and the time that it takes to wake.
const CELLS_A_THREAD: usize = 1 << 19;
const GENERATIONS_A_THREAD: usize = 512;

/// The buffers for single steps are some 18 rows a thread, which past this width is megabytes.
const WIDEST_THAT_KEEPS_BUFFERS: usize = 1 << 20;

/// The board is compared with an earlier one this often, which costs about 1%.
const COMPARE_EVERY: u64 = 512;

/// The largest board, in bytes, that is copied to find a repeat.
pub const LARGEST_WATCHED: usize = 16 << 20;

enum Stepper {
    /// One generation at a time: for short runs, and for edges that twist.
    Single,
    Panel(Kernel, Box<Panel>),
    Tiles(Kernel, Tiling),
}

/// The number of threads that it pays to run one board of this many words on.
pub fn threads_for_board(words: usize, generations: u64, options: &Options) -> usize {
    let shares = words * 64 / CELLS_A_THREAD;
    let generations = generations.min(GENERATIONS_A_THREAD as u64) as usize;
    options.threads_for(shares * generations / GENERATIONS_A_THREAD)
}

impl Stepper {
    fn new(board: &Board, generations: u64, options: &Options) -> Result<Self> {
        let shape = Shape::of(board.width, board.height, board.edges);
        let fewest = match short_rows::suit(board.width, options.backend) {
            true => PANEL_GENERATIONS_FOR_SHORT_ROWS,
            false => PANEL_GENERATIONS,
        };
        let Some(shape) = shape.filter(|_| generations >= fewest) else {
            return Ok(Self::Single);
        };
        let threads = threads_for_board(board.words.len(), generations, options);
        let (kernel, backend) = (Kernel::new(&board.rule, options.backend), options.backend);
        Ok(if threads == 1 && tiling::fits_one_panel(shape) {
            Self::Panel(
                kernel,
                Box::new(Panel::new(&Layout::shared(shape, backend.lanes()), backend)?),
            )
        } else {
            Self::Tiles(kernel, Tiling::new(shape, threads, backend)?)
        })
    }

    /// Advances by some or all of `generations`, and returns by how many.
    fn advance(&mut self, board: &mut Board, generations: u64, options: &Options) -> Result<u64> {
        Ok(match self {
            Self::Single => {
                let done = generations.min(1 + (1 << 16) / board.words.len() as u64);
                board.step_singly(done, options)?;
                done
            }
            Self::Panel(kernel, panel) => {
                panel.load(0, 0, &board.words);
                panel.advance(kernel, generations);
                panel.store(0, 0, &mut board.words);
                generations
            }
            Self::Tiles(kernel, tiling) => tiling.advance(kernel, &mut board.words, generations),
        })
    }
}

impl Shape {
    /// The shape of a board whose edges are dead or joined without a twist.
    pub fn of(width: usize, height: usize, edges: Edges) -> Option<Self> {
        let wraps = edges == Edges::Torus;
        (wraps || edges == Edges::Dead).then_some(Self {
            width,
            height,
            wraps_x: wraps,
            wraps_y: wraps,
        })
    }
}

/// Brent's cycle finder: it keeps one earlier board, and renews it ever more rarely.
#[derive(Default)]
pub struct RepeatWatch {
    earlier: Vec<u64>,
    /// When that was saved, in generations since the start of the run.
    saved_at: u64,
}

impl RepeatWatch {
    /// A number of generations after which the board is known to return.
    pub fn period(&mut self, words: &[u64], now: u64) -> Option<u64> {
        if self.earlier == words {
            return Some(now - self.saved_at);
        }
        if now >= self.saved_at + self.saved_at / 2 {
            words.clone_into(&mut self.earlier);
            self.saved_at = now;
        }
        None
    }
}

impl Board {
    /// Advances the board in place, on all cores when that pays.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.advance_with(generations, &Options::default())
    }

    /// Advances the board in place. If that fails or is stopped, the board is whole, at the
    /// generation that [`Board::generation`] gives.
    ///
    /// Once a board of up to 16 MiB repeats, the rest of the run is skipped, so a board that settles
    /// can be sent any distance.
    pub fn advance_with(
        &mut self,
        generations: impl Into<BigUint>,
        options: &Options,
    ) -> Result<()> {
        let mut left: BigUint = generations.into();
        if self.words.is_empty() || left.is_zero() {
            self.generation += left;
            return Ok(());
        }
        if options.device == Device::Gpu {
            return self.advance_on_gpu(left, options);
        }
        if left.is_one() {
            // A small board takes less time to step than the rest of this function would.
            options.report(0.0)?;
            self.step_singly(1, options)?;
            self.generation += 1_u32;
            return Ok(());
        }
        let mut stepper = Stepper::new(self, at_most(&left, u64::MAX), options)?;
        let total = left.to_f64().unwrap_or(f64::INFINITY);
        let room = options.max_memory.map_or(usize::MAX, |bytes| bytes / 2);
        let watched = size_of_val(&*self.words) <= LARGEST_WATCHED.min(room);
        let (mut watch, mut now) = (RepeatWatch::default(), 0);
        while !left.is_zero() {
            options.report(now as f64 / total)?;
            let done = stepper.advance(
                self,
                at_most(&left, COMPARE_EVERY - now % COMPARE_EVERY),
                options,
            )?;
            now += done;
            left -= done;
            self.generation += done;
            if watched
                && now % COMPARE_EVERY == 0
                && at_most(&left, COMPARE_EVERY) == COMPARE_EVERY
                && let Some(period) = watch.period(&self.words, now)
            {
                let rest = &left % period;
                self.generation += left - &rest;
                left = rest;
            }
        }
        Ok(())
    }

    /// It can fail only before the first generation, for want of memory.
    #[inline]
    fn step_singly(&mut self, generations: u64, options: &Options) -> Result<()> {
        let mut steps =
            self.single_steps.take().unwrap_or_else(|| Box::new(SingleSteps::new(self)));
        (0..generations).try_for_each(|_| steps.step(&mut self.words, options))?;
        self.single_steps = (self.width <= WIDEST_THAT_KEEPS_BUFFERS).then_some(steps);
        Ok(())
    }

    fn advance_on_gpu(&mut self, generations: BigUint, options: &Options) -> Result<()> {
        let job = Job { rule: self.rule, edges: self.edges, options };
        let mut left = [generations.clone()];
        let outcome = gpu::advance((self.width, self.height), &mut self.words, &mut left, &job);
        if let Ok(()) | Err(Error::Interrupted) = outcome {
            self.generation += generations - &left[0];
        }
        outcome
    }
}
