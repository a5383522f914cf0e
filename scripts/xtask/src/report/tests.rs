//! Pins the report's layout. To accept a change: `UPDATE_EXPECT=1 ./scripts/test.sh`.

use super::*;
use crate::judge::{Case, Crash, Diagnosis, Finding, Judgement, Overflow, Replay};
use crate::problem::{Problem, ProblemId};
use crate::process::{Ending, Measured, Outcome, Speaker, Transcript};
use expect_test::expect;
use std::time::Duration;
use xtask_text::{compare, Comparison};

fn with_report(show: impl FnOnce(Report, &Problem) -> String) -> String {
    let folder = tempfile::tempdir().unwrap();
    let workspace = Workspace::new(folder.path().into(), folder.path().into());
    let manifest = "package = { edition = '2021', metadata.judge = { time-limit-ms = 1000, memory-limit-mb = 64 } }";
    workspace.at("boj1/Cargo.toml").create(manifest).unwrap();
    let problem = Problem::load(&workspace, &ProblemId::numbered(1)).unwrap();
    let report = Report {
        workspace: &workspace,
        has_colour: false,
    };
    // A first line that is not indented keeps `expect!` from trimming the rest.
    format!("boj1\n{}", show(report, &problem))
}

fn explained(input: &str, finding: Finding, stdout: &str, stderr: &str) -> String {
    let measured = Measured {
        ending: Ending::Exited(0),
        cpu: Duration::from_millis(12),
        wall: Duration::ZERO,
        peak_bytes: 5 << 19,
        has_read_placeholder: false,
    };
    let outcome = Outcome {
        measured,
        stdout: stdout.into(),
        stderr: stderr.into(),
    };
    let judgement = Judgement { finding, outcome };
    let case = Case {
        input: input.into(),
        answer: None,
    };
    with_report(|report, problem| {
        report.headline("1", 3, &judgement, &problem.settings)
            + &report.details(problem, &case, &judgement)
    })
}

fn compared(output: &str, answer: &str) -> String {
    let finding = match compare(output.as_bytes(), answer.as_bytes(), None) {
        Comparison::Same => Finding::Accepted,
        Comparison::OtherWhitespace(differences) => Finding::WrongWhitespace(differences),
        Comparison::OtherTokens(differences, lead) => Finding::WrongTokens(differences, lead),
    };
    explained("", finding, output, "")
}

