//! Reads values, tokens and lines.

mod buffer;
mod readable;

pub use readable::Readable;

use crate::positions;
use buffer::{is_space, spaces, Buffer, WINDOW};
use std::fmt::Display;
use std::fs::File;
use std::io::{Read, Stdin};
use std::ops::{Range, RangeInclusive};
use std::path::Path;

/// Reads whitespace-separated input, and never waits for bytes that it does not need.
///
/// When the input is not what a call asks for, the program ends with exit status 1 and one
/// line on standard error: `input line 3: expected u32, found "12x"`.
///
/// ```
/// let mut input = common::Scanner::new("2 3\nhi".as_bytes());
/// let (height, width): (usize, usize) = input.read();
/// assert_eq!((height, width, input.token()), (2, 3, "hi"));
/// ```
pub struct Scanner<R = Stdin> {
    // Slow paths borrow only the box, which lets the other fields stay in registers.
    buffer: Box<Buffer<R>>,
    next: usize,
    window: usize,
    // Bit `i` says that an unread token ends just before `window + i`.
    ends: u64,
    // All ones if the window holds nothing but numbers of one or two digits, else zero.
    tiny: u64,
}

impl Scanner {
    /// Reads standard input. Make only one: it reads ahead.
    ///
    /// ```no_run
    /// let count: usize = common::Scanner::stdin().read();
    /// ```
    pub fn stdin() -> Self {
        Self::new(std::io::stdin())
    }
}

impl Scanner<File> {
    /// Reads a file, whose name replaces "input" in failures. Fails if it cannot be opened.
    ///
    /// ```
    /// assert_eq!(common::Scanner::open("Cargo.toml").token(), "[package]");
    /// ```
    pub fn open(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        let file = File::open(path).unwrap_or_else(|error| {
            eprintln!("cannot open {}: {error}", path.display());
            std::process::exit(1)
        });
        let name = path.file_name().unwrap_or(path.as_os_str());
        Self::named(file, &name.to_string_lossy())
    }
}

impl<R: Read> Scanner<R> {
    /// Reads from `reader`, which needs no buffer of its own.
    pub fn new(reader: R) -> Self {
        Self::named(reader, "input")
    }

    fn named(reader: R, name: &str) -> Self {
        Self {
            buffer: Box::new(Buffer::new(reader, name.into())),
            next: WINDOW,
            window: 0,
            ends: 0,
            tiny: 0,
        }
    }

    /// The next value. Fails on junk, on overflow and at the end of the input.
    ///
    /// ```
    /// let mut input = common::Scanner::new("-7 0.5 x ab".as_bytes());
    /// assert_eq!(input.read::<(i32, f64, char, Vec<u8>)>(), (-7, 0.5, 'x', b"ab".to_vec()));
    /// ```
    #[inline(always)]
    pub fn read<T: Readable>(&mut self) -> T {
        T::read(self)
    }

    /// As [`read`](Self::read), but `None` if only whitespace is left.
    ///
    /// ```
    /// let mut input = common::Scanner::new("1 2\n\n".as_bytes());
    /// assert_eq!(input.try_read(), Some((1, 2)));
    /// assert_eq!(input.try_read::<(i32, i32)>(), None);
    /// ```
    #[inline(always)]
    pub fn try_read<T: Readable>(&mut self) -> Option<T> {
        if !self.has_whole_token() {
            self.next = self.buffer.skip_spaces(self.next);
        }
        (self.next < self.buffer.end).then(|| self.read())
    }

    /// The next `count` values. Fails as [`read`](Self::read) does.
    ///
    /// ```
    /// assert_eq!(common::Scanner::new("3 1 2".as_bytes()).read_vec::<u32>(3), [3, 1, 2]);
    /// ```
    #[inline]
    pub fn read_vec<T: Readable>(&mut self, count: usize) -> Vec<T> {
        // A misread count must end in the scanner's message, not in a huge allocation.
        let mut values = Vec::with_capacity(count.min(1 << 20));
        (0..count).for_each(|_| values.push(self.read()));
        values
    }

    /// As [`read`](Self::read), and fails unless the value is in `range`.
    ///
    /// ```
    /// assert_eq!(common::Scanner::new("50".as_bytes()).read_in(1..=50), 50);
    /// ```
    #[inline]
    pub fn read_in<T: Readable + PartialOrd + Display>(&mut self, range: RangeInclusive<T>) -> T {
        let value: T = self.read();
        if !range.contains(&value) {
            self.fail(format_args!(
                "expected a value from {} to {}, found {value}",
                range.start(),
                range.end()
            ));
        }
        value
    }

    /// The next token, with no allocation. Fails at the end of the input, or if it is not UTF-8.
    ///
    /// ```
    /// assert_eq!(common::Scanner::new(" push 3".as_bytes()).token(), "push");
    /// ```
    #[inline(always)]
    pub fn token(&mut self) -> &str {
        let span = self.span(usize::MAX, "a word");
        self.buffer.text(span)
    }

