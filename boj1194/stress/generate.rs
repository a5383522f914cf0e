//! Mazes with an exit in one corner, often behind a row of doors, so that the way out needs several keys.

use common::Random;

fn main() {
    let mut random = Random::from_args();
    let keys = &b"abcdef"[..random.pick(&[1, 2, 2, 2, 3, 6])];
    let mix = random.pick(&[
        ".0kk",
        "..0#k",
        ".0#kD",
        "....0##kDD",
        "..0#kDD1",
        "............0###kDD",
    ]);
    let height: usize = random.size(1..=50);
    let guards = random.pick(&[0, 1, keys.len(), keys.len()]);
    let width: usize = random.size(guards + if height == 1 { 2 } else { 1 }..=50);
    let cell = |_| match random.pick(mix.as_bytes()) {
        b'k' => random.pick(keys),
        b'D' => random.pick(keys).to_ascii_uppercase(),
        other => other,
    };
    let mut cells: Vec<u8> = (0..height * width).map(cell).collect();
    cells[..=guards].copy_from_slice(&b"1ABCDEF"[..=guards]);
    cells
        .iter_mut()
        .skip(width)
        .take(guards)
        .for_each(|cell| *cell = b'#');
    // Keep one of the starts drawn. Unlike a drawn position, that survives the removal of a row or a column.
    let mut starts: Vec<usize> = (0..cells.len()).filter(|&at| cells[at] == b'0').collect();
    starts.iter().for_each(|&at| cells[at] = b'.');
    starts.push(cells.len() - 1);
    cells[random.pick(&starts)] = b'0';
    if random.pick(&[false, true]) {
        cells.reverse();
    }
    println!("{height} {width}");
    for row in cells.chunks(width) {
        println!("{}", String::from_utf8_lossy(row));
    }
}
