//! Finds and parses a batch of tokens with AVX2, in loops that never branch on one token's length.
//!
//! Four tokens are parsed side by side, each in a 64-bit lane. A round takes eight bytes of each,
//! working back from its end, and reverses them, so that the last digit is the lowest byte:
//!
//! ```text
//! input     9 _ - 1 2 3 4 5      `_` is a space
//! text      5 4 3 2 1 - _ 9      lowest byte first
//! spaces    0 0 0 0 0 0 F 0      F is a byte of ones
//! token     F F F F F F 0 0      subtracting 1 sets the bytes below the first space
//! digits    5 4 3 2 1 0 0 0      neighbours are joined into 45, 23, 1, 0, then 2345, 1, then 12345
//! ```

use super::{NOT_PLAIN, SLOTS};
use std::arch::x86_64::{
    __m256i as Lanes, _mm256_add_epi64 as add, _mm256_and_si256 as and,
    _mm256_andnot_si256 as not_and, _mm256_cmpeq_epi64 as equal, _mm256_cmpeq_epi8 as equal_bytes,
    _mm256_madd_epi16 as join, _mm256_movemask_epi8 as bits, _mm256_mul_epu32 as mul,
    _mm256_or_si256 as or, _mm256_shuffle_epi8 as shuffle, _mm256_slli_epi64 as up,
    _mm256_srli_epi64 as down, _mm256_xor_si256 as xor, *,
};
use std::mem::transmute;

/// Times a byte, it is that byte eight times over.
const BYTES: i64 = i64::from_le_bytes([1; 8]);

/// In a virtual machine, detecting AVX2 takes as long as reading this many bytes without it.
/// The unit tests' inputs are short, and must come this way all the same.
const FEWEST: usize = if cfg!(test) { 1 } else { 4000 };

/// Given where one token ends, in `ends[1]`, adds the ends of the whole tokens after it, and parses
/// them all if it is given `integers`. Returns how many there are, or `None` if it does nothing.
pub fn scan(
    bytes: &[u8],
    ends: &mut [usize; SLOTS],
    integers: Option<&mut [i64]>,
) -> Option<usize> {
    if bytes.len() < FEWEST
        || !is_x86_feature_detected!("avx2")
        || !is_x86_feature_detected!("bmi1")
    {
        return None;
    }
    assert!(24 <= ends[1] && ends[1] <= bytes.len());
    // SAFETY: the features were detected, and AVX2 implies POPCNT. Every end lies between the
    // first, which was just checked, and the end of `bytes`.
    unsafe {
        let count = find_ends(bytes, ends);
        if let Some(integers) = integers {
            parse(bytes, &ends[1..], &mut integers[..(count + 3) & !3]);
        }
        Some(count)
    }
}

/// `value` in each lane.
#[inline(always)]
fn each(value: i64) -> Lanes {
    // SAFETY: any 32 bytes are a vector.
    unsafe { transmute([value; 4]) }
}

/// A byte of ones for each that is whitespace. Those differ in their low four bits, so a table
/// indexed by these bits gives the only whitespace that the byte could be. The caller has AVX2.
#[inline(always)]
unsafe fn spaces(text: Lanes) -> Lanes {
    unsafe {
        let table: Lanes = transmute([*b" \0\0\0\0\0\0\0\0\t\n\x0b\x0c\r\0\0"; 2]);
        equal_bytes(shuffle(table, text), text)
    }
}

/// Fills `ends` from `ends[2]` on, 64 bytes at a time, and returns the index of the last. The three
/// slots after that get places in `bytes` too, so that `parse` has whole groups of four.
/// The caller has the three features.
#[target_feature(enable = "avx2,bmi1,popcnt")]
unsafe fn find_ends(bytes: &[u8], ends: &mut [usize; SLOTS]) -> usize {
    let (mut at, mut count, mut most, mut carry) = (ends[1], 1, 0, 0);
    // SAFETY: 64 bytes hold at most 32 ends, and the loop's condition leaves room for both.
    unsafe {
        while at + 64 <= bytes.len() && count < SLOTS - 40 {
            let [low, high] = bytes.as_ptr().add(at).cast::<[Lanes; 2]>().read_unaligned();
            let solid = !(bits(spaces(low)) as u32 as u64 | (bits(spaces(high)) as u64) << 32);
            // A token ends where a space follows a solid byte.
            let mut marks = !solid & (solid << 1 | carry);
            carry = solid >> 63;
            let found = marks.count_ones() as usize;
            // Write as many as any 64 bytes have held, so that the loop's length can be predicted.
            // The surplus is overwritten in the next turn.
            most = found.max(most);
            let mut slot = count;
            while slot < count + most {
                for _ in 0..4 {
                    slot += 1;
                    *ends.get_unchecked_mut(slot) = at + marks.trailing_zeros() as usize;
                    marks &= marks.wrapping_sub(1);
                }
            }
            count += found;
            at += 64;
        }
    }
    let first = ends[1];
    ends[count + 1..][..3].fill(first);
    count
}

