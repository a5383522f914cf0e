//! In this build a failure panics with its message instead of ending the process.

use super::buffer::CAPACITY;
use crate::{positions, Random, Readable, Scanner};
use std::cell::Cell;
use std::fmt::Debug;
use std::io::{self, Read};
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::str::FromStr;

thread_local!(pub static WANTS_AVX2: Cell<bool> = const { Cell::new(false) });

/// Makes two tests of each function: one without AVX2, and one with it if the processor has it.
macro_rules! on_both_paths {
    ($($test:ident,)*) => {$(
        mod $test {
            #[test]
            fn portable() {
                super::WANTS_AVX2.set(false);
                super::$test();
            }

            #[test]
            fn avx2() {
                super::WANTS_AVX2.set(true);
                super::$test();
            }
        }
    )*};
}

on_both_paths! {
    integers_agree_with_parse,
    floats_and_chars_agree_with_parse,
    a_float_must_be_finite,
    any_spacing_and_any_split_give_the_same_numbers,
    tokens_and_lines_mix_as_in_a_plain_model,
    input_may_end_at_the_end_of_the_buffer,
    the_buffer_grows_only_for_a_longer_token_or_line,
    it_reads_no_further_than_it_must,
    endless_junk_is_refused,
    failures_name_the_line_and_the_cause,
    a_token_parses_alike_whatever_its_neighbours_in_the_batch,
    a_minus_is_refused_in_every_place_but_the_first,
    only_ascii_whitespace_parts_tokens,
    floats_are_correctly_rounded,
    integers_words_and_lines_mix_across_batches,
    a_grid_can_be_chars_and_the_error_for_char_says_so,
    matrices_arrays_and_indices_are_read_in_order,
    try_read_gives_what_read_gives,
    a_byte_order_mark_is_no_part_of_the_first_line,
    the_start_of_a_bom_is_data,
}

/// Hands out `text` at most `step` bytes at a time, with an interruption before each read.
struct Drip<'a> {
    text: &'a [u8],
    step: usize,
    interrupted: bool,
}

impl Read for Drip<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.interrupted = !self.interrupted;
        if self.interrupted {
            return Err(io::ErrorKind::Interrupted.into());
        }
        Read::take(&mut self.text, self.step as u64).read(buffer)
    }
}

const STEPS: [usize; 6] = [1, 2, 7, 64, 1000, usize::MAX];

fn drip(text: &(impl AsRef<[u8]> + ?Sized), step: usize) -> Scanner<Drip<'_>> {
    Scanner::new(Drip {
        text: text.as_ref(),
        step,
        interrupted: false,
    })
}

fn attempt<T>(call: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(call)).map_err(|panic| *panic.downcast().unwrap())
}

fn agrees_with_parse<T: Readable + FromStr + PartialEq + Debug>(tokens: &[String]) {
    for token in tokens {
        // The token is in the middle of a batch, and then alone in one.
        for (text, step) in [
            (format!("7 {token} 7\n"), usize::MAX),
            (format!("7 {token}"), 1),
        ] {
            let found = attempt(|| drip(&text, step).read::<(u8, T)>().1);
            assert!(found
                .as_ref()
                .err()
                .map_or(true, |error| error.starts_with("input line 1: expected")));
            assert_eq!(
                found.ok(),
                token.parse().ok(),
                "{token:?} as {}",
                std::any::type_name::<T>()
            );
        }
    }
}

fn integers_agree_with_parse() {
    let mut tokens: Vec<String> =
        "0 -0 +0 - + --1 +-1 -+1 1- 12x x x1 1.0 1e3 / : 1/ 1: \0 1\0 \x1f1 ５ 007 -007 +007"
            .split(' ')
            .map(String::from)
            .collect();
    for power in [7, 8, 15, 16, 31, 32, 63, 64, 127].map(|bits| 1u128 << bits) {
        for size in power - 1..=power + 1 {
            tokens.extend([
                format!("{size}"),
                format!("-{size}"),
                format!("+{size}"),
                format!("{size:041}"),
            ]);
        }
    }
    tokens.extend([
        u128::MAX.to_string(),
        "340282366920938463463374607431768211456".into(),
    ]);
    let mut random = Random::seeded(1);
    for length in 1..=40 {
        let mut digits: Vec<char> = (0..length)
            .map(|_| random.pick(b"0123456789") as char)
            .collect();
        tokens.extend([
            String::from_iter(&digits),
            format!("-{}", String::from_iter(&digits)),
        ]);
        digits[random.range(0..length)] = random.pick(&['/', ':', 'a', '-', 'é']);
        tokens.push(String::from_iter(digits));
    }
    macro_rules! each {
        ($($type:ty)*) => { $(agrees_with_parse::<$type>(&tokens);)* };
    }
    each!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
}

