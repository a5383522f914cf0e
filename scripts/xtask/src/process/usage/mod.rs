//! What a running program has used so far. Solutions do not fork, so only its own process counts.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;

#[cfg(target_os = "linux")]
pub use linux::usage;
#[cfg(target_os = "macos")]
pub use macos::usage;

use std::time::Duration;

/// Of several threads, the last of these counts.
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
