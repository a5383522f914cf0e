//! Reads values, tokens and lines.
//!
//! Taking tokens one by one, the processor must guess each one's length, and it often guesses
//! wrong. So the scanner waits for one token, and then cuts up a batch of those that have arrived
//! behind it. Reading an integer is then a load and a range check:
//!
//! ```text
//! input       _ 1 2 _ - 7 _ _ a b _ 4 5     `_` is a space, and 45 may be unfinished
//! ends        ^     ^     ^       ^         the byte before the batch, then after each token
//! integers      12    -7      NOT_PLAIN
//! ```
//!
//! `buffer` holds the bytes, `batch` fills the batch, and `readable` makes values of tokens.
//! Whatever a shortcut declines is left to `str::parse`.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod batch;
mod buffer;
mod digits;
mod readable;

pub use readable::Readable;

use batch::{Ends, NOT_PLAIN, SLOTS};
use buffer::{is_space, quit, Buffer, Run, MARGIN};
use std::io::{Read, Stdin};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

/// The exit status by which a checker or an interactor tells the scripts that the test's input is
/// at fault, and not the solution. The scripts name that file in `BOJ_TEST_INPUT`.
const MALFORMED_TEST: i32 = 65;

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
    buffer: Buffer<R>,
    /// Places in `buffer`. Token `i` of the batch ends at `ends[i + 1]`, and only whitespace lies
    /// between `ends[i]` and its start. `ends[taken]` is the cursor: the first byte not yet read.
    /// The buffer moves its data when it reads more, so it does that only on the way past the
    /// batch's last token, and the cursor is then set anew.
    ends: Ends,
    /// The value of token `i`, or `NOT_PLAIN`, as `integers[count]` always is. So one comparison
    /// finds both a token that needs a closer look and the end of the batch.
    integers: [i64; SLOTS],
    /// Whether `integers` has been worked out. That waits for the first integer that is asked for,
    /// so that words and floats do not pay for it.
    parsed: bool,
    /// How many tokens the batch has, and how many have been read: `taken <= count < SLOTS`.
    count: usize,
    taken: usize,
}

impl Scanner {
    /// Reads standard input. Fails if it is called twice, as the first scanner has read ahead.
    ///
    /// ```
    /// fn solve(input: &mut common::Scanner) {}
    /// solve(&mut common::Scanner::stdin());
    /// ```
    pub fn stdin() -> Self {
        static MADE: AtomicBool = AtomicBool::new(false);
        if MADE.swap(true, Ordering::Relaxed) {
            quit(
                1,
                format_args!("a second Scanner::stdin(): pass the first one along"),
            );
        }
        Self::new(std::io::stdin())
    }
}

impl Scanner<std::fs::File> {
    /// Reads a file, whose name replaces "input" in failures. Fails if it cannot be opened.
    ///
    /// ```
    /// assert_eq!(common::Scanner::open("Cargo.toml").token(), "[package]");
    /// ```
    pub fn open(path: impl AsRef<std::path::Path>) -> Self {
        let path = path.as_ref();
        let file = std::fs::File::open(path).unwrap_or_else(|error| {
            quit(1, format_args!("cannot open {}: {error}", path.display()))
        });
        let name = path.file_name().unwrap_or(path.as_os_str());
        let mut scanner = Self::new(file);
        scanner.buffer.name = name.to_string_lossy().into_owned().leak();
        if std::env::var_os("BOJ_TEST_INPUT").is_some_and(|input| input == path) {
            scanner.buffer.status = MALFORMED_TEST;
        }
        scanner
    }
}

impl<R: Read> Scanner<R> {
    /// Reads from `reader`, which needs no buffer of its own. A read error is a failure.
    ///
    /// ```
    /// assert_eq!(common::Scanner::new("7".as_bytes()).read::<u8>(), 7);
    /// ```
    pub fn new(reader: R) -> Self {
        Self {
            buffer: Buffer::new(reader),
            ends: [MARGIN; SLOTS],
            integers: [NOT_PLAIN; SLOTS],
            parsed: false,
            count: 0,
            taken: 0,
        }
    }

