//! Boards while they are on the device: copying them there, advancing them, and copying them back.

use super::device::OpenDevice;
use super::plan::{self, HALO, Method, Piece};
use super::queue::{CheckedQueue, Launch, Params};
use super::shader;
use crate::Result;
use crate::board::{Job, Shape};
use crate::kernel::Kernel;
use crate::run::{byte_work, threads};
use std::ops::Range;
use wgpu::{Buffer, ComputePipeline};

/// The bytes that a thread copies at a time. The device fetches each chunk while the next is copied.
const COPY_BYTES: usize = 8 << 20;

/// The most generations in a launch on whole boards. lavapipe ends a loop after 65,535 iterations.
const WHOLE_BOARD_GENERATIONS: u32 = 4096;

pub struct Resident<'a> {
    queue: CheckedQueue<'a>,
    shape: Shape,
    method: Method,
    threads: usize,
    advance: ComputePipeline,
    /// `None` for boards that fit in registers, which keep the host's layout.
    padding: Option<Padding>,
    parts: Vec<Part>,
    /// Which of each part's two buffers holds the present generation.
    front: usize,
}

/// The pipelines of `wgsl/padded.wgsl`, and room for the rows that pass between two slabs.
struct Padding {
    scatter: ComputePipeline,
    gather: ComputePipeline,
    wrap: ComputePipeline,
    halo_rows: Buffer,
}

/// A piece, and its memory.
struct Part {
    piece: Piece,
    /// With padding, the back buffer takes the output of a launch, and the host's rows during a
    /// copy. Without, boards are advanced in place, and these are the same buffer.
    buffers: [Buffer; 2],
    counts: Buffer,
}

impl Part {
    fn front_and_back(&self, front: usize) -> [&Buffer; 2] {
        [&self.buffers[front], &self.buffers[1 - front]]
    }
}

impl<'a> Resident<'a> {
    /// Copies the boards that lie end to end in `words` to the device.
    pub fn new(device: &'a OpenDevice, shape: Shape, words: &[u64], job: &Job) -> Result<Self> {
        let circuit = Kernel::new(&job.rule, job.context.backend).circuit;
        let method = Method::choose(shape, &circuit);
        let count = words.len() / shape.stride() / shape.height;
        let pieces = plan::cut(shape, count, method, device.max_buffer_bytes)?;
        let source = match method {
            Method::Tiles => shader::tiles(&circuit, shape.wraps_x),
            Method::Whole { bands } => shader::whole_boards(&circuit, shape, bands),
        };
        let advance = device.pipeline(source, "advance");
        let padding = (method == Method::Tiles).then(|| {
            let [scatter, gather, wrap] =
                ["scatter", "gather", "wrap"].map(|entry| device.pipeline(shader::padded(), entry));
            let halo_rows = device.storage_buffer(HALO * shape.stride() * 8);
            Padding { scatter, gather, wrap, halo_rows }
        });
        let part = |piece: Piece| {
            let buffers = match method {
                Method::Tiles => [(); 2].map(|()| device.storage_buffer(piece.padded_bytes(shape))),
                Method::Whole { .. } => {
                    std::array::repeat(device.storage_buffer(piece.words.len() * 8))
                }
            };
            Part { counts: device.storage_buffer(piece.boards.len() * 4), piece, buffers }
        };
        let resident = Self {
            queue: CheckedQueue::new(device),
            shape,
            method,
            threads: job.context.threads_to_wake(byte_work(size_of_val(words)), usize::MAX),
            advance,
            padding,
            parts: pieces.into_iter().map(part).collect(),
            front: 0,
        };
        // If the buffers could not be allocated, there is no point in copying to them.
        device.wait()?;
        resident.upload(words)?;
        Ok(resident)
    }

    fn upload(&self, words: &[u64]) -> Result<()> {
        for part in &self.parts {
            let [front, back] = part.front_and_back(self.front);
            let bytes: &[u8] = bytemuck::cast_slice(&words[part.piece.words.clone()]);
            let chunks = bytes.chunks(COPY_BYTES).enumerate();
            threads::for_each(self.threads, chunks, |(index, chunk)| {
                self.queue.write(back, index * COPY_BYTES, chunk);
            });
            if let Some(Padding { scatter, .. }) = &self.padding {
                let own_rows = part.piece.own_rows.clone();
                self.queue.launch(&[self.copy_rows(scatter, part, own_rows, [back, front])]);
            }
        }
        self.queue.wait()
    }

