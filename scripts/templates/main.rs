//! <https://www.acmicpc.net/problem/{{number}}>

#[allow(unused_imports)]
use common::buffered::{print, println};
use common::{Printer, Scanner};

fn main() {
    let mut input = Scanner::stdin();
    let mut out = Printer::stdout();

    let n: usize = input.read();
    out.println(n);
}
