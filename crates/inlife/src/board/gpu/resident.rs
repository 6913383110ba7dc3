//! Boards while they are on the card: copying them there, advancing them, and copying them back.

use super::card::{Call, Card, Launch};
use super::plan::{self, MARGIN, Piece};
use super::shader;
use crate::board::Shape;
use crate::kernel::Kernel;
use crate::options::Job;
use crate::{Result, parallel};
use std::ops::Range;
use wgpu::{Buffer, ComputePipeline};

/// The bytes that a thread copies at a time. The card fetches each lot while the next is copied.
const COPY_BYTES: usize = 8 << 20;

/// The most generations in a launch on whole boards. lavapipe ends a loop after 65,535 turns.
const LONGEST_LAUNCH: usize = 4096;

/// The workgroup sizes in `wgsl/whole.wgsl` and `wgsl/sheet.wgsl`.
const BOARDS_A_GROUP: usize = 64;
const WORDS_A_GROUP: usize = 256;

pub struct Resident<'a> {
    card: &'a Card,
    shape: Shape,
    threads: usize,
    advance: ComputePipeline,
    /// `None` for boards that fit in registers, which stay as they are on the host.
    sheets: Option<Sheets>,
    parts: Vec<Part>,
}

/// The programs of `wgsl/sheet.wgsl`, and room for the rows that cross between two slabs.
struct Sheets {
    scatter: ComputePipeline,
    gather: ComputePipeline,
    wrap: ComputePipeline,
    seam: Buffer,
}

/// A piece, and its memory.
struct Part {
    piece: Piece,
    /// Without a sheet, these are the same buffer. With one, `cells` is the sheet, and `rows` holds
    /// the next sheet during a launch, and the host's rows during a copy.
    cells: Buffer,
    rows: Buffer,
    counts: Buffer,
}

impl<'a> Resident<'a> {
    /// Copies the boards that lie end to end in `words` to the card.
    pub fn new(card: &'a Card, shape: Shape, words: &[u64], job: &Job) -> Result<Self> {
        let circuit = Kernel::new(&job.rule, job.options.backend).circuit;
        let on_sheets = !plan::fits_registers(shape, &circuit);
        let count = words.len() / shape.stride() / shape.height;
        let pieces = plan::cut(shape, count, on_sheets, card.most_bytes)?;
        let sheets = on_sheets.then(|| {
            let [scatter, gather, wrap] =
                ["scatter", "gather", "wrap"].map(|entry| card.program(shader::sheets(), entry));
            Sheets { scatter, gather, wrap, seam: card.buffer(MARGIN * shape.stride() * 8) }
        });
        let source = match sheets {
            Some(_) => shader::tiles(&circuit, shape.wraps_x, card.exchange),
            None => shader::whole_boards(&circuit, shape),
        };
        let part = |piece: Piece| {
            let [cells, rows] = match sheets {
                Some(_) => [(); 2].map(|()| card.buffer(piece.sheet_bytes(shape))),
                None => std::array::repeat(card.buffer(piece.words.len() * 8)),
            };
            Part { counts: card.buffer(piece.boards.len() * 4), piece, cells, rows }
        };
        let parts = pieces.into_iter().map(part).collect();
        let threads = job.options.threads_for(size_of_val(words) / COPY_BYTES);
        let resident =
            Self { card, shape, threads, advance: card.program(source, "advance"), sheets, parts };
        card.wait()?;
        resident.upload(words)?;
        Ok(resident)
    }

    fn upload(&self, words: &[u64]) -> Result<()> {
        for part in &self.parts {
            let bytes: &[u8] = bytemuck::cast_slice(&words[part.piece.words.clone()]);
            parallel::for_each(
                self.threads,
                bytes.chunks(COPY_BYTES).enumerate(),
                |(index, bytes)| {
                    self.card.write(&part.rows, index * COPY_BYTES, bytes);
                },
            );
            if let Some(Sheets { scatter, .. }) = &self.sheets {
                let own_rows = part.piece.own_rows.clone();
                self.card.submit([self.copy(scatter, part, own_rows, &part.rows, &part.cells)]);
            }
        }
        self.card.wait()
    }

