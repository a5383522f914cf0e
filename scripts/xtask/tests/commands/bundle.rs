use crate::support::{expect, Workspace};

/// A layout is a list of files, each under a line `--- PATH`. Its submission must do what Cargo's release
/// build does, compile alone with no warning, and lack the word UNUSED; with LF and with CRLF line ends.
fn behaves_as_under_cargo(layout: &str) {
    let workspace = Workspace::solving("");
    let files: Vec<(&str, &str)> = layout
        .split("--- ")
        .skip(1)
        .map(|file| file.split_once('\n').unwrap())
        .collect();
    let mut expected = None;
    for line_end in ["\n", "\r\n"] {
        for (path, text) in &files {
            workspace.put(
                path,
                if path.ends_with(".rs") {
                    text.replace('\n', line_end)
                } else {
                    text.to_string()
                },
            );
        }
        let solution = workspace.get("boj1/src/main.rs");
        let edition = if workspace.get("boj1/Cargo.toml").contains("2024") {
            "2024"
        } else {
            "2021"
        };
        let cargo = || {
            expect(
                workspace
                    .command("cargo run --release --quiet -p boj1")
                    .env("RUSTFLAGS", "-Awarnings"),
                0,
                &[],
            )
        };
        let submission = workspace.expect("bundle 1", 0, &[]);
        workspace.put("alone/Main.rs", &submission);
        let rustc = format!("rustc --edition {edition} -O -o alone/Main alone/Main.rs");
        assert_eq!(
            expect(&mut workspace.command(&rustc), 0, &[]),
            "",
            "{submission}"
        );
        let printed = expect(&mut workspace.command("alone/Main"), 0, &[]);
        assert_eq!(&printed, expected.get_or_insert_with(cargo), "{submission}");
        assert!(
            !printed.is_empty() && !submission.contains("UNUSED"),
            "{submission}"
        );
        let is_rewritten = ["mod ", "extern crate", "::common", "include_"]
            .iter()
            .any(|words| solution.contains(words));
        assert!(
            is_rewritten || submission.starts_with(&solution),
            "{submission}"
        );
    }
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

#[test]
fn a_method_that_only_a_macro_spells_out_brings_all_of_common() {
    let workspace = Workspace::solving("use common::*; print!(\"{}\", 1u8.seven());");
    let make = "macro_rules! make { ($f:ident) => { pub trait T { fn $f(&self) -> u8 { 7 } } impl T for u8 {} } }";
    let hide = "macro_rules! hide { () => { make!(seven); } } hide!();";
    workspace.put(
        "common/src/lib.rs",
        format!("mod a {{ {make} {hide} }} pub use a::*;"),
    );
    workspace.sample("1", "", "7");
    workspace.expect("check 1", 0, &["AC", "all of `common`"]);
}

#[test]
#[ignore = "needs Rust 1.88"]
fn edition_2024_works_with_the_real_common() {
    behaves_as_under_cargo(include_str!("layouts/edition_2024.txt"));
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
    for folder in ["common", "boj1"] {
        let (path, manifest) = (
            format!("{folder}/Cargo.toml"),
            workspace.get(&format!("{folder}/Cargo.toml")),
        );
        for (addition, words) in [
            ("[dependencies.rand]\nversion = '0.8'", "`rand`"),
            ("[features]\ndefault = ['a']", "features"),
        ] {
            workspace.put(&path, format!("{manifest}{addition}"));
            refused(2, words);
        }
        workspace.put(&path, manifest);
    }
    workspace.put("boj1/build.rs", "fn main() {}");
    refused(2, "build.rs");
}
