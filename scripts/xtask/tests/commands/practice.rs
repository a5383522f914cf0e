//! A workspace as it is after months of use.

use crate::support::{expect, Background, Workspace};
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::{symlink, PermissionsExt};
use std::process::Stdio;

const LIMITS: &str = "time-limit-ms = 1000\nmemory-limit-mb = 64";

fn passing() -> Workspace {
    let workspace = Workspace::solving("let N = 1; let unused = 2; print!(\"{N}\");");
    workspace.sample("1", "", "1");
    workspace
}

#[test]
fn what_is_not_ready_is_counted_apart_and_fails_nothing() {
    let workspace = passing();
    workspace.problem("boj2", "unfinished = true");
    workspace.put("boj2/src/main.rs", "fn main( {");
    workspace.problem("boj3", LIMITS);
    workspace.put("boj3/src/main.rs", "fn main() {}");
    workspace.problem("boj4", LIMITS);
    let newer = workspace
        .get("boj4/Cargo.toml")
        .replace("edition", "rust-version = \"1.999\"\nedition");
    workspace.put("boj4/Cargo.toml", newer);
    let groups = [
        "passed: boj1",
        "unfinished: boj2",
        "no samples: boj3",
        "newer Rust: boj4",
    ];
    assert!(workspace
        .expect("check", 0, &groups)
        .ends_with("1 passed, 0 failed, 3 not judged\n"));

    workspace.problem("boj2", &format!("{LIMITS}\nunfinished = true"));
    workspace.expect("check 2", 1, &["CE"]);
    workspace.expect("check 1 3", 2, &["no samples"]);
    workspace.put("boj3/src/main.rs", "fn main() { oops }");
    workspace.expect(
        "check",
        1,
        &["failed: boj3", "1 passed, 1 failed, 2 not judged"],
    );
}

#[test]
fn a_path_means_that_folder() {
    let workspace = passing();
    workspace.problem("v2/boj1", LIMITS);
    workspace.expect("check v2/boj1", 2, &["is not one of the problems"]);
    workspace.expect("check /no/such/dir/1", 2, &["no problem or folder"]);
    workspace.expect("check v2", 2, &["no problem"]);
    for (line, folder) in [("check boj1", "v2"), ("check", "v2/boj1")] {
        let mut check = workspace.script(line);
        expect(
            check.current_dir(workspace.root.join(folder)),
            2,
            &["is not one of the problems"],
        );
    }
    workspace.expect("check v2/../boj1/src/main.rs samples/1", 0, &["2 passed"]);
}

#[test]
fn a_folder_that_stops_cargo_is_named() {
    let workspace = passing();
    workspace.put("boj-notes/todo.md", "");
    workspace.expect("check", 0, &["1 passed, 0 failed, 0 not judged"]);
    let manifest = workspace.get("boj1/Cargo.toml");
    for (file, text, advice) in [
        ("boj1 copy/Cargo.toml", manifest.as_str(), "Move it away"),
        ("boj1-old/Cargo.toml", &manifest, "name = \"boj1-old\""),
        ("boj2/.DS_Store", "", "has no Cargo.toml"),
    ] {
        workspace.put(file, text);
        let folder = file.split('/').next().unwrap();
        let named = format!("\"{folder}\" stops every Cargo command");
        workspace.expect("check", 2, &[&named, advice, "1 passed"]);
        workspace.expect("new 1", 0, &[&named]);
        fs::remove_dir_all(workspace.root.join(folder)).unwrap();
    }
}