    /// Copies the boards back: all of them, or after a failure none.
    pub fn download(&self, words: &mut [u64]) -> Result<()> {
        let mut sources = Vec::new();
        for part in &self.parts {
            let [front, back] = part.front_and_back(self.front);
            if let Some(Padding { gather, .. }) = &self.padding {
                let own_rows = part.piece.own_rows.clone();
                self.queue.launch(&[self.copy_rows(gather, part, own_rows, [front, back])]);
            }
            sources.push((back, part.piece.words.len() * 8));
        }
        for (part, copy) in self.parts.iter().zip(self.queue.read(sources)?) {
            let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut words[part.piece.words.clone()]);
            let chunks = bytes.chunks_mut(COPY_BYTES).zip(copy.chunks(COPY_BYTES));
            threads::for_each(self.threads, chunks, |(to, from)| to.copy_from_slice(from));
        }
        Ok(())
    }

    /// Says how many generations each board is to run from here.
    pub fn set_counts(&self, counts: &[u32]) {
        for part in &self.parts {
            let counts = &counts[part.piece.boards.clone()];
            self.queue.write(&part.counts, 0, bytemuck::cast_slice(counts));
        }
    }

    pub fn pieces(&self) -> usize {
        self.parts.len()
    }

    /// The most generations in a launch.
    pub fn launch_generations(&self) -> u32 {
        match self.method {
            Method::Tiles => HALO as u32,
            Method::Whole { .. } => WHOLE_BOARD_GENERATIONS,
        }
    }

    /// Runs this range of generations, counted from the last [`Self::set_counts`], and waits.
    ///
    /// The work is divided equally among `slices` submissions for each piece, so the time that a
    /// submission takes does not grow with the number of pieces.
    pub fn advance(&mut self, generations: Range<u32>, slices: usize) -> Result<()> {
        let (length, mut front) = (self.launch_generations(), self.front);
        let firsts = generations.clone().step_by(length as usize);
        let advances_per_submission = firsts.len();
        let (mut launches, mut advances) = (Vec::new(), 0);
        for first in firsts {
            let range = first as usize..generations.end.min(first + length) as usize;
            launches.extend(self.parts.iter().filter_map(|it| self.exchange(it, front)).flatten());
            for part in &self.parts {
                launches.extend(self.wrap(part, front));
                for slice in self.advance_part(part, front, range.clone()).slices(slices) {
                    launches.push(slice);
                    advances += 1;
                    if advances % advances_per_submission == 0 {
                        self.queue.launch(&std::mem::take(&mut launches));
                    }
                }
            }
            front = 1 - front;
        }
        self.front = front;
        self.queue.wait()
    }

    /// The launches that give a slab and the one below it each other's nearest rows.
    fn exchange<'b>(&'b self, upper: &'b Part, front: usize) -> Option<[Launch<'b>; 4]> {
        let Padding { gather, scatter, halo_rows, .. } = self.padding.as_ref()?;
        let lower = &self.parts[upper.piece.next?];
        let [upper_cells, lower_cells] = [upper, lower].map(|part| &part.buffers[front]);
        let end = upper.piece.own_rows.end;
        Some([
            self.copy_rows(gather, upper, end - HALO..end, [upper_cells, halo_rows]),
            self.copy_rows(scatter, lower, 0..HALO, [halo_rows, lower_cells]),
            self.copy_rows(gather, lower, HALO..2 * HALO, [lower_cells, halo_rows]),
            self.copy_rows(scatter, upper, end..end + HALO, [halo_rows, upper_cells]),
        ])
    }

    /// The launch that fills the halos of padded tori.
    fn wrap<'b>(&'b self, part: &'b Part, front: usize) -> Option<Launch<'b>> {
        let Padding { wrap, .. } = self.padding.as_ref().filter(|_| self.shape.wraps_x)?;
        let [cells, unread] = part.front_and_back(front);
        let workgroups = plan::copy_workgroups(part.piece.halo_words(self.shape));
        Some(self.launch(wrap, part, 0..0, [unread, cells], workgroups))
    }

    fn advance_part<'b>(
        &'b self,
        part: &'b Part,
        front: usize,
        generations: Range<usize>,
    ) -> Launch<'b> {
        let buffers = match self.method {
            Method::Tiles => part.front_and_back(front),
            // The shader reads no input, but a buffer cannot be bound as both input and output.
            Method::Whole { .. } => [&part.counts, &part.buffers[front]],
        };
        let workgroups = part.piece.workgroups(self.shape, self.method);
        self.launch(&self.advance, part, generations, buffers, workgroups)
    }

    /// A launch that copies some rows of each board into or out of a padded buffer.
    fn copy_rows<'b>(
        &self,
        pipeline: &'b ComputePipeline,
        part: &'b Part,
        rows: Range<usize>,
        from_and_to: [&'b Buffer; 2],
    ) -> Launch<'b> {
        let words = part.piece.boards.len() * rows.len() * self.shape.stride() * 2;
        self.launch(pipeline, part, rows, from_and_to, plan::copy_workgroups(words))
    }

    fn launch<'b>(
        &self,
        pipeline: &'b ComputePipeline,
        Part { piece, counts, .. }: &'b Part,
        range: Range<usize>,
        [input, output]: [&'b Buffer; 2],
        workgroups: usize,
    ) -> Launch<'b> {
        let [width, height, boards, first, count] =
            [self.shape.width, piece.height, piece.boards.len(), range.start, range.len()]
                .map(|n| n as u32);
        let params = Params { width, height, boards, first, count, first_workgroup: 0 };
        Launch { pipeline, buffers: [input, output, counts], params, workgroups }
    }
}
