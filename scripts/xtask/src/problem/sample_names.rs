//! Works out which files form samples. An input and its answer have the same path, but for the
//! words that mean "input" and "answer":
//!
//! | where the word is | input | answer |
//! | --- | --- | --- |
//! | after a dot | `1.in`, `TASK.INP`, `task.in.2a` | `1.ans`, `TASK.OUT`, `task.out.2a` |
//! | in the name | `input1.txt` | `output1.txt` |
//! | in a folder | `in/a.txt` | `out/a.txt` |
//! | nowhere, as in Polygon | `01` | `01.a` |

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

const INPUT_WORDS: [&str; 4] = ["in", "inp", "input", "inputs"];
const ANSWER_WORDS: [&str; 6] = ["out", "output", "outputs", "ans", "answer", "answers"];

/// The files of one sample. Half a sample is listed too, so that it is never passed over in silence.
#[derive(Debug, Default, PartialEq)]
pub struct Pair {
    pub name: String,
    /// If it is missing, the path that it would have.
    pub input: String,
    pub answers: Vec<String>,
    /// The path that an answer would have.
    pub new_answer: String,
}

#[derive(Debug, Default, PartialEq)]
pub struct Pairing {
    /// In natural order, 2 before 10.
    pub pairs: Vec<Pair>,
    pub other_files: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Input,
    Answer,
}

/// Where a path has the word that gives its side. Of several such words, the first kind counts.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
enum Style {
    AfterDot,
    InFolder,
    InName,
    Polygon,
}

struct SampleFile<'a> {
    path: &'a str,
    side: Side,
    style: Style,
    /// The word that gives its side.
    word: Range<usize>,
}

impl<'a> SampleFile<'a> {
    /// `alike` are the paths that differ from it only in such words. In `in/big_answer.txt` beside
    /// `out/big_answer.txt`, the word that counts is the one in which they differ.
    fn parse(path: &'a str, alike: &[&str]) -> Option<Self> {
        let name_start = path.rfind('/').map_or(0, |slash| slash + 1);
        let file = match Self::by_word(path, name_start, alike) {
            Some(file) => file,
            None => Self::polygon(path, name_start)?,
        };
        file.has_data_endings(name_start).then_some(file)
    }

    fn by_word(path: &'a str, name_start: usize, alike: &[&str]) -> Option<Self> {
        let mut differing = Vec::new();
        let mut shared = Vec::new();
        // From the last word, so that it wins among those of one style.
        for (nth, (word, side)) in side_words(path).into_iter().enumerate().rev() {
            let style = if word.start < name_start {
                Style::InFolder
            } else if path[..word.start].ends_with('.') {
                Style::AfterDot
            } else {
                Style::InName
            };
            let file = Self {
                path,
                side,
                style,
                word,
            };
            let mut other_sides = alike.iter().filter_map(|other| nth_side(other, nth));
            if other_sides.any(|other| other != side) {
                differing.push(file);
            } else {
                shared.push(file);
            }
        }
        let choices = if differing.is_empty() {
            shared
        } else {
            differing
        };
        choices.into_iter().min_by_key(|file| file.style)
    }

    fn polygon(path: &'a str, name_start: usize) -> Option<Self> {
        let name = &path[name_start..];
        let (number, side) = match name.strip_suffix(".a") {
            Some(number) => (number, Side::Answer),
            None => (name, Side::Input),
        };
        number.parse::<u64>().ok()?;
        Some(Self {
            path,
            side,
            style: Style::Polygon,
            word: name_start + number.len()..path.len(),
        })
    }

    /// Any other ending marks a file such as `1.in.bak`, `1.in~` or `input.py`.
    fn has_data_endings(&self, name_start: usize) -> bool {
        let mut endings = self.path[self.word.end.max(name_start)..].split('.');
        let is_whole_word = endings.next() == Some("") || self.style != Style::AfterDot;
        let is_data = |ending: &str| {
            let is_number = ending.starts_with(|c: char| c.is_ascii_digit())
                && ending.chars().all(char::is_alphanumeric);
            let is_side = without_side_words(ending).is_empty() && !ending.is_empty();
            is_number || is_side || ending.eq_ignore_ascii_case("txt")
        };
        is_whole_word && endings.all(is_data)
    }

    /// The same for `2.IN.txt` and `2.out`, and for `in/a.in` and `out/a.out`.
    fn key(&self) -> (Style, String) {
        (self.style, without_side_words(&self.name()))
    }

