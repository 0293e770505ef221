//! The memory limit of the process's control group, in version 1 or 2.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// Version 1 writes "no limit" as a number just below 2^63.
const UNLIMITED: u64 = 1 << 62;

/// The least limit of the group and of those above it.
pub(super) fn memory_limit() -> Option<usize> {
    // Any mount may have a name that is not UTF-8.
    limit_in(|path| Some(String::from_utf8_lossy(&fs::read(path).ok()?).into_owned()))
}

fn limit_in(read: impl Fn(&Path) -> Option<String>) -> Option<usize> {
    let (groups, mounts) = (read("/proc/self/cgroup".as_ref())?, read("/proc/self/mountinfo".as_ref())?);
    let mut limits = Vec::new();
    for Group { mount_point, path, files } in mounts.lines().filter_map(|mount| Group::under(mount, &groups)) {
        for folder in path.ancestors().map(|path| mount_point.join(path)) {
            limits.extend(files.iter().filter_map(|file| read(&folder.join(file))?.trim().parse::<u64>().ok()));
        }
    }
    limits.into_iter().filter(|&limit| limit < UNLIMITED).min()?.try_into().ok()
}

/// Where the process's group is in one mounted hierarchy.
struct Group {
    mount_point: PathBuf,
    path: PathBuf,
    /// The files that hold its limits.
    files: &'static [&'static str],
}

impl Group {
    /// `mount` is a line of `mountinfo`, and `groups` has a line `id:controllers:path` for each hierarchy.
    fn under(mount: &str, groups: &str) -> Option<Self> {
        let has = |list: &str, controller| list.split(',').any(|name| name == controller);
        let (place, file_system) = mount.split_once(" - ")?;
        let mut fields = file_system.split(' ');
        let (controller, files): (_, &[_]) = match (fields.next()?, fields.nth(1)?) {
            // Past `memory.high` the kernel throttles the process.
            ("cgroup2", _) => ("", &["memory.max", "memory.high"]),
            ("cgroup", options) if has(options, "memory") => ("memory", &["memory.limit_in_bytes"]),
            _ => return None,
        };
        let mut groups = groups.lines().filter_map(|line| line.split_once(':')?.1.split_once(':'));
        let (_, path) = groups.find(|(controllers, _)| has(controllers, controller))?;
        let mut fields = place.split(' ').skip(3).map(|field| field.replace("\\040", " ").replace("\\134", "\\"));
        // A container mounts only its own part of the hierarchy.
        let (root, mount_point) = (fields.next()?, fields.next()?);
        Some(Self { mount_point: mount_point.into(), path: Path::new(path).strip_prefix(root).ok()?.into(), files })
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    const V2: &str = "25 1 8:1 / / rw - ext4 /dev/sda1 rw\n30 25 0:26 / /cg rw shared:4 - cgroup2 cgroup2 rw\n";

    fn limit(groups: &str, mounts: &str, files: &[(&str, &str)]) -> Option<usize> {
        let all = [&[("/proc/self/cgroup", groups), ("/proc/self/mountinfo", mounts)], files].concat();
        super::limit_in(|path| all.iter().find(|(name, _)| Path::new(name) == path).map(|(_, text)| text.to_string()))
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
