//! Asks the operating system about a running program and its descendants, and ends them.

use libc::pid_t;
use std::collections::BTreeSet;
use std::time::Duration;

#[derive(Default)]
pub struct Usage {
    pub cpu: Duration,
    pub resident_bytes: u64,
    /// Some thread is running or waiting for a processor.
    pub runnable: bool,
}

pub struct Family {
    /// It leads a process group of its own.
    pub leader: pid_t,
    /// Those seen alive at the last look.
    members: BTreeSet<pid_t>,
    #[cfg(target_os = "linux")]
    strangers: BTreeSet<pid_t>,
}

impl Family {
    pub fn of(leader: pid_t) -> Self {
        Self {
            leader,
            members: BTreeSet::new(),
            #[cfg(target_os = "linux")]
            strangers: BTreeSet::new(),
        }
    }

    pub fn kill(&self) {
        for &target in [-self.leader].iter().chain(&self.members) {
            // SAFETY: no memory is involved.
            unsafe { libc::kill(target, libc::SIGKILL) };
        }
    }

    /// For after the leader has been waited for.
    pub fn kill_and_reap(&mut self) {
        self.members.clear();
        self.kill();
        loop {
            // SAFETY: the status pointer may be null.
            match unsafe { libc::waitpid(-1, std::ptr::null_mut(), libc::WNOHANG) } {
                -1 => return,
                0 => _ = (self.usage(), self.kill()),
                _ => {}
            }
        }
    }

    #[cfg(target_os = "linux")]
    pub fn usage(&mut self) -> Usage {
        use std::fs;
        let ids = |folder: &str| -> BTreeSet<pid_t> {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            entries
                .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
                .collect()
        };
        // The fields of proc_pid_stat(5) from the third on. The name before them may hold anything.
        let stat = |path: String| -> Option<Vec<String>> {
            let text = fs::read(path + "/stat").ok()?;
            Some(
                String::from_utf8_lossy(&text)
                    .rsplit_once(") ")?
                    .1
                    .split(' ')
                    .map(String::from)
                    .collect(),
            )
        };
        // SAFETY: no memory is involved.
        let [ticks_per_second, page] = [libc::_SC_CLK_TCK, libc::_SC_PAGESIZE]
            .map(|name| unsafe { libc::sysconf(name) } as u64);
        let (mut usage, alive, warden) =
            (Usage::default(), ids("/proc"), std::process::id() as pid_t);
        self.members = &self.members & &alive;
        self.strangers = &self.strangers & &alive;
        for id in &alive - &self.strangers {
            let Some(fields) = stat(format!("/proc/{id}")) else {
                continue;
            };
            let number = |field: usize| {
                fields
                    .get(field - 3)
                    .and_then(|text| text.parse::<u64>().ok())
                    .unwrap_or(0)
            };
            let parent = number(4) as pid_t;
            if parent == warden || self.members.contains(&parent) {
                self.members.insert(id);
                usage.cpu += Duration::from_millis(
                    (14..=17).map(number).sum::<u64>() * 1000 / ticks_per_second,
                );
                usage.resident_bytes += number(24) * page;
                let is_runnable = |thread: &pid_t| {
                    stat(format!("/proc/{id}/task/{thread}")).is_some_and(|fields| fields[0] == "R")
                };
                usage.runnable =
                    usage.runnable || ids(&format!("/proc/{id}/task")).iter().any(is_runnable);
            } else if parent <= id || self.strangers.contains(&parent) {
                self.strangers.insert(id); // otherwise ids have wrapped round, and its parent is yet to be seen
            }
        }
        usage
    }

    /// Only the leader is measured here.
    #[cfg(target_os = "macos")]
    #[allow(deprecated)] // libc points to another crate for the timebase
    pub fn usage(&mut self) -> Usage {
        // SAFETY: all zeros is valid for both structs, and each call gets a live one with its size.
        let (task, timebase) = unsafe {
            let (mut task, mut timebase) =
                std::mem::zeroed::<(libc::proc_taskinfo, libc::mach_timebase_info)>();
            let size = std::mem::size_of_val(&task) as libc::c_int;
            libc::proc_pidinfo(
                self.leader,
                libc::PROC_PIDTASKINFO,
                0,
                std::ptr::from_mut(&mut task).cast(),
                size,
            );
            libc::mach_timebase_info(&mut timebase);
            (task, timebase)
        };
        let nanoseconds = (task.pti_total_user + task.pti_total_system) * u64::from(timebase.numer)
            / u64::from(timebase.denom);
        Usage {
            cpu: Duration::from_nanos(nanoseconds),
            resident_bytes: task.pti_resident_size,
            runnable: task.pti_numrunning > 0,
        }
    }
}
