//! Where two tokens need a space between them.

/// The starts of operators and comments, each of two characters.
const PAIRS: &str = "== => <= >= != += -= *= /= %= ^= &= |= && || << >> -> <- .. .= :: // /*";

/// Whether the end of `left` and the start of `right` would read as other tokens if they touched.
pub fn would_join(left: &str, right: &str) -> bool {
    let (Some(last), Some(first)) = (left.chars().next_back(), right.chars().next()) else {
        return false;
    };
    // As in `1. as f32` and `1 .max(2)`.
    let extends_number =
        (last == '.' && is_wordy(first)) || (last.is_ascii_digit() && first == '.');
    let mut pairs = PAIRS.as_bytes().chunks(3);
    (is_wordy(last) && is_wordy(first))
        || extends_number
        || pairs.any(|pair| pair[0] as char == last && pair[1] as char == first)
}

/// Whether it can be part of a name, a literal, a lifetime or a macro's variable.
fn is_wordy(character: char) -> bool {
    let may_be_letter = !character.is_ascii() && character != '\u{feff}';
    character.is_ascii_alphanumeric() || "_\"'#$".contains(character) || may_be_letter
}
