use crate::support::Workspace;

/// Any two numbers that add up to the input. `open` makes a scanner of `path`.
fn splitting(open: &str) -> Workspace {
    let workspace =
        Workspace::solving("let n: i64 = common::Scanner::stdin().read(); println!(\"{n} 0\");");
    let checker = format!(
        "fn main() {{
            let open = |n: usize| {{ let path = std::env::args().nth(n).unwrap(); {open} }};
            let (sum, mut output): (i64, _) = (open(1).read(), open(2));
            if output.read::<i64>() + output.read::<i64>() != sum {{ output.fail(\"a wrong sum\") }}
        }}"
    );
    workspace.put("boj1/checker.rs", checker);
    workspace
}

const NAMED: &str = "common::Scanner::open(path)";
const UNNAMED: &str = "common::Scanner::new(std::fs::File::open(path).unwrap())";

#[test]
fn a_rejection_counts_only_if_the_sample_is_sound() {
    for (open, output, input) in [
        (NAMED, "output.txt", "input.txt"),
        (UNNAMED, "input", "input"),
    ] {
        let workspace = splitting(open);
        workspace.sample("1", "5", "2 3");
        workspace.expect("check 1", 0, &["AC"]);
        workspace.main("println!(\"1\\nx\");");
        workspace.expect(
            "check 1",
            1,
            &["WA", &format!("{output} line 2: expected i64")],
        );
        workspace.sample("1", "\n\nfive", "2 3");
        workspace.expect(
            "check 1",
            2,
            &["checker.rs failed", &format!("{input} line 3")],
        );
        workspace.sample("1", "5", "2 4");
        workspace.expect("check 1", 2, &["rejects the answer itself"]);
    }
}

#[test]
fn a_checker_may_reject_through_any_of_its_scanners() {
    let workspace = Workspace::solving("print!(\"2\");");
    workspace.sample("1", "1", "1");
    for scanner in 0..3 {
        let checker = format!(
            "fn main() {{
                let mut files: Vec<_> = std::env::args().skip(1).map(|path| {UNNAMED}).collect();
                if files[1].read::<u8>() != files[2].read() {{ files[{scanner}].fail(\"differs\") }}
            }}"
        );
        workspace.put("boj1/checker.rs", checker);
        workspace.expect("check 1", 1, &["WA", "differs"]);
    }
    workspace.expect("new 1 --interactor", 2, &["would replace boj1/checker.rs"]);
    assert!(!workspace.has("boj1/interactor.rs"));
}

#[test]
fn a_checker_needs_no_naive_solution() {
    let workspace = splitting(NAMED);
    let generator = "fn main() { println!(\"{}\", common::Random::from_args().range(1..=1000)) }";
    workspace.put("boj1/stress/generate.rs", generator);
    workspace.expect(
        "stress 1 --seed 1 --seconds 0.3",
        0,
        &["checker.rs judged each output"],
    );
    let right = workspace.get("boj1/src/main.rs");
    workspace.main("let n: i64 = common::Scanner::stdin().read(); println!(\"{} 0\", n.min(30));");
    workspace.expect(
        "stress 1 --seed 1 --seconds 100",
        1,
        &["saved samples/1/stress-1.in\n"],
    );
    workspace.expect("check 1", 1, &["WA  stress-1", "        31\n"]);
    workspace.put("boj1/src/main.rs", right);
    workspace.expect("check 1", 0, &["AC"]);
}

/// Checkers that go by the answer, each reading it in another way.
const NEEDING_AN_ANSWER: [&str; 4] = [
    "(open(2).token() == \"YES\") == (open(3).token() == \"YES\")",
    "open(3).try_read::<String>().map_or(true, |word| word == open(2).token())",
    "!std::fs::read_to_string(path(3)).unwrap_or_default().contains('Y') || open(2).token() == \"YES\"",
    "{ open(3); std::fs::read(path(3)).unwrap() == std::fs::read(path(2)).unwrap() }",
];

pub fn checker_that_accepts_if(condition: &str) -> String {
    format!(
        "fn main() {{
            let path = |n| std::env::args().nth(n).unwrap();
            let open = |n| common::Scanner::open(path(n));
            let is_right: bool = {condition};
            std::process::exit(i32::from(!is_right))
        }}"
    )
}

#[test]
fn a_checker_that_reads_a_missing_answer_judges_nothing() {
    let workspace = Workspace::solving("println!(\"NO\");");
    for condition in NEEDING_AN_ANSWER {
        workspace.put("boj1/checker.rs", checker_that_accepts_if(condition));
        workspace.sample("1", "1", "YES");
        workspace.put("samples/1/2.in", "2");
        let words = ["WA  1", "?   2", "samples/1/2.out is missing"];
        workspace.expect("check 1", 2, &words);
    }
}

#[test]
fn a_checker_that_only_opens_a_missing_answer_judges() {
    let workspace = Workspace::solving("println!(\"7\");");
    let condition = "{ let _answer = open(3); open(1).read::<u8>() == open(2).read() }";
    workspace.put("boj1/checker.rs", checker_that_accepts_if(condition));
    for (input, status, words) in [
        ("7", 0, "AC"),
        ("8", 1, "WA"),
        ("x", 2, "input.txt line 1: expected u8"),
    ] {
        workspace.put("samples/1/1.in", input);
        workspace.expect("check 1", status, &[words]);
    }
}

#[test]
fn a_float_that_is_not_finite_is_a_wrong_answer() {
    let workspace = Workspace::solving("print!(\"{}\", common::Scanner::stdin().token());");
    let condition = "!((open(2).read::<f64>() - open(3).read::<f64>()).abs() > 1e-6)";
    workspace.put("boj1/checker.rs", checker_that_accepts_if(condition));
    for (printed, status, verdict) in [
        ("0.5", 0, "AC"),
        ("NaN", 1, "WA"),
        ("-nan", 1, "WA"),
        ("inf", 1, "WA"),
    ] {
        workspace.sample("1", printed, "0.5");
        workspace.expect("check 1", status, &[verdict]);
    }
}

#[test]
fn the_command_that_another_order_suggests_adds_a_checker() {
    let workspace = Workspace::solving("println!(\"2 1\");");
    workspace.sample("1", "", "1 2");
    workspace.expect("check 1", 1, &["./scripts/new.sh 1 --checker"]);
    workspace.expect("new 1 --checker", 0, &["created boj1/checker.rs"]);
    workspace.put("boj1/checker.rs", "mine");
    workspace.expect("new 1 --checker", 0, &["checker.rs exists"]);
    assert_eq!(workspace.get("boj1/checker.rs"), "mine");
    assert_eq!(
        workspace
            .get("boj1/Cargo.toml")
            .matches("path = \"checker.rs\"")
            .count(),
        1
    );
}