fn floats_and_chars_agree_with_parse() {
    let tokens = "1 -2.5 +.5 5. 1e-7 0.1234567890123456789 . 1,5 1e x 한 한글 😀";
    let tokens: Vec<String> = tokens.split(' ').map(String::from).collect();
    agrees_with_parse::<f32>(&tokens);
    agrees_with_parse::<f64>(&tokens);
    agrees_with_parse::<char>(&tokens);
}

fn a_float_must_be_finite() {
    for token in "NaN nan -NaN inf +inf -inf INF infinity -Infinity 1e309 -1e309".split(' ') {
        assert_eq!(
            attempt(|| drip(token, 9).read::<f64>()),
            Err(format!("input line 1: expected f64, found {token:?}"))
        );
        assert!(attempt(|| drip(token, 9).read::<f32>()).is_err());
    }
    assert!(attempt(|| drip("1e39", 9).read::<f32>()).is_err());
}

fn any_spacing_and_any_split_give_the_same_numbers() {
    let mut random = Random::seeded(2);
    for round in 0..120 {
        let largest = random.pick(&[9, 99, 104, 999, 99_999, i64::MAX]);
        let smallest = random.pick(&[0, 0, -largest]);
        let numbers: Vec<i64> = (0..300).map(|_| random.range(smallest..=largest)).collect();
        let wide = " ".repeat(70);
        let gaps = &[" ", "\n", "\r\n", "\t", " \n\n", "\x0c", &wide][..random.range(1..=7)];
        let gaps = if round % 3 == 0 { &["   "] } else { gaps };
        let mut text = String::from(random.pick(&["", "\u{feff}", "\n", "\u{feff} "]));
        numbers
            .iter()
            .for_each(|number| text += &format!("{number}{}", random.pick(gaps)));
        let mut input = drip(
            if round % 5 == 0 {
                text.trim_end()
            } else {
                &text
            },
            random.pick(&STEPS),
        );
        assert_eq!(input.read_vec::<i64>(100), numbers[..100]);
        assert_eq!(
            std::iter::from_fn(|| input.try_read()).collect::<Vec<i64>>(),
            numbers[100..]
        );
    }
}

fn tokens_and_lines_mix_as_in_a_plain_model() {
    let mut random = Random::seeded(3);
    for round in 0..600 {
        let long = "w".repeat(61);
        let text: String = (0..40)
            .map(|_| random.pick(&["a", "12", "한", " ", " ", "\n", "\r\n", &long]))
            .collect();
        let (mut input, mut rest, mut after_token) =
            (drip(&text, STEPS[round % 6]), text.as_str(), false);
        while !rest.trim().is_empty() {
            let wants_token = random.pick(&[true, false]);
            if wants_token {
                let token = rest.split_whitespace().next().unwrap();
                assert_eq!(input.token(), token);
                rest = &rest.trim_start()[token.len()..];
            } else {
                if after_token {
                    rest = rest.trim_start_matches([' ', '\r']);
                    rest = rest.strip_prefix('\n').unwrap_or(rest);
                }
                assert_eq!(
                    if round % 4 == 0 {
                        input.try_line()
                    } else {
                        Some(input.line())
                    },
                    rest.lines().next()
                );
                rest = rest.split_once('\n').map_or("", |(_, rest)| rest);
            }
            after_token = wants_token;
        }
        assert_eq!(input.try_read::<String>(), None);
        assert_eq!(input.try_line(), None);
    }
}

fn input_may_end_at_the_end_of_the_buffer() {
    for length in (CAPACITY / 2 - 2..=CAPACITY / 2 + 2).chain(CAPACITY - 2..=CAPACITY + 2) {
        for (padding, ending) in [
            (" ", "12345"),
            (" ", "1234\n"),
            ("0", "12345"),
            ("0", "1234\n"),
        ] {
            let text = padding.repeat(length - 5) + ending;
            let mut input = drip(&text, usize::MAX);
            assert_eq!(
                (input.try_read::<u32>(), input.try_read::<u32>()),
                (ending.trim().parse().ok(), None)
            );
        }
    }
}

