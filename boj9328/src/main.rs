//! 9328 열쇠: flood the building from outside, a row at a time.
//!
//! A row is a `u128`, so the flood runs along it in a few word operations, and a work list carries it
//! between rows. A door is tried only when the flood touches it, and opened later if its key turns up.
//! A case takes O(hw) word operations in a maze, and O(h) on open floor.

use common::{positions, Scanner};

/// A row of the grid, padded to a multiple of 16 cells.
type Cells = [u8; 112];

/// Sets of columns.
#[derive(Clone, Copy, Default)]
struct Row {
    dry: u128,    // not a wall, and not reached yet
    queued: u128, // where the flood enters on its next visit
    shafts: u128, // floor between two walls, where the flood can only go straight on
    keys: u128,
    doors: u128,  // not tried yet
    locked: u128, // tried without their key
}

/// Extends `seeds` both ways through `open`: to the high bits by a carry, and back by doubling strides.
fn spread(seeds: u128, open: u128) -> u128 {
    let widen = |(wet, open): (u128, u128), stride: u32| {
        (wet | wet >> stride & open, open & open >> stride)
    };
    let (wet, runs) = [1, 2, 4]
        .into_iter()
        .fold((seeds | open & !(open + seeds), open), widen);
    if wet >> 1 & open & !wet == 0 {
        return wet;
    }
    [8, 16, 32, 64].into_iter().fold((wet, runs), widen).0
}

fn for_each_bit(set: u128, mut visit: impl FnMut(usize)) {
    for (offset, mut half) in [(0, set as u64), (64, (set >> 64) as u64)] {
        while half != 0 {
            visit(offset + half.trailing_zeros() as usize);
            half &= half - 1;
        }
    }
}

/// Floods `row` from `front`, through the doors whose keys are `held`, and returns the cells reached.
fn flood(row: &mut Row, cells: &Cells, mut front: u128, held: u32) -> u128 {
    if held == (1 << 27) - 2 {
        (row.doors, row.keys) = (0, 0); // with every key, all letters are floor
    }
    let mut touched = front & row.doors;
    loop {
        if touched != 0 {
            let mut locked = 0;
            for_each_bit(touched, |c| {
                locked |= u128::from(!held >> (cells[c] % 32) & 1) << c
            });
            (row.dry, row.doors, row.locked) =
                (row.dry ^ locked, row.doors ^ touched, row.locked | locked);
            front = (front | touched) & !locked;
        }
        if (front << 1 | front >> 1) & row.dry & !row.doors & !front != 0 {
            front = spread(front, row.dry & !row.doors);
        }
        touched = (front << 1 | front >> 1) & row.doors;
        if touched == 0 {
            row.dry ^= front;
            return front;
        }
    }
}

/// Bit `letter % 32` of `held` says that its key is held.
fn count_documents(grid: &[Cells], width: usize, mut held: u32) -> u32 {
    let mut rows = [Row::default(); 102]; // with a row of walls above and below
    for (r, cells) in (1..).zip(grid) {
        let dry = !positions(cells, b'*'..=b'*') & ((1 << width) - 1);
        let (doors, keys) = (positions(cells, b'A'..=b'Z'), positions(cells, b'a'..=b'z'));
        let queued = if r == 1 || r == grid.len() {
            dry
        } else {
            1 | 1 << (width - 1)
        };
        let shafts = dry & !(dry << 1 | dry >> 1 | doors | keys);
        rows[r] = Row {
            dry,
            queued,
            shafts,
            keys,
            doors,
            locked: 0,
        };
    }
    let mut work: Vec<usize> = (1..=grid.len()).rev().collect();
    while let Some(mut r) = work.pop() {
        let mut front = rows[r].queued & rows[r].dry;
        while front != 0 {
            let (cells, before) = (&grid[r - 1], held);
            front = flood(&mut rows[r], cells, front, held);
            for_each_bit(front & rows[r].keys, |c| held |= 1 << (cells[c] % 32));
            for_each_bit((held ^ before).into(), |key| {
                let door = b'A' - 1 + key as u8;
                for (r, row) in rows[..=grid.len()]
                    .iter_mut()
                    .enumerate()
                    .filter(|(_, row)| row.locked != 0)
                {
                    let opened = row.locked & positions(&grid[r - 1], door..=door);
                    (row.dry, row.queued, row.locked) =
                        (row.dry | opened, row.queued | opened, row.locked ^ opened);
                    work.extend((opened != 0).then_some(r));
                }
            });
            // Go on down if possible, and leave the way up for later.
            let (up, down) = (front & rows[r - 1].dry, front & rows[r + 1].dry);
            if up != 0 && down != 0 {
                rows[r - 1].queued |= up;
                work.push(r - 1);
            }
            let (onward, step) = if down != 0 { (down, 1) } else { (up, -1) };
            r = r.wrapping_add_signed(step);
            while onward != 0 && onward & rows[r].shafts == onward {
                rows[r].dry &= !onward;
                r = r.wrapping_add_signed(step);
            }
            front = (onward | rows[r].queued) & rows[r].dry;
        }
    }
    let found =
        |(cells, row): (&Cells, &Row)| (positions(cells, b'$'..=b'$') & !row.dry).count_ones();
    grid.iter().zip(&rows[1..]).map(found).sum()
}

fn main() {
    let mut input = Scanner::stdin();
    let mut answers = String::new();
    for _ in 0..input.read_in(0..=100) {
        let (height, width): (usize, usize) = (input.read_in(2..=100), input.read_in(2..=100));
        let mut grid: Vec<Cells> = vec![[0; 112]; height];
        for cells in &mut grid {
            let row = input.row(width, |c| {
                c.is_ascii_alphabetic() | (c == b'.') | (c == b'*') | (c == b'$')
            });
            cells[..width].copy_from_slice(row);
        }
        let held = match input.token().as_bytes() {
            b"0" => 0,
            keys if keys.iter().all(u8::is_ascii_lowercase) => {
                keys.iter().fold(0, |held, key| held | 1 << (key % 32))
            }
            _ => input.fail("expected the keys held, as lower-case letters or 0"),
        };
        answers += &format!("{}\n", count_documents(&grid, width, held));
    }
    print!("{answers}");
}
