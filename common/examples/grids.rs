//! For `bench.sh`: prints a largest-size input. Usage: `grids PROBLEM SHAPE`.

use common::Random;

/// `wall` is the problem's wall, and `things` are its keys, doors and documents.
fn grid(shape: &str, size: usize, wall: u8, things: &[u8], random: &mut Random) -> Vec<Vec<u8>> {
    let mut grid = vec![vec![wall; size]; size];
    let mut trail = vec![(1, 1)];
    while let (Some(&(r, c)), "maze") = (trail.last(), shape) {
        grid[r][c] = b'.';
        let steps = [
            (r + 2, c),
            (r, c + 2),
            (r.wrapping_sub(2), c),
            (r, c.wrapping_sub(2)),
        ];
        let fresh = steps
            .into_iter()
            .filter(|&(y, x)| y < size - 1 && x < size - 1 && grid[y][x] == wall);
        match fresh.collect::<Vec<_>>()[..] {
            [] => _ = trail.pop(),
            ref fresh => {
                let (y, x) = random.pick(fresh);
                grid[(r + y) / 2][(c + x) / 2] = b'.';
                trail.push((y, x));
            }
        }
    }
    for (r, c) in (0..size * size).map(|at| (at / size, at % size)) {
        let inside = r > 0 && c > 0 && r < size - 1 && c < size - 1;
        let thing = random.pick(things);
        grid[r][c] = match shape {
            "open" => b'.',
            "random" => random.pick(&[thing, wall, wall, b'.', b'.', b'.', b'.', b'.', b'.', b'.']),
            "letters" => thing,
            "snake" if inside && (c % 2 == 1 || r == if c % 4 == 0 { 1 } else { size - 2 }) => b'.',
            _ => grid[r][c],
        };
    }
    for &key in things.iter().filter(|thing| !thing.is_ascii_uppercase()) {
        let mut coordinate = || 1 + 2 * random.range(1..size / 2 - 2);
        let (r, c) = (coordinate(), coordinate());
        grid[r][c] = key;
    }
    grid
}

fn main() {
    let args: Vec<String> = std::env::args().collect();
    let mut random = Random::seeded(1);
    let text = |grid: Vec<Vec<u8>>| String::from_utf8(grid.join(&b'\n')).unwrap();
    if args[1] == "boj1194" {
        let mut maze = grid(&args[2], 50, b'#', b"abcdefABCDEF", &mut random);
        maze[1][1] = b'0';
        maze[48][42..].copy_from_slice(b"########");
        maze[49][42..].copy_from_slice(b".ABCDEF1");
        (47..50).for_each(|r| maze[r][41] = b'.');
        return println!("50 50\n{}", text(maze));
    }
    let things: Vec<u8> = (b'a'..=b'z').chain(b'A'..=b'Z').chain([b'$'; 20]).collect();
    println!("100");
    for _ in 0..100 {
        let mut building = grid(&args[2], 100, b'*', &things, &mut random);
        building[0][1] = b'.';
        println!("100 100\n{}\n0", text(building));
    }
}
