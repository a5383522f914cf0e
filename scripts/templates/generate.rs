//! Prints one random valid input, small enough for naive.rs. Take every choice from `random`.

use common::Random;

fn main() {
    let mut random = Random::from_args();
    let n: usize = random.range(1..=10);
    println!("{n}");
    let values: Vec<String> = (0..n).map(|_| random.range(-100..=100).to_string()).collect();
    println!("{}", values.join(" "));
}
