use crate::support::{eventually, expect, Background, Workspace};

const ECHO: &str = "std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap();";

/// With a solution that prints its input: each case is the output, the answer and the verdict.
fn judges(workspace: &Workspace, cases: &[(&str, &str, &str)]) -> String {
    for (n, (output, answer, _)) in cases.iter().enumerate() {
        workspace.sample(&n.to_string(), output, answer);
    }
    let text = workspace.expect("check 1", 1, &[]);
    let verdicts = text
        .lines()
        .filter(|line| line.ends_with(" MB"))
        .map(|line| line.split_whitespace().next().unwrap());
    assert_eq!(
        Vec::from_iter(verdicts),
        Vec::from_iter(cases.iter().map(|case| case.2)),
        "{text}"
    );
    text
}

#[test]
fn output_is_compared_as_the_judge_does_and_in_natural_order() {
    let long = "1\n".repeat(5000);
    let text = judges(
        &Workspace::solving(ECHO),
        &[
            ("1 2 \n3\n", "1 2\n3  ", "AC"),
            ("\u{feff}1\r\n2", "\u{feff}1 \r\n2\r\n\r\n", "AC"),
            ("", "\n", "AC"),
            ("1  2\n", "1 2\n", "PE"),
            ("*  \n", "*\n", "PE"),
            ("1\n2\n", "1 2\n", "PE"),
            ("\n1\n", "1\n", "PE"),
            ("1\t\n", "1\n", "PE"),
            ("1000000000000\n", "1\n", "WA"),
            ("1\n", "1.0\n", "WA"),
            ("1\n", "1\n2\n", "WA"),
            ("", "1\n", "WA"),
            ("\x1b[31m\n", "1\n", "WA"),
            (&long, "1\n", "OLE"),
            (&long, &(long.clone() + "2"), "WA"),
        ],
    );
    let tally = "3 of 15 samples passed. Details are left out for 9 later failures";
    for words in ["+ 1··2↵", "+ *··↵", tally] {
        assert!(text.contains(words), "no {words:?} in {text}");
    }
    assert!(
        text.lines().count() < 40 && !text.contains('\x1b'),
        "{text}"
    );
}

#[test]
fn a_carriage_return_in_the_output_is_not_a_space() {
    let workspace = Workspace::solving("print!(\"1\\r\\n\");");
    workspace.sample("1", "", "1\n");
    workspace.expect("check 1", 1, &["PE", "+ 1\\r↵"]);
}

#[test]
fn tolerance_is_absolute_or_relative() {
    let workspace = Workspace::solving(ECHO);
    workspace.problem(
        "boj1",
        "time-limit-ms = 1000\nmemory-limit-mb = 64\ntolerance = 1e-6",
    );
    let cases = [
        ("x 0.0000009", "x 0", "AC"),
        ("1000000900", "1e9", "AC"),
        ("0.0000011", "0", "WA"),
        ("NaN", "1", "WA"),
        ("Nan", "Nan", "AC"),
        ("1000000900", "1000000000", "WA"),
        ("1.0000001%", "1.0%", "AC"),
        ("5", "inf", "WA"),
        ("y 1", "x 1", "WA"),
        ("1 1", "1", "WA"),
        ("1.0\n2.0", "1 2", "PE"),
    ];
    judges(&workspace, &cases);
}

#[test]
fn an_absolute_tolerance_does_not_grow_with_the_answer() {
    let workspace = Workspace::solving(ECHO);
    let settings = "time-limit-ms = 1000\nmemory-limit-mb = 64\nabsolute-tolerance = 0.1";
    workspace.problem("boj1", settings);
    let cases = [
        ("3.6", "3.3", "WA"),
        ("3.4", "3.3", "AC"),
        ("3.2", "3.3", "AC"),
        ("3.41", "3.3", "WA"),
        ("1000000000.2", "1000000000.1", "AC"),
        ("1000000000.21", "1000000000.1", "WA"),
        ("NaN", "3.3", "WA"),
    ];
    judges(&workspace, &cases);
    workspace.expect("new 1_b", 0, &[]);
    assert!(workspace
        .get("boj1_b/Cargo.toml")
        .contains("absolute-tolerance = 0.1"));
    workspace.expect("new 1 --checker", 2, &["tolerance"]);
    workspace.problem("boj1", &format!("{settings}\ntolerance = 0.1"));
    workspace.expect("check 1", 2, &["not both"]);
}

#[test]
fn an_endless_recursion_has_the_same_explanation_every_time() {
    let workspace =
        Workspace::solving("fn deep(n: u64) -> u64 { std::hint::black_box(deep(n + 1)) } deep(0);");
    (0..12).for_each(|n| workspace.sample(&n.to_string(), "", ""));
    for n in 0..12 {
        let line = format!("check 1 --tests samples/1/{n}.in");
        workspace.expect(&line, 1, &["MLE", "stack overflow", "0 of 1"]);
    }
}

