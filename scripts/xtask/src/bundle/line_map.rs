//! Step 4: leads from a place in the submission back to the user's own file.

use serde::{Deserialize, Serialize};

/// What the judge calls the submission, and so what compiler errors and panics mention.
pub const FILE_NAME: &str = "Main.rs";

/// Both count from 1.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Origin {
    /// An index into the map's files.
    pub file: usize,
    pub position: Position,
}

/// From `start` on, the submission goes in step with `origin`. With none, it is the bundler's own
/// text.
#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(from = "SavedRun", into = "SavedRun")]
struct Run {
    start: Position,
    origin: Option<Origin>,
    /// Bit `n` is set if a space was left out just before the run's column `n`, counted from 0.
    /// Without this, compact code would need a run for every other token.
    dropped_spaces: u64,
}

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct LineMap {
    files: Vec<String>,
    /// In order of their starts.
    runs: Vec<Run>,
}

impl Position {
    pub const FIRST: Self = Self { line: 1, column: 1 };
}

impl Run {
    fn origin_of(&self, position: Position) -> Option<Origin> {
        let mut origin = self.origin?;
        if position.line == self.start.line {
            let offset = position.column - self.start.column;
            let dropped_so_far = self.dropped_spaces << 63_u32.saturating_sub(offset);
            origin.position.column += offset + dropped_so_far.count_ones();
        } else {
            origin.position.line += position.line - self.start.line;
            origin.position.column = position.column;
        }
        Some(origin)
    }

    /// Whether the run can go on to `position`, if need be by leaving out a space there.
    fn extend_to(&mut self, position: Position, origin: Option<Origin>) -> bool {
        if self.origin_of(position) == origin {
            return true;
        }
        let mut longer = *self;
        if position.line == self.start.line {
            let offset = position.column - self.start.column;
            longer.dropped_spaces |= 1_u64.checked_shl(offset).unwrap_or(0);
        }
        let fits = longer.origin_of(position) == origin;
        if fits {
            *self = longer;
        }
        fits
    }
}

impl LineMap {
    pub(super) fn new(files: Vec<String>) -> Self {
        Self {
            files,
            runs: Vec::new(),
        }
    }

    pub(super) fn of_one_file(file: String) -> Self {
        let mut map = Self::new(vec![file]);
        let position = Position::FIRST;
        map.note(position, Some(Origin { file: 0, position }));
        map
    }

    /// Notes where the text at `start` comes from. No earlier note may be further on.
    pub(super) fn note(&mut self, start: Position, origin: Option<Origin>) {
        let last = self.runs.last_mut();
        if !last.is_some_and(|run| run.extend_to(start, origin)) {
            self.runs.push(Run {
                start,
                origin,
                dropped_spaces: 0,
            });
        }
    }

    fn origin(&self, position: Position) -> Option<Origin> {
        let later = self.runs.partition_point(|run| run.start <= position);
        self.runs[..later].last()?.origin_of(position)
    }

    /// Where each piece of a line comes from.
    fn origins_on(&self, line: u32) -> Vec<Origin> {
        let start = Position { line, column: 1 };
        let later = &self.runs[self.runs.partition_point(|run| run.start < start)..];
        let starting_here = later.iter().take_while(|run| run.start.line == line);
        let mut origins: Vec<Origin> = starting_here.filter_map(|run| run.origin).collect();
        if origins.is_empty() {
            origins.extend(self.origin(start));
        }
        origins
    }

    /// `None` if the line was put together from several.
    fn origin_of_line(&self, line: u32) -> Option<Origin> {
        let origins = self.origins_on(line);
        let first = *origins.first()?;
        let is_same_line =
            |other: &Origin| other.file == first.file && other.position.line == first.position.line;
        origins.iter().all(is_same_line).then_some(first)
    }

