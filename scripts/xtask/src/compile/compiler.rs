//! rustc, and the judge's command for it.

use super::errors::{self, Diagnostic};
use crate::bundle::FILE_NAME;
use crate::workspace::Workspace;
use anyhow::{anyhow, bail, ensure, Context, Result};
use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, OnceLock};

/// What the judge calls the executable.
pub const EXECUTABLE: &str = "Main";
const NO_RUSTC: &str = "cannot run rustc. Install Rust from https://rustup.rs";

/// How a build departs from the judge's. The default is no departure.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Checks {
    /// These also turn on `common::debug!`.
    pub assertions: bool,
    pub overflow: bool,
    /// Unoptimised, since optimising merges the lines that a backtrace should tell apart.
    pub backtraces: bool,
}

impl Checks {
    /// What `cargo run` checks.
    pub const DEBUG: Self = Self {
        assertions: true,
        overflow: true,
        backtraces: true,
    };

    /// A name for each combination, for its place in the cache.
    pub(super) fn suffix(self) -> String {
        let words = [
            (self.assertions, "-assertions"),
            (self.overflow, "-overflow"),
            (self.backtraces, "-backtraces"),
        ];
        words
            .iter()
            .filter(|(is_on, _)| *is_on)
            .map(|(_, word)| *word)
            .collect()
    }
}

/// The arguments of the judge's command, for the folder that holds `Main.rs`.
pub fn judge_arguments(edition: &str) -> Vec<&str> {
    vec!["--edition", edition, "-O", "-o", EXECUTABLE, FILE_NAME]
}

pub(super) fn arguments(edition: &str, checks: Checks) -> Vec<&str> {
    let mut arguments = judge_arguments(edition);
    if checks.backtraces {
        arguments.retain(|&argument| argument != "-O");
        arguments.push("-Cdebuginfo=1");
        if cfg!(target_os = "macos") {
            // The default is a `.dSYM` folder, which is found only beside the executable. With
            // this, a copy of the executable still leads to the object files in the cache.
            arguments.push("-Csplit-debuginfo=unpacked");
        }
    } else {
        // The same code in a tenth of the space.
        arguments.push("-Cstrip=symbols");
    }
    if checks != Checks::default() {
        arguments.push(if checks.assertions {
            "-Cdebug-assertions=on"
        } else {
            "-Cdebug-assertions=off"
        });
        arguments.push(if checks.overflow {
            "-Coverflow-checks=on"
        } else {
            "-Coverflow-checks=off"
        });
    }
    arguments
}

#[derive(Clone)]
pub struct Compiler {
    program: OsString,
    /// rustup chooses the toolchain by the folder that it runs in.
    root: PathBuf,
    version: Arc<OnceLock<Result<String, String>>>,
}

impl Compiler {
    /// The one that `RUSTC` names, or else `rustc`.
    pub fn from_environment(workspace: &Workspace) -> Self {
        let compiler = Self {
            program: std::env::var_os("RUSTC").unwrap_or("rustc".into()),
            root: workspace.root().to_owned(),
            version: Arc::default(),
        };
        // Asking for the version takes as long as the rest of a cached check, so it starts now.
        let early = compiler.clone();
        std::thread::spawn(move || early.version().is_ok());
        compiler
    }

    /// Whether `RUSTC` names it, as when CI tries the oldest compiler.
    pub fn is_chosen(&self) -> bool {
        self.program != "rustc"
    }

    pub fn command(&self) -> Command {
        Command::new(&self.program)
    }

    /// All that `rustc -vV` prints.
    pub fn version(&self) -> Result<&str> {
        let version = self
            .version
            .get_or_init(|| self.ask_version().map_err(|error| format!("{error:#}")));
        version.as_deref().map_err(|message| anyhow!("{message}"))
    }

    fn ask_version(&self) -> Result<String> {
        let output = self
            .command()
            .arg("-vV")
            .current_dir(&self.root)
            .output()
            .context(NO_RUSTC)?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "rustc does not work: {complaint}");
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// `version` is as in a manifest's `rust-version`: `1.85`.
    pub fn is_older_than(&self, version: &str) -> Result<bool> {
        let numbers = |version: &str| -> Vec<u32> {
            version
                .split(['.', '-'])
                .map_while(|part| part.parse().ok())
                .collect()
        };
        Ok(numbers(release(self.version()?)) < numbers(version))
    }

    /// Compiles `Main.rs` in `folder`. The inner error is what rustc has against the source.
    pub(super) fn compile(
        &self,
        folder: &Path,
        arguments: &[&str],
        lock: File,
    ) -> Result<Result<(), Vec<Diagnostic>>> {
        let output = self
            .command()
            .args(arguments)
            .arg("--error-format=json")
            .current_dir(folder)
            .stdin(lock) // so that it stays held if this process is killed before rustc ends
            .output()
            .context(NO_RUSTC)?;
        if output.status.success() {
            return Ok(Ok(()));
        }
        let stderr = String::from_utf8_lossy(&output.stderr);
        let errors = errors::parse(&stderr);
        if output.status.code() == Some(1) && errors.iter().any(Diagnostic::is_about_the_source) {
            return Ok(Err(errors));
        }
        ensure!(
            !errors.is_empty(),
            "rustc failed ({}). Is the disk full?\n{stderr}",
            output.status
        );
        bail!(
            "rustc failed, but points to no line of the source. A full disk, a missing linker \
            or an array of several gigabytes can cause this.\n{}",
            errors::rendered(&errors)
        )
    }
}

/// `1.78.0`, out of all that `rustc -vV` prints.
pub(super) fn release(version: &str) -> &str {
    version.split_whitespace().nth(1).unwrap_or_default()
}
