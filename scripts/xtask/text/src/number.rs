//! Compares two tokens within a tolerance. A token may hold text beside its numbers, as `1.5%` does.

/// Whether `printed` is `expected`, but for errors within `tolerance` in its numbers.
pub fn is_close(printed: &[u8], expected: &[u8], tolerance: f64) -> bool {
    pieces_agree(printed, expected, |printed, expected| {
        if is_integer(printed) && is_integer(expected) {
            // Too long for an `i128`, they would have to be the same text.
            let value = printed.parse::<i128>();
            return value.is_ok() && value == expected.parse();
        }
        let (Ok(printed), Ok(expected)) = (printed.parse::<f64>(), expected.parse::<f64>()) else {
            return false;
        };
        // In binary, 0.563 - 0.562 comes out a hair over 0.001.
        let allowed = tolerance * expected.abs().max(1.0) * (1.0 + 1e-9);
        expected.is_finite() && (printed - expected).abs() <= allowed
    })
}

/// Whether the tokens are the same, but for a minus sign that was printed before a zero.
pub fn is_same_but_for_negative_zero(printed: &[u8], expected: &[u8]) -> bool {
    pieces_agree(printed, expected, |printed, expected| {
        printed.strip_prefix('-') == Some(expected) && expected.parse() == Ok(0.0)
    })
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
    if matches!(text.get(end), Some(b'e' | b'E')) {
        let exponent = after_sign(end + 1);
        if after_digits(exponent) > exponent {
            end = after_digits(exponent);
        }
    }
    std::str::from_utf8(&text[..end]).ok()
}