    /// Points each `Main.rs:LINE` or `Main.rs:LINE:COLUMN` in `message` at the user's own file.
    pub fn translate(&self, message: &str) -> String {
        let marker = format!("{FILE_NAME}:");
        let mut pieces = message.split(&marker);
        let mut translated = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            translated += &self
                .relocate(piece)
                .unwrap_or_else(|| format!("{marker}{piece}"));
        }
        translated
    }

    /// `text` starts with a line number.
    fn relocate(&self, text: &str) -> Option<String> {
        let (line, rest) = leading_number(text)?;
        if let Some((column, rest)) = rest.strip_prefix(':').and_then(leading_number) {
            let Origin { file, position } = self.origin(Position { line, column })?;
            return Some(format!(
                "{}:{}:{}{rest}",
                self.files[file], position.line, position.column
            ));
        }
        let Origin { file, position } = self.origin_of_line(line)?;
        Some(format!("{}:{}{rest}", self.files[file], position.line))
    }

    /// Like [`Self::translate`], and also renumbers the margin of the lines that rustc quotes.
    pub fn translate_diagnostics(&self, message: &str) -> String {
        let mut renumbered = String::new();
        for text in message.split_inclusive('\n') {
            renumbered += &self.renumber(text).unwrap_or_else(|| text.to_owned());
        }
        self.translate(&renumbered)
    }

    fn renumber(&self, text: &str) -> Option<String> {
        let (line, rest) = quoted_line(text)?;
        let own_line = self.origins_on(line).first()?.position.line;
        let width = text.len() - rest.len();
        Some(format!("{own_line:>width$}{rest}"))
    }
}

/// Splits a line such as `12 | let x = 1;` after its number.
fn quoted_line(text: &str) -> Option<(u32, &str)> {
    leading_number(text.trim_start()).filter(|(_, rest)| rest.starts_with(' '))
}

fn leading_number(text: &str) -> Option<(u32, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = text[..text.len() - rest.len()].parse().ok()?;
    Some((number, rest))
}

/// A map has a run for each line of library code, and every cached check loads it, so runs are
/// saved without names.
type SavedRun = (u32, u32, Option<(usize, u32, u32)>, u64);

impl From<Run> for SavedRun {
    fn from(run: Run) -> Self {
        let origin = run
            .origin
            .map(|Origin { file, position }| (file, position.line, position.column));
        (run.start.line, run.start.column, origin, run.dropped_spaces)
    }
}

impl From<SavedRun> for Run {
    fn from((line, column, origin, dropped_spaces): SavedRun) -> Self {
        Self {
            start: Position { line, column },
            origin: origin.map(|(file, line, column)| Origin {
                file,
                position: Position { line, column },
            }),
            dropped_spaces,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ten lines of `main.rs`, a line of the bundler's own, and lines 3 and 4 of `lib.rs` joined on
    /// line 12, with a space left out.
    fn map() -> LineMap {
        let mut map = LineMap::new(vec!["main.rs".into(), "lib.rs".into()]);
        let at = |line, column| Position { line, column };
        let from = |file, position| Some(Origin { file, position });
        map.note(at(1, 1), from(0, at(1, 1)));
        map.note(at(7, 5), from(0, at(7, 5)));
        map.note(at(11, 1), None);
        map.note(at(12, 1), from(1, at(3, 1)));
        map.note(at(12, 21), from(1, at(4, 9)));
        map.note(at(12, 26), from(1, at(4, 15)));
        map
    }

    #[test]
    fn text_that_goes_in_step_needs_no_run_of_its_own() {
        assert_eq!(map().runs.len(), 4);
    }

    #[test]
    fn places_lead_back_to_their_files() {
        for (place, expected) in [
            ("at Main.rs:7:5:\nboom", "at main.rs:7:5:\nboom"),
            ("[Main.rs:10] [Main.rs:1]", "[main.rs:10] [main.rs:1]"),
            ("Main.rs:12:20", "lib.rs:3:20"),
            ("Main.rs:12:21", "lib.rs:4:9"),
            ("Main.rs:12:25", "lib.rs:4:13"),
            ("Main.rs:12:26", "lib.rs:4:15"),
            ("Main.rs:12:99", "lib.rs:4:88"),
            ("Main.rs:13:2", "lib.rs:5:2"),
        ] {
            assert_eq!(map().translate(place), expected);
        }
    }

    #[test]
    fn what_has_no_one_origin_stays_as_it_is() {
        for text in [
            "Main.rs:11:3",
            "Main.rs:12",
            "Main.rs:0:0",
            "Main.rs:",
            "Main.rs:x",
            "Main.rs:99999999999",
        ] {
            assert_eq!(map().translate(text), text);
        }
    }

    #[test]
    fn quoted_lines_are_renumbered_in_place() {
        let translated = map().translate_diagnostics("  --> Main.rs:13:2\n   |\n13 | x\n");
        assert_eq!(translated, "  --> lib.rs:5:2\n   |\n 5 | x\n");
    }

    #[test]
    fn a_saved_map_translates_alike() {
        let saved: LineMap = serde_json::from_str(&serde_json::to_string(&map()).unwrap()).unwrap();
        assert_eq!(
            saved.translate("Main.rs:12:25 Main.rs:11:1"),
            "lib.rs:4:13 Main.rs:11:1"
        );
    }
}