#[test]
fn a_second_solution_shares_limits_samples_and_helpers() {
    let workspace = passing();
    workspace.problem(
        "boj1",
        "time-limit-ms = 1234\nmemory-limit-mb = 56\ntolerance = 1e-3",
    );
    workspace.expect("new 1_bit", 0, &["created boj1_bit/"]);
    workspace.put("boj1_bit/src/main.rs", "fn main() { print!(\"1.0001\") }");
    workspace.expect("check 1_bit", 0, &["/ 1234 ms", "/ 56 MB"]);
    expect(
        &mut workspace.command("cargo run -q --locked -p boj1_bit"),
        0,
        &["1.0001"],
    );

    workspace.problem("boj1_bit", LIMITS);
    workspace.expect("check 1_bit", 1, &["WA"]);
    workspace.put("boj1/checker.rs", "fn main() {}");
    workspace.expect("check 1_bit", 0, &["AC"]);
    workspace.put(
        "boj1/Cargo.toml",
        workspace.get("boj1/Cargo.toml").replace("2021", "2024"),
    );
    workspace.expect("new 1_later", 0, &[]);
    assert!(workspace
        .get("boj1_later/Cargo.toml")
        .contains("edition = \"2024\""));
    workspace.expect("new 1000-old", 2, &["1000_dfs"]);
}

