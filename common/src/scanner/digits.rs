//! Reads plain numbers on any processor, eight digits at a time, from a token's end back to its
//! start. For a token in any other form, the result is `None`.

use super::buffer::is_space;

/// Times a byte, it is that byte eight times over.
pub const BYTES: u64 = u64::MAX / 255;
const POWERS: [i64; 9] = [
    1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000,
];

/// The bytes up to a token's end. As their number is fixed, indexing them needs no checks.
type Tail = [u8; END];
const END: usize = 32;

/// The token that ends `bytes`, if it is digits with perhaps a minus, and fits. `length` is the
/// token's length if one space precedes it, and is larger if more do.
#[inline(always)]
pub fn integer(bytes: &[u8], length: usize) -> Option<i64> {
    let (tail, mut start) = (bytes.last_chunk()?, END);
    // The usual short number needs no search for its start, and none for a minus.
    if length < 8 {
        let digits = eight_before(tail, END) & ((1 << (8 * length)) - 1);
        if junk(digits) == 0 {
            return Some(value(digits));
        }
    }
    let mut size = take_digits(tail, &mut start);
    if start == END - 8 {
        size += take_digits(tail, &mut start) * POWERS[8];
    }
    if start == END - 16 {
        let top = take_digits(tail, &mut start).checked_mul(POWERS[8] * POWERS[8])?;
        size = size.checked_add(top)?;
    }
    let sign = sign_before(tail, start)?;
    // "-" is no number, and "-0" is one only for signed types.
    (size > 0 || sign > 0).then_some(size * sign)
}

/// The token that ends `bytes` as its sign, its digits and a power of ten to divide them by, if it
/// has one to eight digits, a point, and up to eight more.
#[inline(always)]
pub fn decimal(bytes: &[u8]) -> Option<(i64, i64, i64)> {
    let (tail, mut start) = (bytes.last_chunk()?, END);
    let low = take_digits(tail, &mut start);
    let power = POWERS[END - start];
    start -= 1;
    let point = start;
    let high = take_digits(tail, &mut start);
    if tail[point] != b'.' || start == point {
        return None;
    }
    Some((sign_before(tail, start)?, high * power + low, power))
}

/// 1 if a token starts at `start`, or -1 if one starts with a minus just before it.
#[inline(always)]
fn sign_before(tail: &Tail, start: usize) -> Option<i64> {
    let minus = tail[start - 1] == b'-';
    is_space(tail[start - 1 - minus as usize]).then_some(1 - 2 * minus as i64)
}

/// The value of the digits just before `at`, up to eight. Moves `at` back over them.
#[inline(always)]
fn take_digits(tail: &Tail, at: &mut usize) -> i64 {
    let text = eight_before(tail, *at);
    // The digits are all that lies below the lowest junk.
    let junk = junk(text);
    *at -= junk.trailing_zeros() as usize / 8;
    value(text & junk.wrapping_sub(1) & !junk)
}

/// Eight bytes, of which the last is the lowest. A digit's byte is its value.
#[inline(always)]
fn eight_before(tail: &Tail, at: usize) -> u64 {
    u64::from_be_bytes(*tail[..at].last_chunk().unwrap()) ^ (BYTES * 0x30)
}

/// Has the low bit of the lowest byte that is over 9, and no bit below that.
#[inline(always)]
fn junk(text: u64) -> u64 {
    (text | text.wrapping_add(BYTES * (127 - 9))) >> 7 & BYTES
}

#[inline(always)]
fn value(digits: u64) -> i64 {
    // Each product joins neighbours: the lower one plus 10, then 100, then 10,000 times the higher.
    let twos = digits.wrapping_mul(1 << 8 | 10) >> 8 & 0xff_00ff_00ff_00ff;
    let fours = twos.wrapping_mul(1 << 16 | 100) >> 16 & 0xffff_0000_ffff;
    (fours.wrapping_mul(1 << 32 | 10_000) >> 32) as i64
}
