//! Compares an output with its answer, as the judge does.

use crate::{count_newlines, number, Difference, Snippet, Tolerance};

/// How many differing lines are reported.
const MOST_DIFFERENCES: usize = 4;
/// Numbers this close suggest that the problem allows an error.
const USUAL_TOLERANCE: Tolerance = Tolerance::AbsoluteOrRelative(1e-6);

#[derive(Debug, PartialEq)]
pub enum Comparison {
    Same,
    /// The right tokens, with the wrong whitespace.
    OtherWhitespace(Vec<Difference>),
    OtherTokens(Vec<Difference>, Option<Lead>),
}

/// A likely cause of the wrong tokens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lead {
    NegativeZero,
    CloseNumbers,
    OtherOrder,
}

pub fn compare(output: &[u8], answer: &[u8], tolerance: Option<Tolerance>) -> Comparison {
    // Most often nearly everything agrees, byte for byte.
    let agreed = &output[..common_prefix(output, answer)];
    let start = agreed.iter().rposition(|&byte| byte == b'\n');
    let start = start.map_or(0, |newline| newline + 1);
    let texts = Texts {
        output: &output[start..],
        answer: &answer[start..],
        tolerance,
    };
    let differences = texts.differences(1 + count_newlines(agreed));
    if differences.is_empty() {
        Comparison::Same
    } else if texts.has_same_tokens() {
        Comparison::OtherWhitespace(differences)
    } else {
        Comparison::OtherTokens(differences, texts.lead())
    }
}

/// Two whole texts, or two lines.
#[derive(Clone, Copy)]
struct Texts<'a> {
    output: &'a [u8],
    answer: &'a [u8],
    tolerance: Option<Tolerance>,
}

impl Texts<'_> {
    /// A missing line counts as an empty one, so blank lines at the end make no difference.
    fn differences(self, first_line: usize) -> Vec<Difference> {
        let mut printed_lines = lines(self.output);
        let mut expected_lines = lines(self.answer);
        let mut differences = Vec::new();
        for line in first_line.. {
            let printed = printed_lines.next();
            let expected = expected_lines.next();
            let have_ended = printed.is_none() && expected.is_none();
            if have_ended || differences.len() == MOST_DIFFERENCES {
                break;
            }
            let pair = Texts {
                output: printed.unwrap_or_default(),
                answer: expected.unwrap_or_default(),
                tolerance: self.tolerance,
            };
            if !pair.is_same_line() {
                let (in_output, in_answer) = pair.first_difference_in_line();
                differences.push(Difference {
                    line,
                    expected: expected.map(|text| Snippet::around(text, in_answer)),
                    printed: printed.map(|text| Snippet::around(text, in_output)),
                    is_whitespace: pair.has_same_tokens(),
                });
            }
        }
        differences
    }

    /// The judge lets a line end in one space more than the answer's, or in any number fewer.
    fn is_same_line(self) -> bool {
        let printed = without_final_spaces(self.output);
        let expected = without_final_spaces(self.answer);
        let printed_spaces = self.output.len() - printed.len();
        let expected_spaces = self.answer.len() - expected.len();
        if printed_spaces > expected_spaces + 1 {
            return false;
        }
        printed == expected || agree(words(printed), words(expected), |a, b| self.is_same(a, b))
    }

    /// Offsets into the output and the answer. They differ if close numbers of other lengths came first.
    fn first_difference_in_line(self) -> (usize, usize) {
        let mut in_output = 0;
        let mut in_answer = 0;
        for (printed, expected) in words(self.output).zip(words(self.answer)) {
            if !self.is_same(printed, expected) {
                let agreed = common_prefix(printed, expected);
                return (in_output + agreed, in_answer + agreed);
            }
            in_output += printed.len() + 1;
            in_answer += expected.len() + 1;
        }
        // One line has ended, and no space follows its last word.
        (in_output - 1, in_answer - 1)
    }

    fn is_same(self, printed: &[u8], expected: &[u8]) -> bool {
        let is_close = |tolerance| number::is_close(printed, expected, tolerance);
        printed == expected || self.tolerance.is_some_and(is_close)
    }

    fn has_same_tokens(self) -> bool {
        agree(tokens(self.output), tokens(self.answer), |a, b| {
            self.is_same(a, b)
        })
    }

    fn lead(self) -> Option<Lead> {
        let with_usual_tolerance = Texts {
            tolerance: self.tolerance.or(Some(USUAL_TOLERANCE)),
            ..self
        };
        let mut pairs = tokens(self.output).zip(tokens(self.answer));
        if pairs.any(|(printed, expected)| number::has_negative_zero(printed, expected)) {
            Some(Lead::NegativeZero)
        } else if self.answer.contains(&b'.') && with_usual_tolerance.has_same_tokens() {
            Some(Lead::CloseNumbers)
        } else if unordered_hash(self.output) == unordered_hash(self.answer) {
            Some(Lead::OtherOrder)
        } else {
            None
        }
    }
}

/// Whether the sequences are equally long, and `same` holds for each pair.
fn agree<'a>(
    mut printed: impl Iterator<Item = &'a [u8]>,
    mut expected: impl Iterator<Item = &'a [u8]>,
    same: impl Fn(&[u8], &[u8]) -> bool,
) -> bool {
    loop {
        match (printed.next(), expected.next()) {
            (None, None) => return true,
            (Some(one), Some(other)) if same(one, other) => {}
            _ => return false,
        }
    }
}

fn common_prefix(one: &[u8], other: &[u8]) -> usize {
    one.iter().zip(other).take_while(|(a, b)| a == b).count()
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    lines.map(|line| line.strip_suffix(b"\n").unwrap_or(line))
}

/// Unlike tokens, words are parted by exactly one space, and so may be empty.
fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|&byte| byte == b' ')
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let pieces = text.split(u8::is_ascii_whitespace);
    pieces.filter(|token| !token.is_empty())
}

fn without_final_spaces(line: &[u8]) -> &[u8] {
    let spaces = line.iter().rev().take_while(|&&byte| byte == b' ').count();
    &line[..line.len() - spaces]
}

/// The same for the same tokens in any order. It only prompts a hint, so it is cheap, not strong.
fn unordered_hash(text: &[u8]) -> u64 {
    let mix = |state: u64, &byte: &u8| {
        let product = (state ^ u64::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let folded = product ^ (product >> 29);
        folded.wrapping_mul(folded | 1)
    };
    let hashes = tokens(text).map(|token| token.iter().fold(1, mix));
    hashes.fold(0, u64::wrapping_add)
}

#[cfg(test)]
mod tests;
