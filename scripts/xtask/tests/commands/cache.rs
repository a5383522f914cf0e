use crate::support::{expect, Workspace};
use std::os::unix::fs::PermissionsExt;

#[test]
fn it_compiles_again_when_anything_that_matters_changes_and_only_then() {
    let workspace = Workspace::solving("print!(\"{}\", common::a::TEXT);");
    workspace.put("common/src/lib.rs", "pub mod a; pub mod unused;");
    workspace.put(
        "common/src/a.rs",
        "pub const TEXT: &str = include_str!(\"text\");",
    );
    workspace.put("common/src/unused.rs", "");
    workspace.put("common/src/text", "1");
    workspace.sample("1", "", "1");
    // The real compiler, with a version that can be changed and a log of its compilations.
    workspace.put(
        "spy",
        "#!/bin/sh\ncase $1 in -vV) cat \"$0.version\" ;; *) printf x >>\"$0.log\" ;; esac\nexec rustc \"$@\"\n",
    );
    std::fs::set_permissions(workspace.root.join("spy"), PermissionsExt::from_mode(0o755)).unwrap();
    workspace.put("spy.version", "old");
    let compilations = || {
        workspace.put("spy.log", "");
        expect(
            workspace
                .script("check 1")
                .env("RUSTC", workspace.root.join("spy")),
            0,
            &["AC"],
        );
        workspace.get("spy.log").len()
    };
    assert_eq!((compilations(), compilations()), (1, 0));
    workspace.put("common/src/unused.rs", "pub fn f() {}");
    assert_eq!(compilations(), 0);
    workspace.put("spy.version", "new");
    assert_eq!(compilations(), 1);

    let path = workspace.root.join("common/src/text");
    let modified = path.metadata().unwrap().modified().unwrap();
    workspace.put("common/src/text", "2");
    std::fs::File::options()
        .write(true)
        .open(path)
        .unwrap()
        .set_modified(modified)
        .unwrap();
    workspace.sample("1", "", "2");
    assert_eq!(compilations(), 1);

    workspace.put("target/judge/boj1/submission/Main.rs", "edited by hand");
    assert_eq!(compilations(), 1);
    workspace.put("common/src/a/mod.rs", "");
    expect(
        workspace
            .script("check 1")
            .env("RUSTC", workspace.root.join("spy")),
        1,
        &["exactly one of"],
    );
}

#[test]
fn checks_at_once_do_not_disturb_each_other() {
    let workspace = Workspace::solving("print!(\"{}\", common::Scanner::stdin().read::<u8>());");
    (0..20).for_each(|n| workspace.sample(&n.to_string(), &n.to_string(), &n.to_string()));
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| workspace.expect("check 1", 0, &["20 of 20"]));
        }
    });
}

#[test]
fn the_programs_unused_the_longest_make_room() {
    let workspace = Workspace::solving("");
    workspace.sample("1", "", "");
    for age in 1..=6 {
        let create = |file: &str| {
            let path = format!("target/judge/boj10{age}/submission/{file}");
            workspace.put(&path, "");
            std::fs::File::create(workspace.root.join(path)).unwrap()
        };
        create("Main").set_len(90 << 20).unwrap();
        let last_used = std::time::SystemTime::now() - std::time::Duration::from_secs(age * 100);
        create("lock").set_modified(last_used).unwrap();
    }
    workspace.expect("check 1", 0, &["AC"]);
    let is_kept = |age| workspace.has(&format!("target/judge/boj10{age}/submission/Main"));
    assert_eq!(
        [1, 2, 3, 4, 5, 6].map(is_kept),
        [true, true, true, true, false, false]
    );
    let program = workspace.root.join("target/judge/boj1/submission/Main");
    assert!(program.metadata().unwrap().len() < 1 << 20);
}
