//! For `bench.sh`: writes or reads one kind of input. Usage: `reading KIND COUNT write|scanner|std|floor`.
//! With no arguments it lists the kinds.

use common::{Random, Scanner};
use std::hint::black_box;
use std::io::{read_to_string, stdin, stdout, BufWriter, Read, Write};
use std::str::{FromStr, SplitAsciiWhitespace};

struct Kind {
    name: &'static str,
    item: fn(&mut Random) -> String,
    /// Each reads that many items and returns a checksum.
    scanner: fn(usize) -> u64,
    std: fn(usize) -> u64,
}

fn sum(count: usize, mut next: impl FnMut() -> u64) -> u64 {
    (0..count).fold(0, |sum, _| sum.wrapping_add(next()))
}

fn scan(count: usize, next: impl Fn(&mut Scanner) -> u64) -> u64 {
    let mut input = Scanner::stdin();
    sum(count, || next(&mut input))
}

fn split(count: usize, next: impl Fn(&mut SplitAsciiWhitespace) -> u64) -> u64 {
    let text = read_to_string(stdin()).unwrap();
    let mut words = text.split_ascii_whitespace();
    sum(count, || next(&mut words))
}

fn parse<T: FromStr>(words: &mut SplitAsciiWhitespace) -> T {
    words.next().unwrap().parse().ok().unwrap()
}

fn length(text: impl AsRef<[u8]>) -> u64 {
    black_box(text).as_ref().len() as u64
}

/// Uniform, whereas `range` alone favours its ends.
fn below(random: &mut Random, limit: u64) -> u64 {
    (random.range(0..=u64::MAX) ^ random.range(0..=u64::MAX) ^ random.range(0..=u64::MAX)) % limit
}

fn word(random: &mut Random, letters: &[char]) -> String {
    (0..=below(random, 10))
        .map(|_| random.pick(letters))
        .collect()
}

macro_rules! values {
    ($name:literal, $type:ty, $checksum:expr, $item:expr) => {
        Kind {
            name: $name,
            item: $item,
            scanner: |count| scan(count, |input| $checksum(input.read::<$type>())),
            std: |count| split(count, |words| $checksum(parse::<$type>(words))),
        }
    };
}

const KINDS: [Kind; 12] = [
    values!("u32 below 100", u32, u64::from, |random| format!(
        "{} ",
        below(random, 100)
    )),
    values!("u64 below 1e5, CRLF", u64, u64::from, |random| format!(
        "{}\r\n",
        below(random, 100_000)
    )),
    values!("u32 below 1e9", u32, u64::from, |random| format!(
        "{} ",
        below(random, 1_000_000_000)
    )),
    values!("i64 of any length", i64, i64::unsigned_abs, |random| {
        format!(
            "{}{}\n",
            random.pick(&["", "-"]),
            below(random, 1 << 60) >> below(random, 60)
        )
    }),
    values!("f64", f64, f64::to_bits, |random| format!(
        "{:.6} ",
        below(random, 1_000_000_000) as f64 / 1e6
    )),
    values!("char", char, u64::from, |random| format!(
        "{} ",
        random.pick(&['a', 'b'])
    )),
    values!("String", String, length, |random| word(random, &['a', 'b'])
        + " "),
    Kind {
        name: "token()",
        item: |random| word(random, &['a', 'b']) + " ",
        scanner: |count| scan(count, |input| length(input.token())),
        std: |count| split(count, |words| length(words.next().unwrap())),
    },
    Kind {
        name: "token(), Hangul",
        item: |random| word(random, &['가', '힣']) + " ",
        scanner: |count| scan(count, |input| length(input.token())),
        std: |count| split(count, |words| length(words.next().unwrap())),
    },
    Kind {
        name: "row() of 20",
        item: |random| {
            (0..20)
                .map(|_| random.pick(&['.', '#']))
                .chain(['\n'])
                .collect()
        },
        scanner: |count| {
            scan(count, |input| {
                length(input.row(20, |cell| matches!(cell, b'.' | b'#')))
            })
        },
        std: |count| split(count, |words| length(words.next().unwrap())),
    },
    Kind {
        name: "line()",
        item: |random| word(random, &['a', ' ']) + &word(random, &['b']) + "\n",
        scanner: |count| scan(count, |input| length(input.line())),
        std: |_| read_to_string(stdin()).unwrap().lines().map(length).sum(),
    },
    Kind {
        name: "read_vec()",
        item: |random| format!("{} ", below(random, 1_000_000_000)),
        scanner: |count| Scanner::stdin().read_vec::<u64>(count).iter().sum(),
        std: |_| {
            let text = read_to_string(stdin()).unwrap();
            let values: Vec<u64> = text
                .split_ascii_whitespace()
                .map(|word| word.parse().unwrap())
                .collect();
            black_box(values).iter().sum()
        },
    },
];

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [name, count, way] = &args[..] else {
        return KINDS.iter().for_each(|kind| println!("{}", kind.name));
    };
    let (kind, count) = (
        KINDS.iter().find(|kind| kind.name == name).unwrap(),
        count.parse().unwrap(),
    );
    match way.as_str() {
        "write" => {
            let (mut random, mut out) = (Random::seeded(1), BufWriter::new(stdout().lock()));
            (0..count).for_each(|_| out.write_all((kind.item)(&mut random).as_bytes()).unwrap());
        }
        "scanner" => println!("{}", (kind.scanner)(count)),
        "std" => println!("{}", (kind.std)(count)),
        _ => {
            let mut buffer = vec![0; 1 << 17];
            while stdin().read(&mut buffer).unwrap() > 0 {}
        }
    }
}
