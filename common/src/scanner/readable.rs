//! Turns tokens into values.

use super::buffer::Buffer;
use crate::simd::decimal;
use crate::Scanner;
use std::any::type_name;
use std::io::Read;
use std::ops::Range;
use std::str::FromStr;

/// The limit on a number's text, so that endless junk is refused before it fills the memory.
const LONGEST_NUMBER: usize = 1 << 24;

/// What [`Scanner::read`] can give: numbers, a one-letter `char`, `String`, `Vec<u8>` and tuples.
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
    /// Reads one value, or fails as the scanner does.
    fn read(input: &mut Scanner<impl Read>) -> Self;
}

fn parse<T: FromStr>(
    buffer: &mut Buffer<impl Read>,
    span: Range<usize>,
    valid: impl Fn(&T) -> bool,
) -> T {
    let value = buffer
        .text(span.clone())
        .parse()
        .ok()
        .filter(|value| valid(value) && span.len() <= LONGEST_NUMBER);
    value.unwrap_or_else(|| buffer.reject(span, type_name::<T>()))
}

/// The number in the `count` bytes before `end`, if they are 1 to 16 digits, or up to 32 if `wide`.
#[inline(always)]
fn magnitude(buffer: &Buffer<impl Read>, end: usize, count: usize, wide: bool) -> Option<u128> {
    let digits = |end: usize, count: usize| decimal(buffer.chunk(end - 16), count).map(u128::from);
    match count {
        1..=16 => digits(end, count),
        17..=32 if wide => Some(digits(end - 16, count - 16)? * 10u128.pow(16) + digits(end, 16)?),
        _ => None,
    }
}

macro_rules! readable {
    ($($type:ty),* => |$input:ident| $body:block) => {$(
        impl Readable for $type {
            #[inline(always)]
            fn read($input: &mut Scanner<impl Read>) -> Self $body
        }
    )*};
}

readable!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize => |input| {
    if let Some(number) = input.tiny_number() {
        return number as Self;
    }
    let span = input.span(LONGEST_NUMBER, type_name::<Self>());
    let negative = Self::MIN != 0 && input.buffer.chunk(span.start) == b"-";
    let size = magnitude(&input.buffer, span.end, span.end - span.start - usize::from(negative), Self::BITS > 32);
    #[allow(clippy::useless_conversion)] // for u128
    match size.and_then(|size| Self::try_from(size).ok()) {
        Some(size) => if negative { size.wrapping_neg() } else { size },
        // The rare forms (MIN, `+`, too many digits) and every error.
        None => parse(&mut input.buffer, span, |_| true),
    }
});

readable!(f32, f64 => |input| {
    let span = input.span(LONGEST_NUMBER, type_name::<Self>());
    // `str::parse` rounds an overflow to infinity, so accept that only where it is spelt out.
    let spelt_out = input.buffer.bytes[span.end - 1].is_ascii_alphabetic();
    parse(&mut input.buffer, span, |value: &Self| value.is_finite() || spelt_out)
});

readable!(char => |input| {
    let span = input.span(4, "char");
    match input.buffer.bytes[span.clone()] {
        [letter @ ..=127] => char::from(letter),
        _ => parse(&mut input.buffer, span, |_| true),
    }
});

readable!(String => |input| { input.token().to_owned() });

readable!(Vec<u8> => |input| {
    let span = input.span(usize::MAX, "a word");
    input.buffer.bytes[span].to_vec()
});

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Readable, $($rest: Readable),*> Readable for ($first, $($rest),*) {
            #[inline(always)]
            fn read(input: &mut Scanner<impl Read>) -> Self {
                (input.read(), $(input.read::<$rest>()),*)
            }
        }
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H);
