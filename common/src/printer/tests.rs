use super::CAPACITY;
use crate::{Printable, Printer, Random};
use std::io::{self, Write};
use std::process::Command;

fn printed(print: impl FnOnce(&mut Printer<&mut Vec<u8>>)) -> String {
    let mut text = Vec::new();
    print(&mut Printer::new(&mut text));
    String::from_utf8(text).unwrap()
}

fn agrees_with_to_string(value: impl Printable + ToString) {
    assert_eq!(printed(|out| out.print(&value)), value.to_string());
}

#[test]
fn integers_agree_with_to_string() {
    let mut random = Random::seeded(1);
    let mut values = Vec::new();
    for power in (0..=38).map(|digits| 10i128.pow(digits)) {
        for size in [power - 1, power, power + 1, power / 7, power / 9 * 8] {
            values.extend([size, -size]);
        }
    }
    for _ in 0..300 {
        values.push(i128::from(
            random.range(i64::MIN..=i64::MAX) >> random.range(0..64),
        ));
    }
    macro_rules! each {
        ($($type:ty)*) => {$(
            let fitting = values.iter().filter_map(|value| value.to_string().parse().ok());
            fitting.chain([<$type>::MIN, <$type>::MAX]).for_each(agrees_with_to_string);
        )*};
    }
    each!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
}

#[test]
fn every_group_of_four_digits_is_spelt_in_every_place() {
    let numbers: Vec<u64> = (0..10_000).map(|n| n * 1_0001_0001_0001).collect();
    let expected: Vec<String> = numbers.iter().map(u64::to_string).collect();
    assert_eq!(printed(|out| out.print(&numbers)), expected.join(" "));
}

#[test]
fn floats_and_text_agree_with_to_string() {
    for value in [0.0, -0.0, 0.1, -2.5, 1e21, 1e-7, f64::MAX, f64::NAN] {
        agrees_with_to_string(value);
        agrees_with_to_string(value as f32);
    }
    "a\0é한😀".chars().for_each(agrees_with_to_string);
    agrees_with_to_string("");
    agrees_with_to_string(String::from("두 words"));
    agrees_with_to_string(true);
}

#[test]
fn items_are_parted_by_single_spaces() {
    let mut list = vec![1u8, 2];
    let text = printed(|out| {
        out.println(&list);
        out.println(&list[1..]);
        out.println(&mut list);
        out.println(Vec::<i32>::new());
        out.println([[1, 2], [3, 4]]);
        out.println((-1, ("a", 'b'), &&0.5, vec![(7, 8)], (9,)));
        out.println_bytes(vec![b'#', b'.']);
    });
    assert_eq!(text, "1 2\n2\n1 2\n\n1 2 3 4\n-1 a b 0.5 7 8 9\n#.\n");
}

#[test]
fn any_iterator_is_printed_on_one_line() {
    let set = std::collections::BTreeSet::from([1, 2, 3]);
    let text = printed(|out| {
        out.println_iter(set.iter().rev());
        out.println_iter(&set);
        out.println_iter(0..0);
        out.println_iter("ab".chars().zip(1..));
    });
    assert_eq!(text, "3 2 1\n1 2 3\n\na 1 b 2\n");
}

#[test]
fn writeln_needs_no_unwrap_and_generic_code_still_works() {
    fn generic(out: &mut impl Write) {
        writeln!(out, "generic").unwrap();
    }
    let text = printed(|out| {
        writeln!(out, "{:.2}", 0.5);
        generic(out);
        writeln!(out);
    });
    assert_eq!(text, "0.50\ngeneric\n\n");
}

/// Takes a few bytes of each write.
struct Slow(Vec<u8>);

impl Write for Slow {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(&bytes[..bytes.len().min(1000)])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn text_keeps_its_order_wherever_the_buffer_fills() {
    let mut random = Random::seeded(2);
    let (mut writer, mut expected) = (Slow(Vec::new()), String::new());
    let mut out = Printer::new(&mut writer);
    for length in (CAPACITY - 40..CAPACITY + 3).chain([3 * CAPACITY]) {
        let (padding, number) = ("x".repeat(length), random.range(i64::MIN..=i64::MAX));
        out.print(&padding);
        out.println(number);
        expected += &format!("{padding}{number}\n");
        if random.pick(&[true, true, false]) {
            out.flush();
            assert_eq!(out.writer.0.len(), expected.len());
        }
    }
    drop(out);
    assert!(writer.0 == expected.as_bytes());
}

#[test]
fn a_panic_flushes() {
    let mut text = Vec::new();
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        let mut out = Printer::new(&mut text);
        out.print("so far");
        panic!("a bug");
    }));
    assert!(outcome.is_err());
    assert_eq!(text, b"so far");
}

/// Runs the calling test again in a process of its own, where it runs `program`.
/// Returns that process's exit status and standard error.
fn ending_of(program: fn()) -> (Option<i32>, String) {
    if std::env::var_os("PRINTER_TEST_CHILD").is_some() {
        program();
        panic!("the program went on");
    }
    let output = Command::new(std::env::current_exe().unwrap())
        .args([
            "--exact",
            "--nocapture",
            std::thread::current().name().unwrap(),
        ])
        .env("PRINTER_TEST_CHILD", "1")
        .output()
        .unwrap();
    (
        output.status.code(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

struct Failing(io::ErrorKind);

impl Write for Failing {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(io::Error::new(self.0, "no room"))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let ending = ending_of(|| Printer::new(Failing(io::ErrorKind::BrokenPipe)).print(1));
    assert_eq!(ending, (Some(0), String::new()));
}

#[test]
fn a_closed_pipe_does_not_hide_a_panic() {
    let (status, _) = ending_of(|| {
        let mut out = Printer::new(Failing(io::ErrorKind::BrokenPipe));
        out.print(1);
        panic!()
    });
    assert_eq!(status, Some(101));
}

#[test]
fn another_write_error_is_reported() {
    let ending = ending_of(|| Printer::new(Failing(io::ErrorKind::Other)).print(1));
    assert_eq!(
        ending,
        (Some(1), "cannot write the output: no room\n".into())
    );
}

#[test]
fn standard_output_has_one_printer_at_a_time() {
    let ending = ending_of(|| {
        drop(Printer::stdout());
        let _first = Printer::stdout();
        drop(Printer::new(io::sink()));
        eprintln!("so far so good");
        Printer::stdout();
    });
    let message =
        "so far so good\na second Printer::stdout(): pass the first one along, or use println!\n";
    assert_eq!(ending, (Some(1), message.into()));
}