    /// `task.2a` for `task.in.2a`. A word in any other place is left in.
    fn name(&self) -> String {
        let Range { start, end } = self.word;
        match self.style {
            Style::AfterDot => format!("{}{}", &self.path[..start - 1], &self.path[end..]),
            Style::Polygon => self.path[..start].to_owned(),
            Style::InName | Style::InFolder => self.path.to_owned(),
        }
    }

    /// A path for the other half of its sample.
    fn counterpart(&self) -> String {
        let is_long = self.word.len() > 3;
        let word = match (self.side, self.style) {
            (Side::Input, Style::Polygon) => ".a",
            (Side::Answer, Style::Polygon) => "",
            (Side::Input, _) if is_long => "output",
            (Side::Answer, _) if is_long => "input",
            (Side::Input, _) => "out",
            (Side::Answer, _) => "in",
        };
        let mut path = self.path.to_owned();
        path.replace_range(self.word.clone(), word);
        path
    }

    /// A sample with no answer so far.
    fn to_pair(&self) -> Pair {
        let (input, new_answer) = match self.side {
            Side::Input => (self.path.to_owned(), self.counterpart()),
            Side::Answer => (self.counterpart(), self.path.to_owned()),
        };
        Pair {
            name: self.name(),
            input,
            answers: Vec::new(),
            new_answer,
        }
    }
}

/// The runs of letters in `path` that mean "input" or "answer".
fn side_words(path: &str) -> Vec<(Range<usize>, Side)> {
    let mut words = Vec::new();
    let mut start = 0;
    for piece in path.split_inclusive(|c: char| !c.is_alphabetic()) {
        let word = piece.trim_end_matches(|c: char| !c.is_alphabetic());
        let is_among = |list: &[&str]| list.iter().any(|one| one.eq_ignore_ascii_case(word));
        if is_among(&INPUT_WORDS) {
            words.push((start..start + word.len(), Side::Input));
        } else if is_among(&ANSWER_WORDS) {
            words.push((start..start + word.len(), Side::Answer));
        }
        start += piece.len();
    }
    words
}

fn nth_side(path: &str, nth: usize) -> Option<Side> {
    side_words(path).get(nth).map(|&(_, side)| side)
}

fn without_side_words(path: &str) -> String {
    let mut rest = path.to_lowercase();
    for (word, _) in side_words(&rest).into_iter().rev() {
        rest.replace_range(word, "");
    }
    without_txt(&rest).to_owned()
}

fn without_txt(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((stem, ending)) if ending.eq_ignore_ascii_case("txt") => stem,
        _ => name,
    }
}

pub fn is_sample_file(path: &str) -> bool {
    SampleFile::parse(path, &[]).is_some()
}

pub fn is_input_folder(name: &str) -> bool {
    matches!(side_words(name)[..], [(_, Side::Input)])
}

pub fn pair_up(paths: &[String]) -> Pairing {
    let mut pairing = Pairing::default();
    let mut similar: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for path in paths {
        similar
            .entry(without_side_words(path))
            .or_default()
            .push(path);
    }
    let mut alike: BTreeMap<(Style, String), Vec<SampleFile>> = BTreeMap::new();
    for path in paths {
        match SampleFile::parse(path, &similar[&without_side_words(path)]) {
            Some(file) => alike.entry(file.key()).or_default().push(file),
            None => pairing.other_files.push(path.clone()),
        }
    }
    // A stray `input.txt` is half a sample only where other samples are named in its style.
    let mut styles_in_use = BTreeSet::from([Style::AfterDot]);
    for files in alike.values() {
        if files.iter().any(|file| file.side != files[0].side) {
            styles_in_use.insert(files[0].style);
        }
    }
    for files in alike.values() {
        if styles_in_use.contains(&files[0].style) {
            pairing.pairs.extend(pairs_among(files));
        } else {
            pairing
                .other_files
                .extend(files.iter().map(|file| file.path.to_owned()));
        }
    }
    pairing
        .pairs
        .sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
    alphanumeric_sort::sort_str_slice(&mut pairing.other_files);
    pairing
}

