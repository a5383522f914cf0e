//! The two problems that come with the workspace.

use crate::support::{expect, Workspace};

fn each_common_mistake_fails_the_sample_of_its_name(name: &str, samples: &str) {
    let workspace = Workspace::with(&[name, samples]);
    for (mistake, text) in workspace.mistakes(name).unwrap() {
        workspace.put(&format!("{name}/src/main.rs"), text);
        workspace.expect(&format!("check {name}"), 1, &[&format!("WA  {mistake} ")]);
    }
}

#[test]
#[ignore = "test.sh runs it unless the problem has been deleted"]
fn boj9328_samples_catch_the_common_mistakes() {
    each_common_mistake_fails_the_sample_of_its_name("boj9328", "samples/9328");
}

#[test]
#[ignore = "test.sh runs it unless the problem has been deleted"]
fn boj1194_samples_catch_the_common_mistakes() {
    each_common_mistake_fails_the_sample_of_its_name("boj1194", "samples/1194");
}

/// Each case is an input, and either the answer or the one line on standard error.
fn answers(name: &str, cases: &[(&str, &str)]) {
    let workspace = Workspace::with(&[name]);
    workspace.put(
        "Main.rs",
        workspace.expect(&format!("bundle {name}"), 0, &[]),
    );
    assert_eq!(
        expect(
            &mut workspace.command("rustc --edition 2021 -O -o Main Main.rs"),
            0,
            &[]
        ),
        ""
    );
    for (input, said) in cases {
        workspace.put("input", input);
        let mut main = workspace.command("./Main");
        main.stdin(std::fs::File::open(workspace.root.join("input")).unwrap());
        assert_eq!(
            expect(&mut main, i32::from(said.starts_with("input line")), &[]),
            format!("{said}\n")
        );
    }
}

#[test]
#[ignore = "test.sh runs it unless the problem has been deleted"]
fn boj9328_refuses_bad_input_and_accepts_untidy_input() {
    let corridor = format!(
        "1\n3 100\n{0}\n${1}.\n{0}\n0\n",
        "*".repeat(100),
        ".$".repeat(49)
    )
    .replace("\n$.", "\n*.");
    answers(
        "boj9328",
        &[
            ("\u{feff}1\r\n\r\n 2  2 \r\n$A \r\n**\r\n0", "1"),
            (&corridor, "49"),
            ("", "input line 1: expected i32, found the end of the input"),
            (
                "101\n",
                "input line 1: expected a value from 0 to 100, found 101",
            ),
            (
                "1\n2 101\n",
                "input line 2: expected a value from 2 to 100, found 101",
            ),
            (
                "1\n2 2\n..\n",
                "input line 4: expected a row, found the end of the input",
            ),
            (
                "1\n2 2\n..\n...\n0\n",
                "input line 4: expected a row of 2 cells, found \"...\"",
            ),
            (
                "1\n2 2\n.#\n..\n0\n",
                "input line 3: unknown cell '#' in column 2",
            ),
            (
                "1\n2 2\n..\n..\naB\n",
                "input line 5: expected the keys held, as lower-case letters or 0",
            ),
        ],
    );
}

#[test]
#[ignore = "test.sh runs it unless the problem has been deleted"]
fn boj1194_refuses_bad_input_and_accepts_untidy_input() {
    answers(
        "boj1194",
        &[
            ("\u{feff}2 2 \r\n\r\n0a \r\n#1", "2"),
            (
                "51 1\n",
                "input line 1: expected a value from 1 to 50, found 51",
            ),
            ("1 3\n0g1\n", "input line 2: unknown cell 'g' in column 2"),
            ("1 2\n.1\n", "input line 2: the maze has no start '0'"),
            (
                "3 2\n01\n.0\n..\n",
                "input line 3: the maze has a second start '0'",
            ),
            ("1 2\n0.\n", "input line 2: the maze has no exit '1'"),
        ],
    );
}
