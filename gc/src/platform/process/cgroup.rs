//! The limits of the process's control group, in version 1 or 2.

use crate::platform::per_process::PerProcess;
use std::fs;

/// Version 1 writes "no limit" as a number just below 2^63.
const UNLIMITED: u64 = 1 << 62;

/// The least limits of the group and of those above it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Limits {
    pub(crate) memory_bytes: Option<usize>,
    /// The cores' worth of time, rounded down.
    pub(crate) cores: Option<usize>,
}

type Read<'a> = &'a dyn Fn(&str) -> Option<String>;

impl Limits {
    /// Only a process's first call reads them, which allocates.
    pub(crate) fn get() -> Self {
        static LIMITS: PerProcess<Limits> = PerProcess::new();
        // Any mount may have a name that is not UTF-8.
        *LIMITS.get_or_init(|| Self::read(&|path| Some(String::from_utf8_lossy(&fs::read(path).ok()?).into_owned())))
    }

    fn read(read: Read<'_>) -> Self {
        let mut limits = Self::default();
        let (groups, mounts) = (read("/proc/self/cgroup"), read("/proc/self/mountinfo"));
        for mount in split(mounts.as_deref().unwrap_or(""), '\n') {
            let Some((mount_point, mut path)) = group_under(mount, groups.as_deref().unwrap_or("")) else { continue };
            loop {
                limits.lower(&|file| read(&format!("{mount_point}{path}/{file}")));
                let Some(parent) = path.rfind('/') else { break };
                path = &path[..parent];
            }
        }
        limits
    }

    /// `read` reads one group's files. It has only those of its version and controllers.
    fn lower(&mut self, read: Read<'_>) {
        let number = |file, index: usize| split(read(file)?.trim_ascii(), ' ').get(index)?.parse::<u64>().ok();
        // Past `memory.high` the kernel throttles the process.
        for file in &["memory.max", "memory.high", "memory.limit_in_bytes"] {
            lower(&mut self.memory_bytes, number(file, 0));
        }
        for &(quota, period, index) in &[("cpu.max", "cpu.max", 1), ("cpu.cfs_quota_us", "cpu.cfs_period_us", 0)] {
            lower(&mut self.cores, number(quota, 0).and_then(|quota| quota.checked_div(number(period, index)?)));
        }
    }
}

fn lower(least: &mut Option<usize>, limit: Option<u64>) {
    if let Some(limit) = limit.filter(|&limit| limit < UNLIMITED).and_then(|limit| usize::try_from(limit).ok()) {
        *least = Some(limit.min(least.unwrap_or(limit)));
    }
}

#[inline(never)]
fn split(text: &str, separator: char) -> Vec<&str> {
    text.split(separator).collect()
}

/// If `mount`, a line of `mountinfo`, is of a hierarchy that limits memory or time, returns its mount point and the
/// group's path under that. `groups` has a line `id:controllers:path` for each hierarchy.
fn group_under<'a>(mount: &str, groups: &'a str) -> Option<(String, &'a str)> {
    let has = |list, controller| split(list, ',').contains(&controller);
    let fields = split(mount, ' ');
    let controller = match *fields {
        [.., "-", "cgroup2", _, _] => "",
        [.., "-", "cgroup", _, options] => ["memory", "cpu"].into_iter().find(|name| has(options, name))?,
        _ => return None,
    };
    let path = split(groups, '\n').into_iter().find_map(|line| match *split(line, ':') {
        // The path may have colons too.
        [id, controllers, _, ..] if has(controllers, controller) => line.get(id.len() + controllers.len() + 2..),
        _ => None,
    })?;
    // A container mounts only its own part of the hierarchy.
    let (root, mount_point) = (unescape(fields.get(3)?), unescape(fields.get(4)?));
    let path = path.strip_prefix(root.trim_end_matches('/'))?.trim_end_matches('/');
    (path.is_empty() || path.starts_with('/')).then_some((mount_point, path))
}

