//! Reads rustc's errors, to tell whether they come from the user's code or from what the bundler
//! left out.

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

/// Whether more of the library might mend them. Compiling all of a large one takes seconds, so a
/// typo should not wait for that.
pub fn may_come_from_pruning(errors: &str) -> bool {
    let mut headlines = errors.lines().filter(|line| line.starts_with("error"));
    !headlines.any(|line| {
        line.starts_with("error: expected")
            || NEVER_FROM_PRUNING.iter().any(|code| line.contains(code))
    })
}

/// Whether they are about a name that is nowhere in `library`.
pub fn miss_a_name_outside(errors: &str, library: &str) -> bool {
    let headlines = errors.lines().filter(|line| line.starts_with("error"));
    let mut unknown = headlines
        .filter(|line| UNKNOWN_NAME.iter().any(|words| line.contains(words)))
        .filter_map(|line| line.split('`').nth(1));
    unknown.any(|name| !has_word(library, name))
}

fn has_word(text: &str, word: &str) -> bool {
    let is_letter = |character: char| character.is_alphanumeric() || character == '_';
    let mut starts = text.match_indices(word).map(|(start, _)| start);
    starts.any(|start| {
        !text[..start].ends_with(is_letter) && !text[start + word.len()..].starts_with(is_letter)
    })
}

/// Whether each is at one of the first `lines` lines of the submission.
pub fn are_all_within(errors: &str, lines: usize) -> bool {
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
