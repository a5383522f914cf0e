//! The process that starts programs, enforces their limits and leaves nothing of them behind.
//!
//! It is apart from the command for two reasons. A child's reported peak memory is never below its
//! parent's memory, so the parent must be small. And when the command is killed, someone must live
//! on to clean up.
//!
//! # Protocol
//!
//! 1. A runner creates a scratch folder, and starts `xtask warden FOLDER`. The warden's standard
//!    error is a socket to the runner. Its other two streams are there for programs to inherit.
//! 2. The runner sends a [`Request`] as one line of JSON. When that has run, the warden sends a
//!    `Result<Reply, String>` as one line. No output goes through the socket: the runner reads it from
//!    the [`Capture`] files, so no program can block on a full pipe.
//! 3. When the socket closes, or the command dies, the warden kills what is running, removes the
//!    folder and exits.

use super::family::{kill_and_reap, Activity};
use super::supervised::{Streams, Supervised, TICK};
use super::system::{wait_for_child, Ticker};
use super::{dialogue, Close, Dialogue, Input, Measured, Output, Spec, Transcript};
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::parent_id;
use std::path::{Path, PathBuf};
use std::process::Stdio;

pub const COMMAND: &str = "warden";

#[derive(Deserialize, Serialize)]
pub(super) enum Request {
    Alone(Spec),
    Dialogue(Box<Dialogue>),
}

#[derive(Deserialize, Serialize)]
pub(super) enum Reply {
    Alone(Measured),
    Dialogue {
        close: Close,
        solution: Measured,
        interactor: Measured,
        transcript: Transcript,
    },
}

/// The files that take programs' output. They stay open and are used again, since creating one
/// costs more than a small run's I/O.
pub(super) struct Capture {
    pub stdout: File,
    pub stderr: File,
    pub interactor_stderr: File,
}

impl Capture {
    pub fn open(scratch: &Path) -> Result<Self> {
        let open = |name: &str| {
            let path = scratch.join(name);
            let file = File::options()
                .read(true)
                .append(true)
                .create(true)
                .open(&path);
            file.with_context(|| format!("cannot create {}", path.display()))
        };
        Ok(Self {
            stdout: open("stdout")?,
            stderr: open("stderr")?,
            interactor_stderr: open("interactor-stderr")?,
        })
    }
}

/// A capture file, emptied for a program to write to.
pub(super) fn emptied(mut file: &File) -> Result<Stdio> {
    if file.metadata()?.len() > 0 {
        file.set_len(0)?;
        // macOS holds the offset, not the length, against the limit on a file's size.
        file.rewind()?;
    }
    Ok(file.try_clone()?.into())
}

pub(super) struct Warden {
    pub capture: Capture,
    /// Where programs run. Like the judge's, it holds nothing that they could open.
    pub work_folder: PathBuf,
    command_id: u32,
}

pub fn serve(scratch: &Path) -> Result<()> {
    let command_id = parent_id();
    // Ctrl-C does not reach another session.
    rustix::process::setsid()?;
    // Adopt orphans, so that even one that leaves its process group can be found.
    #[cfg(target_os = "linux")]
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;

    let warden = Warden {
        capture: Capture::open(scratch)?,
        work_folder: scratch.join("work"),
        command_id,
    };
    let served = warden.answer_requests();
    fs::remove_dir_all(scratch)?;
    served
}

impl Warden {
    fn answer_requests(&self) -> Result<()> {
        let socket = UnixStream::from(io::stderr().as_fd().try_clone_to_owned()?);
        for line in BufReader::new(&socket).lines() {
            let reply = self.answer(&line?).map_err(|error| format!("{error:#}"));
            (&socket).write_all((serde_json::to_string(&reply)? + "\n").as_bytes())?;
        }
        Ok(())
    }

    fn answer(&self, line: &str) -> Result<Reply> {
        self.empty_work_folder()?;
        let _ticker = Ticker::start(TICK);
        match serde_json::from_str(line)? {
            Request::Alone(spec) => self.run(&spec).map(Reply::Alone),
            Request::Dialogue(dialogue) => dialogue::hold(self, &dialogue),
        }
    }

    fn empty_work_folder(&self) -> Result<()> {
        if fs::read_dir(&self.work_folder).is_ok_and(|mut files| files.next().is_none()) {
            return Ok(());
        }
        fs::remove_dir_all(&self.work_folder).ok(); // the first time, there is none
        let created = fs::create_dir(&self.work_folder);
        created.with_context(|| format!("cannot create {}", self.work_folder.display()))
    }

    pub fn is_abandoned(&self) -> bool {
        parent_id() != self.command_id
    }

    fn run(&self, spec: &Spec) -> Result<Measured> {
        let mut program = Supervised::start(spec, self.streams(spec)?, &self.work_folder)?;
        let measured = loop {
            match wait_for_child()? {
                Some(exit) if exit.id == program.family.leader => break program.measure(exit),
                Some(_orphan) => {}
                None if self.is_abandoned() => program.family.kill(),
                None => {
                    program.look(Activity::Running);
                }
            }
        };
        kill_and_reap(&[program.family.leader]);
        Ok(measured)
    }

    fn streams(&self, spec: &Spec) -> Result<Streams> {
        let captured = emptied(&self.capture.stdout)?;
        Ok(Streams {
            stdin: match &spec.input {
                Input::Empty => Stdio::null(),
                Input::File(path) => File::open(path)?.into(),
                Input::Inherited => Stdio::inherit(),
            },
            stdout: match spec.output {
                Output::Captured => captured,
                Output::Discarded => Stdio::null(),
                Output::Inherited => Stdio::inherit(),
            },
            stderr: emptied(&self.capture.stderr)?,
        })
    }
}
