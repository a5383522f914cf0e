use crate::support::Workspace;

/// A problem that asks for the sum of a list, with a solution that sums `values` in this way.
fn summing(sum: &str) -> Workspace {
    let program = |sum: &str| {
        let read =
            "let mut input = common::Scanner::stdin(); let n = input.read(); let values: Vec<i64> = input.read_vec(n);";
        format!("fn main() {{ {read} println!(\"{{}}\", {sum}); }}")
    };
    let workspace = Workspace::solving("");
    workspace.put("boj1/src/main.rs", program(sum));
    workspace.put(
        "boj1/stress/naive.rs",
        program("values.iter().sum::<i64>()"),
    );
    generate(
        &workspace,
        "let n = random.range(1..=60); println!(\"{n}\"); for _ in 0..n { print!(\"{} \", random.range(-999..=999)) }",
    );
    workspace
}

fn generate(workspace: &Workspace, body: &str) {
    workspace.put(
        "boj1/stress/generate.rs",
        format!("fn main() {{ let mut random = common::Random::from_args();\n{body} }}"),
    );
}

#[test]
fn a_failure_is_shrunk_saved_once_and_repeatable() {
    let workspace = summing("values.iter().filter(|&&value| value > -700).sum::<i64>()");
    workspace.put("samples/1/stress-1.in", "0");
    workspace.put("samples/1/stress-1.out", "0");
    let first = workspace.expect(
        "stress 1 --seed 5 --seconds 100",
        1,
        &["seed 5", "WA", "saved samples/1/stress-2.in"],
    );
    assert_eq!(
        [
            workspace.get("samples/1/stress-2.in"),
            workspace.get("samples/1/stress-2.out")
        ],
        ["1\n-700 \n", "-700\n"]
    );
    workspace.expect("check 1", 1, &["WA  stress-2"]);
    workspace.expect(
        "stress 1 --seed 5 --seconds 100",
        1,
        &[first.lines().nth(1).unwrap(), "already holds this input"],
    );
    assert!(!workspace.has("samples/1/stress-3.in"));
}

#[test]
fn shrinking_keeps_the_generators_promises() {
    let workspace = summing("values[0]");
    generate(
        &workspace,
        "let a = random.range(5..50); let mut b = a; while b == a { b = random.range(5..50) } print!(\"2 {a} {b}\")",
    );
    workspace.expect("stress 1 --seed 1", 1, &[]);
    assert!(["2 5 6\n", "2 6 5\n"].contains(&workspace.get("samples/1/stress-1.in").as_str()));
}

#[test]
fn it_judges_with_the_problems_tolerance() {
    let workspace = summing("values.iter().sum::<i64>() as f64 + 1e-9");
    workspace.problem(
        "boj1",
        "time-limit-ms = 1000\nmemory-limit-mb = 64\ntolerance = 1e-6",
    );
    workspace.expect("stress 1 --seed 1 --seconds 0.3", 0, &["no counterexample"]);
}

#[test]
fn a_failing_helper_is_named_and_nothing_is_saved() {
    let workspace = summing("0");
    generate(&workspace, "print!(\"2 {}\", random.range(1..9))");
    workspace.expect(
        "stress 1 --seed 1",
        2,
        &["boj1/stress/naive.rs failed", "the end of the input"],
    );
    generate(&workspace, "print!(\"2 {0} {0}\", i64::MAX)");
    workspace.expect(
        "stress 1 --seed 1",
        2,
        &["boj1/stress/naive.rs failed", "with overflow"],
    );
    generate(&workspace, "random.range(1..1);");
    workspace.expect(
        "stress 1 --seed 1",
        2,
        &[
            "boj1/stress/generate.rs failed",
            "boj1/stress/generate.rs:2",
        ],
    );
    assert!(!workspace.has("samples/1"));
}

#[test]
fn large_values_come_early() {
    let workspace = summing("i64::from(values.iter().sum::<i64>() as i32)");
    generate(
        &workspace,
        "print!(\"2 {} {}\", random.range(1..=i32::MAX), random.range(1..=i32::MAX))",
    );
    let text = workspace.expect("stress 1 --seed 1 --seconds 100", 1, &[]);
    let case: u32 = text
        .split("case ")
        .nth(1)
        .unwrap()
        .split(' ')
        .next()
        .unwrap()
        .parse()
        .unwrap();
    assert!(case < 120, "{text}");
}

#[test]
fn a_failure_caused_by_whitespace_is_saved_and_fails_the_check() {
    for input in ["1 5 \\n", "1 5\\n\\n"] {
        let workspace = summing("");
        workspace
            .main("print!(\"{}\", std::io::read_to_string(std::io::stdin()).unwrap().len() + 1);");
        workspace.sample("1", "1 5\n", "5");
        generate(
            &workspace,
            &format!("random.range(0..1); print!(\"{input}\")"),
        );
        workspace.expect("stress 1 --seed 1", 1, &["saved samples/1/stress-1.in"]);
        workspace.expect("check 1", 1, &["WA  stress-1"]);
    }
}