    /// The next value. Fails on junk, on overflow and at the end of the input.
    ///
    /// ```
    /// let mut input = common::Scanner::new("-7 0.5 x ab".as_bytes());
    /// assert_eq!(input.read::<(i32, f64, char, Vec<u8>)>(), (-7, 0.5, 'x', b"ab".to_vec()));
    /// ```
    #[inline]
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
    #[inline]
    pub fn try_read<T: Readable>(&mut self) -> Option<T> {
        if self.taken == self.count && !self.has_token(T::SKIPS_SPACES) {
            return None;
        }
        Some(self.read())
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
        for _ in 0..count {
            values.push(self.read());
        }
        values
    }

    /// The next `height` rows of `width` values each. Fails as [`read`](Self::read) does.
    ///
    /// ```
    /// let mut input = common::Scanner::new("1 2 3\n4 5 6".as_bytes());
    /// assert_eq!(input.read_matrix::<u8>(2, 3), [[1, 2, 3], [4, 5, 6]]);
    /// ```
    pub fn read_matrix<T: Readable>(&mut self, height: usize, width: usize) -> Vec<Vec<T>> {
        let mut rows = Vec::new();
        for _ in 0..height {
            rows.push(self.read_vec(width));
        }
        rows
    }

    /// The next number less one, so that an index from 1 becomes an index from 0. Fails on 0, and
    /// as [`read`](Self::read) does.
    ///
    /// ```
    /// assert_eq!(common::Scanner::new("1".as_bytes()).read_index(), 0);
    /// ```
    #[inline]
    pub fn read_index(&mut self) -> usize {
        match self.read::<usize>() {
            0 => self.refuse(format_args!("expected an index of 1 or more, found 0")),
            number => number - 1,
        }
    }

