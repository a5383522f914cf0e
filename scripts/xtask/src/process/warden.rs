//! The process that starts programs, enforces their limits and leaves nothing of them behind.
//!
//! It is apart from the command for two reasons. A child's reported peak memory is never below its
//! parent's memory, so the parent must be small. And when the command is killed, someone must live
//! on to clean up.

use super::protocol::{emptied, Capture, Request};
use super::supervised::{Site, Streams, Supervised, TICK};
use super::system::{pipe, wait_for_child, Ticker};
use super::usage::Activity;
use super::{dialogue, Input, Measured, Output, Spec};
use anyhow::{Context, Result};
use rustix::io::ioctl_fionread;
use serde_json::{to_value, Value};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::parent_id;
use std::path::Path;
use std::process::Stdio;

pub const COMMAND: &str = "warden";

pub fn serve(scratch: &Path) -> Result<()> {
    let command_id = parent_id();
    // Ctrl-C does not reach another session.
    rustix::process::setsid()?;
    let site = Site {
        capture: Capture::open(scratch)?,
        work_folder: scratch.join("work"),
        command_id,
    };
    let served = answer_requests(&site);
    fs::remove_dir_all(scratch)?;
    served
}

fn answer_requests(site: &Site) -> Result<()> {
    let socket = UnixStream::from(io::stderr().as_fd().try_clone_to_owned()?);
    for line in BufReader::new(&socket).lines() {
        let reply = answer(site, &line?).map_err(|error| format!("{error:#}"));
        (&socket).write_all((serde_json::to_string(&reply)? + "\n").as_bytes())?;
    }
    Ok(())
}

fn answer(site: &Site, line: &str) -> Result<Value> {
    empty(&site.work_folder)?;
    let _ticker = Ticker::start(TICK);
    Ok(match serde_json::from_str(line)? {
        Request::Alone(spec) => to_value(run(site, &spec)?)?,
        Request::Dialogue(dialogue) => to_value(dialogue::hold(site, &dialogue)?)?,
    })
}

fn empty(folder: &Path) -> Result<()> {
    if fs::read_dir(folder).is_ok_and(|mut files| files.next().is_none()) {
        return Ok(());
    }
    fs::remove_dir_all(folder).ok(); // the first time, there is none
    fs::create_dir(folder).with_context(|| format!("cannot create {}", folder.display()))
}

fn run(site: &Site, spec: &Spec) -> Result<Measured> {
    let mut placeholder = None;
    let captured = emptied(&site.capture.stdout)?;
    let streams = Streams {
        stdin: match &spec.input {
            Input::Empty => Stdio::null(),
            Input::File(path) => File::open(path)?.into(),
            Input::Inherited => Stdio::inherit(),
            Input::Placeholder => placeholder
                .insert(pipe_with_one_byte()?)
                .try_clone()?
                .into(),
        },
        stdout: match spec.output {
            Output::Captured => captured,
            Output::Discarded => Stdio::null(),
            Output::Inherited => Stdio::inherit(),
        },
        stderr: emptied(&site.capture.stderr)?,
    };
    let mut program = Supervised::start(spec, streams, site)?;
    let mut measured = loop {
        match wait_for_child()? {
            Some(exit) if exit.id == program.id => break program.finish(exit),
            Some(_left_by_a_failed_request) => {}
            None if site.is_abandoned() => program.kill(),
            None => {
                program.look(Activity::Running);
            }
        }
    };
    if let Some(placeholder) = placeholder {
        measured.has_read_placeholder = ioctl_fionread(placeholder)? == 0;
    }
    Ok(measured)
}

fn pipe_with_one_byte() -> Result<File> {
    let (reading, mut writing) = pipe()?;
    writing.write_all(b"\n")?;
    Ok(reading)
}