/// `files` have the same key. With several inputs, as `a.in` and `A.in`, exact names decide.
fn pairs_among(files: &[SampleFile]) -> Vec<Pair> {
    let (inputs, answers): (Vec<&SampleFile>, Vec<&SampleFile>) =
        files.iter().partition(|file| file.side == Side::Input);
    let mut pairs: Vec<Pair> = inputs.iter().map(|input| input.to_pair()).collect();
    if let [pair] = &mut pairs[..] {
        pair.name = without_txt(&pair.name).to_owned();
        pair.answers = answers
            .iter()
            .map(|answer| answer.path.to_owned())
            .collect();
        return pairs;
    }
    for answer in answers {
        let is_its_own = |pair: &Pair| pair.name == answer.name() || pair.new_answer == answer.path;
        if !pairs.iter().any(is_its_own) {
            pairs.push(answer.to_pair());
        }
        for pair in pairs.iter_mut().filter(|pair| is_its_own(pair)) {
            pair.answers.push(answer.path.to_owned());
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;
    use expect_test::expect;

    fn paired(paths: &str) -> String {
        let pairing = pair_up(&Vec::from_iter(paths.split_whitespace().map(String::from)));
        let line = |pair: &Pair| format!("{}: {} {:?}\n", pair.name, pair.input, pair.answers);
        pairing.pairs.iter().map(line).collect::<String>() + &pairing.other_files.join(" ")
    }

    #[test]
    fn each_contests_naming_is_paired_in_natural_order() {
        let paths = "10.in 10.out 2.IN 2.Out 4.in.txt 4.ans secret/g.1/01.in secret/g.1/01.ans
            task.in.2a TASK.OUT.2A task.dummy.in.1 task.dummy.out.1 in.out in.in";
        expect![[r#"
            2: 2.IN ["2.Out"]
            4: 4.in.txt ["4.ans"]
            10: 10.in ["10.out"]
            in: in.in ["in.out"]
            secret/g.1/01: secret/g.1/01.in ["secret/g.1/01.ans"]
            task.2a: task.in.2a ["TASK.OUT.2A"]
            task.dummy.1: task.dummy.in.1 ["task.dummy.out.1"]
        "#]]
        .assert_eq(&paired(paths));
    }

    #[test]
    fn the_word_that_counts_is_the_one_that_differs() {
        let paths = "in/max_ans.txt out/max_ans.txt in/big_input.txt out/big_input.txt
            in/big_output.txt out/big_output.txt in/01.in out/01.in in/2.in in/2.out";
        expect![[r#"
            in/01.in: in/01.in ["out/01.in"]
            in/2: in/2.in ["in/2.out"]
            in/big_input.txt: in/big_input.txt ["out/big_input.txt"]
            in/big_output.txt: in/big_output.txt ["out/big_output.txt"]
            in/max_ans: in/max_ans.txt ["out/max_ans.txt"]
        "#]]
        .assert_eq(&paired(paths));
    }

    #[test]
    fn the_word_may_be_in_a_name_or_a_folder() {
        let paths = "in/r_00.in out/r_00.out in/a.txt out/a.txt in/b.txt tests/01 tests/01.a
            input1.txt output1.txt input2.txt TASK.INP TASK.OUT gen/input.py in/notes.md main.txt";
        expect![[r#"
            TASK: TASK.INP ["TASK.OUT"]
            in/a: in/a.txt ["out/a.txt"]
            in/b: in/b.txt []
            in/r_00: in/r_00.in ["out/r_00.out"]
            input1: input1.txt ["output1.txt"]
            input2: input2.txt []
            tests/01: tests/01 ["tests/01.a"]
            gen/input.py in/notes.md main.txt"#]]
        .assert_eq(&paired(paths));
    }

    #[test]
    fn such_words_in_a_samples_own_name_change_nothing() {
        let paths = "big-input.in big-output.in big-output.out in.in out.in out.out
            out-of-range.in out-of-range.out input.txt 1 1.in.bak 1.out.bak";
        expect![[r#"
            big-input: big-input.in []
            big-output: big-output.in ["big-output.out"]
            in: in.in []
            out: out.in ["out.out"]
            out-of-range: out-of-range.in ["out-of-range.out"]
            1 1.in.bak 1.out.bak input.txt"#]]
        .assert_eq(&paired(paths));
    }

    #[test]
    fn no_file_is_lost_or_given_to_another_sample() {
        let paths = "a.in a.out A.in A.out 1.in 2.out 3.in 3.out 3.ans 01.in
            1.in.bak 1.in~ 1.desc in x.in/notes x.in.1/notes.txt";
        expect![[r#"
            1: 1.in []
            01: 01.in []
            2: 2.in ["2.out"]
            3: 3.in ["3.out", "3.ans"]
            A: A.in ["A.out"]
            a: a.in ["a.out"]
            1.desc 1.in.bak 1.in~ in x.in.1/notes.txt x.in/notes"#]]
        .assert_eq(&paired(paths));
    }
}
