//! Buildings with few letters, so that keys and doors match, from open floor to nearly all wall.

use common::Random;

/// `k` is any key and `D` any door.
const MIXES: [&str; 7] = [
    "*.$kD",
    "*....$kD",
    "***.....$$kD",
    "*$$kDDD",
    "*$$$$$$$$$kDDDDDD",
    "***************.",
    "..................$$$kD*",
];

fn main() {
    let mut random = Random::from_args();
    // Mostly a few, so that a failing input is quick to shrink.
    let most_cases = random.pick(&[1, 1, 1, 2, 3, 3, 5, 100]);
    let cases = random.size(1..=most_cases);
    println!("{cases}");
    for _ in 0..cases {
        let mut letters: Vec<char> = ('a'..='z').collect();
        random.shuffle(&mut letters);
        letters.truncate(random.pick(&[1, 2, 3, 5, 26]));
        // Each row takes one of two mixes, which can make long corridors.
        let mixes = [(); 2].map(|()| random.pick(&MIXES));
        let (height, width) = (random.size(2..=100), random.size(2..=100));
        println!("{height} {width}");
        for _ in 0..height {
            let mix = random.pick(&mixes);
            let cell = |_| match random.pick(mix.as_bytes()) {
                b'k' => random.pick(&letters),
                b'D' => random.pick(&letters).to_ascii_uppercase(),
                other => char::from(other),
            };
            println!("{}", (0..width).map(cell).collect::<String>());
        }
        let held: String = letters
            .iter()
            .take(random.pick(&[0, 0, 0, 1, 2, 25, 26]))
            .collect();
        println!("{}", if held.is_empty() { "0" } else { &held });
    }
}
