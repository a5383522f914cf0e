//! Spells integers eight digits at a time, with no branch on the length of a group.
//!
//! A group is looked up in two halves, and makes one word with a digit in each byte. A shift cuts
//! the leading zeros of the first group. The whole word is stored all the same, and whatever is
//! printed next overwrites its tail:
//!
//! ```text
//! 40213  ->  0004 0213  ->  [0 0 0 4 0 2 1 3]  ->  "40213" and three bytes of junk
//! ```

use std::sync::OnceLock;

/// The room that `spell` needs: a sign and 20 digits, rounded up.
pub const ROOM: usize = 32;
const GROUP: u64 = 100_000_000;
const KEEP_ALL: u64 = 1;
const KEEP_LAST: u64 = 1 << 56;
const KEEP_NONE: u64 = 0;

/// The four digits of each index, one to a byte, the first in the lowest.
pub type Table = [u32; 10_000];

/// Built at run time, which takes microseconds. As a constant it would slow every compile.
pub fn table() -> &'static Table {
    static TABLE: OnceLock<Box<Table>> = OnceLock::new();
    TABLE.get_or_init(|| {
        let mut table = Box::new([0; 10_000]);
        for n in 1..10_000 {
            table[n] = table[n / 10] >> 8 | (n as u32 % 10) << 24;
        }
        table
    })
}

/// Writes the number at the start of `room`, and returns its length.
#[inline(always)]
pub fn spell(table: &Table, room: &mut [u8], negative: bool, size: u64) -> usize {
    room[0] = b'-';
    let mut length = negative as usize;
    // Zeros are cut up to the first digit that is not one, or the byte that has the bit `keep`.
    let mut push = |group: u64, keep: u64| {
        let group = group as u32 as usize;
        let digits = table[group / 10_000] as u64 | (table[group % 10_000] as u64) << 32;
        let zeros = (digits | keep).trailing_zeros() / 8;
        let text = (digits | 0x3030_3030_3030_3030).wrapping_shr(8 * zeros);
        room[length..][..8].copy_from_slice(&text.to_le_bytes());
        length += 8 - zeros as usize;
    };
    // Eight digits take the way of nine, with an empty first group. Else the usual numbers up to
    // 10^9 would fall on both sides of the branch, and one in ten would be guessed wrong.
    if size < GROUP / 10 {
        push(size, KEEP_LAST);
        return length;
    }
    let high = size / GROUP;
    if high < GROUP {
        push(high, KEEP_NONE);
    } else {
        push(high / GROUP, KEEP_NONE);
        push(high % GROUP, KEEP_ALL);
    }
    push(size % GROUP, KEEP_ALL);
    length
}
