use crate::support::{expect, Workspace};

const INTERACTOR: &str = r#"fn main() {
    let secret: u32 = common::Scanner::open(std::env::args().nth(1).unwrap()).read();
    let mut solution = common::Scanner::stdin();
    // opening
    for _ in 0..12 {
        let guess = solution.read_in(1..=1000);
        println!("{}", secret.cmp(&guess) as i32);
        if guess == secret { return }
    }
    solution.fail("too many guesses")
}"#;

/// A binary search, with `before` and `after` around it.
fn searching(before: &str, after: &str) -> String {
    format!(
        "let mut input = common::Scanner::stdin(); let (mut low, mut high) = (1, 1000); {before}
        loop {{
            let guess = (low + high) / 2;
            println!(\"{{guess}}\");
            match input.read() {{ 0 => break, 1 => low = guess + 1, _ => high = guess - 1 }}
        }}
        {after}"
    )
}

fn guessing() -> Workspace {
    let workspace = Workspace::solving(&searching("", ""));
    workspace.problem("boj1", "time-limit-ms = 300\nmemory-limit-mb = 64");
    workspace.put("boj1/interactor.rs", INTERACTOR);
    workspace.put("samples/1/1.in", "777\n");
    workspace
}

const SPIN: &str = "loop { std::hint::spin_loop() }";

#[test]
fn the_verdict_depends_on_what_came_first() {
    let workspace = guessing();
    let wrong = "println!(\"0\");";
    for (body, status, words) in [
        (searching("", ""), 0, &["AC"][..]),
        (
            searching("high = 700;", ""),
            1,
            &["WA", "too many guesses", "earlier lines", "solution:   700"],
        ),
        (
            format!("{wrong} panic!()"),
            1,
            &["WA", "line 1: expected a value"],
        ),
        (format!("{wrong} {SPIN}"), 1, &["WA"]),
        (String::new(), 1, &["WA", "the end of the input"]),
        (
            "println!(\"5\"); panic!()".into(),
            1,
            &["RE", "interactor: 1", "boj1/src/main.rs:2"],
        ),
        (
            format!("println!(\"5\"); {SPIN}"),
            1,
            &["TLE", "over the time limit"],
        ),
        (searching("", "panic!()"), 1, &["RE"]),
        (searching("", SPIN), 1, &["TLE"]),
        (searching("", "loop { println!(\"more\") }"), 1, &["TLE"]),
        (
            searching("", "eprint!(\"x\")"),
            1,
            &["RE", "standard error"],
        ),
        (
            searching("std::hint::black_box(vec![1u8; 80 << 20]);", ""),
            1,
            &["MLE"],
        ),
        (
            searching("print!(\"5\"); input.token();", ""),
            1,
            &["TLE", "did not flush"],
        ),
    ] {
        workspace.main(&body);
        workspace.expect("check 1", status, words);
    }
}

#[test]
fn only_the_solutions_time_and_memory_count() {
    let workspace = guessing();
    let dawdle = "std::hint::black_box(vec![1u8; 200 << 20]);
        std::thread::sleep(std::time::Duration::from_millis(1500));
        let started = std::time::Instant::now(); while started.elapsed().as_millis() < 500 {}";
    workspace.put(
        "boj1/interactor.rs",
        INTERACTOR.replace("// opening", dawdle),
    );
    workspace.expect("check", 0, &["AC", "1 passed"]);
}

#[test]
fn the_interactors_own_faults_are_no_verdict() {
    let workspace = guessing();
    workspace.put("samples/1/1.in", "x\n");
    workspace.expect("check 1", 2, &["interactor.rs failed", "input.txt line 1"]);
    workspace.put("boj1/interactor.rs", "fn main() { panic!() }");
    workspace.expect(
        "check 1",
        2,
        &["interactor.rs failed", "boj1/interactor.rs:1"],
    );
}

#[test]
fn an_interactor_may_reject_in_any_words_through_any_scanner() {
    let workspace = guessing();
    for words in ["expected 4, found 3", "expected 4, got 3"] {
        let open = "common::Scanner::open(std::env::args().nth(1).unwrap())";
        let interactor = format!("fn main() {{ {open}.fail({words:?}) }}");
        workspace.put("boj1/interactor.rs", interactor);
        workspace.expect("check 1", 1, &["WA", words]);
    }
}

#[test]
fn an_endless_token_fails_the_solution() {
    let workspace = guessing();
    workspace.problem("boj1", "time-limit-ms = 2000\nmemory-limit-mb = 64");
    workspace.put(
        "boj1/interactor.rs",
        "fn main() { common::Scanner::stdin().token(); }",
    );
    workspace.main(
        "let piece = [b'1'; 1 << 16];
        loop { std::io::Write::write_all(&mut std::io::stdout(), &piece).unwrap() }",
    );
    workspace.expect("check 1", 1, &["TLE"]);
}

#[test]
fn an_interactor_that_fills_the_memory_by_itself_is_no_verdict() {
    let workspace = guessing();
    let hog = "fn main() { loop { std::hint::black_box(vec![1u8; 1 << 24].leak()); } }";
    workspace.put("boj1/interactor.rs", hog);
    workspace.expect("check 1", 2, &["interactor.rs failed"]);
}

#[test]
fn a_flood_of_questions_is_not_taken_for_a_missing_flush() {
    let workspace = guessing();
    workspace.put(
        "boj1/interactor.rs",
        INTERACTOR.replace("0..12", "0..1 << 30"),
    );
    workspace.main("loop { println!(\"1\") }");
    let text = workspace.expect("check 1", 1, &["TLE"]);
    assert!(!text.contains("flush"), "{text}");
}

#[test]
fn an_interactor_that_does_not_flush_is_named_too() {
    let workspace = guessing();
    workspace.put(
        "boj1/interactor.rs",
        INTERACTOR.replace("println!", "print!"),
    );
    workspace.expect("check 1", 1, &["TLE", "or the interactor did not flush"]);
}

#[test]
fn stress_needs_only_a_generator() {
    let workspace = guessing();
    let generator = "fn main() { println!(\"{}\", common::Random::from_args().range(1..=1000)) }";
    workspace.put("boj1/stress/generate.rs", generator);
    workspace.expect(
        "stress 1 --seed 1 --seconds 0.5",
        0,
        &["interactor.rs judged each dialogue"],
    );
    workspace.main(&searching("high = 990;", ""));
    workspace.expect(
        "stress 1 --seed 1 --seconds 100",
        1,
        &["saved samples/1/stress-1.in\n"],
    );
    assert_eq!(workspace.get("samples/1/stress-1.in"), "991\n");
    workspace.expect("check 1", 1, &["WA  stress-1"]);
}

#[test]
#[ignore = "the templates are the user's to edit"]
fn the_skeletons_that_ship_work() {
    let workspace = Workspace::with(&["scripts/templates"]);
    workspace.expect("new 1 --interactor", 0, &["created boj1/interactor.rs"]);
    workspace.put("samples/1/1.in", "100 42\n");
    workspace.main("println!(\"? 50\\n! 42\")");
    workspace.expect("check 1", 0, &["AC"]);
    workspace.main("println!(\"! 41\")");
    workspace.expect("check 1", 1, &["WA", "the secret is 42, not 41"]);

    workspace.expect("new 2 --checker", 0, &["created boj2/checker.rs"]);
    workspace.expect("stress 2", 2, &["boj2/stress/generate.rs"]);
    let build = "cargo build --quiet --locked --all-targets -p boj1 -p boj2";
    expect(&mut workspace.command(build), 0, &[]);
    workspace.put("boj2/src/main.rs", "fn main() { println!(\"2 1\") }");
    workspace.put("samples/2/1.in", "");
    workspace.put("samples/2/1.out", "1 2");
    workspace.expect("check 2", 2, &["write this problem's checker"]);
    let skeleton = workspace.get("boj2/checker.rs");
    let example = skeleton
        .replace("    // For", "/// For")
        .replace("    // ", "")
        .replace("todo!", "// ");
    workspace.put("boj2/checker.rs", example);
    workspace.expect("check 2", 0, &["AC"]);
    workspace.put("samples/2/1.out", "1 3");
    workspace.expect("check 2", 1, &["WA"]);
    workspace.expect("stress 2 --seed 1 --seconds 0.3", 0, &["largest inputs"]);
}
