//! A throwaway copy of the workspace, driven through its own scripts. The tests use it too.

use crate::problem::read_text;
use anyhow::{ensure, Result};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;
use walkdir::WalkDir;

/// The problems that come with the workspace, and that its figures are about.
pub const SHOWPIECES: [&str; 2] = ["boj9328", "boj1194"];

pub struct Sandbox {
    pub root: PathBuf,
    _folder: TempDir,
}

impl Sandbox {
    /// Copies `common`, the scripts and `extras` from `original`. The scripts will run `xtask` as it is.
    pub fn new(original: &Path, xtask: &Path, extras: &[&str]) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let sandbox = Self {
            root: folder.path().canonicalize()?.join("백준 풀이"),
            _folder: folder,
        };
        let parts = ["Cargo.toml", "common", "scripts"].iter().chain(extras);
        for entry in parts.flat_map(|part| {
            WalkDir::new(original.join(part))
                .into_iter()
                .filter_entry(|entry| entry.file_name() != "target")
        }) {
            let entry = entry?;
            if entry.file_type().is_file() {
                fs::copy(
                    entry.path(),
                    sandbox.make_room(entry.path().strip_prefix(original)?)?,
                )?;
            }
        }
        std::os::unix::fs::symlink(xtask, sandbox.make_room("target/xtask/debug/xtask")?)?;
        sandbox.write("target/xtask/built", "")?;
        Ok(sandbox)
    }

    fn make_room(&self, file: impl AsRef<Path>) -> Result<PathBuf> {
        let path = self.root.join(file);
        fs::create_dir_all(path.parent().unwrap_or(&self.root))?;
        Ok(path)
    }

    pub fn write(&self, file: &str, text: impl AsRef<[u8]>) -> Result<()> {
        Ok(fs::write(self.make_room(file)?, text)?)
    }

    /// `line` is a script's name and its arguments: `check boj9328`.
    pub fn script(&self, line: &str) -> Command {
        let mut words = line.split(' ');
        // Executing a file just copied fails if another thread's child still holds it open.
        let mut command = Command::new("/bin/sh");
        command.arg(
            self.root
                .join(format!("scripts/{}.sh", words.next().unwrap_or_default())),
        );
        command.args(words).current_dir(&self.root);
        command
    }

    /// The name and the text of each wrong solution in a problem's `stress/mistakes.toml`.
    pub fn mistakes(&self, problem: &str) -> Result<Vec<(String, String)>> {
        let read = |file: &str| read_text(&self.root.join(problem).join("stress").join(file));
        let plant = |(name, edits): (String, Vec<[String; 2]>)| {
            let mut text = read("naive.rs")?;
            for [right, wrong] in edits {
                ensure!(
                    text.matches(&right).count() == 1,
                    "{name}: naive.rs must hold {right:?} once"
                );
                text = text.replace(&right, &wrong);
            }
            Ok((name, text))
        };
        toml::from_str::<BTreeMap<_, _>>(&read("mistakes.toml")?)?
            .into_iter()
            .map(plant)
            .collect()
    }
}
