//! Reads a process's entry in `/proc`.

use super::{Activity, Usage};
use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::Pid;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub fn usage(id: Pid) -> Usage {
    let folder = PathBuf::from(format!("/proc/{}", id.as_raw_pid()));
    let Some(stat) = Stat::read(&folder) else {
        return Usage::default();
    };
    let threads = fs::read_dir(folder.join("task"))
        .into_iter()
        .flatten()
        .flatten();
    let activities = threads.map(|thread| thread_activity(&thread.path()));
    Usage {
        cpu: stat.cpu,
        resident_bytes: stat.resident_bytes,
        activity: activities.max().unwrap_or_default(),
    }
}

fn thread_activity(folder: &Path) -> Activity {
    if Stat::read(folder).is_some_and(|stat| stat.is_running) {
        return Activity::Running;
    }
    // proc_pid_syscall(5): the number of the call that blocks it, or the word "running".
    let Ok(call) = fs::read_to_string(folder.join("syscall")) else {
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
    /// With that of the children that it has waited for.
    cpu: Duration,
    resident_bytes: u64,
}

impl Stat {
    fn read(folder: &Path) -> Option<Self> {
        let bytes = fs::read(folder.join("stat")).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        // The second field is the name, in brackets, and may hold anything.
        let (_, from_third) = text.rsplit_once(") ")?;
        let fields: Vec<&str> = from_third.split(' ').collect();
        let number = |field: usize| fields.get(field - 3)?.parse::<u64>().ok();
        let ticks: u64 = (14..=17).map(number).sum::<Option<u64>>()?;
        Some(Self {
            is_running: fields[0] == "R",
            cpu: Duration::from_millis(ticks * 1000 / clock_ticks_per_second()),
            resident_bytes: number(24)? * page_size() as u64,
        })
    }
}
