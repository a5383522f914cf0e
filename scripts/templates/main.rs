//! <https://www.acmicpc.net/problem/{{number}}>

use common::Scanner;
use std::io::{stdout, BufWriter, Write};

fn main() {
    let mut input = Scanner::stdin();
    let mut out = BufWriter::new(stdout().lock());

    let n: usize = input.read();
    writeln!(out, "{n}").unwrap();
}