#[test]
fn a_large_failure_that_cannot_shrink_is_still_saved() {
    let workspace = summing("values.iter().take(49_999).sum::<i64>()");
    let list = "let n = random.range(49_999..=50_000); print!(\"{n}{}\", \" 1\".repeat(n));";
    generate(&workspace, list);
    workspace.expect(
        "stress 1 --seed 1 --seconds 100",
        1,
        &["saved samples/1/stress-1.in"],
    );
}

#[test]
fn a_generator_that_does_not_vary_is_an_error() {
    let workspace = summing("values.iter().sum::<i64>()");
    generate(&workspace, "random.range(0..9);");
    workspace.expect("stress 1 --seed 1", 2, &["printed nothing"]);
    generate(&workspace, "random.range(0..9); print!(\"1 5\")");
    workspace.expect("stress 1 --seed 1", 2, &["the same input every time"]);
}

#[test]
fn a_generator_that_calls_exit_still_shrinks() {
    let workspace = summing("values[0].min(700)");
    generate(
        &workspace,
        "println!(\"1 {}\", random.range(0..=1 << 30)); std::process::exit(0)",
    );
    workspace.expect("stress 1 --seed 1 --seconds 100", 1, &[]);
    assert_eq!(workspace.get("samples/1/stress-1.in"), "1 701\n");
}

#[test]
fn a_failure_that_comes_and_goes_is_no_sample() {
    let by_chance = "values.iter().sum::<i64>() + std::collections::HashSet::from([0, 1]).iter().next().unwrap()";
    let workspace = summing(by_chance);
    workspace.expect(
        "stress 1 --seed 1",
        1,
        &["only sometimes", "kept the input as target/stress/"],
    );
    let near_the_limit =
        "{ std::hint::black_box(vec![1u8; 65 << 20]); values.iter().sum::<i64>() }";
    let other = summing(near_the_limit);
    other.expect(
        "stress 1 --seed 1",
        1,
        &["MLE", "near the limit", "kept the input as target/stress/"],
    );
    assert!(!workspace.has("samples/1") && !other.has("samples/1"));
}

#[test]
fn strings_and_permutations_shrink_to_their_least() {
    let longest_descent = "let mut best = vec![1; values.len()];
        for i in 0..values.len() { for j in 0..i { if values[j] > values[i] { best[i] = best[i].max(best[j] + 1) } } }
        values.iter().sum::<i64>() + i64::from(best.contains(&6))";
    let workspace = summing(&format!("{{ {longest_descent} }}"));
    let print = "let n = random.size(1..=200_000); let mut out = common::Printer::stdout(); out.println(n);";
    generate(
        &workspace,
        &format!("{print} out.println(random.permutation(n));"),
    );
    workspace.expect("stress 1 --seed 2 --seconds 100", 1, &[]);
    assert_eq!(workspace.get("samples/1/stress-1.in"), "6\n6 5 4 3 2 1\n");

    workspace.main("let (_, text): (usize, String) = common::Scanner::stdin().read(); print!(\"{}\", text.contains(\"abcabcab\"));");
    workspace.put("boj1/stress/naive.rs", "fn main() { print!(\"false\") }");
    generate(
        &workspace,
        &format!("{print} out.println(random.string(n, \"abc\"));"),
    );
    workspace.expect("stress 1 --seed 1 --seconds 100", 1, &[]);
    assert_eq!(workspace.get("samples/1/stress-2.in"), "8\nabcabcab\n");
}

#[test]
fn a_wrong_answer_does_not_shrink_into_another_failure() {
    let workspace = summing("{ assert!(values[0] != 100_000); values[0].min(99_999) }");
    generate(&workspace, "print!(\"1 {}\", random.range(0..=1 << 30))");
    workspace.expect(
        "stress 1 --seed 1 --seconds 100",
        1,
        &["WA  counterexample"],
    );
    assert_eq!(workspace.get("samples/1/stress-1.in"), "1 100001\n");
}

#[test]
fn the_naive_solutions_failure_on_a_longer_input_is_shown() {
    let workspace = summing("values.iter().sum::<i64>()");
    let list = "let n = random.size(1..=60); print!(\"{n}{}\", \" 1\".repeat(n));";
    generate(&workspace, list);
    let naive = |check: &str| {
        let read = "let mut input = common::Scanner::stdin(); let n: u8 = input.read();";
        let source = format!("fn main() {{ {read} if n > 30 {{ {check} }} print!(\"{{n}}\") }}");
        workspace.put("boj1/stress/naive.rs", source);
    };
    naive("panic!(\"no such list\")");
    let words = ["panicked at boj1/stress/naive.rs:1", "no such list"];
    workspace.expect("stress 1 --seed 1 --seconds 3", 0, &words);
    naive("input.fail(\"no such list\")");
    let words = ["naive.rs failed", "no such list"];
    workspace.expect("stress 1 --seed 1 --seconds 100", 2, &words);
}
