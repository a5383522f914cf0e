//! A slow solution that is plainly right.

use common::Scanner;

fn main() {
    let mut input = Scanner::stdin();
    let n: usize = input.read();
    todo!("solve it for n = {n}");
}
