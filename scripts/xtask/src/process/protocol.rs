//! What a runner and its warden share.
//!
//! 1. A runner creates a scratch folder, and starts `xtask warden FOLDER`. The warden's standard
//!    error is a socket to the runner. Its other two streams are there for programs to inherit.
//! 2. The runner sends a [`Request`] as one line of JSON. When that has run, the warden sends a
//!    `Result<_, String>` as one line. No output goes through the socket: the runner reads it from
//!    the [`Capture`] files, so no program can block on a full pipe.
//! 3. When the socket closes, or the command dies, the warden kills what is running, removes the
//!    folder and exits.

use super::{Close, Dialogue, Measured, Spec, Transcript};
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::Seek;
use std::path::Path;
use std::process::Stdio;

#[derive(Deserialize, Serialize)]
pub enum Request {
    /// The reply is a [`Measured`].
    Alone(Spec),
    /// The reply is a [`DialogueReply`].
    Dialogue(Box<Dialogue>),
}

#[derive(Deserialize, Serialize)]
pub struct DialogueReply {
    pub close: Close,
    pub solution: Measured,
    pub interactor: Measured,
    pub transcript: Transcript,
}

/// The files that take programs' output. They stay open and are used again, since creating one
/// costs more than a small run's I/O.
pub struct Capture {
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
pub fn emptied(mut file: &File) -> Result<Stdio> {
    if file.metadata()?.len() > 0 {
        file.set_len(0)?;
        // macOS holds the offset, not the length, against the limit on a file's size.
        file.rewind()?;
    }
    Ok(file.try_clone()?.into())
}
