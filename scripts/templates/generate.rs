//! Prints one random valid input. Take every choice from `random`, with the problem's true bounds.

#[allow(unused_imports)]
use common::buffered::{print, println};
use common::{Printer, Random};

fn main() {
    let mut random = Random::from_args();
    let mut out = Printer::stdout();

    let n: usize = random.size(1..=200_000);
    let values: Vec<i64> = (0..n).map(|_| random.range(-100..=100)).collect();
    out.println(n);
    out.println(values);
}
