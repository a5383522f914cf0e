//! Decides whether an output is right. Return from `main` to accept it, or call `output.fail`.

use common::Scanner;

#[allow(unused)]
fn main() {
    let paths: Vec<String> = std::env::args().skip(1).collect();
    let mut input = Scanner::open(&paths[0]);
    let mut output = Scanner::open(&paths[1]);
    let mut answer = Scanner::open(&paths[2]);

    // For example, to accept the answer's words in any order:
    //
    // let mut printed: Vec<String> = std::iter::from_fn(|| output.try_read()).collect();
    // let mut expected: Vec<String> = std::iter::from_fn(|| answer.try_read()).collect();
    // printed.sort();
    // expected.sort();
    // if printed != expected {
    //     output.fail("these are not the answer's words");
    // }
    todo!("write this problem's checker");
}
