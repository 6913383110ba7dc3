//! The adapter, opened on first use and kept for the life of the process.
//!
//! wgpu reports most failures later, through callbacks. They are noted here, and come out of the
//! next [`Card::wait`]. A card that has failed stays so, and the next run opens a new one.

use super::plan::Exchange;
use crate::parallel::lock;
use crate::{Error, Result};
use bytemuck::{Pod, Zeroable};
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock};
use wgpu::{Buffer, BufferUsages, BufferView, ComputePipeline, DeviceType, Features};

/// The largest buffer, so that a slow card still gets through one well within its watchdog's time.
const MOST_BYTES: u64 = 256 << 20;

/// The most compiled programs that are kept.
const MOST_PROGRAMS: usize = 64;

/// The most workgroups that every card takes in one launch.
const MOST_GROUPS: usize = 65535;

/// The arguments of a program. See `wgsl/launch.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Launch {
    pub width: u32,
    pub height: u32,
    pub boards: u32,
    pub first: u32,
    pub count: u32,
}

/// A program to launch, with its input, output and counts.
pub struct Call<'a> {
    pub program: &'a ComputePipeline,
    pub buffers: [&'a Buffer; 3],
    pub launch: Launch,
    pub groups: usize,
}

pub struct Card {
    pub name: String,
    pub exchange: Exchange,
    /// The size of the largest buffer.
    pub most_bytes: usize,
    pub device: wgpu::Device,
    queue: wgpu::Queue,
    bindings: wgpu::BindGroupLayout,
    programs: Mutex<HashMap<(String, &'static str), ComputePipeline>>,
    failure: Arc<OnceLock<String>>,
}

impl Card {
    pub fn shared() -> Result<Arc<Self>> {
        static OWNER: OnceLock<u32> = OnceLock::new();
        static CARD: Mutex<Option<Arc<Card>>> = Mutex::new(None);
        // A forked child has the driver's memory but not its threads, and would wait for ever.
        if *OWNER.get_or_init(std::process::id) != std::process::id() {
            return Err(Error::Gpu(
                "a process forked after the GPU was opened cannot use it: spawn one instead".into(),
            ));
        }
        let mut card = lock(&CARD);
        let working = card.take().filter(|card| card.failure.get().is_none());
        Ok(card.insert(working.map_or_else(|| Self::open().map(Arc::new), Ok)?).clone())
    }

