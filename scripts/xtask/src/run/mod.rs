//! Runs programs within limits.
//!
//! A small separate process, the `warden`, starts and watches them. A child's reported peak memory is never
//! below its parent's memory, so the parent must be small; and the warden outlives a killed command for just
//! long enough to clean up. Streams are files, so nothing can block on a full pipe.

mod usage;
pub mod warden;

use crate::compile::CACHE;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

pub const MEGABYTE: u64 = 1 << 20;
const STDOUT: &str = "stdout";
const STDERR: &str = "stderr";

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Limits {
    pub cpu_ms: u64,
    pub memory_bytes: u64,
    /// For each file written, standard output and standard error among them.
    pub file_bytes: u64,
    /// Without it a program starts sooner, but its peak memory reads as 4 MB or so at the least.
    pub exact_memory: bool,
}

impl Limits {
    /// For the programs that are not being judged.
    pub const GENEROUS: Self = Self {
        cpu_ms: 5000,
        memory_bytes: 2048 * MEGABYTE,
        file_bytes: 64 * MEGABYTE,
        exact_memory: false,
    };
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    OverTime,
    /// It slept or waited for too long.
    Idle,
    OverMemory,
    OverOutput,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Measured {
    pub ending: Ending,
    pub cpu: Duration,
    pub wall: Duration,
    pub peak_bytes: u64,
}

pub struct Outcome {
    pub measured: Measured,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

#[derive(Deserialize, Serialize)]
struct Request {
    program: PathBuf,
    arguments: Vec<String>,
    input: PathBuf,
    limits: Limits,
}

/// A program's output file. It is emptied and used again, since creating one costs more than a small run's I/O.
fn open_stream(path: impl AsRef<Path>) -> io::Result<File> {
    File::options()
        .read(true)
        .append(true)
        .create(true)
        .open(path)
}

fn drain(stream: &File) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; stream.metadata()?.len() as usize];
    if !bytes.is_empty() {
        stream.read_exact_at(&mut bytes, 0)?;
        stream.set_len(0)?;
    }
    Ok(bytes)
}

/// Runs one program at a time, in a scratch folder that goes away with it.
pub struct Runner {
    pub scratch: PathBuf,
    warden: Child,
    replies: BufReader<ChildStdout>,
    streams: [File; 2],
}

impl Runner {
    pub fn start() -> Result<Self> {
        let parent = std::env::current_dir()?.join(CACHE).join("scratch");
        fs::create_dir_all(&parent)
            .with_context(|| format!("cannot create {}", parent.display()))?;
        let scratch = tempfile::tempdir_in(parent)?.keep();
        // `argv[0]` still names this program after an update has replaced the file, unlike `current_exe`.
        let mut command = Command::new(std::env::args_os().next().context("no program name")?);
        // In a group of its own, Ctrl-C does not reach it.
        command
            .arg(warden::COMMAND)
            .current_dir(&scratch)
            .process_group(0);
        let mut warden = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let replies = BufReader::new(warden.stdout.take().context("no pipe")?);
        let streams = [
            open_stream(scratch.join(STDOUT))?,
            open_stream(scratch.join(STDERR))?,
        ];
        Ok(Self {
            scratch,
            warden,
            replies,
            streams,
        })
    }

    /// Writes a scratch file. Programs run in that folder, so they can open it by `name`.
    pub fn file(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.scratch.join(name);
        // Truncating a file instead makes ext4 flush it to disk.
        let _ = fs::remove_file(&path);
        fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }

    pub fn run(
        &mut self,
        program: &Path,
        arguments: &[&str],
        input: &Path,
        limits: Limits,
    ) -> Result<Outcome> {
        let arguments = arguments
            .iter()
            .map(|&argument| argument.to_owned())
            .collect();
        let request = Request {
            program: program.into(),
            arguments,
            input: input.into(),
            limits,
        };
        let line = serde_json::to_string(&request)? + "\n";
        self.warden
            .stdin
            .as_mut()
            .context("no pipe")?
            .write_all(line.as_bytes())?;
        let mut reply = String::new();
        self.replies.read_line(&mut reply)?;
        let measured = serde_json::from_str(&reply)
            .with_context(|| format!("cannot run {}", program.display()))?;
        let [stdout, stderr] = self.streams.each_ref().map(drain);
        Ok(Outcome {
            measured,
            stdout: stdout?,
            stderr: String::from_utf8_lossy(&stderr?).into(),
        })
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        // This closes its input first, which tells it to clean up and exit.
        let _ = self.warden.wait();
    }
}

/// Calls `work` on every core, each with a runner of its own.
pub fn on_every_core(most: usize, work: impl Fn(&mut Runner) -> Result<()> + Sync) -> Result<()> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..cores.min(most))
            .map(|_| scope.spawn(|| work(&mut Runner::start()?)))
            .collect();
        workers
            .into_iter()
            .try_for_each(|worker| worker.join().expect("a worker panicked"))
    })
}
