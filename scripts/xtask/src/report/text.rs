//! Shows text that is someone else's: an input, an output or a message.

use xtask_text::count_newlines;

pub const INDENT: &str = "      ";
/// For an error, or for rustc's messages.
pub const MESSAGE_LINES: usize = 45;
const SECTION_LINES: usize = 9;
const LONGEST_LINE: usize = 240;

/// One line, cut to width, unable to steer the terminal, and with nothing in it that cannot be seen.
pub fn printable(line: &str) -> String {
    let mut rest = line.chars();
    let mut shown = String::new();
    for c in rest.by_ref().take(LONGEST_LINE) {
        if is_visible(c) {
            shown.push(c);
        } else {
            shown.extend(c.escape_default());
        }
    }
    if rest.next().is_some() {
        shown += "...";
    }
    shown
}

fn is_visible(c: char) -> bool {
    if c.is_ascii() {
        return !c.is_control() || c == '\t';
    }
    // std counts these as printable. The first are the parts of Hangul, which join up to look like
    // whole syllables; the others are blank.
    let deceives = matches!(
        c,
        '\u{1100}'..='\u{11ff}' | '\u{2800}' | '\u{3164}' | '\u{ffa0}'
    );
    c.escape_debug().len() == 1 && !deceives
}

/// The first and last of the lines of `text`, `most` in all, each after `indent`.
pub fn excerpt(text: &str, most: usize, indent: &str) -> String {
    let text = text.trim_matches('\n');
    let show = |line: &str| format!("{indent}{}\n", printable(line));
    let hidden = (count_newlines(text.as_bytes()) + 1).saturating_sub(most);
    if hidden <= 1 {
        return text.lines().map(show).collect();
    }
    let head: String = text.lines().take(most - most / 3).map(show).collect();
    let mut tail: Vec<String> = text.lines().rev().take(most / 3).map(show).collect();
    tail.reverse();
    format!("{head}{indent}... {hidden} more lines\n{}", tail.concat())
}

/// Nothing if `text` has only empty lines.
pub fn section(title: &str, text: &str) -> String {
    if text.trim_start_matches('\n').is_empty() {
        return String::new();
    }
    line(&format!("{title}:")) + &excerpt(text, SECTION_LINES, &format!("{INDENT}  "))
}

/// One line under a headline.
pub fn line(text: &str) -> String {
    format!("{INDENT}{text}\n")
}

/// `1 case`, `2 cases`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

/// The first `most` names, and how many more there are.
pub fn list(names: &[String], most: usize) -> String {
    let shown: Vec<String> = names
        .iter()
        .take(most)
        .map(|name| printable(name))
        .collect();
    match names.len() - shown.len() {
        0 => shown.join(" "),
        more => format!("{} and {more} more", shown.join(" ")),
    }
}
