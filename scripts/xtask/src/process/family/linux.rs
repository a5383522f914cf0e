//! Finds the warden's descendants in `/proc`.

use super::{Activity, Usage};
use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::{getpid, Pid, RawPid};
use std::collections::BTreeSet;
use std::fs;
use std::time::Duration;

#[derive(Default)]
pub struct Census {
    /// Those seen alive at the last look.
    members: BTreeSet<RawPid>,
    /// Known not to be members, so they need not be read again.
    strangers: BTreeSet<RawPid>,
}

impl Census {
    pub fn exclude(&mut self, stranger: Pid) {
        self.strangers.insert(stranger.as_raw_pid());
    }

    pub fn members(&self) -> Vec<Pid> {
        self.members
            .iter()
            .copied()
            .filter_map(Pid::from_raw)
            .collect()
    }

    pub fn take(&mut self, _leader: Pid) -> Usage {
        let alive = ids_in("/proc");
        self.members = &self.members & &alive;
        self.strangers = &self.strangers & &alive;
        let warden = getpid().as_raw_pid();
        let mut usage = Usage::default();
        for id in &alive - &self.strangers {
            let Some(stat) = Stat::read(&format!("/proc/{id}")) else {
                continue;
            };
            // Ids wrap round, so a parent with a higher id is yet to be seen.
            let parent_is_known = stat.parent <= id || self.strangers.contains(&stat.parent);
            if stat.parent == warden || self.members.contains(&stat.parent) {
                self.members.insert(id);
                usage.cpu += stat.cpu;
                usage.resident_bytes += stat.resident_bytes;
                usage.activity = usage.activity.max(activity(id));
            } else if parent_is_known {
                self.strangers.insert(id);
            }
        }
        usage
    }
}

fn ids_in(folder: &str) -> BTreeSet<RawPid> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect()
}

fn activity(process: RawPid) -> Activity {
    let threads = ids_in(&format!("/proc/{process}/task"));
    let of_thread = |thread: RawPid| thread_activity(&format!("/proc/{process}/task/{thread}"));
    threads.into_iter().map(of_thread).max().unwrap_or_default()
}

fn thread_activity(folder: &str) -> Activity {
    if Stat::read(folder).is_some_and(|stat| stat.is_running) {
        return Activity::Running;
    }
    // proc_pid_syscall(5): the number of the call that blocks it, or the word "running".
    let Ok(call) = fs::read_to_string(format!("{folder}/syscall")) else {
        return Activity::WaitingOnStream;
    };
    match call.split(' ').next().unwrap_or_default().parse() {
        Ok(libc::SYS_read | libc::SYS_readv | libc::SYS_write | libc::SYS_writev) => {
            Activity::WaitingOnStream
        }
        Ok(_) => Activity::Asleep,
        Err(_) => Activity::Running,
    }
}

/// From proc_pid_stat(5).
struct Stat {
    is_running: bool,
    parent: RawPid,
    /// With that of the children that it has waited for.
    cpu: Duration,
    resident_bytes: u64,
}

impl Stat {
    fn read(folder: &str) -> Option<Self> {
        let bytes = fs::read(format!("{folder}/stat")).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        // The second field is the name, in brackets, and may hold anything.
        let (_, from_third) = text.rsplit_once(") ")?;
        let fields: Vec<&str> = from_third.split(' ').collect();
        let number = |field: usize| fields.get(field - 3)?.parse::<u64>().ok();
        let ticks: u64 = (14..=17).map(number).sum::<Option<u64>>()?;
        Some(Self {
            is_running: fields[0] == "R",
            parent: number(4)? as RawPid,
            cpu: Duration::from_millis(ticks * 1000 / clock_ticks_per_second()),
            resident_bytes: number(24)? * page_size() as u64,
        })
    }
}
