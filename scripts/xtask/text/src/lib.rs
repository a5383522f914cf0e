//! The loops that touch every byte of a sample, which may be tens of megabytes.
//!
//! They are a crate of their own so that they are optimised, while the rest of the scripts' program
//! builds quickly. Keep the public functions free of generics, or they are compiled in the caller.

mod compare;
mod difference;
mod number;

pub use compare::{compare, Comparison, Lead};
pub use difference::{Difference, Snippet};
pub use number::Tolerance;

use std::hash::{DefaultHasher, Hasher};

/// The same for the same bytes, within one build of the program.
pub fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}

pub fn count_newlines(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte == b'\n').count()
}

/// LF line ends and a final newline. Spaces and blank lines stay: some problems count them.
pub fn tidy(mut text: String) -> String {
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text
}

/// Up to the end of the last line that has anything but whitespace on it.
pub fn without_final_blank_lines(text: &str) -> &str {
    let visible = text.trim_end().len();
    if visible == 0 {
        return "";
    }
    match text[visible..].find('\n') {
        Some(spaces) => &text[..=visible + spaces],
        None => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tidying_keeps_spaces_and_blank_lines() {
        assert_eq!(tidy("a \r\n\r\nb\rc".into()), "a \n\nb\nc\n");
        assert_eq!(tidy(String::new()), "");
    }

    #[test]
    fn only_whole_blank_lines_are_cut() {
        assert_eq!(without_final_blank_lines("a\n\nb \n \n\n"), "a\n\nb \n");
        assert_eq!(without_final_blank_lines("a "), "a ");
        assert_eq!(without_final_blank_lines(" \n"), "");
    }
}
