//! Turns values into text.

use super::Printer;
use std::io::Write;

/// What [`Printer::print`] takes: numbers, `bool`, `char` and strings, and references, tuples of up
/// to 8, slices, arrays and `Vec`s of those.
///
/// ```
/// struct Point(i64, i64);
/// impl common::Printable for Point {
///     fn print(&self, out: &mut common::Printer<impl std::io::Write>) {
///         out.print((self.0, self.1));
///     }
/// }
/// common::Printer::stdout().println(Point(3, 4));
/// ```
pub trait Printable {
    /// Prints this value, with no line end.
    fn print(&self, out: &mut Printer<impl Write>);
}

macro_rules! printable {
    ($($type:ty),* => |$value:ident, $out:ident| $body:expr) => {$(
        impl Printable for $type {
            #[inline]
            fn print(&$value, $out: &mut Printer<impl Write>) {
                $body
            }
        }
    )*};
}

printable!(u8, u16, u32, u64, usize => |self, out| out.integer(false, *self as _));
printable!(i8, i16, i32, i64, isize => |self, out| out.integer(*self < 0, self.unsigned_abs() as _));
printable!(u128, i128, f32, f64, bool => |self, out| write!(out, "{}", self));
printable!(str, String => |self, out| out.print_bytes(self));
printable!(char => |self, out| out.print_bytes(self.encode_utf8(&mut [0; 4])));

impl<T: Printable + ?Sized> Printable for &T {
    fn print(&self, out: &mut Printer<impl Write>) {
        T::print(self, out);
    }
}

impl<T: Printable + ?Sized> Printable for &mut T {
    fn print(&self, out: &mut Printer<impl Write>) {
        T::print(self, out);
    }
}

impl<T: Printable> Printable for [T] {
    fn print(&self, out: &mut Printer<impl Write>) {
        out.print_spaced(self);
    }
}

impl<T: Printable, const N: usize> Printable for [T; N] {
    fn print(&self, out: &mut Printer<impl Write>) {
        self[..].print(out);
    }
}

impl<T: Printable> Printable for Vec<T> {
    fn print(&self, out: &mut Printer<impl Write>) {
        self[..].print(out);
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Printable, $($rest: Printable),*> Printable for ($first, $($rest),*) {
            #[allow(non_snake_case)] // Each item is named as its type is.
            fn print(&self, out: &mut Printer<impl Write>) {
                let (first, $($rest),*) = self;
                first.print(out);
                $(out.print(" "); $rest.print(out);)*
            }
        }
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H);
