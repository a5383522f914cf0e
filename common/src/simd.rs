//! Work on 16 bytes at once: with SSE2 on x86-64, as on the judge, and plain loops elsewhere.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;
use std::ops::RangeInclusive;

/// Bit `i` of the result says whether `bytes[i]` is in `range`.
///
/// Panics if `range` is empty, or unless `N` is a multiple of 16, up to 128.
///
/// ```
/// assert_eq!(common::positions(b"ab..c...........", b'a'..=b'z'), 0b10011);
/// ```
#[inline(always)]
pub fn positions<const N: usize>(bytes: &[u8; N], range: RangeInclusive<u8>) -> u128 {
    let (low, high) = range.into_inner();
    assert!(N % 16 == 0 && N <= 128 && low <= high);
    let mut bits = 0;
    for i in 0..N / 16 {
        let chunk = &bytes[16 * i..16 * i + 16];
        // SAFETY: every x86-64 processor has SSE2, and the chunk holds the 16 bytes loaded.
        #[cfg(target_arch = "x86_64")]
        let found = unsafe {
            let above = _mm_sub_epi8(
                _mm_loadu_si128(chunk.as_ptr().cast()),
                _mm_set1_epi8(low as i8),
            );
            let capped = _mm_min_epu8(above, _mm_set1_epi8((high - low) as i8));
            _mm_movemask_epi8(_mm_cmpeq_epi8(above, capped)) as u16
        };
        #[cfg(not(target_arch = "x86_64"))]
        let found: u16 = (0..16)
            .map(|at| u16::from((low..=high).contains(&chunk[at])) << at)
            .sum();
        bits |= u128::from(found) << (16 * i);
    }
    bits
}

/// The number that the last `count` bytes spell, or `None` unless they are all digits.
#[inline(always)]
pub(crate) fn decimal(bytes: &[u8; 16], count: usize) -> Option<u64> {
    // SAFETY: as above; both loads are of 16-byte slices.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        const KEEP: &[u8; 32] =
            b"\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff";
        let digits = _mm_xor_si128(
            _mm_loadu_si128(bytes.as_ptr().cast()),
            _mm_set1_epi8(b'0' as i8),
        );
        let digits = _mm_and_si128(
            digits,
            _mm_loadu_si128(KEEP[count..count + 16].as_ptr().cast()),
        );
        let junk = _mm_movemask_epi8(_mm_adds_epu8(digits, _mm_set1_epi8(127 - 9)));
        // Each step joins neighbours: into numbers of 2 digits, then of 4, 8 and 16.
        let twos = _mm_srli_epi16(_mm_mullo_epi16(digits, _mm_set1_epi16(10 * 256 + 1)), 8);
        let fours = _mm_madd_epi16(twos, _mm_set1_epi32(65536 + 100));
        let eights = _mm_madd_epi16(
            _mm_packs_epi32(fours, fours),
            _mm_set1_epi32(65536 + 10_000),
        );
        let halves = _mm_cvtsi128_si64(eights) as u64;
        (junk == 0).then_some((halves & 0xffff_ffff) * 100_000_000 + (halves >> 32))
    }
    #[cfg(not(target_arch = "x86_64"))]
    bytes[16 - count..].iter().try_fold(0, |sum, &byte| {
        Some(sum * 10 + u64::from((byte as char).to_digit(10)?))
    })
}