    /// As [`read`](Self::read), and fails unless the value is in `range`.
    ///
    /// ```
    /// assert_eq!(common::Scanner::new("50".as_bytes()).read_in(1..=50), 50);
    /// ```
    #[inline]
    pub fn read_in<T: Readable + PartialOrd + std::fmt::Display>(
        &mut self,
        range: std::ops::RangeInclusive<T>,
    ) -> T {
        let value: T = self.read();
        if !range.contains(&value) {
            self.refuse(format_args!(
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
    #[inline]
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
        let row = &self.buffer.bytes()[span.clone()];
        // Unlike `all`, a fold vectorises.
        if !row.iter().fold(true, |all, &cell| all & allowed(cell)) {
            let column = row.iter().take_while(|&&cell| allowed(cell)).count();
            self.refuse(format_args!(
                "unknown cell '{}' in column {}",
                row[column].escape_ascii(),
                column + 1
            ));
        } else if row.len() != width {
            self.buffer.reject(span, &format!("a row of {width} cells"));
        }
        row
    }

    /// The next line, without its line end. After a token it is the rest of that line, less the
    /// spaces in front, or the following line if nothing is left. Fails at the end of the input,
    /// or if the line is not UTF-8.
    ///
    /// ```
    /// let mut input = common::Scanner::new("1\r\n a b\r\n".as_bytes());
    /// assert_eq!((input.read(), input.line()), (1, " a b"));
    /// ```
    #[inline]
    pub fn line(&mut self) -> &str {
        let span = self.expect_line();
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

    /// As [`line`](Self::line), but as bytes, which need not be UTF-8.
    ///
    /// ```
    /// assert_eq!(common::Scanner::new(&b"\xb0\xa1 x\n"[..]).line_bytes(), b"\xb0\xa1 x");
    /// ```
    #[inline]
    pub fn line_bytes(&mut self) -> &[u8] {
        let span = self.expect_line();
        &self.buffer.bytes()[span]
    }

    /// As [`line_bytes`](Self::line_bytes), but `None` at the end of the input.
    ///
    /// ```
    /// let mut input = common::Scanner::new(&b"\xff"[..]);
    /// assert_eq!(input.try_line_bytes(), Some(&b"\xff"[..]));
    /// assert_eq!(input.try_line_bytes(), None);
    /// ```
    #[inline]
    pub fn try_line_bytes(&mut self) -> Option<&[u8]> {
        self.line_span().map(|span| &self.buffer.bytes()[span])
    }

    /// Ends the program as the scanner's own checks do, naming the line that was read last.
    ///
    /// ```should_panic
    /// common::Scanner::new("".as_bytes()).fail("the maze has no start");
    /// ```
    #[inline]
    pub fn fail(&self, cause: impl std::fmt::Display) -> ! {
        self.buffer.stop(1, self.cursor() - 1, &cause)
    }

    /// Ends the program because what was read last fails one of the scanner's own checks.
    #[inline]
    fn refuse(&self, cause: std::fmt::Arguments) -> ! {
        self.buffer
            .stop(self.buffer.status, self.cursor() - 1, &cause)
    }

    /// The first byte that has not been read.
    #[inline]
    fn cursor(&self) -> usize {
        self.ends[self.taken]
    }

    /// Takes the next token, and says where it lies. One past `longest` bytes may be cut short.
    #[inline(always)]
    fn span(&mut self, longest: usize, expected: &str) -> Range<usize> {
        self.up_to_token_end(longest, expected);
        let span = self.peek();
        self.taken += 1;
        span
    }

    /// The bytes up to the next token's end. Starts a batch if this one is spent.
    #[inline(always)]
    fn up_to_token_end(&mut self, longest: usize, expected: &str) -> &[u8] {
        if self.taken == self.count {
            self.next_batch(longest, expected, false);
        }
        &self.buffer.bytes()[..self.ends[self.taken + 1]]
    }

    /// Where the next token lies. The batch must not be spent.
    #[inline(always)]
    fn peek(&self) -> Range<usize> {
        let mut start = self.cursor();
        while is_space(self.buffer.bytes()[start]) {
            start += 1;
        }
        start..self.ends[self.taken + 1]
    }

    /// Starts a batch at the cursor, or fails if no token is left.
    #[cold]
    fn next_batch(&mut self, longest: usize, expected: &str, parse: bool) {
        let start = self.buffer.skip_spaces(self.cursor());
        let first = self.buffer.run(start, longest, Run::Token);
        if first.is_empty() {
            self.buffer.reject(first, expected);
        }
        self.ends[0] = first.start - 1;
        self.ends[1] = first.end;
        self.parsed = parse;
        self.taken = 0;
        let bytes = &self.buffer.bytes()[..self.buffer.end() + MARGIN];
        self.count = batch::scan(bytes, &mut self.ends, parse.then_some(&mut self.integers));
        let known = if parse { self.count } else { 0 };
        self.integers[known..self.count + 1].fill(NOT_PLAIN);
    }

    /// Whether a token follows the spent batch. Unless told to skip them, spaces stay unread.
    fn has_token(&mut self, skip_spaces: bool) -> bool {
        let mut cursor = self.cursor();
        if skip_spaces {
            cursor = self.buffer.skip_spaces(cursor);
        }
        let blank = self.buffer.run(cursor, usize::MAX, Run::Spaces);
        self.ends[self.taken] = blank.start;
        blank.end < self.buffer.end()
    }

    #[inline]
    fn expect_line(&mut self) -> Range<usize> {
        self.line_span().unwrap_or_else(|| {
            let end = self.buffer.end();
            self.buffer.reject(end..end, "a line")
        })
    }

    /// Takes the next line, and says where it lies.
    #[inline]
    fn line_span(&mut self) -> Option<Range<usize>> {
        let after_token = !is_space(self.buffer.bytes()[self.cursor() - 1]);
        let mut line = self.take_rest_of_line()?;
        if after_token {
            match line.clone().find(|&at| !is_space(self.buffer.bytes()[at])) {
                Some(start) => line.start = start,
                None => line = self.take_rest_of_line()?,
            }
        }
        if self.buffer.bytes()[line.clone()].ends_with(b"\r") {
            line.end -= 1;
        }
        Some(line)
    }

    /// Moves the cursor past the next `\n`, and says where the text before that lies.
    /// Gives `None` at the end of the input.
    #[inline]
    fn take_rest_of_line(&mut self) -> Option<Range<usize>> {
        let old_cursor = self.cursor();
        let rest = self.buffer.rest_of_line(old_cursor);
        // The batch's tokens on this line are taken too. If the buffer has moved its data, that is
        // all of them, and `ends` still holds the old places.
        let old_line_end = old_cursor + rest.len();
        while self.taken < self.count && self.ends[self.taken + 1] <= old_line_end {
            self.taken += 1;
        }
        let input_end = self.buffer.end();
        self.ends[self.taken] = input_end.min(rest.end + 1);
        (rest.start < input_end).then_some(rest)
    }
}

#[cfg(test)]
mod tests;
