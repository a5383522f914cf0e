//! Streams the input through a buffer that grows only for a very long token or line.

use std::fmt::{Arguments, Display};
use std::io::{ErrorKind, Read};
use std::ops::Range;

/// The spare bytes on each side of the data, so that it can be examined in chunks of a fixed size.
pub const MARGIN: usize = 64;
/// Large enough that the allocator maps it afresh, so that only the pages in use cost anything.
pub const CAPACITY: usize = 1 << 17;
const BOM: &[u8] = "\u{feff}".as_bytes();

/// A place in the input is an index into `bytes`. Reading more moves the data, so a call that may
/// read takes the first place that is still needed, and tells where that is afterwards.
pub struct Buffer<R> {
    reader: R,
    /// What failures call the input.
    pub name: &'static str,
    /// The exit status when the input is not what was asked for.
    pub status: i32,
    /// The data is `bytes[MARGIN..end]`. The byte before it is the one that came before it in the
    /// input, or a space. Zeros follow it, so that a token at its end looks unfinished.
    bytes: Vec<u8>,
    end: usize,
    /// The number of the line that `bytes` starts in.
    first_line: usize,
    /// Whether all of `bytes[..end]` is ASCII, if that has been worked out since it last changed.
    ascii: Option<bool>,
    /// Whether enough has been read to deal with a byte order mark.
    started: bool,
    finished: bool,
}

pub enum Run {
    Spaces,
    Token,
}

impl<R: Read> Buffer<R> {
    pub fn new(reader: R) -> Self {
        let mut bytes = vec![0; CAPACITY + 2 * MARGIN];
        bytes[MARGIN - 1] = b' ';
        Self {
            reader,
            name: "input",
            status: 1,
            bytes,
            end: MARGIN,
            first_line: 1,
            ascii: None,
            started: false,
            finished: false,
        }
    }

    /// The data and its margins.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn end(&self) -> usize {
        self.end
    }

    /// Where the next token starts, which is `end` if the input holds no more.
    pub fn skip_spaces(&mut self, mut at: usize) -> usize {
        loop {
            let spaces = self.run(at, 0, Run::Spaces);
            at = spaces.end;
            if at < self.end || spaces.is_empty() {
                return at;
            }
        }
    }

    /// The run of that kind at `start`. Gives up once past `longest`.
    #[inline(never)]
    pub fn run(&mut self, mut start: usize, longest: usize, run: Run) -> Range<usize> {
        let spaces = matches!(run, Run::Spaces);
        let mut length = 0;
        loop {
            for &byte in &self.bytes[start + length..self.end] {
                if is_space(byte) != spaces {
                    return start..start + length;
                }
                length += 1;
            }
            if length > longest || !self.refill(&mut start) {
                return start..start + length;
            }
        }
    }

    /// The bytes from `start` to the next `\n`, or to the end of the input.
    #[inline]
    pub fn rest_of_line(&mut self, mut start: usize) -> Range<usize> {
        let mut length = 0;
        loop {
            let window: &[u8; MARGIN] = self.bytes[start + length..].first_chunk().unwrap();
            let before = (crate::positions(window, b'\n'..=b'\n') as u64).trailing_zeros() as usize;
            length += before;
            if start + length >= self.end {
                length = self.end - start;
                if !self.refill(&mut start) {
                    break;
                }
            } else if before < MARGIN {
                break;
            }
        }
        start..start + length
    }

    /// Drops the data before `keep`, moves `keep` along with the rest, and reads more. Says whether any came.
    #[cold]
    fn refill(&mut self, keep: &mut usize) -> bool {
        self.ascii = None;
        if *keep > MARGIN {
            self.first_line = self.line_at(*keep - 1);
            self.bytes.copy_within(*keep - 1..self.end, MARGIN - 1);
            self.end -= *keep - MARGIN;
            *keep = MARGIN;
        }
        let old_end = self.end;
        // As much as a pipe holds. More would only touch more pages.
        let limit = self.end + CAPACITY / 2;
        if limit + MARGIN > self.bytes.len() {
            self.bytes.resize(limit + MARGIN, 0);
        }
        while !self.finished {
            if let Some(send_output) = crate::hook::BEFORE_READ.get() {
                send_output();
            }
            match self.reader.read(&mut self.bytes[self.end..limit]) {
                Ok(count) if count > limit - self.end => {
                    self.stop(1, self.end, &"impossible count from the reader")
                }
                Ok(0) => self.finished = true,
                Ok(count) => self.end += count,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => self.stop(1, self.end, &error),
            }
            if self.started || !BOM.starts_with(&self.bytes[MARGIN..self.end]) {
                break;
            }
        }
        if !self.started && self.bytes[MARGIN..self.end].starts_with(BOM) {
            *keep += BOM.len();
            self.bytes[*keep - 1] = b' ';
        }
        self.started = true;
        self.bytes[self.end..][..MARGIN].fill(0);
        self.end > old_end
    }

    /// Fails unless the bytes in `span` are UTF-8.
    #[inline]
    pub fn text(&mut self, span: Range<usize>) -> &str {
        let data = &self.bytes[..self.end];
        let text = &data[span.clone()];
        if *self.ascii.get_or_insert_with(|| data.is_ascii()) {
            // SAFETY: ASCII is UTF-8. Only `refill` changes the data, and it clears `ascii` first.
            return unsafe { std::str::from_utf8_unchecked(text) };
        }
        std::str::from_utf8(text).unwrap_or_else(|_| self.reject(span, "UTF-8 text"))
    }

    /// Fails, saying that `span` does not hold what was `expected`.
    #[cold]
    pub fn reject(&self, span: Range<usize>, expected: &str) -> ! {
        let mut found = String::from("the end of the input");
        if !span.is_empty() {
            let shown = &self.bytes[span.start..][..span.len().min(40)];
            let more = if span.len() > 40 { "..." } else { "" };
            found = format!("{:?}{more}", &*String::from_utf8_lossy(shown));
        }
        self.stop(
            self.status,
            span.start,
            &format_args!("expected {expected}, found {found}"),
        )
    }

    /// Ends the program, naming the line that holds the byte `at`.
    #[cold]
    pub fn stop(&self, status: i32, at: usize, cause: &dyn Display) -> ! {
        quit(
            status,
            format_args!("{} line {}: {cause}", self.name, self.line_at(at)),
        )
    }

    /// The number of the line that holds the byte `at`.
    #[inline(never)]
    fn line_at(&self, at: usize) -> usize {
        let mut number = self.first_line;
        // A sum that fits in a byte vectorises well.
        for part in self.bytes[..at].chunks(224) {
            let mut sum = 0;
            for &byte in part {
                sum += (byte == b'\n') as u8;
            }
            number += sum as usize;
        }
        number
    }
}

/// With no branch, so that a loop over it vectorises.
#[inline]
pub fn is_space(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(b'\t') < 5)
}

/// Ends the program. The unit tests get a panic instead, which they can catch.
pub fn quit(status: i32, message: Arguments) -> ! {
    if cfg!(test) {
        panic!("{message}");
    }
    eprintln!("{message}");
    std::process::exit(status)
}
