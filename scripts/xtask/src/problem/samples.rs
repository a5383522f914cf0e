//! Reads and adds a problem's samples.

pub use super::sample_names::is_sample_file;

use super::sample_names::{is_input_folder, pair_up};
use super::ProblemId;
use crate::workspace::{Location, Workspace};
use anyhow::{ensure, Context, Result};
use std::fs;
use walkdir::{DirEntry, WalkDir};
use xtask_text::{tidy, without_final_blank_lines};

pub struct Sample {
    pub name: String,
    /// If the file is missing, the name that it would have.
    pub input_file: Location,
    /// There may be none, or both an `.out` and an `.ans`.
    answer_files: Vec<Location>,
    /// The name that an answer would have.
    pub new_answer_file: Location,
}

impl Sample {
    pub fn input(&self) -> Result<String> {
        self.input_file.read().map(tidy)
    }

    pub fn answer(&self) -> Result<Option<String>> {
        let Some((first, others)) = self.answer_files.split_first() else {
            return Ok(None);
        };
        let answer = tidy(first.read()?);
        for other in others {
            let agrees = look_alike(&tidy(other.read()?), &answer);
            ensure!(
                agrees,
                "{first} and {other} are different answers. Remove one"
            );
        }
        Ok(Some(answer))
    }
}

#[derive(Default)]
pub struct Samples {
    pub samples: Vec<Sample>,
    /// The files that belong to no sample.
    pub other_files: Vec<String>,
}

impl Samples {
    pub fn of(workspace: &Workspace, id: &ProblemId) -> Result<Self> {
        let mut all = Self::default();
        for folder in folders(workspace, id) {
            let found = Self::in_folder(&folder)?;
            all.samples.extend(found.samples);
            all.other_files.extend(found.other_files);
        }
        Ok(all)
    }

    /// Subfolders are included, and hidden files are not. A missing folder has no samples.
    pub fn in_folder(folder: &Location) -> Result<Self> {
        Self::within(folder, usize::MAX)
    }

    /// The one sample that `file` is part of.
    pub fn of_file(file: &Location) -> Result<Self> {
        // The answer of `in/a.txt` lies in a folder beside its own.
        let parent = file.parent();
        let real_parent = parent.path().canonicalize()?;
        let parents_name = real_parent
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        let mut found = if is_input_folder(&parents_name) {
            Self::within(&parent.join(".."), 2)?
        } else {
            Self::within(&parent, 1)?
        };
        let real = file.path().canonicalize()?;
        let is_the_file =
            |other: &Location| other.path().canonicalize().is_ok_and(|other| other == real);
        found.samples.retain(|sample| {
            is_the_file(&sample.input_file) || sample.answer_files.iter().any(is_the_file)
        });
        found.other_files.clear();
        Ok(found)
    }

    fn within(folder: &Location, depth: usize) -> Result<Self> {
        let paths =
            visible_files(folder, depth).with_context(|| format!("cannot list {folder}"))?;
        let pairing = pair_up(&paths);
        let mut samples = Vec::new();
        for pair in pairing.pairs {
            samples.push(Sample {
                input_file: folder.join(pair.input),
                answer_files: pair.answers.iter().map(|path| folder.join(path)).collect(),
                new_answer_file: folder.join(pair.new_answer),
                name: pair.name,
            });
        }
        Ok(Self {
            samples,
            other_files: pairing.other_files,
        })
    }
}

/// Where new samples go. All solutions of a problem share it.
pub fn folder(workspace: &Workspace, id: &ProblemId) -> Location {
    workspace.samples().join(id.first_solution().short())
}

/// A second solution may also have samples of its own, in `samples/1517_bit`.
pub fn folders(workspace: &Workspace, id: &ProblemId) -> Vec<Location> {
    let mut folders = vec![folder(workspace, id), workspace.samples().join(id.short())];
    folders.dedup();
    folders
}

fn visible_files(folder: &Location, depth: usize) -> Result<Vec<String>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let is_visible = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let walk = WalkDir::new(folder)
        .min_depth(1)
        .max_depth(depth)
        .follow_links(true)
        .sort_by_file_name();
    let mut paths = Vec::new();
    for entry in walk.into_iter().filter_entry(is_visible) {
        let entry = entry?;
        if !entry.file_type().is_dir() {
            paths.push(
                entry
                    .path()
                    .strip_prefix(folder)?
                    .to_string_lossy()
                    .into_owned(),
            );
        }
    }
    Ok(paths)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// From the problem's page. An editor may have changed the spaces in the copy that is saved.
    Example,
    /// From `stress.sh`. Every byte is meant.
    Counterexample,
}

pub enum Added {
    Files(Vec<Location>),
    AlreadyThere(Location),
    /// This file holds the input, but its answer is another.
    WithOtherAnswer(Location),
}

/// Saves a sample under the first free number, unless its input is there already.
pub fn add(folder: &Location, origin: Origin, input: &str, answer: Option<&str>) -> Result<Added> {
    let input = tidy(input.to_owned());
    let answer = answer.map(|answer| tidy(answer.to_owned()));
    let samples = Samples::in_folder(folder)?.samples;
    for old in &samples {
        if let Some(added) = add_to(old, origin, &input, answer.as_deref())? {
            return Ok(added);
        }
    }
    let prefix = match origin {
        Origin::Example => "",
        Origin::Counterexample => "stress-",
    };
    let mut names = (1..).map(|number: u32| format!("{prefix}{number}"));
    let is_free = |name: &String| {
        samples
            .iter()
            .all(|old| !old.name.eq_ignore_ascii_case(name))
    };
    let name = names.find(is_free).context("no free name")?;

    let input_file = folder.join(format!("{name}.in"));
    input_file.create(&input)?;
    let Some(answer) = answer else {
        return Ok(Added::Files(vec![input_file]));
    };
    let answer_file = folder.join(format!("{name}.out"));
    if let Err(error) = answer_file.create(&answer) {
        fs::remove_file(&input_file)?;
        return Err(error);
    }
    Ok(Added::Files(vec![input_file, answer_file]))
}

/// `None` if `old` is a sample with another input.
fn add_to(
    old: &Sample,
    origin: Origin,
    input: &str,
    answer: Option<&str>,
) -> Result<Option<Added>> {
    let Ok(old_input) = old.input() else {
        return Ok(None);
    };
    let is_exact = old_input == input;
    let is_respaced = origin == Origin::Example && look_alike(&old_input, input);
    if !is_exact && !is_respaced {
        return Ok(None);
    }
    Ok(match (old.answer()?, answer) {
        (None, Some(answer)) => {
            old.new_answer_file.create(answer)?;
            Some(Added::Files(vec![old.new_answer_file.clone()]))
        }
        (Some(old_answer), Some(answer)) if !look_alike(&old_answer, answer) => {
            // Otherwise the two answers show that the spaces matter, and it is a new sample.
            is_exact.then(|| Added::WithOtherAnswer(old.input_file.clone()))
        }
        _ => Some(Added::AlreadyThere(old.input_file.clone())),
    })
}

/// Whether they are the same, but for spaces at the ends of lines and blank lines at the end.
fn look_alike(one: &str, other: &str) -> bool {
    fn lines(text: &str) -> impl Iterator<Item = &str> {
        without_final_blank_lines(text).lines().map(str::trim_end)
    }
    one == other || lines(one).eq(lines(other))
}
