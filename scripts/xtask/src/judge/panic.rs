//! Reads a panic out of a program's standard error.

use crate::bundle::FILE_NAME;

pub const BACKTRACE_HEADING: &str = "stack backtrace:";

pub struct Panic<'a> {
    /// `Main.rs:3:5`, or a place in std.
    pub place: &'a str,
    /// Its first line.
    pub message: &'a str,
    /// The places in `Main.rs` that the backtrace names, innermost first.
    pub frames: Vec<&'a str>,
}

impl<'a> Panic<'a> {
    pub fn find(stderr: &'a str) -> Option<Self> {
        let (_, rest) = stderr.split_once(" panicked at ")?;
        let (place, rest) = rest.split_once(":\n")?;
        let backtrace = rest.split_once(BACKTRACE_HEADING).unwrap_or_default().1;
        let frame = |line: &'a str| Some(&line[line.rfind(&format!("/{FILE_NAME}:"))? + 1..]);
        Some(Self {
            place,
            message: rest.lines().next().unwrap_or_default(),
            frames: backtrace.lines().filter_map(frame).collect(),
        })
    }

    /// std gives no other sign of it than these words.
    pub fn is_overflow(&self) -> bool {
        self.message.starts_with("attempt to ") && self.message.ends_with("with overflow")
    }
}

/// Drops a panic's thread, whose id differs between runs, and its advice on backtraces.
pub fn without_panic_noise(stderr: &str) -> String {
    // Most output has no panic in it, and may be long.
    let Some(start) = stderr.find("thread '") else {
        return stderr.to_owned();
    };
    let mut text = stderr[..start].trim_end_matches('\n').to_owned();
    if !text.is_empty() {
        text.push('\n');
    }
    for line in stderr[start..].split_inclusive('\n') {
        match line.find("panicked at ") {
            Some(at) if line.starts_with("thread '") => text += &line[at..],
            _ if line.starts_with("note: run with `RUST_BACKTRACE") => {}
            _ => text += line,
        }
    }
    text
}
