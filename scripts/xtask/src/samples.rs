//! Reads and adds the `NAME.in` and `NAME.out` files of a problem.

use crate::problem::{file_names, read_text};
use anyhow::{Context, Result};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

/// What the names of the samples that `stress.sh` saves start with. Every byte of those is meant.
pub const STRESS_PREFIX: &str = "stress-";

pub struct Sample {
    pub name: String,
    pub input_path: PathBuf,
    pub answer_path: PathBuf,
}

impl Sample {
    fn new(folder: &Path, name: &str) -> Self {
        let path = |extension: &str| folder.join(format!("{name}.{extension}"));
        Self {
            name: name.to_owned(),
            input_path: path("in"),
            answer_path: path("out"),
        }
    }

    pub fn input(&self) -> Result<String> {
        read_text(&self.input_path).map(|text| tidy(&text))
    }

    pub fn answer(&self) -> Result<Option<String>> {
        let text = self
            .answer_path
            .exists()
            .then(|| read_text(&self.answer_path))
            .transpose()?;
        Ok(text.map(|text| without_final_blank_lines(&tidy(&text)).to_owned()))
    }
}

/// LF line ends and a final newline. Spaces and blank lines stay: some problems count them.
pub fn tidy(text: &str) -> String {
    let mut text = if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.to_owned()
    };
    text.extend((!text.is_empty() && !text.ends_with('\n')).then_some('\n'));
    text
}

pub fn without_final_blank_lines(text: &str) -> &str {
    let visible = text.trim_end().len();
    &text[..if visible == 0 {
        0
    } else {
        text[visible..]
            .find('\n')
            .map_or(text.len(), |rest| visible + rest + 1)
    }]
}

/// Every name with an `.in` or an `.out`, so that half a sample is never passed over in silence.
pub fn list(folder: &Path) -> Result<Vec<Sample>> {
    let files = file_names(folder)?;
    let visible = files.iter().filter(|file| !file.starts_with('.'));
    let mut names: Vec<&str> = visible
        .filter_map(|file| file.strip_suffix(".in").or(file.strip_suffix(".out")))
        .collect();
    names.dedup();
    Ok(names.iter().map(|name| Sample::new(folder, name)).collect())
}

/// Saves a sample under the first free `PREFIX` + number, unless its input is there already, and says which.
pub fn add(folder: &Path, prefix: &str, input: &str, answer: &str) -> Result<String> {
    let (input, answer) = (tidy(input), tidy(answer));
    let alike = |a: &str, b: &str| {
        a.trim_end()
            .lines()
            .map(str::trim_end)
            .eq(b.trim_end().lines().map(str::trim_end))
    };
    // Spaces at line ends may be an editor's doing, unless the answer or a stress run says that they matter.
    let holds_it = |old: &&Sample| {
        let has_answer = || {
            old.answer()
                .is_ok_and(|old| old.map_or(true, |old| alike(&old, &answer)))
        };
        old.input().is_ok_and(|old| {
            old == input || prefix != STRESS_PREFIX && alike(&old, &input) && has_answer()
        })
    };
    let save = |path: &Path, text: &str| {
        let saved = fs::create_dir_all(folder)
            .and_then(|()| File::create_new(path)?.write_all(text.as_bytes()));
        saved.with_context(|| format!("cannot save {}", path.display()))
    };
    if let Some(old) = list(folder)?.iter().find(holds_it) {
        let (input_path, answer_path) = (old.input_path.display(), old.answer_path.display());
        return Ok(match old.answer()? {
            Some(old) if alike(&old, &answer) => format!("{input_path} already holds this input"),
            Some(_) => format!(
                "{input_path} already holds this input, with another answer in {answer_path}"
            ),
            None => save(&old.answer_path, &answer).map(|()| format!("saved {answer_path}"))?,
        });
    }
    let mut samples = (1..).map(|number: u32| Sample::new(folder, &format!("{prefix}{number}")));
    let new = samples
        .find(|new| !new.input_path.exists() && !new.answer_path.exists())
        .context("no free name")?;
    save(&new.input_path, &input)?;
    save(&new.answer_path, &answer)?;
    Ok(format!(
        "saved {} and {}",
        new.input_path.display(),
        new.answer_path.display()
    ))
}
