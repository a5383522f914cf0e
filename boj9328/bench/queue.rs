//! What `bench.sh` races the solution against: one search, cell by cell, in which each locked door
//! waits for its key.

use common::Scanner;

/// `cells` has a ring of floor around the building, and `width` counts it.
fn count_documents(mut cells: Vec<u8>, width: usize, held: &[u8]) -> usize {
    let mut has_key = [false; 26];
    for key in held.iter().filter(|&&key| key != b'0') {
        has_key[usize::from(key - b'a')] = true;
    }
    let mut waiting: [Vec<usize>; 26] = Default::default();
    let mut documents = 0;
    let mut queue: Vec<usize> = vec![0];
    while let Some(at) = queue.pop() {
        for next in [
            at + 1,
            at + width,
            at.wrapping_sub(1),
            at.wrapping_sub(width),
        ] {
            let Some(cell) = cells.get_mut(next) else {
                continue;
            };
            match std::mem::replace(cell, b'*') {
                b'*' => continue,
                b'$' => documents += 1,
                door @ b'A'..=b'Z' if !has_key[usize::from(door - b'A')] => {
                    waiting[usize::from(door - b'A')].push(next);
                    continue;
                }
                key @ b'a'..=b'z' => {
                    has_key[usize::from(key - b'a')] = true;
                    queue.append(&mut waiting[usize::from(key - b'a')]);
                }
                _ => {}
            }
            queue.push(next);
        }
    }
    documents
}

fn main() {
    let mut input = Scanner::stdin();
    let mut answers = String::new();
    for _ in 0..input.read() {
        let (height, width): (usize, usize) = input.read();
        let mut cells = vec![b'.'; (height + 2) * (width + 2)];
        for row in cells.chunks_mut(width + 2).skip(1).take(height) {
            row[1..=width].copy_from_slice(input.token().as_bytes());
        }
        answers += &format!(
            "{}\n",
            count_documents(cells, width + 2, input.token().as_bytes())
        );
    }
    print!("{answers}");
}
