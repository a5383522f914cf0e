//! Prints values through a buffer of fixed size.

mod digits;
mod printable;

pub use printable::Printable;

use crate::output::{self, CAPACITY};
use digits::ROOM;
use std::fmt::Arguments;
use std::io::{self, Stdout, Write};
use std::slice::from_raw_parts_mut;
use std::sync::atomic::{AtomicBool, Ordering};

/// Whether a printer from `Printer::stdout` is alive.
static STDOUT_TAKEN: AtomicBool = AtomicBool::new(false);

/// Buffered output. `write!` and `writeln!` work on it, and need no `unwrap`.
///
/// Any call that prints can end the program: quietly, with exit status 0, if the output is a closed
/// pipe, and with status 1 and a line on standard error if writing fails in another way.
///
/// ```
/// let mut out = common::Printer::stdout();
/// out.println((1, "and", [2, 3]));
/// writeln!(out, "{:.6}", 0.5);
/// ```
pub struct Printer<W: Write = Stdout> {
    writer: W,
    /// Its first `length` bytes were printed since the last flush. Another thread may be reading
    /// those, so no `&mut` may cover them.
    buffer: Vec<u8>,
    length: usize,
    table: &'static digits::Table,
    /// How `Printer::stdout` flushes. As a pointer, it keeps that code out of other submissions.
    flush_shared: Option<fn(*const u8)>,
}

impl Printer {
    /// Prints to standard output, in order with the [`buffered`](crate::buffered) macros. The text
    /// is sent before a scanner waits for input, and when the program exits, so it needs no flush.
    /// Fails while another such printer is alive.
    ///
    /// ```
    /// common::Printer::stdout().println("first");
    /// common::Printer::stdout().println("second");
    /// ```
    pub fn stdout() -> Self {
        if STDOUT_TAKEN.swap(true, Ordering::Acquire) {
            eprintln!("a second Printer::stdout(): pass the first one along, or use println!");
            std::process::exit(1);
        }
        let mut printer = Self::new(io::stdout());
        // SAFETY: this is the only such printer. It only appends, and flushes before it starts its
        // buffer again or frees it.
        printer.flush_shared = Some(|buffer| unsafe { output::standard_output().rewind(buffer) });
        printer.flush();
        printer
    }
}

impl<W: Write> Printer<W> {
    /// Prints to `writer`, which needs no buffer of its own. This printer flushes when it is
    /// dropped, so call [`flush`](Self::flush) before `process::exit`.
    ///
    /// ```
    /// let mut text = Vec::new();
    /// common::Printer::new(&mut text).print(7);
    /// assert_eq!(text, b"7");
    /// ```
    pub fn new(writer: W) -> Self {
        Self {
            writer,
            buffer: vec![0; CAPACITY],
            length: 0,
            table: digits::table(),
            flush_shared: None,
        }
    }

    /// Prints `value` as `Display` would, with single spaces between the items of a tuple, a slice,
    /// an array or a `Vec`.
    ///
    /// ```
    /// let mut text = Vec::new();
    /// common::Printer::new(&mut text).print((-1, 0.5, 'x', vec![2u8, 3]));
    /// assert_eq!(text, b"-1 0.5 x 2 3");
    /// ```
    #[inline]
    pub fn print(&mut self, value: impl Printable) {
        value.print(self);
    }

    /// As [`print`](Self::print), and ends the line.
    ///
    /// ```
    /// let mut text = Vec::new();
    /// common::Printer::new(&mut text).println("YES");
    /// assert_eq!(text, b"YES\n");
    /// ```
    #[inline]
    pub fn println(&mut self, value: impl Printable) {
        value.print(self);
        self.print_bytes(b"\n");
    }

    /// Prints `items` on one line, with single spaces between them.
    ///
    /// ```
    /// let mut text = Vec::new();
    /// common::Printer::new(&mut text).println_iter((1..=3).rev());
    /// assert_eq!(text, b"3 2 1\n");
    /// ```
    pub fn println_iter(&mut self, items: impl IntoIterator<Item = impl Printable>) {
        self.print_spaced(items);
        self.print_bytes(b"\n");
    }

