//! Runs what a [`Spec`] describes, and measures it.
//!
//! A [`Runner`] asks a small separate process, the `warden`, to start and watch each program.

mod dialogue;
mod protocol;
mod runner;
mod supervised;
mod system;
mod usage;
pub mod warden;

pub use runner::{on_every_core, Runner};
pub use system::end_quietly_on_a_closed_pipe;

use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const MEGABYTE: u64 = 1 << 20;

/// A program starts in an empty folder, with no environment but what is given here.
#[derive(Clone, Deserialize, Serialize)]
pub struct Spec {
    pub program: PathBuf,
    pub arguments: Vec<String>,
    pub environment: Vec<(String, String)>,
    pub input: Input,
    pub output: Output,
    pub limits: Limits,
}

impl Spec {
    pub fn new(program: &Path, limits: Limits) -> Self {
        Self {
            program: program.to_owned(),
            arguments: Vec::new(),
            environment: Vec::new(),
            input: Input::Empty,
            output: Output::Captured,
            limits,
        }
    }

    pub fn reading(self, file: &Path) -> Self {
        Self {
            input: Input::File(file.to_owned()),
            ..self
        }
    }

    pub fn ask_for_backtraces(&mut self) {
        self.environment.push(("RUST_BACKTRACE".into(), "1".into()));
    }

    pub fn with_path_argument(mut self, path: &Path) -> Self {
        self.arguments.push(path.to_string_lossy().into_owned());
        self
    }
}

#[derive(Clone, Deserialize, Serialize)]
pub enum Input {
    Empty,
    File(PathBuf),
    /// A pipe that holds one blank line, to learn whether the program reads it.
    Placeholder,
    /// The command's own standard input.
    Inherited,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub enum Output {
    Captured,
    Discarded,
    /// The command's own standard output.
    Inherited,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Limits {
    pub cpu: Duration,
    /// For the time that it sleeps or waits. Waiting for a busy processor does not count.
    pub asleep: Duration,
    pub memory_bytes: u64,
    pub stack_bytes: u64,
    /// For each file written, standard output and standard error among them.
    pub file_bytes: u64,
    /// Without it a program starts sooner, but its peak memory reads as 4 MB or so at the least.
    pub exact_memory: bool,
}

impl Limits {
    /// For the programs that are not being judged.
    pub const GENEROUS: Self = Self {
        cpu: Duration::from_secs(5),
        asleep: Duration::from_secs(6),
        memory_bytes: 2048 * MEGABYTE,
        stack_bytes: 1024 * MEGABYTE,
        file_bytes: 256 * MEGABYTE,
        exact_memory: false,
    };

    pub fn with_time(self, time: Duration) -> Self {
        Self {
            cpu: time,
            asleep: time + Duration::from_secs(1),
            ..self
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    OverTime,
    /// It slept or waited for too long.
    Asleep,
    OverMemory,
    OverFileSize,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Measured {
    pub ending: Ending,
    pub cpu: Duration,
    pub wall: Duration,
    pub peak_bytes: u64,
    /// Whether it read its [`Input::Placeholder`].
    pub has_read_placeholder: bool,
}

pub struct Outcome {
    pub measured: Measured,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

/// Two programs, each reading what the other prints. The streams in their specs are not used.
#[derive(Clone, Deserialize, Serialize)]
pub struct Dialogue {
    pub solution: Spec,
    pub interactor: Spec,
    /// Recording passes every line through the warden, which slows both programs.
    pub is_recorded: bool,
}

/// How a dialogue came to its end.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub enum Close {
    /// The interactor ended by itself.
    Decided,
    /// The solution failed, and the interactor was still waiting for more.
    Undecided,
    /// Each waited for the other.
    Deadlock,
    /// The same, while replies lay ready for the solution to read.
    Unread,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub enum Speaker {
    Solution,
    Interactor,
}

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Transcript {
    pub earlier_lines: usize,
    pub last_lines: Vec<(Speaker, String)>,
}

pub struct Conversation {
    pub close: Close,
    pub solution: Outcome,
    pub interactor: Outcome,
    /// Empty unless it was recorded.
    pub transcript: Transcript,
}
