//! Puts judgements into words that fit a screen.

use crate::problem::Settings;
use crate::run::MEGABYTE;
use crate::verdict::{lines, Judgement, Verdict};
use std::io::{stderr, stdout, IsTerminal};

const WIDTH: usize = 100;
const GREEN: u8 = 32;
const RED: u8 = 31;

fn paint(colour: u8, text: &str) -> String {
    let wanted = stdout().is_terminal()
        && std::env::var_os("NO_COLOR").map_or(true, |value| value.is_empty());
    if wanted {
        format!("\x1b[{colour}m{text}\x1b[0m")
    } else {
        text.to_owned()
    }
}

/// Replaces the status line on a terminal. Empty text removes it.
pub fn progress(text: &str) {
    if stderr().is_terminal() {
        eprint!("\r\x1b[K{text}");
    }
}

/// One line of someone else's text, cut to width and unable to steer the terminal.
pub fn printable(line: &str) -> String {
    let safe = |c: char| {
        if c.is_control() && c != '\t' || c == '\u{feff}' {
            c.escape_default().collect()
        } else {
            String::from(c)
        }
    };
    line.chars()
        .take(2 * WIDTH)
        .map(safe)
        .chain(line.chars().nth(2 * WIDTH).map(|_| "...".into()))
        .collect()
}

/// The first and last of the lines of `text`, `most` in all, each after `indent`.
pub fn excerpt(text: &str, most: usize, indent: &str) -> String {
    let text = text.trim_matches('\n');
    let shown = |line: &str| format!("{indent}{}\n", printable(line));
    let head: String = text.lines().take(most - most / 3).map(shown).collect();
    let hidden = text.matches('\n').count().saturating_sub(most - 1);
    if hidden <= 1 {
        return text.lines().map(shown).collect();
    }
    let tail: Vec<String> = text.lines().rev().take(most / 3).map(shown).collect();
    format!(
        "{head}{indent}... {hidden} more lines\n{}",
        tail.into_iter().rev().collect::<String>()
    )
}

pub fn section(title: &str, text: &str) -> String {
    if text.is_empty() {
        String::new()
    } else {
        format!("      {title}:\n{}", excerpt(text, 9, "        "))
    }
}

pub fn badge(verdict: Option<Verdict>) -> String {
    let name = verdict.map_or("?".to_owned(), |verdict| format!("{verdict:?}"));
    paint(
        if verdict == Some(Verdict::AC) {
            GREEN
        } else {
            RED
        },
        &format!("{name:<3}"),
    )
}

pub fn headline(name: &str, judgement: &Judgement, settings: &Settings) -> String {
    let measured = judgement.outcome.measured;
    let (time, memory) = (
        measured.cpu.as_millis(),
        measured.peak_bytes as f64 / MEGABYTE as f64,
    );
    let Settings {
        time_limit_ms,
        memory_limit_mb,
        ..
    } = settings;
    format!(
        "  {} {name} {time:>5} / {time_limit_ms} ms {memory:>6.1} / {memory_limit_mb} MB\n",
        badge(judgement.verdict)
    )
}

/// Why a run did not pass.
pub fn details(judgement: &Judgement, input: &str, answer: &str) -> String {
    let Judgement {
        verdict,
        cause,
        differences,
        outcome,
    } = judgement;
    let mut text = excerpt(cause, 6, "      ") + &section("input", input);
    if let Some(line) = input
        .lines()
        .take(1000)
        .position(|line| line.ends_with([' ', '\t']))
    {
        text += &format!(
            "      note: input line {} ends in a space, as the judge's input may\n",
            line + 1
        );
    }
    if let Some(first) = differences.first() {
        text += &format!(
            "      line {} differs (- expected, + printed):\n",
            first + 1
        );
        text += &diff(
            differences,
            answer.as_bytes(),
            &outcome.stdout,
            *verdict == Some(Verdict::PE),
        );
    } else if !outcome.stdout.is_empty() {
        text += &section("printed", &String::from_utf8_lossy(&outcome.stdout));
    }
    if outcome.stdout.is_empty() && matches!(verdict, Some(Verdict::WA) | None) {
        text += "      it printed nothing. Note that process::exit does not flush a BufWriter\n";
    }
    text + &section("standard error", &without_panic_noise(&outcome.stderr))
}

/// Drops a panic's thread id, which differs between runs, and its advice on backtraces.
pub fn without_panic_noise(stderr: &str) -> String {
    let lines = stderr
        .lines()
        .filter(|line| !line.starts_with("note: run with `RUST_BACKTRACE"));
    let start = |line: &str| {
        line.find("panicked at ")
            .filter(|_| line.starts_with("thread '"))
            .unwrap_or(0)
    };
    lines
        .flat_map(|line| [&line[start(line)..], "\n"])
        .collect()
}

fn diff(differences: &[usize], answer: &[u8], output: &[u8], show_whitespace: bool) -> String {
    let mut text = String::new();
    for &at in differences {
        let pair = [answer, output].map(|text| lines(text).nth(at).map(String::from_utf8_lossy));
        let [wanted, got] = pair
            .each_ref()
            .map(|line| line.as_deref().unwrap_or_default().chars());
        // A long line is shown from just before its first difference.
        let agreed = wanted
            .zip(got)
            .take_while(|(wanted, got)| wanted == got)
            .count();
        let skipped = if agreed > WIDTH - 20 { agreed - 20 } else { 0 };
        for (line, (sign, colour)) in pair.iter().zip([('-', GREEN), ('+', RED)]) {
            let mut shown = line.as_deref().map_or("(no such line)".into(), |line| {
                let mut rest = line.chars().skip(skipped);
                let part: String = rest.by_ref().take(WIDTH).collect();
                let part = if show_whitespace {
                    part.replace(' ', "·").replace('\t', "→") + "↵"
                } else {
                    part
                };
                printable(&part) + if rest.next().is_some() { "..." } else { "" }
            });
            if skipped > 0 {
                shown = format!("(from column {}) {shown}", skipped + 1);
            }
            text += &format!(
                "      {:>4} {}\n",
                at + 1,
                paint(colour, &format!("{sign} {shown}"))
            );
        }
    }
    text
}
