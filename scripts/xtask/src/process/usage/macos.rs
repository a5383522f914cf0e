//! macOS does not tell a sleep from a wait on a stream.

use super::{Activity, Usage};
use crate::process::system;
use rustix::process::Pid;

pub fn usage(id: Pid) -> Usage {
    let task = system::task(id);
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
