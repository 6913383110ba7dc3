//! How much memory the system can spare.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// A safe value for [`Options::max_memory`](crate::Options::max_memory): three quarters of what is
/// free, if the system says. It needs the cargo feature `system-memory`.
pub fn safe_memory() -> Option<usize> {
    usize::try_from(free_bytes()? / 4 * 3).ok()
}

/// The least of what the machine, the container and `ulimit` leave to this process.
fn free_bytes() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let machine = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    let container = sysinfo::get_current_pid().ok().and_then(|id| {
        let (only_us, nothing) = (ProcessesToUpdate::Some(&[id]), ProcessRefreshKind::nothing());
        system.refresh_processes_specifics(only_us, false, nothing.without_tasks());
        // Not its `free_memory`, which counts cached files as used.
        system
            .process(id)?
            .cgroup_limits()
            .map(|group| group.total_memory.saturating_sub(group.rss))
    });
    [machine, container, address_space()].into_iter().flatten().min()
}

fn address_space() -> Option<u64> {
    cfg_select! {
        unix => {{
            use rustix::process::{Resource, getrlimit};
            let limits = [Resource::As, Resource::Data].map(|resource| getrlimit(resource).current);
            // Stacks and the allocator reserve addresses that they never use.
            limits.into_iter().flatten().min().map(|bytes| bytes / 3 * 2)
        }}
        _ => None,
    }
}
