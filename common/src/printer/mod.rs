//! Prints values through a buffer of fixed size.

mod digits;
mod printable;

pub use printable::Printable;

use digits::ROOM;
use std::fmt::Arguments;
use std::io::{self, Stdout, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// As much as a pipe holds.
const CAPACITY: usize = 1 << 16;

/// Whether a printer from `Printer::stdout` is alive.
static STDOUT_TAKEN: AtomicBool = AtomicBool::new(false);

/// Buffered output, flushed when it is dropped, also by a panic, but not by `process::exit`.
/// `write!` and `writeln!` work on it, and need no `unwrap`.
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
    /// `buffer[..length]` is the text that `writer` has yet to get.
    buffer: Box<[u8; CAPACITY]>,
    length: usize,
    table: &'static digits::Table,
    holds_stdout: bool,
}

impl Printer {
    /// Prints to standard output. Fails while another such printer is alive, as their text would
    /// come out in the wrong order. For the same reason, [`flush`](Self::flush) before a `println!`.
    ///
    /// ```
    /// common::Printer::stdout().println("first");
    /// common::Printer::stdout().println("second");
    /// ```
    pub fn stdout() -> Self {
        if STDOUT_TAKEN.swap(true, Relaxed) {
            quit(format_args!(
                "a second Printer::stdout(): pass the first one along"
            ));
        }
        let mut printer = Self::new(io::stdout());
        printer.holds_stdout = true;
        printer
    }
}

impl<W: Write> Printer<W> {
    /// Prints to `writer`, which needs no buffer of its own.
    ///
    /// ```
    /// let mut text = Vec::new();
    /// common::Printer::new(&mut text).print(7);
    /// assert_eq!(text, b"7");
    /// ```
    pub fn new(writer: W) -> Self {
        Self {
            writer,
            buffer: Box::new([0; CAPACITY]),
            length: 0,
            table: digits::table(),
            holds_stdout: false,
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
            self.flush();
            return check(self.writer.write_all(bytes));
        }
        let start = self.make_room(bytes.len());
        self.buffer[start..][..bytes.len()].copy_from_slice(bytes);
        self.length = start + bytes.len();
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

    /// Sends on all that has been printed. An interactive solution calls it before each read.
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
        check(self.writer.write_all(&self.buffer[..length]));
        check(self.writer.flush());
    }

    /// Where `size` more bytes can go. Flushes the buffer unless it has that many to spare.
    #[inline]
    fn make_room(&mut self, size: usize) -> usize {
        if self.length > CAPACITY - size {
            self.flush();
            return 0;
        }
        self.length
    }

    #[inline]
    fn integer(&mut self, negative: bool, size: u64) {
        let start = self.make_room(ROOM);
        let room = &mut self.buffer[start..][..ROOM];
        self.length = start + digits::spell(self.table, room, negative, size);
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
        if self.holds_stdout {
            STDOUT_TAKEN.store(false, Relaxed);
        }
    }
}

/// Ends the program if a write failed. A closed pipe only means that nobody wants the rest.
fn check(result: io::Result<()>) {
    if let Err(error) = result {
        if error.kind() == io::ErrorKind::BrokenPipe {
            // A panic that is unwinding keeps its status.
            std::process::exit(if std::thread::panicking() { 101 } else { 0 });
        }
        quit(format_args!("cannot write the output: {error}"));
    }
}

fn quit(message: Arguments) -> ! {
    eprintln!("{message}");
    std::process::exit(1)
}

#[cfg(test)]
mod tests;
