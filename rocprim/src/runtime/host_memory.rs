//! How much of the host's memory this process may still take, on Linux.
//!
//! A job scheduler or a container sets its memory limit on a control group (cgroup). That group may
//! be the process's own, or any ancestor of it.

use std::fs;
use std::path::Path;

/// Where one version of cgroups, v2 or v1, keeps its memory figures.
struct Hierarchy {
    /// The controller's name in `/proc/self/cgroup`.
    controller: &'static str,
    root: &'static str,
    limit_file: &'static str,
    usage_file: &'static str,
    /// The entries of `memory.stat` for the page cache. That memory counts as used, but the kernel
    /// frees it on demand.
    reclaimable_keys: [&'static str; 2],
}

const HIERARCHIES: [Hierarchy; 2] = [
    Hierarchy {
        controller: "",
        root: "/sys/fs/cgroup",
        limit_file: "memory.max",
        usage_file: "memory.current",
        reclaimable_keys: ["active_file", "inactive_file"],
    },
    Hierarchy {
        controller: "memory",
        root: "/sys/fs/cgroup/memory",
        limit_file: "memory.limit_in_bytes",
        usage_file: "memory.usage_in_bytes",
        reclaimable_keys: ["total_active_file", "total_inactive_file"],
    },
];

fn number_in(file: &Path) -> Option<usize> {
    fs::read_to_string(file).ok()?.trim().parse().ok()
}

/// The number that follows the word `key` in `file`.
fn entry_in(file: &Path, key: &str) -> Option<usize> {
    let text = fs::read_to_string(file).ok()?;
    text.split_whitespace().skip_while(|&word| word != key).nth(1)?.parse().ok()
}

impl Hierarchy {
    /// The bytes left under the group's limit, or `None` if the group has no limit.
    fn bytes_left_in(&self, group: &Path) -> Option<usize> {
        let folder = Path::new(self.root).join(group);
        let limit = number_in(&folder.join(self.limit_file))?;
        let usage = number_in(&folder.join(self.usage_file))?;
        let statistics = folder.join("memory.stat");
        let reclaimable =
            self.reclaimable_keys.iter().filter_map(|key| entry_in(&statistics, key)).sum();
        Some(limit.saturating_sub(usage.saturating_sub(reclaimable)))
    }

    /// The fewest bytes left in the process's group or any of its ancestors. `memberships` has a
    /// line such as `4:memory:/jobs/17` for each hierarchy.
    fn bytes_left(&self, memberships: &str) -> Option<usize> {
        let group = memberships.lines().find_map(|line| {
            let (_number, rest) = line.split_once(':')?;
            let (controllers, group) = rest.split_once(":/")?;
            controllers.split(',').any(|name| name == self.controller).then_some(group)
        })?;
        Path::new(group).ancestors().filter_map(|group| self.bytes_left_in(group)).min()
    }
}

/// The bytes that this process may still allocate: the minimum of what the host and the process's
/// control groups have left. Returns `usize::MAX` if no figure can be read.
pub(crate) fn available() -> usize {
    let on_host =
        entry_in(Path::new("/proc/meminfo"), "MemAvailable:").map(|kib| kib.saturating_mul(1024));
    let memberships = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let in_groups = HIERARCHIES.iter().filter_map(|hierarchy| hierarchy.bytes_left(&memberships));
    in_groups.chain(on_host).min().unwrap_or(usize::MAX)
}
