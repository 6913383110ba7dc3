//! The device, opened on first use and kept for the life of the process, and its pipelines.
//!
//! It is opened with no optional feature and within WebGPU's default limits, except for the size of
//! a buffer, so wgpu's validation refuses on every adapter what only some could run.
//!
//! wgpu reports most failures later, through callbacks. They are recorded here, and returned by the
//! next [`OpenDevice::wait`]. A device that has failed is not reused: the next run opens a new one.

use crate::run::threads::lock;
use crate::{Error, Result};
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock};
use wgpu::{BindGroupLayout, Buffer, BufferBindingType, BufferUsages, ComputePipeline, DeviceType};

/// The largest buffer. The smallest submission does as much work as one generation of a buffer, and
/// must be well within the watchdog's time on a slow GPU.
pub const MAX_BUFFER_BYTES: u64 = 256 << 20;

/// The most compiled pipelines that are kept.
const MAX_PIPELINES: usize = 64;

pub struct OpenDevice {
    pub name: String,
    pub max_buffer_bytes: usize,
    pub raw: wgpu::Device,
    pub queue: wgpu::Queue,
    /// Bind group 0: a launch's parameters, and the count of finished workgroups.
    pub control_layout: BindGroupLayout,
    /// Bind group 1: the input, the output, and each board's number of generations.
    pub data_layout: BindGroupLayout,
    pipelines: Mutex<HashMap<(String, &'static str), ComputePipeline>>,
    failure: Arc<OnceLock<String>>,
    #[cfg(test)]
    pub faults: super::tests::Faults,
}

impl OpenDevice {
    pub fn shared() -> Result<Arc<Self>> {
        static OWNER: OnceLock<u32> = OnceLock::new();
        static DEVICE: Mutex<Option<Arc<OpenDevice>>> = Mutex::new(None);
        // A forked child has the driver's memory but not its threads, and would wait for ever.
        if *OWNER.get_or_init(std::process::id) != std::process::id() {
            return Err(Error::Gpu(
                "a process forked after the GPU was opened cannot use it: spawn one instead".into(),
            ));
        }
        let mut device = lock(&DEVICE);
        let working = device.take().filter(|device| device.failure.get().is_none());
        Ok(device.insert(working.map_or_else(|| Self::open().map(Arc::new), Ok)?).clone())
    }

    pub fn open() -> Result<Self> {
        let adapter = best_adapter().ok_or_else(|| {
            Error::Gpu("no GPU was found: it needs a Vulkan, Metal or DirectX 12 driver".into())
        })?;
        let info = adapter.get_info();
        let software = if info.device_type == DeviceType::Cpu { ", in software" } else { "" };
        let name = format!("{} ({:?}{software})", info.name, info.backend);
        let wanted = wgpu::Limits {
            max_storage_buffer_binding_size: MAX_BUFFER_BYTES,
            max_buffer_size: MAX_BUFFER_BYTES,
            ..wgpu::Limits::defaults()
        };
        // An adapter may fall short in a limit that does not matter here, such as a texture's size.
        let limits = wanted.or_worse_values_from(&adapter.limits());
        let max_buffer_bytes =
            limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) as usize;
        let request = wgpu::DeviceDescriptor { required_limits: limits, ..Default::default() };
        let (raw, queue) = pollster::block_on(adapter.request_device(&request))
            .map_err(|cause| Error::Gpu(format!("{name} could not be opened: {cause}")))?;

        let failure = record_failures(&raw);
        let [read, write] = [true, false].map(|read_only| BufferBindingType::Storage { read_only });
        Ok(Self {
            name,
            max_buffer_bytes,
            control_layout: bind_group_layout(&raw, &[BufferBindingType::Uniform, write]),
            data_layout: bind_group_layout(&raw, &[read, write, read]),
            raw,
            queue,
            pipelines: Mutex::default(),
            failure,
            #[cfg(test)]
            faults: Default::default(),
        })
    }

    /// Compiles the function `entry` of `source`, unless that has been done.
    pub fn pipeline(&self, source: String, entry: &'static str) -> ComputePipeline {
        let mut pipelines = lock(&self.pipelines);
        if pipelines.len() >= MAX_PIPELINES {
            pipelines.clear();
        }
        let compile = |(source, _): &(String, _)| {
            let source = wgpu::ShaderSource::Wgsl(source.into());
            let module =
                self.raw.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
            let layout = self.raw.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: None,
                bind_group_layouts: &[Some(&self.control_layout), Some(&self.data_layout)],
                immediate_size: 0,
            });
            self.raw.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(&layout),
                module: &module,
                entry_point: Some(entry),
                compilation_options: wgpu::PipelineCompilationOptions {
                    // The shaders write every word of it before they read any.
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            })
        };
        pipelines.entry((source, entry)).or_insert_with_key(compile).clone()
    }

    /// A buffer of zeros that shaders can read and write.
    pub fn storage_buffer(&self, bytes: usize) -> Buffer {
        self.buffer(bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST)
    }

    /// A buffer that the host may write starts out mapped.
    pub fn buffer(&self, bytes: usize, usage: BufferUsages) -> Buffer {
        self.raw.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: bytes as u64,
            usage,
            mapped_at_creation: usage.contains(BufferUsages::MAP_WRITE),
        })
    }

    /// Waits for all that has been submitted, and returns any failure that wgpu has reported.
    pub fn wait(&self) -> Result<()> {
        // wgpu panics if the device is lost while it waits.
        let poll = AssertUnwindSafe(|| self.raw.poll(wgpu::PollType::wait_indefinitely()));
        let outcome = catch_unwind(poll).map_err(|_| self.fail("the device was lost"))?;
        outcome.map_err(|cause| self.fail(cause))?;
        self.failure.get().map_or(Ok(()), |cause| Err(self.fail(cause)))
    }

    /// Marks the device as failed. The error gives the first cause, from which the others follow.
    pub fn fail(&self, cause: impl ToString) -> Error {
        let cause = self.failure.get_or_init(|| cause.to_string());
        Error::Gpu(format!("{} failed: {cause}", self.name))
    }
}

/// A discrete GPU before an integrated one, and software last.
fn best_adapter() -> Option<wgpu::Adapter> {
    let mut wanted = wgpu::InstanceDescriptor::new_without_display_handle();
    wanted.flags = wgpu::InstanceFlags::empty();
    // wgpu hides a driver that is not certified, such as WSL2's, unless the environment allows it.
    let adapters = wgpu::Instance::new(wanted.with_env()).enumerate_adapters(wgpu::Backends::all());
    pollster::block_on(adapters).into_iter().min_by_key(|adapter| {
        match adapter.get_info().device_type {
            DeviceType::DiscreteGpu => 0,
            DeviceType::IntegratedGpu => 1,
            DeviceType::VirtualGpu | DeviceType::Other => 2,
            DeviceType::Cpu => 3,
        }
    })
}

/// Returns the place where the first failure that wgpu reports will be put.
fn record_failures(device: &wgpu::Device) -> Arc<OnceLock<String>> {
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
    failure
}

/// Buffers of these types, numbered from 0. A uniform buffer is bound at an offset for each launch.
fn bind_group_layout(device: &wgpu::Device, types: &[BufferBindingType]) -> BindGroupLayout {
    let entries = types.iter().zip(0..).map(|(&ty, binding)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer {
            ty,
            has_dynamic_offset: ty == BufferBindingType::Uniform,
            min_binding_size: None,
        },
        count: None,
    });
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &Vec::from_iter(entries),
    })
}