/// `mountinfo` writes a space or a backslash in a path as a backslash and three octal digits.
#[inline(never)]
fn unescape(field: &str) -> String {
    let mut path = String::new();
    for (index, part) in split(field, '\\').into_iter().enumerate() {
        let escape = part.split_at_checked(3).filter(|_| index > 0);
        let escape = escape.and_then(|(digits, rest)| Some((u8::from_str_radix(digits, 8).ok()?, rest)));
        path.extend(escape.map(|(byte, _)| char::from(byte)));
        path += escape.map_or(part, |(_, rest)| rest);
    }
    path
}

#[cfg(test)]
mod tests {
    use super::Limits;

    const V2: &str = "25 1 8:1 / / rw - ext4 /dev/sda1 rw\n30 25 0:26 / /cg rw shared:4 - cgroup2 cgroup2 rw\n";

    fn limits(groups: &str, mounts: &str, files: &[(&str, &str)]) -> Limits {
        let all = [&[("/proc/self/cgroup", groups), ("/proc/self/mountinfo", mounts)], files].concat();
        Limits::read(&|path| all.iter().find(|(name, _)| *name == path).map(|(_, text)| text.to_string()))
    }

    fn limit(groups: &str, mounts: &str, files: &[(&str, &str)]) -> Option<usize> {
        limits(groups, mounts, files).memory_bytes
    }

    #[test]
    fn the_cores_are_the_least_quota_over_its_period() {
        let files =
            [("/cg/a/b/cpu.max", "max 100000\n"), ("/cg/a/cpu.max", "350000 100000\n"), ("/cg/cpu.max", "9 1\n")];
        assert_eq!(limits("0::/a/b\n", V2, &files).cores, Some(3));
        assert_eq!(limits("0::/a/b\n", V2, &files[..1]).cores, None);

        let mounts =
            "1 0 0:1 / /cg/set rw - cgroup cgroup rw,cpuset\n2 0 0:2 / /cg/cpu rw - cgroup cgroup rw,cpu,cpuacct\n";
        let cores = |quota| {
            let files = [("/cg/cpu/a:b/cpu.cfs_quota_us", quota), ("/cg/cpu/a:b/cpu.cfs_period_us", "1000\n")];
            limits("6:cpuset:/other\n5:cpu,cpuacct:/a:b\n", mounts, &files).cores
        };
        assert_eq!([cores("2500\n"), cores("500\n"), cores("-1\n")], [Some(2), Some(0), None]);
    }

    #[test]
    fn a_mount_of_a_group_with_a_similar_name_does_not_count() {
        let files = [("/cg/memory.max", "700\n"), ("/cg2/memory.max", "700\n")];
        assert_eq!(limit("0::/box2\n", "1 0 0:1 /box /cg rw - cgroup2 cgroup2 rw\n", &files), None);
        assert_eq!(limit("0::/box\n", "1 0 0:1 /box /cg rw - cgroup2 cgroup2 rw\n", &files), Some(700));
    }

    #[test]
    fn the_least_limit_on_the_way_to_the_root_counts() {
        let files = [("/cg/a/b/memory.max", "max\n"), ("/cg/a/memory.max", "700\n"), ("/cg/c/memory.max", "5\n")];
        assert_eq!(limit("0::/a/b\n", V2, &files), Some(700));
        assert_eq!(limit("0::/a/b\n", V2, &[files[1], ("/cg/a/b/memory.high", "600\n")]), Some(600));
        assert_eq!(limit("0::/\n", V2, &[("/cg/memory.max", "800\n")]), Some(800));
        assert_eq!(limit("0::/a/b\n", V2, &files[..1]), None);
    }

    #[test]
    fn version_one_is_found_among_other_controllers_and_inside_a_container() {
        let groups = "5:cpu,cpuacct:/other\n4:memory:/box\\x2d1/job\n0::/\n";
        let mounts = "1 0 0:1 / /cg/cpu rw - cgroup cgroup rw,cpu,cpuacct\n\
                      2 0 0:2 /box\\134x2d1 /cg/the\\040memory rw - cgroup cgroup rw,memory\n";
        let none = ("/cg/the memory/job/memory.limit_in_bytes", "9223372036854771712\n");
        assert_eq!(limit(groups, mounts, &[none]), None);
        assert_eq!(limit(groups, mounts, &[none, ("/cg/the memory/memory.limit_in_bytes", "900\n")]), Some(900));
        assert_eq!(limit(groups, mounts, &[(none.0, "400\n")]), Some(400));
    }
}
