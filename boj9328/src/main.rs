//! 9328 열쇠: open the doors whose keys are held, flood the building from outside, pick up the keys
//! that got wet, and repeat until no key is new.
//!
//! A row is a `u128` with a bit for each column, so water crosses a corridor in one step. Adding a
//! wet cell to the floor sets off a carry, which runs along the corridor and stops at its wall:
//!
//! ```text
//! floor          1 1 0 1 1 1 1 1 0 1     (high bits on the left)
//! wet            0 0 0 0 0 1 0 0 0 0
//! floor + wet    1 1 1 0 0 0 1 1 0 1
//!                      ^ ^ ^             the floor that turned to 0 is now wet
//! ```
//!
//! No carry runs to the right, so that way the water moves by 1, 2, 4, ... cells in turn.
//! A case takes O(hw) word operations in a maze, and O(h) for each key on open floor.

use common::{positions, Scanner};

/// A row as text, padded to the multiple of 16 cells that `positions` needs.
type Cells = [u8; 112];
/// Bit `c` stands for column `c`.
type Columns = u128;
/// Bit 0 stands for `a`, and bit 25 for `z`.
type Keys = u32;

#[derive(Clone, Copy, Default)]
struct Row {
    /// The floor and the open doors that the water has not reached.
    dry: Columns,
    wet: Columns,
    /// Where water comes in sideways: at the row's two ends, and at doors that opened beside it.
    inlets: Columns,
    locked_doors: Columns,
    keys_lying: Columns,
}

/// All of `floor` that water can reach from `wet` without leaving the row.
fn spread(wet: Columns, floor: Columns) -> Columns {
    let mut wet = wet | (floor & !(floor + wet));
    // The cells at the right end of `stride` floor cells in a row.
    let mut corridors = floor;
    for stride in [1, 2, 4, 8, 16, 32, 64] {
        let gained = (wet >> stride) & corridors & !wet;
        if gained == 0 {
            break;
        }
        wet |= gained;
        corridors &= corridors >> stride;
    }
    wet
}

/// Lets water into row `r` from all around, and says whether it can now go up.
fn soak(rows: &mut [Row], r: usize) -> bool {
    let Row { dry, inlets, .. } = rows[r];
    let touched = rows[r - 1].wet | rows[r + 1].wet | inlets;
    let gained = spread(touched & dry, dry);
    rows[r].wet |= gained;
    rows[r].dry &= !gained;
    gained & rows[r - 1].dry != 0
}

/// Goes down the rows, and back up whenever the water can, so the rows above `r` are always done.
/// Row 0 is the outside and has no dry cell, so `r` never goes back to it.
fn flood(rows: &mut [Row]) {
    let mut r = 1;
    while r < rows.len() - 1 {
        while soak(rows, r) {
            r -= 1;
        }
        r += 1;
    }
}

/// Takes the keys in runs of neighbouring letters, such as `cde`, since `positions` finds the doors
/// of a whole range in one step.
fn open_doors(row: &mut Row, cells: &Cells, mut keys: Keys) {
    while keys != 0 && row.locked_doors != 0 {
        let first = keys.trailing_zeros() as u8;
        let end = first + (keys >> first).trailing_ones() as u8;
        let opened = positions(cells, b'A' + first..=b'A' + end - 1);
        row.dry |= opened;
        row.locked_doors &= !opened;
        keys &= !0 << end;
    }
    row.inlets |= (row.wet << 1) | (row.wet >> 1);
}

fn pick_up_keys(row: &mut Row, cells: &Cells) -> Keys {
    let mut keys = 0;
    let mut reached = row.keys_lying & row.wet;
    row.keys_lying &= !reached;
    while reached != 0 {
        keys |= 1 << (cells[reached.trailing_zeros() as usize] - b'a');
        reached &= reached - 1;
    }
    keys
}

fn count_documents(grid: &[Cells], width: usize, mut held: Keys) -> u32 {
    // The outside is a wet row above and a wet row below.
    let outside = Row {
        wet: !0,
        ..Row::default()
    };
    let mut rows = vec![outside; grid.len() + 2];
    for (row, cells) in rows[1..].iter_mut().zip(grid) {
        let keys = positions(cells, b'a'..=b'z');
        *row = Row {
            dry: keys | positions(cells, b'.'..=b'.') | positions(cells, b'$'..=b'$'),
            wet: 0,
            inlets: 1 | (1 << (width - 1)),
            locked_doors: positions(cells, b'A'..=b'Z'),
            keys_lying: keys,
        };
    }

    let mut new_keys = held;
    loop {
        for (row, cells) in rows[1..].iter_mut().zip(grid) {
            open_doors(row, cells, new_keys);
        }
        flood(&mut rows);
        new_keys = 0;
        for (row, cells) in rows[1..].iter_mut().zip(grid) {
            new_keys |= pick_up_keys(row, cells) & !held;
        }
        if new_keys == 0 {
            break;
        }
        held |= new_keys;
    }

    let documents = |(row, cells): (&Row, &Cells)| positions(cells, b'$'..=b'$') & row.wet;
    let found = rows[1..].iter().zip(grid).map(documents);
    found.map(Columns::count_ones).sum()
}

fn is_cell(cell: u8) -> bool {
    // Unlike `||`, `|` lets the compiler check 16 cells at a time.
    cell.is_ascii_alphabetic() | (cell == b'.') | (cell == b'*') | (cell == b'$')
}

fn read_keys(input: &mut Scanner) -> Keys {
    match input.token().as_bytes() {
        b"0" => 0,
        letters if letters.iter().all(u8::is_ascii_lowercase) => {
            letters.iter().fold(0, |keys, key| keys | 1 << (key - b'a'))
        }
        _ => input.fail("expected the keys held, as lower-case letters or 0"),
    }
}

fn main() {
    let mut input = Scanner::stdin();
    let mut answers = String::new();
    for _ in 0..input.read_in(0..=100) {
        let height: usize = input.read_in(2..=100);
        let width: usize = input.read_in(2..=100);
        let mut grid: Vec<Cells> = vec![[b'*'; 112]; height];
        for cells in &mut grid {
            cells[..width].copy_from_slice(input.row(width, is_cell));
        }
        let held = read_keys(&mut input);
        answers += &format!("{}\n", count_documents(&grid, width, held));
    }
    print!("{answers}");
}
