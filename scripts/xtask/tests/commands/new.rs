use crate::support::{expect, Background, Workspace};
use serde_json::json;
use std::fs::File;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::os::fd::FromRawFd;

#[test]
fn a_new_problem_builds_and_is_never_overwritten() {
    let workspace = Workspace::with(&[]);
    workspace.expect(
        "new https://www.acmicpc.net/problem/1000",
        0,
        &["1000 ms", "256 MB", "check.sh boj1000"],
    );
    assert!(workspace.has("samples/1000"));
    workspace.expect("check 1000", 2, &["samples/1000/1.in"]);
    workspace.expect(
        "stress 1000",
        2,
        &["boj1000/stress/generate.rs", "boj1000/stress/naive.rs"],
    );
    assert_eq!(
        expect(
            &mut workspace.command("cargo build --quiet --locked --all-targets -p boj1000"),
            0,
            &[]
        ),
        ""
    );
    workspace.put("boj1000/src/main.rs", "mine");
    workspace.expect("new 1000", 0, &["left as it is"]);
    assert_eq!(workspace.get("boj1000/src/main.rs"), "mine");
}

#[test]
fn a_failed_start_leaves_no_folder() {
    let workspace = Workspace::with(&[]);
    for line in [
        "new",
        "new 0",
        "new ../1",
        "new https://codeforces.com/problem/1",
    ] {
        workspace.expect(line, 2, &["./scripts/new.sh 1000"]);
    }
    workspace.remove("scripts/templates/main.rs");
    workspace.expect("new 1", 2, &["scripts/templates/main.rs"]);
    assert!(!workspace.has("boj1"));
}

/// Both ends of a terminal at which `keys` have been typed.
fn typed(keys: &str) -> (File, File) {
    let (mut keyboard, terminal) = unsafe {
        let (mut keyboard, mut terminal) = (0, 0);
        assert_eq!(
            libc::openpty(&mut keyboard, &mut terminal, 0 as _, 0 as _, 0 as _),
            0
        );
        (File::from_raw_fd(keyboard), File::from_raw_fd(terminal))
    };
    keyboard.write_all(keys.as_bytes()).unwrap();
    (keyboard, terminal)
}

#[test]
fn a_ctrl_d_too_many_loses_nothing() {
    let workspace = Workspace::solving("");
    for (keys, status, words) in [
        (
            "\x04a\n\x04\x04b\n\x04",
            0,
            "saved samples/1/1.in and samples/1/1.out",
        ),
        ("c\n\x04\x04\x04", 2, "saved samples/1/2.in\n"),
        ("c\n\x04d\n\x04", 0, "saved samples/1/2.out"),
    ] {
        let (_keyboard, terminal) = typed(keys);
        expect(
            workspace.script("new 1 --paste").stdin(terminal),
            status,
            &[words],
        );
    }
    let saved =
        ["1.in", "1.out", "2.in", "2.out"].map(|name| workspace.get(&format!("samples/1/{name}")));
    assert_eq!(saved.concat(), "a\nb\nc\nd\n");
}

#[test]
fn paste_saves_the_next_sample() {
    let workspace = Workspace::solving("");
    workspace.put("samples/1/1.out", "kept");
    let (_keyboard, terminal) = typed("1 2\n\n가\x043\n\x04");
    expect(
        workspace.script("new 1 --paste").stdin(terminal),
        0,
        &["saved samples/1/2.in"],
    );
    assert_eq!(
        ["1.out", "2.in", "2.out"].map(|name| workspace.get(&format!("samples/1/{name}"))),
        ["kept", "1 2\n\n가\n", "3\n"]
    );
    workspace.expect("new 1 --paste", 2, &["nothing was saved"]);
}

#[test]
fn the_listener_takes_problems_and_survives_bad_requests() {
    let workspace = Workspace::with(&[]);
    let listener = Background::start(&mut workspace.script("new --listen --port 0"));
    let port: u16 = listener
        .says("127.0.0.1:")
        .split([':', ';'])
        .nth(1)
        .unwrap()
        .parse()
        .unwrap();
    workspace.expect(
        &format!("new --listen --port {port}"),
        2,
        &["in use", "--port"],
    );
    let _silent = TcpStream::connect(("127.0.0.1", port)).unwrap();
    let post = |origin: &str, body: &str, words: &str| {
        let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
        let head = format!("POST / HTTP/1.1\r\nOrigin: {origin}\r\nContent-Type: application/json");
        stream
            .write_all(format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
            .unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        assert!(reply.contains(words), "{reply}");
    };
    let title = "\"a\"\n''' ../ {{number}} \\ 열쇠 \x1b";
    let problem = |url: &str, interactive: bool, inputs: &[&str]| {
        let tests: Vec<_> = inputs
            .iter()
            .map(|input| json!({"input": input, "output": "0\n"}))
            .collect();
        json!({"name": title, "url": url, "interactive": interactive, "timeLimit": 500, "memoryLimit": 32, "tests": tests}).to_string()
    };
    let (extension, url) = ("chrome-extension://abc", "https://acmicpc.net/problem/5");
    post("https://example.com", &problem(url, false, &[]), "web page");
    post("null", &problem(url, false, &[]), "web page");
    post(extension, "{", "bad JSON");
    post(extension, &" ".repeat(9 << 20), "over the limit of 8 MB");
    post(
        extension,
        &problem("https://acmicpc.net.example.com/problem/5", false, &[]),
        "not a Baekjoon problem",
    );
    assert!(!workspace.has("boj5"));

    post(extension, &problem(url, false, &["0\n"]), "200 OK");
    let manifest: toml::Table = workspace.get("boj5/Cargo.toml").parse().unwrap();
    assert_eq!(
        manifest["package"]["metadata"]["judge"]["title"].as_str(),
        Some(title)
    );
    workspace.put("boj5/src/main.rs", "fn main() { print!(\"0\") }");
    workspace.expect("check 5", 0, &["/ 500 ms", "/ 32 MB"]);
    assert!(workspace.get("Cargo.lock").contains("boj5"));
    workspace.put("boj5/src/main.rs", "mine");
    workspace.put("samples/5/1.in", "\u{feff}0 \r\n");
    post(extension, &problem(url, false, &["7\n", "0\n"]), "200 OK");
    assert_eq!(
        [
            workspace.get("boj5/src/main.rs"),
            workspace.get("samples/5/2.in")
        ],
        ["mine", "7\n"]
    );
    assert!(!workspace.has("samples/5/3.in"));

    post(
        "moz-extension://abc",
        &problem("https://www.acmicpc.net/problem/6", true, &["0\n"]),
        "200 OK",
    );
    listener.says("./scripts/new.sh 6 --interactor");
    workspace.expect("check 6", 2, &["interactive"]);
    assert!(!workspace.has("samples/6/1.in"));
}
