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
//!
//! Whoever calls an `unsafe fn` here must have asked `is_usable`.

use super::batch::{find_ends, Ends, NOT_PLAIN, SLOTS};
use super::digits::BYTES;
use std::arch::x86_64::{
    __m256i as Lanes, _mm256_add_epi64 as add, _mm256_and_si256 as and,
    _mm256_andnot_si256 as not_and, _mm256_cmpeq_epi64 as equal, _mm256_cmpeq_epi8 as equal_bytes,
    _mm256_madd_epi16 as join, _mm256_movemask_epi8 as bits, _mm256_mul_epu32 as mul,
    _mm256_or_si256 as or, _mm256_shuffle_epi8 as shuffle, _mm256_slli_epi64 as up,
    _mm256_srli_epi64 as down, _mm256_xor_si256 as xor, *,
};
use std::mem::transmute;

/// Whether the processor has the features, and there are enough `bytes` to be worth the question.
/// In a virtual machine, asking takes as long as reading a few thousand bytes without AVX2.
#[cfg(not(test))]
pub fn is_usable(bytes: &[u8]) -> bool {
    bytes.len() >= 4000 && has_features()
}

/// The unit tests choose the path, however short their input is.
#[cfg(test)]
pub fn is_usable(_: &[u8]) -> bool {
    super::tests::WANTS_AVX2.get() && has_features()
}

/// AVX2 implies POPCNT.
fn has_features() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1")
}

/// Does what `batch::scan` does.
#[target_feature(enable = "avx2,bmi1,popcnt")]
pub unsafe fn scan(bytes: &[u8], ends: &mut Ends, integers: Option<&mut [i64; SLOTS]>) -> usize {
    let count = find_ends(bytes, ends, space_bits);
    if let Some(integers) = integers {
        // `parse` takes whole groups of four. Every end lies from the first to the end of `bytes`.
        let first = ends[1];
        assert!(24 <= first && first <= bytes.len());
        ends[count + 1..][..3].fill(first);
        if !parse(bytes, ends, count, integers, false) {
            parse(bytes, ends, count, integers, true);
        }
    }
    count
}

/// `value` in each lane.
#[inline(always)]
unsafe fn each(value: u64) -> Lanes {
    transmute([value; 4])
}

/// A byte of ones for each that is whitespace. Those differ in their low four bits, so a table
/// indexed by these bits gives the only whitespace that the byte could be.
#[inline(always)]
unsafe fn spaces(text: Lanes) -> Lanes {
    let table: Lanes = transmute([*b" \0\0\0\0\0\0\0\0\t\n\x0b\x0c\r\0\0"; 2]);
    equal_bytes(shuffle(table, text), text)
}

#[inline(always)]
unsafe fn space_bits(window: &[u8; 64]) -> u64 {
    let [low, high]: [Lanes; 2] = transmute(*window);
    bits(spaces(low)) as u32 as u64 | (bits(spaces(high)) as u64) << 32
}

/// Gives the first `count` of `integers` their token's value, or `NOT_PLAIN`. Unless `signed`, it
/// is faster, but gives up at a minus or at junk. Says whether it finished.
/// Those tokens' ends, and the next three, must lie in `24..=bytes.len()`.
#[target_feature(enable = "avx2")]
unsafe fn parse(
    bytes: &[u8],
    ends: &Ends,
    count: usize,
    integers: &mut [i64; SLOTS],
    signed: bool,
) -> bool {
    let mut rounds = 1;
    let mut first = 0;
    while first < count {
        let mut four = Four {
            bytes: bytes.as_ptr(),
            ends: *ends.as_ptr().add(first + 1).cast(),
            signed,
            going: each(!0),
            signs: each(0),
            junk: each(0),
        };
        let mut value = four.size(&mut rounds);
        if signed {
            value = four.with_sign(value);
        } else if bits(equal(four.junk, each(0))) != -1 {
            return false;
        }
        _mm256_storeu_si256(integers.as_mut_ptr().add(first).cast(), value);
        first += 4;
    }
    true
}

/// Four tokens that are being parsed, one to a lane.
struct Four {
    /// The next round reads the eight bytes before each of `ends`, counted from here.
    bytes: *const u8,
    ends: [usize; 4],
    /// Whether a minus is looked for. If not, it counts as junk.
    signed: bool,
    /// All ones if the token's start has not been reached, and 0 if it has.
    going: Lanes,
    /// Not zero if a minus has been found.
    signs: Lanes,
    /// Not zero if the token is not a plain integer.
    junk: Lanes,
}

impl Four {
    /// The value of the digits, in as many `rounds` as any token of the batch has needed so far.
    /// Since that number only grows, the branches on it can be predicted.
    #[inline(always)]
    unsafe fn size(&mut self, rounds: &mut u8) -> Lanes {
        let mut size = self.round();
        if *rounds == 1 && bits(self.going) != 0 {
            *rounds = 2;
        }
        if *rounds >= 2 {
            size = add(size, mul(self.round(), each(100_000_000)));
        }
        if *rounds == 2 && bits(self.going) != 0 {
            *rounds = 3;
        }
        if *rounds == 3 {
            let top = self.round();
            // `i64::MAX` is 922 and 16 more digits.
            let too_large = or(self.going, _mm256_cmpgt_epi64(top, each(921)));
            self.junk = or(self.junk, too_large);
            // `mul` takes 32 bits of each side, so 10^16 goes in as 5^8 * 5^8 * 2^16.
            size = add(size, up(mul(mul(top, each(390_625)), each(390_625)), 16));
        }
        size
    }

    /// `size`, negated where there was a minus, or `NOT_PLAIN` where there was junk.
    #[inline(always)]
    unsafe fn with_sign(&self, size: Lanes) -> Lanes {
        // "-" is no number, and "-0" is one only for signed types.
        let junk = or(self.junk, and(self.signs, equal(size, each(0))));
        // Where `positive` is -1, the difference is `-1 - !size`, which is `size`.
        let positive = equal(self.signs, each(0));
        let value = _mm256_sub_epi64(positive, xor(size, positive));
        _mm256_blendv_epi8(each(NOT_PLAIN as u64), value, equal(junk, each(0)))
    }

    /// The value of the next eight digits.
    #[inline(always)]
    unsafe fn round(&mut self) -> Lanes {
        self.bytes = self.bytes.wrapping_sub(8);
        let word = |lane: usize| *self.bytes.wrapping_add(self.ends[lane]).cast::<[u8; 8]>();
        let text: Lanes = transmute([word(0), word(1), word(2), word(3)]);
        // A shuffle heeds the low four bits of each place: 7 to 0, then 15 to 8.
        let reverse: Lanes = transmute([*b"76543210?>=<;:98"; 2]);
        let text = shuffle(text, reverse);
        let token = not_and(spaces(text), add(spaces(text), self.going));
        self.going = equal(token, each(!0));
        let mut digits = and(token, xor(text, each(BYTES * 0x30)));
        if self.signed {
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
