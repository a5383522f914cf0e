//! Solutions that need a newer compiler or edition.

use crate::support::{expect, Workspace};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

/// A check by the real compiler, which calls itself 1.70 and is given `--cfg old`.
fn on_an_old_compiler(workspace: &Workspace) -> Command {
    let script =
        "#!/bin/sh\n[ $1 != -vV ] || exec echo rustc 1.70.0\nexec rustc --cfg old \"$@\"\n";
    workspace.put("old", script);
    let old = workspace.root.join("old");
    std::fs::set_permissions(&old, PermissionsExt::from_mode(0o755)).unwrap();
    let mut check = workspace.script("check");
    check.env("RUSTC", old);
    check
}

#[test]
fn the_setting_is_named_only_where_it_is_the_cause() {
    let workspace = Workspace::solving("");
    for chain in [
        "let Some(n) = Some(1) && n > 0",
        "true && let Some(_) = Some(1)",
    ] {
        workspace.main(&format!("let _ = \"한글\"; if {chain} {{}}"));
        workspace.expect("check 1", 1, &["CE", "edition = \"2024\""]);
    }
    workspace.main("std::intrinsics::abort();");
    workspace.expect("check 1", 1, &["CE", "`rust-version`"]);
    for typo in ["1u8.isqr();", "let x = ;", "if true && missing {}"] {
        workspace.main(typo);
        let text = workspace.expect("check 1", 1, &["CE"]);
        assert!(!text.contains("Cargo.toml"), "{text}");
    }
}

#[test]
fn what_only_an_older_compiler_rejects_is_a_ce_that_names_the_setting() {
    let workspace = Workspace::solving("#[cfg(old)] 1u8.added_later();");
    workspace.sample("1", "", "");
    workspace.expect("check", 0, &["AC"]);
    expect(
        &mut on_an_old_compiler(&workspace),
        1,
        &["CE", "`rust-version`"],
    );
}

#[test]
fn an_old_compiler_may_have_nothing_to_judge() {
    let workspace = Workspace::solving("");
    workspace.sample("1", "", "");
    let manifest = workspace.get("boj1/Cargo.toml");
    workspace.put(
        "boj1/Cargo.toml",
        manifest.replace("edition", "rust-version = \"1.999\"\nedition"),
    );
    workspace.expect("check", 2, &["nothing was judged"]);
    let text = expect(
        &mut on_an_old_compiler(&workspace),
        0,
        &["newer Rust: boj1"],
    );
    assert!(!text.contains("error"), "{text}");

    workspace.problem("boj2", "time-limit-ms = 1000\nmemory-limit-mb = 64");
    workspace.put("boj2/src/main.rs", "fn main() { oops }");
    expect(&mut on_an_old_compiler(&workspace), 1, &["failed: boj2"]);
}

#[test]
fn edition_2024_with_an_older_rust_version_is_refused_as_cargo_refuses_it() {
    let workspace = Workspace::solving("");
    let inherited = "\"2024\"\nrust-version.workspace = true";
    let manifest = workspace.get("boj1/Cargo.toml");
    workspace.put("boj1/Cargo.toml", manifest.replace("\"2021\"", inherited));
    workspace.expect(
        "bundle 1",
        2,
        &["boj1/Cargo.toml", "rust-version = \"1.85\""],
    );
}
