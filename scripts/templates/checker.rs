//! Exits 0 to accept an output. This one takes the answer's tokens in any order.

use common::Scanner;

fn main() {
    let paths: Vec<String> = std::env::args().skip(1).collect();
    let _input = Scanner::open(&paths[0]);
    let mut output = Scanner::open(&paths[1]);
    let mut answer = Scanner::open(&paths[2]);

    let mut printed: Vec<String> = std::iter::from_fn(|| output.try_read()).collect();
    let mut expected: Vec<String> = std::iter::from_fn(|| answer.try_read()).collect();
    printed.sort();
    expected.sort();
    if printed != expected {
        output.fail("these are not the answer's tokens");
    }
}
