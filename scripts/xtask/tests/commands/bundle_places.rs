//! Messages about compact library code must name the user's own file, line and column.

use crate::support::Workspace;

/// What precedes the code under test in its module: wide characters, a tab, and more columns than
/// 16 bits can count.
fn crowded(code: &str) -> String {
    let numbers = "1, ".repeat(25_000);
    format!(
        "pub const WIDE: &str = \"한글\t😀\";\npub static MANY: &[u8] = &[{numbers}];\n{code}\n"
    )
}

fn calling(code: &str) -> Workspace {
    let workspace =
        Workspace::solving("use common::own::*;\nprint!(\"{}\", f(WIDE.len() + MANY.len()));");
    let library = workspace.get("common/src/lib.rs") + "pub mod own;\n";
    workspace.put("common/src/lib.rs", library);
    workspace.put("common/src/own.rs", crowded(code));
    workspace.sample("1", "", "1");
    workspace
}

#[test]
fn a_compile_error_quotes_the_line_as_it_was_written() {
    let workspace =
        calling("/// Docs.\npub fn f(n: usize) -> u8 {\n    let small: u8 = n;\n    small\n}");
    workspace.expect(
        "bundle 1",
        1,
        &["common/src/own.rs:5:21", "5 |     let small: u8 = n;\n"],
    );
}

#[test]
fn a_bracket_left_open_is_explained_by_rustc() {
    let workspace = calling("pub fn f(n: usize) -> usize {\n    (n\n}");
    workspace.expect("bundle 1", 1, &["delimiter", "common/src/own.rs:4:5"]);
}

#[test]
fn a_panic_and_a_debug_line_name_their_places() {
    let workspace = calling("pub fn f(n: usize) -> u8 {\n    let _ = \"가나다라마바사\";\n    crate::debug!(n);\n    MANY[n]\n}");
    workspace.expect(
        "check 1",
        1,
        &["RE", "common/src/own.rs:6:5", "[common/src/own.rs:5:5] n ="],
    );
}

#[test]
fn a_backtrace_names_the_line_that_called_std() {
    let workspace = calling("pub fn f(n: usize) -> usize {\n    let _ = \"가나다라마바사\";\n    [n, !0].iter().sum()\n}");
    workspace.expect("check 1", 1, &["WA", "overflow at common/src/own.rs:5:"]);
}

#[test]
fn a_module_of_the_solution_that_is_put_on_one_line_keeps_its_places() {
    let workspace = Workspace::solving("");
    workspace.put(
        "boj1/src/main.rs",
        "#[macro_use]\nmod own;\nfn main() { own::f(); }\n",
    );
    let own = "pub fn f() {\n    let text = \"가나다라마바사\";\n    common::debug!(text);\n    panic!();\n}\n";
    workspace.put("boj1/src/own.rs", own);
    workspace.sample("1", "", "1");
    workspace.expect(
        "check 1",
        1,
        &[
            "boj1/src/own.rs:4:5",
            "[boj1/src/own.rs:3:5] text = \"가나다라마바사\"",
        ],
    );
}
