//! One direction of a dialogue.

use crate::process::system::pipe;
use crate::process::{Speaker, Transcript};
use anyhow::Result;
use rustix::io::ioctl_fionread;
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, Read, Write};
use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

const LINES_KEPT: usize = 10;
const BYTES_KEPT_OF_A_LINE: usize = 1000;

/// A pipe, of which the warden holds both ends too. So neither program notices that the other has
/// ended until the warden lets it, and no write ever fails.
pub struct Channel {
    /// `None` once the listener has been given the end of its input.
    speaking_end: Option<File>,
    listening_end: File,
    /// If it is recorded, there are two pipes, and this copies from one to the other.
    relay: Option<JoinHandle<io::Result<()>>>,
}

impl Channel {
    pub fn open(speaker: Speaker, recorder: Option<&Recorder>) -> Result<Self> {
        let (mut listening_end, speaking_end) = pipe()?;
        let mut relay = None;
        if let Some(recorder) = recorder.cloned() {
            let (far_end, onward) = pipe()?;
            let heard = std::mem::replace(&mut listening_end, far_end);
            relay = Some(thread::spawn(move || {
                recorder.relay(speaker, heard, onward)
            }));
        }
        Ok(Self {
            speaking_end: Some(speaking_end),
            listening_end,
            relay,
        })
    }

    pub fn for_speaker(&self) -> Result<Stdio> {
        let end = self
            .speaking_end
            .as_ref()
            .expect("programs start before a channel closes");
        Ok(end.try_clone()?.into())
    }

    pub fn for_listener(&self) -> Result<Stdio> {
        Ok(self.listening_end.try_clone()?.into())
    }

    pub fn has_unread_bytes(&self) -> bool {
        ioctl_fionread(&self.listening_end).is_ok_and(|bytes| bytes > 0)
    }

    /// For when the speaker has ended. The listener gets what is left, and then the end of its input.
    pub fn close(&mut self) {
        self.speaking_end = None;
    }

    /// For when the listener has ended, so that the speaker cannot block on a full pipe.
    pub fn discard_the_rest(&self) -> Result<()> {
        let mut unheard = self.listening_end.try_clone()?;
        thread::spawn(move || io::copy(&mut unheard, &mut io::sink()));
        Ok(())
    }

    /// For when both have ended. It waits until all that was said has been recorded.
    pub fn finish(mut self) {
        self.close();
        if let Some(relay) = self.relay {
            relay.join().ok();
        }
    }
}

/// Keeps the last lines of both directions, in the order in which they were begun.
#[derive(Clone, Default)]
pub struct Recorder(Arc<Mutex<Recording>>);

#[derive(Default)]
struct Recording {
    earlier_lines: usize,
    lines: VecDeque<Line>,
}

struct Line {
    speaker: Speaker,
    start: Vec<u8>,
    is_finished: bool,
}

impl Recorder {
    fn relay(&self, speaker: Speaker, mut from: File, mut to: File) -> io::Result<()> {
        let mut buffer = vec![0; 1 << 16];
        loop {
            match from.read(&mut buffer) {
                Ok(0) => return Ok(()),
                Ok(count) => {
                    self.0
                        .lock()
                        .expect("no relay panics")
                        .add(speaker, &buffer[..count]);
                    to.write_all(&buffer[..count])?;
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    }

    pub fn transcript(&self) -> Transcript {
        let recording = self.0.lock().expect("no relay panics");
        let text = |line: &Line| {
            String::from_utf8_lossy(&line.start)
                .trim_end_matches('\n')
                .to_owned()
        };
        Transcript {
            earlier_lines: recording.earlier_lines,
            last_lines: recording
                .lines
                .iter()
                .map(|line| (line.speaker, text(line)))
                .collect(),
        }
    }
}

impl Recording {
    fn add(&mut self, speaker: Speaker, mut bytes: &[u8]) {
        let mut piece = Vec::new();
        // Unlike a loop in this unoptimised program, `read_until` keeps up with a flood.
        while let Ok(1..) = bytes.read_until(b'\n', &mut piece) {
            let line = self.current_line(speaker);
            let room = BYTES_KEPT_OF_A_LINE - line.start.len();
            line.start.extend(&piece[..piece.len().min(room)]);
            line.is_finished = piece.ends_with(b"\n");
            piece.clear();
        }
    }

    fn current_line(&mut self, speaker: Speaker) -> &mut Line {
        let is_open = |line: &Line| line.speaker == speaker && !line.is_finished;
        if !self.lines.back().is_some_and(is_open) {
            self.lines.push_back(Line {
                speaker,
                start: Vec::new(),
                is_finished: false,
            });
        }
        if self.lines.len() > LINES_KEPT {
            self.lines.pop_front();
            self.earlier_lines += 1;
        }
        self.lines.back_mut().expect("a line was just added")
    }
}
