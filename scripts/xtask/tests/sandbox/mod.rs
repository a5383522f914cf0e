//! A throwaway workspace, driven through its own scripts. The tests and the benchmark share it.
//!
//! Whatever a user is free to edit comes from `tests/fixtures` instead of the repository: the
//! manifests, the templates and `common/src/lib.rs`.

use anyhow::{ensure, Result};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;
use walkdir::WalkDir;

const FIXTURES: [(&str, &str); 4] = [
    ("workspace.toml", "Cargo.toml"),
    ("common.toml", "common/Cargo.toml"),
    ("lib.rs", "common/src/lib.rs"),
    ("templates", "scripts/templates"),
];

pub struct Sandbox {
    pub root: PathBuf,
    _folder: TempDir,
}

impl Sandbox {
    /// `extras` are copied from the repository. The scripts will run the program that Cargo has just built.
    pub fn new(extras: &[&str]) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let sandbox = Self {
            root: folder.path().canonicalize()?.join("백준 풀이"),
            _folder: folder,
        };
        sandbox.copy("common/src", "common/src")?;
        sandbox.copy("scripts", "scripts")?;
        for (fixture, place) in FIXTURES {
            sandbox.copy(&format!("scripts/xtask/tests/fixtures/{fixture}"), place)?;
        }
        for extra in extras {
            sandbox.copy(extra, extra)?;
        }
        let program = sandbox.make_room("target/xtask/debug/xtask")?;
        std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_xtask"), program)?;
        sandbox.write("target/xtask/built", "")?;
        Ok(sandbox)
    }

    /// Copies a file or a folder of the repository.
    fn copy(&self, from: &str, to: &str) -> Result<()> {
        let from = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../..")
            .join(from);
        let walk = WalkDir::new(&from).into_iter();
        for entry in walk.filter_entry(|entry| entry.file_name() != "target") {
            let entry = entry?;
            if entry.file_type().is_file() {
                let below = entry.path().strip_prefix(&from)?;
                let place: PathBuf = Path::new(to).iter().chain(below).collect();
                fs::copy(entry.path(), self.make_room(place)?)?;
            }
        }
        Ok(())
    }

    fn make_room(&self, file: impl AsRef<Path>) -> Result<PathBuf> {
        let path = self.root.join(file);
        fs::create_dir_all(path.parent().unwrap_or(&self.root))?;
        Ok(path)
    }

    pub fn write(&self, file: &str, text: impl AsRef<[u8]>) -> Result<()> {
        Ok(fs::write(self.make_room(file)?, text)?)
    }

    pub fn read(&self, file: &str) -> Result<String> {
        Ok(fs::read_to_string(self.root.join(file))?)
    }

    /// `line` is a script's name and its arguments: `check boj9328`.
    pub fn script(&self, line: &str) -> Command {
        let mut words = line.split(' ');
        let name = words.next().unwrap_or_default();
        // Executing a file just copied fails if another thread's child still holds it open.
        let mut command = Command::new("/bin/sh");
        command.arg(self.root.join(format!("scripts/{name}.sh")));
        command.args(words).current_dir(&self.root);
        command
    }

    /// The name and the text of each wrong solution in a problem's `stress/mistakes.toml`.
    pub fn mistakes(&self, problem: &str) -> Result<BTreeMap<String, String>> {
        let list = self.read(&format!("{problem}/stress/mistakes.toml"))?;
        let mut mistakes = BTreeMap::new();
        for (name, edits) in toml::from_str::<BTreeMap<String, Vec<[String; 2]>>>(&list)? {
            let mut text = self.read(&format!("{problem}/stress/naive.rs"))?;
            for [right, wrong] in edits {
                ensure!(
                    text.matches(&right).count() == 1,
                    "{name}: naive.rs must hold {right:?} once"
                );
                text = text.replace(&right, &wrong);
            }
            mistakes.insert(name, text);
        }
        Ok(mistakes)
    }
}
