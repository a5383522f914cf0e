//! Mazes that are often narrow and full of doors, so that the way out needs several keys.

use common::Random;

fn main() {
    let mut random = Random::from_args();
    let height: usize = random.range(1..=50);
    let width: usize = random.range(if height == 1 { 2 } else { 1 }..=50);
    let keys = &b"abcdef"[..random.pick(&[1, 2, 2, 3, 6, 6])];
    let mix = random.pick(&[".#kD", "...#kD", ".#kkDDD", "....##kDD", "..#kDD1", "............###kDD"]);
    let cell = |_| match random.pick(mix.as_bytes()) {
        b'k' => random.pick(keys),
        b'D' => random.pick(keys).to_ascii_uppercase(),
        other => other,
    };
    let mut cells: Vec<u8> = (0..height * width - 2).map(cell).collect();
    for special in [b'1', b'0'] {
        let places: Vec<usize> = (0..=cells.len()).collect();
        cells.insert(random.pick(&places), special);
    }
    println!("{height} {width}");
    for row in cells.chunks(width) {
        println!("{}", String::from_utf8_lossy(row));
    }
}
