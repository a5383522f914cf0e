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
