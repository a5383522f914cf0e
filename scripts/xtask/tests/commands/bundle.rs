use crate::support::{expect, Workspace};

/// A layout is a list of files, each under a line `--- PATH`.
fn files_of(layout: &str) -> Vec<(&str, &str)> {
    let files = layout.split("--- ").skip(1);
    files.map(|file| file.split_once('\n').unwrap()).collect()
}

pub fn workspace_of(layout: &str) -> Workspace {
    let workspace = Workspace::solving("");
    for (path, text) in files_of(layout) {
        workspace.put(path, text);
    }
    workspace
}

pub fn printed_under_cargo(workspace: &Workspace) -> String {
    let mut cargo = workspace.command("cargo run --release --quiet --offline -p boj1");
    expect(cargo.env("RUSTFLAGS", "-Awarnings"), 0, &[])
}

/// The submission must print `expected`, compile alone with no warning, and lack the word UNUSED.
fn submission_that_prints(workspace: &Workspace, script: &str, expected: &str) -> String {
    // A note on standard error would say that the first try has failed.
    let bundled = workspace.script(script).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&bundled.stderr), "");
    let submission = String::from_utf8(bundled.stdout).unwrap();
    workspace.put("alone/Main.rs", &submission);
    let is_2024 = workspace.get("boj1/Cargo.toml").contains("2024");
    let edition = if is_2024 { "2024" } else { "2021" };
    let rustc = format!("rustc --edition {edition} -O -o alone/Main alone/Main.rs");
    assert_eq!(
        expect(&mut workspace.command(&rustc), 0, &[]),
        "",
        "{submission}"
    );
    let printed = expect(&mut workspace.command("alone/Main"), 0, &[]);
    assert_eq!(printed, expected, "{submission}");
    assert!(
        !printed.is_empty() && !submission.contains("UNUSED"),
        "{submission}"
    );

    let solution = workspace.get("boj1/src/main.rs");
    let is_rewritten = ["mod ", "extern crate", "::common", "include_"]
        .iter()
        .any(|words| solution.contains(words));
    assert!(
        is_rewritten || submission.starts_with(&solution),
        "{submission}"
    );
    submission
}

/// The submission must do what Cargo's release build does, also with CRLF line ends and byte order
/// marks.
fn behaves_as_under_cargo(layout: &str) {
    let workspace = workspace_of(layout);
    let expected = printed_under_cargo(&workspace);
    let clean = submission_that_prints(&workspace, "bundle 1", &expected);
    for (path, text) in files_of(layout) {
        if path.ends_with(".rs") || path.ends_with(".toml") {
            workspace.put(path, format!("\u{feff}{}", text.replace('\n', "\r\n")));
        }
    }
    let from_windows = submission_that_prints(&workspace, "bundle 1", &expected);
    assert_eq!(
        from_windows.replace("\r\n", "\n"),
        format!("\u{feff}{clean}")
    );
}

macro_rules! layouts {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            behaves_as_under_cargo(include_str!(concat!("layouts/", stringify!($name), ".txt")));
        }
    )*};
}

layouts!(files exports impls macros macro_clashes attributes strings own_modules extern_crate self_import privacy generated);
layouts!(renamed_package lib_path many_crates features hidden_impls idle_impls methods tokens made_items write_macro shadows facade);
layouts!(patterns namesakes renamed_traits distant_crates spacing std_namesakes linked_macros);

#[test]
fn a_name_that_cannot_be_seen_brings_all_of_common() {
    let seven = r#"use common::*; print!("\x7bSEVEN}");"#;
    let workspace = Workspace::solving(seven);
    workspace.put("common/src/lib.rs", "pub const SEVEN: u8 = 7;");
    workspace.sample("1", "", "7");
    workspace.expect("check 1", 0, &["AC", "all of its libraries"]);

    // The error that is shown is the real one, not the lack of `SEVEN`.
    workspace.main(&format!("{seven} let _ = -1u8;"));
    workspace.expect("bundle 1", 1, &["cannot apply unary operator"]);
}

#[test]
#[ignore = "needs Rust 1.88"]
fn edition_2024_works_with_an_older_library() {
    behaves_as_under_cargo(include_str!("layouts/older_library.txt"));
}