fn the_buffer_grows_only_for_a_longer_token_or_line() {
    let long = "0".repeat(3 * CAPACITY) + "42";
    let text = format!("{long} {long}\n{long} x\n");
    let mut input = drip(&text, 50_000);
    assert_eq!(
        input.read::<(u8, Vec<u8>)>(),
        (42, long.clone().into_bytes())
    );
    assert_eq!(input.line(), format!("{long} x"));
    assert!(input.buffer.bytes().len() < 5 * CAPACITY);

    let text = "123 ".repeat(CAPACITY) + &"\n".repeat(4 * CAPACITY);
    let mut input = drip(&text, usize::MAX);
    assert_eq!(
        std::iter::from_fn(|| input.try_read::<u8>()).count(),
        CAPACITY
    );
    assert!(input.buffer.bytes().len() < CAPACITY + 1000);
}

struct Broken;

impl Read for Broken {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("the reader broke"))
    }
}

fn it_reads_no_further_than_it_must() {
    let then_broken = |text: &'static str| Scanner::new(text.as_bytes().chain(Broken));
    assert_eq!(then_broken("1\n").read::<u8>(), 1);
    assert_eq!(then_broken("\n").line(), "");
    assert_eq!(then_broken("1 2 ").try_read(), Some((1, 2)));
    assert_eq!(
        attempt(|| then_broken("\n1").read::<u8>()).unwrap_err(),
        "input line 2: the reader broke"
    );
}

fn endless_junk_is_refused() {
    let endless = || Scanner::new(io::repeat(b'0'));
    let found = format!("found \"{}\"...", "0".repeat(40));
    assert!(attempt(|| endless().read::<u8>())
        .unwrap_err()
        .ends_with(&found));
    assert!(attempt(|| endless().read::<char>())
        .unwrap_err()
        .ends_with(&found));
    assert!(attempt(|| endless().row(9, |_| true).len())
        .unwrap_err()
        .ends_with(&found));
}

fn failures_name_the_line_and_the_cause() {
    fn fail_on_second_line(input: &mut Scanner<Drip>) {
        input.line();
        let cause = format!("{} is mine", input.line());
        input.fail(cause)
    }
    type Call = fn(&mut Scanner<Drip>);
    let cases: [(&[u8], Call, &str); 10] = [
        (
            b"",
            |input| _ = input.read::<u8>(),
            "1: expected u8, found the end of the input",
        ),
        (
            b"1\n\n12x\n",
            |input| _ = input.read::<(u8, i64)>(),
            "3: expected i64, found \"12x\"",
        ),
        (
            b"1 2\n",
            |input| _ = input.read_vec::<u8>(usize::MAX),
            "2: expected u8, found the end of the input",
        ),
        (
            b"\n51\n",
            |input| _ = input.read_in(1..=50),
            "2: expected a value from 1 to 50, found 51",
        ),
        (
            b"\n..\n",
            |input| _ = input.row(3, |_| true),
            "2: expected a row of 3 cells, found \"..\"",
        ),
        (
            b".?.\n",
            |input| _ = input.row(3, |cell| cell == b'.'),
            "1: unknown cell '?' in column 2",
        ),
        (
            b"1\n",
            |input| _ = (input.read::<u8>(), input.line()),
            "2: expected a line, found the end of the input",
        ),
        (
            b"\n\xb0\xa1\n",
            |input| _ = input.token(),
            "2: expected UTF-8 text, found \"\u{fffd}\u{fffd}\"",
        ),
        (
            b"\xef\xbb",
            |input| _ = input.token(),
            "1: expected UTF-8 text, found \"\u{fffd}\"",
        ),
        (b"a\nb\nc\n", fail_on_second_line, "2: b is mine"),
    ];
    for (text, call, message) in cases {
        for step in STEPS {
            assert_eq!(
                attempt(|| call(&mut drip(text, step))),
                Err(format!("input line {message}"))
            );
        }
    }
    let text = "x".repeat(40);
    assert!(attempt(|| drip(&text, 9).read::<u8>())
        .unwrap_err()
        .ends_with("x\""));
    let text = "1\n".repeat(CAPACITY) + "x";
    let error = attempt(|| drip(&text, usize::MAX).read_vec::<u8>(CAPACITY + 1)).unwrap_err();
    assert!(
        error.starts_with(&format!("input line {}:", CAPACITY + 1)),
        "{error}"
    );
}

