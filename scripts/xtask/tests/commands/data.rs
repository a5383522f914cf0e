//! Test data as contests publish it, and a disk that has no room for it.

use crate::support::{expect, Workspace};
use std::process::Command;

#[test]
fn every_naming_is_judged_in_a_downloaded_folder_and_in_samples() {
    let workspace = Workspace::solving("print!(\"1\");");
    for (folder, line) in [
        ("downloads/d", "check 1 --tests downloads/d"),
        ("samples/1", "check 1"),
    ] {
        for (input, answer) in [
            ("data/secret/g1/01.in", "data/secret/g1/01.ans"),
            ("2.IN", "2.OUT"),
            ("4.in.txt", "4.out.txt"),
            ("task.in.2a", "task.out.2a"),
            ("task.dummy.in.1", "task.dummy.out.1"),
            ("in/random_00.in", "out/random_00.out"),
            ("in/a.txt", "out/a.txt"),
            ("tests/01", "tests/01.a"),
            ("input1.txt", "output1.txt"),
            ("TASK.INP", "TASK.OUT"),
        ] {
            workspace.put(&format!("{folder}/{input}"), "");
            workspace.put(&format!("{folder}/{answer}"), "2");
            let alone = format!("check 1 --tests {folder}/{input}");
            workspace.expect(&alone, 1, &["WA", "0 of 1 "]);
        }
        workspace.put(&format!("{folder}/problem.yaml"), "");
        workspace.put(&format!("{folder}/.DS_Store"), "");
        let words = [
            "WA  data/secret/g1/01 ",
            "0 of 10",
            "not part of any sample: problem.yaml\n",
        ];
        assert_eq!(
            workspace.expect(line, 1, &words).matches("differs").count(),
            3
        );
    }
    workspace.put("downloads/d/2.ans", "3");
    workspace.expect("check 1 --tests downloads/d", 2, &["are different answers"]);
    workspace.expect("check 1 --tests nowhere", 2, &["nowhere"]);
    workspace.expect("check 1 --tests boj1", 2, &["no test data"]);
    workspace.expect("check 1 --tests Cargo.toml", 2, &["no test data"]);
    workspace.put("downloads/e/input1.txt", "");
    workspace.put("downloads/e/output1.txt", "1");
    workspace.put("downloads/e/input2.txt", "");
    workspace.expect(
        "check 1 --tests downloads/e",
        2,
        &["e/output2.txt is missing"],
    );
    let mut from_inside = workspace.script("check 1 --tests a.txt");
    from_inside.current_dir(workspace.root.join("downloads/d/in"));
    expect(&mut from_inside, 1, &["WA", "0 of 1 "]);
    workspace.expect("check --tests downloads", 2, &["needs a problem"]);
}

/// Runs `script` in the workspace, with a small file system of its own at `folder`.
fn on_small_disk(workspace: &Workspace, folder: &str, size: &str, script: &str) -> Command {
    let mut command = workspace.command("unshare --map-root-user --mount sh -ec");
    command.arg(format!(
        "mkdir -p {folder}; mount -t tmpfs -o size={size} none {folder}; {script}"
    ));
    command
}

#[test]
#[ignore = "needs Linux mount namespaces"]
fn a_full_disk_is_no_verdict_and_leaves_no_half_sample() {
    let workspace = Workspace::solving("print!(\"{}\", \"1\\n\".repeat(3 << 20));");
    workspace.sample("1", "", &"1\n".repeat(3 << 20));
    for size in ["16k", "64k", "300k", "4m"] {
        let mut check = on_small_disk(&workspace, "target/judge", size, "sh scripts/check.sh 1");
        let text = expect(&mut check, 2, &[]);
        assert!(
            text.contains("No space left") || text.contains("disk"),
            "{size}: {text}"
        );
    }
    workspace.put("pasted", "1\n".repeat(100_000));
    let paste = "sh scripts/new.sh 1 --paste <pasted || test -z \"$(ls -A samples/1)\"";
    expect(
        &mut on_small_disk(&workspace, "samples/1", "16k", paste),
        0,
        &["cannot save samples/1/1.in"],
    );
}

/// The solution fills the disk when it first sees the input that shrinking ends at.
#[test]
#[ignore = "needs Linux mount namespaces"]
fn a_disk_that_fills_while_shrinking_is_no_pass() {
    let workspace = Workspace::solving(
        "let n: u64 = common::Scanner::stdin().read();
        if n == 1 << 20 { for name in 0..99 { std::fs::write(name.to_string(), [1; 1 << 19]).ok(); } }
        print!(\"{}\", n.min((1 << 20) - 1));",
    );
    let echo = "fn main() { print!(\"{}\", common::Scanner::stdin().token()) }";
    workspace.put("boj1/stress/naive.rs", echo);
    let generator =
        "fn main() { print!(\"{}\", common::Random::from_args().range(0..1u64 << 40)) }";
    workspace.put("boj1/stress/generate.rs", generator);
    let stress = "sh scripts/stress.sh 1 --seed 1 --seconds 100";
    let mut command = on_small_disk(&workspace, "target/judge/scratch", "8m", stress);
    expect(&mut command, 2, &["shrinking", "disk is full"]);
    assert!(!workspace.has("samples/1"));
}
