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
fn a_rejection_counts_only_if_the_sample_is_sound_and_names_its_file() {
    for open in [NAMED, UNNAMED] {
        let workspace = splitting(open);
        workspace.sample("1", "5", "2 3");
        workspace.expect("check 1", 0, &["AC"]);
        workspace.main("println!(\"1\\nx\");");
        workspace.expect("check 1", 1, &["WA", "output.txt line 2: expected i64"]);
        workspace.sample("1", "\n\nfive", "2 3");
        workspace.expect("check 1", 2, &["checker.rs failed", "input.txt line 3"]);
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
        "stress 1 --seconds 0.3",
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

#[test]
fn a_checker_that_needs_an_answer_passes_nothing_without_one() {
    let workspace = Workspace::solving("");
    let checker = "fn main() {
        let read = |n| std::fs::read(std::env::args().nth(n).unwrap()).unwrap();
        std::process::exit(i32::from(read(2) != read(3)))
    }";
    workspace.put("boj1/checker.rs", checker);
    workspace.put("samples/1/1.in", "1");
    workspace.expect("check 1", 2, &["samples/1/1.out is missing"]);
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