/// As the first release's templates wrote it, with a generator that knows nothing of sizes.
#[test]
fn a_problem_in_the_first_format_opens_unchanged() {
    let workspace = Workspace::solving(
        "use std::io::Write;
        let mut out = std::io::BufWriter::new(std::io::stdout().lock());
        writeln!(out, \"{}\", common::Scanner::stdin().read::<f64>() / 3.0).unwrap();",
    );
    workspace.put("boj1/Cargo.toml", include_str!("../fixtures/format-1.toml"));
    workspace.put("boj1/stress/naive.rs", workspace.get("boj1/src/main.rs"));
    let generator = "fn main() { println!(\"{}\", common::Random::from_args().range(1..=10)) }";
    workspace.put("boj1/stress/generate.rs", generator);
    workspace.sample("stress-1", "1", "0.3333333333");
    workspace.expect(
        "check",
        0,
        &["boj1 셋", "/ 2000 ms", "/ 128 MB", "1 passed"],
    );
    workspace.expect("stress 1 --seed 1 --seconds 0.2", 0, &["no counterexample"]);
    expect(
        &mut workspace.command("cargo check -q --all-targets -p boj1"),
        0,
        &[],
    );
}

/// As the second release's `new.sh` wrote them, with its skeletons of a checker and an interactor.
#[test]
fn problems_in_the_second_format_open_unchanged() {
    let workspace = Workspace::with(&[]);
    let stored = "scripts/xtask/tests/fixtures/format-2";
    expect(
        &mut workspace.command(&format!("cp -R {stored}/. .")),
        0,
        &[],
    );
    let summary = [
        "passed: boj1 boj1_std boj2 boj3\n",
        "unfinished: boj4\n",
        "no interactor: boj5\n",
    ];
    workspace.expect("check", 0, &summary);
    let first = [
        "boj1 셋",
        "/ 2000 ms",
        "/ 128 MB",
        "AC  4 ",
        "AC  out-of-range ",
        "AC  secret/01 ",
        "AC  task.2a ",
        "5 of 5",
        "not part of any sample: 1.in.bak 1.out.bak input.txt\n",
    ];
    workspace.expect("check 1", 0, &first);
    workspace.expect("check 1_std", 0, &["/ 2000 ms", "AC  own ", "6 of 6"]);
    for folder in [
        "boj1", "boj1_std", "boj2", "boj3", "boj4", "boj5", "samples",
    ] {
        expect(
            &mut workspace.command(&format!("diff -r {stored}/{folder} {folder}")),
            0,
            &[],
        );
    }
    expect(
        &mut workspace.command("cargo check -q --all-targets"),
        0,
        &[],
    );

    workspace.put("samples/2/1.out", "1 3");
    workspace.expect("check 2", 1, &["WA", "not the answer's tokens"]);
    workspace.put("samples/3/1.in", "100 41");
    workspace.expect("check 3", 1, &["WA", "the secret is 41"]);
    workspace.put("samples/3/1.in", "100");
    workspace.expect("check 3", 2, &["interactor.rs failed"]);
}

/// Before second solutions shared their samples, each folder had its own, whatever its name.
#[test]
fn a_problem_keeps_the_samples_under_its_whole_name() {
    let workspace = Workspace::with(&[]);
    for name in ["7_old", "7-old", "x"] {
        workspace.problem(&format!("boj{name}"), LIMITS);
        workspace.put(&format!("boj{name}/src/main.rs"), "fn main() {}");
        workspace.put(&format!("samples/{name}/1.in"), "");
        workspace.put(&format!("samples/{name}/1.out"), "");
    }
    workspace.expect("check", 0, &["3 passed"]);
}

#[test]
fn a_suggested_command_works_from_where_the_user_stands() {
    let workspace = passing();
    for (folder, number) in [(workspace.root.join("boj1/src"), 7), ("/".into(), 8)] {
        let text = expect(
            workspace
                .script(&format!("check {number}"))
                .current_dir(&folder),
            2,
            &[],
        );
        let suggested = format!("sh {}", text.split("To start one: ").nth(1).unwrap());
        expect(
            workspace
                .command("sh -c")
                .arg(suggested)
                .current_dir(&folder),
            0,
            &["created"],
        );
    }
}

#[test]
fn a_script_works_through_links() {
    let workspace = passing();
    workspace.put("bin/deep/keep", "");
    symlink("../scripts/check.sh", workspace.root.join("bin/first")).unwrap();
    symlink("../first", workspace.root.join("bin/deep/second")).unwrap();
    symlink("../../scripts", workspace.root.join("bin/deep/folder")).unwrap();
    for path in ["bin/deep/second", "bin/deep/folder/check.sh"] {
        expect(&mut workspace.command(&format!("sh {path} 1")), 0, &["AC"]);
    }
}

#[test]
fn git_bash_is_sent_to_wsl() {
    let workspace = passing();
    workspace.put("bin/uname", "#!/bin/sh\necho MINGW64_NT-10.0\n");
    fs::set_permissions(
        workspace.root.join("bin/uname"),
        PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    let mut check = workspace.script("check 1");
    expect(
        check.env("PATH", workspace.root.join("bin")),
        2,
        &["WSL", "cargo run -p"],
    );
}

#[test]
fn run_keeps_its_streams_apart_and_reports_failures() {
    let workspace = Workspace::solving("let n: u8 = common::Scanner::stdin().read();\ncommon::debug!(n);\nprintln!(\"{}\", n * 2);");
    workspace.put("input", "200");
    let run = |line: &str| {
        let mut command = workspace.script(line);
        command.stdin(File::open(workspace.root.join("input")).unwrap());
        command
    };
    let output = run("run 1").output().unwrap();
    assert_eq!(
        (output.status.code(), &output.stdout[..]),
        (Some(0), &b"144\n"[..])
    );
    assert!(String::from_utf8(output.stderr)
        .unwrap()
        .ends_with("/ 64 MB\n"));
    let words = [
        "[boj1/src/main.rs:3:1] n = 200",
        "panicked at boj1/src/main.rs:4",
        "RE",
    ];
    expect(&mut run("run 1 --debug"), 1, &words);
    workspace.main("print!(\"{}\", [200u8; 2].iter().sum::<u8>());");
    let text = expect(
        &mut run("run 1 --debug"),
        1,
        &["call is at boj1/src/main.rs:2:"],
    );
    assert!(text.lines().count() < 10, "{text}");
    workspace.main("std::hint::black_box(vec![1u8; 80 << 20]);");
    expect(&mut run("run 1"), 1, &["MLE"]);
}

#[test]
fn run_answers_each_line_as_it_is_typed() {
    let workspace = Workspace::solving(
        "for line in std::io::stdin().lines() { println!(\"got {}\", line.unwrap()) }",
    );
    let mut run = Background::start(workspace.script("run 1").stdin(Stdio::piped()));
    let mut keyboard = run.take_stdin();
    for word in ["one", "two"] {
        writeln!(keyboard, "{word}").unwrap();
        run.says(&format!("got {word}"));
    }
    drop(keyboard);
    run.says("/ 64 MB");
}