#[test]
fn a_checker_decides_and_its_crash_is_not_a_verdict() {
    let workspace = Workspace::solving("println!(\"b\");");
    let checker = |body: &str| {
        let files = "let files: Vec<_> = std::env::args().skip(1).map(|path| std::fs::read_to_string(path).unwrap()).collect();";
        workspace.put(
            "boj1/checker.rs",
            format!("fn main() {{ {files}\n{body} }}"),
        );
    };
    workspace.sample("1", "a\r\n", "c");
    checker("std::process::exit(i32::from(files != [\"a\\n\", \"b\\n\", \"c\\n\"]))");
    workspace.expect("check 1", 0, &["AC"]);
    checker("if files[1] != files[2] { println!(\"not a path\"); std::process::exit(1) }");
    workspace.expect("check 1", 1, &["WA", "not a path"]);
    checker("panic!()");
    workspace.expect("check 1", 2, &["checker.rs failed", "boj1/checker.rs:2"]);
    checker("loop { std::thread::park() }");
    workspace.expect("check 1", 2, &["checker.rs failed", "waited"]);
    checker("nonsense");
    workspace.expect("check 1", 2, &["cannot build boj1/checker.rs"]);
}

#[test]
fn failing_and_runaway_programs_get_their_verdicts() {
    let workspace = Workspace::solving("");
    workspace.sample("1", &"1 ".repeat(500_000), "1\n");
    let deep = "fn deep(n: u32) -> u32 { let a = std::hint::black_box([n; 64]); if n == 0 { 1 } else { deep(n - 1).min(a[1]) } }";
    for (body, status, words) in [
        ("println!(\"1\");", 0, &["AC"][..]),
        (
            "loop { std::hint::spin_loop() }",
            1,
            &["TLE", "over the time limit"],
        ),
        ("loop { std::thread::park() }", 1, &["TLE", "slept"]),
        ("loop { println!(\"1\") }", 1, &["OLE"]),
        (
            "loop { eprintln!(\"{}\", \"x\".repeat(999)) }",
            1,
            &["RE", "too much to standard error"],
        ),
        (
            "loop { std::hint::black_box(vec![1u8; 1 << 20].leak()); }",
            1,
            &["MLE"],
        ),
        (
            "std::hint::black_box(vec![1u8; 70 << 20]); println!(\"1\");",
            1,
            &["MLE"],
        ),
        ("std::hint::black_box(vec![1u8; 1 << 50]);", 1, &["MLE"]),
        (
            "std::hint::black_box(vec![0u8; 1 << 29]); println!(\"1\");",
            0,
            &["AC"],
        ),
        (
            "println!(\"1\"); eprint!(\"x\");",
            1,
            &["RE", "wrote to standard error"],
        ),
        (
            "println!(\"1\"); std::process::exit(3)",
            1,
            &["RE", "exit status 3"],
        ),
        ("std::process::abort()", 1, &["RE", "signal 6"]),
        (
            &format!("{deep} println!(\"{{}}\", deep(100_000));"),
            0,
            &["AC"],
        ),
        (
            &format!("{deep} println!(\"{{}}\", deep(1_000_000));"),
            1,
            &["MLE"],
        ),
        (
            &format!("{deep} std::thread::spawn(|| deep(100_000)).join().unwrap();"),
            1,
            &["RE", "stack overflow"],
        ),
        (
            &format!("{deep} common::with_large_stack(|| println!(\"{{}}\", deep(100_000)));"),
            0,
            &["AC"],
        ),
    ] {
        workspace.main(body);
        assert!(
            workspace.expect("check 1", status, words).lines().count() < 35,
            "{body}"
        );
    }
}

