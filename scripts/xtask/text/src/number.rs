//! Compares two tokens within a tolerance. A token may hold text beside its numbers, as `1.5%` does.

/// The error that a problem allows.
#[derive(Clone, Copy, Debug)]
pub enum Tolerance {
    AbsoluteOrRelative(f64),
    Absolute(f64),
}

/// Whether `printed` is `expected`, but for errors within `tolerance` in its numbers.
pub fn is_close(printed_token: &[u8], expected_token: &[u8], tolerance: Tolerance) -> bool {
    pieces_agree(printed_token, expected_token, |printed, expected| {
        let stands_alone = expected.len() == expected_token.len();
        if is_integer(printed) && is_integer(expected) {
            return stands_alone && is_negated_zero(printed, expected);
        }
        // Beside text, an integer is a label, as in `#1:` or `x3`.
        let is_label = !stands_alone && is_integer(expected);
        !is_label && is_within(printed, expected, tolerance)
    })
}

fn is_within(printed: &str, expected: &str, tolerance: Tolerance) -> bool {
    let (Ok(printed), Ok(expected)) = (printed.parse::<f64>(), expected.parse::<f64>()) else {
        return false;
    };
    let allowed = match tolerance {
        Tolerance::AbsoluteOrRelative(error) => error * expected.abs().max(1.0),
        Tolerance::Absolute(error) => error,
    };
    // In binary, 0.563 - 0.562 comes out a hair over 0.001.
    let allowed = allowed * (1.0 + 1e-9) + expected.abs() * f64::EPSILON;
    expected.is_finite() && (printed - expected).abs() <= allowed
}

/// Whether the tokens differ, and only in a minus sign that was printed before a zero.
pub fn has_negative_zero(printed: &[u8], expected: &[u8]) -> bool {
    printed.len() > expected.len() && pieces_agree(printed, expected, is_negated_zero)
}

fn is_negated_zero(printed: &str, expected: &str) -> bool {
    printed.strip_prefix('-') == Some(expected) && expected.parse() == Ok(0.0)
}

fn is_integer(number: &str) -> bool {
    !number.contains(['.', 'e', 'E'])
}

/// Walks both tokens. Numbers that differ go to `numbers_agree`, and all else must be the same.
fn pieces_agree(
    mut printed: &[u8],
    mut expected: &[u8],
    numbers_agree: impl Fn(&str, &str) -> bool,
) -> bool {
    while !printed.is_empty() && !expected.is_empty() {
        match (leading_number(printed), leading_number(expected)) {
            (Some(one), Some(other)) if one == other || numbers_agree(one, other) => {
                printed = &printed[one.len()..];
                expected = &expected[other.len()..];
            }
            (None, None) if printed[0] == expected[0] => {
                printed = &printed[1..];
                expected = &expected[1..];
            }
            _ => return false,
        }
    }
    printed.is_empty() && expected.is_empty()
}

/// The decimal number that `text` starts with, such as `-1.5e-3`. Words like `NaN` are not numbers.
fn leading_number(text: &[u8]) -> Option<&str> {
    let after_sign = |at: usize| at + usize::from(matches!(text.get(at), Some(b'-' | b'+')));
    let after_digits =
        |at: usize| at + text[at..].iter().take_while(|c| c.is_ascii_digit()).count();

    let mut end = after_digits(after_sign(0));
    if text.get(end) == Some(&b'.') {
        end = after_digits(end + 1);
    }
    if !text[..end].iter().any(u8::is_ascii_digit) {
        return None;
    }
    // All of `10.0.0.1` or `2024.01.05` is one piece, which then equals nothing but itself.
    while text.get(end) == Some(&b'.') && after_digits(end + 1) > end + 1 {
        end = after_digits(end + 1);
    }
    if matches!(text.get(end), Some(b'e' | b'E')) {
        let exponent = after_sign(end + 1);
        if after_digits(exponent) > exponent {
            end = after_digits(exponent);
        }
    }
    std::str::from_utf8(&text[..end]).ok()
}
