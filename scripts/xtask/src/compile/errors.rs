//! Reads rustc's errors, to tell whether they come from the user's code or from what the bundler
//! left out.

use crate::bundle::Listing;

/// Mismatched types, wrong numbers of arguments, and the borrow checker. Missing code causes none
/// of these.
const NEVER_FROM_PRUNING: [&str; 10] = [
    "E0061", "E0308", "E0382", "E0384", "E0499", "E0502", "E0505", "E0506", "E0596", "E0597",
];

/// How rustc starts to say that a name is unknown.
const UNKNOWN_NAME: [&str; 3] = [
    "cannot find",
    "no method named",
    "no function or associated item named",
];

/// Whether more of the libraries might mend them.
pub fn may_come_from_pruning(errors: &str) -> bool {
    let is_unrelated = |headline: &str| {
        headline.starts_with("error: aborting")
            || NEVER_FROM_PRUNING
                .iter()
                .any(|code| headline.contains(code))
    };
    !has_syntax_error(errors) && !headlines(errors).all(is_unrelated)
}

pub fn has_syntax_error(errors: &str) -> bool {
    headlines(errors).any(|headline| headline.starts_with("error: expected"))
}

/// Whether they are about a name that would be just as unknown in `whole`.
pub fn are_about_a_typo(errors: &str, whole: &Listing) -> bool {
    // Without a glob, a lone name in the solution cannot be a library's.
    let lone_names_are_own =
        !whole.solution().contains("::*") && are_all_in_solution(errors, whole);
    headlines(errors)
        .filter(|headline| UNKNOWN_NAME.iter().any(|words| headline.contains(words)))
        .any(|headline| {
            let name = headline.split('`').nth(1).unwrap_or_default();
            (lone_names_are_own && headline.ends_with("in this scope"))
                || !has_word(whole.libraries(), name)
        })
}

fn headlines(errors: &str) -> impl Iterator<Item = &str> {
    errors.lines().filter(|line| line.starts_with("error"))
}

fn has_word(text: &str, word: &str) -> bool {
    let is_letter = |character: char| character.is_alphanumeric() || character == '_';
    let mut starts = text.match_indices(word).map(|(start, _)| start);
    starts.any(|start| {
        !text[..start].ends_with(is_letter) && !text[start + word.len()..].starts_with(is_letter)
    })
}

pub fn are_all_in_solution(errors: &str, listing: &Listing) -> bool {
    let lines = listing.solution().lines().count();
    let mut places = errors
        .split("\nerror")
        .filter_map(|error| error.split_once("--> "));
    places.all(|(_, place)| {
        let line = place
            .split(':')
            .nth(1)
            .and_then(|number| number.parse::<usize>().ok());
        line.is_some_and(|line| line <= lines)
    })
}
