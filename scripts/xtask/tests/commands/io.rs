//! The scanner and the printer, as the judge builds them.

use crate::support::{expect, Workspace};
use std::fs::File;
use std::os::fd::OwnedFd;
use std::os::unix::net::{UnixDatagram, UnixStream};

/// The scanner uses AVX2 only while it has plenty of input, so it changes paths on the way.
#[test]
fn inputs_of_every_length_are_echoed_whichever_way_their_tokens_are_taken() {
    let workspace = Workspace::solving(
        "let (mut input, mut out) = (common::Scanner::stdin(), common::Printer::stdout());
        while let Some(number) = input.try_read::<i64>() { out.println(number) }",
    );
    for count in [1, 400, 600, 8_200, 8_600, 16_400] {
        let numbers = (0..count).map(|n: i64| format!("{}\n", -100_000 - n));
        let text: String = numbers.collect();
        workspace.sample(&count.to_string(), &text, &text);
    }
    workspace.expect("check 1", 0, &["6 of 6"]);
}

/// The problem `boj1` as `new.sh` starts it from the real template, with `body` in place of the
/// template's reading and printing.
fn from_template(body: &str) -> Workspace {
    let workspace = Workspace::with(&["scripts/templates"]);
    workspace.expect("new 1", 0, &[]);
    let template = workspace.get("boj1/src/main.rs");
    let (opening, _) = template.split_once("let n: usize").unwrap();
    workspace.put("boj1/src/main.rs", format!("{opening}{body}\n}}\n"));
    workspace
}

/// The problem `boj1`, whose `main` has the buffered macros, `input`, `out` and this body.
fn buffered(body: &str) -> Workspace {
    Workspace::solving(&format!(
        "use common::buffered::{{print, println}};
        let (mut input, mut out) = (common::Scanner::stdin(), common::Printer::stdout());
        {body}"
    ))
}

fn lines_up_to(count: usize) -> String {
    (0..count).map(|n| format!("{n}\n")).collect()
}

/// Runs the solution under Cargo, and returns its exit status and its standard output.
fn cargo_run(workspace: &Workspace, input: &str) -> (Option<i32>, String) {
    workspace.put("input", input);
    let output = workspace
        .command("cargo run --quiet -p boj1")
        .stdin(File::open(workspace.root.join("input")).unwrap())
        .output()
        .unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    (output.status.code(), printed)
}

#[test]
#[ignore = "the templates are the user's to edit"]
fn the_template_builds_without_a_warning() {
    let workspace = Workspace::with(&["scripts/templates"]);
    workspace.expect("new 1", 0, &[]);
    let mut build = workspace.command("cargo check --quiet -p boj1");
    assert_eq!(expect(&mut build, 0, &[]), "");
}

#[test]
#[ignore = "the templates are the user's to edit"]
fn exit_loses_no_output() {
    let workspace = from_template(
        "for n in 0..input.read::<u32>() { out.println(n) }
        out.println(-1);
        std::process::exit(0);",
    );
    workspace.sample("short", "0\n", "-1\n");
    workspace.sample("long", "50000\n", &(lines_up_to(50_000) + "-1\n"));
    workspace.expect("check 1", 0, &["2 of 2"]);
}

#[test]
#[ignore = "the templates are the user's to edit"]
fn println_and_the_printer_keep_their_order() {
    let workspace = from_template(
        r#"while let Some(n) = input.try_read::<u8>() {
            if n == 0 { println!("NO") } else { out.println("YES") }
        }"#,
    );
    workspace.sample("1", "1 0 1 1 0\n", "YES\nNO\nYES\nYES\nNO\n");
    workspace.expect("check 1", 0, &["1 of 1"]);
}

#[test]
#[ignore = "the templates are the user's to edit"]
fn a_printer_in_a_static_prints() {
    let workspace = from_template(
        "static OUT: std::sync::Mutex<Option<Printer>> = std::sync::Mutex::new(None);
        OUT.lock().unwrap().insert(out).println(input.token());",
    );
    workspace.sample("1", "kept\n", "kept\n");
    workspace.expect("check 1", 0, &["1 of 1"]);
}

