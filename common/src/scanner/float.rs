//! Reads short decimals such as `1234.5678`, eight digits at a time.

/// Times a byte, it is that byte eight times over.
const BYTES: u64 = u64::MAX / 255;
const POWERS: [i64; 9] = [
    1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000,
];

/// `bytes[start..end]` as its digits over a power of ten, if it is one to eight digits, a point,
/// and up to eight more. Looks at the 17 bytes before `end`.
#[inline(always)]
pub fn fraction(bytes: &[u8], start: usize, end: usize) -> Option<(i64, i64)> {
    let (decimals, low) = last_digits(bytes, end);
    let point = end - decimals - 1;
    let (length, high) = last_digits(bytes, point);
    let power = POWERS[decimals];
    let plain = bytes[point] == b'.' && length > 0 && point - length == start;
    plain.then_some((high * power + low, power))
}

/// The digits just before `end`, up to eight: how many there are, and their value.
#[inline(always)]
fn last_digits(bytes: &[u8], end: usize) -> (usize, i64) {
    // The last digit is the lowest byte, and a digit's byte is its value.
    let text = u64::from_be_bytes(*bytes[..end].last_chunk().unwrap()) ^ (BYTES * 0x30);
    // A bit for each byte over 9. The digits are all that lies below the lowest.
    let junk = (text | text.wrapping_add(BYTES * (127 - 9))) >> 7 & BYTES;
    let digits = text & junk.wrapping_sub(1) & !junk;
    // Each step joins neighbours, by scaling the higher one down from its place to its worth.
    let twos = digits - (digits >> 8 & 0xff_00ff_00ff_00ff) * (256 - 10);
    let fours = twos - (twos >> 16 & 0xffff_0000_ffff) * (65536 - 100);
    let eight = fours - (fours >> 32) * ((1 << 32) - 10_000);
    (junk.trailing_zeros() as usize / 8, eight as i64)
}