#[test]
fn positions_agree_with_contains() {
    let mut random = Random::seeded(4);
    for _ in 0..500 {
        let bytes: [u8; 128] = std::array::from_fn(|_| random.range(0..=255));
        let low = random.range(0..=255);
        let range = low..=random.range(low..=255);
        let expected = (0..128)
            .map(|i| u128::from(range.contains(&bytes[i])) << i)
            .sum();
        assert_eq!(positions(&bytes, range), expected);
    }
}

fn a_token_parses_alike_whatever_its_neighbours_in_the_batch() {
    let mut random = Random::seeded(5);
    for _ in 0..150 {
        let (longest, alphabet) = (random.pick(&[1, 2, 7, 9, 17, 26]), random.range(10..=14));
        let mut token = || -> String {
            let sign = random.pick(&["", "", "-"][..alphabet.min(12) - 9]);
            let cells = (0..random.range(1..=longest))
                .map(|_| random.pick(&b"0123456789-0+\x1d"[..alphabet]));
            sign.chars().chain(cells.map(char::from)).collect()
        };
        let tokens: Vec<String> = (0..40).map(|_| token()).collect();
        let text = tokens.join(" ") + "\n";
        let mut input = drip(&text, usize::MAX);
        for token in &tokens {
            match token.parse::<i128>() {
                Ok(value) => assert_eq!(input.read::<i128>(), value),
                Err(_) => {
                    assert!(attempt(|| input.read::<i128>()).is_err(), "{token:?}");
                    assert_eq!(input.token(), token);
                }
            }
        }
    }
}

fn a_minus_is_refused_in_every_place_but_the_first() {
    let mut tokens = Vec::new();
    for length in 1..=26 {
        for place in 0..length {
            for digit in ["0", "1"] {
                tokens.push(digit.repeat(place) + "-" + &digit.repeat(length - place - 1));
            }
        }
    }
    agrees_with_parse::<i64>(&tokens);
}

fn only_ascii_whitespace_parts_tokens() {
    for byte in 0..=255 {
        let text = [b"7 1", &[byte][..], b"2 7\n"].concat();
        let parts = b" \t\n\x0b\x0c\r".contains(&byte);
        let (_, token): (u8, Vec<u8>) = drip(&text, usize::MAX).read();
        assert_eq!(token.len(), if parts { 1 } else { 3 }, "{byte}");
        let number = attempt(|| drip(&text, usize::MAX).read::<(u8, u32)>());
        assert_eq!(number.is_ok(), parts || byte.is_ascii_digit(), "{byte}");
        let float = attempt(|| drip(&[b"0.", &text[2..]].concat(), 99).read::<f64>());
        assert_eq!(
            float.is_ok(),
            number.is_ok() || b"eE".contains(&byte),
            "{byte}"
        );
    }
}

fn floats_are_correctly_rounded() {
    let mut random = Random::seeded(6);
    let mut tokens: Vec<String> = ["-0.0", "0.", "99999999.99999999", "16777217.0"]
        .map(String::from)
        .into();
    for _ in 0..20_000 {
        let mut token = String::from(random.pick(&["", "-"]));
        for (fewest, after) in [(1, "."), (0, "")] {
            for _ in 0..random.range(fewest..=9) {
                token.push(random.pick(b"0123456789").into());
            }
            token += after;
        }
        tokens.push(token);
    }
    let text = tokens.join("\n");
    let (mut doubles, mut singles) = (drip(&text, 1000), drip(&text, usize::MAX));
    for token in &tokens {
        let expected: (f64, f32) = (token.parse().unwrap(), token.parse().unwrap());
        assert_eq!(
            doubles.read::<f64>().to_bits(),
            expected.0.to_bits(),
            "{token}"
        );
        assert_eq!(
            singles.read::<f32>().to_bits(),
            expected.1.to_bits(),
            "{token}"
        );
    }
    let junk = ["1.2.3", "--1.5", "1-.5", "1.-5", "-.", "x1.5", "1.5x", "-"];
    agrees_with_parse::<f64>(&junk.map(String::from));
}

