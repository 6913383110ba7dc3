//! Running one board of the caller's on the engine that its [`ArrayRoute`] names.

use super::view::View;
use super::{Encoding, Job, in_place, integers};
use crate::Result;
use crate::board::Board;
use crate::run::{ArrayFacts, ArrayRoute, Context};
use std::iter::repeat;
use std::sync::atomic::AtomicBool;

impl View<'_> {
    #[inline]
    pub fn facts(&self, generations: u64, job: &Job) -> ArrayFacts {
        let (width, height, edges) = (self.width, self.height, job.edges);
        let fold_bytes =
            integers::suit(self, 1, job.context.backend).then_some(self.encoding.size());
        ArrayFacts { width, height, generations, edges, fold_bytes, is_nested: false, batch: None }
    }

    /// Checks and advances a board that is not empty.
    pub fn advance(&mut self, route: ArrayRoute, generations: u64, job: &Job) -> Result<()> {
        let threads = match route {
            ArrayRoute::Packed => job.context.threads_to_wake(self.work(), self.height),
            _ => job.context.threads_for_work(self.work(), self.height),
        };
        let (rows, backend) = (self.slab_rows(threads), job.context.backend);
        if *self.encoding != Encoding::BOOL {
            let valid = AtomicBool::new(true);
            self.for_each_slab(rows, repeat(()), |slab, ()| slab.check(backend, &valid));
            if !valid.into_inner() {
                return self.find_fault();
            }
        }
        match route {
            _ if generations == 0 => {}
            ArrayRoute::Packed => {
                let mut board = Board::new(self.width, self.height)?;
                let parts = board.words_mut().chunks_mut(rows * self.width.div_ceil(64));
                self.for_each_slab(rows, parts, |slab, part| slab.pack(backend, slab.all(), part));
                board.set_rule(job.rule);
                board.set_edges(job.edges)?;
                board.run(generations.into(), job.context)?;
                self.copy_from(&board, job.context);
            }
            _ => self.step(route, job),
        }
        Ok(())
    }

    /// One generation in place, on cells that have been checked.
    #[inline]
    pub fn step(&mut self, route: ArrayRoute, job: &Job) {
        match route {
            ArrayRoute::EightRows => integers::step(self, 1, job),
            _ => in_place::step(self, job),
        }
    }

    pub fn copy_from(&mut self, board: &Board, context: &Context) {
        let rows = self.slab_rows(context.threads_to_wake(self.work(), self.height));
        let (parts, backend) = (board.words().chunks(rows * board.stride()), context.backend);
        self.for_each_slab(rows, parts, |slab, words| slab.unpack(backend, slab.all(), words));
    }
}
