//! Running a board on the engine that its [`Route`] names, and skipping ahead once it repeats.

use super::engine::layout::{PanelLayout, Shape};
use super::engine::panel::Panel;
use super::engine::short_rows;
use super::engine::single::SingleSteps;
use super::engine::tiling::{self, Tiling};
use super::{Board, Job, gpu};
use crate::kernel::Kernel;
use crate::run::{BoardFacts, Context, Cycle, Device, Options, PeriodFinder, Route, at_most};
use crate::{Error, Result};
use num_bigint::BigUint;
use num_traits::{One, Zero};

/// The buffers for single steps are some 18 rows a thread, which past this width is megabytes.
const WIDEST_THAT_KEEPS_BUFFERS: usize = 1 << 20;

/// The words times generations that are streamed between two polls.
const STREAMED_AT_ONCE: u64 = 1 << 16;

/// An engine with its working memory.
enum Stepper {
    Stream,
    Panel(Kernel, Box<Panel>),
    Tiling(Kernel, Tiling),
}

impl Stepper {
    /// The fastest that there is memory for.
    fn choose(board: &Board, generations: u64, context: &Context) -> Self {
        let (shape, backend) = (Shape::of(board.width, board.height, board.edges), context.backend);
        let facts = BoardFacts {
            threads: context.threads_for_panels(board.words.len(), generations),
            generations,
            is_untwisted: board.edges.are_untwisted(),
            fits_one_panel: tiling::fits_one_panel(shape),
            steps_without_copies: short_rows::suit(board.width, backend),
        };
        let kernel = || Kernel::new(&board.rule, backend);
        let mut route = Route::for_board(&facts, context.route);
        loop {
            let made = match route {
                Route::Stream => return Self::Stream,
                Route::Panel => Panel::new(&PanelLayout::shared(shape, backend.lanes()), backend)
                    .map(|panel| Self::Panel(kernel(), panel.into())),
                Route::Tiling(threads) => {
                    Tiling::new(shape, threads, backend).map(|it| Self::Tiling(kernel(), it))
                }
            };
            match made {
                Ok(stepper) => return stepper,
                Err(_) => route = route.leaner(),
            }
        }
    }

    /// Advances by some or all of `generations`, and returns by how many.
    fn advance(&mut self, board: &mut Board, generations: u64, context: &Context) -> Result<u64> {
        Ok(match self {
            Self::Stream => {
                let done = generations.min(1 + STREAMED_AT_ONCE / board.words.len() as u64);
                board.step_singly(done, context)?;
                done
            }
            Self::Panel(kernel, panel) => {
                panel.load(0, 0, &board.words);
                panel.advance(kernel, generations);
                panel.store(0, 0, &mut board.words);
                generations
            }
            Self::Tiling(kernel, tiling) => tiling.advance(kernel, &mut board.words, generations),
        })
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
        options.run(self.bytes(), |context| self.run(generations.into(), context))
    }

    #[inline]
    pub(crate) fn run(&mut self, generations: BigUint, context: &Context) -> Result<()> {
        if self.words.is_empty() || generations.is_zero() {
            self.generation += generations;
        } else if context.device == Device::Gpu {
            self.run_on_gpu(generations, context)?;
        } else if generations.is_one() {
            // A small board takes less time to step than an engine does to choose.
            context.poll()?;
            self.step_singly(1, context)?;
            self.generation += 1_u32;
        } else {
            self.run_on_cpu(generations, context)?;
        }
        Ok(())
    }

    fn run_on_cpu(&mut self, generations: BigUint, context: &Context) -> Result<()> {
        let mut stepper = Stepper::choose(self, at_most(&generations, u64::MAX), context);
        let (mut finder, mut now) = (PeriodFinder::default(), 0);
        let mut period = self.cycle.take().and_then(|cycle| cycle.period_of(&self.words));
        let outcome = context.drive(generations, |left, context| {
            let done = match period {
                Some(period) if *left >= period.into() => left - left % period,
                _ => {
                    let stepped =
                        stepper.advance(self, at_most(left, finder.wait(now)), context)?;
                    now += stepped;
                    match period {
                        None => period = finder.period(&self.words, now, &(left - stepped)),
                        Some(_) => finder = PeriodFinder::default(),
                    }
                    stepped.into()
                }
            };
            self.generation += &done;
            Ok(done)
        });
        // A caller who draws frames comes back for more.
        self.cycle =
            period.and_then(|period| Cycle::worth_keeping(&self.words, period)).map(Box::new);
        outcome
    }

    /// It can fail only before the first generation, for want of memory.
    #[inline]
    fn step_singly(&mut self, generations: u64, context: &Context) -> Result<()> {
        let mut steps = match self.single_steps.take() {
            Some(steps) => steps,
            None => self.new_single_steps(context)?,
        };
        (0..generations).try_for_each(|_| steps.step(&mut self.words, context))?;
        self.single_steps = (self.width <= WIDEST_THAT_KEEPS_BUFFERS).then_some(steps);
        Ok(())
    }

    #[inline(never)]
    fn new_single_steps(&self, context: &Context) -> Result<Box<SingleSteps>> {
        let kernel = Kernel::new(&self.rule, context.backend);
        SingleSteps::new(kernel, self.width, self.height, self.edges).map(Box::new)
    }

    fn run_on_gpu(&mut self, generations: BigUint, context: &Context) -> Result<()> {
        let job = Job { rule: self.rule, edges: self.edges, context };
        let mut left = [generations.clone()];
        let outcome = gpu::advance((self.width, self.height), &mut self.words, &mut left, &job);
        if let Ok(()) | Err(Error::Interrupted) = outcome {
            self.generation += generations - &left[0];
        }
        outcome
    }
}