/// Gives each of `integers`, a multiple of four, the value of the token that ends at the same index
/// of `ends`, or `NOT_PLAIN`. Each such end must lie in `24..=bytes.len()`.
#[target_feature(enable = "avx2")]
unsafe fn parse(bytes: &[u8], ends: &[usize], integers: &mut [i64]) {
    // Each kind of work starts with the first token that needs it, and then goes on for all the
    // rest, so that these branches can be predicted.
    let (mut over_7, mut over_15, mut signed) = (false, false, false);
    let zero = each(0);
    let mut first = 0;
    // SAFETY: `first + 4` is within both slices, and three rounds reach 24 bytes back from an end.
    unsafe {
        while first < integers.len() {
            let mut four = Four {
                bytes: bytes.as_ptr(),
                ends: *ends.as_ptr().add(first).cast(),
                going: each(-1),
                signs: zero,
                junk: zero,
            };
            let mut value = four.round(signed);
            over_7 = over_7 || bits(four.going) != 0;
            if over_7 {
                value = add(value, mul(four.round(signed), each(100_000_000)));
                over_15 = over_15 || bits(four.going) != 0;
            }
            if over_15 {
                // `i64::MAX` is 922 and 16 more digits.
                let top = four.round(signed);
                four.junk = or(
                    or(four.junk, four.going),
                    _mm256_cmpgt_epi64(top, each(921)),
                );
                // `mul` takes 32 bits of each side, so 10^16 goes in as 5^8 * 5^8 * 2^16.
                value = add(value, up(mul(mul(top, each(390_625)), each(390_625)), 16));
            }
            if signed {
                // "-" is no number, and "-0" is one only for signed types.
                let junk = or(four.junk, and(four.signs, equal(value, zero)));
                let positive = equal(four.signs, zero);
                value = _mm256_sub_epi64(positive, xor(value, positive));
                value = _mm256_blendv_epi8(each(NOT_PLAIN), value, equal(junk, zero));
            } else if bits(equal(four.junk, zero)) != -1 {
                // A minus, or junk. Go over these four again, with care.
                signed = true;
                continue;
            }
            _mm256_storeu_si256(integers.as_mut_ptr().add(first).cast(), value);
            first += 4;
        }
    }
}

/// Four tokens that are being parsed, one to a lane.
struct Four {
    /// The next round reads the eight bytes before each of `ends`, counted from here.
    bytes: *const u8,
    ends: [usize; 4],
    /// -1 if the token's start has not been reached, and 0 if it has.
    going: Lanes,
    /// Not zero if a minus has been found.
    signs: Lanes,
    /// Not zero if the token is not a plain integer.
    junk: Lanes,
}

impl Four {
    /// The value of the next eight digits. Unless `signed`, a minus counts as junk.
    /// The caller has AVX2, and eight more bytes before each of `ends`.
    #[inline(always)]
    unsafe fn round(&mut self, signed: bool) -> Lanes {
        self.bytes = self.bytes.wrapping_sub(8);
        // SAFETY: the caller has AVX2, and stays within the bytes.
        unsafe {
            let word = |lane: usize| *self.bytes.wrapping_add(self.ends[lane]).cast::<[u8; 8]>();
            let text: Lanes = transmute([word(0), word(1), word(2), word(3)]);
            // A shuffle heeds the low four bits of each place: 7 to 0, then 15 to 8.
            let reverse: Lanes = transmute([*b"76543210?>=<;:98"; 2]);
            let text = shuffle(text, reverse);
            let token = not_and(spaces(text), add(spaces(text), self.going));
            self.going = equal(token, each(-1));
            let mut digits = and(token, xor(text, each(BYTES * 0x30)));
            if signed {
                let minus = equal_bytes(digits, each(BYTES * (0x2d ^ 0x30)));
                digits = not_and(minus, digits);
                // Nothing may stand before a minus that this round found, or the last one did.
                let before_minus = or(up(minus, 8), down(self.signs, 56));
                self.junk = or(self.junk, and(token, before_minus));
                self.signs = or(self.signs, minus);
            }
            self.junk = or(self.junk, _mm256_subs_epu8(digits, each(BYTES * 9)));
            // The weights are 1 and 10, then 1 and 100, then 1 and 10,000.
            let twos = _mm256_maddubs_epi16(digits, each(0x0a01_0a01_0a01_0a01));
            let fours = join(twos, each(0x64_0001_0064_0001));
            join(or(fours, down(fours, 16)), each(10_000 << 16 | 1))
        }
    }
}
