//! A running program and its descendants: what they use, and how to end them.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;

#[cfg(target_os = "linux")]
use linux::Census;
#[cfg(target_os = "macos")]
use macos::Census;

use rustix::process::{kill_process, kill_process_group, wait, Pid, Signal, WaitOptions};
use std::time::Duration;

/// Of several threads or processes, the last of these counts.
#[derive(Clone, Copy, Default, Eq, Ord, PartialEq, PartialOrd)]
pub enum Activity {
    #[default]
    Asleep,
    /// Blocked on reading or writing. Where the system does not tell, any sleep counts as this.
    WaitingOnStream,
    /// Running, or waiting for a processor.
    Running,
}

#[derive(Default)]
pub struct Usage {
    pub cpu: Duration,
    pub resident_bytes: u64,
    pub activity: Activity,
}

pub struct Family {
    /// It leads a process group of its own.
    pub leader: Pid,
    census: Census,
}

impl Family {
    pub fn of(leader: Pid) -> Self {
        Self {
            leader,
            census: Census::default(),
        }
    }

    /// Any other child of the warden is taken for an orphan of this family, unless it is named here.
    pub fn exclude(&mut self, stranger: Pid) {
        self.census.exclude(stranger);
    }

    pub fn usage(&mut self) -> Usage {
        self.census.take(self.leader)
    }

    /// A target may have ended already, so failures mean nothing.
    pub fn kill(&self) {
        kill_process_group(self.leader, Signal::KILL).ok();
        for member in self.census.members() {
            kill_process(member, Signal::KILL).ok();
        }
    }
}

/// Ends what is left of the families, and returns once the warden has no child.
pub fn kill_and_reap(leaders: &[Pid]) {
    for &leader in leaders {
        Family::of(leader).kill();
    }
    while let Ok(ended) = wait(WaitOptions::NOHANG) {
        if ended.is_none() {
            let mut orphans = Family::of(leaders[0]);
            orphans.usage();
            orphans.kill();
        }
    }
}