    /// Prints bytes as text, where [`print`](Self::print) would print their numbers.
    ///
    /// ```
    /// let mut text = Vec::new();
    /// common::Printer::new(&mut text).print_bytes(vec![b'#', b'.']);
    /// assert_eq!(text, b"#.");
    /// ```
    #[inline]
    pub fn print_bytes(&mut self, bytes: impl AsRef<[u8]>) {
        let bytes = bytes.as_ref();
        if bytes.len() > CAPACITY {
            return self.print_in_parts(bytes);
        }
        self.append(bytes.len(), |room| {
            room.copy_from_slice(bytes);
            bytes.len()
        });
    }

    /// As [`print_bytes`](Self::print_bytes), and ends the line.
    ///
    /// ```
    /// let mut text = Vec::new();
    /// common::Printer::new(&mut text).println_bytes(b"#.");
    /// assert_eq!(text, b"#.\n");
    /// ```
    #[inline]
    pub fn println_bytes(&mut self, bytes: impl AsRef<[u8]>) {
        self.print_bytes(bytes);
        self.print_bytes(b"\n");
    }

    /// What `write!` and `writeln!` call. It comes before the method of `Write`, and has no result.
    ///
    /// ```
    /// let mut text = Vec::new();
    /// write!(common::Printer::new(&mut text), "{:.2}", 0.5);
    /// assert_eq!(text, b"0.50");
    /// ```
    pub fn write_fmt(&mut self, text: Arguments) {
        check(Write::write_fmt(self, text));
    }

    /// Sends on all that has been printed.
    ///
    /// ```
    /// let mut out = common::Printer::stdout();
    /// out.println(("?", 50));
    /// out.flush();
    /// ```
    #[cold]
    pub fn flush(&mut self) {
        // Emptied first, so that if the writer panics, `drop` does not send the text again.
        let length = std::mem::take(&mut self.length);
        if let Some(flush) = self.flush_shared {
            return flush(self.buffer.as_ptr());
        }
        check(self.writer.write_all(&self.buffer[..length]));
        check(self.writer.flush());
    }

    fn print_spaced(&mut self, items: impl IntoIterator<Item = impl Printable>) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.print(" ");
            }
            item.print(self);
        }
    }

    #[cold]
    fn print_in_parts(&mut self, bytes: &[u8]) {
        for part in bytes.chunks(CAPACITY) {
            self.print_bytes(part);
        }
    }

    /// Gives `fill` the next `size` bytes of the buffer, and prints as many as it says it has used.
    #[inline(always)]
    fn append(&mut self, size: usize, fill: impl FnOnce(&mut [u8]) -> usize) {
        assert!(size <= CAPACITY);
        let mut end = self.length;
        if end > CAPACITY - size {
            self.flush();
            end = 0;
        }
        // SAFETY: these bytes lie in the buffer, and have not been published.
        end += fill(unsafe { from_raw_parts_mut(self.buffer.as_mut_ptr().add(end), size) });
        self.length = end;
        if self.flush_shared.is_some() {
            output::PUBLISHED.store(end, Ordering::Release);
            if !output::CAN_BUFFER {
                self.flush();
            }
        }
    }

    #[inline]
    fn integer(&mut self, negative: bool, size: u64) {
        let table = self.table;
        self.append(ROOM, |room| digits::spell(table, room, negative, size));
    }
}

/// For code that takes any writer. It never returns an error, as one ends the program.
impl<W: Write> Write for Printer<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.print_bytes(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.flush();
        Ok(())
    }
}

impl<W: Write> Drop for Printer<W> {
    fn drop(&mut self) {
        self.flush();
        if self.flush_shared.is_some() {
            STDOUT_TAKEN.store(false, Ordering::Release);
        }
    }
}

/// Ends the program if a write failed.
fn check(result: io::Result<()>) {
    if let Err(error) = result {
        std::process::exit(output::report_failed_write(error));
    }
}

#[cfg(test)]
mod tests;