    pub fn open() -> Result<Self> {
        let adapter = best_adapter().ok_or_else(|| {
            Error::Gpu("no GPU was found: it needs a Vulkan, Metal or DirectX 12 driver".into())
        })?;
        let (info, limits) = (adapter.get_info(), adapter.limits());
        let software = if info.device_type == DeviceType::Cpu { ", in software" } else { "" };
        let name = format!("{} ({:?}{software})", info.name, info.backend);
        let subgroups = adapter.features() & Features::SUBGROUP;
        let exchange = match info.subgroup_min_size as usize {
            // Four lanes would all be margin.
            lanes @ 8.. if !subgroups.is_empty() => Exchange::Shuffles { lanes },
            _ => Exchange::Memory,
        };
        let most_bytes = MOST_BYTES
            .min(limits.max_storage_buffer_binding_size)
            .min(limits.max_buffer_size) as usize;
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: Features::IMMEDIATES | subgroups,
            required_limits: limits,
            ..Default::default()
        }))
        .map_err(|cause| Error::Gpu(format!("{name} could not be opened: {cause}")))?;

        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => "it has run out of memory".into(),
                _ => Vec::from_iter(error.to_string().split_whitespace()).join(" "),
            });
        }));
        device.set_device_lost_callback(move |_, message| {
            on_loss.get_or_init(|| format!("the device was lost. {message}").trim_end().into());
        });

        let entries = [0, 1, 2].map(|binding| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only: binding != 1 },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        });
        let bindings = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &entries,
        });
        let programs = Mutex::default();
        Ok(Self { name, exchange, most_bytes, device, queue, bindings, programs, failure })
    }

    /// Compiles the function `entry` of `source`, unless that has been done.
    pub fn program(&self, source: String, entry: &'static str) -> ComputePipeline {
        let mut programs = lock(&self.programs);
        if programs.len() >= MOST_PROGRAMS {
            programs.clear();
        }
        let compile = |(source, _): &(String, _)| {
            let source = wgpu::ShaderSource::Wgsl(source.into());
            let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: None,
                bind_group_layouts: &[Some(&self.bindings)],
                immediate_size: size_of::<Launch>() as u32,
            });
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(&layout),
                module: &self
                    .device
                    .create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
                entry_point: Some(entry),
                compilation_options: Default::default(),
                cache: None,
            })
        };
        programs.entry((source, entry)).or_insert_with_key(compile).clone()
    }

    /// Memory on the card.
    pub fn buffer(&self, bytes: usize) -> Buffer {
        self.allocate(bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC)
    }

    fn allocate(&self, bytes: usize, usage: BufferUsages) -> Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: bytes as u64,
            usage: usage | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    /// Starts a copy to the card.
    pub fn write(&self, buffer: &Buffer, offset: usize, bytes: &[u8]) {
        self.queue.write_buffer(buffer, offset as u64, bytes);
        self.queue.submit([]);
    }

    /// Starts the calls, to run one after another.
    pub fn submit<'a>(&self, calls: impl IntoIterator<Item = Call<'a>>) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for Call { program, buffers, launch, groups } in calls {
            let entries = [0, 1, 2].map(|binding| wgpu::BindGroupEntry {
                binding,
                resource: buffers[binding as usize].as_entire_binding(),
            });
            let group = wgpu::BindGroupDescriptor {
                label: None,
                layout: &self.bindings,
                entries: &entries,
            };
            pass.set_pipeline(program);
            pass.set_bind_group(0, &self.device.create_bind_group(&group), &[]);
            pass.set_immediates(0, bytemuck::bytes_of(&launch));
            // Only the programs that loop over their work ever ask for more.
            pass.dispatch_workgroups(groups.min(MOST_GROUPS) as u32, 1, 1);
        }
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }

    /// Waits for all that has been started, and fails if any of it did.
    pub fn wait(&self) -> Result<()> {
        // wgpu panics if the device is lost while it waits.
        let poll = AssertUnwindSafe(|| self.device.poll(wgpu::PollType::wait_indefinitely()));
        let outcome = catch_unwind(poll).map_err(|_| self.fail("the device was lost"))?;
        outcome.map_err(|cause| self.fail(cause))?;
        self.failure.get().map_or(Ok(()), |cause| Err(self.fail(cause)))
    }

    /// Marks the card as failed. The error gives the first cause, from which the others follow.
    fn fail(&self, cause: impl ToString) -> Error {
        let cause = self.failure.get_or_init(|| cause.to_string());
        Error::Gpu(format!("{} failed: {cause}", self.name))
    }

    /// Copies so many bytes from the start of each buffer to the host.
    pub fn read<'a>(
        &self,
        parts: impl Iterator<Item = (&'a Buffer, usize)>,
    ) -> Result<Vec<BufferView>> {
        let (sender, mapped) = std::sync::mpsc::channel();
        let start = |(buffer, bytes)| {
            let copy = self.allocate(bytes, BufferUsages::MAP_READ);
            let mut encoder = self.device.create_command_encoder(&Default::default());
            encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, bytes as u64);
            self.queue.submit([encoder.finish()]);
            let sender = sender.clone();
            copy.map_async(wgpu::MapMode::Read, .., move |outcome| drop(sender.send(outcome)));
            copy
        };
        let copies: Vec<_> = parts.map(start).collect();
        self.wait()?;
        // Another thread's wait may be the one that is calling back.
        for outcome in mapped.iter().take(copies.len()) {
            outcome.map_err(|cause| self.fail(cause))?;
        }
        copies
            .iter()
            .map(|copy| copy.get_mapped_range(..).map_err(|cause| self.fail(cause)))
            .collect()
    }
}

/// A card of its own before one in the CPU, and software last.
fn best_adapter() -> Option<wgpu::Adapter> {
    let mut wanted = wgpu::InstanceDescriptor::new_without_display_handle();
    wanted.flags = wgpu::InstanceFlags::empty();
    let adapters = wgpu::Instance::new(wanted).enumerate_adapters(wgpu::Backends::all());
    pollster::block_on(adapters).into_iter().min_by_key(|adapter| {
        match adapter.get_info().device_type {
            DeviceType::DiscreteGpu => 0,
            DeviceType::IntegratedGpu => 1,
            DeviceType::VirtualGpu | DeviceType::Other => 2,
            DeviceType::Cpu => 3,
        }
    })
}
