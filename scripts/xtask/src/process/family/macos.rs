//! On macOS only the leader is measured, and a child that leaves its process group is not followed.

use super::{Activity, Usage};
use crate::process::system;
use rustix::process::Pid;

#[derive(Default)]
pub struct Census {}

impl Census {
    pub fn exclude(&mut self, _stranger: Pid) {}

    pub fn members(&self) -> Vec<Pid> {
        Vec::new()
    }

    pub fn take(&mut self, leader: Pid) -> Usage {
        let task = system::task(leader);
        Usage {
            cpu: task.cpu,
            resident_bytes: task.resident_bytes,
            activity: if task.is_running {
                Activity::Running
            } else {
                Activity::WaitingOnStream
            },
        }
    }
}