#[test]
fn a_wrong_answer_shows_what_cannot_be_seen() {
    let answer = "1\u{a0}2\nok\n가\u{3164}\u{200b}\n*\nend\n";
    expect![[r#"
        boj1
          WA  1      12 / 1000 ms    2.5 / 64 MB
              line 1 differs (- expected, + printed):
                 1 - 1\u{a0}2
                 1 + 1 2
                 3 - 가\u{3164}\u{200b}
                 3 + \u{1100}\u{1161}\u{1b}[31m
                 4 - *↵
                 4 + *··↵
                 5 - end
                 5 + (no such line)
    "#]]
    .assert_eq(&compared(
        "1 2\nok\n\u{1100}\u{1161}\x1b[31m\n*  \n",
        answer,
    ));
}

#[test]
fn wrong_whitespace_is_drawn() {
    expect![[r#"
        boj1
          PE  1      12 / 1000 ms    2.5 / 64 MB
              line 1 differs (- expected, + printed):
                 1 - 1·2↵
                 1 + 1··2→\r↵
    "#]]
    .assert_eq(&compared("1  2\t\r\n", "1 2\n"));
}

#[test]
fn a_long_line_is_cut_around_its_difference() {
    let line = |middle| format!("{}{middle}{}", "a".repeat(500), "z".repeat(500));
    expect![[r#"
        boj1
          WA  1      12 / 1000 ms    2.5 / 64 MB
              line 1 differs (- expected, + printed):
                 1 - (from column 481) aaaaaaaaaaaaaaaaaaaa2zzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzz...
                 1 + (from column 481) aaaaaaaaaaaaaaaaaaaa1zzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzz...
    "#]].assert_eq(&compared(&line("1"), &line("2")));
}

#[test]
fn each_lead_is_worded() {
    let leads = [
        ("-0.00", "0.00"),
        ("0.5000001", "0.5"),
        ("2 1", "1 2"),
        ("", "1"),
    ];
    expect![[r#"
        boj1
          WA  1      12 / 1000 ms    2.5 / 64 MB
              hint: the output has a negative zero. A small negative number keeps its sign when it is rounded.
              line 1 differs (- expected, + printed):
                 1 - 0.00
                 1 + -0.00
        boj1
          WA  1      12 / 1000 ms    2.5 / 64 MB
              hint: the numbers are close. If the problem allows an error, set `tolerance` in Cargo.toml.
              line 1 differs (- expected, + printed):
                 1 - 0.5
                 1 + 0.5000001
        boj1
          WA  1      12 / 1000 ms    2.5 / 64 MB
              hint: only the order is different. If the problem allows that, write a checker: ./scripts/new.sh 1 --checker
              line 1 differs (- expected, + printed):
                 1 - 1 2
                 1 + 2 1
        boj1
          WA  1      12 / 1000 ms    2.5 / 64 MB
              line 1 differs (- expected, + printed):
                 1 - 1
                 1 + (no such line)
              the solution printed nothing. If it uses a BufWriter, flush that before process::exit.
    "#]].assert_eq(
        &leads
            .map(|(output, answer)| compared(output, answer))
            .concat(),
    );
}

#[test]
fn a_panic_comes_with_an_excerpt_of_the_input() {
    let input: String = (1..=30).map(|n| format!("{n}\n")).collect();
    let stderr = "\nthread 'main' (7) panicked at boj1/src/main.rs:2:5:\nboom\nnote: run with `RUST_BACKTRACE=1`\n";
    let text = explained(
        &input.replace("20\n", "20 \n"),
        Finding::Crash(Crash::Panic),
        "so far",
        stderr,
    );
    expect![[r#"
        boj1
          RE  1      12 / 1000 ms    2.5 / 64 MB
              it panicked
              input:
                1
                2
                3
                4
                5
                6
                ... 21 more lines
                28
                29
                30
              note: input line 20 ends in a space. The judge's input may have such spaces too.
              printed:
                so far
              standard error:
                panicked at boj1/src/main.rs:2:5:
                boom
    "#]]
    .assert_eq(&text);
}

#[test]
fn a_diagnosis_shows_all_that_it_found() {
    let last_lines = vec![
        (Speaker::Solution, "? 5".into()),
        (Speaker::Interactor, "<".into()),
    ];
    let diagnosis = Diagnosis {
        replay: Some(Replay::Recorded(Transcript {
            earlier_lines: 7,
            last_lines,
        })),
        passes_without_final_blank_lines: true,
        debug_output: "[boj1/src/main.rs:3] n = 1\n".into(),
        debug_build_error: None,
        overflow: Some(Overflow {
            message: "attempt to add with overflow".into(),
            place: "common/src/a.rs:2:5".into(),
            caller: Some("boj1/src/main.rs:4:9".into()),
        }),
        panic_caller: Some("boj1/src/main.rs:5:9".into()),
    };
    expect![[r#"
        boj1
              the solution's call is at boj1/src/main.rs:5:9
              the dialogue:
                ... 7 earlier lines
                solution:   ? 5
                interactor: <
              hint: the solution passes without the blank line at the end of the input.
              If the problem's input has no such line, delete it from the sample.
              standard error of the debug build:
                [boj1/src/main.rs:3] n = 1
              possible cause: integer overflow at common/src/a.rs:2:5, called from boj1/src/main.rs:4:9 (attempt to add with overflow)
              On the judge, the value wraps around silently. If you want that, use a method like wrapping_add.
    "#]].assert_eq(&with_report(|report, _| report.diagnosis(&diagnosis)));
}

#[test]
fn a_summary_names_each_group() {
    let mut summary = Vec::from_iter((1..=22).map(|n| (format!("boj{n}"), Standing::Passed)));
    summary[3].1 = Standing::Failed;
    summary.push(("boj30".into(), Standing::Skipped(Skip::Unfinished)));
    summary.push(("boj31".into(), Standing::Unable));
    expect![[r#"
        boj1

        passed: boj1 boj2 boj3 boj5 boj6 boj7 boj8 boj9 boj10 boj11 boj12 boj13 boj14 boj15 boj16 boj17 boj18 boj19 boj20 boj21 and 1 more
        failed: boj4
        not judged, because of an error: boj31
        not judged, unfinished: boj30
        21 passed, 1 failed, 2 not judged
    "#]].assert_eq(&with_report(|report, _| report.summary(&summary)));
}
