//! What `stress.sh` finds at a problem's true bounds.

use crate::checker::checker_that_accepts_if;
use crate::support::{expect, Workspace};

const GENERATOR: &str = "fn main() {
    let (mut random, mut out) = (common::Random::from_args(), common::Printer::stdout());
    let n = random.size(1..=200_000);
    out.println(n);
    out.println((0..n).map(|_| random.range(0..=20_000)).collect::<Vec<i32>>());
    random.tree(n).into_iter().for_each(|edge| out.println(edge));
}";

/// A program that has read a tree with a value on each vertex, and prints `result`.
fn program(result: &str) -> String {
    format!(
        "use std::hint::black_box;
        fn main() {{
            let mut input = common::Scanner::stdin();
            let n: usize = input.read();
            let values: Vec<i32> = input.read_vec(n);
            let edges: Vec<(usize, usize)> = input.read_vec(n - 1);
            let sum = || values.iter().map(|&value| i64::from(value)).sum::<i64>();
            println!(\"{{}}\", {{ {result} }});
        }}"
    )
}

fn summing(result: &str) -> Workspace {
    let workspace = Workspace::solving("");
    workspace.problem("boj1", "time-limit-ms = 300\nmemory-limit-mb = 64");
    workspace.put("boj1/stress/generate.rs", GENERATOR);
    workspace.put("boj1/src/main.rs", program(result));
    workspace
}

/// The failure stays out of the samples, and the command that is printed repeats it.
fn is_caught(result: &str, words: &str, words_on_repeat: &str) {
    let workspace = summing(result);
    workspace.put("boj1/stress/naive.rs", program("sum()"));
    let text = workspace.expect(
        "stress 1 --seed 1 --seconds 0.5",
        1,
        &["a largest input fails", words],
    );
    assert!(!workspace.has("samples/1"));
    let repeat = format!("sh {}", text.lines().last().unwrap());
    expect(
        workspace.command("sh -c").arg(repeat),
        1,
        &[words_on_repeat],
    );
}

#[test]
fn a_quadratic_loop() {
    is_caught("for i in 0..n * n { black_box(i); } sum()", "TLE", "TLE");
}

#[test]
fn a_climb_that_is_quadratic_only_on_a_path() {
    let climb = "let mut parent = vec![0; n + 1];
        edges.iter().for_each(|&(u, v)| parent[u.max(v)] = u.min(v));
        for mut at in 1..=n { while at > 0 { at = black_box(parent[at]) } } sum()";
    is_caught(climb, "TLE", "TLE");
}

#[test]
fn a_table_over_the_memory_limit() {
    is_caught("black_box(vec![[1u32; 100]; n]); sum()", "MLE", "MLE");
}

#[test]
fn an_array_one_too_short() {
    is_caught(
        "black_box(vec![0; 200_000][n]); sum()",
        "RE ",
        "out of bounds",
    );
}

#[test]
fn a_sum_that_overflows_only_at_full_size() {
    is_caught(
        "values.iter().sum::<i32>()",
        "integer overflow at boj1/src/main.rs:8:",
        "with overflow",
    );
}

#[test]
fn a_right_solution_passes_beside_a_naive_one_that_cannot_keep_up() {
    let workspace = summing("black_box(black_box(n) + !0); sum()");
    workspace.put(
        "boj1/stress/naive.rs",
        program("for set in 0..1u64 << n { black_box(set); } sum()"),
    );
    let words = [
        "not tested",
        "attempt to shift left with overflow",
        "worst time",
        "worst memory",
        "also happens where the answer is right",
    ];
    workspace.expect("stress 1 --seed 1 --seconds 4", 0, &words);
}

#[test]
fn sizes_that_bound_each_other_are_not_always_at_the_top() {
    let workspace = summing("");
    workspace.put(
        "boj1/stress/generate.rs",
        "fn main() {
            let mut random = common::Random::from_args();
            let n = random.size(1..=200_000);
            println!(\"{n} {}\", random.size(1..=n));
        }",
    );
    let read = "let (n, k): (u64, u64) = common::Scanner::stdin().read();";
    for (body, words) in [
        (
            "for i in 0..k * (n - k) { std::hint::black_box(i); }",
            "one size halfway",
        ),
        ("assert!(n - k < 199_999);", "one size at its lowest"),
    ] {
        workspace.main(&format!("{read} {body}"));
        workspace.expect("stress 1 --seed 1 --seconds 0.2", 1, &[words]);
    }
}

#[test]
fn a_checker_sees_the_largest_inputs_too() {
    let workspace = summing("sum() as i32");
    let check =
        "let printed: i64 = common::Scanner::open(std::env::args().nth(2).unwrap()).read();";
    workspace.put(
        "boj1/checker.rs",
        format!("fn main() {{ {check} std::process::exit(i32::from(printed < 0)) }}"),
    );
    workspace.expect(
        "stress 1 --seed 1 --seconds 0.2",
        1,
        &["WA", "check.sh boj1 --tests"],
    );
}

#[test]
fn a_checker_that_panics_on_a_largest_input_is_no_pass() {
    let workspace = summing("sum() as i32");
    let read = "let printed: i64 = common::Scanner::open(std::env::args().nth(2).unwrap()).read();";
    let checker = format!("fn main() {{ {read} assert!(printed >= 0, \"negative\") }}");
    workspace.put("boj1/checker.rs", checker);
    workspace.expect(
        "stress 1 --seed 1 --seconds 0.2",
        2,
        &["checker.rs", "negative"],
    );
}

#[test]
fn a_checker_with_no_answer_cannot_excuse_an_overflow() {
    let workspace = summing("if values.iter().sum::<i32>() >= 0 { \"YES\" } else { \"NO\" }");
    let same = "(open(2).token() == \"YES\") == (open(3).token() == \"YES\")";
    workspace.put("boj1/checker.rs", checker_that_accepts_if(same));
    workspace.put("boj1/stress/naive.rs", program("\"YES\""));
    let words = ["a largest input fails", "integer overflow"];
    workspace.expect("stress 1 --seed 1 --seconds 0.2", 1, &words);
}

#[test]
fn endless_printing_is_over_the_output_limit() {
    let workspace = summing("while n == 200_000 { println!(\"{}\", \"1\".repeat(1 << 20)) } 0");
    workspace.problem("boj1", "time-limit-ms = 3000\nmemory-limit-mb = 64");
    workspace.expect("stress 1 --seed 1 --seconds 0.2", 1, &["OLE"]);
}

#[test]
fn a_slow_generator_still_reaches_the_upper_bound() {
    let workspace =
        Workspace::solving("assert!(common::Scanner::stdin().read::<u32>() < 999_999);");
    let generator = "fn main() {
        let mut random = common::Random::from_args();
        for draw in 0..random.size(1..=20_000) {
            random.size(1..=2);
            if draw == 10_000 { std::thread::sleep(std::time::Duration::from_millis(1200)) }
        }
        println!(\"{}\", random.size(1..=999_999));
    }";
    workspace.put("boj1/stress/generate.rs", generator);
    let words = ["a largest input fails, with random values (", "999999"];
    workspace.expect("stress 1 --seed 1 --seconds 0.2", 1, &words);
}

#[test]
fn draws_that_were_set_free_are_reported() {
    let workspace = Workspace::solving("");
    let generator = "fn main() {
        let mut random = common::Random::from_args();
        let first = random.range(1..=1000);
        while random.range(1..=1000) == first {}
        println!(\"{first}\");
    }";
    workspace.put("boj1/stress/generate.rs", generator);
    workspace.expect("stress 1 --seed 1 --seconds 0.2", 0, &["set free"]);
}

#[test]
fn timing_alone_says_what_it_left_untested() {
    let workspace = summing("sum()");
    let text = workspace.expect(
        "stress 1 --seed 1 --seconds 0.2",
        0,
        &["not tested: whether the answers are right"],
    );
    assert!(!text.contains("true bounds") && !workspace.has("boj1/stress/naive.rs"));
    workspace.put(
        "boj1/stress/generate.rs",
        GENERATOR.replace("size(1..=200_000)", "range(1..=9)"),
    );
    workspace.expect(
        "stress 1 --seed 1 --seconds 0.2",
        0,
        &["not tested: the problem's true bounds"],
    );
}

#[test]
fn trees_shrink_with_their_values() {
    let hub = "(1..=n).any(|at| edges.iter().filter(|&&(u, v)| u == at || v == at).count() > 3)";
    let workspace = summing(&format!("sum() + i64::from({hub})"));
    workspace.put("boj1/stress/naive.rs", program("sum()"));
    workspace.expect("stress 1 --seed 1 --seconds 100", 1, &["WA"]);
    assert!(workspace
        .get("samples/1/stress-1.in")
        .starts_with("5\n0 0 0 0 0\n1 2\n"));
}