fn integers_words_and_lines_mix_across_batches() {
    let mut random = Random::seeded(7);
    let numbers: Vec<i32> = (0..3000).map(|_| random.range(-999..=999)).collect();
    let record = |number: &i32| format!("add {number} 0.5 and so on\r\n {number}\n");
    let text: String = numbers.iter().map(record).collect();
    for step in [61, 5000, usize::MAX] {
        let mut input = drip(&text, step);
        for &number in &numbers {
            assert_eq!(input.token(), "add");
            assert_eq!(input.read::<(i32, f64)>(), (number, 0.5));
            assert_eq!(input.line(), "and so on");
            assert_eq!(input.try_read(), Some(number));
        }
    }
}

fn a_grid_can_be_chars_and_the_error_for_char_says_so() {
    let grid: Vec<Vec<char>> = drip("#한\n..\n", 1).read_vec(2);
    assert_eq!(grid, [['#', '한'], ['.', '.']]);
    assert_eq!(
        attempt(|| drip("54321\n", 9).read::<char>()).unwrap_err(),
        "input line 1: expected char (read a longer token as Vec<char> or Vec<u8>), found \"54321\""
    );
}

fn matrices_arrays_and_indices_are_read_in_order() {
    let mut input = drip("10 -2 3\r\n4 5 6\r\n1 2 3 4 a b\n1 9\n0\n", 7);
    assert_eq!(input.read_matrix::<i32>(2, 3), [[10, -2, 3], [4, 5, 6]]);
    assert_eq!(input.read_matrix::<u8>(2, 0), [[], []]);
    assert_eq!(input.read::<[[u8; 2]; 2]>(), [[1, 2], [3, 4]]);
    assert_eq!(input.try_read(), Some(['a', 'b']));
    assert_eq!((input.read_index(), input.read_index()), (0, 8));
    assert_eq!(
        attempt(|| input.read_index()).unwrap_err(),
        "input line 5: expected an index of 1 or more, found 0"
    );
    assert_eq!(input.try_read::<[u8; 2]>(), None);
    assert_eq!(
        attempt(|| input.read_matrix::<u8>(usize::MAX, usize::MAX)).unwrap_err(),
        "input line 6: expected u8, found the end of the input"
    );
}

fn try_read_gives_what_read_gives() {
    #[derive(Debug, PartialEq)]
    struct Line(String);
    impl Readable for Line {
        fn read(input: &mut Scanner<impl Read>) -> Self {
            Line(input.line().into())
        }
    }
    let long = "x".repeat(70);
    let lines = [
        "  short",
        &format!("  {long}"),
        "",
        &" ".repeat(CAPACITY),
        " end",
    ];
    let text = format!("1 \n{}\n \n", lines.join("\n"));
    for step in STEPS {
        let mut input = drip(&text, step);
        assert_eq!(input.read::<u8>(), 1);
        for line in lines {
            assert_eq!(input.try_read(), Some(Line(line.into())));
        }
        assert_eq!(input.try_read::<Line>(), None);
    }
}

fn a_byte_order_mark_is_no_part_of_the_first_line() {
    for step in STEPS {
        assert_eq!(drip("\u{feff} a\n", step).line(), " a");
        assert_eq!(drip("\u{feff}", step).try_line(), None);
        assert_eq!(drip("\u{feff}", step).try_read::<u8>(), None);
    }
}

#[test]
fn a_reader_that_lies_about_its_count_is_refused() {
    struct Liar(usize);
    impl Read for Liar {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            Ok(buffer.len().saturating_add(self.0))
        }
    }
    for excess in [1, usize::MAX] {
        assert_eq!(
            attempt(|| Scanner::new(Liar(excess)).read::<u8>()).unwrap_err(),
            "input line 1: impossible count from the reader"
        );
    }
}

#[test]
fn a_second_scanner_of_standard_input_is_refused() {
    Scanner::stdin();
    assert_eq!(
        attempt(|| drop(Scanner::stdin())).unwrap_err(),
        "a second Scanner::stdin(): pass the first one along"
    );
}

#[test]
fn failures_in_a_file_name_it() {
    let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml");
    assert_eq!(
        attempt(|| Scanner::open(manifest).read::<u32>()).unwrap_err(),
        "Cargo.toml line 1: expected u32, found \"[package]\""
    );
    let error = attempt(|| drop(Scanner::open("no/such.txt"))).unwrap_err();
    assert!(error.starts_with("cannot open no/such.txt: "), "{error}");
}

fn the_start_of_a_bom_is_data() {
    for step in STEPS {
        assert_eq!(drip(b"\xef\xbb", step).line_bytes(), b"\xef\xbb");
    }
}