    /// Copies the boards back: all of them, or after a failure none.
    pub fn download(&self, words: &mut [u64]) -> Result<()> {
        if let Some(Sheets { gather, .. }) = &self.sheets {
            for part in &self.parts {
                let own_rows = part.piece.own_rows.clone();
                self.card.submit([self.copy(gather, part, own_rows, &part.cells, &part.rows)]);
            }
        }
        let copies = self
            .card
            .read(self.parts.iter().map(|part| (&part.rows, part.piece.words.len() * 8)))?;
        for (part, copy) in self.parts.iter().zip(copies) {
            let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut words[part.piece.words.clone()]);
            let lots = bytes.chunks_mut(COPY_BYTES).zip(copy.chunks(COPY_BYTES));
            parallel::for_each(self.threads, lots, |(to, from)| to.copy_from_slice(from));
        }
        Ok(())
    }

    /// Says how many generations each board is to run from here.
    pub fn set_counts(&self, counts: &[u32]) {
        for part in &self.parts {
            self.card.write(
                &part.counts,
                0,
                bytemuck::cast_slice(&counts[part.piece.boards.clone()]),
            );
        }
    }

    pub fn pieces(&self) -> usize {
        self.parts.len()
    }

    /// The most generations in a launch.
    pub fn longest_launch(&self) -> u32 {
        (if self.sheets.is_some() { MARGIN } else { LONGEST_LAUNCH }) as u32
    }

    /// Starts one launch on each piece, for these of the generations that the counts speak of.
    pub fn launch(&mut self, generations: Range<u32>) {
        let (program, shape) = (&self.advance, self.shape);
        let range = generations.start as usize..generations.end as usize;
        let Some(sheets) = &self.sheets else {
            for part in &self.parts {
                let groups = part.piece.boards.len().div_ceil(BOARDS_A_GROUP);
                let unread = &part.counts;
                self.card.submit([self.call(
                    program,
                    part,
                    range.clone(),
                    [unread, &part.cells],
                    groups,
                )]);
            }
            return;
        };
        if self.parts[0].piece.next.is_some() {
            self.card
                .submit(self.parts.iter().filter_map(|part| self.join(sheets, part)).flatten());
        }
        for part in &self.parts {
            let wrap = shape.wraps_x.then(|| {
                let groups = part.piece.margin_words(shape).div_ceil(WORDS_A_GROUP);
                self.call(&sheets.wrap, part, 0..0, [&part.rows, &part.cells], groups)
            });
            let groups = part.piece.blocks(shape).div_ceil(self.card.exchange.span());
            let advance =
                self.call(program, part, range.clone(), [&part.cells, &part.rows], groups);
            self.card.submit(wrap.into_iter().chain([advance]));
        }
        self.parts.iter_mut().for_each(|part| std::mem::swap(&mut part.cells, &mut part.rows));
    }

    /// The calls that give a slab and the one below it each other's nearest rows.
    fn join<'b>(&'b self, sheets: &'b Sheets, upper: &'b Part) -> Option<[Call<'b>; 4]> {
        let (lower, Sheets { gather, scatter, seam, .. }) =
            (&self.parts[upper.piece.next?], sheets);
        let end = upper.piece.own_rows.end;
        Some([
            self.copy(gather, upper, end - MARGIN..end, &upper.cells, seam),
            self.copy(scatter, lower, 0..MARGIN, seam, &lower.cells),
            self.copy(gather, lower, MARGIN..2 * MARGIN, &lower.cells, seam),
            self.copy(scatter, upper, end..end + MARGIN, seam, &upper.cells),
        ])
    }

    /// A call that copies some rows of each board into or out of a part's sheet.
    fn copy<'b>(
        &self,
        program: &'b ComputePipeline,
        part: &'b Part,
        rows: Range<usize>,
        from: &'b Buffer,
        to: &'b Buffer,
    ) -> Call<'b> {
        let words = part.piece.boards.len() * rows.len() * self.shape.stride() * 2;
        self.call(program, part, rows, [from, to], words.div_ceil(WORDS_A_GROUP))
    }

    fn call<'b>(
        &self,
        program: &'b ComputePipeline,
        Part { piece, counts, .. }: &'b Part,
        range: Range<usize>,
        [input, output]: [&'b Buffer; 2],
        groups: usize,
    ) -> Call<'b> {
        let [width, height, boards, first, count] =
            [self.shape.width, piece.height, piece.boards.len(), range.start, range.len()]
                .map(|n| n as u32);
        let launch = Launch { width, height, boards, first, count };
        Call { program, buffers: [input, output, counts], launch, groups }
    }
}
