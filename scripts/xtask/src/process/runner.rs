//! The command's end of the warden's protocol.

use super::protocol::{Capture, DialogueReply, Request};
use super::{warden, Conversation, Dialogue, Measured, Outcome, Spec};
use crate::workspace::Workspace;
use anyhow::{anyhow, ensure, Context, Result};
use serde::de::DeserializeOwned;
use std::fs::{self, File};
use std::io::{self, stdin, BufRead, BufReader, IsTerminal, Read, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::fs::{symlink, FileExt};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::thread;
use std::time::Duration;

const FILES: &str = "files";
/// With less room than this on the disk, a program's writes may have failed.
const LEAST_ROOM: u64 = 128 << 10;

/// Runs one thing at a time, in a scratch folder that goes away with it.
pub struct Runner {
    pub scratch: PathBuf,
    warden: Child,
    socket: UnixStream,
    capture: Capture,
}

impl Runner {
    pub fn start(workspace: &Workspace) -> Result<Self> {
        Self::with_input(workspace, Stdio::null())
    }

    /// For a program that inherits the command's standard input.
    pub fn start_live(workspace: &Workspace) -> Result<Self> {
        if !stdin().is_terminal() {
            return Self::with_input(workspace, Stdio::inherit());
        }
        // Ctrl-Z stops only the command. If the program held the terminal, it would go on taking
        // what is typed to the shell.
        let mut runner = Self::with_input(workspace, Stdio::piped())?;
        let pipe = runner.warden.stdin.take().context("no pipe")?;
        thread::spawn(move || pass_on_typing(pipe));
        Ok(runner)
    }

    fn with_input(workspace: &Workspace, input: Stdio) -> Result<Self> {
        let parent = workspace.scratch();
        parent.create_folder()?;
        let scratch =
            tempfile::tempdir_in(&parent).with_context(|| format!("cannot write in {parent}"))?;
        fs::create_dir(scratch.path().join(FILES))
            .with_context(|| format!("cannot write in {parent}"))?;
        let capture = Capture::open(scratch.path())?;
        let (socket, wardens_end) = UnixStream::pair()?;
        let warden = Command::new(workspace.scripts_program().path())
            .arg(warden::COMMAND)
            .arg(scratch.path())
            .stdin(input)
            .stderr(OwnedFd::from(wardens_end))
            .spawn()
            .context("cannot start the process that runs programs")?;
        Ok(Self {
            scratch: scratch.keep(),
            warden,
            socket,
            capture,
        })
    }

    /// Writes a scratch file, away from the folder that programs run in and from its parent.
    pub fn file(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.free_path(name);
        fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }

    /// A scratch file that gives whoever opens it their own standard input.
    pub fn link_to_stdin(&self, name: &str) -> Result<PathBuf> {
        let path = self.free_path(name);
        symlink("/dev/stdin", &path)
            .with_context(|| format!("cannot create {}", path.display()))?;
        Ok(path)
    }

    fn free_path(&self, name: &str) -> PathBuf {
        let path = self.scratch.join(FILES).join(name);
        // Truncating a file instead makes ext4 flush it to disk.
        fs::remove_file(&path).ok();
        path
    }

    pub fn run(&mut self, spec: &Spec) -> Result<Outcome> {
        Ok(Outcome {
            measured: self.measure(spec)?,
            stdout: read_from(&self.capture.stdout, 0)?,
            stderr: read_text(&self.capture.stderr)?,
        })
    }

    /// Hands `show` the program's standard error as it comes, in whole lines. For a fresh runner.
    pub fn run_live(&mut self, spec: &Spec, mut show: impl FnMut(&str)) -> Result<Outcome> {
        let measured = thread::scope(|scope| {
            let running = scope.spawn(|| self.measure(spec));
            let mut shown = 0;
            loop {
                let has_ended = running.is_finished();
                let mut fresh = read_from(&self.capture.stderr, shown)?;
                if !has_ended {
                    let newline = fresh.iter().rposition(|&byte| byte == b'\n');
                    fresh.truncate(newline.map_or(0, |newline| newline + 1));
                }
                shown += fresh.len() as u64;
                show(&String::from_utf8_lossy(&fresh));
                if has_ended {
                    return running.join().expect("asking the warden does not panic");
                }
                thread::sleep(Duration::from_millis(2));
            }
        })?;
        Ok(Outcome {
            measured,
            stdout: Vec::new(),
            stderr: read_text(&self.capture.stderr)?,
        })
    }

    pub fn converse(&mut self, dialogue: Dialogue) -> Result<Conversation> {
        let reply: DialogueReply = self.ask(&Request::Dialogue(Box::new(dialogue)))?;
        let outcome = |measured: Measured, stderr: &File| -> Result<Outcome> {
            Ok(Outcome {
                measured,
                stdout: Vec::new(),
                stderr: read_text(stderr)?,
            })
        };
        Ok(Conversation {
            close: reply.close,
            solution: outcome(reply.solution, &self.capture.stderr)?,
            interactor: outcome(reply.interactor, &self.capture.interactor_stderr)?,
            transcript: reply.transcript,
        })
    }

    fn measure(&self, spec: &Spec) -> Result<Measured> {
        self.ask(&Request::Alone(spec.clone()))
    }

    fn ask<Reply: DeserializeOwned>(&self, request: &Request) -> Result<Reply> {
        (&self.socket).write_all((serde_json::to_string(request)? + "\n").as_bytes())?;
        let mut line = String::new();
        BufReader::new(&self.socket).read_line(&mut line)?;
        let reply: Result<Reply, String> = serde_json::from_str(&line)
            .with_context(|| format!("the process that runs programs failed: {line}"))?;
        ensure_room(&self.scratch)?;
        reply.map_err(|message| anyhow!(message))
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.socket.shutdown(Shutdown::Write).ok();
        self.warden.wait().ok();
    }
}

/// `io::copy` would splice, which keeps the pipe locked while it waits for the next line.
fn pass_on_typing(mut pipe: ChildStdin) -> io::Result<()> {
    let mut chunk = [0; 4096];
    while let count @ 1.. = stdin().read(&mut chunk)? {
        pipe.write_all(&chunk[..count])?;
    }
    Ok(())
}

/// A write that fails for want of room must not be blamed on the program.
fn ensure_room(folder: &Path) -> Result<()> {
    let disk = rustix::fs::statvfs(folder)?;
    let room = disk.f_bavail.saturating_mul(disk.f_frsize);
    let tells_its_size = disk.f_blocks > 0;
    ensure!(
        room >= LEAST_ROOM || !tells_its_size,
        "the disk is full, so the run cannot be trusted"
    );
    Ok(())
}

fn read_from(file: &File, offset: u64) -> Result<Vec<u8>> {
    let mut bytes = vec![0; file.metadata()?.len().saturating_sub(offset) as usize];
    file.read_exact_at(&mut bytes, offset)?;
    Ok(bytes)
}

fn read_text(file: &File) -> Result<String> {
    Ok(String::from_utf8_lossy(&read_from(file, 0)?).into_owned())
}

/// Calls `work` on every core, but at most `most` times, each with a runner of its own.
pub fn on_every_core(
    workspace: &Workspace,
    most: usize,
    work: impl Fn(&mut Runner) -> Result<()> + Sync,
) -> Result<()> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let worker = || work(&mut Runner::start(workspace)?);
    thread::scope(|scope| {
        let workers: Vec<_> = (0..cores.min(most)).map(|_| scope.spawn(worker)).collect();
        workers
            .into_iter()
            .try_for_each(|worker| worker.join().expect("a worker panicked"))
    })
}