#[test]
#[ignore = "the templates are the user's to edit"]
fn an_interactive_solution_needs_no_flush() {
    let workspace = from_template(
        r#"let (mut low, mut high) = (1, input.read::<u64>());
        for turn in 0.. {
            let guess = (low + high) / 2;
            if turn % 2 == 0 { out.println(("?", guess)) } else { println!("? {guess}") }
            match input.read() {
                '<' => high = guess - 1,
                '>' => low = guess + 1,
                _ => return println!("! {guess}"),
            }
        }"#,
    );
    workspace.expect("new 1 --interactor", 0, &[]);
    workspace.put("samples/1/1.in", "1000000 777\n");
    workspace.expect("check 1", 0, &["1 of 1"]);
}

#[test]
fn output_arrives_however_the_program_ends_under_cargo() {
    let workspace = buffered(
        r#"let ending: String = input.read();
        for n in 0..30_000 { if n % 3 == 0 { println!("{n}") } else { out.println(n) } }
        print!("no line");
        out.print(" end");
        std::mem::forget(out);
        match &ending[..] {
            "exit" => std::process::exit(3),
            "panic" => panic!(),
            "scanner" => input.fail("bad input"),
            "thread" => common::with_large_stack(|| std::process::exit(4)),
            _ => {}
        }"#,
    );
    let expected = lines_up_to(30_000) + "no line end";
    for (ending, status) in [
        ("return", 0),
        ("exit", 3),
        ("panic", 101),
        ("scanner", 1),
        ("thread", 4),
    ] {
        let (found, printed) = cargo_run(&workspace, ending);
        assert_eq!(found, Some(status), "{ending}");
        assert!(printed == expected, "{ending}");
    }
}

#[test]
fn any_mix_of_calls_and_lengths_keeps_its_order() {
    let workspace = buffered(
        r#"while let Some((way, word)) = input.try_read::<(u8, String)>() {
            match way {
                0 => print!("{word}"),
                1 => out.print(&word),
                2 => write!(out, "{word}"),
                3 => { out.print(&word); out.flush() }
                _ => { drop(out); print!("{word}"); out = common::Printer::stdout() }
            }
        }
        std::process::exit(0)"#,
    );
    let (mut input, mut answer, mut state) = (String::new(), String::new(), 1_usize);
    for letter in ('a'..='z').cycle().take(400) {
        state = state * 48_271 % 0x7fff_ffff;
        let length = [1, 2, 9, 3_000, 30_000, 65_535, 65_536, 65_537][state % 8];
        let word = letter.to_string().repeat(length);
        input += &format!("{} {word}\n", state / 8 % 5);
        answer += &word;
    }
    workspace.sample("1", &input, &answer);
    workspace.expect("check 1", 0, &["1 of 1"]);
}

#[test]
fn an_argument_may_print() {
    let workspace = buffered(
        r#"struct Noisy(std::cell::RefCell<common::Printer>);
        impl std::fmt::Display for Noisy {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                print!("c");
                self.0.borrow_mut().print("d");
                write!(f, "e")?;
                std::process::exit(0)
            }
        }
        let last = || common::with_large_stack(|| { print!("a"); "never" });
        println!("b{}{}", Noisy(out.into()), last());"#,
    );
    workspace.sample("1", "", "abcde");
    workspace.expect("check 1", 0, &["1 of 1"]);
}

#[test]
fn threads_lose_nothing_and_the_macros_print_whole_lines() {
    let workspace = buffered(
        r#"std::thread::scope(|scope| {
            scope.spawn(|| (0..100_000).for_each(|_| out.print("XYZ")));
            for name in ['b', 'c'] {
                scope.spawn(move || (0..100_000).for_each(|n| println!("{name} {n}")));
            }
        });"#,
    );
    let (status, printed) = cargo_run(&workspace, "");
    assert_eq!(status, Some(0));
    let (lent, lines): (String, String) = printed.chars().partition(char::is_ascii_uppercase);
    assert!(lent == "XYZ".repeat(100_000));
    for name in ["b ", "c "] {
        let numbers = lines.lines().filter_map(|line| line.strip_prefix(name));
        assert!(numbers.eq(lines_up_to(100_000).lines()), "{name}");
    }
}

#[test]
fn a_write_that_fails_at_exit_is_reported() {
    let workspace = buffered("out.println(1); std::process::exit(0)");
    let unconnected = UnixDatagram::unbound().unwrap();
    let mut run = workspace.command("cargo run --quiet -p boj1");
    run.stdout(OwnedFd::from(unconnected));
    expect(&mut run, 1, &["cannot write the output"]);
}

#[test]
fn a_closed_pipe_at_exit_keeps_the_exit_status() {
    let workspace = buffered("out.println(1); std::process::exit(3)");
    let (closed, _) = UnixStream::pair().unwrap();
    let mut run = workspace.command("cargo run --quiet -p boj1");
    expect(run.stdout(OwnedFd::from(closed)), 3, &[]);
}

