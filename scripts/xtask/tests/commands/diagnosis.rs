use crate::support::Workspace;

#[test]
fn debug_output_outlives_a_wrap_that_is_meant() {
    let workspace = Workspace::solving(
        "let x = std::hint::black_box(3usize) + !0;\ncommon::debug!(x);\nprint!(\"{x}\");",
    );
    workspace.sample("1", "", "9");
    let lead = "possible cause: integer overflow at boj1/src/main.rs:2:9";
    workspace.expect("check 1", 1, &["WA", "[boj1/src/main.rs:3:1] x = 2", lead]);
}

#[test]
fn debug_output_is_shown_whatever_the_verdict() {
    let workspace = Workspace::solving("");
    workspace.problem("boj1", "time-limit-ms = 100\nmemory-limit-mb = 64");
    workspace.sample("1", "", "9");
    for (ending, verdict) in [
        ("loop { std::hint::spin_loop() }", "TLE"),
        ("std::process::exit(3)", "RE"),
    ] {
        workspace.main(&format!("common::debug!(1 + 1); {ending}"));
        workspace.expect("check 1", 1, &[verdict, "1 + 1 = 2"]);
    }
}

#[test]
fn an_overflow_inside_std_is_placed_on_the_users_line() {
    let workspace = Workspace::solving(
        "let v: Vec<i32> = common::Scanner::stdin().read_vec(3);
        let a: i32 = v[..2].iter().sum();
        let b: i32 = v[1..].iter().sum();
        let c = v[0].pow(v[1] as u32);
        print!(\"{a} {b} {c}\");",
    );
    for (input, line) in [("2147483647 1 0", 3), ("1 1 2147483647", 4), ("99 99 0", 5)] {
        workspace.sample("1", input, "none");
        let place = format!("integer overflow at boj1/src/main.rs:{line}:");
        let text = workspace.expect("check 1", 1, &[&place]);
        assert!(!text.contains("the debug build"), "{text}");
    }
}

#[test]
fn a_failure_in_a_library_names_the_solutions_call() {
    let workspace = Workspace::solving(
        "let n: u8 = common::Scanner::stdin().read();\nlet a = common::own::f(0);\nlet b = common::own::f(n);\nprint!(\"{a} {b}\");",
    );
    workspace.put(
        "common/src/lib.rs",
        workspace.get("common/src/lib.rs") + "pub mod own;\n",
    );
    workspace.put(
        "common/src/own.rs",
        "pub fn f(n: u8) -> u8 {\n    [1, 255][n as usize] + n\n}\n",
    );
    workspace.sample("1", "2", "none");
    workspace.expect(
        "check 1",
        1,
        &[
            "panicked at common/src/own.rs:2:",
            "call is at boj1/src/main.rs:4:",
        ],
    );
    workspace.sample("1", "1", "none");
    workspace.expect(
        "check 1",
        1,
        &[
            "overflow at common/src/own.rs:2:",
            "called from boj1/src/main.rs:4:",
        ],
    );
}

#[test]
fn a_panic_of_the_judges_build_is_not_called_a_silent_wrap() {
    let workspace = Workspace::solving("");
    workspace.sample("1", "", "1");
    // What `strict_add` does, on any compiler.
    for sum in [
        "n.checked_sub(1).expect(\"attempt to subtract with overflow\")",
        "n / -1",
    ] {
        workspace.main(&format!(
            "let n = std::hint::black_box(i32::MIN); print!(\"{{}}\", {sum});"
        ));
        let text = workspace.expect("check 1", 1, &["RE", "with overflow"]);
        assert!(!text.contains("wrap"), "{text}");
    }
}

#[test]
fn one_more_compile_explains_an_overflow_inside_std() {
    let workspace = Workspace::solving("print!(\"{}\", [200u8; 2].iter().sum::<u8>());");
    workspace.sample("1", "", "400");
    workspace.expect("check 1", 1, &["overflow at boj1/src/main.rs:2:"]);
    let builds = workspace.root.join("target/judge/boj1").read_dir().unwrap();
    assert_eq!(builds.count(), 2);
}

#[test]
fn the_folder_that_a_solution_runs_in_is_always_empty() {
    let workspace = Workspace::solving(
        "print!(\"{}\", std::fs::read_dir(\".\").unwrap().count()); std::fs::write(\"left\", \"\").unwrap();",
    );
    workspace.sample("1", "1", "0");
    workspace.sample("2", "2", "0");
    workspace.expect("check 1", 0, &["2 of 2"]);
    workspace.main("print!(\"{}\", std::fs::read_to_string(\"input\").unwrap());");
    workspace.expect("check 1", 1, &["RE", "No such file"]);
    workspace.main("print!(\"{}\", std::fs::read_to_string(\"../input.txt\").unwrap());");
    workspace.expect("check 1", 1, &["RE", "No such file"]);
}
