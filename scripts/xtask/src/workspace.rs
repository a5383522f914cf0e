//! The repository's root, and every path under it.

use anyhow::{Context, Result};
use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{env, fmt};
use tempfile::NamedTempFile;

pub struct Workspace {
    root: PathBuf,
    /// Where the user typed the command.
    typed_in: PathBuf,
}

impl Workspace {
    /// Both paths are absolute, and free of symbolic links.
    pub fn new(root: PathBuf, typed_in: PathBuf) -> Self {
        Self { root, typed_in }
    }

    /// As `scripts/xtask.sh` describes it.
    pub fn from_environment() -> Result<Self> {
        let root = env::var_os("BOJ_ROOT").context("run this through scripts/*.sh")?;
        let typed_in = env::current_dir().context("the current folder is gone")?;
        Ok(Self::new(root.into(), typed_in))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn typed_in(&self) -> &Path {
        &self.typed_in
    }

    pub fn at(&self, relative: impl AsRef<Path>) -> Location {
        Location {
            absolute: self.root.join(&relative),
            shown: relative.as_ref().to_owned(),
        }
    }

    /// A path that the user typed.
    pub fn argument(&self, path: &Path) -> Location {
        Location {
            absolute: self.typed_in.join(path),
            shown: path.to_owned(),
        }
    }

    pub fn manifest(&self) -> Location {
        self.at("Cargo.toml")
    }

    pub fn samples(&self) -> Location {
        self.at("samples")
    }

    pub fn template(&self, name: &str) -> Location {
        self.at("scripts/templates").join(name)
    }

    /// This program, where `scripts/xtask.sh` builds it.
    pub fn scripts_program(&self) -> Location {
        self.at("target/xtask/debug/xtask")
    }

    pub fn cache(&self) -> Location {
        self.at("target/judge")
    }

    /// Holds a folder for each running warden.
    pub fn scratch(&self) -> Location {
        self.cache().join("scratch")
    }

    /// Failing inputs that would not serve as samples.
    pub fn kept_inputs(&self) -> Location {
        self.at("target/stress")
    }

    /// What to type, where the user stands, to run a script: `./scripts/new.sh` for `new`.
    pub fn script(&self, name: &str) -> String {
        self.for_shell(&self.at(format!("scripts/{name}.sh")))
    }

    /// What to type, where the user stands, to name a place that came from [`Self::at`].
    pub fn for_shell(&self, location: &Location) -> String {
        let way_to_root = match self.typed_in.strip_prefix(&self.root) {
            Ok(below) if below.as_os_str().is_empty() => PathBuf::from("."),
            Ok(below) => below.iter().map(|_| "..").collect(),
            Err(_) => self.root.clone(),
        };
        quoted(&way_to_root.join(&location.shown).to_string_lossy())
    }
}

/// `word` as one word for a POSIX shell.
fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "/._-".contains(c);
    if word.chars().all(is_plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// A file or a folder. It is opened by its absolute path, and shown by its short one.
#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    absolute: PathBuf,
    shown: PathBuf,
}

impl Location {
    pub fn path(&self) -> &Path {
        &self.absolute
    }

    pub fn join(&self, relative: impl AsRef<Path>) -> Self {
        Self {
            absolute: self.absolute.join(&relative),
            shown: self.shown.join(&relative),
        }
    }

    /// The folder that holds this file.
    pub fn parent(&self) -> Self {
        let mut parent = self.clone();
        parent.absolute.pop();
        parent.shown.pop();
        parent
    }

    pub fn exists(&self) -> bool {
        self.absolute.exists()
    }

    /// The file's text, without a BOM.
    pub fn read(&self) -> Result<String> {
        let mut text = fs::read_to_string(self).with_context(|| format!("cannot read {self}"))?;
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        Ok(text)
    }

    pub fn create_folder(&self) -> Result<()> {
        fs::create_dir_all(self).with_context(|| format!("cannot create {self}"))
    }

    /// Saves a new file, whole or not at all. It fails if the file exists.
    pub fn create(&self, text: &str) -> Result<()> {
        let saved = self
            .staged(text)
            .and_then(|file| Ok(file.persist_noclobber(self)?));
        saved
            .map(drop)
            .with_context(|| format!("cannot save {self}"))
    }

    /// Saves the file, whole or not at all, in place of what it held.
    pub fn replace(&self, text: &str) -> Result<()> {
        let saved = self.staged(text).and_then(|file| Ok(file.persist(self)?));
        saved
            .map(drop)
            .with_context(|| format!("cannot save {self}"))
    }

    /// A hidden file beside this one, which a rename then puts in its place.
    fn staged(&self, text: &str) -> Result<NamedTempFile> {
        let folder = self.absolute.parent().context("it has no folder")?;
        fs::create_dir_all(folder)?;
        let file = tempfile::Builder::new()
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder)?;
        file.as_file().write_all(text.as_bytes())?;
        Ok(file)
    }
}

impl AsRef<Path> for Location {
    fn as_ref(&self) -> &Path {
        &self.absolute
    }
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.shown.display().fmt(formatter)
    }
}