#[test]
#[ignore = "needs Rust 1.88"]
fn edition_2024_works_with_the_real_common() {
    behaves_as_under_cargo(include_str!("layouts/edition_2024.txt"));
}

#[test]
#[ignore = "needs Rust 1.94"]
fn manifests_may_be_toml_1_1() {
    behaves_as_under_cargo(include_str!("layouts/toml_1_1.txt"));
}

#[test]
fn a_solution_without_common_comes_out_as_written() {
    let workspace = Workspace::solving("");
    let solution = "\u{feff}// 한글\r\nmod common { pub fn f() {} }\r\nfn main() { let common = 1; common::f(); _ = common } // end";
    workspace.put("boj1/src/main.rs", solution);
    assert_eq!(workspace.expect("bundle 1", 0, &[]), solution);
}

#[test]
fn unused_modules_change_nothing() {
    let workspace = Workspace::solving(
        "use common::*; let node: u8 = Scanner::stdin().read(); print!(\"{node}\");",
    );
    let before = workspace.expect("bundle 1", 0, &[]);
    assert!(
        !before.contains("Random") && !before.contains("///") && !before.contains("mod tests"),
        "{before}"
    );
    let mut library = workspace.get("common/src/lib.rs");
    for n in 0..100 {
        library += &format!("\n// Why.\n/// What.\npub mod m{n}; // How.\npub use m{n}::*;\n");
        let reader =
            "fn read(input: &mut Scanner<impl std::io::Read>) -> Self { Self(input.read()) }";
        let module =
            format!("use crate::*;\nfn node() {{}}\npub struct T{n}(u8);\nimpl Readable for T{n} {{ {reader} }}");
        workspace.put(&format!("common/src/m{n}.rs"), module);
    }
    workspace.put("common/src/lib.rs", library);
    assert_eq!(workspace.expect("bundle 1", 0, &[]), before);
}

#[test]
fn what_the_judge_would_not_build_is_refused_by_name() {
    let workspace = Workspace::solving("");
    let refused = |status, words| {
        workspace.expect("bundle 1", status, &[words]);
        assert!(workspace
            .script("bundle 1")
            .output()
            .unwrap()
            .stdout
            .is_empty());
    };
    workspace.main("let x: u8 = \"\";");
    refused(1, "boj1/src/main.rs:2");
    workspace.main("print!(\"{}\", env!(\"HOME\"));");
    refused(1, "`env!` reads");
    workspace.main("include!(\"/dev/null\");");
    refused(1, "`include!` cannot");
    workspace.main("mod missing;");
    refused(1, "boj1/src/main.rs:2: module `missing`");
    workspace.main("#[path = \"main.rs\"] mod again;");
    refused(2, "includes itself");
    workspace.main(&"// padding\n".repeat(50_000));
    refused(2, "512 KB");
    workspace.main("common::Scanner::stdin();");
    let manifest = workspace.get("boj1/Cargo.toml");
    for (addition, words) in [
        ("[dependencies.rand]\nversion = '0.8'", "`rand`"),
        ("[dependencies.itertools]\nversion = '0.14'", "into libs/"),
        ("[dependencies.gone]\npath = '../gone'", "gone/Cargo.toml"),
        ("[features]\ndefault = ['a']", "features"),
        ("[[bin]]\nname = 'a'\npath = 'a.rs'", "[[bin]]"),
    ] {
        workspace.put("boj1/Cargo.toml", format!("{manifest}{addition}"));
        refused(2, words);
    }
    workspace.put("boj1/Cargo.toml", manifest);
    workspace.put("common/build.rs", "fn main() {}");
    refused(2, "the crate `common` has a build script");
    workspace.remove("common/build.rs");
    workspace.put("boj1/build.rs", "fn main() {}");
    refused(2, "build.rs");
}

