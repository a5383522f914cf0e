//! 1194 달이 차오른다, 가자.: one breadth-first search for all 64 key sets at once.
//!
//! A cell holds a `u64` whose bit `s` says that it has been reached with key set `s`, so a door is a mask
//! and a key is a shift. Fewer keys never help, so reaching a cell also settles it for every subset of the
//! keys held. A cell is searched again only when it gains a set: O(64 NM) at worst, and far less in practice.
//!
//! One array is enough. As on a chessboard, each move changes colour, so a move never writes to a cell
//! that the same move reads.

use common::Scanner;

/// Rows lie end to end with one wall between them, and a row of walls above and below.
const STRIDE: usize = 51;
const CELLS: usize = 52 * STRIDE;
type Maze = [u8; CELLS];

/// For each key, the sets that hold it.
const HOLDING: [u64; 6] = [
    0xaaaa_aaaa_aaaa_aaaa,
    0xcccc_cccc_cccc_cccc,
    0xf0f0_f0f0_f0f0_f0f0,
    0xff00_ff00_ff00_ff00,
    0xffff_0000_ffff_0000,
    0xffff_ffff_0000_0000,
];

/// The sets that can leave a key or a door, subsets included, given those that came to it.
fn cross(letter: u8, sets: u64) -> u64 {
    let key = usize::from(letter % 32 - 1);
    let (holding, lacking) = (sets & HOLDING[key], sets & !HOLDING[key]);
    if letter.is_ascii_lowercase() {
        sets | lacking << (1 << key)
    } else {
        holding | holding >> (1 << key)
    }
}

fn fewest_moves(maze: &Maze, start: usize) -> Option<i32> {
    // A wall counts as reached with every set, so nothing ever moves onto it.
    let mut reached = [0u64; CELLS];
    for (sets, &cell) in reached.iter_mut().zip(maze) {
        *sets = if cell == b'#' { !0 } else { 0 };
    }
    reached[start] = 1; // the empty set
    let (mut front, mut next) = (vec![start as u16], Vec::new());
    let (mut count, mut moves) = (1, 0);
    while count > 0 {
        if next.len() < 4 * count {
            next.resize(4 * count, 0);
        }
        let mut next_count = 0;
        for &at in &front[..count] {
            let at = usize::from(at);
            let sets = match maze[at] {
                ..=b'0' => reached[at],
                b'1' => return Some(moves),
                letter => cross(letter, reached[at]),
            };
            for to in [at - STRIDE, at - 1, at + 1, at + STRIDE] {
                // Always write, and keep the entry only if the cell gains: a branch here is unpredictable.
                next[next_count] = to as u16;
                next_count += usize::from(sets & !reached[to] != 0);
                reached[to] |= sets;
            }
        }
        (front, next, count, moves) = (next, front, next_count, moves + 1);
    }
    None
}

fn main() {
    let mut input = Scanner::stdin();
    let (height, width): (usize, usize) = (input.read_in(1..=50), input.read_in(1..=50));
    let mut maze: Maze = [b'#'; CELLS];
    let mut start = None;
    for first in (1..=height).map(|r| r * STRIDE) {
        let row = input.row(
            width,
            |c| matches!(c, b'.' | b'#' | b'0' | b'1' | b'a'..=b'f' | b'A'..=b'F'),
        );
        maze[first..first + width].copy_from_slice(row);
        for at in (first..first + width).filter(|&at| maze[at] == b'0') {
            if start.replace(at).is_some() {
                input.fail("the maze has a second start '0'");
            }
        }
    }
    let Some(start) = start else {
        input.fail("the maze has no start '0'")
    };
    if !maze.contains(&b'1') {
        input.fail("the maze has no exit '1'");
    }
    println!("{}", fewest_moves(&maze, start).unwrap_or(-1));
}
