//! std's print macros must not meet the buffer of `common`.

use crate::support::Workspace;

const IMPORT: &str = "use common::buffered::{print, println};";
const PRINTS_ONE: &str = "let mut out = common::Printer::stdout(); out.println(1);";

fn with_solution(solution: &str) -> Workspace {
    let workspace = Workspace::solving("");
    workspace.put("boj1/src/main.rs", solution);
    workspace.sample("1", "", "1\n2");
    workspace
}

fn add_to_common(workspace: &Workspace, code: &str) {
    let library = workspace.get("common/src/lib.rs");
    workspace.put("common/src/lib.rs", format!("{code}\n{library}"));
}

#[test]
fn every_command_stops_and_names_the_line_and_the_import() {
    let solution = format!("fn main() {{ {PRINTS_ONE}\nprintln!(\"2\"); }}");
    let workspace = with_solution(&solution);
    for command in ["check 1", "bundle 1", "run 1"] {
        workspace.expect(command, 2, &["boj1/src/main.rs:2", IMPORT]);
    }
    workspace.put("boj1/src/main.rs", format!("{IMPORT}\n{solution}"));
    workspace.expect("check 1", 0, &["AC"]);
}

#[test]
fn stds_macros_are_found_wherever_the_import_does_not_reach() {
    let two = "macro_rules! two { () => { println!(\"2\") } }";
    for (before, second_line) in [
        ("", "mod inner { pub fn f() { println!(\"2\") } }"),
        (two, "mod inner { pub fn f() { two!() } }"),
        ("", "mod inner { pub fn f() { Some(2).map(|n| assert!({ print!(\"{n}\"); true })); } }"),
        ("", "mod inner { pub fn g() { use common::buffered::println; } pub fn f() { println!(\"2\") } }"),
        ("", "mod inner { pub fn f() { ::std::println!(\"2\") } }"),
        ("", "mod inner { use std::println; pub fn f() { println!(\"2\") } }"),
    ] {
        let main = "fn main() { println!(\"1\"); inner::f(); }";
        let workspace = with_solution(&format!("{IMPORT} {before}\n{second_line}\n{main}"));
        workspace.expect("check 1", 2, &["boj1/src/main.rs:2", IMPORT]);
    }
}

#[test]
fn what_only_looks_like_the_import_does_not_count() {
    for (before, inside, after) in [
        ("mod m { pub fn println() {} } use m::println;", "", ""),
        ("", "{ use common::buffered::println; }", ""),
        (
            "#[cfg(debug_assertions)] use common::buffered::println;",
            "",
            "",
        ),
        (
            "#[cfg(debug_assertions)] macro_rules! println { ($x:expr) => {} }",
            "",
            "",
        ),
        ("", "", "macro_rules! println { ($x:expr) => {} }"),
        ("use std::print as println;", "", ""),
        ("use common::buffered::*;", "", ""),
    ] {
        let main = format!("fn main() {{ {PRINTS_ONE} {inside}\nprintln!(\"2\"); }}");
        let workspace = with_solution(&format!("{before} {main} {after}"));
        workspace.expect("check 1", 2, &["boj1/src/main.rs:2", IMPORT]);
    }
}

#[test]
fn library_code_counts_only_if_it_is_submitted() {
    let workspace = with_solution(&format!("fn main() {{ {PRINTS_ONE} common::two(); }}"));
    add_to_common(&workspace, "pub fn two() { println!(\"2\") }");
    let advice = "use crate::buffered::{print, println};";
    workspace.expect("check 1", 2, &["common/src/lib.rs:1", advice]);

    workspace.main(&format!("{PRINTS_ONE} out.println(2);"));
    workspace.expect("check 1", 0, &["AC"]);
}

#[test]
fn a_librarys_macro_prints_as_its_caller_does() {
    let solution = format!("fn main() {{ {PRINTS_ONE}\ncommon::two!(); }}");
    let workspace = with_solution(&solution);
    add_to_common(
        &workspace,
        "#[macro_export] macro_rules! two { () => { println!(\"2\") } }",
    );
    workspace.expect("check 1", 2, &["boj1/src/main.rs:2", IMPORT]);
    workspace.put("boj1/src/main.rs", format!("{IMPORT}\n{solution}"));
    workspace.expect("check 1", 0, &["AC"]);
}

#[test]
fn a_program_without_the_mixture_is_left_alone() {
    for solution in [
        "use common::*; fn main() { Scanner::stdin(); println!(\"1\\n2\"); }".to_owned(),
        "use common::Printer; fn main() { Printer::new(std::io::stdout()).println(1); println!(\"2\"); }".to_owned(),
        format!("{IMPORT} mod inner {{ pub fn f() {{ println!(\"1\\n2\") }} }} fn main() {{ inner::f() }}"),
        format!("fn main() {{ {PRINTS_ONE} macro_rules! println {{ ($x:expr) => {{ out.println($x) }} }} println!(2); }}"),
        format!("fn main() {{ {PRINTS_ONE} common::buffered::println!(\"2\"); }} #[test] fn t() {{ println!() }}"),
        format!("fn main() {{ {PRINTS_ONE} #[cfg(debug_assertions)] println!(); out.println(2); }}"),
        "use common::Printer; struct Own; impl Own { fn stdout() {} } fn main() { Own::stdout(); println!(\"1\n2\"); }".to_owned(),
        format!("macro_rules! idle {{ () => {{ println!() }} }} fn main() {{ {PRINTS_ONE} out.println(2); }}"),
    ] {
        with_solution(&solution).expect("check 1", 0, &["AC"]);
    }
}

#[test]
fn code_that_was_written_for_stds_macros_is_stopped() {
    let uses = "use std::io::{stdin, stdout, BufWriter, Write};";
    for rest in [
        "writeln!(BufWriter::new(stdout().lock()), \"2\").unwrap();",
        "stdout().flush().unwrap(); stdin().read_line(&mut String::new()).unwrap(); print!(\"2\");",
    ] {
        let solution = format!("{uses} fn main() {{ println!(\"1\");\n{rest} }}");
        with_solution(&solution).expect("check 1", 0, &["AC"]);
        let words = ["boj1/src/main.rs:2", "common::buffered"];
        with_solution(&format!("{IMPORT} {solution}")).expect("check 1", 2, &words);
    }
}

#[test]
fn a_needless_flush_beside_the_scanner_is_harmless() {
    let body = "println!(\"1\\n2\"); std::io::stdout().flush().unwrap(); common::Scanner::stdin();";
    let solution = format!("{IMPORT} use std::io::Write; fn main() {{ {body} }}");
    with_solution(&solution).expect("check 1", 0, &["AC"]);
}

#[test]
#[ignore = "needs the example that comes with common"]
fn the_benchmarks_programs_are_not_refused() {
    let example = "common/examples/io.rs";
    let source = Workspace::with(&[example]).get(example);
    with_solution(&source).expect("bundle 1", 0, &[]);
}
