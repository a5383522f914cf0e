//! Plays the judge's side. Return from `main` to accept the solution, or call `solution.fail`.
//!
//! This example is a guessing game, and a sample holds `N SECRET`. The solution reads N. It may
//! ask `? X` up to 30 times, and the reply is `<` if the secret is less than X, or else `=` or `>`.
//! It must end with `! SECRET`.

use common::Scanner;
use std::cmp::Ordering;

fn main() {
    let mut sample = Scanner::open(std::env::args().nth(1).expect("the sample's path"));
    let mut solution = Scanner::stdin();

    let (n, secret): (u64, u64) = sample.read();
    println!("{n}"); // println! flushes each line
    for questions in 0.. {
        match solution.read::<(char, u64)>() {
            ('?', _) if questions == 30 => solution.fail("too many questions"),
            ('?', guess) => match secret.cmp(&guess) {
                Ordering::Less => println!("<"),
                Ordering::Equal => println!("="),
                Ordering::Greater => println!(">"),
            },
            ('!', guess) if guess == secret => break,
            ('!', guess) => solution.fail(format!("the secret is {secret}, not {guess}")),
            _ => solution.fail("expected ? or !"),
        }
    }
    if solution.try_read::<String>().is_some() {
        solution.fail("it goes on after its answer");
    }
}
