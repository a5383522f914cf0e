//! A breadth-first search over (row, column, keys held).

use common::Scanner;
use std::collections::VecDeque;

fn fewest_moves(maze: Vec<Vec<u8>>) -> Option<i32> {
    let (height, width) = (maze.len(), maze[0].len());
    let mut cells = (0..height).flat_map(|r| (0..width).map(move |c| (r, c)));
    let start = cells.find(|&(r, c)| maze[r][c] == b'0')?;
    let mut seen = vec![vec![[false; 64]; width]; height];
    let mut queue = VecDeque::from([(start, 0usize, 0)]);
    while let Some(((r, c), mut keys, moves)) = queue.pop_front() {
        if r >= height || c >= width {
            continue;
        }
        match maze[r][c] {
            b'#' => continue,
            b'1' => return Some(moves),
            door @ b'A'..=b'F' if keys & (1 << (door - b'A')) == 0 => continue,
            key @ b'a'..=b'f' => keys |= 1 << (key - b'a'),
            _ => {}
        }
        if !std::mem::replace(&mut seen[r][c][keys], true) {
            let around = [
                (r + 1, c),
                (r, c + 1),
                (r.wrapping_sub(1), c),
                (r, c.wrapping_sub(1)),
            ];
            queue.extend(around.map(|cell| (cell, keys, moves + 1)));
        }
    }
    None
}

fn main() {
    let mut input = Scanner::stdin();
    let (height, _width): (usize, usize) = input.read();
    println!("{}", fewest_moves(input.read_vec(height)).unwrap_or(-1));
}
