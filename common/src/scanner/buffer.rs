//! Streams the input through a buffer that grows only for a token or a line that fills it.

use crate::positions;
use std::fmt::Display;
use std::io::{ErrorKind, Read};
use std::ops::Range;

/// Bytes are examined this many at a time. The data has as many spare bytes on each side.
pub const WINDOW: usize = 64;
/// Large enough that the allocator maps it afresh, so that only the pages in use cost anything.
pub const CAPACITY: usize = 1 << 17;
/// As much as a pipe holds. More would only touch more pages.
const ONE_READ: usize = 1 << 16;
const BOM: &[u8] = "\u{feff}".as_bytes();

pub struct Buffer<R> {
    reader: R,
    /// What failures call the input.
    name: String,
    /// The data is `bytes[WINDOW..end]`. Zeros follow it, so a token at its end looks unfinished.
    pub bytes: Vec<u8>,
    pub end: usize,
    lines_dropped: usize,
    ascii: Option<bool>,
    started: bool,
    finished: bool,
}

#[inline(always)]
pub fn is_space(byte: u8) -> bool {
    byte <= b' ' && matches!(byte, b' ' | b'\t'..=b'\r')
}

#[inline(always)]
pub fn spaces(window: &[u8; WINDOW]) -> u64 {
    (positions(window, b' '..=b' ') | positions(window, b'\t'..=b'\r')) as u64
}

impl<R: Read> Buffer<R> {
    pub fn new(reader: R, name: String) -> Self {
        let bytes = vec![0; CAPACITY + 2 * WINDOW];
        Self {
            reader,
            name,
            bytes,
            end: WINDOW,
            lines_dropped: 0,
            ascii: None,
            started: false,
            finished: false,
        }
    }

    #[inline(always)]
    pub fn chunk<const N: usize>(&self, at: usize) -> &[u8; N] {
        debug_assert!(at + N <= self.bytes.len());
        // SAFETY: callers stay within `WINDOW` bytes of the data. A check here costs a fifth more instructions.
        unsafe { &*self.bytes.as_ptr().add(at).cast() }
    }

    /// Where the next token starts, which is `end` if the input holds no more.
    pub fn skip_spaces(&mut self, mut at: usize) -> usize {
        loop {
            while is_space(self.bytes[at]) {
                at += 1;
            }
            if at < self.end || !self.refill(&mut at) {
                return at;
            }
        }
    }

    /// The first token from `at` on. One past `longest` bytes may be cut short.
    #[inline(never)]
    pub fn token(&mut self, at: usize, longest: usize, expected: &str) -> Range<usize> {
        let start = self.skip_spaces(at);
        let span = self.until(start, longest, spaces);
        if span.is_empty() {
            self.reject(span, expected);
        }
        span
    }

    /// The bytes from `start` to the first one that `marks` finds. Gives up once past `longest`.
    pub fn until(
        &mut self,
        mut start: usize,
        longest: usize,
        marks: impl Fn(&[u8; WINDOW]) -> u64,
    ) -> Range<usize> {
        let mut length = 0;
        loop {
            let found = marks(self.chunk(start + length));
            length = (length + found.trailing_zeros() as usize).min(self.end - start);
            if found != 0
                || (start + length == self.end && (length > longest || !self.refill(&mut start)))
            {
                return start..start + length;
            }
        }
    }

    /// Drops the data before `keep`, moves `keep` along with the rest, and reads more, if there is any.
    #[inline(never)]
    fn refill(&mut self, keep: &mut usize) -> bool {
        if *keep > WINDOW {
            self.lines_dropped += count_lines(&self.bytes[WINDOW..*keep]);
            self.bytes.copy_within(*keep..self.end, WINDOW);
            (self.end, *keep) = (self.end - *keep + WINDOW, WINDOW);
        }
        if self.end + WINDOW == self.bytes.len() {
            self.bytes.resize(self.bytes.len() + CAPACITY, 0);
        }
        while !self.finished {
            let room = self.end..(self.bytes.len() - WINDOW).min(self.end + ONE_READ);
            match self.reader.read(&mut self.bytes[room]) {
                Ok(count) => (self.end, self.finished) = (self.end + count, count == 0),
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => self.fail(self.end, error),
            }
            if self.started || !BOM.starts_with(&self.bytes[WINDOW..self.end]) {
                break;
            }
        }
        if !std::mem::replace(&mut self.started, true) && self.bytes[WINDOW..].starts_with(BOM) {
            self.bytes.copy_within(WINDOW + BOM.len()..self.end, WINDOW);
            self.end -= BOM.len();
        }
        self.bytes[self.end..][..WINDOW].fill(0);
        self.ascii = None;
        !self.finished
    }

    #[inline]
    pub fn text(&mut self, span: Range<usize>) -> &str {
        if *self
            .ascii
            .get_or_insert_with(|| self.bytes[..self.end].is_ascii())
        {
            // SAFETY: ASCII is UTF-8, and spans lie within the data.
            return unsafe { std::str::from_utf8_unchecked(&self.bytes[span]) };
        }
        std::str::from_utf8(&self.bytes[span.clone()])
            .unwrap_or_else(|_| self.reject(span, "UTF-8 text"))
    }

    #[cold]
    pub fn reject(&self, span: Range<usize>, expected: impl Display) -> ! {
        let shown = String::from_utf8_lossy(&self.bytes[span.start..span.end.min(span.start + 40)]);
        let more = if span.len() > 40 { "..." } else { "" };
        let found = if span.is_empty() {
            "the end of the input".into()
        } else {
            format!("{shown:?}{more}")
        };
        self.fail(
            span.start,
            format_args!("expected {expected}, found {found}"),
        )
    }

    #[cold]
    pub fn fail(&self, at: usize, cause: impl Display) -> ! {
        let line = 1 + self.lines_dropped + count_lines(&self.bytes[..at]);
        if cfg!(test) {
            panic!("{} line {line}: {cause}", self.name);
        }
        eprintln!("{} line {line}: {cause}", self.name);
        std::process::exit(1)
    }
}

fn count_lines(bytes: &[u8]) -> usize {
    // A sum that fits in a byte vectorises well.
    let count = |chunk: &[u8]| {
        chunk
            .iter()
            .map(|&byte| u8::from(byte == b'\n'))
            .sum::<u8>()
    };
    bytes
        .chunks(224)
        .map(|chunk| usize::from(count(chunk)))
        .sum()
}