#[test]
fn where_exit_handlers_do_not_run_nothing_is_held_back() {
    let workspace = buffered(
        r#"extern "C" { fn _exit(status: i32) -> !; }
        out.print(1);
        print!("2");
        if input.token() == "printer" { out.print(3) } else { print!("3") }
        unsafe { _exit(0) }"#,
    );
    let source = workspace.get("common/src/output.rs");
    workspace.put(
        "common/src/output.rs",
        source.replace("(unix)", "(windows)"),
    );
    workspace.sample("1", "printer", "123");
    workspace.sample("2", "macro", "123");
    workspace.expect("check 1", 0, &["2 of 2"]);
}

#[test]
fn a_glob_leaves_println_to_std_and_a_reader_gets_no_printer() {
    let workspace = Workspace::solving("");
    workspace.put(
        "boj1/src/main.rs",
        r#"use common::*; fn main() { println!("{}", Scanner::stdin().read::<u8>()) }"#,
    );
    assert_eq!(cargo_run(&workspace, "7"), (Some(0), "7\n".into()));
    let submission = workspace.expect("bundle 1", 0, &["struct Scanner"]);
    assert!(!submission.contains("Printer") && !submission.contains("standard_output"));
}

#[test]
fn only_the_scanners_own_checks_blame_the_tests_input() {
    let workspace = Workspace::solving(
        r#"let mut file = common::Scanner::open("data");
        match common::Scanner::stdin().token() {
            "junk" => _ = file.read::<(u8, u8)>(),
            "range" => _ = file.read_in(1..=5),
            "row" => _ = file.row(1, |_| false),
            _ => file.fail("the checker's own reason"),
        }"#,
    );
    workspace.put("data", "7 x\n");
    for (call, test_input, status) in [
        ("junk", "data", 65),
        ("range", "data", 65),
        ("row", "data", 65),
        ("fail", "data", 1),
        ("junk", "other", 1),
    ] {
        workspace.put("input", call);
        let mut run = workspace.command("cargo run --quiet -p boj1");
        run.stdin(File::open(workspace.root.join("input")).unwrap());
        expect(
            run.env("BOJ_TEST_INPUT", test_input),
            status,
            &["data line 1"],
        );
    }
}

#[test]
fn the_code_for_other_processors_reads_numbers_and_lines() {
    let workspace = buffered(
        "for _ in 0..input.read() { out.println(input.read::<i64>()) }
        while let Some(line) = input.try_line() { out.println(line) }",
    );
    for file in ["simd", "scanner/mod", "scanner/batch"] {
        let file = format!("common/src/{file}.rs");
        workspace.put(&file, workspace.get(&file).replace("\"x86_64\"", "\"arm\""));
    }
    let text =
        lines_up_to(20_000) + &format!("a line of {}\n", "words ".repeat(30).trim_end()).repeat(3);
    workspace.sample("1", &format!("20000\n{text}"), &text);
    workspace.expect("check 1", 0, &["1 of 1"]);
}

#[test]
fn a_printer_with_its_own_writer_may_stand_beside_stds_println() {
    let workspace = Workspace::solving(
        r#"let mut text = Vec::new();
        common::Printer::new(&mut text).print((1, 2));
        println!("{}", String::from_utf8(text).unwrap());"#,
    );
    workspace.sample("1", "", "1 2\n");
    workspace.expect("check 1", 0, &["1 of 1"]);
}

#[test]
fn a_thread_that_holds_stds_lock_blocks_nobody() {
    let workspace = buffered(
        r#"let _lock = std::io::stdout().lock();
        common::with_large_stack(|| {
            println!("first");
            out.println(input.token());
            std::process::exit(0)
        })"#,
    );
    workspace.sample("1", "second\n", "first\nsecond\n");
    workspace.expect("check 1", 0, &["1 of 1"]);
}

#[test]
#[ignore = "needs Rust 1.85"]
fn the_buffer_builds_in_edition_2024() {
    let workspace =
        buffered(r#"out.print(input.read::<f64>()); println!("!"); std::process::exit(0)"#);
    let manifest = workspace.get("boj1/Cargo.toml");
    workspace.put("boj1/Cargo.toml", manifest.replace("2021", "2024"));
    workspace.sample("1", "0.5\n", "0.5!\n");
    workspace.expect("check 1", 0, &["1 of 1"]);
}
