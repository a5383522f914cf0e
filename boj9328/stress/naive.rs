//! Walks the building from scratch, again and again, until a walk finds no new key.

use common::Scanner;
use std::collections::BTreeSet;

fn count_documents(grid: &[Vec<u8>], keys: &mut BTreeSet<u8>) -> usize {
    let (height, width) = (grid.len(), grid[0].len());
    let on_border = |r: usize, c: usize| r == 0 || c == 0 || r == height - 1 || c == width - 1;
    loop {
        let cells = (0..height).flat_map(|r| (0..width).map(move |c| (r, c)));
        let mut stack: Vec<(usize, usize)> = cells.filter(|&(r, c)| on_border(r, c)).collect();
        let mut seen = vec![vec![false; width]; height];
        let (mut documents, keys_before) = (0, keys.len());
        while let Some((r, c)) = stack.pop() {
            if r >= height || c >= width || seen[r][c] {
                continue;
            }
            match grid[r][c] {
                b'*' => continue,
                door @ b'A'..=b'Z' if !keys.contains(&door.to_ascii_lowercase()) => continue,
                key @ b'a'..=b'z' => _ = keys.insert(key),
                b'$' => documents += 1,
                _ => {}
            }
            seen[r][c] = true;
            stack.extend([
                (r + 1, c),
                (r, c + 1),
                (r.wrapping_sub(1), c),
                (r, c.wrapping_sub(1)),
            ]);
        }
        if keys.len() == keys_before {
            return documents;
        }
    }
}

fn main() {
    let mut input = Scanner::stdin();
    let cases: usize = input.read();
    for _ in 0..cases {
        let (height, _width): (usize, usize) = input.read();
        let grid: Vec<Vec<u8>> = input.read_vec(height);
        let mut keys: BTreeSet<u8> = input.token().bytes().filter(|&key| key != b'0').collect();
        println!("{}", count_documents(&grid, &mut keys));
    }
}
