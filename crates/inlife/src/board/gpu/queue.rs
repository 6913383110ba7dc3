//! Submitting one run's work to the device, and checking that all of it was done.
//!
//! A driver can drop work without saying so: on Metal, wgpu reports a command buffer that the
//! watchdog killed as complete. So every workgroup adds one to a counter as it finishes, and nothing
//! is read back unless the counter equals the number of workgroups launched.
//!
//! Copies are covered by the same counter. What a workgroup adds is a parameter of its launch, and
//! parameters are copied to the device just after the data that the launch needs, so a lost upload
//! leaves the count short. The counter is copied back just after the cells, so a lost download
//! reads as a count of zero.

use super::device::OpenDevice;
use super::shader;
use crate::Result;
use bytemuck::{Pod, Zeroable};
use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use wgpu::{
    BindGroup, BindGroupLayout, BindingResource, Buffer, BufferUsages, BufferView, CommandEncoder,
    ComputePipeline,
};

/// The distance between two launches' parameters: WebGPU's default alignment for a uniform buffer.
const PARAMS_STRIDE_BYTES: usize = 256;

const COUNTER_BYTES: usize = size_of::<u32>();

/// What a shader is told about its work. See `wgsl/launch.wgsl`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Params {
    pub width: u32,
    pub height: u32,
    pub boards: u32,
    pub first: u32,
    pub count: u32,
    pub first_workgroup: u32,
}

/// One dispatch of a pipeline.
#[derive(Clone, Copy)]
pub struct Launch<'a> {
    pub pipeline: &'a ComputePipeline,
    /// The input, the output, and each board's number of generations.
    pub buffers: [&'a Buffer; 3],
    pub params: Params,
    pub workgroups: usize,
}

impl Launch<'_> {
    /// Divides the workgroups among up to `count` launches, for a shader that reads `first_workgroup`.
    pub fn slices(self, count: usize) -> impl Iterator<Item = Self> {
        let each = self.workgroups.div_ceil(count);
        (0..self.workgroups).step_by(each).map(move |first| Self {
            params: Params { first_workgroup: first as u32, ..self.params },
            workgroups: each.min(self.workgroups - first),
            ..self
        })
    }
}

pub struct CheckedQueue<'a> {
    device: &'a OpenDevice,
    /// The workgroups that have been launched, and those that have finished, modulo 2^32.
    launched: AtomicU32,
    finished: Buffer,
    /// A pipeline that only counts itself, and something to bind as the buffers that it ignores.
    acknowledge: ComputePipeline,
    placeholders: [Buffer; 2],
}

impl<'a> CheckedQueue<'a> {
    pub fn new(device: &'a OpenDevice) -> Self {
        Self {
            device,
            launched: AtomicU32::new(0),
            finished: device.storage_buffer(COUNTER_BYTES),
            acknowledge: device.pipeline(shader::common(), "acknowledge"),
            placeholders: [(); 2].map(|()| device.storage_buffer(size_of::<u32>())),
        }
    }

    /// Starts a copy to the device.
    pub fn write(&self, buffer: &Buffer, offset: usize, bytes: &[u8]) {
        let mut encoder = self.encoder();
        self.encode_upload(&mut encoder, buffer, offset, bytes);
        self.encode_launches(&mut encoder, &[self.acknowledgement()]);
        self.submit(encoder);
    }

    /// Starts the launches, to run one after another, in one submission.
    pub fn launch(&self, launches: &[Launch]) {
        let mut encoder = self.encoder();
        self.encode_launches(&mut encoder, launches);
        self.submit(encoder);
    }

    /// Waits for all that has been started, and fails unless all of it was done.
    pub fn wait(&self) -> Result<()> {
        self.read([(&self.finished, COUNTER_BYTES)]).map(drop)
    }

    /// Waits as [`Self::wait`] does, and returns so many bytes from the start of each buffer.
    pub fn read<'b>(
        &self,
        parts: impl IntoIterator<Item = (&'b Buffer, usize)>,
    ) -> Result<Vec<BufferView>> {
        // A true count must differ from the zero that a lost copy leaves.
        if self.launched.load(Relaxed) == 0 {
            self.launch(&[self.acknowledgement()]);
        }
        let start = |(buffer, bytes)| {
            let mut encoder = self.encoder();
            let data = self.encode_download(&mut encoder, buffer, bytes);
            let counter = self.encode_download(&mut encoder, &self.finished, COUNTER_BYTES);
            self.submit(encoder);
            (data, counter)
        };
        let (data, counters): (Vec<_>, Vec<_>) = parts.into_iter().map(start).unzip();
        let launched = self.launched.load(Relaxed).to_le_bytes();
        if self.map(&counters)?.iter().any(|finished| finished[..] != launched) {
            return Err(self.device.fail(
                "it did not finish all of its work, perhaps because the system's watchdog stopped it",
            ));
        }
        self.map(&data)
    }

