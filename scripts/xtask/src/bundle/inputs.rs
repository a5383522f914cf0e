//! The files that a bundle is made from.

use super::LARGEST_SOURCE;
use anyhow::{ensure, Context, Result};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::fs;
use std::path::{Component, Path, PathBuf};
use xtask_text::hash;

/// Tests and comments do not reach the submission, so a file may be well over the judge's limit.
const LARGEST_FILE: u64 = 16 * LARGEST_SOURCE as u64;

/// Every file that a bundle depends on, and how each was found.
#[derive(Clone, Deserialize, Serialize)]
pub struct Inputs {
    files: HashMap<PathBuf, State>,
    /// The workspace's, for messages.
    root: PathBuf,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
enum State {
    Absent,
    /// It was not read.
    Present,
    Hash(u64),
}

impl Inputs {
    pub fn new(root: &Path) -> Self {
        Self {
            files: HashMap::new(),
            root: root.to_owned(),
        }
    }

    /// Absolute paths.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> + '_ {
        self.files.keys().cloned()
    }

    pub fn are_unchanged(&self) -> bool {
        self.files.iter().all(|(path, state)| match *state {
            State::Absent => !path.exists(),
            State::Present => path.exists(),
            State::Hash(old) => fs::read(path).is_ok_and(|bytes| hash(&bytes) == old),
        })
    }

    pub(super) fn exists(&mut self, path: &Path) -> bool {
        let exists = path.exists();
        let state = if exists {
            State::Present
        } else {
            State::Absent
        };
        self.files.entry(path.to_owned()).or_insert(state);
        exists
    }

    pub(super) fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        // So that it is watched even if it cannot be read.
        self.exists(path);
        let size = fs::metadata(path).map_or(0, |metadata| metadata.len());
        ensure!(
            size <= LARGEST_FILE,
            "{} is far over the judge's size limit of 512 KB",
            self.shown(path)
        );
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", self.shown(path)))?;
        self.files
            .insert(path.to_owned(), State::Hash(hash(&bytes)));
        Ok(bytes)
    }

    pub(super) fn read_text(&mut self, path: &Path) -> Result<String> {
        String::from_utf8(self.read(path)?)
            .with_context(|| format!("cannot read {}", self.shown(path)))
    }

    /// The text as rustc sees it, with no byte order mark and no CRLF. It also gets a final line
    /// end.
    pub(super) fn read_clean(&mut self, path: &Path) -> Result<String> {
        let mut text = self.read_text(path)?;
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        if text.contains('\r') {
            text = text.replace("\r\n", "\n");
        }
        if !text.ends_with('\n') {
            text.push('\n');
        }
        Ok(text)
    }

    /// A path as messages give it: from the workspace's root, if it is inside.
    pub(super) fn shown(&self, path: &Path) -> String {
        let path = normalized(path);
        path.strip_prefix(&self.root)
            .unwrap_or(&path)
            .display()
            .to_string()
    }
}

/// Resolves each `..` of an absolute path by its text alone, as Cargo does.
pub(super) fn normalized(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            result.pop();
        } else {
            result.push(component);
        }
    }
    result
}
