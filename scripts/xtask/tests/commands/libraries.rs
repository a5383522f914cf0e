//! A user's own libraries in `libs/`.

use crate::support::{expect, Workspace};

/// `boj1` uses a plain crate and a member of another workspace. The tests of both would fail.
fn with_libraries(workspace: Workspace) -> Workspace {
    workspace.problem("boj1", "time-limit-ms = 1000\nmemory-limit-mb = 64");
    let dependencies = "[dependencies]
        plain.path = '../libs/plain'
        member.path = '../libs/many/crates/member'";
    let manifest = workspace.get("boj1/Cargo.toml");
    workspace.put(
        "boj1/Cargo.toml",
        manifest.replace("[dependencies]", dependencies),
    );
    workspace.main("print!(\"{}\", plain::ONE + member::ONE);");
    workspace.sample("1", "", "2");

    let own_workspace = "workspace = { members = ['crates/*'], package.edition = '2021' }";
    workspace.put("libs/many/Cargo.toml", own_workspace);
    for (folder, name, edition) in [
        ("libs/plain", "plain", "edition = '2021'"),
        (
            "libs/many/crates/member",
            "member",
            "edition.workspace = true",
        ),
    ] {
        let package = format!("[package]\nname = '{name}'\n{edition}");
        let manifest = format!("{package}\n[dev-dependencies]\ngone.path = '../gone'");
        workspace.put(&format!("{folder}/Cargo.toml"), manifest);
        let library = "pub const ONE: u8 = 1;\n#[test] fn fails() { panic!() }";
        workspace.put(&format!("{folder}/src/lib.rs"), library);
    }
    workspace
}

fn cargo_runs_it_and_has_no_more_members(workspace: &Workspace) {
    workspace.expect("check", 0, &["1 passed"]);
    let run = "cargo run --quiet --offline -p boj1";
    assert_eq!(expect(&mut workspace.command(run), 0, &[]), "2");
    let members = "cargo tree --quiet --offline --workspace --depth 0";
    let members = expect(&mut workspace.command(members), 0, &["boj1", "common"]);
    assert!(!members.contains("/libs/"), "{members}");
}

#[test]
fn a_library_is_no_member_even_with_a_workspace_of_its_own() {
    cargo_runs_it_and_has_no_more_members(&with_libraries(Workspace::with(&[])));
}

#[test]
#[ignore = "the root manifest and the workflow are the user's to edit"]
fn the_manifest_and_the_workflow_that_ship_leave_libraries_alone() {
    let workspace = with_libraries(Workspace::with(&["Cargo.toml", ".github/workflows"]));
    cargo_runs_it_and_has_no_more_members(&workspace);
    let workflow = workspace.get(".github/workflows/ci.yml");
    assert!(workflow.contains("submodules: recursive"));
    let (_, last_step) = workflow.trim_end().rsplit_once("run: ").unwrap();
    workspace.put("common/src/lib.rs", "#[test] fn own() {}");
    expect(
        workspace.command("sh -c").arg(last_step),
        0,
        &["test own ... ok"],
    );
}