    fn acknowledgement(&self) -> Launch<'_> {
        let [input, output] = &self.placeholders;
        Launch {
            pipeline: &self.acknowledge,
            buffers: [input, output, input],
            params: Params::default(),
            workgroups: 1,
        }
    }

    fn encoder(&self) -> CommandEncoder {
        self.device.raw.create_command_encoder(&Default::default())
    }

    fn submit(&self, encoder: CommandEncoder) {
        #[cfg(test)]
        if self.device.faults.lost_submission.is_due() {
            return;
        }
        self.device.queue.submit([encoder.finish()]);
    }

    /// wgpu's `write_buffer` would put the copy in a command buffer of its own choosing, which could
    /// be lost without the launch that acknowledges it.
    fn encode_upload(
        &self,
        encoder: &mut CommandEncoder,
        to: &Buffer,
        offset: usize,
        bytes: &[u8],
    ) {
        let usage = BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC;
        let staging = self.device.buffer(bytes.len(), usage);
        match staging.get_mapped_range_mut(..) {
            Ok(mut view) => view.copy_from_slice(bytes),
            // The next wait returns it, as it does the failures that wgpu reports late.
            Err(cause) => return drop(self.device.fail(cause)),
        }
        staging.unmap();
        encoder.copy_buffer_to_buffer(&staging, 0, to, offset as u64, bytes.len() as u64);
    }

    /// Returns the buffer that the bytes will be copied to.
    fn encode_download(&self, encoder: &mut CommandEncoder, from: &Buffer, bytes: usize) -> Buffer {
        let staging = self.device.buffer(bytes, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        encoder.copy_buffer_to_buffer(from, 0, &staging, 0, bytes as u64);
        staging
    }

    fn encode_launches(&self, encoder: &mut CommandEncoder, launches: &[Launch]) {
        let control = self.encode_params(encoder, launches);
        // A long run of launches alternates between the same few sets of buffers.
        let mut data_groups = HashMap::new();
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for (index, launch) in launches.iter().enumerate() {
            let data =
                data_groups.entry(launch.buffers.map(std::ptr::from_ref)).or_insert_with(|| {
                    let resources = launch.buffers.map(Buffer::as_entire_binding);
                    self.bind_group(&self.device.data_layout, resources)
                });
            let workgroups = launch.workgroups as u32;
            self.launched.fetch_add(workgroups, Relaxed);
            #[cfg(test)]
            let workgroups = workgroups - u32::from(self.device.faults.lost_workgroup.is_due());
            pass.set_pipeline(launch.pipeline);
            pass.set_bind_group(0, &control, &[(index * PARAMS_STRIDE_BYTES) as u32]);
            pass.set_bind_group(1, &*data, &[]);
            pass.dispatch_workgroups(workgroups, 1, 1);
        }
    }

    /// Copies the launches' parameters to a new buffer, and returns bind group 0.
    fn encode_params(&self, encoder: &mut CommandEncoder, launches: &[Launch]) -> BindGroup {
        const INCREMENT: u32 = 1;
        let mut bytes = Vec::new();
        for launch in launches {
            bytes.extend(bytemuck::bytes_of(&launch.params));
            bytes.extend(INCREMENT.to_le_bytes());
            bytes.resize(bytes.len().next_multiple_of(PARAMS_STRIDE_BYTES), 0);
        }
        let buffer =
            self.device.buffer(bytes.len(), BufferUsages::UNIFORM | BufferUsages::COPY_DST);
        self.encode_upload(encoder, &buffer, 0, &bytes);
        let size = wgpu::BufferSize::new(PARAMS_STRIDE_BYTES as u64);
        let params =
            BindingResource::Buffer(wgpu::BufferBinding { buffer: &buffer, offset: 0, size });
        self.bind_group(&self.device.control_layout, [params, self.finished.as_entire_binding()])
    }

    fn bind_group<'b>(
        &self,
        layout: &BindGroupLayout,
        resources: impl IntoIterator<Item = BindingResource<'b>>,
    ) -> BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries = &Vec::from_iter((0..).zip(resources).map(entry));
        self.device.raw.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries,
        })
    }

    /// Waits until the host can read the buffers.
    fn map(&self, buffers: &[Buffer]) -> Result<Vec<BufferView>> {
        let (sender, outcomes) = std::sync::mpsc::channel();
        for buffer in buffers {
            let sender = sender.clone();
            buffer.map_async(wgpu::MapMode::Read, .., move |outcome| drop(sender.send(outcome)));
        }
        drop(sender);
        self.device.wait()?;
        // Another thread's wait may be the one that is calling back.
        for outcome in outcomes {
            outcome.map_err(|cause| self.device.fail(cause))?;
        }
        let views = buffers.iter().map(|buffer| buffer.get_mapped_range(..));
        views.map(|view| view.map_err(|cause| self.device.fail(cause))).collect()
    }
}
