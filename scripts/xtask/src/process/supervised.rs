//! One program under the warden's eye: it is started, looked at on every tick, and measured at its end.

use super::protocol::Capture;
use super::system::{self, Exit};
use super::usage::{usage, Activity};
use super::{Ending, Limits, Measured, Spec, MEGABYTE};
use anyhow::{Context, Result};
use rustix::process::{getrlimit, kill_process_group, setrlimit, Pid, Resource, Signal};
use std::os::unix::process::{parent_id, CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub const TICK: Duration = Duration::from_millis(10);

/// What a warden gives to every run.
pub struct Site {
    pub capture: Capture,
    /// Where programs run. Like the judge's, it holds nothing that they could open.
    pub work_folder: PathBuf,
    /// The process that started the warden.
    pub command_id: u32,
}

impl Site {
    pub fn is_abandoned(&self) -> bool {
        parent_id() != self.command_id
    }
}

pub struct Streams {
    pub stdin: Stdio,
    pub stdout: Stdio,
    pub stderr: Stdio,
}

pub struct Supervised {
    /// It leads a process group of its own.
    pub id: Pid,
    limits: Limits,
    started: Instant,
    /// The most seen so far.
    cpu: Duration,
    peak_bytes: u64,
    asleep: Duration,
}

impl Supervised {
    pub fn start(spec: &Spec, streams: Streams, site: &Site) -> Result<Self> {
        // The warden takes these on itself, for the program to inherit.
        limit(Resource::Stack, spec.limits.stack_bytes)?;
        limit(Resource::Fsize, spec.limits.file_bytes)?;
        limit(Resource::Core, 0)?;
        let mut command = Command::new(&spec.program);
        command
            .args(&spec.arguments)
            .env_clear()
            .envs(spec.environment.iter().cloned())
            .current_dir(&site.work_folder)
            .process_group(0)
            .stdin(streams.stdin)
            .stdout(streams.stdout)
            .stderr(streams.stderr);
        if spec.limits.exact_memory {
            system::start_by_fork(&mut command);
        }
        let started = Instant::now();
        let child = command
            .spawn()
            .with_context(|| format!("cannot run {}", spec.program.display()))?;
        Ok(Self {
            id: Pid::from_child(&child),
            limits: spec.limits,
            started,
            cpu: Duration::ZERO,
            peak_bytes: 0,
            asleep: Duration::ZERO,
        })
    }

    /// Call it once a tick. It kills the program if that is over a limit. The tick counts as
    /// time asleep unless the program is at least as active as `awake`.
    pub fn look(&mut self, awake: Activity) -> Activity {
        let now = usage(self.id);
        self.cpu = self.cpu.max(now.cpu);
        self.peak_bytes = self.peak_bytes.max(now.resident_bytes);
        if now.activity < awake {
            self.asleep += TICK;
        }
        if self.must_be_stopped() {
            self.kill();
        }
        now.activity
    }

    /// Memory may pass its limit until there has been room to fill the stack. Otherwise chance would
    /// decide whether an endless recursion is killed here, or reports its stack overflow.
    fn must_be_stopped(&self) -> bool {
        let Limits {
            memory_bytes,
            stack_bytes,
            cpu,
            asleep,
            ..
        } = self.limits;
        let most_bytes = memory_bytes.max(2 * stack_bytes) + 16 * MEGABYTE;
        self.peak_bytes > most_bytes || self.cpu > cpu || self.asleep > asleep
    }

    /// With any child that it has started. They may all have ended already.
    pub fn kill(&self) {
        kill_process_group(self.id, Signal::KILL).ok();
    }

    /// For when it has ended.
    pub fn finish(&mut self, exit: Exit) -> Measured {
        self.kill();
        self.cpu = self.cpu.max(exit.cpu);
        self.peak_bytes = self.peak_bytes.max(exit.peak_bytes);
        let own_ending = match exit.status.signal() {
            Some(signal) if signal == Signal::XFSZ.as_raw() => Ending::OverFileSize,
            Some(signal) => Ending::Signalled(signal),
            None => Ending::Exited(exit.status.code().unwrap_or_default()),
        };
        Measured {
            ending: self.broken_limit().unwrap_or(own_ending),
            cpu: self.cpu,
            wall: self.started.elapsed(),
            peak_bytes: self.peak_bytes,
            has_read_placeholder: false,
        }
    }

    fn broken_limit(&self) -> Option<Ending> {
        if self.peak_bytes > self.limits.memory_bytes {
            Some(Ending::OverMemory)
        } else if self.cpu > self.limits.cpu {
            Some(Ending::OverTime)
        } else if self.asleep > self.limits.asleep {
            Some(Ending::Asleep)
        } else {
            None
        }
    }
}

/// Sets the soft limit, as far as the hard one allows. For the stack, macOS allows about 64 MB.
fn limit(resource: Resource, most: u64) -> Result<()> {
    let mut limit = getrlimit(resource);
    limit.current = Some(most.min(limit.maximum.unwrap_or(i64::MAX as u64)));
    Ok(setrlimit(resource, limit)?)
}
