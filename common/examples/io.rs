//! For `bench.sh`: whole programs that only read and print, each written with `common` and with std.
//! Usage: `io PROGRAM input|common|std`, where `input` prints its input. With no arguments it lists them.

use common::buffered::println;
use common::{Printer, Scanner};
use std::hash::{DefaultHasher, Hasher};
// The scripts refuse `stdout()` beside the buffered macros. No run of this program uses both.
use std::io::{read_to_string, stdin, stdout as stds_output, BufWriter, StdoutLock, Write};
use std::ops::RangeInclusive;
use std::str::{FromStr, SplitAsciiWhitespace};

const MILLION: usize = 1_000_000;

/// Its input is a count, and then that many items.
struct Program {
    name: &'static str,
    count: usize,
    item: fn(&mut Dice) -> String,
    common: fn(usize, &mut Scanner, &mut Printer),
    std: fn(usize, &mut Words, &mut Out),
}

/// Uniform and repeatable, whereas `common::Random` favours the ends of a range.
struct Dice(DefaultHasher);

impl Dice {
    fn roll(&mut self, range: RangeInclusive<i64>) -> i64 {
        self.0.write_u8(0);
        let width = range.end().abs_diff(*range.start()) + 1;
        range.start() + (self.0.finish() % width) as i64
    }

    fn word(&mut self, length: i64) -> String {
        (0..length)
            .map(|_| char::from(b'a' + self.roll(0..=25) as u8))
            .collect()
    }
}

type Words<'a> = SplitAsciiWhitespace<'a>;
type Out = BufWriter<StdoutLock<'static>>;

fn parse<T: FromStr>(words: &mut Words) -> T {
    words.next().unwrap().parse().ok().unwrap()
}

macro_rules! add {
    ($name:literal, $type:ty, $range:expr) => {
        Program {
            name: $name,
            count: MILLION,
            item: |dice| format!("{} {}\n", dice.roll($range), dice.roll($range)),
            common: |count, input, out| {
                for _ in 0..count {
                    let (a, b): ($type, $type) = input.read();
                    out.println(a + b);
                }
            },
            std: |count, words, out| {
                for _ in 0..count {
                    let (a, b): ($type, $type) = (parse(words), parse(words));
                    writeln!(out, "{}", a + b).unwrap();
                }
            },
        }
    };
}

macro_rules! sum {
    ($name:literal, $type:ty, $item:expr) => {
        Program {
            name: $name,
            count: 2 * MILLION,
            item: $item,
            common: |count, input, out| {
                out.println((0..count).map(|_| input.read::<$type>()).sum::<$type>());
            },
            std: |count, words, out| {
                let sum: $type = (0..count).map(|_| parse::<$type>(words)).sum();
                writeln!(out, "{sum}").unwrap();
            },
        }
    };
}

const fn echo(name: &'static str, count: usize, item: fn(&mut Dice) -> String) -> Program {
    Program {
        name,
        count,
        item,
        common: |count, input, out| (0..count).for_each(|_| out.println(input.token())),
        std: |_, words, out| words.for_each(|word| writeln!(out, "{word}").unwrap()),
    }
}

/// Numbers below 2^30 that cost next to nothing to make.
fn scattered(count: usize) -> impl Iterator<Item = u32> {
    (0..count as u32).map(|n| n.wrapping_mul(n).wrapping_mul(2_654_435_761) >> 2)
}

const PROGRAMS: [Program; 11] = [
    add!("A + B, up to 1,000", i32, 1..=1000),
    add!(
        "A + B, signed, up to 1e9",
        i32,
        -1_000_000_000..=1_000_000_000
    ),
    add!("A + B, up to 1e18", u64, 0..=10i64.pow(18)),
    sum!("sum, up to 100", u64, |dice| format!(
        "{} ",
        dice.roll(0..=100)
    )),
    sum!("sum, up to 1e9", u64, |dice| format!(
        "{} ",
        dice.roll(0..=1_000_000_000)
    )),
    sum!("sum of floats", f64, |dice| {
        format!(
            "{:.6} ",
            dice.roll(-10i64.pow(10)..=10i64.pow(10)) as f64 / 1e6
        )
    }),
    Program {
        name: "print numbers up to 1e9",
        count: 10 * MILLION,
        item: |_| String::new(),
        common: |count, _, out| scattered(count).for_each(|n| out.println(n)),
        std: |count, _, out| scattered(count).for_each(|n| writeln!(out, "{n}").unwrap()),
    },
    Program {
        name: "the same with println!",
        count: 10 * MILLION,
        item: |_| String::new(),
        common: |count, _, _| scattered(count).for_each(|n| println!("{n}")),
        std: |count, _, out| scattered(count).for_each(|n| writeln!(out, "{n}").unwrap()),
    },
    Program {
        name: "a Vec on one line",
        count: MILLION,
        item: |dice| format!("{} ", dice.roll(-1_000_000_000..=1_000_000_000)),
        common: |count, input, out| out.println(input.read_vec::<i32>(count)),
        std: |count, words, out| {
            let values: Vec<i32> = (0..count).map(|_| parse(words)).collect();
            for (index, value) in values.iter().enumerate() {
                let after = if index + 1 < count { ' ' } else { '\n' };
                write!(out, "{value}{after}").unwrap();
            }
        },
    },
    echo("echo short words", MILLION, |dice| {
        let length = dice.roll(1..=10);
        dice.word(length) + " "
    }),
    echo("echo grid rows", 100_000, |dice| dice.word(100) + "\n"),
];

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [name, way] = &arguments[..] else {
        return PROGRAMS
            .iter()
            .for_each(|program| println!("{}", program.name));
    };
    let program = PROGRAMS
        .iter()
        .find(|program| program.name == name)
        .unwrap();
    match way.as_str() {
        "input" => {
            let (mut dice, mut out) = (Dice(DefaultHasher::new()), Printer::stdout());
            out.println(program.count);
            (0..program.count).for_each(|_| out.print((program.item)(&mut dice)));
        }
        "common" => {
            let mut input = Scanner::stdin();
            (program.common)(input.read(), &mut input, &mut Printer::stdout());
        }
        _ => {
            let text = read_to_string(stdin()).unwrap();
            let mut words = text.split_ascii_whitespace();
            (program.std)(
                parse(&mut words),
                &mut words,
                &mut BufWriter::new(stds_output().lock()),
            );
        }
    }
}