    /// The next token, as a row of a grid. Fails unless it has `width` cells, all `allowed`.
    ///
    /// ```
    /// let mut input = common::Scanner::new("#..\n".as_bytes());
    /// assert_eq!(input.row(3, |cell| matches!(cell, b'#' | b'.')), b"#..");
    /// ```
    #[inline]
    pub fn row(&mut self, width: usize, allowed: impl Fn(u8) -> bool) -> &[u8] {
        let span = self.span(width, "a row");
        let row = &self.buffer.bytes[span.clone()];
        // Unlike `all`, a fold vectorises.
        if !row.iter().fold(true, |all, &cell| all & allowed(cell)) {
            let column = row.iter().take_while(|&&cell| allowed(cell)).count();
            self.fail(format_args!(
                "unknown cell '{}' in column {}",
                row[column].escape_ascii(),
                column + 1
            ));
        } else if row.len() != width {
            self.buffer
                .reject(span, format_args!("a row of {width} cells"));
        }
        row
    }

    /// The next line, without its line end. After a token it is the rest of that line, less the
    /// spaces in front, or the following line if nothing is left. Fails at the end of the input.
    ///
    /// ```
    /// let mut input = common::Scanner::new("1\r\n a b\r\n".as_bytes());
    /// assert_eq!((input.read(), input.line()), (1, " a b"));
    /// ```
    #[inline]
    pub fn line(&mut self) -> &str {
        let span = self
            .line_span()
            .unwrap_or_else(|| self.buffer.reject(self.next..self.next, "a line"));
        self.buffer.text(span)
    }

    /// As [`line`](Self::line), but `None` at the end of the input.
    ///
    /// ```
    /// let mut input = common::Scanner::new("\n".as_bytes());
    /// assert_eq!(input.try_line(), Some(""));
    /// assert_eq!(input.try_line(), None);
    /// ```
    #[inline]
    pub fn try_line(&mut self) -> Option<&str> {
        self.line_span().map(|span| self.buffer.text(span))
    }

    /// Ends the program as the scanner's own checks do, naming the line that was read last.
    ///
    /// ```should_panic
    /// common::Scanner::new("".as_bytes()).fail("the maze has no start");
    /// ```
    #[inline(always)]
    pub fn fail(&self, cause: impl Display) -> ! {
        self.buffer.fail(self.next - 1, cause)
    }

    #[inline]
    fn line_span(&mut self) -> Option<Range<usize>> {
        let after_token = self.next > WINDOW && !is_space(self.buffer.bytes[self.next - 1]);
        let mut span = self.buffer.until(self.next, usize::MAX, |window| {
            positions(window, b'\n'..=b'\n') as u64
        });
        (self.next, self.ends) = (self.buffer.end.min(span.end + 1), 0);
        if span.start == self.buffer.end {
            return None;
        } else if after_token {
            let Some(start) = span.clone().find(|&at| !is_space(self.buffer.bytes[at])) else {
                return self.line_span();
            };
            span.start = start;
        }
        span.end -= usize::from(!span.is_empty() && self.buffer.bytes[span.end - 1] == b'\r');
        Some(span)
    }

    /// Finds where the tokens of the next window end, once those of the last one are used up.
    #[inline(always)]
    fn has_whole_token(&mut self) -> bool {
        if self.ends == 0 {
            let window = self.buffer.chunk(self.next);
            let solid = !spaces(window);
            self.window = self.next;
            self.ends = if solid & 1 == 0 {
                !solid & solid << 1
            } else {
                0
            };
            self.tiny = if solid & solid >> 1 & solid >> 2 == 0 && solid == digits(window) {
                !0
            } else {
                0
            };
        }
        self.ends != 0
    }

    #[inline(always)]
    fn advance(&mut self) {
        self.next = self.window + self.ends.trailing_zeros() as usize;
        self.ends &= self.ends - 1;
    }

    /// The next number, if it lies among numbers so short that they need no check.
    #[inline(always)]
    fn tiny_number(&mut self) -> Option<u32> {
        (self.ends & self.tiny != 0).then(|| {
            self.advance();
            let [tens, ones] = self.buffer.chunk(self.next - 2).map(u32::from);
            tens.saturating_sub(48) * 10 + (ones & 15)
        })
    }

    /// Where the next token lies in the buffer. One past `longest` bytes may be cut short.
    #[inline(always)]
    fn span(&mut self, longest: usize, expected: &str) -> Range<usize> {
        if self.has_whole_token() {
            let mut start = self.next + 1;
            while is_space(self.buffer.chunk::<1>(start)[0]) {
                start += 1;
            }
            self.advance();
            return start..self.next;
        }
        let span = self.buffer.token(self.next, longest, expected);
        self.next = span.end;
        span
    }
}

// Inlined, it would be worked out for every window, needed or not.
#[inline(never)]
fn digits(window: &[u8; WINDOW]) -> u64 {
    positions(window, b'0'..=b'9') as u64
}

#[cfg(test)]
mod tests;