#[test]
fn peak_memory_is_the_solutions_own() {
    let workspace = Workspace::solving("println!(\"1\");");
    workspace.problem("boj1", "time-limit-ms = 1000\nmemory-limit-mb = 4");
    workspace.sample("1", &"1".repeat(30 << 20), "1\n");
    workspace.expect("check 1", 0, &["AC"]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it looks in /proc")]
fn nothing_is_left_running() {
    let workspace = Workspace::solving("");
    workspace.sample("1", "", "1\n");
    let note = workspace.root.join("pids");
    let parent = format!(
        "let child = std::process::Command::new(\"/bin/sleep\").arg(\"600\").spawn().unwrap();
        std::fs::write({note:?}, format!(\"{{}} {{}}\", child.id(), std::process::id())).unwrap();"
    );
    // A zombie, which waits only to be reaped, has an empty command line.
    let is_gone = |id: &str| {
        std::fs::read(format!("/proc/{id}/cmdline"))
            .unwrap_or_default()
            .is_empty()
    };
    let all_gone = || workspace.get("pids").split(' ').all(is_gone);
    workspace.main(&format!("{parent} println!(\"1\");"));
    workspace.expect("check 1", 0, &[]);
    eventually(all_gone);

    workspace.remove("pids");
    workspace.problem("boj1", "time-limit-ms = 600000\nmemory-limit-mb = 64");
    workspace.main(&format!("{parent} loop {{ std::thread::park() }}"));
    let check = Background::start(&mut workspace.script("check 1"));
    eventually(|| workspace.has("pids") && !workspace.get("pids").is_empty());
    drop(check);
    eventually(all_gone);
    eventually(|| {
        workspace
            .root
            .join("target/judge/scratch")
            .read_dir()
            .unwrap()
            .count()
            == 0
    });
}

#[test]
fn messages_point_to_the_users_own_lines() {
    let workspace = Workspace::solving(
        "let n: i32 = common::Scanner::stdin().read();\ncommon::debug!(n);\nprint!(\"{}\", common::own::f(n));",
    );
    workspace.sample("1", "2000000000", "4000000000");
    workspace.put(
        "common/src/lib.rs",
        workspace.get("common/src/lib.rs") + "pub mod own;\n",
    );
    let own = |body: &str| {
        let head =
            "//! Docs.\n\n#[cfg(test)]\nmod tests {\n}\n/// Docs.\npub fn f(n: i32) -> i32 {";
        workspace.put("common/src/own.rs", format!("{head}\n    {body}\n}}\n"));
    };
    own("n * 2");
    workspace.expect(
        "check 1",
        1,
        &[
            "WA",
            "integer overflow at common/src/own.rs:8:5",
            "[boj1/src/main.rs:3:1] n = 2000000000",
        ],
    );
    own("[n, n].iter().sum()");
    workspace.expect(
        "check 1",
        1,
        &["WA", "integer overflow at common/src/own.rs:8:"],
    );
    own("[0][n as usize]");
    workspace.expect("check 1", 1, &["RE", "panicked at common/src/own.rs:8:5"]);
    own("missing");
    assert!(!workspace
        .expect(
            "check 1",
            1,
            &["CE", "--> common/src/own.rs:8:5", " 8 |     missing"]
        )
        .contains("Main.rs"));
    own("(n");
    workspace.expect("check 1", 1, &["CE", "--> common/src/own.rs:8:5"]);
    own("n");
    workspace.sample("1", "7", "7");
    workspace.expect("check 1", 0, &["AC"]);
}

#[test]
fn what_cannot_be_judged_never_passes() {
    let workspace = Workspace::solving("println!(\"printed\");");
    workspace.expect("check 1", 2, &["no samples", "samples/1/1.in"]);
    workspace.sample("1", "", "printed");
    workspace.put("samples/1/2.in", "");
    workspace.expect(
        "check 1",
        2,
        &["samples/1/2.out is missing", "        printed"],
    );
    workspace.remove("samples/1/2.in");
    workspace.put("samples/1/2.out", "printed");
    workspace.expect("check 1", 2, &["samples/1/2.in"]);
    workspace.put("samples/1/2.in", b"\xff\xfe1\0");
    workspace.expect("check 1", 2, &["samples/1/2.in", "UTF-8"]);
    for (settings, words) in [
        (
            "time-limit = 1\nmemory-limit-mb = 64",
            "unknown field `time-limit`",
        ),
        ("memory-limit-mb = 64", "time-limit-ms"),
        ("time-limit-ms = 0\nmemory-limit-mb = 64", "above 0"),
        (
            "time-limit-ms = 1\nmemory-limit-mb = 64\ntolerance = nan",
            "tolerance",
        ),
        (
            "time-limit-ms = 1\nmemory-limit-mb = 64\ntolerance = 1e6",
            "below 1",
        ),
        (
            "time-limit-ms = 1\nmemory-limit-mb = 64\ninteractive = true",
            "interactive",
        ),
    ] {
        workspace.problem("boj1", settings);
        workspace.expect("check 1", 2, &[words]);
    }
    workspace.expect("check", 2, &["no interactor: boj1", "nothing was judged"]);
}

#[test]
fn problems_are_found_from_anywhere_and_a_broken_one_stops_no_other() {
    let workspace = Workspace::solving(ECHO);
    workspace.sample("1", "1", "1");
    workspace.put("boj2/Cargo.toml", "[oops");
    workspace.expect(
        "check",
        2,
        &["boj2/Cargo.toml", "1 of 1 samples passed", "error: boj2"],
    );
    workspace.expect("check boj1/ 1 ./boj1", 0, &[]);
    expect(
        workspace
            .script("check")
            .current_dir(workspace.root.join("boj1/src")),
        0,
        &["AC"],
    );
    expect(
        workspace
            .script("bundle .")
            .current_dir(workspace.root.join("boj1")),
        0,
        &["fn main"],
    );
    expect(workspace.script("check 1").current_dir("/"), 0, &["AC"]);
    workspace.expect("check 77", 2, &["./scripts/new.sh 77"]);
    workspace.expect("bundle", 2, &["./scripts/bundle.sh PROBLEM"]);
    for script in ["check", "bundle", "new", "run", "stress", "test"] {
        workspace.expect(
            &format!("{script} --help"),
            0,
            &[&format!("Usage: ./scripts/{script}.sh")],
        );
    }
    expect(
        workspace
            .script("check")
            .env("PATH", workspace.root.join("nothing")),
        2,
        &["rustup.rs"],
    );
}

#[test]
fn watch_sees_each_kind_of_save() {
    let workspace = Workspace::solving("print!(\"{}\", common::N);");
    workspace.put("common/src/lib.rs", "pub const N: u8 = 1;");
    workspace.sample("1", "", "1");
    let watch = Background::start(&mut workspace.script("check 1 --watch"));
    watch.says("1 of 1 samples");
    workspace.put("common/src/lib.rs", "pub const N: u8 = ;");
    watch.says("CE");
    workspace.put("saved", "pub const N: u8 = 2;");
    std::fs::rename(
        workspace.root.join("saved"),
        workspace.root.join("common/src/lib.rs"),
    )
    .unwrap();
    watch.says("0 of 1 samples");
    workspace.sample("2", "", "2");
    watch.says("1 of 2 samples");
    workspace.put("boj1/src/data", "3");
    workspace.main("print!(include_str!(\"data\"));");
    watch.says("0 of 2 samples");
    workspace.put("boj1/src/data", "{");
    watch.says("CE");
    workspace.put("boj1/src/data", "2");
    watch.says("1 of 2 samples");
}

#[test]
#[ignore = "needs Xvfb and xclip"]
fn the_clipboard_keeps_only_a_passing_submission() {
    let workspace = Workspace::solving("println!(\"한글\");");
    let server = Background::start(&mut workspace.command("Xvfb -displayfd 1 -nolisten tcp"));
    let display = std::iter::repeat_with(|| server.says(""))
        .find(|line| line.parse::<u32>().is_ok())
        .unwrap();
    let on_display = |mut command: std::process::Command, status, words| {
        expect(
            command
                .env("DISPLAY", format!(":{display}"))
                .env_remove("WAYLAND_DISPLAY"),
            status,
            words,
        )
    };
    let pasted = || on_display(workspace.command("xclip -o -selection clipboard"), 0, &[]);
    workspace.sample("1", "", "한글");
    on_display(workspace.script("check 1 --copy"), 0, &["copied"]);
    let passing = workspace.get("boj1/src/main.rs");
    assert_eq!(pasted(), passing);
    workspace.main("println!(\"틀림\");");
    on_display(
        workspace.script("check 1 --copy"),
        1,
        &["nothing was copied"],
    );
    assert_eq!(pasted(), passing);
    on_display(workspace.script("bundle 1 --copy"), 0, &["copied"]);
    assert_eq!(pasted(), workspace.get("boj1/src/main.rs"));
    let mut without = workspace.script("bundle 1 --copy");
    expect(
        without.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"),
        2,
        &["no clipboard", "boj1/submission/Main.rs"],
    );
}

#[test]
fn blank_lines_at_the_end_of_an_input_are_data_and_are_named_as_a_cause() {
    let workspace = Workspace::solving("print!(\"{}\", std::io::stdin().lines().count());");
    let text = judges(
        &workspace,
        &[
            ("a\n\n\n", "3", "AC"),
            ("a\r\n \r\n", "1", "WA"),
            ("\n", "1", "AC"),
            (" \n", "0", "WA"),
            ("a\n\n\n", "2", "WA"),
        ],
    );
    assert_eq!(text.matches("without the blank line").count(), 1, "{text}");
}

#[test]
fn messages_point_into_the_solutions_own_modules() {
    let workspace = Workspace::solving("");
    workspace.sample("1", "", "");
    workspace.put(
        "boj1/src/helper.rs",
        "// 한글\npub fn f() {\n    _ = \"한\n글\";\n    panic!()\n}\n",
    );
    for attribute in ["", "#[macro_use]"] {
        workspace.put(
            "boj1/src/main.rs",
            format!("{attribute} mod helper;\nfn main() {{ helper::f() }}"),
        );
        workspace.expect("check 1", 1, &["panicked at boj1/src/helper.rs:5:"]);
    }
}
