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
        ] {
            workspace.put(&format!("{folder}/{input}"), "");
            workspace.put(&format!("{folder}/{answer}"), "2");
        }
        workspace.put(&format!("{folder}/problem.yaml"), "");
        workspace.put(&format!("{folder}/.DS_Store"), "");
        let words = [
            "WA  data/secret/g1/01 ",
            "0 of 5",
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
