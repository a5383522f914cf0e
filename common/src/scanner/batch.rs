//! Cuts up a batch of tokens and parses them, on any processor. `avx2` does it faster where it can.

use super::{buffer::is_space, digits::integer};

/// The room in a batch. Its arrays and its text stay in the fastest cache.
pub const SLOTS: usize = 1024;
/// In place of an integer: junk, a rare form such as `+1`, or a token that has not been parsed.
pub const NOT_PLAIN: i64 = i64::MIN;

pub type Ends = [usize; SLOTS];

/// Given a token that lies after the space at `ends[0]` and before `ends[1]`, adds the ends of the
/// whole tokens after it, and parses them all if it is given `integers`. Returns how many there are.
pub fn scan(bytes: &[u8], ends: &mut Ends, integers: Option<&mut [i64; SLOTS]>) -> usize {
    #[cfg(target_arch = "x86_64")]
    if super::avx2::is_usable(bytes) {
        // SAFETY: the processor has the features that it needs.
        return unsafe { super::avx2::scan(bytes, ends, integers) };
    }
    // SAFETY: this `space_bits` runs on any processor.
    let count = unsafe { find_ends(bytes, ends, space_bits) };
    if let Some(integers) = integers {
        // The shortcut for one digit pays only if the processor can predict it. No token is empty,
        // so a length of 0 turns it off.
        let shortcut_length = (ends[count] - ends[0] < count * 5 / 2) as usize;
        for i in 0..count {
            let (text, length) = (&bytes[..ends[i + 1]], ends[i + 1] - ends[i] - 1);
            integers[i] = match text {
                [.., digit @ b'0'..=b'9'] if length == shortcut_length => (digit - b'0') as i64,
                _ => integer(text, length).unwrap_or(NOT_PLAIN),
            };
        }
    }
    count
}

/// Fills `ends` from `ends[2]` on, 64 bytes at a time, and returns the index of the last.
/// Bit `i` of what `space_bits` gives says whether byte `i` is whitespace. It must be safe to call.
#[inline(always)]
pub unsafe fn find_ends(
    bytes: &[u8],
    ends: &mut Ends,
    space_bits: unsafe fn(&[u8; 64]) -> u64,
) -> usize {
    let (mut at, mut count, mut most, mut carry) = (ends[1], 1, 0, 0);
    while at + 64 <= bytes.len() && count < SLOTS - 40 {
        let spaces = space_bits(&*bytes.as_ptr().add(at).cast());
        // A token ends where a space follows a solid byte.
        let mut marks = spaces & (!spaces << 1 | carry);
        carry = !spaces >> 63;
        let found = marks.count_ones() as usize;
        // Write as many as any 64 bytes have held, so that the loop's length can be predicted.
        // The surplus is overwritten in the next turn.
        most = found.max(most);
        let mut slot = count;
        while slot < count + most {
            for _ in 0..4 {
                slot += 1;
                // 64 bytes hold at most 32 ends, and the outer loop leaves room for them.
                *ends.get_unchecked_mut(slot) = at + marks.trailing_zeros() as usize;
                marks &= marks.wrapping_sub(1);
            }
        }
        count += found;
        at += 64;
    }
    count
}

#[inline(always)]
fn space_bits(window: &[u8; 64]) -> u64 {
    // The compiler turns this loop into vector instructions.
    let mut flags = [0; 64];
    for i in 0..64 {
        flags[i] = is_space(window[i]) as u8;
    }
    let mut bits = 0;
    for i in 0..8 {
        let eight = u64::from_le_bytes(*flags[8 * i..].first_chunk().unwrap());
        // The product has the eight flags side by side in its top byte.
        bits |= eight.wrapping_mul(0x0102_0408_1020_4080) >> 56 << (8 * i);
    }
    bits
}
