//! Turns tokens into values.

use super::{buffer::is_space, digits::decimal, Scanner, NOT_PLAIN};
use std::any::type_name;
use std::io::Read;
use std::str::FromStr;

/// The limit on a number's text, so that endless junk is refused before it fills the memory.
const LONGEST_NUMBER: usize = 1 << 24;

/// What [`Scanner::read`] can give: numbers, a one-letter `char`, `String`, `Vec<u8>` and
/// `Vec<char>`, and arrays and tuples of those.
///
/// ```
/// struct Point(i64, i64);
/// impl common::Readable for Point {
///     fn read(input: &mut common::Scanner<impl std::io::Read>) -> Self {
///         Point(input.read(), input.read())
///     }
/// }
/// assert_eq!(common::Scanner::new("3 4".as_bytes()).read::<Point>().1, 4);
/// ```
pub trait Readable: Sized {
    /// Whether `read` ignores the whitespace in front, so that `try_read` need not keep it.
    #[doc(hidden)]
    const SKIPS_SPACES: bool = false;

    /// Reads one value, or fails as the scanner does.
    fn read(input: &mut Scanner<impl Read>) -> Self;
}

impl<R: Read> Scanner<R> {
    /// The slow way to the next token's value, which takes every form that `str::parse` does and
    /// finds every error.
    #[cold]
    fn parse<T: FromStr>(&self, expected: &str, allowed: fn(&T) -> bool) -> T {
        let span = self.peek();
        if let Ok(text) = std::str::from_utf8(&self.buffer.bytes()[span.clone()]) {
            match text.parse() {
                Ok(value) if text.len() <= LONGEST_NUMBER && allowed(&value) => return value,
                _ => {}
            }
        }
        self.buffer.reject(span, expected)
    }

    #[inline(always)]
    fn integer<T: TryFrom<i64> + FromStr>(&mut self) -> T {
        let value = match self.ready_integer() {
            Some(value) => value,
            None => self.slow_integer(),
        };
        // Counted here for both ways, so that a loop can keep `taken` in a register.
        self.taken += 1;
        value
    }

    /// The next token's value, if the batch has it and it fits `T`.
    #[inline(always)]
    fn ready_integer<T: TryFrom<i64>>(&self) -> Option<T> {
        match self.integers[self.taken] {
            NOT_PLAIN => None,
            value => T::try_from(value).ok(),
        }
    }

    /// The next token's value, when it is not ready.
    #[cold]
    fn slow_integer<T: TryFrom<i64> + FromStr>(&mut self) -> T {
        let expected = type_name::<T>();
        if self.taken == self.count || !self.parsed {
            self.next_batch(LONGEST_NUMBER, expected, true);
        }
        self.ready_integer()
            .unwrap_or_else(|| self.parse(expected, |_| true))
    }
}

macro_rules! readable {
    ($($type:ty),* => |$input:ident| $body:expr) => {$(
        impl Readable for $type {
            const SKIPS_SPACES: bool = true;

            #[inline(always)]
            fn read($input: &mut Scanner<impl Read>) -> Self {
                $body
            }
        }
    )*};
}

readable!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize => |input| input.integer());

readable!(f32, f64 => |input| {
    let value = match decimal(input.up_to_token_end(LONGEST_NUMBER, type_name::<Self>())) {
        // Both are exact, so the one division rounds correctly.
        Some((sign, digits, power)) if (digits | power) >> Self::MANTISSA_DIGITS == 0 => {
            digits as Self / (sign * power) as Self
        }
        // `str::parse` takes `NaN` and `inf`, and rounds an overflow to infinity.
        _ => input.parse(type_name::<Self>(), |value: &Self| value.is_finite()),
    };
    input.taken += 1;
    value
});

readable!(char => |input| {
    let letter = match *input.up_to_token_end(4, "char") {
        [.., before, letter @ ..=127] if is_space(before) => letter as char,
        _ => input.parse("char (read a longer token as Vec<char> or Vec<u8>)", |_| true),
    };
    input.taken += 1;
    letter
});

readable!(String => |input| input.token().into());

readable!(Vec<char> => |input| input.token().chars().collect());

readable!(Vec<u8> => |input| {
    let span = input.span(usize::MAX, "a word");
    input.buffer.bytes()[span].into()
});

impl<T: Readable, const N: usize> Readable for [T; N] {
    const SKIPS_SPACES: bool = T::SKIPS_SPACES;

    #[inline(always)]
    fn read(input: &mut Scanner<impl Read>) -> Self {
        std::array::from_fn(|_| input.read())
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Readable, $($rest: Readable),*> Readable for ($first, $($rest),*) {
            const SKIPS_SPACES: bool = $first::SKIPS_SPACES;

            #[inline(always)]
            fn read(input: &mut Scanner<impl Read>) -> Self {
                (input.read(), $(input.read::<$rest>()),*)
            }
        }
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H);
