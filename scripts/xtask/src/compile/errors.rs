//! rustc's errors, as `--error-format=json` gives them. Only their codes and places are examined.

use crate::bundle::{Listing, FILE_NAME};
use crate::workspace::Location;
use serde::Deserialize;
use std::path::Path;

/// A feature that this compiler has, but does not allow yet.
const UNSTABLE_FEATURE: &str = "E0658";

/// Unknown names, mismatched types and the borrow checker. The bundler keeps whatever the solution
/// names, so there these are the user's own mistakes.
const EVERYDAY_MISTAKES: [&str; 14] = [
    "E0061", "E0308", "E0382", "E0384", "E0412", "E0425", "E0433", "E0499", "E0502", "E0505",
    "E0506", "E0596", "E0597", "E0599",
];

/// Why a program does not compile.
#[derive(Debug)]
pub struct BuildError {
    /// They name the user's own files and lines.
    pub messages: String,
    pub need: Option<Need>,
}

impl BuildError {
    pub(super) fn saying(messages: String) -> Self {
        Self {
            messages,
            need: None,
        }
    }
}

impl std::fmt::Display for BuildError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.messages.trim_end())
    }
}

/// What the source needs from a newer Rust. The last of these includes the first.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Need {
    NewerCompiler,
    LetChains,
}

/// A bundle that did not compile.
pub struct Failure {
    pub listing: Listing,
    pub errors: Vec<Diagnostic>,
}

impl Failure {
    pub fn to_error(&self) -> BuildError {
        self.describe(&Vec::from_iter(&self.errors))
    }

    /// Whether more library code could not make it compile.
    pub fn has_everyday_mistake(&self, main: &Location) -> bool {
        self.errors.iter().any(|error| {
            let is_everyday = error
                .code()
                .is_some_and(|code| EVERYDAY_MISTAKES.contains(&code));
            let is_own = |place: String| place.starts_with(&format!("{main}:"));
            is_everyday && self.place(error).is_some_and(is_own)
        })
    }

    /// Leaves out the errors in library code that the program may not use: those that are neither
    /// in its own folder nor shared with the `pruned` bundle.
    pub fn explain(&self, pruned: &Self, own_folder: &Location) -> BuildError {
        let shared: Vec<String> = pruned
            .errors
            .iter()
            .filter_map(|error| pruned.place(error))
            .collect();
        let is_relevant = |place: String| {
            Path::new(&place).starts_with(own_folder.to_string()) || shared.contains(&place)
        };
        let errors = self.errors.iter();
        let relevant: Vec<&Diagnostic> = errors
            .filter(|error| self.place(error).is_some_and(is_relevant))
            .collect();
        if !relevant.is_empty() {
            return self.describe(&relevant);
        }
        // Either the library's errors hide the program's own, or they made the bundler miss an item.
        let mut error = pruned.to_error();
        error.messages += "With the whole of each library, the errors are:\n\n";
        error.messages += &self.to_error().messages;
        error
    }

    /// The user's own file, line and column.
    fn place(&self, error: &Diagnostic) -> Option<String> {
        let span = error.span()?;
        let place = format!("{FILE_NAME}:{}:{}", span.line_start, span.column_start);
        Some(self.listing.lines.translate(&place))
    }

    fn describe(&self, errors: &[&Diagnostic]) -> BuildError {
        let Listing { text, lines, .. } = &self.listing;
        BuildError {
            messages: lines.translate_diagnostics(&rendered(errors.iter().copied())),
            need: errors.iter().filter_map(|error| error.need(text)).max(),
        }
    }
}

#[derive(Deserialize)]
pub struct Diagnostic {
    level: String,
    code: Option<Code>,
    spans: Vec<Span>,
    rendered: String,
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    is_primary: bool,
    line_start: u32,
    column_start: u32,
    byte_start: usize,
    byte_end: usize,
}

/// The errors in what rustc wrote to standard error.
pub fn parse(stderr: &str) -> Vec<Diagnostic> {
    let lines = stderr.lines();
    let all = lines.filter_map(|line| serde_json::from_str::<Diagnostic>(line).ok());
    all.filter(|diagnostic| diagnostic.level == "error")
        .collect()
}

pub fn rendered<'a>(errors: impl IntoIterator<Item = &'a Diagnostic>) -> String {
    errors.into_iter().map(|error| &*error.rendered).collect()
}

impl Diagnostic {
    /// As opposed to the linker's failure, or the count of errors at the end.
    pub fn is_about_the_source(&self) -> bool {
        self.code.is_some() || !self.spans.is_empty()
    }

    fn code(&self) -> Option<&str> {
        self.code.as_ref().map(|code| &*code.code)
    }

    fn span(&self) -> Option<&Span> {
        let mut spans = self.spans.iter();
        spans.find(|span| span.is_primary && span.file_name == FILE_NAME)
    }

    fn need(&self, source: &str) -> Option<Need> {
        match self.code() {
            None | Some(UNSTABLE_FEATURE) if self.span()?.is_chained_let(source)? => {
                Some(Need::LetChains)
            }
            Some(UNSTABLE_FEATURE) => Some(Need::NewerCompiler),
            _ => None,
        }
    }
}

impl Span {
    /// Whether it is the `let` in `if let Some(x) = a && x > 0`.
    fn is_chained_let(&self, source: &str) -> Option<bool> {
        let before = source.get(..self.byte_start)?.trim_end();
        let own = source.get(self.byte_start..self.byte_end)?;
        let after = source.get(self.byte_end..)?.trim_start();
        Some(own.starts_with("let ") && (before.ends_with("&&") || after.starts_with("&&")))
    }
}
