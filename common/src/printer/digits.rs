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
    // The bytes before `keep` are cut while they are zero.
    let mut push = |group: u64, keep: u32| {
        let group = group as u32 as usize;
        let digits = table[group / 10_000] as u64 | (table[group % 10_000] as u64) << 32;
        let zeros = (digits | 1 << (8 * keep)).trailing_zeros() as usize / 8;
        let text = (digits | 0x3030_3030_3030_3030) >> (8 * zeros);
        room[length..][..8].copy_from_slice(&text.to_le_bytes());
        length += 8 - zeros;
    };
    let high = size / GROUP;
    if size < GROUP {
        push(size, 7);
    } else if high < GROUP {
        push(high, 7);
        push(size % GROUP, 0);
    } else {
        push(high / GROUP, 7);
        push(high % GROUP, 0);
        push(size % GROUP, 0);
    }
    length
}
