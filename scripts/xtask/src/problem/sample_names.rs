//! Works out which files form samples, in the namings that contests use:
//! `1.in` with `1.out` or `1.ans`, `2.IN`, `4.in.txt`, and `task.in.2a` with `task.out.2a`.

use std::collections::BTreeMap;

/// The files of one sample. Half a sample is listed too, so that it is never passed over in silence.
#[derive(Debug, Default, PartialEq)]
pub struct Pair {
    pub name: String,
    pub input: Option<String>,
    pub answers: Vec<String>,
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

struct SampleFile<'a> {
    path: &'a str,
    side: Side,
    /// The path without the word that gives its side: `task.2a` for `task.in.2a`.
    name: String,
}

impl<'a> SampleFile<'a> {
    fn parse(path: &'a str) -> Option<Self> {
        let mut parts: Vec<&str> = path.split('.').collect();
        let at = parts.iter().rposition(|part| side_of(part).is_some())?;
        // Anything else after the side marks a file such as `1.in.bak`.
        let is_number = |part: &&str| {
            part.starts_with(|c: char| c.is_ascii_digit())
                && part.chars().all(char::is_alphanumeric)
        };
        let is_allowed = |part: &&str| is_number(part) || part.eq_ignore_ascii_case("txt");
        if at == 0 || !parts[at + 1..].iter().all(is_allowed) {
            return None;
        }
        let side = side_of(parts.remove(at))?;
        Some(Self {
            path,
            side,
            name: parts.join("."),
        })
    }

    /// The same for `2.IN.txt` and `2.out`.
    fn loose_name(&self) -> String {
        without_txt(&self.name).to_lowercase()
    }
}

fn side_of(word: &str) -> Option<Side> {
    match word.to_ascii_lowercase().as_str() {
        "in" => Some(Side::Input),
        "out" | "ans" => Some(Side::Answer),
        _ => None,
    }
}

fn without_txt(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((stem, ending)) if ending.eq_ignore_ascii_case("txt") => stem,
        _ => name,
    }
}

pub fn is_sample_file(path: &str) -> bool {
    SampleFile::parse(path).is_some()
}

pub fn pair_up(paths: &[String]) -> Pairing {
    let mut pairing = Pairing::default();
    let mut alike: BTreeMap<String, Vec<SampleFile>> = BTreeMap::new();
    for path in paths {
        match SampleFile::parse(path) {
            Some(file) => alike.entry(file.loose_name()).or_default().push(file),
            None => pairing.other_files.push(path.clone()),
        }
    }
    for files in alike.values() {
        pairing.pairs.extend(pairs_among(files));
    }
    pairing
        .pairs
        .sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
    alphanumeric_sort::sort_str_slice(&mut pairing.other_files);
    pairing
}

/// `files` have the same loose name. With several inputs, as `a.in` and `A.in`, exact names decide.
fn pairs_among(files: &[SampleFile]) -> Vec<Pair> {
    let (inputs, answers): (Vec<&SampleFile>, Vec<&SampleFile>) =
        files.iter().partition(|file| file.side == Side::Input);
    let mut pairs: Vec<Pair> = Vec::new();
    for input in &inputs {
        let name = if inputs.len() == 1 {
            without_txt(&input.name)
        } else {
            &input.name
        };
        pairs.push(Pair {
            name: name.to_owned(),
            input: Some(input.path.to_owned()),
            answers: Vec::new(),
        });
    }
    for answer in answers {
        let mut is_paired = false;
        for pair in &mut pairs {
            if inputs.len() == 1 || pair.name == answer.name {
                pair.answers.push(answer.path.to_owned());
                is_paired = true;
            }
        }
        if !is_paired {
            pairs.push(Pair {
                name: answer.name.clone(),
                input: None,
                answers: vec![answer.path.to_owned()],
            });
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
        let line = |pair: &Pair| {
            let input = pair.input.as_deref().unwrap_or("-");
            format!("{}: {input} {:?}\n", pair.name, pair.answers)
        };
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
    fn no_file_is_lost_or_given_to_another_sample() {
        let paths = "a.in a.out A.in A.out 1.in 2.out 3.in 3.out 3.ans 01.in
            1.in.bak 1.in~ 1.desc in x.in/notes x.in.1/notes.txt";
        expect![[r#"
            1: 1.in []
            01: 01.in []
            2: - ["2.out"]
            3: 3.in ["3.out", "3.ans"]
            A: A.in ["A.out"]
            a: a.in ["a.out"]
            1.desc 1.in.bak 1.in~ in x.in.1/notes.txt x.in/notes"#]]
        .assert_eq(&paired(paths));
    }
}
