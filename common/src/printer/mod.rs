//! Prints values through a buffer of fixed size.

use std::fmt::Arguments;
use std::io::{BufWriter, ErrorKind, Stdout, Write};

/// Buffered output, flushed when it is dropped. `write!` and `writeln!` need no `unwrap`.
///
/// A closed pipe ends the program quietly; any other write error ends it with exit status 1.
///
/// ```
/// let mut out = common::Printer::stdout();
/// out.println((1, "and", [2, 3]));
/// writeln!(out, "{:.6}", 0.5);
/// ```
pub struct Printer<W: Write = Stdout> {
    writer: BufWriter<W>,
}

impl Printer {
    /// Prints to standard output.
    pub fn stdout() -> Self {
        Self::new(std::io::stdout())
    }
}

impl<W: Write> Printer<W> {
    /// Prints to `writer`, which needs no buffer of its own.
    pub fn new(writer: W) -> Self {
        Self {
            writer: BufWriter::with_capacity(1 << 16, writer),
        }
    }

    /// Prints `value`, with single spaces between the items of a tuple, slice, array or `Vec`.
    pub fn print(&mut self, value: impl Printable) {
        value.print(self);
    }

    /// As [`print`](Self::print), and ends the line.
    pub fn println(&mut self, value: impl Printable) {
        self.print(value);
        self.print_bytes(b"\n");
    }

    /// Prints bytes as text, where [`print`](Self::print) would print their numbers.
    pub fn print_bytes(&mut self, bytes: impl AsRef<[u8]>) {
        check(self.writer.write_all(bytes.as_ref()));
    }

    /// As [`print_bytes`](Self::print_bytes), and ends the line.
    pub fn println_bytes(&mut self, bytes: impl AsRef<[u8]>) {
        self.print_bytes(bytes);
        self.print_bytes(b"\n");
    }

    /// What `write!` and `writeln!` call.
    pub fn write_fmt(&mut self, text: Arguments) {
        check(self.writer.write_fmt(text));
    }

    /// Sends on all that has been printed.
    pub fn flush(&mut self) {
        check(self.writer.flush());
    }
}

impl<W: Write> Drop for Printer<W> {
    fn drop(&mut self) {
        self.flush();
    }
}

fn check(result: std::io::Result<()>) {
    if let Err(error) = result {
        if error.kind() == ErrorKind::BrokenPipe {
            std::process::exit(0);
        }
        eprintln!("cannot write the output: {error}");
        std::process::exit(1);
    }
}

/// What [`Printer::print`] takes.
pub trait Printable {
    /// Prints this value, with no line end.
    fn print(&self, out: &mut Printer<impl Write>);
}

macro_rules! displayed {
    ($($type:ty)*) => {$(
        impl Printable for $type {
            fn print(&self, out: &mut Printer<impl Write>) {
                out.write_fmt(format_args!("{self}"));
            }
        }
    )*};
}

displayed!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 char str String);

impl<T: Printable + ?Sized> Printable for &T {
    fn print(&self, out: &mut Printer<impl Write>) {
        T::print(self, out);
    }
}

impl<T: Printable> Printable for [T] {
    fn print(&self, out: &mut Printer<impl Write>) {
        for (index, item) in self.iter().enumerate() {
            if index > 0 {
                out.print(' ');
            }
            out.print(item);
        }
    }
}

impl<T: Printable, const N: usize> Printable for [T; N] {
    fn print(&self, out: &mut Printer<impl Write>) {
        out.print(&self[..]);
    }
}

impl<T: Printable> Printable for Vec<T> {
    fn print(&self, out: &mut Printer<impl Write>) {
        out.print(&self[..]);
    }
}

macro_rules! printable_tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Printable, $($rest: Printable),*> Printable for ($first, $($rest),*) {
            #[allow(non_snake_case)]
            fn print(&self, out: &mut Printer<impl Write>) {
                let ($first, $($rest),*) = self;
                out.print($first);
                $(out.print(' '); out.print($rest);)*
            }
        }
        printable_tuples!($($rest)*);
    };
}

printable_tuples!(A B C D E F G H);