#[test]
fn features_that_depend_on_the_target_are_refused() {
    let workspace = workspace_of(
        "--- boj1/src/main.rs
        fn main() { print!(\"{}\", common::FAST) }
        --- common/src/lib.rs
        pub const FAST: bool = cfg!(feature = \"fast\");
        --- windows/Cargo.toml
        package.name = 'windows'
        dependencies.common = { path = '../common', features = ['fast'] }
        --- windows/src/lib.rs
        ",
    );
    for (file, addition) in [
        ("common/Cargo.toml", "[features]\nfast = []"),
        (
            "boj1/Cargo.toml",
            "[target.'cfg(windows)'.dependencies]\nwindows.path = '../windows'",
        ),
    ] {
        workspace.put(file, workspace.get(file) + addition);
    }
    workspace.expect(
        "bundle 1",
        2,
        &["common/Cargo.toml", "`fast`", "some targets"],
    );
}

#[test]
fn only_a_helper_gets_the_dev_dependencies() {
    let workspace = workspace_of(
        "--- boj1/src/main.rs
        fn main() { print!(\"2\") }
        --- boj1/checker.rs
        fn main() { tools::accept() }
        --- tools/Cargo.toml
        package.name = 'tools'
        --- tools/src/lib.rs
        pub fn accept() {}",
    );
    let listed = "[dev-dependencies]\ntools.path = '../tools'\nrand = '0.8'";
    workspace.put("boj1/Cargo.toml", workspace.get("boj1/Cargo.toml") + listed);
    workspace.sample("1", "", "1");
    workspace.expect("check 1", 0, &["AC"]);
    workspace.main("tools::accept();");
    workspace.expect("check 1", 1, &["CE", "E0433"]);
}

#[test]
fn nesting_has_a_limit() {
    let workspace = Workspace::solving("");
    let nest = |depth: usize| {
        let modules = "pub mod m { ".repeat(depth) + "pub const N: u8 = 1;" + &"}".repeat(depth);
        workspace.put("common/src/lib.rs", modules);
        workspace.main(&format!(
            "print!(\"{{}}\", common::{}N);",
            "m::".repeat(depth)
        ));
    };
    nest(256);
    workspace.sample("1", "", "1");
    workspace.expect("check", 0, &["AC"]);
    nest(10_000);
    workspace.expect("bundle 1", 2, &["common/src/lib.rs", "256 deep"]);
}

#[test]
fn a_library_may_list_a_registry_crate_that_the_needed_code_does_not_use() {
    let workspace = Workspace::solving("print!(\"{}\", common::plain::ONE);");
    let manifest = workspace.get("common/Cargo.toml") + "[dependencies]\nrand = '0.8'";
    workspace.put("common/Cargo.toml", manifest);
    let library = "pub mod plain { pub const ONE: u8 = 1; }\npub mod dice { use rand::Rng; pub fn roll() {} }";
    workspace.put("common/src/lib.rs", library);
    submission_that_prints(&workspace, "bundle 1", "1");
    workspace.main("common::dice::roll();");
    workspace.expect("bundle 1", 2, &["common/src/lib.rs:2: the crate `rand`"]);
}

#[test]
fn a_plus_b_is_submitted_in_few_lines() {
    let workspace = Workspace::solving(
        "use common::{Printer, Scanner};
        let (a, b): (i64, i64) = Scanner::stdin().read();
        Printer::stdout().println(a + b);",
    );
    let solution = workspace.get("boj1/src/main.rs");
    let submission = workspace.expect("bundle 1", 0, &[]);
    let library = submission.strip_prefix(&solution).unwrap();
    assert_eq!(library.matches("// ").count(), 1, "{library}");
    assert!(submission.lines().count() <= 30, "{submission}");
}

#[test]
fn readable_keeps_the_layout_of_what_is_kept() {
    let workspace = Workspace::solving("print!(\"{}\", common::a::one());");
    workspace.put(
        "common/src/lib.rs",
        "pub mod a;\n// UNUSED\nmod b {} // UNUSED\n",
    );
    let one = "pub fn one() -> u8 {\n    // Why.\n    1\n}\n";
    workspace.put(
        "common/src/a.rs",
        format!("/// UNUSED\n{one}\npub fn two() {{}}\n"),
    );
    let readable = submission_that_prints(&workspace, "bundle 1 --readable", "1");
    assert!(
        readable.ends_with(&format!("pub mod a {{\n{one}}}\n}}\n")),
        "{readable}"
    );
    workspace.expect("bundle 1", 0, &["pub fn one()->u8{1}"]);
}

#[test]
fn pruning_neither_hides_an_error_nor_its_suggestion() {
    let workspace = Workspace::solving("common::g();");
    workspace.put("common/src/lib.rs", "pub const A: i32 = 1\npub fn g() {}\n");
    workspace.expect("bundle 1", 1, &["expected `;`", "common/src/lib.rs:1"]);
    workspace.put(
        "common/src/lib.rs",
        "pub struct Dsu; impl Dsu { pub fn find(&self) {} }",
    );
    workspace.main("common::Dsu.fnd(); let _: u8 = 1i32;");
    workspace.expect("bundle 1", 1, &["`find`", "mismatched types"]);
}

#[test]
fn a_feature_that_a_macro_names_is_refused() {
    let workspace = Workspace::solving("print!(\"{}\", common::is_fast());");
    let features = "[features]\ndefault = ['fast']\nfast = []\n";
    workspace.put(
        "common/Cargo.toml",
        workspace.get("common/Cargo.toml") + features,
    );
    let has = "macro_rules! has { ($name:literal) => { cfg!(feature = $name) } }";
    workspace.put(
        "common/src/lib.rs",
        format!("{has} pub fn is_fast() -> bool {{ has!(\"fast\") }}"),
    );
    workspace.expect("bundle 1", 2, &["common/src/lib.rs:1", "plain string"]);
}

#[test]
fn a_typo_is_reported_rather_than_the_faults_of_an_unused_module() {
    let workspace = Workspace::solving("");
    let unused =
        "mod unused { use nowhere::Thing; pub const HOME: &str = env!(\"HOME\"); pub fn two() {} }";
    workspace.put(
        "common/src/lib.rs",
        format!("pub fn one() -> u8 {{ 1 }}\n{unused}"),
    );
    for typo in [
        "common::one(); oen();",
        "common::one(); two();",
        "common::one().two();",
        "-common::one();",
    ] {
        workspace.main(typo);
        let errors = workspace.expect("bundle 1", 1, &["boj1/src/main.rs:2"]);
        assert!(!errors.contains("nowhere"), "{errors}");
        assert!(!errors.contains("`env!`"), "{errors}");
    }
}

#[test]
fn a_typo_does_not_wait_for_all_of_a_large_library() {
    let workspace = Workspace::solving("");
    let numbers = "1, ".repeat(100_000);
    let large = format!("pub fn one() {{}} pub static UNUSED: &[u8] = &[{numbers}];");
    workspace.put("common/src/lib.rs", large);
    for typo in ["common::one(); one();", "common::one(); common::oen();"] {
        workspace.main(typo);
        workspace.expect("bundle 1", 1, &["boj1/src/main.rs:2"]);
        let last_compiled = workspace.get("target/judge/boj1/submission/Main.rs");
        assert!(!last_compiled.contains("UNUSED"));
    }
}

/// `imports` gives the lines by which a module gets at those before it.
fn a_long_library_works(modules: usize, imports: fn(usize) -> String) {
    let last = modules - 1;
    let workspace = Workspace::solving(&format!("print!(\"{{}}\", common::m{last}::f{last}());"));
    let mut library =
        "pub mod m0 { pub fn f0() -> u32 { 0 } } pub mod m1 { pub fn f1() -> u32 { 1 } }"
            .to_owned();
    for n in 2..modules {
        let own = format!(
            "pub fn f{n}() -> u32 {{ f{}() + 1 }} pub fn UNUSED{n}() {{}}",
            n - 1
        );
        library += &format!("pub mod m{n} {{ {} {own} }}\n", imports(n));
    }
    workspace.put("common/src/lib.rs", library);
    submission_that_prints(&workspace, "bundle 1", &last.to_string());
}

/// There are trillions of ways through these globs, so following each would never end.
#[test]
fn globs_of_globs_are_followed_once() {
    a_long_library_works(64, |n| {
        format!(
            "pub use crate::m{}::*; pub use crate::m{}::*;",
            n - 1,
            n - 2
        )
    });
}

#[test]
fn a_chain_of_modules_is_followed_to_its_end() {
    a_long_library_works(300, |n| format!("use crate::m{0}::f{0};", n - 1));
}
